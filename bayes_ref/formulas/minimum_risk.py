"""2. Minimum risk.

``loss[k][i]`` is λₖᵢ, the cost of deciding Cᵢ when the truth is Cₖ.
"""

from __future__ import annotations

from .notation import *


@formula
@provided(lambda R: are_disjoint(R), "regions that do not overlap; check their ends")
@provided(lambda p_k, R: integrate_to_1([p_k], *R), WHOLE_MASS)
def class_risk(p_k: Function, loss_k: Costs, R: Partition) -> float:
    """rₖ = ∑ᵢ λₖᵢ ∫_Rᵢ p(x|Cₖ) dx

    >>> round(class_risk(lambda x: 1, [0, 8], [(0, 0.75), (0.75, 1)]), 9)  # 8 × 1/4
    2.0
    """
    return sum(lambda_ki * integral(p_k, R_i) for lambda_ki, R_i in zip(loss_k, R))


@formula
def average_risk(p: Densities, priors: Priors, loss: Loss, R: Partition) -> float:
    """r = ∑ₖ rₖ P(Cₖ)

    >>> flat, R = lambda x: 1, [(0, 0.75), (0.75, 1)]  # r₁ = 8 × 1/4 and r₂ = 4 × 3/4
    >>> round(average_risk([flat, flat], [0.5, 0.5], [[0, 8], [4, 0]], R), 9)
    2.5
    """
    r = [class_risk(p_k, loss_k, R) for p_k, loss_k in zip(p, loss)]
    return sum(r_k * P_k for r_k, P_k in zip(r, priors))


@formula
def pointwise_risks(likelihoods: Likelihoods, priors: Priors, loss: Loss) -> Vector:
    """rᵢ = ∑ₖ λₖᵢ p(x|Cₖ) P(Cₖ), for each decision i

    >>> pointwise_risks([0.5, 0.25], [0.5, 0.5], [[0, 1], [8, 0]])
    Vector([1.0, 0.25])
    """
    M, decisions = len(priors), range(len(loss.T))
    return Vector(sum(loss[k][i] * likelihoods[k] * priors[k] for k in range(M)) for i in decisions)


@formula
@x_is_possible
def minimum_risk_rule(likelihoods: Likelihoods, priors: Priors, loss: Loss) -> int:
    """argminᵢ rᵢ

    >>> minimum_risk_rule([0.5, 0.25], [0.5, 0.5], [[0, 1], [8, 0]])  # C₁ is likelier, but costly
    1
    """
    return argmin(pointwise_risks(likelihoods, priors, loss))


@formula
@x_is_possible
def two_class_risk_rule(likelihoods: Likelihoods, priors: Two[Priors], loss: Two[Loss]) -> int:
    """C₁ if (λ₂₁ − λ₂₂) p(x|C₂) P(C₂) < (λ₁₂ − λ₁₁) p(x|C₁) P(C₁), and otherwise C₂

    >>> two_class_risk_rule([0.5, 0.25], [0.5, 0.5], [[0, 1], [8, 0]])  # 1 is not below 1/4
    1
    """
    (p_1, p_2), (P_1, P_2) = likelihoods, priors
    (lambda_11, lambda_12), (lambda_21, lambda_22) = loss
    return 0 if (lambda_21 - lambda_22) * p_2 * P_2 < (lambda_12 - lambda_11) * p_1 * P_1 else 1


@formula
def zero_one_loss(M: Size) -> Matrix:
    """λₖᵢ = 1 if k ≠ i, and 0 if k = i

    With this loss the average risk is the error probability. The slide leaves the diagonal
    unsaid (erratum E21).

    >>> print(zero_one_loss(2))
    [0.0  1.0]
    [1.0  0.0]
    """
    return Matrix([[indicator(k != i) for i in range(M)] for k in range(M)])


@formula
@provided(
    lambda priors, loss: priors[0] > 0 and loss[0][1] > loss[0][0],
    "P(C₁) > 0 and λ₁₂ > λ₁₁; minimum_risk_rule takes any priors and loss",
)
def likelihood_ratio_threshold(priors: Two[Priors], loss: Two[Loss]) -> float:
    """threshold = (P(C₂) / P(C₁)) · (λ₂₁ − λ₂₂) / (λ₁₂ − λ₁₁)

    The slide does not say that it needs λ₁₂ > λ₁₁ (erratum E22).

    >>> likelihood_ratio_threshold([0.25, 0.75], [[0, 0.5], [1, 0]])  # 3 × 2
    6.0
    """
    P_1, P_2 = priors
    (lambda_11, lambda_12), (lambda_21, lambda_22) = loss
    return (P_2 / P_1) * (lambda_21 - lambda_22) / (lambda_12 - lambda_11)


@formula
@x_is_possible
def likelihood_ratio_test(likelihoods: Likelihoods, priors: Two[Priors], loss: Two[Loss]) -> int:
    """C₁ if p(x|C₁) / p(x|C₂) > threshold, and otherwise C₂

    The code multiplies by p(x|C₂), so that it may be 0.

    >>> likelihood_ratio_test([0.7, 0.1], [0.25, 0.75], [[0, 0.5], [1, 0]])  # 7 > 6
    0
    """
    p_1, p_2 = likelihoods
    return 0 if p_1 > likelihood_ratio_threshold(priors, loss) * p_2 else 1


@formula
def two_gaussian_thresholds(priors: Two[Priors], loss: Two[Loss]) -> float:
    """exp(−x₀²) = threshold · exp(−(x₀ − 1)²), so x₀ = (1 − ln threshold) / 2

    The classes are the slide's 𝒩(0, ½) and 𝒩(1, ½), and C₁ is decided below x₀.

    >>> round(two_gaussian_thresholds([0.5, 0.5], [[0, 0.5], [1, 0]]), 5)  # (1 − ln 2)/2
    0.15343
    """
    return (1 - ln(likelihood_ratio_threshold(priors, loss))) / 2
