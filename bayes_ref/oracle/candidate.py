"""Call the code under test, and come back whatever it does."""

from __future__ import annotations

import re
import signal
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from inspect import Parameter, signature
from itertools import islice
from operator import is_, methodcaller
from types import MappingProxyType
from typing import NamedTuple, SupportsFloat, cast

from ..errors import BayesRefError, show
from .arrays import CONTIGUOUS, LAYOUTS, Array, Arrays, NoRows, View, view_of
from .problem import Problem
from .subject import VARIABLE, Subject
from .values import Options, Value, copied, literal

_LONGEST, _DEEPEST = 10**6, 6  # an endless generator, or a list that holds itself, is cut off
_MOST_TIME_OUTS = 2  # after these, waiting for every other case would take too long
_NUMBERS_IN_TIME = 50_000  # a larger input gets more time in proportion
_LINE_WIDTH = 96  # of a finding's code, so that it has about 100 columns once it is indented
_UNBROKEN = r"""(?x)(?:
    [\w[:\]]+\ =\          # the start of an assignment
  | '(?:\\.|[^'])*'        # text
  | "[^"]*"
  | \[[^][]{1,80}\]        # a row that fits on a line
  | \S
)+"""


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

    def layouts(self, problem: Problem) -> Sequence[str]:
        """Return the memory layouts in which to give it the problem."""
        return [CONTIGUOUS]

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


class Call(NamedTuple):
    """One call of the code under test, with variables named as the keys. It ``keeps`` its value
    in the variable of that name, from which a later ``target`` such as "model.fit" may start.
    """

    target: str
    arguments: Options
    keywords: Options = MappingProxyType({})
    keeps: str = ""
    may_raise: bool = False
    in_place: bool = False  # the arguments are written into the last call's


class _Variable(NamedTuple):
    """What the candidate is ``given`` for a value, and how to tell that it is still the same."""

    given: object
    is_intact: Callable[[], bool]


class Candidate(Runner):
    """A Python function under test. It is given lists, or what ``arrays`` makes of them."""

    def __init__(
        self,
        function: Callable[..., object],
        subject: Subject,
        arrays: Arrays | None = None,
        timeout: float = 0,
    ) -> None:
        if not callable(function):
            raise BayesRefError(
                f"the candidate must be a function of ({', '.join(subject.arguments)}), "
                f"got {show(function)}"
            )
        if arrays is not None and not (callable(arrays) and isinstance(arrays([[0.0]]), Array)):
            raise BayesRefError("arrays must make an array from lists; give one like numpy.array")
        self.function, self.name, self.arrays = function, _name_of(function, "mine"), arrays
        name = _name_of(arrays, "")
        self.arrays_name = f"{arrays.__module__}.{name}" if name else "arrays"
        parameters = parameters_of(function)
        self.parameters = _options_among(parameters, subject)
        # With *args too it is a decorator, and what it wraps may take no options.
        kinds = {p.kind.name for p in parameters}
        self.takes_any = "VAR_KEYWORD" in kinds and "VAR_POSITIONAL" not in kinds
        super().__init__((name for name in self.parameters if name in VARIABLE), timeout)

    def calls(self, problem: Problem) -> Iterator[Call]:
        """Yield the calls to make. One of them keeps the "result"."""
        named = {
            name: problem.option(name)
            for name, parameter in self.parameters.items()
            if problem.option(name) is not None or parameter.default is parameter.empty
        }
        fixed = {name: v for name, v in problem.options.items() if name in problem.subject.options}
        options = {**fixed, **named} if self.takes_any else named
        yield Call(self.name, problem.inputs, options, keeps="result")

    def layouts(self, problem: Problem) -> Sequence[str]:
        if not self.arrays:
            return [CONTIGUOUS]
        return [LAYOUTS[problem.size % len(LAYOUTS)]] if problem.large else LAYOUTS

    def __call__(self, problem: Problem) -> Outcome:
        try:
            # The verdict must not depend on the caller's warning filters.
            with warnings.catch_warnings(), _alarm(self.time_for(problem)):
                warnings.simplefilter("ignore")
                return self._run(problem)
        except _TimeIsUp:
            return Outcome(None, "broke", self.timed_out(problem))
        except (Exception, SystemExit) as error:
            return Outcome(None, "raised", f"{type(error).__name__}: {error}")

    def _run(self, problem: Problem) -> Outcome:
        kept: dict[str, object] = {}
        variables: dict[str, _Variable] = {}
        for call in self.calls(problem):
            for name, value in {**call.arguments, **call.keywords}.items():
                old, variables[name] = variables.get(name), self._variable(problem, name, value)
                if old and not old.is_intact():
                    return Outcome(None, "changed", name)
                if old and call.in_place:
                    with suppress(TypeError):  # JAX's arrays cannot be written to
                        methodcaller("__setitem__", slice(None), variables[name].given)(old.given)
                        variables[name] = variables[name]._replace(given=old.given)
            owner, _, method = call.target.partition(".")
            function = getattr(kept[owner], method) if method else self.function
            with suppress(Exception) if call.may_raise else nullcontext():
                kept[call.keeps] = function(
                    *(variables[name].given for name in call.arguments),
                    **{name: variables[name].given for name in call.keywords},
                )
        outcome = read_output(kept["result"], problem)  # a generator runs only now
        changed = [name for name, variable in variables.items() if not variable.is_intact()]
        return Outcome(outcome.output, "changed", changed[0]) if changed else outcome

    def _variable(self, problem: Problem, name: str, value: Value) -> _Variable:
        if not (self.arrays and (view := self._view(problem, name, value))):
            copy = (
                NoRows(width) if value == [] and (width := _width(problem, name)) else copied(value)
            )
            return _Variable(copy, lambda: _same(copy, value))
        array = cast(Array, self.arrays(view.lists))
        before = array.tolist()
        return _Variable(view.taken(array), lambda: _same(array.tolist(), before))

    def _view(self, problem: Problem, name: str, value: Value) -> View | None:
        if not (self.arrays and isinstance(value, list)) or name in ("batches", "kinds"):
            return None
        return view_of(value, problem.layout, _width(problem, name))

    def code(self, problem: Problem) -> str:
        calls, lines = list(self.calls(problem)), []
        for call in calls:
            for name, value in {**call.arguments, **call.keywords}.items():
                view = self._view(problem, name, value)
                made = f"{self.arrays_name}({literal(view.lists)}){view.code}" if view else ""
                lines.append(_wrapped(f"{name}{'[:]' * call.in_place} = {made or literal(value)}"))
            arguments = ", ".join([*call.arguments, *(f"{key}={key}" for key in call.keywords)])
            kept = f"{call.keeps} = " if call.keeps and calls[1:] else ""
            lines.append(f"{kept}{call.target}({arguments}){'  # it may raise' * call.may_raise}")
        return "\n".join(lines)


def read_output(result: object, problem: Problem) -> Outcome:
    """Turn anything array-like into lists of floats, or of labels."""
    try:
        return Outcome(_plain(result, _DEEPEST, problem.has_own_labels))
    except _NotNumbersError as error:
        return Outcome(None, "unreadable", str(error))


class _NotNumbersError(Exception):
    """Its own class, since a generator that is being read may raise any other."""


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
    if isinstance(value, (int, SupportsFloat)):
        with suppress(TypeError, ValueError, OverflowError):
            return float(value)
    raise _NotNumbersError(show(value))


def _wrapped(line: str) -> str:
    """Break a long list between its rows where they are short enough, and never inside text."""
    lines = [""]
    for word in re.findall(_UNBROKEN, line):
        if lines[-1] and len(lines[-1]) + len(word) >= _LINE_WIDTH:
            lines.append("   ")
        lines[-1] += " " * bool(lines[-1]) + word
    return "\n".join(lines)


def _same(copy: object, original: object) -> bool:
    if isinstance(original, list):
        return (
            isinstance(copy, list)
            and len(copy) == len(original)
            and (all(map(is_, copy, original)) or all(map(_same, copy, original)))
        )
    is_nan = copy != copy and original != original
    return type(copy) is type(original) and (copy == original or is_nan)


def _width(problem: Problem, name: str) -> int:
    """Return the number of columns if the argument holds rows, and otherwise 0."""
    return problem.count("columns") * (len(problem.subject.argument(name).axes) > 1)


def _name_of(function: object, otherwise: str) -> str:
    name = getattr(function, "__name__", "")
    return name if name.isidentifier() else otherwise


def parameters_of(function: Callable[..., object]) -> list[Parameter]:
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
        and not _has_own_meaning(p)
        and (
            p.kind is p.KEYWORD_ONLY
            or (p.kind is p.POSITIONAL_OR_KEYWORD and i >= len(subject.arguments))
        )
    }


def _has_own_meaning(parameter: Parameter) -> bool:
    """Tell whether the default is no value of the option of that name, as in ``loss="log"``."""
    default = parameter.default
    if default is parameter.empty or default is None:
        return False
    if parameter.name in ("loss", "batches"):
        return isinstance(default, str) or not isinstance(default, Iterable)
    return parameter.name == "missing" and not isinstance(default, bool)


class _TimeIsUp(BaseException):
    """Not an Exception, so that the candidate's own handlers let it through."""


def can_handle_signals() -> bool:
    return threading.current_thread() is threading.main_thread()


@contextmanager
def _alarm(seconds: float) -> Iterator[None]:
    """Interrupt Python code that takes too long, where the system has alarms."""

    def ring(*_: object) -> None:
        raise _TimeIsUp

    with ExitStack() as afterwards:
        if seconds and can_handle_signals() and hasattr(signal, "setitimer"):
            afterwards.callback(signal.signal, signal.SIGALRM, signal.signal(signal.SIGALRM, ring))
            afterwards.callback(signal.setitimer, signal.ITIMER_REAL, 0)
            signal.setitimer(signal.ITIMER_REAL, seconds)
        yield
