"""One view of every kind of Gaussian: a centre, and a way to solve with its covariance."""

from __future__ import annotations

from collections.abc import Sequence
from operator import sub, truediv
from typing import NamedTuple

from ..densities.base import Custom
from ..densities.gaussian import Gaussian
from ..densities.independent import Independent
from ..densities.normal import Normal
from ..densities.spherical import SphericalGaussian
from ..errors import BayesRefError
from ..numerics.arithmetic import FloatRows, Floats, minus, norm
from ..numerics.linalg import diagonal, solve_factored, solve_lower


class Ellipsoid(NamedTuple):
    """A Gaussian's μ and Σ = LLᵀ. ``scales`` is L's diagonal; ``full`` is L, unless that is all."""

    mean: Floats
    scales: Floats
    full: FloatRows | None

    @property
    def factor(self) -> FloatRows:
        """L."""
        return self.full or diagonal(self.scales)

    def distance(self, x: Floats) -> float:
        """Return the Mahalanobis distance ‖L⁻¹(x − μ)‖."""
        if self.full:
            return norm(solve_lower(self.full, minus(x, self.mean)))
        return norm(map(truediv, map(sub, x, self.mean), self.scales))

    def solve(self, b: Floats) -> list[float]:
        """Return Σ⁻¹b."""
        if self.full:
            return solve_factored(self.full, b)
        return [b_j / sigma / sigma for b_j, sigma in zip(b, self.scales)]

    def shares_covariance(self, other: Ellipsoid) -> bool:
        """Tell whether the two have the very same Σ."""
        return self.scales == other.scales and self.full == other.full


def ellipsoid(density: object) -> Ellipsoid | None:
    """Return the view of a density that is Gaussian, and None for any other."""
    if type(density) is Custom:
        return ellipsoid(density.density)
    if type(density) is Normal:
        return Ellipsoid((density.mean,), tuple(density._widths), None)
    if type(density) is SphericalGaussian:
        return Ellipsoid(density.mean, tuple(density._widths), None)
    if type(density) is Gaussian:
        L = density.factor
        correlated = any(any(row[:j]) for j, row in enumerate(L))
        return Ellipsoid(density.mean, tuple(density._widths), L if correlated else None)
    if type(density) is Independent and (parts := all_ellipsoids(density.parts)):
        return Ellipsoid(
            tuple(part.mean[0] for part in parts), tuple(part.scales[0] for part in parts), None
        )
    return None


def all_ellipsoids(densities: Sequence[object]) -> list[Ellipsoid]:
    """Return the view of each density if all are Gaussian, and else none."""
    views = [view for view in map(ellipsoid, densities) if view]
    return views if len(views) == len(densities) else []


def required_ellipsoid(density: object, purpose: str) -> Ellipsoid:
    """Return the view of a density that has to be Gaussian."""
    if (view := ellipsoid(density)) is None:
        raise BayesRefError(f"{purpose} needs Gaussian densities, not {type(density).__name__}")
    return view
