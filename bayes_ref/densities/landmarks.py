"""Where each family has its mass on a line, for those who integrate or search it.

A family that is not named here is surveyed from its values alone.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial, wraps
from random import Random
from typing import TypeVar
from weakref import finalize

from .. import inputs
from ..inputs import checks
from ..numerics.arithmetic import INFINITY, real
from ..numerics.calculus import ROUNDING, Estimate, ladder
from .base import Density
from .conjugate import Beta
from .exponential import Exponential
from .function import FunctionDensity
from .histogram import Histogram
from .independent import Independent
from .kernel import KernelDensity
from .line import integrated_mass, mixed_mass, normal_landmarks, normal_mass, survey, uniform_mass
from .mixture import Mixture
from .student import StudentT
from .uniform import Uniform
from .user import UserDensity

Found = TypeVar("Found")

_TAILS = (0, 1e-12, 1e-6, 1e-3, 0.05, 0.25, 0.5)  # the quantiles at which a survey looks
_POWER_LAW = 2.0**60  # beyond this many scales from its mean, a Student's t is a power of z
_VANISHED = -800  # a ln p well below that of the least float, −745


def _remembered(find: Callable[[Density], Found]) -> Callable[[Density], Found]:
    """Keep each result for as long as its density lives. A caller's own need have no hash."""
    known: dict[int, Found] = {}

    @wraps(find)
    def remembering(p: Density) -> Found:
        if id(p) not in known:
            known[id(p)] = find(p)
            finalize(p, known.pop, id(p), None)
        return known[id(p)]

    return remembering


def log_pdf_on_line(p: Density, x: float) -> float:
    """Return ln p(x) as a float, and −∞ wherever a formula is not made for x."""
    try:
        value = float(p.log_density((real(x),)))
    except (ArithmeticError, ValueError, TypeError, LookupError):
        return -INFINITY
    return value if value == value else -INFINITY


def seeded_draws(p: Density, count: int) -> list[inputs.Point]:
    """Return the same draws from a density at every call."""
    rng = Random(0)
    return [p.sample(rng) for _ in range(count)]


@_remembered
def landmarks(p: Density) -> Sequence[float]:
    """Return rising points that span the mass, and between which p is smooth and changes gently.

    There are none unless it is a density of one continuous feature.
    """
    if isinstance(p, Mixture):
        return common_landmarks(p.parts)
    if p.dimension > 1 or p.outcomes or not p.is_normalised:
        return []
    if p.gaussian:
        return normal_landmarks(p.gaussian.mean[0], p.gaussian.scales[0])
    if isinstance(p, Independent):
        return landmarks(p.features[0])
    if isinstance(p, Uniform):
        return [float(p.low), float(p.high)]
    if isinstance(p, Exponential):
        # Closely while a float's digits can see the mass, and then out to where p(x) underflows.
        points = (float(p.mean) * z for z in (*range(40), *range(40, 760, 8)))
        return list(filter(math.isfinite, points))
    if isinstance(p, Beta):
        a, b = float(p.a), float(p.b)
        mean = 1 / (1 + b / a)
        return ladder(mean, math.sqrt(mean * (1 - mean)) / math.sqrt(a + b + 1) / 2, 0.0, 1.0)
    if isinstance(p, StudentT):
        return _student_landmarks(p)
    if isinstance(p, Histogram):
        return sorted({x for edges in p.edges(0) for x in edges})
    if isinstance(p, KernelDensity):
        return _window_landmarks(p)
    return _surveyed_landmarks(p)


def common_landmarks(densities: Sequence[Density]) -> list[float]:
    """Return the landmarks of all the densities, or none unless all have some."""
    if not all(map(landmarks, densities)):
        return []
    return sorted({x for p in densities for x in landmarks(p)})


def mass(p: Density, low: float, high: float) -> Estimate:
    """Return ∫ p(x) dx from low to high, in floats, for a density that has landmarks."""
    if isinstance(p, Independent):
        return mass(p.features[0], low, high)
    if p.gaussian:
        return normal_mass(p.gaussian.mean[0], p.gaussian.scales[0], low, high)
    if isinstance(p, Mixture):
        return mixed_mass(p.weights, (mass(part, low, high) for part in p.parts))
    if isinstance(p, Uniform):
        return uniform_mass(p.low, p.high, low, high)
    if isinstance(p, Exponential):
        return _exponential_mass(float(p.mean), max(low, 0), max(high, 0))
    if isinstance(p, StudentT):
        return _student_mass(p, low, high)
    if isinstance(p, Histogram):
        bins = (uniform_mass(start, end, low, high) for start, end in p.edges(0))
        return mixed_mass(p.counts.values(), bins)
    if isinstance(p, KernelDensity) and not callable(p.kernel):
        h, xs = float(p.bandwidth[0]), [float(x) for (x,) in p.rows]
        boxes = (uniform_mass(x - h / 2, x + h / 2, low, high) for x in xs)
        bells = (normal_mass(x, h, low, high) for x in xs)
        return mixed_mass(p.weights, boxes if p.kernel == "box" else bells)
    found = integrated_mass(partial(log_pdf_on_line, p), landmarks(p), low, high)
    return Estimate(found.value, found.uncertainty + unseen_mass(p))


@_remembered
def unseen_mass(p: Density) -> float:
    """Return by how much a quadrature over the landmarks misses a total of 1."""
    seen = integrated_mass(partial(log_pdf_on_line, p), landmarks(p), -INFINITY, INFINITY)
    return abs(seen.value - 1)


def _surveyed_landmarks(p: Density) -> list[float]:
    draws: list[object] = []  # they show where the mass is, or that it is discrete after all
    with suppress(ValueError, TypeError, AttributeError):  # it need not have sample(rng)
        draws = [inputs.cells(x, 1)[0] for x in seeded_draws(p, 32)]
    xs = [x for x in draws if isinstance(x, float)]
    return survey(partial(log_pdf_on_line, p), [*_hints(p), *xs]) if xs or not draws else []


def _hints(p: Density) -> Iterable[float]:
    """Return where a survey should start: at quantiles, or at landmarks named or inherited."""
    if isinstance(p, FunctionDensity) and p.quantile:
        return [p.quantile_at(level) for tail in _TAILS for level in (tail, 1 - tail)]
    own = p.density if isinstance(p, UserDensity) else p
    if isinstance(named := getattr(own, "landmarks", None), Iterable):
        return filter(checks.is_number, named)
    return landmarks(own) if own is not p and isinstance(own, Density) else ()


def _window_landmarks(p: KernelDensity) -> list[float]:
    h, xs = float(p.bandwidth[0]), {float(x) for (x,) in p.rows}
    if p.kernel == "gaussian":
        return sorted({point for x in xs for point in normal_landmarks(x, h)})
    if p.kernel == "box":
        return sorted({x + side * h / 2 for x in xs for side in (-1, 1)})
    hints = (x + h * u for x in xs for u in (-1, -0.5, 0, 0.5, 1))
    return survey(partial(log_pdf_on_line, p), hints)


def _exponential_mass(mu: float, low: float, high: float) -> Estimate:
    P = math.exp(-low / mu) * -math.expm1((low - high) / mu)
    # exp magnifies the rounding of its argument, until P underflows.
    return Estimate(P, 4 * ROUNDING * (2 + min(low / mu, 800)) * P + math.ulp(0))


def _student_landmarks(p: StudentT) -> list[float]:
    # Doubling out to the tail, and then squaring, as a power of z needs few points.
    zs = [0.0, *(2.0**k for k in (*range(-4, 61), 120, 240, 480))]
    count = sum(log_pdf_on_line(p.standard, z) > _VANISHED for z in zs) + 1
    mu, scale = float(p.mean[0]), float(p.factor[0][0])
    points = {mu + side * scale * z for z in zs[:count] for side in (-1, 1)}
    return sorted(x for x in points if abs(x) < 1e307 or x == mu)  # so that gaps are finite


def _student_mass(p: StudentT, low: float, high: float) -> Estimate:
    log_p, nu = partial(log_pdf_on_line, p.standard), float(p.dof)

    def tail(z: float) -> float:
        z = max(z, _POWER_LAW)
        return math.exp(log_p(z) + math.log(z) - math.log(nu)) if z < math.inf else 0.0

    a, b = ((x - float(p.mean[0])) / float(p.factor[0][0]) for x in (low, high))
    body = integrated_mass(log_p, ladder(0, 1, -_POWER_LAW, _POWER_LAW), a, b)
    tails = (tail(a) - tail(b)) + (tail(-b) - tail(-a))
    # The tails are as uncertain as the rounding of ln p leaves them.
    return Estimate(body.value + tails, body.uncertainty + 1e-12 * tails)
