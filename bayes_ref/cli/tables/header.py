"""Where a table starts: which records are titles, and whether the first row is a header."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ...errors import BayesRefError
from ..terminal import say
from .comments import COMMENT_MARK, REMARK
from .numbers import common_unit, is_number
from .records import GAPS, SPACES, Record, usual_shape
from .spelling import as_integer, folded, folded_name

_MOST_TITLES = 50  # more than an instrument or a report puts above its table
# Rows below a possible header: enough to meet a rare category, and to tell a column of numbers.
_ROWS_COMPARED, _ROWS_FOR_NUMBERS = 300, 40
_FEW_ROWS = 20  # in so few, a category may well occur only in the first
# Enough rows to meet a number despite missing cells, and to see that not all cells are integers.
_ROWS_FOR_ANY_NUMBER, _ROWS_FOR_INTEGERS = 3, 9
_SHORT_NAME = 2  # characters; numbers as short as this are as likely data as names
_SEEN_PER_NEW = 3  # a row of data may have a rare category, but only among common ones


@dataclass(frozen=True)
class Expected:
    """The column names and categories of a model or a training table, if there is one."""

    names: Collection[str] = ()
    categories: Collection[object] = ()


@dataclass(frozen=True)
class StartFinder:
    """Judges the first records of a table by how they compare with those below."""

    records: Sequence[Record]
    separator: str
    missing: Collection[str]
    expected: Expected
    source: str

    def find(self, header: bool | None) -> tuple[int, list[str] | None]:
        """Return the number of titles, and the header's cells. ``header`` overrules the guess.

        Here and below, ``least`` and ``most`` are the two numbers of cells in ``usual_shape``.
        """
        head = self.records[:_MOST_TITLES]
        least, most = usual_shape(self.records)
        first = next((i for i in range(len(head)) if self._is_full(i, least, most)), 0)
        if header is not False:
            names = set(map(folded_name, self.expected.names))
            for i, record in enumerate(head[: first + 2]):
                words = {folded_name(cell) for cell in record.cells if not is_number(cell)}
                if 2 * len(names & words) > len(names) or self._has_numeric_names(record):
                    return i, self._names(i, least)
        found = self._is_header(first)
        if not found:
            # What looked like titles may be rows with empty cells, or a header that lacks a name.
            while first and not self._is_title(first - 1, least):
                first -= 1
                found = self._is_header(first)
        if header is None and found is None and len(head[first].cells) >= least:
            verdicts = self._evidence(first)
            odd = verdicts.index("word" if "word" in verdicts else "new")
            raise BayesRefError(
                f"{self.source}, line {head[first].line} could be a header or a row of data, as "
                f"{head[first].cells[odd]!r} is unlike the rest of column {odd + 1}; "
                "say which with --header or --no-header"
            )
        return first, self._names(first, least) if (found if header is None else header) else None

    def _has_numeric_names(self, record: Record) -> bool:
        """Tell whether names such as 2019 and 2020 are all there. 0 and 1 are as likely data."""
        names = set(self.expected.names)
        return len(names) > 1 and max(map(len, names)) > _SHORT_NAME and names <= set(record.cells)

    def _is_full(self, i: int, least: int, most: int) -> bool:
        record = self.records[i]
        if not least <= record.reach <= most or 2 * sum(map(bool, record.cells)) < least:
            return False
        # A title can have as many words as the table has columns. The header then follows it.
        later = range(i + 1, min(_MOST_TITLES, len(self.records)))
        following = next((k for k in later if self.records[k].reach >= least), None)
        return following is None or not (
            self._is_set_apart(i) and self._is_only_names(following, least)
        )

    def _is_set_apart(self, i: int) -> bool:
        """Tell whether a record could be a sentence that merely happens to hold separators."""
        record, below = self.records[i], self.records[i + 1 : i + 2]
        return bool(below) and (
            self.separator in (SPACES, GAPS)
            or REMARK.match(record.cells[0] + ",") is not None
            or below[0].line > record.line + 1
        )

    def _is_only_names(self, i: int, least: int) -> bool:
        cells = self.records[i].cells
        return (
            len(set(cells) - {""}) == least > 1
            and not any(map(is_number, cells))
            and set(self._evidence(i)) - {"new", "unclear"} == {"word"}
        )

    def _is_title(self, i: int, least: int) -> bool:
        record = self.records[i]
        if COMMENT_MARK.match(record.cells[0]) and len(record.cells) < least:
            return True
        if record.reach == 1:
            return not is_number(record.cells[0]) and "seen" not in self._evidence(i)
        wordy = 2 * sum(map(is_number, record.cells)) < record.reach
        return wordy and abs(record.reach - least) > 1 and self._is_set_apart(i)

    def _names(self, i: int, least: int) -> list[str]:
        cells, below = self.records[i].cells, self.records[i + 1 :]
        if COMMENT_MARK.fullmatch(cells[0]) and self.records[i].reach > least:  # as NumPy writes it
            return cells[1:]
        if len(cells) == least - 1 and (kind := _row_labels([r.cells[0] for r in below])):
            say(
                f"note: {self.source}, line {self.records[i].line}: the header is one name "
                f"short, so took column 1 as row {kind}"
            )
            return ["", *cells]  # R and pandas give that column no name
        return [cells[0].removeprefix("# "), *cells[1:]]

    def _evidence(self, i: int) -> list[str]:
        """Return how each cell of record i compares with the column below it.

        Above numbers it is a "number" or a "word". Above anything else it is "seen" if it is a
        value of the column, "new" if the column repeats other values, and otherwise "unclear".
        """
        known = set(map(folded, self.expected.categories))
        own = list(map(str.lower, self.records[i].cells))
        below = self.records[i + 1 : i + 1 + _ROWS_COMPARED]
        just_below = (cell for r in below[:_ROWS_FOR_ANY_NUMBER] for cell in r.cells)
        if any(map(is_number, just_below)) and not any(map(is_number, own)):
            # Files that were joined end to end repeat their header.
            below = [r for r in below if list(map(str.lower, r.cells)) != own]
        verdicts = []
        for j, cell in enumerate(self.records[i].cells):
            column = [c for r in below for c in r.cells[j : j + 1] if c not in self.missing]
            top = column[:_ROWS_FOR_NUMBERS]
            numeric = 2 * sum(map(is_number, top)) >= len(top) > 0
            if cell in self.missing:
                verdicts.append("seen" if cell else "unclear")
            elif is_number(cell) and (numeric or not column):
                verdicts.append("number")
            elif numeric:
                verdicts.append("word")
            elif folded(cell) in (values := set(map(folded, column))) or (
                folded(cell) in known or (column and common_unit([cell, *column]))
            ):
                verdicts.append("seen")
            else:
                verdicts.append("new" if 2 * len(values) <= len(column) else "unclear")
        return verdicts

    def _is_header(self, i: int) -> bool | None:
        """Return None where the evidence points both ways."""
        count = Counter(self._evidence(i))
        words, numbers, seen, new = (count[kind] for kind in ("word", "number", "seen", "new"))
        if words and numbers:
            return True if new and not seen else None
        if words:
            return None if words == 1 and seen > new else True
        if numbers:
            if not seen and self._counts_columns(i):
                return True
            return None if new and not seen and len(self.records) > _FEW_ROWS else False
        if new > seen or not seen:
            return True
        return False if seen >= _SEEN_PER_NEW * new else None

    def _counts_columns(self, i: int) -> bool:
        """Tell whether the record is 0, 1, 2, …, as pandas names columns, above unlike values."""
        numbers = [cell for cell in self.records[i].cells if is_number(cell)]
        below = self.records[i + 1 : i + 1 + _ROWS_FOR_INTEGERS]
        return (
            len(numbers) > 2  # 0, 1 alone is as likely data
            and numbers == list(map(str, range(len(numbers))))
            and not all(cell.isdigit() for record in below for cell in record.cells if cell)
        )


def _row_labels(cells: Sequence[str]) -> str | None:
    """Return "numbers" or "names" if the cells could be those of their rows."""
    numbers = [n for n in map(as_integer, cells) if n is not None]
    if len(set(numbers)) == len(cells) > max(numbers, default=0) / 2:
        return "numbers"
    return "names" if len(set(cells)) == len(cells) > 0 and not any(map(is_number, cells)) else None
