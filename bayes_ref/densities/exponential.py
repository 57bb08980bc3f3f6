"""The exponential density."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from random import Random

from .. import inputs
from ..errors import BayesRefError, SingularCovarianceError
from ..inputs import checks
from ..numerics.arithmetic import Floats, log
from ..numerics.calculus import ROUNDING, Estimate
from .base import Density, random_source
from .line import Span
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

    @cached_property
    def landmarks(self) -> list[float]:
        # Closely while a float's digits can see the mass, and then out to where p(x) underflows.
        points = (float(self.mean) * z for z in (*range(40), *range(40, 760, 8)))
        return list(filter(math.isfinite, points))

    def mass(self, low: float, high: float) -> Estimate:
        low, high, mu = max(low, 0), max(high, 0), float(self.mean)
        P = math.exp(-low / mu) * -math.expm1((low - high) / mu)
        # exp magnifies the rounding of its argument, until P underflows.
        return Estimate(P, 4 * ROUNDING * (2 + min(low / mu, 800)) * P + math.ulp(0))

    def extent(self, column: int) -> list[Span]:
        return [Span(0, 5 * float(self.mean))]  # over 99% of the mass

    def entropy(self) -> float:
        return 1 + log(self.mean)

    parameter_count = 1
