"""Variants that need no formula replaced: other options, other arguments, other forms of result."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from operator import mul

from ...formulas import domains, fitted
from ...formulas.notation import inverse
from ...numerics.arithmetic import LOG_OF_LEAST_FLOAT, Floats, exp, log
from ..problem import Problem
from ..subjects import subject_named
from ..values import (
    Value,
    grouped,
    leaves,
    mapped,
    normalised,
    normalised_logs,
    numbers,
    parts,
    rows,
    transposed,
)
from .variant import Formula, Variant, changed, convention, each_number, misprint

_LEAST_LOG = math.log(sys.float_info.min)
_TRANSPOSED = "the loss is transposed: a row is the truth, and a column the decision"


def of_options(problem: Problem) -> Iterator[Variant]:
    """Yield other values of the subject's options, the plainest first."""
    known, settings = problem.subject.defaults, problem.settings
    if settings.weights is not None:
        yield _ignored("the weights are ignored", weights=None)
    if settings.ddof:
        yield convention("the divisor is N, not N − 1; ddof=0 checks against that", ddof=0)
    elif "ddof" in known:
        pooled = " for each class, so N − M" * problem.subject.is_pooled
        yield convention(f"the divisor is N − 1{pooled}, not N; ddof=1 checks against that", ddof=1)
    for name in "regularization", "prior_smoothing", "origin", "kernel", "metric":
        if name in problem.varied and problem.option(name) != known[name]:
            yield _ignored(f"the {name} is ignored", **{name: known[name]})
    if "smoothing" in known and set(problem.kinds) != {"gaussian"}:
        for alpha in 0, 0.5, 1, 2, 0.1, 0.01, 0.001, 1e-10:
            yield convention(f"the smoothing count is {alpha}", smoothing=alpha)
    for order in (1, 2, math.inf) if "p" in known else ():
        yield convention(f"the distance is Minkowski's with p = {order}", p=order)
    if None in leaves([problem.inputs.get("X", []), problem.inputs.get("queries", [])]):
        for names in ("X", "queries"), ("queries",), ("X",):
            yield Variant("missing values are read as zero", change=partial(_zero_filled, names))
    if settings.batches:
        yield Variant("only the last batch counts", change=_last_batch)
    yield from _of_windows(problem)
    if problem.subject.learns_classes:
        yield from _of_classes(problem)


def of_results(problem: Problem) -> Iterator[Variant]:
    """Yield the slips that follow from the domains of the arguments, or from the kind of result."""
    for name, argument in problem.subject.arguments.items():
        for text, f in _SLIPS.get(argument.domain, {}).items():
            yield changed(text.format(name), name, f)
    if problem.subject.is_classifier:
        yield from _of_posteriors(problem)
        yield from _of_class_order(problem)
    elif problem.subject.returns == "numbers":
        yield each_number("this is the result's logarithm", lambda q, v: log(v))
        yield each_number("the logarithm is not taken", lambda q, v: exp(v))
        yield each_number("this is the result's square", lambda q, v: v * v)
        yield each_number("the divisor is N − 1, not N", lambda q, v: v / (1 - 1 / q.count("rows")))
        yield Variant("the result is transposed", finish=lambda q, answer: transposed(answer))
        yield each_number("the result has lost its sign", lambda q, v: abs(v))


def _ignored(text: str, **options: Value) -> Variant:
    return replace(convention(text, **options), settings={})


def _adjusted(text: str, name: str, f: Callable[[float], float]) -> Variant:
    return changed(text, name, partial(mapped, f))


def _zero_filled(names: Sequence[str], problem: Problem) -> Problem:
    given = {name: problem.inputs[name] for name in names if name in problem.inputs}
    return problem.with_inputs(**{name: mapped(lambda x: x or 0, v) for name, v in given.items()})


def _last_batch(problem: Problem) -> Problem:
    return problem.keeping("rows", range(len(problem.X))[-(problem.settings.batches or [0])[-1] :])


def _of_windows(problem: Problem) -> Iterator[Variant]:
    known, settings = problem.subject.defaults, problem.settings
    if "bandwidth" in known:
        for rule in "scott", "silverman":
            yield convention(f"the bandwidth follows the rule {rule!r}", bandwidth=rule)
        yield convention("the bandwidth is 1; bandwidth=1.0 checks against that", bandwidth=1.0)
    if "bandwidth" in known and not isinstance(settings.bandwidth, str):
        yield _adjusted("the bandwidth is taken for a variance", "bandwidth", math.sqrt)
        yield _adjusted("the bandwidth is halved", "bandwidth", lambda h: h / 2)
        yield _adjusted("the bandwidth is doubled", "bandwidth", lambda h: 2 * h)
        yield _adjusted("the ½ in the exponent is lost", "bandwidth", lambda h: h / math.sqrt(2))
        yield each_number(
            "the sum is divided by h, not by h^D",
            lambda q, v: v + (q.count("columns") - 1) * log(numbers(q.option("bandwidth"))[0]),
        )
    if settings.width is not None:
        yield Variant(
            "bins are centred on multiples of the width",
            change=lambda q: q.with_options(origin=mapped(lambda h: h / 2, q.option("width"))),
        )


def _of_classes(problem: Problem) -> Iterator[Variant]:
    """Yield the variants of a classifier that is fitted to labelled rows."""
    subject = problem.subject
    text = "the priors are ignored: every class counts alike"
    yield convention(
        misprint(14, text) if "bandwidth" in subject.defaults else text, priors="equal"
    )
    yield Variant(
        "the given priors are ignored, for the class frequencies",
        change=lambda q: q.with_options(priors=normalised(_class_sizes(q))),
    )
    text = misprint(17, "the priors are smoothed, (Nₖ + α)/(N + αM)")
    yield convention(text, prior_smoothing=problem.settings.smoothing or 1)
    if subject.is_search:
        yield _adjusted("one neighbour too many votes", "k", lambda k: k + 1)
        yield _adjusted("one neighbour too few votes", "k", lambda k: k - 1)
        yield from (convention(f"k is {k}; k={k} checks against that", k=k) for k in (1, 3, 5))
    if subject.truth is fitted.qda:
        yield _other_model("the classes share one covariance, as in lda", fitted.lda)
    if subject.is_pooled:
        yield Variant(
            "the pooled divisor is N − 1, not N",
            change=lambda q: q.with_options(ddof=1 / q.count("classes")),
        )
        text = "Σ is taken to be σ²I, which makes distances Euclidean (erratum E23)"
        yield _other_model(text, fitted.spherical)
        yield _other_model("each class has its own covariance, as in qda", fitted.qda)
        text = "the classes' covariances are averaged {}, not by their sizes"
        yield Variant(text.format("alike"), change=partial(_averaged, False))
        yield Variant(text.format("by the priors"), change=partial(_averaged, True))


def _class_sizes(problem: Problem) -> Floats:
    weights = problem.settings.weights or [1] * len(problem.y)
    return [math.fsum(own) for _, own in sorted(grouped(problem.y, weights).items())]


def _priors(problem: Problem) -> Floats:
    """Return a pooled model's priors as numbers, to outlast a change of model or weights."""
    given, alpha = problem.settings.priors, problem.settings.prior_smoothing
    if isinstance(given, list):
        return given
    are_equal = given == "equal" or (problem.subject.truth is fitted.min_distance and not alpha)
    return normalised([1 if are_equal else N_i + alpha for N_i in _class_sizes(problem)])


def _other_model(text: str, truth: Formula) -> Variant:
    def change(problem: Problem) -> Problem:
        fixed = problem.with_options(priors=_priors(problem), prior_smoothing=0)
        return replace(fixed, subject=subject_named(truth))

    return Variant(text, change=change)


def _averaged(by_priors: bool, problem: Problem) -> Problem:
    """Weigh the rows so that the pooled covariance is ∑ᵢ cᵢ Σ̂ᵢ, with equal cᵢ or the priors.

    The weights give that sum as the scatter, and ddof then makes its divisor 1.
    """
    sizes, P = _class_sizes(problem), _priors(problem)
    shares = P if by_priors else normalised([1] * len(P))
    factors = [c_i / (N_i - problem.settings.ddof) for c_i, N_i in zip(shares, sizes)]
    given = problem.settings.weights or [1] * len(problem.y)
    weights = [w * factors[c] for w, c in zip(given, problem.y)]
    ddof = max(0, math.fsum(weights) - 1) / len(P)
    return problem.with_options(weights=weights, ddof=ddof, priors=P, prior_smoothing=0)


def _entries(A: Value, f: Callable[[float, bool], float]) -> Value:
    """``f`` takes an entry, and whether it is on the diagonal."""
    return [[f(a, i == j) for j, a in enumerate(row)] for i, row in enumerate(rows(A))]


_SLIPS: dict[domains.Domain, dict[str, Callable[[Value], Value]]] = {
    domains.DISTRIBUTION: {
        "the {} are ignored: all count alike": lambda P: normalised([1] * len(parts(P))),
        "the {} are counted twice": lambda P: normalised([p * p for p in numbers(P)]),
    },
    domains.LOSS: {
        "the loss is ignored": lambda loss: _entries(loss, lambda _, is_right: float(not is_right)),
        _TRANSPOSED: transposed,
        "the decision of greatest risk is taken (erratum E27)": partial(mapped, lambda x: -x),
    },
    domains.VARIANCE: {"{} is taken for a standard deviation": partial(mapped, lambda v: v * v)},
    domains.COVARIANCE: {
        "{} is taken to be diagonal": lambda S: _entries(S, mul),
        "{} is not inverted": lambda S: [list(row) for row in inverse(rows(S))],
    },
    domains.SQUARE: {"{} is transposed": transposed},
}


def _each_row(text: str, f: Callable[[Floats], Floats]) -> Variant:
    return Variant(text, finish=lambda problem, answer: [list(f(row)) for row in rows(answer)])


def _of_posteriors(problem: Problem) -> Iterator[Variant]:
    def other(what: str, output: str) -> Variant:
        text = f'these are {what}; say output="{output}"'
        return Variant(text, settings={"output": output}, change=partial(replace, output=output))

    if problem.output == "label":
        if problem.settings.loss:
            yield _ignored("the loss is ignored", loss=None)
            yield changed(_TRANSPOSED, "loss", transposed)
        text = misprint(27, "the least likely class is chosen")
        yield _each_row(text, lambda row: normalised_logs([-v for v in row]))
        return
    yield _each_row(
        "the odds are squared, as when the ½ in the exponent is lost",
        lambda row: normalised_logs([2 * v for v in row]),
    )
    if problem.output == "proba":
        yield other("logarithms, not probabilities", "log_proba")
    else:
        yield other("probabilities, not logarithms", "proba")
        text = "the logarithm is taken of a probability that has underflowed"
        yield _each_row(text, partial(_underflowed, -math.inf))
        text = "a probability that has underflowed to 0 is replaced by 2.2e-308"
        yield _each_row(text, partial(_underflowed, _LEAST_LOG))
    if problem.output != "scores":
        yield other("log posteriors up to a constant in each row", "scores")
        for least in _LEAST_LOG, *map(math.log, (1e-300, 1e-15, 1e-12, 1e-10)):
            text = f"the probabilities are clipped at {math.exp(least):.2g}"
            yield _each_row(text, partial(_clipped, least))


def _underflowed(instead: float, row: Floats) -> Floats:
    return [v if v > LOG_OF_LEAST_FLOAT else instead for v in row]


def _clipped(least: float, row: Floats) -> Floats:
    return [max(v, least) for v in row]


def _of_class_order(problem: Problem) -> Iterator[Variant]:
    what = "labels are swapped" if problem.output == "label" else "the columns are in another order"

    def reordered(how: str, order: Callable[[Problem, list[int]], Sequence[int]]) -> Variant:
        def finish(problem: Problem, answer: Value) -> Value:
            classes = order(problem, list(range(problem.count("classes"))))
            return [[row[c] for c in classes] for row in rows(answer)]

        return Variant(f"{what}: {how}", finish=finish)

    yield reordered("the classes are reversed", lambda q, cs: cs[::-1])
    if problem.subject.learns_classes:
        yield reordered("by first appearance in y, not sorted", lambda q, _: [*dict.fromkeys(q.y)])
        yield reordered("by class size", lambda q, cs: sorted(cs, key=q.y.count))
        yield reordered("by class size", lambda q, cs: sorted(cs, key=q.y.count, reverse=True))
    yield reordered("the classes are rotated", lambda q, cs: cs[1:] + cs[:1])
    yield reordered("the classes are rotated", lambda q, cs: cs[-1:] + cs[:-1])
    for i, j in combinations(range(3), 2):
        yield reordered(f"{i} and {j} change places", partial(_exchanged, i, j))


def _exchanged(i: int, j: int, problem: Problem, classes: list[int]) -> list[int]:
    return [{i: j, j: i}.get(c, c) for c in classes] if j < len(classes) else classes
