"""Estimates from the smallest ball around x that holds k rows."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from .. import inputs
from ..errors import BayesRefError
from ..inputs import checks
from ..numerics.arithmetic import log, real
from ..numerics.metrics import log_ball_volume
from .base import Checked, Density
from .neighbor_search import Neighbor, NeighborSearch


@dataclass(frozen=True, init=False)
class NeighborDensity(Density):
    """The estimate p̂(x) = k/(NV), where V is the volume of the ball.

    Its integral is infinite, so it is no true density; and it is +∞ on k coinciding rows.

    Lecture: knn-density, local-density-estimate

    >>> round(NeighborDensity.fit([0, 1, 4, 9], k=2).pdf(2), 12)  # r = 2, so V = 4
    0.125
    """

    search: NeighborSearch
    k: int

    def __init__(self, search: NeighborSearch, k: int) -> None:
        if not isinstance(search, NeighborSearch) or search.metric is not None:
            raise BayesRefError("only a Minkowski ball has a known volume; use NeighborDensity.fit")
        self.set_fields(search=search, k=search.checked_count(k))

    def _log_pdf(self, x: Checked) -> float:
        r = self.search.nearest(x, self.k)[-1].distance
        N = len(self.search.rows)
        return log(real(self.k) / N) - log_ball_volume(r, self.dimension, self.search.p)

    @classmethod
    def fit(cls, data: inputs.Table, *, k: int, p: float = 2) -> NeighborDensity:
        """Keep the rows, to be measured by Lₚ."""
        return cls(NeighborSearch(data, p=p), k)

    @property
    def dimension(self) -> int:
        return len(self.search.rows[0])


@dataclass(frozen=True, init=False, repr=False)
class NeighborLikelihood(Density):
    """The share kᵢ/Nᵢ of one class's rows, its ``members``, that lie in the ball.

    That is p̂ᵢ(x) = kᵢ/(NᵢV) without the volume V, which all classes share. With the priors
    Nᵢ/N, Bayes rule then gives P̂(Cᵢ|x) = kᵢ/k.

    Lecture: knn-posterior

    >>> round(NeighborLikelihood(NeighborSearch([0, 1, 4, 9]), 3, [2, 3]).pdf(0), 12)
    0.5
    """

    search: NeighborSearch
    k: int
    members: frozenset[int]

    def __init__(self, search: NeighborSearch, k: int, members: Iterable[int]) -> None:
        rows = frozenset(checks.whole(i, "a member") for i in members)
        if not rows or max(rows) >= len(search.rows):
            raise BayesRefError("members must number some of the search's rows; use fit_knn")
        self.set_fields(search=search, k=search.checked_count(k), members=rows)

    def __repr__(self) -> str:
        return (
            f"NeighborLikelihood(k={self.k}, {len(self.members)} of {len(self.search.rows)} rows)"
        )

    def _log_pdf(self, x: Checked) -> float:
        return self._log_share(self.search.nearest(x, self.k))

    def _log_share(self, ball: Iterable[Neighbor]) -> float:
        k_i = sum(neighbor.row in self.members for neighbor in ball)
        return log(real(k_i) / len(self.members))

    @property
    def dimension(self) -> int:
        return len(self.search.rows[0])
