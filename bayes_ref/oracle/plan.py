"""What the user asked for, checked once."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ..errors import BayesRefError
from ..inputs import checks
from .dtypes import DTYPES, DType
from .nested import Nested
from .subjects import OUTPUTS, PER_COLUMN, VARIABLE, Options, Subject

# A candidate that takes a width is given a number, and need not know any rule.
_NUMBER_FOR_RULE = {"bandwidth": 1.0, "width": 1.0}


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

    def option(self, name: str) -> Nested:
        return self.subject.option(self.options, name)

    @property
    def columns(self) -> int | None:
        """The number of columns, if an option decides it."""
        lists = (self.fixed.get(name) for name in PER_COLUMN)
        return next((len(value) for value in lists if isinstance(value, list)), None)

    @property
    def classes(self) -> int | None:
        """The number of classes, if the priors decide it."""
        priors = self.fixed.get("priors")
        return len(priors) if isinstance(priors, list) else None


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
        kind.floor if floor is None else float(checks.number(floor, "floor", least=0, most=0.05))
    )
    for name in options:
        if name not in subject.defaults:
            known = ", ".join(subject.defaults) or "none"
            raise BayesRefError(f"{subject.name} has no option {name!r}; its options are: {known}")
    fixed = {name: _plain_option(name, options[name]) for name in sorted(options)}
    wanted = names(vary)
    variable = [name for name in VARIABLE if name in subject.defaults]
    for name in wanted:
        if name not in variable:
            known = ", ".join(variable) or "none"
            raise BayesRefError(f"cannot vary {name!r} for {subject.name}; these can vary: {known}")
    varied = tuple(name for name in variable if name in wanted and name not in fixed)
    return Plan(subject, output, kind, least, checks.whole(seed, "seed"), fixed, varied)


def names(given: Iterable[str]) -> list[str]:
    """Return one name, or several, as a list."""
    return [given] if isinstance(given, str) else list(map(str, checks.collection(given, "names")))


def _plain_option(name: str, value: Nested) -> Nested:
    if name == "priors" and isinstance(value, Mapping):
        value = [value[label] for label in checks.classes(value)]
    if callable(value) or isinstance(value, Mapping):
        raise BayesRefError(f"the oracle takes {name} as a number, a name or a list; give one")
    if isinstance(value, str):
        if value == "leave-one-out":
            raise BayesRefError("'leave-one-out' is a search, with no exact answer; give a number")
        return value
    if hasattr(value, "tolist"):
        value = value.tolist()
    return list(map(checks.plain, value)) if isinstance(value, Iterable) else value
