import math

import pytest
from pytest import approx

import bayes_ref as br
from bayes_ref.lecture.iris import load_iris

X, Y = (column[20::2] for column in load_iris())
NAMES = ["a", "b", "c", "d"]


@pytest.mark.parametrize(
    ("fit", "options"),
    [
        (br.fit_qda, {}),
        (br.fit_lda, {}),
        (br.fit_gaussian_nb, {}),
        (br.fit_categorical_nb, {}),
        (br.fit_mixtures, {"components": 1}),
        (br.fit_parzen, {"bandwidth": 0.4}),
        (br.fit_histogram, {"width": 2}),
    ],
)
def test_the_marginal_is_the_fit_to_those_columns(fit, options):
    rows = [[round(10 * v) if fit is br.fit_categorical_nb else v for v in x] for x in X]
    fewer = [[x[3], x[1]] for x in rows]
    model = fit(rows, Y, feature_names=NAMES, **options).marginal(["d", 1])
    assert model.feature_names == ("d", "b")
    expected = fit(fewer, Y, **options)
    for x in fewer[::9]:
        assert model.posterior(x) == approx(expected.posterior(x), rel=1e-9)
        assert model.log_evidence(x) == approx(expected.log_evidence(x))


def test_spherical_and_student_marginals():
    assert br.SphericalGaussian([1, 2, 3], 4).marginal([2, 0]) == br.SphericalGaussian([3, 1], 4)
    cauchy = br.StudentT([0, 1], [[1, 0], [3, 4]], 1).marginal([1])
    assert cauchy.pdf(6) == approx(1 / (10 * math.pi))


def test_ignored_columns_the_loss_and_one_covariance_last():
    loss = br.reject_loss(set(Y), 0.1)
    model = br.fit_lda([[7, *x] for x in X], Y, regularization=0.01, loss=loss)
    fewer = model.marginal([2, 4, 0])
    assert (fewer.ignored, fewer.loss, fewer.priors) == ((2,), model.loss, model.priors)
    assert fewer.densities["setosa"].mean == model.densities["setosa"].mean[1::2]
    assert br.linear_discriminants(fewer)["setosa"].w[2] == 0
    with pytest.raises(br.BayesRefError, match="ignores all"):
        model.marginal([0])


class Tilted(br.SphericalGaussian):
    def log_pdf(self, x):
        return 0.0


@pytest.mark.parametrize(
    ("model", "columns", "message"),
    [
        (br.fit_knn(X, Y), [0], "no marginal"),
        (br.fit_multinomial_nb(X, Y), [0, 1], "total of all counts"),
        (br.BayesClassifier([1], {1: Tilted([0, 0], 1)}), [0], "its own method marginal"),
        (Tilted([0, 0], 1), [0], "no marginal"),
        (br.fit_lda(X, Y), [4], "from 0 to 3"),
        (br.fit_lda(X, Y), [True], "no column"),
        (br.fit_lda(X, Y, feature_names=NAMES), ["e"], "names among"),
        (br.fit_lda(X, Y, feature_names=NAMES), ["a", 0], "each once"),
    ],
)
def test_refused_marginals(model, columns, message):
    with pytest.raises(br.BayesRefError, match=message):
        model.marginal(columns)


def test_a_sample_follows_the_priors_and_the_densities():
    p = br.Gaussian([1, 2], [[4, 2], [2, 3]])
    densities = {"a": p, "b": br.SphericalGaussian([9, 9], 1), "c": p}
    model = br.BayesClassifier([0.75, 0.25, 0], densities, ignored=[1])
    rows, y = model.sample(4000, seed=1)
    assert model.sample(5, seed=1) == (rows[:5], y[:5]) != model.sample(5)
    fitted = br.fit_qda(rows, y, regularization=1e-9)
    assert (fitted.priors, fitted.ignored) == (approx({"a": 0.75, "b": 0.25}, abs=0.03), (1,))
    assert sum(fitted.densities["a"].covariance, ()) == approx((4, 2, 2, 3), abs=0.3)
    assert br.BayesClassifier([1], {1: br.Categorical({"z": 1})}).sample(1) == ([["z"]], [1])
