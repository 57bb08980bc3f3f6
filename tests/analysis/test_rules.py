import math

import pytest
from pytest import approx

import bayes_ref as br
from tests.analysis.test_error import N, Phi, model

TRUTH = model(
    [0.7, 0.3], br.Gaussian([0, 0], [[2, 1], [1, 3]]), br.Gaussian([3, 1], [[1, -1], [-1, 4]])
)
# It answers 0 where s = x₁ + x₂ < 2. In TRUTH, s is 𝒩(0, 7) and 𝒩(4, 3).
RULE = model("equal", br.SphericalGaussian([0, 0], 1), br.SphericalGaussian([2, 2], 1))
g = br.linear_discriminants(RULE)
FORMS = {
    "classifier": RULE,
    "decide": RULE.decide,
    "hyperplane": br.hyperplane(RULE),
    "hyperplane reversed": br.hyperplane(RULE, 1, 0),
    "surface reversed": br.decision_surface(RULE, 1, 0),
    "discriminants": g[0] - g[1],
}


@pytest.mark.parametrize("form", FORMS)
def test_a_linear_rule_is_exact_in_any_form(form):
    found = br.assess_rule(TRUTH, FORMS[form])
    truth = 0.7 * Phi(-2 / 7**0.5) + 0.3 * Phi(-2 / 3**0.5)
    assert found.method == "closed form"
    assert abs(found.error.value - truth) <= found.error.uncertainty < 1e-13


def test_a_rule_that_has_seen_one_class():
    found = br.assess_rule(TRUTH, model([1], RULE.densities[0]))
    assert (found.error.value, found.method) == (approx(0.3), "closed form")


def test_rejections_stand_beside_wrong_decisions():
    loss = br.reject_loss([0, 1], 1 / (1 + math.exp(2)))  # it rejects where 1 < s < 3
    found = br.assess_rule(TRUTH.with_loss(loss), RULE.with_loss(loss))
    wrong = 0.7 * Phi(-3 / 7**0.5) + 0.3 * Phi(-3 / 3**0.5)
    error = 0.7 * Phi(-1 / 7**0.5) + 0.3 * Phi(-1 / 3**0.5)
    parts = [found.wrong.value, found.rejected.value, found.error.value]
    assert parts == approx([wrong, error - wrong, error], rel=1e-12)
    with pytest.raises(br.BayesRefError, match="answered 'reject'"):
        br.assess_rule(TRUTH, RULE.with_loss(loss))


def test_rejections_between_gaussians_of_different_covariances():
    # ‖x‖² is exponential, and the posterior odds are (7/3)·4·exp(−3‖x‖²/8).
    rings = model([0.7, 0.3], *(br.SphericalGaussian([0, 0], v) for v in (1, 4)))
    found = br.assess_rule(rings.with_loss(br.reject_loss([0, 1], 0.2)))
    inner, outer = (8 / 3 * math.log(28 / 3 / odds) for odds in (4, 1 / 4))
    truth = sum(P * (math.exp(-inner / m) - math.exp(-outer / m)) for P, m in ((0.7, 2), (0.3, 8)))
    assert abs(found.rejected.value - truth) <= found.rejected.uncertainty < 1e-7


@pytest.mark.parametrize("family", [N, lambda *p: br.Mixture([1], [N(*p)])])
def test_actions_that_are_not_classes(family):
    loss = {0: {"wait": 10, "treat": 0}, 1: {"wait": 0, "treat": 5}}
    clinic = model([1 / 3, 2 / 3], family(0, 1), family(2, 1), loss=loss)
    found = br.assess_rule(clinic)
    assert found.risk.value == approx(20 / 3 * Phi(-1))
    assert found.confusion[0] == approx({"wait": Phi(-1), "treat": Phi(1)})
    assert (found.wrong.value, found.error.value) == approx((0, 1))
    assert br.decision_regions(clinic)[0] == (-math.inf, approx(1), "treat")
    assert br.bayes_error(clinic) == br.bayes_error(clinic.with_loss(None))


def test_four_classes_whose_regions_are_quadrants():
    corners = [(a, b, 0) for a in (-1, 1) for b in (-1, 1)]
    rule = model("equal", *(br.SphericalGaussian(mean, 1) for mean in corners))
    found = br.bayes_error(rule)
    assert abs(found.value - (1 - Phi(1) ** 2)) <= found.uncertainty < 1e-11
    # Sheppard's formula gives a centred Gaussian's mass in a quadrant.
    centred = br.Gaussian([0, 0, 5], [[4, 1.2, 1], [1.2, 1, 0], [1, 0, 9]])
    found = br.assess_rule(model([0.1, 0.2, 0.3, 0.4], *[centred] * 4), rule)
    same, other = (1 / 4 + sign * math.asin(0.6) / math.tau for sign in (1, -1))
    assert found.method == "quadrature"
    assert list(found.confusion[0].values()) == approx([same, other, other, same], rel=1e-12)


def test_rules_that_are_not_linear_are_sampled():
    exact = br.bayes_error(TRUTH).value
    for rule in (TRUTH.with_loss(None), br.decision_surface(TRUTH, 1, 0)):
        found = br.assess_rule(TRUTH, rule, samples=400)
        assert found.method == "Monte Carlo"
        assert abs(found.error.value - exact) < 4 * found.error.uncertainty
    solid = model("equal", *(br.SphericalGaussian([k == j for j in range(3)], 1) for k in range(4)))
    assert br.assess_rule(solid, samples=2).method == "Monte Carlo"


def test_ignored_and_misnamed_columns():
    fitted = br.BayesClassifier(
        "equal", {0: N(0, 1), 1: N(2, 1)}, feature_names=["a", "b"], ignored=[0]
    )
    for rule in (fitted.with_loss(None), br.hyperplane(fitted), br.decision_surface(fitted)):
        assert br.assess_rule(fitted, rule).error.value == approx(Phi(-1))
        assert br.decision_regions(fitted, rule)[0].high == approx(1)
    assert br.assess_rule(TRUTH, fitted).error.value == approx(0.7 * Phi(-(3**-0.5)) + 0.15)
    other = br.BayesClassifier("equal", RULE.densities, feature_names=["b", "c"])
    with pytest.raises(br.BayesRefError, match="same columns"):
        br.assess_rule(fitted, other)


def routes(rule):
    g = br.linear_discriminants(rule)
    return [rule.decide, br.decision_surface(rule), br.hyperplane(rule), g[0] - g[1]]


def test_a_rule_is_matched_by_name_by_every_route():
    Sigma = [[1, 0.5], [0.5, 1]]
    classes = {0: br.Gaussian([0, 0], Sigma), 1: br.Gaussian([3, 0], Sigma)}
    truth = br.BayesClassifier("equal", classes, feature_names=["u", "v"])
    for columns, distance in [(["v", "u"], 3 / 0.75**0.5), (["u"], 3)]:
        rule = truth.marginal(columns)
        for route in (rule, *routes(rule)):
            assert br.assess_rule(truth, route).error.value == approx(Phi(-distance / 2))
    for route in routes(br.BayesClassifier("equal", classes, feature_names=["u", "w"])):
        with pytest.raises(br.BayesRefError, match="not among the model's"):
            br.assess_rule(truth, route)
