"""Call the code under test, and come back whatever it does."""

from __future__ import annotations

import re
import signal
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from inspect import Parameter, signature
from itertools import islice
from operator import is_
from typing import NamedTuple, SupportsFloat

from ..errors import BayesRefError
from ..inputs import checks
from ..numerics.precision import precise
from .problem import Problem
from .subject import VARIABLE, Subject
from .subjects import MODEL
from .values import Value, copied, literal

_LONGEST, _DEEPEST = 10**6, 6
_MOST_TIME_OUTS = 2


class Outcome(NamedTuple):
    """What came back, as plain lists. If nothing usable did, the ``fault`` and its ``detail``."""

    output: Value = None
    fault: str = ""
    detail: str = ""


class Runner:
    """A function or a program under test. ``declared`` names the variable options it reads.

    Each call may take ``seconds``, or any time if that is 0.
    """

    def __init__(self, declared: Iterable[str], seconds: float) -> None:
        self.declared, self.seconds, self._time_outs = tuple(declared), seconds, 0

    def __call__(self, problem: Problem) -> Outcome:
        raise NotImplementedError

    def code(self, problem: Problem) -> str:
        """Return text that repeats the call."""
        raise NotImplementedError

    @property
    def given_up(self) -> str:
        """Why the candidate should be called no more, or nothing."""
        return f"it timed out {self._time_outs} times" * (self._time_outs >= _MOST_TIME_OUTS)

    def timed_out(self) -> str:
        """Count one time-out, and describe it."""
        self._time_outs += 1
        return f"timed out after {self.seconds:g} s; raise --timeout if it needs longer"


class Candidate(Runner):
    """A Python function under test."""

    def __init__(
        self, function: Callable[..., object], subject: Subject, timeout: float = 0
    ) -> None:
        if not callable(function):
            raise BayesRefError(
                f"the candidate must be a function of ({', '.join(subject.arguments)}), "
                f"got {checks.show(function)}"
            )
        self.function = function
        name = getattr(function, "__name__", "")
        self.name = name if name.isidentifier() else "mine"
        parameters = _parameters_of(function)
        self.parameters = _options_among(parameters, subject)
        # With *args too it is a decorator, and what it wraps may take no options.
        kinds = {p.kind.name for p in parameters}
        self.takes_any = "VAR_KEYWORD" in kinds and "VAR_POSITIONAL" not in kinds
        super().__init__((name for name in self.parameters if name in VARIABLE), timeout)

    def __call__(self, problem: Problem) -> Outcome:
        given = {**problem.inputs, **self._options(problem)}
        copy = {name: copied(value) for name, value in given.items()}
        options = {name: copy[name] for name in copy if name not in problem.inputs}
        try:
            # The verdict must not depend on the caller's warning filters or precision.
            with warnings.catch_warnings(), precise(False), _alarm(self.seconds):
                warnings.simplefilter("ignore")
                result = self.function(*(copy[name] for name in problem.inputs), **options)
                outcome = read_output(result, problem)
        except _TimeIsUp:
            return Outcome(None, "broke", self.timed_out())
        except (Exception, SystemExit) as error:
            return Outcome(None, "raised", f"{type(error).__name__}: {error}")
        changed = [name for name in given if not _same(copy[name], given[name])]
        return Outcome(outcome.output, "changed", changed[0]) if changed else outcome

    def code(self, problem: Problem) -> str:
        options = self._options(problem)
        lines = [f"{key} = {literal(v)}" for key, v in {**problem.inputs, **options}.items()]
        arguments = ", ".join([*problem.inputs, *(f"{key}={key}" for key in options)])
        return "\n".join([*map(_wrapped, lines), f"{self.name}({arguments})"])

    def _options(self, problem: Problem) -> dict[str, Value]:
        named = {
            name: problem.option(name)
            for name, parameter in self.parameters.items()
            if problem.option(name) is not None or parameter.default is parameter.empty
        }
        fixed = {name: v for name, v in problem.options.items() if name in problem.subject.options}
        return {**fixed, **named} if self.takes_any else named


def has_own_labels(problem: Problem) -> bool:
    """Tell whether the answers are a fitted model's labels, which may be text."""
    return problem.subject == MODEL and problem.output == "label"


def read_output(result: object, problem: Problem) -> Outcome:
    """Turn anything array-like into lists of floats, or of labels."""
    try:
        return Outcome(_plain(result, _DEEPEST, has_own_labels(problem)))
    except _NotNumbersError as error:
        return Outcome(None, "unreadable", str(error))


class _NotNumbersError(Exception):
    pass


def _plain(value: object, depth: int, labels: bool) -> Value:
    if hasattr(value, "tolist"):
        value = value.tolist()
    elif hasattr(value, "__array__"):  # a frame would iterate over its column names
        value = value.__array__().tolist()
    if labels and isinstance(value, (str, int)):
        return value
    if isinstance(value, Iterable) and not isinstance(value, (str, bytes, Mapping, set)) and depth:
        entries = islice(value, _LONGEST)
        return [x if type(x) is float else _plain(x, depth - 1, labels) for x in entries]
    try:
        if isinstance(value, (int, SupportsFloat)):
            return float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise _NotNumbersError(checks.show(value))


def _wrapped(line: str) -> str:
    """Break a long list between its rows where they are short enough, and never inside text."""
    lines = [""]
    for word in re.findall(r"""(?:\w+ = |'(?:\\.|[^'])*'|"[^"]*"|\[[^][]{1,80}\]|\S)+""", line):
        if lines[-1] and len(lines[-1]) + len(word) >= 96:
            lines.append("   ")
        lines[-1] += " " * bool(lines[-1]) + word
    return "\n".join(lines)


def _same(copy: Value, original: Value) -> bool:
    if isinstance(original, list):
        return (
            isinstance(copy, list)
            and len(copy) == len(original)
            and (all(map(is_, copy, original)) or all(map(_same, copy, original)))
        )
    return copy is original or (type(copy) is type(original) and copy == original)


def _parameters_of(function: Callable[..., object]) -> list[Parameter]:
    try:
        return list(signature(function).parameters.values())
    except (TypeError, ValueError):  # some compiled functions have no signature
        return []


def _options_among(parameters: list[Parameter], subject: Subject) -> dict[str, Parameter]:
    """Return the subject's options that are named among the further parameters."""
    return {
        p.name: p
        for i, p in enumerate(parameters)
        if p.name in subject.options
        and (
            p.kind is p.KEYWORD_ONLY
            or (p.kind is p.POSITIONAL_OR_KEYWORD and i >= len(subject.arguments))
        )
    }


class _TimeIsUp(BaseException):
    """Not an Exception, so that the candidate's own handlers let it through."""


def can_handle_signals() -> bool:
    return threading.current_thread() is threading.main_thread()


@contextmanager
def _alarm(seconds: float) -> Iterator[None]:
    """Interrupt Python code that takes too long, where the system has alarms."""

    def ring(*_: object) -> None:
        raise _TimeIsUp

    if not (seconds and can_handle_signals() and hasattr(signal, "setitimer")):
        yield
        return
    before = signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
