"""Densities that count the rows in a window around x, or in the bin that holds it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Literal, Union

from ...errors import BayesRefError, SingularCovarianceError
from ...numerics.arithmetic import real
from ..calling import in_full_digits
from ..minimum_error import bayes_rule
from ..nonparametric import gaussian_kernel, histogram_density, kernel_density, naive_estimator
from ..notation import *
from .samples import (
    GivenPriors,
    PerColumn,
    Sample,
    Table,
    Weights,
    added_variances,
    class_priors,
    point,
    regularized,
    sample,
)

Bandwidth = Union[PerColumn, Literal["scott", "silverman"]]
Kernel = Literal["gaussian", "box"]


@in_full_digits
def parzen(
    X: Table,
    y: Iterable[Label],
    queries: Table,
    *,
    bandwidth: Bandwidth = "scott",
    kernel: Kernel = "gaussian",
    regularization: float = 0,
    priors: GivenPriors = None,
    prior_smoothing: float = 0,
    weights: Weights = None,
) -> list[Vector]:
    """P(Cᵢ|x) ∝ p̂(x|Cᵢ) P(Cᵢ), where p̂(x|Cᵢ) is the kernel estimate from class i's rows

    >>> parzen([0, 0.4, 0.2, 3], "aabb", [0.1], bandwidth=1, kernel="box")
    [Vector([0.666..., 0.333...])]
    """
    S = regularized(sample(X, y, weights), regularization)
    added = added_variances(S, regularization)
    P = class_priors(S, priors, prior_smoothing)

    h = [bandwidths(S_i, bandwidth, kernel, added) for S_i in S.classes]
    p = [_kernel_estimate(S_i, h_i, kernel) for S_i, h_i in zip(S.classes, h)]
    return [bayes_rule([p_i(x) for p_i in p], P) for x in S.points(queries)]


@in_full_digits
def kde(
    X: Table,
    queries: Table,
    *,
    bandwidth: Bandwidth = "scott",
    kernel: Kernel = "gaussian",
    weights: Weights = None,
) -> list[float]:
    """ln p̂(x) for each query, where p̂(x) = ∑ₙ wₙ w((x − xₙ) / h) / (N ∏ⱼ hⱼ)

    >>> kde([0, 0.4, 3, 5], [0.1], bandwidth=1, kernel="box")  # ln ½
    [-0.693147...]
    """
    S = sample(X, weights=weights)
    p = _kernel_estimate(S, bandwidths(S, bandwidth, kernel, added_variances(S, 0)), kernel)
    return [ln(p(x)) for x in S.points(queries)]


@in_full_digits
def histogram(
    X: Table,
    y: Iterable[Label],
    queries: Table,
    *,
    width: PerColumn | None = None,
    origin: PerColumn = 0,
    regularization: float = 0,
    priors: GivenPriors = None,
    prior_smoothing: float = 0,
    weights: Weights = None,
) -> list[Vector]:
    """P(Cᵢ|x) ∝ p̂(x|Cᵢ) P(Cᵢ), where p̂(x|Cᵢ) = #{class i's rows in the bin of x} / (Nᵢ ∏ⱼ hⱼ)

    >>> histogram([0.1, 0.4, 0.6, 1.5], "aabb", [0.5], width=1)
    [Vector([0.666..., 0.333...])]
    """
    S = regularized(sample(X, y, weights), regularization)
    h = bin_widths(S, width, added_variances(S, regularization))
    x0 = point(S.per_column(origin))
    P = class_priors(S, priors, prior_smoothing)

    def in_column(j: int, x_j: float, x_nj: float) -> float:
        return histogram_density(x_j, [x_nj], h[j], x0[j])

    p = [_counting_estimate(S_i, h, in_column) for S_i in S.classes]
    return [bayes_rule([p_i(x) for p_i in p], P) for x in S.points(queries)]


def bandwidths(S: Sample, bandwidth: Bandwidth, kernel: str, added: Vector) -> Vector:
    """hⱼ = σ̂ⱼ N^(−1/(D + 4)) by Scott's rule, and Silverman's has N(D + 2)/4 for N

    That is a Gaussian window's standard deviation. A box of side √12 hⱼ has the same.
    """
    if not isinstance(bandwidth, str):
        return _given_widths(S, bandwidth)
    if bandwidth not in ("scott", "silverman"):
        raise BayesRefError(
            f"there is no rule {bandwidth!r}; give 'scott', 'silverman' or a number"
        )
    N = _rule_size(S) * (S.D + 2) / 4 if bandwidth == "silverman" else _rule_size(S)
    factor: float = N ** (-1 / real(S.D + 4)) * sqrt(12 if kernel == "box" else 1)
    return _spreads(S, added) * factor


def bin_widths(S: Sample, width: PerColumn | None, added: Vector) -> Vector:
    """hⱼ = 3.5 σ̂ⱼ N^(−1/(D + 2)) by Scott's rule, unless the widths are given"""
    if width is not None:
        return _given_widths(S, width)
    factor: float = 3.5 * _rule_size(S) ** (-1 / real(S.D + 2))
    return _spreads(S, added) * factor


def _kernel_estimate(S: Sample, h: Vector, kernel: str) -> Callable[[Vector], float]:
    if kernel == "box":
        return _counting_estimate(S, h, lambda j, x_j, x_nj: naive_estimator(x_j, [x_nj], h[j]))
    if kernel != "gaussian":
        raise BayesRefError(f"there is no kernel {kernel!r}; give 'gaussian' or 'box'")

    # The slide has one h and no weights. So the window itself divides by each column's hⱼ, and the
    # rows of each weight make an estimate of their own.
    def window(v: Vector) -> float:
        return gaussian_kernel(Vector(v_j / h_j for v_j, h_j in zip(v, h)))

    alike: dict[float, list[int]] = {}
    for n, w_n in enumerate(S.w):
        alike.setdefault(w_n, []).append(n)
    parts = [S.of_rows(own) for own in alike.values()]
    NV = S.N * prod(h)
    return lambda x: sum(part.N * kernel_density(x, part.X, 1, window) for part in parts) / NV


def _counting_estimate(
    S: Sample, h: Vector, in_column: Callable[[int, float, float], float]
) -> Callable[[Vector], float]:
    """p̂(x) = k / (NV), where the rows in the bin or the box of x weigh k, and V = ∏ⱼ hⱼ

    The slides count in one column. A row is inside if, in each column, the estimate that it would
    give alone is not 0 at x.
    """

    def k(x: Vector) -> float:
        is_inside = [all(in_column(j, x[j], x_n[j]) for j in range(S.D)) for x_n in S.X]
        return S.w @ [int(inside) for inside in is_inside]

    return lambda x: k(x) / (S.N * prod(h))


def _rule_size(S: Sample) -> float:
    """Return N for a rule. Weights that are shares, and no counts, stand for (∑w)² / ∑w² rows."""
    return max(S.N, S.N**2 / (S.w @ S.w))


def _spreads(S: Sample, added: Vector) -> Vector:
    sigma2 = S.variances() + added
    if min(sigma2) == 0:
        raise SingularCovarianceError("a column is constant, so no rule gives a width; give one")
    return Vector(map(sqrt, sigma2))


def _given_widths(S: Sample, given: PerColumn) -> Vector:
    h = point(S.per_column(given))
    if not min(h) > 0:
        raise BayesRefError("a width must be above 0; give such a number")
    return h
