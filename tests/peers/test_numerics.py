"""Both accuracy promises, for the special functions, linear algebra and metrics."""

import math
from random import Random

import pytest
from mpmath import fdot, mp, mpf

import bayes_ref as br
from bayes_ref.densities.ellipsoid import Ellipsoid
from bayes_ref.numerics import arithmetic, linalg, special
from tests.peers import truth
from tests.peers.promises import check, convert, logarithm, normwise, relative
from tests.peers.tables import ORDINARY, TABLES


def quantile(p):
    start = -mp.sqrt(-2 * mp.log(min(p, 1 - p))) * (1 if p < 0.5 else -1)
    return mp.findroot(lambda z: mp.log(mp.ncdf(z) / p), start) if p < 0.5 else -quantile(1 - p)


NEAR_ZERO = [1e-300, 1e-17, -1e-16, 2e-16, 1e-9, -0.4, 1.0]
FUNCTIONS = [
    (arithmetic.log, mp.log, relative, [5e-324, 0.3, 1 + 1e-15, 1e308]),
    (arithmetic.log1p, mp.log1p, relative, [*NEAR_ZERO, 1e300]),
    (arithmetic.exp, mp.exp, relative, [*NEAR_ZERO, -740.0, -1e9, 709.0]),
    (arithmetic.sqrt, mp.sqrt, relative, [5e-324, 2.0, 1e308]),
    (
        special.normal_cdf,
        mp.ncdf,
        relative,
        [*NEAR_ZERO, *(z / 4 - 0.01 for z in range(-160, 40, 3))],
    ),
    (special.normal_cdf, mp.ncdf, relative, [-6.0, -5.999999, 0.0, 6.0, -1e4]),
    (
        special.normal_quantile,
        quantile,
        relative,
        [1e-300, 1e-9, 1.1e-9, 0.025, 0.5 - 1e-12, 0.7, 1 - 1e-9],
    ),
    (
        special.log_gamma,
        mp.loggamma,
        logarithm,
        [1e-300, 0.5, 1.0, 1.46, 2 + 1e-9, 59.9, 60.0, 1e15, 1e300],
    ),
]


@pytest.mark.parametrize(("ours", "true", "scale", "xs"), FUNCTIONS)
def test_functions_of_one_number(ours, true, scale, xs):
    check(lambda xs: list(map(ours, xs)), lambda xs: list(map(true, xs)), xs, scale=scale)


def test_log_ratio_and_log_sum_exp():
    check(
        lambda pairs: [arithmetic.log_ratio(a, b) for a, b in pairs],
        lambda pairs: [mp.log(a / b) for a, b in pairs],
        [(1e300, 1e-300), (1e-300, 1e300), (3e200, 3.001e200), (0.3, 0.7), (1.6e308, 1.7e308)],
        scale=relative,
    )
    check(
        lambda rows: [arithmetic.log_sum_exp(list(map(arithmetic.real, row))) for row in rows],
        lambda rows: list(map(truth.log_sum, rows)),
        [[-1e3, -1e3], [0.0, -50.0], [1e18, 1e18, -math.inf], [-0.7, -0.7, -5.0]],
    )


@pytest.mark.parametrize("p", [1, 1.0001, 1.5, 2, 3, 100, 1e6, math.inf])
def test_minkowski(p):
    pairs = [(t.X[0], t.queries[-1]) for t in TABLES.values()]
    pairs += [([0.0, 0.0], [3 * unit, 4 * unit]) for unit in (1e3, 1e-300, 1e300, 5e-324)]
    check(
        lambda pairs, p: [br.minkowski(a, b, p) for a, b in pairs],
        lambda pairs, p: [truth.minkowski(a, b, p) for a, b in pairs],
        pairs,
        p,
        scale=relative,
    )


@pytest.mark.parametrize("title", ["ordinary", "offset 1e9", "mixed units", "collinear 1e-9"])
def test_mahalanobis(title):
    def true(X, queries):
        ws = [1] * len(X)
        inverse, _ = truth.inverse_and_determinant(truth.covariance(X, ws))
        ds = [truth.minus(x, truth.mean(X, ws)) for x in queries]
        return [mp.sqrt(fdot(d, truth.times(inverse, d))) for d in ds]

    X, _, queries = TABLES[title]
    check(
        lambda X, xs: list(map(br.Gaussian.fit(X).mahalanobis, xs)),
        true,
        X,
        queries,
        scale=relative,
    )


def reals(value):
    return convert(value, arithmetic.real)


def mirrored(lower):
    """Build the matrix from one triangle, so that moving the inputs leaves it symmetric."""
    return [[lower[max(i, j)][min(i, j)] for j in range(len(lower))] for i in range(len(lower))]


def gram(columns):
    return [[float(fdot(a, b)) for b in columns] for a in columns]


RNG = Random(7)
MATRICES = {
    "random": gram([[RNG.gauss(0, 1) for _ in range(12)] for _ in range(7)]),
    "Hilbert": [[1 / (i + j + 1) for j in range(7)] for i in range(7)],
    "graded": gram([[v * 1e-12**j for v in column] for j, column in enumerate(zip(*ORDINARY.X))]),
}


@pytest.mark.parametrize("name", MATRICES)
def test_cholesky_solve_and_determinant(name):
    def ours(A, b):
        L = linalg.cholesky(mirrored(reals(A)))
        return [
            *L,
            linalg.solve_factored(L, reals(b)),
            2 * Ellipsoid.from_factor(b, L).log_sqrt_det,
        ]

    def true(A, b):
        inverse, det = truth.inverse_and_determinant(mirrored(A))
        return [*mp.cholesky(mp.matrix(mirrored(A))).tolist(), truth.times(inverse, b), mp.log(det)]

    A = MATRICES[name]
    check(ours, true, A, [0.3 + j for j in range(len(A))], scale=normwise)


@pytest.mark.parametrize("title", ["ordinary", "mixed units", "collinear 1e-4", "collinear 1e-9"])
def test_qr_has_the_cholesky_factor_of_the_gram_matrix(title):
    def true(columns):
        L = mp.cholesky(mp.matrix([truth.times(columns, column) for column in columns]))
        return L.T.tolist()

    columns = list(zip(*TABLES[title].X))
    check(
        lambda columns: linalg.transpose(linalg.gram_factor(reals(columns))),
        true,
        columns,
        scale=normwise,
    )


@pytest.mark.parametrize("name", MATRICES)
def test_eigenvalues_relatively_and_eigenvectors_up_to_sign(name):
    def signed(values, vectors):
        return [*values, *([a if max(v, key=abs) > 0 else -a for a in v] for v in vectors)]

    def true(A):
        values, vectors = mp.eigsy(mp.matrix(mirrored(A)))
        return signed(list(map(mpf, values)), vectors.T.tolist())

    check(
        lambda A: signed(*linalg.symmetric_eigen(mirrored(A))), true, MATRICES[name], scale=normwise
    )
