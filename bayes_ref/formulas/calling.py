"""What happens around a formula's body: arguments are converted and checked, and so are results."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from functools import cache, wraps
from typing import TypeVar

from ..errors import BayesRefError
from ..numerics.arithmetic import INFINITY
from ..numerics.matrix import Matrix, Vector, as_number, common_type
from ..numerics.precision import Precise, is_precise
from .arguments import Symbol, check_sizes, symbols_of

_T = TypeVar("_T")

# The type of number in which the running formula computes.
NUMBER_TYPE: ContextVar[type] = ContextVar("bayes_ref.number_type", default=float)


class UnmetConditionError(BayesRefError):
    """Each argument is in its domain, but together they fail a condition of ``provided``."""


def formula(body: Callable[..., _T]) -> Callable[..., _T]:
    """Give the body what its annotations ask for, and raise BayesRefError where it is undefined."""
    signature = inspect.signature(body)

    @cache  # reading annotations is slow, and most programs call few formulas
    def declared() -> list[Symbol]:
        return symbols_of(body)

    def evaluate(values: list[object], reals: list[int], number: type) -> _T:
        for i in reals:
            values[i] = _converted(values[i], number)
        token = NUMBER_TYPE.set(number)
        try:
            result = body(*values)
        finally:
            NUMBER_TYPE.reset(token)
        # A lone −∞ is the logarithm of a zero density or prior.
        if not (isinstance(result, float) and result == -INFINITY):
            for x in _floats_in(result):
                if not -INFINITY < x < INFINITY:
                    raise OverflowError if abs(x) == INFINITY else FloatingPointError
        return result

    @wraps(body)
    def call(*args: object, **kwargs: object) -> _T:
        symbols = declared()
        if kwargs or len(args) != len(symbols):
            bound = signature.bind(*args, **kwargs)
            bound.apply_defaults()
            args = bound.args
        try:
            values = _read(body.__name__, symbols, args)
            reals = [i for i, symbol in enumerate(symbols) if symbol.is_real]
            number = common_type(*[_type_of(values[i]) for i in reals])
            result = evaluate(values, reals, number)
            # A Fraction that meets an irrational number is rounded to a float, so start again.
            if is_precise() and number is not Precise and list(_floats_in(result)):
                return evaluate(values, reals, Precise)
            return result
        except ArithmeticError as error:
            cause = "overflows" if isinstance(error, OverflowError) else "divides by zero"
            remedy = "check for a zero evidence, prior, count or distance between means"
            if not is_precise():
                remedy += "; if floats have left their range, work inside `with precise():`"
            raise BayesRefError(
                f"{body.__name__} is undefined here, as it {cause} or takes ln 0; "
                f"{remedy}, or compare log discriminants"
            ) from error

    vars(call)["is_formula"] = True
    return call


def provided(
    condition: Callable[..., bool], statement: str
) -> Callable[[Callable[..., _T]], Callable[..., _T]]:
    """State a condition that ties a formula's arguments, which it takes by name, to each other."""

    def decorate(body: Callable[..., _T]) -> Callable[..., _T]:
        names = list(inspect.signature(body).parameters)
        places = [names.index(name) for name in inspect.signature(condition).parameters]

        @wraps(body)
        def checked(*values: object) -> _T:
            if not condition(*[values[i] for i in places]):
                raise UnmetConditionError(f"{body.__name__} needs {statement}")
            return body(*values)

        return checked

    return decorate


def _read(name: str, symbols: list[Symbol], args: tuple[object, ...]) -> list[object]:
    values = []
    try:
        for symbol, given in zip(symbols, args):
            place = f"{name}, {symbol.name}"
            values.append(symbol.read(given))
        place = name
        check_sizes(symbols, values)
    except BayesRefError as error:
        raise type(error)(f"{place}: {error}") from None
    return values


def _type_of(value: object) -> type:
    if type(value) is Vector or type(value) is Matrix:
        return value.number_type
    return common_type(*map(_type_of, value)) if type(value) is list else type(value)


def _converted(value: object, number: type) -> object:
    if type(value) is Vector or type(value) is Matrix:
        return value.converted(number)
    if type(value) is list:
        return [_converted(item, number) for item in value]
    return as_number(value, number)


def _floats_in(result: object) -> Iterator[float]:
    if isinstance(result, float):
        yield result
    elif type(result) is Vector:
        yield from result if issubclass(result.number_type, float) else ()
    elif isinstance(result, (list, tuple, Matrix)):
        for part in result:
            yield from _floats_in(part)
