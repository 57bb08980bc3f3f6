"""Gaussian classes in the lectures' three cases, one Gaussian alone, and a step of EM."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

from ...errors import BayesRefError
from ..calling import in_full_digits
from ..gaussian_classes import diagonal_factorisation, euclidean_classifier, gaussian_density
from ..minimum_error import bayes_rule
from ..mixtures import em_e_step, em_m_step
from ..notation import *
from .samples import (
    GivenPriors,
    Sample,
    Table,
    Weights,
    added_variances,
    class_priors,
    diagonal,
    point,
    regularized,
    sample,
    total_floor,
)


@in_full_digits
def qda(
    X: Table,
    y: Iterable[Label],
    queries: Table,
    *,
    ddof: float = 0,
    regularization: float = 0,
    priors: GivenPriors = None,
    prior_smoothing: float = 0,
    weights: Weights = None,
    variance_floor: float = 0,
    relative_variance_floor: float = 0,
) -> list[Vector]:
    """P(Cᵢ|x) ∝ 𝒩(x; μ̂ᵢ, Σ̂ᵢ) P(Cᵢ), with a mean and a covariance from each class's own rows

    >>> qda([-1, 1, -2, 2], "aabb", [0])  # at the shared mean the densities are as 2 to 1
    [Vector([0.666..., 0.333...])]
    """
    S = regularized(sample(X, y, weights), regularization)
    floor = total_floor(S, variance_floor, relative_variance_floor)
    added = diagonal(added_variances(S, regularization, floor))
    P = class_priors(S, priors, prior_smoothing)

    fits = [(S_i.mean(), S_i.covariance(ddof) + added) for S_i in S.classes]
    return [
        bayes_rule([gaussian_density(x, mu_i, Sigma_i) for mu_i, Sigma_i in fits], P)
        for x in S.points(queries)
    ]


@in_full_digits
def lda(
    X: Table,
    y: Iterable[Label],
    queries: Table,
    *,
    ddof: float = 0,
    regularization: float = 0,
    priors: GivenPriors = None,
    prior_smoothing: float = 0,
    weights: Weights = None,
    variance_floor: float = 0,
    relative_variance_floor: float = 0,
) -> list[Vector]:
    """P(Cᵢ|x) ∝ 𝒩(x; μ̂ᵢ, Σ̂) P(Cᵢ), with one covariance Σ̂ that is pooled over the classes

    >>> lda([0, 2, 4, 6, 5], "aabbb", [3])  # midway between the means, the priors remain
    [Vector([0.4, 0.6])]
    """
    S = regularized(sample(X, y, weights), regularization)
    floor = total_floor(S, variance_floor, relative_variance_floor)
    added = diagonal(added_variances(S, regularization, floor))
    P = class_priors(S, priors, prior_smoothing)

    mu = [S_i.mean() for S_i in S.classes]
    Sigma = S.pooled_covariance(ddof) + added
    return [
        bayes_rule([gaussian_density(x, mu_i, Sigma) for mu_i in mu], P) for x in S.points(queries)
    ]


@in_full_digits
def spherical(
    X: Table,
    y: Iterable[Label],
    queries: Table,
    *,
    ddof: float = 0,
    regularization: float = 0,
    priors: GivenPriors = None,
    prior_smoothing: float = 0,
    weights: Weights = None,
    variance_floor: float = 0,
    relative_variance_floor: float = 0,
) -> list[Vector]:
    """P(Cᵢ|x) ∝ 𝒩(x; μ̂ᵢ, σ̂²I) P(Cᵢ), where σ̂² is the mean of the columns' pooled variances

    >>> rows = [[-1, 0], [1, 0], [0, 1], [2, 1]]  # σ̂² = ½, so the odds at a mean are e²
    >>> spherical(rows, "aabb", [[0, 0]])
    [Vector([0.880797..., 0.119202...])]
    """
    S = regularized(sample(X, y, weights), regularization)
    floor = total_floor(S, variance_floor, relative_variance_floor)
    added = added_variances(S, regularization, floor)
    P = class_priors(S, priors, prior_smoothing)

    mu = [S_i.mean() for S_i in S.classes]
    pooled = [S.of_columns([j]).pooled_covariance(ddof)[0][0] for j in range(S.D)]
    sigma2 = sum(added + pooled) / S.D
    return [
        bayes_rule([diagonal_factorisation(x, mu_i, [sigma2] * S.D) for mu_i in mu], P)
        for x in S.points(queries)
    ]


@in_full_digits
def min_distance(
    X: Table,
    y: Iterable[Label],
    queries: Table,
    *,
    metric: Literal["euclidean", "mahalanobis"] = "euclidean",
    ddof: float = 0,
    regularization: float = 0,
    priors: GivenPriors = None,
    prior_smoothing: float = 0,
    weights: Weights = None,
    variance_floor: float = 0,
    relative_variance_floor: float = 0,
) -> list[Vector]:
    """P(Cᵢ|x) ∝ exp(−dᵢ²/2), where dᵢ is the distance to μ̂ᵢ in units of the pooled spread

    This is ``spherical`` or ``lda`` with equal priors. If no class has any spread, the nearest
    mean takes the whole posterior.

    >>> min_distance([0, 2], "ab", [0.3])
    [Vector([1.0, 0.0])]
    """
    if metric not in ("euclidean", "mahalanobis"):
        raise BayesRefError(f"there is no metric {metric!r}; give 'euclidean' or 'mahalanobis'")
    S = sample(X, y, weights)
    is_widened = regularization or variance_floor or relative_variance_floor
    has_spread = is_widened or any(row != S_i.rows[0] for S_i in S.classes for row in S_i.rows)
    if metric == "euclidean" and not has_spread:
        mu = [S_i.mean() for S_i in S.classes]
        nearest = [euclidean_classifier(x, mu) for x in S.points(queries)]
        return [point(int(i == best) for i in range(len(mu))) for best in nearest]
    return (spherical if metric == "euclidean" else lda)(
        S.rows,
        S.t,
        queries,
        ddof=ddof,
        regularization=regularization,
        priors="equal" if priors is None and not prior_smoothing else priors,
        prior_smoothing=prior_smoothing,
        weights=S.w,
        variance_floor=variance_floor,
        relative_variance_floor=relative_variance_floor,
    )


@in_full_digits
def mean(X: Table, *, weights: Weights = None) -> Vector:
    """μ̂ = ∑ₙ wₙ xₙ / N, where N = ∑ₙ wₙ

    >>> mean([[0, 1], [4, 9]], weights=[3, 1])
    Vector([1.0, 3.0])
    """
    return sample(X, weights=weights).mean()


@in_full_digits
def covariance(
    X: Table,
    *,
    ddof: float = 0,
    weights: Weights = None,
    variance_floor: float = 0,
    relative_variance_floor: float = 0,
) -> Matrix:
    """Σ̂ = ∑ₙ wₙ (xₙ − μ̂)(xₙ − μ̂)ᵀ / (N − ddof), where N = ∑ₙ wₙ

    >>> covariance([[0, 0], [2, 6]])
    Matrix([[1.0, 3.0], [3.0, 9.0]])
    """
    S = sample(X, weights=weights)
    return S.covariance(ddof) + _floors(S, variance_floor, relative_variance_floor)


@in_full_digits
def gaussian(
    X: Table,
    queries: Table,
    *,
    ddof: float = 0,
    weights: Weights = None,
    variance_floor: float = 0,
    relative_variance_floor: float = 0,
) -> list[float]:
    """ln p(x) = ln 𝒩(x; μ̂, Σ̂) for each query, under the Gaussian that is fitted to X

    >>> gaussian([-1, 1], [0])  # −½ ln 2π
    [-0.918938...]
    """
    S = sample(X, weights=weights)
    mu = S.mean()
    Sigma = S.covariance(ddof) + _floors(S, variance_floor, relative_variance_floor)
    return [ln(gaussian_density(x, mu, Sigma)) for x in S.points(queries)]


@in_full_digits
def em_step(
    X: Table,
    proportions: Iterable[float],
    means: Iterable[Iterable[float]],
    covariances: Iterable[Iterable[Iterable[float]]],
    *,
    weights: Weights = None,
    variance_floor: float = 0,
    relative_variance_floor: float = 0,
) -> tuple[Vector, list[Vector], list[Matrix]]:
    """The next proportions πₘ, means μ̂ₘ and covariances Σ̂ₘ of a Gaussian mixture

    The E-step shares each row among the components as γₘₙ, and the M-step fits each component to
    its shares. A row's weight multiplies its shares.

    >>> em_step([0, 4], [1], [[9]], [[[1]]])  # one component takes every row whole
    (Vector([1.0]), [Vector([2.0])], [Matrix([[4.0]])])
    """
    S, pi = sample(X, weights=weights), point(proportions)
    added = _floors(S, variance_floor, relative_variance_floor)

    old = list(zip(S.points(means), [Matrix(map(point, Sigma_m)) for Sigma_m in covariances]))
    gamma = Matrix(
        em_e_step([gaussian_density(x, mu_m, Sigma_m) for mu_m, Sigma_m in old], pi) for x in S.X
    )
    pi, mu, Sigma = em_m_step(S.X, gamma) if S.is_unweighted else _weighted_m_step(S, gamma)
    return pi, mu, [Sigma_m + added for Sigma_m in Sigma]


def _weighted_m_step(S: Sample, gamma: Matrix) -> tuple[Vector, list[Vector], list[Matrix]]:
    shares = [Vector(w_n * g_n for w_n, g_n in zip(S.w, gamma_m)) for gamma_m in gamma.T]
    components = [replace(S, w=w) for w in shares]
    pi = Vector(S_m.N / S.N for S_m in components)
    return pi, [S_m.mean() for S_m in components], [S_m.covariance() for S_m in components]


def _floors(S: Sample, absolute: float, relative: float) -> Matrix:
    return diagonal(point([total_floor(S, absolute, relative)] * S.D))
