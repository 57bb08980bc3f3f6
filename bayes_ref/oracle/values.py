"""Values in lists within lists, which is what every subject takes and returns."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, islice
from typing import TypeVar, Union, cast

from ..numerics.arithmetic import FloatRows, Floats, log_sum_exp

Leaf = Union[float, str, None]
Value = Union[Leaf, Sequence["Value"]]
Options = Mapping[str, Value]
_Group = TypeVar("_Group")
Item = TypeVar("Item")


def parts(value: Value) -> Sequence[Value]:
    """Return the entries of a list. Anything else has none."""
    return value if isinstance(value, list) else ()


def is_flat(values: Iterable[object]) -> bool:
    """Tell whether a list holds no other list."""
    return list not in set(map(type, values))


def is_table(values: Sequence[object]) -> bool:
    """Tell whether a list holds only flat lists. A long table is quicker to take whole."""
    are_lists = set(map(type, values)) == {list}
    return are_lists and is_flat(chain.from_iterable(cast("Sequence[list[object]]", values)))


def are_tables_of_one_shape(A: Sequence[Value], B: Sequence[Value]) -> bool:
    """Tell whether both are tables, whose rows have the same lengths."""
    are_tables = is_table(A) and is_table(B)
    return are_tables and list(map(len, rows(A))) == list(map(len, rows(B)))


def leaves(value: Value) -> list[Leaf]:
    """Return the innermost values in order."""
    if not isinstance(value, list):
        return [cast(Leaf, value)]
    if is_flat(value):
        return list(value)
    return list(chain.from_iterable(value if is_table(value) else map(leaves, value)))


def numbers(value: Value) -> list[float]:
    """Return the leaves of a value that the subject defines to be numbers."""
    return cast("list[float]", leaves(value))


def rows(value: Value) -> FloatRows:
    """Return a value that the subject defines to be rows of numbers."""
    return cast(FloatRows, value)


def like(pattern: Value, new: Iterable[Leaf]) -> Value:
    """Return the new leaves in the pattern's shape.

    >>> like([0, [0, 0]], [1, 2, 3])
    [1, [2, 3]]
    """
    source = iter(new)
    if not isinstance(pattern, list):
        return next(source)
    if is_flat(pattern):
        return list(islice(source, len(pattern)))
    return [like(part, source) for part in pattern]


def mapped(f: Callable[[float], float], value: Value) -> Value:
    """Apply f to every number."""
    return like(value, map(f, numbers(value)))


def copied(value: Value) -> Value:
    """Return a copy that shares no list with the original."""
    if not isinstance(value, list):
        return value
    if is_flat(value):
        return value.copy()
    return list(map(list.copy if is_table(value) else copied, value))


def transposed(A: Value) -> Value:
    """Return a matrix's columns."""
    return [list(column) for column in zip(*map(parts, parts(A)))]


def as_lists(value: object) -> Value:
    """Turn vectors, matrices and tuples, at any depth, into lists."""
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [part if isinstance(part, (float, int)) else as_lists(part) for part in value]
    return cast(Leaf, value)


def place(value: Value, position: int) -> tuple[int, ...]:
    """Return the indices of the leaf at this position in ``leaves``.

    >>> place([1, [2, 3]], 2)
    (1, 1)
    """
    for i, part in enumerate(parts(value)):
        if position < (size := len(leaves(part))):
            return i, *place(part, position)
        position -= size
    return ()


def shape(value: Value) -> str:
    """Describe the nesting.

    >>> shape([[1, 2, 3], [4, 5, 6]]), shape([1, [2, 3]])
    ('2 × 3', '[a number, 2]')
    """
    if not isinstance(value, list):
        return "a number"
    if is_flat(value):
        return str(len(value))
    shapes = list(map(shape, value))
    if len(set(shapes)) > 1:
        return f"[{', '.join(shapes[:4])}{', ...' * (len(shapes) > 4)}]"
    return f"{len(value)} × {shapes[0]}"


def literal(value: Value) -> str:
    """Return Python code for a value, which needs no import.

    >>> literal([0.5, -math.inf])
    '[0.5, float("-inf")]'
    """
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    return repr(value)


def without(count: int, left_out: int) -> list[int]:
    """Return the indices below ``count``, all but one."""
    return [i for i in range(count) if i != left_out]


def to_digits(x: float, count: int) -> float:
    """Round to significant digits, so that a finding is short enough to read."""
    return float(f"{float(x):.{count}g}") + 0.0


def normalised(weights: Floats) -> list[float]:
    """Return the weights divided by their sum, if they have one."""
    total = math.fsum(weights) or 1
    return [w / total for w in weights]


def grouped(keys: Iterable[_Group], items: Iterable[Item]) -> dict[_Group, list[Item]]:
    """Return the items of each key, in the order in which the keys first come."""
    groups: dict[_Group, list[Item]] = {}
    for key, item in zip(keys, items):
        groups.setdefault(key, []).append(item)
    return groups


def normalised_logs(g: Floats) -> list[float]:
    """Return the log posteriors that differ from g by a constant."""
    top = max(g)
    below_top = [g_i - top for g_i in g]
    log_evidence = log_sum_exp(below_top)
    return [log_p - log_evidence for log_p in below_top]
