"""From a problem to what a candidate must return.

Most right results lie within the floor of the answer. So the sensitivity, which costs three more
answers, is worked out only for a result that does not.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from ...errors import BayesRefError, SingularCovarianceError
from ..problem import Problem
from ..values import parts
from .answers import answer_to, folded, is_singular, needs_model
from .expectation import Expectation, merely_sane, shortened, within
from .sensitivity import least_tolerance, sensitivity_of
from .ties import Answers, with_ties


class Truth:
    """An expectation that is settled, as one in a vectors file is."""

    def __init__(self, expectation: Expectation) -> None:
        self._expectation = expectation

    def at_floor(self, output: str | None) -> Expectation:
        """Return an expectation that is quick to find, and that only right results meet."""
        return self.in_full(output)

    def in_full(self, output: str | None) -> Expectation:
        """Return the expectation that every right result meets, for this kind of output."""
        return self._expectation


REFUSAL = Truth(Expectation("refuse"))


class WorkedTruth(Truth):
    """A problem's answers. The case may ask its queries again and again, in a given ``order``."""

    def __init__(
        self, problem: Problem, answers: Answers, order: Sequence[int] | None = None
    ) -> None:
        self.problem, self.answers, self.order = problem, answers, order
        self._found: dict[tuple[str | None, float], Expectation] = {}

    def at_floor(self, output: str | None) -> Expectation:
        return self._expectation_for(output, self.answers.sensitivity or 0.0)

    def in_full(self, output: str | None) -> Expectation:
        return self._expectation_for(output, self._sensitivity)

    @cached_property
    def _sensitivity(self) -> float:
        answer, _, known = self.answers
        return sensitivity_of(self.problem, answer) if known is None else known

    def _expectation_for(self, output: str | None, sensitivity: float) -> Expectation:
        problem, (answer, others, _) = replace(self.problem, output=output), self.answers
        limit = problem.dtype.meaningless
        needed = max(least_tolerance(problem), problem.dtype.margin * sensitivity)
        relative = shortened(min(needed, limit))
        if (output, relative) not in self._found:
            found = within(problem, relative, answer, others)
            if self.order is not None:
                found = found.of_queries(self.order)
            self._found[output, relative] = found
        found = self._found[output, relative]
        return merely_sane(found) if needed >= limit else replace(found, sensitivity=sensitivity)


def truth_of(problem: Problem, sensitivity: float | None = None) -> Truth:
    """Work out the answer, which every query must have. Give the sensitivity if it is known."""
    distinct = folded(problem)
    if not needs_model(distinct) and is_singular(distinct):  # a model finds that out as it answers
        return REFUSAL
    try:
        answers = with_ties(distinct, answer_to(distinct))
    except SingularCovarianceError:
        return REFUSAL
    if None in parts(answers.answer):
        raise BayesRefError("a query has no sure answer")
    if sensitivity is not None:
        answers = answers._replace(sensitivity=sensitivity)
    return WorkedTruth(problem, answers)
