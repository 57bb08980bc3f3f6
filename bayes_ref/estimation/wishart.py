"""Bayesian estimation of a Gaussian whose mean and covariance are both unknown."""

from __future__ import annotations

from dataclasses import dataclass

from .. import inputs
from ..densities.frozen import Frozen
from ..densities.gaussian import lower_factor
from ..densities.moments import mean_and_scatter
from ..densities.student import StudentT
from ..errors import BayesRefError
from ..inputs import checks
from ..numerics.arithmetic import minus, sqrt, total
from ..numerics.linalg import gram_factor, scaled


@dataclass(frozen=True, init=False)
class NormalInverseWishart(Frozen):
    """The belief that Σ ~ inverse-Wishart(Ψ, ν) and μ ~ 𝒩(m, Σ/κ).

    m is ``mean``, and is worth κ = ``strength`` rows. Ψ = LLᵀ is given by its triangular
    ``factor``, and ν = ``dof`` must exceed D − 1.

    >>> prior = NormalInverseWishart([0], [[1]], strength=1, dof=3)
    >>> prior.update([2, 4, 6]).predictive()
    StudentT(mean=(3.0,), factor=((2.09165...,),), dof=6.0)
    """

    mean: tuple[float, ...]
    factor: tuple[tuple[float, ...], ...]
    strength: float
    dof: float

    def __init__(
        self, mean: inputs.Point, factor: inputs.Table, *, strength: float, dof: float
    ) -> None:
        m = inputs.vector(mean)
        if checks.number(dof, "dof") <= len(m) - 1:
            raise BayesRefError(f"dof must exceed D - 1 = {len(m) - 1}, got {dof!r}")
        self.set_fields(
            mean=m,
            factor=lower_factor(factor, len(m)),
            strength=checks.positive(strength, "strength"),
            dof=checks.number(dof, "dof"),
        )

    def update(self, data: inputs.Table, *, weights: inputs.Weights = None) -> NormalInverseWishart:
        """Return the posterior after N rows with mean x̄ and scatter S = ∑ₖ (xₖ − x̄)(xₖ − x̄)ᵀ.

        κ_N = κ + N, ν_N = ν + N, m_N = (κm + Nx̄)/κ_N and Ψ_N = Ψ + S + (κN/κ_N)(x̄ − m)(x̄ − m)ᵀ.
        """
        self.check_precision()
        rows, ws = inputs.weighted(inputs.matrix(data, len(self.mean)), weights)
        N, kappa = total(ws), self.strength
        x_bar, scatter = mean_and_scatter(rows, ws, 1)
        shift = [sqrt(kappa * N / (kappa + N)) * d for d in minus(x_bar, self.mean)]
        return NormalInverseWishart(
            [(kappa * m + N * x) / (kappa + N) for m, x in zip(self.mean, x_bar)],
            gram_factor([[*column, d] for column, d in zip(scatter, shift)], self.factor),
            strength=kappa + N,
            dof=self.dof + N,
        )

    def predictive(self) -> StudentT:
        """Return p(x|X): a Student-t with n = ν − D + 1 degrees, and scale matrix Ψ(κ + 1)/(κn)."""
        self.check_precision()
        n, kappa = self.dof - len(self.mean) + 1, self.strength
        return StudentT(self.mean, scaled(self.factor, sqrt((kappa + 1) / (kappa * n))), n)
