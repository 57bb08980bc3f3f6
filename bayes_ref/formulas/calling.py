"""What happens around a formula's body: arguments are converted and checked, and so are results."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextvars import ContextVar
from functools import wraps
from numbers import Integral
from typing import Protocol, TypeVar, cast

from ..errors import BayesRefError
from ..inputs.checks import plain, show
from ..numerics.arithmetic import INFINITY
from ..numerics.matrix import Matrix, Vector, as_number, as_tuple, common_type, number_type
from ..numerics.precision import Precise, is_precise
from .domains import domain_of

_T = TypeVar("_T")
_Result = TypeVar("_Result", covariant=True)

# The type of number in which the running formula computes.
NUMBER_TYPE: ContextVar[type] = ContextVar("bayes_ref.number_type", default=float)


class Formula(Protocol[_Result]):
    """A formula as its callers see it: lists, arrays and Fractions are welcome as arguments."""

    __name__: str

    def __call__(self, *args: object, **kwargs: object) -> _Result: ...


def formula(body: Callable[..., _T]) -> Formula[_T]:
    """Give the body what its annotations ask for, and raise BayesRefError where it is undefined."""
    signature = inspect.signature(body)
    names = list(signature.parameters)
    readers = [_READERS.get(parameter.annotation) for parameter in signature.parameters.values()]
    numeric = [i for i, reader in enumerate(readers) if reader in _NUMERIC]
    domains = list(map(domain_of, names))

    def evaluate(values: list[object], number: type) -> _T:
        for i in numeric:
            values[i] = _converted(values[i], number)
        token = NUMBER_TYPE.set(number)
        try:
            result = body(*values)
        finally:
            NUMBER_TYPE.reset(token)
        # A lone −∞ is the logarithm of a zero density or prior.
        if not (isinstance(result, float) and result == -INFINITY):
            for x in _numbers_in(result):
                if not -INFINITY < x < INFINITY:
                    raise OverflowError if abs(x) == INFINITY else FloatingPointError
        return result

    @wraps(body)
    def call(*args: object, **kwargs: object) -> _T:
        if kwargs or len(args) != len(names):
            bound = signature.bind(*args, **kwargs)
            bound.apply_defaults()
            args = bound.args
        values = list(args)
        try:
            for i, reader in enumerate(readers):
                if reader:
                    try:
                        values[i] = reader(values[i])
                        if i in numeric or reader is _count:
                            domains[i](values[i])
                    except BayesRefError as error:
                        raise type(error)(f"{body.__name__}, {names[i]}: {error}") from None
            number = common_type(*[_type_of(values[i]) for i in numeric])
            if issubclass(number, float) or not is_precise():
                return evaluate(values, number)
            # A Fraction that meets an irrational number is rounded to a float, so start again.
            result = evaluate(values, number)
            inexact = any(isinstance(x, float) for x in _numbers_in(result))
            return evaluate(values, Precise) if inexact else result
        except ArithmeticError as error:
            cause = "overflows" if isinstance(error, OverflowError) else "divides by zero"
            remedy = (
                "check for a zero evidence, count or distance between means, "
                "or compare log discriminants"
                if is_precise()
                else "if floats have underflowed or overflowed, as an evidence does far from "
                "every class, work inside `with precise():` or compare log discriminants"
            )
            raise BayesRefError(
                f"{body.__name__} is undefined here, as it {cause} or takes ln 0; {remedy}"
            ) from error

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
                raise BayesRefError(f"{body.__name__} needs {statement}")
            return body(*values)

        return checked

    return decorate


def _number(x: object) -> object:
    given: type = type(x)
    return as_number(x, number_type(given))


def _count(n: object) -> int:
    if not isinstance(n, Integral):
        raise BayesRefError(f"expected a whole number, but got {show(n)}; give an int")
    return int(n)


def _vector(x: object) -> Vector:
    return x if type(x) is Vector else Vector(cast("Iterable[float]", plain(x)))


def _matrix(A: object) -> Matrix:
    return A if type(A) is Matrix else Matrix(cast("Iterable[Vector]", plain(A)))


def _matrices(As: object) -> list[Matrix]:
    matrices = list(map(_matrix, _sequence(As)))
    if not matrices:
        raise BayesRefError("the sequence is empty; give one matrix for each class")
    return matrices


def _sequence(items: object) -> Sequence[object]:
    return as_tuple(cast("Iterable[object]", plain(items)), "a sequence")


def _function(f: object) -> object:
    if not callable(f):
        raise BayesRefError(f"expected a function, but got {show(f)}; write it as `lambda x: ...`")
    return f


def _functions(fs: object) -> list[object]:
    return list(map(_function, _sequence(fs)))


_NUMERIC = (_number, _vector, _matrix, _matrices)
_READERS: dict[str, Callable[[object], object]] = {
    "float": _number,
    "int": _count,
    "Vector": _vector,
    "Matrix": _matrix,
    "list[Matrix]": _matrices,
    "Function": _function,
    "Model": _function,
    "Window": _function,
    "list[Function]": _functions,
    "list[Label]": _sequence,
    "list[Point]": _sequence,
    "list[Region]": _sequence,
}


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


def _numbers_in(result: object) -> Iterator[float]:
    if type(result) is Vector:
        yield from result
    elif type(result) in (Matrix, list, tuple):
        for part in cast("Iterable[object]", result):
            yield from _numbers_in(part)
    else:
        yield cast(float, result)
