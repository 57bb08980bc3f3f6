"""A classifier's decisions as numbers, with a look for each."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence

from ..analysis.regions import discriminants_on_line
from ..decision.classifier import BayesClassifier
from ..densities.landmarks import common_landmarks
from ..errors import ImpossiblePointError
from ..inputs import Cell
from .marks import GREY, PAPER, Area, LegendKey, Mark, Points, Style, key, styles
from .svg import Place


class Decisions:
    """Numbers the classes, then added decisions such as "reject", and last impossible points."""

    def __init__(self, model: BayesClassifier) -> None:
        self.model = model
        self.labels = list(dict.fromkeys([*model.classes, *model.decisions]))
        self.names = [*map(str, self.labels), "no class is possible"]
        self.class_count, self.impossible = len(model.classes), len(self.labels)
        self.styles = styles(self.impossible)

    def at(self, x: Sequence[Cell]) -> int:
        try:
            return self.labels.index(self.model.decide(x))
        except ImpossiblePointError:
            return self.impossible
        except (ArithmeticError, ValueError):
            model, value = self.model, x[0]
            if len(x) == 1 and isinstance(value, float) and common_landmarks(model.class_densities):
                g = discriminants_on_line(model, value)  # at a pole, or outside a formula's domain
                return self.labels.index(model.best_decisions(g)[0]) if g else self.impossible
            if not model.ignored and any(p.log_pdf(x) == math.inf for p in model.class_densities):
                return self.impossible  # a single point, which likewise has no posterior
            raise

    def area(self, k: int, rings: Sequence[Sequence[Place]]) -> Area:
        """Return decision k's region. Beside the classes' regions, the first added one is grey."""
        if k == self.impossible:
            return Area(rings, PAPER, opacity=1, outline=GREY)
        if k == self.class_count and self.model.decides_classes:
            return Area(rings, GREY, opacity=0.42, outline=GREY)
        return Area(rings, self.styles[k].colour, opacity=0.22, outline=GREY)

    def points(
        self, places: Mapping[int, Place], owners: Sequence[int] | Mapping[int, int]
    ) -> dict[int, Points]:
        """Return each class's rows, if it has any. Those of no class come next, in grey."""
        looks = [*self.styles[: self.class_count], Style(GREY)]
        return {
            k: Points(own, style)
            for k, style in enumerate(looks)
            if (own := [place for i, place in places.items() if owners[i] == k])
        }

    def legend(
        self, samples: Iterable[Iterable[Mark | None]], seen: Iterable[int]
    ) -> list[LegendKey]:
        """Return keys to the classes, to added decisions, and to impossible points if any are seen.

        A class shows its ``samples``, and a region if it is also a decision.
        """
        others = sorted({*range(self.class_count, self.impossible), *({*seen} & {self.impossible})})
        keys = [
            key(self.names[k], self.area(k, []) if self.model.decides_classes else None, *marks)
            for k, marks in enumerate(samples)
        ]
        return keys + [key(self.names[k], self.area(k, [])) for k in others]
