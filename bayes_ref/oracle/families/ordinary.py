"""Well-conditioned cases, which any sound method passes. A docstring says what a family tests."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ...classifiers.names import MODELS
from ...numerics.precision import precise
from .draws import Draws, Table, digits

Tables = Iterator[tuple[str, Table]]


def shapes(d: Draws) -> Tables:
    """Several numbers of columns and of classes."""
    yield "1-column", d.table(1, (7, 9))
    yield "2-columns", d.table(2, (10, 10, 10))
    yield "3-columns", d.table(3, (12, 14, 13, 15), gap=0.4)
    yield "5-columns", d.table(5, (20, 24), gap=0.4)


def unbalanced(d: Draws) -> Tables:
    """Classes of very different sizes."""
    if d.name not in ("minkowski", "chernoff-exponent"):
        yield "2-classes", d.table(3, (32, 11))
        yield "3-classes", d.table(2, (8, 26, 13))


def correlated(d: Draws) -> Tables:
    """Features that move together."""
    yield "2-columns", d.table(2, (14, 11, 17), correlation=0.85, gap=0.4)
    yield "4-columns", d.table(4, (22, 18), correlation=0.75, gap=0.3)


def rare_values(d: Draws) -> Tables:
    """Values that one class never has, so that smoothing decides."""
    if d.plan.option("smoothing"):
        table = d.table(3, (5, 7))
        if set(table.kinds) != {"gaussian"}:
            yield "few-rows", with_zero_counts(table)


def close_call(d: Draws) -> Tables:
    """Queries on both sides of a boundary, where a small error changes the label."""
    if d.plan.output != "label" or d.name == "knn" or d.windows:
        return
    for columns, sizes in (1, (6, 11)), (2, (8, 15, 11)):
        table = d.table(columns, sizes, gap=1)
        if set(table.kinds) == {"gaussian"}:
            yield f"{len(sizes)}-classes", replace(table, queries=_near_boundaries(d, table))


def weights(d: Draws) -> Tables:
    """Weights are frequencies: 2 means the row twice."""
    if "weights" in d.plan.subject.defaults:
        table = d.table()
        yield "whole", table.using(weights=[d.choice([1.0, 1.0, 2.0, 3.0]) for _ in table.X])
        table = d.table(3, (14, 17))
        yield "fractional", table.using(weights=[round(d.uniform(0.5, 2.5), 2) for _ in table.X])


def priors(d: Draws) -> Tables:
    """Given priors replace the class frequencies, and change nothing else."""
    if d.plan.subject.is_classifier:
        yield "2-classes", d.table(3, (12, 20), priors=d.shares(2))
        yield "3-classes", d.table(2, (9, 16, 12), priors=d.shares(3))


def smoothing(d: Draws) -> Tables:
    """Other smoothing counts."""
    for alpha in (0.5, 2.0) if "smoothing" in d.plan.subject.defaults else ():
        yield f"{alpha:g}", discrete_table(d).using(smoothing=alpha)


def ddof(d: Draws) -> Tables:
    """The unbiased divisor: Nₖ − 1 for a class, and N − M when pooled."""
    if "ddof" in d.plan.subject.defaults:
        yield "1", d.table(ddof=1)


def regularization(d: Draws) -> Tables:
    """A share of each column's overall variance is added to the diagonal."""
    if "regularization" in d.plan.subject.defaults:
        yield "0.125", d.table(regularization=0.125)


def k(d: Draws) -> Tables:
    """Other numbers of neighbours."""
    for count in {"knn": (1, 4, 9), "neighbors": (2, 4, 9)}.get(d.name, ()):
        yield str(count), d.table(k=count)


def p(d: Draws) -> Tables:
    """Other Minkowski orders."""
    for order in (1, 1.5, 3) if "p" in d.plan.subject.defaults else ():
        yield str(order), d.table(3, p=order)


def bandwidth(d: Draws) -> Tables:
    """Other bandwidths: a Gaussian window's standard deviation, or a box's side."""
    for h in (0.625, 2.5) if "bandwidth" in d.plan.subject.defaults else ():
        yield str(h), d.table(bandwidth=h)


def width(d: Draws) -> Tables:
    """Other bin widths."""
    for h in (0.625, 2.5) if "width" in d.plan.subject.defaults else ():
        yield str(h), d.table(width=h)


def kinds(d: Draws) -> Tables:
    """Gaussian, categorical and binary columns side by side."""
    if "kinds" in d.plan.subject.defaults and not d.plan.columns:
        yield "2-kinds", d.table(2, kinds=["categorical", "gaussian"])
        yield "3-kinds", d.table(4, kinds=["gaussian", "bernoulli", "categorical", "gaussian"])


def discrete_table(d: Draws) -> Table:
    """Return a table, with discrete columns if the plan allows any."""
    if "kinds" in d.plan.varied:
        return d.table(3, (12, 14), kinds=["categorical", "gaussian", "bernoulli"])
    return d.table(3, (12, 14))


def with_zero_counts(table: Table) -> Table:
    """Return the table with class 0 always 0 in its last discrete column."""
    j = max(j for j, kind in enumerate(table.kinds) if kind != "gaussian")
    X = [list(row) for row in table.X]
    for row, c in zip(X, table.y):
        row[j] = row[j] if c else 0
    X[table.y.index(1)][j] = 1
    queries = [[*x[:j], i % 2, *x[j + 1 :]] for i, x in enumerate(table.queries)]
    return replace(table, X=X, queries=queries)


def _near_boundaries(d: Draws, table: Table) -> list[list[float]]:
    """Halve the way between rows with different decisions, and return the ends."""
    found = []
    with precise():
        model = MODELS[d.name].fit(table.X, table.y, **d.plan.options)
        decided = list(zip(table.X, model.predict(table.X)))
        pairs = [(a, b, c) for (a, c), (b, other) in zip(decided, decided[1:]) if c != other]
        for a, b, label in pairs[:4]:
            for _ in range(d.by_dtype(20, 9)):
                middle = [digits((u + v) / 2, 9) for u, v in zip(a, b)]
                a, b = (middle, b) if model.decide(middle) == label else (a, middle)
            found += [a, b]
    return found or table.queries


ORDINARY = (
    *(shapes, unbalanced, correlated, rare_values, close_call),
    *(weights, priors, smoothing, ddof, regularization, k, p, bandwidth, width, kinds),
)
