"""How good an estimator is: by simulation, and by the closed forms."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import NamedTuple, TypeVar

from ..errors import BayesRefError
from ..formulas import estimator_quality
from ..inputs import checks
from ..numerics.arithmetic import INFINITY, Floats, norm, sqrt, total
from ..numerics.calculus import Estimate

Observation = TypeVar("Observation")


@dataclass(frozen=True)
class SimulatedQuality:
    """An estimator's quality as measured. Each ``uncertainty`` is one standard error."""

    bias: Estimate
    variance: Estimate
    mse: Estimate


class Quality(NamedTuple):
    """An estimator's quality in theory, and the least variance of any unbiased estimator."""

    bias: float
    variance: float
    mse: float
    cramer_rao: float


def simulate_estimator(
    estimator: Callable[[list[Observation]], float],
    sample: Callable[[Random], Observation],
    truth: float,
    *,
    size: int,
    trials: int = 2000,
    seed: int = 0,
) -> SimulatedQuality:
    """Measure bias = E[θ̂] − θ, Var θ̂ and MSE = E[(θ̂ − θ)²], on ``size`` draws at a time.

    An estimator is consistent in mean square if its MSE tends to 0 as the size grows: the
    bias must vanish as well as the variance.

    >>> from ..densities.uniform import Uniform
    >>> round(simulate_estimator(max, Uniform(0, 1).sample, 1, size=4).bias.value, 1)
    -0.2
    """
    checks.function(estimator, "estimator", "data")
    checks.function(sample, "sample", "rng")
    theta = checks.number(truth, "truth")
    N, T = checks.whole(size, "size", least=1), checks.whole(trials, "trials", least=2)
    rng = Random(checks.seed(seed))
    estimates = (estimator([sample(rng) for _ in range(N)]) for _ in range(T))
    errors = [checks.number(estimate, "an estimate") - theta for estimate in estimates]
    bias = _mean(errors)
    variance = _mean([(e - bias.value) * (e - bias.value) * (T / (T - 1)) for e in errors])
    mse = _mean([e * e for e in errors])
    if not all(abs(number) < INFINITY for number in (*bias, *variance, *mse)):
        raise BayesRefError("the squared errors overflow floats; rescale, or use precise()")
    return SimulatedQuality(bias, variance, mse)


def cramer_rao_bound(information: float, size: int) -> float:
    """Return 1/(N·I(θ)), the least variance of an unbiased estimator.

    I(θ) = E[(∂ ln p(x; θ)/∂θ)²] is one observation's ``information``. The ML estimate's
    variance tends to this bound as N grows.

    >>> cramer_rao_bound(4, 10)  # a fair coin: I = 1/(p(1 − p))
    0.025
    """
    N = checks.whole(size, "size", least=1)
    return estimator_quality.cramer_rao_bound(checks.positive(information, "information"), N)


def sample_mean_quality(variance: float, size: int) -> Quality:
    """Return the quality of x̄ for Gaussian data: no bias, and Var x̄ = σ²/N, which is the bound.

    >>> sample_mean_quality(4, 8)
    Quality(bias=0.0, variance=0.5, mse=0.5, cramer_rao=0.5)
    """
    sigma2, N = checks.positive(variance, "variance"), checks.whole(size, "size", least=1)
    # About μ = 0, the moments E[x̄], Var x̄ and E[x̄²] are the bias, the variance and the MSE.
    return Quality(
        *estimator_quality.sample_mean_moments(0, sigma2, N), cramer_rao_bound(1 / sigma2, N)
    )


def sample_variance_quality(variance: float, size: int, *, ddof: int = 0) -> Quality:
    """Return the quality of σ̂² = ∑ₖ (xₖ − x̄)²/n for Gaussian data, with n = N − ddof.

    E[σ̂²] = (N − 1)σ²/n and Var σ̂² = 2(N − 1)σ⁴/n². Being biased, the ML estimate may beat
    the bound 2σ⁴/N.

    >>> [round(value, 12) for value in sample_variance_quality(1, 5)]
    [-0.2, 0.32, 0.36, 0.4]
    """
    sigma2, ddof = checks.positive(variance, "variance"), checks.whole(ddof, "ddof")
    N = checks.whole(size, "size", least=ddof + 1)
    bias = sigma2 * (ddof - 1) / (N - ddof)
    spread = 2 * (N - 1) * sigma2 * sigma2 / (N - ddof) ** 2
    return Quality(bias, spread, spread + bias * bias, cramer_rao_bound(0.5 / sigma2 / sigma2, N))


def _mean(values: Floats) -> Estimate:
    T = len(values)
    mean = total(v / T for v in values)
    return Estimate(mean, norm((v - mean) / sqrt(T * (T - 1)) for v in values))
