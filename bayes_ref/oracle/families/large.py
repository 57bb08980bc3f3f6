"""Ordinary cases that are large in one dimension. A docstring says what goes wrong there.

Each size is a prime above 512, where the cost allows: any tile from 4 to 512 is then used twice,
and leaves a tail. The tail may be one row, column, class or query, so the last is made to matter.
"""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import replace

from ..subject import MANY
from .boundaries import with_close_calls
from .draws import Draws, Table, Tables, digits

THOUSAND = 1031
_CLASS_SIZES = (THOUSAND, MANY, 31)  # their sum is a prime too
_DISTINCT = 100  # queries in a batch
_BEYOND_16_BITS = 65_600


def many_rows(d: Draws) -> Tables:
    """Look at each tile's offset, the last partial tile, and how the tiles' results are merged."""
    if not d.subject.has("rows"):
        return
    table = _long(d)
    N = len(table.X)
    yield f"{N}-rows", with_close_calls(d, table, 16 if d.plan.output == "label" else 8)
    if "weights" in d.plan.varied:
        yield "weighted", table.using(weights=[d.choice([1.0, 2.0, 3.0]) for _ in table.X])
    if "batches" in d.plan.varied:
        yield "in-batches", table.using(batches=[613, *[97] * 3, 5, N - 909])
    if "k" in d.plan.varied:
        yield "large-k", replace(table.using(k=MANY), asked=3)


def many_queries(d: Draws) -> Tables:
    """Look at each batch's offset, the last partial batch, and what one batch leaves behind."""
    if d.subject.has("queries"):
        yield f"{THOUSAND}-queries", _with_queries(d, THOUSAND)


def many_columns(d: Draws) -> Tables:
    """Look at the last partial lane, each tile's offset, and tiles that must be mirrored."""
    if count := columns_in_range(d):
        yield f"{count}-columns", wide(d, count)


def many_classes(d: Draws) -> Tables:
    """Look at the last partial tile of classes, the labels' type, and how maxima are merged."""
    if d.subject.has("classes") and not d.plan.classes:
        table = replace(d.table(2, (14, 12, 13) * 4 + (23,), gap=0.4), large=True)
        yield "13-classes", with_close_calls(d, _ending_in_last_class(table), 16)
        if not d.plan.columns:
            yield f"{d.limits.classes}-classes", _with_classes(d, d.limits.classes)


def large_counts(d: Draws) -> Tables:
    """A count, a sum, a category or a row's number does not fit in 8, 16 or 32 bits."""
    if d.subject.column_kind == "count":
        for factor in (100, 10**9) if d.plan.dtype.bits > 16 else (100,):
            table = d.table(3)
            X = [[n * factor + d.choice(range(factor)) for n in row] for row in table.X]
            yield f"{factor:.0e}", replace(table, X=X)
    if d.subject.column_kind == "categorical":
        table = d.table(2, (MANY, 300, 210))
        for i, (row, c) in enumerate(zip(table.X, table.y)):
            row[0] = i if i < MANY else MANY - 1 - c - d.choice([0, 3, 3])
        queries = [[MANY - 1 - i % 8, *x[1:]] for i, x in enumerate(table.queries)]
        yield f"{MANY}-categories", replace(table, queries=queries, large=True, asked=16)
    if d.subject.column_kind in ("bernoulli", "categorical") or d.subject.is_search:
        table = d.table(1 if d.has_reals else 2)
        first = [x + 20 * d.has_reals for x in table.X[table.y.index(0)]]
        X, y = [first] * _BEYOND_16_BITS + table.X, [0] * _BEYOND_16_BITS + table.y
        yield "one-row-many-times", replace(table, X=X, y=y, large=True, asked=3)


def each_dimension(d: Draws) -> Tables:
    """Yield a table that is large in each dimension that the subject has."""
    subject = d.subject
    if subject.has("rows"):
        table = replace(_long(d), asked=8 if d.counts_rows else 3)
        yield "many-rows", table
        if "batches" in d.plan.varied:
            table = d.table(2, (14, 19, 11))
            yield "in-batches", table.using(batches=[len(table.X) - 19, 12, 7])
    if subject.has("queries"):
        yield "many-queries", _with_queries(d, MANY)
    if count := most_columns(d):
        yield "many-columns", wide(d, min(count, 37) if d.limits.covariance else count, 3)
    if subject.is_classifier and not (d.plan.classes or d.plan.columns):
        yield "many-classes", replace(_with_classes(d, MANY), asked=3)
    if d.subject.is_search:  # libraries turn to a matrix product by the size of all the queries
        table = d.table(131, (12, 14, 11), gap=0.1, correlation=0)
        queries = d.recombined(table.X, _DISTINCT)
        yield (
            "wide-queries",
            replace(table, queries=queries, large=True, asked=_DISTINCT, batch=1103),
        )


def most_columns(d: Draws) -> int:
    """Return the width of the widest case, or 0. A covariance to invert costs its cube."""
    is_free = d.subject.has("columns") and not (d.plan.columns or d.windows)
    return d.limits.columns if is_free else 0


def columns_in_range(d: Draws) -> int:
    """Return the width up to which plain products and determinants stay in the type's range."""
    in_range = d.plan.dtype.name == "float64" or not d.limits.products
    return most_columns(d) if in_range else min(37, most_columns(d))


def wide(d: Draws, columns: int, queries: int = 0) -> Table:
    """Return a table in units that keep both its determinant and its density in range."""
    if rows := d.limits.rows_per_column * columns:
        sizes = [rows, rows + 9]
    else:
        sizes = [14, 17] if d.subject.has("queries") else [3, 4]
    table = d.table(columns, sizes, gap=0.1, correlation=0.1, marked=True)
    # Without its last column, a search must find other neighbours.
    units = [0.6] * (len(table.kinds) - 1) + [
        math.isqrt(columns) / 3 if d.subject.is_search else 0.6
    ]
    table = table.mapped(lambda x, j: digits(x * units[j], 4))
    if "count" in table.kinds:  # short documents
        kept = 0.06 if columns > 37 else 0.1
        for row in table.X + table.queries:
            row[:] = [*(n * (d.random() < kept) for n in row[:-1]), row[-1] + 1]
    if d.subject.is_search:
        return replace(table, queries=d.recombined(table.X, 16), large=True, asked=16)
    return with_close_calls(
        d, replace(table, large=True), queries or (8 if d.plan.output == "label" else 3)
    )


def _long(d: Draws) -> Table:
    """The first rows take the classes in turn, so that a short start of the table can be fitted."""
    sizes = _CLASS_SIZES if d.subject.is_classifier else (613, THOUSAND - 613)
    table, seen = d.table(3, sizes), Counter[int]()
    turns = []
    for c in table.y:
        seen[c] += 1
        turns.append(min(seen[c], 30))
    table = _ending_in_last_class(table.in_order(sorted(range(len(turns)), key=turns.__getitem__)))
    if d.counts_rows:  # the last row must be among the neighbours
        steps = [[0.02 * d.normal() * d.unit(j) for j in range(len(table.kinds))] for _ in range(4)]
        table.queries[:0] = [[digits(x + s, 7) for x, s in zip(table.X[-1], own)] for own in steps]
    return replace(table, large=True)


def _ending_in_last_class(table: Table) -> Table:
    last = max(range(len(table.y)), key=lambda i: (table.y[i], i))
    return table.in_order([*range(last), *range(last + 1, len(table.y)), last])


def _with_queries(d: Draws, count: int) -> Table:
    table = d.table(2 if d.has_reals else 6, (8, 10, 9), gap=0.4)
    queries = [d.query(table) for _ in range(_DISTINCT + 30)]
    return replace(table, queries=queries, large=True, asked=_DISTINCT, batch=count)


def _with_classes(d: Draws, count: int) -> Table:
    """Each class has three rows, but the last has more, lies at one end, and gets the queries."""
    table = d.table(1 if d.has_reals else 3, [3] * (count - 1) + [24], gap=0.3)
    if not d.has_reals:
        queries = table.classes[-1][:4] + table.queries
        return replace(table, queries=queries, large=True, asked=6)
    for c, own in enumerate(table.classes):
        centre, spread = 1.5 if c == count - 1 else d.uniform(-1, 0.9), d.uniform(0.8, 1.2)
        for i, row in enumerate(own):
            row[0] = digits((centre + spread * (i % 3 - 1) + 0.05 * d.normal()) * d.unit(0), 5)
    queries = [[digits(x * d.unit(0), 5)] for x in (1.55, 2.45, 0.52, -0.3, 1.2, -1.1)]
    return replace(table, queries=queries, large=True, asked=len(queries))


LARGE = (many_rows, many_queries, many_columns, many_classes, large_counts)
