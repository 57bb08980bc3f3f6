"""What becomes of a formula's result, which may nest numbers in lists, vectors and matrices."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Iterator
from typing import TypeVar, cast

from ..errors import BayesRefError
from ..numerics.arithmetic import INFINITY
from ..numerics.matrix import Matrix, Vector, extremes, is_finite
from ..numerics.precision import Precise

_T = TypeVar("_T")


def check_defined(result: object) -> None:
    """Raise an ArithmeticError if a number in the result is infinite or NaN."""
    # A lone −∞ is the logarithm of a zero density or prior.
    if isinstance(result, float) and (math.isfinite(result) or result == -INFINITY):
        return
    for part in _inexact_parts(result):
        if isinstance(part, float):
            if not -INFINITY < part < INFINITY:
                raise OverflowError if abs(part) == INFINITY else FloatingPointError
        elif not is_finite(part):
            check_defined(list(part))


def has_floats(result: object) -> bool:
    """Tell whether the result holds a number that is not exact."""
    return any(True for _ in _inexact_parts(result))


def may_have_underflowed(result: object) -> bool:
    """Tell whether the result is a float that is 0 or nearly so, or the logarithm of 0."""
    return type(result) is float and (abs(result) < sys.float_info.min or result == -INFINITY)


def rounded(result: _T, name: str) -> _T:
    """Return the result of the formula with this name, with its 64-digit numbers as floats."""
    return cast(_T, _rounded(result, name))


def _rounded(result: object, name: str) -> object:
    if isinstance(result, Precise):
        if abs(float(result)) == INFINITY and result.digits.is_finite():
            raise BayesRefError(
                f"{name} gives {result:.6g}, which is too large for a float; "
                "inside `with precise():` it keeps that value"
            ) from OverflowError()
        return float(result)
    if isinstance(result, (Vector, Matrix)) and result.number_type is Precise:
        floats = result.converted(float)
        if not is_finite(floats):
            _rounded(extremes(result), name)
        return floats
    if isinstance(result, dict):
        return {key: _rounded(part, name) for key, part in result.items()}
    if isinstance(result, (list, tuple)):
        # A named tuple is built from a list by its _make.
        build: Callable[..., object] = getattr(result, "_make", type(result))
        return build([_rounded(part, name) for part in result])
    return result


def _inexact_parts(result: object) -> Iterator[float | Vector | Matrix]:
    if isinstance(result, float):
        yield result
    elif type(result) is Vector or type(result) is Matrix:
        if issubclass(result.number_type, float):
            yield result
    elif isinstance(result, (list, tuple)):
        for part in result:
            yield from _inexact_parts(part)
