"""What a panel holds. Places run from (0, 0) at its lower left to (1, 1) at its upper right."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from ..errors import BayesRefError
from . import svg
from .svg import Place

INK, GREY, PAPER = "#222222", "#666666", "#ffffff"

# Six of Okabe and Ito's colours for colour-blind readers, and Tol's wine.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#882255")
# Colour is never the only cue. Seven colours and six of each of these make 42 pairs.
_DASHES = ("", "7 3", "2 2.5", "9 3 2 3", "4 4", "13 3")
_MARKERS = (
    "m0-3a3 3 0 1 0 .01 0z",  # circle
    "m0-4 4 7h-8z",  # triangle
    "m-2.7-2.7h5.4v5.4h-5.4z",  # square
    "m0-4 4 4-4 4-4-4z",  # diamond
    "m0 4 4-7h-8z",  # triangle, point down
    "m-1.3-4h2.6v2.7h2.7v2.6h-2.7v2.7h-2.6v-2.7h-2.7v-2.6h2.7z",  # cross
)


class Style(NamedTuple):
    colour: str
    dash: str = ""
    marker: str = _MARKERS[0]


def styles(count: int) -> list[Style]:
    """Return a distinct style for each of so many classes or curves."""
    if count > (most := len(COLOURS) * len(_MARKERS)):
        raise BayesRefError(
            f"a plot can tell {most} classes or curves apart, not {count}; merge some"
        )
    return [Style(COLOURS[i % 7], _DASHES[i % 6], _MARKERS[i % 6]) for i in range(count)]


class Box(NamedTuple):
    """The size in pixels that places are drawn to."""

    width: float
    height: float

    def pixels(self, places: Sequence[Place]) -> list[Place]:
        return [(u * self.width, (1 - v) * self.height) for u, v in places]


class Lines(NamedTuple):
    lines: Sequence[Sequence[Place]]
    style: Style
    thickness: float = 2

    def draw(self, box: Box) -> str:
        return svg.element(
            "path",
            d=svg.path(map(box.pixels, self.lines)),
            fill="none",
            stroke=self.style.colour,
            stroke_width=self.thickness,
            stroke_dasharray=self.style.dash,
        )


class Area(NamedTuple):
    rings: Sequence[Sequence[Place]]
    colour: str
    opacity: float
    outline: str | None = None

    def draw(self, box: Box) -> str:
        return svg.element(
            "path",
            d=svg.path(map(box.pixels, self.rings), closed=True),
            fill=self.colour,
            fill_opacity=str(self.opacity),
            stroke=self.outline,
        )


class Points(NamedTuple):
    places: Sequence[Place]
    style: Style
    size: float = 1

    def draw(self, box: Box) -> str:
        pixels = Box(box.width / self.size, box.height / self.size).pixels(self.places)
        moves = dict.fromkeys(svg.path([[pixel]]) for pixel in pixels)
        return svg.element(
            "path",
            d="".join(move + self.style.marker for move in moves),
            fill=self.style.colour,
            stroke=PAPER,
            paint_order="stroke",
            transform=f"scale({self.size})" if self.size != 1 else None,
        )


class Cross(NamedTuple):
    """A mean: a shape that no class's rows have, with a white edge to stand out among them."""

    place: Place

    def draw(self, box: Box) -> str:
        d = svg.path([box.pixels([self.place])]) + "m-4-4 8 8m0-8-8 8"
        return "".join(
            svg.element("path", d=d, stroke=colour, stroke_width=width, stroke_linecap="round")
            for colour, width in ((PAPER, 5), (INK, 2))
        )


class Tag(NamedTuple):
    """The first of the ``wordings`` that fits in the share ``room`` of the width, if any does."""

    wordings: Sequence[str]
    place: Place
    room: float = 1

    def draw(self, box: Box) -> str:
        ((x, y),) = box.pixels([self.place])
        fitting = [
            words for words in self.wordings if svg.width(words) + 4 <= self.room * box.width
        ]
        return svg.text(fitting[0], x, y + 4, text_anchor="middle") if fitting else ""


class Mark(Protocol):
    def draw(self, box: Box) -> str: ...


class LegendKey(NamedTuple):
    """One entry of a legend: its words, and the marks of its small sample."""

    words: str
    marks: tuple[Mark, ...]


def rectangle(left: float, right: float, bottom: float, top: float) -> list[Place]:
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def key(words: object, *marks: Mark | None) -> LegendKey:
    """Return the entry that shows a sample of each of these marks, other than None."""
    return LegendKey(str(words), tuple(_sample(mark) for mark in marks if mark))


def _sample(mark: Mark) -> Mark:
    if isinstance(mark, Lines):
        return mark._replace(lines=[[(0, 0.5), (1, 0.5)]])
    if isinstance(mark, Area):
        return mark._replace(rings=[rectangle(0, 1, 0, 1)])
    return mark._replace(places=[(0.5, 0.5)]) if isinstance(mark, Points) else mark
