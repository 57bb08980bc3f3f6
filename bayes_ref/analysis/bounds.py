"""Chernoff's and Bhattacharyya's upper bounds on the Bayes error."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import combinations

from ..decision.classifier import BayesClassifier
from ..densities.base import Density, SupportsLogPdf
from ..densities.common import all_of
from ..densities.ellipsoid import Ellipsoid
from ..densities.independent import Independent
from ..densities.landmarks import common_landmarks, log_pdf_on_line
from ..densities.user import as_compatible_densities
from ..errors import BayesRefError
from ..inputs import Label, checks
from ..numerics.arithmetic import (
    INFINITY,
    LARGEST_LOG,
    Floats,
    exp,
    log,
    log_ratio,
    log_sum_exp,
    minus,
    norm,
    real,
    sqrt,
    total,
)
from ..numerics.calculus import (
    ROUNDING,
    Estimate,
    Function,
    integral_over,
    peak,
    refined,
    subdivide,
)
from ..numerics.linalg import gram_factor, scaled, solve_lower
from ..numerics.precision import is_precise
from .domain import SUM_ROUNDING, analysable, check_normalised, mass_beyond, mass_missed, tabulate

# β → k(β), and how far quadrature may have left it from the truth.
Exponent = Callable[[float], Estimate]

# Golden sections that place a flat minimum as well as floats can, and as ``precise()`` is asked to.
_ROUNDS, _PRECISE_ROUNDS = 42, 80
_BLURRED = 1e-11  # a k(β) that is less certain blurs the minimum's place, so fewer rounds will do
# An uncertainty u places the minimum only to within √u, so the rounds grow with ln(1/u).
_LEAST_ROUNDS, _ROUNDS_PER_LOG = 6, 1.4
_STEEP = 50  # a fall of ln f from one point to the next so large that quadrature may miss the peak


@dataclass(frozen=True)
class Bound:
    """An upper bound on the Bayes error, and the β that gives it.

    For more than two classes ``value`` is the sum of the bounds in ``pairs``, which may exceed
    1, and ``beta`` is None unless they share it. ``uncertainty`` is that of any quadrature.
    """

    value: float
    beta: float | None
    uncertainty: float
    pairs: Mapping[tuple[Label, Label], Bound]


def chernoff_bound(model: BayesClassifier, *, beta: float | None = None) -> Bound:
    """Return P⋆ ≤ P₁^β P₂^(1−β) e^(−k(β)), at the best β in [0, 1] or at the one given.

    It holds because min(a, b) ≤ a^β b^(1−β). The priors are part of what is minimised, and the
    logarithm of the bound is convex in β.

    >>> from ..densities.normal import Normal
    >>> bound = chernoff_bound(BayesClassifier([0.8, 0.2], {1: Normal(0, 1), 2: Normal(3, 4)}))
    >>> round(bound.value, 6), round(bound.beta, 5)
    (0.152199, 0.17369)
    """
    model = analysable(model)
    fixed = None if beta is None else checks.number(beta, "beta", least=0, most=1)
    density, P = dict(zip(model.classes, model.class_densities)), model.priors
    pairs = {
        (i, j): _bound(P[i], P[j], _exponent(density[i], density[j]), fixed)
        for i, j in combinations(model.classes, 2)
    }
    betas = {bound.beta for bound in pairs.values()}
    return Bound(
        total(bound.value for bound in pairs.values()),
        betas.pop() if len(betas) == 1 else fixed,
        math.fsum(bound.uncertainty for bound in pairs.values()),
        pairs,
    )


def bhattacharyya_bound(model: BayesClassifier) -> Bound:
    """Return P⋆ ≤ √(P₁P₂)·e^(−k(½)), the Chernoff bound at β = ½.

    >>> from ..densities.normal import Normal
    >>> model = BayesClassifier([0.8, 0.2], {1: Normal(0, 1), 2: Normal(3, 4)})
    >>> round(bhattacharyya_bound(model).value, 6)
    0.228125
    """
    return chernoff_bound(model, beta=0.5)


def chernoff_exponent(p1: SupportsLogPdf, p2: SupportsLogPdf, beta: float) -> float:
    """Return k(β) = −ln ∫ p₁^β p₂^(1−β) dx, for Gaussian, discrete or one-feature densities.

    >>> from ..densities.normal import Normal
    >>> round(chernoff_exponent(Normal(0, 1), Normal(3, 4), 0.25), 6)
    0.588664
    """
    densities = as_compatible_densities([p1, p2])
    check_normalised(densities)
    k = _exponent(*densities)
    beta = checks.number(beta, "beta", least=0, most=1)
    return k(beta).value if 0 < beta < 1 else real(0)


def gaussian_exponent(first: Ellipsoid, second: Ellipsoid, beta: float) -> float:
    """Return k(β) = ½β(1 − β)·δᵀS⁻¹δ + ½ ln(det S / ((det Σ₁)^(1−β) (det Σ₂)^β)).

    It is ``formulas.chernoff_exponent`` by factors, whose determinants cannot overflow.
    Here δ = μ₂ − μ₁ and S = (1 − β)Σ₁ + βΣ₂ = LLᵀ. Each √det is a diagonal's product.
    """
    A, B = scaled(first.factor, sqrt(1 - beta)), scaled(second.factor, sqrt(beta))
    L = gram_factor([a + b for a, b in zip(A, B)])  # S = AAᵀ + BBᵀ, so their rows are joined
    d = norm(solve_lower(L, minus(second.mean, first.mean)))
    half_log_det_ratio = total(
        (1 - beta) * log_ratio(L[j][j], a) + beta * log_ratio(L[j][j], b)
        for j, (a, b) in enumerate(zip(first.scales, second.scales))
    )
    return beta * (1 - beta) * d * d / 2 + half_log_det_ratio


def _bound(P1: float, P2: float, k: Exponent, beta: float | None) -> Bound:
    """Return P₁^β P₂^(1−β) e^(−k(β)) for two classes, at this β, or else at the best one."""

    def log_bound(beta: float) -> float:
        if beta in (0, 1):
            return log(P1 if beta else P2)
        return beta * log(P1) + (1 - beta) * log(P2) - k(beta).value

    if beta is None:  # ½ is tried first, so the result is never above Bhattacharyya's
        rounds = _PRECISE_ROUNDS if is_precise() else _ROUNDS
        if (uncertainty := k(real(0.5)).uncertainty) > _BLURRED:
            rounds = round(_LEAST_ROUNDS - _ROUNDS_PER_LOG * math.log(min(uncertainty, 1)))
        beta = peak(lambda b: -log_bound(real(b)), 0, 1, rounds=rounds)
    value = exp(log_bound(real(beta)))
    return Bound(value, beta, float(value) * k(real(beta)).uncertainty if 0 < beta < 1 else 0.0, {})


def _exponent(p1: Density, p2: Density) -> Exponent:
    if naive := all_of(Independent, [p1, p2]):
        features = list(map(_exponent, naive[0].features, naive[1].features))
        return lambda beta: Estimate(*map(total, zip(*(k(beta) for k in features))))
    if (first := p1.gaussian) and (second := p2.gaussian):
        return lambda beta: Estimate(gaussian_exponent(first, second, beta), 0.0)
    if table := tabulate([p1, p2]):

        def k(beta: float) -> Estimate:
            value = -log_sum_exp([beta * a + (1 - beta) * b for a, b in zip(*table.logs)])
            return _allowing_for(table.missed, beta, Estimate(value, 0.0))

        return k
    if marks := common_landmarks([p1, p2]):
        return _by_quadrature(p1, p2, marks)
    raise BayesRefError(
        "the bounds need Gaussian, discrete or one-feature densities, or naive Bayes over those; "
        "use bayes_error, which can sample"
    )


def _by_quadrature(p1: Density, p2: Density, marks: list[float]) -> Exponent:
    points = refined(marks, 2)
    missed = [mass_missed(p, marks) for p in (p1, p2)]
    log_m1, log_m2 = (float(log(mass_beyond(p, marks))) for p in (p1, p2))

    @cache
    def logs(x: float) -> tuple[float, float]:
        a, b = log_pdf_on_line(p1, x), log_pdf_on_line(p2, x)
        return (a, b) if max(a, b) < INFINITY else (-INFINITY, -INFINITY)  # a point has no mass

    def integrated(beta: float, ends: list[float]) -> tuple[Estimate, list[float]]:
        """Return k(β), and the ends of the panels that it took."""

        def height(x: float) -> float:
            a, b = logs(x)
            return beta * a + (1 - beta) * b

        centres = list(_hidden_peaks(height, points))
        if (top := max(map(height, points + centres))) == -INFINITY:
            return Estimate(INFINITY, 0.0), ends

        def scaled_exp(log_value: float) -> float:
            return math.exp(min(log_value - top, LARGEST_LOG))

        tails = scaled_exp(beta * log_m1 + (1 - beta) * log_m2)  # at most, by Hölder's inequality
        rounding = SUM_ROUNDING + 8 * ROUNDING * abs(top)
        floor = tails / 1000  # the tails count as uncertainty, which a finer integral cannot lower
        panels = subdivide(
            lambda x: scaled_exp(height(x)), ends + centres, tolerance=rounding, floor=floor
        )
        area = integral_over(panels)
        if not (integral := area.value + tails):  # the supports touch at a point
            return Estimate(INFINITY, 0.0), ends
        k = Estimate(-top - math.log(integral), (area.uncertainty + tails) / integral + rounding)
        return _allowing_for(missed, beta, k), [marks[0], *(panel.high for panel in panels)]

    midway, ends = integrated(0.5, marks)  # its jumps and poles are those of every β
    return lambda beta: midway if beta == 0.5 else integrated(float(beta), ends)[0]


def _allowing_for(missed: Floats, beta: float, k: Estimate) -> Estimate:
    """Widen k's uncertainty by what the mass that each density has out of sight could add."""
    unseen = missed[0] ** float(beta) + missed[1] ** float(1 - beta)
    return Estimate(k.value, k.uncertainty + unseen * math.exp(min(k.value, LARGEST_LOG)))


def _hidden_peaks(height: Function, points: list[float]) -> Iterator[float]:
    """Yield the peaks that lie between far-apart densities, where neither has landmarks."""
    for a, x, b in zip(points, points[1:], points[2:]):
        low, high = sorted((height(a), height(b)))
        if high <= height(x) and -INFINITY < low < height(x) - _STEEP:
            yield peak(height, a, b)
