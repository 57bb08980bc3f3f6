"""Rows and tables as callers hold them, turned into checked tuples."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, compress
from typing import Optional, TypeVar, Union

from ..errors import BayesRefError, error_context
from ..numerics.arithmetic import INFINITY, real, total
from ..numerics.precision import is_precise
from . import checks
from .checks import Label, is_missing, plain, show

Cell = Optional[Label]
Row = tuple[Cell, ...]
Point = Union[Cell, Iterable[object]]
Table = Iterable[object]
Weights = Optional[Iterable[float]]
Names = Optional[tuple[str, ...]]

Raw = TypeVar("Raw")
Entry = TypeVar("Entry")
Reader = Callable[[object], Entry]

_FLOAT, _FLOAT_OR_INT, _LIST_OR_TUPLE = {float}, {float, int}, {list, tuple}
_MISSING = "the value is missing; fill it in, leave the row out, or use a naive Bayes model"


def number(cell: object) -> float:
    """Read a cell that must hold a finite number."""
    if is_missing(plain(cell)):
        raise BayesRefError(_MISSING)
    return checks.number(cell, "the value")


def any_value(cell: object) -> Cell:
    """Read a cell that holds text, a finite number, or nothing."""
    value = plain(cell)
    if is_missing(value):
        return None
    return value if isinstance(value, (str, int)) else checks.number(value, "the value")


def binary(cell: object) -> float:
    """Read a cell that must hold 0 or 1, False or True."""
    if (value := number(cell)) not in (0, 1):
        raise BayesRefError(f"the value must be 0 or 1, got {cell!r}; recode it or use categories")
    return value


def count(cell: object) -> float:
    """Read a cell that must hold a count, whole or not."""
    if (value := number(cell)) < 0:
        raise BayesRefError(f"a count cannot be negative, got {cell!r}; use a Gaussian model")
    return value


@dataclass(frozen=True)
class Column:
    """How a model reads one column's cells."""

    read: Reader[Cell]
    may_be_missing: bool = False

    def __call__(self, cell: object) -> Cell:
        if not is_missing(plain(cell)):
            return self.read(cell)
        if self.may_be_missing:
            return None
        raise BayesRefError(_MISSING)


def cells(x: object, dimension: int | None = None) -> Sequence[object]:
    """Return one observation's cells. A bare value is a row of one."""
    x = plain(x)
    bare = isinstance(x, (str, bytes)) or not isinstance(x, Iterable)
    row = [x] if bare else checks.sequence(x, "a row")
    if not row or (dimension is not None and len(row) != dimension):
        wanted = "at least one" if dimension is None else dimension
        raise BayesRefError(
            f"expected {wanted} value{'s' * ((dimension or 1) > 1)} in a row, "
            f"got {len(row)}: {show(x)}; give one value per column"
        )
    return row


def read_row(row: Sequence[object], readers: Iterable[Reader[Entry]]) -> tuple[Entry, ...]:
    """Read each cell with its column's reader, and say which column fails."""
    values: list[Entry] = []
    try:
        for cell, read in zip(row, readers):
            values.append(read(cell))
    except BayesRefError as error:
        error.column = len(values)
        raise
    return tuple(values)


def clean_floats(x: object, dimension: int | None) -> tuple[float, ...] | None:
    """Return x as a tuple if it is already a row of finite floats: the usual case, quickly."""
    if (type(x) is list or type(x) is tuple) and len(x) == dimension and not is_precise():
        row = tuple(x)
        if set(map(type, row)) == _FLOAT and math.isfinite(sum(row)):
            return row
    return None


def vector(x: object, dimension: int | None = None) -> tuple[float, ...]:
    """Return one observation as finite numbers."""
    if row := clean_floats(x, dimension):
        return row
    given = cells(x, dimension)
    return read_row(given, [number] * len(given))


def column_names(X: object) -> Names:
    """Return a frame's column names, unless they are mere positions."""
    columns = list(getattr(X, "columns", ()))
    return tuple(map(str, columns)) if any(isinstance(c, str) for c in columns) else None


def checked_names(names: Iterable[str] | None, dimension: int | None) -> Names:
    """Return one distinct name per column."""
    if names is None:
        return None
    given = tuple(map(str, checks.sequence(names, "feature_names")))
    if dimension is not None and len(given) != dimension:
        raise BayesRefError(f"got {len(given)} feature_names for {dimension} columns; name each")
    if len(set(given)) < len(given):
        twice = next(name for name in given if given.count(name) > 1)
        raise BayesRefError(f"two columns are named {twice!r}; rename one")
    return given


def by_name(x: Raw, names: Names) -> Raw | list[float]:
    """Put the values of a mapping or a pandas series into the order of ``names``."""
    if names is None or not hasattr(x, "items"):
        return x
    items = list(x.items())
    if not isinstance(x, Mapping) and not any(isinstance(key, str) for key, _ in items):
        return x
    return [items[j][1] for j in _positions([str(key) for key, _ in items], names)]


def raw_rows(X: object, names: Names = None) -> list[object]:
    """Return a table's rows unchecked, with a frame's columns in the order of ``names``."""
    if not hasattr(X, "itertuples"):
        return checks.sequence(X, "the data")
    rows, present = list(X.itertuples(index=False, name=None)), column_names(X)
    if names is None or present is None:
        return rows
    positions = _positions(present, names)
    return [[row[j] for j in positions] for row in rows]


def table(X: object, dimension: int | None = None) -> list[Sequence[object]]:
    """Return at least one row, all of one length, with their cells unchecked."""
    rows: list[Sequence[object]] = raw_rows(X)  # type: ignore[assignment]
    if not rows:
        raise BayesRefError("the data have no rows; give at least one")
    if set(map(type, rows)) <= _LIST_OR_TUPLE and set(map(len, rows)) == {
        dimension or len(rows[0]) or None
    }:
        return rows
    for i, row in enumerate(rows):
        try:
            rows[i] = cells(row, dimension)
        except BayesRefError as error:
            error.row = i
            raise
        dimension = len(rows[i])
    return rows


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
    if not types <= _FLOAT_OR_INT or is_precise():
        return None
    numbers: Sequence[Sequence[float]] = rows  # type: ignore[assignment]
    try:
        if not math.isfinite(sum(chain.from_iterable(numbers), 0.0)):
            return None
    except OverflowError:
        return None
    return numbers if types == _FLOAT else [(*map(float, r),) for r in numbers]


def matrix(X: object, dimension: int | None = None) -> list[tuple[float, ...]]:
    """Return a table of finite numbers. A flat sequence is one column."""
    rows = table(X, dimension)
    with error_context(names=column_names(X)):
        return list(map(tuple, clean_matrix(rows) or read_rows(rows, vector)))


def column(data: object, read: Reader[Entry]) -> list[Entry]:
    """Return the values of one feature, given bare or as rows of one."""
    return read_rows(table(data, 1), lambda row: read(row[0]))


def weights(given: Weights, size: int) -> list[float]:
    """Return one frequency per row: 1 each by default."""
    if given is None:
        return [real(1)] * size
    listed = checks.sequence(given, "weights")
    if len(listed) != size:
        raise BayesRefError(f"got {len(listed)} weights for {size} rows; give one per row")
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


def _positions(present: Sequence[str], names: Sequence[str]) -> list[int]:
    for name in names:
        if present.count(name) != 1:
            raise BayesRefError(
                f"the model needs exactly one column named {name!r}, and got {show(present)}; "
                "rename the columns, or pass plain rows in the order of feature_names"
            )
    return [present.index(name) for name in names]
