"""Hold one outcome against one expectation."""

from __future__ import annotations

import math
from typing import NamedTuple

from .candidate import Outcome
from .expectation import Expectation
from .nested import Nested, leaves, mapped, places, shape
from .problem import Problem


class Mismatch(NamedTuple):
    """How an outcome fails. ``excess`` is its error as a multiple of ``tolerance``.

    It is ``in_tail`` if only very small probabilities are off, which is a fault of its own.
    """

    kind: str
    text: str
    query: int | None = None
    tolerance: float = 0.0
    excess: float = math.inf
    in_tail: bool = False


_TAILS = {"proba": 1e-4, "log_proba": math.log(1e-4)}
_FAULTS = {
    "raised": "raised {}",
    "changed": "changed its input {}",
    "unreadable": "returned {} where a number belongs",
    "broke": "{}",
}


def judge(problem: Problem, expectation: Expectation, outcome: Outcome) -> Mismatch | None:
    """Return what is wrong with the outcome, if anything."""
    if outcome.fault == "raised" and expectation.rule == "refuse":
        return None
    if outcome.fault:
        cause = outcome.detail.partition(":")[0] if outcome.fault == "raised" else ""
        return Mismatch(outcome.fault + cause, _FAULTS[outcome.fault].format(outcome.detail))
    if expectation.rule == "refuse":
        return Mismatch("answered", "answered, though the data are singular and it should raise")
    actual = shaped_like(expectation.expected, outcome.output)
    if actual is None:
        found, wanted = shape(outcome.output), shape(expectation.expected)
        return Mismatch("shape", f"returned the shape {found}, not {wanted}")
    for place, value in zip(places(actual), leaves(actual)):
        if math.isnan(value):
            return Mismatch("nan", f"{_at(place)} is NaN", _query(problem, place))
    if expectation.rule == "sane":
        return _insane(problem, actual)
    if expectation.rule == "one-of":
        return _not_allowed(expectation.allowed, actual)
    return _too_far(problem, expectation, actual)


def shaped_like(expected: Nested, output: Nested) -> Nested:
    """Return the output in the expected shape, or None. A lone number may be nested any way."""
    if not isinstance(expected, list) or len(expected) == 1:
        numbers = list(leaves(output))
        if len(numbers) == 1 == len(list(leaves(expected))):
            return mapped(lambda _: numbers[0], expected)
    if not (isinstance(expected, list) and isinstance(output, list)):
        return None
    parts = list(map(shaped_like, expected, output))
    return parts if len(expected) == len(output) and None not in parts else None


def _too_far(problem: Problem, expectation: Expectation, actual: Nested) -> Mismatch | None:
    excused = {
        other.query
        for other in expectation.alternatives
        if max(leaves(mapped(_excess, actual[other.query], other.expected, other.tolerance))) <= 1
    }
    tail = _TAILS.get(problem.output or "", -math.inf)
    numbers = map(leaves, (actual, expectation.expected, expectation.tolerance))
    misses = [
        (not true < tail, excess, place, got, true, tolerance)
        for place, got, true, tolerance in zip(places(actual), *numbers)
        if (excess := _excess(got, true, tolerance)) > 1 and not (place and place[0] in excused)
    ]
    if not misses:
        return None
    _, excess, place, got, true, tolerance = max(misses)
    text = f"{_at(place)} is {got!r}, not {true!r} ± {tolerance:.2g}"
    return Mismatch("differs", text, _query(problem, place), tolerance, excess, true < tail)


def _excess(got: float, true: float, tolerance: float) -> float:
    if got == true:
        return 0.0
    return abs(got - true) / tolerance if tolerance else math.inf


def _not_allowed(allowed: Nested, actual: Nested) -> Mismatch | None:
    for i, (answer, choices) in enumerate(zip(actual, allowed)):
        ranked = isinstance(answer, list)
        for j, (got, own) in enumerate(zip(answer, choices) if ranked else [(answer, choices)]):
            if got not in own:
                at, right = _at((i, j) if ranked else (i,)), " or ".join(map(str, own))
                return Mismatch("differs", f"{at} is {got:g}, not {right}", i)
        if ranked and len(set(answer)) < len(answer):
            return Mismatch("differs", f"{_at((i,))} names a row twice", i)
    return None


def _insane(problem: Problem, actual: Nested) -> Mismatch | None:
    slack = math.sqrt(max(problem.floor, problem.dtype.epsilon))
    if problem.output in ("proba", "log_proba"):
        for i, row in enumerate(actual):
            ps = row if problem.output == "proba" else [math.exp(min(v, 700)) for v in row]
            if min(ps) < 0 or not abs(sum(ps) - 1) <= slack:
                text = f"the probabilities of {_at((i,))} are {ps}, which is no distribution"
                return Mismatch("sum", text, i, slack)
    elif problem.output == "label":
        classes = sorted(set(problem.inputs["y"]))
        return _not_allowed([classes] * len(actual), actual)
    elif not problem.has_windows and not all(map(math.isfinite, leaves(actual))):
        return Mismatch("infinite", "the result is not finite")
    return None


def _at(place: tuple[int, ...]) -> str:
    return "result" + "".join(f"[{i}]" for i in place)


def _query(problem: Problem, place: tuple[int, ...]) -> int | None:
    return place[0] if "queries" in problem.inputs else None
