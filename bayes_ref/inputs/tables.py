"""Tables as callers hold them, read by rows, and the labels and weights of those rows."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, compress
from typing import Optional, cast

from ..errors import BayesRefError, error_context
from ..numerics.arithmetic import INFINITY, real, total
from ..numerics.containers import Keys, column_at, column_keys, method, plain
from ..numerics.precision import is_precise
from . import checks
from .checks import show
from .names import Names, by_text, checked_names, names_of, positions, sorted_names
from .rows import Entry, Raw, Reader, by_name, cells, clean_floats, lost_names, row_keys, vector
from .sparse import is_mapping

Table = Iterable[object]
Weights = Optional[Iterable[float]]

_SIMPLE = {float, int, bool, str, type(None)}


def raw_rows(X: object, names: Names = None) -> list[object]:
    """Return a table's rows unchecked, with a frame's columns in the order of ``names``."""
    rows = _rows_of_columns(X) if is_mapping(X) else checks.sequence(X, "the data")
    if names is None or (keys := table_keys(X)) is None:
        return rows
    places = positions(keys, names)
    if places == list(range(len(keys))) and set(map(type, rows)) <= {list, tuple}:
        return rows
    return [[row[j] for j in places] for row in cast("list[Sequence[object]]", rows)]


def column_names(X: object) -> Names:
    """Return the names that a table gives its columns, or that a list's first row does."""
    if isinstance(X, (list, tuple)) and X:
        keys = row_keys(X[0])
        return None if keys and isinstance(X[0], tuple) and lost_names(keys) else names_of(keys)
    return names_of(table_keys(X))


def table(X: object, dimension: int | None = None) -> list[Sequence[object]]:
    """Return at least one row, all of one length, with their cells unchecked.

    Rows that name their cells are put into the order of the first.
    """
    rows = cast("list[Sequence[object]]", raw_rows(X))
    if not rows:
        raise BayesRefError("the data have no rows; give at least one")
    if set(map(type, rows)) <= {list, tuple} and set(map(len, rows)) == {
        dimension or len(rows[0]) or None
    }:
        return rows
    names = column_names(rows)
    rows[:1] = read_rows(rows[:1], lambda row: cells(by_name(row, names), dimension))
    width = len(rows[0])

    def read(row: object) -> Sequence[object]:
        ordered = by_name(row, names)
        if ordered is not row and len(keys := row_keys(row) or ()) != width:
            raise BayesRefError(f"expected {width} columns in each row, got {show(keys)}")
        return cells(ordered, width)

    return read_rows(rows, read)


def named_table(
    X: Table, feature_names: Iterable[object] | None
) -> tuple[list[Sequence[object]], Names]:
    """Return the unchecked cells, and the columns' names as given or as the table has them."""
    source = rereadable(X)
    if mappings := mapping_rows(source):
        keys = checked_names(feature_names, None) or _names_in(mappings)
        return read_rows(mappings, lambda row: cells(by_name(row, keys, may_lack=True))), keys
    rows, own = table(source), column_names(source)
    names = checked_names(own if feature_names is None else feature_names, len(rows[0]))
    if own and names and not {b for a, b in zip(own, names) if a != b}.isdisjoint(own):
        raise BayesRefError(
            "feature_names moves a name to another column; reorder the frame, or pass plain rows"
        )
    return rows, names


def rereadable(X: Table) -> Table:
    """Return a table that can be read twice, which an iterator cannot."""
    return X if table_keys(X) is not None else raw_rows(X)


def mapping_rows(X: object) -> list[Mapping[object, object]]:
    """Return a list whose rows are all mappings, and nothing for any other table."""
    return X if isinstance(X, list) and all(map(is_mapping, X)) else []


def _names_in(rows: Iterable[Mapping[object, object]]) -> tuple[str, ...]:
    """Return the rows' keys: in their order if all rows agree on it, and otherwise sorted."""
    orders = set(read_rows(rows, lambda row: tuple(by_text(row))))
    return orders.pop() if len(orders) == 1 else tuple(sorted_names(set(chain(*orders))))


def categorical_columns(X: object) -> set[int]:
    """Return the positions of the columns whose type says that they hold categories."""
    keys = table_keys(X)
    if method(X, "itertuples"):
        types = list(getattr(X, "dtypes", ()))
    else:
        columns = [X] if keys is None else [column_at(X, key) for key in keys]  # a series is one
        types = [getattr(column, "dtype", getattr(column, "type", "")) for column in columns]
    words = ("categor", "enum", "dictionary")  # of pandas and polars, polars, and Arrow
    return {j for j, kind in enumerate(types) if str(kind).lower().startswith(words)}


def keyed_rows(X: object) -> object:
    """Return a frame's rows as mappings by column, themselves in a mapping if it has an index.

    Anything else comes back as it is. This is how a loss is read: a row is the truth.
    """
    if (keys := column_keys(X)) is None:
        return X
    rows = [checks.distinct(zip(keys, cells(row)), "the columns") for row in raw_rows(X)]
    index = getattr(X, "index", None)
    return checks.distinct(zip(index, rows), "the index") if isinstance(index, Iterable) else rows


def read_rows(rows: Iterable[Raw], read: Callable[[Raw], Entry]) -> list[Entry]:
    """Read every row, and say which one fails."""
    done: list[Entry] = []
    try:
        for row in rows:
            done.append(read(row))
    except BayesRefError as error:
        error.row = len(done)
        raise
    return done


def clean_matrix(rows: Sequence[Sequence[object]]) -> Sequence[Sequence[float]] | None:
    """Return the rows as floats, perhaps uncopied, if they hold finite numbers only, quickly."""
    types = set(map(type, chain.from_iterable(rows)))
    if not types <= {float, int} or is_precise():
        return None
    numbers = cast("Sequence[Sequence[float]]", rows)
    try:
        if not math.isfinite(sum(chain.from_iterable(numbers), 0.0)):
            return None
    except OverflowError:
        return None
    return numbers if types == {float} else [(*map(float, r),) for r in numbers]


def clean_table(rows: Sequence[object], dimension: int | None) -> Sequence[Sequence[float]] | None:
    """Return ``clean_matrix`` of rows, if they are lists or tuples of this length."""
    listed = cast("Sequence[Sequence[object]]", rows)
    return clean_matrix(listed) if _are_lists(listed, dimension) else None


def are_plain(rows: Sequence[object], dimension: int) -> bool:
    """Tell whether these are lists or tuples of this length, of Python's own simple values."""
    listed = cast("Sequence[Sequence[object]]", rows)
    return _are_lists(listed, dimension) and set(map(type, chain.from_iterable(listed))) <= _SIMPLE


def _are_lists(rows: Sequence[Sequence[object]], dimension: int | None) -> bool:
    return set(map(type, rows)) <= {list, tuple} and set(map(len, rows)) == {dimension}


def matrix(X: object, dimension: int | None = None) -> list[tuple[float, ...]]:
    """Return a table of finite numbers. A flat sequence is one column."""
    rows = table(X, dimension)
    with error_context(names=column_names(X)):
        return list(map(tuple, clean_matrix(rows) or read_rows(rows, vector)))


def column(data: object, read: Reader[Entry]) -> list[Entry]:
    """Return the values of one feature, given bare or as rows of one."""
    if type(data) is list and data and set(map(type, data)) <= _SIMPLE:  # the usual case, quickly
        return read_rows(data, read)
    return read_rows(table(data, 1), lambda row: read(row[0]))


def labels(y: object, name: str = "y", size: int | None = None) -> list[object]:
    """Return one unchecked entry for each of ``size`` rows, from a sequence or a single column."""
    entries = checks.sequence(y, name)
    if entries and isinstance(plain(entries[0]), (list, tuple)):
        try:
            entries = column(entries, plain)
        except BayesRefError as error:
            raise BayesRefError(
                f"{name} must be one column, with a single value for each row; "
                f"got {show(entries[error.row or 0])}",
                row=error.row,
            ) from None
    if size not in (None, len(entries)):
        what = "labels" if name == "y" else name
        raise BayesRefError(f"got {len(entries)} {what} for {size} rows; give one per row")
    return entries


def weights(given: Weights, size: int) -> list[float]:
    """Return one frequency per row: 1 each by default."""
    if given is None:
        return [real(1)] * size
    listed = labels(given, "weights", size)
    ws = list(clean_floats(listed, size) or ())
    if not ws or min(ws) < 0:
        ws = read_rows(listed, lambda w: checks.number(w, "a weight", least=0))
    if not 0 < total(ws) < INFINITY:
        raise BayesRefError(f"the weights must have a positive, finite sum, not {total(ws)!r}")
    return ws


def weighted(rows: list[Entry], given: Weights) -> tuple[list[Entry], list[float]]:
    """Return the rows and their frequencies. A row of weight 0 is absent."""
    ws = weights(given, len(rows))
    return list(compress(rows, ws)), list(filter(None, ws))


def table_keys(X: object) -> Keys:
    """Return the columns' keys, if the table is held by columns."""
    return list(X) if is_mapping(X) else column_keys(X)


def _rows_of_columns(X: Mapping[object, object]) -> list[object]:
    columns = [checks.sequence(v, f"column {show(key)} of the data") for key, v in X.items()]
    if len(set(map(len, columns))) > 1:
        lengths = dict(zip(X, map(len, columns)))
        raise BayesRefError(f"the columns must be of one length, got {show(lengths)}")
    return list(zip(*columns))
