"""Find the known variant, or the pair of them, that gives the candidate's wrong answers."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations

from ..dtypes import DTYPES
from ..judge import Trial, judge, narrowed
from ..problem import Problem
from ..truth.expectation import within
from ..truth.sensitivity import offset_ratio
from ..truth.ties import Answers, with_ties
from ..values import leaves, numbers, shape, to_digits
from . import conventions, errata, gaussians
from .gaussians import USUAL_FLOORS, floor_kinds
from .variant import Variant, applicable

# After so many findings that nothing explains, the rest are not searched, or not for pairs.
_SEARCHES, _PAIR_SEARCHES = 6, 2
# An input with more numbers, or an answer with more, is too slow to try every variant on.
_MOST_INPUTS, _MOST_RESULTS = 600, 200
_WITNESSES = 8  # ordinary cases that fail, and as many that pass, which a variant must also fit
_ROUNDING_ULPS = 10  # a sound one-pass formula loses less, times the square of the condition
# The secant method starts from a typical floor, and stops at an error of a float's own rounding.
_TYPICAL_FLOOR, _SECANT_ERROR, _SECANT_STEPS = 1e-6, 1e-15, 8
_NO_ANSWER = (ValueError, ArithmeticError, TypeError, LookupError)


class Explainer:
    """Explains the findings of one run, in which the ``ordinary`` trials were small and plain."""

    def __init__(self, ordinary: Sequence[Trial]) -> None:
        answered = [trial for trial in ordinary if not trial.outcome.fault]
        failed = [trial for trial in answered if trial.failed]
        self.passed = [trial for trial in answered if not trial.failed]
        self.ordinary = failed[:_WITNESSES] + self.passed[:_WITNESSES]
        self.found: list[Variant] = []
        self.misses = 0

    def same_cause(self, original: Trial, small: Trial) -> bool:
        """Tell whether shrinking has kept clear of a fault that is known from another finding."""
        has_few_labels = small.expectation.rule == "one-of"  # which match many variants
        if has_few_labels or not _is_small(original.problem) or original.mismatch.kind != "differs":
            return True
        return all(_fits(known, small) == _fits(known, original) for known in self.found)

    def explain(self, small: Trial, original: Trial) -> Variant | None:
        """Return a variant that fits."""
        if small.mismatch.kind in ("shape", "unreadable") and small.problem.subject.is_classifier:
            return _other_output(original)
        if small.mismatch.kind not in ("differs", "shape") or not _is_small(small.problem):
            return None
        if small.problem.subject.is_classifier and not small.problem.count("classes"):
            return None  # a vectors file has a model's answers, and not the model
        # A few labels or votes, or one number, could match by chance.
        problem = small.problem
        is_lone = len(leaves(small.outcome.output)) == 1 and not problem.subject.has("queries")
        is_coarse = small.expectation.rule == "one-of" or problem.subject.is_search or is_lone
        witnesses = self.ordinary if is_coarse else []

        def fits(variant: Variant, *failures: Trial) -> bool:
            explains = all(_fits(variant, failure) for failure in failures)
            return explains and all(_fits(variant, seen, if_undefined=True) for seen in witnesses)

        for variant in self.found:
            if fits(variant, small):
                return variant
        if self.misses < _SEARCHES:
            failures = [small, original] if _is_small(original.problem) else [small]
            for variant in self._variants(small, original):
                if fits(variant, *failures):
                    self.found.append(variant)
                    return variant
            self.misses += 1
        is_number = small.expectation.rule == "close" and small.mismatch.kind == "differs"
        return _narrower_type(original, self.ordinary) if is_number else None

    def _variants(self, small: Trial, original: Trial) -> Iterator[Variant]:
        problem = small.problem
        groups = conventions.of_options, gaussians.variants, errata.variants, conventions.of_results
        singles = applicable(problem, [variant for group in groups for variant in group(problem)])
        yield from singles
        if small.mismatch.kind == "shape":
            return
        yield from self._floors(small, original, None)
        if self.misses >= _PAIR_SEARCHES:
            return
        declarable = [variant for variant in singles if variant.settings]
        for first, second in combinations(declarable, 2):
            if first.settings.keys() != second.settings.keys():
                yield first.along_with(second)
        for first in declarable:
            if first.settings.keys() & {"ddof", "priors", "prior_smoothing"}:
                yield from self._floors(small, original, first)
        for first in declarable if small.expectation.rule == "close" else ():
            if first.settings.keys() & {"ddof", "priors"}:
                yield from (first.along_with(slip) for slip in singles if not slip.settings)

    def _floors(self, small: Trial, original: Trial, first: Variant | None) -> Iterator[Variant]:
        """Some floor explains any one number, so a floor needs more evidence than the others."""

        def floor(kind: Callable[[float], Variant], size: float) -> Variant:
            return first.along_with(kind(size)) if first else kind(size)

        def amounts() -> Iterator[Variant]:
            kinds = list(floor_kinds(small.problem))
            if not first or small.expectation.rule == "one-of":
                yield from (floor(kind, size) for size in USUAL_FLOORS for kind in kinds[:3])
            if small.expectation.rule == "close" and _free_numbers(original) > 1:
                sizes = [_fitted_amount(partial(floor, kind), small) for kind in kinds]
                for digits in 1, 3, 17:  # the roundest amount that fits is the one to name
                    rounded = (to_digits(size, digits) for size in sizes)
                    yield from (floor(kind, c) for kind, c in zip(kinds, rounded) if c > 0)

        passed = self.passed[:2]
        if not is_rounding(original):
            yield from (
                v for v in amounts() if _fits(v, small) and all(_fits(v, t) for t in passed)
            )


def _is_small(problem: Problem) -> bool:
    results = problem.count("queries") * problem.count("classes")
    return problem.size <= _MOST_INPUTS and results <= _MOST_RESULTS


def _free_numbers(failure: Trial) -> int:
    """Count the results that do not follow from the others, as a row's last posterior does."""
    problem = failure.problem
    bound = problem.count("queries") if problem.subject.is_classifier else 0
    return len(set(leaves(failure.outcome.output))) - bound


def is_rounding(failure: Trial) -> bool:
    """Tell whether the error is what a sound formula may lose: the square of the condition."""
    epsilon = failure.problem.dtype.epsilon
    condition = max(failure.expectation.sensitivity / epsilon, offset_ratio(failure.problem))
    return failure.error <= _ROUNDING_ULPS * epsilon * condition * condition < math.inf


def _fits(variant: Variant, seen: Trial, if_undefined: bool = False) -> bool:
    """Tell whether the variant gives the candidate's output."""
    try:
        changed, answer = variant.answer(seen.problem)
        part = narrowed(seen.mismatch)  # a variant must fit far better than the truth does
        changed = replace(changed, atol=part * changed.atol)
        _, others, _ = Answers(answer) if variant.alters_formula else with_ties(changed, answer)
        expectation = within(changed, part * seen.expectation.relative, answer, others)
        would_pass_anything = any(map(math.isnan, numbers([answer, expectation.tolerance or 0])))
    except _NO_ANSWER:
        return if_undefined
    if would_pass_anything:
        return False
    left = judge(changed, expectation, seen.outcome).mismatch
    # Under the variant a probability may be tiny, and then sound code loses its digits.
    return not left.kind or (left.in_tail and seen.failed and not seen.mismatch.in_tail)


def _fitted_amount(kind: Callable[[float], Variant], failure: Trial) -> float:
    """Return the amount that explains the number that is most off, by the secant method."""
    actual = numbers(failure.outcome.output)

    def errors(size: float) -> list[float]:
        changed, answer = kind(size).answer(failure.problem)
        expected = numbers(within(changed, 0, answer).expected)
        return [value - got for value, got in zip(expected, actual)]

    try:
        start = errors(0)
        worst = max(range(len(start)), key=lambda i: abs(start[i]))
        a, f_a, b = 0.0, start[worst], _TYPICAL_FLOOR
        for _ in range(_SECANT_STEPS):
            f_b = errors(b)[worst]
            if abs(f_b) < _SECANT_ERROR * abs(actual[worst]) or (f_b == f_a and a):
                break
            a, f_a, b = b, f_b, b - f_b * (b - a) / (f_b - f_a)
        return b
    except _NO_ANSWER:  # no amount gives that output
        return 0.0


def _other_output(failure: Trial) -> Variant | None:
    """Name the ``output`` that a classifier's result has the shape of."""
    problem = failure.problem
    found, Q, M = failure.outcome.output, problem.count("queries"), problem.count("classes")
    labels = problem.model.decisions if problem.model else range(M)
    is_text = failure.outcome.detail in map(repr, labels)
    if is_text or (shape(found) == str(Q) and set(leaves(found)) <= set(labels)):
        return Variant('these look like labels; say output="label"', settings={"output": "label"})
    if shape(found) == f"{Q} × {M}":
        return Variant('these are not labels; say output="proba" or "log_proba"')
    if shape(found) == f"{M} × {Q}":
        return Variant("the result is transposed; give a row for each query")
    return None


def _narrower_type(failure: Trial, ordinary: Sequence[Trial]) -> Variant | None:
    """Name a type that holds every result exactly, and whose rounding is as large as the error."""
    output = failure.outcome.output
    # Any type holds eighths, and a difference that has cancelled keeps few bits in any type.
    if not any(8 * x % 1 for x in numbers(output)) or is_rounding(failure):
        return None
    output = [output, *(trial.outcome.output for trial in ordinary)]
    for dtype in (
        own for own in reversed(DTYPES.values()) if own.bits < failure.problem.dtype.bits
    ):
        with suppress(ValueError):
            if failure.error < dtype.floor and dtype.rounded(output) == output:
                text = (
                    f'the results are in {dtype.name}; if that is meant, say dtype="{dtype.name}"'
                )
                return Variant(text, settings={"dtype": dtype.name})
    return None
