"""In which precision a formula runs, where its result is rounded, and what may replace it."""

import math
from fractions import Fraction as F

import pytest

from bayes_ref import BayesRefError, formulas as f, precise
from bayes_ref.formulas.calling import in_full_digits, replaced
from bayes_ref.numerics.precision import Precise, is_precise
from tests.problems import carried_error

HALVES = [0.5, 0.5]


def near(value, digits=12):
    return pytest.approx(value, rel=10**-digits, abs=0)


def test_floats_do_not_run_out_inside_a_formula():
    assert f.ball_volume(1, 342) == near(math.pi**171 / math.factorial(170) / 171)
    P = F(0.05)
    exact = math.comb(1000, 300) * P**300 * (1 - P) ** 700
    assert f.region_count_law(300, 1000, 0.05) == float(exact) == near(6.79493e-143, 5)
    assert f.minkowski_distance([0, 0], [0.3, 0.4], 1000) == 0.4
    for s in (1e200, 1e-200):
        g = f.gaussian_discriminant([0, 0], [0, 0], [[s, 0], [0, s]], 1)
        assert g == near(-math.log(math.tau * s))


def test_floats_do_not_cancel_inside_a_formula():
    assert f.sample_variance_from_squares([1e9, 1e9 + 1, 1e9 + 2]) == 2 / 3


def test_a_result_holds_plain_floats():
    pi, mu, Sigma = f.em_m_step([[0.1], [4], [5]], [[0.75, 0.25], HALVES, [0, 1]])
    assert {type(x) for x in [*pi, *mu[0], *Sigma[1][0], f.evidence([1, 2], HALVES)]} == {float}


def test_a_nested_call_is_not_rounded():
    assert f.bayes_rule([5e-324, 5e-324], [0.25, 0.75]) == [0.25, 0.75]
    assert f.ml_gaussian_covariance([2.0**53, 2.0**53 + 2]) == [[1]]  # the mean is no float


def test_a_formula_that_takes_a_function_runs_in_the_callers_precision():
    def p(x, theta):
        return f.gaussian_density_1d(x, theta, 1)

    assert f.likelihood_function([0, 0], p, 0) == near(1 / math.tau)
    assert type(f.plug_in_density(0, lambda x, theta: is_precise() or p(x, theta), 0)) is float
    with precise():
        assert type(f.plug_in_density(0, p, 0)) is Precise


@in_full_digits
def far_posteriors(x, *, means=(0, 1)):
    likelihoods = [f.gaussian_density_1d(x, mu, 1) for mu in means]
    return [(f.bayes_rule(likelihoods, HALVES), None, "label", 3)]


def test_in_full_digits_rounds_once():
    ((P, *others),) = far_posteriors(2.0**29, means=(0, 2.0**-29))  # each density is exp(−1.4e17)
    assert P[0] == near(1 / (1 + math.e)) and type(P[0]) is float
    assert others == [None, "label", 3]
    with precise():
        assert carried_error(sum(far_posteriors(50)[0][0]), 1) < 1e-60


def test_a_replacement_reaches_nested_calls_and_may_call_the_original():
    def unbiased(X):
        return f.ml_gaussian_covariance(X) * len(X) / (len(X) - 1)

    X, t = [0, 2, 1, 4, 7], ["a", "a", "b", "b", "b"]
    with replaced({f.ml_gaussian_covariance: unbiased}):
        assert f.pooled_covariance(X, t) == [[(2 * 2 + 3 * 9) / 5]]
    assert f.pooled_covariance(X, t) == [[4]]
    with pytest.raises(BayesRefError, match="cannot be replaced"):
        replaced({abs: max})


def test_covariances_by_hand():
    X = [[F(1), 0], [3, 1], [2, 5], [0, 0], [2, -4]]
    assert f.ml_gaussian_covariance(X[:3]) == [[F(2, 3), F(1, 3)], [F(1, 3), F(14, 3)]]
    assert f.pooled_covariance(X, [7, 7, 7, 2, 2]) == [[F(4, 5), F(-3, 5)], [F(-3, 5), F(22, 5)]]
