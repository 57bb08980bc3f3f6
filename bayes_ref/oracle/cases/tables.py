"""The choices that concern a whole table: its values, its order, its labels and its options."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from ...errors import BayesRefError
from ..values import Value, normalised, to_digits
from .draws import DrawnTable, Draws
from .entries import OTHER, TINY, ordinal_loss, tiny

Step = Callable[[Draws, DrawnTable], DrawnTable]


class Way(NamedTuple):
    """A choice: its cases' family, options to draw the table under, and a step that follows."""

    family: str
    options: Mapping[str, Value] = {}
    step: Step = lambda d, table: table


def with_zero_counts(d: Draws, table: DrawnTable) -> DrawnTable:
    """Return the table with class 0 always 0 in its last discrete column, if it has one."""
    discrete = [j for j, kind in enumerate(table.kinds) if kind != "gaussian"]
    if not discrete:
        return table
    j = discrete[-1]
    X = [[*row[:j], row[j] if c else 0, *row[j + 1 :]] for row, c in zip(table.X, table.y)]
    X[table.y.index(1)][j] = 1
    queries = [[*x[:j], i % 2, *x[j + 1 :]] for i, x in enumerate(table.queries)]
    return replace(table, X=X, queries=queries)


def nearly_collinear(d: Draws, table: DrawnTable) -> DrawnTable:
    """Let the second column nearly repeat the first."""
    step = d.by_dtype(1e-5, 1e-2)
    return table.with_each_row(
        lambda x: [x[0], *(to_digits(x[0] + step * v, 13) for v in x[1:2]), *x[2:]]
    )


def in_small_units(d: Draws, table: DrawnTable, unit: float) -> DrawnTable:
    """Scale the real columns, and with them any width or origin that the cases vary."""
    lengths = {
        name: to_digits(unit * getattr(d.settings, name), 6)
        for name in ("bandwidth", "width", "origin")
        if name in d.plan.varied and not isinstance(getattr(d.settings, name), str)
    }
    return table.scaled(unit).using(**lengths)


def _graded(d: Draws, table: DrawnTable) -> DrawnTable:
    if table.large and d.settings.given_widths and not d.windows:
        raise BayesRefError("one bandwidth cannot suit such units, so no model may answer")
    units = d.graded_units(len(table.kinds))
    return table.mapped(lambda x, j: to_digits(x * units[j], 12))


def _with_zeros(d: Draws, table: DrawnTable) -> DrawnTable:
    """Put one 0 in each real column of the rows, and of the queries. More would make rows alike."""

    def zeroed(rows: list[list[float]]) -> list[list[float]]:
        is_real = [kind == "gaussian" for kind in table.kinds]
        return [
            [0.0 if i == j and is_real[j] else x for j, x in enumerate(row)]
            for i, row in enumerate(rows)
        ]

    return replace(table, X=zeroed(table.X), queries=zeroed(table.queries))


def _with_repeated_rows(d: Draws, table: DrawnTable) -> DrawnTable:
    """Some rows come again, not all under the same label, and some queries are rows."""
    copies = [list(row) for row in table.X[:3] * 2]
    y = [*table.y[:3], *table.y[-3:]][: len(copies)]
    queries = [*map(list, table.X[:2]), *table.queries]
    return replace(table, X=copies + table.X, y=y + table.y, queries=queries)


def _sorted_by(key: Callable[[DrawnTable, int], object]) -> Step:
    def step(d: Draws, table: DrawnTable) -> DrawnTable:
        keys = [key(table, i) for i in range(len(table.X))]
        return table.in_order(sorted(range(len(keys)), key=keys.__getitem__))  # type: ignore[arg-type]

    return step


def _option(name: str, draw: Callable[[Draws, DrawnTable], Value]) -> Step:
    return lambda d, table: table.using(**{name: draw(d, table)})


def _weights(*values: float) -> Step:
    return _option("weights", lambda d, table: [d.choice(values) for _ in table.X])


def _late_weights(d: Draws, table: DrawnTable) -> Value:
    """Return weights that are 1 throughout the first batch, if there are batches."""
    N = len(table.X)
    return [1.0 if 6 * n < 5 * N else d.choice((0.55, 1.85)) for n in range(N)]


def _with_absent_rows(d: Draws, table: DrawnTable) -> DrawnTable:
    """Add rows of weight 0, under other labels, which would change every estimate."""
    X, y = [list(row) for row in table.X[:3]], table.y[-3:]
    weights = [0.0] * len(X) + [1.0] * len(table.X)
    return replace(table, X=X + table.X, y=y + table.y).using(weights=weights)


def _priors(first: Callable[[Draws], float]) -> Step:
    """Return the step that gives one class this prior."""

    def draw(d: Draws, table: DrawnTable) -> Value:
        return d.shuffled(normalised([first(d), *d.probabilities(table.class_count - 1)]))

    return _option("priors", draw)


def _loss(diagonal: bool = False, further: int = 0) -> Step:
    return _option("loss", lambda d, t: d.loss(t.class_count, diagonal=diagonal, further=further))


def _batches(*parts: float) -> Step:
    """Return the step that cuts the rows into a first batch and batches of about these sizes.

    A size below 1 is a fraction of the rows.
    """

    def draw(d: Draws, table: DrawnTable) -> Value:
        N = table.kept_rows or len(table.X)
        later = [math.ceil(part * N) if part < 1 else int(part) for part in parts]
        while 3 * sum(later) > 2 * N:  # the first batch keeps a third
            later.pop()
        return [N - sum(later), *later]

    return _option("batches", draw)


def _missing(*names: str) -> Step:
    return lambda d, table: replace(table, missing=names).using(missing=True)


def _plain(option: str, *values: Value) -> dict[str, Way]:
    return {f"{value}": Way(option.replace("_", "-"), {option: value}) for value in values}


REAL_DATA = {
    "correlated": Way("correlated"),
    "negative": Way(OTHER, step=lambda d, table: d.shifted(table, -2)),
    "zeros": Way(OTHER, step=_with_zeros),
    "tiny": Way("small-units", step=lambda d, t: in_small_units(d, t, d.by_dtype(1e-12, 1e-6))),
    "graded": Way("mixed-units", step=_graded),
    "ill conditioned": Way("near-collinear", step=nearly_collinear),
}
DISCRETE_DATA = {"rare values": Way("rare-values", step=with_zero_counts)}
REPEATED_ROWS = {"repeated": Way("duplicates", step=_with_repeated_rows)}
ORDERS = {
    "by class": Way("row-order", step=_sorted_by(lambda table, i: table.y[i])),
    "last class first": Way("row-order", step=_sorted_by(lambda table, i: -table.y[i])),
    "by value": Way("row-order", step=_sorted_by(lambda table, i: table.X[i])),
}
LABELS = {
    "from 1": Way(OTHER, step=lambda d, table: replace(table, label=lambda c: c + 1)),
    "with gaps": Way(OTHER, step=lambda d, table: replace(table, label=lambda c: 3 * c + 2)),
}
# The steps are taken in this order. Priors are always a list.
OPTIONS: Mapping[str, Mapping[str, Way]] = {
    "weights": {
        "whole": Way("weights", step=_weights(1.0, 1.0, 2.0, 3.0)),
        "fractional": Way("weights", step=_weights(0.55, 0.9, 1.3, 1.85, 2.4)),
        "all the same": Way("weights", step=_weights(3.0)),
        "in the last rows": Way("weights", step=_option("weights", _late_weights)),
        "tiny": Way("tiny-weights", step=lambda d, t: _weights(tiny(d), 3 * tiny(d))(d, t)),
        "zero": Way("zero-weights", step=_with_absent_rows),
    },
    "priors": {
        "given": Way("priors", step=_option("priors", lambda d, t: d.probabilities(t.class_count))),
        "zero": Way("zero-prior", step=_priors(lambda d: 0.0)),
        "tiny": Way(TINY, step=_priors(tiny)),
    },
    "prior_smoothing": _plain("prior_smoothing", 2.5),
    "smoothing": {
        **_plain("smoothing", 0.5, 2.0),
        "0": Way("zero-counts", {"smoothing": 0}),
        "tiny": Way(TINY, step=_option("smoothing", lambda d, table: tiny(d))),
    },
    "ddof": _plain("ddof", 1),
    "regularization": _plain("regularization", 0.125),
    "variance_floor": _plain("variance_floor", 0.25),
    "relative_variance_floor": _plain("relative_variance_floor", 0.125),
    "k": {
        **_plain("k", 1, 2, 5),
        "most rows": Way("k", step=_option("k", lambda d, t: (t.kept_rows or len(t.X)) * 2 // 3)),
    },
    "p": {**_plain("p", 1, 1.5, 3), "infinite": Way("infinite-p", {"p": math.inf})},
    "metric": _plain("metric", "mahalanobis"),
    "kernel": _plain("kernel", "box"),
    "bandwidth": _plain("bandwidth", 0.625, 2.5),
    "width": _plain("width", 0.625, 2.5),
    "origin": _plain("origin", 0.3125, -1.75),
    "kinds": {"mixed": Way("kinds"), "discrete": Way("kinds")},
    "loss": {
        "square": Way("loss", step=_loss()),
        "a cost on the diagonal": Way("loss", step=_loss(diagonal=True)),
        "symmetric": Way("loss", step=_option("loss", lambda d, t: ordinal_loss(t.class_count))),
        "more decisions": Way("loss", step=_loss(further=1)),
    },
    "batches": {
        "uneven": Way("batches", step=_batches(0.35, 0.2)),
        "single rows": Way("batches", step=_batches(1, 1, 0.2, 1)),
    },
    "missing": {
        "in the queries": Way("missing", step=_missing("queries")),
        "in the rows": Way("missing", step=_missing("X", "queries")),
    },
}
