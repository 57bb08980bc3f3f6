"""Cases that are large on one axis. A docstring says what a family's are like.

Most sizes are primes above 512, where the cost allows: any tile from 4 to 512 is then used twice,
and leaves a tail. The tail may be one row, column, class or query, so the last is made to matter,
as are the first and one between. Round sizes leave no tail. Repeated rows are weights, and repeated
queries have repeated answers, so the longest cases cost the truth no more than short ones.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ..subjects import curves
from ..subjects.record import MANY, THOUSAND
from ..values import Options, to_digits
from .boundaries import with_close_calls
from .draws import DrawnTable, Draws, NamedTables, by_name

_CLASS_SIZES = (THOUSAND, MANY, 31)  # their sum is a prime too
_DISTINCT = 37  # queries in a batch
_ROUND_WIDTHS = 8, 16, 32, 64
_TILE = 4096  # each power of two up to this divides the round sizes
_BEYOND_16_BITS = 17 * _TILE
_NARROW_COLUMNS = 37  # a product of more densities of about a tenth underflows in float32
_NEAR_EACH_MARK = 12  # queries around a marked row, to find one whose answer hangs on it


def many_rows(d: Draws) -> NamedTables:
    """Over a thousand rows: a prime number of them, so that any tile leaves a tail."""
    if not d.subject.has("rows"):
        return
    table = _long(d)
    N = len(table.X)
    yield f"{N}-rows", with_close_calls(d, table, 16 if d.plan.output == "label" else 8)
    if "k" in d.plan.varied:
        yield "large-k", replace(table.using(k=MANY), asked=3, marks={})


def many_queries(d: Draws) -> NamedTables:
    """Over a thousand queries, a prime number of them."""
    if d.subject.has("queries"):
        yield f"{THOUSAND}-queries", _with_queries(d, THOUSAND)


def many_columns(d: Draws) -> NamedTables:
    """Up to 521 columns, a prime number of them."""
    if count := columns_in_range(d):
        yield f"{count}-columns", wide(d, count)


def many_classes(d: Draws) -> NamedTables:
    """Up to 521 classes, a prime number of them."""
    if _has_any_classes(d):
        yield f"{d.limits.classes}-classes", _with_classes(d, d.limits.classes)


def large_counts(d: Draws) -> NamedTables:
    """Counts, categories or the numbers of bins, which do not fit in 8, 16 or 32 bits."""
    if d.subject.has_bins and d.settings.given_widths and not d.plan.dtype.is_16_bit:
        table = d.table()
        far = d.shifted(table, 2 * 2**16)  # a bin is two units wide
        yield "bins", replace(table, X=table.X + far.X, y=table.y + table.y[::-1])
    if d.subject.column_kind == "count":
        for factor in (100,) if d.plan.dtype.is_16_bit else (100, 10**9):
            table = d.table(3)
            X = [[n * factor + d.choice(range(factor)) for n in row] for row in table.X]
            yield f"{factor:.0e}", replace(table, X=X)
    if d.subject.column_kind == "categorical":
        table = d.table(2, (MANY, 300, 210))
        for i, (row, c) in enumerate(zip(table.X, table.y)):
            row[0] = i if i < MANY else MANY - 1 - c - d.choice([0, 3, 3])
        queries = [[MANY - 1 - i % 8, *x[1:]] for i, x in enumerate(table.queries)]
        yield f"{MANY}-categories", replace(table, queries=queries, large=True, asked=16)


def round_sizes(d: Draws) -> NamedTables:
    """8, 16, 32 and 64 columns, 32 classes, 256 rows, and multiples of 4,096 rows and queries."""
    for count in (n for n in _ROUND_WIDTHS if n <= columns_in_range(d)):
        yield f"{count}-columns", wide(d, count)
    if _has_any_classes(d) and d.limits.classes >= 32:
        yield "32-classes", _with_classes(d, 32)
    if d.subject.has("rows") and d.limits.rows >= THOUSAND:
        # Without weights or a model, the formula must go through every row.
        longest = (2 * _TILE, _TILE) if d.subject.model else (512, 512)
        for sizes in longest, (128, 128):  # a long sum's tolerance could hide one small tile
            yield f"{sum(sizes)}-rows", _repeated(d, sizes)
    if d.subject.has("queries"):
        yield f"{_TILE}-queries", _with_queries(d, _TILE)


def huge(d: Draws) -> NamedTables:
    """More than 65,536 rows in each class, or as many queries."""
    if d.subject.has("rows") and d.subject.model and not d.plan.dtype.is_16_bit:
        table = _repeated(d, (_BEYOND_16_BITS + _TILE, _BEYOND_16_BITS))
        N = len(table.X)
        yield f"{N}-rows", table
        if "batches" in d.plan.varied:  # the product of two counts is beyond 32 bits
            yield "in-batches", table.using(batches=[_BEYOND_16_BITS, N - _BEYOND_16_BITS])
    if d.subject.has("queries"):
        yield f"{_BEYOND_16_BITS}-queries", _with_queries(d, _BEYOND_16_BITS, classes=2)


def large_offset(d: Draws) -> NamedTables:
    """Code that is careful far from zero on small inputs may take another route on large ones."""
    if d.has_reals and d.subject.model:
        for name, table in _on_each_axis(d):
            yield name, d.shifted(table, d.by_dtype(1e8, 500.0))


def many_features(d: Draws) -> NamedTables:
    """There are so many columns that a product over them, or a determinant, can leave the range."""
    has_densities = not d.subject.has_bins and not d.subject.takes(curves.CURVE)
    if not (most_columns(d) and has_densities):
        return
    if d.limits.covariance:
        columns = d.limits.exact_columns
        sizes = [2 * columns] * (2 if d.subject.has("classes") else 1)
        # The determinant is about the unit to the power 2D, which is to overflow a float64.
        table = d.table(columns, sizes, gap=0.2).scaled(
            d.by_dtype(1e9 if columns == 20 else 1e21, 1e3)
        )
    elif d.has_reals:
        columns = 200 if d.limits.columns == MANY else d.limits.columns - 1
        table = d.table(columns, (5, 6), gap=0.1, correlation=0).scaled(1 if d.windows else 30)
        if "bandwidth" in d.plan.varied and not d.windows:
            table = table.using(bandwidth=30.0)
    else:
        columns = 400 if d.subject.column_kind == "count" else 1200  # a word is far less likely
        table = d.table(columns, (4, 5), gap=0.1, correlation=0)
    table = replace(table, queries=table.queries[:2], large=not d.limits.covariance)
    yield f"{len(table.kinds)}-columns", table
    for count in dict.fromkeys((_ROUND_WIDTHS[-1], most_columns(d))):
        if columns_in_range(d) < count <= most_columns(d):
            yield f"{count}-columns", wide(d, count)


def _on_each_axis(d: Draws) -> NamedTables:
    """Yield a table that is large on each axis that the subject has."""
    if d.subject.has("rows"):
        yield "many-rows", replace(_long(d), asked=8 if d.counts_rows else 3, marks={})
        if "batches" in d.plan.varied:
            table = d.table(2, (14, 19, 11))
            yield "in-batches", table.using(batches=[len(table.X) - 19, 12, 7])
    if d.subject.has("queries"):
        yield "many-queries", _with_queries(d, MANY)
    if count := most_columns(d):
        yield "many-columns", wide(d, min(count, 37) if d.limits.covariance else count, 3)
    if d.subject.is_classifier and _has_any_classes(d):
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
    is_free = d.subject.has("columns") and not d.plan.fixed_size("columns")
    return d.limits.columns if is_free else 0


def columns_in_range(d: Draws) -> int:
    """Return the width up to which plain products and determinants stay in the type's range."""
    in_range = d.plan.dtype.name == "float64" or not d.limits.products
    return most_columns(d) if in_range else min(_NARROW_COLUMNS, most_columns(d))


def wide(d: Draws, columns: int, queries: int = 0) -> DrawnTable:
    """Return a table in units that keep both its determinant and its density in range."""
    if rows := d.limits.rows_per_column * columns:
        sizes = [rows, rows + 9]
    else:
        sizes = [14, 17] if d.subject.has("queries") else [3, 4]
    table = replace(wide_table(d, columns, sizes, {}), large=True)
    if d.counts_rows:
        return replace(table, asked=8)
    return with_close_calls(d, table, queries or (8 if d.plan.output == "label" else 3))


def wide_table(d: Draws, columns: int, sizes: Sequence[int], options: Options) -> DrawnTable:
    """Return a table whose classes differ mostly in its first and last columns, and one between."""
    marked = d.places(columns)
    table = d.table(columns, sizes, gap=0.1, correlation=0.1, marked=marked, options=options)
    # Without a marked column, a search must find other neighbours.
    units = [0.6] * columns
    for j in marked if d.subject.is_search else ():
        units[j] = math.isqrt(columns) / 3
    table = table.mapped(lambda x, j: to_digits(x * units[j], 4))
    if "count" in table.kinds:  # short documents
        kept = 0.06 if columns > _NARROW_COLUMNS else 0.1
        for row in table.X + table.queries:
            row[:] = [n + 1 if j in marked else n * (d.random() < kept) for j, n in enumerate(row)]
    if d.subject.is_search:
        table = replace(table, queries=d.recombined(table.X, 24))
    return replace(table, marks={"columns": marked})


def _has_any_classes(d: Draws) -> bool:
    """Tell whether a table of one column may have any number of classes."""
    is_fixed = d.plan.fixed_size("classes") or d.plan.fixed_size("columns")
    return d.subject.has("classes") and not is_fixed


def _long(d: Draws) -> DrawnTable:
    """The first rows take the classes in turn, so that a short start of the table can be fitted."""
    N = d.limits.rows
    sizes = _CLASS_SIZES if d.subject.is_classifier else (N - N * 2 // 5, N * 2 // 5)
    table, seen = d.table(3, sizes), Counter[int]()
    turns = []
    for c in table.y:
        seen[c] += 1
        turns.append(min(seen[c], 30))
    table = _ending_in_last_class(table.in_order(sorted(range(len(turns)), key=turns.__getitem__)))
    return replace(_asking_for_marked_rows(d, table), large=True)


def _asking_for_marked_rows(d: Draws, table: DrawnTable) -> DrawnTable:
    """Where rows are counted, the first, the last and one between must each decide an answer."""
    if not d.counts_rows:
        return table
    marked = d.places(len(table.X))
    near = [x for n in marked for x in _near(d, table.X[n], _NEAR_EACH_MARK)]
    return replace(table, queries=table.queries + near, marks={"rows": marked})


def _near(d: Draws, row: list[float], count: int) -> list[list[float]]:
    """Return queries around a row, each a little farther from it than the one before."""
    reaches = (0.02 * (i + 1) for i in range(count))
    return [
        [to_digits(x + reach * d.normal() * d.unit(j), 7) for j, x in enumerate(row)]
        for reach in reaches
    ]


def _repeated(d: Draws, sizes: tuple[int, ...]) -> DrawnTable:
    """Return a short table, with runs of its rows added until the classes have these sizes.

    The runs end with the most extreme row. In a search they are far away instead, and come first.
    """
    table = with_close_calls(d, d.table(2, (13, 11)), 16 if d.plan.output == "label" else 4)
    runs = []
    for c, own in enumerate(table.classes):
        lacking = sizes[c % len(sizes)] - len(own)
        shared = lacking if d.has_reals else lacking % 2**16  # then one count is beyond 16 bits
        ends = [0, *sorted(d.choice(range(shared)) for _ in own[1:]), lacking]
        runs += [(row, c, b - a) for row, a, b in zip(own, ends, ends[1:])]
    runs.sort(key=lambda run: math.fsum(run[0]))
    if d.subject.is_search:
        runs = [([x + 20 for x in row], c, count) for row, c, count in runs]
    X = [row for row, _, count in runs for _ in range(count)]
    y = [c for _, c, count in runs for _ in range(count)]
    X, y = (X + table.X, y + table.y) if d.subject.is_search else (table.X + X, table.y + y)
    table = replace(table, X=X, y=y, large=True)
    return replace(table, queries=_near(d, X[-1], 4) + table.queries) if d.counts_rows else table


def _ending_in_last_class(table: DrawnTable) -> DrawnTable:
    last = max(range(len(table.y)), key=lambda i: (table.y[i], i))
    return table.in_order([*range(last), *range(last + 1, len(table.y)), last])


def _with_queries(d: Draws, count: int, classes: int = 3) -> DrawnTable:
    table = d.table(2 if d.has_reals else 6, (8, 10, 9)[:classes], gap=0.4)
    queries = [d.query(table) for _ in range(_DISTINCT + 10)]
    return replace(table, queries=queries, large=True, asked=_DISTINCT, batch=count)


def _with_classes(d: Draws, count: int) -> DrawnTable:
    """Each class has three rows. The first, the last and one between have more, and the queries."""
    marked = d.places(count)
    sizes = [24 if c in marked else 3 for c in range(count)]
    table = d.table(1 if d.has_reals else 3, sizes, gap=0.3)
    classes = table.classes
    if not d.has_reals:
        queries = [x for c in marked for x in classes[c][:3]]
        return replace(table, queries=queries, large=True, asked=len(queries))
    centres = dict(zip(marked[::-1], (1.5, -1.5, 0.0)))
    for c, own in enumerate(classes):
        centre, spread = centres.get(c, d.uniform(-1, 0.9)), d.uniform(0.8, 1.2)
        for i, row in enumerate(own):
            row[0] = to_digits((centre + spread * (i % 3 - 1) + 0.05 * d.normal()) * d.unit(0), 5)
    queries = [[to_digits(x * d.unit(0), 5)] for x in (1.55, 2.45, -2.45, 0.02, 1.2, -1.45)]
    return replace(table, queries=queries, large=True, asked=len(queries))


ORDINARY = by_name(
    many_rows, many_queries, many_columns, many_classes, large_counts, round_sizes, huge
)
HARD = by_name(large_offset, many_features)
