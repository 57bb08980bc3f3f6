"""5. Independent binary features.

``q[j]`` is qᵢⱼ = P(xⱼ = 1 | Cᵢ), for one class i.
"""

from __future__ import annotations

from .notation import *


@formula
def bernoulli_likelihood(x: Bits, q: Rates) -> float:
    """p(x|Cᵢ) = ∏ⱼ qᵢⱼ^xⱼ (1 − qᵢⱼ)^(1 − xⱼ)

    >>> bernoulli_likelihood([1, 0], [0.5, 0.25])  # 1/2 × 3/4
    0.375
    """
    return prod(q_j**x_j * (1 - q_j) ** (1 - x_j) for x_j, q_j in zip(x, q))


@formula
@provided(lambda q: all(0 < q_j < 1 for q_j in q), "0 < q < 1 for finite weights; smooth q")
def bernoulli_discriminant(q: Rates, P: Probability) -> tuple[Vector, float]:
    """gᵢ(x) = ∑ⱼ wᵢⱼ xⱼ + wᵢ₀
    wᵢⱼ = ln qᵢⱼ − ln(1 − qᵢⱼ)
    wᵢ₀ = ln P(Cᵢ) + ∑ⱼ ln(1 − qᵢⱼ)

    The slide's last two lines misplace the sum and a sign (errata E7 and E8).

    >>> w, w0 = bernoulli_discriminant([0.8, 0.5], 0.5)
    >>> [round(value, 6) for value in [*w, w0]]  # ln 4, ln 1 and ln 0.05
    [1.386294, 0.0, -2.995732]
    """
    w = Vector(ln(q_j) - ln(1 - q_j) for q_j in q)
    w0 = ln(P) + sum(ln(1 - q_j) for q_j in q)
    return w, w0
