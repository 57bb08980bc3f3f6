"""From a column of text to numbers or categories, refusing what could be either."""

from __future__ import annotations

import math
import re
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice

from ...errors import BayesRefError
from ...inputs import Cell, Label, checks
from ..terminal import say
from .numbers import is_dressed_number, is_number, not_a_number
from .records import UNIT_SEPARATOR, Record
from .spelling import as_integer, folded
from .table import TextTable

NUMBERS, BINARY, CATEGORIES = "numbers", "0 or 1", "categories"

_BLOCK = 50_000  # cells that are held as separate strings at one time
_MOST_SPELLINGS = 3  # that get a warning each
# Up to so many different values, such as 1 kg and 2 kg, may be categories that look like numbers.
FEW_VALUES = 10
_MOST_UNITS = 2  # a measurement may mix two, as g and kg; more suggest codes such as 12A and 7C


class Numbers:
    """Floats, and None for the missing, in a quarter of the memory that a list takes."""

    def __init__(self, cells: Iterable[Cell]) -> None:
        self._packed = array("d", (math.nan if x is None else float(x) for x in cells))

    def __iter__(self) -> Iterator[Cell]:
        return (x if x == x else None for x in self._packed)


@dataclass(frozen=True)
class Column:
    """One column's cells. ``j`` is its position in the file, and ``mark`` its decimal mark."""

    name: str
    j: int
    kind: str
    cells: list[Cell] | Numbers
    mark: str | None = None

    def present(self) -> Iterator[Label]:
        return (cell for cell in self.cells if cell is not None)

    @cached_property
    def values(self) -> list[Label]:
        """The distinct values, sorted."""
        return checks.in_order(self.present())

    @cached_property
    def missing(self) -> int:
        return list(self.cells).count(None)

    @property
    def is_empty(self) -> bool:
        return next(self.present(), None) is None

    @cached_property
    def varies(self) -> bool:
        first = next(self.present(), None)
        return any(cell != first for cell in self.present())

    def select(self, rows: Sequence[int]) -> Column:
        cells = map(list(self.cells).__getitem__, rows)
        return replace(self, cells=list(cells) if self.kind == CATEGORIES else Numbers(cells))


def text_columns(table: TextTable, records: Iterator[Record]) -> dict[int, TextColumn]:
    """Return the records' columns by position, in little more memory than the file takes."""
    lines = array("q")
    columns = [TextColumn(table, j, name, lines, []) for j, name in enumerate(table.names)]
    while block := list(islice(records, _BLOCK // len(columns) + 1)):
        lines.extend(record.line for record in block)
        for column, cells in zip(columns, zip(*(record.cells for record in block))):
            column.blocks.append(UNIT_SEPARATOR.join(cells))
    return dict(enumerate(columns))


@dataclass(frozen=True)
class TextColumn:
    """Column ``j`` of some ``lines`` of a table. Each of the ``blocks`` joins many cells."""

    table: TextTable
    j: int
    name: str
    lines: Sequence[int]
    blocks: list[str]

    def __iter__(self) -> Iterator[str]:
        """Yield every text at least once. Measurements are too many to count all at once."""
        for block in self.blocks:
            yield from self._distinct(block.split(UNIT_SEPARATOR))

    def _cells(self) -> Iterator[str]:
        return chain.from_iterable(block.split(UNIT_SEPARATOR) for block in self.blocks)

    @cached_property
    def counts(self) -> Mapping[str, int]:
        """How often each text occurs, in order of first appearance, without the missing cells."""
        missing = self.table.reading.missing
        return {text: n for text, n in Counter(self._cells()).items() if text not in missing}

    def place(self, text: str) -> str:
        """Return where the text first occurs."""
        line = next(line for line, cell in zip(self.lines, self._cells()) if cell == text)
        return self.table.place(line, self.j)

    def holds_numbers(self) -> bool:
        """Tell numbers from categories. A column that is nearly all numbers is neither."""
        if all(map(is_number, self)):
            return True
        words = [text for text in self.counts if not is_number(text)]
        otherwise = f"--categories {self.name!r} if the column holds categories"
        worded = sum(self.counts[word] for word in words)
        # Words are strays if they fill at most half the rows, or are under a third of the values.
        if 2 * worded <= sum(self.counts.values()) or 3 * len(words) < len(self.counts):
            problem = not_a_number(words[0])
            raise BayesRefError(f"{self.place(words[0])}: {problem}, or give {otherwise}")
        units = {re.sub(r"[-\d.,' ]", "", word) for word in words}
        if (
            len(self.counts) > FEW_VALUES
            and len(units) <= _MOST_UNITS
            and all(map(is_dressed_number, words))
        ):
            raise BayesRefError(
                f"{self.place(words[0])}: {words[0]!r} is a number with a unit or a sign; "
                f"write plain numbers, or give {otherwise}"
            )
        return False

    def numbers(self, name: str) -> Column:
        """Return the feature of that name, with floats for its cells and None for the missing."""
        read = self.table.number_reader(self.j, self, name)
        cells = Numbers(self.mapped(read))
        return Column(name, self.j, NUMBERS, cells, read.mark)

    def categories(self, *, as_written: bool = False) -> list[Cell]:
        """Return the cells as text, each in the commonest of its spellings."""
        usual: dict[str, str] = {}
        for text in sorted(self.counts, key=self.counts.__getitem__, reverse=True):
            usual.setdefault(folded(text), text)

        def spelled(text: str) -> Label:
            chosen = text if as_written else usual[folded(text)]
            return chosen if (integer := as_integer(chosen)) is None else str(integer)

        odd = [t for t in self.counts if usual[folded(t)] != t and as_integer(t) is None]
        for text in odd[:_MOST_SPELLINGS]:
            other = usual[folded(text)]
            done = (
                f"kept {text!r} apart from {other!r}"
                if as_written
                else f"read {text!r} as {other!r}; --categories {self.name!r} keeps them apart"
            )
            say(f"warning: {self.place(text)}: {done}")
        if more := odd[_MOST_SPELLINGS:]:
            say(f"warning: and likewise {len(more)} more spellings in {self.name!r}")
        return list(self.mapped({text: spelled(text) for text in self.counts}.__getitem__))

    def _distinct(self, cells: Iterable[str]) -> list[str]:
        return [text for text in dict.fromkeys(cells) if text not in self.table.reading.missing]

    def mapped(self, read: Callable[[str], Label]) -> Iterator[Cell]:
        """Yield what ``read`` makes of each cell, and None for the missing."""
        for block in self.blocks:
            cells, values = block.split(UNIT_SEPARATOR), {}
            for text in self._distinct(cells):
                try:
                    values[text] = read(text)
                except BayesRefError as error:
                    raise BayesRefError(f"{self.place(text)}: {error}") from None
            yield from map(values.get, cells)
