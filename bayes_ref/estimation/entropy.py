"""The density that assumes least, given what is known."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from .. import inputs
from ..densities.base import Density, SupportsLogPdf, listed_outcomes
from ..densities.exponential import Exponential
from ..densities.independent import Independent
from ..densities.landmarks import landmarks, log_pdf_on_line, unseen_mass
from ..densities.moments import RESOLUTION
from ..densities.normal import Normal
from ..densities.uniform import Uniform
from ..densities.user import as_compatible_densities
from ..errors import BayesRefError
from ..inputs import checks
from ..numerics import linalg
from ..numerics.arithmetic import (
    FloatRows,
    Floats,
    dot,
    epsilon,
    exp,
    log,
    log_sum_exp,
    log_tau,
    norm,
    real,
    sqrt,
    total,
)
from ..numerics.calculus import integrate
from ..numerics.precision import is_precise

_NINE_DIGITS = 1e-9  # the accuracy without which a summed or integrated entropy is refused
# Newton's method needs tens of steps where it converges, and a float survives 53 halvings.
_MOST_STEPS, _MOST_HALVINGS = 200, 60
# A step that moves no ln p(x) further needs no check, which rounding could make it fail.
_SAFE_CHANGE = 0.1
# But for rounding, ln Z is at least the entropy of any distribution with these moments, so 0.
_LEAST_LOG_Z = -1e-9


def maximum_entropy(
    *,
    low: float | None = None,
    high: float | None = None,
    mean: float | None = None,
    variance: float | None = None,
) -> Uniform | Exponential | Normal:
    """Return the density of greatest entropy for a range, a mean on x ≥ 0, or a mean and variance.

    >>> maximum_entropy(low=0, mean=2), maximum_entropy(mean=2, variance=3)
    (Exponential(mean=2.0), Normal(mean=2.0, variance=3.0))
    """
    if low is not None and high is not None and mean is None and variance is None:
        return Uniform(low, high)
    if mean is not None and high is None:
        if variance is None and (low is None or not checks.number(low, "low")):
            return Exponential(mean)
        if variance is not None and low is None:
            return Normal(mean, variance)
    raise BayesRefError(
        "a closed form needs low and high; or a mean on x >= 0; or a mean and a variance. "
        "For other constraints use maximum_entropy_on"
    )


def entropy(density: SupportsLogPdf) -> float:
    """Return H = −∫ p ln p dx, such as ln(b − a), 1 + ln μ or ½ ln(2πeσ²).

    A density without such a formula is summed, or integrated to 9 digits if it has one feature.

    >>> entropy(Exponential(1))
    1.0
    """
    (p,) = as_compatible_densities([density])
    if isinstance(p, Independent):
        return total(map(entropy, p.features))
    if p.gaussian:
        return p.dimension * (log_tau() + 1) / 2 + p.gaussian.log_sqrt_det
    if isinstance(p, Uniform):
        return log(p.high - p.low)
    if isinstance(p, Exponential):
        return 1 + log(p.mean)
    return _summed_or_integrated_entropy(p)


def _summed_or_integrated_entropy(p: Density) -> float:
    def term(log_p: float) -> float:
        return -exp(log_p) * log_p if log_p > -math.inf else 0.0

    logs = list(map(p.log_density, listed_outcomes(p.outcomes)))
    if abs(total(map(exp, logs)) - 1) < _NINE_DIGITS:
        return total(map(term, logs))
    if landmarks(p) and not is_precise():
        found = integrate(lambda x: term(log_pdf_on_line(p, x)), landmarks(p))
        if found.uncertainty + unseen_mass(p) < _NINE_DIGITS * max(1, abs(found.value)):
            return found.value
    raise BayesRefError(
        "this entropy has no formula, and no sum or integral in floats finds it to 9 digits; "
        "average -log_pdf over a sample instead"
    )


@dataclass(frozen=True)
class MaximumEntropy:
    """The ``probabilities`` p(x) ∝ exp(∑ⱼ ηⱼfⱼ(x)) by value, their η, and their entropy."""

    probabilities: Mapping[float, float]
    multipliers: tuple[float, ...]
    entropy: float


def maximum_entropy_on(
    values: Iterable[float],
    moments: Iterable[float],
    *,
    functions: Iterable[Callable[[float], float]] | None = None,
) -> MaximumEntropy:
    """Maximise the entropy on a finite set, subject to E[fⱼ(x)] = aⱼ for the ``moments`` a.

    The ``functions`` f are x, x², … unless given.
    Moments that force a probability to zero are refused.

    >>> die = maximum_entropy_on([1, 2, 3, 4, 5, 6], [4.5])
    >>> [round(p, 4) for p in die.probabilities.values()]
    [0.0544, 0.0788, 0.1142, 0.1654, 0.2398, 0.3475]
    """
    xs = inputs.column(checks.collection(values, "values"), inputs.number)
    a = [checks.number(moment, "a moment") for moment in checks.sequence(moments, "moments")]
    powers = (lambda x, n=j + 1: math.prod([x] * n) for j in range(len(a)))
    given = checks.sequence(powers if functions is None else functions, "functions")
    checked = [checks.function(f_j, "each fⱼ", "x") for f_j in given]
    f = [[checks.number(f_j(x), "each fⱼ(x)") for x in xs] for f_j in checked]
    if len(f) != len(a) or len(set(xs)) < len(xs):
        raise BayesRefError("give distinct values, and one moment for each function")
    excess = [[value - a_j for value in f_j] for f_j, a_j in zip(f, a)]
    eta, log_p = _solve(excess, len(xs))
    p = list(map(exp, log_p))
    return MaximumEntropy(dict(zip(xs, p)), tuple(eta), -dot(p, log_p))


def _solve(excess: FloatRows, size: int) -> tuple[Floats, Floats]:
    """Minimise ln Z(η) = ln ∑ₓ exp(ηᵀ(f(x) − a)), with gradient E[f] − a, by Newton's method."""
    points = linalg.transpose(excess) or [()] * size

    def distribution(eta: Floats) -> tuple[float, Floats]:
        exponents = linalg.apply(points, eta)
        log_Z = log_sum_exp(exponents)
        return log_Z, [exponent - log_Z for exponent in exponents]

    eta: Floats = [real(0)] * len(excess)
    sizes = [norm(f) for f in excess]
    for attempt in range(_MOST_STEPS):
        log_Z, log_p = distribution(eta)
        p = list(map(exp, log_p))
        gradient = linalg.apply(excess, p)
        A = [[sqrt(p_x) * (e - g) for p_x, e in zip(p, f)] for f, g in zip(excess, gradient)]
        L = linalg.gram_factor(A)  # of the Hessian, which is the covariance of f
        if not attempt and linalg.first_dependent_column(L, sizes, RESOLUTION) is not None:
            raise BayesRefError("on these values one moment follows from the others; leave it out")
        if log_Z < _LEAST_LOG_Z or not all(row[j] for j, row in enumerate(L)):
            break
        step = linalg.solve_factored(L, gradient)
        change = max(map(abs, linalg.apply(points, step)))
        trials = ([e - s / 2**k for e, s in zip(eta, step)] for k in range(_MOST_HALVINGS))
        eta = next((t for t in trials if change < _SAFE_CHANGE or distribution(t)[0] < log_Z), eta)
        if change < sqrt(epsilon()):  # that last step doubled the digits
            return eta, distribution(eta)[1]
    raise BayesRefError(
        "no distribution that gives every value some probability has these moments; "
        "check them, or leave out the values that they rule out"
    )
