"""The generated cases, in named families."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from ...errors import BayesRefError
from ...numerics.precision import precise
from ..case import Case
from ..expectation import answers, expect, merely_sane
from ..nested import Nested, leaves, mapped
from ..plan import Plan
from ..problem import Problem
from .arguments import arguments
from .draws import Draws, Table
from .hard import HARD
from .ordinary import ORDINARY, Tables

# An ordinary posterior is above a thousandth, so that even 1 − p keeps enough of its digits.
_MILD = -6.9
_ENOUGH = 4


class Family(NamedTuple):
    draw: Callable[[Draws], Tables]
    hard: bool

    @property
    def purpose(self) -> str:
        return self.draw.__doc__ or ""


FAMILIES = {
    draw.__name__.replace("_", "-"): Family(draw, draw in HARD) for draw in (*ORDINARY, *HARD)
}


class Suite(NamedTuple):
    """The cases, and why each other family that applies to the subject has none."""

    cases: list[Case]
    not_run: dict[str, str]


def suite(plan: Plan) -> Suite:
    """Return the plan's cases. The last few suites are kept, since the truth is slow to find."""
    key = repr(plan)
    found = _RECENT.pop(key, None) or _generate(plan)
    _RECENT[key] = found
    for old in list(_RECENT)[:-8]:
        _RECENT.pop(old, None)
    return found


_RECENT: dict[str, Suite] = {}


def _generate(plan: Plan) -> Suite:
    if plan.fixed.get("weights") is not None:
        raise BayesRefError(
            "weights belong to rows, so they cannot be fixed; give the candidate a parameter "
            "named weights, or use compare with your own rows"
        )
    if plan.classes == 1:
        raise BayesRefError("the cases have at least two classes; give a prior for each")
    _try_options(plan)
    cases: list[Case] = []
    not_run = {}
    for name, family in FAMILIES.items():
        d, reason = Draws(plan, name, family.hard), ""
        for label, table in family.draw(d):
            try:
                cases.append(_case(d, name, label, table))
            except BayesRefError as error:
                reason = str(error)
        if reason and not any(case.family == name for case in cases):
            not_run[name] = reason
    if all(case.hard for case in cases):
        raise BayesRefError(f"no ordinary case suits these options: {not_run['shapes']}")
    return Suite(cases, not_run)


def _try_options(plan: Plan) -> None:
    """Let the library refuse a bad option in its own words, before any table depends on it."""
    d = Draws(replace(plan, fixed={}, varied=()), "options", hard=True)
    rows = max(30, plan.fixed["k"]) if isinstance(plan.fixed.get("k"), int) else 30
    columns = plan.columns or 1
    table = d.table(columns, [rows + 3 * columns] * (plan.classes or 2))
    if "kinds" in plan.fixed:
        table = table.mapped(lambda x, j: int(x > 0.4))
    problem = Problem(
        plan.subject, arguments(d, table, ""), plan.fixed, plan.output, plan.dtype, plan.floor
    )
    if plan.fixed:
        with precise(False):
            answers(problem)


def _case(d: Draws, family: str, label: str, table: Table) -> Case:
    plan = d.plan
    for name, value in table.options.items():
        if name not in plan.varied and value != plan.option(name):
            why = "is fixed" if name in plan.fixed else "is not a parameter of the candidate"
            raise BayesRefError(f"{name} {why}")
    options = {**plan.options, **table.options}
    if "weights" in table.options:
        options["weights"] = mapped(plan.dtype.rounded, options["weights"])
    inputs = {n: mapped(plan.dtype.rounded, v) for n, v in arguments(d, table, family).items()}
    varied = tuple(name for name in plan.varied if name in options)
    problem = Problem(plan.subject, inputs, options, plan.output, plan.dtype, plan.floor, varied)
    problem = _with_fit_queries(problem.recoded(), d.hard)
    expectation = expect(problem)
    if expectation.rule == "refuse" and family != "truly-singular":
        raise BayesRefError("the data are singular under these options")
    if table.remote:
        expectation = merely_sane(expectation)
    return Case(family, label, d.hard, problem, expectation)


def _with_fit_queries(problem: Problem, hard: bool) -> Problem:
    """Keep a few queries that have an answer and, in an ordinary case, a mild one."""
    if "queries" not in problem.inputs:
        return problem
    # A count or a label shows an error less often than a probability does.
    coarse = problem.output == "label" or problem.has_windows or "k" in problem.subject.defaults
    pool, enough = problem.inputs["queries"], _ENOUGH * (2 if coarse or hard else 1)
    may_lack = problem.has_windows or 0 in (problem.option("smoothing"), *_priors(problem))
    if not may_lack and (hard or coarse or not problem.subject.is_classifier):
        return problem.with_inputs(queries=pool[:enough])
    kept: list[Nested] = []
    while pool and len(kept) < enough - 1:
        some, pool = pool[:enough], pool[enough:]
        with precise():
            found = zip(some, answers(problem.with_inputs(queries=some))[0])
        kept += [x for x, own in found if own is not None and (hard or _is_mild(problem, own))]
    if not kept:
        raise BayesRefError("no query has a sure answer under these options")
    return problem.with_inputs(queries=kept[:enough])


def _priors(problem: Problem) -> list[float]:
    priors = problem.option("priors")
    return priors if isinstance(priors, list) else []


def _is_mild(problem: Problem, answer: Nested) -> bool:
    if not problem.subject.is_classifier:
        return -math.inf not in leaves(answer)
    if problem.output == "label" or any(0 < P < 0.01 for P in _priors(problem)):
        return True
    return all(log_p >= _MILD or log_p == -math.inf for log_p in answer)
