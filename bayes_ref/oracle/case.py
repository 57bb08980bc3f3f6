"""A named problem with its expectation."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import cast

from .expectation import Expectation
from .nested import Value
from .problem import Problem


@dataclass(frozen=True, repr=False)
class Case:
    """One input and its right answer. Give it to ``assert_agrees`` in place of a subject.

    Failing a ``hard`` case makes a candidate fragile, and failing any other makes it wrong.
    """

    family: str
    name: str
    hard: bool
    _problem: Problem
    _expectation: Expectation

    @property
    def subject(self) -> str:
        return self._problem.subject.name

    @property
    def inputs(self) -> Mapping[str, Value]:
        """The candidate's arguments by name, in order."""
        return self._problem.inputs

    @property
    def options(self) -> Mapping[str, Value]:
        """The reference's options, where they were fixed or varied."""
        return self._problem.options

    @property
    def expected(self) -> Value:
        """The right output, or None if the right thing is to raise."""
        return cast(Value, self._expectation.expected)

    @property
    def tolerance(self) -> Value:
        """The absolute tolerance of each expected number, or None if there is no such thing."""
        return cast(Value, self._expectation.tolerance)

    @property
    def __name__(self) -> str:  # pytest takes it for the test's id
        return f"{self.family}/{self.name}"

    def __repr__(self) -> str:
        return f"<{self.subject} case {self.__name__}>"
