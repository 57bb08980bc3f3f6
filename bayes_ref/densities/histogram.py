"""The histogram, in any dimension."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

from .. import inputs
from ..errors import BayesRefError
from ..inputs import checks
from ..numerics.arithmetic import FloatRows, Floats, exp, log, log_product, log_ratio, total
from .bandwidth import Width, column_spreads, effective_size, per_column
from .base import Density, random_source
from .counts import tally
from .edges import edge_slack
from .frozen import FrozenDict, abridged


@dataclass(frozen=True, init=False)
class Histogram(Density[float]):
    """The density p̂(x) = (count in x's bin) / (N·V), where V is a bin's volume.

    Bin m is [x₀ + mh, x₀ + (m + 1)h) in each column. ``counts`` holds the occupied bins only.
    With ``snap``, a value within rounding of an edge lies on it.

    >>> h = Histogram.fit([-0.5, 0.0, 1.5, 2.0], width=2)
    >>> h.counts, round(h.pdf(1), 12)
    ({(-1,): 1.0, (0,): 2.0, (1,): 1.0}, 0.25)
    """

    counts: Mapping[tuple[int, ...], float]
    width: tuple[float, ...]
    origin: tuple[float, ...]
    snap: bool

    def __init__(
        self,
        counts: Mapping[tuple[int, ...], float],
        width: Width,
        origin: Width = 0,
        *,
        snap: bool = True,
    ) -> None:
        bins = {}
        for key, count in checks.mapping(counts, "counts").items():
            m = tuple(checks.whole(i, "a bin", least=-math.inf) for i in inputs.cells(key))
            bins[m] = checks.positive(count, "a bin's count")
        if len(sizes := set(map(len, bins))) != 1:
            raise BayesRefError("a histogram needs bins, all of one dimension; use Histogram.fit")
        D = sizes.pop()
        self.set_fields(
            counts=FrozenDict(sorted(bins.items())),
            width=per_column(width, D, "width"),
            origin=per_column(origin, D, "origin", positive=False),
            snap=bool(snap),
        )

    __repr__ = abridged

    def log_density(self, x: Floats) -> float:
        k = self.counts.get(bin_of(x, self.width, self.origin, self.snap), 0)
        return log_ratio(k, self.size) - self._log_volume

    @cached_property
    def size(self) -> float:
        """N, the total count."""
        return total(self.counts.values())

    @cached_property
    def _log_volume(self) -> float:
        return log_product(self.width)

    @classmethod
    def fit(
        cls,
        data: inputs.Table,
        *,
        width: Width | None = None,
        origin: Width = 0,
        weights: inputs.Weights = None,
    ) -> Histogram:
        """Count the rows in each bin. The default ``width`` is Scott's."""
        rows, ws = inputs.weighted(inputs.matrix(data), weights)
        given, start = (inputs.by_name(v, inputs.column_names(data)) for v in (width, origin))
        h = per_column(scott_width(rows, ws) if given is None else given, len(rows[0]), "width")
        x0 = per_column(start, len(h), "origin", positive=False)
        return cls(tally([bin_of(row, h, x0) for row in rows], ws), h, x0)

    @property
    def dimension(self) -> int:
        return len(self.width)

    def marginal_of(self, columns: Sequence[int]) -> Histogram:
        bins = [tuple(m[j] for j in columns) for m in self.counts]
        h, x0 = ([own[j] for j in columns] for own in (self.width, self.origin))
        return Histogram(tally(bins, self.counts.values()), h, x0, snap=self.snap)

    def sample(self, rng: Random) -> tuple[float, ...]:
        rng = random_source(rng)
        chosen = rng.choices(list(self.counts), list(self.counts.values()))[0]
        return tuple(
            x0 + (m + rng.random()) * h for m, h, x0 in zip(chosen, self.width, self.origin)
        )

    def edges(self, j: int) -> list[tuple[float, float]]:
        """Return where each occupied bin starts and ends in column j."""
        h, x0 = float(self.width[j]), float(self.origin[j])
        return [(x0 + m[j] * h, x0 + (m[j] + 1) * h) for m in self.counts]


def bin_of(x: Iterable[float], width: Floats, origin: Floats, snap: bool = True) -> tuple[int, ...]:
    """Return m = floor((x − x₀)/h) for each column, decided in floats in both precisions.

    >>> bin_of([0.3], [0.1], [0.0])
    (3,)
    """
    m = []
    for v, h, x0 in zip(x, width, origin):
        v, h, x0 = float(v), float(h), float(x0)
        slack = edge_slack(abs(v) + abs(x0), h) if snap else 0
        place = (v - x0 + slack) / h
        if not math.isfinite(place):
            raise BayesRefError("a value is too many bins from the origin; use a larger width")
        m.append(math.floor(place))
    return tuple(m)


def scott_width(rows: FloatRows, weights: Floats, ridge: Floats = ()) -> list[float]:
    """Return hⱼ = 3.5·σ̂ⱼ·N^(−1/(D + 2))."""
    shrink = exp(-log(effective_size(weights)) / (len(rows[0]) + 2))
    return [3.5 * sigma * shrink for sigma in column_spreads(rows, weights, ridge)]
