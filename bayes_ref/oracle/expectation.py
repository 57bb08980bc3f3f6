"""What a candidate must return: the truth, and a tolerance that the problem itself sets."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..errors import SingularCovarianceError
from ..numerics.arithmetic import INFINITY, exp
from ..numerics.precision import precise
from . import ties
from .nested import Nested, mapped
from .problem import Problem
from .reference import scales, solve
from .sensitivity import sensitivity

MARGIN = 100  # a sound method errs by less than this many times the sensitivity
MEANINGLESS = 0.1  # a tolerance from here on passes almost anything
SHORT_SUM = 25  # the floor grows in proportion to longer sums than this


class Alternative(NamedTuple):
    """Another right answer to one query."""

    query: int
    expected: Nested
    tolerance: Nested


@dataclass(frozen=True)
class Expectation:
    """One of four rules.

    "close":  each number is within ``tolerance`` of ``expected``, or of an alternative.
    "one-of": each label or row number is among those ``allowed`` in its place.
    "refuse": the data are singular, and the candidate must raise.
    "sane":   too sensitive to judge, but finite, and probabilities sum to 1.

    ``relative`` is the tolerance before it is multiplied by each number's scale.
    """

    rule: str
    expected: Nested = None
    tolerance: Nested = None
    alternatives: Sequence[Alternative] = ()
    allowed: Nested = None
    relative: float = 0.0


def expect(problem: Problem) -> Expectation:
    """Work out the truth and its sensitivity in 64 digits. Every query must have an answer."""
    with precise():
        try:
            answer, others, moved = answers(problem)
        except SingularCovarianceError:
            return Expectation("refuse")
        needed = MARGIN * (sensitivity(problem, answer) if moved is None else moved)
        relative = _short(max(floor(problem), min(needed, MEANINGLESS)))
        expectation = within(problem, relative, answer, others)
    return merely_sane(expectation) if max(needed, floor(problem)) >= MEANINGLESS else expectation


def merely_sane(expectation: Expectation) -> Expectation:
    return Expectation("sane", expectation.expected, relative=MEANINGLESS)


def floor(problem: Problem) -> float:
    """Return the least tolerance. It covers rounding in the work, and so grows with long sums."""
    terms: float = problem.width
    if "count" in problem.kinds:
        terms = max(terms, *(math.fsum(filter(None, x)) for x in problem.inputs["queries"]))
    return problem.floor * max(1, terms / SHORT_SUM)


def answers(problem: Problem) -> tuple[Nested, list[list[Nested]], float | None]:
    """Return the library's answer, every right answer where rows are counted, and the sensitivity.

    A query with no sure answer has None. So has a sensitivity that only trials can find.
    """
    answer = solve(problem)
    if problem.subject.name == "neighbors":
        return answer, [], 0.0
    if problem.subject.name == "knn":
        others, moved = ties.votes(problem), 0.0
    elif problem.has_windows:
        others, moved = ties.window_counts(problem)
    else:
        return answer, [], None
    return [own if found else None for own, found in zip(answer, others)], others, moved


def within(
    problem: Problem, relative: float, answer: Nested, others: Sequence[Nested] = ()
) -> Expectation:
    """Turn an answer into what the candidate returns, with a tolerance on each number."""
    if problem.subject.name == "neighbors":
        allowed = ties.allowed_neighbors(problem, problem.option("k"))
        return Expectation("one-of", answer, allowed=allowed, relative=relative)
    if problem.output == "label":
        tied = [
            sorted({c for row in rows for c in _likeliest(row, relative)})
            for rows in (others or [[row] for row in answer])
        ]
        labels = [_likeliest(row, 1e-15)[0] for row in answer]
        return Expectation("one-of", labels, allowed=tied, relative=relative)
    expected, tolerance = _numbers(problem, relative, answer)
    alternatives = [
        Alternative(i, *_numbers(problem, relative, other))
        for i, found in enumerate(others)
        if len(found) > 1
        for other in found
    ]
    close = Expectation("close", expected, tolerance, relative=relative)
    return replace(close, alternatives=[a for a in alternatives if a.expected != expected[a.query]])


def _numbers(problem: Problem, relative: float, answer: Nested) -> tuple[Nested, Nested]:
    def of_number(value: float, scale: float) -> float:
        if abs(value) == INFINITY:
            return 0.0
        return _short(relative * scale + 2 * problem.dtype.epsilon * abs(value))

    def of_probability(log_p: float, scale: float) -> float:
        most = min(log_p + relative * scale, max(log_p, 0) + 1)  # a variant's p can exceed 1
        spread = exp(most) - exp(log_p) if log_p > -INFINITY else 0
        return _short(spread + problem.dtype.tiny)

    sizes = scales(problem, answer)
    if problem.output == "proba":
        return mapped(lambda v: float(exp(v)), answer), mapped(of_probability, answer, sizes)
    return mapped(float, answer), mapped(of_number, answer, sizes)


def _likeliest(log_posteriors: list[float], relative: float) -> list[int]:
    top = max(log_posteriors)
    return [c for c, v in enumerate(log_posteriors) if v >= top - 2 * relative * max(1, -top)]


def _short(tolerance: float) -> float:
    return float(f"{float(tolerance):.2e}")
