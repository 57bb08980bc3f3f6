"""The k rows nearest a point."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Context
from functools import cached_property
from typing import NamedTuple

from .. import checks, inputs
from ..errors import BayesRefError
from ..frozen import Frozen, abridged
from . import kdtree
from .arithmetic import INFINITY, Vector, real
from .metrics import checked_order, minkowski_distances
from .precision import CONTEXT, digits, precise

Metric = Callable[..., float]

# Computed distances this close may be in the wrong order.
_DOUBT = 1 + 1e-13
# Rounding to fewer digits than were computed makes equal distances equal.
_TRUSTED = Context(prec=52, Emin=CONTEXT.Emin, Emax=CONTEXT.Emax, traps=[])


class Neighbor(NamedTuple):
    """A training row, by its ``distance`` from the query and its ``row`` number from 0."""

    distance: float
    row: int


@dataclass(frozen=True, init=False)
class NeighborSearch(Frozen):
    """Exact nearest neighbours under Lₚ, or under your own ``metric(a, b)``.

    Minkowski distances that floats cannot tell apart are compared again in 64 digits, and a
    true tie goes to the earliest row. Your own metric is taken at its word, on every row.

    >>> NeighborSearch([[0, 0], [3, 4], [5, 0]]).nearest([0, 0], 2)
    [Neighbor(distance=0.0, row=0), Neighbor(distance=5.0, row=1)]
    """

    rows: tuple[tuple[float, ...], ...]
    p: float
    metric: Metric | None

    def __init__(self, rows: inputs.Table, *, p: float = 2, metric: Metric | None = None) -> None:
        if metric is not None and (not callable(metric) or p != 2):
            raise BayesRefError(
                f"give either p or a function metric(a, b); got p={p!r} and metric={metric!r}"
            )
        self._store(rows=tuple(inputs.matrix(rows)), p=checked_order(p), metric=metric)

    __repr__ = abridged

    def checked_count(self, k: int) -> int:
        """Return k if there are that many rows."""
        if checks.whole(k, "k", least=1) > len(self.rows):
            raise BayesRefError(f"k={k} is more than the {len(self.rows)} rows; lower k")
        return int(k)

    def nearest(self, x: inputs.Point, k: int = 1, *, scan: bool = False) -> list[Neighbor]:
        """Return the k nearest rows, nearest first. ``scan`` gets the same without the tree."""
        self._check_precision()
        point, k = inputs.vector(x, len(self.rows[0])), self.checked_count(k)
        if self.metric is not None:
            lengths = (self.metric(point, row) for row in self.rows)
            found = [checks.number(d, "a metric's value", least=0) for d in lengths]
            return [Neighbor(*pair) for pair in heapq.nsmallest(k, zip(found, range(len(found))))]
        pairs = self._candidates(point, k, list(range(len(self.rows))) if scan else self._tree)
        if any(b <= a * _DOUBT for (a, _), (b, _) in zip(pairs, pairs[1:])):
            pairs = self._in_true_order(point, pairs)
        return [Neighbor(*pair) for pair in pairs[:k]]

    @cached_property
    def _tree(self) -> kdtree.Tree:
        return kdtree.build(self.rows, list(range(len(self.rows))))

    def _candidates(self, x: Vector, k: int, tree: kdtree.Tree) -> list[tuple[float, int]]:
        """Return the k nearest rows, and any that rounding may have put just behind them."""
        best = [-INFINITY] * k  # a heap of negated distances: the worst is first

        def reach() -> float:
            return -best[0] * _DOUBT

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

    def _in_true_order(
        self, x: Vector, pairs: Iterable[tuple[float, int]]
    ) -> list[tuple[float, int]]:
        distinct = list({self.rows[i] for _, i in pairs})
        with precise():
            lengths = minkowski_distances(list(map(real, x)), distinct, self.p)
        rank = {row: _TRUSTED.plus(digits(d)) for row, d in zip(distinct, lengths)}
        return sorted(pairs, key=lambda pair: (rank[self.rows[pair[1]]], pair[1]))
