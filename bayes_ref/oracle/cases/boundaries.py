"""Queries just inside a decision's region, where a small error changes the label."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import cycle, islice
from typing import TypeVar, cast

from ...fits.names import MODELS
from ..problem import Problem
from ..subjects.models import log_posteriors
from ..truth.expectation import decision_scores
from ..truth.sensitivity import least_tolerance
from ..values import Leaf, numbers, to_digits
from .draws import DrawnTable, Draws

Cell = TypeVar("Cell", bound=Leaf)

# A search halves its line to a billionth, and then tries as many changes of one discrete cell.
_HALVINGS, _CHANGES = 30, 30
# A label's score must lead by several tolerances, so that no other label is right, and by far
# more than the last halving moves it.
TOLERANCES_OF_LEAD, LEAST_LEAD = 5, 1e-6
_MILD_LEAD = 1.5  # odds of about 4 to 1, at which neither posterior is near 0 or 1


def close_calls(
    problem: Problem,
    points: Sequence[list[Cell]],
    count: int,
    *,
    real: Sequence[bool],
    margin: float,
    random: Callable[[], float],
) -> list[list[Cell]]:
    """Return queries on both sides of the boundaries between the points, if there are any.

    Each one's decision wins by little more than ``margin``. Columns that are ``real`` move along
    a line, and the others take the points' own values.
    """
    options = {name: problem.option(name) for name in problem.subject.defaults}
    model = problem.model or MODELS[problem.subject.name].fit(problem.X, problem.y, **options)
    score = decision_scores(problem)
    discrete = [j for j, is_real in enumerate(real) if not is_real]

    def scores(x: list[Cell]) -> list[float]:
        (found,) = log_posteriors(model, [x])
        return list(score(found)) if found else []

    def lead_at(x: list[Cell], decision: int) -> float:
        found = scores(x)
        return found.pop(decision) - max(found) if found else -math.inf

    def approach(a: list[Cell], decision: int, b: list[Cell]) -> list[Cell]:
        """Halve the way from a to b. Then change single cells, where a line cannot get close."""
        best, lead, low, high = a, lead_at(a, decision), 0.0, 1.0
        halvings = _HALVINGS if any(real) else len(a).bit_length()
        for step in range(halvings + _CHANGES * bool(discrete)):
            if lead < 2 * margin:
                break
            if step < halvings:
                x = _between(problem, real, a, b, middle := (low + high) / 2)
            else:
                j = discrete[int(random() * len(discrete))]
                other = points[int(random() * len(points))]
                x = [*best[:j], other[j], *best[j + 1 :]]
            if (found := lead_at(x, decision)) > margin:
                low = middle
                best, lead = (x, found) if found < lead else (best, lead)
            else:
                high = middle
        return best

    decided = [(x, s.index(max(s))) for x in points if (s := scores(x))]
    pairs = [
        pair
        for first, second in zip(decided, decided[1:])
        if first[1] != second[1]
        for pair in ((*first, second[0]), (*second, first[0]))
    ]
    enough = cycle(pairs) if discrete else pairs  # a second search changes other cells
    return [approach(*pair) for pair in islice(enough, count)]


def _between(
    problem: Problem, real: Sequence[bool], a: list[Cell], b: list[Cell], t: float
) -> list[Cell]:
    count = 15 if problem.model else 9
    cells = [
        to_digits(u + t * (v - u), count) if is_real else (v if j < t * len(a) else u)
        for j, (u, v, is_real) in enumerate(zip(numbers(a), numbers(b), real))
    ]
    return cast("list[Cell]", problem.dtype.rounded(cells))


def with_close_calls(d: Draws, table: DrawnTable, count: int) -> DrawnTable:
    """Give the table queries near its boundaries: very near for labels, and else merely mild."""
    if d.counts_rows or not d.subject.is_classifier:
        return replace(table, asked=count)
    problem = d.plan.problem({"X": table.X, "y": table.y, "queries": table.X[:1]}, table.options)
    if d.plan.output == "label":
        margin = max(LEAST_LEAD, TOLERANCES_OF_LEAD * least_tolerance(problem))
    else:
        margin = _MILD_LEAD
    points = [table.X[-1], *table.X[: 4 * count]]
    real = [kind == "gaussian" for kind in table.kinds]
    queries = close_calls(problem, points, count, real=real, margin=margin, random=d.random)
    return replace(table, queries=queries + table.queries, asked=count)
