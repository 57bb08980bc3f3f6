import math
import pickle
from collections import Counter
from functools import partial
from random import Random

import pytest

import bayes_ref as br
from bayes_ref.fits.scoring import stratified_folds

# Variance 2/3 about 1 and 5, and priors of 1/3 and 2/3: the log odds of a are 18 - 6x - ln 2.
MODEL = br.fit_lda([0, 1, 2, 4, 5, 6], list("aaabbb"), priors=[1 / 3, 2 / 3])


def problem(seed):
    rng = Random(seed)
    y = rng.choices("abc", [3, 2, 1], k=40) + list("abc") * 4
    shifts = [rng.gauss("abc".index(label), 1) for label in y]
    return [[u, u + rng.gauss(0, 0.5)] for u in shifts], y


def test_by_hand():
    found = br.score(MODEL, [2, 2.5, 3, 3.5], list("abab"))
    assert (found.errors, found.tested, found.error_rate, found.mean_loss) == (2, 4, 0.5, 0.5)
    assert found.confusion == {"a": {"a": 1, "b": 1}, "b": {"a": 1, "b": 1}}
    odds_against = [2 * math.exp(-6), math.exp(3) / 2, 2, math.exp(-3) / 2]
    assert found.log_loss == pytest.approx(sum(map(math.log1p, odds_against)) / 4, rel=1e-12)
    assert pickle.loads(pickle.dumps(found)) == found


def test_the_rows_of_the_confusion_and_of_the_loss_are_the_truth():
    loss = {"a": {"a": 0, "b": 2, "ask": 0.25}, "b": {"a": 50, "b": 0, "ask": 0.25}}
    found = br.score(MODEL.with_loss(loss), [0, 6, 6, 3, 6], list("aaabb"))
    assert found.confusion == {"a": {"a": 1, "b": 2, "ask": 0}, "b": {"a": 0, "b": 1, "ask": 1}}
    assert (found.errors, found.rejected, found.mean_loss) == (2, 1, pytest.approx(4.25 / 5))
    assert "1 rejected, mean loss 0.85" in str(found)


def test_impossible_points_and_unknown_classes_are_errors():
    model = br.BayesClassifier([0.4, 0.6], {"a": br.Uniform(0, 1), "b": br.Uniform(2, 3)})
    found = br.score(model, [[0.5], [9.0], [2.5]], ["a", "b", "z"])
    assert (found.errors, found.impossible, found.log_loss) == (2, 1, math.inf)
    assert found.confusion["b"][None] == found.confusion["z"]["b"] == 1


def test_labels_stay_text_in_a_notebook_and_on_a_terminal():
    labels = ["<b>&", "\x1b[2J"]
    found = br.score(br.fit_knn([0, 1], labels, k=1), [0, 1], labels)
    assert "<th>&lt;b&gt;&amp;</th><td>0</td><td>1</td>" in found._repr_html_()
    assert found._repr_html_().startswith('<div class="tex2jax_ignore mathjax_ignore">')
    assert "<b>" not in found._repr_html_() and "\x1b" not in str(found)
    assert repr(found) == "<Score: 0 of 2 wrong (0.0%), log loss 0>"


def test_precise_scores_keep_their_digits():
    with br.precise():
        found = br.score(br.fit_lda([0, 1, 2, 4, 5, 6], list("aaabbb")), [3], ["b"])
        assert abs(found.log_loss * 10**30 - 693147180559945309417232121458) < 1  # ln 2
        assert "log loss 0.6931" in str(found)


def test_folds_are_stratified_and_seeded():
    labels = ["a"] * 20 + ["b"] * 10 + ["c"] * 3
    folds = stratified_folds(labels, 5, seed=1)
    counts = Counter(zip(labels, folds))
    assert [(counts["a", k], counts["b", k]) for k in range(5)] == [(4, 2)] * 5
    assert len(set(folds[30:])) == 3
    assert folds == stratified_folds(labels, 5, seed=1) != stratified_folds(labels, 5, seed=2)


@pytest.mark.parametrize("seed", range(3))
def test_more_folds_than_rows_leave_one_out(seed):
    X, y = problem(seed)
    others = [[k for k in range(len(X)) if k != i] for i in range(len(X))]
    nearest = [min(ks, key=lambda k: math.dist(x, X[k])) for x, ks in zip(X, others)]
    found = br.cross_validate(partial(br.fit_knn, k=1), X, y, folds=1000, seed=seed)
    assert [(o.truth, o.decision) for o in found.outcomes] == [*zip(y, (y[k] for k in nearest))]


def test_named_folds_add_up():
    X, y = problem(0)
    found = br.cross_validate(br.fit_qda, X, y, folds=["even", "odd"] * 26)
    halves = [br.score(br.fit_qda(X[k::2], y[k::2]), X[1 - k :: 2], y[1 - k :: 2]) for k in (0, 1)]
    assert found.errors == sum(half.errors for half in halves) > 0
    assert found.log_loss == pytest.approx(sum(half.log_loss for half in halves) / 2)


def test_every_kind_of_table_gives_the_same_score():
    X, y = problem(1)
    expected = br.cross_validate(br.fit_lda, X, y, folds=3)
    columns = dict(zip("uv", zip(*X)))
    for table in iter(X), columns, [{"u": u, "v": v} for u, v in X]:
        assert br.cross_validate(br.fit_lda, table, iter(y), folds=3) == expected
    model = br.fit_lda(columns, y)
    assert br.score(model, dict(reversed(columns.items())), y) == br.score(model, X, y)


@pytest.mark.parametrize("first", [0, 1])
def test_an_error_names_its_row_in_the_whole_table(first):
    X, y = problem(2)
    X[21][1] = "?"
    with pytest.raises(br.BayesRefError, match="row 21, column 1"):
        br.cross_validate(br.fit_lda, X, y, folds=[first, 1 - first] * 26)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: br.score(MODEL, [], []), "no rows"),
        (lambda: br.score(MODEL, [1, 2], ["a"]), "1 labels for 2 rows"),
        (lambda: br.score(MODEL, [1, 2], [0, 1]), "convert them"),
        (lambda: br.cross_validate(MODEL, [1, 2], [0, 1]), "function of"),
        (lambda: br.cross_validate(lambda X, y: None, [1, 2], [0, 1]), "must return"),
        (lambda: br.cross_validate(br.fit_lda, [1, 2], [0, 1], folds=1), "at least 2"),
        (lambda: br.cross_validate(br.fit_lda, [1, 2], [0, 1], folds=[3, 3]), "one fold"),
        (lambda: br.cross_validate(br.fit_lda, [1, 2], [0, 1], folds=[3]), "1 folds for 2"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(br.BayesRefError, match=message):
        call()


def test_actions_have_a_loss_and_no_errors():
    loss = {"a": {"go": 0, "stop": 1}, "b": {"go": 4, "stop": 0.5}}
    X, y = [0, 1, 2, 4, 5, 6, 1], list("aaabbbb")
    found = br.score(MODEL.with_loss(loss), X, y)
    assert found.confusion == {"a": {"go": 3, "stop": 0}, "b": {"go": 1, "stop": 3}}
    assert str(found).startswith(f"7 tested, mean loss {5.5 / 7:.4g}, log loss")
    assert br.cross_validate(lambda X, y: MODEL.with_loss(loss), X, y) == found


PRIORS, COSTS = [0.5, 0.25, 0.25], [[0, 1, 9], [2, 0, 9], [7, 3, 0]]
BY_LABEL = dict(zip("abc", PRIORS)), {k: dict(zip("abc", row)) for k, row in zip("abc", COSTS)}


@pytest.mark.parametrize(("priors", "loss"), [BY_LABEL, (PRIORS, COSTS)])
def test_priors_and_a_loss_may_cover_a_class_that_a_fold_lacks(priors, loss):
    rows, y, models = [0, 1, 2, 10, 11, 12, 30], list("aaabbbc"), []

    def by_keyword(X, y):
        models.append(br.fit_lda(X, y, priors=priors, loss=loss))
        return models[-1]

    for fit in (by_keyword, lambda X, y: br.fit_lda(X, y).with_loss(loss).with_priors(priors)):
        found = br.cross_validate(fit, rows, y, folds=range(7))
        assert (found.errors, found.rejected, found.confusion["c"]["b"]) == (1, 0, 1)
        assert found.mean_loss == pytest.approx(3 / 7)
    assert models[-1].priors == pytest.approx({"a": 2 / 3, "b": 1 / 3})
    with pytest.raises(br.BayesRefError, match="the priors must"):
        by_keyword(rows[:6], y[:6])
