"""Find the columns that a model or a training table needs in another table."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from ...errors import BayesRefError
from ..terminal import counted, listed, say
from .spelling import find_name
from .table import TextTable


def match_columns(table: TextTable, names: Sequence[str], spare: Collection[int] = ()) -> list[int]:
    """Return each name's position: by name, or in order where either side has no names.

    In matching by order, the ``spare`` columns are passed over.
    """
    nameless = all(re.fullmatch(r"column \d+", name) for name in names)
    free = [j for j in range(len(table.names)) if j not in spare]
    if (nameless or not table.has_header) and len(free) == len(names):
        if [table.names[j] for j in free] != list(names):
            taken = listed(j + 1 for j in free)
            say(f"note: {table.source}: took its columns {taken}, in order, as {listed(names)}")
        return free
    exact = {name: j for j, name in enumerate(table.names)}
    found = [exact[name] if name in exact else find_name(name, table.names) for name in names]
    positions = [j for j in found if j is not None]
    if len(set(positions)) == len(names):
        return positions
    if nameless or not table.has_header:
        raise BayesRefError(
            f"{table.source} has {counted(len(free), 'column')}, which cannot be matched by name; "
            f"give exactly these {len(names)}, in order: {listed(names, 20)}; "
            "or give both tables a header"
        )
    absent = [
        name
        for name, j in zip(names, found)
        if j is None or (table.names[j] != name and found.count(j) > 1)
    ]
    raise BayesRefError(
        f"{table.source} has no column {listed(map(repr, absent))}; its header has "
        f"{listed(map(repr, table.names), 20)}; add or rename the columns"
    )
