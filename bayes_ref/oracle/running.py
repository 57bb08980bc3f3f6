"""Run a candidate over cases, and gather the report."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial

from ..errors import BayesRefError
from .candidate import Runner
from .expectation import Case
from .explaining import Explainer, is_rounding
from .families import FAMILIES, Suite
from .families.fitted import TYPICAL
from .families.hard import POLICIES
from .judging import Failure, Trial, is_refusal, judge
from .plan import names
from .report import Finding, Report
from .shrinking import ALONE, Shrunk, shrink
from .subjects import MODEL
from .values import Options, Value, copied, numbers
from .variants import Variant

OWN_DATA = "own-data"

_REPEAT = "the same call again gives another result"
_STATE = "Something is kept between calls, or left unset: a buffer, a cache or a running sum."
_BATCH = "A query's answer depends on the others. Take each maximum or scale within its own row."
_OTHER_ROUTE = (
    "Above this size another algorithm seems to take over, such as distances by a matrix "
    "product, and it cancels far from zero. Centre the data first."
)
_ORDINARY_FIRST = "An ordinary case fails too, and may have the same cause. Mend that first."


def waived_families(allow: Iterable[str]) -> set[str]:
    """Return the families that ``allow`` names."""
    waived = {name.lower().replace("_", "-").replace(" ", "-") for name in names(allow)}
    if unknown := sorted(waived.difference(FAMILIES, [TYPICAL])):
        raise BayesRefError(f"there is no family {unknown[0]!r}; choose from {', '.join(FAMILIES)}")
    return waived


def run(
    subject: str,
    suite: Suite,
    runner: Runner,
    waived: Collection[str],
    call_with: Callable[[Options], str],
) -> Report:
    """Judge every case, and then shrink and explain each family's first failure.

    ``call_with`` writes the caller's own call with further settings.
    """
    skipped = dict(suite.not_run)
    passed, failed, too_sensitive, ordinary = [], [], [], []
    failures: dict[str, tuple[Case, Failure]] = {}
    for case in suite.cases:
        problem, expectation = case.unpacked()
        missing = [name for name in problem.varied if name not in runner.declared]
        if case.family in waived:
            skipped[case.family] = "waived"
        elif missing:
            skipped[case.family] = f"{missing[0]} is not a parameter of the candidate"
        elif runner.given_up:
            skipped[case.family] = runner.given_up
        else:
            outcome = runner(problem)
            mismatch = judge(problem, expectation, outcome)
            # Data that rounding could make singular may be refused.
            if expectation.rule == "sane" and case.family in (OWN_DATA, "near-collinear"):
                mismatch = None if is_refusal(outcome) else mismatch
            if mismatch:
                failed.append(case.__name__)
                failure = Failure(problem, expectation, outcome, mismatch)
                failures.setdefault(case.family, (case, failure))
            elif expectation.rule == "sane":
                too_sensitive.append(case.__name__)
            else:
                passed.append(case.__name__)
            if not (case.hard or problem.large or case.family == "many-queries"):
                ordinary.append(Trial(problem, expectation, outcome, mismatch))
    explainer = Explainer(ordinary)
    findings: list[Finding] = []
    causes = []
    for case, failure in failures.values():
        finding, variant = _finding(case, failure, runner, explainer, findings)
        findings.append(finding)
        if variant or not failure.problem.large:
            causes.append((finding.hard, variant))
    conventions = _conventions(causes)
    return Report(
        subject,
        tuple(findings),
        tuple(passed),
        tuple(failed),
        tuple(too_sensitive),
        skipped,
        conventions,
        call_with(conventions) if conventions else "",
    )


def _finding(
    case: Case, failure: Failure, runner: Runner, explainer: Explainer, earlier: Sequence[Finding]
) -> tuple[Finding, Variant | None]:
    variant = None
    if runner.given_up or failure.mismatch.kind == "broke":  # each try might wait for a time-out
        shrunk = Shrunk(failure)
    elif _changes_on_repeat(failure, runner):
        shrunk = Shrunk(failure, _REPEAT)
    else:
        shrunk = shrink(failure, runner, partial(explainer.same_cause, failure))
        variant = explainer.explain(shrunk.failure, failure)
    small = shrunk.failure
    # Sound methods lose tiny probabilities, and digits far from zero. Only generated cases keep
    # those apart as hard.
    mixed = case.family == OWN_DATA or failure.problem.subject == MODEL
    is_sound = failure.mismatch.in_tail or (case.family == OWN_DATA and is_rounding(failure))
    hard = case.hard or (mixed and is_sound and not variant)
    hard &= not _is_misplaced_column(case, failure, shrunk)
    finding = Finding(
        family=case.family,
        hard=hard,
        message="; ".join(filter(None, (small.mismatch.text, shrunk.remark))),
        expected=copied(small.expectation.expected),
        actual=small.outcome.output,
        tolerance=small.mismatch.tolerance,
        explanation=variant.text if variant else "",
        inputs={name: copied(value) for name, value in small.problem.inputs.items()},
        code=runner.code(small.problem),
        hint=_hint(case, hard, failure, shrunk, earlier),
        least_size=shrunk.least_size,
        policy=_is_policy(case, small, earlier),
    )
    return finding, variant


def _changes_on_repeat(failure: Failure, runner: Runner) -> bool:
    """Tell whether a second call differs from the first by more than rounding."""
    problem, expectation, outcome, mismatch = failure
    again = judge(problem, expectation, second := runner(problem))
    if again is None:
        return mismatch.excess > 10
    if second.fault or outcome.fault or repr(second.output) == repr(outcome.output):
        return False
    return not math.isclose(
        again.excess, mismatch.excess, rel_tol=1e-3, abs_tol=2
    ) and not is_rounding(failure)


def _is_policy(case: Case, failure: Failure, earlier: Sequence[Finding]) -> bool:
    """A crash on singular data is no policy, nor is a failure that ordinary cases show too."""
    if failure.expectation.rule == "refuse":
        return failure.mismatch.kind == "answered"
    return case.family in POLICIES and all(finding.hard for finding in earlier)


def _hint(
    case: Case, hard: bool, original: Failure, shrunk: Shrunk, earlier: Sequence[Finding]
) -> str:
    def purpose(family: str) -> str:
        return FAMILIES[family].purpose if family in FAMILIES else ""

    if shrunk.remark == _REPEAT:
        return _STATE
    if shrunk.remark == ALONE:
        return _BATCH
    if hard and not case.hard:
        return purpose("far-query" if original.mismatch.in_tail else "large-offset")
    if hard and any(not (finding.hard or finding.explanation) for finding in earlier):
        return _ORDINARY_FIRST
    if shrunk.least_size and case.family == "large-offset":
        return _OTHER_ROUTE
    if case.hard and not hard:
        return purpose("many-columns")
    is_small = shrunk.failure.problem.size < 100 and not shrunk.least_size
    if is_small and original.problem.large and not hard:
        return "This fails on a small input too."
    return purpose(case.family)


def _is_misplaced_column(case: Case, original: Failure, shrunk: Shrunk) -> bool:
    """Tell a wrong loop over many columns from a product that leaves the range, and gives NaN."""
    if case.family != "many-features" or original.expectation.rule != "close":
        return False
    results = numbers(original.outcome.output or 0)
    is_finite = any(results) and all(map(math.isfinite, results))
    return is_finite and bool(shrunk.least_size) and shrunk.failure.mismatch.excess > 10


def _conventions(causes: Sequence[tuple[bool, Variant | None]]) -> Options:
    """Return the settings that explain every ordinary finding, or if there is none, every one."""
    deciding = [variant for hard, variant in causes if not hard] or [v for _, v in causes]
    if not all(variant and variant.settings for variant in deciding):
        return {}
    settings: dict[str, Value] = {}
    for _, variant in causes:
        settings = {**(variant.settings if variant else {}), **settings}
    return settings
