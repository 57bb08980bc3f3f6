"""11. Nearest neighbours.

``X`` holds one row for each sample, and ``t`` holds their labels. Classes are in sorted label
order. Of samples at the same distance, the earlier row counts as nearer.
"""

# A type checker cannot tell that a power of floats is real.
# mypy: no-warn-return-any
from __future__ import annotations

from .minimum_error import bayes_rule, evidence
from .notation import *


@formula
@provided(lambda k, N: all(k_i <= N_i for k_i, N_i in zip(k, N)), "kᵢ ≤ Nᵢ; give the kᵢ first")
def knn_bayes_rule(k: ClassCounts, N: ClassCounts, V: Positive) -> Vector:
    """P(Cᵢ|x) = p(x|Cᵢ) P(Cᵢ) / p(x), where a ball of volume V holds kᵢ of Cᵢ's Nᵢ samples
    p(x|Cᵢ) = kᵢ / (NᵢV), P(Cᵢ) = Nᵢ / N and p(x) = k / (NV)

    >>> knn_bayes_rule([1, 3], [2, 6], 4)  # V and every Nᵢ cancel
    Vector([0.25, 0.75])
    """
    likelihoods = [k_i / (N_i * V) for k_i, N_i in zip(k, N)]
    priors = N / sum(N)
    p_x = sum(k) / (sum(N) * V)
    return Vector(p_i * P_i / p_x for p_i, P_i in zip(likelihoods, priors))


@formula
@k_samples_exist
def knn_posterior(x: Point, X: Samples, t: Labels, k: Size) -> Vector:
    """P(Cᵢ|x) = kᵢ / k, where kᵢ of the k samples nearest to x are from Cᵢ

    >>> knn_posterior([0], [[1], [2], [3], [4], [5]], ["b", "a", "b", "b", "a"], 4)
    Vector([0.25, 0.75])
    """
    samples = [(norm(x - x_n), t_n) for x_n, t_n in zip(X, t)]
    nearest = [t_n for _, t_n in sorted(samples, key=lambda sample: sample[0])[:k]]
    counts = [count(t_n == C_i for t_n in nearest) for C_i in classes(t)]
    return Vector(k_i / k for k_i in counts)


@formula
def knn_rule(x: Point, X: Samples, t: Labels, k: Size) -> int:
    """argmaxᵢ kᵢ / k

    >>> knn_rule([0], [[1], [2], [3]], ["a", "b", "b"], 3)  # the index of "b"
    1
    """
    return argmax(knn_posterior(x, X, t, k))


@formula
@provided(lambda p, R: integrate_to_1(p, R), WHOLE_MASS)
def nn_error(p: Densities, priors: Priors, R: Region = REAL_LINE) -> float:
    """P_NN = ∫ (1 − ∑ᵢ P(Cᵢ|x)²) p(x) dx, the error of the rule with k = 1 as N → ∞

    >>> round(nn_error([lambda x: 2 - 2 * x, lambda x: 2 * x], [0.5, 0.5], (0, 1)), 6)
    0.333333
    """

    def integrand(x: float) -> float:
        likelihoods = [p_i(x) for p_i in p]
        p_x = evidence(likelihoods, priors)
        return (1 - sum(P**2 for P in bayes_rule(likelihoods, priors))) * p_x if p_x else 0

    return integral(integrand, R)


@formula
def nn_error_simple_bound(P_star: Probability) -> float:
    """P_NN ≤ 2P⋆ as N → ∞, where P⋆ is the Bayes error

    >>> nn_error_simple_bound(0.125)
    0.25
    """
    return 2 * P_star


@formula
@provided(lambda M: M >= 2, "two classes or more; check M")
@provided(
    lambda P_star, M: round(P_star - (M - 1) / M, 6) <= 0,
    "P⋆ ≤ (M − 1)/M, the error of a guess; give the error, not the accuracy",
)
def nn_error_bound(P_star: Probability, M: Size) -> float:
    """P_NN ≤ P⋆ (2 − M P⋆ / (M − 1)), which is Cover and Hart's sharper bound

    >>> nn_error_bound(0.25, 2)
    0.375
    """
    return P_star * (2 - M * P_star / (M - 1))


@formula
def minkowski_distance(x: Point, y: Point, p: Order) -> float:
    """Lₚ(x, y) = (∑ᵢ |xᵢ − yᵢ|ᵖ)^(1/p), and L∞(x, y) = maxᵢ |xᵢ − yᵢ|

    >>> minkowski_distance([0, 0], [3, 4], 2), minkowski_distance([0, 0], [3, 4], float("inf"))
    (5.0, 4.0)
    """
    if p == INFINITY:
        return max(abs(x_i - y_i) for x_i, y_i in zip(x, y))
    return sum(abs(x_i - y_i) ** p for x_i, y_i in zip(x, y)) ** (1 / p)
