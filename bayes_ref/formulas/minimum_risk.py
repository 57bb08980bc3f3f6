"""2. Minimum risk.

``loss[k][i]`` is λₖᵢ, the cost of deciding Cᵢ when the truth is Cₖ.
"""

from __future__ import annotations

from .calling import formula, provided
from .integrals import Region, integral
from .minimum_error import two_classes, x_is_possible
from .operations import Function, Matrix, Vector, argmin, indicator, ln, sum, zip


@formula
def class_risk(p_k: Function, loss_k: Vector, R: list[Region]) -> float:
    """rₖ = ∑ᵢ λₖᵢ ∫_Rᵢ p(x|Cₖ) dx

    >>> round(class_risk(lambda x: 1, [0, 8], [(0, 0.75), (0.75, 1)]), 9)  # 8 × 1/4
    2.0
    """
    return sum(lambda_ki * integral(p_k, R_i) for lambda_ki, R_i in zip(loss_k, R))


@formula
def average_risk(p: list[Function], priors: Vector, loss: Matrix, R: list[Region]) -> float:
    """r = ∑ₖ rₖ P(Cₖ)

    >>> flat, R = lambda x: 1, [(0, 0.75), (0.75, 1)]  # r₁ = 8 × 1/4 and r₂ = 4 × 3/4
    >>> round(average_risk([flat, flat], [0.5, 0.5], [[0, 8], [4, 0]], R), 9)
    2.5
    """
    r = [class_risk(p_k, loss_k, R) for p_k, loss_k in zip(p, loss)]
    return sum(r_k * P_k for r_k, P_k in zip(r, priors))


@formula
@provided(
    lambda likelihoods, priors, loss: len(likelihoods) == len(priors) == len(loss),
    "a likelihood, a prior and a row of losses for each class; match their numbers",
)
def pointwise_risks(likelihoods: Vector, priors: Vector, loss: Matrix) -> Vector:
    """rᵢ = ∑ₖ λₖᵢ p(x|Cₖ) P(Cₖ), for each decision i

    >>> pointwise_risks([0.5, 0.25], [0.5, 0.5], [[0, 1], [8, 0]])
    Vector([1.0, 0.25])
    """
    M, decisions = len(priors), range(len(loss.T))
    return Vector(sum(loss[k][i] * likelihoods[k] * priors[k] for k in range(M)) for i in decisions)


@formula
@x_is_possible
def minimum_risk_rule(likelihoods: Vector, priors: Vector, loss: Matrix) -> int:
    """argminᵢ rᵢ

    >>> minimum_risk_rule([0.5, 0.25], [0.5, 0.5], [[0, 1], [8, 0]])  # C₁ is likelier, but costly
    1
    """
    return argmin(pointwise_risks(likelihoods, priors, loss))


@formula
def zero_one_loss(M: int) -> Matrix:
    """λₖᵢ = 1 if k ≠ i, and 0 if k = i

    With this loss the average risk is the error probability. The slide leaves the diagonal
    unsaid (erratum E21).

    >>> print(zero_one_loss(2))
    [0.0  1.0]
    [1.0  0.0]
    """
    return Matrix([[indicator(k != i) for i in range(M)] for k in range(M)])


@formula
@two_classes
@provided(
    lambda loss: len(loss) == len(loss.T) == 2 and loss[0][1] > loss[0][0],
    "a 2 by 2 loss with λ₁₂ > λ₁₁; minimum_risk_rule takes any loss",
)
def likelihood_ratio_threshold(priors: Vector, loss: Matrix) -> float:
    """threshold = (P(C₂) / P(C₁)) · (λ₂₁ − λ₂₂) / (λ₁₂ − λ₁₁)

    The slide does not say that it needs λ₁₂ > λ₁₁ (erratum E22).

    >>> likelihood_ratio_threshold([0.25, 0.75], [[0, 0.5], [1, 0]])  # 3 × 2
    6.0
    """
    P_1, P_2 = priors
    (lambda_11, lambda_12), (lambda_21, lambda_22) = loss
    return (P_2 / P_1) * (lambda_21 - lambda_22) / (lambda_12 - lambda_11)


@formula
@two_classes
@x_is_possible
def likelihood_ratio_test(likelihoods: Vector, priors: Vector, loss: Matrix) -> int:
    """C₁ if p(x|C₁) / p(x|C₂) > threshold, and otherwise C₂

    >>> likelihood_ratio_test([0.7, 0.1], [0.25, 0.75], [[0, 0.5], [1, 0]])  # 7 > 6
    0
    """
    p_1, p_2 = likelihoods
    return 0 if p_1 / p_2 > likelihood_ratio_threshold(priors, loss) else 1


@formula
def two_gaussian_thresholds(priors: Vector, loss: Matrix) -> float:
    """exp(−x₀²) = threshold · exp(−(x₀ − 1)²), so x₀ = (1 − ln threshold) / 2

    The classes are the slide's 𝒩(0, ½) and 𝒩(1, ½), and C₁ is decided below x₀.

    >>> round(two_gaussian_thresholds([0.5, 0.5], [[0, 0.5], [1, 0]]), 5)  # (1 − ln 2)/2
    0.15343
    """
    return (1 - ln(likelihood_ratio_threshold(priors, loss))) / 2
