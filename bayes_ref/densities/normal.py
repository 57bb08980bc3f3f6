"""The Gaussian density of one feature."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from random import Random

from .. import inputs
from ..inputs import checks
from ..numerics.arithmetic import FloatRows, Floats, log, log_tau, sqrt
from ..numerics.special import normal_cdf
from .base import Density, random_source
from .ellipsoid import Ellipsoid
from .moments import average, checked_variance, divisor, mean_square


@dataclass(frozen=True, init=False)
class Normal(Density[float]):
    """The density p(x) = exp(−(x − μ)² / 2σ²) / √(2πσ²). The second argument is σ², not σ.

    >>> Normal.fit([1.0, 3.0])
    Normal(mean=2.0, variance=1.0)
    >>> round(Normal(0.0, 1.0).log_pdf(40.0), 3)  # p(x) itself underflows
    -800.919
    """

    mean: float
    variance: float

    def __init__(self, mean: float, variance: float) -> None:
        self.set_fields(
            mean=checks.number(mean, "mean"), variance=checks.positive(variance, "variance")
        )

    def log_density(self, x: Floats) -> float:
        """Return the logarithm of ``gaussian_density_1d``, which itself underflows 40σ out."""
        z = (x[0] - self.mean) / self._sigma
        return -z * z / 2 - self._log_normaliser

    @cached_property
    def _sigma(self) -> float:
        return sqrt(self.variance)

    @cached_property
    def _log_normaliser(self) -> float:
        return (log_tau() + log(self.variance)) / 2

    @cached_property
    def gaussian(self) -> Ellipsoid:
        return Ellipsoid([self.mean], [self._sigma], variances=[self.variance])

    @classmethod
    def fit(
        cls,
        data: inputs.Table,
        *,
        weights: inputs.Weights = None,
        ddof: int = 0,
        mean: float | None = None,
    ) -> Normal:
        """Estimate μ̂ = x̄ and σ̂² = ∑ₖ (xₖ − μ̂)² / N, or σ̂² alone around a known ``mean``.

        >>> Normal.fit([1.0, 3.0], mean=0.0)
        Normal(mean=0.0, variance=5.0)
        """
        xs, ws = inputs.weighted(inputs.column(data, inputs.number), weights)
        known = None if mean is None else checks.number(mean, "mean")
        return cls.with_parameters_of(fit_normal(xs, ws, ddof=ddof, mean=known))

    def cdf(self, x: float) -> float:
        """Return P(X ≤ x) = Φ((x − μ)/σ)."""
        self.check_precision()
        return normal_cdf((inputs.vector(x, 1)[0] - self.mean) / self._sigma)

    def sample(self, rng: Random) -> float:
        self.check_precision()
        return self.mean + self._sigma * random_source(rng).normalvariate(0, 1)

    def refit(self, rows: FloatRows, weights: Floats, ridge: Floats) -> Normal:
        return fit_normal([x[0] for x in rows], weights, ridge=ridge[0])

    parameter_count = 2


def fit_normal(
    xs: Floats, weights: Floats, *, ddof: int = 0, ridge: float = 0, mean: float | None = None
) -> Normal:
    """Fit checked values, and add ridge² to the variance."""
    mu = average(xs, weights) if mean is None else mean
    variance = mean_square(xs, mu, weights, divisor(weights, ddof))
    return Normal(mu, checked_variance(variance + ridge * ridge, abs(mu)))
