"""A classifier in a plane: its decision regions, under the rows and the Gaussians' ellipses."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ..inputs import Cell, Row
from ..inputs.checks import Label
from . import svg
from .axis import Axis
from .decisions import Decisions
from .figure import Panel
from .marks import GREY, Box, Mark, Points, Style, Tag
from .outlines import CELLS, trace
from .scatter import MEAN_KEY, ellipse_key, gaussian_marks, in_view, placed
from .svg import Place

_MOST_ELLIPSES = 5  # more would hide the rows


def regions_panel(
    decisions: Decisions,
    axes: Sequence[Axis],
    pair: Sequence[int],
    point: Sequence[Cell],
    rows: Sequence[Row],
    truths: Sequence[int | None],
    title: str,
    notes: list[str],
) -> Panel:
    """Return the plane of the columns ``pair`` through ``point``."""
    x, y = axes

    @cache
    def decide(across: Label, up: Label) -> int:
        moved = dict(zip(pair, (across, up)))
        return decisions.at([moved.get(j, value) for j, value in enumerate(point)])

    regions = trace(lambda u, v: decide(x.value(u), y.value(v)))
    places, lost = placed([(row[pair[0]], row[pair[1]]) for row in rows], axes)
    # A slice's ellipses would not be those of the densities.
    plain = list(pair) == [0, 1] and len(point) == 2 and not decisions.model.ignored
    crowded = rows and decisions.classes > _MOST_ELLIPSES
    distances = () if crowded else (2,) if rows else (1, 2)
    contours, points, centres, keys = [], [], [], []
    for k, (density, style) in enumerate(zip(decisions.model.class_densities, decisions.styles)):
        contour, mean = gaussian_marks(density, x, y, distances, style, 1.3) if plain else ([], [])
        contours += contour
        centres += mean
        sample: list[Mark] = [] if decisions.model.decides_classes else [*contour]
        if own := [place for i, place in places.items() if truths[i] == k]:
            points.append(Points(own, style))
        if any(truth is not None for truth in truths):
            sample.append(Points([], style))
        keys.append(decisions.class_key(k, *sample))
    if unlabelled := [place for i, place in places.items() if truths[i] is None]:
        points.append(Points(unlabelled, Style(GREY)))
    keys += decisions.other_keys(regions.rings) + [ellipse_key(distances)] * bool(contours)
    keys += [MEAN_KEY] * bool(centres)
    taken = [*places.values(), *(p for c in contours for ring in c.lines for p in ring)]
    taken += [centre.place for centre in centres]
    names = _Names(regions.grid, decisions.names[: decisions.impossible], taken)
    areas = [decisions.area(k, rings) for k, rings in regions.rings.items()]
    return Panel(
        x, y, [*areas, *contours, *points, *centres, names], keys, title, notes + lost, square=True
    )


class _Names(NamedTuple):
    """Each region's name, near its centre if it has room, so that no one need tell tints apart."""

    grid: Sequence[Sequence[int]]
    names: Sequence[str]
    taken: Sequence[Place]

    def draw(self, box: Box) -> str:
        free = [list(column) for column in self.grid]
        for u, v in filter(in_view, self.taken):
            free[round(u * CELLS)][round(v * CELLS)] = -1
        tags = []
        for k, name in enumerate(self.names):
            across = math.ceil((svg.width(name) / 2 + 6) * CELLS / box.width)
            if place := _clearing(free, k, across, math.ceil(12 * CELLS / box.height)):
                tags.append(Tag([name], place).draw(box))
        return "".join(tags)


def _clearing(grid: Sequence[Sequence[int]], k: int, across: int, up: int) -> Place | None:
    """Return the most central place with only k for so many cells to each side."""
    nodes = [(i, j) for i, column in enumerate(grid) for j, at in enumerate(column) if at == k]
    n, i0, j0 = len(nodes), sum(i for i, _ in nodes), sum(j for _, j in nodes)
    for i, j in sorted(nodes, key=lambda node: (n * node[0] - i0) ** 2 + (n * node[1] - j0) ** 2):
        if across <= i <= CELLS - across and up <= j <= CELLS - up:
            around = grid[i - across : i + across + 1]
            if all(set(column[j - up : j + up + 1]) == {k} for column in around):
                return i / CELLS, j / CELLS
    return None
