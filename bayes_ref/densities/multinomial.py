"""The distribution of a row of counts, such as the words of a document."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

from .. import inputs
from ..inputs import checks
from ..numerics.arithmetic import Floats, dot, epsilon, total
from .base import Checked, Density
from .counts import log_multinomial, log_power, smoothed

COUNT = inputs.Column(inputs.count, may_be_missing=True)


@dataclass(frozen=True, init=False)
class Multinomial(Density):
    """The probabilities P(x) = n! ∏ⱼ θⱼ^xⱼ / xⱼ! of counts x, given their total n.

    Counts need not be whole, and a missing one counts nothing.

    >>> round(Multinomial([0.5, 0.25, 0.25]).pdf([2, 1, 0]), 12)
    0.1875
    """

    probabilities: tuple[float, ...]

    def __init__(self, probabilities: Iterable[float]) -> None:
        self.set_fields(probabilities=checks.probabilities(probabilities, "the probabilities"))

    def _log_pdf(self, x: Checked) -> float:
        counts = [n or 0 for n in x]
        return log_multinomial(counts, self.probabilities) - total(counts) * self._excess

    @cached_property
    def _excess(self) -> float:
        """How far rounding alone has moved ∑θ from 1, which n would multiply."""
        excess = total([*self.probabilities, -1])
        return excess if abs(excess) < 4 * epsilon() else 0

    def _shares(self, x: Checked) -> list[float]:
        """Return each xⱼ ln θⱼ. The factorials are the same for every class."""
        return list(map(log_power, self.probabilities, x))

    @classmethod
    def fit(
        cls, data: inputs.Table, *, weights: inputs.Weights = None, smoothing: float = 0
    ) -> Multinomial:
        """Estimate θ̂ⱼ = (cⱼ + α)/(∑ᵢ cᵢ + αD), where cⱼ totals column j."""
        rows = inputs.read_rows(
            inputs.table(data), lambda row: inputs.read_row(row, [COUNT] * len(row))
        )
        return fit_multinomial(*inputs.weighted(rows, weights), smoothing)

    @property
    def dimension(self) -> int:
        return len(self.probabilities)

    def sample(self, rng: Random, *, trials: int = 1) -> tuple[int, ...]:
        """Draw counts that total ``trials``."""
        columns = range(self.dimension)
        drawn = rng.choices(columns, self.probabilities, k=checks.whole(trials, "trials"))
        return tuple(map(drawn.count, columns))

    def refit(self, rows: Sequence[Checked], weights: Floats, ridge: Floats) -> Multinomial:
        return fit_multinomial(rows, weights, 0)

    @cached_property
    def _columns(self) -> tuple[inputs.Column, ...]:
        return (COUNT,) * self.dimension

    @property
    def parameter_count(self) -> int:
        return self.dimension - 1


def fit_multinomial(rows: Sequence[Checked], weights: Floats, smoothing: float) -> Multinomial:
    """Fit checked rows.

    Lecture: multinomial-nb-linear
    """
    c = [dot(weights, [n or 0 for n in column]) for column in zip(*rows)]
    return Multinomial(smoothed(c, smoothing))
