"""The lectures' theorems and remarks, each shown at work. The formula index links here."""

from itertools import product
from math import atan, comb, exp, inf, log, prod, sqrt
from random import Random
from statistics import NormalDist, fmean, pvariance

import pytest
from pytest import approx

import bayes_ref as br
from bayes_ref.numerics.calculus import grid, integrate

SIGMA = [[2.0, 1.2], [1.2, 1.5]]
PRIORS = [0.5, 0.2, 0.3]


def three_gaussians():
    densities = {
        "a": br.Gaussian([0, 0], SIGMA),
        "b": br.Gaussian([2, 1], [[1, -0.5], [-0.5, 1]]),
        "c": br.Gaussian([-1, 2], [[0.5, 0], [0, 3]]),
    }
    return br.BayesClassifier(PRIORS, densities)


def dice(priors, seed):
    """Return a model whose classes are loaded four-sided dice."""
    rng = Random(seed)
    loads = [[rng.random() for _ in range(4)] for _ in priors]
    return br.BayesClassifier(
        priors,
        {
            i: br.Categorical({x: w / sum(ws) for x, w in enumerate(ws)})
            for i, ws in enumerate(loads)
        },
    )


def points(count=100, D=2):
    rng = Random(0)
    return [[rng.uniform(-4, 4) for _ in range(D)] for _ in range(count)]


def test_bayes_optimality():
    """Of all 16 rules on four values, the Bayes rule errs least."""
    model = dice([0.6, 0.4], seed=3)
    joints = [[P * model.densities[i].pdf(x) for i, P in model.priors.items()] for x in range(4)]
    errors = {}
    for answers in product((0, 1), repeat=4):
        errors[answers] = br.assess_rule(model, answers.__getitem__).error.value
        gain = sum(first - second for (first, second), i in zip(joints, answers) if i == 0)
        assert errors[answers] == approx(0.6 - gain)
    best = min(errors, key=errors.get)
    assert set(best) == {0, 1}
    assert list(best) == model.predict(range(4))
    assert errors[best] == approx(br.bayes_error(model).value)


@pytest.mark.parametrize("seed", range(3))
def test_multiclass_rule(seed):
    """Of all 81 rules for three classes, none beats the largest posterior."""
    model = dice(PRIORS, seed)
    floor = 1 - sum(max(model.explain(x).joint.values()) for x in range(4))
    rules = product(range(3), repeat=4)
    assert min(br.assess_rule(model, r.__getitem__).error.value for r in rules) == approx(floor)
    assert br.assess_rule(model).error.value == approx(floor)


def test_zero_one_loss():
    """It changes no decision, and makes the risk of any rule its error."""
    zero_one = [[0, 1, 1], [1, 0, 1], [1, 1, 0]]
    model = three_gaussians()
    assert model.with_loss(zero_one).predict(points()) == model.predict(points())
    some_rule = br.assess_rule(dice(PRIORS, 0).with_loss(zero_one), lambda x: x % 3)
    assert some_rule.risk.value == approx(some_rule.error.value)


def test_discriminant_rule():
    """An increasing function of the scores keeps every decision; another function need not."""
    model = three_gaussians()

    def decisions(f):
        scores = map(model.discriminants, points())
        return [max(g, key=lambda label: f(g[label])) for g in scores]

    for f in (exp, atan, lambda g: 3 * g - 7, lambda g: g**3):
        assert decisions(f) == model.predict(points())
    assert decisions(abs) != model.predict(points())


def test_gaussian_moments():
    """The parameters are the moments: by integration on a line, and by sampling in the plane."""
    line, ends = br.Normal(3, 4), grid(-27, 33, 10)
    assert integrate(lambda x: x * line.pdf(x), ends).value == approx(3)
    assert integrate(lambda x: (x - 3) ** 2 * line.pdf(x), ends).value == approx(4)
    rng, plane = Random(0), br.Gaussian([1, -2], SIGMA)
    rows = [plane.sample(rng) for _ in range(10_000)]
    assert br.mean(rows) == approx([1, -2], abs=0.06)
    assert br.covariance(rows) == [approx(row, abs=0.12) for row in SIGMA]


def test_covariance_properties():
    """vᵀΣv is the variance along v, so it cannot be negative. Independent columns give a zero."""
    rows = [[x, y, x + y] for x, y in product([0, 1, 5], [2, 4])]  # every x meets every y
    S = br.covariance(rows)
    assert all(S[i][j] == S[j][i] for i, j in product(range(3), repeat=2))
    assert S[0][1] == approx(0)
    for v in points(20, D=3):
        along = [sum(a * b for a, b in zip(v, row)) for row in rows]
        form = sum(v[i] * S[i][j] * v[j] for i, j in product(range(3), repeat=2))
        assert form == approx(pvariance(along))
    with pytest.raises(br.SingularCovarianceError):  # nothing varies along (1, 1, −1)
        br.Gaussian([0, 0, 0], S)


def test_diagonal_factorisation():
    """The density is the product of its margins until a covariance is added."""
    diagonal, correlated = br.Gaussian([1, -2], [[2, 0], [0, 1.5]]), br.Gaussian([1, -2], SIGMA)
    for x in points(20):
        margins = NormalDist(1, sqrt(2)).pdf(x[0]) * NormalDist(-2, sqrt(1.5)).pdf(x[1])
        assert diagonal.log_pdf(x) == approx(log(margins))
        assert correlated.log_pdf(x) != approx(log(margins))


def test_spherical_2d_expansion():
    """Variances 1 and 4, about (0, 0) and (3, 0), meet on a circle about (−1, 0)."""
    densities = {1: br.SphericalGaussian([0, 0], 1), 2: br.SphericalGaussian([3, 0], 4)}
    g1, g2 = br.quadratic_discriminants(br.BayesClassifier("equal", densities)).values()
    for x1, x2 in points(20):
        radius_squared = 4 + 8 / 3 * log(4)
        assert (g1 - g2)([x1, x2]) == approx(3 / 8 * (radius_squared - (x1 + 1) ** 2 - x2**2))


def test_prior_shifts_boundary():
    """The means are 0 and 2. The commoner class pushes the boundary away, even past the other."""

    def boundary(P, variance):
        densities = {1: br.Normal(0, variance), 2: br.Normal(2, variance)}
        return br.hyperplane(br.BayesClassifier([P, 1 - P], densities)).x0[0]

    assert boundary(0.5, 1) == approx(1)
    assert boundary(0.8, 1) == approx(1 + log(4) / 2)
    assert boundary(0.2, 1) == approx(1 - log(4) / 2)
    assert boundary(0.99, 1) > 2
    assert boundary(0.99, 0.001) == approx(1, abs=0.003)


def test_disconnected_regions():
    """The wide class has both tails."""
    model = br.BayesClassifier("equal", {"narrow": br.Normal(0, 1), "wide": br.Normal(0, 4)})
    edge = sqrt(8 * log(2) / 3)
    assert edge == approx(1.35956, abs=5e-6)
    assert br.decision_regions(model) == [
        (-inf, approx(-edge), "wide"),
        (approx(-edge), approx(edge), "narrow"),
        (approx(edge), inf, "wide"),
    ]


def test_minimum_distance():
    """With equal priors and one covariance, the Bayes rule picks the nearest mean."""
    means = {"a": [0, 0], "b": [2, 1], "c": [-1, 2]}
    balls = {label: br.SphericalGaussian(mu, 3) for label, mu in means.items()}
    tilted = {label: br.Gaussian(mu, SIGMA) for label, mu in means.items()}
    euclidean = [min(means, key=lambda c: br.minkowski(x, means[c])) for x in points()]
    mahalanobis = [min(means, key=lambda c: tilted[c].mahalanobis(x)) for x in points()]
    assert br.BayesClassifier("equal", balls).predict(points()) == euclidean
    assert br.BayesClassifier("equal", tilted).predict(points()) == mahalanobis
    assert euclidean != mahalanobis


def test_sample_moments():
    """Average over every sample of three from the values 0, 1 and 5: μ = 2 and σ² = 14/3."""
    N, mu, variance = 3, 2, 14 / 3
    samples = list(product([0, 1, 5], repeat=N))
    means = [br.mean(sample)[0] for sample in samples]
    assert fmean(means) == approx(mu)
    assert pvariance(means) == approx(variance / N)
    assert pvariance(means) == approx(br.sample_mean_quality(variance, N).variance)
    about_own_mean = fmean(br.covariance(sample)[0][0] for sample in samples)
    assert about_own_mean == approx(variance * (N - 1) / N)
    assert about_own_mean == approx(variance + br.sample_variance_quality(variance, N).bias)
    assert fmean(br.Normal.fit(sample, mean=mu).variance for sample in samples) == approx(variance)


def test_consistency():
    """x̄ closes in on the mean. x̄ + 1 has as little variance, and closes in on the wrong value."""
    sample = br.Normal(3, 1).sample
    for N in (4, 40, 400):
        good = br.simulate_estimator(fmean, sample, 3, size=N, trials=200)
        off = br.simulate_estimator(lambda xs: fmean(xs) + 1, sample, 3, size=N, trials=200)
        assert good.mse.value == approx(1 / N, rel=0.4)
        assert off.variance.value == approx(good.variance.value)
        assert off.mse.value > 0.9


def test_ml_asymptotics():
    """The ML estimate 1/x̄ of an exponential's rate, here 1, is good only once N is large."""
    rng = Random(0)

    def scaled_errors(N):
        fits = (br.Exponential.fit([rng.expovariate(1) for _ in range(N)]) for _ in range(600))
        return [sqrt(N) * (1 / fit.mean - 1) for fit in fits]

    def gap_to_normal(errors):  # I(1) = 1, so the limit is 𝒩(0, 1)
        F = br.EmpiricalCDF(errors)
        return max(abs(F(z) - NormalDist().cdf(z)) for z in grid(-3, 3, 60))

    few, many = scaled_errors(3), scaled_errors(200)
    assert fmean(few) > 0.5 and pvariance(few) > 3 and gap_to_normal(few) > 0.1
    assert fmean(many) == approx(0, abs=0.2)
    assert pvariance(many) == approx(200 * br.cramer_rao_bound(1, 200), abs=0.2)
    assert gap_to_normal(many) < 0.06


def test_cramer_rao_bound():
    """Among unbiased estimates of a coin's bias from four tosses, the mean reaches the bound."""
    p, coin = 0.3, br.Bernoulli(0.3)
    samples = list(product((0, 1), repeat=4))
    chances = [prod(map(coin.pdf, sample)) for sample in samples]
    bound = br.cramer_rao_bound(1 / (p * (1 - p)), 4)
    variances = []
    for weights in ([0.25] * 4, [0.4, 0.3, 0.2, 0.1], [1, 0, 0, 0]):
        estimates = [sum(w * x for w, x in zip(weights, sample)) for sample in samples]
        fitted = br.Normal.fit(estimates, weights=chances)
        assert fitted.mean == approx(p)
        variances.append(fitted.variance)
    assert variances[0] == approx(bound)
    assert bound < variances[1] < variances[2]


def test_map_estimate():
    """A flat prior returns the ML estimate 3, unless it rules 3 out."""

    def estimate(prior):
        return br.map_estimate(br.Exponential, [1, 2, 6], prior, low=0.1, high=10).value

    assert estimate(br.Uniform(1, 8)) == approx(3, abs=1e-6)
    assert estimate(br.Uniform(4, 8)) == approx(4, abs=1e-6)


def test_gaussian_mean_posterior():
    """The closed forms equal the general integrals, and the posterior peaks at the MAP estimate."""
    X, variance, prior = [2.0, 4.5, 3.0], 2, br.Normal(1, 3)
    general = br.ParameterPosterior(lambda mu: br.Normal(mu, variance), X, prior, low=-15, high=20)
    posterior = br.mean_posterior(X, variance, prior)
    for value in (0, 2.5, 5):
        assert posterior.pdf(value) == approx(general.pdf(value))
        predictive = br.mean_predictive(posterior, variance)
        assert predictive.pdf(value) == approx(general.predictive(value).value)
    assert br.map_mean(X, variance, prior) == approx([posterior.mean])


def test_em_never_lowers_the_likelihood():
    """It climbs from any start, but two identical components never part."""
    X = [0.0, 0.7, 1.1, 2.0, 6.0, 6.5, 7.9, 8.3]

    def climb(first, second):
        start = br.Mixture([0.3, 0.7], [br.Normal(first, 4), br.Normal(second, 4)])
        trace = br.em(X, start).log_likelihoods
        assert all(after >= before - 1e-12 for before, after in zip(trace, trace[1:]))
        return trace[-1]

    assert climb(3, 3) == approx(br.log_likelihood(br.Normal.fit(X), X))
    assert climb(1, 3) > climb(3, 3) + 1


def test_region_count_law():
    """Add up every way in which five samples can fall inside or outside a region."""
    P, law = 0.3, br.Binomial(5, 0.3)
    for k in range(6):
        ways = [hits for hits in product((0, 1), repeat=5) if sum(hits) == k]
        assert law.pdf(k) == approx(sum(prod(P if hit else 1 - P for hit in w) for w in ways))
    assert sum(k * law.pdf(k) for k in range(6)) == approx(5 * P)
    assert br.Binomial.fit([2], trials=5).p == approx(2 / 5)


def test_window_count():
    """N·V times the box estimate is the number of rows in the cube."""
    rows, x, h = points(), [0.5, -1], 3
    inside = sum(br.minkowski(row, x, inf) <= h / 2 for row in rows)
    estimate = br.KernelDensity.fit(rows, bandwidth=h, kernel="box")
    assert 0 < inside < len(rows)
    assert estimate.pdf(x) * len(rows) * h**2 == approx(inside)


TWO_PEAKS = br.Mixture([0.4, 0.6], [br.Normal(-2, 0.5), br.Normal(2, 1)])


def draws(N):
    rng = Random(1)
    return [TWO_PEAKS.sample(rng) for _ in range(N)]


def miss(estimate):
    """Return the mean distance from the true density."""
    return fmean(abs(estimate.pdf(x) - TWO_PEAKS.pdf(x)) for x in grid(-4, 5, 60))


def test_smoothing_tradeoff():
    """Each estimator does best at a middling setting, and a lower k gives more regions."""
    X = draws(300)
    for estimates in (
        [br.Histogram.fit(X, width=h) for h in (0.02, 0.5, 5)],
        [br.KernelDensity.fit(X, bandwidth=h) for h in (0.005, 0.3, 4)],
        [br.NeighborDensity.fit(X, k=k) for k in (2, 30, 250)],
    ):
        noisy, middling, blurred = map(miss, estimates)
        assert 2 * middling < min(noisy, blurred)

    def changes_of_class(k):
        rng = Random(0)
        labels = [x + rng.gauss(0, 2) > 0 for x in X]
        answers = br.fit_knn(X, labels, k=k).predict(grid(-4, 4, 200))
        return sum(a != b for a, b in zip(answers, answers[1:]))

    assert changes_of_class(1) > changes_of_class(5) > changes_of_class(51)


def test_knn_density_has_no_finite_integral():
    """Far out it is k/(2N·x), so every tenfold stretch adds the same mass."""
    estimate = br.NeighborDensity.fit([-1, 0, 2, 3], k=2)
    for start in (1e4, 1e8, 1e12):
        mass = integrate(estimate.pdf, [start, 10 * start]).value
        assert mass == approx(2 / (2 * 4) * log(10), rel=1e-3)


def test_nonparametric_convergence():
    """The error falls when h shrinks or k grows at a fit rate, and stalls when they stay put."""
    small, large = draws(60), draws(6000)

    def gain(fit):
        return miss(fit(small)) / miss(fit(large))

    assert gain(lambda X: br.KernelDensity.fit(X, bandwidth=len(X) ** -0.2)) > 3
    assert gain(lambda X: br.NeighborDensity.fit(X, k=round(len(X) ** 0.6))) > 3
    assert gain(lambda X: br.KernelDensity.fit(X, bandwidth=1.5)) < 1.5
    assert gain(lambda X: br.NeighborDensity.fit(X, k=3)) < 1.5


def test_nn_error_bound():
    """A real 1-NN classifier errs as often as the formula says, between the two bounds."""
    model = br.BayesClassifier("equal", {0: br.Normal(0, 0.5), 1: br.Normal(1, 0.5)})
    best, limit = br.bayes_error(model).value, br.nearest_neighbor_error(model).value
    bound = br.nearest_neighbor_bound(best, 2)
    assert [best, limit, bound] == approx([0.23975, 0.32494, 0.36454], abs=5e-6)
    rng, y = Random(0), [0, 1] * 1500
    train, test = ([model.densities[label].sample(rng) for label in y] for _ in range(2))
    answers = br.fit_knn(train, y, k=1).predict(test)
    assert fmean(a != b for a, b in zip(answers, y)) == approx(limit, abs=0.03)


@pytest.mark.parametrize("p", [1, 1.5, 2, 7, inf])
def test_metric_axioms(p):
    """Every Minkowski distance from p = 1 up obeys all four."""
    for x, y, z in product(points(7, D=3), repeat=3):
        d = br.minkowski(x, y, p)
        assert d >= 0
        assert (d == 0) == (x == y)
        assert d == br.minkowski(y, x, p)
        assert br.minkowski(x, z, p) <= d + br.minkowski(y, z, p) + 1e-12


def test_kd_tree():
    """The tree finds the rows that measuring every one does."""
    rows = points(300)
    search = br.NeighborSearch(rows)
    for x in product([-5, -0.3, 2.2], repeat=2):
        by_scan = sorted(range(len(rows)), key=lambda i: br.minkowski(x, rows[i]))
        assert [neighbor.row for neighbor in search.nearest(x, 5)] == by_scan[:5]


def test_conditional_independence():
    """Two symptoms are independent in each class z, and dependent once the classes are mixed."""
    classes = [br.Independent(map(br.Bernoulli, q)) for q in ([0.9, 0.7], [0.1, 0.2])]

    def news(p):
        """Return p(x = 1 | y = 1) − p(x = 1)."""
        return p.pdf([1, 1]) / p.pdf([None, 1]) - p.pdf([1, None])

    assert list(map(news, classes)) == approx([0, 0])
    assert news(br.Mixture([0.3, 0.7], classes)) == approx(0.203 / 0.35 - 0.34)


def test_smoothing_is_a_dirichlet_prior():
    """Counts 3, 1 and 0 with α = 2 give 5, 3 and 2 tenths, by all three routes."""
    X, values = list("aaab"), "abc"
    for density in (
        br.Categorical.fit(X, smoothing=2, categories=list(values)),
        br.Dirichlet(dict.fromkeys(values, 2)).update(X).predictive(),
        br.Dirichlet(dict.fromkeys(values, 3)).update(X).mode(),
    ):
        assert list(map(density.pdf, values)) == approx([0.5, 0.3, 0.2])


def test_min_inequality():
    """At every x and β, the weighted geometric mean of the joints is above the smaller one."""
    model = br.BayesClassifier([0.8, 0.2], {1: br.Normal(0, 1), 2: br.Normal(3, 4)})
    for x, beta in product(grid(-6, 8, 28), grid(0, 1, 10)):
        a, b = model.explain(x).joint.values()
        assert min(a, b) <= a**beta * b ** (1 - beta) <= max(a, b)


def test_chernoff_inequality():
    """It holds at every β for densities that are not Gaussian."""
    model = br.BayesClassifier([0.7, 0.3], {1: br.Binomial(6, 0.3), 2: br.Binomial(6, 0.6)})
    joints = [
        [P * comb(6, k) * p**k * (1 - p) ** (6 - k) for P, p in [(0.7, 0.3), (0.3, 0.6)]]
        for k in range(7)
    ]
    for beta in grid(0, 1, 10):
        bound = br.chernoff_bound(model, beta=beta).value
        assert bound == approx(sum(a**beta * b ** (1 - beta) for a, b in joints))
        assert bound > sum(map(min, joints))


def test_chernoff_curve():
    """The bound runs from P₂ to P₁, its logarithm is convex, and its least may be at an end."""
    densities = {1: br.Normal(0, 1), 2: br.Normal(3, 4)}
    model = br.BayesClassifier([0.8, 0.2], densities)
    logs = [log(br.chernoff_bound(model, beta=beta).value) for beta in grid(0, 1, 20)]
    assert [logs[0], logs[-1]] == approx([log(0.2), log(0.8)])
    assert all(a + c > 2 * b for a, b, c in zip(logs, logs[1:], logs[2:]))
    lopsided = br.chernoff_bound(model.with_priors([0.999, 0.001]))
    assert (lopsided.beta, lopsided.value) == approx((0, 0.001))
