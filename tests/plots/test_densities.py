"""The plots of densities, of mixtures and of the Chernoff bound."""

import math

import pytest

import bayes_ref as br
from bayes_ref.plots import plot_chernoff, plot_densities, plot_mixture
from bayes_ref.plots.marks import INK
from tests.plots.reading import Drawing, area, texts


def mass(drawing, k):
    (curve,) = drawing.scaled(drawing.curves(k))
    return area([[(curve[0][0], 0), *curve, (curve[-1][0], 0)]])


@pytest.mark.parametrize(
    "density",
    [
        br.Normal(1e9, 4),
        br.Normal(0, 1e-30),
        br.Uniform(2, 3),
        br.Exponential(1e7),
        br.StudentT([1], [[2]], 30),
        br.Histogram.fit([0, 0.2, 1, 3], width=0.5),
        br.KernelDensity.fit([0, 1, 5], bandwidth=0.5, kernel="box"),
        br.Mixture([0.3, 0.7], [br.Normal(0, 1), br.Uniform(4, 6)]),
        br.Binomial(100, 0.3),
        br.ParameterPosterior(br.Bernoulli, [1, 1, 0], br.Uniform(0, 1), low=0, high=1),
    ],
    ids=lambda density: type(density).__name__,
)
def test_the_default_range_shows_an_area_of_one(density):
    assert mass(Drawing(plot_densities(density).svg), 0) == pytest.approx(1, abs=0.015)


def test_a_narrow_peak_reaches_its_full_height():
    drawing = Drawing(plot_densities({"a": br.Normal(0, 1), "b": br.Normal(0.123, 1e-10)}).svg)
    (curve,) = drawing.scaled(drawing.curves(1))
    assert max(y for _, y in curve) == pytest.approx(1e5 / math.sqrt(math.tau), rel=2e-3)


def test_a_density_that_can_be_sampled_needs_no_range():
    class Triangle:
        def log_pdf(self, x):
            return math.log(1 - abs(x - 50)) if abs(x - 50) < 1 else -math.inf

        def sample(self, rng):
            return 49 + rng.random() + rng.random()

    assert mass(Drawing(plot_densities(Triangle()).svg), 0) == pytest.approx(1, abs=0.02)


def test_a_small_binomial_has_a_bar_for_each_count():
    assert list(Drawing(plot_densities(br.Binomial(4, 0.5)).svg).x_ticks) == list("01234")


def test_a_mixture_on_a_line_shows_its_weighted_parts():
    drawing = Drawing(plot_mixture(br.Mixture([0.3, 0.7], [br.Normal(0, 1), br.Normal(3, 2)])).svg)
    assert [mass(drawing, k) for k in range(3)] == pytest.approx([1, 0.3, 0.7], abs=0.01)


def test_a_mixture_in_a_plane_has_ellipses_and_claims_its_rows():
    parts = [br.Gaussian([1, 2], [[2, 1], [1, 1]]), br.SphericalGaussian([8, 0], 1)]
    drawing = Drawing(plot_mixture(br.Mixture([0.3, 0.7], parts), [[0, 1], [7, 0], [9, 1]]).svg)
    for d, ring in enumerate(drawing.scaled(drawing.curves(0)), 1):
        for x, y in ring:  # Σ⁻¹ = [[1, −1], [−1, 2]]
            form = (x - 1) ** 2 - 2 * (x - 1) * (y - 2) + 2 * (y - 2) ** 2
            assert math.sqrt(form) == pytest.approx(d, abs=0.01)
    assert (d, len(drawing.points(0)), len(drawing.points(1))) == (2, 1, 2)


def test_the_chernoff_curve_lies_above_the_error():
    model = br.BayesClassifier([0.8, 0.2], {1: br.Normal(0, 1), 2: br.Normal(3, 4)})
    drawing = Drawing(plot_chernoff(model).svg)
    (curve,) = drawing.scaled(drawing.curves(0), math.log)
    for beta, height in curve:
        S = 1 + 3 * beta
        k = beta * (1 - beta) * 9 / (2 * S) + math.log(S / 4**beta) / 2
        assert height == pytest.approx(
            beta * math.log(0.8) + (1 - beta) * math.log(0.2) - k, abs=0.01
        )
    (((_, level), _),) = drawing.scaled(drawing.paths(stroke=INK), math.log)
    joints = (
        min(0.8 * math.exp(-x * x / 2), 0.1 * math.exp(-((x - 3) ** 2) / 8))
        for x in (i / 100 for i in range(-900, 900))
    )
    assert math.exp(level) == pytest.approx(sum(joints) / 100 / math.sqrt(math.tau), rel=0.01)


def test_a_bound_below_the_least_float_is_still_drawn():
    # ½·exp(−200²/8) = 10^−2171.773
    model = br.BayesClassifier("equal", {1: br.Normal(0, 1), 2: br.Normal(200, 1)})
    shown = texts(plot_chernoff(model).svg)
    assert {"Chernoff 1.7e−2172, at β = 0.5", "Bayes error below 1e−323"} <= set(shown)


def classifier(*densities):
    return br.BayesClassifier("equal", dict(enumerate(densities)))


@pytest.mark.parametrize(
    ("plot", "given", "message"),
    [
        (plot_densities, {}, "at least one"),
        (plot_densities, [br.Normal(0, 1)], "log_pdf"),
        (plot_densities, br.SphericalGaussian([0, 0], 1), "one feature, not 2"),
        (plot_densities, {1: br.Normal(0, 1), 2: br.Bernoulli(0.5)}, "numbers and categories"),
        (plot_densities, br.Categorical(dict.fromkeys(range(100), 0.01)), "100 categories"),
        (plot_mixture, br.Normal(0, 1), "expected a Mixture"),
        (plot_mixture, br.Mixture([1], [br.SphericalGaussian([0, 0, 0], 1)]), "not 3"),
        (plot_mixture, br.Mixture([1], [br.Independent([br.Uniform(0, 1)] * 2)]), "give rows"),
        (plot_chernoff, classifier(*[br.Normal(0, 1)] * 3), "two classes"),
        (plot_chernoff, classifier(br.Bernoulli(0), br.Bernoulli(1)), "never overlap"),
        (plot_chernoff, None, "expected a BayesClassifier"),
    ],
)
def test_bad_input_is_explained(plot, given, message):
    with pytest.raises(br.BayesRefError, match=message):
        plot(given)
