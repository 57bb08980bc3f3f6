"""8. MAP and Bayesian estimation.

``p(x, theta)`` is p(x|θ), ``prior(theta)`` is p(θ), and ``Theta`` is the range of θ. The prior of
a Gaussian's mean is 𝒩(μ₀, σ₀²). ``dp`` and ``dprior`` are the derivatives with respect to θ.
"""

from __future__ import annotations

from .gaussian_classes import gaussian_density_1d
from .maximum_likelihood import likelihood_function, log_likelihood, log_likelihood_gradient
from .notation import *


@formula
def map_estimate(X: list[Observation], p: Model, prior: Function, Theta: Interval) -> float:
    """θ̂ = argmax p(X|θ) p(θ) = argmax [LL(θ) + ln p(θ)]

    >>> coin = lambda x, theta: theta if x else 1 - theta
    >>> round(map_estimate([1, 0], coin, lambda theta: 2 * theta, (0, 1)), 6)  # θ²(1 − θ)
    0.666667
    """
    return argmax_over(lambda theta: log_likelihood(X, p, theta) + ln(prior(theta)), Theta)


@formula
def map_gradient(
    X: list[Observation], p: Model, dp: Model, prior: Function, dprior: Function, theta: float
) -> float:
    """∂[p(X|θ) p(θ)]/∂θ = p(X|θ) [p(θ) ∂LL/∂θ + ∂p(θ)/∂θ], which is 0 at a smooth peak inside Θ

    >>> coin, slope = lambda x, theta: theta if x else 1 - theta, lambda x, theta: 1 if x else -1
    >>> map_gradient([1, 0], coin, slope, lambda theta: 2 * theta, lambda _: 2, 0.5)  # 4θ − 6θ²
    0.5
    """
    dLL = log_likelihood_gradient(X, p, dp, theta)
    return likelihood_function(X, p, theta) * (prior(theta) * dLL + dprior(theta))


@formula
def map_gaussian_gradient(
    X: Samples, mu: Point, sigma2: Variance, mu_0: Point, sigma2_0: Variance
) -> Vector:
    """∂/∂μ ln(p(μ) ∏ₖ p(xₖ|μ)) = ∑ₖ (xₖ − μ)/σ² − (μ − μ₀)/σ₀², which is 0 at μ̂

    >>> map_gaussian_gradient([[2], [4]], [1], 1, [0], 1)  # 1 + 3 − 1
    Vector([3.0])
    """
    return sum((x_k - mu) / sigma2 for x_k in X) - (mu - mu_0) / sigma2_0


@formula
def map_gaussian_mean(X: Samples, sigma2: Variance, mu_0: Point, sigma2_0: Variance) -> Vector:
    """μ̂ = (μ₀ + (σ₀²/σ²) ∑ₖ xₖ) / (1 + (σ₀²/σ²) N)

    The slide writes σ_μ for σ₀, and its likelihood has σ⁻¹ for Σ⁻¹ (erratum E28).

    >>> map_gaussian_mean([[2], [4]], 1, [0], 1)
    Vector([2.0])
    """
    N = len(X)
    return (mu_0 + sigma2_0 / sigma2 * sum(x_k for x_k in X)) / (1 + sigma2_0 / sigma2 * N)


@formula
@provided(lambda mass: 0 < mass < 1, "a mass between 0 and 1; give a fraction, such as 0.9")
@provided(lambda a, b: a < b, "a < b; give the interval's lower end first")
def prior_from_interval(a: float, b: float, mass: Probability) -> tuple[float, float]:
    """μ₀ = (a + b) / 2 and σ₀ = (b − a) / (2 Φ⁻¹((1 + mass) / 2))

    The normal prior 𝒩(μ₀, σ₀²) has this mass on [a, b]. The result is μ₀ and the variance σ₀².

    >>> [round(value, 4) for value in prior_from_interval(5, 9, 0.9)]  # σ₀ = 2/1.6449
    [7.0, 1.4784]
    """
    mu_0 = (a + b) / 2
    sigma_0 = (b - a) / (2 * Phi_inverse((1 + mass) / 2))
    return mu_0, sigma_0**2


@formula
def parameter_posterior(
    theta: float, X: list[Observation], p: Model, prior: Function, Theta: Region = REAL_LINE
) -> float:
    """p(θ|X) = p(X|θ) p(θ) / ∫ p(X|θ′) p(θ′) dθ′

    >>> coin = lambda x, theta: theta if x else 1 - theta
    >>> round(parameter_posterior(0.5, [1, 0], coin, lambda theta: 1, (0, 1)), 9)  # 6θ(1 − θ)
    1.5
    """

    def joint(theta: float) -> float:
        return likelihood_function(X, p, theta) * prior(theta)

    return joint(theta) / integral(joint, Theta)


@formula
@provided(lambda posterior, Theta: integrate_to_1([posterior], Theta), WHOLE_MASS)
def predictive_density(
    x: Observation, p: Model, posterior: Function, Theta: Region = REAL_LINE
) -> float:
    """p(x|X) = ∫ p(x|θ) p(θ|X) dθ

    >>> coin = lambda x, theta: theta if x else 1 - theta
    >>> round(predictive_density(1, coin, lambda theta: 2 * theta, (0, 1)), 6)  # ∫ 2θ² dθ
    0.666667
    """
    return integral(lambda theta: p(x, theta) * posterior(theta), Theta)


@formula
def gaussian_mean_posterior(
    xs: Values, sigma2: Variance, mu_0: float, sigma2_0: Variance
) -> tuple[float, float]:
    """p(μ|X) = 𝒩(μ; μ_N, σ_N²)
    μ_N = (N σ₀² x̄ + σ² μ₀) / (N σ₀² + σ²)
    σ_N² = σ² σ₀² / (N σ₀² + σ²)

    >>> gaussian_mean_posterior([2, 4, 6], 1, 0, 1)
    (3.0, 0.25)
    """
    N = len(xs)
    x_bar = sum(xs) / N
    mu_N = (N * sigma2_0 * x_bar + sigma2 * mu_0) / (N * sigma2_0 + sigma2)
    sigma2_N = sigma2 * sigma2_0 / (N * sigma2_0 + sigma2)
    return mu_N, sigma2_N


@formula
def gaussian_predictive(
    x: float, xs: Values, sigma2: Variance, mu_0: float, sigma2_0: Variance
) -> float:
    """p(x|X) = 𝒩(x; μ_N, σ² + σ_N²)

    >>> round(gaussian_predictive(3, [2, 4, 6], 1, 0, 1), 6)  # 1/√(2π × 1.25)
    0.356825
    """
    mu_N, sigma2_N = gaussian_mean_posterior(xs, sigma2, mu_0, sigma2_0)
    return gaussian_density_1d(x, mu_N, sigma2 + sigma2_N)
