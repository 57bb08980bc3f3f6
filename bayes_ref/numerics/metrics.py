"""Minkowski distances, and the volumes of their balls."""

from __future__ import annotations

from collections.abc import Iterable

from .arithmetic import INFINITY, Floats, distances, log, minus, real, total
from .special import log_gamma


def minkowski_distances(x: Floats, rows: Iterable[Floats], p: float) -> list[float]:
    """Return Lₚ(x, row) for each row."""
    if p == 2:
        return distances(x, rows)
    return [minkowski_norm(minus(x, row), p) for row in rows]


def minkowski_norm(difference: Floats, p: float) -> float:
    """Return (∑ⱼ |dⱼ|ᵖ)^(1/p), for the difference d of two points.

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

    >>> round(log_ball_volume(1.0, 2, 2), 6)  # ln π
    1.14473
    """
    return D * (log(2 * radius) + log_gamma(1 + 1 / real(p))) - log_gamma(1 + D / real(p))
