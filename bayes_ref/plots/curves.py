"""Densities of one feature: curves over numbers, and bars over categories."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from .. import inputs
from ..densities.base import Density, SupportsLogPdf
from ..densities.landmarks import landmarks
from ..densities.user import as_compatible_densities
from ..errors import BayesRefError
from ..inputs import AnyLabel, Label, Row, checks
from ..numerics.arithmetic import FloatRows, Floats
from ..numerics.calculus import grid
from .axis import Axis
from .extent import Range, axis_for, checked_range
from .figure import Figure, Panel
from .marks import GREY, Area, Lines, Mark, Points, Style, key, rectangle, styles
from .outlines import simplified
from .scatter import placed, rows_to_draw
from .spans import Span, extent
from .svg import Place

_NARROW = 1 / 8  # of the axis; a density within so little of it needs places of its own
_HEADROOM = 1.06  # the axis is so many times as high as the highest curve
_BARS = 0.8  # the share of a category's slot that its bars fill


class Curve(NamedTuple):
    """A density times a weight, such as its prior."""

    name: object
    density: Density
    weight: float = 1

    def heights(self, x: Axis, places: Floats) -> list[float]:
        @cache
        def pdf(value: Label) -> float:
            try:
                return self.density.pdf(value)
            except (ArithmeticError, ValueError):
                if landmarks(self.density) and not isinstance(value, str):
                    return 0.0  # its mass is all elsewhere
                raise

        return [self.weight and float(self.weight * pdf(x.value(u))) for u in places]


def plot_densities(
    densities: SupportsLogPdf | Mapping[AnyLabel, SupportsLogPdf],
    X: inputs.Table | None = None,
    *,
    feature_names: Iterable[str] | None = None,
    x_range: Range = None,
    y_range: Range = None,
    title: str = "",
) -> Figure:
    """Draw one density of one feature, or several by name, above a tick for each row of ``X``.

    >>> from ..densities.normal import Normal
    >>> plot_densities({"prior": Normal(0, 4), "posterior": Normal(1, 0.25)}, title="The mean")
    <Figure: The mean>
    """
    named = checks.mapping(densities, "densities") if hasattr(densities, "items") else None
    given = [("p(x)", densities)] if named is None else named.items()
    curves = [Curve(name, as_compatible_densities([p])[0]) for name, p in given]
    if not curves:
        raise BayesRefError("there are no densities to plot; give at least one")
    if (D := max(curve.density.dimension for curve in curves)) > 1:
        raise BayesRefError(
            f"plot_densities draws one feature, not {D}; use plot_mixture or plot_classifier"
        )
    names = inputs.checked_names(feature_names, 1) or inputs.column_names(X) or ("x",)
    return curve_figure(curves, rows_to_draw(X, None, 1), names[0], x_range, y_range, title)


def curve_figure(
    curves: Sequence[Curve],
    rows: Sequence[Row],
    name: str,
    x_range: Range,
    y_range: Range,
    title: str,
) -> Figure:
    x, places = sampled_axis(name, curves, rows, x_range)
    heights = [curve.heights(x, places) for curve in curves]
    points, notes = placed([] if x.categories else rows, [x])
    y = height_axis(height_name(x), heights, y_range, foot=0.07 if points else 0.02)
    drawn = curve_marks(x, y, places, heights, opacity=0.5)
    marks = [mark for own in drawn for mark in own]
    keys = [key(curve.name, *own) for curve, own in zip(curves, drawn)]
    if points:
        rug = sorted({round(u, 3) for u, _ in points.values()})
        marks.append(Lines([[(u, 0), (u, 0.045)] for u in rug], Style(GREY), thickness=0.7))
    return Figure((Panel(x, y, marks, keys, str(title), notes),))


def sampled_axis(
    name: str, curves: Sequence[Curve], rows: Sequence[Row], x_range: Range
) -> tuple[Axis, list[float]]:
    """Return the axis, and places on it that crowd wherever a density is narrow."""
    found = [item for curve in curves for item in extent(curve.density, 0)]
    x = axis_for(name, found, [value for (value,) in rows], x_range, "x_range")
    if x.categories:
        return x, list(map(x.place, x.categories))
    places = set(grid(0, 1, 997))  # a prime, so as not to land on the edges of bins
    for span in found:
        if isinstance(span, Span) and (span.high - span.low) < (x.high - x.low) * _NARROW:
            centre, reach = x.place(span.low / 2 + span.high / 2), span.high - span.low
            places.update(centre + t * reach / (x.high - x.low) for t in grid(-1, 1, 120))
    return x, sorted(u for u in places if 0 <= u <= 1)


def height_name(x: Axis) -> str:
    return "probability" if x.categories or x.integers else "density"


def height_axis(name: str, heights: Iterable[Iterable[float]], given: Range, foot: float) -> Axis:
    """Return an axis that keeps the share ``foot`` of its length free below the curves."""
    if given is None:
        top = max((h for hs in heights for h in hs if h < math.inf), default=0)
        given = (0, _HEADROOM * top or 1)
    low, high = checked_range(given, "y_range")
    return Axis(name, low - (high - low) * foot / (1 - foot), high, least=low)


def curve_marks(
    x: Axis, y: Axis, places: Floats, heights: FloatRows, opacity: float
) -> list[list[Mark]]:
    """Return each curve as a line, or over categories as bars of this ``opacity``.

    A marker on top of each bar tells whose it is without its colour.
    """
    looks = styles(len(heights))
    if not x.categories:
        return [
            [Lines([line(places, hs, y)], style, thickness=1.8)]
            for hs, style in zip(heights, looks)
        ]
    boxes = [bars(places, hs, y, i, len(heights)) for i, hs in enumerate(heights)]
    caps = [[((a[0] + b[0]) / 2, a[1]) for *_, a, b in own] for own in boxes]
    return [
        [Area(own, style.colour, opacity, style.colour), Points(tops, style)]
        for own, tops, style in zip(boxes, caps, looks)
    ]


def line(places: Floats, heights: Floats, y: Axis) -> list[Place]:
    """Return a curve's points. Those out of sight, infinite ones too, are kept just outside."""
    return simplified([(u, min(1.1, max(-0.1, y.place(h)))) for u, h in zip(places, heights)])


def bars(places: Floats, heights: Floats, y: Axis, i: int, count: int) -> list[list[Place]]:
    """Return the i-th of ``count`` bars in each category's slot."""
    width = _BARS / len(places) / count
    lefts = [u + (i - count / 2) * width for u in places]
    return [
        rectangle(left + width / 12, left + width * 11 / 12, y.place(y.least), y.place(h))
        for left, h in zip(lefts, heights)
    ]
