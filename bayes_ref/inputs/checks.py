"""Checks of single values and options. Each returns a clean copy, or says what is wrong."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Set
from contextlib import suppress
from decimal import Decimal
from numbers import Rational
from typing import TypeVar, Union, cast

from ..errors import BayesRefError, show as show
from ..numerics.arithmetic import INFINITY, SUM_TOLERANCE, real, total
from ..numerics.containers import is_time, method, plain as plain, snapshot
from ..numerics.signatures import signature_of

Label = Union[str, int, float]
# Mappings are invariant in their keys: this lets a dict[str, ...] pass where labels are keys.
AnyLabel = TypeVar("AnyLabel", bound=Label)
Value = TypeVar("Value")


def is_missing(value: object) -> bool:
    """Tell whether a plain value is None or NaN."""
    if isinstance(value, float):
        return value != value
    return value is None or (isinstance(value, Decimal) and value.is_nan())


def is_number(value: object) -> bool:
    """Tell whether a plain value is a real number. Text and durations never are."""
    return isinstance(value, (float, int, Decimal)) or (
        isinstance(value, Rational) and not is_time(value)
    )


def number(value: object, name: str, *, least: float = -INFINITY, most: float = INFINITY) -> float:
    """Return a finite number from ``least`` to ``most``, in the current precision."""
    value = plain(value)
    if not is_number(value):
        raise BayesRefError(f"{name} must be a number, got {show(value)}")
    try:
        x = real(cast(float, value))
    except (ArithmeticError, ValueError):  # too large, or a signalling NaN
        x = math.nan if is_missing(value) else INFINITY
    if not -INFINITY < x < INFINITY:
        raise BayesRefError(f"{name} must be finite, got {x!r}")
    if not least <= x <= most:
        limit = f"at least {least}" if most == INFINITY else f"from {least} to {most}"
        raise BayesRefError(f"{name} must be {limit}, got {show(value)}")
    return x


def positive(value: object, name: str) -> float:
    """Return a finite number above zero."""
    x = number(value, name)
    if x <= 0:
        raise BayesRefError(f"{name} must be positive, got {show(value)}")
    return x


def whole(value: object, name: str, *, least: float = 0) -> int:
    """Return a whole number."""
    x = number(value, name, least=least)
    if not float(x).is_integer() or isinstance(value, bool):
        raise BayesRefError(f"{name} must be a whole number, got {show(value)}")
    return value if type(value) is int else int(x)


def seed(value: object) -> int:
    """Return a seed. None is refused: it would make the result differ from run to run."""
    return whole(value, "seed", least=-INFINITY)


def interval(low: object, high: object) -> tuple[float, float]:
    """Return two finite ends in rising order."""
    a, b = number(low, "low"), number(high, "high")
    if not 0 < b - a < INFINITY:
        raise BayesRefError(f"low must be below high, a finite way apart; got {a!r} and {b!r}")
    return a, b


def choice(value: object, name: str, options: Iterable[str]) -> str:
    """Return one of the options."""
    if not isinstance(value, str) or value not in options:
        known = ", ".join(map(repr, options))
        raise BayesRefError(f"{name} must be one of {known}; got {show(value)}")
    return str(value)


def function(f: object, name: str, *arguments: str, **keywords: str) -> Callable[..., object]:
    """Return a function that can be called with arguments like these."""
    call = ", ".join([*arguments, *(f"{key}={text}" for key, text in keywords.items())])
    if not callable(f):
        raise BayesRefError(f"{name} must be a function of ({call}), got {show(f)}")
    try:
        signature_of(f).bind(*arguments, **keywords)
    except TypeError as error:
        raise BayesRefError(f"{name} must be a function of ({call}): {error}") from None
    except ValueError:
        pass  # some built-in functions have no signature to check
    return f


def entries(values: object, name: str) -> Iterator[object]:
    """Return the entries of a plain value that has an order, without holding them all."""
    if isinstance(values, Iterable) and not isinstance(
        values, (str, bytes, Mapping, set, frozenset)
    ):
        with suppress(TypeError):  # an array with no axes
            return iter(values)
    raise BayesRefError(f"{name} must be a sequence, got {show(values)}")


def sequence(values: object, name: str) -> list[object]:
    """Return the entries of something with an order: a list, an array, a generator."""
    if isinstance(values := plain(values), (list, tuple)):
        return list(values)
    return list(map(snapshot, entries(values, name)))


def collection(values: object, name: str) -> list[object]:
    """Return the entries of a sequence or a set."""
    return list(values) if isinstance(values, Set) else sequence(values, name)


def mapping(values: object, name: str) -> dict[object, object]:
    """Return a copy of a mapping or a pandas series."""
    items = None if isinstance(values, type) else method(values, "items")
    if items is None:
        raise BayesRefError(f"{name} must be a mapping, such as a dict; got {show(values)}")
    return distinct(cast("Iterable[tuple[object, object]]", items()), name)


def distinct(items: Iterable[tuple[object, Value]], name: str) -> dict[object, Value]:
    """Return pairs as a mapping. A series may repeat a key, and no value may be lost that way."""
    found: dict[object, Value] = {}
    for given, value in items:
        if (key := plain(given)) in found:
            raise BayesRefError(f"{show(key)} occurs twice in {name}; give it once")
        found[key] = value
    return found


def probabilities(values: object, name: str) -> tuple[float, ...]:
    """Return non-negative numbers that sum to 1, give or take rounding to single precision."""
    ps = tuple(number(p, f"each of {name}", least=0, most=1) for p in sequence(values, name))
    if not math.isclose(total(ps), 1, abs_tol=SUM_TOLERANCE):
        raise BayesRefError(f"{name} must sum to 1, not {total(ps)!r}; divide them by their sum")
    return ps


def label(value: object, name: str = "a label") -> Label:
    """Return a string, an integer, a boolean or a whole-number float, as given."""
    value = plain(value)
    if isinstance(value, (str, int)) or (isinstance(value, float) and value.is_integer()):
        return value
    remedy = "fill it in or leave it out" if is_missing(value) else "turn it into one of those"
    raise BayesRefError(
        f"{name} must be a string, an integer, a boolean or a whole-number float, "
        f"got {show(value)}; {remedy}"
    )


def known_category(value: Label | None, categories: Collection[Label]) -> Label | None:
    """Return a value that is among the categories, or None for one that is missing or new.

    A value of another type is refused, since 3 may well mean the category "3".
    """
    if value is None or value in categories:
        return value
    is_text = isinstance(value, str)
    others = [known for known in categories if isinstance(known, str) != is_text]
    if len(others) == len(categories) or str(value) in map(str, others):
        raise BayesRefError(
            f"{show(value)} is of another type than the categories {show(in_order(others))}; "
            "convert it, or give None to skip it"
        )
    return None


def in_order(values: Iterable[Label]) -> list[Label]:
    """Return the distinct values sorted, numbers before strings."""
    return sorted(dict.fromkeys(values), key=lambda value: (isinstance(value, str), value))


def classes(labels: Iterable[Label]) -> tuple[Label, ...]:
    """Return the distinct labels, sorted. They must be of one kind: True is not class 1."""
    labels = list(labels)
    examples = dict(zip(map(type, labels), labels)).values()
    kinds = {(isinstance(v, str), isinstance(v, bool)): v for v in examples}
    if len(kinds) > 1:
        mixed = " and ".join(map(show, kinds.values()))
        raise BayesRefError(f"the labels mix kinds, such as {mixed}; convert them to one type")
    return tuple(in_order(labels))
