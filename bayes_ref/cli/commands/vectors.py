"""``bayes-ref vectors``: write the oracle's cases as JSON."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from ..output import check_output, writing
from ..settings import comma_separated, read_setting

if TYPE_CHECKING:
    from collections.abc import Collection

    from ...oracle.families import Suite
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
    from ...oracle.terms import checked_terms
    from ...oracle.vectors import vectors_text

    check_output(args.output, [args.subject] if _is_model_file(args.subject) else [])
    plan, waived = plan_of(args, args.vary), checked_terms([*args.allow, "huge"]).waived
    cases = [case for case in suite_of(args, plan, waived).cases if case.family not in waived]
    text = vectors_text(plan, cases)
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


def plan_of(args: argparse.Namespace, vary: list[str]) -> Plan:
    """Return the oracle's plan for the options, with cases that ``vary`` these arguments."""
    from ...oracle.plan import checked_plan
    from ...oracle.subjects import MODEL, subject_named

    return checked_plan(
        MODEL if _is_model_file(args.subject) else subject_named(args.subject),
        dict(map(read_setting, args.set)),
        output=args.returns,
        dtype=args.dtype or "float64",
        floor=args.floor,
        seed=args.seed or 0,
        vary=vary,
    )


def suite_of(args: argparse.Namespace, plan: Plan, waived: Collection[str]) -> Suite:
    """Return the cases of a subject or of a saved model."""
    from ...oracle.families import suite
    from ...oracle.families.fitted import model_suite
    from ...storage import load_classifier

    if _is_model_file(args.subject):
        return model_suite(plan, load_classifier(args.subject))
    return suite(plan, waived)


def _is_model_file(subject: str) -> bool:
    from ...formulas.sections import FORMULAS
    from ...oracle.subjects import FITTED

    is_named = subject in FITTED or subject.replace("-", "_") in FORMULAS
    return not is_named and (subject.endswith(".json") or Path(subject).is_file())
