"""3. Discriminant functions."""

from __future__ import annotations

from .calling import formula
from .operations import Vector, argmax, ln


@formula
def discriminant_rule(g: Vector) -> int:
    """argmaxᵢ gᵢ(x)

    >>> discriminant_rule([-3.0, -1.0, -2.0])
    1
    """
    return argmax(g)


@formula
def log_discriminant(likelihood: float, P: float) -> float:
    """gᵢ(x) = ln p(x|Cᵢ) + ln P(Cᵢ)

    >>> log_discriminant(2, 0.5)
    0.0
    """
    return ln(likelihood) + ln(P)


@formula
def decision_surface(g_i: float, g_j: float) -> float:
    """gᵢⱼ(x) = gᵢ(x) − gⱼ(x), which is 0 on the surface between Rᵢ and Rⱼ

    >>> decision_surface(-1.0, -3.0)  # x is on Cᵢ's side
    2.0
    """
    return g_i - g_j
