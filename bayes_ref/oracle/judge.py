"""Hold one outcome against one expectation."""

from __future__ import annotations

import math
from operator import ne
from typing import NamedTuple

from ..numerics.arithmetic import LARGEST_LOG
from .problem import Problem
from .run.runner import Outcome
from .truth import Truth
from .truth.expectation import Expectation
from .values import (
    Leaf,
    Value,
    are_tables_of_one_shape,
    is_flat,
    leaves,
    like,
    normalised_logs,
    numbers,
    parts,
    place,
    rows,
    shape,
)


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


_NO_MISMATCH = Mismatch(kind="", text="")


class Trial(NamedTuple):
    """One call of the candidate, and what was wrong with it. If nothing was, that has no kind."""

    problem: Problem
    expectation: Expectation
    outcome: Outcome
    mismatch: Mismatch

    @property
    def failed(self) -> bool:
        return bool(self.mismatch.kind)

    @property
    def error(self) -> float:
        """The error on the scale of the relative tolerance."""
        return self.mismatch.excess * self.expectation.relative


PLAINLY = 10  # so many tolerances are beyond any rounding

_TAIL = 1e-4  # a sound method may lose the digits of a smaller probability, as 1 − p does
_TAILS = {"proba": _TAIL, "log_proba": math.log(_TAIL), "scores": math.log(_TAIL)}
_FAR_BELOW = 100  # an error is gone, and not just smaller, once it is so many times less
_FAULTS = {
    "mislabelled": "returned {}, which is none of the labels in y",
    "changed": "changed its input {}",
    "unreadable": "returned {} where a number belongs",
    "broke": "{}",
}
# These say that the code is broken, and not that it has refused the data.
_PROGRAMMING_ERRORS = {
    *("NameError", "UnboundLocalError", "AttributeError", "TypeError", "IndexError", "KeyError"),
    *("ImportError", "ModuleNotFoundError", "SyntaxError", "RecursionError", "MemoryError"),
    *("NotImplementedError", "StopIteration", "SystemExit", "ReferenceError"),
}


def is_refusal(outcome: Outcome) -> bool:
    """Tell whether the candidate raised an error that can be about the data."""
    names = {outcome.error, outcome.detail.partition(":")[0]}  # a program's reply may start so
    return outcome.fault == "raised" and names.isdisjoint(_PROGRAMMING_ERRORS)


def judge_against(problem: Problem, truth: Truth, outcome: Outcome) -> Trial:
    """Return the call, judged at the floor, and by the full tolerance only if it misses that."""
    trial = judge(problem, truth.at_floor(problem.output), outcome)
    return judge(problem, truth.in_full(problem.output), outcome) if trial.failed else trial


def judge(problem: Problem, expectation: Expectation, outcome: Outcome) -> Trial:
    """Return the call, with what is wrong with its outcome."""
    mismatch = _mismatch(problem, expectation, outcome) or _NO_MISMATCH
    return Trial(problem, expectation, outcome, mismatch)


def _mismatch(problem: Problem, expectation: Expectation, outcome: Outcome) -> Mismatch | None:
    if expectation.rule == "refuse" and is_refusal(outcome):
        return None
    if outcome.fault == "raised":
        raised = " at ".join(filter(None, (f"raised {outcome.error}", outcome.place)))
        return Mismatch(raised, ": ".join(filter(None, (raised, outcome.detail))))
    if outcome.fault:
        return Mismatch(outcome.fault, _FAULTS[outcome.fault].format(outcome.detail))
    if expectation.rule == "refuse":
        return Mismatch("answered", "answered, though the data are singular and it should raise")
    actual = _shaped_like(expectation.expected, outcome.output)
    if actual is None and problem.output == "scores":  # of two classes, g₂ − g₁ will do
        pairs = [[-math.inf, 0.0] if g == math.inf else [0.0, g] for g in parts(outcome.output)]
        actual = _shaped_like(expectation.expected, pairs)
    if actual is None:
        found, wanted = shape(outcome.output), shape(expectation.expected)
        return Mismatch("shape", f"returned the shape {found}, not {wanted}")
    if problem.output == "scores":
        actual = [
            normalised_logs(g) if math.isfinite(max(g)) else [math.nan] * len(g)
            for g in rows(actual)
        ]
    entries = leaves(actual)
    if any(map(ne, entries, entries)):
        position = next(i for i, value in enumerate(entries) if value != value)
        return _at(problem, place(actual, position), "nan", "is NaN")
    if expectation.rule == "sane":
        return _insane(problem, expectation.expected, actual)
    if expectation.rule == "one-of":
        return _not_allowed(problem, expectation.allowed, actual)
    return _too_far(problem, expectation, actual)


def narrowed(mismatch: Mismatch) -> float:
    """Return the part of its tolerance that is far below this error, or else the whole.

    An answer that is right only within the whole tolerance may just be a little less wrong.
    """
    return min(1, mismatch.excess / _FAR_BELOW)


def _shaped_like(expected: Value, output: Value) -> Value:
    """Return the output in the expected shape, or None. A lone number may be nested any way."""
    if len(parts(expected)) <= 1 and len(leaves(output)) == 1 == len(leaves(expected)):
        return like(expected, leaves(output))
    if not (isinstance(expected, list) and isinstance(output, list)):
        return None
    if len(expected) != len(output):
        return None
    if (is_flat(expected) and is_flat(output)) or are_tables_of_one_shape(expected, output):
        return output
    shaped = list(map(_shaped_like, expected, output))
    return None if None in shaped else shaped


def _too_far(problem: Problem, expectation: Expectation, actual: Value) -> Mismatch | None:
    def excesses(got: Value, true: Value, tolerance: Value) -> list[float]:
        return [
            0.0 if a == b else abs(a - b) / (allowed + atol) if allowed + atol else math.inf
            for a, b, allowed in zip(numbers(got), numbers(true), numbers(tolerance))
        ]

    # A log posterior is the difference of a score and a sum over the scores.
    atol = problem.atol * (2 if problem.output == "scores" else 1)
    found = excesses(actual, expectation.expected, expectation.tolerance)
    for other in expectation.alternatives:
        own = excesses(parts(actual)[other.query], other.expected, other.tolerance)
        if max(own) <= 1:
            found[other.query * len(own) : (other.query + 1) * len(own)] = own
    if max(found, default=0) <= 1:
        return None
    tail, true = _TAILS.get(problem.output or "", -math.inf), numbers(expectation.expected)
    _, excess, i = max((true[i] >= tail, e, i) for i, e in enumerate(found) if e > 1)
    tolerance = numbers(expectation.tolerance)[i] + atol
    text = f"is {numbers(actual)[i]!r}, not {true[i]!r} ± {tolerance:.2g}"
    return _at(problem, place(actual, i), "differs", text)._replace(
        tolerance=tolerance, excess=excess, in_tail=true[i] < tail
    )


def _not_allowed(problem: Problem, allowed: Value, actual: Value) -> Mismatch | None:
    def shown(label: Leaf) -> str:
        return f"{label:g}" if isinstance(label, float) else repr(label)

    for i, (answer, choices) in enumerate(zip(parts(actual), parts(allowed))):
        ranked = isinstance(answer, list)
        for j, (got, own) in enumerate(
            zip(leaves(answer), parts(choices if ranked else [choices]))
        ):
            if got not in parts(own):
                text = f"is {shown(got)}, not {' or '.join(map(shown, leaves(own)))}"
                return _at(problem, (i, j) if ranked else (i,), "differs", text)
        if len(set(leaves(answer))) < len(parts(answer)):
            return _at(problem, (i,), "differs", "names a row twice")
    return None


def _insane(problem: Problem, expected: Value, actual: Value) -> Mismatch | None:
    slack = math.sqrt(max(problem.floor, problem.dtype.epsilon))
    if problem.output in _TAILS:
        for i, row in enumerate(rows(actual)):
            ps = row if problem.output == "proba" else [math.exp(min(v, LARGEST_LOG)) for v in row]
            if min(ps) < -problem.atol or not abs(sum(ps) - 1) <= slack + len(ps) * problem.atol:
                text = f"the probabilities of result[{i}] are {ps}, which is no distribution"
                return Mismatch("sum", text, i, slack)
    elif problem.output == "label":
        decisions = list(range(len(rows(problem.option("loss"))[0])))
        return _not_allowed(problem, [decisions] * len(parts(actual)), actual)
    elif not problem.has_windows:
        pairs = zip(numbers(actual), numbers(expected))
        if any(math.isinf(got) and got != true for got, true in pairs):
            return Mismatch("infinite", "the result is not finite")
    return None


def _at(problem: Problem, indices: tuple[int, ...], kind: str, predicate: str) -> Mismatch:
    """Return a mismatch that names one entry of the result."""
    name = "result" + "".join(f"[{i}]" for i in indices)
    reading = ", as a log posterior," if problem.output == "scores" else ""
    query = indices[0] if "queries" in problem.inputs else None
    return Mismatch(kind, f"{name}{reading} {predicate}", query)
