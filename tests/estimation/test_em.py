import math
import statistics
from fractions import Fraction
from functools import partial
from random import Random

import pytest
from pytest import approx

import bayes_ref as br
from tests.problems import carried_error, flat, labelled

X = labelled(1, sizes=(30, 0, 0, 0, 20))[0]
START = br.Mixture(
    [0.4, 0.6], [br.SphericalGaussian([0, 0], 1), br.Gaussian([3, 0], [[2, 1], [1, 2]])]
)


@pytest.mark.parametrize("covariance", ["full", "diagonal", "spherical"])
@pytest.mark.parametrize("seed", range(3))
def test_the_likelihood_never_falls_and_ends_at_the_mixtures(covariance, seed):
    fit = br.estimate_mixture(X, 2, covariance=covariance, seed=seed, restarts=2)
    trace = fit.log_likelihoods
    assert all(b >= a - 1e-11 for a, b in zip(trace, trace[1:]))
    assert trace[-1] == approx(br.log_likelihood(fit.mixture, X), rel=1e-13)
    parameters = {"full": 11, "diagonal": 9, "spherical": 7}[covariance]
    assert fit.bic == approx(-2 * trace[-1] + parameters * math.log(50))


def test_one_step_of_two_coins_in_exact_fractions():
    # The joints are (1/16, 27/64) for two heads and (1/16, 3/64) for none.
    a, b = Fraction(4, 31), Fraction(4, 7)
    with br.precise():
        start = br.Mixture([0.25, 0.75], [br.Binomial(2, 0.5), br.Binomial(2, 0.75)])
        gamma = br.e_step([2, 2, 0], start)
        step = br.em_step([2, 2, 0], start)
        assert step == br.m_step([2, 2, 0], gamma, start)
    got = [gamma[0][0], gamma[2][0], step.weights[0], step.components[0].p]
    assert max(map(carried_error, got, [a, b, (2 * a + b) / 3, 2 * a / (2 * a + b)])) < 1e-55


def test_weights_are_frequencies():
    weighted = br.em_step(X, START, weights=[2, 0, *[1] * 48])
    repeated = br.em_step([X[0], X[0], *X[2:]], START)
    assert flat(br.e_step(X, weighted)) == approx(flat(br.e_step(X, repeated)), rel=1e-11)


def test_running_out_of_steps_is_reported():
    with pytest.warns(br.ConvergenceWarning, match="in 2 steps"):
        fit = br.em(X, START, max_iterations=2)
    assert fit == br.em(X, START, max_iterations=2, tolerance=0)  # which asks for just two
    assert (fit.converged, len(fit.log_likelihoods)) == (False, 3)
    assert fit.mixture == br.em_step(X, br.em_step(X, START))
    with pytest.warns(br.ConvergenceWarning, match="class 'a'"):
        br.fit_mixtures(X, ["a"] * 50, max_iterations=1)
    with pytest.warns(br.ConvergenceWarning, match="in 4 steps") as caught:
        assert not br.estimate_mixture(X, 2, max_iterations=4).converged
    assert caught[0].filename == __file__


def overlapping(seed):
    rng = Random(seed)
    return [[rng.gauss(k % 2, 1), rng.gauss(k % 2, 1 + k % 2)] for k in range(80)]


@pytest.mark.parametrize("covariance", ["full", "diagonal", "spherical"])
@pytest.mark.parametrize("seed", range(2))
def test_extrapolation_ends_where_the_plain_steps_do_but_sooner(covariance, seed):
    rows = overlapping(seed)
    estimate = partial(br.estimate_mixture, rows, 2, covariance=covariance, restarts=1)
    start = estimate(max_iterations=0, tolerance=0).mixture
    plain, quick = br.em(rows, start), estimate()
    trace = quick.log_likelihoods
    assert all(b >= a - 1e-11 for a, b in zip(trace, trace[1:]))
    assert trace[-1] == approx(plain.log_likelihoods[-1], abs=1e-7)
    assert len(trace) < len(plain.log_likelihoods) / 2
    again = br.em_step(rows, quick.mixture)
    assert flat(br.e_step(rows, again)) == approx(flat(br.e_step(rows, quick.mixture)), abs=1e-5)


def test_a_regularized_mixture_is_a_fixed_point_too():
    xs = [x for x, _ in overlapping(0)]
    mixture = br.estimate_mixture(xs, 2, regularization=0.01, restarts=1).mixture
    added = 0.01 * statistics.pvariance(xs)
    for before, after in zip(mixture.components, br.em_step(xs, mixture).components):
        assert after.mean == approx(before.mean, abs=1e-6)
        assert after.covariance[0][0] + added == approx(before.covariance[0][0], abs=1e-6)


def test_extrapolation_rests_at_an_exact_fixed_point():
    fit = br.estimate_mixture([0, 2], 1, tolerance=0)
    assert fit.mixture.components[0].mean == approx([1])


def test_extrapolation_keeps_the_digits_of_precise():
    with br.precise():
        fit = br.estimate_mixture([0, 1, 2, 4, 6, 7, 9], 2, restarts=1, tolerance=1e-50)
        again = br.em_step([0, 1, 2, 4, 6, 7, 9], fit.mixture)
        assert abs(again.weights[0] - fit.mixture.weights[0]) < 1e-24


def test_a_classifier_does_not_stop_on_a_plateau():
    a = [-1.5, -1.2, -0.6, -0.4, 0.0, 0.2, 0.4, 0.6, 0.8, 1.1, 1.2, 1.3, 1.4, 1.8, 2.7, 3.2]
    model = br.fit_mixtures([*a, *range(-3, 5)], ["a"] * 16 + ["b"] * 8)
    assert model.posterior(3.1)["a"] == approx(0.6987, abs=5e-5)


def test_a_family_of_your_own():
    class Poisson:
        def __init__(self, rate):
            self.rate = rate

        def log_pdf(self, k):
            return k * math.log(self.rate) - self.rate - math.lgamma(k + 1)

        @classmethod
        def fit(cls, data, weights):
            return cls(br.mean(data, weights=weights)[0])

    fit = br.em([1, 2, 3, 70, 90], br.Mixture([0.5, 0.5], [Poisson(10), Poisson(30)]))
    assert fit.converged
    assert [*fit.mixture.weights, *(p.rate for p in fit.mixture.components)] == approx(
        [0.6, 0.4, 2, 80]
    )


def test_an_abandoned_start_is_counted_and_regularization_prevents_it():
    data = [0, 1, 2, 3, 10, 11, 12, 13, 24]
    assert 0 < br.estimate_mixture(data, 2, restarts=12).collapsed_starts < 12
    fit = br.estimate_mixture([0, 1, 2, 3, 50], 2, regularization=1e-6)
    least = min(part.covariance[0][0] for part in fit.mixture.components)
    assert least == approx(1e-6 * 377.36)


def test_what_cannot_be_fitted():
    far = br.Mixture([0.5, 0.5], [br.Normal(0, 1), br.Normal(1e3, 1)])
    with pytest.raises(br.CollapsedComponentError, match="component 1 collapsed: no row"):
        br.em([0, 1, 2], far)
    with pytest.raises(br.BayesRefError, match="more than the 2 distinct rows"):
        br.estimate_mixture([0, 0, 1, 1], 3)
    with pytest.raises(br.ImpossiblePointError):
        br.em_step([5], br.Mixture([1], [br.Uniform(0, 1)]))
    with pytest.raises(br.BayesRefError, match="parametric"):
        br.em_step([0, 1], br.Mixture([1], [br.KernelDensity.fit([0, 1])]))
    with pytest.raises(br.BayesRefError, match="column 0: the column is constant"):
        br.estimate_mixture([[0, 0], [0, 1], [0, 5]], 2, regularization=1e-6)


@pytest.mark.parametrize(
    "parts", [(br.Exponential(0.01), br.Exponential(10)), (br.Uniform(-1, 4), br.Uniform(40, 60))]
)
def test_other_families_collapse_too(parts):
    with pytest.raises(br.CollapsedComponentError):
        br.em([0, 1, 2, 3, 50], br.Mixture([0.5, 0.5], parts))
