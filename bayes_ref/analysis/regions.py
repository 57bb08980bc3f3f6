"""The regions Rᵢ into which a decision rule cuts a line."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..decision.classifier import BayesClassifier, checked_model
from ..errors import BayesRefError, ImpossiblePointError
from ..inputs import Point, checks
from ..inputs.checks import Label
from ..numerics.calculus import bisect, grid, ladder, peak
from .curve import Curve
from .line import Pieces, all_pieces, landmarks

Rule = Callable[..., Label]


class Region(NamedTuple):
    """The interval [low, high) and its ``decision``, which is None where no class is possible."""

    low: float
    high: float
    decision: Label | None


def decision_regions(model: BayesClassifier, rule: Rule | None = None) -> list[Region]:
    """Return the intervals in which the model, or any other ``rule(x)``, gives one answer.

    A class may have several. The search reaches about 1e14 standard deviations out. Your own rule
    is probed only where there is mass, about 16 times per standard deviation, so a thinner
    region with the same answer on both sides may be missed.

    Lecture: disconnected-regions, two-gaussian-thresholds

    >>> from ..densities.normal import Normal
    >>> model = BayesClassifier("equal", {1: Normal(0, 1), 2: Normal(0, 4)})
    >>> [(round(region.high, 5), region.decision) for region in decision_regions(model)]
    [(-1.35956, 2), (1.35956, 1), (inf, 2)]
    """
    model = described(model)
    if not (densities := all_pieces(model.class_densities)):
        raise BayesRefError("regions need densities of one continuous feature; use assess_rule")
    return regions(model, densities, rule)


def described(model: BayesClassifier) -> BayesClassifier:
    """Return the model as a function of the columns that its densities describe."""
    checked_model(model)
    return BayesClassifier(model.priors, model.densities, model.loss) if model.ignored else model


def answer(model: BayesClassifier, rule: Rule | None, x: Point) -> Label | None:
    """Return the rule's decision, or the model's own, or None at an impossible point."""
    try:
        if rule is None:
            return model.decide(x)
        decision = checks.plain(rule(x))
    except ImpossiblePointError:
        return None
    if decision not in model.decisions:
        raise BayesRefError(
            f"the rule answered {checks.show(decision)} at {checks.show(x)}; it must answer one of "
            f"{list(model.decisions)}, or the loss must add that decision"
        )
    return model.decisions[model.decisions.index(decision)]


def regions(model: BayesClassifier, densities: Sequence[Pieces], rule: Rule | None) -> list[Region]:
    """Probe the line, and narrow each change of answer down to neighbouring floats."""

    def decide(x: float) -> Label | None:
        return answer(model, rule, x)

    marks = landmarks(densities)
    probes = sorted({*marks, *(x for a, b in zip(marks, marks[1:]) for x in grid(a, b, 16))})
    span = marks[-1] - marks[0] or math.ulp(marks[0])
    # Beyond the mass, users' functions may be undefined.
    if rule is None and not any(isinstance(p, Curve) for own in densities for _, p in own):
        reach = span * 2**40
        probes = sorted({*probes, *ladder(marks[0], span, marks[0] - reach, marks[-1] + reach)})
    if rule is None:
        probes = sorted({*probes, *_closest_calls(model, probes)})
    found, low, here, current = [], -math.inf, probes[0], decide(probes[0])
    for probe in probes[1:]:
        wanted = decide(probe)
        for _ in range(1000):
            if wanted == current:
                break
            here = bisect(lambda x: decide(x) == current, here, probe)[1]  # noqa: B023
            found.append(Region(low, here, current))
            low, current = here, decide(here)
        else:
            raise BayesRefError(f"the answer keeps changing near {here}; is the rule random?")
        here = probe
    return [*found, Region(low, math.inf, current)]


def _closest_calls(model: BayesClassifier, probes: Sequence[float]) -> Iterator[float]:
    """Yield each point where a rival comes closest to winning: a thin region would be there."""

    def scores(x: float) -> Sequence[float]:
        try:
            g = model.discriminants_of(model.read(x))
        except ImpossiblePointError:
            return [0.0] * len(model.decisions)
        return model.decision_scores(g)

    table = list(map(scores, probes))
    for k, (before, at, after) in enumerate(zip(table, table[1:], table[2:])):
        best = at.index(max(at))
        for rival in range(len(at)):
            a, b, c = (row[rival] - row[best] for row in (before, at, after))
            if b >= max(a, c) and b - min(a, c) > max(-b, 1e-14):  # it may reach 0 in between

                def lead(x: float, rival: int = rival, best: int = best) -> float:
                    row = scores(x)
                    return row[rival] - row[best]

                yield peak(lead, probes[k], probes[k + 2], steps=2, rounds=60)
