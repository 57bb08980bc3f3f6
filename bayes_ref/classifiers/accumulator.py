"""From rows as they come, one at a time and with new columns among them, to exact sums."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import repeat
from typing import NamedTuple, cast

from .. import inputs
from ..densities.base import NUMBER, Row
from ..errors import BayesRefError, error_context
from ..inputs import checks
from ..inputs.checks import Label
from ..numerics.precision import is_precise
from .columns import KINDS, MIXED, kind_of
from .sums import Change, Exact, ExactSummary, Key, Sums, at_once, exact, sparse_sums
from .training import labels_and_weights

BLOCK = 1000  # rows that wait to be summed together, by whole columns


class Layout(NamedTuple):
    """What a model takes. ``kind`` is that of every column, or "" if each has its own."""

    kind: str
    skips_missing: bool = True
    correlated: bool = False


COUNTS, BITS = Layout("count"), Layout("bernoulli")


class Accumulator:
    """Exact sums, and the ``columns`` that they cover, each with its kind once that is known.

    ``order`` lists the columns as every row has had them. It is None once two rows have differed,
    and the model's columns are then sorted, so that the order of the rows plays no part.

    Each method first works out its changes and then makes them ``at_once``, so that neither a bad
    row nor Ctrl-C leaves half of them.
    """

    def __init__(self, layout: Layout, names: inputs.Names, kinds: Mapping[Key, str]) -> None:
        self.layout, self.names, self.kinds = layout, names, dict(kinds)
        self.columns: dict[Key, str] = {name: self._declared(name) for name in names or ()}
        self.order: tuple[Key, ...] | None = names or ()
        self.labels: dict[Label, Label] = {}
        self._sums = Sums()
        self._gaussian_order: tuple[Key, ...] = ()  # in which a row of floats needs no more checks
        self._waiting: dict[int, tuple[Label, tuple[Key, ...], Row, Exact]] = {}

    def add(self, x: object, label: object, weight: object, keys: inputs.Names = None) -> None:
        """Add a row, whose table may have named its columns."""
        usual = type(weight) in (int, float) and weight == 1
        w = 1 if usual else exact(checks.number(weight, "a weight", least=0))
        if not w:
            return
        name = label if type(label) is str or type(label) is int else checks.label(label)
        read = self._sparse_changes if self.layout in (COUNTS, BITS) else self._dense_changes
        changes = read(x, name, w, keys)
        if type(self.labels.get(name)) is not type(name):
            checks.classes([*self.labels, name])
            changes.append((self.labels, {name: self.labels.get(name, name)}))
        at_once(changes)
        if len(self._waiting) >= BLOCK:
            self.sums()

    def merge(self, other: Accumulator) -> None:
        """Add the rows of another with the same layout, names and kinds."""
        if not other.labels:
            return
        checks.classes([*self.labels, *other.labels])
        for key, kind in other.columns.items():
            if kind and (self.columns.get(key) or kind) != kind:
                raise BayesRefError(MIXED.format("the rows that are added"), column=key)
        changes = self._admission(tuple(other.columns), list(other.columns.values()))
        if other.order is None:
            changes.append((vars(self), {"order": None}))
        changes.append((self.labels, other.labels | self.labels))
        at_once(changes + self._sums.changes(other.sums().tables))

    def without_rows(self) -> Accumulator:
        """Return one with no sums, which reads rows as this one would."""
        new = Accumulator(self.layout, self.names, self.kinds)
        new.order, new.labels = self.order, dict(self.labels)
        if self.order is not None or not self.layout.skips_missing:  # a vocabulary stays behind
            new.columns = dict(self.columns)
        return new

    def sums(self) -> Sums:
        """Return the sums of every row so far."""
        blocks: dict[tuple[Label, tuple[Key, ...]], list[tuple[Row, Exact]]] = {}
        for label, keys, row, w in self._waiting.values():
            blocks.setdefault((label, keys), []).append((row, w))
        new = Sums()
        for (label, keys), block in blocks.items():
            rows, weights = zip(*block)
            kinds = {key: self.columns[key] for key in keys}
            new.add_block(label, kinds, rows, weights, self.layout.correlated)
        at_once([*self._sums.changes(new.tables), (vars(self), {"_waiting": {}})])
        return self._sums

    def model_columns(self) -> dict[Key, str]:
        """Return the columns in the model's order."""
        if self.order is not None:
            return self.columns
        return {name: self.columns[name] for name in inputs.sorted_names(map(str, self.columns))}

    def summary(self) -> ExactSummary:
        """Return the sums as a fit needs them."""
        if not self.labels or not self.columns:
            raise BayesRefError("the data have no rows or no columns; give at least one of each")
        if unknown := self.kinds.keys() - self.columns.keys():
            raise BayesRefError(f"kinds names no column with {unknown.pop()!r}; correct it")
        kinds = {key: kind or "gaussian" for key, kind in self.model_columns().items()}
        return ExactSummary(self.sums(), kinds)

    def _dense_changes(
        self, x: object, label: Label, w: Exact, named: inputs.Names
    ) -> list[Change]:
        x, keys = self._in_order(x, named)
        if keys and keys == self._gaussian_order and (usual := inputs.clean_floats(x, len(keys))):
            return [(self._waiting, {len(self._waiting): (label, keys, usual, w)})]
        cells = inputs.cells(x, len(keys) if keys else None) if keys != () else []
        keys = tuple(range(len(cells))) if keys is None else keys
        with error_context(names=keys):
            kinds = list(inputs.read_row(cells, [partial(self._kind, key) for key in keys]))
            readers = [KINDS[kind or "gaussian"] for kind in kinds]
            row = inputs.read_row(cells, readers if self.layout.skips_missing else repeat(NUMBER))
        if is_precise():
            _check_size(row)
        return [
            *self._admission(keys, kinds),
            (vars(self), {"_gaussian_order": keys} if set(kinds) == {"gaussian"} else {}),
            (self._waiting, {len(self._waiting): (label, keys, row, w)}),
        ]

    def _sparse_changes(
        self, x: object, label: Label, w: Exact, named: inputs.Names
    ) -> list[Change]:
        reader = inputs.BIT if self.layout == BITS else inputs.COUNT
        if inputs.is_mapping(x):
            counts = inputs.by_text(cast("Mapping[object, object]", x))
            if self.names:
                counts = {name: n for name, n in counts.items() if name in self.columns}
            entries = cast("dict[Key, inputs.Cell]", inputs.read_counts(counts, reader))
            keys: tuple[Key, ...] = self.names or tuple(counts)
        else:
            x, known = self._in_order(x, named)
            with error_context(names=known):
                row = inputs.read_sparse(x, reader, len(known) if known else None)
            keys = known or tuple(range(row.width))
            entries = {keys[j]: n for j, n in row.entries.items()}
        changes = self._sums.changes(sparse_sums(label, entries, w, reader is inputs.BIT))
        if self.order is None:  # as it soon is for text, and then the columns have names
            changes.append((self.columns, dict.fromkeys(keys, self.layout.kind)))
        elif keys is not self.order:
            changes += self._admission(keys, [self.layout.kind] * len(keys))
        return changes

    def _in_order(self, x: object, named: inputs.Names) -> tuple[object, tuple[Key, ...] | None]:
        """Return a row with its cells in the order of its columns' keys, and those if known."""
        if self.names:
            return inputs.by_name(x, self.names, may_lack=self.layout.skips_missing), self.names
        if type(x) is not list or named:
            if inputs.is_mapping(x):
                cells = inputs.by_text(cast("Mapping[object, object]", x))
                return list(cells.values()), tuple(cells)
            if named := named or inputs.names_of(inputs.row_keys(x)):
                return x, named
        if self.labels and not _are_numbered(self.columns):
            raise BayesRefError(
                "earlier rows named their columns, so this one must name its own; "
                "give mappings, or give feature_names"
            )
        return x, self.order or None

    def _declared(self, key: Key) -> str:
        return self.kinds.get(key, self.layout.kind)

    def _kind(self, key: Key, cell: object) -> str:
        """Return a column's kind, as declared or as its values show."""
        if declared := self._declared(key):
            return declared
        known, shown = self.columns.get(key, ""), kind_of(cell)
        if known and shown and known != shown:
            raise BayesRefError(MIXED.format(checks.show(cell)))
        return known or shown

    def _admission(self, keys: tuple[Key, ...], kinds: Sequence[str]) -> list[Change]:
        """Return what takes note of a row's columns, if they can stand beside the earlier ones."""
        columns, first = self.columns, not self.labels and not self.names
        if not _are_numbered(keys) and any(type(key) is int for key in self.kinds):
            raise BayesRefError(
                "kinds numbers the columns, and this row names them; give feature_names"
            )
        order = keys if first else self.order
        if keys != order:
            named = not _are_numbered(keys) and not _are_numbered(columns)
            if not named or not (self.layout.skips_missing or columns.keys() == set(keys)):
                raise BayesRefError(
                    f"the columns {checks.show(list(keys))} differ from the earlier "
                    f"{checks.show(list(columns))}; give every row the same"
                )
            order = None
        new = {key: kind for key, kind in zip(keys, kinds) if not columns.get(key)}
        return [(columns, new), (vars(self), {"order": order})]


def _check_size(cells: Iterable[inputs.Cell]) -> None:
    """Refuse a number of ``precise()`` that is too large to sum, before anything has changed."""
    for cell in cells:
        if isinstance(cell, float):
            exact(cell)


def _are_numbered(keys: Iterable[Key]) -> bool:
    return type(next(iter(keys), None)) is int


def summed(
    layout: Layout,
    X: inputs.Table,
    y: Iterable[Label],
    weights: inputs.Weights,
    feature_names: Iterable[str] | None,
) -> ExactSummary:
    """Return the sums of a whole table of counts or bits, in time that follows its entries."""
    if isinstance(X, ExactSummary):
        return X
    rows: Sequence[object]
    if sparse := inputs.sparse_rows(X):
        rows, names = sparse, inputs.checked_names(feature_names, sparse[0].width)
    elif mappings := inputs.mapping_rows(X := inputs.rereadable(X)):
        rows, names = mappings, inputs.checked_names(feature_names, None)
    else:
        rows, names = inputs.named_table(X, feature_names)
    accumulator = Accumulator(layout, names, {})
    labelled = zip(rows, *labels_and_weights(y, weights, len(rows)))
    inputs.read_rows(labelled, lambda row: accumulator.add(*row))
    return accumulator.summary()
