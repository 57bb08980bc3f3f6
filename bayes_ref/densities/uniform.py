"""The uniform density."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random

from .. import inputs
from ..errors import SingularCovarianceError
from ..inputs import checks
from ..numerics.arithmetic import Floats, log
from .base import Density, random_source


@dataclass(frozen=True, init=False)
class Uniform(Density[float]):
    """The density p(x) = 1/(high − low) on [low, high], both ends included.

    >>> Uniform.fit([2, 3, 6]).pdf(6)
    0.25
    """

    low: float
    high: float

    def __init__(self, low: float, high: float) -> None:
        low, high = checks.interval(low, high)
        self.set_fields(low=low, high=high)

    def log_density(self, x: Floats) -> float:
        return -log(self.high - self.low) if self.low <= x[0] <= self.high else log(0)

    @classmethod
    def fit(cls, data: inputs.Table, *, weights: inputs.Weights = None) -> Uniform:
        """Estimate the ends as the least and the greatest value."""
        xs, _ = inputs.weighted(inputs.column(data, inputs.number), weights)
        if min(xs) == max(xs):
            raise SingularCovarianceError("a uniform density needs two distinct values; add rows")
        return cls(min(xs), max(xs))

    def sample(self, rng: Random) -> float:
        return random_source(rng).uniform(self.low, self.high)

    parameter_count = 2
