"""Variants that read an option another way, or leave out a last step."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator

from ...densities.kernel import KernelDensity
from ..nested import Nested, mapped
from ..problem import Problem
from ..reference import solve
from .base import Variant, with_options


def option_variants(problem: Problem) -> Iterator[Variant]:
    name, known = problem.subject.name, problem.subject.defaults
    if problem.option("weights") is not None:
        yield with_options("the weights are ignored", weights=None)
    if "ddof" in known and problem.option("ddof"):
        yield with_options("the divisor is N, not N − 1; ddof=0 checks against that", ddof=0)
    elif "ddof" in known:
        pooled = " for each class, so N − M" * (name in ("lda", "spherical", "min-distance"))
        yield with_options(
            f"the divisor is N − 1{pooled}, not N; ddof=1 checks against that", ddof=1
        )
    if problem.option("regularization"):
        yield with_options("the regularization is ignored", regularization=0)
    for alpha in (0, 0.5, 1, 2) if "smoothing" in known else ():
        yield with_options(f"the smoothing count is {alpha}", smoothing=alpha)
    for order in (1, 2, math.inf) if "p" in known else ():
        yield with_options(f"the distance is Minkowski's with p = {order}", p=order)
    if name == "knn":
        yield _adjusted("one neighbour too many votes", "k", lambda k: k + 1)
        yield _adjusted("one neighbour too few votes", "k", lambda k: k - 1)
        for k in 1, 3, 5:
            yield with_options(f"k is {k}; k={k} checks against that", k=k)
    if "bandwidth" in known:
        yield from _bandwidths(problem)
    if name == "histogram" and problem.option("width") is not None:
        yield Variant("bins are centred on multiples of the width", change=_centred_bins)
    if name == "minkowski":
        yield Variant("the p-th root is left out", lambda q: solve(q) ** q.option("p"))
    if name in ("gaussian", "kde"):
        yield Variant(
            "these are densities, not their logarithms", lambda q: mapped(math.exp, solve(q))
        )


def _bandwidths(problem: Problem) -> Iterator[Variant]:
    for rule in "scott", "silverman":
        yield with_options(f"the bandwidth follows the rule {rule!r}", bandwidth=rule)
    yield with_options("the bandwidth is 1; bandwidth=1.0 checks against that", bandwidth=1.0)
    if not isinstance(problem.option("bandwidth"), str):
        yield _adjusted("the bandwidth is taken for a variance", "bandwidth", math.sqrt)
        yield _adjusted("the bandwidth is halved", "bandwidth", lambda h: h / 2)
        yield _adjusted("the bandwidth is doubled", "bandwidth", lambda h: 2 * h)
        yield _adjusted("the ½ in the exponent is lost", "bandwidth", lambda h: h / math.sqrt(2))
    if problem.subject.name == "kde":
        yield Variant("the sum is divided by h, not by h^D", _one_width)
        yield Variant(
            "the sum is not divided by N",
            lambda q: [v + math.log(len(q.inputs["X"])) for v in solve(q)],
        )


def _adjusted(text: str, option: str, f: Callable[[Nested], Nested]) -> Variant:
    return Variant(text, change=lambda q: q.with_options(**{option: mapped(f, q.option(option))}))


def _centred_bins(problem: Problem) -> Problem:
    return problem.with_options(origin=mapped(lambda h: h / 2, problem.option("width")))


def _one_width(problem: Problem) -> Nested:
    widths = KernelDensity.fit(problem.inputs["X"], **problem.options).bandwidth
    return [v + math.fsum(map(math.log, widths[1:])) for v in solve(problem)]
