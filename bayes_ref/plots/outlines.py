"""The outlines of the regions into which any function divides the unit square."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from statistics import median_low
from typing import NamedTuple

from .svg import Place

CELLS = 80  # along each side
_STEP = 64  # lattice points along a cell; they are integers, so that pieces meet exactly
_SIDE = CELLS * _STEP
_OUTSIDE = -1
_TOLERANCE = 0.0005  # a quarter of a pixel in the widest panel
_INSET = 6  # a right angle is tested a sixth of the way in from its tip, so its sides need room

Node = tuple[int, int]


class Regions(NamedTuple):
    """Each label's closed ``rings``, and the label at each corner of the cells: ``grid[i][j]``."""

    rings: dict[int, list[list[Place]]]
    grid: list[list[int]]


class _Crossing(NamedTuple):
    node: Node
    before: int
    after: int


def trace(label_at: Callable[[float, float], int]) -> Regions:
    """Follow the borders between labels, which count from 0, by marching squares.

    A border is found by bisection wherever two corners of a cell differ, so an island that
    covers no corner is missed. Neighbours share their border point for point.
    """

    @cache
    def label(node: Node) -> int:
        inside = min(node) >= 0 and max(node) <= _SIDE
        return label_at(node[0] / _SIDE, node[1] / _SIDE) if inside else _OUTSIDE

    # A rim of thin cells outside the square closes every ring along its edge.
    ends = [-1, *range(0, _SIDE + 1, _STEP), _SIDE + 1]
    borders: dict[tuple[int, int], list[list[Node]]] = defaultdict(list)
    for x0, x1 in zip(ends, ends[1:]):
        for y0, y1 in zip(ends, ends[1:]):
            corners = [(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)]
            found = [c for p, q in zip(corners, corners[1:]) for c in _crossings(label, p, q)]
            for piece, a, b in _pieces(label, found):
                borders[min(a, b), max(a, b)].append(piece if a < b else piece[::-1])
    sides: dict[int, list[list[Place]]] = defaultdict(list)
    for (a, b), pieces in borders.items():
        for line in _joined([[(x / _SIDE, y / _SIDE) for x, y in piece] for piece in pieces]):
            sides[a].append(short := simplified(line))
            sides[b].append(short[::-1])
    rings = {k: _joined(sides[k]) for k in sorted(sides) if k != _OUTSIDE}
    return Regions(rings, [[label((x, y)) for y in ends[1:-1]] for x in ends[1:-1]])


def simplified(line: Sequence[Place]) -> list[Place]:
    """Drop the points that move a line by no visible amount, after Douglas and Peucker.

    >>> simplified([(0, 0), (0.25, 0.25), (0.5, 0.5), (1, 0)])
    [(0, 0), (0.5, 0.5), (1, 0)]
    """
    kept, spans = {0, len(line) - 1}, [(0, len(line) - 1)]
    while spans:
        first, last = spans.pop()
        # Rounded, so that the last bits of a density cannot choose between two equal gaps.
        gaps = [round(_gap(p, line[first], line[last]), 9) for p in line[first + 1 : last]]
        if gaps and max(gaps) > _TOLERANCE:
            kept.add(farthest := first + 1 + gaps.index(max(gaps)))
            spans += [(first, farthest), (farthest, last)]
    return [line[i] for i in sorted(kept)]


def _gap(p: Place, a: Place, b: Place) -> float:
    """Return the distance from p to the segment from a to b."""
    x, y, dx, dy = p[0] - a[0], p[1] - a[1], b[0] - a[0], b[1] - a[1]
    t = min(1, max(0, (x * dx + y * dy) / (dx * dx + dy * dy or 1)))
    return math.hypot(x - t * dx, y - t * dy)


def _crossings(label: Callable[[Node], int], p: Node, q: Node) -> list[_Crossing]:
    """Return the changes of label on the way from p to q, those of a thin band included."""
    if label(p) == label(q):
        return []
    middle = ((p[0] + q[0]) // 2, (p[1] + q[1]) // 2)
    if abs(p[0] - q[0]) + abs(p[1] - q[1]) <= 2:
        return [_Crossing((max(middle[0], 0), max(middle[1], 0)), label(p), label(q))]
    return _crossings(label, p, middle) + _crossings(label, middle, q)


def _pieces(
    label: Callable[[Node], int], found: list[_Crossing]
) -> Iterator[tuple[list[Node], int, int]]:
    """Link a cell's crossings. Yield each piece with the labels to its left and to its right."""
    while pairs := [(c, d) for c, d in zip(found, found[1:] + found[:1]) if c.before == d.after]:
        c, d = pairs[0]
        yield [c.node, *_corner(label, c, d), d.node], c.before, c.after
        found = [other for other in found if other is not c and other is not d]
    if found:  # three or more regions meet; the median is exact for a T or a cross
        nodes = [c.node for c in found if _OUTSIDE not in c[1:]]
        x, y = (median_low(axis) for axis in zip(*nodes))
        yield from (([c.node, (x, y)], c.before, c.after) for c in found)


def _corner(label: Callable[[Node], int], c: _Crossing, d: _Crossing) -> list[Node]:
    """Return the right angle between two crossings, as of a histogram's bin, if there is one."""
    (x0, y0), (x1, y1) = c.node, d.node
    if not x0 % _STEP:
        (x0, y0), (x1, y1) = (x1, y1), (x0, y0)
    if y0 % _STEP or x1 % _STEP or not x0 % _STEP or not y1 % _STEP:
        return []
    cell_corner, just_within = (x1, y0), (x0 + (x1 - x0) // _INSET, y1 + (y0 - y1) // _INSET)
    large = min(abs(x1 - x0), abs(y1 - y0)) > _INSET
    return [(x0, y1)] if large and label(just_within) == label(cell_corner) else []


def _joined(pieces: list[list[Place]]) -> list[list[Place]]:
    """Chain pieces, the end of one to the start of the next: open lines first, and then rings."""
    leaving: dict[Place, list[list[Place]]] = defaultdict(list)
    pieces = [piece for piece in pieces if len(set(piece)) > 1]
    for piece in pieces:
        leaving[piece[0]].append(piece)
    ends = {piece[-1] for piece in pieces}
    lines = []
    for start in sorted(leaving, key=ends.__contains__):
        while leaving[start]:
            line = [start]
            while leaving[line[-1]]:
                line += leaving[line[-1]].pop()[1:]
            lines.append(line)
    return lines
