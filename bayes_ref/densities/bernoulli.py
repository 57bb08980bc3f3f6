"""The distribution of one binary feature."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from random import Random

from .. import inputs
from ..numerics.arithmetic import Floats, dot, log
from .base import Density, Row, random_source
from .counts import smoothed, with_complement


@dataclass(frozen=True, init=False)
class Bernoulli(Density):
    """The probabilities P(x) = pˣ(1 − p)^(1 − x) of x = 1 and x = 0. ``q`` holds 1 − p.

    >>> Bernoulli.fit([1, 1, 1, 0])
    Bernoulli(p=0.75)
    """

    p: float
    q: float = field(init=False, repr=False, compare=False)

    def __init__(self, p: float, *, q: float | None = None) -> None:
        p, q = with_complement(p, q)
        self.set_fields(p=p, q=q)

    def log_density(self, x: Row) -> float:
        return log(self.p if x[0] == 1 else self.q if x[0] == 0 else 0)

    @classmethod
    def fit(
        cls, data: inputs.Table, *, weights: inputs.Weights = None, smoothing: float = 0
    ) -> Bernoulli:
        """Estimate p̂ = (ones + α)/(N + 2α)."""
        xs, ws = inputs.weighted(inputs.column(data, inputs.binary), weights)
        return cls.with_parameters_of(fit_bernoulli(xs, ws, smoothing))

    def sample(self, rng: Random) -> int:
        rng = random_source(rng)
        return int(rng.random() < self.p)

    @cached_property
    def column_readers(self) -> tuple[inputs.Column, ...]:
        return (inputs.Column(inputs.binary),)

    outcomes = ((0, 1),)
    parameter_count = 1


def fit_bernoulli(xs: Floats, weights: Floats, smoothing: float) -> Bernoulli:
    """Fit checked values."""
    p, q = smoothed([dot(weights, xs), dot(weights, [1 - x for x in xs])], smoothing)
    return Bernoulli(p, q=q)
