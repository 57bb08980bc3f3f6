"""The log joints of many rows at once, computed by whole columns.

Python spends most of a row's time on calls, and a pass down a column needs few. Each route here
does the arithmetic of its namesake in ``joints.py``, and so gives the very same floats. A row that
it cannot settle gets None: a close call, an overflow, or a cell that needs a closer look. The
caller takes that row through the one-row route, which finds more digits or the words to refuse it.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import chain, compress, repeat, starmap
from operator import add, neg
from typing import Optional

from ..inputs import Cell, SparseRow
from ..numerics.arithmetic import HUGE, INFINITY, FloatRows, Floats
from .joints import BLOCK, FEW_ROWS, LogJoints, is_possible

Found = Sequence[Optional[Floats]]  # the discriminants of each row, where they are settled
ColumnReader = Callable[[object], Cell]

# A sparse row costs about as much as this many dense cells, and each of its entries this many more.
_SPARSE_ROW, _SPARSE_ENTRY = 30, 4
# Hyperplanes split a block by the nearest class, and smaller parts than this do not repay that.
_ROWS_PER_CLASS = 16
_CLEAR_LEAD = 1e-9  # far more than a sum of small terms can round away
_MOST_TERMS = 2_000_000  # that a block holds at once, which is some tens of megabytes


def block_size(classes: int, width: int) -> int:
    """Return how many rows to take at a time."""
    return max(FEW_ROWS, min(BLOCK, _MOST_TERMS // (classes * max(width, 1))))


def of_numbers(joints: LogJoints, rows: FloatRows) -> Found:
    """Return the discriminants of rows of finite floats."""
    with suppress(OverflowError, ValueError):  # as from a sum of infinities
        if joints.is_linear and len(rows) >= _ROWS_PER_CLASS * len(joints.priors):
            return _by_hyperplanes(joints, rows)
        if joints.gaussians and not joints.is_linear:
            return _by_ellipsoids(joints, rows)
        return [g if is_possible(g) else None for g in map(joints, rows)]
    return [None] * len(rows)


def _by_ellipsoids(joints: LogJoints, rows: FloatRows) -> Found:
    gs = list(joints.in_full_for_each(rows))
    are_all_small = max(map(abs, map(max, gs))) <= joints.cancellation
    if are_all_small and not math.isnan(sum(chain.from_iterable(gs))):
        return gs
    return [g if joints.is_resolved(g) else None for g in gs]


def _by_hyperplanes(joints: LogJoints, rows: FloatRows) -> Found:
    """Guess each row's nearest class by its ratios to the first, and compare all with that one."""
    first, columns = joints.likely[0], list(zip(*rows))
    to_first = [_log_ratios(joints, i, first, columns) for i in range(len(joints.priors))]
    members: list[list[int]] = [[] for _ in joints.likely]
    for k, place in enumerate(_places_of_greatest([to_first[i] for i in joints.likely])):
        members[place].append(k)
    found: dict[int, Floats | None] = {}
    for nearest, own in compress(zip(joints.likely, members), members):
        if nearest == first:
            ratios = [[column[k] for k in own] for column in to_first]
        else:
            columns = list(zip(*[rows[k] for k in own]))
            of_first = [-to_first[nearest][k] for k in own]
            ratios = [
                of_first if i == first else _log_ratios(joints, i, nearest, columns)
                for i in range(len(to_first))
            ]
        found.update(zip(own, _if_nearest(joints, nearest, ratios)))
    return list(map(found.get, range(len(rows))))


def _if_nearest(joints: LogJoints, nearest: int, ratios: FloatRows) -> Iterable[Floats | None]:
    """Add the log priors to each class's ratios, in the rows where the guess was clearly right."""
    if not math.isfinite(sum(map(sum, ratios))):
        return ()
    gs = zip(*[map(add, own, repeat(log_P)) for own, log_P in zip(ratios, joints.log_priors)])
    rivals = [ratios[i] for i in joints.likely if i != nearest]
    if all(max(own) < 0 for own in rivals):
        return gs
    return [g if max(others) < 0 else None for g, others in zip(gs, zip(*rivals))]


def _log_ratios(joints: LogJoints, i: int, j: int, columns: FloatRows) -> list[float]:
    """Return ln pᵢ(x) − ln pⱼ(x) = wᵀ(x − x₀) for each row."""
    if i == j:
        return [0.0] * len(columns[0])
    products = [
        [w * (x - x0) for x in column] for column, w, x0 in zip(columns, *joints.boundary(i, j))
    ]
    return list(map(math.fsum, zip(*products)))


def of_features(
    joints: LogJoints,
    columns: Sequence[Sequence[object]],
    readers: Sequence[ColumnReader],
    *,
    is_sparse: bool,
) -> Found:
    """Return naive Bayes' discriminants, given the columns' unchecked cells.

    Each distinct cell of a column is read once, and its terms are then looked up.
    """
    size = len(columns[0])
    with suppress(OverflowError, ValueError):  # as from a bad cell, or a sum of infinities
        values = [{cell: read(cell) for cell in set(own)} for own, read in zip(columns, readers)]
        terms, largest = [], 0.0
        for p, log_P in zip(joints.factorised, joints.log_priors):
            skips_zeros = is_sparse and p.has_sparse_terms
            constants = p.feature_terms(SparseRow({}, len(columns))) if skips_zeros else []
            if -INFINITY in constants:  # a bit is never 0, so that its absence decides
                return [None] * size
            term = p.sparse_term if skips_zeros else p.term
            tables = [{c: term(j, v) for c, v in own.items()} for j, own in enumerate(values)]
            looked_up = [map(table.__getitem__, own) for table, own in zip(tables, columns)]
            terms.append(list(zip(*looked_up, *map(repeat, [*constants, log_P]))))
            extremes = [_largest_finite(table.values()) for table in tables]
            largest = max(largest, math.hypot(*extremes, _largest_finite([log_P]), *constants))
        return _by_terms(joints, terms, largest)
    return [None] * size


def are_mostly_zeros(rows: Sequence[Sequence[object]]) -> bool:
    """Tell whether rows of counts or bits are quicker one by one, by their entries alone."""
    entries = sum(map(bool, chain.from_iterable(rows))) / len(rows)
    return len(rows[0]) > _SPARSE_ROW + _SPARSE_ENTRY * entries


def _by_terms(
    joints: LogJoints, terms: Sequence[Sequence[tuple[float, ...]]], largest: float
) -> Found:
    """Guess each row's best class by plain sums, and take its exact sum from every class's.

    ``terms`` goes by class and then by row, and none of those has a norm above ``largest``.
    """
    sums = [list(map(sum, own)) for own in terms]
    places = _places_of_greatest(sums)
    greatest = [sums[i][k] for k, i in enumerate(places)]
    are_finite = math.isfinite(sum(greatest)) and not math.isnan(sum(map(sum, sums)))
    if not are_finite or largest > HUGE or len(terms) == 1:
        return [None] * len(places)
    less_best = [tuple(map(neg, terms[i][k])) for k, i in enumerate(places)]
    differences = [
        [0.0 if i == best else math.fsum(a + b) for a, b, best in zip(own, less_best, places)]
        for i, own in enumerate(terms)
    ]
    if largest > joints.cancellation:  # the rows' own norms may give a closer bound
        largest = min(largest, max(starmap(math.hypot, chain.from_iterable(terms))))
    rounded = largest / 1.99 / joints.cancellation  # ``by_terms`` finds half of it at most
    least_lead = rounded if rounded > 1 else _CLEAR_LEAD

    def close_call(k: int) -> Floats | None:
        g, trusted = joints.by_terms([own[k] for own in terms])
        return g if trusted else None

    gs = enumerate(zip(*differences))
    return [g if sorted(g)[-2] < -least_lead else close_call(k) for k, g in gs]


def _places_of_greatest(columns: FloatRows) -> list[int]:
    """Return for each row the first of the columns in which it is greatest."""
    rows = list(zip(*columns))
    return list(map(tuple.index, rows, map(max, rows)))


def _largest_finite(terms: Iterable[float]) -> float:
    return max(filter(math.isfinite, map(abs, terms)), default=0.0)
