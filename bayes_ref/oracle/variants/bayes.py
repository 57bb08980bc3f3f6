"""Variants of Bayes rule itself, and of the models that count."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import permutations

from ...decision.rule import log_posteriors
from ...numerics.arithmetic import dot, log, total
from ..nested import Nested
from ..problem import Problem
from ..reference import classifier, solve
from .base import Variant, misprint, with_likelihood, with_options

_LEAST_LOG = math.log(sys.float_info.min)


def bayes_variants(problem: Problem) -> Iterator[Variant]:
    if problem.output == "proba":
        text = 'these are logarithms, not probabilities; say output="log_proba"'
        yield Variant(text, change=partial(replace, output="log_proba"))
    if problem.output == "log_proba":
        text = 'these are probabilities, not logarithms; say output="proba"'
        yield Variant(text, change=partial(replace, output="proba"))
        yield _rows(
            "the logarithm is taken of a probability that has underflowed",
            lambda row: [v if v > -745 else -math.inf for v in row],
        )
    if problem.output != "label":
        for least in _LEAST_LOG, *map(math.log, (1e-300, 1e-15, 1e-12, 1e-10)):
            text = f"the probabilities are clipped at {math.exp(least):.2g}"
            yield _rows(text, partial(_clipped, least))
    text = "the priors are ignored: every class counts alike"
    text = misprint(14, text) if problem.subject.name == "parzen" else text
    yield with_options(text, priors="equal", prior_smoothing=0)
    yield Variant("the given priors are ignored, for the class frequencies", change=_frequencies)
    text = misprint(17, "the priors are smoothed, (Nₖ + α)/(N + αM)")
    yield Variant(text, change=lambda q: q.with_options(prior_smoothing=q.option("smoothing") or 1))
    yield Variant("the priors are counted twice", _priors_twice)
    text = "joints p(x|C)P(C) stand for posteriors, not divided by their sum (erratum E30)"
    if problem.output != "label":
        yield Variant(text, _joints)
        yield _rows(
            "the odds are squared, as when the ½ in the exponent is lost",
            lambda row: log_posteriors([2 * v for v in row]),
        )
    order = (
        "the columns are in another order" if problem.output != "label" else "labels are swapped"
    )
    yield _rows(f"{order}: the classes are reversed", lambda row: row[::-1])
    yield Variant(f"{order}: by first appearance in y, not sorted", _by_appearance)
    yield Variant(f"{order}: by class size", partial(_by_size, 1))
    yield Variant(f"{order}: by class size", partial(_by_size, -1))
    yield _rows(f"{order}: the classes are rotated", lambda row: row[1:] + row[:1])
    yield _rows(f"{order}: the classes are rotated", lambda row: row[-1:] + row[:-1])
    for i, j in permutations(range(3), 2):
        if i < j:
            yield _rows(f"{order}: {i} and {j} change places", partial(_swapped, i, j))
    if problem.output == "label":
        text = misprint(27, "the least likely class is chosen")
        yield _rows(text, lambda row: log_posteriors([-v for v in row]))


def count_variants(problem: Problem) -> Iterator[Variant]:
    if problem.subject.name == "bernoulli-nb":
        weight = misprint(7, "the weights are wᵢⱼ = ∑ⱼ ln(1 − qᵢⱼ) + ln qᵢⱼ")
        bias = misprint(8, "the bias is ln Pᵢ − ln(1 − qᵢⱼ)")
        # a holds each ln q, and b each ln(1 − q). A misprint can be read in several ways.
        for text, log_p in (
            (weight, lambda a, b, x: sum(x) * total(a + b) + total(b)),
            (weight, lambda a, b, x: dot(a, x) + sum(x) * total(b) + total(b)),
            (weight, lambda a, b, x: dot(a, x) + dot(b, x) + total(b)),
            (bias, lambda a, b, x: dot(a, x) - dot(b, x) - b[0]),
            (bias, lambda a, b, x: dot(a, x) - dot(b, x) - b[-1]),
            (bias, lambda a, b, x: dot(a, x) - dot(b, x) - total(b)),
            ("features that are 0 are ignored, and not given 1 − q", lambda a, b, x: dot(a, x)),
        ):
            yield with_likelihood(text, partial(_bernoulli, log_p))
    if set(problem.kinds) in ({"bernoulli"}, {"categorical"}, {"count"}):
        for text, values in (
            ("the smoothed divisor is N + α, not N + αJ", lambda own: 1),
            ("the smoothing is left out of the divisor", lambda own: 0),
            (
                "J counts the values in the class, not in the whole column",
                lambda own: len(set(own)),
            ),
        ):
            yield Variant(text, partial(_other_divisor, values))


def _rows(text: str, f: Callable[[Nested], Nested]) -> Variant:
    return Variant(text, lambda problem: list(map(f, solve(problem))))


def _clipped(least: float, row: Nested) -> Nested:
    return [max(v, least) for v in row]


def _swapped(i: int, j: int, row: Nested) -> Nested:
    other = {i: j, j: i} if j < len(row) else {}
    return [row[other.get(c, c)] for c in range(len(row))]


def _frequencies(problem: Problem) -> Problem:
    y = problem.inputs["y"]
    return problem.with_options(priors=[y.count(c) / len(y) for c in sorted(set(y))])


def _priors_twice(problem: Problem) -> Nested:
    priors = classifier(problem).priors.values()
    return [log_posteriors([v + log(P) for v, P in zip(row, priors)]) for row in solve(problem)]


def _joints(problem: Problem) -> Nested:
    model = classifier(problem)
    return [
        [p.log_pdf(x) + log(model.priors[c]) for c, p in model.densities.items()]
        for x in problem.inputs["queries"]
    ]


def _by_appearance(problem: Problem) -> Nested:
    return [[row[c] for c in dict.fromkeys(problem.inputs["y"])] for row in solve(problem)]


def _by_size(sign: int, problem: Problem) -> Nested:
    y = problem.inputs["y"]
    order = sorted(set(y), key=lambda c: sign * y.count(c))
    return [[row[c] for c in order] for row in solve(problem)]


def _bernoulli(log_p: Callable[..., float], density: Nested, x: Nested) -> float:
    qs = [part.p for part in density.parts]
    return log_p([log(q) for q in qs], [log(1 - q) for q in qs], x)


def _other_divisor(values: Callable[[Nested], int], problem: Problem) -> Nested:
    """Return the posteriors under θ = (n + α)/(N + α·values(the class's column))."""
    alpha, priors = problem.option("smoothing"), classifier(problem).priors
    X, y = problem.inputs["X"], problem.inputs["y"]

    def log_p(c: object, x: Nested) -> float:
        columns = list(zip(*(row for row, label in zip(X, y) if label == c)))
        if "count" in problem.kinds:
            N = sum(map(sum, columns))
            return dot(x, [log((sum(own) + alpha) / (N + alpha * values(own))) for own in columns])
        return total(
            log((own.count(v) + alpha) / (len(own) + alpha * values(own)))
            for own, v in zip(columns, x)
        )

    queries = problem.inputs["queries"]
    return [log_posteriors([log_p(c, x) + log(P) for c, P in priors.items()]) for x in queries]
