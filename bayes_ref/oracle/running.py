"""Run a candidate over cases, and gather the report."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from typing import Protocol

from ..errors import BayesRefError
from .candidate import Outcome
from .case import Case
from .clock import Clock
from .explaining import Explainer
from .families import FAMILIES
from .judging import judge
from .plan import names
from .problem import Problem
from .report import Finding, Report
from .shrinking import Failure, shrink

OWN_DATA = "own-data"


class Runner(Protocol):
    """A function or a program under test. ``declared`` names the variable options it reads."""

    declared: tuple[str, ...]
    clock: Clock

    def __call__(self, problem: Problem) -> Outcome: ...

    def code(self, problem: Problem) -> str: ...


def waived_families(allow: Iterable[str]) -> set[str]:
    """Return the families that ``allow`` names."""
    waived = {name.lower().replace("_", "-").replace(" ", "-") for name in names(allow)}
    if unknown := sorted(waived.difference(FAMILIES)):
        raise BayesRefError(f"there is no family {unknown[0]!r}; choose from {', '.join(FAMILIES)}")
    return waived


def run(
    cases: Sequence[Case], runner: Runner, not_run: Mapping[str, str], waived: set[str]
) -> Report:
    """Judge every case, and then shrink and explain each family's first failure."""
    skipped = dict(not_run)
    passed, failed, too_sensitive = [], [], []
    failures: dict[str, tuple[Case, Failure]] = {}
    seen = []
    for case in cases:
        problem, expectation = case._problem, case._expectation
        missing = [name for name in problem.varied if name not in runner.declared]
        if case.family in waived:
            skipped[case.family] = "waived"
        elif missing:
            skipped[case.family] = f"{missing[0]} is not a parameter of the candidate"
        elif runner.clock.given_up:
            skipped[case.family] = runner.clock.given_up
        else:
            outcome = runner(problem)
            mismatch = judge(problem, expectation, outcome)
            # Data that rounding could make singular may be refused.
            if expectation.rule == "sane" and case.family in (OWN_DATA, "near-collinear"):
                mismatch = None if outcome.fault == "raised" else mismatch
            if mismatch:
                failed.append(case.__name__)
                failure = Failure(problem, expectation, outcome, mismatch)
                failures.setdefault(case.family, (case, failure))
            elif expectation.rule == "sane":
                too_sensitive.append(case.__name__)
            else:
                passed.append(case.__name__)
            if not case.hard:
                seen.append((problem, expectation, outcome))
    explainer = Explainer(seen)
    findings = tuple(_finding(*pair, runner, explainer) for pair in failures.values())
    return Report(
        cases[0].subject, findings, tuple(passed), tuple(failed), tuple(too_sensitive), skipped
    )


def _finding(case: Case, failure: Failure, runner: Runner, explainer: Explainer) -> Finding:
    small = failure if runner.clock.given_up else shrink(failure, runner)
    explanation = explainer.explain(small, failure)
    # Sound methods lose tiny probabilities, which only generated cases keep apart as hard.
    only_tails = case.family == OWN_DATA and failure.mismatch.in_tail and not explanation
    return Finding(
        family=case.family,
        hard=case.hard or only_tails,
        message=small.mismatch.text,
        expected=deepcopy(small.expectation.expected),
        actual=small.outcome.output,
        tolerance=small.mismatch.tolerance,
        explanation=explanation,
        inputs=deepcopy(small.problem.inputs),
        code=runner.code(small.problem),
        hint=FAMILIES[case.family].purpose if case.family in FAMILIES else "",
    )
