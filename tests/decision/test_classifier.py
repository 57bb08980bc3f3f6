import math

import pytest
from pytest import approx

import bayes_ref as br
from tests.problems import flat, labelled, problem

PAIR = br.BayesClassifier("equal", {"a": br.Normal(0, 0.5), "b": br.Normal(1, 0.5)})
LOSS = [[0, 0.5], [1, 0]]


def test_rejection_where_no_posterior_is_high_enough():
    model = PAIR.with_loss(br.reject_loss(PAIR.classes, 0.2))
    edge = 0.5 + math.log(4) / 2
    assert model.decisions == ("a", "b", "reject")
    assert model.predict([1 - edge - 1e-9, 0.5, edge - 1e-9, edge + 1e-9]) == [
        "a",
        "reject",
        "reject",
        "b",
    ]
    assert model.with_loss(None) == PAIR


def test_risk_is_compared_even_where_posteriors_underflow():
    assert PAIR.with_loss([[0, 0], [1, 0]]).decide(-1e4) == "b"
    assert PAIR.with_loss([[1e30, 1e30], [1, 0]]).decide(0) == "b"
    assert PAIR.with_loss([[-3, 0], [0, -1]]).predict([1, 1.1]) == ["a", "b"]  # gains


def test_ties_go_to_the_first_class_and_are_shown():
    tables = {"a": [0.1, 0.6], "b": [0.2, 0.3]}
    model = br.BayesClassifier(
        "equal", {k: br.Independent(map(br.Bernoulli, p)) for k, p in tables.items()}
    )
    assert model.decide([1, 1]) == PAIR.decide(0.5) == "a"
    assert str(model.explain([1, 1])).endswith("decision: a (tied with b)")
    assert PAIR.decide(0.5 + 1e-13) == "b"
    with br.precise():
        exact = br.BayesClassifier("equal", {"a": br.Normal(-1, 1), "b": br.Normal(1, 1)})
        assert exact.predict([0, 1e-40]) == ["a", "b"]


def test_a_point_without_a_posterior_is_an_error():
    model = br.BayesClassifier([1, 0], {0: br.Uniform(0, 1), 1: br.Uniform(0, 3)})
    with pytest.raises(br.ImpossiblePointError, match="row 1: every class"):
        model.predict_proba([0.5, 2])
    poles = br.BayesClassifier("equal", {0: br.Beta(0.1, 0.1), 1: br.Beta(0.1, 0.2)})
    with pytest.raises(br.BayesRefError, match=r"class 0: the density is infinite.*move x"):
        poles.posterior(0)


def test_the_nearest_class_may_have_prior_zero():
    densities = {k: br.Normal(mean, 1) for k, mean in enumerate([0.1, 1.3, 1e7])}
    model = br.BayesClassifier([0.5, 0.5, 0], densities)
    assert model.log_posterior(1e7)[0] == approx(-1.2 * (1e7 - 0.7), rel=1e-15)


def test_the_explanation_holds_and_prints_the_working():
    rows = [("sun", "hot"), ("sun", "mild"), ("rain", "mild"), ("rain", "hot")]
    model = br.fit_categorical_nb(rows, ["go", "go", "go", "stay"], feature_names=["sky", "air"])
    working = model.explain(["sun", "cold"])
    assert working.joint == approx({"go": 0.45, "stay": 1 / 12})
    assert working.log_shares == {"sky": approx({"go": math.log(0.6), "stay": -math.log(3)})}
    assert str(working).splitlines() == [
        "                   go       stay",
        "prior            0.75       0.25",
        "  sky = sun       0.6   0.333333",
        "likelihood        0.6   0.333333",
        "joint            0.45  0.0833333",
        "evidence     0.533333",
        "posterior     0.84375    0.15625",
        "risk          0.15625    0.84375",
        "skipped as missing or never seen: air = cold",
        "decision: go",
    ]
    assert "e-4344" in str(PAIR.explain(100))  # exp(−10⁴)/√π


def test_the_ratio_test_and_the_hyperplane_follow_the_loss():
    model = PAIR.with_priors([0.2, 0.8]).with_loss(LOSS)
    test = br.likelihood_ratio_test(model, -1)
    assert (test.ratio, test.threshold, test.decision) == (approx(math.e**3), approx(8), "a")
    assert br.hyperplane(model).x0 == approx([(1 - math.log(8)) / 2])
    with pytest.raises(br.BayesRefError, match="cost more"):
        br.likelihood_ratio_test(PAIR.with_loss([[1, 0], [0, 1]]), 0)


def differences(values):
    return [value - values[0] for value in values]


@pytest.mark.parametrize(
    "name", ["lda", "spherical", "bernoulli-nb", "categorical-nb", "multinomial-nb"]
)
def test_linear_forms_give_the_log_odds(name):
    fit, X, y = problem(name)
    model = fit(X, y)
    forms = br.linear_discriminants(model).values()
    got = [differences([g(x) for g in forms]) for x in X]
    assert flat(got) == approx(flat(map(differences, model.predict_log_proba(X))))


@pytest.mark.parametrize("fit", [br.fit_qda, br.fit_gaussian_nb, br.fit_lda])
def test_quadratic_forms_give_the_log_joint(fit):
    X, y = labelled()
    model, x = fit([[a, 5, b] for a, b in X], y, regularization=0.1), [0.3, 8, -1]
    forms = br.quadratic_discriminants(model)
    assert {k: g(x) for k, g in forms.items()} == approx(model.explain(x).log_joint)
    assert (forms[2] - forms[0])(x) == approx(forms[2](x) - forms[0](x))


def test_a_hyperplane_by_hand():
    S = [[2, 1], [1, 3]]
    densities = {k: br.Gaussian(mean, S) for k, mean in enumerate([(1, -2), (0, 0), (9, 9)])}
    model = br.BayesClassifier([0.6, 0.1, 0.3], densities)
    plane = br.hyperplane(model, 0, 1)
    assert plane.w == approx([1, -1])
    assert plane.x0 == approx([0.5 - math.log(6) / 3, -1 + 2 * math.log(6) / 3])
    g = model.discriminants([4, 1])
    assert plane([4, 1]) == approx(g[0] - g[1])


def test_forms_that_do_not_exist():
    qda = br.fit_qda(*labelled())
    with pytest.raises(br.BayesRefError, match="quadratic_discriminants"):
        br.linear_discriminants(qda)
    with pytest.raises(br.BayesRefError, match="covariances differ"):
        br.hyperplane(qda, 0, 1)
    with pytest.raises(br.BayesRefError, match="smoothing"):
        br.linear_discriminants(br.fit_bernoulli_nb([0, 1], [0, 1], smoothing=0))


def test_naive_bayes_over_different_families_skips_missing_values():
    firsts = {"a": br.Bernoulli(0.5), "b": br.Binomial(1, 0.25)}
    model = br.BayesClassifier(
        "equal", {k: br.Independent([p, br.Normal(0, 1)]) for k, p in firsts.items()}
    )
    assert model.posterior([1, None])["a"] == approx(2 / 3)


def test_the_ratio_test_reads_an_iterator_once():
    densities = {1: br.SphericalGaussian([0, 0], 1), 2: br.SphericalGaussian([1, 1], 1)}
    test = br.likelihood_ratio_test(br.BayesClassifier("equal", densities), iter([1.0, 2.0]))
    assert (test.log_ratio, test.decision) == (approx(-2), 2)


@pytest.mark.parametrize("metric", [None, lambda a, b: abs(a[0] - b[0])])
def test_with_all_ties_the_order_of_rows_decides_nothing(metric):
    X, y = [0] * 30 + [1] * 30, (["rare"] * 6 + ["common"] * 24) * 2
    assert br.fit_knn(X, y, metric=metric, ties="first").predict([0, 1]) == ["rare", "rare"]
    for order in (1, -1):
        model = br.fit_knn(X[::order], y[::order], metric=metric)
        assert model.posterior(0)["rare"] == approx(0.2)
        assert sum(a != b for a, b in zip(model.predict(X), y)) == 12
