"""4. Gaussian classes.

``sigma2`` is a variance σ², ``P`` is a prior, and ``a @ A @ b`` is aᵀAb.
"""

# A type checker cannot tell that a power of floats is real.
# mypy: no-warn-return-any
from __future__ import annotations

from .notation import *


@formula
def gaussian_density_1d(x: float, mu: float, sigma2: Variance) -> float:
    """p(x) = exp(−(x − μ)² / (2σ²)) / √(2πσ²)

    >>> round(gaussian_density_1d(3, 1, 4), 6)  # exp(−½)/√(8π)
    0.120985
    """
    return exp(-((x - mu) ** 2) / (2 * sigma2)) / sqrt(2 * pi * sigma2)


@formula
def gaussian_density(x: Point, mu: Point, Sigma: Covariance) -> float:
    """p(x) = exp(−½ (x − μ)ᵀ Σ⁻¹ (x − μ)) / ((2π)^(D/2) |Σ|^½)

    Beigy's slide has |Σ|^(D/2) (erratum E1).

    >>> round(gaussian_density([1, 2], [0, 0], [[2, 1], [1, 2]]), 6)  # e⁻¹/(2π√3)
    0.033804
    """
    D = len(x)
    d2 = (x - mu) @ inverse(Sigma) @ (x - mu)
    return exp(-d2 / 2) / ((2 * pi) ** (D / 2) * sqrt(det(Sigma)))


@formula
@provided(lambda p, R: integrate_to_1([p], R), WHOLE_MASS)
def gaussian_moments(p: Function, R: Region = REAL_LINE) -> tuple[float, float]:
    """μ = ∫ x p(x) dx and σ² = ∫ (x − μ)² p(x) dx

    >>> [round(moment, 9) for moment in gaussian_moments(lambda x: gaussian_density_1d(x, 1, 4))]
    [1.0, 4.0]
    """
    mu = integral(lambda x: x * p(x), R)
    sigma2 = integral(lambda x: (x - mu) ** 2 * p(x), R)
    return mu, sigma2


@formula
def mean_and_covariance(X: Samples, probabilities: Probabilities) -> tuple[Vector, Matrix]:
    """μ = E[x] and Σ = E[(x − μ)(x − μ)ᵀ], for an x that takes these values

    >>> mu, Sigma = mean_and_covariance([[0, 0], [4, 8]], [0.75, 0.25])
    >>> print(mu, *Sigma)
    [1.0  2.0] [3.0  6.0] [6.0  12.0]
    """
    mu = sum(P * x for x, P in zip(X, probabilities))
    Sigma = sum(P * outer(x - mu, x - mu) for x, P in zip(X, probabilities))
    return mu, Sigma


@formula
def diagonal_factorisation(x: Point, mu: Point, sigma2: Variances) -> float:
    """p(x) = ∏ⱼ 𝒩(xⱼ; μⱼ, σⱼ²), when Σ is diagonal with entries σⱼ²

    >>> round(diagonal_factorisation([0, 0], [0, 0], [1, 4]), 6)  # 1/(4π)
    0.079577
    """
    D = len(x)
    return prod(gaussian_density_1d(x[j], mu[j], sigma2[j]) for j in range(D))


@formula
def gaussian_discriminant(x: Point, mu: Point, Sigma: Covariance, P: Probability) -> float:
    """gᵢ(x) = −½ (x − μᵢ)ᵀ Σᵢ⁻¹ (x − μᵢ) + wᵢ₀
    wᵢ₀ = −(D/2) ln 2π − ½ ln |Σᵢ| + ln P(Cᵢ)

    Beigy's slides have (D/2) ln |Σᵢ|, and once ½ ln 2π (errata E2 and E4).

    >>> round(gaussian_discriminant([2, 0], [0, 0], [[4, 0], [0, 4]], 0.5), 6)  # −½ − ln 16π
    -4.417319
    """
    D = len(x)
    w0 = -D / 2 * ln(2 * pi) - ln(det(Sigma)) / 2 + ln(P)
    return -((x - mu) @ inverse(Sigma) @ (x - mu)) / 2 + w0


@formula
def quadratic_expansion(x: Point, mu: Point, Sigma: Covariance, P: Probability) -> float:
    """gᵢ(x) = −½ xᵀΣᵢ⁻¹x + ½ xᵀΣᵢ⁻¹μᵢ − ½ μᵢᵀΣᵢ⁻¹μᵢ + ½ μᵢᵀΣᵢ⁻¹x + wᵢ₀
    wᵢ₀ = −(D/2) ln 2π − ½ ln |Σᵢ| + ln P(Cᵢ)

    >>> round(quadratic_expansion([3, 1], [1, 1], [[4, 0], [0, 4]], 0.5), 6)  # −½ − ln 16π
    -4.417319
    """
    D = len(x)
    Sigma_inv = inverse(Sigma)
    w0 = -D / 2 * ln(2 * pi) - ln(det(Sigma)) / 2 + ln(P)
    return (
        -(x @ Sigma_inv @ x) / 2
        + (x @ Sigma_inv @ mu) / 2
        - (mu @ Sigma_inv @ mu) / 2
        + (mu @ Sigma_inv @ x) / 2
        + w0
    )


@formula
def spherical_2d_expansion(
    x: Two[Point], mu: Two[Point], sigma2: Variance, P: Probability
) -> float:
    """gᵢ(x) = −(x₁² + x₂²)/(2σᵢ²) + (μᵢ₁x₁ + μᵢ₂x₂)/σᵢ² − (μᵢ₁² + μᵢ₂²)/(2σᵢ²) + wᵢ₀
    wᵢ₀ = −ln 2π − ln σᵢ² + ln P(Cᵢ)

    The slide divides the middle term by 2σᵢ² (erratum E3).

    >>> round(spherical_2d_expansion([3, 1], [1, 1], 4, 0.5), 6)  # −½ − ln 16π
    -4.417319
    """
    (x_1, x_2), (mu_1, mu_2) = x, mu
    w0 = -ln(2 * pi) - ln(sigma2) + ln(P)
    return (
        -(x_1**2 + x_2**2) / (2 * sigma2)
        + (mu_1 * x_1 + mu_2 * x_2) / sigma2
        - (mu_1**2 + mu_2**2) / (2 * sigma2)
        + w0
    )


@formula
def linear_discriminant(x: Point, w: Point, w0: float) -> float:
    """gᵢ(x) = wᵢᵀx + wᵢ₀

    >>> linear_discriminant([3, 1], [1, 2], -4)
    1.0
    """
    return w @ x + w0


@formula
def spherical_discriminant(mu: Point, sigma2: Variance, P: Probability) -> tuple[Vector, float]:
    """wᵢ = μᵢ / σ², when every Σᵢ = σ²I
    wᵢ₀ = −μᵢᵀμᵢ / (2σ²) + ln P(Cᵢ)

    >>> spherical_discriminant([2, 4], 2, 1)
    (Vector([1.0, 2.0]), -5.0)
    """
    w = mu / sigma2
    w0 = -(mu @ mu) / (2 * sigma2) + ln(P)
    return w, w0


@formula
def spherical_hyperplane(
    mu_i: Point, mu_j: Point, sigma2: Variance, P_i: Probability, P_j: Probability
) -> tuple[Vector, Vector]:
    """gᵢⱼ(x) = wᵀ(x − x₀) / σ², when every Σᵢ = σ²I
    w = μᵢ − μⱼ
    x₀ = ½ (μᵢ + μⱼ) − σ² ln(P(Cᵢ)/P(Cⱼ)) (μᵢ − μⱼ) / ‖μᵢ − μⱼ‖²

    The slide's gᵢⱼ lacks the 1/σ², which moves no boundary (erratum E31).

    >>> spherical_hyperplane([2, 4], [0, 0], 1, 0.5, 0.5)
    (Vector([2.0, 4.0]), Vector([1.0, 2.0]))
    """
    w = mu_i - mu_j
    x0 = (mu_i + mu_j) / 2 - sigma2 * ln(P_i / P_j) * (mu_i - mu_j) / norm(mu_i - mu_j) ** 2
    return w, x0


@formula
def prior_shifts_boundary(
    mu_i: Point, mu_j: Point, sigma2: Variance, P_i: Probability, P_j: Probability
) -> float:
    """x₀ lies σ² ln(P(Cᵢ)/P(Cⱼ)) / ‖μᵢ − μⱼ‖ from the midpoint, toward μⱼ

    >>> round(prior_shifts_boundary([3, 4], [0, 0], 5, 0.8, 0.2), 6)  # ln 4
    1.386294
    """
    return sigma2 * ln(P_i / P_j) / norm(mu_i - mu_j)


@formula
def shared_covariance_discriminant(
    mu: Point, Sigma: Covariance, P: Probability
) -> tuple[Vector, float]:
    """gᵢ(x) = wᵢᵀx + wᵢ₀, when every Σᵢ = Σ
    wᵢ = Σ⁻¹μᵢ
    wᵢ₀ = −½ μᵢᵀΣ⁻¹μᵢ + ln P(Cᵢ)

    >>> shared_covariance_discriminant([3, 2], [[2, 1], [1, 1]], 1)
    (Vector([1.0, 1.0]), -2.5)
    """
    w = inverse(Sigma) @ mu
    w0 = -(mu @ inverse(Sigma) @ mu) / 2 + ln(P)
    return w, w0


@formula
def shared_covariance_hyperplane(
    mu_i: Point, mu_j: Point, Sigma: Covariance, P_i: Probability, P_j: Probability
) -> tuple[Vector, Vector]:
    """gᵢⱼ(x) = wᵀ(x − x₀), when every Σᵢ = Σ
    w = Σ⁻¹(μᵢ − μⱼ)
    x₀ = ½ (μᵢ + μⱼ) − ln(P(Cᵢ)/P(Cⱼ)) (μᵢ − μⱼ) / ((μᵢ − μⱼ)ᵀ Σ⁻¹ (μᵢ − μⱼ))

    >>> shared_covariance_hyperplane([3, 2], [0, 0], [[2, 1], [1, 1]], 0.5, 0.5)
    (Vector([1.0, 1.0]), Vector([1.5, 1.0]))
    """
    w = inverse(Sigma) @ (mu_i - mu_j)
    d2 = (mu_i - mu_j) @ inverse(Sigma) @ (mu_i - mu_j)
    x0 = (mu_i + mu_j) / 2 - ln(P_i / P_j) * (mu_i - mu_j) / d2
    return w, x0


@formula
@provided(lambda sigma2_1, sigma2_2: sigma2_1 < sigma2_2, "σ₁² < σ₂²; give the narrow class first")
def disconnected_regions(sigma2_1: Variance, sigma2_2: Variance) -> float:
    """R₂ is |x − μ| > √(σ₁² σ₂² ln(σ₂²/σ₁²) / (σ₂² − σ₁²)), for one mean μ and equal priors

    >>> round(disconnected_regions(1, 4), 5)  # √(8 ln 2 / 3)
    1.35956
    """
    return sqrt(sigma2_1 * sigma2_2 * ln(sigma2_2 / sigma2_1) / (sigma2_2 - sigma2_1))


@formula
def euclidean_classifier(x: Point, mu: Means) -> int:
    """argminᵢ ‖x − μᵢ‖, for equal priors and every Σᵢ = σ²I

    The slide says "diagonal", but other diagonal matrices need dₘ (erratum E23).

    >>> euclidean_classifier([1, 2], [[0, 0], [4, 2]])  # √5 against 3
    0
    """
    return argmin(norm(x - mu_i) for mu_i in mu)


@formula
def minimum_distance_discriminant(x: Point, mu: Point, Sigma: Covariance) -> float:
    """gᵢ(x) = −½ (x − μᵢ)ᵀ Σ⁻¹ (x − μᵢ), for equal priors and every Σᵢ = Σ

    >>> minimum_distance_discriminant([6], [0], [[4]])
    -4.5
    """
    return -((x - mu) @ inverse(Sigma) @ (x - mu)) / 2


@formula
def mahalanobis_distance(x: Point, mu: Point, Sigma: Covariance) -> float:
    """dₘ = √((x − μ)ᵀ Σ⁻¹ (x − μ))

    The slide lacks the root (erratum E6).

    >>> mahalanobis_distance([6], [0], [[4]])
    3.0
    """
    return sqrt((x - mu) @ inverse(Sigma) @ (x - mu))


@formula
def mahalanobis_classifier(x: Point, mu: Means, Sigma: Covariance) -> int:
    """argminᵢ dₘ² = argminᵢ (x − μᵢ)ᵀ Σ⁻¹ (x − μᵢ), for equal priors and every Σᵢ = Σ

    >>> mahalanobis_classifier([1, 2], [[0, 0], [4, 2]], [[100, 0], [0, 1]])  # 4.01 against 0.09
    1
    """
    return argmin((x - mu_i) @ inverse(Sigma) @ (x - mu_i) for mu_i in mu)
