"""The switch between the two precisions, and the number type of the higher one."""

from __future__ import annotations

import decimal
import inspect
import math
import operator
import re
import sys
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from contextvars import ContextVar
from decimal import Context, Decimal, getcontext, setcontext
from functools import cache, lru_cache, wraps
from numbers import Rational
from typing import SupportsIndex, TypeVar, cast

from ..errors import BayesRefError

Decorated = TypeVar("Decorated")
_T = TypeVar("_T")

DIGITS = 64
_NOISY_DIGITS = 2  # at the end of a result, which the roundings on the way to it may have changed
_SPARE_DIGITS = 12  # of a logarithm, so that a power up to 10^(10^10) keeps all of its own
_LONGEST_INTEGER = 10_000  # digits: a longer one is too slow to work with
_ZERO, _HALF = Decimal(0), Decimal("0.5")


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

    It also decorates a function, or an ``async def``, but not a generator. ``precise(False)``
    turns it off inside a block. It is a context variable, so it leaves other threads and tasks
    alone, but a task that starts in the block inherits it. So does a thread, on free-threaded
    Python 3.14 and wherever else ``sys.flags.thread_inherit_context`` is set.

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


def more_digits(count: int) -> AbstractContextManager[None]:
    """Run as under ``precise()``, with at least this many digits.

    Arithmetic, exp, ln and roots get them all. π, Φ and Γ stay good to about 64.

    >>> from .arithmetic import real
    >>> with more_digits(200):
    ...     real(1e150) + 1 - 1e150
    1.0
    """
    return _precise_in(context_with(max(count, context().prec)))


def within_range(tiny: float, huge: float, digits: int = 0) -> AbstractContextManager[None]:
    """Run as under ``precise()``, but raise an ArithmeticError where a result leaves this range.

    The limits count to the nearest power of ten inside them. ``more_digits`` lifts them. With
    ``digits``, each step keeps only so many.

    >>> from .arithmetic import real
    >>> with within_range(1e-38, 3e38), suppress(ArithmeticError):
    ...     print(real(1e-30) * 1e-30 * 1e30)
    """
    return _precise_in(_narrow_context(digits or context().prec, tiny, huge))


@cache
def _narrow_context(digits: int, tiny: float, huge: float) -> Context:
    narrow = context_with(digits).copy()
    narrow.Emin, narrow.Emax = math.ceil(math.log10(tiny)), math.floor(math.log10(huge)) - 1
    narrow.traps[decimal.Overflow] = narrow.traps[decimal.Subnormal] = True
    return narrow


@contextmanager
def _precise_in(within: Context) -> Iterator[None]:
    token = _CONTEXT.set(within)
    try:
        with precise():
            yield
    finally:
        _CONTEXT.reset(token)


def in_context(function: Callable[..., _T], *arguments: object) -> _T:
    """Call a function in which Python's operators on Decimals work to the current digits."""
    callers = getcontext()
    setcontext(context())
    try:
        return function(*arguments)
    finally:
        setcontext(callers)


def listed(results: Iterable[_T], within: Context | None = None) -> list[_T]:
    """Return the results of a lazy ``map`` of operators, which are worked out ``in_context``."""
    callers = getcontext()
    setcontext(within or context())
    try:
        return list(results)
    finally:
        setcontext(callers)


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


def as_precise(digits: Decimal) -> Precise:
    """Return ``Precise(digits)``, without asking what type they are."""
    number = float.__new__(Precise, digits)
    number.digits = digits
    return number


def difference(within: Context, a: Decimal, b: Decimal) -> Decimal:
    """Return a − b, which is 0 if they differ only in the digits that rounding has touched.

    A float can have more than 64 digits. Without this rule, the mean of equal floats would
    differ from them, and a sample that lies on a bin's edge could fall to either side.
    """
    d = within.subtract(a, b)
    is_noise = d.adjusted() - a.adjusted() < _NOISY_DIGITS - within.prec + 1
    return _ZERO if is_noise and a and d.is_finite() else d


def differences(a: Sequence[Decimal], b: Sequence[Decimal]) -> list[Decimal]:
    """Return the ``difference`` of each pair. Call it ``in_context``."""
    within = context()
    clear = _NOISY_DIGITS - within.prec
    return [
        d if not (d := x - y) or d.adjusted() - x.adjusted() > clear else difference(within, x, y)
        for x, y in zip(a, b)
    ]


def _arithmetic(
    operation: Callable[[Context, Decimal, Decimal], Decimal], *, swap: bool = False
) -> Callable[[Precise, float], Precise]:
    def method(self: Precise, other: float) -> Precise:
        try:
            a, b = self.digits, other.digits if type(other) is Precise else as_decimal(other)
        except TypeError:
            return NotImplemented  # type: ignore[no-any-return]
        return as_precise(operation(context(), b, a) if swap else operation(context(), a, b))

    return method


def _comparison(holds: Callable[[float, float], bool]) -> Callable[[Precise, object], bool]:
    def method(self: Precise, other: object) -> bool:
        # Rounding keeps the order, so floats that differ have settled it.
        if isinstance(other, float) or (type(other) is int and -(2**53) < other < 2**53):
            mine, theirs = float(self), float(other)
            if mine != theirs:
                return holds(mine, theirs)
        try:
            a, b = self.digits, as_decimal(other)
        except TypeError:
            return NotImplemented  # type: ignore[no-any-return]
        order = context().compare(a, b)
        if order and not difference(context_with(context().prec), a, b):
            return holds(0, 0)
        return holds(float(order), 0)

    return method


def _divmod(within: Context, a: Decimal, b: Decimal) -> tuple[Decimal, Decimal]:
    """Return the floor of a/b and the remainder, in as many more digits as the quotient has."""
    if not b:
        raise ZeroDivisionError("division by zero")
    length = max(a.adjusted() - b.adjusted(), 0) if a else 0
    if length > _LONGEST_INTEGER:
        raise OverflowError("the quotient has too many digits")
    nearest = within.to_integral_value(within.divide(a, b))
    if length < within.prec / 2 and not difference(within, a, within.multiply(nearest, b)):
        return nearest, _ZERO  # only rounding keeps b from dividing a
    wide = context_with(within.prec + length)
    quotient, remainder = wide.divmod(a, b)  # which rounds toward 0
    if remainder and remainder.is_signed() != b.is_signed():
        return wide.subtract(quotient, 1), wide.add(remainder, b)
    return quotient, remainder


def _floor_divide(within: Context, a: Decimal, b: Decimal) -> Decimal:
    return _divmod(within, a, b)[0]


def _modulo(within: Context, a: Decimal, b: Decimal) -> Decimal:
    return _divmod(within, a, b)[1]


def _power(within: Context, a: Decimal, b: Decimal) -> Decimal:
    whole = b.to_integral_value(decimal.ROUND_FLOOR, within)
    if b == whole:
        return within.power(a, b) if b else Decimal(1)  # 0⁰ is 1, as for floats
    if a and a.is_finite() and within.subtract(b, whole) == _HALF:  # a root is 30 times quicker
        return within.multiply(within.power(a, whole), within.sqrt(a))
    wide = context_with(within.prec + _SPARE_DIGITS)
    return within.plus(wide.exp(wide.multiply(b, wide_ln(a, within.prec))))


@lru_cache(maxsize=2048)
def wide_ln(x: Decimal, digits: int) -> Decimal:
    """Return ln x with spare digits, for the caller to round. It is slow, and constants recur."""
    return context_with(digits + _SPARE_DIGITS).ln(x)


def _to_integer(rounding: str) -> Callable[[Precise], int]:
    def method(self: Precise) -> int:
        whole = self.digits.to_integral_value(rounding, context())
        if whole and whole.adjusted() > _LONGEST_INTEGER:
            raise OverflowError("the integer has too many digits")
        return int(whole)

    return method


class Precise(float):
    """A float that also carries ``digits``, and hands them on through every operator.

    Two that differ only in their last two digits are equal, and their ``difference`` is 0.
    """

    __slots__ = ("digits",)
    digits: Decimal

    def __new__(cls, value: Decimal | float) -> Precise:
        exact = value if type(value) is Decimal else as_decimal(value)
        self = float.__new__(cls, exact)
        self.digits = exact
        return self

    def as_integer_ratio(self) -> tuple[int, int]:
        """Return the digits as a fraction, by which ``statistics`` and ``Fraction`` keep them."""
        in_range = self.digits.is_finite() and abs(self.digits.adjusted()) < _LONGEST_INTEGER
        return self.digits.as_integer_ratio() if in_range else float(self).as_integer_ratio()

    def is_integer(self) -> bool:
        """Tell whether the digits are those of a whole number."""
        return self.digits.is_finite() and self.digits == self.digits.to_integral_value()

    __add__ = __radd__ = _arithmetic(Context.add)
    __mul__ = __rmul__ = _arithmetic(Context.multiply)
    __sub__, __rsub__ = _arithmetic(difference), _arithmetic(difference, swap=True)
    __truediv__ = _arithmetic(Context.divide)
    __rtruediv__ = _arithmetic(Context.divide, swap=True)
    __floordiv__, __rfloordiv__ = _arithmetic(_floor_divide), _arithmetic(_floor_divide, swap=True)
    __mod__, __rmod__ = _arithmetic(_modulo), _arithmetic(_modulo, swap=True)
    __pow__ = _arithmetic(_power)  # type: ignore[assignment]
    __rpow__ = _arithmetic(_power, swap=True)  # type: ignore[assignment]

    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)

    __floor__, __ceil__ = _to_integer(decimal.ROUND_FLOOR), _to_integer(decimal.ROUND_CEILING)
    __int__ = __trunc__ = _to_integer(decimal.ROUND_DOWN)
    _nearest_integer = _to_integer(decimal.ROUND_HALF_EVEN)

    def __round__(self, places: SupportsIndex | None = None) -> float:  # type: ignore[override]
        """Round the digits, to an int or to a plain float."""
        if places is None:
            return self._nearest_integer()
        exact, shift = context_with(decimal.MAX_PREC), operator.index(places)
        whole = exact.to_integral_value(exact.scaleb(self.digits, shift))
        return float(exact.scaleb(whole, -shift))

    def __divmod__(self, other: float) -> tuple[Precise, Precise]:
        return self // other, self % other

    def __rdivmod__(self, other: float) -> tuple[Precise, Precise]:
        return self.__rfloordiv__(other), self.__rmod__(other)

    def __neg__(self) -> Precise:
        return as_precise(self.digits.copy_negate())

    def __pos__(self) -> Precise:
        return self

    def __abs__(self) -> Precise:
        return as_precise(self.digits.copy_abs()) if self.digits.is_signed() else self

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
