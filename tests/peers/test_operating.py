"""Operating points and linear rules against SciPy, with unequal priors and correlated features."""

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, optimize, stats

import bayes_ref as br


def covariance(rng, D):
    A = rng.normal(size=(D, D))
    return A @ A.T + 0.2 * np.eye(D)


def root(f, low, high):
    return optimize.brentq(f, low, high, xtol=1e-15, rtol=1e-15)


def quadratic_mass(p, a, b, c):
    """Return the chance that ax² + bx + c > 0."""
    if (d := b * b - 4 * a * c) <= 0:
        return float(a > 0)
    low, high = sorted((-b + sign * d**0.5) / (2 * a) for sign in (-1, 1))
    return p.cdf(low) + p.sf(high) if a > 0 else p.cdf(high) - p.cdf(low)


@pytest.mark.parametrize("seed", range(8))
def test_two_normals_with_two_thresholds(seed):
    rng = np.random.default_rng(seed)
    (m0, m1), (s0, s1), alpha = (
        rng.normal(size=2) * 2,
        rng.uniform(0.3, 3, 2),
        rng.uniform(0.01, 0.6),
    )
    classes = {0: br.Normal(m0, s0**2), 1: br.Normal(m1, s1**2)}
    model = br.BayesClassifier([0.15, 0.85], classes, [[0.2, 3], [2, 0]])

    def rates(t):
        a, b = (s0**-2 - s1**-2) / 2, m1 / s1**2 - m0 / s0**2
        c = ((m0 / s0) ** 2 - (m1 / s1) ** 2) / 2 + np.log(s0 / s1) - t
        return [quadratic_mass(stats.norm(m, s), a, b, c) for m, s in ((m0, s0), (m1, s1))]

    t = root(lambda t: rates(t)[0] - alpha, -300, 300)
    test = br.neyman_pearson(model, 1, false_alarm=alpha)
    assert test.threshold == approx(np.exp(t), rel=1e-9)
    assert abs(test.hit - rates(t)[1]) <= test.uncertainty < 1e-10
    for point in br.roc_curve(model, 1, points=12)[1:-1]:
        assert point[:2] == approx(rates(np.log(point.threshold)), abs=1e-12)
    t = root(lambda t: 0.2 + 2.8 * rates(t)[0] - 2 * (1 - rates(t)[1]), -300, 300)
    safest = br.minimax(model)
    assert abs(safest.risk - 2 * (1 - rates(t)[1])) <= safest.uncertainty < 1e-10
    assert safest.priors[0] / safest.priors[1] == approx(np.exp(t) * 2 / 2.8)


@pytest.mark.parametrize("alpha", [1e-9, 1e-3, 0.3, 0.999])
@pytest.mark.parametrize("positive", ["narrow", "wide"])
@pytest.mark.parametrize("D", [2, 5])
def test_proportional_covariances_by_the_noncentral_chi_square(D, positive, alpha):
    """For Σ and 3Σ, the ratio depends on the Mahalanobis distance from one point alone."""
    rng = np.random.default_rng(D)
    Sigma, delta = covariance(rng, D), rng.normal(size=D)
    classes = {"narrow": br.Gaussian(0 * delta, Sigma), "wide": br.Gaussian(delta, 3 * Sigma)}
    d2 = delta @ np.linalg.solve(Sigma, delta)
    narrow, wide = stats.ncx2(D, d2 / 4), stats.ncx2(D, 3 * d2 / 4, scale=3)
    hit = wide.sf(narrow.isf(alpha)) if positive == "wide" else narrow.cdf(wide.ppf(alpha))
    test = br.neyman_pearson(br.BayesClassifier([0.9, 0.1], classes), positive, false_alarm=alpha)
    assert abs(test.hit - hit) <= test.uncertainty < 1e-6


@pytest.mark.parametrize("seed", range(20))
def test_sampled_operating_points_cover_the_truth(seed):
    rng = np.random.default_rng(seed)
    Sigma, delta = covariance(rng, 3), rng.normal(size=3)
    classes = {k: br.Mixture([1], [br.Gaussian(k * delta, Sigma)]) for k in (0, 1)}
    model = br.BayesClassifier([0.8, 0.2], classes)
    d, alpha = np.sqrt(delta @ np.linalg.solve(Sigma, delta)), 10 ** rng.uniform(-3, -0.5)

    def rates(T):
        return stats.norm.sf(np.log(T) / d + np.array([d, -d]) / 2)

    options = {"samples": 1000, "seed": seed}
    for point in br.roc_curve(model, 1, points=15, **options)[1:-1]:
        assert point[:2] == approx(rates(point.threshold), abs=point.uncertainty)
    test = br.neyman_pearson(model, 1, false_alarm=alpha, **options)
    assert [test.false_alarm, test.hit] == approx(rates(test.threshold), abs=test.uncertainty)
    assert test.hit == approx(stats.norm.sf(stats.norm.isf(alpha) - d), abs=test.uncertainty)
    safest = br.minimax(model, **options)
    assert safest.risk == approx(stats.norm.sf(d / 2), abs=safest.uncertainty)


@pytest.mark.parametrize("seed", range(12))
def test_a_fitted_rule_for_three_classes(seed):
    rng = np.random.default_rng(seed)
    D, fit = (2, 4, 5, 7)[seed % 4], (br.fit_lda, br.fit_min_distance, br.fit_spherical)[seed % 3]
    classes = [(rng.normal(size=D) * (1 + seed / 3), covariance(rng, D)) for _ in range(3)]
    truth = br.BayesClassifier([0.2, 0.3, 0.5], {k: br.Gaussian(*c) for k, c in enumerate(classes)})
    rule = fit(*truth.sample(40, seed=seed))
    found, g = br.assess_rule(truth, rule), br.linear_discriminants(rule)

    def chance(k, i):
        """The leads of class i over the two others are a bivariate Gaussian."""
        A = np.array([np.subtract(g[i].w, g[j].w) for j in g if j != i])
        S = A @ classes[k][1] @ A.T
        s = np.sqrt(np.diag(S))
        a, b = (A @ classes[k][0] + [g[i].w0 - g[j].w0 for j in g if j != i]) / s
        r = S[0, 1] / s[0] / s[1]

        def f(u):
            return stats.norm.pdf(u) * stats.norm.cdf((b - r * u) / np.sqrt(1 - r * r))

        points = [u for u in (0, b / r, a - 1) if -40 < u < min(a, 40)]
        return integrate.quad(f, -40, min(a, 40), points=points, epsabs=1e-14, epsrel=1e-12)[0]

    assert found.method == "quadrature"
    error = sum(truth.priors[k] * chance(k, i) for k in g for i in g if i != k)
    assert abs(found.error.value - error) <= found.error.uncertainty + 1e-14 < 1e-10
