"""The ROC curve of two classes, and where the model's own decisions lie on it."""

from __future__ import annotations

from ..analysis.operating import roc_curve
from ..analysis.performance import assess_rule
from ..decision.classifier import BayesClassifier
from ..inputs import Label
from .axis import Axis
from .figure import Figure, Panel
from .marks import GREY, Lines, Mark, Points, Style, key, styles
from .svg import rounded

_POINTS = 61  # enough to look smooth; a curve with fewer has only so many corners


def plot_roc(
    model: BayesClassifier,
    positive: Label,
    *,
    samples: int = 20_000,
    seed: int = 0,
    title: str = "",
) -> Figure:
    """Draw the hit rate against the false-alarm rate, and mark the model's own rates.

    A curve of few corners has a dot at each, since no threshold gives the rates between them.

    >>> from ..densities.normal import Normal
    >>> model = BayesClassifier("equal", {"noise": Normal(0, 1), "signal": Normal(2, 1)})
    >>> "the model, at (0.159, 0.841)" in plot_roc(model, "signal").svg
    True
    """
    points = roc_curve(model, positive, points=_POINTS, samples=samples, seed=seed)
    (negative,) = (label for label in model.classes if label != positive)
    x = Axis(f"false alarms: P(decide {positive} | {negative})", -0.03, 1.03)
    y = Axis(f"hits: P(decide {positive} | {positive})", -0.03, 1.03)
    places = [(x.place(point.false_alarm), y.place(point.hit)) for point in points]
    curve, own = styles(2)
    guessing = Lines([[places[0], places[-1]]], Style(GREY, own.dash), thickness=1)
    marks: list[Mark] = [Lines([places], curve), *[Points(places, curve)] * (len(places) < _POINTS)]
    keys = [key("likelihood-ratio tests", *marks), key("guessing", guessing)]
    if set(model.decisions) == set(model.classes):
        confusion = assess_rule(model, samples=samples, seed=seed).confusion
        false_alarm, hit = (confusion[truth][positive] for truth in (negative, positive))
        marks.append(Points([(x.place(false_alarm), y.place(hit))], own, size=1.6))
        words = f"the model, at ({rounded(false_alarm)}, {rounded(hit)})"
        keys.append(key(words, marks[-1]))
    uncertainty = rounded(max(point.uncertainty for point in points), 2)
    notes = [f"Sampled: rates are within {uncertainty}"] * (points[0].method == "Monte Carlo")
    return Figure((Panel(x, y, [guessing, *marks], keys, str(title), notes, square=True),))
