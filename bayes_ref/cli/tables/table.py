"""A table of text: named columns, and rows that are read once, in order."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice

from ...errors import BayesRefError
from ..terminal import MOST_CHOICES, counted, listed, say
from .comments import REMARK, Comments
from .formats import ORANGE_MISSING, Arff, Declared, is_arff, orange_header, refuse_other_formats
from .header import Expected, StartFinder
from .lines import open_lines
from .numbers import NumberReader, proven_marks, split_unit
from .records import GAPS, SEPARATORS, SPACES, Record, find_separator, split, usual_shape
from .spelling import MISSING, find_name, folded_name

MOST_COLUMNS = 10_000
# The lines that settle the layout. A very wide table gives fewer, but enough to compare.
_SAMPLE_LINES, _SAMPLE_CHARACTERS, _FEWEST_LINES = 1000, 500_000, 10
_TOTALS = {"total", "totals", "grand total", "sum", "mean", "average"}


@dataclass(frozen=True)
class Reading:
    """What the user says of a table. None leaves the matter to the reader.

    ``missing`` has every text for a missing cell, and ``named_missing`` those that the user gave.
    """

    header: bool | None = None
    decimal: str | None = None
    missing: frozenset[str] = MISSING
    quotes: bool | None = None
    encoding: str = "UTF-8"
    named_missing: frozenset[str] = frozenset()


@contextmanager
def open_table(
    path: str,
    reading: Reading | None = None,
    expected: Expected | None = None,
    *,
    most_bytes: int | None = None,
) -> Iterator[TextTable]:
    """Open a table, having read no more of it than its first thousand lines."""
    source = "standard input" if path == "-" else path
    reading = reading or Reading()
    with open_lines(path, source, reading.encoding, most_bytes) as lines:
        yield TextTable(lines, source, reading, expected or Expected())


class TextTable:
    """Iterating yields the rows as records of ``len(names)`` cells, and skips empty ones."""

    def __init__(
        self, lines: Iterator[str], source: str, reading: Reading, expected: Expected
    ) -> None:
        self.source, self.reading = source, reading
        self.separator, self.declared = ",", Declared()
        self.sample: list[Record] = []
        self._top: Sequence[str] = ()  # the header's cells, if they may come again
        first_lines = _first_lines(lines)
        if is_arff(first_lines):
            header, self._records = self._read_arff(Arff(chain(first_lines, lines), source))
        else:
            header, self._records = self._find_layout(first_lines, lines, expected)
        self.has_header = header is not None
        self.names = self._names(header)
        self._check_width(len(self.names))

    def _read_arff(self, arff: Arff) -> tuple[list[str] | None, Iterator[Record]]:
        missing = (self.reading.missing - MISSING) | self.reading.named_missing | {""}
        self.reading = replace(self.reading, decimal=".", missing=missing)
        self.declared = arff.declared
        return arff.names, iter(arff)

    def _find_layout(
        self, first: list[str], rest: Iterator[str], expected: Expected
    ) -> tuple[list[str] | None, Iterator[Record]]:
        source, reading = self.source, self.reading
        refuse_other_formats(first, source)
        self.separator = find_separator(
            [line for line in first if not REMARK.match(line)] or first,
            only_name=min(expected.names) if len(expected.names) == 1 else None,
            quotes=reading.quotes is not False,
        )
        records = split(chain(first, rest), self.separator, source, reading.quotes)
        ahead: list[Record] = []
        for record in records:
            ahead.append(record)
            if record.line >= len(first):
                break
        if sample := [record for record in ahead if record.reach]:
            comments = Comments(sample, self.separator, reading.header)
            records = comments.skipped_in(chain(ahead, records), source)
            sample = [record for record in sample if not comments.holds(record)]
        if not sample:
            raise BayesRefError(f"{source} is empty; give a table with rows of data")
        self._check_width(usual_shape(sample).width)  # before the slow search for a header
        header, start = self._find_header(sample, expected)
        self.sample = [record for record in sample if record.line >= start]
        return header, (record for record in records if record.line >= start)

    def _find_header(
        self, sample: list[Record], expected: Expected
    ) -> tuple[list[str] | None, int]:
        """Return the header's cells, and the line from which on everything is data."""
        if self.reading.header is not False and (orange := orange_header(sample, self.separator)):
            (last, names), self.declared = orange
            if "?" in self.reading.missing:  # unless --missing '' dropped the built-in words
                self.reading = replace(self.reading, missing=self.reading.missing | ORANGE_MISSING)
            return names, last + 1
        finder = StartFinder(sample, self.separator, self.reading.missing, expected, self.source)
        titles, header = finder.find(self.reading.header)
        if titles:
            skipped = listed(record.line for record in sample[:titles])
            say(f"note: {self.source}: skipped the title on line{'s' * (titles > 1)} {skipped}")
        if header is None:
            return None, sample[titles].line
        self._top = sample[titles].cells
        return header, sample[titles].line + 1

    def _check_width(self, width: int) -> None:
        if width > MOST_COLUMNS:
            raise BayesRefError(f"{self.source} is over the limit of {MOST_COLUMNS:,} columns")

    def _names(self, header: list[str] | None) -> list[str]:
        width = usual_shape(self.sample).width if self.sample else 0
        if header is not None:
            named = Record(0, header).reach
            beyond = sum(record.reach > named for record in self.sample)
            width = min(width, len(header)) if 2 * beyond > len(self.sample) else named
        given = [" ".join(name.split()) for name in header or ()] + [""] * width
        names: dict[str, None] = {}
        for j, name in enumerate(given[:width], 1):
            if name in names:
                say(
                    f"note: {self.source}: column {j} is also named {name!r}; calling it {name}.{j}"
                )
            while name in names:
                name = f"{name}.{j}"
            names[name or f"column {j}"] = None
        return list(names)

    def __iter__(self) -> Iterator[Record]:
        return (record for record in self.rows() if any(record.cells))

    def rows(self) -> Iterator[Record]:
        """Yield every row of data, even one whose cells are all empty."""
        width = len(self.names)
        header = [folded_name(cell) for cell in self._top[:width]]
        for record in self._records:
            line, cells = record
            if not any(cells):
                yield Record(line, [""] * width)
            elif (
                header
                and cells[0].lower() == self._top[0].lower()
                and width > 1
                and [folded_name(cell) for cell in cells[:width]] == header
            ):
                say(f"note: {self.source}, line {line} repeats the header; skipped it")
            elif len(cells) < width or any(cells[width:]):
                raise self._ragged(record)
            else:
                yield record if len(cells) == width else Record(line, cells[:width])

    def without_totals(
        self, rows: Iterable[Record], is_data: Callable[[Record], bool]
    ) -> Iterator[Record]:
        """Leave out a last row that starts with a word such as Total, if no other row does.

        ``is_data`` is asked of that row alone, once all those above it have been taken.
        """
        unused, is_first = set(_TOTALS), True
        held: list[Record] = []  # such a row, and any empty ones below it
        for row in rows:
            if held and not any(row.cells):
                held.append(row)
                continue
            yield from held
            word = row.cells[0].rstrip(":.").lower()
            held = [row] if word in unused and not is_first else []
            unused.discard(word)
            is_first = False
            if not held:
                yield row
        if held and not is_data(held[0]):
            say(f"note: {self.source}, line {held[0].line}: left out the row of totals")
        else:
            yield from held

    def _ragged(self, record: Record) -> BayesRefError:
        width, short = len(self.names), len(record.cells) < len(self.names)
        count = len(record.cells) if short else record.reach
        if not short:
            remedy = f"put quotes around a cell that holds {self.separator_name}"
        elif self.separator in (SPACES, GAPS):
            remedy = "write NA for an empty cell, or delete the line"
        else:
            remedy = "add the cells that it lacks, even if empty, or delete the line"
        norm = "the header has" if self.has_header else "most have"
        return BayesRefError(
            f"{self.source}, line {record.line}, column {min(count, width) + 1}: the row has "
            f"{counted(count, 'cell')} where {norm} {width}; {remedy}"
        )

    @property
    def separator_name(self) -> str:
        return SEPARATORS.get(self.separator, repr(self.separator))

    def position(self, column: str) -> int:
        """Return the position of a column given by its name or by its number from 1."""
        numbered = re.fullmatch("[0-9]{1,9}", column) and 1 <= int(column) <= len(self.names)
        found = find_name(column, self.names)
        if found is None and not numbered:
            raise BayesRefError(
                f"{self.source} has no column {column!r}; give a number from 1 to "
                f"{len(self.names)} or one of {listed(map(repr, self.names), MOST_CHOICES)}"
            )
        if found is not None and numbered and found != int(column) - 1:
            say(
                f"note: {column} is the name of column {found + 1} of {self.source}; "
                "took it as the name"
            )
        return int(column) - 1 if found is None else found

    def place(self, line: int, j: int) -> str:
        """Return where a cell is, for a message."""
        name = "" if self.names[j] == f"column {j + 1}" else f" ({self.names[j]})"
        return f"{self.source}, line {line}, column {j + 1}{name}"

    def sample_of(self, j: int) -> list[str]:
        """Return a column's cells in the first lines, without the missing."""
        cells = (record.cells[j] for record in self.sample if j < len(record.cells))
        return [cell for cell in cells if cell not in self.reading.missing]

    @cached_property
    def marks(self) -> list[str]:
        """The decimal marks that the first lines prove, commonest first."""
        return proven_marks({cell for record in self.sample for cell in record.cells})

    def number_reader(
        self, cells: Iterable[str], unit: str, others: Sequence[str], *, presumed: str = ""
    ) -> NumberReader:
        """Return a reader with the mark that the cells prove, or else the ``others`` columns."""
        bare = (split_unit(cell)[1] for cell in cells) if unit else cells
        own = [self.reading.decimal] if self.reading.decimal else proven_marks(bare)
        if own or presumed:
            return NumberReader(own[0] if own else None, unit, presumed)
        if unit not in ("", "%", "€"):  # as in $1,234
            return NumberReader(".", unit)
        # Where semicolons separate, 1.234 is as likely to be over a thousand.
        trust_points = self.separator != ";"
        return NumberReader(others[0] if len(others) == 1 else None, unit, "", trust_points)


def _first_lines(lines: Iterator[str]) -> list[str]:
    taken, size = [], 0
    for line in islice(lines, _SAMPLE_LINES):
        taken.append(line)
        size += len(line)
        if size > _SAMPLE_CHARACTERS and len(taken) >= _FEWEST_LINES:
            break
    return taken
