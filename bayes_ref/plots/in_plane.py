"""A classifier in a plane: its decision regions, under the rows and the Gaussians' ellipses."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ..inputs import Cell, Label, Row
from . import svg
from .axis import Axis
from .decisions import Decisions
from .figure import Figure, Panel
from .marks import Box, Mark, Points, Tag
from .outlines import CELLS, trace
from .scatter import gaussian_marks, in_view, placed
from .svg import Place

_MOST_ELLIPSES = 5  # more would hide the rows
_CLEAR_ACROSS, _CLEAR_UP = 6, 12  # pixels kept free beyond a name's ends, and from its middle line


def regions_figure(
    decisions: Decisions,
    axes: Sequence[Axis],
    pair: Sequence[int],
    point: Sequence[Cell],
    rows: Sequence[Row],
    truths: Sequence[int],
    title: str,
    notes: list[str],
) -> Figure:
    """Return the plane of the columns ``pair`` through ``point``. The ``rows`` have those two."""
    x, y = axes

    @cache
    def decide(across: Label, up: Label) -> int:
        moved = dict(zip(pair, (across, up)))
        return decisions.at([moved.get(j, value) for j, value in enumerate(point)])

    regions, grid = trace(lambda u, v: decide(x.value(u), y.value(v)))
    places, lost = placed(rows, axes)
    # A slice's ellipses would not be those of the densities.
    plain = list(pair) == [0, 1] and len(point) == 2 and not decisions.model.ignored
    crowded = rows and decisions.class_count > _MOST_ELLIPSES
    distances = () if crowded else (2,) if rows else (1, 2)
    densities = decisions.model.class_densities if plain else ()
    contours, centres, gaussian_keys = gaussian_marks(densities, x, y, distances, thickness=1.3)
    labelled = any(truth < decisions.class_count for truth in truths)
    samples = [
        [
            None if decisions.model.decides_classes else contours.get(k),
            Points([], style) if labelled else None,
        ]
        for k, style in enumerate(decisions.styles[: decisions.class_count])
    ]
    keys = decisions.legend(samples, regions) + gaussian_keys
    taken = [*places.values(), *(p for c in contours.values() for ring in c.lines for p in ring)]
    taken += [centre.place for centre in centres]
    marks: list[Mark] = [
        *(decisions.area(k, rings) for k, rings in regions.items()),
        *contours.values(),
        *decisions.points(places, truths).values(),
        *centres,
        _Names(grid, decisions.names[: decisions.impossible], taken),
    ]
    return Figure((Panel(x, y, marks, keys, title, notes + lost, square=True),))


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
            across = math.ceil((svg.width(name) / 2 + _CLEAR_ACROSS) * CELLS / box.width)
            if place := _clearing(free, k, across, math.ceil(_CLEAR_UP * CELLS / box.height)):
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
