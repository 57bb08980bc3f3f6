"""A user's rows as points, and Gaussians as ellipses."""

from __future__ import annotations

import math
from collections.abc import Sequence
from random import Random

from .. import inputs
from ..densities.base import Density
from ..inputs import Row
from .axis import Axis
from .marks import INK, Cross, LegendKey, Lines, Style, styles
from .svg import Place

MOST_POINTS = 2000  # more would hide each other, and swell the file
_SCATTER = 0.7  # the share of a category's slot over which its rows spread
_MEAN_KEY = LegendKey("mean", (Cross((0.5, 0.5)),))

_CIRCLE = [(math.cos(math.tau * k / 60), math.sin(math.tau * k / 60)) for k in range(61)]


def rows_to_draw(X: inputs.Table | None, names: inputs.Names, dimension: int) -> list[Row]:
    """Return the rows to draw, which may hold categories and gaps."""
    if X is None:
        return []
    table = inputs.table(inputs.raw_rows(X, names), dimension or None)
    return inputs.read_rows(table, lambda row: inputs.read_row(row, [inputs.any_value] * len(row)))


def placed(rows: Sequence[Row], axes: Sequence[Axis]) -> tuple[dict[int, Place], list[str]]:
    """Return places by row number, and a note if some rows have none.

    Points scatter within a category's slot, and from 0 to 1 upwards if there is only one axis.
    """
    rng = Random(0)

    def along(axis: Axis, value: inputs.Cell) -> float:
        scatter = _SCATTER * (rng.random() - 0.5) / len(axis.categories) if axis.categories else 0
        return axis.place(value if value is not None else 0) + scatter

    shown = [i for i, row in enumerate(rows) if all(map(Axis.holds, axes, row))]
    if len(shown) > MOST_POINTS:
        shown = sorted(sorted(shown, key=lambda _: rng.random())[:MOST_POINTS])
    places = {
        i: (along(axes[0], rows[i][0]), along(axes[1], rows[i][1]) if axes[1:] else rng.random())
        for i in shown
    }
    return places, [f"{len(shown):,} of {len(rows):,} rows shown"] * (len(shown) < len(rows))


def gaussian_marks(
    densities: Sequence[Density], x: Axis, y: Axis, distances: Sequence[float], thickness: float
) -> tuple[dict[int, Lines], list[Cross], list[LegendKey]]:
    """Return what is in view of any Gaussians: their ellipses by number, their means, and a legend.

    The ellipse at Mahalanobis distance d has the points μ + Lz with ‖z‖ = d.
    """
    across, up = x.high - x.low, y.high - y.low
    contours, centres = {}, []
    for k, (density, style) in enumerate(zip(densities, styles(len(densities)))):
        if view := density.gaussian:
            (a, _), (b, c) = ([float(entry) for entry in row] for row in view.factor)
            u, v = x.place(view.mean[0]), y.place(view.mean[1])
            rings = [
                [(u + d * a * s / across, v + d * (b * s + c * t) / up) for s, t in _CIRCLE]
                for d in distances
            ]
            if seen := [ring for ring in rings if any(map(in_view, ring))]:
                contours[k] = Lines(seen, style, thickness)
            centres += [Cross((u, v))] * in_view((u, v))
    keys = [_ellipse_key(distances)] * bool(contours) + [_MEAN_KEY] * bool(centres)
    return contours, centres, keys


def in_view(place: Place) -> bool:
    """Tell whether a place is within its panel."""
    return 0 <= place[0] <= 1 and 0 <= place[1] <= 1


def _ellipse_key(distances: Sequence[float]) -> LegendKey:
    """Return an entry that shows the rings themselves: a line would pass for a boundary."""
    radii = [d / max(distances) / 2 for d in distances]
    rings = [[(0.5 + 0.9 * r * s, 0.5 + r * t) for s, t in _CIRCLE[::3]] for r in radii]
    words = "Mahalanobis distance " + " and ".join(map(str, distances))
    return LegendKey(words, (Lines(rings, Style(INK), thickness=1),))
