import math
import pickle
import sys
from array import array
from collections import namedtuple
from contextlib import closing
from dataclasses import asdict, replace
from decimal import Decimal
from fractions import Fraction

import pytest

import bayes_ref as br
from bayes_ref import inputs

X, Y = [[0, 1], [1, 3], [2, 2], [5, 5], [6, 9], [8, 6]], list("aaabbb")
NAMES = ["width", "height"]


class Frame:
    """As much of a pandas frame as the library uses."""

    def __init__(self, columns, rows):
        self.columns, self.rows = columns, rows

    def itertuples(self, index, name):
        return iter(self.rows)


def test_rows_may_be_any_iterables_of_any_real_numbers():
    odd = ((Fraction(a), Decimal(b)) for a, b in X)
    assert br.fit_qda(odd, iter(Y)) == br.fit_qda([iter(row) for row in X], Y) == br.fit_qda(X, Y)


def test_one_feature_is_taken_bare_or_in_a_row():
    model = br.fit_lda([0, 1, 5, 7], list("aabb"))
    assert model == br.fit_lda([[0], [1], [5], [7]], list("aabb"))
    assert model.posterior(0.3) == model.posterior([0.3])
    assert model.predict([0.3, 6]) == model.predict([[0.3], [6]]) == ["a", "b"]
    assert model.predict([]) == []


def test_frames_and_mappings_are_matched_by_name():
    model = br.fit_qda(Frame(NAMES, X), Y)
    expected = model.predict_proba([[3, 4]])
    assert model.feature_names == tuple(NAMES)
    assert model.predict_proba(Frame(["height", "id", "width"], [(4, "x", 3)])) == expected
    assert model.predict_proba([{"height": 4, "width": 3}]) == expected
    with pytest.raises(br.BayesRefError, match="one column named 'width'"):
        model.predict(Frame(["height", "depth"], [(4, 3)]))


def test_a_dict_of_columns_is_a_table():
    columns = dict(zip(NAMES, zip(*X)))
    model = br.fit_qda(columns, Y)
    assert model == br.fit_qda(X, Y, feature_names=NAMES)
    square = {"height": [1, 9], "width": [0, 6]}
    assert model.predict_proba(square) == model.predict_proba([[0, 1], [6, 9]])
    with pytest.raises(br.BayesRefError, match="of one length"):
        model.predict({"height": [1, 9], "width": [0]})
    with pytest.raises(br.BayesRefError, match="column 'height' of the data must be a sequence"):
        model.predict({"height": 1, "width": 0})


@pytest.mark.parametrize("keys", [(2019, 2020), (2, 0), (0.5, 1.5), (("a", 1), ("a", 2))])
def test_names_need_not_be_text(keys):
    model = br.fit_qda(Frame(keys, X), Y)
    assert model == br.fit_qda(X, Y, feature_names=keys)
    expected = model.predict_proba([[3, 4]])
    assert model.predict_proba(Frame(keys[::-1], [(4, 3)])) == expected
    assert model.predict_proba([dict(zip(keys[::-1], (4, 3)))]) == expected
    with pytest.raises(br.BayesRefError, match="one column named"):
        model.predict_proba(Frame([keys[0], "other"], [(3, 4)]))


def numbered(keys):
    return br.fit_qda(Frame(keys, X), Y)


Pair = namedtuple("Pair", "u v")


@pytest.mark.parametrize("names", [NAMES, [2019, 2020], [1, 2], ["0", "1"]])
def test_columns_that_count_from_zero_go_by_position(names):
    assert numbered([0, 1]).feature_names is None
    assert numbered(names).predict_proba(Frame([0, 1], X)) == br.fit_qda(X, Y).predict_proba(X)


def test_a_wider_frame_that_counts_from_zero_can_only_go_by_name():
    model = numbered([2, 1])
    assert model.predict_proba(Frame([0, 1, 2], [(9, 4, 3)])) == model.predict_proba([[3, 4]])


@pytest.mark.parametrize(
    ("model", "table"),
    [
        *((numbered(NAMES), Frame(keys, X)) for keys in ([1, 3], [1, 0], [7, 7], [0.5, 1.5])),
        (numbered(NAMES), [namedtuple("Row", "Height Width")(*x) for x in X]),
        (numbered(["2019", "2020"]), Frame(["price", "age"], X)),
        (numbered([2019, 2020]), Frame([2020, 2021], X)),
        (br.fit_qda([Pair(*x) for x in X], Y), Frame(["price", "age"], X)),
        (numbered([1, 0]), Frame([0, 1], X)),  # names and positions disagree
    ],
)
def test_other_names_are_refused_by_every_route(model, table):
    statistics = br.SufficientStatistics("qda", feature_names=model.feature_names)
    routes = [model.predict, lambda X: br.score(model, X, Y), lambda X: statistics.update(X, Y)]
    for route in routes:
        with pytest.raises(br.BayesRefError, match=r"pass plain rows|two columns are named"):
            route(table)


def test_a_mapping_has_no_positions_and_text_is_never_guessed_at():
    with pytest.raises(br.BayesRefError, match="one column named '2019'"):
        numbered([2019, 2020]).decide({2020: 1, 2021: 2})
    with pytest.raises(br.BayesRefError, match="one column named 'width'"):
        numbered(NAMES).predict(Frame(["a", "b"], X))
    assert numbered([1, 0]).posterior({0: 4, 1: 3}) == numbered([1, 0]).posterior([3, 4])


def test_a_database_row_goes_by_name():
    model = numbered(NAMES)
    sqlite3 = pytest.importorskip("sqlite3")
    with closing(sqlite3.connect(":memory:")) as database:
        database.row_factory = sqlite3.Row
        rows = database.execute("select 4 as height, 3 as width")
        assert model.predict_proba(rows) == model.predict_proba([[3, 4]])
        with pytest.raises(br.BayesRefError, match="one column named 'width'"):
            model.predict(database.execute("select 3 as a, 4 as b"))


def test_surfaces_and_discriminants_match_a_row_by_name():
    model = br.fit_lda(X, Y, feature_names=NAMES)
    linear, quadratic = br.linear_discriminants(model), br.quadratic_discriminants(model)
    differences = [linear["a"] - linear["b"], quadratic["a"] - quadratic["b"]]
    for g in (br.hyperplane(model), br.decision_surface(model), *differences):
        assert g({"height": 4, "width": 3}) == g([3, 4]) != g([4, 3])
        with pytest.raises(br.BayesRefError, match="one column named 'width'"):
            g(Pair(3, 4))
        with pytest.raises(br.BayesRefError, match="not among the model's"):
            br.assess_rule(br.fit_lda(X, Y, feature_names=["u", "v"]), g)
    with pytest.raises(br.BayesRefError, match="different columns"):
        linear["a"] - br.linear_discriminants(model.marginal(NAMES[::-1]))["b"]


@pytest.mark.parametrize(
    ("seen", "asked"),
    [(["True", "False"], True), (["3", "4"], 3), ([3, 4], "3"), (["x", "y"], 0), (["3", 4], 3)],
)
def test_a_category_of_another_type_is_refused(seen, asked):
    model = br.fit_categorical_nb({"kind": seen}, ["a", "b"])
    routes = [model.posterior, model.log_evidence, model.explain, lambda x: model.predict([x] * 20)]
    for route in (*routes, br.linear_discriminants(model)["a"]):
        with pytest.raises(br.BayesRefError, match=r"column 'kind': .* another type"):
            route([asked])


@pytest.mark.parametrize(("seen", "new"), [(["3", "4"], "5"), ([3, 4], 5), (["3", 4], 5)])
def test_a_new_category_of_the_same_type_is_skipped(seen, new):
    model = br.fit_categorical_nb(seen, ["a", "b"], priors=[0.25, 0.75])
    assert model.posterior([new])["a"] == pytest.approx(0.25)


@pytest.mark.parametrize(
    "view", [lambda row: row, memoryview, iter], ids=["array", "memoryview", "iterator"]
)
def test_a_generator_may_refill_one_buffer(view):
    def refilled():
        row = array("d", [0, 0])
        for row[0], row[1] in X:
            yield view(row)

    model = br.fit_qda(X, Y)
    assert br.fit_qda(refilled(), Y) == model
    assert model.predict_proba(refilled()) == model.predict_proba(X)


@pytest.mark.parametrize("fit", [br.fit_qda, br.fit_lda, br.fit_predictive])
def test_a_covariance_of_too_many_columns_is_refused_before_it_is_built(fit):
    rows = [[float(k * j % 7 + k) for j in range(10_000)] for k in range(6)]
    with pytest.raises(br.BayesRefError, match="5,000 columns, not 10,000"):
        fit(rows, Y)
    with pytest.raises(br.BayesRefError, match="5,000 columns, not 10,000"):
        br.SufficientStatistics("lda").add(rows[0], "a")
    with pytest.raises(br.SingularCovarianceError, match="too few rows, 6 for 5,000"):
        br.fit_lda([row[:5000] for row in rows], Y)


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are lazy from Python 3.14")
def test_a_function_may_be_annotated_with_a_name_that_only_checkers_import():
    def fit(X: Unimported, y):  # noqa: F821
        return br.fit_min_distance(X, y)

    def rising(x: Unimported):  # noqa: F821
        return 2 * x

    assert br.cross_validate(fit, X, Y, folds=3).errors == 0
    assert br.as_density(rising).pdf(0.25) == 0.5


@pytest.mark.parametrize("kind", [list, dict])
def test_a_generator_may_refill_one_row(kind):
    rows = X if kind is list else [dict(zip(NAMES, x)) for x in X]

    def refilled():
        row = kind()
        for own in rows:
            row.__init__(own)
            yield row

    for fit in (br.fit_qda, br.fit_multinomial_nb):
        model = fit(refilled(), Y)
        assert model == fit(rows, Y)
        assert model.predict_proba(refilled()) == model.predict_proba(rows)


def test_named_tuples_are_matched_by_name():
    def row(fields, *values):
        return namedtuple("Row", fields, rename=True)(*values)

    model = br.fit_qda(X, Y, feature_names=NAMES)
    expected = model.posterior([3, 4])
    assert model.posterior(row("height id width", 4, "x", 3)) == expected
    assert model.posterior(row("0 1", 3, 4)) == expected  # these fields only count from 0
    for fields in (["height", "depth"], ["full depth", "height"]):
        with pytest.raises(br.BayesRefError, match="'width'"):
            model.posterior(row(fields, 4, 3))


def test_named_training_rows_are_matched_by_name():
    rows = [dict(list(zip(NAMES, x))[:: (-1) ** i]) for i, x in enumerate(X)]
    tuples = [namedtuple("Row", row)(**row) for row in rows]
    assert inputs.named_table(iter(tuples), None) == (X, tuple(NAMES))
    assert inputs.named_table(iter(rows), NAMES) == (X, tuple(NAMES))
    assert br.fit_qda(rows, Y) == br.fit_qda(rows, Y, feature_names=sorted(NAMES))
    with pytest.raises(br.BayesRefError, match="row 0, column 'depth': the value is missing"):
        br.fit_qda([rows[0], {**rows[1], "depth": 1}, *rows[2:]], Y)


def test_matching_names_takes_one_step_for_each():
    class Name(str):
        comparisons = 0
        __hash__ = str.__hash__

        def __eq__(self, other):
            Name.comparisons += 1
            return str.__eq__(self, other)

    names = tuple(Name(f"x{j}") for j in range(500))
    assert inputs.by_name({f"x{j}": j for j in reversed(range(500))}, names) == list(range(500))
    assert 0 < Name.comparisons <= 1000


def test_labels_and_weights_may_be_one_column():
    assert inputs.labels(Frame(["kind"], [(label,) for label in Y])) == Y
    assert inputs.weights(Frame(["w"], [(2,), (3,)]), 2) == [2, 3]
    with pytest.raises(br.BayesRefError, match="y must be one column"):
        inputs.labels(Frame(NAMES, X))


def test_a_container_that_cannot_give_its_values_is_refused_by_name():
    class Tensor:
        def tolist(self):
            raise NotImplementedError("no data")

    with pytest.raises(br.BayesRefError, match=r"cannot read this Tensor \(no data\)"):
        br.mean(Tensor())


def test_a_model_holds_copies():
    rows = [[float(v) for v in row] for row in X]
    model = br.fit_knn(rows, Y, k=1)
    rows[0][0] = 100.0
    assert model == br.fit_knn(X, Y, k=1)
    with pytest.raises(TypeError, match="cannot be changed"):
        model.priors["a"] = 1
    with pytest.raises(AttributeError):
        model.loss = None


@pytest.mark.parametrize("labels", [(False, True), (1.0, 2.0), (2, 10), ("10", "2")])
def test_labels_are_sorted_and_come_back_as_given(labels):
    model = br.fit_lda(X, [labels[1]] * 3 + [labels[0]] * 3)
    assert model.classes == labels
    assert [(v, type(v)) for v in model.predict([X[0]])] == [(labels[1], type(labels[1]))]


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        (None, "missing"),
        (math.nan, "missing"),
        (math.inf, "finite"),
        ("3", "number"),
        (Decimal("sNaN"), "missing"),
        (Decimal("1e400"), "finite"),
        (Fraction(10**400, 3), "finite"),
        pytest.param(10**400, "finite", id="huge"),
        pytest.param([10**5000], "number", id="unprintable"),
    ],
)
def test_a_bad_cell_is_named_by_row_and_column(cell, words):
    bad = [*X[:4], [6, cell], X[5]]
    with pytest.raises(br.BayesRefError, match=f"row 4, column 'height': .*{words}"):
        br.fit_qda(bad, Y, feature_names=NAMES)
    with pytest.raises(br.BayesRefError, match=f"row 4, column 1: .*{words}") as caught:
        br.fit_lda(X, Y).predict(bad)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"X": []}, "no rows"),
        ({"X": None}, "must be a sequence"),
        ({"X": [[]] * 6}, "at least one value"),
        ({"X": [*X[:5], [1]]}, "row 5: expected 2 values"),
        ({"y": Y[:5]}, "5 labels for 6 rows"),
        ({"y": "aaabbb"}, "must be a sequence"),
        ({"y": [*Y[:5], None]}, "row 5: a label"),
        ({"y": [0, 0, 0, 1, 1, 1.5]}, "whole-number"),
        ({"y": [0, 0, 0, "1", "1", "1"]}, "mix kinds"),
        ({"y": [0, 0, 0, 1, 1, True]}, "mix kinds"),
        ({"weights": [1] * 5}, "5 weights for 6 rows"),
        ({"weights": [1.0] * 5 + [-1.0]}, "row 5: a weight must be at least 0"),
        ({"weights": [0] * 6}, "positive, finite sum"),
        ({"priors": [0.5, 0.6]}, "sum to 1"),
        ({"priors": {"a": 0.5, "c": 0.5}}, "exactly the classes"),
        ({"priors": "uniform"}, "'equal'"),
        ({"priors": "equal", "prior_smoothing": 1}, "prior_smoothing"),
        ({"loss": [[0, 1]]}, "one entry for each"),
        ({"loss": [[0, 1], [math.nan, 0]]}, "finite"),
        ({"feature_names": ["a"]}, "1 feature_names for 2"),
        ({"feature_names": ["a", "a"]}, "two columns are named"),
        ({"ddof": 3}, "class 'a': ddof=3"),
        ({"regularization": -1}, "at least 0"),
    ],
)
def test_bad_training_input_says_why(arguments, words):
    with pytest.raises(br.BayesRefError, match=words):
        br.fit_qda(**{"X": X, "y": Y, **arguments})


def test_one_row_given_as_a_table_gets_a_hint():
    with pytest.raises(br.BayesRefError, match=r"pass \[x\]"):
        br.fit_lda(X, Y).predict([1.0, 2.0])


def test_a_row_of_weight_zero_is_not_even_read():
    weights = [0, *[1] * 6]
    assert br.fit_qda([[None, "x"], *X], [None, *Y], weights=weights) == br.fit_qda(X, Y)
    with pytest.raises(br.BayesRefError, match="row 6, column 0"):
        br.fit_qda([X[0], *X[:5], [None, 1]], ["a", *Y], weights=weights)


def test_names_cannot_be_moved_to_other_columns():
    with pytest.raises(br.BayesRefError, match="reorder the frame"):
        br.fit_qda(Frame(NAMES, X), Y, feature_names=NAMES[::-1])
    with pytest.raises(br.BayesRefError, match="reorder the frame"):
        br.fit_qda(Frame([1, 2], X), Y, feature_names=["2", "3"])


def test_widths_are_matched_by_name():
    frame, widths = Frame(NAMES, X), {"height": 1, "width": 2}
    assert br.fit_parzen(frame, Y, bandwidth=widths).densities["a"].bandwidth == (2, 1)
    assert br.KernelDensity.fit(frame, bandwidth=widths).bandwidth == (2, 1)
    assert br.Histogram.fit(frame, width=widths).width == (2, 1)
    with pytest.raises(br.BayesRefError, match="must be a sequence"):
        br.fit_parzen(X, Y, bandwidth=widths)


def test_dataclasses_replace():
    assert br.Multinomial(**asdict(br.Multinomial([0.1, 0.9]))) == br.Multinomial([0.1, 0.9])
    assert replace(br.Gaussian([0], [[4]]), mean=[1]) == br.Gaussian([1], [[4]])
    assert replace(br.Bernoulli(0.3), p=0.75).pdf(0) == pytest.approx(0.25)
    assert replace(br.fit_qda(X, Y), priors=[0.1, 0.9]) == br.fit_qda(X, Y, priors=[0.1, 0.9])
