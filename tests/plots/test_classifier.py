import math
from statistics import NormalDist

import pytest

import bayes_ref as br
from bayes_ref.lecture.iris import FEATURE_NAMES, load_iris
from bayes_ref.plots import plot_classifier
from bayes_ref.plots.marks import GREY
from tests.plots.reading import Drawing, area, covers, texts

PHI = NormalDist().cdf
X, Y = load_iris()
LINE = br.BayesClassifier([0.8, 0.2], {"a": br.Normal(0, 1), "b": br.Normal(2, 1)})
PLANE = br.fit_lda([row[2:] for row in X], Y)
SPACE = br.fit_lda(X, Y, feature_names=FEATURE_NAMES)


@pytest.mark.parametrize(("loss", "ratio"), [(None, 4), ([[0, 1], [8, 0]], 0.5)])
def test_the_shaded_areas_are_the_two_errors(loss, ratio):
    svg = plot_classifier(LINE.with_loss(loss), x_range=(-5, 7)).svg
    drawing, threshold = Drawing(svg), 1 + math.log(ratio) / 2
    errors = [0.8 * PHI(-threshold), 0.2 * PHI(threshold - 2)]
    assert [area(drawing.scaled(drawing.shade(k))) for k in (0, 1)] == pytest.approx(
        errors, abs=2e-3
    )
    assert f"Threshold at {threshold:.2f}" in texts(svg)
    assert f"P(error) = {sum(errors):.3g}" in svg


def test_a_rejection_is_drawn_and_counted():
    model = LINE.with_priors("equal").with_loss(br.reject_loss(["a", "b"], 0.2))
    svg = plot_classifier(model).svg
    (band,) = Drawing(svg).scaled(Drawing(svg).paths(fill=GREY))
    assert (band[0][0], band[1][0]) == pytest.approx((1 - math.log(2), 1 + math.log(2)), abs=0.01)
    assert f"P(error) = {PHI(math.log(2) - 1):.3g} with rejections" in svg


def test_a_region_far_thinner_than_a_pixel_is_reported():
    model = br.BayesClassifier("equal", {"narrow": br.Normal(3, 1e-8), "wide": br.Normal(0, 100)})
    assert "Thresholds at 2.9995, 3.0005" in texts(plot_classifier(model).svg)


def test_impossible_points_are_left_white_and_named():
    model = br.BayesClassifier("equal", {"a": br.Uniform(0, 1), "b": br.Uniform(2, 5)})
    assert {"no class is possible", "Thresholds at 0, 1, 2, 5"} <= {
        *texts(plot_classifier(model).svg)
    }
    corners = [[0.5, 0.5], [2.5, 1.5]]
    figure = plot_classifier(
        br.fit_histogram(corners, [0, 1], width=1), y_range=(-1, 3), x_range=(0, 4)
    )
    drawing = Drawing(figure.svg)
    assert area(drawing.scaled(drawing.paths(fill="#ffffff"))) == pytest.approx(14, abs=0.02)
    assert "no class is possible" not in texts(plot_classifier(LINE).svg)


def test_a_density_may_be_infinite_at_a_point():
    densities = {k: br.NeighborDensity.fit([k], k=1) for k in (0, 2)}
    shown = texts(plot_classifier(br.BayesClassifier("equal", densities), x_range=(0, 2)).svg)
    assert "Threshold at 1" in shown
    assert "error" not in shown


def test_a_pole_does_not_flatten_the_curves():
    model = br.BayesClassifier("equal", {1: br.Beta(0.5, 0.5), 2: br.Beta(2, 2)})
    assert max(map(float, Drawing(plot_classifier(model).svg).y_ticks)) < 20


def test_categories_give_bars_with_the_losers_shaded():
    densities = {
        "x": br.Categorical({"p": 0.9, "q": 0.1}),
        "y": br.Categorical({"p": 0.5, "q": 0.5}),
    }
    drawing = Drawing(plot_classifier(br.BayesClassifier([0.6, 0.4], densities)).svg)
    unit = (drawing.y_ticks["0"] - drawing.y_ticks["0.5"]) / 0.5
    for k, category, height in [(0, "q", 0.06), (1, "p", 0.2)]:
        (bar,) = drawing.shade(k)
        assert (bar[0][1] - bar[2][1]) / unit == pytest.approx(height, abs=1e-3)
        assert min(drawing.x_ticks, key=lambda c: abs(drawing.x_ticks[c] - bar[0][0])) == category


def test_nearest_neighbours_on_a_line_show_the_votes():
    svg = plot_classifier(br.fit_knn([0, 1, 2, 6, 7], [0, 0, 0, 1, 1], k=3)).svg
    (curve,) = Drawing(svg).scaled(Drawing(svg).curves(0))
    assert (curve[0][1], curve[-1][1]) == pytest.approx((1, 1 / 3), abs=2e-3)
    assert "posterior" in texts(svg)


def test_the_boundary_in_duda_and_harts_example_is_their_parabola():
    model = br.BayesClassifier(
        "equal",
        {1: br.Gaussian([3, 6], [[0.5, 0], [0, 2]]), 2: br.Gaussian([3, -2], [[2, 0], [0, 2]])},
    )
    drawing = Drawing(plot_classifier(model, x_range=(-2, 8), y_range=(-6, 10)).svg)
    (ring,) = drawing.scaled(drawing.region(0))
    boundary = [(x, y) for x, y in ring if y < 9.9]
    assert len(boundary) > 10
    for x, y in boundary:
        assert y == pytest.approx(3.51421 - 1.125 * x + 0.1875 * x * x, abs=0.02)
    assert covers([ring], 3, 6) and not covers([ring], 3, -2)


@pytest.mark.parametrize(("offset", "unit"), [(0, 1), (1e9, 1), (0, 1e-12)])
def test_rows_stand_at_their_values_with_their_class(offset, unit):
    rows = [[offset + unit * a, unit * b] for a, b in [(1, 2), (2, 5), (6, 1), (7, 3)]]
    svg = plot_classifier(br.fit_knn(rows, list("abba"), k=1), rows, list("abba")).svg
    places = [point for (point,) in Drawing(svg).scaled(Drawing(svg).points(1))]
    assert [c / unit for place in places for c in place] == pytest.approx([2, 5, 6, 1], abs=0.01)
    assert ("x₁ − 1e9" in texts(svg)) == bool(offset)


def test_a_category_beside_a_number():
    rows = [["p", 0.0], ["p", 1.0], ["q", 2.0], ["q", 4.0], ["q", None], ["q", 5.0]]
    labels = [0, 0, 0, 1, 1, 1]
    model = br.fit_naive_bayes(rows, labels)
    svg = plot_classifier(model, rows, labels).svg
    drawing = Drawing(svg)
    for x in "pq":
        for y, pixel in drawing.y_ticks.items():
            decision = model.decide([x, float(y.replace("−", "-"))])
            assert covers(drawing.region(decision), drawing.x_ticks[x], pixel)
    assert "5 of 6 rows shown" in texts(svg)


def test_a_slice_holds_the_other_features_still():
    means = {"a": br.SphericalGaussian([0, 0, 0], 1), "b": br.SphericalGaussian([2, 2, 2], 1)}
    model = br.BayesClassifier("equal", means, feature_names=["u", "v", "w"])
    svg = plot_classifier(
        model, columns=["w", 0], at={"u": 0, "v": 2.5, "w": 0}, x_range=(0, 1), y_range=(0, 2)
    ).svg
    assert "Slice at v = 2.5" in texts(svg)
    # u + v + w < 3 leaves the triangle u + w < ½.
    assert area(Drawing(svg).scaled(Drawing(svg).region(0))) == pytest.approx(1 / 8, abs=2e-3)
    medians = "Slice at sepal_length = 5.8, sepal_width = 3"
    assert medians in texts(plot_classifier(SPACE, X, Y, columns=[2, 3]).svg)


def test_a_constant_column_that_the_model_ignores():
    rows = [[7, x] for x in (0, 1, 2, 4, 5, 6)]
    drawing = Drawing(
        plot_classifier(br.fit_lda(rows, [0, 0, 0, 1, 1, 1], regularization=0.1), rows).svg
    )
    (ring,) = drawing.scaled(drawing.region(0))
    assert max(y for _, y in ring) == pytest.approx(3, abs=0.02)


def test_many_rows_are_thinned_and_the_figure_says_so():
    rows = [[i / 1000, i * 37 % 1000 / 400] for i in range(5000)]
    svg = plot_classifier(PLANE, rows).svg
    assert "2,000 of 5,000 rows shown" in texts(svg)
    assert len(svg) < 100_000


class Step:
    def __init__(self, low):
        self.low = low

    def log_pdf(self, x):
        return math.log(0.5) if self.low <= x < self.low + 2 else -math.inf


def test_a_density_of_your_own_needs_a_range_unless_its_mass_is_found():
    model = br.BayesClassifier([0.7, 0.3], {"a": Step(0), "b": Step(1)})
    assert "P(error) = 0.15" in texts(plot_classifier(model).svg)
    assert "Threshold at 2" in texts(plot_classifier(model, x_range=(0.5, 2.5)).svg)
    with pytest.raises(br.BayesRefError, match="give x_range"):
        plot_classifier(br.BayesClassifier("equal", {"a": Step(1e9), "b": Step(1e9 + 1)}))


def test_a_precise_model_is_plotted_inside_its_block():
    with br.precise():
        model = br.BayesClassifier("equal", {1: br.Normal(0, 1), 2: br.Normal(1, 1)})
        assert "Threshold at 0.5" in texts(plot_classifier(model).svg)
    with pytest.raises(br.PrecisionError):
        plot_classifier(model)


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (["qda"], {}, "expected a BayesClassifier"),
        ([SPACE, X, Y], {}, r"give columns=\(A, B\)"),
        ([SPACE, X], {"columns": [1, 1]}, "two of the features"),
        ([SPACE, X], {"columns": ["petal", 1]}, "two of the features"),
        ([SPACE], {"columns": [0, 1]}, "give at=x, or rows"),
        ([SPACE], {"columns": [0, 1], "at": [1, 2]}, "expected 4 values"),
        ([PLANE, X], {}, "expected 2 values"),
        ([PLANE, [[1, "tall"]]], {}, "numbers and categories"),
        ([LINE, [1, 2], ["a"]], {}, "1 labels for 2 rows"),
        ([LINE, [1], ["z"]], {}, "no class 'z'"),
        ([LINE, [math.inf]], {}, "finite"),
        ([LINE], {"columns": [0]}, "no slice"),
        ([LINE], {"x_range": (2, 1)}, "in x_range, low must be below high"),
        ([LINE], {"y_range": [1]}, "y_range must be a pair"),
    ],
)
def test_bad_input_is_explained(arguments, options, message):
    with pytest.raises(br.BayesRefError, match=message):
        plot_classifier(*arguments, **options)
