"""One input with its right answer, and a set of those."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..problem import Problem
from ..truth import Truth
from ..truth.expectation import Expectation
from ..values import Options, Value, copied


@dataclass(frozen=True, repr=False)
class Case:
    """One input and its right answer. Give it to ``assert_agrees`` in place of a subject.

    Failing a ``hard`` case makes a candidate fragile, and failing any other makes it wrong. A case
    that joins several choices has several ``families``, and its id starts with the first.
    """

    families: tuple[str, ...]
    name: str
    hard: bool
    problem: Problem
    truth: Truth = field(compare=False)

    def copy(self) -> Case:
        """Return a case that shares no list with this one, so that it may be changed."""
        inputs = {name: copied(value) for name, value in self.inputs.items()}
        options = {name: copied(value) for name, value in self.options.items()}
        return replace(self, problem=replace(self.problem, inputs=inputs, options=options))

    @property
    def family(self) -> str:
        return self.families[0]

    @property
    def subject(self) -> str:
        return self.problem.subject.name

    @property
    def inputs(self) -> Options:
        """The candidate's arguments by name, in order."""
        return self.problem.inputs

    @property
    def options(self) -> Options:
        """The truth's options, where they were fixed or varied."""
        return self.problem.options

    @property
    def expectation(self) -> Expectation:
        return self.truth.in_full(self.problem.output)

    @property
    def expected(self) -> Value:
        """The right output, or None if the right thing is to raise."""
        return copied(self.truth.at_floor(self.problem.output).expected)

    @property
    def tolerance(self) -> Value:
        """The absolute tolerance of each expected number, or None if there is no such thing."""
        return copied(self.expectation.tolerance)

    @property
    def __name__(self) -> str:  # pytest takes it for the test's id
        return f"{self.family}/{self.name}"

    def __repr__(self) -> str:
        return f"<{self.subject} case {self.__name__}>"


class Suite(NamedTuple):
    """Some cases, and why each other family that applies to the subject has none."""

    cases: list[Case]
    not_run: dict[str, str]


def joined(*suites: Suite) -> Suite:
    """Return all the cases, and the reasons of the families that have none in any suite."""
    cases = [case for suite in suites for case in suite.cases]
    made = {family for case in cases for family in case.families}
    reasons = {family: why for suite in suites for family, why in suite.not_run.items()}
    return Suite(cases, {family: why for family, why in reasons.items() if family not in made})
