"""Run a candidate over cases, and gather the report."""

from __future__ import annotations

import math
from collections import ChainMap, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from ..numerics.precision import precise
from .candidate import Runner
from .expectation import Case
from .explaining import Explainer, is_rounding
from .families import FAMILIES, WAIVED, Suite
from .families.hard import POLICIES
from .judging import PLAINLY, Trial, is_refusal, judge
from .own_data import OWN_DATA
from .report import Finding, Report
from .shrinking import Shrunk, shrink
from .terms import Terms
from .values import Options, copied, numbers
from .variants import Variant

UNVARIED = "the candidate has this option, but the cases were made without it; name it in vary"

_REPEAT = "the same call again gives another result"
_ORDINARY_FIRST = "An ordinary case fails too. Mend that first."
_WITHIN_ROUNDING = (
    "A one-pass formula may lose this much on data so far from zero, or so sensitive."
)


def given_suite(cases: list[Case], declared: Iterable[str]) -> Suite:
    """Return cases that were made beforehand, and the declared options that they cannot test."""
    planned = {name for case in cases for name in case.problem.planned}
    if cases[0].problem.output != "label":  # a loss changes only labels
        planned.add("loss")
    return Suite(
        cases, {name: UNVARIED for name in declared if name not in planned}, is_complete=False
    )


@precise(False)
def run(
    subject: str, suite: Suite, runner: Runner, terms: Terms, call_with: Callable[[Options], str]
) -> Report:
    """Judge every case, and then shrink and explain each family's first failure.

    ``call_with`` writes the caller's own call with further settings. Judging, shrinking and
    explaining work in floats, whatever the caller's precision.
    """
    skipped, ordinary = dict(suite.not_run), []
    results: dict[str, list[Case]] = defaultdict(list)
    failures: dict[str, tuple[Case, Trial]] = {}
    for case in suite.cases:
        if reason := _reason_to_skip(case, runner, terms):
            skipped[case.family] = reason
            continue
        trial = _trial(case, runner, terms)
        if not _counts_against(trial, case):
            results["too sensitive" if trial.expectation.rule == "sane" else "passed"].append(case)
        elif terms.expects(case):
            results["known"].append(case)
            continue
        else:
            results["failed"].append(case)
            failures.setdefault(case.family, (case, trial))
        if not (case.hard or trial.problem.large or case.family == "many-queries"):
            ordinary.append(trial)
    explainer = Explainer(ordinary)
    findings: list[Finding] = []
    causes = []
    for case, failure in failures.values():
        finding, variant = _finding(case, failure, runner, explainer, findings)
        findings.append(finding)
        if variant or not failure.problem.large:
            causes.append((finding.hard, variant))
    conventions = _conventions(causes)
    passed, failed, too_sensitive, known = (
        tuple(case.__name__ for case in results[kind])
        for kind in ("passed", "failed", "too sensitive", "known")
    )
    # An entry is due to fail if a case of it ran, or if nothing kept its family from running.
    due = {entry for cases in results.values() for case in cases for entry in terms.expects(case)}
    due.update(e for e in terms.known if suite.is_complete and e.partition("/")[0] not in skipped)
    stale = tuple(sorted(due.difference(*map(terms.expects, results["known"]))))
    call = call_with(conventions) if conventions else ""
    return Report(
        subject,
        tuple(findings),
        passed,
        failed,
        too_sensitive,
        skipped,
        conventions,
        call,
        known,
        stale,
    )


def _reason_to_skip(case: Case, runner: Runner, terms: Terms) -> str:
    if terms.waives(case):
        return WAIVED
    missing = [name for name in case.problem.varied if name not in runner.declared]
    return f"{missing[0]} is not a parameter of the candidate" if missing else runner.given_up


def _trial(case: Case, runner: Runner, terms: Terms) -> Trial:
    """Call the candidate in each of the case's layouts, until one fails."""
    for layout in runner.layouts(case.problem):
        problem = replace(case.problem, atol=terms.atol, layout=layout)
        trial = judge(problem, case.truth, runner(problem))
        if _counts_against(trial, case):
            break
    return trial


def _counts_against(trial: Trial, case: Case) -> bool:
    """Tell whether it fails the case. Data that rounding could make singular may be refused."""
    may_refuse = trial.expectation.rule == "sane" and case.family in (OWN_DATA, "near-collinear")
    return trial.failed and not (may_refuse and is_refusal(trial.outcome))


def _finding(
    case: Case, failure: Trial, runner: Runner, explainer: Explainer, earlier: Sequence[Finding]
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
    mixed = case.family == OWN_DATA or failure.problem.is_inference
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
        hint=_hint(case, failure, earlier) if hard else "",
        least_size=shrunk.least_size,
        policy=_is_policy(case, small, earlier),
        case=case.__name__,
    )
    return finding, variant


def _changes_on_repeat(failure: Trial, runner: Runner) -> bool:
    """Tell whether a second call differs from the first by more than rounding."""
    problem, expectation, outcome, mismatch = failure
    again = judge(problem, expectation, runner(problem))
    if not again.failed:
        return mismatch.excess > PLAINLY
    if again.outcome.fault or outcome.fault or again.outcome.output == outcome.output:
        return False
    # The excess is in tolerances, and two right answers may lie two of those apart. A far larger
    # one need only keep three digits.
    is_same = math.isclose(again.mismatch.excess, mismatch.excess, rel_tol=1e-3, abs_tol=2)
    return not (is_same or is_rounding(failure))


def _is_policy(case: Case, failure: Trial, earlier: Sequence[Finding]) -> bool:
    """A crash on singular data is no policy, nor is a failure that ordinary cases show too."""
    if failure.expectation.rule == "refuse":
        return failure.mismatch.kind == "answered"
    return case.family in POLICIES and all(finding.hard for finding in earlier)


def _hint(case: Case, failure: Trial, earlier: Sequence[Finding]) -> str:
    """Say what makes a case hard. Only an experiment can name a cause, as the message's do."""
    if any(not (finding.hard or finding.explanation) for finding in earlier):
        return _ORDINARY_FIRST
    if case.hard and case.family in FAMILIES:
        return FAMILIES[case.family].__doc__ or ""
    if failure.mismatch.in_tail:
        return "Only very small probabilities are off."
    return _WITHIN_ROUNDING if is_rounding(failure) else ""


def _is_misplaced_column(case: Case, original: Trial, shrunk: Shrunk) -> bool:
    """Tell a wrong loop over many columns from a product that leaves the range, and gives NaN."""
    if case.family != "many-features" or original.expectation.rule != "close":
        return False
    results = numbers(original.outcome.output or 0)
    is_finite = any(results) and all(map(math.isfinite, results))
    return is_finite and bool(shrunk.least_size) and shrunk.failure.mismatch.excess > PLAINLY


def _conventions(causes: Sequence[tuple[bool, Variant | None]]) -> Options:
    """Return the settings that explain every ordinary finding, or if there is none, every one."""
    deciding = [variant for hard, variant in causes if not hard] or [v for _, v in causes]
    if not all(variant and variant.settings for variant in deciding):
        return {}
    # Where two findings disagree on a setting, the earlier one holds.
    return dict(ChainMap(*(dict(variant.settings) for _, variant in causes if variant)))
