"""The steps of the slides' derivations agree with where they start and where they end."""

from fractions import Fraction as F
from math import exp, log
from random import Random

import pytest

from bayes_ref import formulas as f, precise

X = [[F(1, 2), 3], [2, F(-1, 3)], [4, 5], [-1, F(7, 2)]]
XS, SIGMA = [row[0] for row in X], [[3, 1], [1, 2]]
TOSSES = [1, 1, 0, 1, 0]


def coin(x, theta):
    return theta if x else 1 - theta


def slope(x, theta):
    return 1 if x else -1


def derivative(function, at):
    with precise():
        step = F(1, 10**20)
        return float((function(at + step) - function(at - step)) / (2 * step))


def test_each_gradient_vanishes_at_its_estimate():
    assert f.log_likelihood_gradient(TOSSES, coin, slope, F(3, 5)) == 0
    assert f.gaussian_mean_gradient(X, f.ml_gaussian_mean(X), SIGMA) == [0, 0]
    assert f.variance_gradient(XS, 1, f.ml_variance_known_mean(XS, 1)) == 0
    assert f.map_gaussian_gradient(X, f.map_gaussian_mean(X, 2, [1, 0], 3), 2, [1, 0], 3) == [0, 0]
    # With the prior 2θ the posterior is θ⁴(1 − θ)², which peaks at 2/3.
    assert f.map_gradient(TOSSES, coin, slope, lambda t: 2 * t, lambda t: 2, F(2, 3)) == 0
    assert f.map_estimate(TOSSES, coin, lambda t: 2 * t, (0, 1)) == pytest.approx(2 / 3)


def test_each_gradient_is_the_slope_of_its_function():
    at = F(3, 10)

    def log_posterior(mu):
        prior = f.gaussian_log_likelihood([[1, mu]], [1, 0], [[3, 0], [0, 3]])
        return f.gaussian_log_likelihood(X, [1, mu], [[2, 0], [0, 2]]) + prior

    pairs = [
        (
            f.log_likelihood_gradient(TOSSES, coin, slope, at),
            lambda t: f.log_likelihood(TOSSES, coin, t),
        ),
        (
            f.gaussian_mean_gradient(X, [1, at], SIGMA)[1],
            lambda mu: f.gaussian_log_likelihood(X, [1, mu], SIGMA),
        ),
        (f.variance_gradient(XS, 1, at), lambda v: f.variance_log_likelihood(XS, 1, v)),
        (f.map_gaussian_gradient(X, [1, at], 2, [1, 0], 3)[1], log_posterior),
        (
            f.map_gradient(TOSSES, coin, slope, lambda t: 2 * t, lambda t: 2, at),
            lambda t: 2 * t**4 * (1 - t) ** 2,
        ),
    ]
    for gradient, function in pairs:
        assert gradient == pytest.approx(derivative(function, at), rel=1e-14)


def test_two_forms_of_one_quantity_agree():
    assert f.likelihood_function(TOSSES, coin, F(1, 3)) == pytest.approx(4 / 243)
    assert log(4 / 243) == pytest.approx(f.log_likelihood(TOSSES, coin, F(1, 3)))
    assert f.variance_log_likelihood(XS, 1, 3) == pytest.approx(f.gaussian_log_likelihood(XS, 1, 3))
    assert f.sample_variance_from_squares(XS) == f.sample_variance(XS) == F(219, 64)
    assert f.knn_bayes_rule([1, 0, 4], [7, 2, 11], F(5, 3)) == [F(1, 5), 0, F(4, 5)]
    assert exp(f.log_discriminant(0.3, 0.2)) == pytest.approx(f.joint_discriminant(0.3, 0.2))
    assert f.minimum_distance_discriminant([1, 2], [0, 0], SIGMA) == pytest.approx(-1)
    assert f.nn_error_bound(0.1, 3) < f.nn_error_simple_bound(0.1) == 0.2
    mean = sum(k * f.region_count_law(k, 7, F(2, 9)) for k in range(8))
    assert f.expected_region_count(7, F(2, 9)) == mean
    _, (mu,), (Sigma,) = f.mixture_complete_data_ml(X, [[1]] * 4)
    assert f.mean_and_covariance(X, [F(1, 4)] * 4) == (mu, Sigma)


@pytest.mark.parametrize("seed", range(20))
def test_two_forms_of_one_rule_decide_alike(seed):
    rng = Random(seed)
    table = [[rng.random() for _ in range(4)] for _ in range(3)]
    priors, products = [0.5, 0.3, 0.2], [a * b * c * d for a, b, c, d in table]
    decision = max(range(3), key=lambda k: priors[k] * products[k])
    assert f.naive_bayes_rule(table, priors) == f.naive_bayes_log_rule(table, priors) == decision
    two = table[0][:2], [0.7, 0.3], [table[1][:2], table[2][:2]]
    assert f.two_class_risk_rule(*two) == f.minimum_risk_rule(*two)
    g = map(f.log_discriminant, *two[:2])
    assert f.single_discriminant_rule(*g) == f.two_class_rule(*two[:2])
