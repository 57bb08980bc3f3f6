"""The choices of values for one argument of a formula, by its domain.

Each choice changes an argument that was drawn with ordinary values.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

from ...formulas import domains
from ..subjects import curves
from ..subjects.record import LABEL, Argument
from ..values import Value, is_flat, like, mapped, normalised, numbers, parts, rows, to_digits
from . import matrices
from .draws import Change, Draws

OTHER, ENDS, TINY, UNIONS = "other-values", "domain-ends", "tiny-values", "unions"

_MOST_WHOLE = 60  # a power or a factorial of this still fits a float
_UNSEEN_LABEL = 9999  # beyond the labels of any table
_CURVES_REACH = 5.0  # most of a curve's mass, and every finite end of a region, is nearer to 0
_FAR_END = 30.0  # beyond this, and half as far to the left, a curve has under 1e-6 of its mass


class Values(NamedTuple):
    """The family of the cases that have this choice, and how it changes the argument."""

    family: str
    change: Change


def tiny(d: Draws) -> float:
    """Return a number below the type's rounding, whose fourth power is still in its range."""
    return d.by_dtype(1e-20, 1e-9)


def _each(f: Callable[[float], float]) -> Change:
    return lambda d, value, earlier: mapped(f, value)


def _times(factor: float) -> Change:
    return _each(lambda x: to_digits(x * factor, 8))


def _all_tiny(d: Draws, value: Value, earlier: Value) -> Value:
    return _times(tiny(d))(d, value, earlier)


def _some(new: float, share: float = 0.25) -> Change:
    """Return the change that puts this number in one entry, and in about a share of the rest."""

    def change(d: Draws, value: Value, earlier: Value) -> Value:
        entries = numbers(value)
        chosen = d.choice(range(len(entries)))
        changed = (new if i == chosen or d.random() < share else x for i, x in enumerate(entries))
        return like(value, changed)

    return change


def _share(place: int, size: Callable[[Draws], float]) -> Change:
    """Return the change that gives one entry of each distribution this size."""

    def change(d: Draws, value: Value, earlier: Value) -> Value:
        if not is_flat(parts(value)):
            return [change(d, row, None) if d.random() < 0.5 else row for row in parts(value)]
        shares = numbers(value)
        shares[place] = size(d)
        return normalised(shares)

    return change


def _certain(d: Draws, value: Value, earlier: Value) -> Value:
    chosen = d.choice(range(len(parts(value))))
    return [float(i == chosen) for i in range(len(parts(value)))]


def _repeated(d: Draws, value: Value, earlier: Value) -> Value:
    """Copy the earlier argument of the same kind, or else repeat an entry."""
    if earlier is not None:
        return earlier
    entries = list(parts(value))
    if len(entries) < 2:
        return value
    entries[-1] = entries[0]
    return entries


def _shared(d: Draws, value: Value, earlier: Value) -> Value:
    """Give every class the same covariance."""
    first = parts(value)[0]
    if is_flat(parts(first)):
        return value if earlier is None else earlier
    return [first for _ in parts(value)]


def _last_never_seen(d: Draws, value: Value, earlier: Value) -> Value:
    """Let the last count be 0, in every row."""
    if not is_flat(parts(value)):
        return [_last_never_seen(d, row, None) for row in parts(value)]
    return like(value, [*numbers(value)[:-1], 0])


def _whole(low: int, high: int) -> Change:
    """Return the change to whole numbers, which come above those of an earlier argument."""

    def change(d: Draws, value: Value, earlier: Value) -> Value:
        start = int(max(numbers(earlier))) if earlier is not None else 0
        return mapped(lambda _: start + d.choice(range(low, high + 1)), value)

    return change


def _loss(diagonal: bool = False, further: int = 0) -> Change:
    return lambda d, value, earlier: d.loss(len(parts(value)), diagonal=diagonal, further=further)


def ordinal_loss(count: int) -> Value:
    """Return (i − k)², which is symmetric with a zero diagonal, and yet no zero-one loss."""
    return [[float((i - k) ** 2) for i in range(count)] for k in range(count)]


def _rewards(d: Draws, value: Value, earlier: Value) -> Value:
    return [[cost - 2.5 for cost in row] for row in rows(value)]


def _shape(shape: int) -> Change:
    def change(d: Draws, value: Value, earlier: Value) -> Value:
        if is_flat(parts(value)):
            return [shape, *parts(value)[1:]]
        return [change(d, own, None) for own in parts(value)]

    return change


def _half_line(d: Draws, value: Value, earlier: Value) -> Value:
    return like(value, [*numbers(value)[:-1], math.inf])


def _wide_but_finite(d: Draws, value: Value, earlier: Value) -> Value:
    return mapped(lambda end: max(-_FAR_END / 2, min(end, _FAR_END)), value)


def _in_two_parts(d: Draws, value: Value, earlier: Value) -> Value:
    """Leave a gap in a finite interval. An infinite one must hold all its mass, and is only cut."""
    if not is_flat(parts(value)):
        return [_in_two_parts(d, own, None) for own in parts(value)]
    low, high = numbers(value)
    if math.isinf(high - low):
        first = second = min(max(0.0, low + 1), high - 1)
    else:
        first, second = (round(low + part * (high - low), 3) for part in (0.4, 0.6))
    return [[low, first], [second, high]]


def _overlapping(d: Draws, value: Value, earlier: Value) -> Value:
    """Name a part from within the interval again, before the whole."""
    if not is_flat(parts(value)):
        return [_overlapping(d, own, None) for own in parts(value)]
    low, high = (max(-_CURVES_REACH, min(end, _CURVES_REACH)) for end in numbers(value))
    return [[round(low + part * (high - low), 3) for part in (0.2, 0.4)], value]


_ZERO, _ONE = Values(ENDS, _some(0.0)), Values(ENDS, _some(1.0))
_SIZES = {
    "large": Values(OTHER, _times(30)),
    "small": Values(OTHER, _times(0.25)),
    "tiny": Values(TINY, _all_tiny),
}
_REPEATED = {"repeated": Values("duplicates", _repeated)}
_SHARES = {
    "first is 0": Values("zero-prior", _share(0, lambda d: 0.0)),
    "last is 0": Values("zero-prior", _share(-1, lambda d: 0.0)),
    "first is tiny": Values(TINY, _share(0, tiny)),
    "last is tiny": Values(TINY, _share(-1, tiny)),
}
_SPARSE = {
    "diagonal": Values(OTHER, matrices.diagonal),
    "tridiagonal": Values(OTHER, matrices.tridiagonal),
    "arrowhead": Values(OTHER, matrices.arrowhead),
}
_CURVES = {
    "skewed": Values(OTHER, _shape(curves.SKEWED)),
    "bounded": Values(ENDS, _shape(curves.BOUNDED)),
}
_BY_DOMAIN: Mapping[domains.Domain, Mapping[str, Values]] = {
    domains.REAL: {
        "negative": Values(OTHER, _each(lambda x: -abs(x))),
        "zero": Values(OTHER, _some(0.0, share=0)),
        "tiny": Values(TINY, _all_tiny),
        **_REPEATED,
    },
    domains.LOGARITHM: {
        "positive": Values(OTHER, _each(lambda x: x + 5)),
        "ruled out": Values(ENDS, _some(-math.inf)),
        "tiny and positive": Values(TINY, lambda d, v, _: _times(-tiny(d))(d, v, None)),
        "tiny": Values(TINY, _all_tiny),
    },
    domains.LIKELIHOOD: {**_SIZES, "zero": _ZERO, **_REPEATED},
    domains.NOT_NEGATIVE: {**_SIZES, "zero": _ZERO},
    domains.POSITIVE: _SIZES,
    domains.VARIANCE: {**_SIZES, **_REPEATED},
    domains.PROBABILITY: {
        "small": Values(OTHER, _times(0.0625)),
        "zero": _ZERO,
        "one": _ONE,
        "tiny": Values(TINY, _all_tiny),
    },
    domains.DISTRIBUTION: {
        "equal": Values(OTHER, lambda d, value, _: normalised([1] * len(parts(value)))),
        "certain": Values(ENDS, _certain),
        **_SHARES,
    },
    domains.RESPONSIBILITY: {"tiny": _SHARES["last is tiny"]},
    domains.FREQUENCY: {
        "zero": Values(OTHER, _some(0)),
        "never seen": Values(OTHER, _last_never_seen),
        "up to the size": Values(OTHER, _whole(4, _MOST_WHOLE // 3)),
    },
    domains.BINARY: {
        "all 0": Values(OTHER, _each(lambda x: 0)),
        "all 1": Values(OTHER, _each(lambda x: 1)),
    },
    domains.ORDER: {
        **{f"{p}": Values(OTHER, _some(p)) for p in (1.0, 1.5, 3.0)},
        "infinite": Values("infinite-p", _some(math.inf)),
    },
    domains.LOSS: {
        "a cost on the diagonal": Values(OTHER, _loss(diagonal=True)),
        "more decisions": Values(OTHER, _loss(further=2)),
        "symmetric": Values(OTHER, lambda d, value, _: ordinal_loss(len(parts(value)))),
        "rewards": Values(OTHER, _rewards),
        "tiny": Values(TINY, _all_tiny),
    },
    domains.COVARIANCE: {**_SPARSE, "shared": Values(OTHER, _shared)},
    domains.SQUARE: {
        **_SPARSE,
        "symmetric": Values(OTHER, matrices.indefinite),
        "upper triangular": Values(OTHER, matrices.upper),
        "lower triangular": Values(OTHER, matrices.lower),
        "a zero leading pivot": Values(OTHER, matrices.zero_pivot),
        "a tiny leading pivot": Values(TINY, matrices.tiny_pivot),
        "graded units": Values("mixed-units", matrices.graded),
        "small units": Values("small-units", _all_tiny),
        "ill conditioned": Values("near-collinear", matrices.ill_conditioned),
    },
    curves.CURVE: _CURVES,
    curves.FAMILY: _CURVES,
    curves.WINDOW: _CURVES,
    curves.REGION: {
        "open to the right": Values(OTHER, _half_line),
        "finite": Values(OTHER, _wide_but_finite),
        "a union": Values(UNIONS, _in_two_parts),
        "overlapping": Values(UNIONS, _overlapping),
    },
}


def values_for(argument: Argument) -> Mapping[str, Values]:
    """Return the choices for an argument, besides its ordinary values."""
    if argument.domain is domains.LOSS and not argument.axes[1:]:  # one class's costs
        return _BY_DOMAIN[domains.REAL]
    if argument.domain is LABEL:
        return {} if argument.axes else {"never seen": Values(OTHER, _some(_UNSEEN_LABEL))}
    if not argument.is_integer:
        return _BY_DOMAIN.get(argument.domain, {})
    least = 0 if argument.domain.holds(0) else 1
    return {
        "least": Values(OTHER, _some(least)),
        "next to least": Values(OTHER, _some(least + 1)),
        "up to the size": Values(OTHER, _whole(4, _MOST_WHOLE // 2)),
        "beyond factorials": Values("overflow", _whole(2 * _MOST_WHOLE, 3 * _MOST_WHOLE)),
    }
