"""What the user asked for, checked once."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from .. import inputs
from ..errors import BayesRefError
from ..formulas.domains import DISTRIBUTION
from ..inputs import checks
from ..numerics.precision import precise
from .dtypes import DTYPES, DType
from .problem import Problem
from .subject import OUTPUTS, VARIABLE, VARIANCE_FLOORS, Settings, Subject
from .values import Options, Value, as_lists, parts

# A candidate that takes a width is given a number, and need not know any rule.
_NUMBER_FOR_RULE = {"bandwidth": 1.0, "width": 1.0}
_LARGEST_FLOOR = 0.05  # bfloat16's own, and half the tolerance at which nothing can be judged


@dataclass(frozen=True)
class Plan:
    """The settings of a run. Options are ``fixed``, ``varied`` by the cases, or left alone."""

    subject: Subject
    output: str | None
    dtype: DType
    floor: float
    seed: int
    fixed: Options
    varied: tuple[str, ...]

    @property
    def options(self) -> Options:
        """The options of a case that varies none."""
        numbers = {name: h for name, h in _NUMBER_FOR_RULE.items() if name in self.varied}
        return {**numbers, **self.fixed}

    @cached_property
    def settings(self) -> Settings:
        return self.subject.settings(self.options)

    @property
    def columns(self) -> int | None:
        """The number of columns, if the subject or an option decides it."""
        return self._size("columns")

    @property
    def classes(self) -> int | None:
        """The number of classes, if the subject or an option decides it."""
        return self._size("classes")

    def _size(self, axis: str) -> int | None:
        sizes = [own.size for own in self.subject.arguments.values() if axis in own.axes]
        sizes += [
            len(parts(value))
            for name, value in self.fixed.items()
            if axis in self.subject.argument(name).axes
        ]
        return next(filter(None, sizes), None)

    def problem(self, given: Options, options: Options) -> Problem:
        """Return the problem with these inputs, rounded to the plan's type."""
        rounded = {  # but rounded probabilities would not sum to 1
            name: v
            if self.subject.arguments[name].domain is DISTRIBUTION
            else self.dtype.rounded(v)
            for name, v in given.items()
        }
        options = {**self.options, **options}
        varied = tuple(name for name in self.varied if name in options)
        return Problem(
            self.subject,
            rounded,
            options,
            self.output,
            self.dtype,
            self.floor,
            varied,
            planned=(*self.fixed, *self.varied),
        )


@precise(False)
def checked_plan(
    subject: Subject,
    options: Mapping[str, object],
    *,
    output: str | None = None,
    dtype: object = "float64",
    floor: float | None = None,
    seed: int = 0,
    vary: Iterable[str] = (),
) -> Plan:
    """Check the settings, and name the remedy for any that is wrong."""
    if subject.is_classifier:
        output = checks.choice("proba" if output is None else output, "output", OUTPUTS)
    elif output is not None:
        raise BayesRefError(f"output is for classifiers; leave it out for {subject.name}")
    kind = DTYPES[checks.choice(getattr(dtype, "__name__", str(dtype)), "dtype", DTYPES)]
    least = (
        kind.floor
        if floor is None
        else float(checks.number(floor, "floor", least=0, most=_LARGEST_FLOOR))
    )
    if unknown := [name for name in options if name not in subject.options]:
        known = ", ".join(subject.options) or "none"
        raise BayesRefError(
            f"{subject.name} has no option {unknown[0]!r}; its options are: {known}"
        )
    fixed = {name: _plain_option(name, options[name]) for name in sorted(options)}
    wanted = names(vary)
    variable = [name for name in VARIABLE if name in subject.options]
    if unknown := [name for name in wanted if name not in variable]:
        known = ", ".join(variable) or "none"
        raise BayesRefError(
            f"cannot vary {unknown[0]!r} for {subject.name}; these can vary: {known}"
        )
    varied = tuple(name for name in variable if name in wanted and name not in fixed)
    return Plan(subject, output, kind, least, checks.whole(seed, "seed"), fixed, varied)


def names(given: Iterable[str]) -> list[str]:
    """Return one name, or several, as a list."""
    return [given] if isinstance(given, str) else list(map(str, checks.collection(given, "names")))


def _plain_option(name: str, value: object) -> Value:
    if name in VARIANCE_FLOORS:
        return float(checks.number(value, name, least=0))
    if name == "missing":
        return bool(value)
    if name == "loss" and value is not None:
        value = inputs.keyed_rows(value)
        table = _by_label(checks.mapping(value, name)) if hasattr(value, "items") else value
        loss = inputs.matrix(table)
        if len(loss[0]) < len(loss):
            raise BayesRefError(
                "the loss needs a column for each class, as well as a row; add them"
            )
        return plain_lists(loss)
    if name == "priors" and hasattr(value, "items"):
        return _by_label(checks.mapping(value, name))
    if callable(value) or isinstance(value, Mapping):
        raise BayesRefError(f"the oracle takes {name} as a number, a name or a list; give one")
    if isinstance(value, str) and value == "leave-one-out":
        raise BayesRefError("'leave-one-out' is a search, with no exact answer; give a number")
    return plain_lists(value)


def _by_label(table: Mapping[object, object]) -> Value:
    """Return the entries in the order of the sorted labels, and then of any added decisions."""
    classes = checks.classes(map(checks.label, table))
    entries = [table[label] for label in classes]
    if all(hasattr(entry, "items") for entry in entries):
        named = [checks.mapping(entry, "a row of the loss") for entry in entries]
        decisions = dict.fromkeys([*classes, *(key for row in named for key in row)])
        entries = [[row.get(decision) for decision in decisions] for row in named]
    return plain_lists(entries)


def plain_lists(value: object) -> Value:
    """Turn arrays and their scalars, at any depth, into Python's own lists and numbers."""
    value = checks.plain(value)
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(map(plain_lists, value))
    return as_lists(value)
