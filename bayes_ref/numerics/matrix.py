"""Vectors and matrices with the slides' operators, in floats, Fractions or ``precise()`` digits.

An operation is exact if its operands hold Fractions and no floats. Otherwise it runs in the
current precision, wherever its operands were made.
"""

from __future__ import annotations

import re
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set as AbstractSet
from decimal import Decimal
from functools import cache
from numbers import Integral, Rational
from operator import add, eq, mul, sub, truediv
from typing import Generic, SupportsFloat, TypeVar, cast, overload

from ..errors import BayesRefError
from .arithmetic import INFINITY, dot, real
from .precision import Precise, context, is_precise

_T = TypeVar("_T")
_Given = TypeVar("_Given")
_Result = TypeVar("_Result")
_Numbers = Sequence[SupportsFloat]


@cache
def number_type(given: type) -> type:
    """Return int, Fraction, float or Precise: what a number of the given type counts as."""
    if given is Precise:
        return given
    if issubclass(given, Rational):
        return int if issubclass(given, Integral) else given
    if hasattr(given, "__float__") and not hasattr(given, "__len__") and given is not complex:
        return float
    raise BayesRefError(f"expected a number, not a {given.__name__}; check the nesting")


def common_type(*types: type) -> type:
    """Return the type in which to compute with numbers of these types."""
    if float not in types and Precise not in types:
        for candidate in types:
            if candidate is not int:
                return candidate
    return Precise if is_precise() else float


def as_number(x: object, target: type) -> float:
    """Return x as a number of the target type. To a type checker all of them are floats."""
    if type(x) is target:
        return cast(float, x)
    try:
        if isinstance(x, Integral):
            x = int(x)
        elif not isinstance(x, (float, Rational, Decimal)):
            x = float(cast(SupportsFloat, x))
        return real(cast(float, x)) if target is Precise else cast(float, target(x))
    except (ArithmeticError, TypeError, ValueError) as error:
        raise BayesRefError(
            f"an entry has no value as a float ({error}); give real numbers, and work inside "
            "`with precise():` if they are huge"
        ) from None


def as_tuple(items: Iterable[_T], what: str) -> tuple[_T, ...]:
    """Return the items of an ordered collection, which the caller describes as ``what``."""
    if type(items) in (list, tuple):
        return tuple(items)
    # A frame yields its columns or their names, so it would be read as something else.
    unordered = isinstance(items, (str, bytes, Mapping, AbstractSet)) or hasattr(items, "columns")
    if unordered or not isinstance(items, Iterable) or getattr(items, "ndim", 1) == 0:
        raise BayesRefError(f"expected {what}, not a {type(items).__name__}; write it as a list")
    return tuple(items)


class _Array(Sequence[_T], Generic[_T, _Given, _Result]):
    """The operators that vectors and matrices share. A matrix's entries are its rows.

    The other operand may be any iterable of ``_Given``, and ``_Result`` is the subclass itself.
    """

    __slots__ = ("_entries", "_type")
    __array_ufunc__ = None  # so that a numpy scalar times a Vector is a Vector
    _entries: tuple[_T, ...]
    _type: type

    @staticmethod
    @abstractmethod
    def _of(entries: Iterable[_T], number: type) -> _Result:
        """Build one from entries that are known to agree in size and to be of this number type."""

    @staticmethod
    @abstractmethod
    def _read(given: Iterable[_Given]) -> _Array[_T, _Given, _Result]:
        """Return an operand as an array of this kind."""

    @abstractmethod
    def converted(self, number: type) -> _Array[_T, _Given, _Result]:
        """Return it with numbers of the given type."""

    @abstractmethod
    def _times(self, right: Vector | Matrix) -> _T | _Result:
        """Return ``self @ right``."""

    @property
    def number_type(self) -> type:
        """The type of every number in it."""
        return self._type

    def __len__(self) -> int:
        return len(self._entries)

    def __iter__(self) -> Iterator[_T]:
        return iter(self._entries)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence):
            return NotImplemented
        return len(self) == len(other) and all(map(eq, self, other))

    def __hash__(self) -> int:
        return hash(self._entries)

    def __add__(self, other: Iterable[_Given]) -> _Result:
        a, b, number = self._paired(other)
        return self._of(map(add, a, b), number)

    def __radd__(self, other: Iterable[_Given] | int) -> _Result:
        if type(other) is int and other == 0:  # where Python's ``sum`` starts
            return self._of(self._entries, self._type)
        return self + cast("Iterable[_Given]", other)

    def __sub__(self, other: Iterable[_Given]) -> _Result:
        a, b, number = self._paired(other)
        return self._of(map(sub, a, b), number)

    def __rsub__(self, other: Iterable[_Given]) -> _Result:
        a, b, number = self._paired(other)
        return self._of(map(sub, b, a), number)

    def __mul__(self, c: SupportsFloat) -> _Result:
        return self._scaled(mul, c)

    __rmul__ = __mul__

    def __truediv__(self, c: SupportsFloat) -> _Result:
        if c == 0:
            raise ZeroDivisionError(f"division of a {type(self).__name__} by zero")
        return self._scaled(truediv, c)

    @overload
    def __matmul__(self, other: Sequence[_Numbers]) -> _Result: ...
    @overload
    def __matmul__(self, other: _Numbers) -> _T: ...
    def __matmul__(self, other: Sequence[object]) -> object:
        return self._times(_as_array(other))

    @overload
    def __rmatmul__(self, other: Sequence[_Numbers]) -> _Result: ...
    @overload
    def __rmatmul__(self, other: _Numbers) -> _T: ...
    def __rmatmul__(self, other: Sequence[object]) -> object:
        return _as_array(other)._times(_as_array(self))

    def _paired(self, other: Iterable[_Given]) -> tuple[Sequence[_T], Sequence[_T], type]:
        b = self._read(other)
        if len(self._entries) != len(b._entries):
            raise BayesRefError(
                f"the sizes {len(self)} and {len(b)} do not match; "
                "give every vector and matrix the same number of features and of rows"
            )
        number = common_type(self._type, b._type)
        return self.converted(number)._entries, b.converted(number)._entries, number

    def _scaled(self, operator: Callable[[_T, float], _T], c: SupportsFloat) -> _Result:
        if hasattr(c, "number_type"):
            raise TypeError("* and / take a number; use @ or outer() for a product of two arrays")
        number = common_type(self._type, number_type(type(c)))
        factor = as_number(c, number)
        return self._of([operator(a, factor) for a in self.converted(number)], number)


class Vector(_Array[float, SupportsFloat, "Vector"]):
    """An immutable column of numbers. ``x @ y`` is xᵀy, so a transpose is never needed.

    >>> x = Vector([3, 4])
    >>> (x - Vector([1, 1])) / 2
    Vector([1.0, 1.5])
    >>> x @ x
    25.0
    """

    __slots__ = ()

    def __init__(self, entries: Iterable[SupportsFloat]) -> None:
        given = as_tuple(entries, "a sequence of numbers")
        if not given:
            raise BayesRefError("the sequence is empty; give at least one number")
        types = set(map(type, given))
        counted = set(map(number_type, types))
        self._type = int if counted == {int} else common_type(*counted)
        if types != {self._type}:
            given = tuple([as_number(a, self._type) for a in given])
        self._entries = cast("tuple[float, ...]", given)

    @staticmethod
    def _of(entries: Iterable[float], number: type) -> Vector:
        self = object.__new__(Vector)
        self._entries, self._type = tuple(entries), number
        return self

    @staticmethod
    def _read(given: Iterable[SupportsFloat]) -> Vector:
        return given if type(given) is Vector else Vector(given)

    def converted(self, number: type) -> Vector:
        """Return this vector with entries of the given type."""
        if number is self._type:
            return self
        return Vector._of([as_number(a, number) for a in self._entries], number)

    @overload
    def __getitem__(self, index: int) -> float: ...
    @overload
    def __getitem__(self, index: slice) -> Vector: ...
    def __getitem__(self, index: int | slice) -> float | Vector:
        if isinstance(index, slice):
            return Vector._of(self._entries[index], self._type)
        return self._entries[index]

    def __neg__(self) -> Vector:
        return Vector._of([0 - a for a in self._entries], self._type)

    def _times(self, right: Vector | Matrix) -> float | Vector:
        if isinstance(right, Vector):
            return in_range(dot_in(*self._paired(right)))
        return right.T @ self

    def __repr__(self) -> str:
        return f"Vector({list(self._entries)})"

    def __str__(self) -> str:
        return f"[{'  '.join(map(str, self))}]"

    def _repr_latex_(self) -> str:
        return Matrix([self]).T._repr_latex_()


class Matrix(_Array[Vector, Iterable[SupportsFloat], "Matrix"]):
    """An immutable sequence of rows. It remembers its transpose, inverse and determinant.

    >>> A = Matrix([[1, 2], [3, 4]])
    >>> A @ [1, 1]
    Vector([3.0, 7.0])
    >>> print(A.T @ A)
    [10.0  14.0]
    [14.0  20.0]
    """

    __slots__ = ("_remembered",)

    def __init__(self, rows: Iterable[Iterable[SupportsFloat]]) -> None:
        vectors = list(map(Vector._read, as_tuple(rows, "a sequence of rows")))
        if len(set(map(len, vectors))) != 1:
            raise BayesRefError("a matrix needs at least one row, and rows of one length")
        types = {row.number_type for row in vectors}
        self._type = int if types == {int} else common_type(*types)
        self._entries = tuple([row.converted(self._type) for row in vectors])
        self._remembered: dict[object, object] = {}

    @staticmethod
    def _of(entries: Iterable[Vector], number: type) -> Matrix:
        self = object.__new__(Matrix)
        self._entries, self._type, self._remembered = tuple(entries), number, {}
        return self

    @staticmethod
    def _read(given: Iterable[Iterable[SupportsFloat]]) -> Matrix:
        return given if type(given) is Matrix else Matrix(given)

    def converted(self, number: type) -> Matrix:
        """Return this matrix with entries of the given type."""
        if number is self._type:
            return self
        rows = (row.converted(number) for row in self)
        return self.remember(number, lambda: Matrix._of(rows, number))

    def remember(self, name: object, compute: Callable[[], _T]) -> _T:
        """Return ``compute()``, which is called once for each name and precision."""
        key = name, is_precise(), context().prec
        if key not in self._remembered:
            self._remembered[key] = compute()
        return cast(_T, self._remembered[key])

    @property
    def T(self) -> Matrix:
        """The transpose."""
        return self.remember(
            "T", lambda: Matrix._of((Vector._of(c, self._type) for c in zip(*self)), self._type)
        )

    @overload
    def __getitem__(self, index: int) -> Vector: ...
    @overload
    def __getitem__(self, index: slice) -> Matrix: ...
    def __getitem__(self, index: int | slice) -> Vector | Matrix:
        return Matrix(self._entries[index]) if isinstance(index, slice) else self._entries[index]

    def __neg__(self) -> Matrix:
        return Matrix._of([-row for row in self], self._type)

    def _times(self, right: Vector | Matrix) -> Vector | Matrix:
        number = common_type(self._type, right._type)
        if isinstance(right, Matrix):
            return Matrix._of([right.T @ row for row in self], number)
        x = right.converted(number)
        return Vector._of([row @ x for row in self.converted(number)], number)

    def __reduce__(self) -> tuple[type[Matrix], tuple[tuple[Vector, ...]]]:
        return Matrix, (self._entries,)  # without what it remembers

    def __repr__(self) -> str:
        return "Matrix([" + ",\n        ".join(str(list(row)) for row in self) + "])"

    def __str__(self) -> str:
        widths = [max(len(str(a)) for a in column) for column in self.T]
        lines = ("  ".join(map(str.rjust, map(str, row), widths)) for row in self)
        return "\n".join(f"[{line}]" for line in lines)

    def _repr_latex_(self) -> str:
        body = r" \\ ".join(" & ".join(map(str, row)) for row in self)
        body = re.sub(r"e([-+]\d+)", lambda power: rf" \times 10^{{{int(power[1])}}}", body)
        return rf"$\begin{{bmatrix}} {body} \end{{bmatrix}}$"


def outer(a: Iterable[SupportsFloat], b: Iterable[SupportsFloat]) -> Matrix:
    """Return abᵀ.

    >>> print(outer([1, 2], [3, 4]))
    [3.0  4.0]
    [6.0  8.0]
    """
    column, row = Vector._read(a), Vector._read(b)
    return Matrix([row * entry for entry in column])


def dot_in(a: Iterable[float], b: Iterable[float], number: type) -> float:
    """Return aᵀb, for entries of this number type. It is exact for Fractions."""
    return dot(a, b) if issubclass(number, float) else sum(map(mul, a, b))


def in_range(x: float) -> float:
    """Return x, which is refused if it has overflowed or is NaN."""
    if not abs(x) < INFINITY:
        raise BayesRefError(
            "a product of matrix entries is outside the range of floats; rescale the features, "
            "or work inside `with precise():`"
        )
    return x


def _as_array(given: Sequence[object]) -> Vector | Matrix:
    if type(given) is Vector or type(given) is Matrix:
        return given
    items = as_tuple(given, "a vector or a matrix")
    is_nested = items and hasattr(items[0], "__len__")
    return Matrix(cast(Matrix, items)) if is_nested else Vector(cast(Vector, items))


def as_square(A: Iterable[Iterable[SupportsFloat]]) -> Matrix:
    """Return A as a square matrix, in the type of number in which to compute with it."""
    S = Matrix._read(A)
    if len(S) != len(S[0]):
        raise BayesRefError(f"the matrix is {len(S)} by {len(S[0])}; give a square one")
    return S.converted(common_type(S.number_type))
