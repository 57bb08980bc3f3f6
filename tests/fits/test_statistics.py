"""Sufficient statistics are exact, and give the model that a fit on the rows gives."""

import copy
import math
import pickle
import random
from decimal import Decimal
from fractions import Fraction
from functools import reduce

import pytest
from pytest import approx

import bayes_ref as br
from bayes_ref.fits import accumulator
from bayes_ref.fits.names import MODELS
from bayes_ref.fits.statistics import LAYOUTS
from tests.problems import carried_error, flat, labelled


def statistics_of(name, X, y, weights=None, **settings):
    statistics = br.SufficientStatistics(name, **settings)
    statistics.update(iter(X), iter(y), weights=weights and iter(weights))
    return statistics


def awkward(name, rng):
    """Return rows, labels and weights, with an offset of 1e12 and a column of 1e-200 and 1e200."""
    X, y = labelled(rng.randrange(1000), MODELS[name].columns)
    if MODELS[name].columns == "numbers":
        huge = 1e200 if name in ("qda", "lda") else 1e100  # the others hold a variance
        X = [[u + 1e12, v * (huge if k % 2 else 1e-200)] for k, (u, v) in enumerate(X)]
    if MODELS[name].skips_missing:
        X = [[None if rng.random() < 0.1 else v for v in row] for row in X]
    if rng.random() < 0.5:  # as mappings, with their keys in any order and absent where they may be
        pairs = [rng.sample(list(zip("vu", row)), 2) for row in X]
        X = [{k: v for k, v in row if v is not None or rng.random() < 0.5} for row in pairs]
    return X, y, [rng.choice([1, 1, 3, 0.1, 1e-3, 0]) for _ in y]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", LAYOUTS)
def test_any_order_and_any_split_give_the_same_bits(name, seed, monkeypatch):
    rng = random.Random(f"{name} {seed}")
    rows = list(zip(*awkward(name, rng)))
    whole = statistics_of(name, *zip(*rows))
    monkeypatch.setattr(accumulator, "BLOCK", 5)
    for _ in range(3):
        rng.shuffle(rows)
        parts = [br.SufficientStatistics(name) for _ in range(rng.randint(2, 9))]
        for x, label, w in rows:
            rng.choice(parts).add(x, label, weight=w)
        parts = [rng.choice([br.loads(br.dumps(p)), pickle.loads(pickle.dumps(p))]) for p in parts]
        for merged in (sum(parts), reduce(lambda a, b: b + a, parts)):
            assert merged == whole
            assert br.dumps(merged) == br.dumps(whole)
            assert br.dumps(merged.fit()) == br.dumps(whole.fit())
    assert statistics_of(name, *zip(*rows, (rows[0][0], rows[0][1], 1e-300))) != whole


OPTIONS = [{}, {"ddof": 1, "regularization": 0.01, "smoothing": 0.5, "metric": "mahalanobis"}]


@pytest.mark.parametrize("options", OPTIONS, ids=["defaults", "options"])
@pytest.mark.parametrize("name", LAYOUTS)
def test_the_model_is_that_of_the_rows(name, options):
    fit = MODELS[name].fit
    options = {key: value for key, value in options.items() if key in fit.__kwdefaults__}
    X, y = labelled(3, MODELS[name].columns)
    if options.get("regularization"):
        X = [[7.0, *row] for row in X]  # a constant column, to be ignored
    ws = [0.5 + k % 3 for k in range(len(y))]
    statistics = statistics_of(name, X, y, ws)
    for inside, tolerance in ((False, 1e-13), (True, 1e-50)):
        with br.precise(inside):
            ours = flat(statistics.fit(**options).predict_log_proba(X[:8]))
            theirs = flat(fit(X, y, weights=ws, **options).predict_log_proba(X[:8]))
            assert max(abs(a - b) / max(1, abs(b)) for a, b in zip(ours, theirs)) < tolerance


def test_the_moments_are_exact_fractions_rounded_once():
    xs, ws = [1e12 + 0.1, 1e12 + 0.7, 1e12 - 0.3], [0.3, 1e-9, 2]
    N = sum(map(Fraction, ws))
    mu = sum(Fraction(w) * Fraction(x) for w, x in zip(ws, xs)) / N
    variance = sum(Fraction(w) * (Fraction(x) - mu) ** 2 for w, x in zip(ws, xs)) / N
    (found,) = statistics_of("gaussian-nb", xs, "aaa", ws).fit().densities["a"].parts
    assert (found.mean, found.variance) == (float(mu), float(variance))
    with br.precise():
        covariance = statistics_of("qda", xs, "aaa", ws).fit().densities["a"].covariance
    assert carried_error(covariance[0][0], variance) < 1e-60


def test_singular_sums_are_refused_or_regularized_as_rows_are():
    X, y = [[0, 0, 7], [1, 2, 7], [2, 4, 7], [5, 1, 1], [6, 0, 2], [8, 3, 0], [9, 9, 9]], "aaabbbb"
    statistics = statistics_of("qda", X, y, feature_names=["u", "v", "w"])
    with pytest.raises(br.SingularCovarianceError, match="class 'a', column 'v'"):
        statistics.fit()
    ours, theirs = statistics.fit(regularization=1e-6), br.fit_qda(X, list(y), regularization=1e-6)
    assert flat(ours.predict_log_proba(X)) == approx(flat(theirs.predict_log_proba(X)), rel=1e-9)


def test_new_classes_categories_and_columns_come_as_they_will():
    statistics = br.SufficientStatistics("naive-bayes", kinds={"code": "categorical"})
    statistics.add({"sky": "sun"}, "go")
    statistics.add({"sky": "sun", "code": 7}, "go")
    statistics.add({"sky": "rain", "code": 8}, "stay")
    model = statistics.fit()
    assert model.feature_names == ("code", "sky")
    # go: 2/3 × 1/3 × 3/4, and stay: 1/3 × 2/3 × 1/3
    assert model.posterior({"sky": "sun", "code": 8})["go"] == approx(9 / 13)


@pytest.mark.parametrize("name", ["gaussian-nb", "multinomial-nb"])
def test_a_label_is_spelled_as_it_was_first_seen(name):
    statistics = br.SufficientStatistics(name)
    statistics.add([2], 1.0)
    statistics.update([[3]], [1])
    assert repr(statistics.fit().classes) == "(1.0,)"


BAD_ROWS = {
    "qda": [([1.0], "a"), ([1.0, None], "a"), ([1.0, math.inf], "c"), ({"u": 1, "v": 2}, "a")],
    "gaussian-nb": [([1.0, "x"], "c"), ([1.0, 2.0], 1), ([1.0, 2.0], None)],
    "naive-bayes": [([1.0, "x"], "a"), ([1.0, 2.0, 3.0], "a")],
    "multinomial-nb": [([1, -1], "c"), ({"new": 1}, "a"), ([1, "2"], "a"), ([0, ""], "a")],
    "bernoulli-nb": [([1, 2], "c")],
}


@pytest.mark.parametrize("name", BAD_ROWS)
def test_a_bad_row_changes_nothing(name):
    X, y = [[0, 1], [1, 1], [1, 0], [0, 0]], list("aabb")
    statistics = statistics_of(name, X, y)
    before = copy.copy(statistics)
    for x, label in BAD_ROWS[name]:
        with pytest.raises(br.BayesRefError):
            statistics.add(x, label)
        with pytest.raises(br.BayesRefError, match="row 4"):
            statistics.update([*X, x], [*y, label])
    for labels, weights in ((y[:3], None), ([*y, "a"], None), (y, [1] * 3), (y, [1] * 5)):
        with pytest.raises(br.BayesRefError, match="per row"):
            statistics.update(X, labels, weights=weights)
    with pytest.raises(br.BayesRefError, match="at least 0"):
        statistics.add(X[0], "c", weight=-1)
    assert br.dumps(statistics) == br.dumps(before)


def test_words_count_as_columns_while_their_rows_wait():
    statistics = br.SufficientStatistics("multinomial-nb")
    for row in ({"a": 1}, {"b": 1}, {"c": 2}, {"d": 0}, {"e": None}):
        statistics.add(row, "ham")
    assert "5 columns" in repr(pickle.loads(pickle.dumps(statistics)))
    assert (statistics + statistics).fit().feature_names == tuple("abcde")


def test_a_bad_word_leaves_no_other_behind():
    statistics = statistics_of("multinomial-nb", [{"a": 1}], ["ham"])
    with pytest.raises(br.BayesRefError, match="column 'c'"):
        statistics.add({"b": 1, "c": -1}, "spam")
    assert statistics == statistics_of("multinomial-nb", [{"a": 1}], ["ham"])


def test_what_cannot_be_merged_or_fitted_says_why():
    numbers, words = (statistics_of("naive-bayes", [value], ["a"]) for value in (1.5, "x"))
    refusals = {
        "same model": lambda: numbers + br.SufficientStatistics("qda"),
        "mixes numbers and categories": lambda: numbers + words,
        "labels mix": lambda: numbers + statistics_of("naive-bayes", [1.5], [1]),
        "no rows": br.SufficientStatistics("lda").fit,
        "weights is settled": lambda: words.fit(weights=[1]),
        "no option bandwidth": lambda: words.fit(bandwidth=1),
        "must be one of": lambda: br.SufficientStatistics("knn"),
        "names no column": statistics_of("naive-bayes", ["x"], "a", kinds={"u": "gaussian"}).fit,
        "must name its own": lambda: statistics_of("multinomial-nb", [{"u": 1}, [2]], "ab"),
        "kinds numbers": lambda: statistics_of("naive-bayes", [{1: 2}], "a", kinds={1: "gaussian"}),
    }
    for message, call in refusals.items():
        with pytest.raises(br.BayesRefError, match=message):
            call()


def test_memory_does_not_grow_with_the_rows(monkeypatch):
    tracemalloc = pytest.importorskip("tracemalloc", exc_type=ImportError)  # PyPy has none
    monkeypatch.setattr(accumulator, "BLOCK", 100)

    def peak(size):
        rng, statistics = random.Random(0), br.SufficientStatistics("qda")
        tracemalloc.start()
        statistics.update(([rng.random(), rng.random()] for _ in range(size)), [0] * size)
        found = tracemalloc.get_traced_memory()[1] - 8 * size
        tracemalloc.stop()
        return found

    assert peak(3000) < 2 * peak(300)


@pytest.mark.parametrize("names", [None, ["u", "v"]])
def test_columns_that_are_all_bits_have_zero_for_an_absent_key(names):
    rows, kinds = [{"u": 1}, {"u": 0, "v": 1}, {"v": 1}], {"u": "bernoulli", "v": "bernoulli"}
    model = statistics_of("naive-bayes", rows, "aab", kinds=kinds, feature_names=names).fit()
    assert [part.p for p in model.densities.values() for part in p.parts] == [
        0.5,
        0.5,
        1 / 3,
        2 / 3,
    ]
    assert model == br.fit_naive_bayes(
        map(iter, [[1, 0], [0, 1], [0, 1]]), list("aab"), kinds=kinds, feature_names=["u", "v"]
    )


@pytest.mark.parametrize("name", ["qda", "multinomial-nb"])
def test_a_precise_number_too_large_to_sum_changes_nothing(name):
    statistics = statistics_of(name, [1, 2], "aa")
    with br.precise():
        for x, w in ((Decimal("1e20000"), 1), (1, Decimal("1e20000"))):
            with pytest.raises(br.BayesRefError, match="too many digits"):
                statistics.add(x, "b", weight=w)
    assert statistics == statistics_of(name, [1, 2], "aa")
