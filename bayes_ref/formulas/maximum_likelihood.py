"""6. Learning from data: maximum likelihood.

``X`` holds one row for each sample, ``xs`` holds samples of one feature, and ``t`` holds their
labels. ``p(x, theta)`` is a family of densities p(x; θ), and ``dp(x, theta)`` is ∂p(x; θ)/∂θ.
"""

from __future__ import annotations

from .notation import *


@formula
def mixture_sampling_priors(t: Labels) -> Vector:
    """P(Cᵢ) = Nᵢ / N, in sorted label order

    >>> mixture_sampling_priors(["b", "a", "b", "b"])
    Vector([0.25, 0.75])
    """
    N = len(t)
    return Vector(count(t_n == C_i for t_n in t) / N for C_i in classes(t))


@formula
def separate_sampling_priors(M: Size) -> Vector:
    """P(Cᵢ) = 1 / M, when the classes were collected separately and their priors are unknown

    >>> separate_sampling_priors(4)
    Vector([0.25, 0.25, 0.25, 0.25])
    """
    return Vector([1] * M) / M


@formula
def plug_in_density(x: Observation, p: Model, theta_hat: object) -> float:
    """p(x|Cⱼ) = p(x|Cⱼ; θ̂ⱼ)

    >>> plug_in_density(1, lambda x, theta: theta if x else 1 - theta, 0.75)
    0.75
    """
    return p(x, theta_hat)


@formula
@provided(lambda p, R: integrate_to_1([p], R), WHOLE_MASS)
def entropy(p: Function, R: Region = REAL_LINE) -> float:
    """H = −∫ p(x) ln p(x) dx, where 0 ln 0 = 0

    >>> round(entropy(lambda x: 1 / 2, (0, 2)), 6)  # ln 2
    0.693147
    """
    return -integral(lambda x: p(x) * ln(p(x)) if p(x) else 0, R)


@formula
def maximum_entropy(x: float, f: Statistics, eta: Point, R: Region = REAL_LINE) -> float:
    """p(x) = exp(∑ⱼ ηⱼ fⱼ(x)) / ∫ exp(∑ⱼ ηⱼ fⱼ(x′)) dx′

    Of all densities on R with the same E[fⱼ(x)], this has the greatest entropy.

    >>> round(maximum_entropy(0, [lambda x: x], [-2], (0, float("inf"))), 9)  # 2 exp(−2x)
    2.0
    """

    def unnormalised(x: float) -> float:
        return exp(sum(eta_j * f_j(x) for eta_j, f_j in zip(eta, f)))

    return unnormalised(x) / integral(unnormalised, R)


@formula
def likelihood_function(X: list[Observation], p: Model, theta: object) -> float:
    """p(X; θ) = ∏ₖ p(xₖ; θ)

    >>> coin = lambda x, theta: theta if x else 1 - theta
    >>> likelihood_function([1, 1, 0], coin, 0.25)  # 1/4 × 1/4 × 3/4
    0.046875
    """
    return prod(p(x_k, theta) for x_k in X)


@formula
def log_likelihood(X: list[Observation], p: Model, theta: object) -> float:
    """LL(θ) = ∑ₖ ln p(xₖ; θ)

    >>> coin = lambda x, theta: theta if x else 1 - theta
    >>> round(log_likelihood([1, 1, 0], coin, 0.5), 6)  # ln 1/8
    -2.079442
    """
    return sum(ln(p(x_k, theta)) for x_k in X)


@formula
def ml_estimate(X: list[Observation], p: Model, Theta: Interval) -> float:
    """θ̂ = argmax LL(θ), over the interval Θ

    >>> coin = lambda x, theta: theta if x else 1 - theta
    >>> round(ml_estimate([1, 1, 0, 1, 0], coin, (0, 1)), 6)  # 3 heads in 5
    0.6
    """
    return argmax_over(lambda theta: log_likelihood(X, p, theta), Theta)


@formula
def log_likelihood_gradient(X: list[Observation], p: Model, dp: Model, theta: float) -> float:
    """∂LL/∂θ = ∑ₖ (1 / p(xₖ; θ)) ∂p(xₖ; θ)/∂θ, which is 0 at a smooth peak inside Θ

    >>> coin, slope = lambda x, theta: theta if x else 1 - theta, lambda x, theta: 1 if x else -1
    >>> log_likelihood_gradient([1, 1, 0], coin, slope, 0.5)  # 2 + 2 − 2
    2.0
    """
    return sum(1 / p(x_k, theta) * dp(x_k, theta) for x_k in X)


@formula
def gaussian_log_likelihood(X: Samples, mu: Point, Sigma: Covariance) -> float:
    """LL(μ) = −(N/2) ln((2π)^D |Σ|) − ½ ∑ₖ (xₖ − μ)ᵀ Σ⁻¹ (xₖ − μ)

    The slide has |Σ|^D (erratum E9).

    >>> round(gaussian_log_likelihood([[2, 0]], [0, 0], [[2, 0], [0, 2]]), 6)  # −ln 4π − 1
    -3.531024
    """
    N, D = len(X), len(mu)
    d2 = sum((x_k - mu) @ inverse(Sigma) @ (x_k - mu) for x_k in X)
    return -N / 2 * ln((2 * pi) ** D * det(Sigma)) - d2 / 2


@formula
def gaussian_mean_gradient(X: Samples, mu: Point, Sigma: Covariance) -> Vector:
    """∂LL/∂μ = ∑ₖ Σ⁻¹ (xₖ − μ), which is 0 at μ̂

    >>> gaussian_mean_gradient([[1, 2], [3, 8]], [0, 0], [[2, 0], [0, 5]])
    Vector([2.0, 2.0])
    """
    return sum(inverse(Sigma) @ (x_k - mu) for x_k in X)


@formula
def ml_gaussian_mean(X: Samples) -> Vector:
    """μ̂ = (1/N) ∑ₖ xₖ

    >>> ml_gaussian_mean([[1, 2], [3, 8]])
    Vector([2.0, 5.0])
    """
    N = len(X)
    return sum(x_k for x_k in X) / N


@formula
def ml_gaussian_covariance(X: Samples) -> Matrix:
    """Σ̂ = (1/N) ∑ₖ (xₖ − μ̂)(xₖ − μ̂)ᵀ

    >>> print(ml_gaussian_covariance([[1, 2], [3, 8]]))
    [1.0  3.0]
    [3.0  9.0]
    """
    N, mu = len(X), ml_gaussian_mean(X)
    return sum(outer(x_k - mu, x_k - mu) for x_k in X) / N


@formula
def pooled_covariance(X: Samples, t: Labels) -> Matrix:
    """Σ̂ = ∑ᵢ (Nᵢ/N) Σ̂ᵢ, where Σ̂ᵢ is the covariance of the Nᵢ samples of Cᵢ

    >>> pooled_covariance([[0], [2], [1], [4], [7]], ["a", "a", "b", "b", "b"])  # (2 + 18)/5
    Matrix([[4.0]])
    """
    N = len(X)
    S = [[x_k for x_k, t_k in zip(X, t) if t_k == C_i] for C_i in classes(t)]
    return sum(len(S_i) * ml_gaussian_covariance(S_i) for S_i in S) / N


@formula
def variance_log_likelihood(xs: Values, mu: float, sigma2: Variance) -> float:
    """LL(σ²) = −(N/2) ln(2πσ²) − (1/(2σ²)) ∑ₖ (xₖ − μ)²

    >>> round(variance_log_likelihood([1, 3], 0, 5), 6)  # −ln 10π − 1
    -4.447315
    """
    N = len(xs)
    return -N / 2 * ln(2 * pi * sigma2) - 1 / (2 * sigma2) * sum((x_k - mu) ** 2 for x_k in xs)


@formula
def variance_gradient(xs: Values, mu: float, sigma2: Variance) -> float:
    """dLL/dσ² = −N/(2σ²) + (1/(2σ⁴)) ∑ₖ (xₖ − μ)², which is 0 at σ̂²

    >>> variance_gradient([1, 3], 0, 2)  # −1/2 + 10/8
    0.75
    """
    N = len(xs)
    return -N / (2 * sigma2) + 1 / (2 * sigma2**2) * sum((x_k - mu) ** 2 for x_k in xs)


@formula
def ml_variance_known_mean(xs: Values, mu: float) -> float:
    """σ̂² = (1/N) ∑ₖ (xₖ − μ)²

    >>> ml_variance_known_mean([1, 3], 0)
    5.0
    """
    N = len(xs)
    return sum((x_k - mu) ** 2 for x_k in xs) / N
