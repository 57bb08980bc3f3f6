"""9. Mixtures and EM.

``pi`` holds the weights πₘ, and ``likelihoods`` holds p(x|θₘ) at one x, component by component.
``z`` and ``gamma`` have a row for each sample n, so their columns belong to the components m.
"""

from __future__ import annotations

from .notation import *


@formula
@provided(lambda heads, m: max(heads) <= m, "at most m heads in a sequence; check m")
def three_coin_e_step(heads: Counts, m: Size, theta_n: Three[Rates]) -> Vector:
    """γⱼ = P(z = 1 | yⱼ) = aⱼ / (aⱼ + bⱼ), for θₙ = (λ, p, q) and hⱼ heads in m tosses
    aⱼ = λ p^hⱼ (1 − p)^(m − hⱼ)
    bⱼ = (1 − λ) q^hⱼ (1 − q)^(m − hⱼ)

    >>> three_coin_e_step([1, 0], 1, [0.5, 0.75, 0.25])
    Vector([0.75, 0.25])
    """
    lambda_, p, q = theta_n
    a = [lambda_ * p**h_j * (1 - p) ** (m - h_j) for h_j in heads]
    b = [(1 - lambda_) * q**h_j * (1 - q) ** (m - h_j) for h_j in heads]
    return Vector(a_j / (a_j + b_j) for a_j, b_j in zip(a, b))


@formula
def three_coin_em(heads: Counts, m: Size, theta_n: Three[Rates]) -> tuple[float, float, float]:
    """One step from θₙ = (λ, p, q) to θₙ₊₁, with γⱼ from the E-step
    λ = ∑ⱼ γⱼ / N
    p = ∑ⱼ γⱼ hⱼ / (m ∑ⱼ γⱼ)
    q = ∑ⱼ (1 − γⱼ) hⱼ / (m ∑ⱼ (1 − γⱼ))

    >>> three_coin_em([2, 0], 2, [0.5, 1, 0])  # each sequence is surely from one coin
    (0.5, 1.0, 0.0)
    """
    N, gamma = len(heads), three_coin_e_step(heads, m, theta_n)
    gamma_2 = [1 - gamma_j for gamma_j in gamma]
    lambda_ = sum(gamma) / N
    p = sum(gamma_j * h_j for gamma_j, h_j in zip(gamma, heads)) / (m * sum(gamma))
    q = sum(gamma_2j * h_j for gamma_2j, h_j in zip(gamma_2, heads)) / (m * sum(gamma_2))
    return lambda_, p, q


@formula
def mixture_density(likelihoods: Likelihoods, pi: Priors) -> float:
    """p(x) = ∑ₘ πₘ p(x|θₘ)

    >>> mixture_density([0.5, 0.25], [0.25, 0.75])  # 1/8 + 3/16
    0.3125
    """
    return sum(pi_m * p_m for pi_m, p_m in zip(pi, likelihoods))


@formula
def mixture_complete_data_ml(
    X: Samples, z: Indicators
) -> tuple[Vector, list[Vector], list[Matrix]]:
    """Nₘ = ∑ₙ zₘₙ, where zₘₙ is 1 if xₙ came from component m, and otherwise 0
    π̂ₘ = Nₘ / N
    μ̂ₘ = ∑ₙ zₘₙ xₙ / Nₘ
    Σ̂ₘ = ∑ₙ zₘₙ (xₙ − μ̂ₘ)(xₙ − μ̂ₘ)ᵀ / Nₘ

    With one component this is the ML fit of a Gaussian.

    >>> mixture_complete_data_ml([[0], [2], [5], [9]], [[1, 0], [1, 0], [0, 1], [0, 1]])
    (Vector([0.5, 0.5]), [Vector([1.0]), Vector([7.0])], [Matrix([[1.0]]), Matrix([[4.0]])])
    """
    samples = range(len(X))
    components = range(len(z.T))
    N = [sum(z[n][m] for n in samples) for m in components]
    pi = Vector(N[m] / len(X) for m in components)
    mu = [sum(z[n][m] * X[n] for n in samples) / N[m] for m in components]
    Sigma = [
        sum(z[n][m] * outer(X[n] - mu[m], X[n] - mu[m]) for n in samples) / N[m] for m in components
    ]
    return pi, mu, Sigma


@formula
def em_e_step(likelihoods: Likelihoods, pi: Priors) -> Vector:
    """γₘₙ = p(m|xₙ) = p(xₙ|θₘ) πₘ / ∑ⱼ p(xₙ|θⱼ) πⱼ, for one sample xₙ

    >>> em_e_step([0.5, 0.25], [0.25, 0.75])  # 2/16 against 3/16
    Vector([0.4, 0.6])
    """
    p_x = mixture_density(likelihoods, pi)
    return Vector(p_m * pi_m for p_m, pi_m in zip(likelihoods, pi)) / p_x


@formula
def em_m_step(X: Samples, gamma: Responsibilities) -> tuple[Vector, list[Vector], list[Matrix]]:
    """Nₘ = ∑ₙ γₘₙ, where γₘₙ = p(m|xₙ)
    μ̂ₘ = ∑ₙ γₘₙ xₙ / Nₘ
    Σ̂ₘ = ∑ₙ γₘₙ (xₙ − μ̂ₘ)(xₙ − μ̂ₘ)ᵀ / Nₘ
    πₘ = Nₘ / N

    The slide has zₘₙ in μ̂ₘ, and the transpose on the first factor of Σ̂ₘ (errata E10 and E11).

    >>> pi, mu, Sigma = em_m_step([[0, 0], [4, 8]], [[0.75, 0.25], [0.25, 0.75]])
    >>> pi, mu
    (Vector([0.5, 0.5]), [Vector([1.0, 2.0]), Vector([3.0, 6.0])])
    >>> print(Sigma[0])
    [3.0   6.0]
    [6.0  12.0]
    """
    samples = range(len(X))
    components = range(len(gamma.T))
    N = [sum(gamma[n][m] for n in samples) for m in components]
    mu = [sum(gamma[n][m] * X[n] for n in samples) / N[m] for m in components]
    Sigma = [
        sum(gamma[n][m] * outer(X[n] - mu[m], X[n] - mu[m]) for n in samples) / N[m]
        for m in components
    ]
    pi = Vector(N[m] / len(X) for m in components)
    return pi, mu, Sigma
