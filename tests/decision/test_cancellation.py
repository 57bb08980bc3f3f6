"""A large term that classes share must not cost the digits of their differences."""

import math
import pickle

import pytest
from pytest import approx

import bayes_ref as br
from bayes_ref.densities.joints import LogJoints
from bayes_ref.fits.names import MODELS
from tests.problems import SENTINEL, problem

# By hand from the first column alone: a has mean 4/3, b has 17/3, and the ridge is 1e-6 × 6660/81.
RIDGE = 1e-6 * 6660 / 81
V_A, V_B = 14 / 9 + RIDGE, 26 / 9 + RIDGE
LOG_ODDS = (13 / 6) ** 2 / 2 * (1 / V_A - 1 / V_B) - math.log(V_B / V_A) / 2


@pytest.mark.parametrize("far", [0, -999999, -1e30, -1e100, -1e300])
@pytest.mark.parametrize("fit", [br.fit_gaussian_nb, br.fit_qda])
def test_a_far_column_that_two_classes_share_changes_nothing(fit, far):
    model = fit(*SENTINEL, regularization=1e-6)
    expected = 1 / (1 + math.exp(-LOG_ODDS))
    assert expected == approx(0.5955276727, abs=1e-10)
    assert model.posterior([3.5, far])["b"] == approx(expected, rel=1e-13)
    assert model.explain([3.5, far]).posterior == model.posterior([3.5, far])
    assert model.decide([3.5, far]) == "b"


@pytest.mark.parametrize("far", [-999999, -1e100])
@pytest.mark.parametrize(
    ("fit", "options"),
    [
        (br.fit_parzen, {"regularization": 1e-6}),
        (br.fit_mixtures, {"regularization": 1e-6, "components": 1}),
        (br.fit_knn, {"k": 3}),
    ],
)
def test_the_same_for_models_that_keep_rows_or_components(fit, options, far):
    model = fit(*SENTINEL, **options)
    assert model.posterior([3.6, far]) == approx(model.posterior([3.6, 0]), rel=1e-13)


def test_responsibilities_keep_their_digits_too():
    parts = [br.Gaussian([mu, 0], [[v, 0], [0, 1]]) for mu, v in ((0, 1), (1, 4))]
    odds = (0.3 / 0.7) * 2 * math.exp(-2 + 1 / 8)
    assert br.e_step([[2, 1e20]], br.Mixture([0.3, 0.7], parts))[0][0] == approx(odds / (1 + odds))


@pytest.mark.parametrize("inside", [False, True])
def test_the_digits_grow_with_the_query(inside):
    with br.precise(inside):
        linear = {"a": br.Normal(0, 1), "b": br.Normal(1e-70, 1)}
        wrapped = {label: br.Mixture([1], [p]) for label, p in linear.items()}
        for densities in (linear, wrapped):
            found = br.BayesClassifier("equal", densities).posterior(1e70)["a"]
            assert float(found) == approx(1 / (1 + math.e), rel=1e-14)


def test_a_clear_winner_and_a_wide_table_need_no_more_digits(monkeypatch):
    def refuse(*_):
        raise AssertionError("ran again in more digits")

    monkeypatch.setattr(LogJoints, "_in_more_digits", refuse)
    parts = {k: br.Independent([br.Normal(k / 100, 1 + k / 100)] * 1000) for k in (0, 1)}
    assert 0.1 < br.BayesClassifier("equal", parts).posterior([1.0, -1.0] * 500)[0] < 0.9
    unequal = br.BayesClassifier("equal", {1: br.Normal(0, 1), 2: br.Normal(0, 4)})
    assert unequal.decide(1e100) == 2
    with pytest.raises(AssertionError, match="more digits"):
        unequal.decide(1e200)


def test_one_row_that_outweighs_the_rest():
    X = [1000004.1, 1000005.1, 1000008, 1000010]
    for fit in (br.fit_gaussian_nb, br.fit_qda):
        model = fit(X, list("aabb"), weights=[1e15, 1, 1, 1])
        assert model.log_posterior(1000004)["a"] == approx(-4999999997608.188, rel=1e-13)


def test_huge_parameters():
    assert br.StudentT([0], [[1]], 1e100).log_pdf(1) == approx(-0.5 - math.log(math.tau) / 2)
    # At the mode, each is a normal density of variance npq or 1/(8a).
    n = 2**300
    assert br.Binomial(n, 0.5).log_pdf(n // 2) == approx(-math.log(math.tau * n / 4) / 2)
    assert br.Multinomial([0.5, 0.5]).log_pdf([n / 2, n / 2]) == approx(
        -math.log(math.tau * n / 4) / 2
    )
    assert br.Beta(1e100, 1e100).log_pdf(0.5) == approx(-math.log(math.tau / 8e100) / 2)
    assert br.Binomial(n, 1 / n).log_pdf(0) == approx(-1)


def test_a_huge_loss_still_picks_the_likelier_class():
    loss = [[-1e308, 1e308], [1e308, -1e308]]
    model = br.BayesClassifier("equal", {1: br.Normal(0, 1), 2: br.Normal(1, 1)}, loss)
    assert model.predict([0.4, 0.6]) == [1, 2]


@pytest.mark.parametrize("name", MODELS)
def test_a_pickle_holds_no_cache(name):
    fit, X, y = problem(name)
    model = fit(X, y)
    fresh = pickle.dumps(model)
    answers = [model.explain(x).posterior for x in X[:3]]
    assert len(pickle.dumps(model)) == len(fresh)
    assert [pickle.loads(pickle.dumps(model)).posterior(x) for x in X[:3]] == answers
