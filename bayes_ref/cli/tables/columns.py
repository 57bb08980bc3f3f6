"""From a column of text to numbers or categories, refusing what could be either."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ...errors import BayesRefError
from ...inputs import Cell, checks
from ...inputs.checks import Label
from ..terminal import say
from .numbers import is_dressed_number, is_number, not_a_number
from .records import Record
from .spelling import Vocabulary, as_whole, folded
from .table import Table

NUMBERS, BINARY, CATEGORIES = "numbers", "0 or 1", "categories"


@dataclass(frozen=True)
class Column:
    """One column's cells. ``number`` is its place in the file, from 1."""

    name: str
    number: int
    kind: str
    cells: Sequence[Cell]

    @cached_property
    def values(self) -> list[Label]:
        """The distinct values, sorted."""
        present = {cell for cell in self.cells if cell is not None}
        return checks.in_order(present) if self.kind == CATEGORIES else sorted(present)

    def select(self, rows: Sequence[int]) -> Column:
        return replace(self, cells=[self.cells[i] for i in rows])


@dataclass(frozen=True)
class TextColumn:
    """Column ``j`` of some records of a table."""

    table: Table
    records: Sequence[Record]
    j: int

    @cached_property
    def counts(self) -> Mapping[str, int]:
        """How often each text occurs, in order of first appearance, without the missing cells."""
        counts = Counter(record.cells[self.j] for record in self.records)
        return {text: n for text, n in counts.items() if text not in self.table.reading.missing}

    def place(self, text: str) -> str:
        """Return where the text first occurs."""
        line = next(record.line for record in self.records if record.cells[self.j] == text)
        return self.table.place(line, self.j)

    def holds_numbers(self) -> bool:
        """Tell numbers from categories. A column that is nearly all numbers is neither."""
        words = [text for text in self.counts if not is_number(text)]
        if not words:
            return True
        name = self.table.names[self.j]
        otherwise = f"--categories {name!r} if the column holds categories"
        worded = sum(self.counts[word] for word in words)
        if 2 * worded <= sum(self.counts.values()) or 3 * len(words) < len(self.counts):
            problem = not_a_number(words[0])
            raise BayesRefError(f"{self.place(words[0])}: {problem}, or give {otherwise}")
        units = {re.sub(r"[-\d.,' ]", "", word) for word in words}
        if len(self.counts) > 10 and len(units) < 3 and all(map(is_dressed_number, words)):
            raise BayesRefError(
                f"{self.place(words[0])}: {words[0]!r} is a number with a unit or a sign; "
                f"write plain numbers, or give {otherwise}"
            )
        return False

    def numbers(self) -> list[Cell]:
        """Return the cells as floats, and None for the missing."""
        return self._mapped(self.table.number_reader(self.j, self.counts))

    def categories(self, *, as_written: bool = False) -> list[Cell]:
        """Return the cells as text, each in the commonest of its spellings."""
        usual: dict[str, str] = {}
        for text in sorted(self.counts, key=self.counts.__getitem__, reverse=True):
            usual.setdefault(folded(text), text)

        def spelled(text: str) -> Label:
            whole = as_whole(text if as_written else usual[folded(text)])
            return (text if as_written else usual[folded(text)]) if whole is None else str(whole)

        odd = [t for t in self.counts if usual[folded(t)] != t and as_whole(t) is None]
        name = self.table.names[self.j]
        for text in odd[:3]:
            other = usual[folded(text)]
            done = (
                f"kept {text!r} apart from {other!r}"
                if as_written
                else f"read {text!r} as {other!r}; --categories {name!r} keeps them apart"
            )
            say(f"warning: {self.place(text)}: {done}")
        if odd[3:]:
            say(f"warning: and likewise {len(odd) - 3} more spellings in {name!r}")
        return self._mapped(spelled)

    def known_categories(self, known: Vocabulary) -> list[Cell]:
        """Return the cells in the spelling of another table. New values stay as they are."""
        return self._mapped(lambda text: text if (value := known.get(text)) is None else value)

    def _mapped(self, read: Callable[[str], Label]) -> list[Cell]:
        values: dict[str, Label] = {}
        for text in self.counts:
            try:
                values[text] = read(text)
            except BayesRefError as error:
                raise BayesRefError(f"{self.place(text)}: {error}") from None
        return [values.get(record.cells[self.j]) for record in self.records]
