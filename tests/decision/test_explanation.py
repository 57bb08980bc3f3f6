import math
from xml.etree import ElementTree

from pytest import approx

import bayes_ref as br

PLANE = br.BayesClassifier(
    [0.25, 0.5, 0.25],
    {
        "a": br.Gaussian([1, 2], [[4, 2], [2, 3]]),
        "b": br.SphericalGaussian([0, 0], 2),
        "c": br.Independent([br.Exponential(1), br.Exponential(2)]),
    },
)


def cells(working, name):
    (line,) = (line for line in str(working).splitlines() if line.strip().startswith(name))
    return line.strip().removeprefix(name).split()


def test_gaussian_classes():
    working = PLANE.explain([3, 1])
    assert working.deviation == {"a": {"x1": 2, "x2": -1}, "b": {"x1": 3, "x2": 1}}
    assert working.squared_distance == approx({"a": 3, "b": 5})  # (12 + 8 + 4)/8
    assert cells(working, "det Sigma") == ["8", "4"]
    g = -3 / 2 - math.log(2 * math.pi) - math.log(8) / 2 + math.log(0.25)
    assert float(cells(working, "g(x)")[0]) == approx(g, rel=1e-5)
    assert str(working).isascii()


def test_the_determinant_survives_extreme_units():
    def scaled(c):
        return br.Gaussian.from_factor([0, 0], [[c, 0], [c, c]])

    model = br.BayesClassifier("equal", {1: scaled(1e-200), 2: scaled(1e200)})
    assert cells(model.explain([0, 0]), "det Sigma") == ["1e-800", "1e+800"]


def test_far_away_it_shows_the_difference_that_decides():
    pair = {1: br.SphericalGaussian([0, 0], 1), 2: br.SphericalGaussian([1, 0], 1)}
    assert cells(br.BayesClassifier("equal", pair).explain([0, 1e30]), "g - max g") == ["0", "-0.5"]


def test_a_missing_feature_leaves_the_distance_and_the_determinant():
    model = br.BayesClassifier([1], {1: br.Independent([br.Normal(0, 9), br.Normal(1, 4)])})
    working = model.explain([None, 5])
    assert (working.deviation, working.squared_distance) == ({1: {"x2": 4}}, {1: 4})
    assert cells(working, "det Sigma") == ["4"]
    assert model.explain([None, None]).deviation == {}


def test_neighbors():
    working = br.fit_knn([0, 1, 2, 6, 9], list("abbac"), k=3).explain(0.75)
    assert working.neighbors == ((0.25, 1, "b"), (0.75, 0, "a"), (1.25, 2, "b"))
    assert cells(working, "neighbours") == ["1", "2", "0"]
    assert "nearest: row 1 (b) at 0.25, row 0 (a) at 0.75, row 2 (b) at 1.25\n" in str(working)
    tied = br.fit_knn([0] * 30, ["a", "b", "b"] * 10, k=1, ties="all").explain(0)
    assert tied.votes == {"a": 10, "b": 20}
    assert "row 9 (a) at 0 and 20 more\n" in str(tied)


def test_components():
    two = br.Mixture([0.25, 0.75], [br.Uniform(0, 1), br.Uniform(0, 5)])
    working = br.BayesClassifier("equal", {1: br.Mixture([1], [two]), 2: two}).explain(0.5)
    assert cells(working, "component 1") == ["0.4", "0.25"]
    assert cells(working, "component 2") == ["0.15"]


def test_a_text_model_prints_the_words_that_weigh_most():
    common = {f"w{j}": 1 for j in range(300)}
    model = br.fit_bernoulli_nb([{**common, "zebra": 1}, common], ["odd", "plain"])
    working = model.explain({"zebra": 1})
    assert len(working.log_shares) == 301
    assert str(working).splitlines()[2].split() == ["zebra", "=", "1", "0.666667", "0.333333"]
    assert list(map(float, cells(working, "291 other features"))) == approx(
        [3.0**-291] * 2, rel=1e-5, abs=0
    )
    assert len(repr(working).splitlines()) == 19


def test_actions_have_columns_of_their_own_and_labels_stay_text():
    odd = "<b>$1 & $2"
    model = br.BayesClassifier(
        [0.25, 0.75],
        {odd: br.Uniform(0, 1), "z": br.Uniform(0, 1)},
        {odd: {"</p>": 0, "wait": 40}, "z": {"</p>": 4, "wait": 0}},
    )
    page = ElementTree.fromstring(model.explain(0.5)._repr_html_())
    rows = [[cell.text for cell in row] for row in page.iter("tr")]
    assert rows[0] == [None, odd, "z", "</p>", "wait"]
    assert rows[-1] == ["risk", None, None, "3", "10"]
    assert page.find("p").text == "decision: </p>"
