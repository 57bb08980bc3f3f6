"""A labelled table, read as numbers and categories."""

from __future__ import annotations

import argparse
import re
from array import array
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..errors import BayesRefError
from ..inputs import Label, Row
from ..inputs.notation import BINARY, CATEGORIES, LABEL, UNUSED, ColumnNotation, Notation
from .options import reading
from .tables.columns import FEW_VALUES, Column, Numbers, TextColumn, text_columns
from .tables.description import describe
from .tables.header import Expected
from .tables.identifiers import identifies_rows
from .tables.later import match_columns, number_readers
from .tables.numbers import common_unit, is_number, split_unit
from .tables.records import Record
from .tables.spelling import Vocabulary, as_integer, folded, folded_name, typed
from .tables.table import TextTable, open_table
from .terminal import MOST_CHOICES, MOST_EXAMPLES, Progress, counted, listed, say

MOST_BYTES = 100_000_000  # since a labelled table is held in memory
MOST_CLASSES = 1000  # more suggest that the wrong column was taken as the label

_LABEL_NAME = re.compile("(class|label|target|outcome|diagnosis|species)(e?s|name|label)?")


@dataclass(frozen=True)
class Dataset:
    """Feature columns and labels, and the ``lines`` of the table that they came from.

    ``left_out`` counts by class the labelled rows that a model cannot take.
    """

    table: TextTable
    columns: Sequence[Column]
    label: Column
    lines: Sequence[int]
    notation: Notation
    left_out: Mapping[Label, int] = field(default_factory=dict)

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
    options = reading(args)
    with open_table(args.table, options, most_bytes=MOST_BYTES) as table:
        label, features, numbers, categories = _roles(args, table)
        texts = _labelled_columns(table, label)
    labels = _read_labels(texts[label], label in categories, is_named=args.label is not None)
    chosen = set(map(table.position, [*args.numbers, *args.categories]))
    identifiers = [j for j in features if j not in chosen and identifies_rows(texts[j])]
    if identifiers and identifiers != features:
        features = [j for j in features if j not in identifiers]
        say(
            f"note: {table.source}: left out {listed(repr(table.names[j]) for j in identifiers)}, "
            "which only tells the rows apart; --numbers or --categories brings a column back"
        )
    # Each column's text is let go as soon as it has been read.
    columns = [_read_feature(texts.pop(j), j in numbers, j in categories) for j in features]
    notation = _notation(table, columns, labels, options.missing)
    return Dataset(table, columns, labels, texts[label].lines, notation)


def _roles(args: argparse.Namespace, table: TextTable) -> tuple[int, list[int], set[int], set[int]]:
    """Return the label, the features, and the columns that are said to be numbers or categories.

    The options overrule what the file declares.
    """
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
    return label, [j for j in kept if j != label], numbers, categories


def _notation(
    table: TextTable, features: Sequence[Column], label: Column, missing: frozenset[str]
) -> Notation:
    """Return how the table was read, which is how a later one must be written."""
    with_commas = (cell for record in table.sample for cell in record.cells if "," in cell)
    is_plain = not (
        table.separator == ";"
        or any(column.mark == "," for column in features)
        or any(is_number(split_unit(cell)[1]) for cell in with_commas)
    )
    columns = [ColumnNotation(name, UNUSED) for name in table.names]
    columns[label.j] = ColumnNotation(label.name, LABEL)
    for c in features:
        columns[c.j] = ColumnNotation(c.name, c.kind, None if is_plain else c.mark, c.unit)
    # ARFF may have NA for a category.
    in_use = {value for c in [*features, label] if c.kind == CATEGORIES for value in c.values}
    missing = frozenset(text for text in missing | table.reading.missing if text not in in_use)
    return Notation(tuple(columns), missing, tuple(table.declared.values.get(label.j, ())))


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
    with (
        Progress(f"reading {path}"),
        open_table(path, reading(args, train.notation), expected, most_bytes=MOST_BYTES) as table,
    ):
        positions = match_columns(table, list(expected.names), train.notation)
        texts = _labelled_columns(table, positions[train.label.name], train.classes)
        numeric = {c.name: positions[c.name] for c in train.columns if c.kind != CATEGORIES}
        readers = number_readers(table, numeric, train.notation, args.any_unit)

        def read(like: Column) -> Column:
            text = texts[positions[like.name]]
            if like.name in readers:
                return replace(like, j=text.j, cells=Numbers(text.mapped(readers[like.name])))
            known, is_label = Vocabulary(like.values), like is train.label
            if new := [value for value in text.counts if known.get(value) is None]:
                say(
                    f"warning: {text.place(new[0])}: values that {train.table.source} lacks count "
                    f"as {'errors' if is_label else 'missing'}: "
                    f"{listed(map(repr, new), MOST_EXAMPLES)}"
                )
            cells = text.read_by(known.respelled if is_label else known.cell)
            return replace(like, j=text.j, cells=cells)

        *columns, label = map(read, [*train.columns, train.label])
    return Dataset(table, columns, label, texts[0].lines, train.notation)


def _labelled_columns(
    table: TextTable, label: int, trained_classes: Sequence[Label] = ()
) -> dict[int, TextColumn]:
    """Return the columns of the rows that have a label, without any row of totals."""
    classes: set[str] = set()
    unlabelled: list[int] = []
    missing_lines: dict[str, int] = {}

    def has_a_known_class(record: Record) -> bool:
        return folded(record.cells[label]) in map(folded, [*classes, *trained_classes])

    def labelled() -> Iterator[Record]:
        for record in table.without_totals(table, is_data=has_a_known_class):
            if record.cells[label] in table.reading.missing:
                unlabelled.append(record.line)
                missing_lines.setdefault(record.cells[label], record.line)
            else:
                classes.add(record.cells[label])
                yield record

    texts = text_columns(table, labelled())
    if not classes and not unlabelled:
        raise BayesRefError(f"{table.source} has a header and no rows; give rows of data")
    if not classes:
        raise BayesRefError(
            f"{table.source} has no values in {table.names[label]!r}; name the column of classes "
            "with --label"
        )
    if not trained_classes:
        texts[label].check_missing(missing_lines)
    if unlabelled:
        lost = counted(len(unlabelled), "row")
        say(f"note: {table.place(unlabelled[0], label)}: left out {lost} with no label")
    return texts


def _read_labels(text: TextColumn, as_written: bool, *, is_named: bool) -> Column:
    name, distinct = text.name, len(text.counts)
    if distinct > MOST_CLASSES or (not as_written and _is_no_label(text, is_named)):
        remedy = (
            f"the limit is {MOST_CLASSES:,}"
            if distinct > MOST_CLASSES
            else f"if they are classes, give --categories {name!r}"
        )
        raise BayesRefError(
            f"{text.table.source}: the label {name!r} has {distinct:,} different values in "
            f"{len(text.lines):,} rows; name the column of classes with --label ({remedy})"
        )
    spellings = text.spellings(as_written=as_written)
    classes = typed(set(spellings.values()))
    if any(type(label) is not int for label in classes.values()):
        classes = {label: label for label in classes}  # the output spells them as the table does
    if len(classes) < 2:
        raise BayesRefError(
            f"{text.table.source}: every row has {classes.popitem()[1]!r} in {name!r}; give rows "
            "of two classes or more, or name the column of classes with --label"
        )
    return Column(name, text.j, CATEGORIES, text.read_by(lambda cell: classes[spellings[cell]]))


def _is_no_label(text: TextColumn, is_named: bool) -> bool:
    """Tell whether a column looks like a measurement or an identifier."""
    distinct, rows = len(text.counts), len(text.lines)
    is_numeric = text.holds_numbers()
    is_measured = is_numeric and any(as_integer(t) is None and not t.isdigit() for t in text.counts)
    most_differ = 2 * distinct > rows
    if distinct > FEW_VALUES:
        return is_measured or most_differ
    # A few values are classes if the user says so, or if they repeat.
    never_repeats = is_numeric and len(set(map(folded, text.counts))) == rows > 2
    return not is_named and ((is_measured and most_differ) or never_repeats)


def _read_feature(text: TextColumn, as_numbers: bool, as_categories: bool) -> Column:
    if as_categories or not (as_numbers or common_unit(text) or text.holds_numbers()):
        text.check_missing(text.missing_lines())
        spellings = text.spellings(as_written=as_categories)
        values = typed(set(spellings.values()))
        cells = text.read_by(lambda cell: values[spellings[cell]])
        return Column(text.name, text.j, CATEGORIES, cells)
    column = text.numbers()
    binary = not as_numbers and all(x in (0, 1) for x in column.present()) and column.varies
    return replace(column, kind=BINARY) if binary else column
