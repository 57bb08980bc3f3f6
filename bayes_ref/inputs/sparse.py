"""Rows of counts or bits, held by the entries that are not zero."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import compress, repeat
from typing import TYPE_CHECKING, TypeVar, cast, overload

from ..errors import BayesRefError, error_context, show
from ..numerics.arithmetic import HUGE
from ..numerics.containers import method
from .rows import Cell, CellReader, binary, cells, count, read_row

if TYPE_CHECKING:
    from typing import TypeGuard

Place = TypeVar("Place", int, str)  # a column's position or its name

COUNT, BIT = CellReader(count, may_be_missing=True), CellReader(binary, may_be_missing=True)
_NUMBERS = {int, float, bool}


class SparseRow(Sequence[Cell]):
    """A row of ``width`` cells, which are zero but for the ``entries`` by position."""

    def __init__(self, entries: Mapping[int, Cell], width: int) -> None:
        self.entries, self.width = entries, width

    def __len__(self) -> int:
        return self.width

    def __iter__(self) -> Iterator[Cell]:
        return (self.entries.get(j, 0.0) for j in range(self.width))

    @overload
    def __getitem__(self, index: int) -> Cell: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Cell]: ...
    def __getitem__(self, index: int | slice) -> Cell | Sequence[Cell]:
        return list(self)[index]


def sparse_rows(X: object) -> list[SparseRow] | None:
    """Return the unchecked rows of one of SciPy's sparse matrices, without filling in its zeros."""
    if not callable(to_rows := getattr(X, "tocsr", None)) or len(getattr(X, "shape", ())) != 2:
        return None
    matrix = to_rows(copy=True)
    matrix.sum_duplicates()
    starts, columns, values = matrix.indptr.tolist(), matrix.indices.tolist(), matrix.data.tolist()
    return [
        SparseRow(dict(zip(columns[a:b], values[a:b])), matrix.shape[1])
        for a, b in zip(starts, starts[1:])
    ]


def is_mapping(x: object) -> TypeGuard[Mapping[object, object]]:
    """Tell whether a row is a mapping by column. One of SciPy's formats only looks like one."""
    return type(x) is dict or (isinstance(x, Mapping) and not method(x, "tocsr"))


def read_sparse(x: object, column: CellReader, width: int | None) -> SparseRow:
    """Check a row whose cells are in order, and keep those that are not zero."""
    if type(x) is not list and (rows := sparse_rows(x)) and len(rows) == 1:
        x = rows[0]
    if isinstance(x, SparseRow) and width in (None, x.width):
        return SparseRow(_checked(x.entries, column), x.width)
    if isinstance(text := x[0] if type(x) is list and len(x) == 1 else x, str):
        raise BayesRefError(
            f"the value must be a number, got the text {show(text)}; "
            "count its words first, as with Counter(text.split())"
        )
    row = cells(x, width)
    keep = row if set(map(type, row)) <= _NUMBERS else [True] * len(row)
    return SparseRow(_checked(dict(compress(enumerate(row), keep)), column), len(row))


def read_counts(counts: Mapping[Place, object], column: CellReader) -> dict[Place, Cell]:
    """Check a mapping's counts, and keep those that are not zero. For bits, any other is 1."""
    found = _checked(counts, COUNT)
    if column is COUNT:
        return found
    return dict.fromkeys(found, 1) if found is counts else {k: n and 1 for k, n in found.items()}


def _checked(entries: Mapping[Place, object], column: CellReader) -> dict[Place, Cell]:
    ns = cast("Collection[float]", entries.values())
    if (types := set(map(type, ns))) <= _NUMBERS:  # the usual case, quickly
        allowed = (not ns or min(ns) > 0) if column is COUNT else set(ns) <= {1}
        # A sum below HUGE is not NaN, and has no term that is too large for a float.
        if allowed and (float not in types or max(ns) < HUGE) and sum(ns) < HUGE:
            return cast("dict[Place, Cell]", entries)
        entries = dict(compress(entries.items(), ns))  # a zero needs no check
    with error_context(names=list(entries)):
        values = read_row(entries.values(), repeat(column))
    return {key: value for key, value in zip(entries, values) if value != 0}
