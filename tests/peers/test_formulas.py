"""Under precise(), the literal formulas against mpmath. In floats, on arrays and frames."""

from fractions import Fraction
from random import Random

import numpy as np
import pandas as pd
import polars as pl
import pytest
from mpmath import det, erfinv, exp, fsum, gamma, log, matrix, mp, mpf, ncdf, npdf, pi, sqrt

from bayes_ref import BayesRefError, formulas as f, precise
from bayes_ref.lecture.catalogue import formulas
from bayes_ref.numerics.precision import Precise
from tests.peers import truth

D, N = 3, 9


@pytest.fixture(autouse=True)
def many_digits():
    with mp.workdps(150), precise():
        yield


def flat(value):
    nested = hasattr(value, "__len__")
    if isinstance(value, matrix):
        value = value.tolist()
    return [x for part in value for x in flat(part)] if nested else [value]


def assert_close(got, expected, tolerance=1e-55):
    for a, b in zip(flat(got), flat(expected), strict=True):
        if type(b) is int and type(a) is int:  # a decision or a count
            assert a == b
        else:
            assert type(a) is Precise
            assert abs(mpf(str(a.digits)) - b) <= tolerance * abs(b), (a, b)


def closed_forms(rng):
    """Return, by name, a formula's arguments and its value by another route."""

    def point():
        return [rng.gauss(0, 1) for _ in range(D)]

    def covariance():
        A = np.array([point() for _ in range(5)])
        return (A.T @ A).tolist()

    x, mu, nu, X = point(), point(), point(), [point() for _ in range(N)]
    S, T, xs, t = covariance(), covariance(), [row[0] for row in X], [2, 0, 1, 0, 0, 2, 1, 0, 2]
    P, p, q = [0.125, 0.5, 0.375], [rng.random() for _ in range(3)], [0.3, 0.9, 0.55]
    loss, v = [[rng.random() for _ in range(4)] for _ in range(3)], 1 + rng.random()
    L2, third = [[0.25, 2], [5, 0.5]], mpf(1) / 3

    shares = [0.125] * 7 + [0.03125, 0.09375]
    totals = matrix([fsum(column) for column in zip(*X)])

    def normal_log_likelihood(variance):
        return fsum(log(npdf(a, 0.3, sqrt(variance))) for a in xs)

    def solve(A, b):
        return mp.lu_solve(matrix(A), matrix(b))

    def d2(a, b, A):
        return ((matrix(a) - matrix(b)).T * solve(A, matrix(a) - matrix(b)))[0]

    def log_normal(a, m, A):
        return -(d2(a, m, A) + log(det(2 * pi * matrix(A)))) / 2

    def linear(m, A):
        return [solve(A, m), log(0.3) - d2(m, [0] * D, A) / 2]

    def crossing(A):
        """Return the point between the means where the joints, linear along that line, meet."""
        g = [log_normal(a, mu, A) - log_normal(a, nu, A) + log(mpf(0.3) / 0.2) for a in (mu, nu)]
        return matrix(mu) + (matrix(nu) - matrix(mu)) * g[0] / (g[0] - g[1])

    def k(beta):
        """Complete the square in the precisions, where the slide mixes the covariances."""
        A = beta * matrix(S) ** -1 + (1 - beta) * matrix(T) ** -1
        m = solve(A, beta * solve(S, mu) + (1 - beta) * solve(T, nu))
        top = beta * log_normal(m, mu, S) + (1 - beta) * log_normal(m, nu, T)
        return -top + log(det(A / (2 * pi))) / 2

    def fits(G):
        columns = [list(map(mpf, column)) for column in zip(*G)]
        means = [matrix(truth.mean(X, ws)) for ws in columns]
        squares = [matrix(X).T * mp.diag(ws) * matrix(X) / fsum(ws) for ws in columns]
        return [
            [fsum(ws) / N for ws in columns],
            means,
            [Q - m * m.T for Q, m in zip(squares, means)],
        ]

    def moments(values):
        mean = fsum(values) / len(values)
        return mean, fsum(values, squared=True) / len(values) - mean**2

    def kernel(rows):
        return fsum(exp(log_normal(x, row, mpf(v) ** 2 * mp.eye(D))) for row in rows) / len(rows)

    def best(values):
        return max(range(len(values)), key=list(values).__getitem__)

    joints, V = matrix([mpf(a) * b for a, b in zip(p, P)]), v * mp.eye(D)
    risks, two = matrix(loss).T * joints, [0.75, 0.25]
    gammas = [[g, 1 - g] for g in (rng.randrange(1, 64) / 64 for _ in X)]
    z = [[int(label == m) for m in range(3)] for label in t]
    distances = [mp.norm(matrix(x) - matrix(row)) for row in X]
    votes = [[label for _, label in sorted(zip(distances, t))[:7]].count(c) for c in range(3)]
    precision = 1 / mpf(0.7) + N / mpf(v)
    mu_N = (mpf(0.2) / 0.7 + fsum(xs) / v) / precision
    coin = [
        1 / (1 + 3 * (mpf(0.8) / 0.6) ** h * ((1 - mpf(0.8)) / (1 - mpf(0.6))) ** (4 - h))
        for h in (3, 1)
    ]
    bits = [mpf(q[0]), 1 - mpf(q[1]), mpf(q[2])]
    errors, inside = (
        [mpf(a) - v for a in x],
        sum(max(abs(a - b) for a, b in zip(x, r)) <= 2 for r in X),
    )
    return {
        "bayes_rule": ((p, P), joints / fsum(joints)),
        "evidence": ((p, P), fsum(joints)),
        "two_class_rule": ((p[:2], two), best([3 * p[0], p[1]])),
        "multiclass_rule": ((p, P), best(joints)),
        "pointwise_risks": ((p, P, loss), risks),
        "minimum_risk_rule": ((p, P, loss), best(-risks)),
        "zero_one_loss": ((3,), mp.ones(3) - mp.eye(3)),
        "likelihood_ratio_threshold": ((two, L2), mpf(6) / 7),
        "likelihood_ratio_test": ((p[:2], two, L2), best(-matrix(L2).T * matrix([3 * p[0], p[1]]))),
        "two_gaussian_thresholds": (
            (two, L2),
            mp.findroot(lambda u: exp(1 - 2 * u) - mpf(6) / 7, 0.5),
        ),
        "discriminant_rule": ((x,), best(x)),
        "log_discriminant": ((p[0], P[0]), log(joints[0])),
        "decision_surface": ((x[0], v), errors[0]),
        "gaussian_density_1d": ((x[0], mu[0], v), npdf(x[0], mpf(mu[0]), sqrt(v))),
        "gaussian_density": ((x, mu, S), exp(log_normal(x, mu, S))),
        "diagonal_factorisation": ((x, mu, q), exp(log_normal(x, mu, mp.diag(q)))),
        "gaussian_discriminant": ((x, mu, S, 0.3), log_normal(x, mu, S) + log(0.3)),
        "quadratic_expansion": ((x, mu, S, 0.3), log_normal(x, mu, S) + log(0.3)),
        "spherical_2d_expansion": (
            (x[:2], mu[:2], v, 0.3),
            log_normal(x[:2], mu[:2], v * mp.eye(2)) + log(0.3),
        ),
        "spherical_discriminant": ((mu, v, 0.3), linear(mu, V)),
        "spherical_hyperplane": ((mu, nu, v, 0.3, 0.2), [matrix(mu) - matrix(nu), crossing(V)]),
        "prior_shifts_boundary": (
            (mu, nu, v, 0.3, 0.2),
            mp.norm(crossing(V) - (matrix(mu) + matrix(nu)) / 2),
        ),
        "shared_covariance_discriminant": ((mu, S, 0.3), linear(mu, S)),
        "shared_covariance_hyperplane": (
            (mu, nu, S, 0.3, 0.2),
            [solve(S, matrix(mu) - matrix(nu)), crossing(S)],
        ),
        "disconnected_regions": (
            (v, 9),
            mp.findroot(lambda u: log(npdf(u, 0, sqrt(v)) / npdf(u, 0, 3)), 2),
        ),
        "euclidean_classifier": ((x, X), best([-d for d in distances])),
        "mahalanobis_distance": ((x, mu, S), sqrt(d2(x, mu, S))),
        "mahalanobis_classifier": ((x, X, S), best([log_normal(x, row, S) for row in X])),
        "bernoulli_likelihood": (([1, 0, 1], q), mp.fprod(bits)),
        "bernoulli_discriminant": (
            (q, 0.3),
            [[2 * mp.atanh(2 * mpf(a) - 1) for a in q], log(0.3 * mp.fprod(1 - mpf(a) for a in q))],
        ),
        "mixture_sampling_priors": ((t,), matrix([4, 2, 3]) / 9),
        "separate_sampling_priors": ((3,), [third] * 3),
        "plug_in_density": (
            (0.5, lambda u, m: f.gaussian_density_1d(u, m, 1), v),
            npdf(0.5, mpf(v)),
        ),
        "log_likelihood": (
            (xs, lambda u, m: f.gaussian_density_1d(u, m, 1), v),
            log(mp.fprod(npdf(u, mpf(v)) for u in xs)),
        ),
        "gaussian_log_likelihood": ((X, mu, S), fsum(log_normal(row, mu, S) for row in X)),
        "ml_gaussian_mean": ((X,), truth.mean(X, [1] * N)),
        "ml_variance_known_mean": ((xs, v), moments(xs)[1] + (moments(xs)[0] - v) ** 2),
        "estimator_mse": ((x, P, v), mp.fdot(P, [e * e for e in errors])),
        "estimator_bias": ((x, P, v), mp.fdot(P, errors)),
        "consistency": ((x, P, v, 3), mp.fdot(P, [e * e <= 3 for e in errors])),
        "sample_mean_moments": ((2, v, 3), [mpf(2), third * v, third * v + 4]),
        "sample_variance": ((xs,), moments(xs)[1]),
        "sample_variance_bias": ((v, 3), -third * v),
        "cramer_rao_bound": ((v, 3), third / v),
        "map_gaussian_mean": (
            (X, v, mu, 0.7),
            (matrix(mu) / 0.7 + N * matrix(truth.mean(X, [1] * N)) / v) / precision,
        ),
        "prior_from_interval": ((1, 5, 0.7), [mpf(3), 2 / erfinv(0.7) ** 2]),
        "gaussian_mean_posterior": ((xs, v, 0.2, 0.7), [mu_N, 1 / precision]),
        "gaussian_predictive": ((1, xs, v, 0.2, 0.7), npdf(1, mu_N, sqrt(v + 1 / precision))),
        "three_coin_e_step": (([3, 1], 4, [0.25, 0.6, 0.8]), coin),
        "three_coin_em": (
            ([3, 1], 4, [0.25, 0.6, 0.8]),
            [
                fsum(coin) / 2,
                mp.fdot(coin, [3, 1]) / fsum(coin) / 4,
                (4 - mp.fdot(coin, [3, 1])) / (2 - fsum(coin)) / 4,
            ],
        ),
        "mixture_density": ((p, P), fsum(joints)),
        "mixture_complete_data_ml": ((X, z), fits(z)),
        "em_e_step": ((p, P), joints / fsum(joints)),
        "em_m_step": ((X, gammas), fits(gammas)),
        "region_count_law": (
            (2, 7, 0.3),
            mp.betainc(2, 6, 0, 0.3, True) - mp.betainc(3, 5, 0, 0.3, True),
        ),
        "local_density_estimate": ((3, 9, v), third / v),
        "empirical_cdf": ((1, t), 2 * third),
        "cdf_difference_density": ((0, t, v), mpf(2) / 9 / v),
        "histogram_density": ((1.5, t, v, 0.5), mpf(2 + 3 * (v > 1.5)) / 9 / v),
        "naive_estimator": ((1, t, 2), third),
        "kernel_density": ((x, X, v, f.gaussian_kernel), kernel(X)),
        "gaussian_kernel": ((x,), mp.fprod(map(npdf, map(mpf, x)))),
        "cube_window": (([0.5, -0.5],), mpf(1)),
        "window_count": ((x, X, 4), mpf(inside)),
        "parzen_classifier": (
            (x, [X[:2], X[2:]], two, v, f.gaussian_kernel),
            best([3 * kernel(X[:2]), kernel(X[2:])]),
        ),
        "ball_volume": ((v, 7), 16 * pi**3 * mpf(v) ** 7 / 105),
        "knn_density": ((x, X, 4), 4 * gamma(2.5) / (N * (sqrt(pi) * sorted(distances)[3]) ** 3)),
        "knn_posterior": ((x, X, t, 7), matrix(votes) / 7),
        "knn_rule": ((x, X, t, 7), best(votes)),
        "nn_error_bound": ((0.25, 4), 5 * third / 4),
        "minkowski_distance": ((x, mu, 3), mp.norm(matrix(x) - matrix(mu), 3)),
        "parameter_counts": ((5, 4, 3), (968, 40)),
        "conditional_independence": ((p,), mp.fprod(p)),
        "naive_bayes_rule": ((loss, P), best([P_k * mp.fprod(row) for P_k, row in zip(P, loss)])),
        "categorical_nb_estimate": (
            (list("abaabbbcc"), t, "b", 0, 3, v),
            (2 + mpf(v)) / (4 + 3 * mpf(v)),
        ),
        "nb_prior_estimate": ((t, v), (matrix([4, 2, 3]) + v) / (9 + 3 * mpf(v))),
        "gaussian_nb": ((xs, t, 2), moments([xs[0], xs[5], xs[8]])),
        "multinomial_nb_estimate": (
            ([[1, 0, 2], [3, 0, 1]], v),
            (matrix([4, 0, 3]) + v) / (7 + 3 * mpf(v)),
        ),
        "multinomial_nb_linear": (
            (p, q, 0.75, 0.25),
            [[log(a) - log(b) for a, b in zip(p, q)], log(3)],
        ),
        "multinomial_nb_sign": ((x, mu, 0.25), int(mp.sign(mp.fdot(x, mu) + 0.25))),
        "two_class_risk_rule": (
            (p[:2], two, L2),
            best([-fsum(mpf(a) * b * row[i] for a, b, row in zip(p, two, L2)) for i in (0, 1)]),
        ),
        "joint_discriminant": ((v, 0.3), mpf(v) * 0.3),
        "single_discriminant_rule": (x[:2], best(x[:2])),
        "mean_and_covariance": ((X, shares), fits([[share] for share in shares])[1:]),
        "linear_discriminant": ((x, mu, v), mp.fdot(x, mu) + v),
        "minimum_distance_discriminant": ((x, mu, S), -d2(x, mu, S) / 2),
        "likelihood_function": ((xs, shifted, v), mp.fprod(npdf(a, v, sqrt(2)) for a in xs)),
        "log_likelihood_gradient": ((xs, shifted, slope, v), (fsum(xs) - N * mpf(v)) / 2),
        "map_gradient": (
            (xs, shifted, slope, p_1, lambda u: -u * p_1(u), v),
            mp.diff(lambda u: npdf(u) * mp.fprod(npdf(a, u, sqrt(2)) for a in xs), v),
        ),
        "gaussian_mean_gradient": ((X, mu, S), solve(S, totals - N * matrix(mu))),
        "variance_log_likelihood": ((xs, 0.3, v), normal_log_likelihood(mpf(v))),
        "variance_gradient": ((xs, 0.3, v), mp.diff(normal_log_likelihood, v)),
        "map_gaussian_gradient": (
            (X, mu, v, nu, 3),
            (totals - N * matrix(mu)) / v + (matrix(nu) - matrix(mu)) / 3,
        ),
        "sample_variance_from_squares": ((xs,), moments(xs)[1]),
        "expected_region_count": ((7, 0.3), 7 * mpf(0.3)),
        "ml_region_probability": ((3, 9), third),
        "knn_bayes_rule": (([1, 2, 0], [5, 7, 3], v), [third, 2 * third, mpf(0)]),
        "nn_error_simple_bound": ((0.3,), 2 * mpf(0.3)),
        "naive_bayes_log_rule": (
            (loss, P),
            best([P_k * mp.fprod(row) for P_k, row in zip(P, loss)]),
        ),
        "conditional_error": ((two, 1), mpf(0.75)),
        "min_inequality": ((v, 5, 0.3), 5 * (mpf(v) / 5) ** 0.3),
        "ml_gaussian_covariance": ((X,), fits([[1]] * N)[2]),
        "pooled_covariance": (
            (X, t),
            sum((P_m * Sigma for P_m, Sigma in zip(*fits(z)[::2])), mp.zeros(D)),
        ),
        "solve": ((X[:D], x), solve(X[:D], x)),
        "inverse": ((X[:D],), matrix(X[:D]) ** -1),
        "det": ((X[:D],), det(matrix(X[:D]))),
        "cholesky": ((S,), mp.cholesky(matrix(S))),
        "log_det": ((S,), log(det(matrix(S)))),
        "eigenvalues": ((S,), mp.eigsy(matrix(S), eigvals_only=True)),
        "chernoff_exponent": ((mu, S, nu, T, 0.3), k(mpf(0.3))),
        "bhattacharyya_bound": ((mu, S, nu, T, *two), sqrt(3) / 4 * exp(-k(mpf(0.5)))),
    }


@pytest.mark.parametrize("seed", range(5))
def test_closed_forms(seed):
    for name, (arguments, expected) in closed_forms(Random(seed)).items():
        print(name)  # shown on a failure
        assert_close(getattr(f, name)(*arguments), expected)


def p_1(x):
    return f.gaussian_density_1d(x, 0, 1)


def p_2(x):
    return f.gaussian_density_1d(x, 3, 4)


def shifted(x, theta):
    return f.gaussian_density_1d(x, theta, 2)


def slope(x, theta):
    return (x - theta) / 2 * shifted(x, theta)


def least_error():
    """The joints of 0.75·𝒩(0, 1) and 0.25·𝒩(3, 4) cross where 3x² + 6x − 9 = 8 ln 6."""
    a, b = (-1 + sign * sqrt(4 + 8 * log(6) / 3) for sign in (-1, 1))
    return 0.75 * (ncdf(a) + ncdf(-b)) + 0.25 * (ncdf(b, 3, 2) - ncdf(a, 3, 2))


def overlap(beta):
    return (
        mpf(0.75) ** beta
        * mpf(0.25) ** (1 - beta)
        * exp(-9 * beta * (1 - beta) / (2 + 6 * beta) - log((1 + 3 * beta) / 4**beta) / 2)
    )


def lowest_overlap():
    beta = mp.findroot(lambda beta: mp.diff(overlap, beta), 0.2)
    return overlap(beta), beta


def nn_error():
    def harmonic(x):
        return 2 / (1 / (0.75 * npdf(x)) + 1 / (0.25 * npdf(x, 3, 2)))

    with mp.workdps(50):
        return mp.quad(harmonic, mp.linspace(-20, 20, 41))


R, LOSS, WIDE = [(-np.inf, 1), (1, np.inf)], [[0, 2], [5, 0]], (-20, 20)
# Integrals are good to 40 digits, and the place of a maximum to about 20.
INTEGRALS_AND_SEARCHES = {
    "error_probability": ((p_1, p_2, 0.75, 0.25, *R), lambda: ncdf(-1)),
    "bayes_optimality": ((p_1, p_2, 0.75, 0.25, R[0]), lambda: ncdf(-1)),
    "class_risk": ((p_2, LOSS[1], R), lambda: 5 * ncdf(-1)),
    "average_risk": (([p_1, p_2], [0.75, 0.25], LOSS, R), lambda: 2.75 * ncdf(-1)),
    "gaussian_moments": ((p_2,), lambda: [mpf(3), mpf(4)]),
    "entropy": ((p_2,), lambda: log(8 * pi * mp.e) / 2),
    "maximum_entropy": ((1, [lambda x: x, lambda x: x * x], [0.75, -0.125]), lambda: npdf(1, 3, 2)),
    "fisher_information": ((lambda x: (x - 3) / 4, p_2), lambda: mpf(0.25)),
    "parameter_posterior": ((1, [1, 4], shifted, p_1), lambda: npdf(1, 1.25, sqrt(0.5))),
    "predictive_density": ((1, shifted, p_2), lambda: npdf(1, 3, sqrt(6))),
    "region_probability": ((p_2, (1, 4)), lambda: ncdf(0.5) - ncdf(-1)),
    "average_error": ((lambda x: x * x / 26, p_2), lambda: mpf(0.5)),
    "nn_error": (([p_1, p_2], [0.75, 0.25], WIDE), nn_error),
    "bayes_error": ((p_1, p_2, 0.75, 0.25, WIDE), least_error),
    "chernoff_inequality": ((p_1, p_2, 0.75, 0.25, 0.3), lambda: overlap(mpf(0.3))),
    "ml_estimate": (([1, 4, 2], shifted, WIDE), lambda: mpf(7) / 3),
    "map_estimate": (([1, 4, 2], shifted, p_1, WIDE), lambda: mpf(7) / 5),
    "chernoff_bound": (([0], [[1]], [3], [[4]], 0.75, 0.25), lowest_overlap),
}


@pytest.mark.parametrize("name", INTEGRALS_AND_SEARCHES)
def test_integrals_and_searches(name):
    arguments, expected = INTEGRALS_AND_SEARCHES[name]
    is_search = name in ("ml_estimate", "map_estimate", "chernoff_bound")
    assert_close(getattr(f, name)(*arguments), expected(), 1e-19 if is_search else 1e-40)


def test_every_formula_is_compared():
    every = {name for formula in formulas().values() for name in formula.functions}
    assert every == {*closed_forms(Random(0)), *INTEGRALS_AND_SEARCHES}


@pytest.mark.parametrize(
    ("change", "reach", "tolerance"),
    [
        (lambda u, v, w: [u, v + u, w - v], 30, 1e-55),
        (lambda u, v, w: [u + 3e11, v + u, w - 3e11], 1, 1e-48),
        (lambda u, v, w: [u * 1e-200, v + u, (w - v) * 1e200], 1, 1e-55),
        (lambda u, v, w: [u, u + 1e-9 * v, w - u], 1, 1e-42),
        (lambda u, v, w: [u, v + u, w - v], 1e8, 1e-42),
    ],
)
def test_a_fitted_density_on_hard_data(change, reach, tolerance):
    rng = Random(0)
    X = [change(*(rng.gauss(0, 1) for _ in range(D))) for _ in range(40)]
    x = change(*(rng.gauss(0, reach) for _ in range(D)))
    _, (mu,), (Sigma,) = f.em_m_step(X, [[1]] * len(X))

    mean = truth.mean(X, [1] * len(X))
    centred = matrix([truth.minus(row, mean) for row in X])
    inverse, determinant = truth.inverse_and_determinant((centred.T * centred / len(X)).tolist())
    d = truth.minus(x, mean)
    density = exp(-mp.fdot(d, truth.times(inverse, d)) / 2) / sqrt((2 * pi) ** D * determinant)
    assert_close(f.gaussian_density(x, mu, Sigma), density, tolerance)


@pytest.mark.parametrize(
    "held",
    [
        np.array,
        lambda X: np.array(X, "float32"),
        pd.DataFrame,
        lambda X: pl.DataFrame(X, orient="row"),
    ],
)
def test_arrays_and_frames_are_read_by_rows(held):
    with precise(False):
        assert f.ml_gaussian_mean(held([[1, 2], [3, 4], [8, 0]])) == [4, 2]


def test_numpy_scalars_and_frames_with_vectors():
    with precise(False):
        x = np.float64(2) * f.Vector(np.array([1, 2])) * np.int64(3)
        assert type(x) is f.Vector and x == [6, 12] and np.array([1, 1]) @ x == 18
        assert f.Vector([np.int64(1), Fraction(1, 2)]) / 3 == [Fraction(1, 3), Fraction(1, 6)]
    with pytest.raises(BayesRefError, match="as a list"):
        f.Matrix(pl.DataFrame([[1, 2], [3, 4]]))


def test_numpys_labels_and_integers_are_read_as_pythons():
    column = np.array([[1], [1], [2]])
    assert f.categorical_nb_estimate(["r", "r", "b"], column, "r", 1, 2, 1) == 0.75
    large = [Fraction(v) for v in np.array([4 * 10**9, -4 * 10**9])]
    assert f.sample_variance(large) == f.ml_variance_known_mean([0], large[0]) == 16 * 10**18
