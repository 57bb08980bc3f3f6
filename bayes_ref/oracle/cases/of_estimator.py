"""Ordinary cases for a class, each with other labels or with more done to the object."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace

from ..plan import Plan
from . import LABELS, REUSE, design, drawn_suites, ordinary
from .case import Case
from .covering import usual_row

REFIT, ASKED, KEPT, SECOND = "fitted-twice", "asked-before", "earlier-output", "second-object"
BETWEEN, FIT_FIRST, FIT_LAST = "between-batches", "batches-after-fit", "fit-after-batches"
# The labels that stand for the codes. They sort as the codes do.
LABELS_OF = {
    "from-1": lambda code: code + 1,
    "with-gaps": lambda code: 7 * code - 3,
    "as-text": lambda code: chr(ord("a") + code) * (code + 1),
}


def estimator_cases(plan: Plan, outputs: Collection[str]) -> Iterator[Case]:
    """Yield the cases that only an object can fail, and close calls if it also gives labels."""
    factors = design.factors_of(replace(plan, allow=()))
    rows = {"": usual_row(factors)}
    if "batches" in plan.varied:
        rows["-in-batches"] = {**rows[""], "batches": factors["batches"][1]}
    plain = {suffix: design.case_for(plan, row) for suffix, row in rows.items()}
    uses = [(REUSE, use, use, "") for use in (REFIT, ASKED, KEPT, SECOND)]
    if "batches" in plan.varied:
        uses += [(REUSE, use, use, "-in-batches") for use in (BETWEEN, FIT_FIRST)]
        uses.append((REUSE, FIT_LAST, FIT_LAST, ""))
    uses += [(LABELS, use + suffix, use, suffix) for use in LABELS_OF for suffix in plain]
    for family, name, use, suffix in uses:
        if case := plain[suffix]:
            problem = replace(case.problem, use=use)
            yield replace(case, families=(family,), name=name, problem=problem)
    if "label" in outputs and plan.output != "label":
        for suite in drawn_suites(replace(plan, output="label"), ordinary.FAMILIES):
            yield from suite.cases
