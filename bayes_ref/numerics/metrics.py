"""Minkowski distances, and the volumes of their balls."""

from __future__ import annotations

from collections.abc import Iterable

from .. import checks, inputs
from ..errors import BayesRefError
from .arithmetic import INFINITY, Vector, distances, log, minus, real, total
from .special import log_gamma


def minkowski(a: inputs.Point, b: inputs.Point, p: float = 2) -> float:
    """Return Lₚ(a, b) = (∑ⱼ |aⱼ − bⱼ|ᵖ)^(1/p), for any p from 1 to infinity.

    >>> [minkowski((0, 0), (3, 4), p) for p in (1, 2, float("inf"))]
    [7.0, 5.0, 4.0]
    """
    x = inputs.vector(a)
    return minkowski_distances(x, [inputs.vector(b, len(x))], checked_order(p))[0]


def checked_order(p: object) -> float:
    """Return p if Lₚ is a metric: below 1 it breaks d(x, z) ≤ d(x, y) + d(y, z).

    Lecture: metric-axioms
    Erratum: E25
    """
    order = INFINITY if p == INFINITY else checks.number(p, "p")
    if order < 1:
        raise BayesRefError(f"p must be at least 1, or Lp is not a metric; got {p!r}")
    return order


def minkowski_distances(x: Vector, rows: Iterable[Vector], p: float) -> list[float]:
    """Return Lₚ(x, row) for each row."""
    if p == 2:
        return distances(x, rows)
    return [minkowski_norm(minus(x, row), p) for row in rows]


def minkowski_norm(difference: Vector, p: float) -> float:
    """Return (∑ⱼ |dⱼ|ᵖ)^(1/p), for the difference d of two points.

    Lecture: minkowski-distance
    Erratum: E25

    >>> round(minkowski_norm([3000.0, 4000.0], 100), 6)  # 4000¹⁰⁰ would overflow
    4000.0
    """
    if p == 1:
        return total(map(abs, difference))
    largest = max(map(abs, difference))
    if p == INFINITY or largest in (0, INFINITY):
        return largest
    powers = total((abs(d) / largest) ** p for d in difference)
    root: float = powers ** (1 / real(p))
    return largest * root


def log_ball_volume(radius: float, D: int, p: float) -> float:
    """Return ln V, with V = (2r·Γ(1 + 1/p))^D / Γ(1 + D/p).

    For p = 2 that is π^(D/2) r^D / Γ(D/2 + 1).

    Lecture: knn-density

    >>> round(log_ball_volume(1.0, 2, 2), 6)  # ln π
    1.14473
    """
    return D * (log(2 * radius) + log_gamma(1 + 1 / real(p))) - log_gamma(1 + D / real(p))
