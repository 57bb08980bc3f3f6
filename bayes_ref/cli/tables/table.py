"""A table of text: named columns, and rows that are read once, in order."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice

from ...errors import BayesRefError
from ..terminal import MOST_CHOICES, counted, listed, say
from .comments import REMARK, Comments
from .formats import ORANGE_MISSING, Arff, Declared, is_arff, orange_header, refuse_other_formats
from .header import Expected, StartFinder
from .lines import open_lines
from .numbers import NumberReader, common_unit, is_number, proven_marks, split_unit
from .records import GAPS, SEPARATORS, SPACES, Record, find_separator, split, usual_shape
from .spelling import MISSING, find_name, folded_name

MOST_COLUMNS = 10_000
# The lines that settle the layout. A very wide table gives fewer, but enough to compare.
_SAMPLE_LINES, _SAMPLE_CHARACTERS, _FEWEST_LINES = 1000, 500_000, 10


@dataclass(frozen=True)
class Reading:
    """What the user says of a table. None leaves the matter to the reader.

    ``trained_marks`` has the decimal mark of each column of the training table, by name.
    """

    header: bool | None = None
    decimal: str | None = None
    missing: frozenset[str] = MISSING
    quotes: bool | None = None
    trained_marks: Mapping[str, str] = field(default_factory=dict)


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
    with open_lines(path, source, most_bytes) as lines:
        yield TextTable(lines, source, reading or Reading(), expected or Expected())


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
        in_use = MISSING.intersection(chain.from_iterable(arff.values.values()))
        missing = self.reading.missing - in_use | {arff.missing}
        self.reading, self.declared = Reading(decimal=".", missing=missing), arff.declared
        return arff.names, iter(arff)

    def _find_layout(
        self, first: list[str], rest: Iterator[str], expected: Expected
    ) -> tuple[list[str] | None, Iterator[Record]]:
        source, reading = self.source, self.reading
        refuse_other_formats(first, source)
        self.separator = find_separator(
            [line for line in first if not REMARK.match(line)] or first,
            one_column=len(expected.names) == 1,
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
        self._check_width(usual_shape(sample)[0])  # before the slow search for a header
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
        if len(header) > len(self._top) and not is_number(sample[-1].cells[0]):
            self.declared = Declared(dropped=[0])  # R's row names
        return header, sample[titles].line + 1

    def _check_width(self, width: int) -> None:
        if width > MOST_COLUMNS:
            raise BayesRefError(f"{self.source} is over the limit of {MOST_COLUMNS:,} columns")

    def _names(self, header: list[str] | None) -> list[str]:
        width = usual_shape(self.sample)[0] if self.sample else 0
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
                yield Record(line, cells[:width])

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

    def match_columns(self, names: Sequence[str], spare: Collection[int] = ()) -> list[int]:
        """Return each name's position: by name, or in order where either side has no names.

        In matching by order, the ``spare`` columns are passed over.
        """
        nameless = all(re.fullmatch(r"column \d+", name) for name in names)
        free = [j for j in range(len(self.names)) if j not in spare]
        if (nameless or not self.has_header) and len(free) == len(names):
            if [self.names[j] for j in free] != list(names):
                taken = listed(j + 1 for j in free)
                say(f"note: {self.source}: took its columns {taken}, in order, as {listed(names)}")
            return free
        exact = {name: j for j, name in enumerate(self.names)}
        found = [exact[name] if name in exact else find_name(name, self.names) for name in names]
        positions = [j for j in found if j is not None]
        if len(set(positions)) == len(names):
            return positions
        if nameless or not self.has_header:
            raise BayesRefError(
                f"{self.source} has {counted(len(free), 'column')}, which cannot be matched by "
                f"name; give exactly these {len(names)}, in order: {listed(names, MOST_CHOICES)}; "
                "or give both tables a header"
            )
        absent = [
            name
            for name, j in zip(names, found)
            if j is None or (self.names[j] != name and found.count(j) > 1)
        ]
        raise BayesRefError(
            f"{self.source} has no column {listed(map(repr, absent))}; its header has "
            f"{listed(map(repr, self.names), MOST_CHOICES)}; add or rename the columns"
        )

    def place(self, line: int, j: int) -> str:
        """Return where a cell is, for a message."""
        name = "" if self.names[j] == f"column {j + 1}" else f" ({self.names[j]})"
        return f"{self.source}, line {line}, column {j + 1}{name}"

    def number_reader(
        self, j: int, cells: Iterable[str] | None = None, feature: str = ""
    ) -> NumberReader:
        """Return a reader with the column's unit, and its decimal mark.

        If its cells prove no mark, it has that of ``feature`` in training, or else the table's.
        """
        if cells is None:
            cells = [record.cells[j] for record in self.sample if j < len(record.cells)]
        if unit := common_unit(cell for cell in cells if cell not in self.reading.missing):
            say(f"note: {self.source}: read {self.names[j]!r} as written, without its {unit}")
            cells = (split_unit(cell)[1] for cell in cells)
        if marks := [self.reading.decimal] if self.reading.decimal else proven_marks(cells):
            return NumberReader(marks[0], unit)
        trained = self.reading.trained_marks
        if feature in trained and (len(self._marks) != 1 or self._marks[0] in trained.values()):
            return NumberReader(None, unit, presumed=trained[feature])
        if feature in trained:
            say(
                f"warning: {self.source}: read {self.names[j]!r} with the other columns' decimal "
                "mark, which is not the training table's; if that is wrong, give --decimal"
            )
        marks = ["."] if unit not in ("", "%", "€") else self._marks  # as in $1,234
        mark = marks[0] if len(marks) == 1 else None
        # Where semicolons separate, 1.234 is as likely to be over a thousand.
        return NumberReader(mark, unit, trust_points=self.separator != ";")

    @cached_property
    def _marks(self) -> list[str]:
        return proven_marks({cell for record in self.sample for cell in record.cells})


def _first_lines(lines: Iterator[str]) -> list[str]:
    taken, size = [], 0
    for line in islice(lines, _SAMPLE_LINES):
        taken.append(line)
        size += len(line)
        if size > _SAMPLE_CHARACTERS and len(taken) >= _FEWEST_LINES:
            break
    return taken
