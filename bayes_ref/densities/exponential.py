"""The exponential density."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random

from .. import inputs
from ..errors import BayesRefError, SingularCovarianceError
from ..inputs import checks
from ..numerics.arithmetic import Floats, log
from .base import Density, random_source
from .moments import average


@dataclass(frozen=True, init=False)
class Exponential(Density[float]):
    """The density p(x) = exp(−x/μ)/μ on x ≥ 0. The argument is the mean μ, not the rate.

    >>> Exponential.fit([1, 3]).pdf(0)
    0.5
    """

    mean: float

    def __init__(self, mean: float) -> None:
        self.set_fields(mean=checks.positive(mean, "mean"))

    def log_density(self, x: Floats) -> float:
        (value,) = x
        return -value / self.mean - log(self.mean) if value >= 0 else log(0)

    @classmethod
    def fit(cls, data: inputs.Table, *, weights: inputs.Weights = None) -> Exponential:
        """Estimate μ̂ = x̄."""
        xs, ws = inputs.weighted(inputs.column(data, inputs.number), weights)
        if min(xs) < 0:
            raise BayesRefError(f"an exponential needs values from 0 up, got {min(xs)}; shift them")
        if not average(xs, ws):
            raise SingularCovarianceError("every value is 0, so there is no spread; add rows")
        return cls(average(xs, ws))

    def sample(self, rng: Random) -> float:
        return self.mean * random_source(rng).expovariate(1)

    parameter_count = 1
