"""Where densities and rows lie, and so which axes will show them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple, Optional

from .. import inputs
from ..densities.base import as_compatible_densities
from ..densities.bernoulli import Bernoulli
from ..densities.binomial import Binomial
from ..densities.categorical import Categorical
from ..densities.exponential import Exponential
from ..densities.histogram import Histogram
from ..densities.independent import Independent
from ..densities.kernel import KernelDensity
from ..densities.mixture import Mixture
from ..densities.multinomial import Multinomial
from ..densities.neighbor import NeighborDensity, NeighborLikelihood
from ..densities.student import StudentT
from ..densities.uniform import Uniform
from ..errors import BayesRefError
from ..estimation.conjugate import Beta
from ..estimation.posterior import ParameterPosterior
from ..inputs import Cell, checks
from ..inputs.checks import Label
from .axis import Axis

Range = Optional[Iterable[float]]

MOST_CATEGORIES = 60


class Stretch(NamedTuple):
    """An interval that holds a good part of some density. It cannot reach below ``floor``."""

    low: float
    high: float
    whole: bool = False
    floor: float = -math.inf


def stretches(density: object, j: int) -> Iterator[Stretch | Label]:
    """Yield the intervals, or else the categories, where a density's column j has its mass."""
    if isinstance(density, Independent):
        yield from stretches(density.parts[j], 0)
    elif isinstance(density, Mixture):
        for component in density.components:
            yield from stretches(component, j)
    elif isinstance(density, Categorical):
        yield from density.probabilities
    elif isinstance(density, Bernoulli):
        yield from (0, 1)
    elif isinstance(density, Binomial):
        mean = density.trials * density.p
        reach = 4 * math.sqrt(mean * density.q) + 2
        low, high = max(0, mean - reach), min(density.trials, mean + reach)
        yield Stretch(math.floor(low), math.ceil(high), whole=True)
    elif isinstance(density, Multinomial):
        yield Stretch(0, 5, floor=0)
    elif ends := _interval(density, j):
        yield Stretch(float(ends[0]), float(ends[1]))


def _interval(density: object, j: int) -> tuple[float, float] | None:
    if (
        view := density
        if isinstance(density, StudentT)
        else as_compatible_densities([density])[0].gaussian
    ):
        reach = 3.2 * math.hypot(*view.factor[j])
        return view.mean[j] - reach, view.mean[j] + reach
    if isinstance(density, (Uniform, ParameterPosterior)):
        return density.low, density.high
    if isinstance(density, (Beta, Exponential)):
        return 0, 1 if isinstance(density, Beta) else 5 * density.mean
    if isinstance(density, Histogram):
        bins, x0, h = [m[j] for m in density.counts], density.origin[j], density.width[j]
        return x0 + min(bins) * h, x0 + (max(bins) + 1) * h
    if isinstance(density, KernelDensity):
        xs, h = [row[j] for row in density.rows], density.bandwidth[j]
        return min(xs) - 2 * h, max(xs) + 2 * h
    if isinstance(density, (NeighborDensity, NeighborLikelihood)):
        xs = [row[j] for row in density.search.rows]
        return min(xs), max(xs)
    if sample := getattr(density, "sample", None):
        with suppress(BayesRefError):
            rng = Random(0)
            xs = sorted(inputs.vector(sample(rng))[j] for _ in range(500))
            return xs[1], xs[-2]
    return None


def axis_for(
    name: str,
    found: Sequence[Stretch | Label],
    cells: Sequence[Cell],
    given: Range,
    option: str,
) -> Axis:
    """Return the axis that shows these stretches and cells, unless its range is ``given``."""
    spans = [item for item in found if isinstance(item, Stretch)]
    values = [item for item in (*found, *cells) if not isinstance(item, (Stretch, type(None)))]
    if len(spans) < len(found) or any(isinstance(value, str) for value in values):
        if given is not None or (spans and found):
            raise BayesRefError(
                f"{name!r} has categories, so it has no range; {_remedy(option, given)}"
            )
        return _category_axis(name, checks.in_order(values))
    whole = bool(spans) and all(span.whole for span in spans)
    if given is not None:
        return Axis(name, *checked_range(given, option), whole=whole)
    ends = [*map(float, values), *(end for span in spans for end in span[:2])]
    if not ends:
        raise BayesRefError(f"cannot tell where {name!r} lies; give {option}=(low, high), or rows")
    low, high = min(ends), max(ends)
    if whole and high - low < 30:
        return Axis(name, categories=tuple(range(math.floor(low), math.ceil(high) + 1)))
    margin = max((high - low) / 25, 8 * math.ulp(high)) if high > low else abs(low) / 10 or 1
    low = max([low - margin, *(span.floor for span in spans)])
    return Axis(name, *checked_range((low, high + margin), option), whole=whole)


def checked_range(given: object, option: str) -> tuple[float, float]:
    ends = checks.sequence(given, option)
    if len(ends) != 2:
        raise BayesRefError(f"{option} must be a pair (low, high), got {checks.show(given)}")
    try:
        low, high = checks.interval(*ends)
    except BayesRefError as error:
        raise BayesRefError(f"in {option}, {error}") from None
    return float(low), float(high)


def _remedy(option: str, given: Range) -> str:
    return "plot numbers and categories apart" if given is None else f"leave out {option}"


def _category_axis(name: str, values: Sequence[Label]) -> Axis:
    if len(values) > MOST_CATEGORIES:
        raise BayesRefError(
            f"{name!r} has {len(values)} categories, and an axis has room for {MOST_CATEGORIES}; "
            "merge some, or plot another column"
        )
    plain = (int(v) if isinstance(v, float) and v.is_integer() else v for v in values)
    return Axis(name, categories=tuple(plain))
