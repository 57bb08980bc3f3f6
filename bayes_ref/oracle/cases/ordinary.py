"""Small ordinary cases that must be searched for. A docstring says what a family tests."""

from __future__ import annotations

from . import edges
from .boundaries import with_close_calls
from .draws import Draws, NamedTables, by_name


def close_call(d: Draws) -> NamedTables:
    """Queries on both sides of a boundary, where a small error changes the label."""
    if d.subject.returns == "decision":
        yield from edges.beside_edges(d)
    if d.plan.output != "label" or d.counts_rows:
        return
    shapes = [(1, (6, 11)), (2, (8, 15, 11))] if d.has_reals else [(8, (4, 9)), (9, (9, 3, 6))]
    for columns, sizes in shapes:
        table = d.table(columns, sizes, gap=1 if d.has_reals else 0.6)
        yield f"{len(sizes)}-classes", with_close_calls(d, table, 32)


def on_edge(d: Draws) -> NamedTables:
    """A sample exactly on an edge, or an exact tie, in numbers that any type holds."""
    return edges.exact_edges(d, in_order=False)


FAMILIES = by_name(close_call, on_edge)
