"""13. Error bounds for two classes.

``p_1`` and ``p_2`` are the classes' densities, ``P_1`` and ``P_2`` are their priors, and P⋆ is the
error probability of the Bayes rule.
"""

# A type checker cannot tell that a power of floats is real.
# mypy: no-warn-return-any
from __future__ import annotations

from .notation import *


@formula
@provided(lambda decision: decision in (0, 1), "one of two classes; give the decision as 0 or 1")
def conditional_error(posteriors: Two[Posteriors], decision: Count) -> float:
    """P(error|x) = P(C₂|x) if we decide C₁, and P(C₁|x) if we decide C₂

    >>> conditional_error([0.75, 0.25], 0)
    0.25
    """
    return posteriors[1] if decision == 0 else posteriors[0]


@formula
@provided(lambda p, R: integrate_to_1([p], R), WHOLE_MASS)
def average_error(P_error: Function, p: Function, R: Region = REAL_LINE) -> float:
    """Pₑ = ∫ P(error|x) p(x) dx

    >>> round(average_error(lambda x: min(x, 1 - x), lambda x: 1, (0, 1)), 9)
    0.25
    """
    return integral(lambda x: P_error(x) * p(x), R)


@formula
@priors_add_up
@provided(lambda p_1, p_2, R: integrate_to_1([p_1, p_2], R), WHOLE_MASS)
def bayes_error(
    p_1: Function, p_2: Function, P_1: Probability, P_2: Probability, R: Region = REAL_LINE
) -> float:
    """P⋆ = ∫ min[P(C₁|x), P(C₂|x)] p(x) dx = ∫ min[p(x|C₁) P(C₁), p(x|C₂) P(C₂)] dx

    >>> round(bayes_error(lambda x: 2 - 2 * x, lambda x: 2 * x, 0.5, 0.5, (0, 1)), 9)
    0.25
    """
    return integral(lambda x: min(p_1(x) * P_1, p_2(x) * P_2), R)


@formula
def min_inequality(a: NotNegative, b: NotNegative, beta: Probability) -> float:
    """min[a, b] ≤ a^β b^(1 − β)

    >>> min_inequality(4, 9, 0.5)
    6.0
    """
    return a**beta * b ** (1 - beta)


@formula
@priors_add_up
@provided(lambda p_1, p_2, R: integrate_to_1([p_1, p_2], R), WHOLE_MASS)
def chernoff_inequality(
    p_1: Function,
    p_2: Function,
    P_1: Probability,
    P_2: Probability,
    beta: Probability,
    R: Region = REAL_LINE,
) -> float:
    """P⋆ ≤ P(C₁)^β P(C₂)^(1 − β) ∫ p(x|C₁)^β p(x|C₂)^(1 − β) dx

    >>> falling, rising = lambda x: 2 - 2 * x, lambda x: 2 * x
    >>> round(chernoff_inequality(falling, rising, 0.5, 0.5, 0.5, (0, 1)), 6)  # π/8
    0.392699
    """
    overlap = integral(lambda x: p_1(x) ** beta * p_2(x) ** (1 - beta), R)
    return P_1**beta * P_2 ** (1 - beta) * overlap


@formula
def chernoff_exponent(
    mu_1: Point, Sigma_1: Covariance, mu_2: Point, Sigma_2: Covariance, beta: Probability
) -> float:
    """∫ p(x|C₁)^β p(x|C₂)^(1 − β) dx = exp(−k(β)), for Gaussian classes
    k(β) = (β(1 − β)/2) (μ₂ − μ₁)ᵀ S⁻¹ (μ₂ − μ₁) + ½ ln(|S| / (|Σ₁|^(1 − β) |Σ₂|^β))
    S = (1 − β) Σ₁ + β Σ₂

    The slide swaps β and 1 − β in S and in the powers (erratum E19).

    >>> round(chernoff_exponent([0], [[1]], [3], [[4]], 0.25), 6)  # 27/56 + ½ ln(1.75/√2)
    0.588664
    """
    S = (1 - beta) * Sigma_1 + beta * Sigma_2
    d2 = (mu_2 - mu_1) @ inverse(S) @ (mu_2 - mu_1)
    ratio = det(S) / (det(Sigma_1) ** (1 - beta) * det(Sigma_2) ** beta)
    return beta * (1 - beta) / 2 * d2 + ln(ratio) / 2


@formula
@priors_add_up
def chernoff_bound(
    mu_1: Point,
    Sigma_1: Covariance,
    mu_2: Point,
    Sigma_2: Covariance,
    P_1: Probability,
    P_2: Probability,
) -> tuple[float, float]:
    """P⋆ ≤ min over 0 ≤ β ≤ 1 of P(C₁)^β P(C₂)^(1 − β) exp(−k(β))

    The result is the bound and its β.

    The slide minimises exp(−k(β)) without the priors (erratum E20).

    >>> [round(value, 6) for value in chernoff_bound([0], [[1]], [4], [[1]], 0.5, 0.5)]  # e⁻²/2
    [0.067668, 0.5]
    """

    def bound(beta: float) -> float:
        k = chernoff_exponent(mu_1, Sigma_1, mu_2, Sigma_2, beta)
        return P_1**beta * P_2 ** (1 - beta) * exp(-k)

    beta = argmin_over(bound, (0, 1))
    return bound(beta), beta


@formula
@priors_add_up
def bhattacharyya_bound(
    mu_1: Point,
    Sigma_1: Covariance,
    mu_2: Point,
    Sigma_2: Covariance,
    P_1: Probability,
    P_2: Probability,
) -> float:
    """P⋆ ≤ √(P(C₁) P(C₂)) exp(−k(½))

    >>> round(bhattacharyya_bound([0], [[1]], [4], [[1]], 0.8, 0.2), 6)  # 0.4 e⁻²
    0.054134
    """
    return sqrt(P_1 * P_2) * exp(-chernoff_exponent(mu_1, Sigma_1, mu_2, Sigma_2, 1 / 2))
