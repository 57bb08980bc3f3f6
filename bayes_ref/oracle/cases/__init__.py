"""From a plan to its cases, which come in named families."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import lru_cache

from ...errors import BayesRefError
from ...numerics.precision import precise
from ..plan import Plan
from ..truth.answers import is_singular
from . import design, hard, large, ordinary, pairs
from .arguments import arguments
from .case import Case, Suite, joined
from .draws import Draws, NamedTables
from .making import drawn_case

WAIVED = "waived"
TYPICAL, OWN_DATA, REUSE, LABELS = "typical", "own-data", "reuse", "labels"

_Drawn = Mapping[str, Callable[[Draws], NamedTables]]


def _described(*families: _Drawn) -> dict[str, str]:
    return {name: draw.__doc__ or "" for own in families for name, draw in own.items()}


# Each family, with what its cases are like. That of a hard one is its hint.
HARD_FAMILIES = {**_described(large.HARD, hard.FAMILIES), **design.HARD}
FAMILIES = {
    **design.ORDINARY,
    **pairs.FAMILIES,
    **_described(ordinary.FAMILIES, large.ORDINARY),
    **HARD_FAMILIES,
}


def check_families(plan: Plan) -> None:
    """Refuse a name in ``allow`` or ``known`` that is no family's."""
    for name in *plan.allow, *(entry.partition("/")[0] for entry in plan.known):
        if name not in (*FAMILIES, TYPICAL, OWN_DATA, REUSE, LABELS):
            raise BayesRefError(f"there is no family {name!r}; choose from {', '.join(FAMILIES)}")


def waives(plan: Plan, case: Case) -> bool:
    return (case.hard and not plan.hard) or any(name in plan.allow for name in case.families)


def all_cases(plan: Plan) -> list[Case]:
    """Return the cases that the plan does not waive, the small ones first."""
    suites = [small_suite(plan), *([large_suite(plan)] if plan.large else [])]
    return [case for case in joined(*suites).cases if not waives(plan, case)]


def small_suite(plan: Plan) -> Suite:
    """Return the small cases, the ordinary ones first."""
    check_families(plan)
    return _remembered(plan, _small_suite)


def large_suite(plan: Plan) -> Suite:
    """Return the large cases, the ordinary ones first."""
    return _remembered(plan, _large_suite)


def _remembered(plan: Plan, make: Callable[[Plan], Suite]) -> Suite:
    """The truth is slow to find, and the same under any terms of judging."""
    plan = replace(plan, known=(), atol=0, large=True, arrays=None)
    found = recent(repr(plan), make)
    if not found:
        with precise(False):
            found.append(make(plan))
    return found[0]


@lru_cache(maxsize=24)
def recent(plan: str, make: Callable[[Plan], Suite]) -> list[Suite]:
    """Return a place to keep a suite in."""
    return []


def _small_suite(plan: Plan) -> Suite:
    _check_options(plan)
    designed = design.designed(plan, is_large=False)
    if design.SHAPES not in plan.allow and all(case.hard for case in designed.cases):
        design.explain_lack(plan)
    repeats = () if pairs.REPEATS in plan.allow else pairs.repeats(plan)
    waived = [*plan.allow, *(() if plan.hard else HARD_FAMILIES)]
    return _ordinary_first(
        designed,
        Suite(list(repeats), {}),
        *drawn_suites(plan, {**ordinary.FAMILIES, **hard.FAMILIES}),
        Suite([], dict.fromkeys(waived, WAIVED)),
    )


def _large_suite(plan: Plan) -> Suite:
    return _ordinary_first(
        *drawn_suites(plan, {**large.ORDINARY, **large.HARD}),
        Suite(list(pairs.telling(plan)), {}),
        design.designed(plan, is_large=True),
    )


def _ordinary_first(*suites: Suite) -> Suite:
    cases, not_run = joined(*suites)
    return Suite(sorted(cases, key=lambda case: case.hard), not_run)


def drawn_suites(plan: Plan, families: _Drawn) -> Iterable[Suite]:
    """Yield the cases of each family that is drawn by hand, or else the reason why it has none."""
    for family, draw in families.items():
        is_hard = family in HARD_FAMILIES
        if family in plan.allow or (is_hard and not plan.hard):
            continue
        d, cases, not_run = Draws(plan, family, is_hard), [], {}
        try:
            for name, table in draw(d):
                try:
                    cases.append(drawn_case(d, family, name, table))
                except BayesRefError as error:
                    not_run[family] = str(error)
        except BayesRefError as error:
            not_run[family] = str(error)
        yield Suite(cases, not_run)


def _check_options(plan: Plan) -> None:
    """Let the library refuse a bad option in its own words, before any table depends on it."""
    for name in "weights", "batches":
        if plan.fixed.get(name) is not None:
            raise BayesRefError(
                f"{name} belong to rows, so they cannot be fixed; give the candidate a parameter "
                f"named {name}, or use compare with your own rows"
            )
    if plan.subject.is_classifier and plan.fixed_size("classes") == 1:
        raise BayesRefError("the cases have at least two classes; give a prior for each")
    if plan.fixed:
        d, k = Draws(replace(plan, fixed={}, varied=()), "options", hard=True), plan.fixed.get("k")
        columns = plan.fixed_size("columns") or 1
        rows = max(30, k if isinstance(k, int) else 0) + 3 * columns
        table = d.table(columns, [rows] * (plan.fixed_size("classes") or 2))
        if "kinds" in plan.fixed:
            table = table.mapped(lambda x, j: int(x > 0.4))
        is_singular(plan.problem(arguments(d, table), {}))
