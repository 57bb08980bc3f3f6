"""The switch between the two precisions, and the number type of the higher one."""

from __future__ import annotations

import decimal
import inspect
import operator
import re
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from decimal import Context, Decimal
from functools import cache, wraps
from numbers import Rational
from typing import TypeVar, cast

from ..errors import BayesRefError

Decorated = TypeVar("Decorated")

DIGITS = 64


@cache
def context_with(digits: int) -> Context:
    """Return a context of our own, so that the caller's decimal settings play no part."""
    return Context(
        prec=digits,
        rounding=decimal.ROUND_HALF_EVEN,
        Emin=decimal.MIN_EMIN,
        Emax=decimal.MAX_EMAX,
        traps=[decimal.DivisionByZero],
    )


_SWITCH = ContextVar("bayes_ref.precise", default=False)
_OUTER_SWITCHES: ContextVar[tuple[bool, ...]] = ContextVar("bayes_ref.outer", default=())
_CONTEXT = ContextVar("bayes_ref.digits", default=context_with(DIGITS))  # noqa: B039
is_precise, context = _SWITCH.get, _CONTEXT.get


class precise:
    """Run the library's formulas in 64 digits. Build and evaluate models inside the block.

    It also decorates a function, or an ``async def``, but not a generator. It holds for this
    thread or task only, and ``precise(False)`` turns it off inside a block.

    >>> from .arithmetic import real
    >>> with precise():
    ...     real(1e20) + 1 - 1e20
    1.0
    """

    def __init__(self, on: bool = True) -> None:
        if callable(on) or hasattr(on, "__len__"):
            raise BayesRefError("precise takes True or False; as a decorator, write @precise()")
        self.on = bool(on)

    def __enter__(self) -> None:
        _OUTER_SWITCHES.set((*_OUTER_SWITCHES.get(), is_precise()))
        _SWITCH.set(self.on)

    def __exit__(self, *error: object) -> None:
        *others, outer = _OUTER_SWITCHES.get() or (False,)
        _OUTER_SWITCHES.set(tuple(others))
        _SWITCH.set(outer)

    def __call__(self, function: Decorated) -> Decorated:
        if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
            raise BayesRefError(
                "@precise() would end before the generator starts; "
                "put `with precise():` around the loop that reads it"
            )
        call = cast("Callable[..., Awaitable[object]]", function)

        def plain(*args: object, **keywords: object) -> object:
            with self:
                return call(*args, **keywords)

        async def awaiting(*args: object, **keywords: object) -> object:
            with self:
                return await call(*args, **keywords)

        wrapper = awaiting if inspect.iscoroutinefunction(call) else plain
        return cast(Decorated, wraps(call)(wrapper))


@contextmanager
def more_digits(count: int) -> Iterator[None]:
    """Run as under ``precise()``, with at least this many digits.

    Arithmetic, exp, ln and roots get them all. π, Φ and Γ stay good to about 64.

    >>> from .arithmetic import real
    >>> with more_digits(200):
    ...     real(1e150) + 1 - 1e150
    1.0
    """
    token = _CONTEXT.set(context_with(max(count, context().prec)))
    try:
        with precise():
            yield
    finally:
        _CONTEXT.reset(token)


def as_decimal(x: object) -> Decimal:
    """Return x as a Decimal. Only a fraction can need rounding."""
    if isinstance(x, Precise):
        return x.digits
    if isinstance(x, (float, int)):
        return Decimal.from_float(x)
    if isinstance(x, Decimal):
        return x
    if isinstance(x, Rational):
        return context().divide(int(x.numerator), int(x.denominator))
    raise TypeError(f"not a real number: {type(x).__name__}")


digits = as_decimal  # the name that the manual gives it


def _arithmetic(
    operation: Callable[[Context, Decimal, Decimal], Decimal], *, swap: bool = False
) -> Callable[[Precise, float], Precise]:
    def method(self: Precise, other: float) -> Precise:
        try:
            a, b = self.digits, as_decimal(other)
        except TypeError:
            return NotImplemented  # type: ignore[no-any-return]
        return Precise(operation(context(), b, a) if swap else operation(context(), a, b))

    return method


def _comparison(holds: Callable[[float, float], bool]) -> Callable[[Precise, object], bool]:
    def method(self: Precise, other: object) -> bool:
        try:
            return holds(float(context().compare(self.digits, as_decimal(other))), 0.0)
        except TypeError:
            return NotImplemented  # type: ignore[no-any-return]

    return method


def _floor_divide(within: Context, a: Decimal, b: Decimal) -> Decimal:
    return within.divide(a, b).to_integral_value(decimal.ROUND_FLOOR, within)


def _modulo(within: Context, a: Decimal, b: Decimal) -> Decimal:
    return within.subtract(a, within.multiply(b, _floor_divide(within, a, b)))


def _power(within: Context, a: Decimal, b: Decimal) -> Decimal:
    return within.power(a, b) if b else Decimal(1)  # 0⁰ is 1, as for floats


class Precise(float):
    """A float that also carries ``digits``, and hands them on through every operator."""

    __slots__ = ("digits",)
    digits: Decimal

    def __new__(cls, value: Decimal | float) -> Precise:
        exact = value if type(value) is Decimal else as_decimal(value)
        self = float.__new__(cls, exact)
        self.digits = exact
        return self

    def as_integer_ratio(self) -> tuple[int, int]:
        """Return the digits as a fraction, by which ``statistics`` and ``Fraction`` keep them."""
        # Beyond this range the integers would have too many digits to work with.
        in_range = self.digits.is_finite() and abs(self.digits.adjusted()) < 10_000
        return self.digits.as_integer_ratio() if in_range else float(self).as_integer_ratio()

    __add__ = __radd__ = _arithmetic(Context.add)
    __mul__ = __rmul__ = _arithmetic(Context.multiply)
    __sub__, __rsub__ = _arithmetic(Context.subtract), _arithmetic(Context.subtract, swap=True)
    __truediv__ = _arithmetic(Context.divide)
    __rtruediv__ = _arithmetic(Context.divide, swap=True)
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

    def __repr__(self) -> str:
        return f"{self:.17g}" if self._is_out_of_range() else float.__repr__(self)

    def __format__(self, spec: str) -> str:
        """Write the carried digits wherever a float's would be false."""
        text = float.__format__(self, spec)
        asked = re.search(r"\.(\d+)", spec)
        written = re.sub(r"\D", "", text.lower().partition("e")[0]).lstrip("0")
        is_long = asked and max(int(asked[1]), len(written)) > sys.float_info.dig
        if spec and (self._is_out_of_range() or (is_long and self.digits.is_finite())):
            # A Decimal takes every format but those with _ or #.
            with decimal.localcontext(context()), suppress(ValueError):
                return format(self.digits, spec if asked else re.sub("(?=[efg%]$)", ".6", spec))
        return text

    def _is_out_of_range(self) -> bool:
        is_normal = sys.float_info.min <= abs(float(self)) <= sys.float_info.max
        return not is_normal and self.digits.is_finite() and bool(self.digits)

    def __reduce__(self) -> tuple[type[Precise], tuple[Decimal]]:
        return Precise, (self.digits,)
