"""The likelihood ratio of two classes, which alone settles a decision under any priors and loss."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, partial

from ..decision.classifier import BayesClassifier
from ..densities.base import Density, Row, bare
from ..densities.common import all_gaussian
from ..densities.landmarks import common_landmarks, landmarks, mass
from ..errors import BayesRefError
from ..inputs import Label
from ..numerics.calculus import Estimate
from .domain import SUM_ROUNDING, analysable, check_comparable, draws, tabulate
from .gaussian_pair import GaussianPair
from .performance import Confusion, Mass, Method, between_thresholds, two_gaussians
from .regions import FLAT, Partition, discriminants_on_line, ratio_regions
from .rules import answer

_TIE = 1e-11  # rounding may put a log ratio so near a threshold on either side of it
_STANDARD_ERRORS = 4


class LikelihoodRatio:
    """How ln(p₁/p₂) is distributed in each class, kept for trying many thresholds.

    Discrete outcomes, or else ``samples`` draws of each class, are sorted by their ratio once.
    """

    def __init__(self, model: BayesClassifier, samples: int, seed: int) -> None:
        model = analysable(model)
        if len(model.classes) != 2:
            raise BayesRefError(
                f"operating points are for two classes, not {len(model.classes)}; build a "
                "BayesClassifier from two of the densities, or join the others in a Mixture"
            )
        drawn = draws(model.class_densities, samples, seed)
        check_comparable(densities := model.class_densities)
        self._densities = dict(zip(model.classes, densities))  # these remember their landmarks
        even = BayesClassifier("equal", self._densities)
        self._draws, self._missed = 0, [0.0, 0.0]
        # Each entry is a log ratio, its row, and the row's mass in each class.
        entries: list[tuple[float, Row, float, float]] = []
        if table := tabulate(densities):
            self._missed = list(table.missed)
            entries = [
                (float(a - b), x, math.exp(a), math.exp(b))
                for x, a, b in zip(table.rows, table.logs[0], table.logs[1])
                if max(a, b) > -math.inf
            ]
        elif not (all_gaussian(densities) or common_landmarks(densities)):
            self._draws = n = int(samples)
            entries = [
                (_log_ratio(even.discriminants_of(x)), x, (1 - k) / n, k / n)
                for k, xs in enumerate(drawn)
                for x in map(even.read, xs)
            ]
        entries.sort(key=lambda entry: entry[0])
        self._ratios, self._rows = [e[0] for e in entries], [e[1] for e in entries]
        self._masses = [e[2] for e in entries], [e[3] for e in entries]
        self._pair_of = cache(GaussianPair)
        self._intervals = list(map(_remembering_mass, densities))
        self._at = cache(lambda x: _log_ratio(discriminants_on_line(even, x)))

    def confusion(self, model: BayesClassifier) -> tuple[Confusion, Method]:
        """Return each ∫_Rᵢ pₖ(x) dx and the method, for these classes with any priors and loss."""
        model = BayesClassifier(model.priors, self._densities, model.loss)
        if self._rows:
            return self._counted(model), "Monte Carlo" if self._draws else "sum"
        if found := two_gaussians(model, self._pair_of):
            return found
        partition = Partition(model, None, select=partial(self._probes_near_changes, model))
        return between_thresholds(partition, self._intervals), "thresholds"

    def _counted(self, model: BayesClassifier) -> Confusion:
        """Add up runs of the sorted rows. The model itself decides those at a threshold."""
        runs: dict[Label | None, list[slice]] = {decision: [] for decision in model.decisions}
        start = 0
        for _, high, decision in ratio_regions(model):
            ends = [bisect_left(self._ratios, high + side, start) for side in (-_TIE, _TIE)]
            near, far = ends if high < math.inf else [len(self._rows)] * 2
            runs[decision].append(slice(start, near))
            for n in range(near, far):
                runs[answer(model, None, bare(self._rows[n]))].append(slice(n, n + 1))
            start = far
        return [
            [self._estimate([math.fsum(masses[s]) for s in own], missed) for own in runs.values()]
            for masses, missed in zip(self._masses, self._missed)
        ]

    def _estimate(self, parts: Sequence[float], missed: float) -> Estimate:
        """Return a chance. From draws its uncertainty covers Wilson's interval, rare events too."""
        P, n, z = min(math.fsum(parts), 1.0), self._draws, _STANDARD_ERRORS
        return Estimate(
            P, z * math.sqrt(P * (1 - P) / n) + z * z / n if n else SUM_ROUNDING * P + missed
        )

    def _probes_near_changes(self, model: BayesClassifier, probes: list[float]) -> list[float]:
        """Return the ends, and the probes around each place where the ratio turns or crosses."""
        thresholds = [float(region.high) for region in ratio_regions(model)]
        ratios = list(map(self._at, probes))
        sides = [bisect_left(thresholds, r) if r == r else None for r in ratios]
        kept = {*probes[:2], *probes[-2:]}
        for i, (a, b, c) in enumerate(zip(ratios, ratios[1:], ratios[2:])):
            turns = not (a < b < c or a > b > c) and abs(a - b) + abs(b - c) > FLAT
            if turns or sides[i] != sides[i + 1]:
                kept.update(probes[i : i + 3])
        return sorted(kept)


def _remembering_mass(p: Density) -> Mass:
    """Return the mass of an interval, integrating each stretch between landmarks only once."""
    stretch = cache(partial(mass, p))

    def by_stretches(low: float, high: float) -> Estimate:
        ends = [low, *(x for x in landmarks(p) if low < x < high), high]
        return Estimate(*map(math.fsum, zip(*map(stretch, ends, ends[1:]))))

    return by_stretches


def _log_ratio(g: Sequence[float]) -> float:
    """Return ln(p₁/p₂) from the discriminants at equal priors, or NaN if there are none."""
    return float(g[0] - g[1]) if g else math.nan
