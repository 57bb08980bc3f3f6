"""A known way to be wrong."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from ...decision.rule import log_posteriors
from ...numerics.arithmetic import log
from ..nested import Nested
from ..problem import Problem
from ..reference import classifier, solve
from ..subjects import SUBJECTS


class Variant(NamedTuple):
    """``solver`` stands in for the reference, on the problem as ``change`` alters it."""

    text: str
    solver: Callable[[Problem], Nested] = solve
    change: Callable[[Problem], Problem] = replace

    def answer(self, problem: Problem) -> tuple[Problem, Nested]:
        changed = self.change(problem)
        return changed, self.solver(changed)


def with_options(text: str, **options: Nested) -> Variant:
    """The right formula under other options."""
    return Variant(text, change=lambda problem: problem.with_options(**options))


def as_subject(text: str, name: str) -> Variant:
    """The right formula of another model."""

    def change(problem: Problem) -> Problem:
        other = SUBJECTS[name]
        options = {key: v for key, v in problem.options.items() if key in other.defaults}
        if problem.subject.name == "min-distance":
            options["priors"] = problem.option("priors") or "equal"
        return replace(problem, subject=other, options=options)

    return Variant(text, change=change)


def with_likelihood(text: str, log_p: Callable[[Nested, Nested], float]) -> Variant:
    """Bayes rule on ``log_p(density, x)`` in place of each class's ln p(x)."""

    def solver(problem: Problem) -> Nested:
        model = classifier(problem)
        classes = list(zip(model.densities.values(), map(log, model.priors.values())))
        return [
            log_posteriors([log_p(density, x) + log_P for density, log_P in classes])
            for x in problem.inputs["queries"]
        ]

    return Variant(text, solver)


def misprint(number: int, what: str) -> str:
    return f"{what}, as the slides misprint it (erratum E{number})"
