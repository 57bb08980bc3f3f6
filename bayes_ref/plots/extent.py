"""The axes that will show some densities and rows."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Optional

from ..errors import BayesRefError
from ..inputs import Cell, Label, Row, checks
from .axis import Axis
from .spans import Span

Range = Optional[Iterable[float]]

MOST_CATEGORIES = 60  # each then has eight pixels
_MOST_BARS = 30  # more integers than this read better as a curve


def axis_for(
    name: str,
    found: Sequence[Span | Label],
    cells: Sequence[Cell],
    given: Range,
    option: str,
) -> Axis:
    """Return the axis that shows these extents and cells, unless its range is ``given``."""
    spans = [item for item in found if isinstance(item, Span)]
    values = [item for item in (*found, *cells) if not isinstance(item, (Span, type(None)))]
    if len(spans) < len(found) or any(isinstance(value, str) for value in values):
        if given is not None or (spans and found):
            remedy = "plot numbers and categories apart" if given is None else f"leave out {option}"
            raise BayesRefError(f"{name!r} has categories, so it has no range; {remedy}")
        return _category_axis(name, checks.in_order(values))
    integers = bool(spans) and all(span.integers for span in spans)
    if given is not None:
        return Axis(name, *checked_range(given, option), integers=integers)
    ends = [*map(float, values), *(end for span in spans for end in span[:2])]
    if not ends:
        raise BayesRefError(f"cannot tell where {name!r} lies; give {option}=(low, high), or rows")
    low, high = min(ends), max(ends)
    if integers and high - low < _MOST_BARS:
        return Axis(name, categories=tuple(range(math.floor(low), math.ceil(high) + 1)))
    # The margin is 4% of the range and at least a few floats, or a tenth of a lone value.
    margin = max((high - low) / 25, 8 * math.ulp(high)) if high > low else abs(low) / 10 or 1
    low = max([low - margin, *(span.floor for span in spans)])
    return Axis(name, *checked_range((low, high + margin), option), integers=integers)


def plane_axes(
    names: Sequence[str],
    extents: Sequence[Sequence[Span | Label]],
    rows: Sequence[Row],
    ranges: tuple[Range, Range],
    equal_scales: bool,
) -> list[Axis]:
    """Return the axes of two columns.

    ``equal_scales`` widens the shorter range about its middle, so that circles are round.
    """
    x, y = (
        axis_for(names[j], extents[j], [row[j] for row in rows], ranges[j], option)
        for j, option in enumerate(("x_range", "y_range"))
    )
    if not equal_scales:
        return [x, y]
    if x.categories or y.categories:
        raise BayesRefError("an axis of categories has no scale; leave out equal_scales")
    longest = max(axis.high - axis.low for axis in (x, y))
    margins = [(longest - (axis.high - axis.low)) / 2 for axis in (x, y)]
    return [replace(a, low=a.low - m, high=a.high + m) for a, m in zip((x, y), margins)]


def checked_range(given: object, option: str) -> tuple[float, float]:
    ends = checks.sequence(given, option)
    if len(ends) != 2:
        raise BayesRefError(f"{option} must be a pair (low, high), got {checks.show(given)}")
    try:
        low, high = checks.interval(*ends)
    except BayesRefError as error:
        raise BayesRefError(f"in {option}, {error}") from None
    return float(low), float(high)


def _category_axis(name: str, values: Sequence[Label]) -> Axis:
    if len(values) > MOST_CATEGORIES:
        raise BayesRefError(
            f"{name!r} has {len(values)} categories, and an axis has room for {MOST_CATEGORIES}; "
            "merge some, or plot another column"
        )
    plain = (int(v) if isinstance(v, float) and v.is_integer() else v for v in values)
    return Axis(name, categories=tuple(plain))
