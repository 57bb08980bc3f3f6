"""A Python function as a candidate."""

from __future__ import annotations

import re
import signal
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import replace
from inspect import Parameter
from operator import is_, setitem
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple, cast

from ...errors import BayesRefError, show
from ...numerics.signatures import signature_of
from ..plan import Plan
from ..problem import LAYOUTS, Problem
from ..subjects import curves
from ..subjects.record import Subject
from ..values import Options, Value, are_tables_of_one_shape, copied, leaves, literal
from .arrays import Array, NoRows, View, view_of
from .runner import Outcome, Runner, can_handle_signals, read_output

_NAMED_CHOICES = {"kernel": ("gaussian", "box"), "metric": ("euclidean", "mahalanobis")}
_LINE_WIDTH = 96  # of a finding's code, so that it has about 100 columns once it is indented
_MAY_RAISE = "try:\n    {}\nexcept Exception:  # this call may be refused\n    pass"
_UNBROKEN = r"""(?x)(?:
    [\w[:\]]+\ =\          # the start of an assignment
  | '(?:\\.|[^'])*'        # text
  | "[^"]*"
  | \[[^][]{1,80}\]        # a row that fits on a line
  | \S
)+"""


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
    """A Python function under test. It is given lists, or what the plan's ``arrays`` makes."""

    def __init__(self, function: Callable[..., object], plan: Plan, timeout: float = 0) -> None:
        subject, arrays = plan.subject, plan.arrays
        if not callable(function):
            raise BayesRefError(
                f"the candidate must be a function of ({', '.join(subject.arguments)}), "
                f"got {show(function)}"
            )
        if arrays is not None and not isinstance(arrays([[0.0]]), Array):
            raise BayesRefError("arrays must make an array from lists; give one like numpy.array")
        self.function, self.name, self.arrays = function, _name_of(function, "mine"), arrays
        name = _name_of(arrays, "")
        self.arrays_name = f"{arrays.__module__}.{name}" if name else "arrays"
        parameters = parameters_of(function)
        self.parameters = options_among(parameters, subject, after=len(subject.arguments))
        # With *args too it is a decorator, and what it wraps may take no options.
        kinds = {p.kind.name for p in parameters}
        self.takes_any = "VAR_KEYWORD" in kinds and "VAR_POSITIONAL" not in kinds
        super().__init__(self.parameters, timeout)

    @property
    def rule(self) -> str:
        """The rule that is the default of the candidate's bandwidth, if it has one."""
        default = self.parameters["bandwidth"].default if "bandwidth" in self.parameters else None
        return default if isinstance(default, str) and default in ("scott", "silverman") else ""

    def calls(self, problem: Problem) -> Iterator[Call]:
        """Yield the calls to make. One of them keeps the "result"."""
        if problem.earlier:
            before = problem.with_values(problem.earlier)
            yield Call(self.name, before.inputs, self.keywords(before), may_raise=True)
        yield Call(
            self.name,
            problem.inputs,
            self.keywords(problem),
            keeps="result",
            in_place=bool(problem.earlier),
        )

    def keywords(self, problem: Problem) -> Options:
        """Return the options that the candidate is given."""
        values = {name: problem.option(name) for name in self.parameters}
        named = {
            name: values[name]
            for name, parameter in self.parameters.items()
            if values[name] is not None or parameter.default is parameter.empty
        }
        fixed = {name: v for name, v in problem.options.items() if name in problem.subject.options}
        return {**fixed, **named} if self.takes_any else named

    def ways(self, problem: Problem) -> Iterator[Problem]:
        layouts = LAYOUTS if self.arrays else LAYOUTS[:1]
        for layout in [layouts[problem.size % len(layouts)]] if problem.large else layouts:
            yield replace(problem, layout=layout)

    def read(self, result: object, problem: Problem) -> Outcome:
        return read_output(result, has_labels=problem.has_own_labels)

    def __call__(self, problem: Problem) -> Outcome:
        try:
            # The verdict must not depend on the caller's warning filters.
            with warnings.catch_warnings(), _alarm(self.time_for(problem)):
                warnings.simplefilter("ignore")
                return self._run(problem)
        except _TimeIsUp:
            return Outcome(None, "broke", self.timed_out(problem))
        except (Exception, SystemExit) as error:
            return Outcome(None, "raised", str(error), type(error).__name__, _place_of(error))

    def _run(self, problem: Problem) -> Outcome:
        kept: dict[str, object] = {}
        variables: dict[str, _Variable] = {}
        for call in self.calls(problem):
            for name, value in {**call.arguments, **call.keywords}.items():
                old, variables[name] = variables.get(name), self._variable(problem, name, value)
                if old and not old.is_intact():
                    return Outcome(None, "changed", name)
                if old and call.in_place:
                    variables[name] = _written_into(old, variables[name])
            owner, _, method = call.target.partition(".")
            function = getattr(kept[owner], method) if method else self.function
            with suppress(Exception) if call.may_raise else nullcontext():
                kept[call.keeps] = function(
                    *(variables[name].given for name in call.arguments),
                    **{name: variables[name].given for name in call.keywords},
                )
        outcome = self.read(kept["result"], problem)  # a generator runs only now
        changed = [name for name, variable in variables.items() if not variable.is_intact()]
        return Outcome(outcome.output, "changed", changed[0]) if changed else outcome

    def _variable(self, problem: Problem, name: str, value: Value) -> _Variable:
        if (argument := problem.subject.argument(name)).domain in curves.FUNCTIONS:
            return _Variable(curves.as_given(argument, value), lambda: True)
        if not (self.arrays and (view := self._view(problem, name, value))):
            copy = (
                NoRows(width) if value == [] and (width := _width(problem, name)) else copied(value)
            )
            return _Variable(copy, lambda: _same(copy, value))
        array = cast(Array, self.arrays(view.lists))
        before = array.tolist()
        return _Variable(view.taken(array), lambda: _same(array.tolist(), before))

    def _view(self, problem: Problem, name: str, value: Value) -> View | None:
        """Return the view of a value that the candidate is to get as an array."""
        if not (self.arrays and isinstance(value, list)):
            return None
        argument = problem.subject.argument(name)
        is_text = any(isinstance(leaf, str) for leaf in leaves(value[:1]))
        is_ragged = argument.domain in curves.SHAPES or "members" in argument.axes
        if name == "batches" or is_ragged or (is_text and not problem.is_inference):
            return None
        return view_of(value, problem.layout, _width(problem, name))

    def code(self, problem: Problem) -> str:
        calls, lines = list(self.calls(problem)), []
        if any(map(problem.subject.takes, curves.FUNCTIONS)):
            lines.append(f"from {curves.__package__} import curves")
        for call in calls:
            for name, value in {**call.arguments, **call.keywords}.items():
                is_function = problem.subject.argument(name).domain in curves.FUNCTIONS
                is_written_into = call.in_place and isinstance(value, list) and not is_function
                target = f"{name}[:]" if is_written_into else name
                lines.append(_wrapped(f"{target} = {self._code_of(problem, name, value)}"))
            arguments = ", ".join([*call.arguments, *(f"{key}={key}" for key in call.keywords)])
            kept = f"{call.keeps} = " if call.keeps and calls[1:] else ""
            line = f"{kept}{call.target}({arguments})"
            lines.append(_MAY_RAISE.format(line) if call.may_raise else line)
        return "\n".join(lines)

    def _code_of(self, problem: Problem, name: str, value: Value) -> str:
        if (argument := problem.subject.argument(name)).domain in curves.FUNCTIONS:
            return curves.code(argument, value)
        view = self._view(problem, name, value)
        return f"{self.arrays_name}({literal(view.lists)}){view.code}" if view else literal(value)


def _written_into(old: _Variable, new: _Variable) -> _Variable:
    """Return the old list or array, holding the new values. A number or a function is just new."""
    with suppress(TypeError):  # and JAX's arrays cannot be written to
        setitem(cast("list[object]", old.given), slice(None), cast("list[object]", new.given))
        return new._replace(given=old.given)
    return new


def _place_of(error: BaseException) -> str:
    """Return the last line that ran in the candidate's own file, and not in a library it calls."""
    ours = Path(__file__).parent.parent
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if ours not in Path(frame.filename).parents]
    own = [frame for frame in theirs if frame.filename == theirs[0].filename]
    return f"{Path(own[-1].filename).name}, line {own[-1].lineno}" if own else ""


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
        if not (isinstance(copy, list) and len(copy) == len(original)):
            return False
        if are_tables_of_one_shape(copy, original):
            return _same(leaves(copy), leaves(original))
        return all(map(is_, copy, original)) or all(map(_same, copy, original))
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
        return list(signature_of(function).parameters.values())
    except (TypeError, ValueError):  # some compiled functions have no signature
        return []


def options_among(
    parameters: list[Parameter], subject: Subject, after: int
) -> dict[str, Parameter]:
    """Return the subject's options that are named among the parameters ``after`` so many."""
    return {
        p.name: p
        for i, p in enumerate(parameters)
        if p.name in subject.options
        and not _has_own_meaning(p)
        and (p.kind is p.KEYWORD_ONLY or (p.kind is p.POSITIONAL_OR_KEYWORD and i >= after))
    }


def _has_own_meaning(parameter: Parameter) -> bool:
    """Tell whether the default is no value of the option of that name, as in ``loss="log"``."""
    default = parameter.default
    if default is parameter.empty or default is None:
        return False
    if parameter.name in ("loss", "batches"):
        return isinstance(default, str) or not isinstance(default, Iterable)
    if parameter.name in _NAMED_CHOICES:
        return default not in _NAMED_CHOICES[parameter.name]
    return parameter.name == "missing" and not isinstance(default, bool)


class _TimeIsUp(BaseException):
    """Not an Exception, so that the candidate's own handlers let it through."""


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
