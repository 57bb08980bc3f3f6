"""The Gaussian density with Σ = σ²I."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

from .. import inputs
from ..inputs import checks
from ..numerics.arithmetic import FloatRows, Floats, dot, sqrt, total
from ..numerics.linalg import columns_of
from .base import Density, random_source
from .ellipsoid import Ellipsoid
from .moments import average, checked_variance, divisor, mean_square


@dataclass(frozen=True, init=False)
class SphericalGaussian(Density[float]):
    """The density p(x) = exp(−‖x − μ‖² / 2σ²) / (2πσ²)^(D/2).

    >>> SphericalGaussian.fit([[0, 0], [2, 4]])
    SphericalGaussian(mean=(1.0, 2.0), variance=2.5)
    """

    mean: tuple[float, ...]
    variance: float

    def __init__(self, mean: inputs.Point, variance: float) -> None:
        self.set_fields(mean=inputs.vector(mean), variance=checks.positive(variance, "variance"))

    def log_density(self, x: Floats) -> float:
        return self.gaussian.log_density(x)

    @cached_property
    def gaussian(self) -> Ellipsoid:
        D = self.dimension
        return Ellipsoid(self.mean, [sqrt(self.variance)] * D, variances=[self.variance] * D)

    @classmethod
    def fit(
        cls, data: inputs.Table, *, weights: inputs.Weights = None, ddof: int = 0
    ) -> SphericalGaussian:
        """Estimate μ̂ = x̄ and σ̂² = ∑ₖ ‖xₖ − μ̂‖² / (ND)."""
        rows, ws = inputs.weighted(inputs.matrix(data), weights)
        return cls.with_parameters_of(fit_spherical_gaussian(rows, ws, ddof=ddof))

    @property
    def dimension(self) -> int:
        return len(self.mean)

    @property
    def parameter_count(self) -> int:
        return self.dimension + 1

    def marginal_of(self, columns: Sequence[int]) -> SphericalGaussian:
        return SphericalGaussian([self.mean[j] for j in columns], self.variance)

    def sample(self, rng: Random) -> tuple[float, ...]:
        rng = random_source(rng)
        return tuple(mu + sqrt(self.variance) * rng.normalvariate(0, 1) for mu in self.mean)

    def refit(self, rows: FloatRows, weights: Floats, ridge: Floats) -> SphericalGaussian:
        return fit_spherical_gaussian(rows, weights, ridge=ridge)


def fit_spherical_gaussian(
    rows: FloatRows, weights: Floats, *, ddof: int = 0, ridge: Floats = ()
) -> SphericalGaussian:
    """Fit checked rows, and add the mean of the ridgeⱼ² to the variance."""
    columns, N = columns_of(rows), divisor(weights, ddof)
    mu = [average(column, weights) for column in columns]
    squares = total(mean_square(xs, m, weights, N) for xs, m in zip(columns, mu))
    variance = squares / len(mu) + dot(ridge, ridge) / len(mu)
    return SphericalGaussian(mu, checked_variance(variance, max(map(abs, mu))))
