"""7. Quality of estimators.

An estimator θ̂ is a random variable. It is given as the ``estimates`` that it can take and their
``probabilities``, which for a simulation are all equal.
"""

from __future__ import annotations

from .notation import *


@formula
def estimator_mse(estimates: Values, probabilities: Probabilities, theta: float) -> float:
    """r(θ̂, θ) = E[(θ̂ − θ)²]

    >>> estimator_mse([1, 5], [0.5, 0.5], 2)  # (1 + 9)/2
    5.0
    """
    return sum(P * (theta_hat - theta) ** 2 for theta_hat, P in zip(estimates, probabilities))


@formula
def estimator_bias(estimates: Values, probabilities: Probabilities, theta: float) -> float:
    """bias(θ̂) = E[θ̂] − θ

    >>> estimator_bias([1, 5], [0.5, 0.5], 2)
    1.0
    """
    return sum(P * theta_hat for theta_hat, P in zip(estimates, probabilities)) - theta


@formula
def consistency(
    estimates: Values, probabilities: Probabilities, theta: float, epsilon: NotNegative
) -> float:
    """Prob[(θ̂ − θ)² ≤ ε], which for a consistent estimator tends to 1 as N grows

    The first definition on the slides asks only that the variance vanish (erratum E18).

    >>> consistency([1, 5], [0.75, 0.25], 2, 4)
    0.75
    """
    outcomes = zip(estimates, probabilities)
    return sum(P for theta_hat, P in outcomes if (theta_hat - theta) ** 2 <= epsilon)


@formula
def sample_mean_moments(mu: float, sigma2: Variance, N: Size) -> tuple[float, float, float]:
    """E[μ̂] = μ, Var(μ̂) = σ²/N and E[μ̂²] = σ²/N + μ²

    >>> sample_mean_moments(3, 8, 4)
    (3.0, 2.0, 11.0)
    """
    return mu, sigma2 / N, sigma2 / N + mu**2


@formula
def sample_variance(xs: Values) -> float:
    """σ̂² = ∑ₖ (xₖ − μ̂)² / N

    >>> sample_variance([1, 5])
    4.0
    """
    N = len(xs)
    mu_hat = sum(xs) / N
    return sum((x_k - mu_hat) ** 2 for x_k in xs) / N


@formula
def sample_variance_from_squares(xs: Values) -> float:
    """σ̂² = (∑ₖ xₖ² − N μ̂²) / N

    This form suits the proof of the bias. A copy of it in floats loses its digits far from 0.

    >>> sample_variance_from_squares([1, 5])  # (26 − 18)/2
    4.0
    """
    N = len(xs)
    mu_hat = sum(xs) / N
    return (sum(x_k**2 for x_k in xs) - N * mu_hat**2) / N


@formula
def sample_variance_bias(sigma2: Variance, N: Size) -> float:
    """bias(σ̂²) = E[σ̂²] − σ², where E[σ̂²] = (N − 1) σ² / N

    >>> sample_variance_bias(8, 4)
    -2.0
    """
    return (N - 1) * sigma2 / N - sigma2


@formula
@provided(lambda p, R: integrate_to_1([p], R), WHOLE_MASS)
def fisher_information(score: Function, p: Function, R: Region = REAL_LINE) -> float:
    """I(θ) = E[score(x)²], where score(x) = ∂ ln p(x; θ) / ∂θ

    >>> round(fisher_information(lambda x: 1 - 2 * x, lambda x: 1, (0, 1)), 6)
    0.333333
    """
    return integral(lambda x: score(x) ** 2 * p(x), R)


@formula
def cramer_rao_bound(information: Positive, N: Size) -> float:
    """Var(θ̂) ≥ 1 / (N I(θ)), for every unbiased θ̂

    >>> cramer_rao_bound(1 / 8, 4)  # a Gaussian's mean has I = 1/σ², so this is σ²/N
    2.0
    """
    return 1 / (N * information)
