"""Estimates from the smallest ball around x that holds k rows."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from .. import inputs
from ..errors import BayesRefError
from ..inputs import checks
from ..numerics.arithmetic import Floats, log, real
from ..numerics.metrics import log_ball_volume
from .base import Density, DensitySteps
from .neighbor_search import Neighbor, NeighborSearch, Ties


@dataclass(frozen=True, init=False)
class _FromNeighbors(Density[float]):
    """An estimate from the k rows nearest x, which does not integrate to 1."""

    search: NeighborSearch
    k: int

    is_normalised = False

    @property
    def dimension(self) -> int:
        return len(self.search.rows[0])


@dataclass(frozen=True, init=False)
class NeighborDensity(_FromNeighbors):
    """The estimate p̂(x) = k/(NV), where V is the volume of the ball.

    Its integral is infinite, so it is no true density; and it is +∞ on k coinciding rows.
    It has no marginal, samples or weights.

    >>> round(NeighborDensity.fit([0, 1, 4, 9], k=2).pdf(2), 12)  # r = 2, so V = 4
    0.125
    """

    def __init__(self, search: NeighborSearch, k: int) -> None:
        if not isinstance(search, NeighborSearch) or search.metric is not None:
            raise BayesRefError("only a Minkowski ball has a known volume; use NeighborDensity.fit")
        self.set_fields(search=search, k=search.checked_count(k))

    def log_density(self, x: Floats) -> float:
        r = self.search.ball(x, self.k)[-1].distance
        N = len(self.search.rows)
        return log(real(self.k) / N) - log_ball_volume(r, self.dimension, self.search.p)

    @classmethod
    def fit(cls, data: inputs.Table, *, k: int, p: float = 2) -> NeighborDensity:
        """Keep the rows, to be measured by Lₚ."""
        return cls(NeighborSearch(data, p=p), k)


@dataclass(frozen=True, init=False, repr=False)
class NeighborLikelihood(_FromNeighbors):
    """The k-NN likelihood: the fraction kᵢ/Nᵢ of one class's rows, its ``members``, in the ball.

    That is p̂ᵢ(x) = kᵢ/(NᵢV) without the volume V, which all classes share. With the priors
    Nᵢ/N, Bayes rule then gives P̂(Cᵢ|x) = kᵢ/k. The ball holds every row as near as the k-th,
    or with ``ties="first"`` only the earliest of them.

    >>> round(NeighborLikelihood(NeighborSearch([0, 1, 4, 9]), 3, [2, 3]).pdf(0), 12)
    0.5
    """

    members: frozenset[int]
    ties: Ties

    def __init__(
        self, search: NeighborSearch, k: int, members: Iterable[int], ties: Ties = "all"
    ) -> None:
        rule = checks.choice(ties, "ties", ("first", "all"))
        rows = frozenset(checks.whole(i, "a member") for i in members)
        if not rows or max(rows) >= len(search.rows):
            raise BayesRefError("members must number some of the search's rows; use fit_knn")
        self.set_fields(search=search, k=search.checked_count(k), members=rows, ties=rule)

    def __repr__(self) -> str:
        return (
            f"NeighborLikelihood(k={self.k}, {len(self.members)} of {len(self.search.rows)} rows)"
        )

    def log_density(self, x: Floats) -> float:
        k_i = len(self._voters(x))
        return log(real(k_i) / len(self.members))

    def working(self, x: Floats) -> DensitySteps:
        note = "each likelihood is the fraction of the class's rows among the k nearest"
        return DensitySteps(note, voters=self._voters(x))

    def _voters(self, x: Floats) -> list[Neighbor]:
        ball = self.search.ball(x, self.k)
        voters = ball if self.ties == "all" else ball[: self.k]
        return [neighbor for neighbor in voters if neighbor.row in self.members]
