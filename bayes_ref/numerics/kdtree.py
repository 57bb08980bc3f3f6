"""A tree that spares the neighbour search from measuring every row."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple, Union

from .arithmetic import FloatRows, Floats

LEAF_SIZE = 16


class Split(NamedTuple):
    """Rows up to ``at`` along ``axis`` lie in ``below``, and rows from ``at`` on in ``above``."""

    axis: int
    at: float
    below: Tree
    above: Tree


Tree = Union[Split, "list[int]"]


def build(rows: FloatRows, indices: list[int]) -> Tree:
    """Split the rows at the median of their widest column, until few are left.

    Halving by position, not by value, keeps the depth at log N for sorted and duplicate rows.

    >>> build([(float(i),) for i in range(20)], list(range(20)))
    Split(axis=0, at=10.0, below=[0, 1, ..., 9], above=[10, 11, ..., 19])
    """
    if len(indices) <= LEAF_SIZE:
        return indices
    some = [rows[i] for i in indices[:: len(indices) // LEAF_SIZE]]
    widths = [max(column) - min(column) for column in zip(*some)]
    axis = widths.index(max(widths))
    order = sorted(indices, key=lambda i: rows[i][axis])
    half = len(order) // 2
    return Split(
        axis, rows[order[half]][axis], build(rows, order[:half]), build(rows, order[half:])
    )


def leaves_near(tree: Tree, x: Floats, reach: Callable[[], float]) -> Iterator[list[int]]:
    """Yield the leaves on x's own side first, and skip a far side that is out of reach.

    ``reach()`` is the distance of the worst of the k candidates so far, or infinity while
    there are fewer. No Minkowski distance is less than the gap along one axis.

    >>> list(leaves_near(Split(0, 5.0, [0, 1], [2, 3]), [9.0], lambda: 2.0))
    [[2, 3]]
    """
    waiting = [(0.0, tree)]
    while waiting:
        gap, node = waiting.pop()
        if gap <= reach():
            while isinstance(node, Split):
                axis, at, below, above = node
                node, far = (below, above) if x[axis] < at else (above, below)
                waiting.append((abs(x[axis] - at), far))
            yield node
