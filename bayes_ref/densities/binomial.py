"""The distribution of the number of heads in a fixed number of tosses."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from .. import inputs
from ..errors import BayesRefError
from ..inputs import checks
from ..numerics.arithmetic import Floats, dot, log, real
from ..numerics.precision import DIGITS, more_digits
from .base import Density, Outcomes, Row, numbers, random_source
from .counts import log_multinomial, smoothed, with_complement


@dataclass(frozen=True, init=False)
class Binomial(Density):
    """The probabilities P(k) = binom(N, k) pᵏ(1 − p)^(N − k). ``q`` holds 1 − p.

    It is also the chance that k of N samples fall in a region of probability p.

    >>> round(Binomial(4, 0.5).pdf(2), 12)
    0.375
    """

    trials: int
    p: float
    q: float = field(init=False, repr=False, compare=False)

    def __init__(self, trials: int, p: float, *, q: float | None = None) -> None:
        p, q = with_complement(p, q)
        self.set_fields(trials=checks.whole(trials, "trials", least=1), p=p, q=q)

    def log_density(self, x: Row) -> float:
        (k,) = numbers(x)
        if k % 1 or not 0 <= k <= self.trials:
            return log(0)
        with more_digits(DIGITS + self.trials.bit_length() // 3):
            # A rounded complement would be raised to the power N.
            p, q = (self.p, 1 - real(self.p)) if self.p < self.q else (1 - real(self.q), self.q)
            counts = [k, real(self.trials) - k]
        return log_multinomial(counts, [p, q])

    @classmethod
    def fit(cls, data: inputs.Table, *, trials: int, weights: inputs.Weights = None) -> Binomial:
        """Estimate p̂ = (all heads)/(all tosses).

        >>> Binomial.fit([3, 2, 3, 2], trials=4)
        Binomial(trials=4, p=0.625)
        """
        trials = checks.whole(trials, "trials", least=1)
        ks, ws = inputs.weighted(inputs.column(data, inputs.count), weights)
        for k in ks:
            if k % 1 or k > trials:
                raise BayesRefError(f"a count must be whole and at most trials={trials}, got {k}")
        p, q = smoothed([dot(ws, ks), dot(ws, [trials - k for k in ks])], 0)
        return cls(trials, p, q=q)

    def sample(self, rng: Random) -> int:
        rng = random_source(rng)
        return sum(rng.random() < self.p for _ in range(self.trials))

    def refit(self, rows: Sequence[Row], weights: Floats, ridge: Floats) -> Binomial:
        return self.fit(rows, trials=self.trials, weights=weights)

    @property
    def outcomes(self) -> Outcomes:
        return [range(self.trials + 1)]

    parameter_count = 1
