"""Integrals over poles, jumps and many outcomes, which are too slow for the ordinary suite."""

import math
import random

import pytest
from pytest import approx

import bayes_ref as br
from bayes_ref import plots
from bayes_ref.densities.user import as_compatible_densities
from bayes_ref.plots.spans import extent
from tests.analysis.test_error import model
from tests.analysis.test_singular import Power, assert_covers
from tests.estimation.test_bayesian import DATA
from tests.estimation.test_uncertainty import Own


class Steps:
    def __init__(self, edges, masses):
        self.bins = list(zip(edges, edges[1:], masses))

    def log_pdf(self, x):
        return next((math.log(m / (b - a)) for a, b, m in self.bins if a <= x < b), -math.inf)


class Laplace(br.Normal):
    def log_pdf(self, x):
        return -abs(x - self.mean) - math.log(2)


def test_classes_with_poles_at_both_ends():
    # By mpmath: the densities cross once, and the rest is two incomplete beta functions.
    assert_covers(
        br.bayes_error(model("equal", br.Beta(0.1, 0.1), br.Beta(0.1, 0.2))),
        0.4060289340156638,
        1e-5,
    )


@pytest.mark.parametrize("seed", range(4))
def test_your_own_densities_with_poles(seed):
    rng = random.Random(seed)
    c, side = [0, 1, rng.uniform(-9, 9), rng.uniform(-9, 9)][seed], (-1) ** seed
    a, b = rng.uniform(0.05, 0.3), rng.uniform(0.5, 0.9)
    pair = model([0.4, 0.6], Power(c, a, side), Power(c, b, side))
    d = (0.4 * a / (0.6 * b)) ** (1 / (b - a))
    assert_covers(br.bayes_error(pair), 0.4 * (1 - d**a) + 0.6 * d**b, 1e-5)
    halfway = br.assess_rule(pair, lambda x: int(abs(x - c) > 0.5))
    assert_covers(halfway.error, 0.4 * (1 - 0.5**a) + 0.6 * 0.5**b, 1e-5)
    assert_covers(br.bhattacharyya_bound(pair), 2 * math.sqrt(0.24 * a * b) / (a + b), 1e-5)
    exact = 0.4**0.2 * 0.6**0.8 * a**0.2 * b**0.8 / (0.2 * a + 0.8 * b)
    assert_covers(br.chernoff_bound(pair, beta=0.2), exact, 1e-5)


@pytest.mark.parametrize("seed", range(2))
def test_your_own_densities_with_jumps(seed):
    rng = random.Random(seed)
    edges = sorted(rng.uniform(-5, 5) for _ in range(8))
    weights = [[rng.uniform(0.1, 1) for _ in edges[1:]] for _ in range(2)]
    masses = [[w / sum(own) for w in own] for own in weights]
    pair = model([0.4, 0.6], *(Steps(edges, own) for own in masses))
    joints = [(0.4 * p, 0.6 * q) for p, q in zip(*masses)]
    assert_covers(br.bayes_error(pair), sum(map(min, joints)), 1e-9)
    assert_covers(br.bhattacharyya_bound(pair), sum((p * q) ** 0.5 for p, q in joints), 1e-9)
    assert_covers(
        br.nearest_neighbor_error(pair), sum(2 * p * q / (p + q) for p, q in joints), 1e-9
    )


def test_many_trials():
    pair = model("equal", br.Binomial(2**17, 0.5), br.Binomial(2**17, 0.501))
    assert_covers(br.bayes_error(pair), 0.3586612091190676, 1e-10)  # by mpmath
    affinity = math.sqrt(0.3 * 0.5) + math.sqrt(0.7 * 0.5)  # their overlap lies far from both
    far = br.chernoff_exponent(br.Binomial(2**16, 0.3), br.Binomial(2**16, 0.5), 0.5)
    assert far == approx(-(2**16) * math.log(affinity), rel=1e-12)
    rng = random.Random(0)
    zs = [(br.Binomial(10**12, 0.1).sample(rng) - 1e11) / 3e5 for _ in range(1000)]
    assert (sum(zs) / 1000, sum(z * z for z in zs) / 1000) == approx((0, 1), abs=0.15)


def test_a_subclass_is_analysed_by_its_own_formula():
    first, second = Laplace(0, 1e-4), Laplace(4, 1e-4)
    pair = model("equal", first, br.Mixture([1], [second]))
    assert_covers(br.bayes_error(pair), math.exp(-2) / 2, 1e-9)
    assert_covers(br.bhattacharyya_bound(pair), 1.5 * math.exp(-2), 1e-9)
    assert br.entropy(first) == approx(1 + math.log(2), rel=1e-9)
    assert br.log_likelihood(first, [1, 2]) == approx(-3 - math.log(4))
    assert br.ml_estimate(lambda t: Laplace(t, 1), [1, 2, 9], low=0, high=9).value == approx(2)
    assert "P(error) = 0.0677" in plots.plot_classifier(pair).svg
    (shown,) = extent(as_compatible_densities([first])[0], 0)
    assert -20 < shown.low < -5 < 5 < shown.high < 20


def test_the_student_predictive_equals_the_one_by_quadrature():
    m, kappa, psi, nu = 5, 2, 4, 3

    class InverseGamma:
        def log_pdf(self, log_v):  # of ln σ², up to a constant
            return -nu / 2 * log_v - psi / 2 / math.exp(log_v)

    def rows_given_variance(log_v):  # with μ integrated out, the rows are jointly Gaussian
        S = [[math.exp(log_v) * ((i == j) + 1 / kappa) for j in range(5)] for i in range(5)]
        return br.Gaussian([m] * 5, S)

    def next_row(log_v):
        v = math.exp(log_v)
        return br.mean_predictive(br.mean_posterior(DATA, v, br.Normal(m, v / kappa)), v).pdf(4)

    found = br.ParameterPosterior(rows_given_variance, [DATA], InverseGamma(), low=-4, high=12)
    belief = br.NormalInverseWishart([m], [[psi**0.5]], strength=kappa, dof=nu)
    assert belief.update(DATA).predictive().pdf(4) == approx(found.expectation(next_row).value)


@pytest.mark.parametrize("toss", [0, 1])
def test_what_has_no_finite_integral_is_refused(toss):
    haldane = Own(lambda t: -math.log(t) - math.log1p(-t))
    with pytest.raises(br.BayesRefError, match="no finite integral"):
        br.ParameterPosterior(br.Bernoulli, [toss], haldane, low=0, high=1)
    flat = br.ParameterPosterior(br.Bernoulli, [toss], br.Uniform(0, 1), low=0, high=1)
    with pytest.raises(br.BayesRefError, match="no mean"):
        flat.expectation(lambda t: 1 / abs(t - toss))
