"""What happens around a formula's body: arguments are converted and checked, and so are results.

A formula of numbers runs in 64 digits. Only the outermost call rounds, and under ``precise()`` not
even that one. A formula that takes a function runs in the caller's precision, with all it calls.
If that is floats and they run out, it starts again in 64 digits.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from contextvars import ContextVar
from functools import cache, wraps
from inspect import Signature
from typing import TypeVar, cast

from ..errors import BayesRefError, show
from ..numerics.arithmetic import epsilon
from ..numerics.matrix import Matrix, Vector, as_number, common_type
from ..numerics.precision import Precise, is_precise, precise
from ..numerics.signatures import signature_of
from .arguments import Declaration
from .results import check_defined, has_floats, may_have_underflowed, rounded

_T = TypeVar("_T")
_Decorated = TypeVar("_Decorated")
_Function = Callable[..., object]

# The type of number in which the running formula computes, and the relative error of the floats
# that its caller gave. Outside all formulas it is None.
_RUNNING: ContextVar[tuple[type, float] | None] = ContextVar("bayes_ref.running", default=None)
_REPLACEMENTS: ContextVar[Mapping[_Function, _Function]] = ContextVar(
    "bayes_ref.replacements",
    default={},  # noqa: B039
)


class UnmetConditionError(BayesRefError):
    """Each argument is in its domain, but together they fail a condition of ``provided``."""


class _NotRational(Exception):
    """A body that runs on Fractions has come to a root or a logarithm."""


def formula(body: Callable[..., _T]) -> Callable[..., _T]:
    """Give the body what its annotations ask for, and raise BayesRefError where it is undefined."""
    signature = signature_of(body)

    @cache  # reading annotations is slow, and most programs call few formulas
    def declared() -> Declaration:
        return Declaration(body)

    def evaluate(declaration: Declaration, args: Sequence[object], rounding: float) -> _T:
        values, reals = declaration.read(args, rounding), declaration.reals
        types = {_type_of(values[i]) for i in reals}
        number = common_type(*types)
        if types == {int}:  # whole numbers have not been rounded
            rounding = epsilon()
        if types != {number} or declaration.has_lists:
            for i in reals:
                values[i] = _converted(values[i], number)
        if number is Precise or not is_precise():
            return _run(call, body, values, {}, (number, rounding))
        # A Fraction that meets an irrational number is rounded to a float, so then start again.
        with suppress(_NotRational):
            result = _run(call, body, values, {}, (number, rounding))
            if not has_floats(result):
                return result
        for i in reals:
            values[i] = _converted(values[i], Precise)
        return _run(call, body, values, {}, (Precise, epsilon()))

    @wraps(body)
    def call(*args: object, **kwargs: object) -> _T:
        declaration = declared()
        if kwargs or len(args) != len(declaration.symbols):
            bound = signature.bind(*args, **kwargs)
            bound.apply_defaults()
            args = bound.args
        if is_precise() or _RUNNING.get():
            return evaluate(declaration, args, epsilon())
        if declaration.takes_function:
            args = tuple(declaration.read(args, epsilon()))  # once, as some may be iterators
            try:
                result = evaluate(declaration, args, epsilon())
                if not may_have_underflowed(result):
                    return result
            except BayesRefError as error:
                if not isinstance(error.__cause__, ArithmeticError):
                    raise
        with precise():
            result = evaluate(declaration, args, sys.float_info.epsilon)
        return rounded(result, body.__name__)

    vars(call).update(is_formula=True, __signature__=_as_written(signature))
    return call


def in_full_digits(function: _Decorated) -> _Decorated:
    """Run a function in 64 digits, and round its result once unless the caller is in ``precise()``.

    Unlike ``formula``, it reads no annotations, so the arguments arrive as they were given.
    """
    body = cast(_Function, function)

    @wraps(body)
    def call(*args: object, **options: object) -> object:
        with precise():
            result = _run(call, body, args, options, (Precise, epsilon()))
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


def replaceable(operation: _Decorated) -> _Decorated:
    """Let ``replaced`` reach an operation on a list of values, although it is no formula."""
    body = cast(_Function, operation)

    @wraps(body)
    def call(values: Iterable[object]) -> object:
        return _own_or_replaced(call, body, [list(values)], {})

    return cast(_Decorated, call)


@contextmanager
def computing_in(number: type) -> Iterator[None]:
    """Run as a formula's body does, so that no formula inside changes the precision."""
    token = _RUNNING.set((number, epsilon()))
    try:
        yield
    finally:
        _RUNNING.reset(token)


def running_number_type() -> type:
    """Return the type of number in which the running formula computes."""
    running = _RUNNING.get()
    return running[0] if running else common_type()


def leave_fractions() -> None:
    """If the running formula computes in Fractions, make it start again in 64 digits."""
    if is_precise() and not issubclass(running_number_type(), float):
        raise _NotRational


def arguments_rounding() -> float:
    """Return the relative error of a float that was given to the running formula.

    Under ``precise()`` a float counts as exact, and the error is that of 64 digits.
    """
    running = _RUNNING.get()
    return running[1] if running else epsilon()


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
    values: Sequence[object],
    options: Mapping[str, object],
    running: tuple[type, float],
) -> _T:
    token = _RUNNING.set(running)
    try:
        result = _own_or_replaced(call, body, values, options)
        if hasattr(call, "is_formula"):  # a whole classifier's table of logarithms may hold −∞
            check_defined(result)
        return result
    except ArithmeticError as error:
        cause = "overflows" if isinstance(error, OverflowError) else "divides by zero"
        raise BayesRefError(
            f"{body.__name__} is undefined here, as it {cause} or takes ln 0; check for a zero "
            "evidence, prior, count or distance between means. If a density was rounded to 0 on "
            "its way here, compare log discriminants, or make both calls inside `with precise():`"
        ) from error
    finally:
        _RUNNING.reset(token)


def _own_or_replaced(
    call: _Function,
    body: Callable[..., _T],
    values: Sequence[object],
    options: Mapping[str, object],
) -> _T:
    replacements = _REPLACEMENTS.get()
    if call not in replacements:
        return body(*values, **options)
    with _replacing({key: other for key, other in replacements.items() if key is not call}):
        return cast(_T, replacements[call](*values, **options))


class _Unquoted(str):
    __slots__ = ()
    __repr__ = str.__str__


def _as_written(signature: Signature) -> Signature:
    """Return the signature for ``help``, with no quotes around the annotations that are text."""

    def unquoted(annotation: object) -> object:
        return _Unquoted(annotation) if isinstance(annotation, str) else annotation

    return signature.replace(
        parameters=[
            parameter.replace(annotation=unquoted(parameter.annotation))
            for parameter in signature.parameters.values()
        ],
        return_annotation=unquoted(signature.return_annotation),
    )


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
