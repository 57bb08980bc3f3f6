"""1. Bayes rule and minimum error.

``likelihoods`` holds p(x|Cᵢ) at one x, and ``priors`` holds P(Cᵢ), class by class. A decision is
an index from 0, so C₁ is 0. A region R is an interval (a, b) or a list of intervals.
"""

from __future__ import annotations

from .notation import *


@formula
def bayes_rule(likelihoods: Likelihoods, priors: Priors) -> Vector:
    """P(Cₖ|x) = p(x|Cₖ) P(Cₖ) / p(x)

    >>> bayes_rule([0.5, 0.25], [0.25, 0.75])  # 2/16 against 3/16
    Vector([0.4, 0.6])
    """
    p_x = evidence(likelihoods, priors)
    return Vector(p_k * P_k for p_k, P_k in zip(likelihoods, priors)) / p_x


@formula
def evidence(likelihoods: Likelihoods, priors: Priors) -> float:
    """p(x) = ∑ₖ p(x|Cₖ) P(Cₖ)

    >>> evidence([0.5, 0.25], [0.25, 0.75])  # 1/8 + 3/16
    0.3125
    """
    return sum(p_k * P_k for p_k, P_k in zip(likelihoods, priors))


@formula
@x_is_possible
def two_class_rule(likelihoods: Likelihoods, priors: Two[Priors]) -> int:
    """C₁ if p(x|C₁) P(C₁) > p(x|C₂) P(C₂), and otherwise C₂

    The slide has ≤, with no class attached (erratum E27).

    >>> two_class_rule([0.98, 0.03], [0.008, 0.992])  # 0.00784 < 0.02976
    1
    """
    (p_1, p_2), (P_1, P_2) = likelihoods, priors
    return 0 if p_1 * P_1 > p_2 * P_2 else 1


@formula
@provided(
    lambda R_1, R_2: are_disjoint([R_1, R_2]), "regions that do not overlap; check their ends"
)
@priors_add_up
@provided(lambda p_1, p_2, R_1, R_2: integrate_to_1([p_1, p_2], R_1, R_2), WHOLE_MASS)
def error_probability(
    p_1: Function, p_2: Function, P_1: Probability, P_2: Probability, R_1: Region, R_2: Region
) -> float:
    """Pₑ = P(C₁) ∫_R₂ p(x|C₁) dx + P(C₂) ∫_R₁ p(x|C₂) dx

    >>> falling, rising = lambda x: 2 - 2 * x, lambda x: 2 * x  # each tail holds 1/4
    >>> round(error_probability(falling, rising, 0.5, 0.5, (0, 0.5), (0.5, 1)), 9)
    0.25
    """
    return P_1 * integral(p_1, R_2) + P_2 * integral(p_2, R_1)


@formula
@priors_add_up
@provided(
    lambda p_1, p_2, R_1: misses_no_peak(p_1, p_2, R_1),
    "a region that is split near each peak that is narrow for its distance from 0",
)
def bayes_optimality(
    p_1: Function, p_2: Function, P_1: Probability, P_2: Probability, R_1: Region
) -> float:
    """Pₑ = P(C₁) − ∫_R₁ [P(C₁|x) − P(C₂|x)] p(x) dx, where P(Cᵢ|x) p(x) = p(x|Cᵢ) P(Cᵢ)

    It is least when R₁ is the set on which the bracket is positive.

    >>> round(bayes_optimality(lambda x: 2 - 2 * x, lambda x: 2 * x, 0.5, 0.5, (0, 0.5)), 9)
    0.25
    """
    return P_1 - integral(lambda x: p_1(x) * P_1 - p_2(x) * P_2, R_1)


@formula
def multiclass_rule(likelihoods: Likelihoods, priors: Priors) -> int:
    """argmaxₖ P(Cₖ|x)

    >>> multiclass_rule([0.9, 0.5, 0.1], [0.1, 0.3, 0.6])  # 0.09, 0.15, 0.06
    1
    """
    return argmax(bayes_rule(likelihoods, priors))
