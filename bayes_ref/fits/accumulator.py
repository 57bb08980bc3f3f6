"""From rows as they come, one at a time and with new columns among them, to exact sums."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, repeat, starmap
from typing import NamedTuple

from .. import inputs
from ..densities.base import NUMBER, Row
from ..densities.moments import check_covariance_size
from ..errors import BayesRefError, error_context
from ..inputs import Label, checks
from ..numerics.precision import is_precise
from .columns import KINDS, MIXED, kind_of
from .sums import ColumnKey, ExactSummary, Sums, WeightedRow, dense_sums, exact, sparse_sums

BLOCK = 1000  # rows that wait to be summed together, by whole columns


class Layout(NamedTuple):
    """What a model takes. ``kind`` is that of every column, or "" if each has its own."""

    kind: str
    skips_missing: bool = True
    correlated: bool = False


COUNTS, BITS = Layout("count"), Layout("bernoulli")
_Keys = tuple[ColumnKey, ...]
_Change = Iterator[object]
# A checked row's keys and cells, and the changes that take note of whatever is new in it.
_Reading = tuple[_Keys, Row, list[_Change]]


class Accumulator:
    """Exact sums, and the ``columns`` that they cover, each with its kind once that is known.

    ``order`` lists the columns as every row has had them. It is None once two rows have differed,
    and the model's columns are then sorted, so that the order of the rows plays no part.

    Each method first works out its changes and then makes them ``_at_once``, so that neither a bad
    row nor Ctrl-C leaves half of them.
    """

    def __init__(self, layout: Layout, names: inputs.Names, kinds: Mapping[ColumnKey, str]) -> None:
        self.layout, self.names, self.kinds = layout, names, dict(kinds)
        self.columns: dict[ColumnKey, str] = {c: kinds.get(c, layout.kind) for c in names or ()}
        self.order: _Keys | None = names or ()
        self.labels: dict[Label, type] = {}  # with their types, since True is equal to 1
        self._sums: Sums = {}
        self._waiting: list[WeightedRow] = []
        self._is_sparse = layout in (COUNTS, BITS)
        self._gaussian_order: _Keys = ()  # in which a row of floats needs no more checks

    def add(self, x: object, label: object, weight: object, named: inputs.Names = None) -> None:
        """Add a row, whose table may have ``named`` its columns."""
        usual = type(weight) in (int, float) and weight == 1
        if not (w := 1 if usual else exact(checks.number(weight, "a weight", least=0))):
            return
        name = label if type(label) is str or type(label) is int else checks.label(label)
        keys, row, changes = (self._read_sparse if self._is_sparse else self._read_dense)(x, named)
        for cell in row if is_precise() else ():
            if isinstance(cell, float):
                exact(cell)  # which refuses too many digits, while nothing has changed
        if self.labels.get(name) is not type(name):
            checks.classes([*self.labels, name])
            changes.append(_later(self.labels.update, {name: type(name)}))
        if changes:
            _at_once(*changes, _later(self._waiting.append, (name, keys, row, w)))
        else:
            self._waiting.append((name, keys, row, w))
        if len(self._waiting) >= BLOCK:
            self.sums()

    def merge(self, other: Accumulator) -> None:
        """Add the rows of another with the same layout, names and kinds."""
        if not other.labels:
            return
        checks.classes([*self.labels, *other.labels])
        self.sums()  # the earlier rows first, since they spell a label that is 1 or 1.0
        more = other.sums()
        for key, kind in other.columns.items():
            if kind and (self.columns.get(key) or kind) != kind:
                raise BayesRefError(MIXED.format("the rows that are added"), column=key)
        changes = self._admission(tuple(other.columns), other.columns.values())
        if other.order is None:
            changes.append(_later(setattr, self, "order", None))
        _at_once(*changes, _later(self.labels.update, other.labels), *self._additions(more))

    def without_rows(self) -> Accumulator:
        """Return one with no sums, which reads rows as this one would."""
        new = Accumulator(self.layout, self.names, self.kinds)
        new.order, new.labels = self.order, dict(self.labels)
        if self.order is not None or not self.layout.skips_missing:  # a vocabulary stays behind
            new.columns = dict(self.columns)
        return new

    def sums(self) -> Sums:
        """Return the sums of every row so far."""
        if self._is_sparse:
            words = chain.from_iterable(keys for _, keys, _, _ in self._waiting)
            self.columns.update(dict.fromkeys(words, self.layout.kind))
            new = sparse_sums(self._waiting, self.layout == BITS)
        else:
            new = dense_sums(self._waiting, self.columns, self.layout.correlated)
        _at_once(*self._additions(new), _later(self._waiting.clear))
        return self._sums

    def model_columns(self) -> dict[ColumnKey, str]:
        """Return the columns in the model's order."""
        if self.order is not None:
            return self.columns
        self.sums()  # for the words that wait
        return {name: self.columns[name] for name in inputs.sorted_names(map(str, self.columns))}

    def summary(self) -> ExactSummary:
        """Return the sums as a fit needs them."""
        if not self.labels or not self.columns:
            raise BayesRefError("the data have no rows or no columns; give at least one of each")
        if unknown := self.kinds.keys() - self.columns.keys():
            raise BayesRefError(f"kinds names no column with {unknown.pop()!r}; correct it")
        kinds = {key: kind or "gaussian" for key, kind in self.model_columns().items()}
        return ExactSummary(self.sums(), kinds)

    def _read_dense(self, x: object, named: inputs.Names) -> _Reading:
        """Check a row cell by cell, unless it is floats for columns known to be Gaussian."""
        x, keys = self._in_order(x, named)
        if keys and keys == self._gaussian_order and (usual := inputs.clean_floats(x, len(keys))):
            return keys, usual, []
        cells = inputs.cells(x, len(keys) if keys else None) if keys != () else []
        keys = tuple(range(len(cells))) if keys is None else keys
        if self.layout.correlated:
            check_covariance_size(len(keys))
        with error_context(names=keys):
            kinds = inputs.read_row(cells, [partial(self._kind, key) for key in keys])
            readers = [KINDS[kind or "gaussian"] for kind in kinds]
            row = inputs.read_row(cells, readers if self.layout.skips_missing else repeat(NUMBER))
        changes = self._admission(keys, kinds)
        if not changes and set(kinds) == {"gaussian"}:
            self._gaussian_order = keys
        return keys, row, changes

    def _read_sparse(self, x: object, named: inputs.Names) -> _Reading:
        """Check a row of counts or bits, and keep the cells that are not zero."""
        reader, kind = inputs.BIT if self.layout == BITS else inputs.COUNT, self.layout.kind
        if inputs.is_mapping(x):
            counts = inputs.by_text(x)
            if self.names:
                counts = {name: n for name, n in counts.items() if name in self.columns}
            found = inputs.read_counts(counts, reader)
            present: _Keys = tuple(found)
            cells = tuple(found.values())
            if self.order is None and len(found) == len(counts):  # as for text
                return present, cells, []  # ``sums`` takes note of new words, a block at a time
            keys: _Keys = self.names or tuple(counts)
        else:
            x, known = self._in_order(x, named)
            with error_context(names=known):
                row = inputs.read_sparse(x, reader, len(known) if known else None)
            keys = known or tuple(range(row.width))
            present, cells = tuple([keys[j] for j in row.entries]), tuple(row.entries.values())
        return present, cells, [] if keys is self.order else self._admission(keys, repeat(kind))

    def _in_order(self, x: object, named: inputs.Names) -> tuple[object, _Keys | None]:
        """Return a row with its cells in the order of its columns' keys, and those if known."""
        if self.names:
            return inputs.by_name(x, self.names, may_lack=self.layout.skips_missing), self.names
        if type(x) is not list or named:
            if inputs.is_mapping(x):
                cells = inputs.by_text(x)
                return list(cells.values()), tuple(cells)
            if named := named or inputs.names_of(inputs.row_keys(x)):
                return x, named
        if self.labels and not _are_numbered(self.columns):
            raise BayesRefError(
                "earlier rows named their columns, so this one must name its own; "
                "give mappings, or give feature_names"
            )
        return x, self.order or None

    def _kind(self, key: ColumnKey, cell: object) -> str:
        """Return a column's kind, as declared or as its values show."""
        if declared := self.kinds.get(key, self.layout.kind):
            return declared
        known, shown = self.columns.get(key, ""), kind_of(cell)
        if known and shown and known != shown:
            raise BayesRefError(MIXED.format(checks.show(cell)))
        return known or shown

    def _admission(self, keys: _Keys, kinds: Iterable[str]) -> list[_Change]:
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
        if not new and order == self.order:
            return []
        return [_later(columns.update, new), _later(setattr, self, "order", order)]

    def _additions(self, more: Sums) -> Iterator[_Change]:
        """Yield the changes that add more sums to these."""
        for name, terms in more.items():
            if own := self._sums.get(name):
                yield _later(own.update, {key: own.get(key, 0) + n for key, n in terms.items()})
            elif terms:
                yield _later(self._sums.update, {name: dict(terms)})


def _later(built_in: Callable[..., object], *arguments: object) -> _Change:
    """Return a call that waits for ``_at_once``."""
    return starmap(built_in, [arguments])


def _at_once(*changes: _Change) -> None:
    """Make all the changes or, if interrupted, none.

    Python handles Ctrl-C only between bytecodes, and this loop runs none: keep it out of a ``for``.
    """
    list(chain(*changes))


def _are_numbered(keys: Iterable[ColumnKey]) -> bool:
    return type(next(iter(keys), None)) is int


def exact_summary(
    layout: Layout,
    X: inputs.Table,
    y: Iterable[Label],
    weights: inputs.Weights,
    feature_names: Iterable[str] | None,
) -> ExactSummary:
    """Return the sums of a whole table of counts or bits, in time that follows its entries."""
    rows: Sequence[object]
    if sparse := inputs.sparse_rows(X):
        rows, names = sparse, inputs.checked_names(feature_names, sparse[0].width)
    elif mappings := inputs.mapping_rows(X := inputs.rereadable(X)):
        rows, names = mappings, inputs.checked_names(feature_names, None)
    else:
        rows, names = inputs.named_table(X, feature_names)
    accumulator = Accumulator(layout, names, {})
    labelled = zip(rows, inputs.labels(y, "y", len(rows)), inputs.weights(weights, len(rows)))
    inputs.read_rows(labelled, lambda row: accumulator.add(*row))
    return accumulator.summary()
