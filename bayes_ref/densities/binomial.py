"""The distribution of the number of heads in a fixed number of tosses."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from random import Random

from .. import inputs
from ..errors import BayesRefError
from ..inputs import checks
from ..numerics.arithmetic import FloatRows, Floats, dot, log, log_ratio, real
from ..numerics.precision import DIGITS, is_precise, more_digits
from .base import Density, Outcomes, random_source
from .counts import smoothed, with_complement
from .multinomial import log_multinomial

# Beyond this many trials, counting them one by one or in more digits is too slow.
_MANY = 1000
_EXACT = 2**53  # floats hold every count below it
_STIRLING = 30  # above this count, four terms of Stirling's series give every digit of a float
_LEAST_P = 1e-290  # a smaller probability is too near underflow for that series


@dataclass(frozen=True, init=False)
class Binomial(Density[float]):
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

    def log_density(self, x: Floats) -> float:
        (k,) = x
        if k % 1 or not 0 <= k <= self.trials:
            return log(0)
        if _MANY < self.trials < _EXACT and not is_precise():
            heads, p = (k, self.p) if self.p < self.q else (self.trials - k, self.q)
            if p > _LEAST_P and min(k, self.trials - k) > _STIRLING:
                return _by_stirling(heads, self.trials, p)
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
        heads, N, p = 0, self.trials, float(self.p)
        while N > _MANY:  # the middle one of N uniform draws settles half of the tosses
            half = N // 2
            # Of so many draws, the middle one is ½ to every digit of a float.
            middle = rng.betavariate(half, N + 1 - half) if N < 2**200 else 0.5
            if middle < p:
                heads, N, p = heads + half, N - half, (p - middle) / (1 - middle)
            else:
                N, p = half - 1, p / middle
        return heads + sum(rng.random() < p for _ in range(N))

    def refit(self, rows: FloatRows, weights: Floats, ridge: Floats) -> Binomial:
        return self.fit(rows, trials=self.trials, weights=weights)

    @property
    def outcomes(self) -> Outcomes:
        return [self.counts_within(40, 500)]  # by Bernstein's inequality the rest is below e⁻⁷⁴⁵

    def counts_within(self, deviations: float, margin: float) -> range:
        """Return the counts within so many standard deviations of the mean, and a margin."""
        mean = self.trials * float(self.p)
        reach = deviations * math.sqrt(mean * self.q) + max(margin, 4 * math.ulp(mean))
        return range(
            max(0, math.floor(mean - reach)), min(self.trials, math.ceil(mean + reach)) + 1
        )

    parameter_count = 1


def _by_stirling(k: float, N: int, p: float) -> float:
    """Return ln P(k) by Stirling's series, with the large terms of the factorials cancelled."""

    def correction(n: float) -> float:
        return (1 / 12 - (1 / 360 - (1 / 1260 - 1 / 1680 / n / n) / n / n) / n / n) / n

    mean = N * p
    deviance = k * log_ratio(k, mean) + (N - k) * math.log1p((mean - k) / (N - mean))
    corrections = correction(N) - correction(k) - correction(N - k)
    return corrections - deviance - math.log(math.tau * k * (N - k) / N) / 2
