"""The Bayesian classifier, in which each class's mean and covariance are integrated out."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from ...numerics.arithmetic import real
from ..calling import in_full_digits
from ..gaussian_classes import mahalanobis_distance
from ..minimum_error import bayes_rule
from ..notation import *
from .samples import GivenPriors, Sample, Table, Weights, class_priors, diagonal, sample, varying


@in_full_digits
def predictive(
    X: Table,
    y: Iterable[Label],
    queries: Table,
    *,
    priors: GivenPriors = None,
    prior_smoothing: float = 0,
    weights: Weights = None,
) -> list[Vector]:
    """P(Cᵢ|x) ∝ p(x|Xᵢ) P(Cᵢ), where p(x|Xᵢ) = ∫ 𝒩(x; μ, Σ) p(μ, Σ|Xᵢ) dμ dΣ is a Student-t

    The belief about each class is normal-inverse-Wishart. Its mean m and its Ψ = E[Σ] are the
    mean and the variances of all rows, κ = 1/100, and ν = D + 2. Constant columns are left out.

    >>> predictive([-1, 1], "ab", [0])
    [Vector([0.5, 0.5])]
    """
    S = varying(sample(X, y, weights))
    P = class_priors(S, priors, prior_smoothing)

    m, Psi = S.mean(), diagonal(S.variances())
    p = [_predictive_density(S_i, m, 1 / real(100), Psi, S.D + 2) for S_i in S.classes]
    return [bayes_rule([p_i(x) for p_i in p], P) for x in S.points(queries)]


def _predictive_density(
    S_i: Sample, m: Vector, kappa: float, Psi: Matrix, nu: float
) -> Callable[[Vector], float]:
    """Update the belief by the class's rows, and return the density of its next row."""
    N, D, x_bar = S_i.N, S_i.D, S_i.mean()
    kappa_N = kappa + N
    m_N = (m * kappa + x_bar * N) / kappa_N
    Psi_N = Psi + S_i.covariance() * N + outer(x_bar - m, x_bar - m) * (kappa * N / kappa_N)

    dof = nu + N - D + 1
    scale = Psi_N * ((kappa_N + 1) / (kappa_N * dof))
    c = Gamma((dof + D) / 2) / (Gamma(dof / 2) * sqrt((dof * pi) ** D * det(scale)))
    return lambda x: c * (1 + mahalanobis_distance(x, m_N, scale) ** 2 / dof) ** (-(dof + D) / 2)
