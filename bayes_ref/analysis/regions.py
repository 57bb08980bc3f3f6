"""The regions Rᵢ into which a decision rule cuts a line, or the likelihood ratio's axis."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import combinations, groupby
from typing import NamedTuple

from ..decision.classifier import BayesClassifier
from ..decision.rule import minimum_error
from ..densities.base import Density
from ..densities.common import all_gaussian
from ..densities.joints import is_possible
from ..densities.landmarks import common_landmarks, log_pdf_on_line
from ..errors import BayesRefError, ImpossiblePointError
from ..inputs import Label
from ..numerics.arithmetic import Floats, log, real
from ..numerics.calculus import (
    MANY_ROUNDINGS,
    POLE_SLOPE,
    Answer,
    Function,
    ladder,
    peak,
    refined,
    runs,
)
from ..numerics.precision import precise
from .domain import without_ignored
from .rules import Rule, answer, as_seen_by, checked_rule

Flank = tuple[float, float]  # a pole, and the nearest probe on one side of it

_FARTHEST = sys.float_info.max
FLAT = 1e-13  # a log ratio that changes by less between probes may only be rounding
_BEYOND_THRESHOLDS = 1e4  # no ratio of floats' losses and priors has so large a logarithm
_BESIDE_ZERO = 1e-200  # a probe this near a pole at 0 still has a finite density
# Beside a pole, ln p rises equally in successive halvings. Rises in these ratios count as equal.
_LEAST_RATIO, _MOST_RATIO = 1 / 1.2, 1.25
_PROBES = 16  # between two landmarks, which are about σ apart
_REACH = 2**40  # how many spans of the landmarks the search goes out: about 1e14 σ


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

    >>> from ..densities.normal import Normal
    >>> model = BayesClassifier("equal", {1: Normal(0, 1), 2: Normal(0, 4)})
    >>> [(round(region.high, 5), region.decision) for region in decision_regions(model)]
    [(-1.35956, 2), (1.35956, 1), (inf, 2)]
    """
    model = as_seen_by(rule, model)
    rule, model = checked_rule(model, rule), without_ignored(model)
    if not common_landmarks(model.class_densities):
        raise BayesRefError("regions need densities of one continuous feature; use assess_rule")
    return Partition(model, rule).regions


def ratio_regions(model: BayesClassifier) -> list[Region]:
    """Return the intervals of ln(p₁/p₂) in which a model of two classes gives one answer.

    Decisions i and j have equal risks at the ratio P₂(λ₂ᵢ − λ₂ⱼ) / (P₁(λ₁ⱼ − λ₁ᵢ)), which is
    ``likelihood_ratio_threshold`` for any two decisions.
    """
    (P1, P2), (first, second) = model.priors.values(), model.loss_matrix
    with precise():  # for its range: a difference of losses may overflow a float
        fractions = [
            (P2 * (real(second[i]) - second[j]), P1 * (real(first[j]) - first[i]))
            for i, j in combinations(range(len(first)), 2)
        ]
        logs = [log(a / b) for a, b in fractions if a * b > 0]
    ends = [-math.inf, *sorted(set(map(real, logs))), math.inf]

    def decision(low: float, high: float) -> Label:
        inside = (max(low, -_BEYOND_THRESHOLDS) + min(high, _BEYOND_THRESHOLDS)) / 2
        return model.best_decisions([inside + log(P1), log(P2)])[0]

    return [Region(*run) for run in merged((a, b, decision(a, b)) for a, b in zip(ends, ends[1:]))]


def merged(intervals: Iterable[tuple[float, float, Answer]]) -> list[tuple[float, float, Answer]]:
    """Join the neighbours that have one answer, among rising intervals (low, high, answer)."""
    groups = [list(group) for _, group in groupby(intervals, key=lambda interval: interval[2])]
    return [(group[0][0], group[-1][1], group[0][2]) for group in groups]


class Partition:
    """The ``regions`` of a rule, or of the model's own decisions, for classes with landmarks.

    The line is probed, and each change of answer is narrowed down to neighbouring floats. Floats
    cannot probe right up to the ``poles``, nor all the way out: ``unknown`` holds the intervals
    there in which the answer might yet change. ``select`` may drop probes that would show nothing.

    A rule only gives answers. The model also has a score for each decision, which shows where a
    rival is gaining on the winner, and so where else to probe.
    """

    def __init__(
        self,
        model: BayesClassifier,
        rule: Rule | None,
        select: Callable[[list[float]], list[float]] = list,
    ) -> None:
        self.model, self.rule = model, rule
        self._scores = cache(self._scores_at)
        marks = common_landmarks(model.class_densities)
        flanks = _flanks_of_poles(model.class_densities, marks)
        # A pole has no posterior, so a point just to its right answers for it.
        self.poles = {x: x + abs(near - x) for x, near in flanks}
        probes = sorted(
            {*filter(math.isfinite, refined(marks, _PROBES)), *(near for _, near in flanks)}
        )
        if rule is not None:  # beyond the mass, it may be undefined
            self.unknown = [(-math.inf, probes[0]), (probes[-1], math.inf)]
        else:
            probes = sorted({*probes, *_far_probes(marks)})
            self.unknown = self._where_rivals_gain(probes, flanks)
            probes = self._without_tied_tail(select(probes))  # on the right
            probes = self._without_tied_tail(probes[::-1])[::-1]  # and on the left
            probes = sorted({*probes, *self._closest_calls(probes)})
        self.regions = [Region(*run) for run in runs(self._decide, probes, -math.inf, math.inf)]

    def _decide(self, x: float) -> Label | None:
        if self.rule is not None:
            return answer(self.model, self.rule, self.poles.get(x, x))
        scores = self._scores(x)
        return self.model.decisions[minimum_error(scores)[0]] if scores else None

    def _scores_at(self, x: float) -> Floats:
        """Return each decision's score, or none where no class is possible."""
        g = discriminants_on_line(self.model, self.poles.get(x, x))
        return self.model.decision_scores(g) if g else []

    def _leads(self, x: float) -> list[Function]:
        """Return each decision's lead over the one that wins at x, as a function on the line."""

        def lead(rival: int, best: int, y: float) -> float:
            return there[rival] - there[best] if (there := self._scores(y)) else 0.0

        scores = self._scores(x)
        return [partial(lead, rival, scores.index(max(scores))) for rival in range(len(scores))]

    def _rounding(self, x: float) -> float:
        """Return the lead that rounding could explain. Gaussians' leads outgrow it far out."""
        densities = [] if all_gaussian(self.model.class_densities) else self.model.class_densities
        size = abs(max((log_pdf_on_line(p, x) for p in densities), default=0))
        return MANY_ROUNDINGS * max(size, 64)  # a small ln p may be what is left of larger terms

    def _where_rivals_gain(
        self, probes: Floats, flanks: Sequence[Flank]
    ) -> list[tuple[float, float]]:
        """Return the unprobed gaps, at a pole or an end, toward which a rival is still gaining."""
        # Each is a limit, the last probe on the way to it, and the one before.
        approaches = [(pole, near, near + (near - pole)) for pole, near in flanks]
        approaches += [(-math.inf, probes[0], probes[1]), (math.inf, probes[-1], probes[-2])]
        return [
            (min(limit, last), max(limit, last))
            for limit, last, before in approaches
            if any(lead(last) - lead(before) > self._rounding(last) for lead in self._leads(last))
        ]

    def _without_tied_tail(self, probes: list[float]) -> list[float]:
        """Drop the last probes while they only tie with the winner before them.

        Tails that approach each other end in a tie by rounding, which is no change of decision.
        """

        def winners(x: float) -> set[int | None]:
            scores, rounding = self._scores(x), self._rounding(x)
            top = max(scores, default=0)
            return {i for i, s in enumerate(scores) if s == top or top - s <= rounding} or {None}

        count, tied = len(probes), winners(probes[-1])
        while count > 1 and len(tied) > 1 and (common := tied & winners(probes[count - 2])):
            count, tied = count - 1, common
        return probes[:count]

    def _closest_calls(self, probes: Sequence[float]) -> Iterator[float]:
        """Yield each point where a rival comes closest to winning: a thin region would be there."""
        for before, x, after in zip(probes, probes[1:], probes[2:]):
            for lead in self._leads(x):
                a, b, c = lead(before), lead(x), lead(after)
                if b >= max(a, c) and b - min(a, c) > max(-b, FLAT):  # it may reach 0 in between
                    yield peak(lead, before, after)


def _far_probes(marks: Floats) -> list[float]:
    """Return points ever farther beyond the landmarks, where one tail may yet overtake another."""
    span = min(marks[-1] - marks[0], _FARTHEST) or math.ulp(marks[0])
    reach = span * _REACH
    low, high = max(marks[0] - reach, -_FARTHEST), min(marks[-1] + reach, _FARTHEST)
    return ladder(marks[0], span, low, high)


def _flanks_of_poles(densities: Sequence[Density], marks: Floats) -> list[Flank]:
    """Return each landmark that is a pole, with the nearest probe on each side that rises to it."""
    # ``_has_pole`` looks four gaps out, and so stays in its own half of the way to the next mark.
    gap = min([_BESIDE_ZERO, *((b - a) / 8 for a, b in zip(marks, marks[1:]))])
    flanks = [(x, x + side * max(math.ulp(x), gap)) for x in marks for side in (-1, 1)]
    return [(x, near) for x, near in flanks if any(_has_pole(p, x, near) for p in densities)]


def _has_pole(p: Density, x: float, near: float) -> bool:
    """Tell whether a density grows by the same factor each time the distance to x halves."""
    a, b, c = (log_pdf_on_line(p, x + k * (near - x)) for k in (1, 2, 4))
    return a - b > POLE_SLOPE and _LEAST_RATIO < (b - c) / (a - b) < _MOST_RATIO


def discriminants_on_line(model: BayesClassifier, x: float) -> Floats:
    """Return each gᵢ(x), or none where there is no posterior.

    A class whose formula is not made for x, as a log-normal is not for x < 0, has no mass there.
    """
    try:
        return model.discriminants_of((real(x),))
    except ImpossiblePointError:
        return []
    except (ArithmeticError, ValueError, TypeError, LookupError):
        logs = [min(log_pdf_on_line(p, x), _FARTHEST) for p in model.class_densities]
        g = [log_p + log(P) for log_p, P in zip(logs, model.priors.values())]
        return g if is_possible(g) else []
