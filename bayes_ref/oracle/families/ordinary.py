"""Well-conditioned cases, which any sound method passes. A docstring says what a family tests.

A family that is named for an option is drawn only for the subjects that have the option.
"""

from __future__ import annotations

from dataclasses import replace

from ...errors import BayesRefError
from . import edges
from .boundaries import with_close_calls
from .draws import DrawnTable, Draws, NamedTables


def shapes(d: Draws) -> NamedTables:
    """Several numbers of columns and of classes."""
    yield "1-column", d.table(1, (7, 9))
    yield "2-columns", d.table(2, (10, 10, 10))
    yield "3-columns", d.table(3, (12, 14, 13, 15), gap=0.4)
    yield "5-columns", d.table(5, (20, 24), gap=0.4)


def unbalanced(d: Draws) -> NamedTables:
    """Classes of very different sizes."""
    if d.subject.has("rows") or d.subject.has("classes"):
        yield "2-classes", d.table(3, (32, 11))
        yield "3-classes", d.table(2, (8, 26, 13))


def correlated(d: Draws) -> NamedTables:
    """Features that move together."""
    yield "2-columns", d.table(2, (14, 11, 17), correlation=0.85, gap=0.4)
    yield "4-columns", d.table(4, (22, 18), correlation=0.75, gap=0.3)


def rare_values(d: Draws) -> NamedTables:
    """Values that one class never has, so that smoothing decides."""
    if d.plan.settings.smoothing:
        table = d.table(3, (5, 7))
        if set(table.kinds) != {"gaussian"}:
            yield "few-rows", with_zero_counts(table)


def close_call(d: Draws) -> NamedTables:
    """Queries on both sides of a boundary, where a small error changes the label."""
    if d.subject.returns == "decision":
        yield from edges.beside_edges(d)
    if d.plan.output != "label" or d.counts_rows:
        return
    shapes = [(1, (6, 11)), (2, (8, 15, 11))] if d.has_reals else [(8, (4, 9)), (9, (9, 3, 6))]
    for columns, sizes in shapes:
        table = d.table(columns, sizes, gap=1 if d.has_reals else 0.6)
        yield f"{len(sizes)}-classes", with_close_calls(d, table, 32)


def on_edge(d: Draws) -> NamedTables:
    """A sample exactly on an edge, or an exact tie, in numbers that any type holds."""
    return edges.exact_edges(d, in_order=False)


def other_values(d: Draws) -> NamedTables:
    """More small cases for a formula, since each has only one answer and one value of a symbol."""
    for i in range(0 if d.subject.quick else 12):
        yield str(i + 1), d.table(1 + i % 3, (4, 6, 5)[: 2 + i % 2])


def repeats(d: Draws) -> NamedTables:
    """Calls that follow one of the same shape. Nothing may be kept from one call to the next."""
    first, other = (replace(d.table(3, (13, 11, 12)), asked=4) for _ in range(2))
    yield "first", first
    yield "again", first
    if d.subject.has("queries"):
        yield "other-queries", replace(first, queries=first.queries[::-1])
        yield "one-query", replace(first, asked=1)
    if d.subject.learns_classes:
        yield "other-labels", replace(first, y=[max(first.y) - c for c in first.y])
    yield "other-values", other


def row_order(d: Draws) -> NamedTables:
    """Rows sorted by class, or by their values. Their order must not matter."""
    if d.subject.has("rows"):
        table = d.table(2, (12, 9, 14))
        rows = range(len(table.X))
        yield "by-class", table.in_order(sorted(rows, key=lambda i: -table.y[i]))
        yield "by-value", table.in_order(sorted(rows, key=table.X.__getitem__))


def weights(d: Draws) -> NamedTables:
    """Weights are frequencies: 2 means the row twice."""
    table = d.table()
    yield "whole", table.using(weights=[d.choice([1.0, 1.0, 2.0, 3.0]) for _ in table.X])
    table = d.table(3, (14, 17))
    yield "fractional", table.using(weights=[round(d.uniform(0.5, 2.5), 2) for _ in table.X])


def priors(d: Draws) -> NamedTables:
    """Given priors replace the class frequencies, and change nothing else."""
    yield "2-classes", d.table(3, (12, 20), priors=d.probabilities(2))
    yield "3-classes", d.table(2, (9, 16, 12), priors=d.probabilities(3))


def smoothing(d: Draws) -> NamedTables:
    """Other smoothing counts."""
    for alpha in 0.5, 2.0:
        yield f"{alpha:g}", discrete_table(d).using(smoothing=alpha)


def ddof(d: Draws) -> NamedTables:
    """The unbiased divisor: Nₖ − 1 for a class, and N − M when pooled."""
    yield "1", d.table(ddof=1)


def regularization(d: Draws) -> NamedTables:
    """A fraction of each column's overall variance is added to the diagonal."""
    yield "0.125", d.table(regularization=0.125)


def k(d: Draws) -> NamedTables:
    """Other numbers of neighbours."""
    for count in (2 if d.subject.defaults["k"] == 1 else 1), 4, 9:
        yield str(count), d.table(k=count)


def p(d: Draws) -> NamedTables:
    """Other Minkowski orders."""
    for order in 1, 1.5, 3:
        yield str(order), d.table(3, p=order)


def bandwidth(d: Draws) -> NamedTables:
    """Other bandwidths: a Gaussian window's standard deviation, or a box's side."""
    for h in 0.625, 2.5:
        yield str(h), d.table(bandwidth=h)


def width(d: Draws) -> NamedTables:
    """Other bin widths."""
    for h in 0.625, 2.5:
        yield str(h), d.table(width=h)


def kinds(d: Draws) -> NamedTables:
    """Gaussian, categorical and binary columns side by side."""
    if not d.plan.columns:
        yield "2-kinds", d.table(2, kinds=["categorical", "gaussian"])
        yield "3-kinds", d.table(4, kinds=["gaussian", "bernoulli", "categorical", "gaussian"])


def loss(d: Draws) -> NamedTables:
    """The decision of least risk. A row of the loss is the truth, and a column the decision."""
    if d.plan.output != "label":
        raise BayesRefError('a loss changes only labels; say output="label"')
    for sizes in (12, 17), (10, 15, 12):
        table = d.table(2 if d.has_reals else 7, sizes, gap=0.8)
        table = table.using(loss=d.plan.settings.loss or d.loss(max(table.y) + 1))
        yield f"{len(sizes)}-classes", with_close_calls(d, table, 16)


def batches(d: Draws) -> NamedTables:
    """Rows fed in batches must give the answer of one batch, even if a batch lacks a class."""
    table = d.table(2, (14, 19, 11))
    N = len(table.X)
    yield "uneven", table.using(batches=[N - 19, 12, 7])
    yield "single-rows", table.using(batches=[N - 9, 1, 1, 6, 1])
    by_class = table.in_order(sorted(range(N), key=table.y.__getitem__))
    yield "by-class", by_class.using(batches=[9, N - 17, 8])


def missing(d: Draws) -> NamedTables:
    """A missing value is skipped, in fitting and in a query. It is not a zero."""
    yield "in-queries", replace(discrete_table(d), missing=("queries",)).using(missing=True)
    yield "in-rows", replace(discrete_table(d), missing=("X", "queries")).using(missing=True)


def discrete_table(d: Draws) -> DrawnTable:
    """Return a table, with discrete columns if the plan allows any."""
    if "kinds" in d.plan.varied:
        return d.table(3, (12, 14), kinds=["categorical", "gaussian", "bernoulli"])
    return d.table(3, (12, 14))


def with_zero_counts(table: DrawnTable) -> DrawnTable:
    """Return the table with class 0 always 0 in its last discrete column."""
    j = max(j for j, kind in enumerate(table.kinds) if kind != "gaussian")
    X = [[*row[:j], row[j] if c else 0, *row[j + 1 :]] for row, c in zip(table.X, table.y)]
    X[table.y.index(1)][j] = 1
    queries = [[*x[:j], i % 2, *x[j + 1 :]] for i, x in enumerate(table.queries)]
    return replace(table, X=X, queries=queries)


ORDINARY = (
    *(shapes, unbalanced, correlated, rare_values, close_call),
    *(on_edge, other_values, repeats, row_order),
    *(weights, priors, smoothing, ddof, regularization, k, p, bandwidth, width, kinds),
    *(loss, batches, missing),
)
