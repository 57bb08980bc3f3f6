"""Masses and landmarks on a line: of a bell, of a box, and of any function by its values."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

from ..numerics.calculus import (
    FEW_ROUNDINGS,
    ROUNDING,
    Estimate,
    Function,
    integral_over,
    integrate,
    ladder,
    onto_pole,
    peaks,
    refined,
    subdivide,
)

_FAR = 2.0**60  # the survey looks at scales from 1/_FAR to _FAR
_NEGLIGIBLE = -2000  # a peak of lower ln p holds no mass, even if it is as wide as the floats
# A survey has found all the mass if it comes this near to 1, and is this sure of it.
_MOST_MISSED, _MOST_UNCERTAIN = 1e-6, 1e-4
# It scans each doubling of |x| in so many steps, and climbs so many of the highest peaks.
_SCAN_STEPS, _MOST_PEAKS = 16, 100


def normal_landmarks(mean: float, sigma: float) -> list[float]:
    """Return points out to 40σ, where the mass is below the least float.

    They are multiples of a power of two, so that Gaussians which overlap share them.
    """
    mean, sigma = float(mean), float(sigma)
    points: set[float] = set()
    unit = 2.0 ** min(round(math.log2(sigma)), 1000)  # or the steps would overflow
    for reach, step in ((8, unit), (40, 2 * unit)):  # closer where a float's digits see the mass
        start, count = mean - math.fmod(mean, step), int(min(reach * (sigma / step), 99)) + 2
        points.update(start + k * step for k in range(-count, count + 1))
    return sorted(filter(math.isfinite, points))


def normal_mass(mean: float, sigma: float, low: float, high: float) -> Estimate:
    """Return Φ((high − μ)/σ) − Φ((low − μ)/σ), from the tail that keeps the digits."""
    a, b = ((x - float(mean)) / float(sigma) / math.sqrt(2) for x in (low, high))
    near, far = (a, b) if a > -b else (-b, -a)
    tail = math.erfc(near) / 2
    # erfc magnifies its argument's rounding by that argument's square, and underflows before 30.
    rounding = FEW_ROUNDINGS * (1 + min(max(near, 0), 30) ** 2)
    return Estimate(tail - math.erfc(far) / 2, tail * rounding + math.ulp(0))


def uniform_mass(start: float, end: float, low: float, high: float) -> Estimate:
    """Return the fraction of [start, end] that lies in [low, high]."""
    start, end = float(start), float(end)
    if start == end:  # narrower than a float, so no probe can have seen it
        return Estimate(*[float(low <= start < high)] * 2)
    fraction = max(min(high, end) - max(low, start), 0) / (end - start)
    return Estimate(fraction, 4 * ROUNDING * fraction)  # three roundings, and one to spare


def mixed_mass(weights: Iterable[float], masses: Iterable[Estimate]) -> Estimate:
    """Return the weighted mean of the masses."""
    ws = list(map(float, weights))
    value, uncertainty = (math.fsum(w * m for w, m in zip(ws, own)) for own in zip(*masses))
    return Estimate(value / math.fsum(ws), uncertainty / math.fsum(ws))


def integrated_mass(log_p: Function, points: Sequence[float], low: float, high: float) -> Estimate:
    """Return ∫ p dx over the part of [low, high] that lies between the rising points."""
    ends = [min(max(x, points[0]), points[-1]) for x in (low, high)]
    found = integrate(_exponential_of(log_p), ends + [x for x in points if low < x < high])
    return Estimate(found.value, found.uncertainty + 1e-13 * found.value)  # the rounding of ln p


def survey(log_p: Function, hints: Iterable[float] = ()) -> list[float]:
    """Return a density's landmarks from its values alone, or none unless its mass comes to 1.

    It is scanned for peaks at every scale, and integration then finds its jumps and poles.
    """
    given = sorted(x for x in map(float, hints) if math.isfinite(x))
    scan = sorted({*refined(ladder(0, 1 / _FAR, -_FAR, _FAR), _SCAN_STEPS), *given})
    tops = [onto_pole(log_p, x) for x in peaks(log_p, scan, _MOST_PEAKS) if log_p(x) > _NEGLIGIBLE]
    points = [scan[0], scan[-1], *tops, *given]
    panels = subdivide(_exponential_of(log_p), points)
    area = integral_over(panels)
    if not (abs(area.value - 1) < _MOST_MISSED + area.uncertainty < _MOST_MISSED + _MOST_UNCERTAIN):
        return []
    return sorted({end for panel in panels if panel.size for end in (panel.low, panel.high)})


def _exponential_of(log_p: Function) -> Function:
    return lambda x: math.exp(y) if (y := log_p(x)) < 709 else math.inf  # or exp would raise
