"""How a training table was written, which a model carries for the command line."""

from __future__ import annotations

from typing import NamedTuple


class ColumnNotation(NamedTuple):
    """How one column was read: its ``kind``, its decimal mark, and its % or currency sign.

    ``decimal`` is None if no number showed a mark. ``unit`` is "" for plain numbers, and None in
    files of version 3, which did not record it.
    """

    name: str
    kind: str
    decimal: str | None = None
    unit: str | None = ""


class Notation(NamedTuple):
    """A table's columns, in the order of its file, and its texts for a missing cell.

    The label and the unused columns are among them, so it holds for a model's marginals too.
    """

    columns: tuple[ColumnNotation, ...]
    missing: frozenset[str]
