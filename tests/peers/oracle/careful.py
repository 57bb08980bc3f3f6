"""Every subject as a careful engineer would write it in NumPy, sharing nothing with the library.

Each function takes the working type first, and does all its arithmetic in that type.
"""

import numpy as np
from scipy.linalg import solve_triangular
from scipy.special import gammaln, logsumexp, xlogy


def arrays(T, *values):
    return [np.asarray(value, dtype=T) for value in values]


def present(T, X, weights, *others):
    """The rows of positive weight, their weights, and the same rows of any other array."""
    X = np.asarray(X, dtype=T)
    w = np.ones(len(X), T) if weights is None else np.asarray(weights, dtype=T)
    return X[w > 0], w[w > 0], *(np.asarray(other)[w > 0] for other in others)


def split(T, X, y, weights):
    X, w, y = present(T, X, weights, y)
    return [(X[y == c], w[y == c]) for c in range(y.max() + 1)]


def log_bayes(log_likelihoods, classes, priors):
    log_p = np.stack(log_likelihoods, axis=1)
    P = np.asarray([w.sum() for _, w in classes] if priors is None else priors, log_p.dtype)
    g = log_p + np.log(P / P.sum())
    g = g - g.max(axis=1, keepdims=True)
    return g - np.log(np.exp(g).sum(axis=1, keepdims=True))


def centre(X, w):
    return X[0] + w @ (X - X[0]) / w.sum()


def scatter_rows(X, w):
    return np.sqrt(w)[:, None] * (X - centre(X, w))


def spreads(X, w):
    return np.sqrt((scatter_rows(X, w) ** 2).sum(axis=0) / w.sum())


def ridge(classes, regularization):
    X, w = map(np.concatenate, zip(*classes))
    return regularization**0.5 * spreads(X, w)


def factor(A, added=None):
    """The upper R with RᵀR = AᵀA + diag(added²), refused if it is singular in any units."""
    R = np.linalg.qr(A if added is None else np.vstack([A, np.diag(added)]), mode="r")
    sizes = np.sqrt((R.astype(float) ** 2).sum(axis=0))
    if len(R) < A.shape[1] or (np.abs(np.diag(R)) <= 50 * np.finfo(A.dtype).eps * sizes).any():
        raise np.linalg.LinAlgError("singular covariance")
    return R


def squares(Q, mu, R):
    return (solve_triangular(R, (Q - mu).T, trans="T") ** 2).sum(axis=0)


def log_det(R):
    return 2 * np.log(np.abs(np.diag(R))).sum()


def log_normal(Q, mu, R):
    return -(squares(Q, mu, R) + log_det(R) + len(mu) * float(np.log(2 * np.pi))) / 2


def log_independent(Q, mu, variances):
    if not (variances > 0).all():
        raise ValueError("zero variance")
    return -((Q - mu) ** 2 / variances + np.log(variances)).sum(axis=1) / 2


def qda(T, X, y, Q, weights=None, priors=None, ddof=0, regularization=0):
    classes, Q = split(T, X, y, weights), np.asarray(Q, T)
    added = ridge(classes, regularization)
    logs = [
        log_normal(Q, centre(X, w), factor(scatter_rows(X, w) / np.sqrt(w.sum() - ddof), added))
        for X, w in classes
    ]
    return log_bayes(logs, classes, priors)


def pooled_rows(classes, ddof):
    N = sum(w.sum() - ddof for _, w in classes)
    return np.vstack([scatter_rows(X, w) for X, w in classes]) / np.sqrt(N)


def lda(T, X, y, Q, weights=None, priors=None, ddof=0, regularization=0):
    classes, Q = split(T, X, y, weights), np.asarray(Q, T)
    R = factor(pooled_rows(classes, ddof), ridge(classes, regularization))
    return log_bayes([-squares(Q, centre(X, w), R) / 2 for X, w in classes], classes, priors)


def spherical(T, X, y, Q, weights=None, priors=None, ddof=0, regularization=0):
    classes, Q = split(T, X, y, weights), np.asarray(Q, T)
    variances = (pooled_rows(classes, ddof) ** 2).sum(axis=0) + ridge(classes, regularization) ** 2
    variances[:] = variances.mean()
    logs = [log_independent(Q, centre(X, w), variances) for X, w in classes]
    return log_bayes(logs, classes, priors)


def min_distance(T, X, y, Q, weights=None, priors=None, ddof=0, regularization=0):
    priors = [1] * len(set(y)) if priors is None else priors
    return spherical(T, X, y, Q, weights, priors, ddof, regularization)


def naive_bayes(
    T, X, y, Q, weights=None, priors=None, ddof=0, regularization=0, smoothing=1, kinds=None
):
    classes, Q = split(T, X, y, weights), np.asarray(Q, T)
    kinds = np.broadcast_to(kinds or "gaussian", Q.shape[1])
    real, added = kinds == "gaussian", ridge(classes, regularization)
    J = np.where(kinds == "bernoulli", 2, np.max(X, axis=0) + 1).astype(T)[~real]
    logs = []
    for rows, w in classes:
        variances = (scatter_rows(rows, w) ** 2).sum(axis=0) / (w.sum() - ddof) + added**2
        log_p = log_independent(Q[:, real], centre(rows, w)[real], variances[real])
        counts = np.einsum("n,qnj->qj", w, rows[None, :, ~real] == Q[:, None, ~real])
        theta = (counts + smoothing) / (w.sum() + smoothing * J)
        logs.append(log_p + np.where(Q[:, ~real] < J, np.log(theta), 0).sum(axis=1))
    return log_bayes(logs, classes, priors)


def gaussian_nb(T, X, y, Q, weights=None, priors=None, ddof=0, regularization=0):
    return naive_bayes(T, X, y, Q, weights, priors, ddof, regularization)


def bernoulli_nb(T, X, y, Q, weights=None, priors=None, smoothing=1):
    return naive_bayes(T, X, y, Q, weights, priors, smoothing=smoothing, kinds="bernoulli")


def categorical_nb(T, X, y, Q, weights=None, priors=None, smoothing=1):
    return naive_bayes(T, X, y, Q, weights, priors, smoothing=smoothing, kinds="categorical")


def multinomial_nb(T, X, y, Q, weights=None, priors=None, smoothing=1):
    classes, Q = split(T, X, y, weights), np.asarray(Q, T)
    counts = [w @ X + smoothing for X, w in classes]
    return log_bayes([xlogy(Q, c / c.sum()).sum(axis=1) for c in counts], classes, priors)


def predictive(T, X, y, Q, weights=None, priors=None):
    classes, Q = split(T, X, y, weights), np.asarray(Q, T)
    m, D, logs = centre(*present(T, X, weights)), Q.shape[1], []
    for rows, w in classes:
        N, shift = w.sum(), centre(rows, w) - m
        kappa, nu = N + 0.01, N + 3
        A = np.vstack([scatter_rows(rows, w), np.sqrt(0.01 * N / kappa) * shift])
        R = factor(A, ridge(classes, 1)) * np.sqrt((kappa + 1) / (kappa * nu))
        log_c = gammaln((nu + D) / 2) - gammaln(nu / 2) - (D * np.log(nu) + log_det(R)) / 2
        logs.append(log_c - (nu + D) / 2 * np.log1p(squares(Q, m + N / kappa * shift, R) / nu))
    return log_bayes(logs, classes, priors)


def rule_size(w):
    shares = w / w.sum()
    return max(w.sum(), 1 / (shares @ shares))


def kde(T, X, Q, weights=None, bandwidth="scott", kernel="gaussian"):
    (X, w), Q = present(T, X, weights), np.asarray(Q, T)
    D = X.shape[1]
    if bandwidth == "scott":
        h = spreads(X, w) * rule_size(w) ** (-1 / (D + 4)) * (12**0.5 if kernel == "box" else 1)
    else:
        h = np.broadcast_to(np.asarray(bandwidth, T), D)
    u = (Q[:, None] - X[None]) / h
    if kernel == "box":
        return np.log((np.abs(u) <= 0.5).all(axis=2) @ w / w.sum()) - np.log(h).sum()
    terms = np.log(w / w.sum()) - (u**2).sum(axis=2) / 2
    return logsumexp(terms, axis=1) - np.log(h * float(2 * np.pi) ** 0.5).sum()


def parzen(T, X, y, Q, weights=None, priors=None, bandwidth="scott", kernel="gaussian"):
    classes = split(T, X, y, weights)
    return log_bayes([kde(T, X, Q, w, bandwidth, kernel) for X, w in classes], classes, priors)


def histogram(T, X, y, Q, weights=None, priors=None, width=None):
    classes, Q = split(T, X, y, weights), np.asarray(Q, T)
    X, w = present(T, X, weights)
    h = 3.5 * spreads(X, w) * rule_size(w) ** (-1 / (X.shape[1] + 2)) if width is None else T(width)
    shares = [
        (np.floor(Q / h)[:, None] == np.floor(X / h)[None]).all(axis=2) @ w / w.sum()
        for X, w in classes
    ]
    return log_bayes(np.log(shares), classes, priors)


def minkowski(T, a, b, p=2):
    d = np.abs(np.subtract(*arrays(T, a, b)))
    top = d.max(axis=-1)
    if p == np.inf:
        return top
    return top * ((d / np.where(top > 0, top, 1)[..., None]) ** p).sum(axis=-1) ** (1 / p)


def neighbors(T, X, Q, k=1, p=2):
    # Ties go to the last row here, and to the first in the library.
    order = np.argsort(minkowski(T, np.asarray(Q)[:, None], np.asarray(X)[::-1], p), kind="stable")
    return len(X) - 1 - order[:, :k]


def knn(T, X, y, Q, priors=None, k=5, p=2):
    classes, votes = split(T, X, y, None), np.asarray(y)[neighbors(T, X, Q, k, p)]
    shares = [(votes == c).sum(axis=1).astype(T) / w.sum() for c, (_, w) in enumerate(classes)]
    return log_bayes(np.log(shares), classes, priors)


def gaussian(T, X, Q, weights=None, ddof=0):
    X, w = present(T, X, weights)
    R = factor(scatter_rows(X, w) / np.sqrt(w.sum() - ddof))
    return log_normal(np.asarray(Q, T), centre(X, w), R)


def mean(T, X, weights=None):
    X, w = present(T, X, weights)
    return np.average(X, axis=0, weights=w)


def covariance(T, X, weights=None, ddof=0):
    X, w = present(T, X, weights)
    A = scatter_rows(X, w)
    return A.T @ A / (w.sum() - ddof)


def responsibilities(T, X, proportions, means, covariances):
    X, proportions, means, covariances = arrays(T, X, proportions, means, covariances)
    logs = [log_normal(X, mu, np.linalg.cholesky(S).T) for mu, S in zip(means, covariances)]
    return np.exp(log_bayes(logs, None, proportions)).T


def m_step(T, X, shares):
    means = [mean(T, X, s) for s in shares]
    return shares.sum(axis=1) / shares.sum(), means, [covariance(T, X, s) for s in shares]


def em_step(T, X, proportions, means, covariances, weights=None):
    X, w = present(T, X, weights)
    return m_step(T, X, w * responsibilities(T, X, proportions, means, covariances))


def chernoff_exponent(T, mean1, S1, mean2, S2, beta):
    mean1, S1, mean2, S2 = arrays(T, mean1, S1, mean2, S2)
    R1, R2 = (np.linalg.cholesky(S).T for S in (S1, S2))
    R = np.linalg.qr(np.vstack([np.sqrt(T(1 - beta)) * R1, np.sqrt(T(beta)) * R2]), mode="r")
    logs = log_det(R) - (1 - beta) * log_det(R1) - beta * log_det(R2)
    return (beta * (1 - beta) * squares(mean1[None], mean2, R)[0] + logs) / 2


def bayes_rule(T, likelihoods, priors):
    joints = np.prod(arrays(T, likelihoods, priors), axis=0)
    return joints / joints.sum()


def minimum_risk_rule(T, likelihoods, priors, loss):
    return (bayes_rule(T, likelihoods, priors) @ np.asarray(loss, T)).argmin()


def gaussian_discriminant(T, x, mu, Sigma, P):
    x, mu, Sigma = arrays(T, x, mu, Sigma)
    return log_normal(x[None], mu, np.linalg.cholesky(Sigma).T)[0] + np.log(T(P))


def gaussian_density(T, x, mu, Sigma):
    return np.exp(gaussian_discriminant(T, x, mu, Sigma, 1))


def em_m_step(T, X, gamma):
    return m_step(T, X, np.asarray(gamma, T).T)
