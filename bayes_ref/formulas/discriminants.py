"""3. Discriminant functions."""

from __future__ import annotations

from .notation import *


@formula
def discriminant_rule(g: Discriminants) -> int:
    """argmaxᵢ gᵢ(x)

    >>> discriminant_rule([-3.0, -1.0, -2.0])
    1
    """
    return argmax(g)


@formula
def joint_discriminant(likelihood: Likelihood, P: Probability) -> float:
    """gᵢ(x) = p(x|Cᵢ) P(Cᵢ)

    >>> joint_discriminant(0.5, 0.25)
    0.125
    """
    return likelihood * P


@formula
def log_discriminant(likelihood: Likelihood, P: Probability) -> float:
    """gᵢ(x) = ln p(x|Cᵢ) + ln P(Cᵢ)

    >>> log_discriminant(2, 0.5)
    0.0
    """
    return ln(likelihood) + ln(P)


@formula
def decision_surface(g_i: Discriminant, g_j: Discriminant) -> float:
    """gᵢⱼ(x) = gᵢ(x) − gⱼ(x), which is 0 on the surface between Rᵢ and Rⱼ

    >>> decision_surface(-1.0, -3.0)  # x is on Cᵢ's side
    2.0
    """
    return g_i - g_j


@formula
def single_discriminant_rule(g_1: Discriminant, g_2: Discriminant) -> int:
    """C₁ if g(x) = g₁(x) − g₂(x) > 0, and otherwise C₂

    >>> single_discriminant_rule(-1.0, -3.0)
    0
    """
    return 0 if g_1 - g_2 > 0 else 1
