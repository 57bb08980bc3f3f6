"""The switch between the two precisions, and the number type of the higher one."""

from __future__ import annotations

import decimal
import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import Decimal
from numbers import Rational

DIGITS = 64

# Private, so that the caller's own decimal settings neither matter nor change.
CONTEXT = decimal.Context(
    prec=DIGITS,
    rounding=decimal.ROUND_HALF_EVEN,
    Emin=decimal.MIN_EMIN,
    Emax=decimal.MAX_EMAX,
    traps=[decimal.DivisionByZero],
)

_SWITCH = ContextVar("bayes_ref.precise", default=False)
is_precise = _SWITCH.get


@contextmanager
def precise(on: bool = True) -> Iterator[None]:
    """Run the library's formulas in 64 digits. Build and evaluate models inside the block.

    >>> from .arithmetic import real
    >>> with precise():
    ...     real(1e20) + 1 - 1e20
    1.0
    """
    token = _SWITCH.set(on)
    try:
        yield
    finally:
        _SWITCH.reset(token)


def digits(x: object) -> Decimal:
    """Return all that a number knows of itself."""
    if isinstance(x, Precise):
        return x.digits
    if isinstance(x, (float, int)):
        return Decimal.from_float(x)
    if isinstance(x, Decimal):
        return x
    if isinstance(x, Rational):
        return CONTEXT.divide(int(x.numerator), int(x.denominator))
    raise TypeError(f"not a real number: {x!r}")


def _arithmetic(
    operation: Callable[[Decimal, Decimal], Decimal], *, swap: bool = False
) -> Callable[[Precise, float], Precise]:
    def method(self: Precise, other: float) -> Precise:
        try:
            a, b = self.digits, digits(other)
        except TypeError:
            return NotImplemented  # type: ignore[no-any-return]
        return Precise(operation(b, a) if swap else operation(a, b))

    return method


def _comparison(holds: Callable[[float, float], bool]) -> Callable[[Precise, object], bool]:
    def method(self: Precise, other: object) -> bool:
        try:
            return holds(float(CONTEXT.compare(self.digits, digits(other))), 0.0)
        except TypeError:
            return NotImplemented  # type: ignore[no-any-return]

    return method


def _floor_divide(a: Decimal, b: Decimal) -> Decimal:
    return CONTEXT.divide(a, b).to_integral_value(decimal.ROUND_FLOOR, CONTEXT)


def _modulo(a: Decimal, b: Decimal) -> Decimal:
    return CONTEXT.subtract(a, CONTEXT.multiply(b, _floor_divide(a, b)))


def _power(a: Decimal, b: Decimal) -> Decimal:
    return CONTEXT.power(a, b) if b else Decimal(1)  # 0⁰ is 1, as for floats


class Precise(float):
    """A float that also carries ``digits``, and hands them on through every operator."""

    __slots__ = ("digits",)
    digits: Decimal

    def __new__(cls, value: Decimal) -> Precise:
        self = float.__new__(cls, value)
        self.digits = value
        return self

    __add__ = __radd__ = _arithmetic(CONTEXT.add)
    __mul__ = __rmul__ = _arithmetic(CONTEXT.multiply)
    __sub__, __rsub__ = _arithmetic(CONTEXT.subtract), _arithmetic(CONTEXT.subtract, swap=True)
    __truediv__ = _arithmetic(CONTEXT.divide)
    __rtruediv__ = _arithmetic(CONTEXT.divide, swap=True)
    __floordiv__, __rfloordiv__ = _arithmetic(_floor_divide), _arithmetic(_floor_divide, swap=True)
    __mod__, __rmod__ = _arithmetic(_modulo), _arithmetic(_modulo, swap=True)
    __pow__ = _arithmetic(_power)  # type: ignore[assignment]
    __rpow__ = _arithmetic(_power, swap=True)  # type: ignore[assignment]

    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)

    def __divmod__(self, other: float) -> tuple[Precise, Precise]:
        return self // other, self % other

    def __rdivmod__(self, other: float) -> tuple[Precise, Precise]:
        return self.__rfloordiv__(other), self.__rmod__(other)

    def __neg__(self) -> Precise:
        return Precise(self.digits.copy_negate())

    def __pos__(self) -> Precise:
        return self

    def __abs__(self) -> Precise:
        return Precise(self.digits.copy_abs())

    def __bool__(self) -> bool:
        return bool(self.digits)

    def __hash__(self) -> int:
        return hash(self.digits)

    def __reduce__(self) -> tuple[type[Precise], tuple[Decimal]]:
        return Precise, (self.digits,)
