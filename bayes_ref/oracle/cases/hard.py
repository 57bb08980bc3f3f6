"""Cases that have a right answer, which the textbook route may lose. A docstring is the hint."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import partial
from operator import mul

from ...formulas import domains
from ..values import to_digits
from . import edges, matrices
from .draws import DrawnTable, Draws, NamedTables, by_name
from .tables import in_small_units, nearly_collinear, with_zero_counts


def large_offset(d: Draws) -> NamedTables:
    """The data lie far from zero, compared with their spread."""
    for offset in d.by_dtype((1e6, 1e9), (500.0,)) if d.has_reals else ():
        yield f"{offset:.0e}", d.shifted(d.table(), offset)


def small_units(d: Draws) -> NamedTables:
    """The data are in very small units."""
    for unit in d.by_dtype((1e-3, 1e-12), (1e-3, 1e-6)) if d.has_reals else ():
        yield f"{unit:.0e}", in_small_units(d, d.table(2, (9, 12)), unit)


def mixed_units(d: Draws) -> NamedTables:
    """One column is in far larger units than the others."""
    if d.has_reals and d.subject.has("columns"):
        unit, table = d.by_dtype(1e6, 1e4), d.table(3, (12, 14))
        first = table.kinds.index("gaussian")
        yield f"{unit:.0e}", table.mapped(lambda x, j: to_digits(x * unit, 12) if j == first else x)


def far_query(d: Draws) -> NamedTables:
    """A query lies far from the data, so that its densities or probabilities are tiny."""
    if d.subject.column_kind == "count":
        table = d.table(4)
        yield "long-document", replace(table, queries=[[300 * n for n in x] for x in table.queries])
    if d.subject.takes(domains.LIKELIHOOD):
        tiny = d.by_dtype(1e-200, 1e-25)
        yield "tiny-likelihoods", replace(d.table(), factors={domains.LIKELIHOOD: tiny})
    has_point = any(own.axes[:1] != ("rows",) for own in d.subject.arguments.values())
    if not (d.has_reals and has_point):
        return
    for name, reach, gap in ("tail", 12, 2), ("underflow", 70, 6):
        table = d.table(2, (9, 12), gap=gap)
        away = [
            _moved(d, table, x, [reach * d.choice([-1, 1]) * d.uniform(0.7, 1.3) for _ in x])
            for x in table.queries
        ]
        if "covariances" in d.subject.arguments:  # a mixture's rows are its queries
            table = replace(table, X=[*table.X, away[0]], y=[*table.y, 0])
        yield name, replace(table, queries=away)
    if d.subject.has("queries"):
        yield "beside-near-ones", replace(table, queries=[*table.queries[:2], away[0]])
    if "bandwidth" in d.subject.defaults and not d.windows:
        yield "between-clumps", _clumps(d)
    if d.subject.has("queries") and not d.subject.is_search:
        yield "remote", _remote(d)


def far_class(d: Draws) -> NamedTables:
    """One class lies far from the rest."""
    if d.has_reals and (d.subject.has("classes") or "bandwidth" in d.subject.defaults):
        for name, far in ("first", 0), ("last", (d.plan.fixed_size("classes") or 3) - 1):
            table = d.table()
            moved = d.shifted(table, d.by_dtype(1e6, 300.0))
            X = [b if c == far else a for a, b, c in zip(table.X, moved.X, table.y)]
            yield name, replace(table, X=X)


def near_collinear(d: Draws) -> NamedTables:
    """One column nearly repeats another."""
    if d.limits.covariance:
        yield d.by_dtype("1e-05", "1e-02"), nearly_collinear(d, d.table(2, (10, 13)))


def truly_singular(d: Draws) -> NamedTables:
    """No density or inverse exists, in any units, and the right answer is to raise."""
    subject, on_a_line = d.subject, d.limits.covariance
    square = (domains.COVARIANCE, domains.SQUARE)
    if given := [name for name, own in subject.arguments.items() if own.domain in square]:
        yield "matrix", replace(d.table(3), changes=dict.fromkeys(given, matrices.singular))
    # The nearest mean needs no variance.
    has_variance = "ddof" in subject.defaults and (on_a_line or "metric" not in subject.defaults)
    if d.settings.has_variance_floor or not (has_variance and subject.has("queries")):
        return
    for unit in (1.0, math.ldexp(1, 50)) if on_a_line and not d.plan.dtype.is_16_bit else (1.0,):
        table = d.table(2, (5, 6)).mapped(partial(_whole_multiple, unit))
        for row, c in zip(table.X, table.y):
            if subject.is_pooled and not on_a_line:
                row[:] = [c + 0.5] * len(row)
            elif on_a_line and (c == 0 or subject.is_pooled or not subject.is_classifier):
                row[1] = 3 * row[0]  # exact in any type
            elif c == 0 and not on_a_line and d.has_reals:
                row[table.kinds.index("gaussian")] = 0.5
        yield f"{unit:.0e}", table


def zero_counts(d: Draws) -> NamedTables:
    """With no smoothing a probability is 0, and 0·ln 0 must count as 0."""
    table = _discrete_table(d)
    if set(table.kinds) != {"gaussian"}:
        yield "unsmoothed", with_zero_counts(d, d.covered(table.using(smoothing=0)))


def new_category(d: Draws) -> NamedTables:
    """A value that no class has seen tells nothing, and counts as missing."""
    table = _discrete_table(d)
    if "categorical" in table.kinds:
        j = table.kinds.index("categorical")
        queries = [[*x[:j], 99, *x[j + 1 :]] for x in table.queries]
        yield "one-column", replace(table, queries=queries)


def tiny_weights(d: Draws) -> NamedTables:
    """The weights are far below 1."""
    if "weights" in d.subject.defaults and d.plan.dtype.tiny < 1e-20:  # a weight's square must fit
        table = d.table()
        yield "1e-10", table.using(weights=[d.choice([1e-10, 2e-10, 3e-10]) for _ in table.X])


def zero_weights(d: Draws) -> NamedTables:
    """Some rows have weight 0, and count as absent."""
    if "weights" in d.subject.defaults:
        table = d.table()
        more = replace(table, X=table.X[:5] + table.X, y=table.y[-5:] + table.y)
        yield "five-rows", more.using(weights=[0.0] * 5 + [1.0] * len(table.X))


def zero_prior(d: Draws) -> NamedTables:
    """A class has prior 0, and so posterior 0."""
    if d.subject.is_classifier or "priors" in d.subject.arguments:
        others = d.probabilities((d.plan.fixed_size("classes") or 3) - 1)
        yield "first", d.table().using(priors=[0.0, *others])


def integer_input(d: Draws) -> NamedTables:
    """Whole numbers are given as integers, where floats are usual."""
    if d.has_reals:
        table = d.table(2, (11, 14)).scaled(4)
        whole = replace(table.mapped(lambda x, j: round(x)), integers=True)
        yield "all", whole
        if "queries" in d.subject.arguments:
            yield "queries", replace(table, queries=whole.queries)


def overflow(d: Draws) -> NamedTables:
    """The values or their powers are near the ends of the type's range."""
    if "p" in d.subject.defaults:
        order = d.plan.fixed.get("p", 100)
        yield "large-p", d.table(3).using(p=order).scaled(1e4)
        yield "large-p-small-values", d.table(3).using(p=order).scaled(1e-5)
    if not d.subject.has("rows") and ("p" in d.subject.defaults or d.subject.takes(domains.ORDER)):
        yield "huge-values", d.table(3).scaled(d.by_dtype(1e200, 1e30))
        yield "tiny-values", d.table(3).scaled(d.by_dtype(1e-200, 1e-30))
    if not (d.subject.takes(domains.REAL) or d.subject.accuracy):
        tiny = dict.fromkeys((domains.PROBABILITY, domains.NOT_NEGATIVE), d.by_dtype(1e-100, 1e-12))
        factors = {**tiny, domains.LOGARITHM: 1e6, domains.VARIANCE: 1e12, domains.POSITIVE: 20}
        yield "extreme-values", replace(d.table(), factors=factors)


def infinite_p(d: Draws) -> NamedTables:
    """With p = ∞ the distance is the largest difference."""
    if "p" in d.subject.defaults:
        yield "3-columns", d.table(3).using(p=math.inf)


def duplicates(d: Draws) -> NamedTables:
    """Rows repeat, within and across classes, and the queries are rows. Each copy counts."""
    if d.has_reals or d.subject.has("rows"):
        table = d.table(2, (7, 9))
        X = table.X[:4] * 3 + table.X
        y = table.y[:4] * 2 + table.y[-4:] + table.y
        yield "rows", replace(table, X=[list(row) for row in X], y=y, queries=table.X[:5])


def ties(d: Draws) -> NamedTables:
    """There are equal posteriors, equal distances, or rows on an edge."""
    if d.subject.has("classes") and (d.has_reals or d.subject.is_classifier):
        table = d.table(2, (9, 9))
        own = table.classes[0]
        classes = sorted(set(table.y))
        X = [list(row) for _ in classes for row in own]
        queries = table.queries if d.has_reals and not d.windows else own[:4]
        yield "twin-classes", replace(table, X=X, y=sorted(classes * len(own)), queries=queries)
    if d.subject.is_search or d.windows:
        for columns in 1, 2:
            table = d.table(columns, (12, 15))
            grid = table.mapped(lambda x, j: round(x / d.unit(j)) * float(d.unit(j)))
            yield f"{columns}-column-grid", replace(grid, queries=grid.queries + table.queries)
    yield from edges.exact_edges(d, in_order=True)


def empty_batch(d: Draws) -> NamedTables:
    """There are no queries, or one batch has no rows. The answer has a row for each query."""
    if d.subject.has("queries"):
        yield "no-queries", replace(d.table(), batch=0)
    if "batches" in d.plan.varied:
        table = d.table()
        yield "no-rows", table.using(batches=[len(table.X) - 9, 0, 9])


def one_row_class(d: Draws) -> NamedTables:
    """A class has one row, which is enough where the spread is pooled."""
    if d.subject.is_pooled:
        table = d.table()
        lone = table.y.index(1)
        yield "second", table.in_order([i for i, c in enumerate(table.y) if c != 1 or i == lone])


def fractional_counts(d: Draws) -> NamedTables:
    """The counts are not whole numbers, as with tf-idf."""
    if d.subject.column_kind == "count":
        idf = 0.375, 1.25, 0.75, 2.125
        yield "tf-idf", d.table(4).with_each_row(lambda row: list(map(mul, row, idf)))


def _discrete_table(d: Draws) -> DrawnTable:
    """Return a table, with discrete columns if the plan allows any."""
    if "kinds" in d.plan.varied:
        return d.table(3, (12, 14), options={"kinds": ["categorical", "gaussian", "bernoulli"]})
    return d.table(3, (12, 14))


def _whole_multiple(unit: float, x: float, column: int) -> float:
    return round(8 * x) * unit


def _moved(d: Draws, table: DrawnTable, x: list[float], steps: list[float]) -> list[float]:
    return [
        to_digits(v + step * d.unit(j), 5) if kind == "gaussian" else v
        for j, (v, step, kind) in enumerate(zip(x, steps, table.kinds))
    ]


def _clumps(d: Draws) -> DrawnTable:
    """Tight clumps with gaps between them, where a tree's bounds cancel."""
    table = d.table(2, (30, 30, 30))
    zero = [0.0] * len(table.kinds)
    corners = [[0.0, 10.0], [20.0, 0.0], [0.0, 20.0]]
    X = [_moved(d, table, zero, corners[c % 3] * len(zero)) for c in table.y]
    queries = [_moved(d, table, zero, [d.uniform(9, 14) for _ in zero]) for _ in range(6)]
    return replace(table, X=X, queries=queries)


def _remote(d: Draws) -> DrawnTable:
    """Classes alike in the first real column, and a query very far along it."""
    table = d.table(2, (8, 8))
    first = table.kinds.index("gaussian")
    own = table.classes[0]
    classes = sorted(set(table.y))
    steps = [float(j != first) for j in range(len(table.kinds))]
    X = [_moved(d, table, row, [c * s for s in steps]) for row in own for c in classes]
    query = _moved(d, table, own[0], [d.by_dtype(3e8, 1e5) * (1 - s) for s in steps])
    y = classes * len(own)
    only_sane = math.inf if d.subject.is_classifier else None  # every digit of the odds may cancel
    return replace(table, X=X, y=y, queries=[query], sensitivity=only_sane)


FAMILIES = by_name(
    *(large_offset, small_units, mixed_units, far_query, far_class, near_collinear),
    *(truly_singular, zero_counts, new_category, tiny_weights, zero_weights, zero_prior),
    *(integer_input, overflow, infinite_p, duplicates, ties),
    *(empty_batch, one_row_class, fractional_counts),
)
# These have no one right answer. Ours is a policy, and another library may have its own.
POLICIES = ("truly-singular", "zero-counts", "new-category", "empty-batch")
