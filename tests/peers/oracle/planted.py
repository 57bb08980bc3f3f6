"""Implementations with one bug each, and what the oracle must say of it."""

from functools import partial
from typing import NamedTuple

import numpy as np

from tests.oracle.library import SUBJECTS
from tests.peers.oracle import careful, textbook

F = np.float64


class Bug(NamedTuple):
    """``sign`` is part of the explanation of a wrong one, or a family that a fragile one fails."""

    subject: str
    verdict: str
    sign: str
    function: object
    settings: dict


BUGS = {}


def plant(name, subject, verdict, sign, function, **settings):
    if SUBJECTS[subject].is_classifier:
        settings = {"output": "log_proba", **settings}
    BUGS[f"{subject}: {name}"] = Bug(subject, verdict, sign, function, settings)


def wrong(name, subject, explanation, function, **settings):
    plant(name, subject, "wrong", explanation, function, **settings)


def fragile(name, subject, family, function, **settings):
    plant(name, subject, "fragile", family, function, **settings)


def using(function, **options):
    """A careful implementation that declares no option, and secretly uses these."""
    return lambda *arguments: function(F, *arguments, **options)


def by_class(log_p):
    """Bayes rule on log_p(the class's rows, the queries, all classes)."""

    def classify(X, y, Q):
        classes = careful.split(F, X, y, None)
        logs = [log_p(own, np.asarray(Q, F), classes) for own, _ in classes]
        return careful.log_bayes(logs, classes, None)

    return classify


def fit(X):
    return X.mean(axis=0), careful.factor((X - X.mean(axis=0)) / len(X) ** 0.5)


def with_determinant_power(X, Q, _=None):
    mu, R = fit(np.asarray(X, F))
    return careful.log_normal(np.asarray(Q, F), mu, R) - (len(mu) - 1) * careful.log_det(R) / 2


def spherical_form(linear, bias):
    def log_p(own, Q, classes):
        variance, mu = (careful.pooled_rows(classes, 0) ** 2).sum(axis=0).mean(), own.mean(axis=0)
        return (linear * Q @ mu - bias * mu @ mu / 2) / variance

    return by_class(log_p)


def bernoulli_form(form):
    def log_p(own, Q, _):
        q = (own.sum(axis=0) + 1) / (len(own) + 2)
        return form(Q, np.log(q), np.log(1 - q))

    return by_class(log_p)


def floored(added):
    def log_p(own, Q, classes):
        largest = np.vstack([X for X, _ in classes]).var(axis=0).max()
        return careful.log_independent(Q, own.mean(axis=0), added(own.var(axis=0), largest))

    return by_class(log_p)


def equal_priors(function):
    return lambda X, y, Q: function(F, X, y, Q, priors=[1] * len(set(y)))


def hard_means(X, *start):
    gamma, X = careful.responsibilities(F, X, *start), np.asarray(X, F)
    means = [careful.mean(F, X, g == gamma.max(axis=0)) for g in gamma]
    return gamma.mean(axis=1), means, about(X, gamma, means)


def about(X, gamma, means):
    return [(g * (X - mu).T) @ (X - mu) / g.sum() for g, mu in zip(gamma, means)]


def old_means(X, *start):
    gamma = careful.responsibilities(F, X, *start)
    return *careful.m_step(F, X, gamma)[:2], about(np.asarray(X, F), gamma, start[1])


def with_covariances(change):
    def step(*arguments):
        proportions, means, covariances = careful.em_step(F, *arguments)
        return proportions, means, list(map(change, covariances))

    return step


def own_categories(own, Q, _):
    J = np.array([len(set(column)) for column in own.T])
    return np.log(((own[None] == Q[:, None]).sum(axis=1) + 1) / (len(own) + J)).sum(axis=1)


def truncating_histogram(X, y, Q):
    return careful.histogram(F, np.trunc(X), y, np.trunc(Q), width=1)


def sorts_its_input(X):
    X.sort()
    return careful.mean(F, X)


def one_minus_p(X, y, Q):
    P = np.exp(careful.lda(F, X, y, Q))
    return np.column_stack([1 - P[:, 1], P[:, 1]]) if P.shape[1] == 2 else P


def pseudo_inverse(own, Q, _):
    try:
        return careful.log_normal(Q, *fit(own))
    except np.linalg.LinAlgError:
        d = Q - own.mean(axis=0)
        return -np.einsum("qi,ij,qj->q", d, np.linalg.pinv(np.cov(own.T)), d) / 2


def via_covariance(X, Q):
    R = np.linalg.cholesky(careful.covariance(F, X)).T
    return careful.log_normal(np.asarray(Q, F), careful.mean(F, X), R)


def drops_light_rows(X, y, Q, weights=None):
    weights = weights and [w if w > 1e-8 else 0 for w in weights]
    return careful.gaussian_nb(F, X, y, Q, weights)


def integer_result(X, Q):
    result = np.zeros_like(np.asarray(Q)[:, 0])
    result[:] = careful.gaussian(F, X, Q)
    return result


def log_of_zero(X, y, Q, smoothing=1):
    counts = lambda own: own.sum(axis=0) + smoothing  # noqa: E731
    return by_class(lambda own, Q, _: Q @ np.log(counts(own) / counts(own).sum()))(X, y, Q)


qda, lda, naive = using(careful.qda), using(careful.lda), using(careful.gaussian_nb)

# The slides' misprints
wrong("E1", "gaussian", "E1", with_determinant_power)
wrong("E2", "qda", "E2", by_class(with_determinant_power))
wrong("E3", "spherical", "E3", spherical_form(0.5, 1))
wrong(
    "E4",
    "gaussian",
    "E4",
    lambda X, Q: careful.gaussian(F, X, Q) + (len(X[0]) - 1) * np.log(2 * np.pi) / 2,
)
wrong(
    "E7",
    "bernoulli-nb",
    "E7",
    bernoulli_form(lambda Q, a, b: Q.sum(axis=1) * (a + b).sum() + b.sum()),
)
wrong("E8", "bernoulli-nb", "E8", bernoulli_form(lambda Q, a, b: Q @ (a - b) - b[0]))
wrong("E10", "em-step", "E10", hard_means)
wrong("E11", "em-step", "E11", with_covariances(lambda S: np.trace(S) * np.ones_like(S)))
wrong("E14", "parzen", "E14", equal_priors(careful.parzen))
wrong(
    "E17",
    "categorical-nb",
    "E17",
    lambda X, y, Q: careful.categorical_nb(F, X, y, Q, priors=np.bincount(y) + 1),
)
wrong(
    "E19",
    "chernoff-exponent",
    "E19",
    lambda *given: careful.chernoff_exponent(F, *given[:4], 1 - given[4]),
)
wrong("E23", "min-distance", "E23", using(careful.min_distance), metric="mahalanobis")
wrong("E27", "qda", "E27", lambda X, y, Q: qda(X, y, Q).argmin(axis=1), output="label")
wrong("E32", "spherical", "E32", spherical_form(1, 2))
wrong("E30", "bayes-rule", "E30", np.multiply)
wrong(
    "E1",
    "gaussian-density",
    "E1",
    lambda *given: (
        careful.gaussian_density(F, *given) / np.linalg.det(given[2]) ** ((len(given[0]) - 1) / 2)
    ),
)
wrong(
    "E4",
    "gaussian-discriminant",
    "E4",
    lambda x, *given: (
        careful.gaussian_discriminant(F, x, *given) + (len(x) - 1) * np.log(2 * np.pi) / 2
    ),
)
wrong(
    "E10",
    "em-m-step",
    "E10",
    lambda X, gamma: careful.em_m_step(F, X, gamma == np.max(gamma, axis=1, keepdims=True)),
)
wrong(
    "transposed",
    "minimum-risk-rule",
    "transposed",
    lambda p, P, loss: careful.minimum_risk_rule(F, p, P, np.transpose(loss)),
)

# Other conventions, and slips
wrong("N - 1", "qda", "N − 1", using(careful.qda, ddof=1))
wrong("N - M", "lda", "N − M", using(careful.lda, ddof=1))
wrong("N - 1", "covariance", "N − 1", lambda X: np.cov(X, rowvar=False))
wrong(
    "N - 1 in float32",
    "gaussian-nb",
    "N − 1",
    lambda X, y, Q: careful.gaussian_nb(np.float32, X, y, Q, ddof=1),
    dtype="float32",
)
wrong(
    "N - 1, seen in labels alone",
    "qda",
    "N − 1",
    lambda X, y, Q: careful.qda(F, X, y, Q, ddof=1).argmax(axis=1),
    output="label",
)
wrong("no priors", "predictive", "priors are ignored", equal_priors(careful.predictive))
wrong("given priors", "lda", "given priors", lambda X, y, Q, priors=None: lda(X, y, Q))
wrong("no weights", "mean", "weights are ignored", lambda X, weights=None: np.mean(X, axis=0))
wrong("reversed", "lda", "another order", lambda X, y, Q: lda(X, y, Q)[:, ::-1])
wrong(
    "first appearance",
    "naive-bayes",
    "another order",
    lambda X, y, Q: naive(X, y, Q)[:, list(dict.fromkeys(y))],
)
wrong("logarithms", "qda", "logarithms, not probabilities", qda, output="proba")
wrong(
    "floor 1e-9", "gaussian-nb", "variance floor: 1e-09 ×", floored(lambda v, top: v + 1e-9 * top)
)
wrong("floor 3e-11", "gaussian-nb", "variance floor", floored(lambda v, top: v + 3e-11))
wrong(
    "floor 1e-6", "em-step", "floor: 1e-06", with_covariances(lambda S: S + 1e-6 * np.eye(len(S)))
)
wrong("old means", "em-step", "old means", old_means)
wrong("diagonal", "qda", "diagonal", naive)
wrong("absent features", "bernoulli-nb", "0 are ignored", bernoulli_form(lambda Q, a, b: Q @ a))
wrong("J by class", "categorical-nb", "J counts", by_class(own_categories))
wrong("half a count", "multinomial-nb", "is 0.5", using(careful.multinomial_nb, smoothing=0.5))
wrong("k + 1", "knn", "too many", lambda X, y, Q, k: careful.knn(F, X, y, Q, k=k + 1))
wrong("Manhattan", "neighbors", "p = 1", using(careful.neighbors, p=1))
wrong("no root", "minkowski", "root", lambda a, b: careful.minkowski(F, a, b) ** 2)
wrong(
    "h as a variance",
    "kde",
    "for a variance",
    lambda X, Q, bandwidth: careful.kde(F, X, Q, bandwidth=bandwidth**0.5),
)
wrong("truncated bins", "histogram", "", truncating_histogram, width=1)
wrong("float32", "lda", "float32", lambda X, y, Q: careful.lda(np.float32, X, y, Q))
wrong("sorts its input", "mean", "", sorts_its_input)

# Right on ordinary data
fragile("one pass", "covariance", "large-offset", partial(textbook.covariance, F))
fragile("expanded squares", "knn", "large-offset", partial(textbook.knn, F))
fragile("clamped", "gaussian-nb", "small-units", floored(lambda v, top: np.maximum(v, 1e-12)))
fragile("relative clamp", "gaussian-nb", "mixed-units", floored(lambda v, t: v.clip(1e-9 * t)))
fragile("1 - p", "lda", "far-query", one_minus_p, output="proba")
fragile("clipped", "qda", "far-query", lambda X, y, Q: qda(X, y, Q).clip(-708.3964185322641))
fragile("no logarithms", "kde", "far-query", partial(textbook.kde, F))
fragile(
    "centred on all rows",
    "spherical",
    "far-class",
    lambda X, y, Q: spherical_form(1, 1)(X - np.mean(X, axis=0), y, Q - np.mean(X, axis=0)),
)
fragile("via the covariance", "gaussian", "near-collinear", via_covariance)
fragile("pseudo-inverse", "qda", "truly-singular", by_class(pseudo_inverse))
fragile("0 ln 0", "multinomial-nb", "zero-counts", log_of_zero)
fragile("index", "categorical-nb", "new-category", partial(textbook.categorical_nb, F))
fragile("light rows", "gaussian-nb", "tiny-weights", drops_light_rows)
fragile("integer result", "gaussian", "integer-input", integer_result)
fragile("plain powers", "minkowski", "overflow", partial(textbook.minkowski, F))
fragile("product", "bernoulli-nb", "many-features", partial(textbook.bernoulli_nb, F))
fragile("unique rows", "mean", "duplicates", lambda X: np.unique(X, axis=0).mean(axis=0))
