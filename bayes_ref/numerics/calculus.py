"""Integration and search on a line. These stay in floats and report their own uncertainty."""

from __future__ import annotations

import heapq
import math
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from operator import mul, sub
from typing import NamedTuple, TypeVar

from ..errors import BayesRefError
from .golden import golden_sections

Function = Callable[[float], float]
Answer = TypeVar("Answer")

ROUNDING = sys.float_info.epsilon
# Generous allowances for what a short formula, and a long chain of them, round away.
FEW_ROUNDINGS, MANY_ROUNDINGS = 16 * ROUNDING, 64 * ROUNDING
GRID_STEPS = 256  # a search for a maximum starts from this many even steps
TOLERANCE = 1e-12  # of ∫|f|: well above what the sum over a panel rounds away
_DEGREE = 24  # of the polynomial that stands for f in one panel
_LAST_COEFFICIENTS = 6  # the top quarter of that polynomial's, which measure its error
_MOST_SPLITS = 2000  # an integral then stops, and reports the uncertainty that is left
_SPLITS_PER_SUM = 4  # adding up the errors visits every panel, so it is not done at each split
_DEEPEST = 2.0**-200  # no node comes nearer to 0 than this share of the narrowest first panel
_FEW_FLOATS = 512  # a half panel that holds fewer floats has nodes that crowd together
_MOST_CHANGES = 1000  # between two probes: only a random rule has more
_PLAIN_HALVINGS = 16  # a bisection whose ends then still differ in scale halves their exponents
_ROUNDS = 200  # golden sections shrink an interval by 1e-41 in so many, far below a float's gap
_STOPPED_SHORT = 1e-30  # a search for a pole at 0 runs out of those rounds nearer than this
_ROUGH = 1e-4  # an error above this share of a panel's size suggests a pole or a jump in it
POLE_SLOPE = 1e-3  # ln f rises by more than this each time the distance to a pole halves
_LEAST_POWER = 1e-6  # d^(s − 1) with a smaller s cannot be told from 1/d, which has no integral


class Estimate(NamedTuple):
    """A computed ``value``, and how far from the truth it may be."""

    value: float
    uncertainty: float


class Panel(NamedTuple):
    """An interval with its ∫ f, and ∫ |f| as ``size``.

    Splitting it reduces its ``error``, but not the ``noise`` from the gaps between floats.
    """

    low: float
    high: float
    value: float
    size: float
    error: float
    noise: float


def grid(low: float, high: float, steps: int) -> list[float]:
    """Return steps + 1 evenly spaced points, both ends included."""
    return [low + (high - low) * (i / steps) for i in range(steps)] + [high]


def refined(points: Sequence[float], steps: int) -> list[float]:
    """Return rising points with each gap between them cut into equal steps."""
    return sorted({*points, *(x for a, b in zip(points, points[1:]) for x in grid(a, b, steps))})


def ladder(centre: float, step: float, low: float, high: float) -> list[float]:
    """Return points from low to high whose gaps double with the distance from ``centre``."""
    points = {low, high, centre}
    while 0 < step < max(high - centre, centre - low):
        points.update((centre - step, centre + step))
        step *= 2
    return sorted(x for x in points if low <= x <= high)


def integrate(f: Function, points: Iterable[float], *, floor: float = 0) -> Estimate:
    """Return ∫ f from the least of the finite ``points`` to the greatest.

    Jumps and poles are found. Put a point on each narrow peak: no rule can see one that rises
    and falls between its nodes. The aim is an error of ``TOLERANCE`` × ∫|f|, or ``floor``.

    >>> round(integrate(math.sin, [0, math.pi]).value, 12)
    2.0
    """
    return integral_over(subdivide(f, points, floor=floor))


def integral_over(panels: Sequence[Panel]) -> Estimate:
    """Return the integral over all the panels."""
    uncertainty = sum(p.error + p.noise + FEW_ROUNDINGS * p.size for p in panels)
    if not uncertainty < math.inf:
        return Estimate(sum(p.value for p in panels), math.inf)
    return Estimate(math.fsum(p.value for p in panels), uncertainty)


def subdivide(
    f: Function, points: Iterable[float], *, tolerance: float = TOLERANCE, floor: float = 0
) -> list[Panel]:
    """Return the rising panels of ``integrate``. The one with the largest error is split next."""
    ends = sorted(set(map(float, points)))
    if len(ends) < 2:
        return []
    if ends[0] < 0 < ends[-1]:  # floats crowd at 0, so no search could close in on it
        ends = sorted({0.0, *ends})
    finest = min(map(sub, ends[1:], ends)) * _DEEPEST
    queue: list[tuple[float, Panel, list[float], list[float]]] = []

    def add(low: float, high: float) -> None:
        panel, xs, ys = _panel(f, low, high, finest)
        heapq.heappush(queue, (min(panel.noise - panel.error, 0), panel, xs, ys))

    for low, high in zip(ends, ends[1:]):
        add(low, high)
    for splits in range(_MOST_SPLITS):
        if not queue[0][0] < 0:
            break
        if splits % _SPLITS_PER_SUM == 0:
            excess = sum(p.error - p.noise - tolerance * p.size for _, p, _, _ in queue)
            if not excess > floor:
                break
        _, panel, xs, ys = heapq.heappop(queue)
        cut = _singularity(f, xs, ys) if panel.error > _ROUGH * panel.size else None
        if cut is None or not panel.low < cut < panel.high:
            cut = panel.low / 2 + panel.high / 2
        add(panel.low, cut)
        add(cut, panel.high)
    return sorted(panel for _, panel, _, _ in queue)


def peak(f: Function, low: float, high: float, *, steps: int = 2, rounds: int = 60) -> float:
    """Return where f is greatest on [low, high]: the best of a grid, then golden sections.

    >>> round(peak(lambda x: x * (3 - x), 0, 10), 6)
    1.5
    """
    return peaks(f, grid(float(low), float(high), steps), 1, rounds)[0]


def peaks(f: Function, xs: Sequence[float], most: int = 8, rounds: int = _ROUNDS) -> list[float]:
    """Return the highest local maxima that the rising points show, the highest first."""
    ys, ends = [-math.inf, *map(f, xs), -math.inf], [xs[0], *xs, xs[-1]]
    tops = [i for i in range(len(xs)) if ys[i] < ys[i + 1] >= ys[i + 2]] or [0]
    best = sorted(tops, key=lambda i: -ys[i + 1])[:most]
    found = [_summit(f, ends[i], xs[i], ends[i + 2], rounds) for i in best]
    return sorted(found, key=lambda x: -f(x)) if most > 1 else found


def onto_pole(log_f: Function, x: float) -> float:
    """Return the pole beside a peak at x, if there is one, and else x.

    A function is often given as zero at its pole, so that its greatest value is a float away.
    """
    if 0 < abs(x) < _STOPPED_SHORT and log_f(x / 2) > log_f(x) > log_f(2 * x) + POLE_SLOPE:
        return 0.0
    beside = [math.nextafter(x, side) for side in (-math.inf, math.inf)]
    hole, slope = sorted(beside, key=log_f)
    if log_f(hole) < log_f(x) - 1 < log_f(slope) < log_f(x) - POLE_SLOPE:
        return hole
    return x


def argmax_with_uncertainty(
    f: Function,
    low: float,
    high: float,
    *,
    points: Iterable[float] = (),
    noise: Function | None = None,
) -> Estimate:
    """Return where f is greatest, and the distance beyond which f is visibly lower.

    It tries 257 evenly spaced values and the given ``points``, and refines their peaks. A maximum
    is flat, so its place is known to about half the digits of its height, which rounding
    may have moved by ``noise(x)``.
    """
    low, high = float(low), float(high)
    found = peaks(f, sorted({*grid(low, high, GRID_STEPS), *(x for x in points if low < x < high)}))
    best, top = found[0], float(f(found[0]))
    lower = top - (noise(best) if noise else 0) - MANY_ROUNDINGS * max(1.0, abs(top))
    uncertainty = 0.0
    for x in (x for x in found if f(x) >= lower):  # any peak as high may be the true one
        reach = max(math.ulp(x), (high - low) * ROUNDING**2)
        while reach < high - low and any(
            f(y) >= lower for y in (x - reach, x + reach) if low <= y <= high
        ):
            reach *= 2
        uncertainty = max(uncertainty, abs(x - best) + reach)
    return Estimate(best, uncertainty)


def bisect(holds: Callable[[float], bool], inside: float, outside: float) -> tuple[float, float]:
    """Narrow a point where something holds and one where it fails, to neighbouring floats.

    >>> bisect(lambda x: x * x < 2, 0.0, 2.0)
    (1.414213562373095, 1.4142135623730951)
    """
    for step in range(2200):  # enough to halve the range of floats down to their least gap
        middle = inside / 2 + outside / 2
        near, far = sorted((inside, outside), key=abs)
        # Closing in on 0 would take a thousand halvings.
        if step > _PLAIN_HALVINGS and abs(far) > 4 * abs(near):
            geometric = math.sqrt(abs(far)) * math.sqrt(abs(near) or math.ulp(0))
            middle = 0.0 if near / far < 0 else math.copysign(geometric, far)
        if middle in (inside, outside):
            break
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return inside, outside


def runs(
    answer: Callable[[float], Answer], probes: Sequence[float], low: float, high: float
) -> Iterator[tuple[float, float, Answer]]:
    """Cut [low, high) into intervals of one answer, wherever it differs between rising probes.

    Each change is narrowed to neighbouring floats, which also finds a thin band between two others.

    >>> list(runs(round, [0.0, 2.0], -1.0, 3.0))
    [(-1.0, 0.5000000000000001, 0), (0.5000000000000001, 1.5, 1), (1.5, 3.0, 2)]
    """
    current = answer(probes[0])

    def is_current(x: float) -> bool:
        return answer(x) == current

    for here, probe in zip(probes, probes[1:]):
        wanted, changes = answer(probe), 0
        while current != wanted:
            if (changes := changes + 1) > _MOST_CHANGES:
                raise BayesRefError(f"the answer keeps changing near {here}; is the rule random?")
            here = bisect(is_current, here, probe)[1]
            yield low, here, current
            low, current = here, answer(here)
    yield low, high, current


def _summit(f: Function, a: float, best: float, b: float, rounds: int) -> float:
    """Return where f is greatest between a and b, after so many golden sections from ``best``."""
    *_, (a, best, b) = islice(golden_sections(f, a, best, b), rounds + 1)
    # The last few floats are too close together for a section to fall between them.
    return max([best, *grid(a, b, 4)], key=f) if b - a < 5 * math.ulp(best) else best


def _panel(
    f: Function, low: float, high: float, finest: float
) -> tuple[Panel, list[float], list[float]]:
    """Apply Clenshaw and Curtis's rule, and return its nodes and values too.

    Its outer nodes lie one float inside the ends, so no jump can hide beyond them. The error is
    read from the last Chebyshev coefficients, which cannot all vanish by accident.
    """
    nodes, weights, last_coefficients = _clenshaw_curtis()
    middle, half = low / 2 + high / 2, high / 2 - low / 2
    gaps = [max(math.ulp(end), finest) for end in (low, high)]
    first, last = min(low + gaps[0], middle), max(high - gaps[1], middle)
    xs = [first, *(min(max(middle + half * u, first), last) for u in nodes[1:-1]), last]
    ys = [y if abs(y) < math.inf else 0.0 for y in map(float, map(f, xs))]  # a point has no mass
    sizes = list(map(abs, ys))
    value, size = (half * sum(map(mul, weights, values)) for values in (ys, sizes))
    error = 2 * sum(abs(sum(map(mul, row, ys))) for row in last_coefficients) * half
    variation = sum(map(abs, map(sub, ys, ys[1:])))
    noise = max(gaps) * (variation + max(sizes))
    if half < _FEW_FLOATS * max(gaps):
        # A pole between two floats holds far more than its neighbours show.
        noise += 200 * max(gaps) * variation
    else:
        ends = (low, first, last) if sizes[0] > sizes[-1] else (high, last, first)
        if error > _ROUGH * size and (law := _power_law(f, *ends)) and law.uncertainty < error:
            value, error = law
            size, noise = abs(value), max(gaps) * min(sizes)
    return Panel(low, high, value, size, error, noise), xs, ys


def _power_law(f: Function, pole: float, near: float, far: float) -> Estimate | None:
    """Return ∫ f from the pole to ``far``, if f = c·d^(s − 1) at the distance d from it.

    That takes in the mass that lies nearer than any float. The law is fitted once at each end,
    and the two results agree only if it holds all the way.
    """
    width, fits = abs(far - pole), []
    for a, b in ((near, near + (near - pole)), (pole / 2 + far / 2, far)):
        f_a, f_b, d = float(f(a)), float(f(b)), abs(a - pole)
        if not (f_b and 1 + POLE_SLOPE < f_a / f_b < 2 and a != b):
            return None
        s = 1 - math.log(f_a / f_b) / math.log(abs(b - pole) / d)
        if s < _LEAST_POWER:
            return None
        fits.append((f_a * d * (width / d) ** s / s, s))
    (area, s), (far_area, far_s) = fits
    disagreement = abs(far_area / area - 1) + abs(far_s / s - 1) + ROUNDING if area else 0
    return Estimate(area, abs(area) * disagreement * (4 + 1 / s))


def _singularity(f: Function, xs: Sequence[float], ys: Sequence[float]) -> float | None:
    """Return the pole or the jump that a panel's values point to, if a search confirms it."""

    def log_size(x: float) -> float:
        return math.log(abs(y)) if (y := float(f(x))) else -math.inf

    i = max(range(len(ys)), key=lambda i: abs(ys[i]))
    if 0 < i < _DEGREE:
        top = _summit(log_size, xs[i - 1], xs[i], xs[i + 1], _ROUNDS)
        if abs(f(top)) > 4 * abs(ys[i]):  # a smooth peak would be little above its nearest node
            return onto_pole(log_size, top)
    i = max(range(_DEGREE), key=lambda i: abs(ys[i + 1] - ys[i]))
    if 0 < i < _DEGREE - 1:  # halving brings one in from the ends, where it might be a pole's flank
        a, b = bisect(lambda x: abs(f(x) - ys[i]) < abs(f(x) - ys[i + 1]), xs[i], xs[i + 1])
        if abs(f(b) - f(a)) > abs(ys[i + 1] - ys[i]) / 4:  # much of the step is between two floats
            return onto_pole(log_size, max(a, b, key=log_size))
    return None


@cache
def _clenshaw_curtis() -> tuple[list[float], list[float], list[list[float]]]:
    """Return the nodes on [−1, 1], their weights, and the rows that give the last coefficients."""
    n = _DEGREE
    halved = [0.5, *[1] * (n - 1), 0.5]
    rows = [
        [
            2 / n * h_k * h_j * math.cos(math.pi * (k * j % (2 * n)) / n)
            for j, h_j in enumerate(halved)
        ]
        for k, h_k in enumerate(halved)
    ]
    weights = [
        math.fsum(2 / (1 - k * k) * rows[k][j] for k in range(0, n + 1, 2)) for j in range(n + 1)
    ]
    nodes = [math.sin(math.pi * (j / n - 0.5)) for j in range(n + 1)]
    return nodes, weights, rows[-_LAST_COEFFICIENTS:]
