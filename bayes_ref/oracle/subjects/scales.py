"""For each number of an answer, the size that its error is measured against."""

from __future__ import annotations

import math
import sys

from ...numerics.arithmetic import INFINITY, Floats
from ..values import Options, Value, is_flat, numbers, parts, rows

_PLACE_ERROR = 300  # a search that stops 1e-4 from the least value is about 0.03 from its place
_ANY_PLACE = 10_000  # which makes a tolerance of 1
_LEAST_ESTIMATE = 0.1  # quadrature and searches also have an absolute tolerance


def of_logarithms(answer: Value, given: Options) -> Floats:
    return [max(1, abs(logarithm)) for logarithm in numbers(answer)]


def of_distances(answer: Value, given: Options) -> Floats:
    return numbers(answer)


def of_means(answer: Value, given: Options) -> Floats:
    """Return each column's standard deviation, or its size if it is constant."""
    weights = numbers(given.get("weights") or [1] * len(parts(given["X"])))
    present = [row for row, w in zip(rows(given["X"]), weights) if w]
    return [_spread(column, [w for w in weights if w]) for column in zip(*present)]


def of_covariances(answer: Value, given: Options) -> Floats:
    return _products(of_means(answer, given))


def of_mixtures(answer: Value, given: Options) -> Floats:
    proportions, _, covariances = parts(answer)
    diagonals = ([row[j] for j, row in enumerate(rows(S))] for S in parts(covariances))
    sigmas = [list(map(math.sqrt, variances)) for variances in diagonals]
    return numbers([proportions, sigmas, list(map(_products, sigmas))])


def of_estimates(answer: Value, given: Options) -> Floats:
    """The numbers come from quadrature or a search, on curves about as wide and high as 1."""
    return [max(_LEAST_ESTIMATE, abs(x)) for x in numbers(answer)]


def of_minima(answer: Value, given: Options) -> Floats:
    """The answer is a least value and its place, from 0 to 1. A bound of 0 is 0 throughout."""
    least = numbers(answer)[0]
    return [least, _PLACE_ERROR if least else _ANY_PLACE]


def of_the_largest(answer: Value, given: Options) -> Floats:
    return [max(map(abs, numbers(answer)))] * len(numbers(answer))


def of_any_result(answer: Value, given: Options) -> Floats:
    """A positive number is measured as if in its logarithm, so that small probabilities count.

    A zero, or an entry of a vector that has a negative one, may be what a sum has left. It is
    measured against the largest in that vector.
    """
    found = []
    for vector in _vectors(answer):
        largest = max((abs(x) for x in vector if abs(x) < INFINITY), default=0) or 1
        is_signed = min(vector) < 0
        logs = (abs(math.log(max(abs(x), sys.float_info.min))) for x in vector)
        found += [largest if is_signed or not x else x * max(1, v) for x, v in zip(vector, logs)]
    return found


def _spread(xs: Floats, weights: Floats) -> float:
    if min(xs) == max(xs):
        return abs(xs[0])
    N = math.fsum(weights)
    mean = math.fsum(w * x for w, x in zip(weights, xs)) / N
    return math.sqrt(math.fsum(w * (x - mean) * (x - mean) for w, x in zip(weights, xs)) / N)


def _vectors(value: Value) -> list[Floats]:
    if is_flat(parts(value)):
        return [numbers(value)]
    return [vector for part in parts(value) for vector in _vectors(part)]


def _products(sigmas: Floats) -> list[float]:
    return [a * b for a in sigmas for b in sigmas]
