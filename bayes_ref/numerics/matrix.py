"""Vectors and matrices with the slides' operators, in floats, Fractions or ``precise()`` digits.

An operation is exact if its operands hold Fractions and no floats. Otherwise it runs in the
current precision, wherever its operands were made.
"""

from __future__ import annotations

import math
import re
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set as AbstractSet
from decimal import Decimal
from functools import cache
from itertools import chain, product, repeat, starmap
from numbers import Integral, Rational
from operator import add, attrgetter, eq, mul, pos, sub, truediv
from typing import Generic, SupportsFloat, TypeVar, cast, overload

from ..errors import BayesRefError
from .arithmetic import INFINITY, dot, real, total
from .precision import (
    Precise,
    as_precise,
    context,
    context_with,
    differences,
    in_context,
    is_precise,
    listed,
)

_T = TypeVar("_T")
_Kept = TypeVar("_Kept")
_Given = TypeVar("_Given")
_Result = TypeVar("_Result")
_Summed = TypeVar("_Summed", "Vector", "Matrix")
_Numbers = Sequence[SupportsFloat]
# Numbers as an array stores them: a Precise as its Decimal, which is ten times quicker to work on.
# To a type checker all numbers are floats.
Stored = Sequence[float]


@cache
def number_type(given: type) -> type:
    """Return int, Fraction, float or Precise: what a number of the given type counts as."""
    if issubclass(given, (Precise, Decimal)):
        return Precise
    if issubclass(given, Rational):
        return int if issubclass(given, Integral) else given
    if hasattr(given, "__float__") and not hasattr(given, "__len__") and given is not complex:
        return float
    raise BayesRefError(f"expected a number, not a {given.__name__}; check the nesting")


def common_type(*types: type) -> type:
    """Return the type in which to compute with numbers of these types."""
    if Precise not in types and float not in types:
        for candidate in types:
            if candidate is not int:
                return candidate
    return Precise if is_precise() else float


def as_number(x: object, target: type) -> float:
    """Return x as a number of the target type."""
    if type(x) is target and target in (Precise, float, int):
        return cast(float, x)
    try:
        if type(x) in (float, int, Precise):
            pass
        elif isinstance(x, Integral):
            x = int(x)
        elif isinstance(x, Rational):  # whose parts may be NumPy's integers, which overflow
            x = cast("Callable[[int, int], float]", type(x))(int(x.numerator), int(x.denominator))
        elif not isinstance(x, (float, Decimal)):
            x = float(cast(SupportsFloat, x))
        return real(cast(float, x)) if target is Precise else cast(float, target(x))
    except (ArithmeticError, TypeError, ValueError) as error:
        raise BayesRefError(
            f"an entry has no value as a float ({error}); give real numbers, and work inside "
            "`with precise():` if they are huge"
        ) from None


def in_order(items: Iterable[_T], what: str) -> Iterable[_T]:
    """Return the items, if they are an ordered collection. The caller describes it as ``what``."""
    if type(items) in (list, tuple):
        return items
    # A frame yields its columns or their names, so it would be read as something else.
    unordered = isinstance(items, (str, bytes, Mapping, AbstractSet)) or hasattr(items, "columns")
    if unordered or not isinstance(items, Iterable) or getattr(items, "ndim", 1) == 0:
        raise BayesRefError(f"expected {what}, not a {type(items).__name__}; write it as a list")
    return items


class _Array(Sequence[_T], Generic[_T, _Given, _Result]):
    """The operators that vectors and matrices share. A matrix's entries are its rows.

    The other operand may be any iterable of ``_Given``, and ``_Result`` is the subclass itself.
    Operators work on the ``stored`` numbers, row after row. Entries are made when they are read.
    """

    __slots__ = ("_entries", "_remembered", "_shape", "_stored", "_type")
    __array_ufunc__ = None  # so that a numpy scalar times a Vector is a Vector
    _entries: tuple[_T, ...] | None
    _remembered: dict[object, object]
    _shape: tuple[int, ...]
    _stored: Stored
    _type: type

    @classmethod
    def _of(cls, stored: Stored, number: type, shape: tuple[int, ...]) -> _Result:
        """Build one from numbers that are known to be of this type, and to fill this shape."""
        self = object.__new__(cls)
        self._stored, self._type, self._shape = stored, number, shape
        self._entries, self._remembered = None, {}
        return cast(_Result, self)

    @staticmethod
    @abstractmethod
    def _read(given: Iterable[_Given]) -> _Array[_T, _Given, _Result]:
        """Return an operand as an array of this kind."""

    @abstractmethod
    def _made_entries(self) -> Iterable[_T]:
        """Return the entries, made from the stored numbers."""

    @abstractmethod
    def _times(self, right: Vector | Matrix) -> _T | _Result:
        """Return ``self @ right``."""

    @property
    def number_type(self) -> type:
        """The type of every number in it."""
        return self._type

    @property
    def shape(self) -> tuple[int, ...]:
        """The number of entries, or of rows and of columns."""
        return self._shape

    def converted(self, number: type) -> _Result:
        """Return it with numbers of the given type."""
        if number is self._type:
            return cast(_Result, self)
        return self.remember(
            number, lambda: self._of(_stored_as(self._stored, number), number, self._shape)
        )

    def remember(self, name: object, compute: Callable[[], _Kept]) -> _Kept:
        """Return ``compute()``, which is called once for each name and precision."""
        key = name, is_precise() and context()
        if key not in self._remembered:
            self._remembered[key] = compute()
        return cast(_Kept, self._remembered[key])

    def _stored_in(self, number: type) -> Stored:
        if number is self._type:
            return self._stored
        return cast("Vector | Matrix", self.converted(number))._stored

    def _all_entries(self) -> tuple[_T, ...]:
        if self._entries is None:
            self._entries = tuple(self._made_entries())
        return self._entries

    def __len__(self) -> int:
        return self._shape[0]

    def __iter__(self) -> Iterator[_T]:
        return iter(self._all_entries())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence):
            return NotImplemented
        return len(self) == len(other) and all(map(eq, self, other))

    def __hash__(self) -> int:
        return hash(self._all_entries())

    def __reduce__(self) -> tuple[object, ...]:
        return self._of, (self._stored, self._type, self._shape)  # without what it remembers

    def __neg__(self) -> _Result:
        return self._of(listed(map(sub, repeat(0), self._stored)), self._type, self._shape)

    def __add__(self, other: Iterable[_Given]) -> _Result:
        a, b, number = self._paired(other)
        return self._of(listed(map(add, a, b)), number, self._shape)

    def __radd__(self, other: Iterable[_Given] | int) -> _Result:
        if type(other) is int and other == 0:  # where Python's ``sum`` starts
            return cast(_Result, self)
        return self + cast("Iterable[_Given]", other)

    def __sub__(self, other: Iterable[_Given]) -> _Result:
        a, b, number = self._paired(other)
        d = in_context(differences, a, b) if number is Precise else list(map(sub, a, b))
        return self._of(cast(Stored, d), number, self._shape)

    def __rsub__(self, other: Iterable[_Given]) -> _Result:
        return self._read(other) - cast("Iterable[_Given]", self)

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

    def _paired(self, other: Iterable[_Given]) -> tuple[Stored, Stored, type]:
        b = self._read(other)
        if self._shape != b._shape:
            raise _mismatch(self._shape, b._shape)
        number = common_type(self._type, b._type)
        return self._stored_in(number), b._stored_in(number), number

    def _scaled(self, operator: Callable[[float, float], float], c: SupportsFloat) -> _Result:
        if hasattr(c, "number_type"):
            raise TypeError("* and / take a number; use @ or outer() for a product of two arrays")
        number = common_type(self._type, number_type(type(c)))
        factor = as_number(c, number)
        factors = repeat(factor.digits if type(factor) is Precise else factor)
        scaled = map(operator, self._stored_in(number), cast("Iterable[float]", factors))
        return self._of(listed(scaled), number, self._shape)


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
        given = tuple(in_order(entries, "a sequence of numbers"))
        if not given:
            raise BayesRefError("the sequence is empty; give at least one number")
        counted = set(map(number_type, map(type, given)))
        self._type = int if counted == {int} else common_type(*counted)
        self._stored, self._shape = _stored_as(given, self._type), (len(given),)
        self._entries, self._remembered = None, {}

    @staticmethod
    def _read(given: Iterable[SupportsFloat]) -> Vector:
        return given if type(given) is Vector else Vector(given)

    def _made_entries(self) -> Iterable[float]:
        if self._type is Precise:
            return map(as_precise, cast("Sequence[Decimal]", self._stored))
        return self._stored

    @overload
    def __getitem__(self, index: int) -> float: ...
    @overload
    def __getitem__(self, index: slice) -> Vector: ...
    def __getitem__(self, index: int | slice) -> float | Vector:
        if isinstance(index, slice):
            part = self._stored[index]
            return Vector._of(part, self._type, (len(part),))
        return self._entries[index] if self._entries else _entry(self._stored[index])

    def _times(self, right: Vector | Matrix) -> float | Vector:
        if type(right) is Matrix:
            return right.T._times(self)  # type: ignore[return-value]
        a, b, number = self._paired(cast(Vector, right))
        return _entry(_dots([a], b, number)[0])

    def __repr__(self) -> str:
        return f"Vector({list(self)})"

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

    __slots__ = ()

    def __init__(self, rows: Iterable[Iterable[SupportsFloat]]) -> None:
        vectors = list(map(Vector._read, in_order(rows, "a sequence of rows")))
        if len({row._shape for row in vectors}) != 1:
            raise BayesRefError("a matrix needs at least one row, and rows of one length")
        types = {row._type for row in vectors}
        self._type = int if types == {int} else common_type(*types)
        self._entries = tuple([row.converted(self._type) for row in vectors])
        self._stored = list(chain.from_iterable(row._stored for row in self._entries))
        self._shape, self._remembered = (len(vectors), len(vectors[0])), {}

    @staticmethod
    def _read(given: Iterable[Iterable[SupportsFloat]]) -> Matrix:
        return given if type(given) is Matrix else Matrix(given)

    def _made_entries(self) -> Iterable[Vector]:
        width = self._shape[1]
        starts = range(0, len(self._stored), width)
        return [Vector._of(self._stored[i : i + width], self._type, (width,)) for i in starts]

    @property
    def T(self) -> Matrix:
        """The transpose."""
        return self.remember("T", self._transposed)

    def _transposed(self) -> Matrix:
        height, width = self._shape
        columns = (self._stored[j::width] for j in range(width))
        return Matrix._of(list(chain.from_iterable(columns)), self._type, (width, height))

    @overload
    def __getitem__(self, index: int) -> Vector: ...
    @overload
    def __getitem__(self, index: slice) -> Matrix: ...
    def __getitem__(self, index: int | slice) -> Vector | Matrix:
        rows = self._all_entries()
        return Matrix(rows[index]) if isinstance(index, slice) else rows[index]

    def _times(self, right: Vector | Matrix) -> Vector | Matrix:
        if type(right) is Matrix:
            return Matrix([right.T @ row for row in self])
        if self._shape[1:] != right._shape:
            raise _mismatch(self._shape[1:], right._shape)
        number = common_type(self._type, right._type)
        rows = [row._stored for row in self.converted(number)]
        return Vector._of(_dots(rows, right._stored_in(number), number), number, self._shape[:1])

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
    number = common_type(column._type, row._type)
    products = starmap(mul, product(column._stored_in(number), row._stored_in(number)))
    return Matrix._of(listed(products), number, column._shape + row._shape)


def sum_of_arrays(first: _Summed, others: Iterable[_Summed]) -> _Summed:
    """Return the sum of vectors or of matrices, with each entry rounded once."""
    if first._type is not Precise or not is_precise():
        terms: list[_Summed] = list(chain([first], others))
        number = common_type(*[term._type for term in terms])
        columns = zip(*[first._paired(term.converted(number))[1] for term in terms])
        sums = map(total if number is float else sum, columns)
        return first._of(listed(sums), number, first._shape)
    # Terms are added as they come, since all of a covariance's would fill the memory.
    running, exact = first._stored, context_with(2 * context().prec)
    for term in others:
        running = listed(map(add, running, first._paired(term)[1]), exact)
    return first._of(listed(map(pos, running)), Precise, first._shape)


def stored(array: Vector | Matrix) -> Stored:
    """Return the numbers, row after row, as they are stored. Work on them ``in_context``."""
    return array._stored


def is_finite(array: Vector | Matrix) -> bool:
    """Tell whether no entry is infinite or NaN."""
    if array._type is Precise:
        return all(map(Decimal.is_finite, cast("Sequence[Decimal]", array._stored)))
    return array._type is not float or all(map(math.isfinite, array._stored))


def extremes(array: Vector | Matrix) -> tuple[float, float]:
    """Return the least and the greatest of entries that are finite."""
    return _entry(min(array._stored)), _entry(max(array._stored))


def _entry(number: float) -> float:
    return as_precise(number) if isinstance(number, Decimal) else number


def _stored_as(numbers: Sequence[object], target: type) -> Stored:
    """Return the numbers as an array of the target type stores them."""
    types = set(map(type, numbers))
    if target is Precise:
        if types <= {float, int}:
            return cast(Stored, list(map(Decimal.from_float, cast(Stored, numbers))))
        if types != {Precise}:
            numbers = list(map(as_number, numbers, repeat(Precise)))
        return list(map(attrgetter("digits"), numbers))
    if types == {target} and target in (float, int):
        return cast(Stored, numbers)
    return list(map(as_number, numbers, repeat(target)))


def _dots(rows: Sequence[Stored], x: Stored, number: type) -> Stored:
    """Return the product of each row with x."""
    if number is not float:
        return listed(sum(map(mul, row, x)) for row in rows)
    products = [dot(row, x) for row in rows]
    if not all(-INFINITY < entry < INFINITY for entry in products):
        raise BayesRefError(
            "a product of matrix entries is outside the range of floats; rescale the features, "
            "or work inside `with precise():`"
        ) from OverflowError()
    return products


def _mismatch(a: tuple[int, ...], b: tuple[int, ...]) -> BayesRefError:
    return BayesRefError(
        f"the sizes {' by '.join(map(str, a))} and {' by '.join(map(str, b))} do not match; "
        "give every vector and matrix the same number of features and of rows"
    )


def _as_array(given: Sequence[object]) -> Vector | Matrix:
    if type(given) is Vector or type(given) is Matrix:
        return given
    items = tuple(in_order(given, "a vector or a matrix"))
    is_nested = items and hasattr(items[0], "__len__")
    return Matrix(cast(Matrix, items)) if is_nested else Vector(cast(Vector, items))
