"""One observation as callers hold it, turned into a tuple of checked cells."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Optional, TypeVar, Union

from ..errors import BayesRefError
from ..numerics.arithmetic import HUGE
from ..numerics.containers import Keys, column_keys, method, plain
from ..numerics.precision import is_precise
from . import checks
from .checks import Label, is_missing, show
from .names import Names, by_text, positions

Cell = Optional[Label]
Row = tuple[Cell, ...]
Point = Union[Cell, Iterable[object]]

Raw = TypeVar("Raw")
Entry = TypeVar("Entry")
Reader = Callable[[object], Entry]

_MISSING = "the value is missing; fill it in, leave the row out, or use a naive Bayes model"


def number(cell: object) -> float:
    """Read a cell that must hold a finite number."""
    if (type(cell) is float or type(cell) is int) and abs(cell) < HUGE and not is_precise():
        return float(cell)  # the usual case, quickly
    if is_missing(plain(cell)):
        raise BayesRefError(_MISSING)
    return checks.number(cell, "the value")


def any_value(cell: object) -> Cell:
    """Read a cell that holds text, a finite number, or nothing."""
    value = plain(cell)
    if isinstance(value, (str, int)):
        return value
    return None if is_missing(value) else checks.number(value, "the value")


def binary(cell: object) -> float:
    """Read a cell that must hold 0 or 1, False or True."""
    if (value := number(cell)) not in (0, 1):
        raise BayesRefError(
            f"the value must be 0 or 1, got {show(cell)}; recode it or use categories"
        )
    return value


def count(cell: object) -> float:
    """Read a cell that must hold a count, whole or not."""
    if (value := number(cell)) < 0:
        raise BayesRefError(f"a count cannot be negative, got {show(cell)}; use a Gaussian model")
    return value


@dataclass(frozen=True)
class CellReader:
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
    """Return one observation's cells. It may be a bare value, or a table of one row."""
    if type(x) is list and len(x) == dimension:
        return x
    values = plain(x)
    bare = isinstance(values, (str, bytes)) or not isinstance(values, Iterable)
    row = [values] if bare else checks.sequence(values, "a row")
    if row and isinstance(row[0], (list, tuple)) and values is not x:
        if len(row) != 1:
            raise BayesRefError(
                f"expected one row, got {len(row)} in this {type(x).__name__}; give one at a time"
            )
        row = checks.sequence(row[0], "a row")
    if not row or (dimension is not None and len(row) != dimension):
        wanted = "at least one" if dimension is None else dimension
        raise BayesRefError(
            f"expected {wanted} value{'s' * ((dimension or 1) > 1)} in a row, "
            f"got {len(row)}: {show(values)}; give one value per column"
        )
    return row


def read_row(row: Iterable[Raw], readers: Iterable[Callable[[Raw], Entry]]) -> tuple[Entry, ...]:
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
        if set(map(type, row)) == {float} and math.isfinite(sum(row)):
            return row
    return None


def vector(x: object, dimension: int | None = None) -> tuple[float, ...]:
    """Return one observation as finite numbers."""
    return clean_floats(x, dimension) or read_row(cells(x, dimension), repeat(number))


def widened(values: Iterable[Entry], ignored: Iterable[int], filler: Entry) -> list[Entry]:
    """Return one entry per column, given those of the used columns and the ignored ones in order.

    >>> widened([7, 8], [0, 2], None)
    [None, 7, None, 8]
    """
    row = list(values)
    for j in ignored:
        row.insert(j, filler)
    return row


def row_keys(x: object) -> Keys:
    """Return what a mapping, a series, a named tuple or a record calls its cells."""
    if type(x) is list or type(x) is tuple or isinstance(x, type) or method(x, "toarray"):
        return None
    if keys := method(x, "keys"):
        return list(keys())
    if fields := getattr(x, "_fields", ()):
        return None if len(lost_names(fields)) == len(fields) else list(fields)
    return column_keys(x)


def lost_names(fields: Sequence[object]) -> list[object]:
    """Return each "_j" that a named tuple has in place of a name that was no identifier."""
    return [field for j, field in enumerate(fields) if field == f"_{j}"]


def by_name(x: Raw, names: Names, *, may_lack: bool = False) -> Raw | list[object]:
    """Put a row that names its cells into the order of ``names``. Return any other as it is.

    A mapping that ``may_lack`` names has None for those, unless it also holds an unknown one,
    which is how a misspelling looks.
    """
    if names is None or (keys := row_keys(x)) is None:
        return x
    if isinstance(x, Mapping):
        if may_lack and len(x) < len(names) and (given := by_text(x)).keys() <= set(names):
            return [given.get(name) for name in names]
        values: Sequence[object] = list(x.values())
    else:
        values = cells(x, len(keys))
    places = positions(keys, names, ordered=not isinstance(x, Mapping))
    return [values[j] for j in places]
