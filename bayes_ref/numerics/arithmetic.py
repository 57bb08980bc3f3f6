"""The primitives that every formula goes through, so that one text serves both precisions.

A formula never calls ``math.log``, divides two integers or reads ``math.pi``: each would
drop the extra digits of ``precise()`` without a sign. Results too large for a float are
infinite, not exceptions.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import reduce
from itertools import islice, repeat
from operator import mul, sub

from .precision import (
    Precise,
    as_decimal,
    as_precise,
    context,
    context_with,
    in_context,
    is_precise,
    precise,
    wide_ln,
)

Floats = Sequence[float]
FloatRows = Sequence[Floats]

INFINITY = math.inf
# Round limits a little inside the range of floats, which leave room for one more sum or product.
TINY, HUGE = 1e-300, 1e300
LARGEST_LOG = 700  # exp overflows at 709.8, and loses digits below −708.4
LOG_OF_LEAST_FLOAT = -745  # from about here down, exp gives 0
SUM_TOLERANCE = 1e-6  # probabilities in single precision may miss a sum of 1 by this much
# From this length on, sums take quicker routes that cost about one more rounding.
LONG = 1000
_RUN = 64  # terms of a long sum that are added plainly, at the cost of that rounding
_TAU = Precise(
    Decimal("6.283185307179586476925286766559005768394338798750211641949889184615632812572418")
)
_LOG_TAU = Precise(context().ln(_TAU.digits))


def real(x: float) -> float:
    """Return x as a number of the current precision."""
    if is_precise():
        return x if type(x) is Precise else as_precise(as_decimal(x))
    return float(x)


def epsilon() -> float:
    """Return the relative size of one rounding, with room to spare under ``precise()``."""
    return 1e-56 if is_precise() else sys.float_info.epsilon


def tau() -> float:
    """Return 2π."""
    return _TAU if is_precise() else math.tau


def log_tau() -> float:
    """Return ln 2π."""
    return _LOG_TAU if is_precise() else float(_LOG_TAU)


def log(x: float) -> float:
    """Return ln x, with ln 0 = −∞."""
    if is_precise():
        within = context()
        return as_precise(within.plus(wide_ln(within.plus(as_decimal(x)), within.prec)))
    return math.log(x) if x else -INFINITY


def log1p(x: float) -> float:
    """Return ln(1 + x), keeping the digits of a small x."""
    if is_precise():
        within, small = context(), as_decimal(x)
        if small.adjusted() < -within.prec:
            return real(x)
        return Precise(within.ln(context_with(2 * within.prec).add(1, small)))
    return math.log1p(x) if x != -1 else -INFINITY


def log_ratio(a: float, b: float) -> float:
    """Return ln(a/b) for b > 0, without cancelling when a ≈ b or overflowing when not."""
    if b / 2 < a < 2 * b:
        return log1p((real(a) - b) / b)
    ratio = real(a) / b
    return log(ratio) if TINY < ratio < HUGE else log(a) - log(b)


def log_product(factors: Iterable[float]) -> float:
    """Return ln ∏ factors, rounded once: a sum of logarithms would cancel in mixed units.

    >>> log_product([2.0**-600, 2.0**600]) < 1e-60
    True
    """
    with precise():
        result = log(math.prod(map(real, factors)))
    return real(result)


def exp(x: float) -> float:
    """Return eˣ."""
    if is_precise():
        return as_precise(context().exp(as_decimal(x)))
    try:
        return math.exp(x)
    except OverflowError:
        return INFINITY


def sqrt(x: float) -> float:
    """Return √x."""
    return as_precise(context().sqrt(as_decimal(x))) if is_precise() else math.sqrt(x)


def total(terms: Iterable[float]) -> float:
    """Return ∑ terms, rounded once, so that their order does not matter.

    >>> total([1e20, 1.0, -1e20])
    1.0
    """
    if is_precise():
        wider = context_with(2 * context().prec)
        return as_precise(context().plus(reduce(wider.add, _decimals(terms), Decimal(0))))
    if iter(terms) is terms:
        terms = tuple(terms)  # they may be needed twice
    try:
        return math.fsum(terms)
    except (OverflowError, ValueError):
        return sum(terms)  # infinite or NaN


def dot(a: Iterable[float], b: Iterable[float]) -> float:
    """Return aᵀb, or NaN where floats overflow."""
    if is_precise():
        return as_precise(_dot(_decimals(a), _decimals(b)))
    try:
        return math.fsum(map(mul, a, b))
    except (OverflowError, ValueError):
        return math.nan


def long_dot(a: Floats, b: Floats) -> float:
    """Return aᵀb. Long vectors are added plainly in short runs, and the runs exactly."""
    if len(a) < LONG or is_precise():
        return dot(a, b)
    products = map(mul, a, b)
    return total([sum(islice(products, _RUN)) for _ in range(0, len(a), _RUN)])


def norm(a: Iterable[float]) -> float:
    """Return ‖a‖, even where the squares of its entries would overflow or underflow."""
    if is_precise():
        return as_precise(_norm(_decimals(a)))
    return math.hypot(*a)


def minus(a: Iterable[float], b: Iterable[float]) -> list[float]:
    """Return a − b."""
    return list(map(sub, a, b))


def distances(x: Floats, rows: Iterable[Floats]) -> list[float]:
    """Return ‖x − row‖ for each row."""
    if is_precise():
        point = list(map(as_decimal, x))
        return [
            Precise(_norm(map(context().subtract, point, map(as_decimal, row)))) for row in rows
        ]
    return list(map(math.dist, repeat(x), rows))


def sum_of_squares(xs: Floats, centre: float) -> float:
    """Return ∑ (x − centre)²."""
    if len(xs) < LONG or is_precise():
        return total([(x - centre) * (x - centre) for x in xs])
    length = math.dist(xs, [centre] * len(xs))
    return length * length


def log_sum_exp(logs: Floats) -> float:
    """Return ln ∑ exp(logs), which exists even where every term underflows.

    >>> round(log_sum_exp([-1000.0, -1000.0]), 6)
    -999.306853
    """
    top = max(logs, default=-INFINITY)
    if abs(top) == INFINITY:
        return real(top)
    others = list(logs)
    others.remove(top)
    return top + log1p(total(exponentials(others, top)))


def exponentials(logs: Iterable[float], shift: float) -> list[float]:
    """Return exp(value − shift) for values up to ``shift``."""
    if is_precise():
        return [exp(real(value) - shift) for value in logs]
    return [math.exp(value - shift) for value in logs]


def _decimals(numbers: Iterable[float]) -> list[Decimal]:
    return [x.digits if type(x) is Precise else as_decimal(x) for x in numbers]


def _dot(a: Sequence[Decimal], b: Sequence[Decimal]) -> Decimal:
    return Decimal(in_context(sum, map(mul, a, b)))


def _norm(entries: Iterable[Decimal]) -> Decimal:
    values = list(entries)
    return context().sqrt(_dot(values, values))
