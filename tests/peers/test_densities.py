"""Both accuracy promises, for every density and its fit."""

import math
from random import Random

import pytest
from mpmath import fdot, fsum, log, loggamma, mp, mpf

import bayes_ref as br
from tests.peers import truth
from tests.peers.promises import check, relative
from tests.peers.tables import ORDINARY, TABLES, units, weights_for
from tests.peers.truth import ln

SMALL = {title: table for title, table in TABLES.items() if len(table.X[0]) < 20}
S = [[2.0, 0.6, -0.3], [0.6, 1.1, 0.2], [-0.3, 0.2, 0.7]]
NEARLY_SINGULAR = [[1.0, 1 - 1e-9, 0.0], [1 - 1e-9, 1.0, 0.0], [0.0, 0.0, 1.0]]
MIXED = [
    [a * (u * v) for a, v in zip(row, (1e-100, 1, 1e100))] for row, u in zip(S, (1e-100, 1, 1e100))
]
L = [[1.5, 0.0, 0.0], [0.4, 0.9, 0.0], [-0.7, 0.3, 1e-3]]
MU, POINTS = [0.3, -1.2, 2.0], [[0.1, 0.2, 0.3], [0.3, -1.2, 2.0], [1e9, -3e8, 2.5]]


def squared(L):
    return [truth.times(L, row) for row in L]


def binomial(N, p):
    return lambda k: truth.multinomial([p, 1 - p])([k, N - k])


def dirichlet(alphas):
    constant = loggamma(fsum(alphas)) - fsum(map(loggamma, alphas))
    return lambda thetas: constant + fsum((a - 1) * log(t) for a, t in zip(alphas, thetas))


FAMILIES = {
    "Normal": (br.Normal, truth.normal),
    "Gaussian": (br.Gaussian, truth.gaussian),
    "from_factor": (br.Gaussian.from_factor, lambda mu, L: truth.gaussian(mu, squared(L))),
    "Spherical": (br.SphericalGaussian, truth.spherical),
    "StudentT": (br.StudentT, lambda mu, L, nu: truth.student(mu, squared(L), nu)),
    "Uniform": (br.Uniform, lambda a, b: lambda x: ln((a <= x <= b) / (b - a))),
    "Exponential": (br.Exponential, lambda mu: lambda x: ln((x >= 0) * mp.exp(-x / mu) / mu)),
    "Bernoulli": (br.Bernoulli, lambda p: lambda x: ln(p if x else 1 - p)),
    "Binomial": (br.Binomial, binomial),
    "Categorical": (br.Categorical, lambda table: lambda x: ln(table.get(x, 0))),
    "Multinomial": (br.Multinomial, truth.multinomial),
    "Beta": (br.Beta, lambda a, b: lambda x: dirichlet([a, b])([x, 1 - x])),
    "Dirichlet": (lambda alphas: br.Dirichlet(dict(enumerate(alphas))), dirichlet),
    "Mixture": (
        lambda ws, parts: br.Mixture(ws, [br.Normal(*p) for p in parts]),
        lambda ws, parts: truth.mixture(ws, [truth.normal(*p) for p in parts]),
    ),
}
GIVEN = [
    ("Normal", (0.3, 1.7), [0.3, -2.0, 40.0, 1e150]),
    ("Normal", (1e9, 1e-3), [1e9 + 0.01, 0.0]),
    ("Normal", (0.0, 1e-300), [0.0, 3.7e-149, 1.0]),
    ("Normal", (0.0, 1e308), [0.0, 1e300]),
    ("Gaussian", (MU, S), POINTS),
    ("Gaussian", (MU, NEARLY_SINGULAR), POINTS),
    ("Gaussian", (MU, MIXED), POINTS[:1]),
    ("from_factor", (MU, L), POINTS),
    ("Spherical", (MU, 0.7), POINTS),
    ("Spherical", ([0.0] * 500, 0.05), [[0.1] * 500, [1e100] * 500]),
    *(("StudentT", (MU, L, nu), [*POINTS, [1e200] * 3]) for nu in (1e-3, 1.0, 7.5, 1e6, 1e15)),
    ("Uniform", (-0.1, 0.7), [0.0, 0.8]),
    ("Uniform", (1e9, 1e9 + 0.3), [1e9 + 0.1]),
    ("Exponential", (0.3,), [0.0, 0.1, 1e200, -1.0]),
    ("Exponential", (1e-300,), [0.0, 6.9e-298]),
    *(("Bernoulli", (p,), [0, 1]) for p in (0.3, 1e-300, 1 - 1e-9)),
    *(("Binomial", (N, 0.3), range(N + 1)) for N in (1, 20, 44, 50, 51)),
    ("Binomial", (10**6, 0.3), [0, 300_000, 300_700, 10**6]),
    ("Binomial", (10**15, 1e-15), [0, 1, 5]),
    ("Categorical", ({"a": 0.3, "b": 0.7, "c": 1e-200},), "abcd"),
    (
        "Multinomial",
        ([0.2, 0.5, 0.3],),
        [[0, 0, 0], [9, 24, 15], [0.5, 2.25, None], [200, 500, 310]],
    ),
    ("Multinomial", ([0.25, 0.75, 0.0],), [[10**9, 3 * 10**9, 0], [1, 1, 1]]),
    *(("Beta", ab, [0.3, 1e-200, 1 - 1e-9]) for ab in [(0.5, 0.1), (2.0, 5.5), (3e9, 7e9)]),
    *(("Dirichlet", (a,), [[0.25, 0.125, 0.625]]) for a in [[0.5, 2.0, 3.3], [2e8, 1e8, 5e8]]),
    ("Mixture", ([0.3, 0.7, 1e-300], [(0.0, 1.0), (3.0, 0.2), (50.0, 9.0)]), [1.0, 38.0, -1e9]),
]


@pytest.mark.parametrize(("family", "parameters", "points"), GIVEN)
def test_log_pdf_from_parameters(family, parameters, points):
    ours, true = FAMILIES[family]
    check(
        lambda given, xs: list(map(ours(*given).log_pdf, xs)),
        lambda given, xs: list(map(true(*given), xs)),
        parameters,
        list(points),
    )


def test_pdf_and_cdf_are_relatively_accurate_down_to_underflow():
    check(
        lambda v, xs: [f(x) for x in xs for f in (br.Normal(0, v).pdf, br.Normal(0, v).cdf)],
        lambda v, xs: [f(x, 0, mp.sqrt(v)) for x in xs for f in (mp.npdf, mp.ncdf)],
        1.3,
        [-60.0, -42.5, -20.0, -6.9, -1.0, 0.0, 3.0, 9.0],
        scale=relative,
    )


def fitted(family, **options):
    return lambda X, ws: family.fit(X, weights=ws, **options)


def ruled(rule):
    return lambda X, ws: truth.parzen(X, ws, truth.rule_widths(rule, ws, truth.variances(X, ws)))


FITS = {
    "Gaussian": (
        fitted(br.Gaussian, ddof=1),
        lambda X, ws: truth.fit_gaussian(X, ws, [0] * len(X[0]), 1),
    ),
    "Spherical": (
        fitted(br.SphericalGaussian),
        lambda X, ws: truth.fit_spherical(X, ws, [0] * len(X[0])),
    ),
    "Scott": (fitted(br.KernelDensity), ruled("scott")),
    "Silverman": (fitted(br.KernelDensity, bandwidth="silverman"), ruled("silverman")),
    **{
        f"neighbours, p={p}": (
            lambda X, _, p=p: br.NeighborDensity.fit(X, k=4, p=p),
            lambda X, _, p=p: truth.neighbor_density(X, 4, p),
        )
        for p in (1, 2, 5, math.inf)
    },
}


def check_fit(ours, true, X, points):
    ws = [w or 0.5 for w in weights_for(X)]
    check(
        lambda X, ws, xs: list(map(ours(X, ws).log_pdf, xs)),
        lambda X, ws, xs: list(map(true(X, ws), xs)),
        X,
        ws,
        points,
    )


@pytest.mark.parametrize("table", SMALL)
@pytest.mark.parametrize("fit", FITS)
def test_log_pdf_after_a_fit(fit, table):
    X, _, queries = SMALL[table]
    check_fit(*FITS[fit], X[:30], queries)


@pytest.mark.parametrize("factors", [(1e200, 1e-200, 1), (1e-200, 1e200, 1)])
@pytest.mark.parametrize("fit", ["Gaussian", "Scott"])
def test_fits_in_units_whose_squares_are_no_floats(fit, factors):
    X, _, queries = units(ORDINARY, *factors)
    check_fit(*FITS[fit], X[:30], queries)


def test_windows_in_several_columns():
    X, hs = ORDINARY.X, [0.9, 2.3, 1.7]
    for ours, together in [
        (fitted(br.Histogram, width=hs), truth.same_bin),
        (fitted(br.KernelDensity, bandwidth=hs, kernel="box"), truth.in_box),
    ]:
        check_fit(
            ours,
            lambda X, ws, together=together: truth.window(X, ws, hs, together),
            X,
            [*X[:5], [50.0, 0.0, 0.0]],
        )


def test_a_window_of_ones_own():
    def triangle(u):
        return max(0, 1 - abs(u))

    def true(xs, ws):
        return lambda x: ln(fdot(ws, [triangle((x - v) / 0.75) for v in xs]) / fsum(ws) / 0.75)

    xs = [x[0] for x in ORDINARY.X]
    check_fit(fitted(br.KernelDensity, bandwidth=0.75, kernel=triangle), true, xs, [0.1, 2.0, 99.0])


@pytest.mark.parametrize(("shift", "unit"), [(0, 1), (1e9, 1), (0, 1e-140), (0, 1e140)])
def test_fits_of_one_column(shift, unit):
    xs = [shift + unit * abs(x[0]) for x in ORDINARY.X]
    points, known = [shift + unit * v for v in (0.4, 1.1, 1e6)], shift + unit / 4

    def around_known(xs, ws):
        return truth.normal(known, fdot(ws, [(x - known) ** 2 for x in xs]) / fsum(ws))

    exponential, uniform = FAMILIES["Exponential"][1], FAMILIES["Uniform"][1]
    for ours, true in [
        (fitted(br.Normal, ddof=1), lambda xs, ws: truth.normal(*truth.moments(xs, ws, 1))),
        (fitted(br.Normal, mean=known), around_known),
        (fitted(br.Exponential), lambda xs, ws: exponential(truth.moments(xs, ws)[0])),
        (fitted(br.Uniform), lambda xs, _: uniform(min(xs), max(xs))),
    ]:
        check_fit(ours, true, xs, points)


def test_fits_of_counts():
    rng = Random(5)
    ks = [rng.randrange(4) for _ in range(25)]

    def thetas(ks, ws, values, alpha):
        return truth.smoothed([fdot(ws, [k == v for k in ks]) for v in values], mpf(alpha))

    check_fit(
        fitted(br.Bernoulli, smoothing=0.3),
        lambda ks, ws: lambda k: log(thetas(ks, ws, range(2), 0.3)[k]),
        [k // 3 for k in ks],
        [0, 1],
    )
    check_fit(
        fitted(br.Categorical, smoothing=0.3, categories=range(5)),
        lambda ks, ws: lambda k: log(thetas(ks, ws, range(5), 0.3)[k]),
        ks,
        [0, 1, 2, 3, 4],
    )
    for N, heads in [(3, ks), (10**12, [10**12 - k for k in ks])]:
        check_fit(
            fitted(br.Binomial, trials=N),
            lambda ks, ws, N=N: binomial(N, fdot(ks, ws) / fsum(ws) / N),
            heads,
            heads[:4],
        )


@pytest.mark.parametrize("size", [3, 1e3, 1e9])
def test_multinomial_fit(size):
    rng = Random(6)
    X = [[abs(size * j + rng.gauss(0, size**0.5)) for j in (1, 2, 5, 3)] for _ in range(9)]
    check_fit(
        fitted(br.Multinomial, smoothing=0.5),
        lambda X, ws: truth.multinomial(truth.smoothed([fdot(c, ws) for c in zip(*X)], 0.5)),
        X[:6],
        X[6:],
    )


def test_empirical_distribution():
    def ours(xs, x, h):
        return [br.EmpiricalCDF(xs)(x), br.EmpiricalCDF(xs).density(x, h)]

    def true(xs, x, h):
        below, inside = sum(v <= x for v in xs), sum(x < v <= x + h for v in xs)
        return [mpf(below) / len(xs), inside / (len(xs) * h)]

    check(ours, true, [x[0] for x in ORDINARY.X[:77]], 0.1, 0.7, scale=relative)


@pytest.mark.parametrize("table", SMALL)
def test_moments_against_their_columns_spread(table):
    X = SMALL[table].X
    ws, D = weights_for(X), len(X[0])
    sigmas = list(map(mp.sqrt, truth.variances([list(map(mpf, x)) for x in X], ws)))
    check(
        lambda X, ws: [br.mean(X, weights=ws), br.Gaussian.fit(X, weights=ws).mean],
        lambda X, ws: [truth.mean(X, ws)] * 2,
        X,
        ws,
        scale=lambda _: sigmas,
    )
    check(
        lambda X, ws: [
            br.covariance(X, weights=ws, ddof=1),
            br.Gaussian.fit(X, weights=ws).covariance,
        ],
        lambda X, ws: [truth.covariance(X, ws, 1), truth.covariance(X, ws)],
        X,
        ws,
        scale=lambda _: [sigmas[i] * sigmas[j] for i in range(D) for j in range(D)],
    )
