"""Each model's conventions, on cases small enough to do by hand."""

import math
from fractions import Fraction

import pytest
from pytest import approx

import bayes_ref as br
from bayes_ref.fits.names import MODELS
from tests.problems import flat, labelled, problem

# The scatter matrices are [[2, 2], [2, 2]] and [[2, 1], [1, 14]].
X, Y = [(0, 0), (2, 2), (4, 1), (5, 6), (6, 2)], list("aabbb")


@pytest.mark.parametrize(("ddof", "N"), [(0, 5), (1, 3)])
def test_the_pooled_covariance_and_its_divisor(ddof, N):
    lda = br.fit_lda(X, Y, ddof=ddof, priors=[0.9, 0.1])
    assert flat(lda.densities["a"].covariance) == approx([4 / N, 3 / N, 3 / N, 16 / N])
    assert br.fit_spherical(X, Y, ddof=ddof).densities["b"].variance == approx(10 / N)


def test_regularization_adds_a_share_of_each_overall_variance():
    added = [0.5 * 4.64, 0.5 * 4.16]
    qda = br.fit_qda(X, Y, regularization=0.5)
    assert flat(qda.densities["a"].covariance) == approx([1 + added[0], 1, 1, 1 + added[1]])
    naive = br.fit_gaussian_nb(X, Y, regularization=0.5)
    assert [part.variance for part in naive.densities["a"].parts] == approx([1 + a for a in added])
    assert br.fit_spherical(X, Y, regularization=0.5).densities["a"].variance == approx(2 + 2.2)


@pytest.mark.parametrize(
    "name", [n for n, m in MODELS.items() if m.columns == "numbers" and n != "knn"]
)
def test_a_constant_column_is_ignored_under_regularization(name):
    fit, rows, y = problem(name)
    options = {} if name == "predictive" else {"regularization": 0.01}
    wide = fit([[a, 0.1, b] for a, b in rows], y, **options)
    assert (wide.ignored, wide.dimension) == ((1,), 3)
    assert wide.posterior([rows[0][0], 1e12, rows[0][1]]) == fit(rows, y, **options).posterior(
        rows[0]
    )


@pytest.mark.parametrize("fit", [br.fit_qda, br.fit_gaussian_nb, br.fit_parzen, br.fit_mixtures])
def test_a_singular_class_is_named_with_its_column_and_the_remedy(fit):
    rows = [(0, 7), (1, 7), (3, 7), (4, 1), (5, 6), (6, 2)]
    with pytest.raises(
        br.SingularCovarianceError, match=r"class 'a', column 'v': .*regularization"
    ):
        fit(rows, list("aaabbb"), feature_names=["u", "v"])


def test_priors():
    assert br.fit_lda(X, Y).priors == approx({"a": 0.4, "b": 0.6})
    assert br.fit_lda(X, Y, prior_smoothing=2).priors == approx({"a": 4 / 9, "b": 5 / 9})
    assert br.fit_lda(X, Y, weights=[5, 2, 1, 1, 1]).priors == approx({"a": 0.7, "b": 0.3})
    assert br.fit_lda(X, Y, priors=[0, 1]).posterior(X[0]) == {"a": 0, "b": 1}


def test_minimum_distance_picks_the_nearest_mean():
    rows, y = labelled()
    lda = br.fit_lda(rows, y)
    for metric, distance in [
        ("euclidean", lambda k, x: math.dist(lda.densities[k].mean, x)),
        ("mahalanobis", lambda k, x: lda.densities[k].mahalanobis(x)),
    ]:
        nearest = [min((distance(k, x), k) for k in range(3))[1] for x in rows]
        assert br.fit_min_distance(rows, y, metric=metric).predict(rows) == nearest
    assert br.fit_min_distance([(0, 0), (4, 4)], ["a", "b"]).posterior([1, 2]) == {"a": 1, "b": 0}


def test_mixed_columns_with_missing_cells():
    rows = [(1, "x", True), (3, None, True), (None, "y", False), (4, "y", None), (8, "z", False)]
    model = br.fit_naive_bayes(rows, list("aaabb"))
    a = 0.6 * math.exp(-0.5) * (2 / 5) * (3 / 5)
    b = 0.4 * math.exp(-9 / 8) / 2 * (2 / 5) * (1 / 3)
    assert model.posterior([3, "y", True])["a"] == approx(a / (a + b))
    assert model.posterior([math.nan, "unseen", None]) == approx(dict(model.priors))
    assert (model.feature_kinds, model.skips_missing) == (("number", "category", "category"), True)
    with pytest.raises(br.BayesRefError, match=r"column 1: .*finite"):
        model.posterior([3, math.inf, True])


def test_declared_kinds_and_categories():
    options = {"feature_names": ["code", "flag"], "kinds": {"flag": "bernoulli"}}
    model = br.fit_naive_bayes([(1, 0), (2, 1)], [0, 1], categories={0: {1, 2, 3}}, **options)
    assert model.densities[0].parts == (
        br.Categorical({1: 0.5, 2: 0.25, 3: 0.25}),
        br.Bernoulli(1 / 3),
    )


def test_knn_honours_priors_and_losses():
    rows, y = [0, 1, 2, 3, 9], list("aabab")
    assert br.fit_knn(rows, y, k=3).posterior(1) == approx({"a": 2 / 3, "b": 1 / 3})
    assert br.fit_knn(rows, y, k=3, priors="equal").posterior(1) == approx({"a": 4 / 7, "b": 3 / 7})
    assert br.fit_knn(rows, y, k=3, loss=[[0, 1], [3, 0]]).decide(1) == "b"
    assert br.fit_knn(rows, y, k=2).explain(1.5).ties == ("b",)
    assert br.fit_knn(rows, y, k=1, ties="first").decide(2.5) == "b"  # the earlier of two rows


def test_the_predictive_classifier_works_with_fewer_rows_than_columns():
    rows = [[math.sin(i * j + j) + 3 * (i > 1) for j in range(1, 9)] for i in range(5)]
    assert br.fit_predictive(rows, Y).predict([[0] * 8, [3] * 8]) == ["a", "b"]


def test_any_estimator():
    class Laplace:
        def __init__(self, values):
            self.centre = sorted(values)[len(values) // 2]

        def log_pdf(self, x):
            return -abs(x - self.centre) - math.log(2)

    model = br.fit_classifier([0, 1, 5, 2, 6], list("aaabb"), {"a": Laplace, "b": br.Uniform})
    a, b = 0.6 * math.exp(-2) / 2, 0.4 / 4
    assert (
        model.posterior(3) == model.posterior([3]) == approx({"a": a / (a + b), "b": b / (a + b)})
    )
    with pytest.raises(br.BayesRefError, match=r"class 'a': .*weights"):
        br.fit_classifier([0, 1], ["a", "a"], Laplace, weights=[1, 2])
    rows, y = labelled()
    assert br.fit_classifier(rows, y, br.Gaussian.fit) == br.fit_qda(rows, y)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: br.fit_knn(X, Y, k=6), "more than the 5 rows"),
        (lambda: br.fit_knn(X, Y, p=0.5), "at least 1"),
        (lambda: br.fit_parzen(X, Y, bandwidth=0), "must be positive"),
        (lambda: br.fit_mixtures(X, Y, components=3), "class 'a': components=3"),
        (lambda: br.fit_min_distance(X, Y, metric="cosine"), "'mahalanobis'"),
        (lambda: br.fit_min_distance([k * 1e-200 for k in range(5)], Y), "rescale"),
        (lambda: br.fit_bernoulli_nb(X, Y), "row 1, column 0: .*0 or 1"),
        (lambda: br.fit_categorical_nb([0.5, 1], [0, 1]), "a category must be"),
        (lambda: br.fit_categorical_nb(["a"], [0], categories=[["b"]]), "not among"),
        (lambda: br.fit_multinomial_nb([(0, 0)], [0], smoothing=0), "class 0: .*smoothing"),
        (lambda: br.fit_naive_bayes([1, 2, "n/a", 4, 5], Y), "row 2, column 0: .*'n/a'"),
        (lambda: br.fit_naive_bayes(X, Y, kinds={"u": "gaussian"}), "names no column"),
        (lambda: br.fit_gaussian_nb([None, None, 1, 2, 3], Y), "class 'a', column 0: .*missing"),
        (lambda: br.fit_qda([1] * 5, Y, regularization=1), "every column is constant"),
    ],
)
def test_bad_parameters(call, words):
    with pytest.raises(br.BayesRefError, match=words):
        call()


@pytest.mark.parametrize("fit", [br.fit_qda, br.fit_spherical, br.fit_gaussian_nb])
def test_long_tables_are_as_accurate_as_short_ones(fit):
    rows, y = labelled(sizes=(1500, 1100, 20))
    with br.precise():
        truth = list(map(float, flat(fit(rows, y).predict_log_proba(rows[:9]))))
    assert flat(fit(rows, y).predict_log_proba(rows[:9])) == approx(truth, rel=1e-14, abs=1e-14)


@pytest.mark.parametrize("odd", [3, True, Fraction(5, 2), None], ids=repr)
def test_one_cell_that_is_no_float_leaves_a_long_table_its_moments(odd):
    xs = [1.0, 5.0] * 600 + [odd]
    (found,) = br.fit_gaussian_nb(xs, ["a"] * len(xs)).densities["a"].parts
    present = [Fraction(x) for x in xs if x is not None]
    mean = sum(present) / len(present)
    variance = sum((x - mean) ** 2 for x in present) / len(present)
    assert (found.mean, found.variance) == approx((float(mean), float(variance)), rel=1e-14)


@pytest.mark.parametrize("bad", [math.nan, math.inf, 10**400, "7"], ids=lambda bad: repr(bad)[:5])
def test_a_bad_cell_in_a_long_table_is_found_by_its_row(bad):
    rows, y = labelled(sizes=(700, 500, 20))
    model = br.fit_lda(rows, y)
    rows[1100] = [0.5, bad]
    weights = [0, 0] + [1] * (len(y) - 2)  # rows that are left out still count
    for call in (lambda: br.fit_lda(rows, y, weights=weights), lambda: model.predict(rows)):
        with pytest.raises(br.BayesRefError, match="row 1100, column 1"):
            call()


def test_a_long_table_is_refused_as_a_short_one_is():
    y = ["a"] * 1200
    with pytest.raises(br.SingularCovarianceError, match="column 1"):
        br.fit_qda([[1.0, 3.0], [-1.0, -3.0]] * 600, y)
    with pytest.raises(br.BayesRefError, match="too large"):
        br.fit_gaussian_nb([1e200, -1e200] * 600, y)


def test_sums_are_exact_where_no_power_of_two_makes_integers_of_a_column():
    statistics = br.SufficientStatistics("gaussian-nb")
    statistics.update([2.0**-1000, 2.0**100, -(2.0**100), 3 * 2.0**-1000], list("aaaa"))
    (found,) = statistics.fit().densities["a"].parts
    assert (found.mean, found.variance) == (2.0**-1000, 2.0**199)
