"""Comment lines, told from headers and rows that merely start with #, % or //.

A record is *marked* if it starts with one of those, as the colour ``#f00`` does. It is a *remark*
if a space or the line's end follows the mark. ``Comments.holds`` judges each by the table's rows.
"""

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
    """Learns from the first records what the table's rows are like."""

    def __init__(self, sample: Sequence[Record], separator: str, has_header: bool | None) -> None:
        self._split_by_spaces = separator in (SPACES, GAPS)
        rows = self._sure_rows(sample)
        self._shape = usual_shape(rows)
        self._values = self._known_values(rows, sample)
        self._rows_start_with_numbers = is_number(rows[-1].cells[0])
        self._header: Record | None = None
        if has_header is not False:
            self._header = self._commented_header(rows, list(filter(self.holds, sample)))

    def holds(self, record: Record) -> bool:
        """Tell whether a record is a comment."""
        if not COMMENT_MARK.match(record.cells[0]) or record is self._header:
            return False
        has_enough_cells = len(record.cells) >= self._shape.width
        fits = has_enough_cells and record.reach <= self._shape.padded_width
        has_values = any(is_number(cell) or cell in self._values for cell in record.cells[1:])
        if not self._is_remark(record):
            return not fits and not has_values  # so a ragged row is reported, and not skipped
        could_be_a_row = fits and has_values and not self._rows_start_with_numbers
        return not could_be_a_row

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
        """A mark alone in its cell, as in ``#,x,y``, is a name if the separator is no space."""
        separator_follows = record.reach > 1 and not self._split_by_spaces
        start = record.cells[0] + ("," if separator_follows else "")
        return REMARK.match(start) is not None

    def _sure_rows(self, sample: Sequence[Record]) -> Sequence[Record]:
        """The rows are what is no remark. If that leaves only a header, the remarks are rows."""
        plain = [record for record in sample if not self._is_remark(record)]
        if not plain:
            return sample
        below = [record for record in sample if record.line > plain[-1].line]
        is_only_a_header = len(plain) <= _HEADER_LINES and not any(map(is_number, plain[-1].cells))
        return below if is_only_a_header and len(below) > _HEADER_LINES else plain

    def _known_values(self, rows: Sequence[Record], sample: Sequence[Record]) -> set[str]:
        """Return the texts that rows have after their first cell."""
        values = {cell for row in rows for cell in row.cells[1:]}
        if not self._split_by_spaces:
            # Every row of some class may be a remark, so a last cell that repeats is a value too.
            last_cells = Counter(record.cells[-1] for record in sample if len(record.cells) > 1)
            values.update(cell for cell, count in last_cells.items() if count > 1)
        return values - {""}

    def _commented_header(
        self, rows: Sequence[Record], comments: Sequence[Record]
    ) -> Record | None:
        """The last comment above the rows is the header if it has a name for each column."""
        start = next(row.line for row in rows if row.reach >= self._shape.width)
        above = [comment for comment in comments if comment.line < start]
        if not above:
            return None
        last = above[-1]
        fewest, most = self._shape
        if self._split_by_spaces and COMMENT_MARK.fullmatch(last.cells[0]):
            most += 1  # the mark is a cell of its own
            # It may itself name a column, but not in a table that has comments further on.
            if comments[-1].line > start:
                fewest += 1
        return last if fewest <= last.reach <= most else None
