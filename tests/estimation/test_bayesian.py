import pickle
import random
from fractions import Fraction

import pytest
from pytest import approx

import bayes_ref as br
from tests.problems import carried_error

DATA = [6.1, 8.4, 7.7, 9.0, 5.5]


def covers(estimate, truth, limit):
    return abs(estimate.value - truth) <= estimate.uncertainty < limit


def test_numerical_ml_and_map_match_the_closed_forms():
    assert covers(br.ml_estimate(br.Exponential, DATA, low=0.1, high=99), 7.34, 1e-4)
    assert covers(br.ml_estimate(lambda b: br.Uniform(0, b), DATA, low=1, high=20), 9, 1e-9)
    found = br.map_estimate(lambda mu: br.Normal(mu, 2), DATA, br.Normal(3, 0.5), low=-9, high=20)
    assert covers(found, (3 + 36.7 / 4) / 2.25, 1e-4)
    assert br.map_mean(DATA, 2, br.Normal(3, 0.5)) == approx([(3 + 36.7 / 4) / 2.25])
    assert br.map_mean([(1, 2), (3, 8)], 1, br.SphericalGaussian([2, -1], 1)) == approx([2, 3])


def test_batches_give_the_same_posterior_as_all_at_once():
    with br.precise():
        belief = br.Normal(1, 3)
        for batch in ([2], [], [4, 9]):
            belief = br.mean_posterior(batch, 2, belief)
    assert carried_error(belief.mean, Fraction(47, 11)) < 1e-60
    assert carried_error(belief.variance, Fraction(6, 11)) < 1e-60


@pytest.mark.parametrize("variance", [2, 1e-8])
def test_the_gaussian_posterior_equals_the_one_by_quadrature(variance):
    prior, data = br.Normal(3, 0.5), [7 + (x - 7) * variance**0.5 for x in DATA]
    exact = br.mean_posterior(data, variance, prior)
    found = br.ParameterPosterior(lambda mu: br.Normal(mu, variance), data, prior, low=-99, high=99)
    x = exact.mean + exact.variance**0.5
    assert found.pdf(x) == approx(exact.pdf(x), rel=1e-9)
    assert found.predictive(x).value == approx(br.mean_predictive(exact, variance).pdf(x), rel=1e-9)
    assert covers(found.expectation(lambda mu: mu), exact.mean, 1e-8)


def test_the_beta_and_dirichlet_posteriors_equal_the_one_by_quadrature():
    tosses = [1, 0, 1, 1, 1]
    found = br.ParameterPosterior(br.Bernoulli, tosses, br.Beta(2, 3), low=0, high=1)
    beta, dirichlet = br.Beta(2, 3).update(tosses), br.Dirichlet({1: 2, 0: 3}).update(tosses)
    assert beta == br.Beta(6, 4)
    assert [beta.pdf(0.3), dirichlet.pdf([0.7, 0.3])] == approx([found.pdf(0.3)] * 2, rel=1e-11)
    assert covers(found.predictive(1), 0.6, 1e-10)


def test_smoothing_is_the_posterior_mean_and_the_map_estimate():
    data, expected = list("aaab"), {"a": 3.5 / 5.5, "b": 1.5 / 5.5, "c": 0.5 / 5.5}
    found = [
        br.Categorical.fit(data, smoothing=0.5, categories=list("abc")),
        br.Dirichlet(dict.fromkeys("abc", 0.5)).update(data).predictive(),
        br.Dirichlet(dict.fromkeys("abc", 1.5)).update(data).mode(),
    ]
    assert [dict(density.probabilities) for density in found] == [approx(expected)] * 3
    assert br.Beta(3, 3).update([1, 1, 0]).mode().p == approx(4 / 7)


def test_wishart_updates_do_not_depend_on_the_batches():
    rng = random.Random(0)
    rows = [[rng.gauss(j, 1) for j in range(3)] for _ in range(5)]
    prior = br.NormalInverseWishart(
        [0, 0, 1], [[1, 0, 0], [0.5, 1, 0], [0, 1, 2]], strength=0.5, dof=4
    )
    whole, stepwise = prior.update(rows), prior.update(rows[:1]).update(rows[1:])
    assert stepwise.predictive().pdf([1, 2, 3]) == approx(whole.predictive().pdf([1, 2, 3]))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: br.prior_from_interval(9, 5, 0.9), "below high"),
        (lambda: br.prior_from_interval(5, 9, 90), "between 0 and 1"),
        (lambda: br.mean_posterior(DATA, 1, br.Uniform(0, 1)), "must be a Normal"),
        (lambda: br.ml_estimate(lambda b: br.Uniform(0, b), DATA, low=1, high=2), "possible"),
        (lambda: br.Beta(1, 1).mode(), "single mode"),
        (lambda: br.Dirichlet({"a": 1}).update(["b"]), "not among"),
        (lambda: br.NormalInverseWishart([0, 0], [[1, 0], [0, 1]], strength=1, dof=1), "dof"),
    ],
)
def test_bad_parameters(call, words):
    with pytest.raises(br.BayesRefError, match=words):
        call()


def test_two_peaks_a_cut_off_prior_and_a_step():
    def squared(t):
        return br.Normal(t * t, 1e-4)

    twin = br.ParameterPosterior(squared, [9], br.Uniform(-10, 10), low=-10, high=10)
    assert covers(twin.expectation(lambda t: t), 0, 1e-9)
    cut = br.ParameterPosterior(br.Bernoulli, [1], br.Uniform(0.2501, 0.7), low=0, high=1)
    mean = 2 / 3 * (0.7**3 - 0.2501**3) / (0.7**2 - 0.2501**2)
    assert covers(cut.predictive(1), mean, 1e-11)
    above = cut.expectation(lambda t: t > 0.5001, jumps=[0.5001])
    assert covers(above, (0.7**2 - 0.5001**2) / (0.7**2 - 0.2501**2), 1e-11)
    assert pickle.loads(pickle.dumps(cut)).pdf(0.5) == cut.pdf(0.5)


@pytest.mark.parametrize(("tosses", "next_head"), [([1, 1, 0], 2.5 / 4), ([1, 1], 2.5 / 3)])
def test_a_prior_that_is_infinite_at_its_ends(tosses, next_head):
    found = br.ParameterPosterior(br.Bernoulli, tosses, br.Beta(0.5, 0.5), low=0, high=1)
    assert covers(found.predictive(1), next_head, 1e-6)


def test_a_family_need_not_exist_at_an_end_of_the_range():
    assert covers(br.ml_estimate(br.Exponential, DATA, low=0, high=99), 7.34, 1e-4)
    with pytest.raises(br.BayesRefError, match=r"narrow \[low, high\]"):
        br.ml_estimate(br.Exponential, DATA, low=-5, high=99)
    with pytest.raises(br.BayesRefError, match=r"function of \(θ\)"):
        br.ml_estimate(br.Normal, DATA, low=0, high=99)


def test_the_posterior_of_a_mean_with_full_covariances():
    # Σ₀⁻¹ + 2Σ⁻¹ = diag(1, ½) + [[2, −2], [−2, 4]], and 2Σ⁻¹x̄ + Σ₀⁻¹μ₀ = (−2, 8) + (1, 0).
    prior, Sigma = br.Gaussian([1, 0], [[1, 0], [0, 2]]), [[2, 1], [1, 1]]
    rows = [[1, 2], [3, 4]]
    found = br.mean_posterior(rows, Sigma, prior)
    assert found.mean == (23 / 19, 44 / 19) == br.map_mean(rows, Sigma, prior)
    assert found.covariance == ((9 / 19, 4 / 19), (4 / 19, 6 / 19))
    assert br.mean_posterior([[2, 3]], Sigma, prior, weights=[2]) == found
    stepwise = br.mean_posterior(rows[1:], Sigma, br.mean_posterior(rows[:1], Sigma, prior))
    assert stepwise.mean == approx(found.mean, rel=1e-14)
    assert br.mean_predictive(found, Sigma).covariance[0] == approx((47 / 19, 23 / 19))
    assert br.mean_posterior([], Sigma, prior) == prior
    vague = br.mean_posterior(rows, Sigma, br.SphericalGaussian([0, 0], 1e300))
    assert vague == br.Gaussian([2, 3], [[1, 0.5], [0.5, 0.5]])
    assert br.mean_posterior(rows, 2, prior).covariance == ((0.5, 0), (0, 2 / 3))
    with pytest.raises(br.BayesRefError, match="in the covariance"):
        br.mean_posterior(rows, [[1]], prior)
