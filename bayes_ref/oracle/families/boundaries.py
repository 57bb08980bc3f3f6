"""Queries just inside a decision's region, where a small error changes the label."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from typing import Generic, TypeVar, cast

from ...numerics.arithmetic import Floats
from .. import models
from ..expectation import decision_scores, floor
from ..problem import Problem
from ..values import Leaf, numbers
from .draws import Draws, Table, digits

Cell = TypeVar("Cell", bound=Leaf)

_HALVINGS, _CHANGES = 30, 30


@dataclass
class Boundaries(Generic[Cell]):
    """A search among ``points`` for queries whose decision wins by little more than ``margin``.

    Columns that are ``real`` move along a line, and the others take the points' own values.
    """

    problem: Problem
    points: Sequence[list[Cell]]
    real: Sequence[bool]
    margin: float
    random: Callable[[], float]

    def __post_init__(self) -> None:
        self._model = models.classifier(self.problem)
        self._score = decision_scores(self.problem)

    def close_calls(self, count: int) -> list[list[Cell]]:
        """Return queries on both sides of the boundaries between the points, if there are any."""
        decided = [(x, s.index(max(s))) for x in self.points if (s := list(self._scores(x)))]
        pairs = [
            pair
            for first, second in zip(decided, decided[1:])
            if first[1] != second[1]
            for pair in ((*first, second[0]), (*second, first[0]))
        ]
        enough = pairs if all(self.real) else cycle(pairs)  # a second search changes other cells
        return [self._approach(*pair) for pair in islice(enough, count)]

    def _scores(self, x: list[Cell]) -> Floats:
        log_posteriors = models.log_posteriors(self._model, x)
        return self._score(log_posteriors) if log_posteriors else []

    def _lead(self, x: list[Cell], decision: int) -> float:
        scores = list(self._scores(x))
        return scores.pop(decision) - max(scores) if scores else -math.inf

    def _approach(self, a: list[Cell], decision: int, b: list[Cell]) -> list[Cell]:
        """Halve the way from a to b. Then change single cells, where a line cannot get close."""
        best, lead, low, high = a, self._lead(a, decision), 0.0, 1.0
        halvings = _HALVINGS if any(self.real) else len(a).bit_length()
        discrete = [j for j, is_real in enumerate(self.real) if not is_real]
        for step in range(halvings + _CHANGES * bool(discrete)):
            if lead < 2 * self.margin:
                break
            if step < halvings:
                x = self._between(a, b, middle := (low + high) / 2)
            else:
                j = discrete[int(self.random() * len(discrete))]
                other = self.points[int(self.random() * len(self.points))]
                x = [*best[:j], other[j], *best[j + 1 :]]
            if (found := self._lead(x, decision)) > self.margin:
                low = middle
                best, lead = (x, found) if found < lead else (best, lead)
            else:
                high = middle
        return best

    def _between(self, a: list[Cell], b: list[Cell], t: float) -> list[Cell]:
        count = 15 if self.problem.model else 9
        cells = [
            digits(u + t * (v - u), count) if is_real else (v if j < t * len(a) else u)
            for j, (u, v, is_real) in enumerate(zip(numbers(a), numbers(b), self.real))
        ]
        return cast("list[Cell]", self.problem.dtype.rounded(cells))


def with_close_calls(d: Draws, table: Table, count: int) -> Table:
    """Give the table queries near its boundaries: very near for labels, and else merely mild."""
    if d.counts_rows or not d.subject.is_classifier:
        return replace(table, asked=count)
    problem = d.plan.problem({"X": table.X, "y": table.y, "queries": table.X[:1]}, table.options)
    margin = max(1e-6, 5 * floor(problem)) if d.plan.output == "label" else 1.5
    points = [table.X[-1], *table.X[: 4 * count]]
    real = [kind == "gaussian" for kind in table.kinds]
    queries = Boundaries(problem, points, real, margin, d.random).close_calls(count)
    return replace(table, queries=queries + table.queries, asked=count)
