"""How each cell of a row compares with the column below it, which tells a header from data."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from enum import Enum, auto

from .numbers import common_unit, is_number
from .records import Record
from .spelling import folded

ROWS_COMPARED = 300  # enough to meet a rare category
_ROWS_FOR_KIND = 40  # enough to tell a column of numbers
_ROWS_FOR_ANY_NUMBER = 3  # enough to meet a number despite missing cells


class Likeness(Enum):
    """NUMBER and SEEN speak for a row of data, and WORD and NEW for a header."""

    NUMBER = auto()  # a number above numbers
    WORD = auto()  # a word above numbers
    SEEN = auto()  # a value that the column has, or a text for a missing cell
    NEW = auto()  # a value that the column lacks, although it repeats its others
    UNCLEAR = auto()  # an empty cell, or text above text that seldom repeats


def likenesses(
    row: Record, below: Sequence[Record], missing: Collection[str], known: Collection[str]
) -> list[Likeness]:
    """Compare each cell with its column. ``known`` has the folded categories of a model."""
    below = _without_repeats(row, below)
    found = []
    for j, cell in enumerate(row.cells):
        if not cell:
            found.append(Likeness.UNCLEAR)
        elif cell in missing:
            found.append(Likeness.SEEN)
        else:
            column = [record.cells[j] for record in below if j < len(record.cells)]
            found.append(_likeness(cell, [text for text in column if text not in missing], known))
    return found


def _likeness(cell: str, column: Sequence[str], known: Collection[str]) -> Likeness:
    top = column[:_ROWS_FOR_KIND]
    mostly_numbers = 2 * sum(map(is_number, top)) >= len(top)
    if mostly_numbers and is_number(cell):
        return Likeness.NUMBER
    if mostly_numbers and column:
        return Likeness.WORD

    values = set(map(folded, set(column)))
    shares_unit = bool(column and common_unit([cell, *column]))
    if folded(cell) in values or folded(cell) in known or shares_unit:
        return Likeness.SEEN
    column_repeats = 2 * len(values) <= len(column)
    return Likeness.NEW if column_repeats else Likeness.UNCLEAR


def _without_repeats(row: Record, below: Sequence[Record]) -> Sequence[Record]:
    """Files that were joined end to end repeat their header, whose names would then be SEEN.

    Only words above numbers are surely such a header. Rows of categories often come twice.
    """
    just_below = [cell for record in below[:_ROWS_FOR_ANY_NUMBER] for cell in record.cells]
    if any(map(is_number, row.cells)) or not any(map(is_number, just_below)):
        return below
    names = list(map(str.lower, row.cells))
    return [record for record in below if list(map(str.lower, record.cells)) != names]
