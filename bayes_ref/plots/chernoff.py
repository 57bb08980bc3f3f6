"""The Chernoff bound as a function of β, above the true error."""

from __future__ import annotations

import math

from ..analysis.bounds import chernoff_bound, chernoff_exponent
from ..analysis.domain import analysable
from ..analysis.error import bayes_error
from ..decision.classifier import BayesClassifier
from ..errors import BayesRefError
from ..numerics.calculus import grid
from .axis import Axis
from .curves import line
from .figure import Figure, Panel
from .marks import INK, Lines, Mark, Points, Style, key, styles
from .svg import rounded

_LEAST_POWER = -300  # of ten, for a float that still has all its digits
_LEAST_DECADES = 0.8  # that the y axis spans, so that even a flat curve has a few ticks beside it


def plot_chernoff(model: BayesClassifier, *, title: str = "") -> Figure:
    """Draw P₁^β P₂^(1−β) e^(−k(β)) for two classes, its minimum, its value at ½, and P⋆.

    >>> from ..densities.normal import Normal
    >>> model = BayesClassifier([0.8, 0.2], {1: Normal(0, 1), 2: Normal(3, 4)})
    >>> "Chernoff 0.1522, at β = 0.174" in plot_chernoff(model).svg
    True
    """
    model = analysable(model)
    if len(model.classes) != 2 or not all(model.priors.values()):
        raise BayesRefError(
            "the Chernoff curve is for two classes, both with a prior above zero; "
            "build a BayesClassifier from two of the densities"
        )
    (P1, P2), (p1, p2) = model.priors.values(), model.class_densities

    def log_bound(beta: float) -> float:
        """In logarithms to base 10, since the bound itself may be below the least float."""
        k = float(chernoff_exponent(p1, p2, beta))
        return beta * math.log10(P1) + (1 - beta) * math.log10(P2) - k / math.log(10)

    best = float(chernoff_bound(model).beta or 0)
    betas = sorted({best, *grid(0, 1, 100)})
    logs = list(map(log_bound, betas))
    if -math.inf in logs:
        raise BayesRefError("the classes never overlap, so every bound is 0; there is no curve")
    error = float(bayes_error(model).value)
    low, high = min(*logs, math.log10(error) if error else 0), max(logs)
    margin = max((high - low) / 15, (_LEAST_DECADES - (high - low)) / 2)
    x = Axis("β", -0.03, 1.03)  # the minimum may lie at an end, and its marker needs room
    y = Axis("probability of error", low - margin, high + margin, logarithmic=True)
    curve, least, half = styles(3)
    marks: list[Mark] = [Lines([line(list(map(x.place, betas)), logs, y)], curve)]
    keys = [key("bound at β", marks[0])]
    if error:
        level = y.place(math.log10(error))
        marks.append(Lines([[(0, level), (1, level)]], Style(INK, least.dash), thickness=1.3))
    keys.append(key(f"Bayes error {rounded(error, 4) if error else 'below 1e−323'}", *marks[1:]))
    # The first marker is the larger, so that both show when the best β is ½.
    for name, beta, style, size in (
        ("Bhattacharyya", 0.5, half, 2.2),
        ("Chernoff", best, least, 1.2),
    ):
        height = log_bound(beta)
        marks.append(Points([(x.place(beta), y.place(height))], style, size))
        keys.append(key(f"{name} {_from_logarithm(height)}, at β = {round(beta, 3):g}", marks[-1]))
    return Figure((Panel(x, y, marks, keys, str(title)),))


def _from_logarithm(power: float) -> str:
    if power > _LEAST_POWER:
        return rounded(10**power, 4)
    return f"{10 ** (power % 1):.2g}e−{-math.floor(power)}"
