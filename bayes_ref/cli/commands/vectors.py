"""``bayes-ref vectors``: write the oracle's cases as JSON."""

from __future__ import annotations

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ..output import check_output, writing
from ..settings import comma_separated, read_setting
from ..terminal import Progress

if TYPE_CHECKING:
    from collections.abc import Callable

    from ...oracle.cases.case import Suite
    from ...oracle.plan import Plan


def add_parser(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = subparsers.add_parser(
        "vectors",
        help="write test cases, with answers and tolerances, as JSON",
        description="Write test cases for a subject or a saved model as strict JSON.",
        epilog="Example: bayes-ref vectors qda --vary priors -o qda.json",
    )
    add_case_options(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="the file (default: print it)")


def run(args: argparse.Namespace) -> None:
    from ...oracle.cases import waives
    from ...oracle.report.vectors import vectors_text

    check_output(args.output, [args.subject] if _is_model_file(args.subject) else [])
    plan = plan_of(args)
    plan = replace(plan, allow=(*plan.allow, "huge"))
    with Progress("making cases"):
        small, large = suites_of(args, plan)
        cases = [*small.cases, *(large().cases if large and plan.large else ())]
        text = vectors_text(plan, [case for case in cases if not waives(plan, case)])
    with writing(args.output) as output:
        output.write(text)


def add_case_options(parser: argparse.ArgumentParser) -> None:
    """Add what chooses the cases, here and in ``check``."""
    parser.add_argument(
        "subject",
        metavar="SUBJECT",
        help="a model such as qda or knn; a part such as covariance, neighbors or em-step; "
        "any formula, such as bayes-rule; or a saved model, MODEL.json",
    )
    parser.add_argument(
        "--returns",
        choices=("proba", "log_proba", "scores", "label"),
        help="what a classifier returns (default: proba)",
    )
    parser.add_argument(
        "--dtype",
        choices=("float64", "float32", "float16", "bfloat16"),
        help="the type it works in (default: float64)",
    )
    parser.add_argument("--seed", type=int, metavar="N", help="other cases (default: 0)")
    parser.add_argument(
        "--floor",
        type=float,
        metavar="X",
        help="the least tolerance (default: 1e-12 for float64, 1e-4 for float32)",
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="fix an option of the reference, as in ddof=1 or priors=0.25,0.75",
    )
    parser.add_argument(
        "--vary",
        action="extend",
        type=comma_separated,
        default=[],
        metavar="NAMES",
        help="add cases that vary these options, as in weights,priors",
    )
    parser.add_argument(
        "--allow",
        action="extend",
        type=comma_separated,
        default=[],
        metavar="FAMILIES",
        help="waive these families, as in large-offset,ties",
    )
    parser.add_argument(
        "--no-large", action="store_true", help="take the small cases only, which is far quicker"
    )


def keywords_of(args: argparse.Namespace) -> dict[str, object]:
    """Return the keywords of ``oracle.check`` that choose the cases."""
    return {
        "output": args.returns,
        "dtype": args.dtype or "float64",
        "floor": args.floor,
        "seed": args.seed or 0,
        "allow": args.allow,
        "large": not args.no_large,
        "options": dict(map(read_setting, args.set)),
    }


def plan_of(args: argparse.Namespace, **terms: object) -> Plan:
    """Return the oracle's plan for the flags, and for any further keywords."""
    from ...oracle.plan import checked_plan
    from ...oracle.subjects import MODEL, subject_named

    subject = MODEL if _is_model_file(args.subject) else subject_named(args.subject)
    return checked_plan(subject, {**keywords_of(args), **terms}).varying(args.vary)


def suites_of(args: argparse.Namespace, plan: Plan) -> tuple[Suite, Callable[[], Suite] | None]:
    """Return the small cases of a subject and what makes its large ones, or a model's cases."""
    from ...oracle.cases import large_suite, small_suite
    from ...oracle.cases.of_model import model_suite
    from ...storage import load_classifier

    if _is_model_file(args.subject):
        return model_suite(plan, load_classifier(args.subject)), None
    return small_suite(plan), partial(large_suite, plan)


def _is_model_file(subject: str) -> bool:
    from ...formulas.sections import FORMULAS
    from ...oracle.subjects import FITTED

    is_named = subject in FITTED or subject.replace("-", "_") in FORMULAS
    return not is_named and (subject.endswith(".json") or Path(subject).is_file())
