"""The mean of a Gaussian whose variance or covariance is known, under a Gaussian prior."""

from __future__ import annotations

from typing import Union, overload

from .. import inputs
from ..densities.gaussian import Gaussian, rounded_gaussian
from ..densities.moments import average
from ..densities.normal import Normal
from ..densities.spherical import SphericalGaussian
from ..errors import BayesRefError
from ..formulas import bayesian_estimation as formulas
from ..formulas.linear_algebra import inverse
from ..inputs import checks
from ..numerics.arithmetic import Floats, dot, real, total
from ..numerics.linalg import diagonal
from ..numerics.matrix import Matrix
from ..numerics.precision import precise

Belief = Union[Normal, SphericalGaussian, Gaussian]
Spread = Union[float, inputs.Table]  # σ², or Σ

_LEAST_MASS = 1e-20  # in 64 digits, 1 + c then keeps over 40 of its own


def prior_from_interval(low: float, high: float, mass: float) -> Normal:
    """Return the normal prior with this ``mass`` c between a and b, and centred on them.

    μ₀ = (a + b)/2 and σ₀ = (b − a) / (2Φ⁻¹((1 + c)/2)).

    >>> round(prior_from_interval(5, 9, 0.9).variance ** 0.5, 5)
    1.21591
    """
    a, b = checks.interval(low, high)
    c = checks.number(mass, "mass")
    if not _LEAST_MASS <= c < 1:
        raise BayesRefError(
            f"mass must be between 0 and 1 (from {_LEAST_MASS}), such as 0.9; got {mass!r}"
        )
    with precise():  # in floats, 1 ± c would round a small c away
        mu_0, sigma2_0 = formulas.prior_from_interval(a, b, c)
    return Normal(mu_0, sigma2_0)


def map_mean(data: inputs.Table, variance: Spread, prior: Belief) -> tuple[float, ...]:
    """Return μ̂ = (μ₀ + ρ∑ₖ xₖ)/(1 + ρN), with ρ = σ₀²/σ², for rows xₖ ~ 𝒩(μ, σ²I).

    With a matrix Σ or a ``Gaussian`` prior it is the mean of ``mean_posterior``.

    >>> map_mean([2, 4], 1, Normal(0, 1))
    (2.0,)
    """
    _check_prior(prior)
    rows = inputs.matrix(data, prior.dimension)
    if isinstance(prior, Gaussian) or _is_matrix(variance):
        return _full_posterior(rows, variance, prior, None).mean
    variance, mu_0 = checks.positive(variance, "variance"), inputs.vector(prior.mean)
    with precise():  # for its range: a vague prior's ρ may overflow a float
        mu = formulas.map_gaussian_mean(rows, variance, mu_0, prior.variance)
    return tuple(map(real, mu))


@overload
def mean_posterior(
    data: inputs.Table, variance: float, prior: Normal, *, weights: inputs.Weights = None
) -> Normal: ...
@overload
def mean_posterior(
    data: inputs.Table,
    variance: Spread,
    prior: SphericalGaussian | Gaussian,
    *,
    weights: inputs.Weights = None,
) -> Gaussian: ...
def mean_posterior(
    data: inputs.Table, variance: Spread, prior: Belief, *, weights: inputs.Weights = None
) -> Normal | Gaussian:
    """Return p(μ|X) = 𝒩(μ_N, σ_N²). To add a batch, pass the result as the next ``prior``.

    μ_N = (Nσ₀²x̄ + σ²μ₀)/(Nσ₀² + σ²) and σ_N² = σ²σ₀²/(Nσ₀² + σ²). For several features,
    ``variance`` is the matrix Σ, or σ² for σ²I, and the result is a ``Gaussian``.

    >>> mean_posterior([2, 4, 6], 1, Normal(0, 1))
    Normal(mean=3.0, variance=0.25)
    >>> mean_posterior([[3, 3]], [[2, 1], [1, 2]], Gaussian([0, 0], [[1, 0], [0, 1]]))
    Gaussian(mean=(0.75, 0.75), covariance=((0.625, 0.125), (0.125, 0.625)))
    """
    _check_prior(prior)
    if not isinstance(prior, Normal) or _is_matrix(variance):
        return _full_posterior(data, variance, prior, weights)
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


@overload
def mean_predictive(posterior: Normal, variance: float) -> Normal: ...
@overload
def mean_predictive(posterior: SphericalGaussian | Gaussian, variance: Spread) -> Gaussian: ...
def mean_predictive(posterior: Belief, variance: Spread) -> Normal | Gaussian:
    """Return p(x|X) = 𝒩(μ_N, σ² + σ_N²), or for several features 𝒩(μ_N, Σ + Σ_N).

    >>> mean_predictive(Normal(3, 0.25), 1)
    Normal(mean=3.0, variance=1.25)
    """
    _check_prior(posterior)
    if isinstance(posterior, Normal) and not _is_matrix(variance):
        return Normal(posterior.mean, checks.positive(variance, "variance") + posterior.variance)
    mu_N = inputs.vector(posterior.mean)
    noise = _with_covariance(mu_N, variance)
    with precise():
        Sigma = _covariance(noise) + _covariance(posterior)
    return rounded_gaussian(mu_N, Sigma)


def _full_posterior(
    data: inputs.Table, variance: Spread, prior: Belief, weights: inputs.Weights
) -> Gaussian:
    """Return 𝒩(μ_N, Σ_N), where K = (Σ₀ + Σ/N)⁻¹, μ_N = Σ₀Kx̄ + (Σ/N)Kμ₀ and Σ_N = Σ₀KΣ/N."""
    mu_0 = inputs.vector(prior.mean)
    noise = _with_covariance(mu_0, variance)
    if not (batch := inputs.raw_rows(data)):
        return prior if isinstance(prior, Gaussian) else _with_covariance(mu_0, prior.variance)
    rows, ws = inputs.weighted(inputs.matrix(batch, len(mu_0)), weights)
    with precise():  # the inverse costs digits
        N = total(ws)
        x_bar = [dot(ws, column) / N for column in zip(*rows)]
        Sigma_0, Sigma_of_mean = _covariance(prior), _covariance(noise) / N
        K = inverse(Sigma_0 + Sigma_of_mean)
        mu_N = Sigma_0 @ (K @ x_bar) + Sigma_of_mean @ (K @ mu_0)
        Sigma_N = Sigma_0 @ K @ Sigma_of_mean
    return rounded_gaussian(mu_N, Sigma_N)


def _is_matrix(variance: object) -> bool:
    return isinstance(checks.plain(variance), (list, tuple, Matrix))


def _with_covariance(mean: Floats, variance: Spread) -> Gaussian:
    if _is_matrix(variance):
        return Gaussian(mean, checks.sequence(variance, "variance"))
    return Gaussian(mean, diagonal([checks.positive(variance, "variance")] * len(mean)))


def _covariance(p: Belief) -> Matrix:
    if isinstance(p, Gaussian):
        return Matrix(p.unrounded().covariance)
    return Matrix(diagonal([p.variance] * p.dimension))


def _check_prior(prior: Belief) -> None:
    if not isinstance(prior, (Normal, SphericalGaussian, Gaussian)):
        raise BayesRefError(
            "the density of the mean must be a Normal, a SphericalGaussian or a Gaussian, "
            f"got {checks.show(prior)}"
        )
    prior.check_precision()
