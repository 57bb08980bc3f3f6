"""Integration and search on a line. These stay in floats and report their own uncertainty."""

from __future__ import annotations

import heapq
import math
import sys
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

Function = Callable[[float], float]

ROUNDING = sys.float_info.epsilon


class Estimate(NamedTuple):
    """A computed ``value``, and how far from the truth it may be."""

    value: float
    uncertainty: float


def grid(low: float, high: float, steps: int) -> list[float]:
    """Return steps + 1 evenly spaced points, both ends included."""
    return [low + (high - low) * (i / steps) for i in range(steps)] + [high]


def ladder(centre: float, step: float, low: float, high: float) -> list[float]:
    """Return points from low to high whose gaps double with the distance from ``centre``.

    As break points they let ``integrate`` find a peak of any width down to ``step``.
    """
    reach = max(high - centre, centre - low)
    count = math.ceil(math.log2(reach) - math.log2(step)) if reach > step > 0 else 0
    rungs = [centre + math.ldexp(side * step, k) for side in (-1, 1) for k in range(count)]
    return sorted({low, high, *(x for x in [centre, *rungs] if low < x < high)})


def integrate(f: Function, points: Iterable[float], *, floor: float = 0) -> Estimate:
    """Return ∫ f from the least of the finite ``points`` to the greatest.

    Put a point at every jump and near every peak: no rule can see between its nodes. The
    piece whose Gauss–Legendre sum differs most from that of its halves is split next, until
    the differences total 1e-12 of ∫|f|, or ``floor``.

    >>> round(integrate(math.sin, [0, math.pi]).value, 12)
    2.0
    """

    def piece(a: float, b: float, whole: float) -> tuple[float, float, float, float, float]:
        left, right = _gauss(f, a, a / 2 + b / 2), _gauss(f, a / 2 + b / 2, b)
        return -abs(left + right - whole), a, b, left, right

    ends = sorted(set(map(float, points)))
    pieces = [piece(a, b, _gauss(f, a, b)) for a, b in zip(ends, ends[1:])]
    heapq.heapify(pieces)
    for _ in range(100):
        size = math.fsum(abs(left) + abs(right) for *_, left, right in pieces)
        if -math.fsum(p[0] for p in pieces) <= 1e-12 * size + floor:
            break
        for _ in range(8):
            _, a, b, left, right = heapq.heappop(pieces)
            heapq.heappush(pieces, piece(a, a / 2 + b / 2, left))
            heapq.heappush(pieces, piece(a / 2 + b / 2, b, right))
    value = math.fsum(left + right for *_, left, right in pieces)
    return Estimate(value, 16 * ROUNDING * size - math.fsum(p[0] for p in pieces))


def peak(f: Function, low: float, high: float, *, steps: int = 64, rounds: int = 200) -> float:
    """Return where f is greatest on [low, high]: the best of a grid, then golden sections.

    >>> round(peak(lambda x: x * (3 - x), 0, 10), 6)
    1.5
    """
    low, high = float(low), float(high)
    xs = grid(low, high, steps)
    heights = list(map(f, xs))
    i = heights.index(max(heights))
    a, best, b, top = xs[max(i - 1, 0)], xs[i], xs[min(i + 1, steps)], heights[i]
    for _ in range(rounds):
        x = best + 0.381966 * (b - best if b - best > best - a else a - best)
        if x == best:
            break
        height = f(x)
        if height > top:
            a, b = (best, b) if x > best else (a, best)
            best, top = x, height
        else:
            a, b = (a, x) if x > best else (x, b)
    return best


def peaks(f: Function, low: float, high: float) -> list[float]:
    """Return the highest local maxima that 257 evenly spaced points show, the highest first."""
    xs = grid(low, high, 256)
    ys = [-math.inf, *map(f, xs), -math.inf]
    tops = [i for i in range(257) if ys[i] < ys[i + 1] >= ys[i + 2]] or [0]
    best = sorted(tops, key=lambda i: -ys[i + 1])[:8]
    found = [peak(f, xs[max(i - 1, 0)], xs[min(i + 1, 256)], steps=2) for i in best]
    return sorted(found, key=lambda x: -f(x))


def maximise(f: Function, low: float, high: float) -> Estimate:
    """Return where f is greatest, and the distance at which f is visibly lower on both sides.

    A maximum is flat, so its place is known to about half the digits of its height.
    """
    low, high = float(low), float(high)
    best = peaks(f, low, high)[0]
    top = float(f(best))
    lower = top - 64 * ROUNDING * max(1.0, abs(top))
    reach = max(math.ulp(best), (high - low) * ROUNDING**2)
    while reach < high - low and any(
        f(x) >= lower for x in (best - reach, best + reach) if low <= x <= high
    ):
        reach *= 2
    return Estimate(best, reach)


def bisect(holds: Callable[[float], bool], inside: float, outside: float) -> tuple[float, float]:
    """Narrow a point where something holds and one where it fails, to neighbouring floats.

    >>> bisect(lambda x: x * x < 2, 0.0, 2.0)
    (1.414213562373095, 1.4142135623730951)
    """
    for _ in range(2200):  # enough to halve the range of floats down to their least gap
        middle = inside / 2 + outside / 2
        if middle in (inside, outside):
            break
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return inside, outside


def _gauss(f: Function, a: float, b: float) -> float:
    middle, half = a / 2 + b / 2, b / 2 - a / 2
    return half * math.fsum(weight * float(f(middle + half * x)) for x, weight in _legendre(10))


@cache
def _legendre(n: int) -> list[tuple[float, float]]:
    """Return the nodes and weights on [−1, 1], by Newton's method on the Legendre polynomial."""
    rule = []
    for i in range(n):
        x = math.cos(math.pi * (i + 0.75) / (n + 0.5))
        for _ in range(8):
            before, P = 1.0, x
            for k in range(2, n + 1):
                before, P = P, ((2 * k - 1) * x * P - (k - 1) * before) / k
            slope = n * (x * P - before) / (x * x - 1)
            x -= P / slope
        rule.append((x, 2 / ((1 - x * x) * slope * slope)))
    return rule
