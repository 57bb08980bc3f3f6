"""A labelled table, read as numbers and categories."""

from __future__ import annotations

import argparse
import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ..errors import BayesRefError
from ..inputs import Label, Row
from .options import reading
from .tables.columns import BINARY, CATEGORIES, FEW_VALUES, Column, TextColumn, text_columns
from .tables.description import describe
from .tables.header import Expected
from .tables.numbers import common_unit, is_number, split_unit
from .tables.records import Record
from .tables.spelling import MISSING, Vocabulary, as_integer, folded, folded_name
from .tables.table import TextTable, open_table
from .terminal import MOST_CHOICES, MOST_EXAMPLES, Progress, counted, listed, say

MOST_BYTES = 100_000_000  # since a labelled table is held in memory
MOST_CLASSES = 1000  # more suggest that the wrong column was taken as the label

_LABEL_NAME = re.compile("(class|label|target|outcome|diagnosis|species)(e?s|name|label)?")
_TOTALS = {"total", "totals", "grand total", "sum", "mean", "average"}


@dataclass(frozen=True)
class Dataset:
    """Feature columns and labels, and the ``lines`` of the table that they came from."""

    table: TextTable
    columns: Sequence[Column]
    label: Column
    lines: Sequence[int]
    notation: dict[str, list[str]]

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def classes(self) -> list[Label]:
        return self.label.values

    @cached_property
    def labels(self) -> list[Label]:
        return list(self.label.present())

    @cached_property
    def rows(self) -> list[Row]:
        return list(self.each_row())

    def each_row(self) -> Iterator[Row]:
        return zip(*(column.cells for column in self.columns))

    def column(self, given: str) -> Column:
        """Return a feature given by its name, or by its number in the file."""
        name = self.table.names[self.table.position(given)]
        if name not in self.names:
            raise BayesRefError(
                f"{name!r} is not a feature; give one of {listed(self.names, MOST_CHOICES)}"
            )
        return self.columns[self.names.index(name)]

    def select(self, rows: Sequence[int]) -> Dataset:
        """Return some of the rows, by position."""
        return replace(
            self,
            columns=[column.select(rows) for column in self.columns],
            label=self.label.select(rows),
            lines=array("q", (self.lines[i] for i in rows)),
        )


def load_dataset(args: argparse.Namespace) -> Dataset:
    """Read the table that ``add_table_options`` names, and say how it was read."""
    with Progress("" if args.table == "-" else f"reading {args.table}"):
        data = _read_dataset(args)
    describe(data.table, data.columns, data.label, data.lines)
    return data


def _read_dataset(args: argparse.Namespace) -> Dataset:
    options = reading(args, {})
    with open_table(args.table, options, most_bytes=MOST_BYTES) as table:
        dropped, numbers, categories = (
            set(map(table.position, given)) for given in (args.drop, args.numbers, args.categories)
        )
        if both := numbers & categories:
            name = table.names[min(both)]
            raise BayesRefError(f"{name!r} is under both --numbers and --categories; choose one")
        declared, chosen = table.declared, numbers | categories
        label = declared.label if args.label is None else table.position(args.label)
        if args.label is None and label in dropped:
            label = None
        dropped |= set(declared.dropped) - {label, *chosen}
        numbers |= set(declared.numbers) - chosen
        categories |= set(declared.categories) - chosen
        kept = [j for j in range(len(table.names)) if j not in dropped]
        if len(kept) < 2:
            raise BayesRefError(
                f"{table.source} has {counted(len(kept), 'column')} to work with; give at least "
                "a feature and a label, separated by commas, semicolons, tabs or spaces"
            )
        if label is None:
            label = kept[-1]
            _warn_of_likelier_label([table.names[j] for j in kept])
        if label in dropped:
            raise BayesRefError(f"{table.names[label]!r} is the label, so --drop cannot take it")
        texts = text_columns(table, _labelled_records(table, label))
    labels = _read_labels(texts[label], as_written=label in categories)
    # Each column's text is let go as soon as it has been read.
    columns = [
        _read_feature(texts.pop(j), j in numbers, j in categories) for j in kept if j != label
    ]
    notation = _notation(table, columns, options.missing)
    return Dataset(table, columns, labels, texts[label].lines, notation)


def _notation(
    table: TextTable, columns: Sequence[Column], given: frozenset[str]
) -> dict[str, list[str]]:
    """Return what a later table, which may be a single row, might not show for itself."""
    commas, points = ([c.name for c in columns if c.mark == mark] for mark in ",.")
    cells = (cell for record in table.sample for cell in record.cells if "," in cell)
    if not (commas or table.separator == ";" or any(is_number(split_unit(c)[1]) for c in cells)):
        points = []  # the reader presumes them
    missing = (given & table.reading.missing) | {""}  # ARFF may declare NA to be a category
    unusual = [] if missing == MISSING else sorted(missing)
    return {"decimal_comma": commas, "decimal_point": points, "missing": unusual}


def _warn_of_likelier_label(names: Sequence[str]) -> None:
    likely = [name for name in names if _LABEL_NAME.fullmatch(folded_name(name))]
    if likely and names[-1] not in likely:
        say(
            f"warning: took the last column, {names[-1]!r}, as the label; "
            f"if the classes are in {likely[0]!r}, give --label {likely[0]!r}"
        )


def load_test(args: argparse.Namespace, path: str, train: Dataset) -> Dataset:
    """Read a second table the way that the first was read."""
    if path == args.table == "-":
        raise BayesRefError("standard input can be only one of the tables; name a file")
    wanted = sorted([*train.columns, train.label], key=lambda column: column.j)
    categories = [value for c in wanted if c.kind == CATEGORIES for value in c.values]
    expected = Expected([column.name for column in wanted], categories)
    as_trained = reading(args, train.notation)
    with open_table(path, as_trained, expected, most_bytes=MOST_BYTES) as table:
        same_shape = len(table.names) == len(train.table.names)
        dropped = set(range(len(train.table.names))) - {column.j for column in wanted}
        found = table.match_columns(list(expected.names), dropped if same_shape else ())
        positions = dict(zip(expected.names, found))
        texts = text_columns(table, _labelled_records(table, positions[train.label.name]))

    def read(like: Column) -> Column:
        text = texts[positions[like.name]]
        if like.kind != CATEGORIES:
            return replace(text.numbers(like.name), kind=like.kind)
        known = Vocabulary(like.values)
        if new := [value for value in text.counts if known.get(value) is None]:
            effect = "count as errors" if like is train.label else "count as missing"
            say(
                f"warning: {text.place(new[0])}: values that {train.table.source} lacks {effect}: "
                f"{listed(map(repr, new), MOST_EXAMPLES)}"
            )
        return replace(like, j=text.j, cells=list(text.mapped(known.respelled)))

    *columns, label = map(read, [*train.columns, train.label])
    return Dataset(table, columns, label, texts[0].lines, train.notation)


def _labelled_records(table: TextTable, label: int) -> Iterator[Record]:
    labelled, unlabelled = 0, []
    for record in _without_totals(table):
        if record.cells[label] in table.reading.missing:
            unlabelled.append(record.line)
        else:
            labelled += 1
            yield record
    if not labelled:
        raise BayesRefError(
            f"{table.source} has no values in {table.names[label]!r}; name the column of classes "
            "with --label"
        )
    if unlabelled:
        lost = counted(len(unlabelled), "row")
        say(f"note: {table.place(unlabelled[0], label)}: left out {lost} with no label")


def _without_totals(table: TextTable) -> Iterator[Record]:
    """Leave out a last row that starts with a word such as Total, if no other row does."""
    records, unused = iter(table), set(_TOTALS)
    if (last := next(records, None)) is None:
        raise BayesRefError(f"{table.source} has a header and no rows; give rows of data")
    for record in records:
        if last.cells[0][:1].isalpha():
            unused.discard(folded(last.cells[0]))
        yield last
        last = record
    if folded(last.cells[0]).rstrip(":") in unused:
        say(f"note: {table.source}, line {last.line}: left out the row of totals")
    else:
        yield last


def _read_labels(text: TextColumn, *, as_written: bool) -> Column:
    name, distinct = text.name, len(text.counts)
    numeric = not as_written and text.holds_numbers()
    measured = numeric and any(as_integer(t) is None and not t.isdigit() for t in text.counts)
    scattered = not as_written and distinct > len(text.lines) / 2
    if distinct > MOST_CLASSES or (distinct > FEW_VALUES and (measured or scattered)):
        remedy = (
            f"the limit is {MOST_CLASSES:,}"
            if distinct > MOST_CLASSES
            else f"if they are classes, give --categories {name!r}"
        )
        raise BayesRefError(
            f"{text.table.source}: the label {name!r} has {distinct:,} different values in "
            f"{len(text.lines):,} rows; name the column of classes with --label ({remedy})"
        )
    cells = text.categories(as_written=as_written)
    integers = {cell: as_integer(str(cell)) for cell in set(cells)}
    if None not in integers.values():
        cells = [integers[cell] for cell in cells]
    if len(integers) < 2:
        raise BayesRefError(
            f"{text.table.source}: every row has {cells[0]!r} in {name!r}; give rows of two "
            "classes or more, or name the column of classes with --label"
        )
    return Column(name, text.j, CATEGORIES, cells)


def _read_feature(text: TextColumn, as_numbers: bool, as_categories: bool) -> Column:
    if as_categories or not (as_numbers or common_unit(text) or text.holds_numbers()):
        return Column(text.name, text.j, CATEGORIES, text.categories(as_written=as_categories))
    column = text.numbers(text.name)
    binary = not as_numbers and all(x in (0, 1) for x in column.present()) and column.varies
    return replace(column, kind=BINARY) if binary else column
