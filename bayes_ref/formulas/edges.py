"""Floats as the decimals that they were typed as, for formulas whose answer jumps at an edge."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal
from functools import wraps
from typing import TypeVar

from ..numerics.matrix import Matrix, Vector
from ..numerics.precision import Precise

_T = TypeVar("_T")

# Of floats that were computed, only about one in 20,000 happens to have so short a decimal.
_TYPED_DIGITS = 12


def as_typed(body: Callable[..., _T]) -> Callable[..., _T]:
    """Give the body a float such as 0.3 as that decimal, and not as the binary fraction beside it.

    A sample then lies on the edge of a bin wherever it does on paper.
    """

    @wraps(body)
    def call(*values: object) -> _T:
        return body(*map(_typed, values))

    return call


def _typed(value: object) -> object:
    if type(value) is Precise:
        return _typed_number(value)
    if type(value) is Vector and value.number_type is Precise:
        return value.remember("typed", lambda: _typed_vector(value))
    if type(value) is Matrix and value.number_type is Precise:
        return value.remember("typed", lambda: Matrix(map(_typed_vector, value)))
    return value


def _typed_vector(x: Vector) -> Vector:
    return Vector(_typed_number(Precise(entry)) for entry in x)


def _typed_number(x: Precise) -> Precise:
    nearest = float(x)
    short = f"{nearest:.{_TYPED_DIGITS}g}"
    was_typed = float(short) == nearest and x.digits == Decimal.from_float(nearest)
    return Precise(Decimal(short)) if was_typed else x
