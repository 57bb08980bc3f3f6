"""Objects in scikit-learn's shape, with state that they should not keep."""

import math

import pytest

import bayes_ref as br
from bayes_ref import oracle
from tests.oracle import naive, quick


class Sound:
    def fit(self, X, y):
        self.X, self.y = list(X), list(y)
        return self

    def partial_fit(self, X, y, classes):
        assert set(y) <= set(classes)
        return Sound.fit(self, [*getattr(self, "X", []), *X], [*getattr(self, "y", []), *y])

    def predict_proba(self, queries):
        return naive.right(self.X, self.y, queries)


class FitAccumulates(Sound):
    def fit(self, X, y):
        return self.partial_fit(X, y, y)


class CachesItsFit(Sound):
    """Only ``fit`` clears the cache."""

    def fit(self, X, y):
        vars(self).pop("fitted", None)
        return super().fit(X, y)

    def predict_proba(self, queries):
        X, y = vars(self).get("fitted", (self.X, self.y))
        answer = naive.right(X, y, queries)
        self.fitted = X, y
        return answer


def caching(key):
    class CachesAnswers(Sound):
        def predict_proba(self, queries):
            answers = vars(self).setdefault("answers", {})
            own = key(queries), str(self.y)
            return answers.setdefault(own, super().predict_proba(queries))

    return CachesAnswers


class SharesABuffer(Sound):
    def predict_proba(self, queries):
        buffer = vars(self).setdefault("buffer", [])
        buffer[:] = super().predict_proba(queries)
        return buffer


class SharesItsClass(Sound):
    def fit(self, X, y):
        return Sound.fit(type(self), X, y)


def check(make, *families, **settings):
    return oracle.check_estimator(
        "gaussian-nb", make, allow=quick.only(*families), large=False, **settings
    )


def test_a_sound_estimator_needs_no_glue():
    report = check(Sound, "shapes", "batches", "weights")
    assert report.verdict == "agrees" and set(report.not_run) >= {"weights"}
    assert {
        "batches/1",
        "labels/as-text-in-batches",
        "reuse/between-batches",
        "reuse/fitted-twice",
    } <= set(report.passed)


@pytest.mark.parametrize(
    ("make", "case"),
    [
        (FitAccumulates, "fitted-twice"),
        (CachesItsFit, "between-batches"),
        (SharesABuffer, "earlier-output"),
        (SharesItsClass, "second-object"),
    ],
)
def test_kept_state_fails_and_the_code_repeats_it(make, case):
    report = check(make, "shapes")
    assert (report.verdict, report.failed[0]) == ("wrong", f"reuse/{case}")
    finding = report.findings[0]
    assert "passes on a new object that is fitted once" in finding.message
    names = {make.__name__: make}
    exec(finding.code, names)
    assert names["result"] == finding.actual


def test_weights_and_labels_are_used_where_they_exist():
    class Labels(Sound):
        def fit(self, X, y, sample_weight=None):
            return super().fit(X, y)

        def predict(self, queries):
            return [sorted(set(self.y))[row.index(max(row))] for row in self.predict_proba(queries)]

    (finding,) = check(Labels, "weights").findings
    assert finding.explanation == "the weights are ignored"
    assert check(Labels, "shapes", output="label")


@pytest.mark.parametrize(
    ("subject", "make", "settings", "words"),
    [
        ("mean", Sound, {}, "no classifier"),
        ("qda", Sound(), {}, "give the class"),
        ("qda", dict, {}, "needs the methods"),
        ("qda", Sound, {"output": "label"}, "fit and predict"),
        ("qda", Sound, {"arrays": list}, "like numpy.array"),
    ],
)
def test_what_is_no_estimator_is_an_error(subject, make, settings, words):
    with pytest.raises(br.BayesRefError, match=words):
        oracle.check_estimator(subject, make, **settings)


class Weighted(Sound):
    """It passes the rows and their weights to the library's own fit."""

    def fit(self, X, y, sample_weight=None):
        self.X, self.y, self.weights = [], [], []
        return Weighted.partial_fit(self, X, y, y, sample_weight)

    def partial_fit(self, X, y, classes, sample_weight=None):
        self.weights = [*getattr(self, "weights", []), *(sample_weight or [1] * len(y))]
        return super().partial_fit(X, y, classes)

    def predict_proba(self, queries):
        return br.fit_gaussian_nb(self.X, self.y, weights=self.weights).predict_proba(queries)


class UnweightedBatches(Weighted):
    def partial_fit(self, X, y, classes, sample_weight=None):
        return super().partial_fit(X, y, classes)


class KeepsItsWeights(Weighted):
    def fit(self, X, y, sample_weight=None):
        self.last = sample_weight or getattr(self, "last", None)
        return super().fit(X, y, self.last)


class KeepsItsClasses(Weighted):
    def fit(self, X, y, sample_weight=None):
        vars(self).setdefault("count", len(set(y)))
        return super().fit(X, y, sample_weight)

    def predict_proba(self, queries):
        return [row[: vars(self).get("count")] for row in super().predict_proba(queries)]


@pytest.mark.parametrize(
    ("make", "failed"),
    [
        (Weighted, ()),
        (KeepsItsWeights, ("reuse/fitted-twice",)),
        (KeepsItsClasses, ("reuse/fitted-twice",)),
    ],
)
def test_weights_and_classes_belong_to_one_fit(make, failed):
    assert check(make, "shapes").failed == failed


@pytest.mark.parametrize(("priors", "score"), [([0, 1], math.inf), ([1, 0], -math.inf)])
def test_one_score_is_infinite_where_a_class_is_ruled_out(priors, score):
    data = [[0.0], [1.0], [3.0], [2.0], [5.0]], [0, 0, 0, 1, 1], [[1.5], [4.0]]
    terms = {"output": "scores", "priors": priors}
    assert oracle.compare("gaussian-nb", lambda *_: [score] * 2, *data, **terms)
    assert not oracle.compare("gaussian-nb", lambda *_: [-score] * 2, *data, **terms)


@pytest.mark.parametrize(("sign", "verdict"), [(1, "agrees"), (-1, "wrong")])
def test_two_classes_may_have_one_score(sign, verdict):
    def scores(X, y, queries):
        return [sign * math.log(q / p) for p, q in naive.right(X, y, queries)]

    data = [[0.0], [1.0], [3.0], [2.0], [5.0]], [0, 0, 0, 1, 1], [[1.5], [4.0], [0.5]]
    assert oracle.compare("gaussian-nb", scores, *data, output="scores").verdict == verdict


@pytest.mark.parametrize("key", [id, lambda queries: str([len(queries), queries[0], queries[-1]])])
def test_answers_that_are_kept_under_a_poor_key_fail(key):
    assert "repeats/queries-changed" in check(caching(key), "repeats").failed


def test_weights_must_count_in_batches_too():
    assert check(Weighted, "weights", "batches")
    assert not check(UnweightedBatches, "weights", "batches")
    assert check(UnweightedBatches, "weights") and check(UnweightedBatches, "batches")


class Complete(Sound):
    def __init__(self, ddof=0, verbose=False):
        self.ddof = ddof

    def predict_proba(self, queries):
        return naive.naive_bayes(self.X, self.y, queries, ddof=self.ddof)

    def predict_log_proba(self, queries):
        return [list(map(math.log, row)) for row in self.predict_proba(queries)]

    def predict(self, queries):
        return [sorted(set(self.y))[row.index(max(row))] for row in self.predict_proba(queries)]


def broken(**methods):
    return type("Broken", (Complete,), methods)


def codes(self, queries):
    return [row.index(max(row)) for row in self.predict_proba(queries)]


def forgets_the_fit(self, X, y, classes):
    if not vars(self).setdefault("streams", False):
        self.X, self.y, self.streams = [], [], True
    return Sound.partial_fit(self, X, y, classes)


@pytest.mark.parametrize(
    ("make", "family", "words"),
    [
        (
            broken(predict=lambda self, queries: 1 / 0),
            "shapes",
            "predict: raised ZeroDivisionError",
        ),
        (broken(predict_log_proba=Complete.predict_proba), "shapes", "predict_log_proba: result"),
        (broken(predict=codes), "labels", "predict: returned 0, which is none of the labels"),
        (broken(partial_fit=forgets_the_fit), "reuse", "passes on a new object"),
        (broken(__init__=lambda self, ddof=0: Complete.__init__(self)), "ddof", "result"),
    ],
)
def test_all_that_a_class_offers_is_tried(make, family, words):
    report = check(make, "shapes", "ddof")
    assert (report.verdict, report.findings[0].family) == ("wrong", family)
    assert words in report.findings[0].message


def test_what_is_left_untried_is_listed():
    report = check(Complete, "shapes", "ddof", "close-call")
    assert (
        report and "no such option" in report.not_run["verbose="] and "ddof" not in report.not_run
    )
    assert {"predict", "predict_log_proba"} <= set(
        check(Complete, "shapes", output="proba").not_run
    )
