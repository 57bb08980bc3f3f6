"""Arguments at which a formula's answer jumps: just beside such a place, or exactly on it."""

from __future__ import annotations

import decimal
import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from ...errors import BayesRefError
from ...formulas import domains
from ...numerics.precision import context, precise
from ..subjects import curves
from ..subjects.record import LABEL, Argument
from ..truth.answers import by_formula
from ..truth.sensitivity import jumps
from ..values import Options, Value, like, numbers
from .arguments import arguments, filled
from .draws import DrawnTable, Draws, NamedTables

# Lines to search for a change of decision, draws to search for an exact edge, and edges to keep.
_PAIRS, _DRAWS, _KEPT = 12, 80, 8

# Sums, products and quotients of powers of two are exact in any type, and often equal.
_GRIDS: dict[domains.Domain, list[float]] = {
    domains.REAL: [-1.0, -0.5, 0.0, 0.5, 1.0],
    domains.LOGARITHM: [-2.0, -1.0],
    domains.LOSS: [0.0, 1.0, 2.0],
    domains.VARIANCE: [0.25, 1.0, 4.0],
    domains.POSITIVE: [1.0, 2.0],
    domains.ORDER: [1.0],
    domains.SQUARE: [-1.0, 1.0, 2.0],
    domains.BINARY: [0, 1],
    domains.FREQUENCY: [0, 1, 2],
    LABEL: [0, 1],
}
_FRACTIONS = [0.25, 0.5, 1.0]


def beside_edges(d: Draws) -> NamedTables:
    """Yield arguments on both sides of a change of decision, on lines between random ones."""
    halvings = 3 if d.plan.dtype.is_16_bit else 8
    for pair in range(_PAIRS):
        table = d.table(2, (6, 9, 7)[: 2 + pair % 2])
        a, b = arguments(d, table), arguments(d, replace(table, queries=table.queries[1:]))
        with suppress(BayesRefError):
            start, low, step = _answer(d, a), 0.0, 1.0
            if start == _answer(d, _between(d, a, b, 1)):
                continue
            for _ in range(halvings):
                step /= 2
                low += step * (start == _answer(d, _between(d, a, b, low + step)))
            for side, t in ("before", max(0, low - step)), ("after", min(1, low + 2 * step)):
                yield f"{pair + 1}-{side}", replace(table, given=_between(d, a, b, t))


def exact_edges(d: Draws, in_order: bool) -> NamedTables:
    """Yield arguments on an edge or a tie, from which the answer follows with no rounding.

    A choice among labelled samples, or among any number of classes, goes to the first ``in_order``.
    The others are settled by a comparison that the formula writes out.
    """
    subject = d.subject
    if subject.takes_any_tie or any(map(subject.takes, curves.SHAPES)):
        return
    has_any_classes = subject.has("classes") and not d.plan.fixed_size("classes")
    goes_by_order = subject.takes(LABEL) or (subject.returns == "decision" and has_any_classes)
    if goes_by_order == in_order:
        for i, given in enumerate(islice(_on_edges(d), _KEPT)):
            yield f"exact-{i + 1}", DrawnTable([], [], [], [], given=given, sensitivity=0.0)


def _on_edges(d: Draws) -> Iterator[Options]:
    for i in range(_DRAWS):
        sizes = {"rows": 4, "columns": d.plan.fixed_size("columns") or 1 + i % 2, "classes": 2}
        sizes["decisions"] = sizes["classes"]
        given = {name: _on_grid(d, own, sizes) for name, own in d.subject.arguments.items()}
        with suppress(BayesRefError):
            if _is_exact(d, given) and jumps(d.plan.problem(given, {})):
                yield given


def _on_grid(d: Draws, argument: Argument, sizes: dict[str, int]) -> Value:
    shape = [sizes[axis] for axis in argument.axes]
    if argument.domain is domains.DISTRIBUTION:
        return filled(shape, lambda: 1 / shape[0])
    if argument.domain is domains.COVARIANCE:
        columns, variance = range(shape[0]), d.choice(_GRIDS[domains.VARIANCE])
        return [[variance * (i == j) for j in columns] for i in columns]
    grid = _GRIDS.get(argument.domain, _FRACTIONS)
    return filled(
        shape, lambda: math.ceil(d.choice(grid)) if argument.is_integer else d.choice(grid)
    )


def _is_exact(d: Draws, given: Options) -> bool:
    with precise():
        context().clear_flags()
        _answer(d, given)
        return not context().flags[decimal.Inexact]


def _answer(d: Draws, given: Options) -> Value:
    return by_formula(d.plan.problem(given, {}))


def _between(d: Draws, a: Options, b: Options, t: float) -> Options:
    """Move the real numbers from a towards b. Labels and integers stay."""

    def moved(u: float, v: float) -> float:
        return round(u + t * (v - u), 12) if isinstance(u, float) else u

    return {name: like(a[name], map(moved, numbers(a[name]), numbers(b[name]))) for name in a}
