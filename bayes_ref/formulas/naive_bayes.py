"""12. Naive Bayes.

``t`` holds the samples' labels and ``C_k`` is one of them. ``alpha`` is the strength of the
smoothing, which the slides call I; with 0 an estimate is the ML one.
"""

from __future__ import annotations

from .notation import *


@formula
def parameter_counts(D: Size, M: Size = 2, J: Size = 2) -> tuple[int, int]:
    """M (J^D − 1) for the full tables, and M D (J − 1) for naive Bayes

    The slide has M = 2 classes and features of J = 2 values: 2 (2^D − 1) against 2D.

    >>> parameter_counts(30)
    (2147483646, 60)
    """
    return M * (J**D - 1), M * D * (J - 1)


@formula
def conditional_independence(likelihoods: Marginals) -> float:
    """p(x₁, …, x_D | Cⱼ) = ∏ᵢ p(xᵢ|Cⱼ), for features that are independent given the class

    It follows from p(x|y, z) = p(x|z), which the slide prints with p(x, y|z) (erratum E16).

    >>> conditional_independence([0.5, 0.25])
    0.125
    """
    return prod(likelihoods)


@formula
@provided(
    lambda likelihoods, priors: any(P_k * prod(p_k) for p_k, P_k in zip(likelihoods, priors)),
    "a product above 0; smooth any zeros",
)
def naive_bayes_rule(likelihoods: FeatureLikelihoods, priors: Priors) -> int:
    """argmaxₖ P(Cₖ) ∏ᵢ p(xᵢ|Cₖ), where ``likelihoods[k][i]`` is p(xᵢ|Cₖ)

    >>> naive_bayes_rule([[0.5, 0.5], [0.25, 0.5]], [0.25, 0.75])  # 2/32 against 3/32
    1
    """
    return argmax(P_k * prod(p_k) for p_k, P_k in zip(likelihoods, priors))


@formula
def naive_bayes_log_rule(likelihoods: FeatureLikelihoods, priors: Priors) -> int:
    """argmaxₖ [∑ᵢ ln p(xᵢ|Cₖ) + ln P(Cₖ)]

    >>> naive_bayes_log_rule([[0.5, 0.5], [0.25, 0.5]], [0.25, 0.75])  # ln 2/32 against ln 3/32
    1
    """
    return argmax(sum(ln(p_ik) for p_ik in p_k) + ln(P_k) for p_k, P_k in zip(likelihoods, priors))


@formula
@provided(lambda x_i, J: len(set(x_i)) <= J, "a J that counts every value of the feature; raise it")
def categorical_nb_estimate(
    x_i: Labels, t: Labels, value_j: Label, C_k: Label, J: Size, alpha: NotNegative
) -> float:
    """θᵢⱼₖ = (#{xᵢ = valueⱼ and C = Cₖ} + α) / (#{C = Cₖ} + αJ), for a feature with J values

    >>> categorical_nb_estimate(["red", "red", "blue"], [1, 1, 2], "blue", 1, 3, 1)  # 1/(2 + 3)
    0.2
    """
    n_ijk = count(x_in == value_j and t_n == C_k for x_in, t_n in zip(x_i, t))
    N_k = count(t_n == C_k for t_n in t)
    return (n_ijk + alpha) / (N_k + alpha * J)


@formula
def nb_prior_estimate(t: Labels, alpha: NotNegative) -> Vector:
    """πₖ = (#{C = Cₖ} + α) / (N + αM), in sorted label order

    The slide calls this the ML estimate, which it is only for α = 0 (erratum E17).

    >>> nb_prior_estimate(["a", "a", "a", "b"], 2)
    Vector([0.625, 0.375])
    """
    N, M = len(t), len(classes(t))
    return Vector((count(t_n == C_k for t_n in t) + alpha) / (N + alpha * M) for C_k in classes(t))


@formula
def gaussian_nb(x_i: Values, t: Labels, C_k: Label) -> tuple[float, float]:
    """μ̂ᵢₖ = ∑ⱼ xᵢⱼ δ(tⱼ = Cₖ) / ∑ⱼ δ(tⱼ = Cₖ), where xᵢⱼ is feature i of sample j
    σ̂ᵢₖ² = ∑ⱼ (xᵢⱼ − μ̂ᵢₖ)² δ(tⱼ = Cₖ) / ∑ⱼ δ(tⱼ = Cₖ)

    >>> gaussian_nb([1, 100, 5], ["a", "b", "a"], "a")
    (3.0, 4.0)
    """
    delta = [indicator(t_j == C_k) for t_j in t]
    mu_ik = sum(x_ij * delta_j for x_ij, delta_j in zip(x_i, delta)) / sum(delta)
    sigma2_ik = sum((x_ij - mu_ik) ** 2 * delta_j for x_ij, delta_j in zip(x_i, delta)) / sum(delta)
    return mu_ik, sigma2_ik


@formula
def multinomial_nb_estimate(counts: Documents, alpha: NotNegative) -> Vector:
    """θᵢ = (cᵢ + α) / (∑ⱼ cⱼ + αD), where cᵢ totals feature i over the rows of one class

    >>> multinomial_nb_estimate([[2, 0], [3, 1]], 1)
    Vector([0.75, 0.25])
    """
    c = sum(row for row in counts)
    D = len(c)
    return Vector(c_i + alpha for c_i in c) / (sum(c) + alpha * D)


@formula
@provided(lambda theta_plus, theta_minus: min(*theta_plus, *theta_minus) > 0, "θ > 0; smooth θ")
def multinomial_nb_linear(
    theta_plus: Rates, theta_minus: Rates, P_plus: Probability, P_minus: Probability
) -> tuple[Vector, float]:
    """wᵢ = ln(θ(i, +1) / θ(i, −1)), for counts xᵢ and p(x|y) ∝ ∏ᵢ θ(i, y)^xᵢ
    b = ln(P(+1) / P(−1))

    >>> w, b = multinomial_nb_linear([0.5, 0.5], [0.25, 0.75], 0.5, 0.5)
    >>> [round(value, 6) for value in [*w, b]]  # ln 2, ln 2/3 and ln 1
    [0.693147, -0.405465, 0.0]
    """
    w = Vector(ln(plus / minus) for plus, minus in zip(theta_plus, theta_minus))
    b = ln(P_plus / P_minus)
    return w, b


@formula
def multinomial_nb_sign(x: Point, w: Point, b: float) -> int:
    """h(x) = sign(wᵀx + b), where a tie goes to −1

    >>> multinomial_nb_sign([1, 3], [0.7, -0.4], 0)
    -1
    """
    return +1 if w @ x + b > 0 else -1
