"""What every kind of Gaussian has in common: a centre, and a way to solve with its covariance."""

from __future__ import annotations

import math
from functools import cached_property
from operator import sub, truediv
from random import Random

from ..numerics.arithmetic import FloatRows, Floats, dot, log_product, log_tau, minus, norm
from ..numerics.linalg import diagonal, solve_factored, solve_lower, solve_lower_for_each


class Ellipsoid:
    """A mean μ and a covariance Σ = LLᵀ, with L lower triangular.

    ``scales`` is L's diagonal, and ``full`` is L unless that diagonal is all of it. Where the
    scales are rounded roots, ``variances`` holds their exact squares.
    """

    def __init__(
        self, mean: Floats, scales: Floats, full: FloatRows | None = None, variances: Floats = ()
    ) -> None:
        self.mean, self.scales, self.full = tuple(mean), tuple(scales), full
        self.variances = tuple(variances)

    @classmethod
    def from_factor(cls, mean: Floats, L: FloatRows) -> Ellipsoid:
        """Build from μ and L."""
        correlated = any(any(row[:j]) for j, row in enumerate(L))
        return cls(mean, [row[j] for j, row in enumerate(L)], L if correlated else None)

    def distance(self, x: Floats) -> float:
        """Return the Mahalanobis distance √((x − μ)ᵀΣ⁻¹(x − μ)), as ‖L⁻¹(x − μ)‖.

        Solving with L keeps twice the digits that multiplying by Σ⁻¹ would.
        """
        if self.full:
            return norm(solve_lower(self.full, minus(x, self.mean)))
        return norm(map(truediv, map(sub, x, self.mean), self.scales))

    def log_density(self, x: Floats) -> float:
        """Return the logarithm of ``gaussian_density``, which itself underflows 40σ out."""
        d = self.distance(x)
        return -d * d / 2 - self._log_normaliser

    def log_densities(self, columns: FloatRows) -> Floats:
        """Return ``log_density`` for each row of a table of floats, by whole columns for speed."""
        if self.full:
            centred = [[x - mu for x in column] for column, mu in zip(columns, self.mean)]
            z = solve_lower_for_each(self.full, centred)
        else:
            z = [[(x - mu) / s for x in xs] for xs, mu, s in zip(columns, self.mean, self.scales)]
        log_normaliser = self._log_normaliser
        return [-d * d / 2 - log_normaliser for d in map(math.hypot, *z)]

    @cached_property
    def _log_normaliser(self) -> float:
        return len(self.mean) / 2 * log_tau() + self.log_sqrt_det

    @cached_property
    def log_sqrt_det(self) -> float:
        """ln √det Σ."""
        return log_product(self.scales)

    @property
    def factor(self) -> FloatRows:
        """L."""
        return self.full or diagonal(self.scales)

    def solve(self, b: Floats) -> list[float]:
        """Return Σ⁻¹b."""
        if self.full:
            return solve_factored(self.full, b)
        return [b_j / sigma / sigma for b_j, sigma in zip(b, self.scales)]

    def draw(self, rng: Random, stretch: float = 1) -> tuple[float, ...]:
        """Return μ + Lz for a standard normal z times ``stretch``."""
        z = [stretch * rng.normalvariate(0, 1) for _ in self.mean]
        return tuple(mu + dot(row, z) for mu, row in zip(self.mean, self.factor))

    def boundary_with(self, other: Ellipsoid) -> tuple[Floats, Floats]:
        """Return w = Σ⁻¹(μ − ν) and x₀ = ½(μ + ν), where the other has the mean ν and the same Σ.

        The logarithm of their densities' ratio is then wᵀ(x − x₀). This is
        ``shared_covariance_hyperplane`` at equal priors, but by solving, with no inverse.
        """
        midpoint = [a / 2 + b / 2 for a, b in zip(self.mean, other.mean)]
        return self.solve(minus(self.mean, other.mean)), midpoint

    def shares_covariance(self, other: Ellipsoid) -> bool:
        """Tell whether the two have the very same Σ."""
        if self.variances and other.variances:
            return self.variances == other.variances
        return self.scales == other.scales and self.full == other.full
