"""The rows of a table as a fitted model takes them, a block at a time."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import islice

from ..decision.classifier import BayesClassifier
from ..densities.bernoulli import Bernoulli
from ..densities.categorical import Categorical
from ..densities.independent import Independent
from ..inputs import Cell, Label, Row
from ..inputs.notation import BINARY, CATEGORIES, NUMBERS, Notation
from .tables.columns import TextColumn, text_columns
from .tables.header import Expected
from .tables.later import match_columns, number_readers
from .tables.records import Record
from .tables.spelling import TRUTH, Vocabulary, folded, folded_name
from .tables.table import TextTable
from .terminal import say

_BLOCK = 200  # rows: enough to read and decide by whole columns, and little to hold even if wide


def expected_by(model: BayesClassifier) -> Expected:
    """Return the names and categories that a table for this model should show."""
    categories = [value for parts in _parts(model) for value in _categories(parts)]
    return Expected(model.feature_names or (), categories)


class Queries:
    """Matches a table's columns to a model's. Iterating yields records and their observations."""

    def __init__(
        self,
        model: BayesClassifier,
        table: TextTable,
        spare: Collection[int],
        any_unit: Sequence[str],
    ) -> None:
        notation, kinds = model.notation or Notation(), model.feature_kinds
        names = model.feature_names or [f"column {j + 1}" for j in range(len(kinds))]
        positions = match_columns(table, names, notation, spare)
        # A model may have taken whole numbers as its categories. They are still written as numbers.
        numeric = {name for name, kind in zip(names, kinds) if kind == "number"}
        if notation.is_complete:
            numeric.update(c.name for c in notation.columns if c.kind in (NUMBERS, BINARY))
        numeric_positions = {name: j for name, j in positions.items() if name in numeric}
        numbers = number_readers(table, numeric_positions, notation, any_unit)

        self._table = table
        trained = [folded_name(c.name) for c in notation.columns if c.kind == CATEGORIES]
        self._starts_with_categories = folded_name(table.names[0]) in trained
        self._readers: dict[int, Callable[[str], Cell]] = {}
        self._categories: dict[int, Vocabulary] = {}
        self._warned: set[int] = set()
        for (name, j), kind, parts in zip(positions.items(), kinds, _parts(model)):
            if kind != "number":
                self._categories[j] = Vocabulary(_categories(parts))
            if name not in numbers:
                self._readers[j] = self._categories[j].cell
            elif any(isinstance(part, Bernoulli) for part in parts):
                self._readers[j] = _with_yes_and_no(numbers[name])
            else:
                self._readers[j] = numbers[name]

    def __iter__(self) -> Iterator[tuple[list[Record], list[Row]]]:
        records = self._table.without_totals(self._table.rows(), self._starts_with_a_category)
        while block := list(islice(records, _BLOCK)):
            texts = text_columns(self._table, iter(block), _BLOCK)
            yield block, list(zip(*(self._cells(texts[j]) for j in self._readers)))

    def _starts_with_a_category(self, record: Record) -> bool:
        """Tell whether a word such as Total is one. "average" is a common grade, even if new."""
        word = record.cells[0]
        is_known = 0 in self._categories and self._categories[0].get(word) is not None
        return is_known or (self._starts_with_categories and folded(word) == "average")

    def _cells(self, text: TextColumn) -> list[Cell]:
        j, read = text.j, self._readers[text.j]
        cells = text.read_by(read)
        if j in self._categories and j not in self._warned:
            known = self._categories[j]
            new = next((cell for cell in text if known.get(str(read(cell))) is None), None)
            if new is not None:
                self._warned.add(j)
                say(
                    f"warning: {text.place(new)}: the model has not seen {new!r}; "
                    "this and any other new value in the column count as missing"
                )
        return cells


def _with_yes_and_no(number: Callable[[str], float]) -> Callable[[str], float]:
    return lambda text: TRUTH[folded(text)] if folded(text) in TRUTH else number(text)


def _parts(model: BayesClassifier) -> list[Sequence[object]]:
    """For each column, return each class's density of it, or of all where it does not factorise."""
    densities = list(model.densities.values())
    parts: list[Sequence[object]] = [[] for _ in model.feature_kinds]
    for i, j in enumerate(model.used_columns):
        parts[j] = [p.parts[i] if isinstance(p, Independent) else p for p in densities]
    return parts


def _categories(parts: Sequence[object]) -> list[Label]:
    return [v for part in parts if isinstance(part, Categorical) for v in part.probabilities]
