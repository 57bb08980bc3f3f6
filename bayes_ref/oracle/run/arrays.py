"""Arguments as another library's arrays, in several memory layouts. Slices and ``.T`` suffice."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple, Protocol, runtime_checkable

from ..problem import STRIDED, TRANSPOSED
from ..values import Value, is_flat, leaves, like, parts, transposed

_FILLER = 77  # between the entries of a strided view, so that reading it gives a wrong answer


@runtime_checkable
class Array(Protocol):
    """What NumPy's, torch's and JAX's arrays have in common."""

    @property
    def T(self) -> Array: ...
    def __getitem__(self, index: tuple[slice, ...], /) -> Array: ...
    def tolist(self) -> object: ...


class NoRows(list[Value]):
    """An empty list of rows, from which NumPy can still tell the number of columns."""

    def __init__(self, width: int) -> None:
        self.__array_interface__ = {"shape": (0, width), "typestr": "<f8", "data": bytes(8)}


class View(NamedTuple):
    """The lists to make an array from, and how to get the argument from it, also as ``code``."""

    lists: Value
    code: str = ""
    taken: Callable[[Array], Array] = lambda array: array


def view_of(value: Value, layout: str, width: int) -> View:
    """Return a list as a view in this layout. If it is empty, its rows would have this width.

    >>> view_of([[1, 2]], STRIDED, 2)[:2]
    ([[1, 77, 2, 77], [77, 77, 77, 77]], '[::2, ::2]')
    """
    if not value:
        return View([[0.0] * width] if width else [0], "[:0]", lambda array: array[(slice(0),)])
    value = like(value, (math.nan if x is None else x for x in leaves(value)))
    is_matrix = not is_flat(parts(value)) and is_flat(parts(parts(value)[0]))
    if layout == TRANSPOSED and is_matrix:
        return View(transposed(value), ".T", lambda A: A.T)
    if layout == STRIDED:
        steps = (slice(None, None, 2),) * (1 + is_matrix)
        spread = _spread([_spread(row) for row in parts(value)] if is_matrix else value)
        return View(spread, f"[{', '.join(['::2'] * len(steps))}]", lambda array: array[steps])
    return View(value)


def _spread(entries: Value) -> Value:
    filler = like(parts(entries)[0], iter(lambda: _FILLER, None))
    return [part for entry in parts(entries) for part in (entry, filler)]
