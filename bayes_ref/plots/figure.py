"""Figures: panels in rows, each with its title, axes and legend, on one white card."""

from __future__ import annotations

import html
import math
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..errors import BayesRefError
from ..inputs import checks
from ..storage.atomic import replacing
from . import svg
from .axis import Axis, Ticks
from .marks import GREY, INK, PAPER, Box, LegendKey, Mark

# The width of a plotting area, by the number of panels in a row.
_WIDTHS = {1: 480, 2: 350}
_NARROWEST = 230

# The rest are in pixels too.
_MARGIN = 14  # between the card's edge and the panels
_COLUMN_GAP, _ROW_GAP = 24, 8  # between panels
_OVERHANG = 16  # a heading or a legend may reach so far into the gap to the next column
_HEADING_LINE, _LEGEND_LINE = 16, 18  # heights, of which the legend's holds a sample too
_LONGEST_TICK, _LONGEST_KEY = 110, 300  # longer words are shortened
_SAMPLE, _SAMPLE_GAP = Box(26, 12), 6  # a legend's picture of a mark, and the space after it


@dataclass(frozen=True)
class Panel:
    """One pair of axes and what is drawn on them. ``notes`` stand under the title."""

    x: Axis
    y: Axis
    marks: Sequence[Mark]
    keys: Sequence[LegendKey]
    title: str
    notes: Sequence[str] = ()
    square: bool = False


@dataclass(frozen=True, repr=False)
class Figure:
    """What every plotting function returns. Jupyter shows it; ``save`` writes it.

    It has a white background and no script, style sheet, id or link, so it suits any HTML page.
    Names stay text, and a long one is cut, with a tooltip. The colours are Okabe and Ito's, with
    one of Paul Tol's.
    """

    _panels: tuple[Panel, ...]
    _columns: int = 1

    @cached_property
    def svg(self) -> str:
        """The figure as an SVG document, with no script, style sheet or link."""
        return _document(self._panels, self._columns)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the SVG document to a file, in UTF-8."""
        check_suffix(path)
        with replacing(path) as stream:
            stream.write(self.svg)

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return f"<Figure: {_name(self._panels)}>"


def side_by_side(figures: Iterable[Figure], *, columns: int = 3) -> Figure:
    """Return one figure with these in rows of ``columns``. If their legends agree, one serves."""
    panels: list[Panel] = []
    for figure in checks.sequence(figures, "figures"):
        if not isinstance(figure, Figure):
            raise BayesRefError(f"expected a Figure, got {checks.show(figure)}; plot it first")
        panels += figure._panels
    if not panels:
        raise BayesRefError("there are no figures to put side by side; give at least one")
    return Figure(tuple(panels), min(len(panels), checks.whole(columns, "columns", least=1)))


def check_suffix(path: str | os.PathLike[str]) -> None:
    """Refuse a name that promises another format."""
    if Path(path).suffix.lower() in (".png", ".jpg", ".jpeg", ".gif", ".pdf", ".eps", ".webp"):
        raise BayesRefError(f"figures are SVG, which {Path(path).name!r} is not; end it in .svg")


def _document(panels: Sequence[Panel], columns: int) -> str:
    width = _WIDTHS.get(columns, _NARROWEST)
    # Curves get an area about 0.6 as high as it is wide, and a little more if it is narrow.
    box = Box(width, width if any(p.square for p in panels) else round(60 + width * 0.46))
    # The y axis has its title and tick marks, and the longest label of any panel.
    left = 28 + max(_longest(panel.y.ticks(box.height, upright=True)[0]) for panel in panels)
    cell = math.ceil(left + width + _COLUMN_GAP)
    shared = all(panel.keys == panels[0].keys for panel in panels)
    parts, y = [], float(_MARGIN)
    for first in range(0, len(panels), columns):
        row = panels[first : first + columns]
        head = _HEADING_LINE * max(len(_heading(panel, width + _OVERHANG)) for panel in row) + 6
        heights = []
        for i, panel in enumerate(row):
            body, height = _panel(panel, box, head)
            if not shared:
                legend, depth = _legend(panel.keys, width + _OVERHANG)
                body, height = body + _moved(legend, 0, height), height + depth
            parts.append(_moved(body, _MARGIN + i * cell + left, y + head))
            heights.append(height)
        y += head + max(heights) + _ROW_GAP
    if shared:
        legend, depth = _legend(panels[0].keys, columns * cell - left)
        parts.append(_moved(legend, _MARGIN + left, y - _ROW_GAP))
        y += depth
    across, down = columns * cell + _MARGIN + 4, math.ceil(y)
    # An opaque card reads the same on any page, which an image has no way to ask about.
    card = svg.element("rect", width=across, height=down, rx=6, fill=PAPER)
    name = svg.element("title", html.escape(svg.printable(_name(panels)), quote=False))
    document = svg.element(
        "svg",
        "\n".join(["", name, card, *parts, ""]),
        xmlns="http://www.w3.org/2000/svg",
        width=across,
        height=down,
        viewBox=f"0 0 {across} {down}",
        role="img",
        direction="ltr",
        font_family=svg.FONT,
        font_size=svg.SIZE,
        fill=INK,
        stroke_linejoin="round",
    )
    return document + "\n"


def _panel(panel: Panel, box: Box, head: float) -> tuple[str, float]:
    """Return a panel with its plotting area's upper left at the origin, and how far it descends."""
    parts = [
        svg.text(words, 0, _HEADING_LINE * i + 12 - head, room=room, **look)
        for i, (words, room, look) in enumerate(_heading(panel, box.width + _OVERHANG))
    ]
    marks = "\n".join(mark.draw(box) for mark in panel.marks)
    parts.append(svg.element("svg", marks, width=box.width, height=box.height))  # which clips
    parts.append(svg.element("rect", width=box.width, height=box.height, fill="none", stroke=GREY))
    bottom, depth = _bottom_axis(panel.x, box)
    return "\n".join([*parts, _left_axis(panel.y, box), bottom]), depth


def _heading(panel: Panel, room: float) -> list[tuple[str, float, dict[str, str]]]:
    """Return each line with its room and its look. Bold letters are a tenth wider."""
    title = [(panel.title, room / 1.1, {"font_weight": "bold"})]
    texts = title + [(note, room, {"fill": GREY}) for note in panel.notes]
    return [(line, own, look) for text, own, look in texts for line in svg.wrapped(text, own)]


def _left_axis(axis: Axis, box: Box) -> str:
    ticks, title = axis.ticks(box.height, upright=True)
    ys = [(1 - place) * box.height for place, _ in ticks]
    labels = [svg.text(words, -7, y + 4, room=_LONGEST_TICK) for y, (_, words) in zip(ys, ticks)]
    return (
        svg.element("path", d=svg.path([(-4, y), (0, y)] for y in ys), stroke=GREY)
        + svg.element("g", "".join(labels), text_anchor="end")
        + _turned(
            title, -18 - _longest(ticks), box.height / 2, box.height + 30, text_anchor="middle"
        )
    )


def _bottom_axis(axis: Axis, box: Box) -> tuple[str, float]:
    ticks, title = axis.ticks(box.width)
    xs, y = [place * box.width for place, _ in ticks], box.height
    turn = axis.categories and _longest(ticks) + 4 > box.width / len(ticks)
    labels = [
        _turned(words, x + 4, y + 7, _LONGEST_TICK)
        if turn
        else svg.text(words, x, y + 17, room=_LONGEST_TICK)
        for x, (_, words) in zip(xs, ticks)
    ]
    foot = y + 23 + (_longest(ticks) if turn else 12)
    drawn = (
        svg.element("path", d=svg.path([(x, y), (x, y + 4)] for x in xs), stroke=GREY)
        + svg.element("g", "".join(labels), text_anchor="end" if turn else "middle")
        + svg.text(title, box.width / 2, foot, room=box.width, text_anchor="middle")
    )
    return drawn, foot + 12


def _legend(keys: Sequence[LegendKey], room: float) -> tuple[str, float]:
    """Return the entries, flowing in lines, and their height."""
    parts, x, y = [], 0.0, 0.0
    longest = min(room - _SAMPLE.width - _SAMPLE_GAP, _LONGEST_KEY)
    for words, marks in keys:
        length = _SAMPLE.width + _SAMPLE_GAP + min(svg.width(words), longest)
        if x and x + length > room:
            x, y = 0, y + _LEGEND_LINE
        sample = "".join(mark.draw(_SAMPLE) for mark in marks)
        label = svg.text(words, _SAMPLE.width + _SAMPLE_GAP, 10, room=longest)
        parts.append(_moved(sample + label, x, y))
        x += length + 14
    return "\n".join(parts), y + _LEGEND_LINE


def _longest(ticks: Ticks) -> float:
    return min(_LONGEST_TICK, max((svg.width(words) for _, words in ticks), default=0))


def _turned(words: str, x: float, y: float, room: float, **look: str) -> str:
    """Return text that reads upwards."""
    turn = f"translate({svg.number(x)} {svg.number(y)})rotate(-90)"
    return svg.text(words, 0, 0, room=room, **look, transform=turn)


def _moved(content: str, x: float, y: float) -> str:
    return svg.element("g", content, transform=f"translate({round(x)} {round(y)})")


def _name(panels: Sequence[Panel]) -> str:
    return "; ".join(panel.title for panel in panels if panel.title) or "untitled"
