import math
from random import Random

import pytest
from pytest import approx

import bayes_ref as br
from bayes_ref import plots


def pair(p, q, priors="equal"):
    return br.BayesClassifier(priors, {1: p, 2: q})


def test_a_function_in_a_classifier_in_analysis_and_in_a_plot():
    rising = br.as_density(lambda x: 2 * x if 0 <= x <= 1 else 0)
    model = pair(rising, br.Uniform(0, 1), [0.6, 0.4])
    assert model.posterior(0.5)[1] == approx(0.6)
    assert br.bayes_error(model).value == approx(0.6 / 9 + 0.4 * 2 / 3)  # they cross at 1/3
    assert "<path" in plots.plot_classifier(model).svg


def test_a_logarithm_lasts_far_from_the_data():
    p, q = (br.as_density(lambda x, m=m: -abs(x - m) - math.log(2), log=True) for m in (0, 1))
    assert pair(p, q).posterior(5000)[1] == approx(1 / (1 + math.e))


def test_outcomes_come_as_they_were_listed():
    fair = br.as_density(lambda k: math.comb(2, k) / 4, outcomes=range(3))
    assert [fair.pdf(x) for x in (1.0, 0.5, -1)] == [0.5, 0, 0]
    model = pair(fair, br.Binomial(2, 0.9))
    assert br.bayes_error(model).value == approx((0.01 + 0.18 + 0.25) / 2)
    assert {x for (x,) in model.sample(50)[0]} == {0, 1, 2}
    assert "<svg" in plots.plot_classifier(model).svg
    sky = br.as_density({"sun": 0.75, "rain": 0.25}.get, outcomes={"sun", "rain"})
    assert sky.pdf("sun") == approx(0.75)


def test_several_features():
    square = br.as_density(
        lambda x: 0 <= min(x) <= max(x) <= 1,
        dimension=2,
        sample=lambda rng: (rng.random(), rng.random()),
    )
    error = br.bayes_error(pair(square, br.Independent([br.Uniform(0, 2)] * 2)), samples=500)
    assert error.value == approx(1 / 8, abs=4 * error.uncertainty)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: br.as_density(lambda x: -1).pdf(0), "at least 0"),
        (lambda: br.as_density(lambda x: math.nan).pdf(0), "finite"),
        (lambda: br.as_density(lambda x, y: 1), "function of"),
        (lambda: br.as_density(abs).sample(Random(0)), "sample="),
        (lambda: br.as_density(abs, outcomes=[]), "outcomes must"),
        (lambda: pair(abs, abs), "as_density"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(br.BayesRefError, match=message):
        call()
