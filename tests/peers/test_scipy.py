"""Agreement with SciPy and NumPy on ordinary data."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, spatial, stats

import bayes_ref as br
from tests.peers.tables import ORDINARY, blobs

X, _, QUERIES = map(np.array, ORDINARY)
MU, S, COLUMN = X.mean(axis=0), np.cov(X.T), X[:, 0]
L, COUNTS = np.linalg.cholesky(S), np.arange(len(X)) % 3 + 1
LINE = [-1.0, 0.2, 0.9, 7.0]


@pytest.mark.parametrize(
    ("ours", "theirs", "points"),
    [
        (br.Normal(0.3, 4), stats.norm(0.3, 2).logpdf, LINE),
        (br.Normal.fit(COLUMN), stats.norm(*stats.norm.fit(COLUMN)).logpdf, LINE),
        (br.Uniform.fit(COLUMN), stats.uniform(*stats.uniform.fit(COLUMN)).logpdf, LINE),
        (br.Exponential(2.5), stats.expon(scale=2.5).logpdf, LINE),
        (br.Beta(0.7, 3.5), stats.beta(0.7, 3.5).logpdf, LINE),
        (br.Bernoulli(0.3), stats.bernoulli(0.3).logpmf, [0, 1]),
        (br.Binomial(70, 0.3), stats.binom(70, 0.3).logpmf, [-1, 0, 21, 2.5, 70, 71]),
        (
            br.Multinomial([0.2, 0.5, 0.3]),
            stats.multinomial(9, [0.2, 0.5, 0.3]).logpmf,
            [[4, 0, 5]],
        ),
        (
            br.Dirichlet({0: 2, 1: 0.5, 2: 4}),
            stats.dirichlet([2, 0.5, 4]).logpdf,
            [[0.2, 0.5, 0.3]],
        ),
        (br.Gaussian(MU, S), stats.multivariate_normal(MU, S).logpdf, QUERIES),
        (br.Gaussian.fit(X, ddof=1), stats.multivariate_normal(MU, S).logpdf, QUERIES),
        (br.SphericalGaussian(MU, 1.7), stats.multivariate_normal(MU, 1.7).logpdf, QUERIES),
        (br.StudentT(MU, L, 4.5), stats.multivariate_t(MU, S, 4.5).logpdf, QUERIES),
    ],
)
def test_densities(ours, theirs, points):
    assert_allclose([ours.log_pdf(x) for x in points], [theirs(x) for x in points], rtol=1e-12)


@pytest.mark.parametrize("rule", ["scott", "silverman"])
def test_bandwidth_rules_differ_only_by_the_divisor(rule):
    theirs = stats.gaussian_kde(COLUMN, rule)
    (h,) = br.KernelDensity.fit(COLUMN, bandwidth=rule).bandwidth
    h *= np.sqrt(len(X) / (len(X) - 1))
    assert_allclose(h * h, theirs.covariance[0, 0], rtol=1e-12)
    ours = br.KernelDensity.fit(COLUMN, bandwidth=h)
    assert_allclose(list(map(ours.log_pdf, LINE)), theirs.logpdf(LINE), rtol=1e-12)
    factor = stats.gaussian_kde(X.T, rule).factor
    assert_allclose(
        br.KernelDensity.fit(X, bandwidth=rule).bandwidth, factor * X.std(0), rtol=1e-12
    )


def test_leave_one_out_bandwidth_against_a_numerical_optimum():
    def loss(c):
        kernels = stats.norm.pdf(X[:, None] - X, scale=c * X.std(0)).prod(axis=2)
        return -np.log((kernels * (1 - np.eye(len(X)))).sum(axis=1)).sum()

    c = optimize.minimize_scalar(loss, bounds=(0.1, 2), options={"xatol": 1e-10}).x
    assert_allclose(
        br.KernelDensity.fit(X, bandwidth="leave-one-out").bandwidth, c * X.std(0), rtol=1e-5
    )


def test_histogram_and_empirical_distribution():
    edges = np.arange(-8, 8, 0.5) + 0.25  # exact in floats
    theirs, _ = np.histogramdd(X[:, :2], [edges, edges], density=True, weights=COUNTS)
    ours = br.Histogram.fit(X[:, :2], width=0.5, origin=0.25, weights=COUNTS)
    assert_allclose(
        [[ours.pdf([a, b]) for b in edges[:-1]] for a in edges[:-1]], theirs, rtol=1e-12
    )
    points = [*LINE, *COLUMN[:5]]
    assert_allclose(
        list(map(br.EmpiricalCDF(COLUMN), points)), stats.ecdf(COLUMN).cdf.evaluate(points)
    )


def test_moments():
    assert_allclose(br.mean(X, weights=COUNTS), np.average(X, 0, COUNTS), rtol=1e-12)
    assert_allclose(
        br.covariance(X, weights=COUNTS, ddof=1), np.cov(X.T, fweights=COUNTS), rtol=1e-12
    )


@pytest.mark.parametrize("p", [1, 1.5, 2, 7, np.inf])
def test_distances_and_neighbours(p):
    rows, _, queries = blobs(4, (300, 200))
    search, tree = br.NeighborSearch(rows, p=p), spatial.KDTree(rows)
    for x in queries:
        assert_allclose(np.transpose(search.nearest(x, 9)), tree.query(x, 9, p=p), rtol=1e-12)
        assert_allclose(
            br.minkowski(x, rows[0], p), spatial.distance.minkowski(x, rows[0], p), rtol=1e-12
        )


def test_mahalanobis_distance():
    theirs = [spatial.distance.mahalanobis(x, MU, np.linalg.inv(S)) for x in QUERIES]
    assert_allclose(list(map(br.Gaussian(MU, S).mahalanobis, QUERIES)), theirs, rtol=1e-12)


def test_the_predictive_density_is_a_ratio_of_priors_and_posteriors():
    """p(x) = p(x|μ, Σ) p(μ, Σ) / p(μ, Σ|x) at any μ and Σ, which tests the update as well."""

    def log_belief(b):
        Psi = np.array(b.factor) @ np.transpose(b.factor)
        of_mean = stats.multivariate_normal(b.mean, S / b.strength).logpdf(MU)
        return of_mean + stats.invwishart(b.dof, Psi).logpdf(S)

    belief = br.NormalInverseWishart([1, 0, -1], L, strength=0.5, dof=4).update(X[:7])
    for x in QUERIES:
        theirs = stats.multivariate_normal(MU, S).logpdf(x) + log_belief(belief)
        theirs -= log_belief(belief.update([x]))
        assert_allclose(belief.predictive().log_pdf(x), theirs, rtol=1e-11)
