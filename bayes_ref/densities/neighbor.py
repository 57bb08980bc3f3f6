"""Estimates from the smallest ball around x that holds k rows."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import cast

from .. import inputs
from ..errors import BayesRefError
from ..inputs import checks
from ..numerics.arithmetic import log, real
from ..numerics.metrics import log_ball_volume
from .base import Density, Row, numbers
from .line import Span
from .neighbor_search import Neighbor, NeighborSearch, Ties


@dataclass(frozen=True, init=False)
class NeighborDensity(Density):
    """The estimate p̂(x) = k/(NV), where V is the volume of the ball.

    Its integral is infinite, so it is no true density; and it is +∞ on k coinciding rows.

    >>> round(NeighborDensity.fit([0, 1, 4, 9], k=2).pdf(2), 12)  # r = 2, so V = 4
    0.125
    """

    search: NeighborSearch
    k: int

    is_normalised = False
    remedy_for_pole = "raise its k"

    def __init__(self, search: NeighborSearch, k: int) -> None:
        if not isinstance(search, NeighborSearch) or search.metric is not None:
            raise BayesRefError("only a Minkowski ball has a known volume; use NeighborDensity.fit")
        self.set_fields(search=search, k=search.checked_count(k))

    def log_density(self, x: Row) -> float:
        r = self.search.ball(numbers(x), self.k)[-1].distance
        N = len(self.search.rows)
        return log(real(self.k) / N) - log_ball_volume(r, self.dimension, self.search.p)

    @classmethod
    def fit(cls, data: inputs.Table, *, k: int, p: float = 2) -> NeighborDensity:
        """Keep the rows, to be measured by Lₚ."""
        return cls(NeighborSearch(data, p=p), k)

    def extent(self, column: int) -> list[Span]:
        return [_span_of_rows(self.search, column)]

    @property
    def dimension(self) -> int:
        return len(self.search.rows[0])


@dataclass(frozen=True, init=False, repr=False)
class NeighborLikelihood(Density):
    """The k-NN likelihood: the fraction kᵢ/Nᵢ of one class's rows, its ``members``, in the ball.

    That is p̂ᵢ(x) = kᵢ/(NᵢV) without the volume V, which all classes share. With the priors
    Nᵢ/N, Bayes rule then gives P̂(Cᵢ|x) = kᵢ/k. With ``ties="all"`` the ball also holds
    every row as near as the k-th.

    >>> round(NeighborLikelihood(NeighborSearch([0, 1, 4, 9]), 3, [2, 3]).pdf(0), 12)
    0.5
    """

    search: NeighborSearch
    k: int
    members: frozenset[int]
    ties: Ties

    omits_shared_factor = True
    is_normalised = False
    likelihood_note = "each likelihood is the fraction of the class's rows among the k nearest"

    def __init__(
        self, search: NeighborSearch, k: int, members: Iterable[int], ties: Ties = "first"
    ) -> None:
        ties = cast(Ties, checks.choice(ties, "ties", ("first", "all")))
        rows = frozenset(checks.whole(i, "a member") for i in members)
        if not rows or max(rows) >= len(search.rows):
            raise BayesRefError("members must number some of the search's rows; use fit_knn")
        self.set_fields(search=search, k=search.checked_count(k), members=rows, ties=ties)

    def __repr__(self) -> str:
        return (
            f"NeighborLikelihood(k={self.k}, {len(self.members)} of {len(self.search.rows)} rows)"
        )

    def log_density(self, x: Row) -> float:
        k_i = len(self.voters(x))
        return log(real(k_i) / len(self.members))

    def voters(self, x: Row) -> list[Neighbor]:
        ball = self.search.ball(numbers(x), self.k)
        voters = ball if self.ties == "all" else ball[: self.k]
        return [neighbor for neighbor in voters if neighbor.row in self.members]

    def extent(self, column: int) -> list[Span]:
        return [_span_of_rows(self.search, column)]

    @property
    def dimension(self) -> int:
        return len(self.search.rows[0])


def _span_of_rows(search: NeighborSearch, column: int) -> Span:
    xs = [float(row[column]) for row in search.rows]
    return Span(min(xs), max(xs))
