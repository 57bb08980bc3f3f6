"""The rows of a table as a fitted model takes them, one at a time."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence

from ..decision.classifier import BayesClassifier
from ..densities.bernoulli import Bernoulli
from ..densities.categorical import Categorical
from ..densities.independent import Independent
from ..errors import BayesRefError
from ..inputs import Cell, Label
from .tables.header import Expected
from .tables.records import Record
from .tables.spelling import TRUTH, Vocabulary, folded
from .tables.table import TextTable
from .terminal import say


def expected_by(model: BayesClassifier) -> Expected:
    """Return the names and categories that a table for this model should show."""
    categories = [v for j in range(len(model.feature_kinds)) for v in _categories(model, j)]
    return Expected(model.feature_names or (), categories)


def queries(
    model: BayesClassifier, table: TextTable, spare: Collection[int]
) -> Iterator[tuple[Record, list[Cell]]]:
    """Match the columns now, and then yield each record with its observation."""
    are_numbers = [kind == "number" for kind in model.feature_kinds]
    numbered = [f"column {j + 1}" for j in range(len(are_numbers))]
    positions = table.match_columns(model.feature_names or numbered, spare)
    readers: dict[int, Callable[[str], Cell]] = {
        j: _number_reader(model, feature, table, j)
        if are_numbers[feature]
        else Vocabulary(_categories(model, feature)).get  # None for a new category
        for feature, j in enumerate(positions)
    }
    zero = None if "0" in table.reading.missing else 0.0
    warned: set[int] = set()

    def cell(record: Record, j: int) -> Cell:
        text = record.cells[j]
        if text in table.reading.missing:
            return None
        try:
            value = readers[j](text)
        except BayesRefError as error:
            raise BayesRefError(f"{table.place(record.line, j)}: {error}") from None
        if value is None and j not in warned:
            warned.add(j)
            say(
                f"warning: {table.place(record.line, j)}: the model has not seen {text!r}; "
                "this and any other new value in the column count as missing"
            )
        return text if value is None else value

    def observation(record: Record) -> list[Cell]:
        cells = record.cells  # of a text's thousands of counts, nearly all are 0
        return [
            zero if cells[j] == "0" and numeric else cell(record, j)
            for j, numeric in zip(positions, are_numbers)
        ]

    return ((record, observation(record)) for record in table.rows())


def _number_reader(
    model: BayesClassifier, feature: int, table: TextTable, j: int
) -> Callable[[str], float]:
    name = model.feature_names[feature] if model.feature_names else ""
    number = table.number_reader(j, feature=name)
    if any(isinstance(part, Bernoulli) for part in _parts(model, feature)):
        return lambda text: TRUTH[folded(text)] if folded(text) in TRUTH else number(text)
    return number


def _parts(model: BayesClassifier, feature: int) -> Sequence[object]:
    """Return each class's density of one feature, or of all where it does not factorise."""
    if feature in model.ignored:
        return []
    j = model.used_columns.index(feature)
    return [p.parts[j] if isinstance(p, Independent) else p for p in model.densities.values()]


def _categories(model: BayesClassifier, feature: int) -> list[Label]:
    parts = _parts(model, feature)
    return [v for part in parts if isinstance(part, Categorical) for v in part.probabilities]
