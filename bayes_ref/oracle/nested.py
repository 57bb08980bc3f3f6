"""Numbers in lists within lists, which is what every subject takes and returns."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Union

# An input, option or output, as users see it.
Value = Union[float, str, None, Sequence["Value"]]

# A Value inside the oracle, where the subject decides its depth and no static type can.
Nested = Any


def leaves(value: Nested) -> Iterator[Nested]:
    """Yield the numbers in order."""
    if isinstance(value, (list, tuple)):
        for part in value:
            yield from leaves(part)
    else:
        yield value


def mapped(f: Callable[..., Nested], *values: Nested) -> Nested:
    """Apply f to the numbers that stand in the same place in each value.

    >>> mapped(max, [1, [5, 2]], [3, [4, 6]])
    [3, [5, 6]]
    """
    if isinstance(values[0], (list, tuple)):
        return [mapped(f, *parts) for parts in zip(*values)]
    return f(*values)


def places(value: Nested) -> Iterator[tuple[int, ...]]:
    """Yield each number's indices, in the order of ``leaves``."""
    if isinstance(value, list):
        for i, part in enumerate(value):
            yield from ((i, *rest) for rest in places(part))
    else:
        yield ()


def shape(value: Nested) -> str:
    """Describe the nesting.

    >>> shape([[1, 2, 3], [4, 5, 6]]), shape([1, [2, 3]])
    ('2 × 3', '[a number, 2]')
    """
    if not isinstance(value, list):
        return "a number"
    parts = list(map(shape, value))
    if len(set(parts)) > 1:
        return f"[{', '.join(parts[:4])}{', ...' * (len(parts) > 4)}]"
    return f"{len(value)} × {parts[0]}" if value and isinstance(value[0], list) else str(len(value))


def literal(value: Nested) -> str:
    """Return Python code for a value, which needs no import.

    >>> literal([0.5, -math.inf])
    '[0.5, float("-inf")]'
    """
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    return repr(value)


def to_json(value: Nested) -> Nested:
    """Spell infinities as "inf" and "-inf", since strict JSON has none."""
    if isinstance(value, dict):
        return {key: to_json(part) for key, part in value.items()}
    if isinstance(value, (list, tuple)):
        return list(map(to_json, value))
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def from_json(value: Nested) -> Nested:
    """Undo ``to_json``."""
    if isinstance(value, dict):
        return {key: from_json(part) for key, part in value.items()}
    if isinstance(value, list):
        return list(map(from_json, value))
    return float(value) if value in ("inf", "-inf", "nan") else value
