"""The distribution of one feature with a few named values."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from .. import inputs
from ..errors import BayesRefError
from ..inputs import Label, checks
from ..numerics.arithmetic import Floats, log
from .base import ANY_VALUE, Density, Outcomes, Row, random_source
from .counts import smoothed, tally
from .frozen import FrozenDict


@dataclass(frozen=True, init=False)
class Categorical(Density):
    """One probability for each value. Any other value has probability zero.

    >>> Categorical.fit(["a", "a", "b"], smoothing=1)
    Categorical(probabilities={'a': 0.6, 'b': 0.4})
    """

    probabilities: Mapping[Label, float]

    def __init__(self, probabilities: Mapping[checks.AnyLabel, float]) -> None:
        given = checks.mapping(probabilities, "probabilities")
        values = checks.in_order(map(category, given))
        ps = checks.probabilities([given[value] for value in values], "the probabilities")
        self.set_fields(probabilities=FrozenDict(zip(values, ps)))

    def log_density(self, x: Row) -> float:
        return log(self.probabilities.get(x[0], 0) if x[0] is not None else 0)

    @classmethod
    def fit(
        cls,
        data: inputs.Table,
        *,
        weights: inputs.Weights = None,
        smoothing: float = 0,
        categories: Iterable[Label] | None = None,
    ) -> Categorical:
        """Estimate θ̂ⱼ = (nⱼ + α)/(N + αJ), over the J values seen or declared."""
        xs, ws = inputs.weighted(inputs.column(data, category), weights)
        values = categories_of(xs, categories)
        theta = smoothed(list(tally(xs, ws, values).values()), smoothing)
        return cls.with_parameters_of(Categorical(dict(zip(values, theta))))

    def sample(self, rng: Random) -> Label:
        return random_source(rng).choices(
            list(self.probabilities), list(self.probabilities.values())
        )[0]

    def refit(self, rows: Sequence[Row], weights: Floats, ridge: Floats) -> Categorical:
        return self.fit(rows, weights=weights, categories=list(self.probabilities))

    @property
    def outcomes(self) -> Outcomes:
        return [list(self.probabilities)]

    @property
    def parameter_count(self) -> int:
        return len(self.probabilities) - 1

    column_readers = (ANY_VALUE,)


def category(cell: object) -> Label:
    """Read a cell that must hold a category."""
    return checks.label(cell, "a category")


def categories_of(seen: Iterable[Label], declared: object) -> list[Label]:
    """Return the declared values, which must cover those seen, or else those seen."""
    values = checks.in_order(seen)
    if declared is None:
        return values
    allowed = checks.in_order(map(category, checks.collection(declared, "categories")))
    if unknown := checks.in_order(set(values).difference(allowed)):
        raise BayesRefError(
            f"{checks.show(unknown[0])} is not among the declared categories; add it to them"
        )
    return allowed
