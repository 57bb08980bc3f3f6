"""The slides' own operations. Each keeps every digit that its formula runs in.

``sum`` and ``zip`` replace Python's: one also adds vectors and matrices, and the other refuses
sequences of different lengths.
"""

from __future__ import annotations

import builtins
import math
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from contextlib import nullcontext
from typing import TypeVar, cast

from ..errors import BayesRefError
from ..numerics import arithmetic, special
from ..numerics.arithmetic import INFINITY, exp, real, tau, total
from ..numerics.matrix import Matrix, Vector, as_number, outer, sum_of_arrays
from ..numerics.precision import DIGITS, Precise, is_precise, more_digits, precise
from .calling import leave_fractions, replaceable, running_number_type
from .symbols import Label

__all__ = ["Matrix", "Vector", "dot", "identity", "norm", "outer"]
__all__ += ["INFINITY", "Gamma", "Phi_inverse", "comb", "exp", "floor", "ln", "pi", "sqrt"]
__all__ += ["argmax", "argmin", "classes", "count", "indicator", "prod", "sum", "zip"]

_A = TypeVar("_A")
_B = TypeVar("_B")
_Term = TypeVar("_Term", float, Vector, Matrix)

comb = math.comb


class _Pi(Precise):
    """π. Each operator works on it in the precision that is then in force."""


def _operator_on_pi(name: str) -> Callable[..., object]:
    def operator(_: _Pi, *other: object) -> object:
        return getattr(tau() / 2, name)(*other)

    return operator


for _name in "add", "sub", "mul", "truediv", "pow":
    setattr(_Pi, f"__{_name}__", _operator_on_pi(f"__{_name}__"))
    setattr(_Pi, f"__r{_name}__", _operator_on_pi(f"__r{_name}__"))
for _name in "__neg__", "__pos__", "__abs__", "__eq__", "__ne__":
    setattr(_Pi, _name, _operator_on_pi(_name))
with precise():
    pi: float = _Pi(tau() / 2)


class _Root(float):
    """The root of a Fraction. Two of them are ranked by their squares, which are exact."""

    square: float

    def __lt__(self, other: float) -> bool:
        return self.square < other.square if isinstance(other, _Root) else float(self) < other


def norm(x: Vector) -> float:
    """Return ‖x‖. The norms of Fractions are ranked exactly."""
    if x.number_type is Precise and is_precise():
        return arithmetic.sqrt(x @ x)
    if issubclass(x.number_type, (float, int)):
        return arithmetic.norm(x)
    root = _Root(math.hypot(*x))
    root.square = x @ x
    return root


def dot(a: Sequence[float], b: Sequence[float]) -> float:
    """Return ∑ₖ aₖbₖ, which is 0 if there are no terms."""
    if issubclass(running_number_type(), float):
        return arithmetic.dot(a, b)
    return sum(a_k * b_k for a_k, b_k in zip(a, b))


def identity(D: int) -> Matrix:
    """Return I, with D rows."""
    return Matrix([[int(i == j) for j in range(D)] for i in range(D)])


def ln(x: float) -> float:
    """Return ln x, with ln 0 = −∞."""
    return arithmetic.log(_not_negative(x, "logarithm"))


def sqrt(x: float) -> float:
    """Return √x."""
    return arithmetic.sqrt(_not_negative(x, "square root"))


def Gamma(x: float) -> float:
    """Return Γ(x) for x > 0."""
    return exp(_in_full_range(special.log_gamma, x))


def Phi_inverse(p: float) -> float:
    """Return Φ⁻¹(p)."""
    return _in_full_range(special.normal_quantile, p)


def floor(x: float) -> float:
    """Return ⌊x⌋."""
    return x // 1


def count(conditions: Iterable[object]) -> float:
    """Return how many conditions hold, as a number that can be divided without losing digits."""
    return as_number(builtins.sum(map(bool, conditions)), running_number_type())


def indicator(condition: object) -> float:
    """Return 1 if the condition holds, and otherwise 0."""
    return count([condition])


def sum(terms: Iterable[_Term]) -> _Term:
    """Return ∑ terms, for numbers, vectors or matrices."""
    others: Iterator[_Term] = iter(terms)
    first = next(others, 0)
    if isinstance(first, (Vector, Matrix)):
        return sum_of_arrays(first, others)
    numbers = cast("list[float]", [first, *others])
    in_floats = issubclass(running_number_type(), float) or any(
        isinstance(x, float) for x in numbers
    )
    return cast(_Term, total(numbers) if in_floats else builtins.sum(numbers))


def prod(factors: Iterable[float]) -> float:
    """Return ∏ factors."""
    return math.prod(factors, start=as_number(1, running_number_type()))


def zip(a: Iterable[_A], b: Iterable[_B]) -> Iterator[tuple[_A, _B]]:
    """Pair the terms of two sequences of one length."""
    if isinstance(a, Sized) and isinstance(b, Sized) and len(a) != len(b):
        raise BayesRefError(
            f"the sizes {len(a)} and {len(b)} do not match; "
            "give one entry for each class, feature or sample"
        )
    return builtins.zip(a, b)


@replaceable
def argmax(values: Iterable[float]) -> int:
    """Return the index of the greatest value. A tie goes to the first."""
    listed = list(values)
    if max(listed) == -INFINITY or not all(x < INFINITY for x in listed):
        raise OverflowError
    return listed.index(max(listed))


@replaceable
def argmin(values: Iterable[float]) -> int:
    """Return the index of the least value. A tie goes to the first."""
    listed = list(values)
    if not min(listed) < INFINITY or not all(x > -INFINITY for x in listed):
        raise OverflowError
    return min(range(len(listed)), key=listed.__getitem__)


def classes(t: Iterable[Label]) -> list[Label]:
    """Return the distinct labels, sorted."""
    try:
        return list(sorted(set(cast("Iterable[str]", t))))  # noqa: C413
    except TypeError:
        raise BayesRefError("the labels cannot be sorted; make all text, or all numbers") from None


def _in_full_range(function: Callable[[float], float], x: float) -> float:
    """Call a special function, the terms of whose series are no part of the formula's range."""
    with more_digits(DIGITS) if is_precise() else nullcontext():
        return function(x)


def _not_negative(x: float, operation: str) -> float:
    leave_fractions()
    if x < 0:
        raise BayesRefError(f"{x} has no {operation}; check that no density or variance is below 0")
    if x == INFINITY:
        raise OverflowError
    return real(x)
