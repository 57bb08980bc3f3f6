"""For each number of an answer, the size that its error is measured against."""

from __future__ import annotations

import math

from ..numerics.arithmetic import INFINITY, Floats
from . import reference
from .problem import Problem
from .values import Value, is_flat, numbers, parts, rows

# A search may stop this far from the least value, and so about 300 times as far from its place.
_SEARCH_ERROR, _PLACE_ERROR = 1e-4, 300


def of_logarithms(problem: Problem, answer: Value) -> Floats:
    return [max(1, abs(logarithm)) for logarithm in numbers(answer)]


def of_distances(problem: Problem, answer: Value) -> Floats:
    return numbers(answer)


def of_means(problem: Problem, answer: Value) -> Floats:
    """Return each column's standard deviation, or its size if it is constant."""
    sample = reference.full_sample(reference.folded(problem))
    columns = zip(zip(*sample.X), reference.variances(problem, sample))
    return [v**0.5 if len(set(xs)) > 1 else abs(xs[0]) for xs, v in columns]


def of_covariances(problem: Problem, answer: Value) -> Floats:
    return _products(of_means(problem, answer))


def of_mixtures(problem: Problem, answer: Value) -> Floats:
    proportions, _, covariances = parts(answer)
    diagonals = ([row[j] for j, row in enumerate(rows(S))] for S in parts(covariances))
    sigmas = [list(map(math.sqrt, variances)) for variances in diagonals]
    return numbers([proportions, sigmas, list(map(_products, sigmas))])


def of_minima(problem: Problem, answer: Value) -> Floats:
    """The answer is a least value and its place, which lies from 0 to 1."""
    looser = max(1, _SEARCH_ERROR / problem.dtype.floor)
    return [looser * numbers(answer)[0], looser * _PLACE_ERROR]


def of_any_result(problem: Problem, answer: Value) -> Floats:
    """A positive number is measured as if in its logarithm, so that small probabilities count.

    A zero, or an entry of a vector that has a negative one, may be what a sum has left. It is
    measured against the largest in that vector.
    """
    found = []
    for vector in _vectors(answer):
        largest = max((abs(x) for x in vector if abs(x) < INFINITY), default=0) or 1
        is_signed = min(vector) < 0
        logs = (abs(math.log(max(abs(x), problem.dtype.tiny))) for x in vector)
        found += [largest if is_signed or not x else x * max(1, v) for x, v in zip(vector, logs)]
    return found


def _vectors(value: Value) -> list[Floats]:
    if is_flat(parts(value)):
        return [numbers(value)]
    return [vector for part in parts(value) for vector in _vectors(part)]


def _products(sigmas: Floats) -> list[float]:
    return [a * b for a in sigmas for b in sigmas]
