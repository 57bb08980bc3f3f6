"""Comment lines, told from headers and rows that merely start with #, % or //."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ..terminal import counted, say
from .numbers import is_number
from .records import GAPS, SPACES, Record, usual_shape

COMMENT_MARK = re.compile("#+|%+|//")
REMARK = re.compile(rf"\s*({COMMENT_MARK.pattern})( |\s*$)")
_HEADER_LINES = 2  # a header, and perhaps a title above it


class Comments:
    """Judges a marked record by the first records of its table that have no mark."""

    def __init__(self, sample: Sequence[Record], separator: str, header: bool | None) -> None:
        self._by_spaces = separator in (SPACES, GAPS)
        plain = [record for record in sample if not self._is_remark(record)] or sample
        below = [record for record in sample if record.line > plain[-1].line]
        if len(plain) <= _HEADER_LINES < len(below) and not any(map(is_number, plain[-1].cells)):
            plain = below  # a header is all that lacks a mark, so the marks are values
        self._least, self._most = usual_shape(plain)
        self._seen = {cell for record in plain for cell in record.cells[1:]} - {""}
        if not self._by_spaces:  # every row of some class may start with a mark
            ends = Counter(cell for record in sample for cell in record.cells[1:][-1:] if cell)
            self._seen.update(cell for cell, count in ends.items() if count > 1)
        self._numbers_first = is_number(plain[-1].cells[0])
        self._header: Record | None = None
        start = next(record.line for record in plain if record.reach >= self._least)
        comments = list(filter(self.holds, sample))
        # The last one above the rows may name the columns, as NumPy writes them.
        if header is not False and (above := [r for r in comments if r.line < start]):
            lone_mark = self._by_spaces and bool(COMMENT_MARK.fullmatch(above[-1].cells[0]))
            # A lone # may itself name a column, but not in a table that has comments further on.
            fewest = self._least + (lone_mark and comments[-1].line > start)
            if fewest <= above[-1].reach <= self._most + lone_mark:
                self._header = above[-1]

    def holds(self, record: Record) -> bool:
        """Tell whether a record is a comment."""
        if not COMMENT_MARK.match(record.cells[0]) or record is self._header:
            return False
        fits = len(record.cells) >= self._least and record.reach <= self._most
        familiar = any(is_number(cell) or cell in self._seen for cell in record.cells[1:])
        if self._is_remark(record):
            return self._numbers_first or not (fits and familiar)
        return not (fits or familiar)

    def skipped_in(self, records: Iterable[Record], source: str) -> Iterator[Record]:
        """Yield the other records, and then say how many were comments."""
        lines = []
        for record in records:
            if self.holds(record):
                lines.append(record.line)
            else:
                yield record
        if lines:
            say(f"note: {source}: skipped {counted(len(lines), 'comment')}, from line {lines[0]}")

    def _is_remark(self, record: Record) -> bool:
        """Tell whether a space or the line's end follows the mark."""
        more = record.reach > 1 and not self._by_spaces
        return bool(REMARK.match(record.cells[0] + "," * more))
