"""What a candidate must return: an answer in its own form, with a tolerance on each number."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...numerics.arithmetic import INFINITY, Floats, exp, log, log_sum_exp
from ...numerics.precision import precise
from ..problem import Problem
from ..values import Leaf, Value, like, mapped, numbers, parts, to_digits
from . import ties
from .sensitivity import scales_of

_ONE_DIGIT = 0.1  # the relative error that leaves one digit right
_FLOAT_TIE = 1e-15  # scores within a few roundings of each other are tied, as a float sees them


class Alternative(NamedTuple):
    """Another right answer to one query."""

    query: int
    expected: Value
    tolerance: Value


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
    expected: Value = None
    tolerance: Value = None
    alternatives: tuple[Alternative, ...] = ()
    allowed: Value = None
    relative: float = 0.0
    sensitivity: float = field(default=0.0, compare=False)

    def of_queries(self, kept: Sequence[int]) -> Expectation:
        """Return the expectation for these queries, in this order."""
        expected, tolerance, allowed = (
            None if value is None else [parts(value)[i] for i in kept]
            for value in (self.expected, self.tolerance, self.allowed)
        )
        others = [
            other._replace(query=position)
            for other in self.alternatives
            for position, i in enumerate(kept)
            if i == other.query
        ]
        return replace(
            self,
            expected=expected,
            tolerance=tolerance,
            allowed=allowed,
            alternatives=tuple(others),
        )


def merely_sane(expectation: Expectation) -> Expectation:
    """Return what is still asked where rounding may leave less than one digit right."""
    return Expectation("sane", expectation.expected, relative=max(_ONE_DIGIT, expectation.relative))


@precise(False)
def within(
    problem: Problem, relative: float, answer: Value, others: Sequence[Sequence[Value]] = ()
) -> Expectation:
    """Turn an answer into what the candidate returns. ``others`` holds each query's right ones."""
    if problem.subject.returns == "rows":
        return Expectation(
            "one-of", answer, allowed=ties.allowed_neighbors(problem), relative=relative
        )
    if problem.subject.returns == "decision":
        return Expectation("one-of", answer, allowed=[answer], relative=relative)
    if problem.output == "label":
        return _labels(problem, relative, answer, others or [[row] for row in parts(answer)])
    expected, tolerance = _numbers(problem, relative, answer)
    alternatives = [
        Alternative(i, *_numbers(problem, relative, other))
        for i, found in enumerate(others)
        if len(found) > 1
        for other in found
    ]
    new = [other for other in alternatives if other.expected != parts(expected)[other.query]]
    return Expectation("close", expected, tolerance, tuple(new), relative=relative)


def _numbers(problem: Problem, relative: float, answer: Value) -> tuple[Value, Value]:
    epsilon, tiny = problem.dtype.epsilon, problem.dtype.tiny

    def of_number(value: float, scale: float) -> float:
        if abs(value) == INFINITY:
            return 0.0
        return shortened(relative * scale + 2 * epsilon * abs(value) + tiny * bool(value))

    def of_probability(log_p: float, scale: float) -> float:
        if log_p == -INFINITY:
            return shortened(tiny)
        growth = min(relative * scale, max(-log_p, 0) + 1)  # a variant's probability can exceed 1
        return shortened(exp(log_p + growth) * -math.expm1(-growth) + tiny)

    rounded = mapped(float, answer)
    values, sizes = numbers(rounded), scales_of(problem, rounded)
    if problem.output != "proba":
        return rounded, like(answer, map(of_number, values, sizes))
    with precise(not problem.large):  # so that a probability is rounded only once
        expected = mapped(lambda log_p: float(exp(log_p)), answer)
    return expected, like(answer, map(of_probability, values, sizes))


def _labels(
    problem: Problem, relative: float, answer: Value, others: Sequence[Sequence[Value]]
) -> Expectation:
    score = decision_scores(problem)

    def best(log_posteriors: Value, slack: float) -> list[int]:
        scores = score([float(v) for v in numbers(log_posteriors)])
        top = max(scores)
        return [
            i for i, v in enumerate(scores) if v == top or v >= top - 2 * slack * max(1, abs(top))
        ]

    def named(decisions: Sequence[int]) -> list[Leaf]:
        return [problem.model.decisions[i] if problem.model else i for i in decisions]

    tied = [sorted({i for row in found for i in best(row, relative)}) for found in others]
    first = named([best(row, _FLOAT_TIE)[0] for row in parts(answer)])
    return Expectation("one-of", first, allowed=list(map(named, tied)), relative=relative)


def decision_scores(problem: Problem) -> Callable[[Floats], Floats]:
    """Return the function from log posteriors to scores, of which the largest is the decision.

    Under a loss a score is −ln rᵢ. Taking its least entry from each row of λ changes no decision,
    and leaves sums of terms that have logarithms even where the posteriors underflow.
    """
    if not (loss := problem.settings.loss):
        return lambda log_posteriors: log_posteriors
    log_regrets = [[log(cost - min(row)) for cost in row] for row in loss]
    return lambda log_posteriors: [
        -log_sum_exp([log_cost + log_P for log_cost, log_P in zip(costs, log_posteriors)])
        for costs in zip(*log_regrets)
    ]


def shortened(tolerance: float) -> float:
    """Keep three digits, which is all that a tolerance needs in a report or a vectors file."""
    return to_digits(tolerance, 3)
