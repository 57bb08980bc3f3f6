"""What happens around a formula's body: arguments are converted and checked, and so are results.

A formula of numbers runs in 64 digits. Only the outermost call rounds, and under ``precise()`` not
even that one. A formula that takes a function runs in the caller's precision, with all it calls.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import cache, wraps
from typing import TypeVar, cast

from ..errors import BayesRefError, show
from ..numerics.matrix import Matrix, Vector, as_number, common_type
from ..numerics.precision import Precise, is_precise, precise
from ..numerics.signatures import signature_of
from .arguments import Symbol, check_sizes, symbols_of
from .results import check_defined, has_floats, rounded

_T = TypeVar("_T")
_Decorated = TypeVar("_Decorated")
_Function = Callable[..., object]

# The type of number in which the running formula computes. Outside all formulas it is None.
_NUMBER_TYPE: ContextVar[type | None] = ContextVar("bayes_ref.number_type", default=None)
_REPLACEMENTS: ContextVar[Mapping[_Function, _Function]] = ContextVar(
    "bayes_ref.replacements",
    default={},  # noqa: B039
)


class UnmetConditionError(BayesRefError):
    """Each argument is in its domain, but together they fail a condition of ``provided``."""


def formula(body: Callable[..., _T]) -> Callable[..., _T]:
    """Give the body what its annotations ask for, and raise BayesRefError where it is undefined."""
    name = body.__name__

    @cache  # reading annotations is slow, and most programs call few formulas
    def declared() -> tuple[list[Symbol], list[int], bool]:
        symbols = symbols_of(body)
        reals = [i for i, symbol in enumerate(symbols) if symbol.is_real]
        return symbols, reals, any(symbol.kind is Callable for symbol in symbols)

    def evaluate(values: list[object], reals: list[int]) -> _T:
        number = common_type(*[_type_of(values[i]) for i in reals])
        for i in reals:
            values[i] = _converted(values[i], number)
        result = _run(call, body, number, values, {})
        # A Fraction that meets an irrational number is rounded to a float, so start again.
        if number is not Precise and is_precise() and has_floats(result):
            for i in reals:
                values[i] = _converted(values[i], Precise)
            return _run(call, body, Precise, values, {})
        return result

    @wraps(body)
    def call(*args: object, **kwargs: object) -> _T:
        symbols, reals, takes_function = declared()
        if kwargs or len(args) != len(symbols):
            bound = signature().bind(*args, **kwargs)
            bound.apply_defaults()
            args = bound.args
        values = _read(name, symbols, args)
        if is_precise() or takes_function or _NUMBER_TYPE.get() is not None:
            return evaluate(values, reals)
        with precise():
            result = evaluate(values, reals)
        return rounded(result, name)

    signature = cache(lambda: signature_of(body))
    vars(call)["is_formula"] = True
    return call


def in_full_digits(function: _Decorated) -> _Decorated:
    """Run a function in 64 digits, and round its result once unless the caller is in ``precise()``.

    Unlike ``formula``, it reads no annotations, so the arguments arrive as they were given.
    """
    body = cast(_Function, function)

    @wraps(body)
    def call(*args: object, **options: object) -> object:
        with precise():
            result = _run(call, body, Precise, args, options)
        return result if is_precise() else rounded(result, body.__name__)

    return cast(_Decorated, call)


def replaced(replacements: Mapping[_Function, _Function]) -> AbstractContextManager[None]:
    """Run another function for each of these formulas, however deeply nested its call is.

    The function gets the converted arguments. While it runs, the formula is its own self again.

    >>> from . import bayes_rule, evidence
    >>> with replaced({evidence: lambda likelihoods, priors: 2 * evidence(likelihoods, priors)}):
    ...     bayes_rule([1, 3], [0.5, 0.5])
    Vector([0.125, 0.375])
    """
    for original in replacements:
        if not hasattr(original, "__wrapped__"):
            raise BayesRefError(f"{show(original)} cannot be replaced; decorate it with @formula")
    return _replacing({**_REPLACEMENTS.get(), **replacements})


@contextmanager
def _replacing(replacements: Mapping[_Function, _Function]) -> Iterator[None]:
    token = _REPLACEMENTS.set(replacements)
    try:
        yield
    finally:
        _REPLACEMENTS.reset(token)


def running_number_type() -> type:
    """Return the type of number in which the running formula computes."""
    return _NUMBER_TYPE.get() or common_type()


def provided(
    condition: Callable[..., bool], statement: str
) -> Callable[[Callable[..., _T]], Callable[..., _T]]:
    """State a condition that ties a formula's arguments, which it takes by name, to each other."""

    def decorate(body: Callable[..., _T]) -> Callable[..., _T]:
        names = list(signature_of(body).parameters)
        places = [names.index(name) for name in signature_of(condition).parameters]

        @wraps(body)
        def checked(*values: object) -> _T:
            if not condition(*[values[i] for i in places]):
                raise UnmetConditionError(f"{body.__name__} needs {statement}")
            return body(*values)

        return checked

    return decorate


def _run(
    call: _Function,
    body: Callable[..., _T],
    number: type,
    values: Sequence[object],
    options: Mapping[str, object],
) -> _T:
    """Return the result of the body, or of what replaces the formula ``call``."""
    replacements = _REPLACEMENTS.get()
    token = _NUMBER_TYPE.set(number)
    try:
        if call in replacements:
            others = {key: value for key, value in replacements.items() if key is not call}
            with _replacing(others):
                result = cast(_T, replacements[call](*values, **options))
        else:
            result = body(*values, **options)
        if hasattr(call, "is_formula"):  # a whole classifier's table of logarithms may hold −∞
            check_defined(result)
        return result
    except ArithmeticError as error:
        cause = "overflows" if isinstance(error, OverflowError) else "divides by zero"
        remedy = "check for a zero evidence, prior, count or distance between means"
        remedy += "; if a number has underflowed as a float, work inside `with precise():`"
        raise BayesRefError(
            f"{body.__name__} is undefined here, as it {cause} or takes ln 0; "
            f"{remedy}, or compare log discriminants"
        ) from error
    finally:
        _NUMBER_TYPE.reset(token)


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
