"""Variants that keep variances from zero, in one of the usual ways and by any usual amount."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import partial

from ...densities.gaussian import Gaussian, with_ridge
from ...densities.moments import covariance
from ..expectation import within
from ..nested import Nested, leaves
from ..problem import Problem
from ..reference import solve
from .base import Variant, with_likelihood
from .gaussian import has_gaussians, variances, with_gaussians

# What is added to a variance, given the amount, that variance, and the largest column's.
Addition = Callable[[float, float, float], float]

_WAYS: dict[str, Addition] = {
    "{:.3g} is added to every variance": lambda size, own, largest: size,
    "{:.3g} × the largest column's variance is added to every variance": (
        lambda size, own, largest: size * largest
    ),
    "no variance is let below {:.3g}": lambda size, own, largest: max(0, size - own),
    "each variance grows by {:.3g} of itself": lambda size, own, largest: size * own,
}
_AMOUNTS = [float(f"1e-{n}") for n in (9, 6, 8, 12, 10, 7, 5, 4, 3, 2, 11, 15)]


def floor_variants(problem: Problem, output: Nested) -> Iterator[Variant]:
    if not (has_gaussians(problem) or problem.subject.name in ("covariance", "em-step")):
        return
    if problem.output in ("proba", "log_proba"):  # first, since every large floor gives this
        text = "only the priors count, as when a variance floor dwarfs the data's variances"
        yield with_likelihood(text, lambda density, x: 0.0)
    if problem.subject.name in ("gaussian-nb", "naive-bayes"):
        for size in _AMOUNTS[:5]:
            text = f"{size:g} is added to each feature's density before its logarithm is taken"
            yield with_likelihood(text, partial(_padded, size))
    for size in _AMOUNTS:
        for way in list(_WAYS)[:3]:
            yield _floored(way, size)
    for way in _WAYS if problem.output != "label" else ():
        try:
            yield _floored(way, _fitted_amount(way, problem, list(leaves(output))))
        except (ValueError, ArithmeticError, TypeError):  # no amount gives that output
            continue


def _floored(way: str, size: float) -> Variant:
    text = f"a variance floor: {way.format(size)}"

    def solver(problem: Problem) -> Nested:
        largest = max(covariance(xs)[0][0] for xs in zip(*problem.inputs["X"]))
        extra = partial(_extra, _WAYS[way], size, largest)
        if problem.subject.name not in ("covariance", "em-step"):
            return with_gaussians(text, refit=partial(_widened, extra)).solver(problem)
        answer = solve(problem)
        for S in answer[2] if problem.subject.name == "em-step" else [answer]:
            for j, row in enumerate(S):
                row[j] += extra(row[j])
        return answer

    return Variant(text, solver)


def _padded(size: float, density: Nested, x: Nested) -> float:
    return math.fsum(math.log(size + part.pdf(v)) for part, v in zip(density.parts, x))


def _extra(addition: Addition, size: float, largest: float, own: float) -> float:
    return addition(size, own, largest)


def _widened(
    extra: Callable[[float], float], problem: Problem, fits: list[Gaussian]
) -> list[Gaussian]:
    ridges = ([math.sqrt(extra(v)) for v in variances(p)] for p in fits)
    return [Gaussian.from_factor(p.mean, with_ridge(p.factor, r)) for p, r in zip(fits, ridges)]


def _fitted_amount(way: str, problem: Problem, actual: list[float]) -> float:
    """Return the amount that explains the number that is most off, by the secant method."""

    def errors(size: float) -> list[float]:
        expected = within(problem, 0, _floored(way, size).solver(problem)).expected
        return [value - got for value, got in zip(leaves(expected), actual)]

    start = errors(0)
    worst = max(range(len(start)), key=lambda i: abs(start[i]))
    a, f_a, b = 0.0, start[worst], 1e-6
    for _ in range(8):
        f_b = errors(b)[worst]
        if abs(f_b) < 1e-15 * abs(actual[worst]) or (f_b == f_a and a):
            break
        a, f_a, b = b, f_b, b - f_b * (b - a) / (f_b - f_a)
    return b
