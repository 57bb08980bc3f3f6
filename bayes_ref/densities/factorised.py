"""What naive Bayes asks of a density, beyond its probabilities."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..inputs import Cell, Label, SparseRow
from ..numerics.arithmetic import Floats
from .base import Density, Row


class Factorised(Density):
    """A density whose logarithm is a sum with a term for each feature."""

    absent_is_missing = False  # whether a bit that a mapping lacks is missing, and not 0

    def feature_terms(self, x: Row) -> Floats:
        """Return terms that add up to ln p(x), less any that the whole family has in common."""
        raise NotImplementedError

    @property
    def has_sparse_terms(self) -> bool:
        """Whether a sparse row's terms are any constant, and then one for each of its entries."""
        return True

    def term(self, j: int, value: Cell) -> float:
        """Return column j's term, in a row that is not sparse."""
        return self.sparse_term(j, value)

    def sparse_term(self, j: int, value: Cell) -> float:
        """Return column j's term among its sparse terms, where a zero has none."""
        return self.feature_terms(SparseRow({j: value}, self.dimension))[-1] if value != 0 else 0.0

    @property
    def categories(self) -> Mapping[int, Sequence[Label]]:
        """For each column of categories that may be skipped, the values that it gives mass."""
        return {}

    def with_absent_as_missing(self) -> Density:
        """Return it with ``absent_is_missing``, if a classifier would take an absent key as 0."""
        return self
