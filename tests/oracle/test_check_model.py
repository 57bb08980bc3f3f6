"""Inference alone, against a model that is already fitted."""

import array
import math

import pytest

import bayes_ref as br
from bayes_ref import oracle

X, y = [[0.0], [1.0], [2.0], [4.0], [5.0], [6.0]], list("aaabbb")
LDA = br.fit_lda(X, y)
ROWS = [[0.1, 1.0], [1.2, 2.5], [2.0, 2.1], [0.7, 0.2], [3.0, 2.9], [2.2, 3.6], [3.9, 3.1]] * 2
LABELS = [7, 7, 7, 7, 3, 3, 3, 7, 7, 3, 7, 3, 3, 3]
BUT_CLOSE_CALLS = ["typical", "repeats", "many-queries", "far-query"]


def logistic(queries, slope=6):
    """The model's log odds are (5 − 1)/(2/3) × (x − 3)."""
    return [
        [1 / (1 + math.exp(min(700, s * (x - 3)))) for s in (slope, -slope)] for (x,) in queries
    ]


def threshold(at):
    return lambda queries: ["b" if x > at else "a" for (x,) in queries]


def test_a_graph_in_float32_agrees_and_one_with_squared_odds_is_explained():
    def single(queries):
        return [array.array("f", row) for row in logistic(queries)]

    report = oracle.check_model(br.loads(br.dumps(LDA)), single, dtype="float32")
    assert report
    assert {"many-queries/1031-queries", "close-call/each-boundary"} <= set(report.passed)
    finding = oracle.check_model(LDA, lambda Q: logistic(Q, 12), allow=BUT_CLOSE_CALLS).findings[0]
    assert "odds are squared" in finding.explanation
    assert (list(finding.inputs), len(finding.inputs["queries"])) == (["queries"], 1)


def test_labels_are_the_models_own_and_honour_its_loss():
    model = LDA.with_loss([[0, 1], [5, 0]])
    right = 3 - math.log(5) / 6
    assert oracle.check_model(model, threshold(right), output="label")
    allow = BUT_CLOSE_CALLS
    ignored = oracle.check_model(model, threshold(3), output="label", allow=allow)
    assert ignored.findings[0].explanation == "the loss is ignored"
    assert "is 'a', not 'b'" in ignored.findings[0].message
    assert oracle.check_model(LDA, threshold(3), allow=allow).conventions == {"output": "label"}


def test_a_rejection_is_a_decision():
    def mine(queries):
        return ["reject" if abs(6 * (x - 3)) < math.log(4) else "ab"[x > 3] for (x,) in queries]

    model = LDA.with_loss(br.reject_loss(["a", "b"], 0.2))
    assert oracle.check_model(model, mine, output="label")
    assert not oracle.check_model(model, threshold(3), output="label", allow=BUT_CLOSE_CALLS)


def test_a_bug_between_batches_shrinks_to_the_least_batch():
    def mine(queries):
        return logistic([queries[i % 48] for i in range(len(queries))])

    allow = ["typical", "close-call", "far-query"]
    (finding,) = oracle.check_model(LDA, mine, allow=allow).findings
    assert finding.message.endswith("passes with 48 queries, fails with 49")


def test_losing_only_tiny_probabilities_is_fragile():
    report = oracle.check_model(LDA, lambda Q: [[1 - p, p] for _, p in logistic(Q)])
    assert report.verdict == "fragile"


@pytest.mark.parametrize(
    "fit",
    [
        lambda: br.fit_knn(ROWS, LABELS, k=3),
        lambda: br.fit_histogram(ROWS, LABELS, width=2),
        lambda: br.fit_qda([[*row, 5] for row in ROWS], LABELS, regularization=0.01),
        lambda: br.fit_multinomial_nb([[round(a), round(b), 1] for a, b in ROWS], LABELS),
        lambda: br.fit_naive_bayes([[a, "nan" if b > 2.3 else "low"] for a, b in ROWS], LABELS),
    ],
)
def test_each_kind_of_model_agrees_with_itself_and_not_with_other_priors(fit):
    model, allow = fit(), ["many-queries", "repeats", "far-query"]
    assert oracle.check_model(model, model.predict, output="label", allow=allow)
    other = model.with_priors([0.1, 0.9])
    assert not oracle.check_model(model, other.predict, output="label", allow=allow)


def test_missing_values_are_given_only_on_request():
    model = br.fit_gaussian_nb(ROWS, LABELS)

    def zero_filled(queries):
        return model.predict_proba([[v or 0 for v in x] for x in queries])

    assert "missing" in oracle.check_model(model, zero_filled).not_run
    (finding,) = oracle.check_model(model, zero_filled, missing=True).findings
    assert (finding.family, finding.explanation) == ("missing", "missing values are read as zero")


def test_densities_that_cannot_be_sampled_need_queries():
    class Laplace:
        def __init__(self, centre):
            self.centre = centre

        def log_pdf(self, x):
            return -abs(x - self.centre) - math.log(2)

    model = br.BayesClassifier("equal", {"a": Laplace(1), "b": Laplace(5)})
    with pytest.raises(br.BayesRefError, match="queries="):
        oracle.check_model(model, threshold(3), output="label")
    assert oracle.check_model(model, threshold(3), output="label", queries=[0.5, 5.5])
    assert not oracle.check_model(
        model, threshold(3.0001), output="label", queries=[0.5, 5.5], allow=BUT_CLOSE_CALLS
    )
    with pytest.raises(br.BayesRefError, match="expected a BayesClassifier"):
        oracle.check_model("qda", logistic)


def test_the_printed_call_keeps_the_queries():
    model, queries = br.fit_lda([0, 1, 2, 4, 5, 6], list("aaabbb")), [[1.5], [3.25], [4.5]]
    report = oracle.check_model(model, model.predict_log_proba, queries=queries)
    names = {"oracle": oracle, "model": model, "queries": queries}
    names["predict_log_proba"] = lambda X: seen.extend(X) or model.predict_log_proba(X)
    seen = []
    assert eval(report.call, names) and seen[:3] == queries
