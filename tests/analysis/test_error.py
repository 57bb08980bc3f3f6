import math
import random

import pytest
from pytest import approx

import bayes_ref as br


def Phi(z):
    return math.erfc(-z / math.sqrt(2)) / 2


def model(priors, *densities, loss=None):
    return br.BayesClassifier(priors, dict(enumerate(densities)), loss)


def random_pair(seed, D):
    rng = random.Random(seed)
    classes = [[[rng.gauss(shift, 1) for _ in range(D)] for _ in range(D + 4)] for shift in (0, 1)]
    P = rng.uniform(0.05, 0.45)
    return model([P, 1 - P], *map(br.Gaussian.fit, classes))


def spherical_pair(ratio):
    """Return 𝒩(0, I) against 𝒩(0, ratio·I) in the plane, where ‖x‖² is exponential."""
    radius2 = 2 * math.log(ratio * 0.7 / 0.3) / (1 - 1 / ratio)
    error = 0.7 * math.exp(-radius2 / 2) - 0.3 * math.expm1(-radius2 / 2 / ratio)
    densities = (br.SphericalGaussian([0, 0], variance) for variance in (1, ratio))
    return model([0.7, 0.3], *densities), error, "contour integral"


def needle(sigma):
    """Return 𝒩(0, σ²) against 𝒩(0, 1)."""
    t = math.sqrt(-2 * math.log(sigma) / (1 - sigma**2))
    error = Phi(-t) + math.erf(t * sigma / math.sqrt(2)) / 2
    return model("equal", br.Normal(0, sigma**2), br.Normal(0, 1)), error, "thresholds"


class Laplace:
    def __init__(self, centre):
        self.centre = centre

    def log_pdf(self, x):
        return -abs(x - self.centre) - math.log(2)


N, PLANE = br.Normal, br.Gaussian([1, 2], [[2, 1], [1, 3]])
KNOWN = {
    "coins": (model([0.3, 0.7], br.Binomial(2, 0.9), br.Binomial(2, 0.2)), 0.085, "sum"),
    "identical": (model([0.3, 0.7], PLANE, PLANE), 0.3, "closed form"),
    "identical and tied": (model("equal", N(0, 1), N(0, 1), N(0, 1)), 2 / 3, "thresholds"),
    "far apart": (model("equal", N(0, 1), N(60, 1)), 4.906713927148187e-198, "closed form"),
    "shared": (
        model("equal", PLANE, br.Gaussian([2, 0], PLANE.covariance)),
        Phi(-(3**0.5) / 2),
        "closed form",
    ),
    "three far apart": (
        model("equal", N(0, 1), N(20, 1), N(40, 1)),
        4 / 3 * 7.619853024160526e-24,
        "thresholds",
    ),
    "three narrow": (
        model("equal", *(N(1e3 + k / 2**20, 2**-40) for k in (0, 2, 4))),
        4 / 3 * Phi(-1),
        "thresholds",
    ),
    "needle": needle(1e-9),
    "disjoint": (model([0.3, 0.7], br.Uniform(0, 1), br.Uniform(5, 6)), 0, "thresholds"),
    "edges": (
        model("equal", br.Uniform(0, 1), br.Exponential(2)),
        -math.expm1(-0.5) / 2,
        "thresholds",
    ),
    "heavy tails": (
        model("equal", br.StudentT([0], [[1]], 1), br.StudentT([2], [[1]], 1)),
        0.25,
        "thresholds",
    ),
    "your own": (model("equal", Laplace(300), Laplace(304)), math.exp(-2) / 2, "thresholds"),
    "histograms": (
        br.fit_histogram([0.5, 0.6, 1.5, 1.6, 1.7], [0, 0, 0, 1, 1], width=1),
        0.2,
        "thresholds",
    ),
    "kernels": (
        br.fit_parzen([0] * 9 + [2] * 9, [0] * 9 + [1] * 9, bandwidth=1),
        Phi(-1),
        "thresholds",
    ),
    "absent class": (model([0.5, 0, 0.5], N(0, 1), N(1, 9), N(2, 1)), Phi(-1), "closed form"),
    "rings": spherical_pair(4),
    "tiny rings": spherical_pair(1e22),
    "near rings": spherical_pair(1 + 1e-9),
}


@pytest.mark.parametrize("case", KNOWN)
def test_the_uncertainty_covers_the_true_error(case):
    classifier, truth, method = KNOWN[case]
    found = br.bayes_error(classifier)
    assert found.method == method
    assert abs(found.value - truth) <= found.uncertainty <= 1e-6 * truth


@pytest.mark.parametrize("seed", range(12))
def test_the_bounds_are_in_order(seed):
    pair = random_pair(seed, 1 + seed % 4)
    chernoff = br.chernoff_bound(pair)
    assert br.bayes_error(pair).value <= chernoff.value <= br.bhattacharyya_bound(pair).value
    assert all(chernoff.value <= br.chernoff_bound(pair, beta=b / 8).value for b in range(9))


@pytest.mark.parametrize("seed", range(3))
def test_the_exact_error_and_risk_agree_with_monte_carlo(seed):
    pair = random_pair(seed, 2 + seed)
    exact = br.bayes_error(pair).value
    disguised = model(pair.priors, *(br.Mixture([1], [p]) for p in pair.densities.values()))
    sampled = br.bayes_error(disguised, samples=1500, seed=seed)
    assert sampled.method == "Monte Carlo"
    assert abs(sampled.value - exact) < 4 * sampled.uncertainty < 0.03
    costly = pair.with_loss([[0, 3], [1, 0.2]])
    risk, doubt = br.assess_rule(costly, lambda x: costly.decide(x), samples=1500).risk
    assert abs(risk - br.assess_rule(costly).risk.value) < 4 * doubt < 0.1


def test_monte_carlo_admits_that_it_may_have_missed_a_rare_error():
    far = model("equal", *(br.SphericalGaussian([12 * k, 0], 1) for k in range(3)))
    exact = br.bayes_error(far)
    assert abs(exact.value - 4 / 3 * Phi(-6)) < exact.uncertainty < 1e-19
    disguised = model("equal", *(br.Mixture([1], [p]) for p in far.densities.values()))
    found = br.bayes_error(disguised, samples=200)
    assert abs(found.value - 4 / 3 * Phi(-6)) < found.uncertainty < 0.01


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("beta", [0.1, 0.8])
def test_the_exponent_agrees_with_a_plain_sum(seed, beta):
    p, q = random_pair(seed, 1).densities.values()
    area = sum(p.pdf(i / 20) ** beta * q.pdf(i / 20) ** (1 - beta) for i in range(-300, 300)) / 20
    disguised = br.Mixture([1], [p])
    assert [br.chernoff_exponent(first, q, beta) for first in (p, disguised)] == approx(
        [-math.log(area)] * 2, rel=1e-9
    )


def test_the_exponent_of_discrete_mixed_and_distant_densities():
    coins = -math.log(0.9**0.25 * 0.2**0.75 + 0.1**0.25 * 0.8**0.75)
    p, q = (br.Independent([br.Bernoulli(c), N(mean, 1)]) for c, mean in [(0.9, 0), (0.2, 4)])
    assert br.chernoff_exponent(p, q, 0.25) == approx(coins + 1.5)
    assert br.chernoff_exponent(br.Mixture([1], [N(0, 1)]), N(800, 1), 0.25) == approx(60_000)
    assert br.chernoff_exponent(br.Uniform(0, 1), br.Uniform(1, 2), 0.5) == math.inf


def test_the_union_bound_adds_the_pairs():
    three = model([0.2, 0.3, 0.5], N(0, 1), N(2, 1), N(6, 1))
    by_hand = 0.06**0.5 * math.exp(-0.5) + 0.1**0.5 * math.exp(-4.5) + 0.15**0.5 * math.exp(-2)
    assert br.bhattacharyya_bound(three).value == approx(by_hand)
    assert br.bayes_error(three).value < br.chernoff_bound(three).value < by_hand
    assert br.chernoff_bound(three).beta is None


def test_any_rule_on_a_line():
    pair = model([0.8, 0.2], N(0, 1), N(3, 4), loss=[[0, 2], [5, 1]])
    found = br.assess_rule(pair, lambda x: int(1 < x < 2))
    a, b = Phi(2) - Phi(1), Phi(-0.5) - Phi(-1)
    assert found.error.value == approx(0.8 * a + 0.2 * (1 - b), rel=1e-13)
    assert found.class_risks == approx({0: 2 * a, 1: 5 - 4 * b})
    assert found.risk.value == approx(1.6 * a + 1 - 0.8 * b, rel=1e-13)
    with pytest.raises(br.BayesRefError, match="the rule answered 7"):
        br.assess_rule(pair, lambda x: 7)


def test_regions_that_are_thin_rejected_or_impossible():
    # The narrow class wins only where (x − 0.4)² < 1e-8, between any two probes.
    odds = 2 * math.exp(0.06 - 1.5e-8)
    thin = br.decision_regions(model([odds / (1 + odds), 1 / (1 + odds)], N(0, 1), N(0.3, 0.25)))
    assert thin[1:] == [(approx(0.3999), approx(0.4001), 1), (approx(0.4001), math.inf, 0)]
    careful = model("equal", N(0, 1), N(2, 1), loss=br.reject_loss([0, 1], 0.4999))
    assert [region.decision for region in br.decision_regions(careful)] == [0, "reject", 1]
    apart = br.decision_regions(KNOWN["disjoint"][0])
    assert [region.decision for region in apart] == [None, 0, None, 1, None]


def test_the_nearest_neighbour_error_lies_between_its_bounds():
    coins = KNOWN["coins"][0]
    joints = [(0.003, 0.448), (0.054, 0.224), (0.243, 0.028)]
    assert br.nearest_neighbor_error(coins).value == approx(
        sum(2 * a * b / (a + b) for a, b in joints)
    )
    for pair in (coins, random_pair(0, 1), random_pair(1, 2)):
        least = br.bayes_error(pair).value
        assert (
            least
            < br.nearest_neighbor_error(pair, samples=2000).value
            < br.nearest_neighbor_bound(least)
        )


def test_what_has_no_integral():
    with pytest.raises(br.BayesRefError, match="test rows"):
        br.bayes_error(br.fit_knn([0, 1], [0, 1], k=1))
    with pytest.raises(br.BayesRefError, match="one continuous feature"):
        br.decision_regions(random_pair(0, 2))
    with pytest.raises(br.BayesRefError, match="from 0 to 1"):
        br.chernoff_exponent(N(0, 1), N(1, 1), 2)


def test_a_rule_without_an_answer_is_wrong_there():
    binned = br.fit_histogram([0, 1, 2, 4, 5, 6], [0, 0, 0, 1, 1, 1], width=1)
    found = br.assess_rule(model("equal", N(1, 1), N(5, 1), loss=[[0, 2], [2, 0]]), binned.decide)
    wrong = Phi(-1) + Phi(-2)
    assert [found.error.value, found.risk.value] == approx([wrong, 2 * wrong])
    assert found.confusion[0][None] == approx(wrong - Phi(-3) + Phi(-6))


def test_users_functions_are_asked_only_where_there_is_mass():
    class LogNormal(Laplace):
        def log_pdf(self, x):
            return N(self.centre, 1).log_pdf(math.log(x)) - math.log(x)

    assert br.bayes_error(model("equal", LogNormal(0), LogNormal(2))).value == approx(Phi(-1))
    found = br.assess_rule(model("equal", N(0, 1), N(2, 1)), lambda x: int(math.exp(x) > math.e))
    assert found.error.value == approx(Phi(-1))


def test_your_own_discrete_density_is_sampled_and_not_integrated():
    class Coins(Laplace):
        def log_pdf(self, k):  # it would integrate to 1 as well
            return N(self.centre, 10).log_pdf(k)

        def sample(self, rng):
            return round(rng.gauss(self.centre, 10**0.5))

    assert br.bayes_error(model("equal", Coins(20), Coins(25)), samples=9).method == "Monte Carlo"


def test_densities_of_very_different_widths():
    exact = -math.log(1e6**-0.99 / (0.01 + 0.99e-6))
    assert br.chernoff_exponent(br.Exponential(1), br.Exponential(1e6), 0.01) == approx(
        exact, rel=1e-11
    )
    far = br.decision_regions(model("equal", N(0, 1), N(1, 1 + 1e-9)))
    assert [(r.high, r.decision) for r in far[:2]] == [
        (approx(-2e9, rel=1e-4), 1),
        (approx(0.5), 0),
    ]
    with pytest.raises(br.BayesRefError, match="too narrow"):
        br.nearest_neighbor_error(model("equal", N(1e15, 1e-6), N(1e15, 4e-6)))


def test_a_density_that_is_infinite_at_an_edge():
    # 0.75(1 − x)/√x and 6x(1 − x) cross at x = 1/4, where the CDFs are 11/16 and 5/32.
    found = br.bayes_error(model("equal", br.Beta(0.5, 2), br.Beta(2, 2)), samples=500)
    assert abs(found.value - (5 / 16 + 5 / 32) / 2) < 3 * found.uncertainty < 0.03


def test_listed_masses_must_sum_to_one():
    def poissons(outcomes):
        masses = [lambda k, m=m: math.exp(-m) * m**k / math.factorial(k) for m in (3, 5)]
        return dict(enumerate(br.as_density(p, outcomes=range(outcomes)) for p in masses))

    for measure in (br.bayes_error, br.assess_rule, br.bhattacharyya_bound, br.minimax):
        with pytest.raises(br.BayesRefError, match="masses sum to 1"):
            measure(br.BayesClassifier("equal", poissons(7)))
    # The rule answers 0 up to k = 3.
    error = (1 - 13 * math.exp(-3) + 118 / 3 * math.exp(-5)) / 2
    assert br.bayes_error(br.BayesClassifier("equal", poissons(40))).value == pytest.approx(error)


MASS, DENSITY = br.Binomial(6, 0.5), br.Normal(3, 1)


@pytest.mark.parametrize(
    "classes",
    [
        (MASS, DENSITY),
        (MASS, br.as_density(lambda x: float(0 < x < 1))),
        (MASS, br.Mixture([0.5, 0.5], [DENSITY, br.Uniform(0, 6)])),
        (br.Independent([DENSITY, MASS]), br.Gaussian([3, 3], [[1, 0.5], [0.5, 1]])),
    ],
)
def test_a_mass_is_not_compared_with_a_density(classes):
    for measure in (br.bayes_error, br.nearest_neighbor_error, br.minimax, br.chernoff_bound):
        with pytest.raises(br.BayesRefError, match="discrete"):
            measure(br.BayesClassifier("equal", dict(enumerate(classes))))
