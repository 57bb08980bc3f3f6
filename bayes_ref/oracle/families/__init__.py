"""The generated cases, in named families."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from ...errors import BayesRefError
from ...formulas.calling import UnmetConditionError
from ...numerics.precision import precise
from ..expectation import Case, Expectation, expect, is_singular, merely_sane, rough_answers
from ..plan import Plan
from ..problem import Problem
from ..subject import VARIABLE
from ..values import Value, numbers, parts
from .arguments import arguments
from .draws import DrawnTable, Draws
from .hard import HARD
from .large import LARGE
from .ordinary import ORDINARY

# An ordinary posterior is above a thousandth, so that even 1 − p keeps enough of its digits.
# Among the many classes or queries of a large case, it need only be far from underflow.
_MILD, _MILD_IF_LARGE = -6.9, -20
_RARE_PRIOR = 0.01  # with a smaller prior, hardly any query would be mild
_ENOUGH = 4  # queries in a small case: each costs an answer in 64 digits
_DRAWS = 20  # of a formula's arguments, to find some that meet its conditions
_WIDE = 30  # from here on a fit is slow, and the queries are made to be mild


# A family is the function that draws its tables. Its docstring says what they are like.
FAMILIES = {draw.__name__.replace("_", "-"): draw for draw in (*ORDINARY, *LARGE, *HARD)}
HARD_FAMILIES = frozenset(name for name, draw in FAMILIES.items() if draw in HARD)
WAIVED = "waived"


class Suite(NamedTuple):
    """The cases, and why each other family that applies to the subject has none.

    It ``is_complete`` unless the caller chose the cases.
    """

    cases: list[Case]
    not_run: dict[str, str]
    is_complete: bool = True


def suite(plan: Plan, waived: Collection[str] = ()) -> Suite:
    """Return the plan's cases, apart from the families that are waived."""
    if not recent(repr(plan)):
        _check_options(plan)
    families = [
        Suite([], {name: WAIVED}) if name in waived else family_cases(plan, name)
        for name in FAMILIES
    ]
    cases = [case for own in families for case in own.cases]
    not_run = {name: why for own in families for name, why in own.not_run.items()}
    if "shapes" not in waived and all(case.hard for case in cases):
        raise BayesRefError(f"no ordinary case suits these options: {not_run['shapes']}")
    return Suite(cases, not_run)


def family_cases(plan: Plan, name: str) -> Suite:
    """Return one family's cases, which do not depend on the others."""
    found = recent(repr(plan))
    if name not in found:
        found[name] = _generate(plan, name)
    return found[name]


@lru_cache(maxsize=12)
def recent(plan: str) -> dict[str, Suite]:
    """Return the families made so far for a plan, since the truth is slow to find."""
    return {}


@precise(False)
def _generate(plan: Plan, name: str) -> Suite:
    """A family that is named for an option applies only to the subjects that have the option."""
    if name in VARIABLE and name not in plan.subject.options:
        return Suite([], {})
    d, cases, reason = Draws(plan, name, name in HARD_FAMILIES), [], ""
    try:
        for label, table in FAMILIES[name](d):
            try:
                cases.append(_case(d, name, label, table))
            except BayesRefError as error:
                reason = str(error)
    except BayesRefError as error:
        reason = str(error)
    return Suite(cases, {name: reason} if reason and not cases else {})


def _check_options(plan: Plan) -> None:
    """Let the library refuse a bad option in its own words, before any table depends on it."""
    for name in "weights", "batches":
        if plan.fixed.get(name) is not None:
            raise BayesRefError(
                f"{name} belong to rows, so they cannot be fixed; give the candidate a parameter "
                f"named {name}, or use compare with your own rows"
            )
    if plan.classes == 1:
        raise BayesRefError("the cases have at least two classes; give a prior for each")
    if plan.fixed:
        d, k = Draws(replace(plan, fixed={}, varied=()), "options", hard=True), plan.fixed.get("k")
        columns = plan.columns or 1
        rows = max(30, k if isinstance(k, int) else 0) + 3 * columns
        table = d.table(columns, [rows] * (plan.classes or 2))
        if "kinds" in plan.fixed:
            table = table.mapped(lambda x, j: int(x > 0.4))
        is_singular(plan.problem(arguments(d, table), {}))


def _case(d: Draws, family: str, label: str, table: DrawnTable) -> Case:
    for _ in range(_DRAWS - 1):
        with suppress(UnmetConditionError):
            return _drawn_case(d, family, label, table)
        table = replace(table, queries=table.queries[1:] + table.queries[:1])
    return _drawn_case(d, family, label, table)


def _drawn_case(d: Draws, family: str, label: str, table: DrawnTable) -> Case:
    plan = d.plan
    options = {name: v for name, v in table.options.items() if name not in plan.subject.arguments}
    for name, value in options.items():
        if name not in plan.varied and value != getattr(plan.settings, name):
            why = "is fixed" if name in plan.fixed else "is not a parameter of the candidate"
            raise BayesRefError(f"{name} {why}")
    if "weights" in options:
        options["weights"] = plan.dtype.rounded(options["weights"])
    # A formula's products may leave the range on a hard case, which 64 digits can often afford.
    in_floats = table.large and bool(d.subject.quick or d.limits.covariance or not d.hard)
    problem = replace(plan.problem(arguments(d, table), options), large=in_floats)
    problem = _with_fit_queries(problem.recoded(), d, table.asked)
    expectation = expect(problem, table.exact)
    if expectation.rule == "refuse" and family != "truly-singular":
        raise BayesRefError("the data are singular under these options")
    if table.remote:
        expectation = merely_sane(expectation)
    if table.batch is not None:
        order = _batch(d, expectation, table.batch)
        problem, expectation = problem.keeping("queries", order), expectation.of_queries(order)
    return Case(family, label, d.hard, problem, expectation)


def _batch(d: Draws, expectation: Expectation, size: int) -> list[int]:
    """Repeat the queries at random, which costs no more answers. The last is not answered by 0."""
    answers = parts(expectation.expected)
    last = max(range(len(answers)), key=lambda i: numbers(answers[i])[-1])
    return [*(d.choice(range(len(answers))) for _ in range(size - 1)), last][:size]


def _with_fit_queries(problem: Problem, d: Draws, asked: int) -> Problem:
    """Keep some queries that have an answer and, in an ordinary case, a mild one."""
    if "queries" not in problem.inputs:
        return problem
    # A count or a label shows an error less often than a probability does.
    coarse = problem.output == "label" or d.counts_rows
    pool, enough = problem.queries, asked or _ENOUGH * (2 if coarse or d.hard else 1)
    unsmoothed = "smoothing" in problem.subject.defaults and not problem.settings.smoothing
    may_lack = d.windows or unsmoothed or 0 in _given_priors(problem)
    must_be_mild = problem.subject.is_classifier and not (d.hard or coarse)
    if may_lack or (must_be_mild and problem.count("columns") < _WIDE):
        found = zip(pool, parts(rough_answers(problem).answer))
        pool = [x for x, own in found if own is not None and (d.hard or _is_mild(problem, own))]
    if not pool:
        raise BayesRefError("no query has a sure answer under these options")
    return problem.with_inputs(queries=pool[:enough])


def _given_priors(problem: Problem) -> Sequence[float]:
    priors = problem.settings.priors
    return priors if isinstance(priors, list) else ()


def _is_mild(problem: Problem, answer: Value) -> bool:
    if not problem.subject.is_classifier:
        return -math.inf not in numbers(answer)
    if problem.output == "label" or any(0 < P < _RARE_PRIOR for P in _given_priors(problem)):
        return True
    least = _MILD_IF_LARGE if problem.large and len(parts(answer)) > 2 else _MILD
    return all(log_p >= least or log_p == -math.inf for log_p in numbers(answer))
