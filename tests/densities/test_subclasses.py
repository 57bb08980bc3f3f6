"""A subclass that overrides ``log_pdf`` is obeyed, and nothing of its parent's formula is used."""

import math
import random
from dataclasses import dataclass

import pytest
from pytest import approx

import bayes_ref as br


class Laplace(br.Normal):
    def log_pdf(self, x):
        return -abs(x - self.mean) - math.log(2)


class Shifted(br.Normal):
    def log_pdf(self, x):
        return super().log_pdf(x - 1)


WRAPPINGS = {
    "alone": lambda p: p,
    "mixture": lambda p: br.Mixture([1], [p]),
    "product": lambda p: br.Independent([p]),
    "both": lambda p: br.Mixture([1], [br.Independent([p])]),
}


@pytest.mark.parametrize("wrap", WRAPPINGS.values(), ids=WRAPPINGS)
def test_classifiers_and_likelihoods(wrap):
    model = br.BayesClassifier("equal", {k: wrap(Laplace(k, 1)) for k in (0, 1)})
    for x in (5, 1e6):
        assert model.posterior(x)[0] == approx(1 / (1 + math.e))
    assert model.explain(5).log_likelihood[0] == approx(-5 - math.log(2))
    assert br.log_likelihood(wrap(Laplace(0, 1)), [1, -2]) == approx(-3 - 2 * math.log(2))
    with pytest.raises(br.BayesRefError, match="linear"):
        br.linear_discriminants(model)


def test_one_that_calls_its_parent_survives_a_second_run_in_more_digits():
    model = br.BayesClassifier([0.25, 0.75], {"a": Shifted(0, 1), "b": br.Normal(1, 1)})
    assert model.posterior(31)["a"] == approx(0.25)


def test_fits_keep_the_subclass():
    assert Laplace.fit([1, 3]).log_pdf(5) == approx(-3 - math.log(2))
    assert br.fit_classifier([-1, 1, 0, 2], [0, 0, 1, 1], Laplace).posterior(5)[0] == approx(
        1 / (1 + math.e)
    )
    step = br.em_step([0, 1, 8, 9], br.Mixture([0.5, 0.5], [Laplace(0, 1), Laplace(9, 1)]))
    assert [type(p) for p in step.components] == [Laplace, Laplace]


def test_the_parents_sampler_is_not_taken_for_its_own():
    with pytest.raises(br.BayesRefError, match="its own method sample"):
        br.Mixture([1], [Laplace(0, 1)]).sample(random.Random(0))


def test_a_users_density_beside_ours_still_gets_integers():
    class Poisson:
        def log_pdf(self, k):
            return -1 - math.log(math.factorial(k))

    model = br.BayesClassifier("equal", {"a": Poisson(), "b": br.Binomial(2, 0.5)})
    assert model.posterior(2)["a"] == approx(2 / (2 + math.e))


def test_families_that_read_a_column_differently_can_be_compared():
    model = br.BayesClassifier("equal", {"a": br.Bernoulli(0.5), "b": br.Binomial(2, 0.5)})
    assert [model.posterior(k)["a"] for k in range(3)] == approx([2 / 3, 1 / 2, 0])


def test_sample_takes_any_source_of_uniform_numbers():
    class Source:
        def random(self):
            return 0.25

    assert br.Uniform(0, 8).sample(Source()) == 2
    assert br.Exponential(2).sample(Source()) == approx(-2 * math.log(0.75))
    with pytest.raises(br.BayesRefError, match=r"random\.Random"):
        br.Normal(0, 1).sample(0)


def test_a_covariance_that_float32_left_unsymmetric_is_accepted():
    p = br.Gaussian([0, 0], [[0.02, -0.012672673], [-0.012672677, 0.03]])
    assert p.covariance[0][1] == approx(-0.012672675, rel=1e-12)


def test_a_subclass_may_have_a_constructor_of_its_own():
    @dataclass(frozen=True)
    class Named(br.SphericalGaussian):
        name: str = ""

        def __post_init__(self):
            self.set_fields()

    # ‖x − μ‖² = 1 and σ² = 2, in two dimensions.
    assert Named((0.0, 1.0), 2.0, "a").pdf([0, 0]) == approx(math.exp(-1 / 4) / (4 * math.pi))
