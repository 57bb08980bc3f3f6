"""Distances, the nearest rows, and their vote."""

from __future__ import annotations

from collections.abc import Iterable

from ...errors import BayesRefError
from ..calling import in_full_digits
from ..minimum_error import bayes_rule
from ..nearest_neighbors import minkowski_distance
from ..notation import *
from .samples import GivenPriors, Sample, Table, class_priors, sample


@in_full_digits
def knn(
    X: Table,
    y: Iterable[Label],
    queries: Table,
    *,
    k: int = 5,
    p: float = 2,
    priors: GivenPriors = None,
    prior_smoothing: float = 0,
) -> list[Vector]:
    """P(Cᵢ|x) ∝ (kᵢ / Nᵢ) P(Cᵢ), where the smallest ball around x with k rows has kᵢ from Cᵢ

    Every row on the ball's edge is in it. With the default priors this is the vote kᵢ / ∑ⱼ kⱼ.

    >>> knn([0, 1, 2, 6], "aabb", [0.5], k=3)
    [Vector([0.666..., 0.333...])]
    """
    S = _searched(sample(X, y), k)
    P = class_priors(S, priors, prior_smoothing)

    def posteriors(x: Vector) -> Vector:
        d = [[minkowski_distance(x, x_n, p) for x_n in S_i.X] for S_i in S.classes]
        r = sorted(d_n for d_i in d for d_n in d_i)[k - 1]
        return bayes_rule([count(d_n <= r for d_n in d_i) / len(d_i) for d_i in d], P)

    return [posteriors(x) for x in S.points(queries)]


@in_full_digits
def neighbors(X: Table, queries: Table, *, k: int = 1, p: float = 2) -> list[list[int]]:
    """For each query, the numbers from 0 of its k nearest rows, nearest first

    Of rows at one distance, the earlier comes first.

    >>> neighbors([0, 1, 2, 6], [1.8], k=2)
    [[2, 1]]
    """
    S = _searched(sample(X), k)

    def nearest(x: Vector) -> list[int]:
        d = [minkowski_distance(x, x_n, p) for x_n in S.X]
        return sorted(range(len(d)), key=lambda n: d[n])[:k]

    return [nearest(x) for x in S.points(queries)]


@in_full_digits
def minkowski(a: Iterable[float], b: Iterable[float], *, p: float = 2) -> float:
    """Lₚ(a, b) = (∑ⱼ |aⱼ − bⱼ|ᵖ)^(1/p)

    >>> minkowski([0, 0], [3, 4])
    5.0
    """
    return minkowski_distance(a, b, p)


def _searched(S: Sample, k: int) -> Sample:
    if k not in range(1, len(S.rows) + 1):
        raise BayesRefError(f"k must be a whole number from 1 to {len(S.rows)}; choose such a k")
    return S
