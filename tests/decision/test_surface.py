import io
import math
import pickle
from random import Random

import pytest
from pytest import approx

import bayes_ref as br

DUDA = {1: br.Gaussian([3, 6], [[0.5, 0], [0, 2]]), 2: br.Gaussian([3, -2], [[2, 0], [0, 2]])}
LINE = br.BayesClassifier("equal", {1: br.Normal(0, 0.5), 2: br.Normal(1, 0.5)})
PARABOLA = "x₂ = 3.514 − 1.125x₁ + 0.1875x₁²"


def surface(p, q, priors="equal", **options):
    return br.decision_surface(br.BayesClassifier(priors, {1: p, 2: q}, **options))


def test_duda_and_harts_parabola_given_and_fitted():
    found = surface(*DUDA.values())
    assert str(found) == PARABOLA == str(pickle.loads(pickle.dumps(found)))
    assert (found.W, found.w) == ([[-0.75, 0], [0, 0]], (4.5, 4))
    assert found.w0 == approx(math.log(2) - 14.75, rel=1e-15)
    assert found.equation(digits=7).startswith("x₂ = 3.514213 − 1.125x₁")
    assert found._repr_latex_() == "$x_{2} = 3.514 - 1.125x_{1} + 0.1875x_{1}^2$"
    X = [[2, 6], [3, 4], [3, 8], [4, 6], [1, -2], [3, 0], [3, -4], [5, -2]]
    for fit in (br.fit_qda, br.fit_gaussian_nb):
        assert str(br.decision_surface(fit(X, [1] * 4 + [2] * 4), 2, 1)) == PARABOLA
    with br.precise():
        assert str(br.decision_surface(br.fit_qda(X, [1] * 4 + [2] * 4))) == PARABOLA


def test_the_lectures_thresholds():
    costly = br.decision_surface(LINE.with_loss([[0, 0.5], [1, 0]]), 1, 2)
    assert (str(br.decision_surface(LINE)), str(costly)) == ("x = 0.5", "x = 0.1534")
    assert costly((1 - math.log(2)) / 2) == approx(0, abs=1e-15)
    assert costly(0) == approx(1 - math.log(2))


def test_each_form_of_equation():
    unit, wide = br.SphericalGaussian([0, 0], 1), br.SphericalGaussian([0, 0], 4)
    assert str(surface(unit, wide)) == "1.386 − 0.375x₁² − 0.375x₂² = 0"  # ln 4
    assert str(surface(unit, br.SphericalGaussian([2, 0], 1))) == "x₁ = 1"
    assert str(surface(unit, br.SphericalGaussian([1, -1], 1))) == "x₂ = −1 + x₁"
    # x² = (8/3) ln 2
    assert str(surface(br.Normal(0, 1), br.Normal(0, 4))) == "x = −1.36 or x = 1.36"
    never = surface(br.Normal(0, 1), br.Normal(0, 4), [0.1, 0.9])  # ln(2/9)
    assert str(never) == "−1.504 − 0.375x² = 0, which no x satisfies: 2 is better everywhere"
    up, down = br.Gaussian([0, 0], [[2, 1], [1, 2]]), br.Gaussian([0, 0], [[2, -1], [-1, 2]])
    assert str(surface(up, down)) == "0.6667x₁x₂ = 0"
    assert str(surface(up, down, [0.75, 0.25])) == "x₂ = (−1.099)/(0.6667x₁)"


def test_names_stay_text():
    found = surface(*DUDA.values(), feature_names=["a_b $<i>", "depth"])
    assert str(found) == "depth = 3.514 − 1.125·(a_b $<i>) + 0.1875·(a_b $<i>)²"
    assert r"(\text{a}\_\text{b }\${<}\text{i}{>})^2$" in found._repr_latex_()


def test_ignored_columns_keep_their_places():
    assert str(surface(*DUDA.values(), ignored=[0])) == "x₃ = 3.514 − 1.125x₂ + 0.1875x₂²"


def test_far_from_the_origin_and_in_extreme_units():
    far = surface(br.Normal(1e12, 1), br.Normal(1e12 + 1, 1))
    assert (far(1e12 + 0.25), far.equation(digits=14)) == (0.25, "x = 1000000000000.5")
    tiny = [
        br.Gaussian.from_factor([3e-200, m * 1e-200], [[s * 1e-200, 0], [0, 2**0.5 * 1e-200]])
        for m, s in ((6, 0.5**0.5), (-2, 2**0.5))
    ]
    assert str(surface(*tiny)) == "x₂ = 3.514e-200 − 1.125x₁ + 1.875e+199·x₁²"


@pytest.mark.parametrize("seed", range(10))
def test_it_is_the_log_ratio_of_the_two_sides_of_the_risk(seed):
    rng = Random(seed)
    X = [[rng.gauss(i % 2, 1 + j * (i % 2)) for j in range(3)] for i in range(20)]
    a, b = rng.uniform(1, 5), rng.uniform(1, 5)
    loss = {0: {"stop": 1 + a, "go": 1}, 1: {"stop": -2, "go": b - 2}}
    fit = rng.choice([br.fit_qda, br.fit_lda, br.fit_gaussian_nb])
    model = fit(X, [0, 1] * 10, priors=[0.3, 0.7], loss=loss)
    g = br.decision_surface(model, "go", "stop")
    for x in X[:5]:
        p, q = (model.densities[k].pdf(x) for k in (0, 1))
        assert g(x) == approx(math.log(a * 0.3 * p / (b * 0.7 * q)))
        assert x @ g.W @ x + br.Vector(g.w) @ x + g.w0 == approx(g(x))
        assert (g(x) > 0) == (model.decide(x) == "go")


def test_linear_classes():
    coins = [br.Independent([br.Bernoulli(p), br.Bernoulli(0.5)]) for p in (0.8, 0.2)]
    found = surface(*coins, [0.25, 0.75])
    assert (*found.w, found.w0) == approx((math.log(16), 0, -math.log(12)))
    words = surface(br.Multinomial([0.8, 0.2]), br.Multinomial([0.2, 0.8]))
    assert (str(words), words([3, 1])) == ("x₂ = x₁", approx(math.log(16)))
    sky = br.fit_categorical_nb(["sun", "sun", "rain"], [1, 1, 2], feature_names=["sky"])
    assert str(br.decision_surface(sky)) == "0.6931 − 0.9808·(sky = rain) + 0.8109·(sky = sun) = 0"
    g = br.linear_discriminants(sky)
    assert (g[1] - g[2])("sun") == approx(math.log(4.5)) == br.decision_surface(sky)("sun")
    with pytest.raises(br.BayesRefError, match="different columns"):
        g[1] - br.linear_discriminants(LINE)[1]


def test_the_edge_of_a_rejection():
    cautious = LINE.with_loss(br.reject_loss([1, 2], 0.2))
    assert str(br.decision_surface(cautious, 1, "reject")) == "x = −0.1931"  # (1 − ln 4)/2
    with pytest.raises(br.BayesRefError, match="'reject' is better wherever they tie"):
        br.decision_surface(cautious, 1, 2)
    assert str(br.decision_surface(LINE.with_loss(br.reject_loss([1, 2], 0.6)), 1, 2)) == "x = 0.5"


def test_three_classes():
    model = br.BayesClassifier("equal", {k: br.Normal(k, 1) for k in (0, 1, 4)})
    assert str(br.decision_surface(model, 1, 4)) == "x = 2.5"
    by_truth = model.with_loss([[0, 1, 1], [2, 0, 2], [1, 1, 0]])
    assert str(br.decision_surface(by_truth, 1, 4)) == "x = 2.731"  # 2.5 + (ln 2)/3
    with pytest.raises(br.BayesRefError, match="more than two classes"):
        br.decision_surface(model.with_loss([[0, 1, 2], [1, 0, 1], [2, 1, 0]]), 1, 4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: br.decision_surface(LINE, 1, 1), "name two"),
        (lambda: br.decision_surface(LINE.with_priors([0, 1])), "no boundary"),
        (lambda: br.decision_surface(LINE.with_loss([[0, 1], [0, 1]])), "no boundary"),
        (lambda: surface(DUDA[1], DUDA[1], [0.3, 0.7]), "same density"),
        (lambda: surface(br.Normal(0, 1), br.Exponential(1)), "only Gaussians"),
        (lambda: surface(br.Bernoulli(0), br.Bernoulli(0.5)), "smoothing"),
        (lambda: br.hyperplane(br.BayesClassifier("equal", DUDA)), "use decision_surface"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(br.BayesRefError, match=message):
        call()


def test_a_surface_prints_to_a_pipe_that_lacks_its_symbols(monkeypatch):
    classes = {0: br.SphericalGaussian([0, 0], 1), 1: br.SphericalGaussian([1, 1], 1)}
    surface = br.decision_surface(br.BayesClassifier("equal", classes))
    monkeypatch.setattr("sys.stdout", pipe := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    print(surface, end="", flush=True)
    assert pipe.buffer.getvalue() == b"x2 = 1 - x1"


@pytest.mark.parametrize("ignored", [0, 1, 2])
def test_discriminants_of_categories_pass_over_an_ignored_column(ignored):
    colour, size = br.Categorical({"red": 0.3, "blue": 0.7}), br.Categorical({"s": 0.2, "m": 0.8})
    densities = dict.fromkeys("ab", br.Independent([colour, size]))
    g = br.linear_discriminants(br.BayesClassifier([0.4, 0.6], densities, ignored=[ignored]))["a"]
    x = ["red", "m"]
    x.insert(ignored, 5.0)
    assert g(x) == approx(math.log(0.4 * 0.3 * 0.8))
    assert [w for w, (j, _) in zip(g.w, g.one_hot) if j == ignored] == [0]
