import re
from xml.etree import ElementTree

import bayes_ref as br


def lines(model):
    return {name.strip(): cells for name, *cells in map(split, repr(model).splitlines())}


def split(line):
    return re.split(r"(?<=\S)  +", line)


def test_a_gaussian_shows_its_mean_and_covariance():
    X = [[1, 2], [-1, -2], [1, 0], [-1, 0], [5, 1], [7, 1], [6, 4]]
    model = br.fit_qda(X, list("aaaabbb"), feature_names=["u", "v"], loss=[[0, 2], [3, 0]])
    table = lines(model)
    assert table["prior"] == ["0.5714", "0.4286"]
    assert table["mean(u)"] == ["0", "6"]
    assert table["covariance(v, u)"][0] == "1"
    assert table["covariance(v, v)"] == ["2", "2"]
    assert table["loss of b"] == ["2", "0"]


def test_naive_bayes_shows_each_feature_that_it_uses():
    X = [[7, "x", 1], [7, "x", 3], [7, "y", 4], [7, "x", 8]]
    table = lines(br.fit_naive_bayes(X, list("aabb"), regularization=1e-9))
    assert table["x2: P(x)"] == ["0.75", "0.5"]
    assert table["x3: variance"] == ["1", "4"]
    assert "ignored: x1" in table


def test_classes_of_different_families_and_precisions():
    with br.precise():
        two = br.Mixture([0.25, 0.75], [br.Uniform(0, 1), br.Exponential(2)])
        model = br.BayesClassifier("equal", {1: two, 2: br.as_density(lambda x: 1)})
    table = lines(model)
    assert table["density"] == ["Mixture", "FunctionDensity"]
    assert (table["#1 high"], table["#2 weight"], table["#2 mean"]) == (["1"], ["0.75"], ["2"])


def test_a_long_model_is_cut_short():
    model = br.fit_multinomial_nb([{f"{k}{'w' * 99}": 1} for k in range(200)], range(200))
    shown = repr(model).splitlines()
    assert len(shown) == 25
    assert max(map(len, shown)) < 120
    assert shown[-2:] == ["the first 6 of 200 classes", "more parameters are in .densities"]


def test_text_stays_text():
    odd = "<b>&\x1b[2J\n"
    model = br.fit_categorical_nb({odd: [odd, "x"]}, [odd, "y"])
    assert "\x1b" not in repr(model)
    page = ElementTree.fromstring(model._repr_html_())
    assert page.find(".//b") is None
    assert [th.text for th in page.findall("table/thead/tr/th")] == [None, repr(odd), "y"]
