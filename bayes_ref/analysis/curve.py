"""A density on a line that is known only by its values."""

from __future__ import annotations

import math
from contextlib import suppress
from random import Random
from typing import NamedTuple

from ..densities.base import Density
from ..densities.kernel import KernelDensity
from ..densities.student import StudentT
from ..errors import BayesRefError
from ..inputs import cells
from ..numerics.calculus import Estimate, Function, bisect, grid, integrate, ladder, peak

_FAR = 2.0**60


class Curve(NamedTuple):
    """A density's ln p, and ``points`` between which it integrates to 1, within ``defect``."""

    log_pdf: Function
    points: list[float]
    defect: float = 0

    def landmarks(self) -> list[float]:
        return self.points

    def mass(self, low: float, high: float) -> Estimate:
        ends = [min(max(x, self.points[0]), self.points[-1]) for x in (low, high)]
        between = [x for x in self.points if low < x < high]
        found = integrate(lambda x: math.exp(min(self.log_pdf(x), 600)), ends + between)
        return Estimate(found.value, 10 * found.uncertainty + self.defect)


def survey(density: Density) -> Curve | None:
    """Find where a density lies, and trust the finding only if its mass comes to 1."""

    def log_pdf(x: float) -> float:
        try:
            value = float(density.log_pdf(x))
        except (ArithmeticError, ValueError, TypeError, LookupError):  # not made for this x
            return -math.inf
        return value if value < math.inf else -math.inf  # a single point has no mass

    with suppress(BayesRefError):
        if isinstance(cells(density.sample(Random(0)))[0], (int, str)):
            return None  # discrete, though its formula may be defined between its values
    if isinstance(density, StudentT):
        centre, scale = float(density.mean[0]), float(density.factor[0][0])
        points = ladder(centre, scale / 2, centre - scale * _FAR**3, centre + scale * _FAR**3)
    else:
        points = _peaks_and_edges(log_pdf)
    if isinstance(density, KernelDensity):
        h = float(density.bandwidth[0])
        points += [float(x) + h * u for (x,) in density.rows for u in (-1, -0.5, 0, 0.5, 1)]
    points = sorted(x for x in set(points) if log_pdf(x) > -math.inf)
    heavy = [i for i, x in enumerate(points) if log_pdf(x) > -2000]
    if not heavy:
        return None
    curve = Curve(log_pdf, points[max(heavy[0] - 1, 0) : heavy[-1] + 2])
    area = curve.mass(-math.inf, math.inf)
    defect = abs(area.value - 1) + area.uncertainty
    return curve._replace(defect=defect) if defect < 1e-6 else None


def _peaks_and_edges(log_pdf: Function) -> list[float]:
    """Return points about the highest peaks at any scale, and at the ends of the support."""
    rungs = ladder(0, 1 / _FAR, -_FAR, _FAR)
    xs = sorted({x for a, b in zip(rungs, rungs[1:]) for x in grid(a, b, 16)})
    ys = list(map(log_pdf, xs))
    tops = [i for i in range(1, len(xs) - 1) if ys[i - 1] < ys[i] >= ys[i + 1]]
    points = []
    for i in sorted(tops, key=ys.__getitem__)[-8:]:
        centre = peak(log_pdf, xs[i - 1], xs[i + 1], steps=2)
        edges = [_fall(log_pdf, log_pdf(centre) - 1, centre, end) for end in (-_FAR, _FAR)]
        points += ladder(centre, max(abs(edge - centre) for edge in edges) / 8, -_FAR, _FAR)
    for a, b, y_a, y_b in zip(xs, xs[1:], ys, ys[1:]):
        if min(y_a, y_b) == -math.inf < max(y_a, y_b):
            points.append(_fall(log_pdf, -math.inf, *((a, b) if y_a > y_b else (b, a))))
    return points


def _fall(log_pdf: Function, level: float, start: float, end: float) -> float:
    """Return where ln p falls to ``level``, on the way from start to end."""
    return bisect(lambda x: log_pdf(x) > level, start, end)[0]
