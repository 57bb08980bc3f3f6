"""A classifier on a line: the joints Pᵢpᵢ(x), the error under them, and the decisions below."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from ..analysis.performance import assess_rule
from ..analysis.regions import decision_regions
from ..decision.classifier import BayesClassifier
from ..densities.common import all_gaussian
from ..densities.neighbor import NeighborLikelihood
from ..errors import BayesRefError
from ..inputs import Row
from ..numerics import calculus
from . import svg
from .curves import Curve, bars, caps, height_axis, height_name, line, sampled_axis
from .decisions import Decisions
from .extent import Range
from .figure import Panel
from .marks import GREY, INK, Area, LegendKey, Lines, Mark, Points, Style, Tag, rectangle
from .scatter import placed

_STRIP, _RUG = 0.095, 0.12  # shares of the height, for the decisions and for the rows
_SHADE = 0.55
_MOST_RUNS = 5  # whose thresholds fit in a line of notes
_POINT = 1e-14  # a run so short is a tie or an infinite density at one point, and no region


class _Run(NamedTuple):
    """A part of the axis with one decision."""

    decision: int
    left: float
    right: float


def joints_panel(
    decisions: Decisions,
    name: str,
    rows: Sequence[Row],
    truths: Sequence[int | None],
    x_range: Range,
    y_range: Range,
    title: str,
) -> Panel:
    """Return the picture in which the shaded areas add up to the probability of error."""
    model = decisions.model
    curves = [Curve(c, p, model.priors[c]) for c, p in zip(model.classes, model.class_densities)]
    x, places = sampled_axis(name, curves, rows, x_range)
    if all_gaussian(model.class_densities):  # no region is too thin to be found
        middles = (x.place(low / 2 + high / 2) for low, high, _ in decision_regions(model))
        places = sorted({*places, *(u for u in middles if 0 < u < 1)})
    runs = _runs(lambda u: decisions.at([x.value(u)]), places)
    edges = set() if x.categories else {run.left for run in runs[1:]}
    places = sorted({*places, *edges})
    votes = any(isinstance(p, NeighborLikelihood) for p in model.class_densities)
    heights = [curve.heights(x, places) for curve in curves]
    if votes:  # k-NN has no densities to draw
        evidence = [sum(column) or 1 for column in zip(*heights)]
        heights = [[h / p for h, p in zip(hs, evidence)] for hs in heights]
    points, notes = placed([] if x.categories else rows, [x])
    y_name = "posterior" if votes else f"prior × {height_name(x)}"
    # A pole at the edge of a density's support must not flatten everything else.
    regular = [[h for u, h in zip(places, hs) if u not in edges] for hs in heights]
    y = height_axis(y_name, regular, y_range, _STRIP + (_RUG if points else 0.01))
    shades: list[Mark] = []
    marks: list[Mark] = []
    keys = []
    normalised = all(p.is_normalised for p in model.class_densities)
    shaded = normalised and model.decides_classes
    for k, (hs, style) in enumerate(zip(heights, decisions.styles)):
        wrong = [run for run in runs if run.decision != k]
        inside = [[i for i, u in enumerate(places) if r.left <= u <= r.right] for r in wrong]
        if x.categories:
            boxes = bars(places, hs, y, k, len(curves))
            rings = [boxes[i] for part in inside for i in part]
            drawn: list[Mark] = [Area(boxes, style.colour, 0.1, style.colour), caps(boxes, style)]
        else:
            tops = [line([places[i] for i in part], [hs[i] for i in part], y) for part in inside]
            rings = [[(t[0][0], y.place(y.least)), *t, (t[-1][0], y.place(y.least))] for t in tops]
            drawn = [Lines([line(places, hs, y)], style, 1.8)]
        if shaded and rings:
            shades.append(Area(rings, style.colour, _SHADE))
        if own := [
            (u, _rug((k + 0.5) / len(curves))) for i, (u, _) in points.items() if truths[i] == k
        ]:
            drawn.append(Points(own, style))
        marks += drawn
        keys.append(decisions.class_key(k, *drawn))
    if unlabelled := [(u, _rug(v)) for i, (u, v) in points.items() if truths[i] is None]:
        marks.append(Points(unlabelled, Style(GREY)))
    keys += decisions.other_keys(run.decision for run in runs)
    if normalised:
        notes = [*_assessment(model), *notes]
    if shaded:
        halves = zip((rectangle(0, 0.5, 0, 1), rectangle(0.5, 1, 0, 1)), decisions.styles)
        keys.append(LegendKey("error", tuple(Area([half], s.colour, _SHADE) for half, s in halves)))
    if not x.categories and 1 < len(runs) <= _MOST_RUNS:
        ends = ", ".join(x.spell([float(x.value(run.left)) for run in runs[1:]]))
        notes.append(f"Threshold{'s' * (len(runs) > 2)} at {ends}")
        marks.append(Lines([[(r.left, 0), (r.left, 1)] for r in runs[1:]], Style(INK), 0.8))
    return Panel(x, y, [*shades, *_strip(decisions, runs), *marks], keys, title, notes)


def _runs(decide: Callable[[float], int], places: Sequence[float]) -> list[_Run]:
    """Return the parts of the axis with one decision each, leaving out single points."""
    wide = [_Run(k, a, b) for a, b, k in calculus.runs(decide, places, 0, 1) if b - a > _POINT]
    groups = [list(group) for _, group in groupby(wide, key=lambda run: run.decision)]
    return [group[0]._replace(right=group[-1].right) for group in groups]


def _strip(decisions: Decisions, runs: Sequence[_Run]) -> list[Mark]:
    """Return the band of decisions along the foot, each named where there is room."""
    marks: list[Mark] = []
    for k in sorted({run.decision for run in runs}):
        own = [run for run in runs if run.decision == k]
        marks.append(decisions.area(k, [rectangle(r.left, r.right, 0, _STRIP) for r in own]))
        wordings = (f"decide {decisions.names[k]}", decisions.names[k])
        marks += [
            Tag(wordings, ((r.left + r.right) / 2, _STRIP / 2), r.right - r.left) for r in own
        ]
    return marks


def _rug(v: float) -> float:
    return _STRIP + _RUG * (0.9 - 0.8 * v)


def _assessment(model: BayesClassifier) -> list[str]:
    try:
        found = assess_rule(model)
    except BayesRefError:  # a density of the user's own may not integrate; the curves still serve
        return []
    if not model.decides_classes:
        return [f"Risk = {svg.rounded(found.risk.value)}"]
    risk = f", risk = {svg.rounded(found.risk.value)}" if model.loss else ""
    counted = " with rejections" if model.decisions != model.classes else ""
    return [f"P(error) = {svg.rounded(found.error.value)}{counted}{risk}"]
