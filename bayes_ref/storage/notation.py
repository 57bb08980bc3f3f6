"""A training table's notation as the values of a file, and back."""

from __future__ import annotations

from ..inputs.notation import KINDS, NUMBERS, ColumnNotation, Notation
from .values import Entry, tagged

MARKS_VERSION = 3  # the first with a notation, of decimal marks and missing cells only
COLUMNS_VERSION = 4  # the first with a record for each column

_MARKS = {"decimal_comma": ",", "decimal_point": "."}


def encoded_notation(notation: Notation) -> tuple[int, dict[str, object]]:
    """Return the lowest version that can hold a notation, and a file's "notation"."""
    missing = list(map(tagged, sorted(notation.missing)))
    if not notation.is_complete:
        marked = {
            key: [tagged(column.name) for column in notation.columns if column.decimal == mark]
            for key, mark in _MARKS.items()
        }
        return MARKS_VERSION, {**marked, "missing": missing}
    return COLUMNS_VERSION, {
        "columns": [{**c._asdict(), "name": tagged(c.name)} for c in notation.columns],
        "missing": missing,
        "declared_classes": list(map(tagged, notation.declared_classes)),
    }


def decoded_notation(version: int, entry: Entry) -> Notation:
    """Return the notation that a file's "notation" describes."""
    missing = frozenset(entry.field("missing").each(Entry.text))
    # A model from a file of version 3 keeps that form, whatever else raises its file's version.
    if version < COLUMNS_VERSION or not entry.has("columns"):
        lists = entry.fields(*_MARKS, besides=["missing"])
        marked = (
            ColumnNotation(name, NUMBERS, mark)
            for names, mark in zip(lists, _MARKS.values())
            for name in names.each(Entry.text)
        )
        return Notation(tuple(marked), missing)
    columns, classes = entry.fields("columns", "declared_classes", besides=["missing"])
    return Notation(tuple(columns.each(_column)), missing, tuple(classes.each(Entry.text)))


def _column(entry: Entry) -> ColumnNotation:
    name, kind, decimal, unit = entry.fields(*ColumnNotation._fields)
    if kind.value not in KINDS:
        kind.expected(f"one of {', '.join(KINDS)}")
    if decimal.value not in (None, ".", ","):
        decimal.expected("a point, a comma or null")
    mark = None if decimal.value is None else decimal.text()
    return ColumnNotation(name.text(), kind.text(), mark, unit.text())
