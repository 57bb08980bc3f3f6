"""The density that assumes least, given what is known."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from .. import inputs
from ..densities.base import SupportsLogPdf
from ..densities.exponential import Exponential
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
    log_sum_exp,
    norm,
    real,
    sqrt,
)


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
    if (
        mean is not None
        and (low is None or not checks.number(low, "low"))
        and high is None
        and variance is None
    ):
        return Exponential(mean)
    if mean is not None and variance is not None and low is None and high is None:
        return Normal(mean, variance)
    raise BayesRefError(
        "a closed form needs low and high; or a mean on x >= 0; or a mean and a variance. "
        "For other constraints use maximum_entropy_on"
    )


def entropy(density: SupportsLogPdf) -> float:
    """Return H = −∫ p ln p dx, such as ln(b − a), 1 + ln μ or ½ ln(2πeσ²).

    A density without such a formula is summed, or integrated in floats if it has one feature.

    >>> entropy(Exponential(1))
    1.0
    """
    return as_compatible_densities([density])[0].entropy()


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


    >>> die = maximum_entropy_on([1, 2, 3, 4, 5, 6], [4.5])
    >>> [round(p, 4) for p in die.probabilities.values()]
    [0.0544, 0.0788, 0.1142, 0.1654, 0.2398, 0.3475]
    """
    xs = inputs.column(checks.collection(values, "values"), inputs.number)
    a = [checks.number(moment, "a moment") for moment in checks.sequence(moments, "moments")]
    if functions is None:
        table = [[math.prod([x] * (j + 1)) for x in xs] for j in range(len(a))]
    else:
        given = [
            checks.function(f, "each fⱼ", "x") for f in checks.sequence(functions, "functions")
        ]
        table = [[f_j(x) for x in xs] for f_j in given]  # type: ignore[misc]
    f = [[checks.number(value, "each fⱼ(x)") for value in row] for row in table]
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
    for attempt in range(200):
        log_Z, log_p = distribution(eta)
        p = list(map(exp, log_p))
        gradient = linalg.apply(excess, p)
        A = [[sqrt(p_x) * (e - g) for p_x, e in zip(p, f)] for f, g in zip(excess, gradient)]
        L = linalg.gram_factor(A)  # of the Hessian, which is the covariance of f
        sizes = [norm(f) for f in excess]
        if linalg.first_dependent_column(L, sizes, 1e-14) is not None and not attempt:
            raise BayesRefError("on these values one moment follows from the others; leave it out")
        if log_Z < -1e-9 or not all(row[j] for j, row in enumerate(L)):
            break  # ln Z is never below the entropy of a distribution with these moments
        step = linalg.solve_factored(L, gradient)
        change = max(map(abs, linalg.apply(points, step)))
        trials = ([e - s / 2**k for e, s in zip(eta, step)] for k in range(60))
        eta = next((t for t in trials if change < 0.1 or distribution(t)[0] < log_Z), eta)
        if change < sqrt(epsilon()):  # that last step doubled the digits
            return eta, distribution(eta)[1]
    raise BayesRefError(
        "no distribution that gives every value some probability has these moments; "
        "check them, or leave out the values that they rule out"
    )
