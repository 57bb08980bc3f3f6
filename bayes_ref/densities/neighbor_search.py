"""The k rows nearest a point."""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Literal, NamedTuple

from .. import inputs
from ..errors import BayesRefError
from ..inputs import checks
from ..numerics import kdtree
from ..numerics.arithmetic import INFINITY, Floats, real
from ..numerics.metrics import minkowski_distances
from ..numerics.precision import DIGITS, as_decimal, context_with, is_precise, more_digits
from .frozen import Frozen, abridged

Metric = Callable[..., float]
Ties = Literal["first", "all"]

# Computed distances within this factor may be in the wrong order.
_ROUNDING = 1 + 1e-13
# Coordinates within so many powers of ten need no more digits. Beyond that, a small difference
# shows only in p times as many as they span, and the limit on p keeps the search quick.
_FREE_DECADES, _MOST_POWER = 8, 4


class Neighbor(NamedTuple):
    """A training row, by its ``distance`` from the query and its ``row`` number from 0."""

    distance: float
    row: int


@dataclass(frozen=True, init=False)
class NeighborSearch(Frozen):
    """Exact nearest neighbours under Lₚ, or under your own ``metric(a, b)``.

    Minkowski distances that floats cannot tell apart are compared again in more digits, and a
    true tie goes to the earliest row. Your own metric is taken at its word, on every row.

    >>> NeighborSearch([[0, 0], [3, 4], [5, 0]]).nearest([0, 0], 2)
    [Neighbor(distance=0.0, row=0), Neighbor(distance=5.0, row=1)]
    """

    rows: tuple[tuple[float, ...], ...]
    p: float
    metric: Metric | None

    def __init__(self, rows: inputs.Table, *, p: float = 2, metric: Metric | None = None) -> None:
        if metric is not None and (not callable(metric) or checked_order(p) != 2):
            raise BayesRefError(
                "give either p or a function metric(a, b); "
                f"got p={checks.show(p)} and metric={checks.show(metric)}"
            )
        self.set_fields(rows=tuple(inputs.matrix(rows)), p=checked_order(p), metric=metric)

    __repr__ = abridged

    def checked_count(self, k: int) -> int:
        """Return k if there are that many rows."""
        if checks.whole(k, "k", least=1) > len(self.rows):
            raise BayesRefError(f"k={k} is more than the {len(self.rows)} rows; lower k")
        return int(k)

    def nearest(self, x: inputs.Point, k: int = 1, *, scan: bool = False) -> list[Neighbor]:
        """Return the k nearest in order, as ``distance`` and ``row``. ``scan`` avoids the tree."""
        self.check_precision()
        point, k = inputs.vector(x, len(self.rows[0])), self.checked_count(k)
        return self._search(point, k, scan)[:k]

    def ball(self, x: Floats, k: int) -> list[Neighbor]:
        """Return the k rows nearest a checked x, and then any as near as the k-th.

        Every class of a k-NN classifier asks in turn, so the last answer is kept.
        """
        question = (tuple(x), k, is_precise())
        asked, answer = self._last[0]
        if asked != question:
            answer = self._search(x, k, scan=False)
            self._last[0] = question, answer
        return answer

    @cached_property
    def _last(self) -> list[tuple[object, list[Neighbor]]]:
        return [(None, [])]

    def _search(self, x: Floats, k: int, scan: bool) -> list[Neighbor]:
        everything = range(len(self.rows))
        if self.metric is None:
            pairs = self._candidates(x, k, list(everything) if scan else self._tree)
            if any(b <= a * _ROUNDING for (a, _), (b, _) in zip(pairs, pairs[1:])):
                true = self._true_distances(x, {self.rows[i] for _, i in pairs})
                ranked = sorted((true[self.rows[i]], i, d) for d, i in pairs)
                return [Neighbor(d, i) for length, i, d in ranked if length <= ranked[k - 1][0]]
        else:
            lengths = (self.metric(tuple(x), row) for row in self.rows)
            found = [checks.number(d, "a metric's value", least=0) for d in lengths]
            pairs = sorted(zip(found, everything))
        return [Neighbor(d, i) for d, i in pairs if d <= pairs[k - 1][0]]

    @cached_property
    def _tree(self) -> kdtree.Tree:
        return kdtree.build(self.rows, list(range(len(self.rows))))

    def _candidates(self, x: Floats, k: int, tree: kdtree.Tree) -> list[tuple[float, int]]:
        """Return the k nearest rows, and any that rounding may have put just behind them."""
        best = [-INFINITY] * k  # a heap of negated distances: the worst is first

        def reach() -> float:
            return -best[0] * _ROUNDING

        found = []
        for leaf in kdtree.leaves_near(tree, x, reach):
            lengths = minkowski_distances(x, [self.rows[i] for i in leaf], self.p)
            limit = reach()
            for d, i in zip(lengths, leaf):
                if d <= limit:
                    found.append((d, i))
                    heapq.heappushpop(best, -d)
        limit = reach()
        return sorted(pair for pair in found if pair[0] <= limit)

    def _true_distances(self, x: Floats, rows: Collection[Floats]) -> dict[Floats, Decimal]:
        """Return each row's distance in enough digits that only true ties are equal."""
        exponents = [math.frexp(v)[1] for v in set(x).union(*rows) if v] or [0]
        # The powers of ten by which the coordinates differ, with log₁₀ 2 rounded up.
        decades = (max(exponents) - min(exponents)) * 0.31
        extra = 0 if decades < _FREE_DECADES else math.ceil(min(self.p, _MOST_POWER) * decades)
        count = DIGITS + extra
        with more_digits(count):
            lengths = minkowski_distances(list(map(real, x)), rows, self.p)
        trusted = context_with(count - 12)  # rounding makes equal distances equal
        return {row: trusted.plus(as_decimal(d)) for row, d in zip(rows, lengths)}


def minkowski(a: inputs.Point, b: inputs.Point, p: float = 2) -> float:
    """Return Lₚ(a, b) = (∑ⱼ |aⱼ − bⱼ|ᵖ)^(1/p), for any p from 1 to infinity.

    >>> [minkowski((0, 0), (3, 4), p) for p in (1, 2, float("inf"))]
    [7.0, 5.0, 4.0]
    """
    x = inputs.vector(a)
    return minkowski_distances(x, [inputs.vector(b, len(x))], checked_order(p))[0]


def checked_order(p: object) -> float:
    """Return p if Lₚ is a metric: below 1 it breaks d(x, z) ≤ d(x, y) + d(y, z)."""
    order = INFINITY if not checks.is_missing(p) and p == INFINITY else checks.number(p, "p")
    if order < 1:
        raise BayesRefError(f"p must be at least 1, or Lp is not a metric; got {p!r}")
    return order
