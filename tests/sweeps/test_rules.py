"""No fault that is planted by rule agrees, and the cases reach the sizes that the manual states."""

import re
from functools import partial
from itertools import repeat
from pathlib import Path

import pytest

from bayes_ref.formulas.fitted import minkowski
from bayes_ref.formulas.sections import FORMULAS
from bayes_ref.numerics.precision import precise
from bayes_ref.oracle.cases import large_suite, small_suite
from bayes_ref.oracle.plan import checked_plan
from bayes_ref.oracle.run.function import Candidate
from bayes_ref.oracle.subjects import FITTED, subject_named
from bayes_ref.oracle.truth import answers
from bayes_ref.oracle.truth.sensitivity import (
    largest_change,
    least_tolerance,
    scales_of,
    sensitivity_of,
)
from tests.oracle.library import float_path
from tests.oracle.page import largest
from tests.sweeps.faults import faults_of
from tests.sweeps.judging import fails

SUBJECTS = {own.name: own for own in [*FITTED.values(), *map(subject_named, FORMULAS.values())]}
RUNS = [(name, None, False) for name in SUBJECTS]
RUNS += [(name, "label", False) for name, own in FITTED.items() if own.is_classifier]
RUNS += [(name, None, True) for name in ("parzen", "histogram")]
WIDTHS = ("bandwidth", "width")

# These faults change no result by as much as its rounding.
EQUIVALENT = {
    **dict.fromkeys(
        ["plug-in-density", "map-gradient", "gaussian-kernel", "cube-window", "nb-prior-estimate"],
        ("flushes tiny inputs",),
    ),
    # Nᵢ cancels between the likelihood and the prior.
    "knn-bayes-rule": ("skips the last entry of N's axis 0", "skips the tail of N's axis 0"),
}


def plan_of(name, output, by_rule, seed):
    subject = SUBJECTS[name]
    # The library's models, which stand for right code here, have no variance floor.
    left_out = ["variance_floor", "relative_variance_floor", *["loss"] * (not output)]
    if set(WIDTHS) & set(subject.options):  # regularization widens only what a rule chooses
        left_out += WIDTHS if by_rule else ["regularization"]
    options = [own for own in subject.options if own not in left_out]
    return checked_plan(subject, {"seed": seed, "output": output}).varying(options)


def faults(plan):
    return {n: f for n, f in faults_of(plan) if n not in EQUIVALENT.get(plan.subject.name, ())}


def same_distances(problem, x, true, ours):
    distance = partial(minkowski, x, p=problem.settings.p)
    return [distance(problem.X[n]) for n in ours] == [distance(problem.X[n]) for n in true]


def is_caught(fault, right, case):
    outcome = fault(case.problem, right)
    return outcome is not None and fails(case, outcome)


@pytest.mark.parametrize(("name", "output", "by_rule"), RUNS)
@pytest.mark.parametrize("seed", range(3))
def test_no_fault_agrees(name, output, by_rule, seed):
    plan = plan_of(name, output, by_rule, seed)
    right = Candidate(
        float_path(name, output or "proba") if name in FITTED else plan.subject.truth, plan
    )
    left = faults(plan)
    for suite in small_suite, large_suite:
        cases = sorted(suite(plan).cases, key=lambda case: case.problem.size) if left else []
        left = {n: f for n, f in left.items() if not any(map(partial(is_caught, f, right), cases))}
    assert list(left) == []
    if seed == 0 and not output:
        cases = large_suite(plan).cases
        for axis, size in largest(plan.subject).items():
            assert size in {case.problem.count(axis) for case in cases}, axis


def test_the_manual_states_the_count():
    page = (Path(__file__).parents[2] / "docs" / "oracle.md").read_text(encoding="utf-8")
    assert f"{sum(len(faults(plan_of(*run, 0))) for run in RUNS):,} faults" in re.sub(
        r"\s", " ", page
    )


@pytest.mark.parametrize("name", SUBJECTS)
def test_a_formula_that_is_called_plainly_agrees(name):
    plan = checked_plan(SUBJECTS[name], {})
    mine = Candidate(plan.subject.truth, plan)
    cases = small_suite(plan.varying(mine.declared)).cases
    if name not in FITTED:
        cases = cases + large_suite(plan).cases
    assert [case for case in cases if fails(case, mine(case.problem))] == []


@pytest.mark.parametrize("name", [name for name, own in SUBJECTS.items() if own.model])
def test_a_model_that_answers_a_large_case_agrees_with_the_formula_on_it(name):
    problems = [
        answers.folded(case.truth.problem)
        for case in large_suite(plan_of(name, None, False, 0)).cases
    ]
    for problem in filter(answers.needs_model, problems):
        if "queries" in problem.inputs:
            problem = problem.keeping("queries", range(min(4, problem.count("queries"))))
        true, ours = answers.by_formula(problem), answers.by_model(problem)
        if problem.subject.returns == "rows":
            assert all(map(same_distances, repeat(problem), problem.queries, true, ours))
            continue
        with precise():
            error = largest_change(true, ours, scales_of(problem, ours))
        assert error <= least_tolerance(problem) / 4 + 10 * sensitivity_of(problem, ours), (
            problem.size
        )
