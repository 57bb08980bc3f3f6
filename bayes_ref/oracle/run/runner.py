"""What every kind of candidate has in common: a time limit, and an outcome of plain lists."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import NamedTuple, SupportsFloat

from ...errors import show
from ..problem import Problem
from ..values import Value, copied, is_table, leaves

_LONGEST, _DEEPEST = 10**6, 6  # an endless generator, or a list that holds itself, is cut off
_MOST_TIME_OUTS = 2  # after these, waiting for every other case would take too long
_NUMBERS_IN_TIME = 50_000  # a larger input gets more time in proportion


class Outcome(NamedTuple):
    """What came back, as plain lists. If nothing usable did, the ``fault`` and its ``detail``.

    Of an exception it also has the name, as ``error``, and the ``place`` that raised it.
    """

    output: Value = None
    fault: str = ""
    detail: str = ""
    error: str = ""
    place: str = ""


class Runner:
    """A function or a program under test. ``declared`` names the options that it reads.

    Each call may take ``seconds``, or any time if that is 0.
    """

    def __init__(self, declared: Iterable[str], seconds: float) -> None:
        self.declared, self.seconds, self._time_outs = tuple(declared), seconds, 0

    def __call__(self, problem: Problem) -> Outcome:
        raise NotImplementedError

    def code(self, problem: Problem) -> str:
        """Return text that repeats the call."""
        raise NotImplementedError

    def ways(self, problem: Problem) -> Iterator[Problem]:
        """Yield the problem in each memory layout, and with each kind of output, that it takes."""
        yield problem

    def method(self, problem: Problem) -> str:
        """Return the name of what is called for the problem, if the candidate has several."""
        return ""

    def time_for(self, problem: Problem) -> float:
        return self.seconds * max(1, problem.size / _NUMBERS_IN_TIME)

    @property
    def given_up(self) -> str:
        """Why the candidate should be called no more, or nothing."""
        return f"it timed out {self._time_outs} times" if self._time_outs >= _MOST_TIME_OUTS else ""

    def timed_out(self, problem: Problem) -> str:
        """Count one time-out, and describe it."""
        self._time_outs += 1
        return f"timed out after {self.time_for(problem):g} s; raise --timeout if it needs longer"


def read_output(result: object, *, has_labels: bool) -> Outcome:
    """Turn anything array-like into lists of floats, or of labels."""
    try:
        return Outcome(_plain(result, _DEEPEST, has_labels))
    except _NotNumbersError as error:
        return Outcome(None, "unreadable", str(error))


class _NotNumbersError(Exception):
    """Its own class, since a generator that is being read may raise any other."""


def _plain(value: object, depth: int, labels: bool) -> Value:
    if hasattr(value, "tolist"):
        value = value.tolist()
    elif hasattr(value, "__array__"):  # a frame would iterate over its column names
        value = value.__array__().tolist()
    if type(value) is list and is_table(value) and set(map(type, leaves(value))) == {float}:
        return copied(value)
    if labels and isinstance(value, (str, int)):
        return value
    if isinstance(value, Iterable) and not isinstance(value, (str, bytes, Mapping, set)) and depth:
        entries = islice(value, _LONGEST)
        return [x if type(x) is float else _plain(x, depth - 1, labels) for x in entries]
    if isinstance(value, (int, SupportsFloat)):
        with suppress(TypeError, ValueError, OverflowError):
            return float(value)
    raise _NotNumbersError(show(value))


def can_handle_signals() -> bool:
    return threading.current_thread() is threading.main_thread()
