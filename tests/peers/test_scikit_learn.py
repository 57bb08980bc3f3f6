"""Agreement with scikit-learn on ordinary data, under its conventions, where it is right."""

import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import log_softmax
from sklearn import discriminant_analysis, mixture, naive_bayes, neighbors
from sklearn.datasets import load_digits, load_iris, load_wine
from sklearn.exceptions import ConvergenceWarning

import bayes_ref as br
from tests.peers.tables import ORDINARY, blobs, weights_for

LDA = discriminant_analysis.LinearDiscriminantAnalysis
QDA = discriminant_analysis.QuadraticDiscriminantAnalysis
X, Y, QUERIES = map(np.array, ORDINARY)
PRIORS, WEIGHTS = [0.1, 0.2, 0.3, 0.4], weights_for(X)


def assert_same(ours, theirs, queries):
    assert list(ours.classes) == list(theirs.classes_)
    assert_allclose(ours.predict_proba(queries), theirs.predict_proba(queries), rtol=1e-10)
    assert ours.predict(queries) == list(theirs.predict(queries))


@pytest.mark.parametrize("data", [(X, Y), load_iris(return_X_y=True), load_wine(return_X_y=True)])
@pytest.mark.parametrize(
    ("fit", "peer"),
    [
        (br.fit_qda, QDA()),
        (br.fit_lda, LDA()),
        (br.fit_lda, LDA(solver="lsqr")),
        (br.fit_gaussian_nb, naive_bayes.GaussianNB(var_smoothing=0)),
    ],
)
def test_gaussian_models(fit, peer, data):
    X, y = data
    assert_same(fit(X[::2], y[::2]), peer.fit(X[::2], y[::2]), X[1::2])


def test_given_priors_and_weights():
    assert_same(br.fit_qda(X, Y, priors=PRIORS), QDA(priors=PRIORS).fit(X, Y), QUERIES)
    assert_same(br.fit_lda(X, Y, priors=PRIORS), LDA(priors=PRIORS).fit(X, Y), QUERIES)
    peer = naive_bayes.GaussianNB(var_smoothing=0).fit(X, Y, sample_weight=WEIGHTS)
    assert_same(br.fit_gaussian_nb(X, Y, weights=WEIGHTS), peer, QUERIES)


def test_linear_coefficients():
    forms, peer = br.linear_discriminants(br.fit_lda(X, Y)).values(), LDA(solver="lsqr").fit(X, Y)
    assert_allclose([g.w for g in forms], peer.coef_, rtol=1e-10)
    assert_allclose([g.w0 for g in forms], peer.intercept_, rtol=1e-10)


def test_one_spherical_covariance_is_lda_fully_shrunk():
    assert_same(br.fit_spherical(X, Y), LDA(solver="lsqr", shrinkage=1.0).fit(X, Y), QUERIES)


def test_minimum_distance_decides_as_the_nearest_centroid():
    assert br.fit_min_distance(X, Y).predict(X) == list(
        neighbors.NearestCentroid().fit(X, Y).predict(X)
    )
    equal = LDA(priors=[0.25] * 4).fit(X, Y)
    assert_same(br.fit_min_distance(X, Y, metric="mahalanobis"), equal, X)


@pytest.mark.parametrize("weights", [None, WEIGHTS])
@pytest.mark.parametrize("alpha", [1, 0.3])
@pytest.mark.parametrize(
    ("fit", "peer", "rows"),
    [
        (br.fit_bernoulli_nb, naive_bayes.BernoulliNB, X > 0),
        (br.fit_categorical_nb, naive_bayes.CategoricalNB, (X * 100).astype(int) % [2, 3, 5]),
        (br.fit_multinomial_nb, naive_bayes.MultinomialNB, (X * X).astype(int)),
    ],
)
def test_discrete_naive_bayes(fit, peer, rows, alpha, weights):
    theirs = peer(alpha=alpha).fit(rows, Y, sample_weight=weights)
    assert_same(fit(rows, Y, smoothing=alpha, weights=weights), theirs, rows)


@pytest.mark.parametrize("p", [1, 2, 3.5, np.inf])
@pytest.mark.parametrize("k", [1, 4, 15])
def test_nearest_neighbours(k, p):
    X, y, _ = map(np.array, blobs(3, (150, 90, 120, 60)))
    ours, theirs = br.fit_knn(X[60:], y[60:], k=k, p=p), neighbors.KNeighborsClassifier(k, p=p)
    assert_same(ours, theirs.fit(X[60:], y[60:]), X[:60])


def exact_kernel_density(rows, bandwidth):
    """With one leaf it sums every kernel; its tree goes wrong where the density is low."""
    return neighbors.KernelDensity(bandwidth=bandwidth, leaf_size=len(rows))


def test_kernel_density():
    ours = br.KernelDensity.fit(X, bandwidth=0.6, weights=np.add(WEIGHTS, 1))
    theirs = exact_kernel_density(X, 0.6).fit(X, sample_weight=np.add(WEIGHTS, 1))
    assert_allclose(list(map(ours.log_pdf, QUERIES)), theirs.score_samples(QUERIES), rtol=1e-10)


def test_parzen_on_the_digits():
    X, y = load_digits(return_X_y=True)
    rows, labels, tests, truths = X[::2], y[::2], X[1::2], y[1::2]

    def log_joints(estimator):
        classes = [rows[labels == c] for c in range(10)]
        return np.transpose(
            [estimator(own).fit(own).score_samples(tests) + np.log(len(own)) for own in classes]
        )

    def right(scores):  # a tie, of which scikit-learn's scores have one, is not right
        second_best = np.sort(scores)[:, -2]
        return sum(scores[np.arange(len(truths)), truths] > second_best + 1e-9)

    ours = np.array(br.fit_parzen(rows, labels, bandwidth=1).predict_log_proba(tests))
    by_default = log_joints(lambda _: neighbors.KernelDensity(bandwidth=1))
    assert len(truths) == 898
    assert right(ours) == 886
    assert right(by_default) == 487
    one_leaf = log_softmax(log_joints(lambda own: exact_kernel_density(own, 1)), axis=1)
    assert_allclose(ours, one_leaf, rtol=1e-10, atol=1e-10)


@pytest.mark.parametrize(
    ("kind", "component", "precision"),
    [
        ("full", lambda mu: br.Gaussian(mu, 2 * np.eye(3)), np.eye(3) / 2),
        ("diag", lambda mu: br.Independent(br.Normal(m, 2) for m in mu), [0.5] * 3),
        ("spherical", lambda mu: br.SphericalGaussian(mu, 2), 0.5),
    ],
)
def test_ten_em_steps(kind, component, precision):
    pi, means = [0.3, 0.7], X[:2]
    ours = br.em(X, br.Mixture(pi, map(component, means)), max_iterations=10, tolerance=0)
    start = {"weights_init": pi, "means_init": means, "precisions_init": [precision] * 2}
    theirs = mixture.GaussianMixture(
        2, covariance_type=kind, reg_covar=0, tol=0, max_iter=10, **start
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        theirs.fit(X)
    assert_allclose(ours.mixture.weights, theirs.weights_, rtol=1e-10)
    assert_allclose(br.e_step(X, ours.mixture), theirs.predict_proba(X), rtol=1e-10)
    assert_allclose(ours.log_likelihoods[-1], theirs.score(X) * len(X), rtol=1e-12)
    assert_allclose(ours.log_likelihoods[-2], theirs.lower_bound_ * len(X), rtol=1e-12)
    assert_allclose(ours.bic, theirs.bic(X), rtol=1e-12)
