"""Where a table starts: which records are titles, and whether the first row is a header.

``StartFinder.find`` takes three steps, and each rule that they use is one method.

1. The table starts about at the first record that has the shape of a row.
2. A record near there that holds a model's names is the header.
3. Otherwise the first row is the header if it is unlike the rows below it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ...errors import BayesRefError
from ..terminal import say
from .comments import COMMENT_MARK, REMARK
from .likeness import ROWS_COMPARED, Likeness, likenesses
from .numbers import is_number
from .records import GAPS, SPACES, Record, usual_shape
from .spelling import as_integer, folded, folded_name

_MOST_TITLES = 50  # more than an instrument or a report puts above its table
_FEW_ROWS = 20  # in so few, a category may well occur only in the first
_ROWS_FOR_INTEGERS = 9  # enough to see that not all cells are integers
_SHORT_NAME = 2  # characters; numbers as short as this are as likely data as names
_SEEN_PER_NEW = 3  # a row of data may have a rare category, but only among common ones


class Expected(NamedTuple):
    """The column names and categories of a model or a training table, if there is one."""

    names: Collection[str] = ()
    categories: Collection[object] = ()


class StartFinder:
    """Judges the first records of a table. Its methods take a record's place ``i`` among them."""

    def __init__(
        self,
        records: Sequence[Record],
        separator: str,
        missing: Collection[str],
        expected: Expected,
        source: str,
    ) -> None:
        self._records, self._separator, self._source = records, separator, source
        self._missing, self._expected_names = missing, set(expected.names)
        self._known = set(map(folded, expected.categories))
        self._shape = usual_shape(records)
        self._top = range(min(_MOST_TITLES, len(records)))

    def find(self, has_header: bool | None) -> tuple[int, list[str] | None]:
        """Return the number of titles, and the header's cells. ``has_header`` overrules it."""
        first = next(filter(self._starts_table, self._top), 0)

        if has_header is not False:
            # The record after the first row may be the header, below a title that looks like a row.
            for i in self._top[: first + 2]:
                if self._has_expected_names(i):
                    return i, self._names(i)

        verdict = self._is_header(first)
        if not verdict:
            # What was passed over may be rows with empty cells, or a header that lacks a name.
            while first > 0 and not self._is_title(first - 1):
                first -= 1
                verdict = self._is_header(first)

        if has_header is None:
            is_ragged = len(self._records[first].cells) < self._shape.width  # a plainer error
            if verdict is None and not is_ragged:
                raise self._doubt(first)
            has_header = verdict
        return first, self._names(first) if has_header else None

    # Titles

    def _starts_table(self, i: int) -> bool:
        """A table starts with a record that is as wide as its rows, and at least half filled."""
        record = self._records[i]
        is_as_wide = self._shape.width <= record.reach <= self._shape.padded_width
        is_half_filled = 2 * sum(map(bool, record.cells)) >= self._shape.width
        return is_as_wide and is_half_filled and not self._is_title_above_header(i)

    def _is_title_above_header(self, i: int) -> bool:
        """A title may have as many words as the table has columns. The real names then follow."""
        wide_enough = (k for k in self._top[i + 1 :] if self._records[k].reach >= self._shape.width)
        following = next(wide_enough, None)
        return following is not None and self._may_be_prose(i) and self._is_only_names(following)

    def _is_title(self, i: int) -> bool:
        """A record above the table is a short comment, a lone new word, or prose of odd length."""
        record, width = self._records[i], self._shape.width
        if COMMENT_MARK.match(record.cells[0]) and len(record.cells) < width:
            return True
        if record.reach == 1:
            return not is_number(record.cells[0]) and Likeness.SEEN not in self._likenesses(i)
        is_mostly_words = 2 * sum(map(is_number, record.cells)) < record.reach
        has_odd_length = abs(record.reach - width) > 1
        return is_mostly_words and has_odd_length and self._may_be_prose(i)

    def _may_be_prose(self, i: int) -> bool:
        """A sentence may be what spaces split, or a remark, or a line with an empty one below."""
        if i + 1 == len(self._records):
            return False
        record, following = self._records[i : i + 2]
        is_remark = REMARK.match(record.cells[0] + ",") is not None
        stands_apart = following.line > record.line + 1
        return self._separator in (SPACES, GAPS) or is_remark or stands_apart

    # The header

    def _has_expected_names(self, i: int) -> bool:
        """A header has over half of a model's names, or all of them if they are numbers."""
        cells, names = self._records[i].cells, self._expected_names
        wanted = set(map(folded_name, names))
        words = {folded_name(cell) for cell in cells if not is_number(cell)}
        if 2 * len(wanted & words) > len(wanted):
            return True
        # 2019 and 2020 are names, but 0 and 1 are as likely data.
        are_telling = len(names) > 1 and max(map(len, names)) > _SHORT_NAME
        return are_telling and names <= set(cells)

    def _is_header(self, i: int) -> bool | None:
        """Weigh the cells that speak for a header against those that don't. None is a draw."""
        count = Counter(self._likenesses(i))
        words, numbers = count[Likeness.WORD], count[Likeness.NUMBER]
        seen, new = count[Likeness.SEEN], count[Likeness.NEW]
        has_only_new_text = new > 0 and seen == 0

        if words and numbers:  # names such as 2020 beside words, or data with a mistyped number
            return True if has_only_new_text else None
        if words:
            may_be_one_typo = words == 1 and seen > new
            return None if may_be_one_typo else True
        if numbers:
            if not seen and self._numbers_the_columns(i):
                return True
            is_odd_for_data = has_only_new_text and len(self._records) > _FEW_ROWS
            return None if is_odd_for_data else False
        # Every column holds text.
        if new > seen or not seen:
            return True
        return False if seen >= _SEEN_PER_NEW * new else None

    def _is_only_names(self, i: int) -> bool:
        """Beyond doubt, a header has a different word for each column, and one above numbers."""
        cells, found = self._records[i].cells, set(self._likenesses(i))
        names_each_column = len(set(cells) - {""}) == self._shape.width > 1
        is_unlike_data = Likeness.WORD in found and Likeness.SEEN not in found
        return names_each_column and is_unlike_data and not any(map(is_number, cells))

    def _numbers_the_columns(self, i: int) -> bool:
        """pandas names columns 0, 1, 2, …, which shows if the rows below are not all digits."""
        numbers = list(filter(is_number, self._records[i].cells))
        counts_up = numbers == list(map(str, range(len(numbers))))
        below = self._records[i + 1 : i + 1 + _ROWS_FOR_INTEGERS]
        has_digits_below = all(cell.isdigit() for row in below for cell in row.cells if cell)
        return counts_up and len(numbers) > 2 and not has_digits_below  # 0, 1 is as likely data

    def _names(self, i: int) -> list[str]:
        """Return a header's cells, each above the column that it names."""
        header, width = self._records[i], self._shape.width
        first, *others = header.cells
        if COMMENT_MARK.fullmatch(first) and header.reach > width:  # as NumPy writes it
            return others
        first_column = [row.cells[0] for row in self._records[i + 1 :]]
        if len(header.cells) == width - 1 and _name_their_rows(first_column):  # as R writes it
            say(
                f"note: {self._source}, line {header.line}: the header is one name short, "
                "so took column 1 as the rows' names"
            )
            return ["", *header.cells]
        return [first.removeprefix("# "), *others]

    def _likenesses(self, i: int) -> list[Likeness]:
        below = self._records[i + 1 : i + 1 + ROWS_COMPARED]
        return likenesses(self._records[i], below, self._missing, self._known)

    def _doubt(self, i: int) -> BayesRefError:
        record, found = self._records[i], self._likenesses(i)
        odd = found.index(Likeness.WORD if Likeness.WORD in found else Likeness.NEW)
        return BayesRefError(
            f"{self._source}, line {record.line} could be a header or a row of data, as "
            f"{record.cells[odd]!r} is unlike the rest of column {odd + 1}; "
            "say which with --header or --no-header"
        )


def _name_their_rows(cells: Sequence[str]) -> bool:
    """Rows have different words for names, or different numbers of which few were left out."""
    if not any(map(is_number, cells)):
        return len(set(cells)) == len(cells) > 0
    numbers = {number for number in map(as_integer, cells) if number is not None}
    return len(numbers) == len(cells) and max(numbers) < 2 * len(cells)
