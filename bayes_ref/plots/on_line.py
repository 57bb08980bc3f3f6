"""A classifier on a line: the joints Pᵢpᵢ(x), the error under them, and the decisions below."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..analysis.performance import assess_rule
from ..analysis.regions import decision_regions, merged
from ..decision.classifier import BayesClassifier
from ..densities.common import all_gaussian
from ..densities.neighbor import NeighborLikelihood
from ..errors import BayesRefError
from ..inputs import Row
from ..numerics import calculus
from . import svg
from .axis import Axis
from .curves import Curve, bars, curve_marks, height_axis, height_name, line, sampled_axis
from .decisions import Decisions
from .extent import Range
from .figure import Figure, Panel
from .marks import INK, Area, LegendKey, Lines, Mark, Style, Tag, rectangle, styles
from .scatter import placed

_STRIP, _RUG = 0.095, 0.12  # shares of the height, for the decisions and for the rows
_SHADE = 0.55  # the opacity of the errors' areas
_MOST_RUNS = 5  # whose thresholds fit in a line of notes
_POINT = 1e-14  # a run so short is a tie or an infinite density at one point, and no region

_Run = tuple[float, float, int]  # the left and right ends of a part of the axis, and its decision


def joints_figure(
    decisions: Decisions,
    name: str,
    rows: Sequence[Row],
    truths: Sequence[int],
    x_range: Range,
    y_range: Range,
    title: str,
) -> Figure:
    """Return the picture in which the shaded areas add up to the probability of error."""
    model = decisions.model
    curves = [Curve(c, p, model.priors[c]) for c, p in zip(model.classes, model.class_densities)]
    x, places = sampled_axis(name, curves, rows, x_range)
    if all_gaussian(model.class_densities):  # no region is too thin to be found
        middles = (x.place(low / 2 + high / 2) for low, high, _ in decision_regions(model))
        places = sorted({*places, *(u for u in middles if 0 < u < 1)})
    found = calculus.runs(lambda u: decisions.at([x.value(u)]), places, 0, 1)
    runs = merged((left, right, k) for left, right, k in found if right - left > _POINT)
    edges = [] if x.categories else [left for left, _, _ in runs[1:]]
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
    y = height_axis(y_name, regular, y_range, foot=_STRIP + (_RUG if points else 0.01))
    M = decisions.class_count  # each has its own level in the rug, and unlabelled rows scatter
    levels = {i: (truths[i] + 0.5) / M if truths[i] < M else v for i, (_, v) in points.items()}
    rug = {i: (u, _STRIP + _RUG * (0.9 - 0.8 * levels[i])) for i, (u, _) in points.items()}
    dots = decisions.points(rug, truths)
    drawn = curve_marks(x, y, places, heights, opacity=0.1)
    samples = [[*own, dots.get(k)] for k, own in enumerate(drawn)]
    marks = _strip(decisions, runs) + [mark for own in samples for mark in own if mark]
    marks += [dots[M]] if M in dots else []
    keys = decisions.legend(samples, (k for _, _, k in runs))
    if all(p.is_normalised for p in model.class_densities):
        notes = [*_assessment(model), *notes]
        if model.decides_classes:
            marks = [*_errors(x, y, places, heights, runs), *marks]
            halves = zip((rectangle(0, 0.5, 0, 1), rectangle(0.5, 1, 0, 1)), decisions.styles)
            keys.append(LegendKey("error", tuple(Area([h], s.colour, _SHADE) for h, s in halves)))
    if 0 < len(edges) < _MOST_RUNS:
        ends = ", ".join(x.spell([float(x.value(u)) for u in edges]))
        notes.append(f"Threshold{'s' * (len(edges) > 1)} at {ends}")
        marks.append(Lines([[(u, 0), (u, 1)] for u in edges], Style(INK), thickness=0.8))
    return Figure((Panel(x, y, marks, keys, title, notes),))


def _errors(
    x: Axis, y: Axis, places: list[float], heights: list[list[float]], runs: Sequence[_Run]
) -> Iterator[Area]:
    """Yield the area under each class's joint, where that class is not the decision."""
    for k, (hs, style) in enumerate(zip(heights, styles(len(heights)))):
        wrong = [(left, right) for left, right, decision in runs if decision != k]
        inside = [[i for i, u in enumerate(places) if left <= u <= right] for left, right in wrong]
        if x.categories:
            boxes = bars(places, hs, y, k, len(heights))
            rings = [boxes[i] for part in inside for i in part]
        else:
            tops = [line([places[i] for i in part], [hs[i] for i in part], y) for part in inside]
            rings = [[(t[0][0], y.place(y.least)), *t, (t[-1][0], y.place(y.least))] for t in tops]
        if rings:
            yield Area(rings, style.colour, _SHADE)


def _strip(decisions: Decisions, runs: Sequence[_Run]) -> list[Mark]:
    """Return the band of decisions along the foot, each named where there is room."""
    marks: list[Mark] = []
    for k in sorted({k for _, _, k in runs}):
        own = [(left, right) for left, right, decision in runs if decision == k]
        marks.append(decisions.area(k, [rectangle(left, right, 0, _STRIP) for left, right in own]))
        wordings = (f"decide {decisions.names[k]}", decisions.names[k])
        marks += [Tag(wordings, ((a + b) / 2, _STRIP / 2), b - a) for a, b in own]
    return marks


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
