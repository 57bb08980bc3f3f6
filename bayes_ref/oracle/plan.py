"""What the user asked for, checked once."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from .. import inputs
from ..errors import BayesRefError
from ..formulas.domains import DISTRIBUTION
from ..inputs import checks
from ..numerics.precision import precise
from .dtypes import DTYPES, DType
from .problem import Problem
from .subjects.record import OUTPUTS, VARIANCE_FLOORS, Settings, Subject
from .values import Options, Value, as_lists, parts

Arrays = Callable[..., object]  # makes an array from nested lists

# The keywords of the public functions, with their defaults. ``api.check`` says what they mean.
KEYWORDS: Mapping[str, object] = {
    "output": None,
    "dtype": "float64",
    "seed": 0,
    "floor": None,
    "allow": (),
    "known": (),
    "atol": 0,
    "hard": True,
    "large": True,
    "arrays": None,
    "options": {},
}
# A candidate that takes a width is given a number, and need not know any rule.
_NUMBER_FOR_RULE = {"bandwidth": 1.0, "width": 1.0}
_LARGEST_FLOOR = 0.05  # bfloat16's own, and half the tolerance at which nothing can be judged


@dataclass(frozen=True)
class Plan:
    """Which cases a run has, and on what terms they are judged.

    Options are ``fixed``, ``varied`` by the cases, or left alone. ``allow`` holds the families
    that are waived, and ``known`` the families and case ids that must fail. A varied bandwidth is
    a number, or else the ``rule`` that the candidate has as its default.
    """

    subject: Subject
    output: str | None
    dtype: DType
    floor: float
    seed: int
    fixed: Options
    allow: tuple[str, ...]
    known: tuple[str, ...]
    atol: float
    hard: bool
    large: bool
    arrays: Arrays | None
    varied: tuple[str, ...] = ()
    rule: str = ""

    def varying(self, wanted: Iterable[str], rule: str = "") -> Plan:
        """Return the plan whose cases vary these options, apart from any that are fixed."""
        options, chosen = self.subject.options, names(wanted)
        if unknown := [name for name in chosen if name not in options]:
            raise BayesRefError(
                f"cannot vary {unknown[0]!r} for {self.subject.name}; "
                f"these can vary: {', '.join(options) or 'none'}"
            )
        varied = (name for name in options if name in chosen and name not in self.fixed)
        return replace(self, varied=tuple(varied), rule=rule)

    @property
    def options(self) -> Options:
        """The options of a case that varies none."""
        numbers = {name: h for name, h in _NUMBER_FOR_RULE.items() if name in self.varied}
        return {**numbers, **self.fixed}

    @cached_property
    def settings(self) -> Settings:
        return self.subject.settings(self.options)

    def fixed_size(self, axis: str) -> int:
        """Return the size of an axis if the subject or an option decides it, and otherwise 0."""
        sizes = [own.size for own in self.subject.arguments.values() if axis in own.axes]
        sizes += [
            len(parts(value))
            for name, value in self.fixed.items()
            if self.subject.argument(name).axes[:1] == (axis,)
        ]
        return max(sizes, default=0)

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

    def own_keywords(self) -> Options:
        """Return the keywords that ask for this plan, where they are not the default ones."""
        own_and_usual: Mapping[str, tuple[Value, Value]] = {
            "output": (self.output or "proba", "proba"),
            "dtype": (self.dtype.name, "float64"),
            "seed": (self.seed, 0),
            "floor": (self.floor, self.dtype.floor),
            "allow": (list(self.allow), []),
            "known": (list(self.known), []),
            "atol": (self.atol, 0),
            "hard": (self.hard, True),
            "large": (self.large, True),
        }
        changed = {name: own for name, (own, usual) in own_and_usual.items() if own != usual}
        return {**changed, **self.fixed}


@precise(False)
def checked_plan(subject: Subject, keywords: Mapping[str, object]) -> Plan:
    """Check the KEYWORDS among these, and name the remedy for any that is wrong."""
    given = {**KEYWORDS, **keywords}
    type_name = getattr(given["dtype"], "__name__", str(given["dtype"]))
    dtype = DTYPES[checks.choice(type_name, "dtype", DTYPES)]
    floor = dtype.floor if given["floor"] is None else given["floor"]
    if not (given["arrays"] is None or callable(given["arrays"])):
        raise BayesRefError("arrays must make an array from lists; give one like numpy.array")
    ids = (name.partition("/") for name in names(given["known"]))
    return Plan(
        subject,
        _output(subject, given["output"]),
        dtype,
        float(checks.number(floor, "floor", least=0, most=_LARGEST_FLOOR)),
        checks.whole(given["seed"], "seed"),
        _fixed(subject, checks.mapping(given["options"], "options")),
        allow=tuple(sorted(map(family_name, names(given["allow"])))),
        known=tuple(family_name(family) + slash + name for family, slash, name in ids),
        atol=float(checks.number(given["atol"], "atol", least=0)),
        hard=bool(given["hard"]),
        large=bool(given["large"]),
        arrays=given["arrays"],
    )


def family_name(given: str) -> str:
    """Return a family's name as it is spelled in reports."""
    return given.lower().replace("_", "-").replace(" ", "-")


def _output(subject: Subject, output: object) -> str | None:
    if subject.is_classifier:
        return checks.choice("proba" if output is None else output, "output", OUTPUTS)
    if output is not None:
        raise BayesRefError(f"output is for classifiers; leave it out for {subject.name}")
    return None


def _fixed(subject: Subject, options: Mapping[object, object]) -> Options:
    if unknown := [name for name in options if name not in subject.options]:
        known = ", ".join(subject.options) or "none"
        raise BayesRefError(
            f"{subject.name} has no option {unknown[0]!r}; its options are: {known}"
        )
    return {name: _plain_option(name, options[name]) for name in sorted(map(str, options))}


def names(given: object) -> list[str]:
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
