"""10. Nonparametric densities.

``xs`` holds samples of one feature, and ``X`` holds one row for each sample. ``h`` is the width
of a bin or a window, and ``w`` is the window, a function of a Vector.
"""

# A type checker cannot tell that a power of floats is real.
# mypy: no-warn-return-any
from __future__ import annotations

from .minimum_error import multiclass_rule
from .notation import *


@formula
def region_probability(p: Function, R: Region) -> float:
    """P = ∫_R p(x) dx

    >>> round(region_probability(lambda x: 2 * x, (0, 0.5)), 9)
    0.25
    """
    return integral(p, R)


@formula
@k_of_N
def region_count_law(k: Count, N: Size, P: Probability) -> float:
    """Prob[k of N samples fall in R] = (N choose k) Pᵏ (1 − P)^(N − k)

    >>> region_count_law(1, 3, 0.25)  # 3 × 1/4 × 9/16
    0.421875
    """
    return comb(N, k) * P**k * (1 - P) ** (N - k)


@formula
def expected_region_count(N: Size, P: Probability) -> float:
    """E[k] = NP

    >>> expected_region_count(12, 0.25)
    3.0
    """
    return N * P


@formula
@k_of_N
def ml_region_probability(k: NotNegative, N: Size) -> float:
    """P̂ = k / N, the maximum-likelihood estimate of P

    >>> ml_region_probability(3, 12)
    0.25
    """
    return k / N


@formula
@k_of_N
def local_density_estimate(k: NotNegative, N: Size, V: Positive) -> float:
    """p̂(x) = (k/N) / V, where k of the N samples lie in a small region of volume V around x

    >>> local_density_estimate(3, 12, 0.5)
    0.5
    """
    return (k / N) / V


@formula
def empirical_cdf(x: float, xs: Values) -> float:
    """P̂(x) = #{xₖ ≤ x} / N

    >>> empirical_cdf(2, [1, 2, 2, 5])
    0.75
    """
    N = len(xs)
    return count(x_k <= x for x_k in xs) / N


@formula
@as_typed
def cdf_difference_density(x: float, xs: Values, h: Positive) -> float:
    """p̂(x) = (P̂(x + h) − P̂(x)) / h

    >>> cdf_difference_density(1, [1, 2, 2, 5], 2)  # 2 of the 4 lie in (1, 3]
    0.25
    """
    return (empirical_cdf(x + h, xs) - empirical_cdf(x, xs)) / h


@formula
@as_typed
def histogram_density(x: float, xs: Values, h: Positive, x0: float) -> float:
    """p̂(x) = #{xₖ in Rₘ} / (Nh), where Rₘ = [x₀ + mh, x₀ + (m + 1)h) is the bin that holds x

    >>> histogram_density(3, [1, 2, 2, 5], 2, 0)  # 2 of the 4 lie in [2, 4)
    0.25
    """
    N, m = len(xs), floor((x - x0) / h)
    return count(floor((x_k - x0) / h) == m for x_k in xs) / (N * h)


@formula
@as_typed
def naive_estimator(x: float, xs: Values, h: Positive) -> float:
    """p̂(x) = #{x − h/2 ≤ xₖ < x + h/2} / (Nh)

    The slide's second form, with a window, closes both ends of the bin (erratum E12).

    >>> naive_estimator(0.5, [0, 1], 1)  # [0, 1) holds 0 and not 1
    0.5
    """
    N = len(xs)
    return count(x - h / 2 <= x_k < x + h / 2 for x_k in xs) / (N * h)


@formula
def kernel_density(x: Point, X: Samples, h: Positive, w: Window) -> float:
    """p̂(x) = (1 / (N h^D)) ∑ₖ w((x − xₖ) / h)

    >>> kernel_density([0, 0], [[0, 1], [3, 0]], 2, cube_window)  # 1/(2 × 2²)
    0.125
    """
    N, D = len(X), len(x)
    return 1 / (N * h**D) * sum(w((x - x_k) / h) for x_k in X)


@formula
def gaussian_kernel(u: Point) -> float:
    """w(u) = (1 / √(2π))^D exp(−‖u‖² / 2), where ‖u‖² = uᵀu

    >>> round(gaussian_kernel([1, 1]), 6)  # 1/(2πe)
    0.05855
    """
    D = len(u)
    return (1 / sqrt(2 * pi)) ** D * exp(-(u @ u) / 2)


@formula
def cube_window(u: Point) -> float:
    """w(u) = 1 if every |uⱼ| ≤ ½, and otherwise 0

    >>> cube_window([0.5, -0.25]), cube_window([0.75, 0])
    (1.0, 0.0)
    """
    return indicator(all(abs(u_j) <= 1 / 2 for u_j in u))


@formula
@as_typed
def window_count(x: Point, X: Samples, h: Positive) -> float:
    """k = ∑ᵢ w((x − xᵢ) / h), which with the cube window counts the samples in the cube

    On the slide the last w before this is the Gaussian one, which counts nothing (erratum E13).

    >>> window_count([0], [[0], [0.25], [2]], 1)
    2.0
    """
    return sum(cube_window((x - x_i) / h) for x_i in X)


@formula
def parzen_classifier(x: Point, S: SamplesByClass, priors: Priors, h: Positive, w: Window) -> int:
    """argmaxᵢ p̂(x|Cᵢ) P(Cᵢ), where p̂(x|Cᵢ) is the kernel estimate from class i's samples Sᵢ

    The slide leaves out the prior (erratum E14).

    >>> parzen_classifier([0.6], [[[0]], [[1]]], [0.9, 0.1], 1, gaussian_kernel)  # 0.30 > 0.04
    0
    """
    return multiclass_rule([kernel_density(x, S_i, h, w) for S_i in S], priors)


@formula
def ball_volume(r: NotNegative, D: Size) -> float:
    """V = π^(D/2) r^D / Γ(D/2 + 1)

    >>> round(ball_volume(2, 2), 6)  # 4π
    12.566371
    """
    return pi ** (D / 2) * r**D / Gamma(D / 2 + 1)


@formula
@k_samples_exist
def knn_density(x: Point, X: Samples, k: Size) -> float:
    """p̂(x) = k / (NV), where V is the volume of the smallest ball around x that holds k samples

    >>> round(knn_density([0], [[1], [-2], [5], [9]], 2), 9)  # V = 4
    0.125
    """
    N, D = len(X), len(x)
    r = sorted(norm(x - x_n) for x_n in X)[k - 1]
    return k / (N * ball_volume(r, D))
