"""The Gaussian density with Σ = σ²I."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from .. import inputs
from ..inputs import checks
from ..numerics.arithmetic import FloatRows, Floats, dot, log_tau, minus, norm, sqrt, total
from ..numerics.linalg import columns_of
from .base import Checked
from .moments import average, checked_variance, divisor, mean_square
from .units import Scaled


@dataclass(frozen=True, init=False)
class SphericalGaussian(Scaled):
    """The density p(x) = exp(−‖x − μ‖² / 2σ²) / (2πσ²)^(D/2).

    >>> SphericalGaussian.fit([[0, 0], [2, 4]])
    SphericalGaussian(mean=(1.0, 2.0), variance=2.5)
    """

    mean: tuple[float, ...]
    variance: float

    def __init__(self, mean: inputs.Point, variance: float) -> None:
        self.set_fields(mean=inputs.vector(mean), variance=checks.positive(variance, "variance"))

    def _formula(self, x: Checked, D_log_sigma: float) -> float:
        d = norm(minus(x, self.mean)) / sqrt(self.variance)
        return -d * d / 2 - self.dimension / 2 * log_tau() - D_log_sigma

    @property
    def _widths(self) -> Floats:
        return [sqrt(self.variance)] * self.dimension

    @classmethod
    def fit(
        cls, data: inputs.Table, *, weights: inputs.Weights = None, ddof: int = 0
    ) -> SphericalGaussian:
        """Estimate μ̂ = x̄ and σ̂² = ∑ₖ ‖xₖ − μ̂‖² / (ND)."""
        return fit_spherical_gaussian(*inputs.weighted(inputs.matrix(data), weights), ddof=ddof)

    @property
    def dimension(self) -> int:
        return len(self.mean)

    def sample(self, rng: Random) -> tuple[float, ...]:
        return tuple(mu + sqrt(self.variance) * rng.normalvariate(0, 1) for mu in self.mean)

    def refit(self, rows: Sequence[Checked], weights: Floats, ridge: Floats) -> SphericalGaussian:
        return fit_spherical_gaussian(rows, weights, ridge=ridge)

    @property
    def parameter_count(self) -> int:
        return self.dimension + 1


def fit_spherical_gaussian(
    rows: FloatRows, weights: Floats, *, ddof: int = 0, ridge: Floats = ()
) -> SphericalGaussian:
    """Fit checked rows, and add the mean of the ridgeⱼ² to the variance."""
    mu, variance = mean_and_variance(rows, weights, divisor(weights, ddof))
    variance += dot(ridge, ridge) / len(mu)
    return SphericalGaussian(mu, checked_variance(variance, max(map(abs, mu))))


def mean_and_variance(rows: FloatRows, weights: Floats, N: float) -> tuple[Floats, float]:
    """Return x̄ and ∑ₖ wₖ‖xₖ − x̄‖² / (ND), zero or not."""
    columns = columns_of(rows)
    mu = [average(column, weights) for column in columns]
    return mu, total(mean_square(xs, m, weights, N) for xs, m in zip(columns, mu)) / len(mu)
