"""How each column was read, and what looks wrong with it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ...inputs.notation import BINARY, CATEGORIES
from ..terminal import MOST_EXAMPLES, counted, listed, say
from .columns import Column
from .identifiers import identifier_kind
from .table import TextTable

# What fits a terminal: lines for columns of numbers, and letters of a name and of a category.
_MOST_LISTED, _WIDEST_NAME, _WIDEST_VALUE = 60, 30, 24


def describe(
    table: TextTable, columns: Sequence[Column], label: Column, lines: Sequence[int]
) -> None:
    """Say on standard error how the table and each column were read, and warn of doubtful ones."""
    header = "a header" if table.has_header else "no header"
    layout = f"separated by {table.separator_name}, with {header}"
    form = f"in {table.declared.format}" if table.declared.format else layout
    say(f"{table.source}: {counted(len(lines), 'row')}, {form}")
    by_number = {column.j + 1: column for column in [*columns, label]}
    unlisted: Counter[str] = Counter()
    width = min(_WIDEST_NAME, max(map(len, table.names)))
    for number, name in enumerate(table.names, 1):
        column = by_number.get(number)
        if number > _MOST_LISTED and column and column.kind != CATEGORIES:
            unlisted[column.kind] += 1
            continue
        how = _summary(column, column is label) if column else "dropped"
        say(f"{number:>4}  {name:<{width}}  {how}")
    for kind, count in unlisted.items():
        say(f"      and {counted(count, 'more column')} of {kind}")
    say("      (overrule with --label, --drop, --numbers or --categories)")
    for column in columns:
        if likeness := identifier_kind(column):
            say(
                f"warning: {column.name!r} looks like {likeness}, which can flatter or mislead a "
                f"model; leave it out with --drop {column.j + 1}"
            )
    alone = [value for value, count in Counter(label.cells).items() if count == 1]
    if alone:
        place = table.place(lines[list(label.cells).index(alone[0])], label.j)
        say(
            f"warning: {place}: only one row each has the class "
            f"{listed(map(repr, alone), MOST_EXAMPLES)}"
        )


def _summary(column: Column, is_label: bool) -> str:
    if column.is_empty:
        return "empty"
    if column.kind == CATEGORIES:
        texts = [
            t if len(t) <= _WIDEST_VALUE else t[: _WIDEST_VALUE - 3] + "..."
            for t in map(" ".join, (str(v).split() for v in column.values))
        ]
        how = f"{'label' if is_label else CATEGORIES}: {listed(texts, 4)}"
    elif column.kind == BINARY:
        how = BINARY
    else:
        how = f"numbers from {min(column.present()):g} to {max(column.present()):g}"
    return how + (f"; {column.missing:,} missing" if column.missing else "")
