"""Call the code under test, and come back whatever it does."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable, Iterable, Mapping
from inspect import Parameter, signature
from itertools import islice
from textwrap import fill
from typing import NamedTuple

from ..errors import BayesRefError
from ..inputs import checks
from ..numerics.precision import precise
from .clock import Clock, TimeIsUp
from .nested import Nested, literal, mapped
from .problem import Problem
from .subjects import VARIABLE, Subject

_LONGEST, _DEEPEST = 10**6, 6


class Outcome(NamedTuple):
    """What came back, as plain lists. If nothing usable did, the ``fault`` and its ``detail``."""

    output: Nested = None
    fault: str = ""
    detail: str = ""


class Candidate:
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
        parameters = _parameters_of(function)
        self.parameters = _options_among(parameters, subject)
        # With *args too it is a decorator, and what it wraps may take no options.
        kinds = {p.kind.name for p in parameters}
        self.takes_any = "VAR_KEYWORD" in kinds and "VAR_POSITIONAL" not in kinds
        self.declared = tuple(name for name in self.parameters if name in VARIABLE)
        self.clock = Clock(timeout)

    def __call__(self, problem: Problem) -> Outcome:
        given = {**problem.inputs, **self._options(problem)}
        copy = {name: mapped(lambda x: x, value) for name, value in given.items()}
        options = {name: copy[name] for name in copy if name not in problem.inputs}
        try:
            # The verdict must not depend on the caller's warning filters or precision.
            with warnings.catch_warnings(), precise(False), self.clock.alarm():
                warnings.simplefilter("ignore")
                result = self.function(*(copy[name] for name in problem.inputs), **options)
                outcome = read_output(result)
        except TimeIsUp:
            return Outcome(None, "broke", self.clock.timed_out())
        except (Exception, SystemExit) as error:
            return Outcome(None, "raised", f"{type(error).__name__}: {error}")
        changed = [name for name in given if not _same(copy[name], given[name])]
        return Outcome(outcome.output, "changed", changed[0]) if changed else outcome

    def code(self, problem: Problem) -> str:
        """Return Python that repeats the call."""
        name = getattr(self.function, "__name__", "")
        options = self._options(problem)
        lines = [f"{key} = {literal(v)}" for key, v in {**problem.inputs, **options}.items()]
        arguments = ", ".join([*problem.inputs, *(f"{key}={key}" for key in options)])
        return "\n".join(
            [*map(_wrapped, lines), f"{name if name.isidentifier() else 'mine'}({arguments})"]
        )

    def _options(self, problem: Problem) -> dict[str, Nested]:
        named = {
            name: problem.option(name)
            for name, parameter in self.parameters.items()
            if problem.option(name) is not None or parameter.default is parameter.empty
        }
        return {**problem.options, **named} if self.takes_any else named


def read_output(result: object) -> Outcome:
    """Turn anything array-like into lists of floats."""
    try:
        return Outcome(_plain(result, _DEEPEST))
    except _NotNumbersError as error:
        return Outcome(None, "unreadable", str(error))


class _NotNumbersError(Exception):
    pass


def _plain(value: Nested, depth: int) -> Nested:
    if hasattr(value, "tolist"):
        value = value.tolist()
    elif hasattr(value, "__array__"):  # a frame would iterate over its column names
        value = value.__array__().tolist()
    if not isinstance(value, (str, bytes, Mapping, set)):
        if isinstance(value, Iterable) and depth:
            return [_plain(part, depth - 1) for part in islice(value, _LONGEST)]
        try:
            return float(value)
        except (TypeError, ValueError, OverflowError):
            pass
    raise _NotNumbersError(checks.show(value))


def _wrapped(line: str) -> str:
    """Break a long list between its rows, where they are short enough."""
    glued = re.sub(r" = |\[[^][]{1,80}\]", lambda part: part[0].replace(" ", "\0"), line)
    return fill(
        glued, 96, subsequent_indent="    ", break_on_hyphens=False, break_long_words=False
    ).replace("\0", " ")


def _same(copy: Nested, original: Nested) -> bool:
    if isinstance(original, list):
        return (
            isinstance(copy, list)
            and len(copy) == len(original)
            and all(map(_same, copy, original))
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
        if p.name in subject.defaults
        and (
            p.kind is p.KEYWORD_ONLY
            or (p.kind is p.POSITIONAL_OR_KEYWORD and i >= len(subject.arguments))
        )
    }
