"""Code that follows a misprint of the slides is told which one."""

import math

import pytest

from bayes_ref import formulas as f, oracle
from bayes_ref.formulas import Matrix, Vector, det

ln = math.log


def plane(x, mu, sigma2, P):
    squares = sum(v * v for v in x) - sum(a * b for a, b in zip(x, mu)) + sum(v * v for v in mu)
    return -squares / (2 * sigma2) - ln(2 * math.pi * sigma2) + ln(P)


def bits(weight, constant):
    return lambda q, P: ([weight(q_j, q) for q_j in q], ln(P) + constant(q))


def absent(q):
    return sum(ln(1 - q_j) for q_j in q)


def inner_products(X, gamma):
    pi, mu, Sigma = f.em_m_step(X, gamma)
    return pi, mu, [sum(row[j] for j, row in enumerate(S)) for S in Sigma]


def hard_step(X, gamma):
    return f.em_m_step(X, [[float(g == max(row)) for g in row] for row in gamma])


def weighted_by_bias(mu, sigma2, P):
    return Vector(mu) / sigma2, -(Vector(mu) @ mu) / sigma2 + ln(P)


def smoothed_priors(t):
    return [(t.count(c) + 1) / (len(t) + len(set(t))) for c in sorted(set(t))]


MISPRINTED = [
    (
        1,
        "gaussian_density",
        lambda x, m, S: f.gaussian_density(x, m, S) / det(S) ** ((len(x) - 1) / 2),
    ),
    (
        2,
        "quadratic_expansion",
        lambda x, m, S, P: f.gaussian_discriminant(x, m, S, P) - (len(x) - 1) * ln(det(S)) / 2,
    ),
    (3, "spherical_2d_expansion", plane),
    (
        4,
        "gaussian_discriminant",
        lambda x, *a: f.gaussian_discriminant(x, *a) + (len(x) - 1) * ln(2 * math.pi) / 2,
    ),
    (5, "decision_surface", lambda g_i, g_j: g_i + g_j),
    (6, "mahalanobis_distance", lambda x, m, S: (Vector(x) - m) @ f.inverse(S) @ (Vector(x) - m)),
    (7, "bernoulli_discriminant", bits(lambda q_j, q: absent(q) + ln(q_j), absent)),
    (8, "bernoulli_discriminant", bits(lambda q_j, q: ln(q_j / (1 - q_j)), lambda q: -absent(q))),
    (
        9,
        "gaussian_log_likelihood",
        lambda X, m, S: f.gaussian_log_likelihood(X, m, S) - len(X) * (len(m) - 1) * ln(det(S)) / 2,
    ),
    (10, "em_m_step", hard_step),
    (11, "em_m_step", inner_products),
    (11, "mixture_complete_data_ml", inner_products),
    (12, "naive_estimator", lambda x, xs, h: sum(abs(x - v) <= h / 2 for v in xs) / (len(xs) * h)),
    (13, "window_count", lambda x, X, h: sum(f.gaussian_kernel((Vector(x) - v) / h) for v in X)),
    (
        14,
        "parzen_classifier",
        lambda x, S, P, h, w: f.parzen_classifier(x, S, [1 / len(P)] * len(P), h, w),
    ),
    (17, "mixture_sampling_priors", smoothed_priors),
    (19, "chernoff_exponent", lambda *a: f.chernoff_exponent(*a[:4], 1 - a[4])),
    (21, "zero_one_loss", lambda M: Matrix([[1] * M] * M)),
    (23, "mahalanobis_classifier", lambda x, mu, S: f.euclidean_classifier(x, mu)),
    (27, "two_class_rule", lambda p, P: 0 if p[0] * P[0] <= p[1] * P[1] else 1),
    (28, "map_gaussian_mean", lambda X, s, m, s0: f.map_gaussian_mean(X, math.sqrt(s), m, s0)),
    (29, "map_gaussian_mean", lambda X, s, m, s0: f.map_gaussian_mean(X, s, m, s0 / len(X))),
    (30, "log_discriminant", lambda p, P: p * P),
    (32, "spherical_discriminant", weighted_by_bias),
]


@pytest.mark.parametrize(
    ("number", "name", "mine"), MISPRINTED, ids=lambda v: v if type(v) is int else ""
)
def test_a_misprint_is_named(number, name, mine):
    report = oracle.check(name, mine, hard=False, large=False)
    assert report.verdict == "wrong"
    assert (
        f"E{number}" in report.findings[0].explanation.replace(")", " ").replace(";", " ").split()
    )


@pytest.mark.slow
def test_a_bound_without_its_priors_is_named():
    def mine(mu_1, S_1, mu_2, S_2, P_1, P_2):
        bound, beta = f.chernoff_bound(mu_1, S_1, mu_2, S_2, 0.5, 0.5)
        return 2 * bound, beta

    report = oracle.compare("chernoff-bound", mine, [0], [[1]], [3], [[4]], 0.8, 0.2)
    assert "E20" in report.findings[0].explanation
