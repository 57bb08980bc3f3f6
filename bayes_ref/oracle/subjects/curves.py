"""The few numbers that stand for a function, so that a case holds nothing but numbers.

A curve is [shape, centre, width], and is the density f((x − centre) / width) / width.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from ...formulas.domains import Domain
from ...numerics.arithmetic import Floats, exp, real, sqrt, tau
from ..values import Value, numbers, parts
from .record import Argument

BELL, SKEWED, BOUNDED = 0, 1, 2

CURVE = Domain("a function of x, as [shape, centre, width]", lambda _: True)
FAMILY = Domain("a function of x and θ, as [shape, centre, width]", lambda _: True)
WINDOW = Domain("a function of a vector, as [shape, centre, width]", lambda _: True)
INTERVAL = Domain("an interval, as [a, b]", lambda _: True)
REGION = Domain("an interval [a, b], or a list of intervals", lambda _: True)

_FAR_LEFT = -30  # from here down the skewed curve is below 10^(−10¹²), and e^(−z) soon overflows


def curve(shape: float, centre: float, width: float) -> Callable[[float], float]:
    """Return the normal, the Gumbel or the biweight density.

    >>> curve(BOUNDED, 1, 2)(2)  # (15/16)(1 − ¼)² / 2
    0.263671875
    """

    def p(x: float) -> float:
        z = (real(x) - centre) / width
        if shape == BELL:
            return exp(-z * z / 2) / sqrt(tau()) / width
        if shape == SKEWED:
            return exp(-z - exp(-z)) / width if z > _FAR_LEFT else 0.0
        return 15 * (1 - z * z) ** 2 / 16 / width if abs(z) < 1 else 0.0

    return p


def family(shape: float, centre: float, width: float) -> Callable[[float, float], float]:
    """Return p(x; θ), which is the curve moved by θ."""
    p = curve(shape, centre, width)
    return lambda x, theta: p(real(x) - theta)


def window(shape: float, centre: float, width: float) -> Callable[[Iterable[float]], float]:
    """Return w(u), which is the product of the curve over the entries of u."""
    p = curve(shape, centre, width)

    def w(u: Iterable[float]) -> float:
        product = real(1)
        for u_j in u:
            product *= p(u_j)
        return product

    return w


FUNCTIONS: dict[Domain, Callable[..., object]] = {CURVE: curve, FAMILY: family, WINDOW: window}
SHAPES = (*FUNCTIONS, INTERVAL, REGION)  # the domains whose entries are several numbers each


def as_given(argument: Argument, value: Value) -> object:
    """Return an argument as a formula takes it, with functions for the numbers of each curve."""
    if argument.domain not in FUNCTIONS:
        return value
    make = FUNCTIONS[argument.domain]
    return [make(*own) for own in _curves(value)] if argument.axes else make(*numbers(value))


def code(argument: Argument, value: Value) -> str:
    """Return Python code for an argument that is a function, or a list of them."""
    name = f"curves.{FUNCTIONS[argument.domain].__name__}"
    calls = [f"{name}{tuple(own)}" for own in _curves(value if argument.axes else [value])]
    return f"[{', '.join(calls)}]" if argument.axes else calls[0]


def _curves(value: Value) -> list[Floats]:
    return [numbers(own) for own in parts(value)]
