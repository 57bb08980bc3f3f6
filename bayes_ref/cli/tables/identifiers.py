"""Columns that tell which row it is, and nothing about its class."""

from __future__ import annotations

import re

from .columns import Column, TextColumn
from .numbers import is_number
from .spelling import as_integer, folded_name

_FEWEST_VALUES = 5  # fewer can count upwards by chance, and twice as many can all differ
_NEARLY_ALL = 0.9  # of the values, since rows may have been deleted or repeated
_MANY = 0.3  # of the values differ, even if each subject has three rows
_LEAST_CODE = 10_000  # a first column of such large whole numbers is seldom a measurement

# Names that mean nothing else, such as id, user_id, PassengerId, row.names and "Unnamed: 0".
_ID_NAME = re.compile(
    r"(?i:(^|[^a-z])(id|uuid)$|^(index|idx|row[ ._]?(id|names?|number)?|unnamed: \d+)$)|[a-z]I[dD]$"
)
# Folded names that may also stand for a quantity.
_COUNTER_NAME = re.compile("#|no|nr|num|obs|case|.*(number|index)")


def identifies_rows(text: TextColumn) -> bool:
    """Tell whether a column's name and its values leave no doubt that it is no feature."""
    is_unnamed = text.name == f"column {text.j + 1}"
    is_index = is_unnamed and text.j == 0 and text.table.has_header  # as pandas and R write it
    if is_index or _ID_NAME.search(text.name):
        is_measured = all(map(is_number, text)) and None in map(as_integer, text)
        return not is_measured and len(text.counts) == len(text.lines)
    return bool(is_unnamed or _COUNTER_NAME.fullmatch(folded_name(text.name))) and _counts_up(text)


def _counts_up(text: TextColumn) -> bool:
    """Tell whether the cells run from 0 or 1, with few gaps."""
    rows, numbers = len(text.lines), [-1]
    for number in map(as_integer, text.cells()):
        if number is None or number <= numbers[-1]:
            return False
        numbers.append(number)
    return rows >= _FEWEST_VALUES and numbers[1] <= 1 and _NEARLY_ALL * numbers[-1] <= rows + 1


def identifier_kind(column: Column) -> str | None:
    """Return "a row number" or "an ID" if a column that was kept may yet be one.

    >>> identifier_kind(Column("n", 0, "numbers", [1.0, 2.0, 3.0, 4.0, 5.0]))
    'a row number'

    """
    if any(isinstance(value, float) and value % 1 for value in set(column.cells)):
        return None
    present = list(column.present())
    distinct = len(set(present)) / max(1, len(present))
    if len(present) < _FEWEST_VALUES or distinct <= _MANY:
        return None
    numbers = [value for value in present if not isinstance(value, str)]
    if sum(b - a == 1 for a, b in zip(numbers, numbers[1:])) >= _NEARLY_ALL * (len(present) - 1):
        return "a row number"
    if _ID_NAME.search(column.name):
        return "an ID"
    if len(present) < 2 * _FEWEST_VALUES or distinct < _NEARLY_ALL:
        return None
    if not numbers:
        return "an ID"
    if distinct == 1 and max(numbers) - min(numbers) < len(numbers):
        return "a row number"  # shuffled
    return "an ID" if column.j == 0 and min(numbers) >= _LEAST_CODE else None
