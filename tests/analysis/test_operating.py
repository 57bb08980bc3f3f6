import math
from fractions import Fraction
from random import Random
from statistics import NormalDist

import pytest
from pytest import approx

import bayes_ref as br
from tests.analysis.test_error import N, Phi, model

quantile = NormalDist().inv_cdf
SIGMA = [[2, 1], [1, 3]]
# δ = (1, −2) and Σ⁻¹δ = (1, −1), so Δ² = 3.
SHARED = model([0.8, 0.2], br.Gaussian([1, 2], SIGMA), br.Gaussian([2, 0], SIGMA))
# ‖x‖² is exponential in both, so the wide class's hit rate is the false-alarm rate to the power ¼.
RINGS = model([0.8, 0.2], br.SphericalGaussian([0, 0], 1), br.SphericalGaussian([0, 0], 4))
WAITS = model([0.8, 0.2], br.Exponential(1), br.Exponential(4))
CURVES = {
    "closed form": (SHARED, lambda alpha: Phi(3**0.5 + quantile(alpha))),
    "contour integral": (RINGS, lambda alpha: alpha**0.25),
    "thresholds": (
        model([0.8, 0.2], N(0, 1), N(0, 4)),
        lambda alpha: 2 * Phi(quantile(alpha / 2) / 2),
    ),
    "Monte Carlo": (
        model([0.8, 0.2], *(br.Mixture([1], [p]) for p in RINGS.densities.values())),
        lambda alpha: alpha**0.25,
    ),
}


@pytest.mark.parametrize("method", CURVES)
def test_the_uncertainty_covers_the_true_curve_and_test(method):
    pair, hit = CURVES[method]
    curve = br.roc_curve(pair, 1, points=9, samples=1000)
    assert (len(curve), curve[0][:3], curve[-1][:3]) == (9, (0, 0, math.inf), (1, 1, 0))
    assert [point[:2] for point in curve] == sorted(point[:2] for point in curve)
    for point in curve[1:-1]:
        slack = point.uncertainty * (1 + point.threshold) + 1e-14
        assert abs(point.hit - hit(point.false_alarm)) <= slack
    test = br.neyman_pearson(pair, 1, false_alarm=0.1, samples=1000)
    assert test.method == method
    assert 0.1 - 1e-9 < test.false_alarm <= 0.1
    assert abs(test.hit - hit(0.1)) <= test.uncertainty < (0.2 if "Monte" in method else 1e-7)
    assert test.model.priors == pair.priors


def test_either_class_may_be_positive():
    test = br.neyman_pearson(WAITS, 0, false_alarm=0.2)
    assert (test.hit, test.threshold) == approx((1 - 0.8**4, 4 * 0.8**3), rel=1e-10)
    edge = -4 * math.log(0.8)
    assert test.model.predict([edge - 1e-9, edge + 1e-9]) == [0, 1]


def test_rates_of_nothing_and_of_everything():
    coins = model(
        [1, 0], br.Categorical({"a": 0.5, "b": 0.5}), br.Categorical({"b": 0.7, "c": 0.3})
    )
    never, always = (br.neyman_pearson(coins, 1, false_alarm=alpha) for alpha in (0, 1))
    assert (never.false_alarm, never.hit) == (0, approx(0.3))
    assert (never.model.predict(list("abc")), always.model.predict(list("abc"))) == (
        [0, 0, 1],
        [1, 1, 1],
    )


@pytest.mark.parametrize("seed", range(12))
def test_discrete_classes_against_fractions(seed):
    """Small counts make ties, zeros and rates that are met exactly."""
    rng = Random(seed)
    counts = [[1] + [rng.randrange(4) for _ in range(6)] for _ in range(2)]
    p, q = ([Fraction(n, sum(own)) for n in own] for own in counts)
    pair = model([0.3, 0.7], *(br.Categorical(dict(enumerate(own))) for own in (p, q)))
    seen = [x for x in range(7) if p[x] or q[x]]
    posterior = {x: q[x] / (p[x] + q[x]) for x in seen}

    def rates(positives):
        return tuple(sum(own[x] for x in positives) for own in (p, q))

    def real_rates(classifier):
        return rates([x for x in seen if classifier.decide(x) == 1])

    levels = [2, *sorted(set(posterior.values()), reverse=True)]
    corners = [rates([x for x in seen if posterior[x] >= level]) for level in levels]
    assert [point[:2] for point in br.roc_curve(pair, 1)] == list(map(approx, corners))
    for alpha in (Fraction(1, 20), corners[1][0], Fraction(1, 2)):
        test = br.neyman_pearson(pair, 1, false_alarm=alpha)
        assert (test.false_alarm, test.hit) == approx(real_rates(test.model))
        assert test.hit == approx(max(hit for rate, hit in corners if rate <= alpha))
        (a, b), (c, d) = next(two for two in zip(corners, corners[1:]) if two[1][0] > alpha)
        assert test.randomized_hit == approx(b + (alpha - a) * (d - b) / (c - a))
    safest = br.minimax(pair.with_loss([[0, 2], [1, 0]]))
    rate, hit = real_rates(safest.model)
    assert safest.risk == approx(max(2 * rate, 1 - hit))
    assert safest.risk == approx(min(max(2 * rate, 1 - hit) for rate, hit in corners))
    priors = [b / (2 * a + b) for a, b in zip(p, q) if a or b]
    bayes_risks = [sum(min(2 * P * a, (1 - P) * b) for a, b in zip(p, q)) for P in priors]
    assert safest.randomized_risk == approx(max(bayes_risks), abs=1e-9)


def test_a_flat_stretch_of_the_ratio():
    flat = model([0.3, 0.7], br.Uniform(1, 3), br.Uniform(2, 5))
    corners = [(0, 0), (0, 2 / 3), (0.5, 1), (1, 1)]
    assert [point[:2] for point in br.roc_curve(flat, 1)] == list(map(approx, corners))
    test = br.neyman_pearson(flat, 1, false_alarm=0.25)
    assert (test.false_alarm, test.hit, test.randomized_hit) == approx((0, 2 / 3, 5 / 6))
    assert test.model.predict([1.5, 2.5, 3.5]) == [0, 0, 1]
    same = br.minimax(model([0.3, 0.7], N(0, 1), N(0, 1)))
    assert (same.risk, same.randomized_risk) == approx((1, 0.5))


def test_minimax_honours_the_loss():
    # This loss makes the class risks equal where the boundary is one σ from the first mean.
    a, b = Phi(1 - 3**0.5), Phi(-1)
    for loss in ([[0, a], [b, 0]], {0: {"wait": a, "go": 0}, 1: {"wait": 0, "go": b}}):
        safest = br.minimax(SHARED.with_loss(loss))
        assert abs(safest.risk - a * b) <= safest.uncertainty < 1e-11
        assert safest.priors[0] / safest.priors[1] == approx(b / a * math.exp(3**0.5 - 1.5))
        assert br.assess_rule(safest.model).class_risks == approx({0: a * b, 1: a * b})
    hopeless = br.minimax(SHARED.with_loss([[2, 3], [1, 0]]))
    assert (hopeless.risk, hopeless.priors[0]) == approx((2, 1))


def test_minimax_with_a_reject_option():
    delta, band = 3**0.5, math.log(4) / 3**0.5
    wrong = Phi(-delta / 2 - band)
    safest = br.minimax(SHARED.with_loss(br.reject_loss([0, 1], 0.2)))
    assert safest.risk == approx(wrong + 0.2 * (Phi(-delta / 2 + band) - wrong), rel=1e-11)


def test_what_has_no_operating_point():
    with pytest.raises(br.BayesRefError, match="two classes, not 3"):
        br.minimax(model("equal", N(0, 1), N(1, 1), N(2, 1)))
    with pytest.raises(br.BayesRefError, match=r"positive must be one of \[0, 1\]"):
        br.roc_curve(SHARED, "1")
    with pytest.raises(br.BayesRefError, match="from 0 to 1"):
        br.neyman_pearson(SHARED, 1, false_alarm=5)
