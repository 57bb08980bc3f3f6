"""How much of each family a plot should show."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple

from .. import inputs
from ..densities.base import Density
from ..densities.binomial import Binomial
from ..densities.conjugate import Beta
from ..densities.exponential import Exponential
from ..densities.function import FunctionDensity
from ..densities.histogram import Histogram
from ..densities.independent import Independent
from ..densities.kernel import KernelDensity
from ..densities.landmarks import landmarks, mass, seeded_draws
from ..densities.mixture import Mixture
from ..densities.multinomial import Multinomial
from ..densities.neighbor import NeighborDensity, NeighborLikelihood
from ..densities.student import StudentT
from ..densities.uniform import Uniform
from ..densities.user import UserDensity
from ..errors import BayesRefError
from ..inputs import Label
from ..numerics.arithmetic import FloatRows, Floats
from ..numerics.calculus import refined

_UNSHOWN = 0.002  # the mass that a plot may leave out on each side
_SHOWN_SIGMAS = 3.2  # a Gaussian has well under that mass beyond them


class Span(NamedTuple):
    """An interval that holds a good part of a density, which cannot reach below ``floor``."""

    low: float
    high: float
    integers: bool = False  # whether only its integers count
    floor: float = -math.inf


def extent(p: Density, column: int) -> Sequence[Span | Label]:
    """Return the intervals, or else the categories, that a plot of this column should show."""
    if isinstance(p, Independent):
        return extent(p.features[column], 0)
    if isinstance(p, Mixture):
        return [item for part in p.parts for item in extent(part, column)]
    if isinstance(p, UserDensity):
        inherited = extent(p.density, column) if isinstance(p.density, Density) else []
        return inherited if p.outcomes else _found_extent(p, column) or inherited
    if isinstance(p, FunctionDensity) and (p.quantile or p.values):
        return _function_extent(p)
    if span := _known_span(p, column):
        return [span]
    return p.outcomes[column] if p.outcomes else _found_extent(p, column)


def _known_span(p: Density, column: int) -> Span | None:
    if p.gaussian:
        return _about_mean(p.gaussian.mean, p.gaussian.factor, column)
    if isinstance(p, StudentT):
        return _about_mean(p.mean, p.factor, column)
    if isinstance(p, Uniform):
        return Span(float(p.low), float(p.high))
    if isinstance(p, Exponential):
        return Span(0, 5 * float(p.mean))  # over 99% of the mass
    if isinstance(p, Beta):
        return Span(0, 1)
    if isinstance(p, Binomial):
        counts = p.counts_within(4, 2)  # the margin shows a skewed count's long side
        return Span(counts[0], counts[-1], integers=True)
    if isinstance(p, Multinomial):
        return Span(0, 5, floor=0)
    if isinstance(p, Histogram):
        starts, ends = zip(*p.edges(column))
        return Span(min(starts), max(ends))
    if isinstance(p, KernelDensity):
        return _about_rows(p.rows, column, 2 * float(p.bandwidth[column]))
    if isinstance(p, (NeighborDensity, NeighborLikelihood)):
        return _about_rows(p.search.rows, column, 0)
    return None


def _about_mean(mean: Floats, factor: FloatRows, column: int) -> Span:
    centre, reach = float(mean[column]), _SHOWN_SIGMAS * math.hypot(*factor[column])
    return Span(centre - reach, centre + reach)


def _about_rows(rows: FloatRows, column: int, margin: float) -> Span:
    xs = [float(row[column]) for row in rows]
    return Span(min(xs) - margin, max(xs) + margin)


def _function_extent(p: FunctionDensity) -> Sequence[Span | Label]:
    """Return the extent of a function that has quantiles, or a list of outcomes."""
    are_integers = isinstance(p.values, range)
    if p.quantile and (are_integers or not p.values):
        low, high, floor = map(p.quantile_at, (_UNSHOWN, 1 - _UNSHOWN, 0))
        return [Span(low, high, integers=are_integers, floor=floor + are_integers)]
    least = max(p.masses) / 1000  # a lower bar would not be a pixel high
    seen = [k for k, P in zip(p.values, p.masses) if least < P]
    return [Span(int(seen[0]), int(seen[-1]), integers=True)] if seen and are_integers else seen


def _found_extent(p: Density, column: int) -> list[Span]:
    """Return the extent of a continuous density from its draws, or else from its masses."""
    with suppress(BayesRefError):
        xs = sorted(float(inputs.vector(x)[column]) for x in seeded_draws(p, round(1 / _UNSHOWN)))
        return [Span(xs[1], xs[-2])]
    xs = refined(landmarks(p), 4)
    below = list(accumulate(mass(p, a, b).value for a, b in zip(xs, xs[1:])))
    inner = [i for i, share in enumerate(below) if _UNSHOWN < share < 1 - _UNSHOWN]
    return [Span(xs[inner[0]], xs[min(inner[-1] + 2, len(below))])] if inner else []
