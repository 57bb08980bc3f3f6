"""What the slides leave to the reader of a table: weights, classes, priors and added variance."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Optional, TypeVar, Union, cast

from ...errors import BayesRefError, show
from ...numerics.arithmetic import real
from ...numerics.containers import plain
from ..gaussian_classes import mean_and_covariance
from ..maximum_likelihood import (
    ml_gaussian_covariance,
    ml_gaussian_mean,
    pooled_covariance,
    separate_sampling_priors,
)
from ..naive_bayes import multinomial_nb_estimate
from ..notation import *

_T = TypeVar("_T")

Cell = Optional[Hashable]  # a number, a category, or None for a missing value
Row = Sequence[Cell]
Table = Iterable[Union[Iterable[Cell], Cell]]  # a row of one feature needs no list
Weights = Optional[Iterable[float]]
GivenPriors = Union[Iterable[float], Literal["equal"], None]
PerColumn = Union[float, Iterable[float]]


@dataclass(frozen=True)
class Sample:
    """Rows with their labels ``t`` and weights ``w``. A weight of 2 counts as the row twice.

    The rows hold only these ``columns`` of a table that had ``width`` of them.
    """

    rows: Sequence[Row]
    t: Sequence[Label]
    w: Vector
    columns: Sequence[int]
    width: int

    @cached_property
    def N(self) -> float:
        return sum(self.w)

    @property
    def D(self) -> int:
        return len(self.columns)

    @cached_property
    def X(self) -> Matrix:
        """The rows, if they hold only numbers."""
        return Matrix(map(point, self.rows))

    @cached_property
    def classes(self) -> list[Sample]:
        """The sample of each class, in sorted label order."""
        members: dict[Label, list[int]] = {C_i: [] for C_i in classes(self.t)}
        for n, t_n in enumerate(self.t):
            members[t_n].append(n)
        return [self.of_rows(own) for own in members.values()]

    def of_rows(self, kept: Sequence[int]) -> Sample:
        rows, t = [self.rows[n] for n in kept], [self.t[n] for n in kept]
        return replace(self, rows=rows, t=t, w=Vector(self.w[n] for n in kept))

    def of_columns(self, kept: Sequence[int]) -> Sample:
        rows = [[row[j] for j in kept] for row in self.rows]
        return replace(self, rows=rows, columns=[self.columns[j] for j in kept])

    def feature(self, j: int) -> Sample:
        """Return column j alone, without the rows in which it is missing."""
        observed = [n for n, row in enumerate(self.rows) if row[j] is not None]
        if not observed:
            raise BayesRefError(f"a class has no value in column {j}; leave the column out")
        return self.of_columns([j]).of_rows(observed)

    def cells(self, queries: Table) -> list[Row]:
        """Return each query's cells in the sample's columns."""
        return [[x[j] for j in self.columns] for x in _rows(queries, self.width)]

    def points(self, queries: Table) -> list[Vector]:
        return [point(x) for x in self.cells(queries)]

    def per_column(self, given: _T | Iterable[_T]) -> list[_T]:
        """Return an option's value in each column, given one for all or one for each."""
        values = _entries(given)
        if len(values) not in (1, self.width):
            raise BayesRefError(f"give one value for all {self.width} columns, or one for each")
        return [cast(_T, values[j % len(values)]) for j in self.columns]

    def mean(self) -> Vector:
        """μ̂ = ∑ₙ wₙ xₙ / N"""
        if self.is_unweighted:
            return ml_gaussian_mean(self.X)
        return self.w @ self.X / self.N

    def covariance(self, ddof: float = 0) -> Matrix:
        """Σ̂ = ∑ₙ wₙ (xₙ − μ̂)(xₙ − μ̂)ᵀ / (N − ddof)"""
        if self.is_unweighted:
            Sigma = ml_gaussian_covariance(self.X)
        else:
            _, Sigma = mean_and_covariance(self.X, self.w / self.N)
        return Sigma * _correction(self.N, ddof)

    def pooled_covariance(self, ddof: float = 0) -> Matrix:
        """Σ̂ = ∑ᵢ Nᵢ Σ̂ᵢ / (N − M · ddof), over the M classes"""
        if self.is_unweighted:
            Sigma = pooled_covariance(self.X, self.t)
        else:
            Sigma = sum(S_i.covariance() * S_i.N for S_i in self.classes) / self.N
        return Sigma * _correction(self.N, len(self.classes) * ddof)

    def variances(self, ddof: float = 0) -> Vector:
        """Return the diagonal of Σ̂, each entry from the rows that have that feature."""
        return Vector(self.feature(j).covariance(ddof)[0][0] for j in range(self.D))

    @cached_property
    def is_unweighted(self) -> bool:
        return all(w_n == 1 for w_n in self.w)


def sample(X: Table, y: Iterable[Label] | None = None, weights: Weights = None) -> Sample:
    """Return the rows that count, which are those with a weight above 0."""
    rows = _rows(X)
    if not rows:
        raise BayesRefError("there are no rows; give at least one")
    t = [0] * len(rows) if y is None else _entries(list(y) if isinstance(y, str) else y)
    w = point([1] * len(rows) if weights is None else _entries(weights))
    if None in t or not len(rows) == len(t) == len(w) or min(w) < 0 or max(w) == 0:
        raise BayesRefError("give each row a label and a weight of 0 or more, and not all 0")
    every_row = Sample(rows, t, w, range(len(rows[0])), len(rows[0]))
    return every_row.of_rows([n for n, w_n in enumerate(w) if w_n > 0])


def point(cells: Iterable[object]) -> Vector:
    """Return numbers as a vector that carries all its digits."""
    return Vector(map(real, Vector(cast("Iterable[float]", cells))))


def class_priors(S: Sample, priors: GivenPriors, prior_smoothing: float) -> Vector:
    """P(Cᵢ) = (Nᵢ + α) / (N + αM), unless the priors are given"""
    if priors is None:
        return frequencies([S_i.N for S_i in S.classes], prior_smoothing)
    if isinstance(priors, str) and priors == "equal":
        return point(separate_sampling_priors(len(S.classes)))
    return point(_entries(priors))


def frequencies(counts: Iterable[float], alpha: float) -> Vector:
    """θⱼ = (nⱼ + α) / (∑ₖ nₖ + αJ), which the slides use for words, categories and priors alike"""
    return multinomial_nb_estimate([point(counts)], alpha)


def regularized(S: Sample, regularization: float) -> Sample:
    """Leave out each column that is constant, since no fraction of its variance can widen it."""
    return varying(S) if regularization else S


def varying(S: Sample) -> Sample:
    """Return the sample without its constant columns."""
    return S.of_columns([j for j in range(S.D) if len({x[j] for x in S.rows} - {None}) > 1])


def added_variances(S: Sample, regularization: float, floor: float = 0) -> Vector:
    """Return r σ̂ⱼ² + floor for each column j, where σ̂ⱼ² is its variance over all classes."""
    floors = point([floor] * S.D)
    return floors + S.variances() * regularization if regularization else floors


def total_floor(S: Sample, absolute: float, relative: float) -> float:
    """Return the variance floor. As in scikit-learn, its relative part ignores the weights."""
    unweighted = replace(S, w=point([1] * len(S.w)))
    return absolute + relative * max(unweighted.variances()) if relative else absolute


def diagonal(entries: Vector) -> Matrix:
    """Return the matrix with these entries on its diagonal, and 0 elsewhere."""
    return Matrix([a if i == j else 0 for j in range(len(entries))] for i, a in enumerate(entries))


def _correction(N: float, lost: float) -> float:
    """Return the factor that turns the divisor N into N − lost."""
    if not 0 <= lost < N:
        raise BayesRefError(f"ddof leaves no divisor for {float(N):g} rows; use ddof=0")
    return N / (N - lost)


def _rows(table: Table, width: int | None = None) -> list[Row]:
    rows: list[Row] = [_entries(row) for row in _entries(table)]
    width = len(rows[0]) if rows and width is None else width
    if any(len(row) != width for row in rows):
        raise BayesRefError(f"the rows and queries differ in length; give {width} values in each")
    return rows


def _entries(given: object) -> list[Cell]:
    """Return a sequence's values, or a lone value, with None for NaN."""
    given = plain(given)
    if hasattr(given, "keys"):
        raise BayesRefError(f"a formula goes by position, and {show(given)} has names; give a list")
    values = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return [None if isinstance(x, float) and x != x else x for x in values]
