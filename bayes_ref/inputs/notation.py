"""How a training table was written, which a model carries for the command line."""

from __future__ import annotations

from typing import NamedTuple

KINDS = NUMBERS, BINARY, CATEGORIES, LABEL, UNUSED = (
    "numbers",
    "0 or 1",
    "categories",
    "label",
    "unused",
)


class ColumnNotation(NamedTuple):
    """How one column was read: its ``kind``, its decimal mark, and its % or currency sign.

    Plain numbers, as Python writes them, have no ``decimal`` mark to record.
    """

    name: str
    kind: str
    decimal: str | None = None
    unit: str = ""


class Notation(NamedTuple):
    """A table's columns, in the order of its file, and its texts for a missing cell.

    The label and the unused columns are among them, so it holds for a model's marginals too.
    ``declared_classes`` are in the order in which the file listed them, if it did.
    """

    columns: tuple[ColumnNotation, ...] = ()
    missing: frozenset[str] = frozenset()
    declared_classes: tuple[str, ...] = ()

    @property
    def is_complete(self) -> bool:
        """False for a file of version 3, which kept only decimal marks and unusual ``missing``."""
        return any(column.kind == LABEL for column in self.columns)
