"""A table for ``predict`` or ``--test``, which is read by the training table's notation."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence

from ...errors import BayesRefError
from ...inputs.notation import LABEL, Notation
from ..terminal import MOST_CHOICES, counted, listed, say
from .numbers import NumberReader, common_unit, proven_marks
from .spelling import find_name
from .table import TextTable


def match_columns(
    table: TextTable, names: Sequence[str], notation: Notation, spare: Collection[int] = ()
) -> dict[str, int]:
    """Return each name's position: by name, or in order where either table has no names.

    In matching by order, the ``spare`` columns may be passed over.
    """
    free = [j for j in range(len(table.names)) if j not in spare]
    by_order = not table.has_header or all(re.fullmatch(r"column \d+", name) for name in names)
    if by_order and (positions := _in_order(names, free, len(table.names), notation)):
        if [table.names[j] for j in positions] != list(names):
            taken = listed(j + 1 for j in positions)
            say(f"note: {table.source}: took its columns {taken}, in order, as {listed(names)}")
        return dict(zip(names, positions))

    exact = {name: j for j, name in enumerate(table.names)}
    found = [exact[name] if name in exact else find_name(name, table.names) for name in names]
    positions = [j for j in found if j is not None]
    if len(set(positions)) == len(names):
        return dict(zip(names, positions))
    if by_order:
        raise BayesRefError(
            f"{table.source} has {counted(len(free), 'column')}, which cannot be matched by "
            f"name; give exactly these {len(names)}, in order: {listed(names, MOST_CHOICES)}; "
            "or give both tables a header"
        )
    absent = [
        name
        for name, j in zip(names, found)
        if j is None or (table.names[j] != name and found.count(j) > 1)
    ]
    raise BayesRefError(
        f"{table.source} has no column {listed(map(repr, absent))}; its header has "
        f"{listed(map(repr, table.names), MOST_CHOICES)}; add or rename the columns"
    )


def _in_order(names: Sequence[str], free: list[int], width: int, notation: Notation) -> list[int]:
    """A table has just the wanted columns, or the training table's, with or without its label."""
    if len(free) == len(names):
        return free
    if notation.is_complete:
        with_label = [column.name for column in notation.columns]
        without_label = [column.name for column in notation.columns if column.kind != LABEL]
        for layout in with_label, without_label:
            place = {name: j for j, name in enumerate(layout)}
            if len(layout) == width and all(name in place for name in names):
                return [place[name] for name in names]
    return []


def number_readers(
    table: TextTable, positions: Mapping[str, int], notation: Notation, any_unit: Sequence[str]
) -> dict[str, NumberReader]:
    """Return a reader for each of a model's columns of numbers.

    What the notation records is binding, but for the units of the columns in ``any_unit``.
    The table shows the rest for itself, as a training table does.
    """
    trained = {column.name: column for column in notation.columns}
    trained_marks = {column.decimal for column in notation.columns}
    is_complete = notation.is_complete
    unbound = set(map(table.position, any_unit))
    samples = {name: table.sample_of(j) for name, j in positions.items()}
    # A column that the model doesn't use has no say against a notation.
    used_cells = {cell for cells in samples.values() for cell in cells}
    shown = proven_marks(used_cells) if trained else table.marks

    def reader(name: str, j: int) -> NumberReader:
        cells, column = samples[name], trained.get(name)
        is_bound = is_complete and j not in unbound
        unit = column.unit if column and is_bound else common_unit(cells)
        mark = column.decimal if column and not table.reading.decimal else None
        if not mark:
            read = table.number_reader(cells, unit, shown)
        elif is_complete:
            read = NumberReader(mark, unit, has_trained_mark=True)
        else:  # in version 3, the mark settled only what the table left open
            is_overruled = len(shown) == 1 and shown[0] not in trained_marks
            read = table.number_reader(cells, unit, shown, presumed="" if is_overruled else mark)
        read.has_trained_unit = is_bound
        if unit and not is_bound:
            say(f"note: {table.source}: read {table.names[j]!r} as written, without its {unit}")
        return read

    return {name: reader(name, j) for name, j in positions.items()}
