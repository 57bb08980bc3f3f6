"""Under precise(), each model equals the literal formulas to 1e-35, through its public names.

The problems are seeded, with unequal priors, correlated columns, and 4 classes in 3 dimensions.
"""

from math import inf
from random import Random

import pytest

import bayes_ref as br
from bayes_ref import formulas as f
from bayes_ref.formulas import Matrix, Vector
from bayes_ref.numerics.arithmetic import exp, log, real
from bayes_ref.numerics.precision import Precise

SIZES, D = (11, 8, 7, 6), 3


@pytest.fixture(params=[1, 2])
def rng(request):
    with br.precise():
        yield Random(request.param)


def numbers(value):
    if hasattr(value, "values"):
        value = list(value.values())
    return [x for part in value for x in numbers(part)] if hasattr(value, "__len__") else [value]


def assert_same(model, literal, tolerance=1e-35):
    got, expected = numbers(model), numbers(literal)
    assert len(got) == len(expected) > 0
    for a, b in zip(got, expected):
        assert type(b) is Precise
        assert abs(b - a) <= tolerance * abs(b), (a, b)


def point(rng, k=1):
    u, v, w = (rng.gauss(k / 2, 1 + k / 3) for _ in range(D))
    return [u + 0.6 * v, 3 * v - 0.4 * w + 1, (w + 0.7 * u) / 5]


def labelled(rng, convert=lambda value: value):
    t = [k for k, size in enumerate(SIZES) for _ in range(size)]
    rng.shuffle(t)
    return [list(map(convert, point(rng, k))) for k in t], t


def by_class(X, t):
    return [[x for x, label in zip(X, t) if label == k] for k in range(len(SIZES))]


def ml_gaussians(X, t):
    """Return the priors, means and covariances."""
    return f.mixture_complete_data_ml(X, [[label == k for k in range(len(SIZES))] for label in t])


def pooled(P, Sigma):
    return sum(P_i * Sigma_i for P_i, Sigma_i in zip(P, Sigma))


def gaussian_pair(rng):
    _, mu, Sigma = ml_gaussians(*labelled(rng))
    densities = [br.Gaussian(mu[k], Sigma[k]) for k in (0, 3)]
    return (
        br.BayesClassifier([0.75, 0.25], dict(enumerate(densities))),
        mu[0],
        Sigma[0],
        mu[3],
        Sigma[3],
    )


def assert_classifies(model, x, likelihoods, priors):
    assert_same(model.priors, priors)
    assert_same(model.posterior(x), f.bayes_rule(likelihoods, priors))
    assert model.decide(x) == f.multiclass_rule(likelihoods, priors)


def test_qda(rng):
    X, t = labelled(rng)
    model, (P, mu, Sigma) = br.fit_qda(X, t), ml_gaussians(X, t)
    assert_same(P, f.mixture_sampling_priors(t))
    assert_same(
        [p.mean for p in model.densities.values()], list(map(f.ml_gaussian_mean, by_class(X, t)))
    )
    assert_same([p.covariance for p in model.densities.values()], Sigma)
    for x in (point(rng), point(rng, 3), point(rng, 300)):
        likelihoods = [f.gaussian_density(x, *theta) for theta in zip(mu, Sigma)]
        assert_classifies(model, x, likelihoods, P)
        assert_same(model.explain(x).likelihood, likelihoods)
        assert_same(model.explain(x).evidence, f.evidence(likelihoods, P))
        assert_same(model.explain(x).log_joint, list(map(f.log_discriminant, likelihoods, P)))


def test_gaussian_discriminants(rng):
    X, t = labelled(rng)
    model, (P, mu, Sigma), x = br.fit_qda(X, t), ml_gaussians(X, t), point(rng)
    g = [f.gaussian_discriminant(x, *theta) for theta in zip(mu, Sigma, P)]
    assert_same(model.explain(x).log_joint, g)
    assert model.decide(x) == f.discriminant_rule(g)
    forms = br.quadratic_discriminants(model)
    expanded = [f.quadratic_expansion(x, *theta) for theta in zip(mu, Sigma, P)]
    assert_same([form(x) for form in forms.values()], expanded)
    assert_same((forms[2] - forms[0])(x), f.decision_surface(g[2], g[0]))


def test_lda(rng):
    X, t = labelled(rng)
    model, (P, mu, Sigmas), x = br.fit_lda(X, t), ml_gaussians(X, t), point(rng)
    Sigma = pooled(P, Sigmas)
    assert_classifies(model, x, [f.gaussian_density(x, mu_i, Sigma) for mu_i in mu], P)
    for i, g in br.linear_discriminants(model).items():
        assert_same([g.w, g.w0], f.shared_covariance_discriminant(mu[i], Sigma, P[i]))
    plane = br.hyperplane(model, 3, 1)
    assert_same(
        [plane.w, plane.x0], f.shared_covariance_hyperplane(mu[3], mu[1], Sigma, P[3], P[1])
    )


def test_spherical(rng):
    X, t = labelled(rng)
    model, (P, mu, Sigmas), x = br.fit_spherical(X, t), ml_gaussians(X, t), point(rng)
    sigma2 = sum(pooled(P, Sigmas)[j][j] for j in range(D)) / D
    assert_classifies(model, x, [f.diagonal_factorisation(x, m, [sigma2] * D) for m in mu], P)
    for i, g in br.linear_discriminants(model).items():
        assert_same([g.w, g.w0], f.spherical_discriminant(mu[i], sigma2, P[i]))
    plane, pair = br.hyperplane(model, 0, 2), (mu[0], mu[2], sigma2, P[0], P[2])
    assert_same([sigma2 * Vector(plane.w), plane.x0], f.spherical_hyperplane(*pair))
    assert_same(br.minkowski(plane.x0, (mu[0] + mu[2]) / 2), f.prior_shifts_boundary(*pair))
    assert_same(model.with_priors("equal").priors, f.separate_sampling_priors(len(P)))


def test_round_gaussians_in_the_plane(rng):
    x, mu = point(rng)[:2], point(rng)[:2]
    densities = {0: br.SphericalGaussian(mu, 2.5), 1: br.SphericalGaussian(x, 1)}
    g = br.quadratic_discriminants(br.BayesClassifier([0.25, 0.75], densities))[0]
    assert_same(g(x), f.spherical_2d_expansion(x, mu, 2.5, 0.25))


def test_minimum_distance(rng):
    X, t = labelled(rng)
    P, mu, Sigmas = ml_gaussians(X, t)
    euclidean = [f.euclidean_classifier(x, mu) for x in X]
    Sigma = pooled(P, Sigmas)
    mahalanobis = [f.mahalanobis_classifier(x, mu, Sigma) for x in X]
    assert br.fit_min_distance(X, t).predict(X) == euclidean != mahalanobis
    assert br.fit_min_distance(X, t, metric="mahalanobis").predict(X) == mahalanobis
    assert_same(
        br.Gaussian(mu[0], Sigma).mahalanobis(X[0]), f.mahalanobis_distance(X[0], mu[0], Sigma)
    )


def test_minimum_risk(rng):
    X, t = labelled(rng)
    P, mu, Sigma = ml_gaussians(X, t)
    loss = [[rng.uniform(0, 0.3 if k == i else 9) for i in range(4)] for k in range(4)]
    plain = br.fit_qda(X, t)
    model = plain.with_loss(loss)
    assert model.predict(X) != plain.predict(X)
    for x in X:
        p = [f.gaussian_density(x, *theta) for theta in zip(mu, Sigma)]
        assert model.decide(x) == f.minimum_risk_rule(p, P, loss)
    assert_same(model.risk(x), f.pointwise_risks(p, P, loss) / f.evidence(p, P))
    assert_same(plain.risk(x), f.pointwise_risks(p, P, f.zero_one_loss(4)) / f.evidence(p, P))


def test_two_classes(rng):
    model, mu_1, Sigma_1, mu_2, Sigma_2 = gaussian_pair(rng)
    P, loss = [0.75, 0.25], [[0.25, 1.5], [7, 0.5]]
    for x in [point(rng, k) for k in (0, 1, 2, 3) * 3]:
        p = [f.gaussian_density(x, mu_1, Sigma_1), f.gaussian_density(x, mu_2, Sigma_2)]
        test = br.likelihood_ratio_test(model.with_loss(loss), x)
        assert_same(
            [test.ratio, test.threshold], [p[0] / p[1], f.likelihood_ratio_threshold(P, loss)]
        )
        assert test.decision == f.likelihood_ratio_test(p, P, loss)
        assert model.decide(x) == f.two_class_rule(p, P)
        assert_same(model.risk(x), [f.conditional_error(f.bayes_rule(p, P), i) for i in (0, 1)])


def test_bernoulli_naive_bayes(rng):
    X, t = labelled(rng, lambda value: int(value > 0.4))
    model, P = (
        br.fit_bernoulli_nb(X, t, smoothing=0.5, prior_smoothing=2),
        f.nb_prior_estimate(t, 2),
    )
    q = [[f.categorical_nb_estimate(x_j, t, 1, k, 2, 0.5) for x_j in zip(*X)] for k in range(4)]
    for x in ([0, 1, 1], [1, 0, 0]):
        assert_classifies(model, x, [f.bernoulli_likelihood(x, q_i) for q_i in q], P)
    for i, g in br.linear_discriminants(model).items():
        w, w0 = f.bernoulli_discriminant(q[i], P[i])
        assert_same([list(map(exp, g.w)), g.w0], [list(map(exp, w)), w0])  # a weight may be 0


def test_categorical_naive_bayes(rng):
    X, t = labelled(rng, lambda value: "abc"[int(abs(9 * value)) % 3])
    model, P = br.fit_categorical_nb(X, t, smoothing=1.5), f.nb_prior_estimate(t, 0)
    for x in X[:3]:
        theta = [
            [f.categorical_nb_estimate(x_i, t, x[i], k, 3, 1.5) for i, x_i in enumerate(zip(*X))]
            for k in range(4)
        ]
        assert_classifies(model, x, list(map(f.conditional_independence, theta)), P)
        assert model.decide(x) == f.naive_bayes_rule(theta, P)


def test_gaussian_naive_bayes(rng):
    (X, t), x = labelled(rng), point(rng)
    fits = [zip(*(f.gaussian_nb(x_i, t, k) for x_i in zip(*X))) for k in range(4)]
    likelihoods = [f.diagonal_factorisation(x, mu, sigma2) for mu, sigma2 in fits]
    assert_classifies(br.fit_gaussian_nb(X, t), x, likelihoods, f.mixture_sampling_priors(t))


def test_multinomial_naive_bayes(rng):
    X, t = labelled(rng, lambda value: round(abs(3 * value)))
    model, P = br.fit_multinomial_nb(X, t, smoothing=0.5), f.mixture_sampling_priors(t)
    theta = [f.multinomial_nb_estimate(own, 0.5) for own in by_class(X, t)]
    assert_same([p.probabilities for p in model.densities.values()], theta)
    w, b = f.multinomial_nb_linear(theta[3], theta[0], P[3], P[0])
    logs = model.log_posterior([2, 7, 1])
    assert_same(logs[3] - logs[0], w @ [2, 7, 1] + b)


def test_maximum_likelihood(rng):
    X = [point(rng) for _ in range(7)]
    xs, (_, mu, Sigma) = [x[0] for x in X], ml_gaussians(*labelled(rng))
    assert_same(br.Normal.fit(xs).variance, f.sample_variance(xs))
    assert_same(br.Normal.fit(xs, mean=0.3).variance, f.ml_variance_known_mean(xs, 0.3))
    LL = br.log_likelihood(br.Gaussian(mu[1], Sigma[1]), X)
    assert_same(LL, f.gaussian_log_likelihood(X, mu[1], Sigma[1]))
    assert_same(LL, f.log_likelihood(X, lambda x, k: f.gaussian_density(x, mu[k], Sigma[k]), 1))
    assert_same(br.Normal(0.3, 2.5).pdf(xs[0]), f.gaussian_density_1d(xs[0], 0.3, 2.5))


def test_quality_of_estimators(rng):
    sigma2, N = rng.uniform(1, 9), 7
    mean, variance = br.sample_mean_quality(sigma2, N), br.sample_variance_quality(sigma2, N)
    assert_same(mean.variance, f.sample_mean_moments(0, sigma2, N)[1])
    assert_same(mean.cramer_rao, f.cramer_rao_bound(1 / real(sigma2), N))
    assert_same(variance.bias, f.sample_variance_bias(sigma2, N))


def test_bayesian_estimates_of_a_mean(rng):
    X, mu_0 = [point(rng) for _ in range(5)], point(rng)
    xs = [x[0] for x in X]
    estimate = br.map_mean(X, 2.5, br.SphericalGaussian(mu_0, 0.7))
    assert_same(estimate, f.map_gaussian_mean(X, 2.5, mu_0, 0.7))
    prior, literal = br.prior_from_interval(-1, 2.5, 0.8), f.prior_from_interval(-1, 2.5, 0.8)
    assert_same([prior.mean, prior.variance], literal)
    belief = br.mean_posterior(xs, 2.5, prior)
    assert_same([belief.mean, belief.variance], f.gaussian_mean_posterior(xs, 2.5, *literal))
    assert_same(
        br.mean_predictive(belief, 2.5).pdf(0.4), f.gaussian_predictive(0.4, xs, 2.5, *literal)
    )


def test_em(rng):
    X, t = labelled(rng)
    pi, mu, Sigma = ml_gaussians(X, t)
    start = br.Mixture(pi, list(map(br.Gaussian, mu, Sigma)))
    likelihoods = [[f.gaussian_density(x, *theta) for theta in zip(mu, Sigma)] for x in X]
    assert_same(start.pdf(X[0]), f.mixture_density(likelihoods[0], pi))
    gamma = [f.em_e_step(p, pi) for p in likelihoods]
    assert_same(br.e_step(X, start), gamma)
    after = br.em_step(X, start)
    parameters = [[p.mean for p in after.components], [p.covariance for p in after.components]]
    assert_same([after.weights, parameters], f.em_m_step(X, gamma))


def test_three_coins(rng):
    heads, p, q = [rng.randint(0, 6) for _ in range(5)], rng.random(), rng.random()
    start = br.Mixture([0.25, 0.75], [br.Binomial(6, p), br.Binomial(6, q)])
    after = br.em_step(heads, start)
    theta = [after.weights[0], *(coin.p for coin in after.components)]
    assert_same(theta, f.three_coin_em(heads, 6, [0.25, p, q]))
    assert_same(br.Binomial(6, p).pdf(2), f.region_count_law(2, 6, p))


def test_counting_estimates(rng):
    xs = [rng.randint(-12, 12) / 4 for _ in range(23)]  # on a grid, so some lie on every edge
    for x in xs[:6]:
        assert_same(br.EmpiricalCDF(xs)(x), f.empirical_cdf(x, xs))
        assert_same(br.EmpiricalCDF(xs).density(x, 1.5), f.cdf_difference_density(x, xs, 1.5))
        histogram = br.Histogram.fit(xs, width=1.5, origin=0.25)
        assert_same(histogram.pdf(x), f.histogram_density(x, xs, 1.5, 0.25))
        box = br.KernelDensity.fit(xs, bandwidth=1.5, kernel="box")
        assert_same(box.pdf(x), f.naive_estimator(x, xs, 1.5))


def test_parzen(rng):
    (X, t), x = labelled(rng), point(rng)
    model, S, P = br.fit_parzen(X, t, bandwidth=0.7), by_class(X, t), f.mixture_sampling_priors(t)
    assert_classifies(model, x, [f.kernel_density(x, S_i, 0.7, f.gaussian_kernel) for S_i in S], P)
    assert model.predict(X[:5]) == [
        f.parzen_classifier(x, S, P, 0.7, f.gaussian_kernel) for x in X[:5]
    ]
    box = br.KernelDensity.fit(X, bandwidth=3, kernel="box").pdf(X[0])
    assert_same(box, f.kernel_density(X[0], X, 3, f.cube_window))
    assert_same(box, f.local_density_estimate(f.window_count(X[0], X, 3), len(X), 3**D))


def test_neighbours(rng):
    X, t = labelled(rng)
    model = br.fit_knn(X, t, k=7)
    for x in [point(rng, k) for k in range(4)]:
        assert_same(model.posterior(x), f.knn_posterior(x, X, t, 7))
        assert model.decide(x) == f.knn_rule(x, X, t, 7)
    assert_same(br.NeighborDensity.fit(X, k=7).pdf(x), f.knn_density(x, X, 7))
    for p in (1, 2, 3.5, inf):
        assert_same(br.minkowski(x, X[0], p), f.minkowski_distance(x, X[0], p))
    assert_same(br.nearest_neighbor_bound(0.3, 4), f.nn_error_bound(0.3, 4))


def test_chernoff_exponent_and_bhattacharyya_bound(rng):
    model, *theta = gaussian_pair(rng)
    for beta in (0.125, 0.7):
        k = br.chernoff_exponent(*model.densities.values(), beta)
        assert_same(k, f.chernoff_exponent(*theta, beta))
    assert_same(br.bhattacharyya_bound(model).value, f.bhattacharyya_bound(*theta, 0.75, 0.25))


def test_chernoff_bound(rng):
    """The model searches for β in floats. The minimum is flat, so 8 digits of β give 16."""
    model, *theta = gaussian_pair(rng)
    bound, (least, beta) = br.chernoff_bound(model), f.chernoff_bound(*theta, 0.75, 0.25)
    assert_same(bound.value, least, 1e-13)
    assert bound.beta == pytest.approx(float(beta), abs=1e-6)


def test_parameter_counts():
    assert br.parameter_counts(5, classes=4, values=3) == f.parameter_counts(5, 4, 3) == (968, 40)


# The models integrate and search in floats, so these compare floats.


def bell(mu, sigma2):
    return lambda x: f.gaussian_density_1d(x, mu, sigma2)


def test_errors_and_risks():
    p, P, loss = [bell(0.5, 1.5), bell(2, 6)], [0.7, 0.3], [[0.1, 1], [3, 0.2]]
    model = br.BayesClassifier(P, {0: br.Normal(0.5, 1.5), 1: br.Normal(2, 6)}, loss)
    R = [[(a, b) for a, b, decision in br.decision_regions(model) if decision == i] for i in (0, 1)]
    result = br.assess_rule(model)
    for got, literal in [
        (result.error.value, f.error_probability(*p, *P, *R)),
        (result.error.value, f.bayes_optimality(*p, *P, R[0])),
        (result.class_risks[1], f.class_risk(p[1], loss[1], R)),
        (result.risk.value, f.average_risk(p, P, loss, R)),
        (br.bayes_error(model).value, f.bayes_error(*p, *P)),
        (br.nearest_neighbor_error(model).value, f.nn_error(p, P)),
        (br.chernoff_bound(model, beta=0.3).value, f.chernoff_inequality(*p, *P, 0.3)),
        (br.entropy(br.Normal(2, 6)), f.entropy(p[1])),
        (br.maximum_entropy(low=0, mean=4).pdf(3), f.maximum_entropy(3, [abs], [-1 / 4], (0, inf))),
    ]:
        assert got == pytest.approx(literal, rel=1e-10)


def test_disconnected_regions():
    model = br.BayesClassifier("equal", {0: br.Normal(3, 1.5), 1: br.Normal(3, 7)})
    assert br.decision_regions(model)[1].high == pytest.approx(3 + f.disconnected_regions(1.5, 7))


def test_searched_and_integrated_estimates():
    xs, prior, Theta = [0.3, -1.9, 2.4, 1.1], br.Exponential(2), (0.1, 30)

    def p(x, theta):
        return f.gaussian_density_1d(x, 0.5, theta)

    def family(theta):
        return br.Normal(0.5, theta)

    def posterior(theta):
        return f.parameter_posterior(theta, xs, p, prior.pdf, Theta)

    ends = {"low": 0.1, "high": 30}
    belief = br.ParameterPosterior(family, xs, prior, **ends)
    for got, literal, tolerance in [
        (br.ml_estimate(family, xs, **ends).value, f.ml_estimate(xs, p, Theta), 1e-6),
        (
            br.map_estimate(family, xs, prior, **ends).value,
            f.map_estimate(xs, p, prior.pdf, Theta),
            1e-6,
        ),
        (belief.pdf(1.7), posterior(1.7), 1e-10),
        (belief.predictive(0.2).value, f.predictive_density(0.2, p, belief.pdf, Theta), 1e-10),
    ]:
        assert got == pytest.approx(literal, rel=tolerance)


def test_the_comparison_sees_the_34th_digit():
    with br.precise(), pytest.raises(AssertionError):
        assert_same(Matrix([[log(2)]]), [log(2) * (1 + real(1e-34))])
