from statistics import NormalDist

import pytest
from pytest import approx

import bayes_ref as br
from bayes_ref.plots import plot_classifier, plot_mixture, plot_roc
from bayes_ref.plots.marks import INK
from tests.plots.reading import Drawing, covers, texts

PAIR = {1: br.Gaussian((3, 6), [[0.5, 0], [0, 2]]), 2: br.Gaussian((3, -2), [[2, 0], [0, 2]])}
LINE = br.BayesClassifier([0.2, 0.8], {1: br.Normal(0, 1), 2: br.Normal(2, 1)})
ACTIONS = {1: {"treat": 0, "wait": 4}, 2: {"treat": 1, "wait": 0}}


@pytest.mark.parametrize("plot", [plot_classifier, plot_mixture])
def test_equal_scales_keep_a_circle_round_about_its_marked_mean(plot):
    mixture = br.Mixture([0.5, 0.5], PAIR.values())
    subject = mixture if plot is plot_mixture else br.BayesClassifier("equal", PAIR)
    drawing = Drawing(plot(subject, equal_scales=True).svg)
    across, up = (max(own) - min(own) for own in zip(*drawing.curves(1)[1]))
    assert across == approx(up, abs=0.3)
    means = drawing.scaled(drawing.paths(stroke=INK, stroke_linecap="round"))
    assert means == [[approx((3, 6), abs=0.01)], [approx((3, -2), abs=0.01)]]


def test_categories_have_no_scale():
    words = br.fit_categorical_nb([["a", "b"], ["c", "d"]], [0, 1])
    with pytest.raises(br.BayesRefError, match="leave out equal_scales"):
        plot_classifier(words, equal_scales=True)


def test_the_roc_curve_and_the_models_own_point():
    drawing, Phi = Drawing(plot_roc(LINE.with_priors("equal"), 2).svg), NormalDist()
    (curve,) = drawing.scaled(drawing.curves(0))
    inner = [(a, b) for a, b in curve if 0.05 < a < 0.95]
    assert len(inner) > 20
    assert [b for _, b in inner] == approx(
        [Phi.cdf(2 + Phi.inv_cdf(a)) for a, _ in inner], abs=2e-3
    )
    ((u, v),) = drawing.points(1)[0]
    assert drawing.scaled([[(1.6 * u, 1.6 * v)]]) == [[approx((0.1587, 0.8413), abs=1e-3)]]


def test_a_discrete_roc_curve_has_a_dot_at_each_corner():
    coins = br.BayesClassifier("equal", {1: br.Binomial(2, 0.5), 2: br.Binomial(2, 0.8)}, ACTIONS)
    drawing = Drawing(plot_roc(coins, 2).svg)
    corners = [(0, 0), (0.25, 0.64), (0.75, 0.96), (1, 1)]
    assert drawing.scaled(drawing.points(0)) == [[approx(c, abs=1e-3)] for c in corners]


def test_actions_have_regions_and_no_error():
    svg = plot_classifier(LINE.with_loss(ACTIONS)).svg
    assert {"decide treat", "decide wait", "Risk = 0.254", "Threshold at 1"} <= set(texts(svg))
    assert "error" not in svg
    drawing = Drawing(plot_classifier(br.BayesClassifier("equal", PAIR, ACTIONS)).svg)
    assert [covers(drawing.scaled(drawing.region(k)), 3, 6) for k in (2, 3)] == [True, False]
