"""Both accuracy promises, for EM steps and the closed-form estimators."""

from functools import partial

import pytest
from mpmath import fdot, fsum, log, mp

import bayes_ref as br
from tests.peers import truth
from tests.peers.promises import check, relative
from tests.peers.tables import ORDINARY, TABLES, weights_for

SMALL = [title for title, table in TABLES.items() if len(table.X[0]) < 20]
STARTS = {
    "full": br.Gaussian.fit,
    "diagonal": lambda rows: br.Independent(map(br.Normal.fit, zip(*rows))),
    "spherical": br.SphericalGaussian.fit,
}
PI = [0.25, 0.125, 0.625]


def start(kind, X):
    return br.Mixture(PI, [STARTS[kind](X[m::3]) for m in range(3)])


def true_start(kind, X):
    added = [0] * len(X[0])
    return [truth.FITS[kind](X[m::3], [1] * len(X[m::3]), added) for m in range(3)]


@pytest.mark.parametrize("title", SMALL)
@pytest.mark.parametrize("kind", STARTS)
def test_e_step(kind, title):
    X, _, queries = TABLES[title]
    check(
        lambda X, xs: br.e_step(xs, start(kind, X)),
        lambda X, xs: truth.responsibilities(xs, PI, true_start(kind, X)),
        X[:45],
        queries,
        scale=relative,
    )


@pytest.mark.parametrize("title", [title for title in SMALL if "class" not in title])
@pytest.mark.parametrize("kind", STARTS)
def test_em_steps_with_their_likelihoods(kind, title):
    def ours(X, ws, queries):
        first = br.em_step(X, start(kind, X), weights=ws)
        fit = br.em(X, first, weights=ws, max_iterations=1, tolerance=0)
        return [
            fit.mixture.weights,
            fit.log_likelihoods,
            fit.bic,
            *map(fit.mixture.log_pdf, queries),
        ]

    def true(X, ws, queries):
        D, state, trace = len(X[0]), (PI, true_start(kind, X)), []
        for _ in range(2):
            state = truth.em_step(X, ws, *state, partial(truth.FITS[kind], added=[0] * D))
            trace.append(fdot(ws, map(truth.mixture(*state), X)))
        each = D + {"full": D * (D + 1) // 2, "diagonal": D, "spherical": 1}[kind]
        bic = -2 * trace[-1] + (2 + 3 * each) * log(fsum(ws))
        return [state[0], trace, bic, *map(truth.mixture(*state), queries)]

    X, _, queries = TABLES[title]
    check(ours, true, X[:45], weights_for(X[:45]), queries)


@pytest.mark.parametrize("given", [(0.3, 0.6, 0.8), (1e-12, 0.01, 0.99), (0.5, 1e-100, 0.5)])
def test_three_coins(given):
    heads = [3, 2, 3, 2, 0, 4]

    def ours(lam, p, q):
        rest = 1 - br.Bernoulli(lam).p  # a number of the current precision
        coins = br.em_step(heads, br.Mixture([lam, rest], [br.Binomial(4, p), br.Binomial(4, q)]))
        return [coins.weights[0], *(coin.p for coin in coins.components)]

    def true(lam, p, q):
        a = [lam * p**h * (1 - p) ** (4 - h) for h in heads]
        b = [(1 - lam) * q**h * (1 - q) ** (4 - h) for h in heads]
        first, second = ([u / (v + w) for u, v, w in zip(own, a, b)] for own in (a, b))
        return [fsum(first) / 6, *(fdot(g, heads) / (4 * fsum(g)) for g in (first, second))]

    check(ours, true, *given, scale=relative)


@pytest.mark.parametrize(
    ("shift", "unit", "prior_variance"),
    [
        (0, 1, 4.0),
        (1e9, 1, 4.0),
        (0, 1e-140, 1e-279),
        (0, 1e140, 1e281),
        (0, 1, 1e-30),
        (1e9, 1, 1e300),
    ],
)
def test_the_mean_of_a_gaussian(shift, unit, prior_variance):
    def ours(xs, variance, mu_0, v_0):
        prior = br.Normal(mu_0, v_0)
        posterior = br.mean_posterior(xs[5:], variance, br.mean_posterior(xs[:5], variance, prior))
        ahead = br.mean_predictive(posterior, variance)
        return [
            br.map_mean(xs, variance, prior),
            posterior.mean,
            posterior.variance,
            ahead.variance,
        ]

    def true(xs, variance, mu_0, v_0):
        mu_N = (v_0 * fsum(xs) + variance * mu_0) / (len(xs) * v_0 + variance)
        v_N = variance * v_0 / (len(xs) * v_0 + variance)
        return [mu_N, mu_N, v_N, variance + v_N]

    xs = [shift + unit * x[0] for x in ORDINARY.X]
    check(ours, true, xs, 0.7 * unit**2, shift + 0.3 * unit, prior_variance, scale=relative)


@pytest.mark.parametrize("mass", [3e-20, 1e-8, 1e-4, 0.1, 0.9, 1 - 1e-9])
def test_prior_from_interval(mass):
    check(
        lambda a, b, c: [(prior := br.prior_from_interval(a, b, c)).mean, prior.variance],
        lambda a, b, c: [(a + b) / 2, ((b - a) / (2 * mp.sqrt(2) * mp.erfinv(c))) ** 2],
        5.1,
        9.3,
        mass,
        scale=relative,
    )


@pytest.mark.parametrize("mass", [3e-60, 3e-100])
def test_a_mass_that_64_digits_cannot_resolve_is_refused(mass):
    with pytest.raises(br.BayesRefError, match="mass"):
        br.prior_from_interval(0, 1, mass)


@pytest.mark.parametrize("title", SMALL)
def test_normal_inverse_wishart_in_two_batches(title):
    def ours(X, ws, m, sigmas, kappa, nu, queries):
        belief = br.NormalInverseWishart(m, truth.diagonal(sigmas), strength=kappa, dof=nu)
        belief = belief.update(X[:2], weights=ws[:2]).update(X[2:], weights=ws[2:])
        return list(map(belief.predictive().log_pdf, queries))

    def true(X, ws, m, sigmas, kappa, nu, queries):
        Psi = truth.diagonal([s * s for s in sigmas])
        return list(map(truth.predictive(X, ws, m, Psi, kappa, nu), queries))

    X, _, queries = TABLES[title]
    sigmas = [abs(a - b) for a, b in zip(X[-1], X[-2])]
    check(ours, true, X[:20], weights_for(X[:20]), X[-1], sigmas, 0.3, 4.5, queries)


@pytest.mark.parametrize("alphas", [(1.5, 2.25, 1.1), (1e12, 1.001, 3.0)])
def test_beta_and_dirichlet(alphas):
    xs = [0, 2, 1, 1, 0, 2, 2, 2]

    def ours(alphas, ws):
        beta = br.Beta(*alphas[:2]).update([x == 0 for x in xs], weights=ws)
        dirichlet = br.Dirichlet(dict(enumerate(alphas))).update(xs, weights=ws)
        coins, dice = [beta.predictive(), beta.mode()], [dirichlet.predictive(), dirichlet.mode()]
        return [[c.p, c.q] for c in coins] + [list(d.probabilities.values()) for d in dice]

    def true(alphas, ws):
        n = [fdot(ws, [x == value for x in xs]) for value in range(3)]
        beta, dirichlet = (
            [alphas[0] + n[0], alphas[1] + n[1] + n[2]],
            list(map(fsum, zip(alphas, n))),
        )
        return [truth.smoothed(counts, less) for counts in (beta, dirichlet) for less in (0, -1)]

    check(ours, true, alphas, weights_for(xs), scale=relative)


@pytest.mark.parametrize("v", [0.7, 1e-140, 1e140])
def test_entropy_likelihood_and_quality(v):
    def ours(v, xs):
        densities = [br.Uniform(-v, v), br.Exponential(v), br.Normal(0, v)]
        return [*map(br.entropy, densities), br.log_likelihood(densities[2], xs)]

    def true(v, xs):
        entropies = [log(2 * v), 1 + log(v), log(2 * mp.pi * mp.e * v) / 2]
        return [*entropies, fsum(map(truth.normal(0, v), xs))]

    check(ours, true, v, [x[0] * v**0.5 for x in ORDINARY.X])
    check(
        lambda v: [
            br.sample_mean_quality(v, 7),
            br.sample_variance_quality(v, 7),
            br.cramer_rao_bound(v, 7),
        ],
        lambda v: [
            [0, v / 7, v / 7, v / 7],
            [-v / 7, 12 * v**2 / 49, 13 * v**2 / 49, 2 * v**2 / 7],
            1 / (7 * v),
        ],
        v,
        scale=relative,
    )


@pytest.mark.parametrize("moments", [[4.5], [1.001], [3.2, 12.9], [3.5, 12.51]])
def test_maximum_entropy_on_a_die(moments):
    faces = range(1, 7)
    guess = br.maximum_entropy_on(faces, moments).multipliers  # any near start finds the one root

    def distribution(*eta):
        return truth.smoothed([mp.exp(fdot(eta, [x, x * x])) for x in faces], 0)

    def true(moments):
        def excess(*eta):
            p = distribution(*eta)
            return [fdot(p, [x ** (j + 1) for x in faces]) - a for j, a in enumerate(moments)]

        return [distribution(*mp.findroot(excess, guess, solver="mdnewton"))]

    check(
        lambda moments: [list(br.maximum_entropy_on(faces, moments).probabilities.values())],
        true,
        moments,
        scale=relative,
    )
