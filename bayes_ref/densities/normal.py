"""The Gaussian density of one feature."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

from .. import inputs
from ..inputs import checks
from ..numerics.arithmetic import Floats, log_tau, sqrt
from ..numerics.special import normal_cdf
from .base import Checked
from .moments import average, checked_variance, divisor, mean_square
from .units import Scaled


@dataclass(frozen=True, init=False)
class Normal(Scaled):
    """The density p(x) = exp(−(x − μ)² / 2σ²) / √(2πσ²). The second argument is σ², not σ.

    Lecture: gaussian-density-1d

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

    def _formula(self, x: Checked, log_sigma: float) -> float:
        """Return ln p(x) = −½z² − ½ ln 2π − ln σ, with z = (x − μ)/σ."""
        z: float = (x[0] - self.mean) / self._sigma
        return -z * z / 2 - log_tau() / 2 - log_sigma

    @cached_property
    def _sigma(self) -> float:
        return sqrt(self.variance)

    @property
    def _widths(self) -> Floats:
        return (self._sigma,)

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

        Lecture: ml-gaussian-mean, ml-variance-known-mean

        >>> Normal.fit([1.0, 3.0], mean=0.0)
        Normal(mean=0.0, variance=5.0)
        """
        xs, ws = inputs.weighted(inputs.column(data, inputs.number), weights)
        known = None if mean is None else checks.number(mean, "mean")
        return fit_normal(xs, ws, ddof=ddof, mean=known)

    def cdf(self, x: float) -> float:
        """Return P(X ≤ x) = Φ((x − μ)/σ)."""
        self.check_precision()
        return normal_cdf((self._read(x)[0] - self.mean) / self._sigma)

    def sample(self, rng: Random) -> float:
        self.check_precision()
        return self.mean + self._sigma * rng.normalvariate(0, 1)

    def refit(self, rows: Sequence[Checked], weights: Floats, ridge: Floats) -> Normal:
        return fit_normal([x for (x,) in rows], weights, ridge=ridge[0])

    parameter_count = 2


def fit_normal(
    xs: Floats, weights: Floats, *, ddof: int = 0, ridge: float = 0, mean: float | None = None
) -> Normal:
    """Fit checked values, and add ridge² to the variance.

    Lecture: gaussian-nb
    """
    mu = average(xs, weights) if mean is None else mean
    variance = mean_square(xs, mu, weights, divisor(weights, ddof))
    return Normal(mu, checked_variance(variance + ridge * ridge, abs(mu)))
