"""Find the known variant, if any, that gives the candidate's wrong answers."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ..numerics.precision import precise
from .candidate import Outcome
from .dtypes import DTYPES
from .expectation import Expectation, within
from .judging import judge
from .nested import leaves, shape
from .problem import Problem
from .shrinking import Failure
from .variants import Variant, variants

Observation = tuple[Problem, Expectation, Outcome]

_MOST_NUMBERS = 3000  # a larger input is too slow to try every variant on


class Explainer:
    """Explains the findings of one run. ``ordinary`` holds the candidate's ordinary outcomes."""

    def __init__(self, ordinary: Sequence[Observation]) -> None:
        self.ordinary = [seen for seen in ordinary if not seen[2].fault]
        self.found: list[Variant] = []

    def explain(self, small: Failure, original: Failure) -> str:
        """Return the text of a variant that fits, or nothing."""
        if small.mismatch.kind == "shape" and small.problem.subject.is_classifier:
            return _other_output(original)
        if small.mismatch.kind != "differs" or small.problem.size > _MOST_NUMBERS:
            return ""
        evidence = [small[:3]]
        if small.expectation.rule == "one-of" or small.problem.subject.name == "knn":
            evidence += self.ordinary  # a few labels or votes could match by chance
        with precise(False):
            # Shrinking can shed a second fault, and leave only one that is already known.
            for variant in self.found:
                if all(_fits(variant, *seen) for seen in evidence):
                    return variant.text
            evidence.insert(1, original[:3])
            for variant in variants(original.problem, original.outcome.output):
                if all(_fits(variant, *seen) for seen in evidence):
                    self.found.append(variant)
                    return variant.text
        return _single_precision(original)


def _fits(variant: Variant, problem: Problem, truth: Expectation, outcome: Outcome) -> bool:
    try:
        changed, answer = variant.answer(problem)
        if any(map(math.isnan, leaves(answer))):
            return False
        expectation = within(changed, truth.relative, answer)
        if any(map(math.isnan, leaves(expectation.tolerance or 0))):  # it would pass anything
            return False
        return judge(changed, expectation, outcome) is None
    except (ValueError, ArithmeticError, TypeError):  # the variant has no answer here
        return False


def _other_output(failure: Failure) -> str:
    """Name the ``output`` that a classifier's result has the shape of."""
    y, queries = failure.problem.inputs["y"], failure.problem.inputs["queries"]
    found, M = failure.outcome.output, len(set(y))
    if shape(found) == shape([0] * len(queries)) and set(found) <= set(y):
        return 'these look like labels; say output="label"'
    if shape(found) == shape([[0] * M] * len(queries)):
        return 'these are not labels; say output="proba" or "log_proba"'
    if shape(found) == shape([[0] * len(queries)] * M):
        return "the result is transposed; give a row for each query"
    return ""


def _single_precision(failure: Failure) -> str:
    single = DTYPES["float32"]
    numbers = list(leaves(failure.outcome.output))
    error = failure.mismatch.excess * failure.expectation.relative
    if (
        failure.problem.dtype != single
        and error < single.floor
        and all(abs(x) < 1e38 and single.rounded(x) == x for x in numbers)
    ):
        return 'the results are in float32; if that is meant, say dtype="float32"'
    return ""
