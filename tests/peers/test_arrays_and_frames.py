"""Other libraries' arrays and frames give exactly what the same values in lists give."""

import contextlib
import pickle
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

import bayes_ref as br
from bayes_ref import inputs
from bayes_ref.fits.names import MODELS
from tests.peers.tables import ORDINARY

NAMES = ["length", "width", "depth"]
X, Y = np.array(ORDINARY.X), np.array(ORDINARY.y)
WORDS = np.array(["oak", "ash", "yew", "elm"])
CODES = (np.abs(X) * 3).astype(int)
SHUFFLED = np.random.default_rng(0).permutation(len(X))
ARRAYS = {
    "numbers": [
        X,
        X.astype("float32"),
        np.asfortranarray(X).astype("float16"),
        (X * 25).clip(-128, 127).astype("int8"),
    ],
    "binary": [X > 0, (X > 0).astype("uint8"), (X > 0).astype("float32")],
    "counts": [CODES, (CODES * 9).astype("uint8"), np.abs(X).astype("float32")],
    "categories": [
        WORDS[CODES % 4],
        WORDS[CODES % 4].astype(np.dtypes.StringDType()),
        CODES,
        X > 0,
    ],
    "mixed": [X.astype("float32"), WORDS[CODES % 4], X > 0],
}
OPTIONS = {"mixtures": {"components": 1}}


def fit(name, X, y, **options):
    return MODELS[name].fit(X, y, **OPTIONS.get(name, {}), **options)


def is_plain(value):
    """Whether nothing of NumPy's or pandas' is left inside."""
    return not any(package in pickle.dumps(value) for package in (b"numpy", b"pandas"))


@pytest.mark.parametrize("name", MODELS)
def test_arrays_and_rows_of_scalars(name):
    for array in ARRAYS[MODELS[name].columns]:
        plain = fit(name, array.tolist(), Y.tolist())
        expected = plain.predict_log_proba(array[:5].tolist())
        for form in (np.asarray, list, lambda rows: [list(row) for row in rows]):
            model = fit(name, form(array), Y)
            assert model == plain and is_plain(model)
            assert model.predict_log_proba(form(array[:5])) == expected
        assert plain.posterior(array[0]) == plain.posterior(array[0].tolist())
        assert is_plain(plain.explain(array[0]))


@pytest.mark.parametrize("mode", [contextlib.nullcontext, br.precise])
@pytest.mark.parametrize("name", MODELS)
def test_frames_are_matched_by_name(name, mode):
    array = ARRAYS[MODELS[name].columns][0]
    frame = pd.DataFrame(array, columns=NAMES, index=SHUFFLED)
    other_order = frame[NAMES[::-1]].assign(note="unused").head()
    with mode():
        model = fit(name, frame, pd.Series(Y, index=SHUFFLED))
        assert model == fit(name, array.tolist(), Y.tolist(), feature_names=NAMES)
        expected = model.predict_log_proba(array[:5].tolist())
        assert model.predict_log_proba(other_order) == expected
        assert model.predict_log_proba(other_order.convert_dtypes()) == expected
        assert model.predict_log_proba(other_order.to_dict("records")) == expected
        assert list(model.log_posterior(other_order.iloc[3]).values()) == expected[3]
        with pytest.raises(br.BayesRefError, match="'width'"):
            model.predict(frame.rename(columns={"width": "breadth"}))


@pytest.mark.parametrize(
    ("labels", "kind"),
    [
        (Y.astype("uint8"), int),
        (Y.astype("float32"), float),
        (Y > 1, bool),
        (WORDS[Y], str),
        (WORDS[Y].astype(object), str),
        (list(WORDS[Y]), str),
        (list(Y > 1), bool),
        (pd.Series(WORDS[Y]), str),
        (pd.Series(Y, dtype="Int64"), int),
        (pd.Series(Y > 1, dtype="boolean"), bool),
        (pd.Series(pd.Categorical(WORDS[Y], [*WORDS, "unused"], ordered=True)), str),
        (pd.Categorical(Y), int),
        (pd.Index(WORDS[Y]), str),
    ],
)
def test_labels_come_back_as_pythons(labels, kind):
    model = br.fit_lda(X, labels)
    assert model == br.fit_lda(X, [kind(label) for label in labels])
    assert {type(label) for label in [*model.classes, *model.predict(X)]} == {kind}


@pytest.mark.parametrize("dtype", ["float64", "float32", "Float64", "object"])
def test_missing_cells(dtype):
    frame = pd.DataFrame(X, columns=NAMES).astype(dtype)
    rows = frame.to_numpy().tolist()
    frame.iloc[2, 1], rows[2][1] = (np.nan if dtype.startswith("f") else pd.NA), None
    model = br.fit_gaussian_nb(frame, Y)
    assert model == br.fit_gaussian_nb(rows, Y, feature_names=NAMES)
    assert model.predict_proba(frame) == model.predict_proba(rows)
    assert model.posterior(frame.iloc[2]) == model.posterior(rows[2])
    for refuses in (
        lambda: br.fit_qda(frame, Y),
        lambda: br.fit_qda(X, Y, feature_names=NAMES).predict(frame),
    ):
        with pytest.raises(br.BayesRefError, match=r"row 2.*'width'.*missing"):
            refuses()


def test_masked_cells_are_missing():
    masked = np.ma.masked_greater(X, 2)
    rows = [[None if v > 2 else v for v in x] for x in X.tolist()]
    assert br.fit_gaussian_nb(masked, Y) == br.fit_gaussian_nb(rows, Y)


def test_a_frame_of_mixed_columns():
    columns = {
        "size": ([1.5, None, 2.5, 7.0, 8.5, 9.0], "Float64"),
        "legs": ([2, 4, 4, None, 6, 8], "Int64"),
        "colour": (["red", "red", None, "blue", "red", "blue"], "category"),
        "home": (["sea", None, "land", "land", "air", "air"], "str"),
        "tame": ([True, True, False, None, False, False], "boolean"),
    }
    frame = pd.DataFrame({name: pd.Series(xs, dtype=kind) for name, (xs, kind) in columns.items()})
    rows, y = list(zip(*(xs for xs, _ in columns.values()))), list("aaabbb")
    model = br.fit_naive_bayes(frame, y)
    assert model == br.fit_naive_bayes(rows, y, feature_names=list(columns)) and is_plain(model)
    assert model.predict_proba(frame.iloc[:, ::-1]) == model.predict_proba(rows)
    assert model.explain(frame.iloc[3]).skipped == ("legs", "tame")


def test_a_categorical_column_of_numbers_holds_categories():
    frame = pd.DataFrame({"size": X[:, 0], "postcode": pd.Categorical(CODES[:, 1] % 3 * 1000)})
    assert br.fit_naive_bayes(frame, Y).feature_kinds == ("number", "category")


def test_one_feature_as_a_flat_array_or_series():
    xs = X[:, 0].astype("float32")
    plain = br.fit_qda(xs.tolist(), Y.tolist())
    for form in (xs, xs[:, None], pd.Series(xs), pd.Series(xs, index=WORDS[Y]), pd.DataFrame(xs)):
        assert br.fit_qda(form, Y) == plain
        assert plain.predict_proba(form) == plain.predict_proba(xs.tolist())
        assert br.Normal.fit(form) == br.Normal.fit(xs.tolist())
    for x in (xs[0], np.array(xs[0]), xs[:1], pd.Series(xs[:1])):
        assert plain.posterior(x) == plain.posterior(float(xs[0]))


def test_priors_loss_and_weights():
    y, order = WORDS[Y], sorted(WORDS.tolist())
    priors, loss = np.float32([0.1, 0.2, 0.3, 0.4]), np.arange(16).reshape(4, 4) % 5
    weights = CODES[:, 0].astype("uint8")
    plain = br.fit_qda(X, y, priors=priors.tolist(), loss=loss.tolist(), weights=weights.tolist())
    assert br.fit_qda(X, y, priors=priors, loss=loss, weights=weights) == plain
    labelled = {
        "priors": pd.Series(priors, order)[::-1],
        "loss": pd.DataFrame(loss, order, order).iloc[::-1, ::-1],
        "weights": pd.Series(weights, SHUFFLED),
    }
    assert br.fit_qda(X, y, **labelled) == plain
    assert br.fit_qda(X, y, weights=Y != 0) == br.fit_qda(X[Y != 0], y[Y != 0])
    shares = pd.Series(y).value_counts(normalize=True)
    assert br.fit_qda(X, y, priors=shares) == br.fit_qda(X, y)


@pytest.mark.parametrize("M", [3, 5, 7, 10, 30, 100])
def test_priors_normalised_in_single_precision(M):
    densities = {c: br.Normal(c, 1) for c in range(M)}
    for counts in np.random.default_rng(M).random((200, M), "float32"):
        model = br.BayesClassifier(counts / counts.sum(), densities)
        assert sum(model.posterior(0).values()) == pytest.approx(1, abs=1e-14)


def values(argument):
    if isinstance(argument, pd.DataFrame):
        return argument.to_numpy().tolist()
    return argument.tolist() if hasattr(argument, "tolist") else argument


FRAME, TWO, HALF = pd.DataFrame(X, columns=NAMES), np.int64(2), np.float32(0.5)
START = br.Mixture([0.5, 0.5], [br.Gaussian.fit(X[:30]), br.Gaussian.fit(X[30:])])
CALLS = [
    (br.fit_qda, [X, Y], {"ddof": np.int8(1), "regularization": HALF, "prior_smoothing": TWO}),
    (br.fit_lda, [X, Y], {"feature_names": np.array(NAMES)}),
    (br.fit_lda, [X, Y], {"feature_names": FRAME.columns}),
    (br.fit_knn, [X, Y], {"k": TWO, "p": np.float32(np.inf)}),
    (br.fit_parzen, [X, Y], {"bandwidth": HALF}),
    (br.fit_parzen, [X, Y], {"bandwidth": FRAME.std(), "kernel": np.str_("box")}),
    (br.fit_histogram, [X, Y], {"width": X.std(0), "origin": TWO}),
    (br.fit_mixtures, [X, Y], {"components": np.int64(1), "seed": TWO, "restarts": TWO}),
    (br.fit_categorical_nb, [CODES, Y], {"categories": np.tile(np.arange(30), (3, 1))}),
    (br.fit_naive_bayes, [CODES, Y], {"kinds": np.array(["gaussian", "categorical", "gaussian"])}),
    (br.fit_classifier, [X, Y, br.Gaussian], {"weights": np.abs(X[:, 0])}),
    (br.Normal, [HALF, TWO], {}),
    (br.Gaussian, [FRAME.mean(), FRAME.cov()], {}),
    (br.Gaussian, [X[0], np.cov(X.T).astype("float32")], {}),
    (br.Gaussian.from_factor, [X[0], np.linalg.qr(X, "r")], {}),
    (br.Gaussian.fit, [FRAME], {}),
    (br.Gaussian.fit(X).log_pdf, [FRAME.iloc[0]], {}),
    (br.SphericalGaussian, [CODES[0], HALF], {}),
    (br.Binomial, [TWO, HALF], {}),
    (br.Binomial.fit, [CODES[:, 0]], {"trials": np.uint8(200)}),
    (br.Bernoulli.fit, [FRAME.length > 0], {}),
    (br.Categorical.fit, [pd.Series(WORDS[Y], dtype="category")], {"categories": WORDS}),
    (br.Multinomial, [np.float32([0.1, 0.2, 0.7])], {}),
    (br.Uniform, [HALF, TWO], {}),
    (br.Exponential.fit, [FRAME.length.abs()], {}),
    (br.Histogram.fit, [FRAME], {"width": HALF}),
    (br.KernelDensity.fit, [FRAME], {"bandwidth": np.float32([1, 2, 3])}),
    (br.NeighborDensity.fit, [FRAME], {"k": TWO}),
    (br.EmpiricalCDF, [FRAME.length], {}),
    (br.minkowski, [np.uint8([1, 200]), np.uint8([250, 3]), TWO], {}),
    (br.covariance, [FRAME], {"ddof": TWO}),
    (br.em_step, [FRAME, START], {"weights": CODES[:, 0]}),
    (br.m_step, [X, np.eye(2)[Y % 2], START], {}),
    (br.estimate_mixture, [FRAME, TWO], {"seed": TWO, "max_iterations": 500 * TWO}),
    (br.log_likelihood, [START, FRAME], {}),
    (br.mean_posterior, [FRAME.length, HALF, br.Normal(0, 1)], {}),
    (br.map_mean, [FRAME, HALF, br.SphericalGaussian([0, 0, 0], 1)], {}),
    (br.prior_from_interval, [HALF, TWO, HALF], {}),
    (br.maximum_entropy_on, [np.arange(1, 7), np.float32([4.5])], {}),
    (br.reject_loss, [WORDS, HALF], {}),
]


@pytest.mark.parametrize(("function", "args", "options"), CALLS)
def test_parameters_and_options(function, args, options):
    result = function(*args, **options)
    assert result == function(*map(values, args), **{k: values(v) for k, v in options.items()})
    assert is_plain(result)


def test_scalars_as_keys_and_as_a_densitys_answer():
    class Laplace:
        def log_pdf(self, x):
            return np.float32(-abs(x))

    densities = {np.str_("a"): Laplace(), np.str_("b"): br.Uniform(-1, 1)}
    model = br.BayesClassifier({np.str_("a"): HALF, np.str_("b"): HALF}, densities)
    assert is_plain(model.posterior(np.int8(0)))
    assert model.posterior(np.int8(0)) == pytest.approx({"a": 2 / 3, "b": 1 / 3}, rel=1e-14)
    assert br.Categorical(pd.Series([0.25, 0.75], [3, 1])) == br.Categorical({1: 0.75, 3: 0.25})


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (np.where(X > 3, np.inf, X), Y, "finite"),
        (X.astype(complex), Y, "must be a number"),
        (X.astype(str), Y, "must be a number"),
        (X[:, :, None].repeat(2, axis=2), Y, "must be a number"),
        (FRAME.assign(day=pd.Timestamp("2020-01-01")), Y, "'day'.*must be a number"),
        (np.column_stack([Y]).astype("datetime64[ns]"), Y % 2, "must be a number"),
        (np.column_stack([Y]).astype("timedelta64[ns]"), Y % 2, "must be a number"),
        (FRAME.assign(wait=pd.Timedelta(1)), Y, "'wait'.*must be a number"),
        (np.rec.fromarrays([Y.astype("m8[ns]")], names="wait"), Y, "'wait'.*must be a number"),
        (X, Y.astype("timedelta64[s]"), "label"),
        (np.array(np.timedelta64(1, "s")), Y, "must be a sequence"),
        (pl.DataFrame(X).lazy(), Y, "LazyFrame.*collect"),
        (pa.table(list(X.T), names=["a", "b", "a"]), Y, "cannot read this Table"),
        (X, pd.Series([None, *Y[1:]], dtype="Int64"), "row 0.*label"),
        (X, Y + 0.5, "label"),
        (FRAME.iloc[:0], Y[:0], "no rows"),
        (FRAME[["length", "width", "length"]], Y, "named 'length'"),
    ],
)
def test_unfit_input_is_refused_clearly(X, y, message):
    with pytest.raises(br.BayesRefError, match=message):
        br.fit_lda(X, y)


def matrix(rows):
    with warnings.catch_warnings(action="ignore", category=PendingDeprecationWarning):
        return np.matrix(rows)


def tensor(rows):
    """torch is too large to install for every run."""
    return pytest.importorskip("torch").tensor(rows)


NAMED = {
    "pandas": pd.DataFrame,
    "polars": pl.DataFrame,
    "arrow": pa.table,
    "arrow batch": pa.record_batch,
    "structured": lambda columns: np.asarray(pd.DataFrame(columns).to_records(index=False)),
    "records": lambda columns: pd.DataFrame(columns).to_records(index=False),
    "dict": dict,
    "dict of series": lambda columns: {name: pl.Series(xs) for name, xs in columns.items()},
}
UNNAMED = {
    **{
        name: getattr(sparse, name)
        for layout in ("csr", "csc", "coo", "lil", "dok", "bsr", "dia")
        for name in (f"{layout}_matrix", f"{layout}_array")
    },
    "longdouble": np.longdouble,
    "matrix": matrix,
    "tensor": tensor,
    "tensor with gradient": lambda rows: tensor(rows).requires_grad_(),
    "sparse tensor": lambda rows: tensor(rows).to_sparse(),
}


@pytest.mark.parametrize("kind", NAMED)
def test_tables_held_by_columns_are_read_by_rows(kind):
    hold = NAMED[kind]
    model = br.fit_qda(hold(dict(zip(NAMES, X.T))), Y)
    assert model == br.fit_qda(X.tolist(), Y, feature_names=NAMES) and is_plain(model)
    assert br.mean(hold({"a": [1, 2, 6], "b": [0, 0, 3]})) == br.mean([[3, 1]])
    square = hold(dict(zip(NAMES[::-1], X[:3].T[::-1])))
    assert model.predict_proba(square) == model.predict_proba(X[:3].tolist())
    if not isinstance(square, dict):
        assert model.posterior(square[1:2]) == model.posterior(X[1].tolist())
        assert inputs.labels(hold({"y": Y})) == Y.tolist()
        assert inputs.weights(hold({"w": [2, 3]}), 2) == [2, 3]
        with pytest.raises(br.BayesRefError, match="one row"):
            model.posterior(square)
    if isinstance(square, np.ndarray):
        assert model.posterior(square[1]) == model.posterior(X[1].tolist())


@pytest.mark.parametrize("kind", UNNAMED)
def test_matrices_are_read_by_rows(kind):
    hold, rows = UNNAMED[kind], X[::2].tolist()
    model = br.fit_lda(hold(X[::2]), Y[::2])
    assert model == br.fit_lda(rows, Y[::2]) and is_plain(model)
    named = br.fit_lda(rows, Y[::2], feature_names=NAMES)
    assert named.predict_proba(hold(X[:3])) == model.predict_proba(X[:3].tolist())
    assert named.posterior(hold(X[:1])) == model.posterior(X[0].tolist())


def test_long_floats_keep_their_digits_under_precise():
    step = np.finfo(np.longdouble).eps
    with br.precise():
        assert float(br.mean(np.array([1 + step]))[0] - 1) == pytest.approx(float(step), abs=0)


def test_years_as_column_names():
    frame = pd.DataFrame(X[:, :2], columns=[2019, 2020])
    model = br.fit_qda(frame, Y, feature_names=frame.columns)
    expected, swapped = model.predict_proba(X[:, :2]), frame[[2020, 2019]]
    assert model == br.fit_qda(frame, Y)
    assert model.predict_proba(swapped) == expected
    assert list(model.posterior(swapped.iloc[0]).values()) == expected[0]


def test_columns_named_like_methods_are_only_columns():
    names = ["tolist", "column_names", "dtype", "toarray", "_fields", "collect"]
    frame = pd.DataFrame(np.hstack([X, X**2]), columns=names)
    model = br.fit_gaussian_nb(frame, Y)
    assert model == br.fit_gaussian_nb(frame.to_numpy(), Y, feature_names=names)
    assert model.posterior(frame.iloc[0][::-1]) == model.posterior(frame.to_numpy()[0])


@pytest.mark.parametrize("hold", [pl.Series, pa.array, lambda xs: pa.chunked_array([xs])])
def test_other_series_and_their_gaps(hold):
    assert br.fit_lda(X, hold(WORDS[Y].tolist())) == br.fit_lda(X, WORDS[Y].tolist())
    xs, y = [1.0, None, 2.0, 5.0, 7.0], list("aaabb")
    assert br.fit_gaussian_nb(hold(xs), y) == br.fit_gaussian_nb(list(hold(xs)), y)
    assert br.fit_gaussian_nb(hold(xs), y) == br.fit_gaussian_nb(xs, y)


def test_declared_categories_are_found_in_each_kind_of_frame():
    frame = pd.DataFrame({"size": [1, 2], "postcode": pd.Categorical([10, 20])})
    words = pl.DataFrame({"size": [1, 2], "kind": pl.Series(["a", "b"], dtype=pl.Categorical)})
    for table in (frame, pa.table(frame), dict(frame.items()), words):
        assert inputs.categorical_columns(table) == {1}


def test_a_loss_in_a_frame_is_keyed_by_rows():
    columns = {"b": [5, 0], "a": [0, 1]}
    rows = [{"a": 0, "b": 5}, {"a": 1, "b": 0}]
    assert inputs.keyed_rows(pl.DataFrame(columns)) == inputs.keyed_rows(pa.table(columns)) == rows
    assert inputs.keyed_rows(pd.DataFrame(columns, ["a", "b"])) == dict(zip("ab", rows))
    with pytest.raises(br.BayesRefError, match="'a' occurs twice"):
        br.Categorical(pd.Series([0.5, 0.5, 0.5], ["a", "b", "a"]))


def test_records_and_series_with_other_names_are_refused():
    records, model = np.rec.fromrecords(X.tolist()), br.fit_lda(FRAME, Y % 2)
    of_series = br.fit_lda([row for _, row in FRAME.iterrows()], Y)
    other = FRAME.add_prefix("mean ")
    for route, given in [
        (model.predict, records),
        (model.posterior, records[0]),
        (br.fit_lda(records, Y).predict, FRAME),
        (of_series.predict, other),
        (br.hyperplane(model), other.iloc[0]),
        (br.linear_discriminants(model)[0], other.iloc[0]),
    ]:
        with pytest.raises(br.BayesRefError, match="exactly one column named"):
            route(given)


@pytest.mark.parametrize("name", [None, "id"])
def test_the_index_that_arrow_keeps_is_no_feature(name):
    frame = FRAME.iloc[SHUFFLED].rename_axis(name)
    table = pa.Table.from_pandas(frame)
    assert table.num_columns == frame.shape[1] + 1
    for held in (table, table.to_batches()[0], *([] if name else [pl.from_arrow(table)])):
        assert br.fit_lda(held, Y) == br.fit_lda(frame, Y)


@pytest.mark.parametrize("hold", [pd.Series, pd.Categorical, pa.array])
def test_a_lone_column_keeps_its_declared_categories(hold):
    codes, y = pd.Series([1, 2, 1, 1, 3, 3, 2, 3], dtype="category"), list("aaaabbbb")
    expected = br.fit_categorical_nb(codes.tolist(), y)
    statistics = br.SufficientStatistics("naive-bayes")
    statistics.update(hold(codes), y)
    assert br.fit_naive_bayes(hold(codes), y) == statistics.fit() == expected
    folded = br.cross_validate(br.fit_naive_bayes, hold(codes), y, folds=2)
    assert folded == br.cross_validate(br.fit_categorical_nb, codes.tolist(), y, folds=2)


@pytest.mark.parametrize("hold", [np.array, pd.Series, tensor])
def test_a_generator_may_refill_one_array(hold):
    def refilled():
        row = hold(X[0].tolist())
        for x in X:
            row[:] = hold(x.tolist())
            yield row

    assert br.fit_lda(refilled(), Y) == br.fit_lda([hold(x.tolist()).tolist() for x in X], Y)


def test_declared_categories_follow_their_names_into_statistics():
    frame = pd.DataFrame({"id": pd.Categorical(Y), "code": pd.Categorical(Y), "size": X[:, 0]})
    statistics = br.SufficientStatistics("naive-bayes", feature_names=["size", "code"])
    statistics.update(frame, Y % 2)
    assert statistics.fit().feature_kinds == ("number", "category")
