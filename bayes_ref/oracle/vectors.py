"""Cases as strict JSON. A file of any format version opens in every later release."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from pathlib import Path

from ..errors import BayesRefError
from ..inputs import checks
from .case import Case
from .dtypes import DTYPES
from .expectation import Alternative, Expectation
from .nested import Nested, from_json, leaves, shape, to_json
from .plan import Plan
from .problem import Problem
from .subjects import OUTPUTS, subject_named

FORMAT, VERSION = "bayes-ref-vectors", 1


def vectors_text(plan: Plan, cases: Sequence[Case]) -> str:
    """Return the file, with one case a line."""
    head = {
        "format": FORMAT,
        "version": VERSION,
        "subject": plan.subject.name,
        "output": plan.output,
        "dtype": plan.dtype.name,
        "seed": plan.seed,
        "floor": plan.floor,
    }
    lines = ",\n".join(strict_json(_record(case)) for case in cases)
    return f'{strict_json(head)[:-1]}, "cases": [\n{lines}\n]}}\n'


def strict_json(value: Nested) -> str:
    return json.dumps(to_json(value), allow_nan=False)


def all_options(problem: Problem) -> dict[str, Nested]:
    """Return every option with the value that the reference uses, so that none need be known."""
    return {name: problem.option(name) for name in sorted(problem.subject.defaults)}


def _record(case: Case) -> dict[str, Nested]:
    expectation = case._expectation
    return {
        "family": case.family,
        "name": case.name,
        "hard": case.hard,
        "inputs": dict(case.inputs),
        "options": all_options(case._problem),
        "varied": case._problem.varied,
        "rule": expectation.rule,
        "expected": expectation.expected,
        "tolerance": expectation.tolerance,
        "alternatives": [other._asdict() for other in expectation.alternatives],
        "allowed": expectation.allowed,
        "relative": expectation.relative,
    }


def read_vectors(path: str | os.PathLike[str]) -> list[Case]:
    """Return the cases in a file from ``bayes-ref vectors``, with the answers that it holds."""
    try:
        document = json.loads(Path(path).read_bytes())
    except (ValueError, RecursionError) as error:
        raise BayesRefError(f"{path} is not JSON ({error}); write it again") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise BayesRefError(f"{path} is not a vectors file; write one with `bayes-ref vectors`")
    if document.get("version") != VERSION:
        raise BayesRefError(
            f"{path} has format version {checks.show(document.get('version'))}, and this release "
            f"reads up to {VERSION}; upgrade bayes-ref"
        )
    try:
        cases = [_case(document, from_json(record)) for record in document["cases"]]
        if not cases:
            raise BayesRefError("it has no cases")
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        what = f"{error} is missing" if isinstance(error, KeyError) else error
        raise BayesRefError(f"{path} is damaged: {what}; write it again") from None
    return cases


def _case(document: Nested, record: Nested) -> Case:
    subject = subject_named(document["subject"])
    problem = Problem(
        subject,
        {name: record["inputs"][name] for name in subject.arguments},
        {name: value for name, value in record["options"].items() if name in subject.defaults},
        checks.choice(document["output"], "output", OUTPUTS) if subject.is_classifier else None,
        DTYPES[checks.choice(document["dtype"], "dtype", DTYPES)],
        float(document["floor"]),
        tuple(record["varied"]),
    )
    expectation = Expectation(
        checks.choice(record["rule"], "a rule", ("close", "one-of", "refuse", "sane")),
        record["expected"],
        record["tolerance"],
        [Alternative(**other) for other in record["alternatives"]] or (),
        record["allowed"],
        float(record["relative"]),
    )
    _check_numbers(problem, expectation)
    return Case(record["family"], record["name"], record["hard"], problem, expectation)


def _check_numbers(problem: Problem, expectation: Expectation) -> None:
    """A short list of tolerances would leave numbers unjudged, and pass anything."""
    numbers = list(problem.inputs.values())
    if expectation.rule != "refuse":
        numbers.append(expectation.expected)
    if expectation.rule == "close":
        numbers.append(expectation.tolerance)
        if shape(expectation.tolerance) != shape(expectation.expected):
            raise BayesRefError("a case's tolerance and expected values differ in shape")
    if expectation.rule == "one-of" and len(expectation.allowed) != len(expectation.expected):
        raise BayesRefError("a case's allowed and expected values differ in length")
    if not all(isinstance(x, (int, float)) and x == x for x in leaves(numbers)):
        raise BayesRefError("a case has something else where a number belongs")
