"""The worked examples from the formulas alone, against the figures that the models must give."""

from fractions import Fraction
from math import comb, inf, log, sqrt

import pytest

from bayes_ref import formulas as f, precise
from tests.lecture import test_worked as worked
from tests.lecture.test_worked import HEADS, close


def bell(mu, sigma2):
    return lambda x: f.gaussian_density_1d(x, mu, sigma2)


def test_disease_test():
    P, error = [Fraction(8, 1000), Fraction(992, 1000)], 0
    for result, joint, evidence, posterior in worked.DISEASE:
        p = [f.bernoulli_likelihood([result], [Fraction(q, 100)]) for q in (98, 3)]
        assert list(map(float, f.bayes_rule(p, P) * f.evidence(p, P))) == close(joint)
        assert float(f.evidence(p, P)) == close(evidence)
        assert list(map(float, f.bayes_rule(p, P))) == close(posterior)
        assert f.two_class_rule(p, P) == 1
        error += f.conditional_error(f.bayes_rule(p, P), 1) * f.evidence(p, P)
    assert error == Fraction(8, 1000)
    exact = f.bayes_rule([Fraction(98, 100), Fraction(3, 100)], P)
    assert exact == [Fraction(49, 235), Fraction(186, 235)]


@pytest.mark.parametrize("aim", worked.THRESHOLDS)
def test_two_gaussian_thresholds(aim):
    expected = worked.THRESHOLDS[aim]
    p, P, loss = [bell(0, 0.5), bell(1, 0.5)], [0.5, 0.5], [[0, 0.5], [1, 0]]
    deciding = loss if aim == "least risk" else f.zero_one_loss(2)
    assert f.likelihood_ratio_threshold(P, deciding) == expected["ratio"]
    x0 = f.two_gaussian_thresholds(P, deciding)
    assert x0 == close(expected["threshold"])
    R = [(-inf, x0), (x0, inf)]
    assert [f.integral(p[0], R[1]), f.integral(p[1], R[0])] == close(expected["misses"])
    assert f.error_probability(*p, *P, *R) == close(expected["error"])
    assert [f.class_risk(p[k], loss[k], R) for k in (0, 1)] == close(expected["class risks"])
    assert f.average_risk(p, P, loss, R) == close(expected["risk"])


def test_prior_from_interval():
    mu_0, sigma2_0 = f.prior_from_interval(5, 9, 0.9)
    assert [mu_0, sigma2_0] == close([7, 1.4784460378727795])
    assert [2 / sqrt(sigma2_0), sqrt(sigma2_0)] == close([1.6448536269514727, 1.2159136638235379])


def coins_after(steps, theta):
    for _ in range(steps):
        theta = f.three_coin_em(HEADS, 4, theta)
    return theta


def with_log_likelihood(theta):
    def p(sequence, theta):
        each = [f.bernoulli_likelihood(sequence, [q] * 4) for q in theta[1:]]
        return f.mixture_density(each, [theta[0], 1 - theta[0]])

    return [*theta, f.log_likelihood([[1] * h + [0] * (4 - h) for h in HEADS], p, theta)]


def test_three_coins():
    start = (0.3, 0.6, 0.8)
    gamma = f.three_coin_e_step(HEADS, 4, start)
    assert list(gamma) == close([0.26557377049180328, 0.49090909090909091] * 2)
    for steps, expected in worked.COIN_STEPS:
        assert with_log_likelihood(coins_after(steps, start)) == close(expected)
    other = with_log_likelihood(coins_after(40, (0.7, 0.6, 0.8)))
    assert other == close([0.75388391523694348, 0.625, 0.625, -10.585011810527713])
    counts = f.log_likelihood(HEADS, lambda h, q: f.region_count_law(h, 4, q), 0.625)
    assert counts - other[-1] == close(worked.LOG_ORDERS) == sum(log(comb(4, h)) for h in HEADS)
    with precise():
        before, after = coins_after(25, start), coins_after(26, start)
        assert float((after[1] - after[2]) / (before[1] - before[2])) == close(4 / 15)


def test_parameter_counts():
    for D, full, naive in worked.COUNTS:
        assert f.parameter_counts(D) == (full, naive)


DUDA = ([3, 6], [[0.5, 0], [0, 2]], [3, -2], [[2, 0], [0, 2]]), (0.5, 0.5)
LOPSIDED = ([0], [[1]], [3], [[4]]), (0.8, 0.2)


def surface(problem):
    (mu_1, Sigma_1, mu_2, Sigma_2), (P_1, P_2) = problem
    return lambda *x: f.decision_surface(
        f.quadratic_expansion(x, mu_1, Sigma_1, P_1), f.quadratic_expansion(x, mu_2, Sigma_2, P_2)
    )


def coefficients(g):
    """Return a, b and c of g(u) = au² + bu + c."""
    return (g(1) + g(-1)) / 2 - g(0), (g(1) - g(-1)) / 2, g(0)


def test_duda_hart_boundary_and_error():
    g = surface(DUDA)
    with precise():
        a1, b1, c = map(float, coefficients(lambda u: g(u, 0)))
        a2, b2, _ = map(float, coefficients(lambda u: g(0, u)))
        cross = float(g(1, 1) - g(1, 0) - g(0, 1) + g(0, 0))
    assert [a1, a2, cross, b1, b2, c] == pytest.approx(
        [-0.75, 0, 0, 4.5, 4, -14.056852819440055], abs=1e-14
    )
    c0, c1, c2 = -c / b2, -b1 / b2, -a1 / b2
    assert [c0, c1, c2] == close([3.5142132048600137, -1.125, 0.1875])
    assert [-c1 / (2 * c2), c0 - c1 * c1 / (4 * c2)] == close([3, 1.8267132048600137])

    def miss(p_x1, p_x2, far):
        """Integrate over x₂ from the parabola outward, and then over half of the symmetric x₁."""

        def beyond(x1):
            return p_x1(x1) * f.integral(p_x2, sorted([c0 + c1 * x1 + c2 * x1**2, far]))

        return 2 * f.integral(beyond, (3, 13))

    # The bodies alone, as converting the arguments of 200,000 calls would take seconds.
    density = f.gaussian_density_1d.__wrapped__
    misses = [
        miss(lambda x: density(x, 3, 0.5), lambda x: density(x, 6, 2), -12),
        miss(lambda x: density(x, 3, 2), lambda x: density(x, -2, 2), 22),
    ]
    assert misses == close([0.0020610617942252968, 0.0020852627681473207], rel=1e-11)
    assert f.evidence(misses, DUDA[1]) == close(worked.BOUNDS[worked.duda_hart]["error"], rel=1e-11)


@pytest.mark.parametrize(
    ("problem", "build"), [(DUDA, worked.duda_hart), (LOPSIDED, worked.unequal_priors)]
)
def test_bounds(problem, build):
    (theta, P), expected = problem, worked.BOUNDS[build]
    assert [f.chernoff_exponent(*theta, beta) for beta in (0.25, 0.5, 0.75)] == close(expected["k"])
    assert f.bhattacharyya_bound(*theta, *P) == close(expected["bhattacharyya"])
    with precise():  # the minimum is flat, so floats would find only 8 digits of β
        bound, beta = f.chernoff_bound(*theta, *P)
        found = [float(value) for value in (bound, beta, f.chernoff_exponent(*theta, beta))]
    assert found == close([expected["chernoff"], expected["best beta"], expected["k there"]])


def test_unequal_priors_thresholds_and_error():
    a, b, c = coefficients(surface(LOPSIDED))
    roots = [(-b + sign * sqrt(b * b - 4 * a * c)) / (2 * a) for sign in (1, -1)]
    assert roots == close([-4.0895270583828138, 2.0895270583828138])
    error = f.bayes_error(bell(0, 1), bell(3, 4), 0.8, 0.2)
    assert error == close(worked.BOUNDS[worked.unequal_priors]["error"], rel=1e-11)
