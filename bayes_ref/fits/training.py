"""Training rows, checked once and split by class."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import compress
from typing import cast

from .. import inputs
from ..densities.base import NUMBER, Row
from ..densities.counts import tally
from ..densities.moments import average, mean_and_scatter, mean_square, observed, spread
from ..errors import error_context
from ..inputs import Label, checks
from ..numerics.arithmetic import FloatRows, Floats, total
from ..numerics.linalg import columns_of
from .summary import Moments, Summary


class Training(Summary):
    """The rows of a table whose ``weights`` are above 0, with every cell and label checked."""

    def __init__(
        self,
        table: Sequence[Sequence[object]],
        y: Iterable[Label],
        weights: inputs.Weights,
        names: inputs.Names,
        columns: Sequence[inputs.CellReader],
    ) -> None:
        given, ws = inputs.labels(y, "y", len(table)), inputs.weights(weights, len(table))
        table, given = list(compress(table, ws)), list(compress(given, ws))
        floats = all(c.read is inputs.number for c in columns) and inputs.clean_matrix(table)
        with error_context(names=names, rows=list(compress(range(len(ws)), ws))):
            self.table: Sequence[Row] = floats or inputs.read_rows(
                table, lambda row: inputs.read_row(row, columns)
            )
            usual = [label for label in given if type(label) is str or type(label) is int]
            labels = usual if len(usual) == len(given) else inputs.read_rows(given, checks.label)
        self.weights, self._only_floats = list(filter(None, ws)), bool(floats)
        self.members: dict[Label, list[int]] = {label: [] for label in checks.classes(labels)}
        for k, label in enumerate(labels):
            self.members[label].append(k)
        self._weights = {c: [self.weights[k] for k in own] for c, own in self.members.items()}
        self._columns: dict[Label | None, Sequence[Row]] = {}
        sizes = {label: total(ws) for label, ws in self._weights.items()}
        super().__init__(sizes, names, len(table[0]))

    @cached_property
    def rows(self) -> FloatRows:
        """The kept columns of every row, once ``regularize`` has chosen them."""
        table = cast("FloatRows", self.table)
        return (
            table
            if len(self.kept) == self.width
            else [tuple(row[j] for j in self.kept) for row in table]
        )

    def of_class(self, label: Label) -> tuple[FloatRows, Floats]:
        """Return one class's ``rows`` and their weights."""
        return [self.rows[k] for k in self.members[label]], self._weights[label]

    def moments(self, label: Label, j: int) -> Moments:
        values, ws = cast("tuple[Floats, Floats]", self._observed(j, label))
        if not values:
            return Moments(0, 0, 0)
        N = self.sizes[label] if ws is self._weights[label] else total(ws)
        mu = average(values, ws)
        return Moments(N, mu, mean_square(values, mu, ws, N))

    def scatter(self, label: Label, N: float) -> tuple[Floats, FloatRows]:
        return mean_and_scatter(*self.of_class(label), N)

    def spread(self, j: int, label: Label | None = None) -> float:
        values, ws = cast("tuple[Floats, Floats]", self._observed(j, label))
        return spread(values, ws) if values else 0

    def counts(self, label: Label, j: int) -> Mapping[Label, float]:
        return tally(*self._observed(j, label))

    def _observed(self, j: int, label: Label | None) -> tuple[Sequence[Label], Floats]:
        if label not in self._columns:
            rows = self.table if label is None else [self.table[k] for k in self.members[label]]
            columns = columns_of(cast("FloatRows", rows)) if self._only_floats else list(zip(*rows))
            self._columns = {label: columns}  # one class at a time, to spare memory
        ws = self.weights if label is None else self._weights[label]
        return observed(self._columns[label][j], ws)


def training(
    X: inputs.Table,
    y: Iterable[Label],
    weights: inputs.Weights,
    feature_names: Iterable[str] | None,
    column: inputs.CellReader = NUMBER,
) -> Training:
    """Check training data whose columns are all of one kind."""
    table, names = inputs.named_table(X, feature_names)
    return Training(table, y, weights, names, [column] * len(table[0]))
