"""Densities of one continuous feature: where their mass lies, and how much lies in an interval."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple, Union

from ..densities.base import Density
from ..densities.exponential import Exponential
from ..densities.histogram import Histogram
from ..densities.independent import Independent
from ..densities.kernel import KernelDensity
from ..densities.mixture import Mixture
from ..densities.uniform import Uniform
from ..errors import BayesRefError
from ..numerics.calculus import ROUNDING, Estimate, ladder
from .curve import Curve, survey
from .outcomes import outcomes


class Bell(NamedTuple):
    """A Gaussian. Beyond 40σ its mass is below the least float."""

    mean: float
    sigma: float

    def landmarks(self) -> list[float]:
        return [
            self.mean + self.sigma * z
            for z in (*range(-40, -8, 2), *range(-8, 9), *range(10, 41, 2))
        ]

    def mass(self, low: float, high: float) -> Estimate:
        a, b = ((x - self.mean) / self.sigma / math.sqrt(2) for x in (low, high))
        near, far = (a, b) if a > -b else (-b, -a)  # use the tail that keeps the digits
        tail = math.erfc(near) / 2
        rounding = 16 * ROUNDING * (1 + min(max(near, 0), 30) ** 2)
        return Estimate(tail - math.erfc(far) / 2, tail * rounding + math.ulp(0))


class Slab(NamedTuple):
    """A uniform density."""

    low: float
    high: float

    def landmarks(self) -> list[float]:
        return [self.low, self.high]

    def mass(self, low: float, high: float) -> Estimate:
        share = max(min(high, self.high) - max(low, self.low), 0) / (self.high - self.low)
        return Estimate(share, 4 * ROUNDING * share)


class Decay(NamedTuple):
    """An exponential density."""

    mean: float

    def landmarks(self) -> list[float]:
        return [self.mean * z for z in (*range(40), *range(40, 760, 8))]

    def mass(self, low: float, high: float) -> Estimate:
        low, high = max(low, 0), max(high, 0)
        share = math.exp(-low / self.mean) * -math.expm1((low - high) / self.mean)
        return Estimate(share, 4 * ROUNDING * (2 + min(low / self.mean, 800)) * share + math.ulp(0))


Pieces = list[tuple[float, Union[Bell, Slab, Decay, Curve]]]


def pieces(density: Density) -> Pieces | None:
    """Return a density as weighted simple ones, or None if it is not a density on a line."""
    if density.dimension > 1 or outcomes([density]):
        return None
    if gaussian := density.gaussian:
        return [(1, Bell(float(gaussian.mean[0]), float(gaussian.scales[0])))]
    if isinstance(density, Uniform):
        return [(1, Slab(float(density.low), float(density.high)))]
    if isinstance(density, Exponential):
        return [(1, Decay(float(density.mean)))]
    if isinstance(density, Independent):
        return pieces(density.features[0])
    if isinstance(density, Mixture):
        parts = zip(density.weights, all_pieces(density.parts) or [])
        return [(float(pi) * w, piece) for pi, part in parts for w, piece in part] or None
    if isinstance(density, Histogram):
        h, x0, N = float(density.width[0]), float(density.origin[0]), density.size
        bins = density.counts.items()
        return [(float(k / N), Slab(x0 + m * h, x0 + (m + 1) * h)) for (m,), k in bins]
    if isinstance(density, KernelDensity) and not callable(density.kernel):
        h, N = float(density.bandwidth[0]), math.fsum(density.weights)
        rows = [(float(w) / N, float(x)) for w, (x,) in zip(density.weights, density.rows)]
        box = density.kernel == "box"
        return [(w, Slab(x - h / 2, x + h / 2) if box else Bell(x, h)) for w, x in rows]
    curve = survey(density)
    return [(1, curve)] if curve else None


def all_pieces(densities: Iterable[Density]) -> list[Pieces] | None:
    """Return the pieces of each density, if all have them."""
    found = []
    for density in densities:
        if (own := pieces(density)) is None:
            return None
        found.append(own)
    return found


def mass(own: Pieces, low: float, high: float) -> Estimate:
    """Return ∫ p(x) dx from low to high."""
    parts = [(w, piece.mass(low, high)) for w, piece in own]
    return Estimate(
        math.fsum(w * part.value for w, part in parts),
        math.fsum(w * part.uncertainty for w, part in parts),
    )


def landmarks(densities: Iterable[Pieces]) -> list[float]:
    """Return rising points between which each density is smooth and changes gently."""
    points: set[float] = set()
    spans = set()
    for own in densities:
        for _, piece in own:
            marks = piece.landmarks()
            if isinstance(piece, Bell) and len(own) > 8:  # kernels overlap: let them share a grid
                marks = [round(x / piece.sigma) * piece.sigma for x in marks]
            points.update(marks)
            if isinstance(piece, (Bell, Decay)) and (len(own) <= 8 or piece is own[0][1]):
                spans.add((marks[0], marks[-1]))
    points = set(filter(math.isfinite, points))
    for low, high in spans:  # a narrow density's tail shapes a product long after its mass ends
        points.update(ladder(low / 2 + high / 2, high - low, min(points), max(points)))
    return sorted(points)


def coarseness(densities: Iterable[Pieces]) -> float:
    """Return the relative error that the gaps between floats may bring to a quadrature."""
    ends = [piece.landmarks() for own in densities for _, piece in own]
    gaps = max(math.ulp(max(-e[0], e[-1])) / max(e[-1] - e[0], math.ulp(0)) for e in ends)
    if gaps > 1e-6:
        raise BayesRefError("a density is too narrow for the floats around it; centre the data")
    return 100 * gaps
