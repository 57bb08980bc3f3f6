"""SciPy's distributions as densities, against closed forms and SciPy's own sums."""

import math
import pickle

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import bayes_ref as br
from bayes_ref import plots


def pair(p, q):
    return br.BayesClassifier([0.4, 0.6], {1: br.as_density(p), 2: br.as_density(q)})


@pytest.mark.parametrize(
    ("p", "q", "crossing"),
    [
        (stats.expon(), stats.gamma(2), 2 / 3),
        (stats.norm(1e6, 1e-2), stats.norm(1e6 + 1e-2, 1e-2), 1e6 + 1e-2 * (0.5 + math.log(2 / 3))),
        (stats.Normal(), stats.Normal(mu=1, sigma=1), 0.5 + math.log(2 / 3)),
        (stats.beta(0.5, 1), stats.uniform(), 1 / 9),
    ],
)
def test_continuous(p, q, crossing):
    model = pair(p, q)
    expected = 0.4 * (1 - p.cdf(crossing)) + 0.6 * q.cdf(crossing)
    assert br.bayes_error(model).value == approx(expected, rel=1e-7)
    assert "<path" in plots.plot_classifier(model).svg
    assert stats.kstest([x for (x,) in model.with_priors([1, 0]).sample(200)[0]], p.cdf)[1] > 0.01


@pytest.mark.parametrize(
    ("p", "q"),
    [
        (stats.poisson(2), stats.poisson(5)),
        (stats.geom(0.3), stats.randint(2, 9)),
        (stats.Binomial(n=10, p=0.3), stats.skellam(6, 2)),
        (stats.poisson(2, loc=0.5), stats.rv_discrete(values=([0, 3, 90], [0.2, 0.3, 0.5]))(0.5)),
    ],
)
def test_discrete(p, q):
    model, xs = pair(p, q), np.arange(-50, 200) + p.median() % 1
    expected = np.minimum(0.4 * p.pmf(xs), 0.6 * q.pmf(xs)).sum()
    assert br.bayes_error(model).value == approx(expected, rel=1e-10)
    assert "<svg" in plots.plot_classifier(model).svg
    assert len(model.predict(model.sample(20)[0])) == 20


def test_a_tail_too_long_to_list_is_sampled():
    p, q, ks = stats.zipf(3), stats.zipf(4), np.arange(1, 10**4)
    found = br.bayes_error(pair(p, q), samples=300)
    expected = np.minimum(0.4 * p.pmf(ks), 0.6 * q.pmf(ks)).sum()
    assert found.value == approx(expected, abs=4 * found.uncertainty + 1e-9)


def test_several_features():
    Sigma = [[2, 1], [1, 3]]
    model = pair(stats.multivariate_normal([0, 0], Sigma), stats.multivariate_t([1, 2], Sigma, 4))
    own = {1: br.Gaussian([0, 0], Sigma), 2: br.StudentT([1, 2], np.linalg.cholesky(Sigma), 4)}
    expected = br.BayesClassifier([0.4, 0.6], own)
    for x in pickle.loads(pickle.dumps(model)).sample(5)[0]:
        assert model.posterior(x) == approx(expected.posterior(x))


@pytest.mark.parametrize("p", [stats.gamma, stats.norm(0, -1), stats.norm([0, 1], 1)])
def test_a_distribution_without_valid_parameters_is_refused(p):
    with pytest.raises(br.BayesRefError, match="freeze it"):
        br.as_density(p)
