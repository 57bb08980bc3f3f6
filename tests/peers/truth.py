"""The lectures' formulas as printed, in mpmath, where 150 digits make up for any naive route.

Nothing here calls the library. A density is a function from a row to its logarithm.
"""

import math
from fractions import Fraction

from mpmath import fdot, fsum, log, loggamma, mp, mpf, pi, sqrt


def ln(x):
    return log(x) if x else mpf("-inf")


def log_sum(logs):
    top = max(logs)
    return top + log(fsum(mp.exp(v - top) for v in logs if v - top > -1000))


def minus(a, b):
    return [u - v for u, v in zip(a, b, strict=True)]


def times(A, x):
    return [fdot(row, x) for row in A]


def diagonal(entries):
    return [[a * (i == j) for j in range(len(entries))] for i, a in enumerate(entries)]


def combination(*terms):
    """Return ∑ cA over the pairs (c, A)."""
    span = range(len(terms[0][1]))
    return [[fsum(c * A[i][j] for c, A in terms) for j in span] for i in span]


def inverse_and_determinant(S):
    """Gauss–Jordan elimination, which needs no pivoting on a positive definite matrix."""
    A, determinant = [list(map(mpf, row)) for row in S], mpf(1)
    for i in range(len(A)):
        pivot, A[i][i] = A[i][i], mpf(1)
        determinant *= pivot
        A[i] = [a / pivot for a in A[i]]
        for k in set(range(len(A))) - {i}:
            factor, A[k][i] = A[k][i], 0
            A[k] = [a - factor * b for a, b in zip(A[k], A[i])]
    return A, determinant


# Moments


def present(rows, ws, j):
    """Return column j's values that are not missing, and their weights."""
    return zip(*((x[j], w) for x, w in zip(rows, ws) if x[j] is not None))


def mean(rows, ws):
    return [fdot(column, ws) / fsum(ws) for column in zip(*rows)]


def scatter(rows, ws):
    mu = mean(rows, ws)
    centred = list(zip(*(minus(x, mu) for x in rows)))
    weighted = [[w * d for w, d in zip(ws, column)] for column in centred]
    return [[fdot(a, b) for b in centred] for a in weighted]


def covariance(rows, ws, ddof=0):
    return combination((1 / (fsum(ws) - ddof), scatter(rows, ws)))


def moments(xs, ws, ddof=0):
    mu = fdot(xs, ws) / fsum(ws)
    return mu, fdot([(x - mu) ** 2 for x in xs], ws) / (fsum(ws) - ddof)


def variances(rows, ws, ddof=0):
    return [moments(*present(rows, ws, j), ddof)[1] for j in range(len(rows[0]))]


def smoothed(counts, alpha):
    return [(n + alpha) / (fsum(counts) + alpha * len(counts)) for n in counts]


# Densities


def normal(mu, variance):
    return lambda x: -((x - mu) ** 2) / (2 * variance) - log(2 * pi * variance) / 2


def independent(parts):
    return lambda x: fsum(p(v) for p, v in zip(parts, x, strict=True) if v is not None)


def spherical(mu, variance):
    return independent([normal(m, variance) for m in mu])


def gaussian(mu, S):
    inverse, det = inverse_and_determinant(S)
    constant = log((2 * pi) ** len(mu) * det)
    return lambda x: -(fdot(d := minus(x, mu), times(inverse, d)) + constant) / 2


def student(mu, S, nu):
    (inverse, det), D = inverse_and_determinant(S), len(mu)
    c = loggamma((nu + D) / 2) - loggamma(nu / 2) - log((nu * pi) ** D * det) / 2
    return lambda x: c - (nu + D) / 2 * log(1 + fdot(d := minus(x, mu), times(inverse, d)) / nu)


def predictive(rows, ws, m, Psi, kappa, nu):
    """Return the Student-t that a normal-inverse-Wishart prior and these rows lead to."""
    N, x_bar = fsum(ws), mean(rows, ws)
    shift = [[a * b for b in minus(x_bar, m)] for a in minus(x_bar, m)]
    Psi = combination((1, Psi), (1, scatter(rows, ws)), (kappa * N / (kappa + N), shift))
    m = [(kappa * a + N * b) / (kappa + N) for a, b in zip(m, x_bar)]
    n = nu + N - len(m) + 1
    return student(m, combination(((kappa + N + 1) / ((kappa + N) * n), Psi)), n)


def multinomial(thetas):
    def log_pdf(counts):
        terms = [n * ln(theta) - loggamma(n + 1) for n, theta in zip(counts, thetas) if n]
        return loggamma(fsum(n or 0 for n in counts) + 1) + fsum(terms)

    return log_pdf


def mixture(weights, parts):
    return lambda x: log_sum([ln(w) + p(x) for w, p in zip(weights, parts)])


def rule_widths(rule, ws, column_variances):
    N, D = max(fsum(ws), fsum(ws) ** 2 / fdot(ws, ws)), len(column_variances)
    c = {
        "scott": N ** (mpf(-1) / (D + 4)),
        "silverman": (N * (D + 2) / 4) ** (mpf(-1) / (D + 4)),
        "histogram": 3.5 * N ** (mpf(-1) / (D + 2)),
    }[rule]
    return [c * sqrt(variance) for variance in column_variances]


def parzen(rows, ws, hs):
    constant = log(fsum(ws) * mp.fprod(hs) * (2 * pi) ** (mpf(len(hs)) / 2))

    def log_pdf(x):
        us = ([d / h for d, h in zip(minus(x, row), hs)] for row in rows)
        return log_sum([log(w) - fdot(u, u) / 2 for w, u in zip(ws, us)]) - constant

    return log_pdf


def window(rows, ws, hs, together):
    """Return k/(NV), where k counts the rows that are ``together`` with x in every column."""

    def log_pdf(x):
        inside = [all(map(together, *(map(float, v) for v in (x, row, hs)))) for row in rows]
        return ln(fdot(inside, ws) / (fsum(ws) * mp.fprod(hs)))

    return log_pdf


def as_written(x):
    """Return the decimal that a float stands for, so that 0.3 lies on an edge of tenths."""
    return Fraction(repr(x))


def same_bin(x, v, h):
    return math.floor(as_written(x) / as_written(h)) == math.floor(as_written(v) / as_written(h))


def in_box(x, v, h):
    x, v, h = map(as_written, (x, v, h))
    return x - h / 2 <= v < x + h / 2


def minkowski(a, b, p):
    sizes = list(map(abs, minus(a, b)))
    return max(sizes) if p == math.inf else fsum(d**p for d in sizes) ** (1 / mpf(p))


def neighbor_density(rows, k, p):
    def log_pdf(x):
        r, D = sorted(minkowski(x, row, p) for row in rows)[k - 1], len(x)
        volume = (2 * r * mp.gamma(1 + 1 / mpf(p))) ** D / mp.gamma(1 + D / mpf(p))
        return log(k / (len(rows) * volume))

    return log_pdf


# Fits of one family, and EM


def fit_gaussian(rows, ws, added, ddof=0):
    S = combination((1, covariance(rows, ws, ddof)), (1, diagonal(added)))
    return gaussian(mean(rows, ws), S)


def fit_diagonal(rows, ws, added, ddof=0):
    fits = (moments(*present(rows, ws, j), ddof) for j in range(len(added)))
    return independent([normal(mu, v + more) for (mu, v), more in zip(fits, added)])


def fit_spherical(rows, ws, added, ddof=0):
    return spherical(mean(rows, ws), fsum(variances(rows, ws, ddof) + added) / len(added))


FITS = {"full": fit_gaussian, "diagonal": fit_diagonal, "spherical": fit_spherical}


def log_posteriors(priors, densities, x):
    joints = [ln(P) + p(x) for P, p in zip(priors, densities, strict=True)]
    evidence = log_sum(joints)
    return [joint - evidence for joint in joints]


def responsibilities(rows, weights, parts):
    return [list(map(mp.exp, log_posteriors(weights, parts, x))) for x in rows]


def em_step(rows, ws, weights, parts, fit):
    shares = [
        [w * g for w, g in zip(ws, gamma)] for gamma in zip(*responsibilities(rows, weights, parts))
    ]
    return [fsum(own) / fsum(ws) for own in shares], [fit(rows, own) for own in shares]
