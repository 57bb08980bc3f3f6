"""Cases as strict JSON. A file of any format version opens in every later release."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

from ...errors import BayesRefError
from ...inputs import checks
from ...storage.text import check_depth, screened
from ..cases.case import Case
from ..dtypes import DTYPES
from ..plan import Plan
from ..problem import Problem
from ..subjects import MODEL, recorded
from ..subjects.record import OUTPUTS, Settings, Subject
from ..truth import Truth
from ..truth.expectation import Alternative, Expectation
from ..values import Options, Value, copied, leaves, parts, shape
from ..wire import strict_json, with_infinities

FORMAT, VERSION = "bayes-ref-vectors", 4

# The names that files before version 3 gave the arguments of chernoff-exponent.
_OLD_NAMES = {"mu_1": "mean1", "Sigma_1": "covariance1", "mu_2": "mean2", "Sigma_2": "covariance2"}


def vectors_text(plan: Plan, cases: Sequence[Case]) -> str:
    """Return the file, with one case a line. It has the least version that it needs."""
    is_beyond_1 = (
        plan.output == "scores"
        or plan.dtype.is_16_bit
        or not {*plan.fixed, *plan.varied}.isdisjoint(plan.subject.on_request)
    )
    head = {
        "format": FORMAT,
        "version": max(plan.subject.version, 2 if is_beyond_1 else 1),
        "subject": plan.subject.name,
        "output": plan.output,
        "dtype": plan.dtype.name,
        "seed": plan.seed,
        "floor": plan.floor,
    }
    lines = ",\n".join(strict_json(_record(case, plan.varied)) for case in cases)
    return f'{strict_json(head)[:-1]}, "cases": [\n{lines}\n]}}\n'


def _record(case: Case, varied: Iterable[str]) -> dict[str, object]:
    problem, expectation = case.problem, case.expectation
    return {
        "family": case.family,
        "families": case.families,
        "name": case.name,
        "hard": case.hard,
        "inputs": case.inputs,
        "options": problem.all_options(varied),
        "varied": problem.varied,
        "rule": expectation.rule,
        "expected": expectation.expected,
        "tolerance": expectation.tolerance,
        "alternatives": [other._asdict() for other in expectation.alternatives],
        "allowed": expectation.allowed,
        "relative": expectation.relative,
        **({"large": True} if problem.large else {}),
    }


def read_vectors(path: str | os.PathLike[str]) -> list[Case]:
    """Return the cases in a file from ``bayes-ref vectors``, with the answers that it holds."""
    try:
        text = screened(Path(path).read_bytes(), FORMAT)
        check_depth(text)
        document = json.loads(text)
    except BayesRefError as error:
        raise BayesRefError(f"cannot read {path}: {error}; write it again") from None
    except ValueError as error:
        raise BayesRefError(f"{path} is not JSON ({error}); write it again") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise BayesRefError(f"{path} is not a vectors file; write one with `bayes-ref vectors`")
    if document.get("version") not in range(1, VERSION + 1):
        raise BayesRefError(
            f"{path} has format version {checks.show(document.get('version'))}, and this release "
            f"reads up to {VERSION}; upgrade bayes-ref"
        )
    try:
        records = list(map(_fields, document["cases"]))
        varied = {str(name) for record in records for name in parts(record["varied"])}
        cases = [_case(document, record, varied) for record in records]
        if not cases:
            raise BayesRefError("it has no cases")
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        what = f"{error} is missing" if isinstance(error, KeyError) else error
        raise BayesRefError(f"{path} is damaged: {what}; write it again") from None
    return cases


def _fields(value: object) -> Options:
    return cast(Options, checks.mapping(value, "each part of a case"))


def _number(value: Value) -> float:
    return float(checks.number(value, "a tolerance"))


def _case(document: Options, record: Options, varied: set[str]) -> Case:
    inputs, options = _fields(record["inputs"]), _fields(record["options"])
    subject = _with_options(recorded(str(document["subject"])), options)
    inputs = {**{name: inputs[old] for name, old in _OLD_NAMES.items() if old in inputs}, **inputs}
    read = copied if subject == MODEL else with_infinities  # a model's category may be "inf"
    problem = Problem(
        subject,
        {name: read(inputs[name]) for name in subject.arguments},
        {name: with_infinities(v) for name, v in options.items() if name in subject.options},
        checks.choice(document["output"], "output", OUTPUTS) if subject.is_classifier else None,
        DTYPES[checks.choice(document["dtype"], "dtype", DTYPES)],
        _number(document["floor"]),
        tuple(map(str, checks.sequence(record["varied"], "varied"))),
        bool(record.get("large")),
    )
    unset = replace(problem, options={})
    fixed = (name for name, value in problem.options.items() if value != unset.option(name))
    problem = replace(problem, planned=(*varied, *fixed))
    others = map(_fields, checks.sequence(record["alternatives"], "alternatives"))
    expectation = Expectation(
        checks.choice(record["rule"], "a rule", ("close", "one-of", "refuse", "sane")),
        record["expected"] if problem.has_own_labels else with_infinities(record["expected"]),
        with_infinities(record["tolerance"]),
        tuple(
            Alternative(
                checks.whole(other["query"], "a query's number"),
                with_infinities(other["expected"]),
                with_infinities(other["tolerance"]),
            )
            for other in others
        ),
        record["allowed"],
        _number(record["relative"]),
    )
    _check_numbers(problem, expectation)
    families = tuple(dict.fromkeys(map(str, [record["family"], *parts(record.get("families"))])))
    return Case(families, str(record["name"]), bool(record["hard"]), problem, Truth(expectation))


def _with_options(subject: Subject, options: Options) -> Subject:
    """Files of version 2 may give em-m-step some options, and the candidate must get those."""
    lacking = [name for name in options if name in Settings._fields and name not in subject.options]
    return replace(subject, on_request=(*subject.on_request, *lacking)) if lacking else subject


def _check_numbers(problem: Problem, expectation: Expectation) -> None:
    """A short list of tolerances would leave numbers unjudged, and pass anything."""
    found = [] if problem.is_inference else leaves(list(problem.inputs.values()))
    if problem.settings.missing:
        found = [x for x in found if x is not None]
    if expectation.rule != "refuse" and not problem.has_own_labels:
        found += leaves(expectation.expected)
    if expectation.rule == "close":
        found += leaves(expectation.tolerance)
        if shape(expectation.tolerance) != shape(expectation.expected):
            raise BayesRefError("a case's tolerance and expected values differ in shape")
    allowed, expected = parts(expectation.allowed), parts(expectation.expected)
    lacks_answers = problem.count("queries") > 0 and not expected
    if expectation.rule == "one-of" and (len(allowed) != len(expected) or lacks_answers):
        raise BayesRefError("a case's allowed and expected values differ in length")
    if not all(isinstance(x, (int, float)) and x == x for x in found):
        raise BayesRefError("a case has something else where a number belongs")
