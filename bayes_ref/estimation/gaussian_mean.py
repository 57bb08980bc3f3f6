"""The mean of a Gaussian whose variance is known, under a Gaussian prior."""

from __future__ import annotations

from .. import inputs
from ..densities.moments import average
from ..densities.normal import Normal
from ..densities.spherical import SphericalGaussian
from ..errors import BayesRefError
from ..formulas import bayesian_estimation as formulas
from ..inputs import checks
from ..numerics.arithmetic import real, total
from ..numerics.precision import precise


def prior_from_interval(low: float, high: float, mass: float) -> Normal:
    """Return the normal prior with this ``mass`` c between a and b, and centred on them.

    μ₀ = (a + b)/2 and σ₀ = (b − a) / (2Φ⁻¹((1 + c)/2)).

    >>> round(prior_from_interval(5, 9, 0.9).variance ** 0.5, 5)
    1.21591
    """
    a, b = checks.interval(low, high)
    c = checks.number(mass, "mass")
    if not 1e-20 <= c < 1:
        raise BayesRefError(f"mass must be between 0 and 1 (from 1e-20), such as 0.9; got {mass!r}")
    with precise():  # in floats, 1 ± c would round a small c away
        mu_0, sigma2_0 = formulas.prior_from_interval(a, b, c)
    return Normal(mu_0, sigma2_0)


def map_mean(
    data: inputs.Table, variance: float, prior: Normal | SphericalGaussian
) -> tuple[float, ...]:
    """Return μ̂ = (μ₀ + ρ∑ₖ xₖ)/(1 + ρN), with ρ = σ₀²/σ², for rows xₖ ~ 𝒩(μ, σ²I).

    >>> map_mean([2, 4], 1, Normal(0, 1))
    (2.0,)
    """
    _check_prior(prior, Normal, SphericalGaussian)
    rows = inputs.matrix(data, prior.dimension)
    variance, mu_0 = checks.positive(variance, "variance"), inputs.vector(prior.mean)
    with precise():  # for its range: a vague prior's ρ may overflow a float
        mu = formulas.map_gaussian_mean(rows, variance, mu_0, prior.variance)
    return tuple(map(real, mu))


def mean_posterior(
    data: inputs.Table, variance: float, prior: Normal, *, weights: inputs.Weights = None
) -> Normal:
    """Return p(μ|X) = 𝒩(μ_N, σ_N²). To add a batch, pass the result as the next ``prior``.

    μ_N = (Nσ₀²x̄ + σ²μ₀)/(Nσ₀² + σ²) and σ_N² = σ²σ₀²/(Nσ₀² + σ²).

    >>> mean_posterior([2, 4, 6], 1, Normal(0, 1))
    Normal(mean=3.0, variance=0.25)
    """
    _check_prior(prior, Normal)
    variance = checks.positive(variance, "variance")
    if not (batch := inputs.raw_rows(data)):
        return prior
    xs, ws = inputs.weighted(inputs.column(batch, inputs.number), weights)
    N, x_bar = total(ws), average(xs, ws)
    with precise():  # for its range: products of variances may overflow a float
        # N rows tell as much as their mean does, which has variance σ²/N.
        mu_N, sigma2_N = formulas.gaussian_mean_posterior(
            [x_bar], real(variance) / N, prior.mean, prior.variance
        )
    return Normal(mu_N, sigma2_N)


def mean_predictive(posterior: Normal, variance: float) -> Normal:
    """Return p(x|X) = 𝒩(μ_N, σ² + σ_N²).

    >>> mean_predictive(Normal(3, 0.25), 1)
    Normal(mean=3.0, variance=1.25)
    """
    _check_prior(posterior, Normal)
    return Normal(posterior.mean, checks.positive(variance, "variance") + posterior.variance)


def _check_prior(prior: Normal | SphericalGaussian, *families: type) -> None:
    if not isinstance(prior, families):
        names = " or ".join(family.__name__ for family in families)
        raise BayesRefError(f"the density of the mean must be a {names}, got {checks.show(prior)}")
    prior.check_precision()
