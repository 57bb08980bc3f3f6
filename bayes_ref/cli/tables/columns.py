"""From a column of text to numbers or categories, refusing what could be either."""

from __future__ import annotations

import math
import re
from array import array
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, filterfalse, islice
from typing import cast

from ...errors import BayesRefError
from ...inputs import Cell, Label, checks
from ...inputs.notation import CATEGORIES, NUMBERS
from ..terminal import MOST_EXAMPLES, listed, say
from .numbers import (
    NumberReader,
    common_unit,
    is_dressed_number,
    is_number,
    not_a_number,
    plain_floats,
)
from .records import UNIT_SEPARATOR, Record
from .spelling import SHORT_WORDS, TRUTH, as_integer, folded, is_symbol, tidied
from .table import TextTable

_BLOCK = 50_000  # cells that are held as separate strings at one time
# Up to so many different values, such as 1 kg and 2 kg, may be categories that look like numbers.
FEW_VALUES = 10
_MOST_UNITS = 2  # a measurement may mix two, as g and kg; more suggest codes such as 12A and 7C


class Numbers:
    """Floats, and None for the missing, in a quarter of the memory that a list takes."""

    def __init__(self, blocks: Iterable[Sequence[Cell]]) -> None:
        self._packed, self._has_gaps = array("d"), False
        for block in blocks:
            if None in block:
                self._has_gaps = True
                block = [math.nan if x is None else x for x in block]
            self._packed.extend(cast("Sequence[float]", block))

    def __iter__(self) -> Iterator[Cell]:
        if not self._has_gaps:
            return iter(self._packed)
        return (x if x == x else None for x in self._packed)


@dataclass(frozen=True)
class Column:
    """One column's cells. ``j`` is its position in the file. Numbers have a mark and a unit."""

    name: str
    j: int
    kind: str
    cells: list[Cell] | Numbers
    mark: str | None = None
    unit: str = ""

    def present(self) -> Iterator[Label]:
        if not self.missing:
            return cast("Iterator[Label]", iter(self.cells))
        return (cell for cell in self.cells if cell is not None)

    @cached_property
    def values(self) -> list[Label]:
        """The distinct values, sorted."""
        return checks.in_order(set(self.present()))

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
        cells = list(map(list(self.cells).__getitem__, rows))
        return replace(self, cells=cells if self.kind == CATEGORIES else Numbers([cells]))


def text_columns(
    table: TextTable, records: Iterator[Record], block_rows: int = 0
) -> dict[int, TextColumn]:
    """Return the records' columns by position, in little more memory than the file takes."""
    lines = array("q")
    columns = [TextColumn(table, j, name, lines, []) for j, name in enumerate(table.names)]
    block_rows = block_rows or _BLOCK // len(columns) + 1
    while block := list(islice(records, block_rows)):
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

    def cells(self) -> Iterator[str]:
        return chain.from_iterable(block.split(UNIT_SEPARATOR) for block in self.blocks)

    @cached_property
    def counts(self) -> Mapping[str, int]:
        """How often each text occurs, in order of first appearance, without the missing cells."""
        missing = self.table.reading.missing
        return {text: n for text, n in Counter(self.cells()).items() if text not in missing}

    def place(self, text: str) -> str:
        """Return where the text first occurs."""
        line = next(line for line, cell in zip(self.lines, self.cells()) if cell == text)
        return self.table.place(line, self.j)

    def holds_numbers(self) -> bool:
        """Tell numbers from categories. A column that is nearly all numbers is neither."""
        blocks = (self._distinct(block.split(UNIT_SEPARATOR)) for block in self.blocks)
        if all(plain_floats(texts) or all(map(is_number, texts)) for texts in blocks):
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

    def numbers(self) -> Column:
        """Return a training table's column, with floats for its cells and None for the missing."""
        table, unit = self.table, common_unit(self)
        if unit:
            say(f"note: {table.source}: read {self.name!r} as written, without its {unit}")
        read = table.number_reader(self, unit, table.marks)
        cells = Numbers(self.mapped(read))
        return Column(self.name, self.j, NUMBERS, cells, read.mark, unit)

    def spellings(self, *, as_written: bool) -> dict[str, str]:
        """Return the category of each text, which is the commonest of its spellings."""
        if self.j in self.table.declared.values:
            return {text: text for text in self.counts}
        usual: dict[str, str] = {}
        for text in sorted(self.counts, key=self.counts.__getitem__, reverse=True):
            usual.setdefault(folded(text), text)
        spellings = {}
        for text in self.counts:
            if as_integer(text) is not None:
                spellings[text] = str(as_integer(text))
            else:
                spellings[text] = text if as_written else usual[folded(text)]
        merged = {t: s for t, s in spellings.items() if t != s and as_integer(t) is None}
        if merged:
            self._check_merging(merged)
        return spellings

    def _check_merging(self, merged: Mapping[str, str]) -> None:
        """Refuse to merge symbols that differ in case, such as AA and Aa, and announce the rest."""
        apart = f"--categories {self.name!r}"
        values = set(map(folded, self.counts))
        are_initials = values == {"f", "m"} or set(map(TRUTH.get, values)) == {0, 1}
        for text, usual in merged.items():
            case_may_matter = (is_symbol(text) or is_symbol(usual)) and not are_initials
            if case_may_matter and tidied(text) != tidied(usual):
                raise BayesRefError(
                    f"{self.place(text)}: {text!r} and {usual!r} may be one category or two; "
                    f"give {apart} to keep them apart, or spell them alike"
                )
        readings = listed(
            (f"{text!r} as {usual!r}" for text, usual in merged.items()), MOST_EXAMPLES
        )
        say(f"note: {self.place(next(iter(merged)))}: read {readings}; {apart} keeps them apart")

    def check_missing(self, lines: Mapping[str, int]) -> None:
        """Refuse NA beside codes such as EU. ``lines`` says where each missing text stands."""
        for word in sorted({"NA", "na"}.intersection(lines) - self.table.reading.named_missing):
            if _are_codes_like(word, self.counts):
                raise BayesRefError(
                    f"{self.table.place(lines[word], self.j)}: {word!r} may be a missing value, or "
                    f"a category like {listed(map(repr, self.counts), MOST_EXAMPLES)}; give "
                    f"--missing {word} if it is missing, or --missing '' if it is a category"
                )

    def missing_lines(self) -> dict[str, int]:
        """Return the first line of each text that stands for a missing cell."""
        missing = self.table.reading.missing
        found = [(cell, line) for cell, line in zip(self.cells(), self.lines) if cell in missing]
        return dict(reversed(found))

    def _distinct(self, cells: Iterable[str]) -> list[str]:
        return list(filterfalse(self.table.reading.missing.__contains__, dict.fromkeys(cells)))

    def mapped(self, read: Callable[[str], Cell]) -> Iterator[Sequence[Cell]]:
        """Yield, block by block, what ``read`` makes of each cell, and None for the missing."""

        def read_in_place(text: str) -> Cell:
            try:
                return read(text)
            except BayesRefError as error:
                raise BayesRefError(f"{self.place(text)}: {error}") from None

        for block in self.blocks:
            cells = block.split(UNIT_SEPARATOR)
            texts = self._distinct(cells)
            numbers = read.all_at_once(texts) if isinstance(read, NumberReader) else None
            values = dict(zip(texts, numbers or map(read_in_place, texts)))
            yield list(map(values.get, cells))

    def read_by(self, read: Callable[[str], Cell]) -> list[Cell]:
        """Return the blocks of ``mapped`` as one list."""
        return list(chain.from_iterable(self.mapped(read)))


def _are_codes_like(word: str, values: Collection[str]) -> bool:
    """Tell whether all the values are in the word's case, and the shortest has its two letters."""
    in_same_case = str.isupper if word.isupper() else str.islower
    codes = [v for v in values if len(v) == 2 and v.isalpha() and v.lower() not in SHORT_WORDS]
    return bool(codes) and all(in_same_case(value) and len(value) >= 2 for value in values)
