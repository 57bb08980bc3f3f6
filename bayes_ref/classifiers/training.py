"""Training data, checked once and split by class."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Generic, TypeVar, cast

from .. import inputs
from ..decision.classifier import BayesClassifier
from ..densities.base import NUMBER, Row, SupportsLogPdf, number_rows, numbers
from ..densities.counts import smoothed
from ..densities.moments import ridge_for, total_weight
from ..errors import BayesRefError, error_context
from ..inputs import checks
from ..inputs.checks import AnyLabel, Label
from ..numerics.arithmetic import Floats
from ..numerics.linalg import columns_of

Fitted = TypeVar("Fitted")
Value = TypeVar("Value", float, inputs.Cell)


@dataclass(frozen=True)
class Training(Generic[Value]):
    """Row rows of positive weight. The ``ignored`` columns are already taken out of them."""

    rows: Sequence[Sequence[Value]]
    labels: Sequence[Label]
    weights: Floats
    names: inputs.Names
    ignored: tuple[int, ...] = ()
    only_floats: bool = False

    @cached_property
    def classes(self) -> tuple[Label, ...]:
        return checks.classes(self.labels)

    @cached_property
    def members(self) -> dict[Label, list[int]]:
        """Each class's row numbers."""
        found: dict[Label, list[int]] = {label: [] for label in self.classes}
        for k, label in enumerate(self.labels):
            found[label].append(k)
        return found

    @cached_property
    def columns(self) -> Sequence[Sequence[Value]]:
        return self.columns_of(self.rows)

    def columns_of(self, rows: Sequence[Sequence[Value]]) -> Sequence[Sequence[Value]]:
        """Return the columns of some of the rows."""
        return columns_of(number_rows(rows)) if self.only_floats else list(zip(*rows))

    @property
    def places(self) -> list[int | str]:
        """What messages call each remaining column."""
        width = len(self.rows[0]) + len(self.ignored)
        return [self.names[j] if self.names else j for j in range(width) if j not in self.ignored]

    def per_class(
        self, fit: Callable[[Sequence[Sequence[Value]], Floats], Fitted]
    ) -> dict[Label, Fitted]:
        """Fit each class from its own rows and weights alone."""
        return {label: self.fit_class(label, fit) for label in self.classes}

    def fit_class(
        self, label: Label, fit: Callable[[Sequence[Sequence[Value]], Floats], Fitted]
    ) -> Fitted:
        """Fit one class, and name it in any error."""
        own = self.members[label]
        with error_context(label=label, names=self.places):
            return fit([self.rows[k] for k in own], [self.weights[k] for k in own])

    def regularized(
        self, r: float, numeric: Iterable[int] | None = None
    ) -> tuple[Training[Value], Floats]:
        """Return the data, and for each column the root of r × its overall variance.

        With r > 0 a constant column would stay singular, and tells nothing: it is ignored.
        """
        width = len(self.rows[0])
        if not checks.number(r, "regularization", least=0):
            return self, [0] * width
        ridge: list[float | None] = [0] * width
        for j in range(width) if numeric is None else numeric:
            ridge[j] = ridge_for([numbers(self.columns[j])], self.weights, r)[0] or None
        kept = [j for j, size in enumerate(ridge) if size is not None]
        if not kept:
            raise BayesRefError("every column is constant, so nothing tells the classes apart")
        ignored = tuple(j for j, size in enumerate(ridge) if size is None)
        rows = [tuple(row[j] for j in kept) for row in self.rows] if ignored else self.rows
        return replace(self, rows=rows, ignored=ignored), [ridge[j] or 0 for j in kept]

    def frequencies(self, smoothing: float) -> Floats:
        """Return P̂ᵢ = Nᵢ/N, or (Nᵢ + α)/(N + αM) when smoothed."""
        alpha = checks.number(smoothing, "prior_smoothing", least=0)
        N = [total_weight([self.weights[k] for k in own]) for own in self.members.values()]
        return smoothed(N, alpha)

    def classifier(
        self,
        densities: Mapping[Label, SupportsLogPdf],
        priors: object,
        loss: object,
        prior_smoothing: float,
    ) -> BayesClassifier[AnyLabel]:
        """Put fitted densities together with the priors and the loss."""
        if priors is None:
            priors = self.frequencies(prior_smoothing)
        elif prior_smoothing:
            raise BayesRefError("prior_smoothing is for estimated priors; give it or priors")
        build: Callable[..., BayesClassifier[AnyLabel]] = BayesClassifier  # which checks both
        return build(priors, densities, loss, feature_names=self.names, ignored=self.ignored)


def training(
    X: inputs.Table,
    y: Iterable[Label],
    weights: inputs.Weights,
    feature_names: Iterable[str] | None,
) -> Training[float]:
    """Check training data that hold numbers only."""
    table, names = inputs.named_table(X, feature_names)
    data = checked_training(table, y, weights, names, [NUMBER] * len(table[0]))
    return cast("Training[float]", data)


def checked_training(
    table: Sequence[Sequence[object]],
    y: Iterable[Label],
    weights: inputs.Weights,
    names: inputs.Names,
    columns: Sequence[inputs.Column],
) -> Training[inputs.Cell]:
    """Leave out the rows of weight 0, and check every other cell and label."""
    given = inputs.labels(y)
    if len(given) != len(table):
        raise BayesRefError(f"got {len(given)} labels for {len(table)} rows; give one per row")
    ws = inputs.weights(weights, len(table))
    table, given = list(compress(table, ws)), list(compress(given, ws))
    floats = all(c.read is inputs.number for c in columns) and inputs.clean_matrix(table)
    labels: list[Label] = given  # type: ignore[assignment]
    try:
        with error_context(names=names):
            rows: Sequence[Row] = floats or inputs.read_rows(
                table, lambda row: inputs.read_row(row, columns)
            )
        if not set(map(type, given)) <= {int, str}:
            labels = inputs.read_rows(given, checks.label)
    except BayesRefError as error:
        error.row = list(compress(range(len(ws)), ws))[error.row or 0]
        raise
    return Training(rows, labels, list(filter(None, ws)), names, only_floats=bool(floats))
