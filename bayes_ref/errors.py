"""What the library raises, and how an error comes to say where it happened."""

from __future__ import annotations

import reprlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager


class BayesRefError(ValueError):
    """Input for which the formula is undefined. The message names the cause and a remedy.

    ``label``, ``row`` and ``column`` say where, when that is known. Rows and unnamed columns
    count from 0.
    """

    def __init__(
        self, problem: str, *, row: int | None = None, column: int | str | None = None
    ) -> None:
        super().__init__(problem)
        self.problem = problem
        self.label: object = None
        self.row = row
        self.column = column

    def __str__(self) -> str:
        places = {"class": self.label, "row": self.row, "column": self.column}
        where = ", ".join(f"{kind} {at!r}" for kind, at in places.items() if at is not None)
        return f"{where}: {self.problem}" if where else self.problem


class SingularCovarianceError(BayesRefError):
    """The data cannot tell a covariance from a singular one, or a variance from zero."""


class ImpossiblePointError(BayesRefError):
    """Every class has density zero at the point, so it has no posterior."""


class CollapsedComponentError(BayesRefError):
    """EM shrank a component onto too few points, where the likelihood has no maximum."""


class PrecisionError(BayesRefError):
    """A model was built on one side of ``with precise():`` and used on the other."""


class ConvergenceWarning(UserWarning):
    """A bounded loop ended before its result had settled."""


def show(value: object) -> str:
    """Return a short form of any value, for a message."""
    try:
        return reprlib.repr(value)
    except ValueError:  # Python refuses to print an integer of thousands of digits
        return f"<{type(value).__name__}, too long to print>"


@contextmanager
def error_context(
    *,
    label: object = None,
    column: int | None = None,
    rows: Sequence[int] = (),
    names: Sequence[int | str] | None = None,
) -> Iterator[None]:
    """Add what the caller knows of the place to an error on its way out.

    Where the block sees part of a table, ``rows`` and ``names`` say what the whole table calls
    each of that part's rows and columns.
    """
    try:
        yield
    except BayesRefError as error:
        error.label = error.label if label is None else label
        error.column = error.column if column is None else column
        if error.row is not None and error.row < len(rows):
            error.row = rows[error.row]
        if names and isinstance(error.column, int) and error.column < len(names):
            error.column = names[error.column]
        raise
