"""Cut a failing input down to the few rows that still show the same fault."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..errors import BayesRefError, SingularCovarianceError
from ..numerics.precision import precise
from .candidate import Outcome
from .expectation import Expectation, answers, expect, merely_sane, within
from .judging import Mismatch, judge
from .nested import Nested, leaves
from .problem import Problem
from .subjects import PER_COLUMN

# The work allowed for one finding: so many tries, or so many input numbers over all tries.
_TRIES, _NUMBERS = 150, 40_000


class Failure(NamedTuple):
    problem: Problem
    expectation: Expectation
    outcome: Outcome
    mismatch: Mismatch


def shrink(failure: Failure, call: Callable[[Problem], Outcome]) -> Failure:
    """Search with the library's floats, which are quick, and confirm in 64 digits."""
    if failure.mismatch.kind == "broke":  # each try might wait for a time-out
        return failure
    search = _Search(failure, call)
    with precise(False):
        search.run()
    tried = search.path[:-5:-1] + search.path[-5::-4][:3]
    for problem, outcome in tried:
        expectation = expect(problem)
        if failure.expectation.rule == "sane":
            expectation = merely_sane(expectation)
        if expectation.rule == failure.expectation.rule:
            mismatch = judge(problem, expectation, outcome)
            if mismatch and mismatch.kind == failure.mismatch.kind:
                return Failure(problem, expectation, outcome, mismatch)
    return failure


class _Search:
    def __init__(self, failure: Failure, call: Callable[[Problem], Outcome]) -> None:
        self.failure, self.call = failure, call
        self.problem = failure.problem
        self.path: list[tuple[Problem, Outcome]] = []
        self.tries, self.numbers = _TRIES, _NUMBERS + 4 * failure.problem.size

    def run(self) -> None:
        query = self.failure.mismatch.query
        if query is not None:
            self.accepts(_with_queries(self.problem, [query]))
        if "queries" in self.problem.inputs:
            self.cut(lambda p: len(p.inputs["queries"]), _with_queries)
        for _ in range(2):
            if all(name in self.problem.varied for name in _per_column(self.problem)):
                self.cut(lambda p: p.width, _with_columns)
            for label in range(max(self.problem.inputs.get("y", [0])), -1, -1):
                others = [i for i, c in enumerate(self.problem.inputs.get("y", ())) if c != label]
                if others and len(others) < len(self.problem.inputs["y"]):
                    self.accepts(_with_rows(self.problem, others))
            if "X" in self.problem.inputs:
                self.cut(lambda p: len(p.inputs["X"]), _with_rows)

    def cut(
        self, count: Callable[[Problem], int], keeping: Callable[[Problem, list[int]], Problem]
    ) -> None:
        """Try leaving out halves, then quarters, and so on."""
        for step in _halvings(count(self.problem)):
            start = 0
            while start < count(self.problem) and self.tries > 0 and self.numbers > 0:
                kept = [i for i in range(count(self.problem)) if not start <= i < start + step]
                if not (kept and self.accepts(keeping(self.problem, kept))):
                    start += step

    def accepts(self, problem: Problem) -> bool:
        self.tries, self.numbers = self.tries - 1, self.numbers - problem.size
        expectation = self.rough_expectation(problem)
        if expectation is None:
            return False
        outcome, before = self.call(problem), self.failure.mismatch
        mismatch = judge(problem, expectation, outcome)
        if outcome.fault == "broke":
            self.tries = 0
        # The fault must stay plain, and not fade into rounding.
        if not mismatch or mismatch.kind != before.kind or mismatch.in_tail > before.in_tail:
            return False
        if mismatch.excess < min(math.sqrt(before.excess), 1e6):
            return False
        self.problem = problem
        self.path.append((problem, outcome))
        return True

    def rough_expectation(self, problem: Problem) -> Expectation | None:
        """Return None for a problem that asks something else than the original did."""
        before = self.failure.expectation
        sizes = Counter(problem.inputs.get("y") or [0] * len(problem.inputs.get("X", ())))
        if problem.subject.is_classifier and len(sizes) < 2:
            return None
        try:
            answer, others, _ = answers(problem)
        except SingularCovarianceError:
            enough = min(sizes.values(), default=math.inf) > problem.width
            return before if before.rule == "refuse" and enough else None
        except BayesRefError:
            return None
        if before.rule == "refuse" or None in leaves(answer):
            return None
        expectation = within(problem, before.relative, answer, others)
        return merely_sane(expectation) if before.rule == "sane" else expectation


def _halvings(count: int) -> Iterator[int]:
    while count > 1:
        count = (count + 1) // 2
        yield count


def _pick(values: Sequence[Nested], kept: list[int]) -> list[Nested]:
    return [values[i] for i in kept]


def _with_queries(problem: Problem, kept: list[int]) -> Problem:
    return problem.with_inputs(queries=_pick(problem.inputs["queries"], kept)).recoded()


def _with_rows(problem: Problem, kept: list[int]) -> Problem:
    if problem.option("weights") is not None:
        problem = problem.with_options(weights=_pick(problem.option("weights"), kept))
    rows = {
        name: _pick(problem.inputs[name], kept) for name in ("X", "y") if name in problem.inputs
    }
    return problem.with_inputs(**rows).recoded()


def _per_column(problem: Problem) -> list[str]:
    return [name for name in PER_COLUMN if isinstance(problem.option(name), list)]


def _with_columns(problem: Problem, kept: list[int]) -> Problem:
    def square(S: Nested) -> Nested:
        return [_pick(row, kept) for row in _pick(S, kept)]

    changes = {}
    for name, value in problem.inputs.items():
        if name in ("X", "queries", "means"):
            changes[name] = [_pick(row, kept) for row in value]
        elif name in ("a", "b", "mean1", "mean2"):
            changes[name] = _pick(value, kept)
        elif name.startswith("covariance"):
            changes[name] = list(map(square, value)) if name == "covariances" else square(value)
    options = {name: _pick(problem.option(name), kept) for name in _per_column(problem)}
    return problem.with_inputs(**changes).with_options(**options)
