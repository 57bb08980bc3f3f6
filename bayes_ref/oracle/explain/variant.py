"""A known variant of a subject: another convention, a common slip, or a misprint of the slides."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from ...errors import BayesRefError
from ...formulas.calling import replaced
from ...numerics.precision import precise
from ..problem import Problem
from ..truth.answers import by_formula
from ..values import Options, Value, mapped

Formula = Callable[..., object]


@dataclass(frozen=True)
class Variant:
    """The truth, ``replacing`` some formulas by others wherever it calls them.

    The problem may also ``change`` first, and the answer may have a ``finish``. A convention only
    changes the problem, and has ``settings``: the keywords that make the truth share it.
    """

    text: str
    replacing: Mapping[Formula, Formula] = field(default_factory=dict)
    settings: Options = field(default_factory=dict)
    change: Callable[[Problem], Problem] = lambda problem: problem
    finish: Callable[[Problem, Value], Value] | None = None

    @property
    def alters_formula(self) -> bool:
        """Tell whether it is more than the truth of another problem."""
        return bool(self.replacing or self.finish)

    def answer(self, problem: Problem) -> tuple[Problem, Value]:
        changed = self.change(problem)
        with replaced(self.replacing):
            answer = by_formula(changed)
        with precise():
            return changed, self.finish(changed, answer) if self.finish else answer

    def along_with(self, other: Variant) -> Variant:
        """Return this convention and any other variant at once."""
        return replace(
            other,
            text=f"{self.text}; and {other.text}",
            settings={**self.settings, **other.settings} if other.settings else {},
            change=lambda problem: other.change(self.change(problem)),
        )


def applicable(problem: Problem, variants: Iterable[Variant]) -> list[Variant]:
    """Leave out the variants that replace only formulas which the problem's truth never calls."""
    listed, called = list(variants), set()

    def spy(formula: Formula, *arguments: object, **options: object) -> object:
        called.add(formula)
        return formula(*arguments, **options)

    spies = {formula: partial(spy, formula) for own in listed for formula in own.replacing}
    with replaced(spies), suppress(BayesRefError):
        by_formula(problem)
    return [own for own in listed if not own.replacing or not called.isdisjoint(own.replacing)]


def convention(text: str, **options: Value) -> Variant:
    return Variant(text, settings=options, change=lambda problem: problem.with_options(**options))


def each_number(text: str, f: Callable[[Problem, float], float]) -> Variant:
    """Return the variant in which each number of the answer goes through f."""
    return Variant(text, finish=lambda problem, answer: mapped(partial(f, problem), answer))


def changed(text: str, name: str, f: Callable[[Value], Value]) -> Variant:
    """Return the variant in which an argument or an option goes through f."""

    def change(problem: Problem) -> Problem:
        given = problem.inputs[name] if name in problem.inputs else problem.option(name)
        return problem.with_values({name: f(given)})

    return Variant(text, change=change)


def misprint(number: int, what: str) -> str:
    return f"{what}, as the slides misprint it (erratum E{number})"
