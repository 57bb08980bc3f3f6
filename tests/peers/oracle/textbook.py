"""The formulas as printed: inverses, determinants, one-pass moments, and no logarithms.

They are sound, so the oracle may call them fragile but never wrong.
"""

import numpy as np


def moments(T, X):
    X = np.asarray(X, T)
    mu = X.sum(axis=0) / len(X)
    return mu, X.T @ X / len(X) - np.outer(mu, mu)


def pdf(Q, mu, S):
    d = np.asarray(Q, mu.dtype) - mu
    form = np.einsum("qi,ij,qj->q", d, np.linalg.inv(S), d)
    return np.exp(-form / 2) / (float(2 * np.pi) ** (len(mu) / 2) * np.sqrt(np.linalg.det(S)))


def classes_of(T, X, y):
    X, y = np.asarray(X, T), np.asarray(y)
    return [X[y == c] for c in range(y.max() + 1)]


def bayes(densities, sizes):
    joints = np.stack([p * (n / sum(sizes)) for p, n in zip(densities, sizes)], axis=1)
    P = joints / joints.sum(axis=1, keepdims=True)
    if len(sizes) == 2:
        P[:, 0] = 1 - P[:, 1]
    return np.log(P)


def each_class(T, X, y, density):
    classes = classes_of(T, X, y)
    return bayes(list(map(density, classes)), list(map(len, classes)))


def pooled(T, X, y):
    return sum(moments(T, own)[1] * (len(own) / len(X)) for own in classes_of(T, X, y))


def qda(T, X, y, Q):
    return each_class(T, X, y, lambda own: pdf(Q, *moments(T, own)))


def lda(T, X, y, Q):
    inverse = np.linalg.inv(pooled(T, X, y))

    def linear(own):
        mu = own.mean(axis=0)
        return np.exp(np.asarray(Q, T) @ inverse @ mu - mu @ inverse @ mu / 2)

    return each_class(T, X, y, linear)


def spherical(T, X, y, Q):
    S = np.eye(len(X[0]), dtype=T) * np.diag(pooled(T, X, y)).mean()
    return each_class(T, X, y, lambda own: pdf(Q, own.mean(axis=0), S))


def gaussian_nb(T, X, y, Q):
    def density(own):
        mu, S = moments(T, own)
        return pdf(Q, mu, np.diag(np.diag(S)))

    return each_class(T, X, y, density)


def bernoulli_nb(T, X, y, Q, smoothing=1):
    def density(own):
        q, x = (own.sum(axis=0) + smoothing) / (len(own) + 2 * smoothing), np.asarray(Q, T)
        return (q**x * (1 - q) ** (1 - x)).prod(axis=1)

    return each_class(T, X, y, density)


def categorical_nb(T, X, y, Q, smoothing=1):
    def density(own):
        tables = [
            (np.bincount(column.astype(int), minlength=J) + smoothing) / (len(own) + smoothing * J)
            for column, J in zip(own.T, np.max(X, axis=0) + 1)
        ]
        return np.prod([table[x] for table, x in zip(tables, np.transpose(Q))], axis=0, dtype=T)

    return each_class(T, X, y, density)


def multinomial_nb(T, X, y, Q, smoothing=1):
    def density(own):
        counts = own.sum(axis=0) + smoothing
        return ((counts / counts.sum()) ** np.asarray(Q, T)).prod(axis=1)

    return each_class(T, X, y, density)


def squared_distances(T, X, Q):
    X, Q = np.asarray(X, T), np.asarray(Q, T)
    return (Q**2).sum(axis=1)[:, None] - 2 * Q @ X.T + (X**2).sum(axis=1)


def kde(T, X, Q, bandwidth):
    windows = np.exp(-squared_distances(T, X, Q) / (2 * bandwidth**2))
    return np.log(windows.mean(axis=1) / (bandwidth * float(2 * np.pi) ** 0.5) ** len(X[0]))


def parzen(T, X, y, Q, bandwidth):
    return each_class(T, X, y, lambda own: np.exp(kde(T, own, Q, bandwidth)))


def neighbors(T, X, Q, k=1):
    return np.argsort(squared_distances(T, X, Q))[:, :k]


def knn(T, X, y, Q, k=5):
    votes = np.asarray(y)[neighbors(T, X, Q, k)]
    return np.log([np.bincount(row, minlength=max(y) + 1).astype(T) / k for row in votes])


def minkowski(T, a, b, p=2):
    return (np.abs(np.asarray(a, T) - np.asarray(b, T)) ** p).sum() ** (1 / p)


def gaussian(T, X, Q):
    return np.log(pdf(Q, *moments(T, X)))


def mean(T, X):
    return moments(T, X)[0]


def covariance(T, X):
    return moments(T, X)[1]


def em_step(T, X, proportions, means, covariances):
    X, means, covariances = (np.asarray(value, T) for value in (X, means, covariances))
    joints = np.array([pi * pdf(X, mu, S) for pi, mu, S in zip(proportions, means, covariances)])
    gamma = joints / joints.sum(axis=0)
    N = gamma.sum(axis=1)
    means = gamma @ X / N[:, None]
    spreads = [(g * X.T) @ X / n - np.outer(mu, mu) for g, n, mu in zip(gamma, N, means)]
    return N / len(X), means, spreads


def chernoff_exponent(T, mean1, S1, mean2, S2, beta):
    delta, S1, S2 = np.asarray(mean2, T) - np.asarray(mean1, T), np.array(S1, T), np.array(S2, T)
    S, det = (1 - beta) * S1 + beta * S2, np.linalg.det
    ratio = det(S) / (det(S1) ** (1 - beta) * det(S2) ** beta)
    return beta * (1 - beta) / 2 * delta @ np.linalg.inv(S) @ delta + np.log(ratio) / 2
