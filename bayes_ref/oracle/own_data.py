"""A case from the user's own data."""

from __future__ import annotations

from collections.abc import Sequence

from .. import inputs
from ..errors import BayesRefError, SingularCovarianceError
from ..inputs import checks
from ..numerics.precision import precise
from .case import Case
from .expectation import MARGIN, answers, expect, floor
from .families import Suite
from .nested import Nested, mapped
from .plan import Plan
from .problem import Problem
from .reference import solve
from .running import OWN_DATA


def own_case(plan: Plan, data: Sequence[object]) -> Suite:
    """Return one case. It is hard if the data's sensitivity alone is above the floor."""
    subject = plan.subject
    if len(data) != len(subject.arguments):
        raise BayesRefError(
            f"{subject.name} is compared on ({', '.join(subject.arguments)}), "
            f"but {len(data)} arguments came after the candidate; give each, in that order"
        )
    with precise(False):
        problem = Problem(
            subject, _read(plan, data), plan.options, plan.output, plan.dtype, plan.floor
        )
        problem, not_run = _answerable(problem)
    expectation = expect(problem)
    hard = expectation.rule == "refuse" or expectation.relative > MARGIN * floor(problem)
    return Suite([Case(OWN_DATA, "as-given", hard, problem, expectation)], not_run)


def _read(plan: Plan, data: Sequence[object]) -> dict[str, Nested]:
    found: dict[str, Nested] = {}
    names = inputs.column_names(data[0])
    for name, value in zip(plan.subject.arguments, data):
        if name in ("X", "queries"):
            rows = inputs.table(value) if name == "X" else inputs.raw_rows(value, names)
            found[name] = [[_cell(x) for x in inputs.cells(row)] for row in rows]
            if not rows:
                raise BayesRefError(f"there are no rows in {name}; give at least one")
        elif name == "y":
            found[name] = list(map(checks.label, checks.sequence(value, name)))
        else:
            found[name] = _lists(value)
    return {
        name: value if name == "proportions" else mapped(plan.dtype.rounded, value)
        for name, value in found.items()
    }


def _cell(x: object) -> object:
    return None if checks.is_missing(x) else checks.plain(x)


def _lists(value: Nested) -> Nested:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, str) or not hasattr(value, "__iter__"):
        return value
    return list(map(_lists, value))


def _answerable(problem: Problem) -> tuple[Problem, dict[str, str]]:
    """Let the library check the data as given, then recode them and drop unanswerable queries."""
    try:
        solve(problem)
    except SingularCovarianceError:
        return problem.recoded(), {}
    weights, y = problem.option("weights"), problem.inputs.get("y", ())
    if weights and set(y) != {c for c, w in zip(y, weights) if w}:
        raise BayesRefError("a class has only rows of weight 0, and so no column; leave them out")
    problem = problem.recoded()
    if "queries" not in problem.inputs:
        return problem, {}
    queries = problem.inputs["queries"]
    kept = [x for x, answer in zip(queries, answers(problem)[0]) if answer is not None]
    if not kept:
        raise BayesRefError("no query has a sure answer; use smoothing or a wider window")
    lacking = {f"{len(queries) - len(kept)} of the queries": "no sure answer"}
    return problem.with_inputs(queries=kept), lacking if len(kept) < len(queries) else {}
