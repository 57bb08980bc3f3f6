"""The pipeline, from cases to a report: run, judge, shrink and explain."""

from __future__ import annotations

import math
from collections import ChainMap, Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from ..numerics.precision import precise
from .cases import HARD_FAMILIES, OWN_DATA, WAIVED, check_families, design, waives
from .cases.case import Case, Suite, joined
from .cases.hard import POLICIES
from .explain import Explainer, is_rounding
from .explain.variant import Variant
from .judge import PLAINLY, Trial, is_refusal, judge, judge_against
from .plan import Plan, family_name
from .report import Finding, Report
from .run.runner import Runner
from .shrink import Shrunk, shrink
from .values import Options, copied, grouped, numbers

LARGE_CASES = "large cases"
UNVARIED = "the candidate has this option, but the cases were made without it; name it in vary"

_SMALL_FIRST = "a small ordinary case fails, so mend that first"
_REPEAT = "the same call again gives another result"
_ORDINARY_FIRST = "An ordinary case fails too. Mend that first."
_EVERYWHERE = "Nearly every case fails, so only the first is shown."
_WITHIN_ROUNDING = (
    "A one-pass formula may lose this much on data so far from zero, or so sensitive."
)
# Of at least so many ordinary cases, this share is nearly all. A bug often spares one column.
_MANY_CASES, _NEARLY_ALL = 10, 0.7


@dataclass
class _Results:
    """What became of each case so far."""

    passed: list[Case] = field(default_factory=list)
    too_sensitive: list[Case] = field(default_factory=list)
    known: list[Case] = field(default_factory=list)
    failures: list[tuple[Case, Trial]] = field(default_factory=list)
    not_run: dict[str, str] = field(default_factory=dict)
    ordinary: list[Trial] = field(default_factory=list)  # the small ones

    @property
    def failed(self) -> list[Case]:
        return [case for case, _ in self.failures]


def given_suites(cases: list[Case], declared: Iterable[str]) -> tuple[Suite, Callable[[], Suite]]:
    """Return cases that were made beforehand, and the declared options that they cannot test."""
    planned = {name for case in cases for name in case.problem.planned}
    if cases[0].problem.output != "label":  # a loss changes only labels
        planned.add("loss")
    not_run = {name: UNVARIED for name in declared if name not in planned}
    small = Suite([case for case in cases if not case.problem.large], not_run)
    return small, partial(Suite, [case for case in cases if case.problem.large], {})


@precise(False)
def run(
    plan: Plan,
    runner: Runner,
    small: Suite,
    large: Callable[[], Suite] | None = None,
    *,
    call_with: Callable[[Options], str],
    is_complete: bool = True,
) -> Report:
    """Judge the small cases, and then the large ones unless an ordinary one has failed.

    ``call_with`` writes the caller's own call with further settings. The cases are complete unless
    the caller chose them. Judging and shrinking work in floats, whatever the caller's precision.
    """
    check_families(plan)
    results, suites = _Results(), [small]
    _judge_all(small, plan, runner, results)
    is_wrong = any(not case.hard for case in results.failed)
    if large and plan.large and not is_wrong:
        suites.append(large())
        _judge_all(suites[-1], plan, runner, results)
    elif large and (is_complete or large().cases):
        results.not_run[LARGE_CASES] = _SMALL_FIRST if plan.large else WAIVED
    not_run = {**joined(*suites).not_run, **results.not_run}
    findings, conventions = _findings(results, runner)
    return Report(
        plan.subject.name,
        findings,
        _ids(results.passed),
        _ids(results.failed),
        _ids(results.too_sensitive),
        not_run,
        conventions,
        call_with(conventions) if conventions else "",
        _ids(results.known),
        _stale(plan, results, not_run, is_complete),
    )


def _judge_all(suite: Suite, plan: Plan, runner: Runner, results: _Results) -> None:
    for case in suite.cases:
        if waives(plan, case):
            waived = [family for family in case.families if family in plan.allow]
            results.not_run.update(dict.fromkeys(waived or case.families[:1], WAIVED))
            continue
        lacking = [name for name in case.problem.varied if name not in runner.declared]
        if lacking or runner.given_up:
            reason = runner.given_up or f"{lacking[0]} is not a parameter of the candidate"
            results.not_run[case.family] = reason
            continue
        trial = _trial(case, runner, plan)
        if not _counts_against(trial, case):
            is_judged = trial.expectation.rule != "sane"
            (results.passed if is_judged else results.too_sensitive).append(case)
        elif _known_as(plan, case):
            results.known.append(case)
            continue
        else:
            results.failures.append((case, trial))
        if not (case.hard or trial.problem.large or "many-queries" in case.families):
            results.ordinary.append(trial)


def _trial(case: Case, runner: Runner, plan: Plan) -> Trial:
    """Call the candidate in each of its ways. Return the first that fails, or else the first."""
    trials = []
    for problem in runner.ways(replace(case.problem, atol=plan.atol)):
        trials.append(judge_against(problem, case.truth, runner(problem)))
        if _counts_against(trials[-1], case):
            return trials[-1]
    return trials[0]


def _counts_against(trial: Trial, case: Case) -> bool:
    """Tell whether it fails the case. Data that rounding could make singular may be refused."""
    is_nearly_singular = not {OWN_DATA, "near-collinear"}.isdisjoint(case.families)
    may_refuse = trial.expectation.rule == "sane" and is_nearly_singular
    return trial.failed and not (may_refuse and is_refusal(trial.outcome))


def _ids(cases: Iterable[Case]) -> tuple[str, ...]:
    return tuple(case.__name__ for case in cases)


def _known_as(plan: Plan, case: Case) -> set[str]:
    """Return the entries of ``known`` that name the case."""
    return {*case.families, case.__name__}.intersection(plan.known)


def _stale(
    plan: Plan, results: _Results, not_run: Iterable[str], is_complete: bool
) -> tuple[str, ...]:
    """An entry is due to fail if a case of it ran, or if nothing kept its family from running.

    A family may fail on its large cases alone, so without those only an id can be stale.
    """
    ran = [*results.passed, *results.too_sensitive, *results.failed]
    due = {entry for case in ran for entry in _known_as(plan, case)}
    if LARGE_CASES in not_run:
        due = {entry for entry in due if "/" in entry}
    elif is_complete:
        due.update(entry for entry in plan.known if entry.partition("/")[0] not in not_run)
    return tuple(sorted(due.difference(*(_known_as(plan, case) for case in results.known))))


def _findings(results: _Results, runner: Runner) -> tuple[tuple[Finding, ...], Options]:
    """Shrink and explain one failure of each family. Return those, and the conventions."""
    chosen = {
        family: min(failures, key=lambda own: _tells_little(own[1]))
        for family, failures in grouped(_blamed(results), results.failures).items()
    }
    failing = sum(trial.failed for trial in results.ordinary)
    is_everywhere = failing >= max(_MANY_CASES, _NEARLY_ALL * len(results.ordinary))
    explainer = Explainer(results.ordinary)
    findings: list[Finding] = []
    causes = []
    for family, (case, failure) in chosen.items():
        finding, variant = _finding(family, case, failure, runner, explainer, findings)
        findings.append(replace(finding, hint=_EVERYWHERE) if is_everywhere else finding)
        if variant or not failure.problem.large:
            causes.append((finding.hard, variant))
        if is_everywhere:
            break
    return tuple(findings), _conventions(causes)


def _tells_little(failure: Trial) -> tuple[bool, bool]:
    """Rank failures by the evidence that they give of a cause: least if there is no result."""
    return bool(failure.outcome.fault), failure.problem.count("queries") == 1


def _blamed(results: _Results) -> list[str]:
    """Return a family for each failure: of the case's own, the one whose cases fail most surely.

    A hard case is put down to a hard family, and a large one to its size. A small ordinary one
    that no family accounts for is put down to "shapes".
    """
    failed, passed = _by_family(results.failed), _by_family(results.passed)

    def share(family: str) -> tuple[float, int]:
        return failed[family] / (failed[family] + passed[family] or 1), failed[family]

    def blamed(case: Case) -> str:
        special = [family for family in case.families if family not in design.ORDINARY]
        hard = [family for family in special if family in HARD_FAMILIES]
        family = max(hard or special or case.families, key=share)
        is_general = failed[design.SHAPES] > passed[design.SHAPES] or share(family)[0] <= 1 / 2
        return design.SHAPES if is_general and not special else family

    return [blamed(case) for case in results.failed]


def _by_family(cases: Iterable[Case]) -> Counter[str]:
    """Count each family's cases. A hard case says nothing about the ordinary choices in it."""
    return Counter(
        family
        for case in cases
        for family in case.families
        if not (case.hard and family in design.ORDINARY)
    )


def _finding(
    family: str,
    case: Case,
    failure: Trial,
    runner: Runner,
    explainer: Explainer,
    earlier: Sequence[Finding],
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
    if family == design.SHAPES and small is not failure:  # shrinking keeps the options that matter
        options = (family_name(name) for name in small.problem.varied)
        family = next((name for name in options if name in case.families), family)
    # Sound methods lose tiny probabilities, and digits far from zero. Only generated cases keep
    # those apart as hard.
    mixed = family == OWN_DATA or failure.problem.is_inference
    is_sound = failure.mismatch.in_tail or (family == OWN_DATA and is_rounding(failure))
    hard = case.hard or (mixed and is_sound and not variant)
    hard &= not _is_misplaced_column(family, failure, shrunk)
    message = "; ".join(filter(None, (small.mismatch.text, shrunk.remark)))
    finding = Finding(
        family=family,
        hard=hard,
        message=": ".join(filter(None, (runner.method(small.problem), message))),
        expected=copied(small.expectation.expected),
        actual=small.outcome.output,
        tolerance=small.mismatch.tolerance,
        explanation=variant.text if variant else "",
        inputs={name: copied(value) for name, value in small.problem.inputs.items()},
        code=runner.code(small.problem),
        hint=_hint(family, case, failure, earlier) if hard else "",
        least_size=shrunk.least_size,
        policy=_is_policy(family, small, earlier),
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


def _is_policy(family: str, failure: Trial, earlier: Sequence[Finding]) -> bool:
    """A crash on singular data is no policy, nor is a failure that ordinary cases show too."""
    if failure.expectation.rule == "refuse":
        return failure.mismatch.kind == "answered"
    return family in POLICIES and all(finding.hard for finding in earlier)


def _hint(family: str, case: Case, failure: Trial, earlier: Sequence[Finding]) -> str:
    """Say what makes a case hard. Only an experiment can name a cause, as the message's do."""
    if any(not (finding.hard or finding.explanation) for finding in earlier):
        return _ORDINARY_FIRST
    if case.hard and family in HARD_FAMILIES:
        return HARD_FAMILIES[family]
    if failure.mismatch.in_tail:
        return "Only very small probabilities are off."
    return _WITHIN_ROUNDING if is_rounding(failure) else ""


def _is_misplaced_column(family: str, original: Trial, shrunk: Shrunk) -> bool:
    """Tell a wrong loop over many columns from a product that leaves the range, and gives NaN."""
    if family != "many-features" or original.expectation.rule != "close":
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
