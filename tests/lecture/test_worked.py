"""Every figure of the worked examples, against values that were derived apart from the library."""

from math import comb, inf, log, sqrt

import pytest

import bayes_ref as br


def close(expected, rel=1e-13):
    return pytest.approx(expected, rel=rel, abs=0 if expected != 0 else 1e-15)


def values(mapping):
    return list(mapping.values())


def two(first, second, priors=(0.5, 0.5), loss=None):
    return br.BayesClassifier(priors, {"C1": first, "C2": second}, loss)


DISEASE = [
    (1, [0.00784, 0.02976], 0.0376, [0.20851063829787234, 0.79148936170212766]),
    (0, [0.00016, 0.96224], 0.9624, [0.00016625103906899418, 0.99983374896093101]),
]


@pytest.mark.parametrize(("result", "joint", "evidence", "posterior"), DISEASE)
def test_disease_test(result, joint, evidence, posterior):
    model = two(br.Bernoulli(0.98), br.Bernoulli(0.03), [0.008, 0.992])
    working = model.explain(result)
    assert values(working.joint) == close(joint)
    assert working.evidence == close(evidence)
    assert values(working.posterior) == close(posterior)
    assert working.decision == "C2"
    assert br.bayes_error(model).value == close(0.008)


THRESHOLDS = {
    "least error": {
        "ratio": 1.0,
        "threshold": 0.5,
        "misses": [0.23975006109347673, 0.23975006109347673],
        "error": 0.23975006109347673,
        "class risks": [0.11987503054673837, 0.23975006109347673],
        "risk": 0.17981254582010755,
    },
    "least risk": {
        "ratio": 2.0,
        "threshold": 0.15342640972002735,
        "misses": [0.41411285820534924, 0.11560731954645959],
        "error": 0.26486008887590442,
        "class risks": [0.20705642910267462, 0.11560731954645959],
        "risk": 0.16133187432456711,
    },
}


def misses(performance):
    return [performance.confusion["C1"]["C2"], performance.confusion["C2"]["C1"]]


@pytest.mark.parametrize("aim", THRESHOLDS)
def test_two_gaussian_thresholds(aim):
    expected = THRESHOLDS[aim]
    model = two(br.Normal(0, 0.5), br.Normal(1, 0.5), loss=[[0, 0.5], [1, 0]])
    decider = model if aim == "least risk" else model.with_loss(None)
    assert br.likelihood_ratio_test(decider, 0).threshold == close(expected["ratio"])
    assert br.hyperplane(decider).x0[0] == close(expected["threshold"])
    edge = close(expected["threshold"])
    assert br.decision_regions(decider) == [(-inf, edge, "C1"), (edge, inf, "C2")]
    result = br.assess_rule(model, decider.decide)
    assert misses(result) == close(expected["misses"])
    assert result.error.value == close(expected["error"])
    assert values(result.class_risks) == close(expected["class risks"])
    assert result.risk.value == close(expected["risk"])


def test_prior_from_interval():
    prior = br.prior_from_interval(5, 9, 0.9)
    assert prior.mean == 7.0
    assert (9 - prior.mean) / sqrt(prior.variance) == close(1.6448536269514727)
    assert sqrt(prior.variance) == close(1.2159136638235379)
    assert prior.variance == close(1.4784460378727795)


HEADS = [sequence.count("H") for sequence in ("HHHT", "HTHT", "HHHT", "HTTH")]
LOG_ORDERS = 6.3561076606958912  # the counts' log-likelihood exceeds the sequences' by this


def coins(chance=0.3):
    return br.Mixture([chance, 1 - chance], [br.Binomial(4, 0.6), br.Binomial(4, 0.8)])


def after(steps, start):
    """Return λ, p, q and the sequences' log-likelihood."""
    fit = br.em(HEADS, start, max_iterations=steps, tolerance=0)
    p, q = (coin.p for coin in fit.mixture.components)
    return [fit.mixture.weights[0], p, q, fit.log_likelihoods[-1] - LOG_ORDERS]


def test_three_coins_first_e_step():
    assert HEADS == [3, 2, 3, 2]
    assert sum(log(comb(4, h)) for h in HEADS) == close(LOG_ORDERS)
    first = [gamma[0] for gamma in br.e_step(HEADS, coins())]
    assert first == close([0.26557377049180328, 0.49090909090909091] * 2)


COIN_STEPS = [
    (0, [0.3, 0.6, 0.8, -11.347173963882352]),
    (1, [0.37824143070044709, 0.58776595744680851, 0.6476510067114094, -10.605988023897822]),
    (2, [0.37703834955327951, 0.61512646539627682, 0.63097581117324873, -10.58648557387722]),
    (3, [0.37694908332254748, 0.62237210041096005, 0.62658989308038387, -10.585116330428419]),
    (5, [0.37694222131996924, 0.62481325579878719, 0.62511297792344862, -10.585012338610758]),
    (10, [0.37694218634952244, 0.62499974819314639, 0.62500015233999776, -10.585011810528673]),
    (40, [0.37694218634945883, 0.625, 0.625, -10.585011810527713]),
]


@pytest.mark.parametrize(("steps", "expected"), COIN_STEPS)
def test_three_coins_steps(steps, expected):
    assert after(steps, coins()) == close(expected)


def test_three_coins_limit_depends_on_the_start():
    assert after(40, coins(0.7)) == close([0.75388391523694348, 0.625, 0.625, -10.585011810527713])


def test_three_coins_gap_ratio():
    with br.precise():  # floats would round the gap away before the ratio had settled
        mixture, gaps = coins(), []
        for _ in range(26):
            mixture = br.em_step([3, 2], mixture)  # half the data, in the same proportions
            gaps.append(mixture.components[0].p - mixture.components[1].p)
        assert float(gaps[-1] / gaps[-2]) == close(0.26666666666666667)


def test_three_coins_limit_is_the_global_maximum():
    """LL is concave in the mixing weights, so it is enough that no added coin raises it."""
    one = br.Binomial(4, 0.625)
    for p in range(201):
        other = br.Binomial(4, p / 200)
        assert sum(other.pdf(h) / one.pdf(h) for h in HEADS) <= len(HEADS) + 1e-12


COUNTS = [
    (1, 2, 2),
    (2, 6, 4),
    (3, 14, 6),
    (10, 2046, 20),
    (30, 2147483646, 60),
    (31, 4294967294, 62),
]


@pytest.mark.parametrize(("features", "full", "naive"), COUNTS)
def test_parameter_counts(features, full, naive):
    assert br.parameter_counts(features, classes=2, values=2) == (full, naive)


def duda_hart():
    return two(br.Gaussian([3, 6], [[0.5, 0], [0, 2]]), br.Gaussian([3, -2], [[2, 0], [0, 2]]))


def test_duda_hart_boundary():
    g1, g2 = br.quadratic_discriminants(duda_hart()).values()
    g = g1 - g2
    assert g.W[0][0] == close(-0.75)
    assert g.W[1][1] == g.W[0][1] == g.W[1][0] == 0
    assert [*g.w, g.w0] == close([4.5, 4.0, -14.056852819440055])
    c0, c1, c2 = (-term / g.w[1] for term in (g.w0, g.w[0], g.W[0][0]))
    assert [c0, c1, c2] == close([3.5142132048600137, -1.125, 0.1875])
    x1, x2 = -c1 / (2 * c2), c0 - c1 * c1 / (4 * c2)
    assert [x1, x2] == close([3.0, 1.8267132048600137])
    assert duda_hart().predict([[x1, x2 + 1e-9], [x1, x2 - 1e-9]]) == ["C1", "C2"]


def test_duda_hart_misses():
    expected = [0.0020610617942252968, 0.0020852627681473207]
    assert misses(br.assess_rule(duda_hart())) == close(expected, rel=1e-11)


def unequal_priors():
    return two(br.Normal(0, 1), br.Normal(3, 4), [0.8, 0.2])


def test_unequal_priors_thresholds():
    low, high = close(-4.0895270583828138), close(2.0895270583828138)
    regions = [(-inf, low, "C2"), (low, high, "C1"), (high, inf, "C2")]
    assert br.decision_regions(unequal_priors()) == regions


BOUNDS = {
    duda_hart: {
        "k": [3.106521098827725, 4.1115717756571049, 3.0694671127508641],
        "bhattacharyya": 0.0081910027213096668,
        "best beta": 0.49715341822899705,
        "k there": 4.111704354528789,
        "chernoff": 0.0081899168393950045,
        "error": 0.0020731622811863088,
    },
    unequal_priors: {
        "k": [0.58866395597058216, 0.56157177565710488, 0.32908249736624869],
        "bhattacharyya": 0.22812478262301246,
        "best beta": 0.17369056648799528,
        "k there": 0.51391619009859143,
        "chernoff": 0.15219877995810559,
        "error": 0.079536028046159927,
    },
}


@pytest.mark.parametrize("build", BOUNDS)
def test_error_and_bounds(build):
    model, expected = build(), BOUNDS[build]

    def k(beta):
        return br.chernoff_exponent(*model.densities.values(), beta)

    assert [k(0.25), k(0.5), k(0.75)] == close(expected["k"])
    assert k(expected["best beta"]) == close(expected["k there"])
    assert br.bhattacharyya_bound(model).value == close(expected["bhattacharyya"])
    bound = br.chernoff_bound(model)
    assert bound.value == close(expected["chernoff"])
    assert bound.beta == pytest.approx(expected["best beta"], abs=1e-7)  # the minimum is flat
    assert br.bayes_error(model).value == close(expected["error"], rel=1e-11)
