"""The slides' ∫ and their argmax over a parameter, on a line, in the current precision.

Both sample the function, so they can miss a peak that is narrow for its distance from the ends
of the interval and from 0. A formula that is given a whole density therefore checks that it finds
all of the mass. The function may be undefined at an end, as a Gaussian is at σ² = 0.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Sequence
from functools import cache
from typing import cast

from ..errors import BayesRefError
from ..numerics.arithmetic import INFINITY, SUM_TOLERANCE, dot, epsilon, real, sqrt, total
from ..numerics.golden import golden_sections
from ..numerics.matrix import Matrix, common_type, in_order
from ..numerics.precision import is_precise
from .calling import computing_in
from .operations import argmax
from .symbols import Function, Interval, Region

__all__ = ["REAL_LINE", "are_disjoint", "argmax_over", "argmin_over", "integral"]
__all__ += ["WHOLE_MASS", "integrate_to_1", "misses_no_peak"]

REAL_LINE = (-INFINITY, INFINITY)
WHOLE_MASS = (
    "densities that each integrate to 1; check that they do, that the regions cover them, and that "
    "a region is split near any peak that is narrow for its distance from 0"
)
_FLOAT_ORDER, _PRECISE_ORDER = 12, 24  # of the rule: a higher one reaches 40 digits in fewer splits
_GRID_STEPS = 64  # from which a search starts
_MOST_SPLITS = 1000  # a bounded function settles in far fewer
_BLIND_HALVINGS = 5  # of every piece, while f is 0 at each sample: enough for 𝒩(10⁴, 1) in floats
_FINEST_SEARCH = 1e-20  # of a place, relatively: more than enough to round it to the right float
_SETTLED = 1e-9  # an integral that is left less certain than this, relatively, is refused

# A piece's error, negated so that a heap gives the worst first; the number of the part that it
# lies in; its two ends; and the sums over its left and right halves.
_Piece = tuple[float, int, float, float, float, float]


def integral(f: Function, R: Region) -> float:
    """Return ∫ f over R, to about 12 digits of ∫ |f| in floats and 40 under ``precise()``.

    The piece whose sum differs most from that of its halves is split next.

    >>> round(integral(lambda x: 1 / (1 + x * x), REAL_LINE), 10)  # π
    3.1415926536
    """
    with computing_in(common_type()):
        return _integral(f, R)


def _integral(f: Function, R: Region) -> float:
    nodes, weights = _lobatto(_PRECISE_ORDER if is_precise() else _FLOAT_ORDER, epsilon())
    parts = [part for a, b in _intervals(R) for part in _finite_parts(_open(f, a, b, 0), a, b)]

    def rule(i: int, a: float, b: float) -> float:
        g, middle, half = parts[i][0], (a + b) / 2, (b - a) / 2
        return half * dot(weights, [g(a), *(g(middle + half * x) for x in nodes), g(b)])

    def piece(i: int, a: float, b: float, unsplit: float) -> _Piece:
        left, right = rule(i, a, (a + b) / 2), rule(i, (a + b) / 2, b)
        return -abs(left + right - unsplit), i, a, b, left, right

    def halves(whole: _Piece) -> tuple[_Piece, _Piece]:
        _, i, a, b, left, right = whole
        return piece(i, a, (a + b) / 2, left), piece(i, (a + b) / 2, b, right)

    pieces = [piece(i, a, b, rule(i, a, b)) for i, (_, a, b) in enumerate(parts)]
    for _ in range(0 if is_precise() else _BLIND_HALVINGS):  # in 64 digits no tail underflows
        if any(error or left or right for error, _, _, _, left, right in pieces):
            break
        pieces = [half for whole in pieces for half in halves(whole)]
    heapq.heapify(pieces)
    for _ in range(_MOST_SPLITS):
        error = -total(negated for negated, _, _, _, _, _ in pieces)
        size = total(abs(left + right) for _, _, _, _, left, right in pieces)
        if not error > epsilon() ** 0.75 * size / 10:  # three quarters of the digits, and one more
            break
        for half in halves(heapq.heappop(pieces)):
            heapq.heappush(pieces, half)
    if not error <= _SETTLED * size < INFINITY:
        raise BayesRefError(
            "the integral does not settle; check that it is finite, and that the function is "
            "bounded on the region and at its ends"
        )
    return total(left + right for _, _, _, _, left, right in pieces)


def integrate_to_1(densities: Sequence[Function], *regions: Region) -> bool:
    """Tell whether the regions together hold all of each density's mass."""
    masses = (total(integral(p, R) for R in regions) for p in densities)
    return all(abs(mass - 1) <= SUM_TOLERANCE for mass in masses)


def misses_no_peak(p_1: Function, p_2: Function, R: Region) -> bool:
    """Tell whether two densities have the mass together that they have apart.

    A far peak is looked for only where nothing else is found, so one density can hide the other's.
    """
    together = integral(lambda x: p_1(x) + p_2(x), R)
    return abs(integral(p_1, R) + integral(p_2, R) - together) <= SUM_TOLERANCE


def argmax_over(f: Function, interval: Interval) -> float:
    """Return where f is greatest: the best of a grid, then golden sections.

    A maximum is flat, so its place is known to about 8 digits in floats, and 20 under
    ``precise()``.

    >>> round(argmax_over(lambda x: x * (3 - x), (0, 10)), 6)
    1.5
    """
    (low, high), *others = _intervals(interval) or [REAL_LINE]
    if others or high - low == INFINITY:
        raise BayesRefError("the search needs one finite interval; give (low, high)")
    f = _open(f, low, high, -INFINITY)
    xs = [low + (high - low) * i / _GRID_STEPS for i in range(_GRID_STEPS)] + [high]
    i = argmax(map(f, xs))
    resolution = max(float(sqrt(epsilon())) / 100, _FINEST_SEARCH)  # half the digits, and two more
    for a, best, b in golden_sections(f, xs[max(i - 1, 0)], xs[i], xs[min(i + 1, _GRID_STEPS)]):
        # At 0 the digits count from a sliver of the interval.
        if not b - a > resolution * max(abs(best), (high - low) * resolution**2):
            break
    return best


def argmin_over(f: Function, interval: Interval) -> float:
    """Return where f is least."""
    return argmax_over(lambda x: -f(x), interval)


def are_disjoint(regions: Sequence[Region]) -> bool:
    """Tell whether no two regions share more than an end."""
    intervals = sorted(interval for R in regions for interval in _intervals(R))
    return all(b <= c for (_, b), (c, _) in zip(intervals, intervals[1:]))


def _open(f: Function, a: float, b: float, otherwise: float) -> Function:
    """Return f, with another value at an end of the interval at which it is undefined."""

    def extended(x: float) -> float:
        try:
            return f(x)
        except (ArithmeticError, ValueError):
            if x not in (a, b):
                raise
            return otherwise

    return extended


def _intervals(R: Region) -> list[Interval]:
    """Return the region as intervals that do not overlap. Their ends stay where it was split."""
    given = list(in_order(cast("Sequence[Interval]", R), "an interval (a, b) or a list of those"))
    if not given:
        return []
    ends = Matrix(given if hasattr(given[0], "__len__") else [cast(Interval, given)])
    if len(ends[0]) != 2 or not all(a <= b for a, b in ends):
        raise BayesRefError(f"{R!r} is not a region; give (a, b) with a ≤ b, or a list of those")
    cuts = sorted({real(end) for interval in ends for end in interval})
    pieces = zip(cuts, cuts[1:])
    return [(c, d) for c, d in pieces if any(real(a) <= c and d <= real(b) for a, b in ends)]


def _finite_parts(f: Function, a: float, b: float) -> list[tuple[Function, float, float]]:
    """Cut an interval into parts that grow with their distance from 0 and from its finite end."""
    if b - a < INFINITY:
        cuts = [a + (b - a) * i / 8 for i in range(1, 8)]
    else:
        centres = {real(0), *(end for end in (a, b) if abs(end) < INFINITY)}
        # These reach from ¼ to 65,536 on each side. A tail takes what lies beyond.
        cuts = [c + side * 4.0**k for c in centres for side in (-1, 1) for k in range(-1, 9)]
    cuts = sorted({x for x in [a, *cuts, b] if a <= x <= b and abs(x) < INFINITY})
    parts = [(f, left, right) for left, right in zip(cuts, cuts[1:])]

    def tail(edge: float) -> Function:
        return lambda t: f(edge / t) * abs(edge) / t / t if t else t  # x = edge/t

    tails = [edge for edge, end in ((cuts[0], a), (cuts[-1], b)) if edge != end]
    return parts + [(tail(edge), real(0), real(1)) for edge in tails]


@cache
def _lobatto(n: int, precision: float) -> tuple[list[float], list[float]]:
    """Return the inner nodes and all n + 1 weights of the Gauss–Lobatto rule on [−1, 1].

    It samples the ends of a piece, so no kink or jump can hide just inside them. The
    ``precision`` only keeps the remembered rules apart.
    """
    nodes, weights = [], []
    for i in range(n + 1):
        x = real(-math.cos(math.pi * i / n))
        for _ in range(12):  # Newton's method, with the Legendre polynomial P
            before, P = real(1), x
            for k in range(2, n + 1):
                before, P = P, ((2 * k - 1) * x * P - (k - 1) * before) / k
            x -= (x * P - before) / ((n + 1) * P)
        nodes.append(x)
        weights.append(2 / (n * (n + 1) * P * P))
    return nodes[1:-1], weights
