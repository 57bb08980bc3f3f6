"""The distribution of one binary feature."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random

from .. import inputs
from ..numerics.arithmetic import Floats, dot, epsilon, log, log1p, real, total
from .base import Density, random_source
from .counts import smoothed, with_complement


@dataclass(frozen=True, init=False)
class Bernoulli(Density[float]):
    """The probabilities P(x) = pˣ(1 − p)^(1 − x) of x = 1 and x = 0. ``q`` holds 1 − p.

    >>> Bernoulli.fit([1, 1, 1, 0])
    Bernoulli(p=0.75)
    """

    p: float
    q: float = field(init=False, repr=False, compare=False)

    def __init__(self, p: float, *, q: float | None = None) -> None:
        p, q = with_complement(p, q)
        self.set_fields(p=p, q=q)

    def log_density(self, x: Floats) -> float:
        return self._logs[x[0]] if x[0] in (0, 1) else log(0)

    @cached_property
    def _logs(self) -> dict[float, float]:
        """ln P(x) by x. Near 1 the complement has more digits, which over many words add up."""
        only_rounding = abs(total([self.p, self.q, -1])) < epsilon()
        return {
            x: log1p(-complement) if P > 0.5 and only_rounding else log(P)
            for x, P, complement in ((0, self.q, self.p), (1, self.p, self.q))
        }

    @classmethod
    def fit(
        cls, data: inputs.Table, *, weights: inputs.Weights = None, smoothing: float = 0
    ) -> Bernoulli:
        """Estimate p̂ = (ones + α)/(N + 2α)."""
        xs, ws = inputs.weighted(inputs.column(data, inputs.binary), weights)
        p, q = smoothed([dot(ws, xs), dot(ws, [1 - x for x in xs])], smoothing)
        return cls.with_parameters_of(Bernoulli(p, q=q))

    def sample(self, rng: Random) -> int:
        return int(random_source(rng).random() < self.p)

    column_readers = (inputs.CellReader(inputs.binary),)
    outcomes = ((0, 1),)
    parameter_count = 1


class IndependentBits:
    """ln p(x) = w₀ + ∑ⱼ wⱼxⱼ, as in ``bernoulli_discriminant``, which needs only the ones of x.

    A bit that is never 0 would make w₀ and its wⱼ infinite, so it is kept out of both.
    """

    def __init__(self, coins: Sequence[Bernoulli]) -> None:
        self._never_zero = [j for j, coin in enumerate(coins) if not coin.q]
        self._log_q = [coin._logs[0] if coin.q else real(0) for coin in coins]
        self._w = [coin._logs[1] - log_q for coin, log_q in zip(coins, self._log_q)]
        self._w0 = total(self._log_q)

    def terms(self, entries: Mapping[int, inputs.Cell]) -> list[float]:
        """Return terms that add up to ln p(x), given the bits that are 1 or missing."""
        if not all(j in entries for j in self._never_zero):
            return [log(0)]
        w, log_q = self._w, self._log_q
        return [self._w0, *[w[j] if bit else -log_q[j] for j, bit in entries.items()]]
