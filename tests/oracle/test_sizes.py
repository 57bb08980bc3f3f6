"""The bugs that speed brings, on the cheapest subjects. The sweeps plant many more."""

import math

import pytest

import bayes_ref as br
from bayes_ref import oracle
from tests.oracle import naive, quick


@pytest.mark.parametrize("tile", [4, 7, 48, 64, 130, 511, 512])
def test_a_dropped_tail_is_found_at_its_least_size(tile):
    def distance(a, b):
        end = len(a) - len(a) % tile or len(a)
        return math.dist(a[:end], b[:end])

    report = oracle.check("minkowski", distance)
    finding = next(finding for finding in report.findings if finding.family == "many-columns")
    assert (report.verdict, finding.least_size) == ("wrong", tile + 1)
    assert f"passes with {tile} columns, fails with {tile + 1}" in str(report)
    assert "last partial lane" in finding.hint
    assert not any("range of floats" in finding.hint for finding in report.findings)


def test_another_algorithm_above_a_size_gets_its_own_hint():
    def distance(a, b):
        expanded = sum(u * u for u in a) - 2 * sum(map(float.__mul__, a, b)) + sum(v * v for v in b)
        return abs(expanded) ** 0.5 if len(a) > 100 else math.dist(a, b)

    (finding,) = quick.check("minkowski", distance, "shapes", "large-offset").findings
    assert finding.message.endswith("passes with 100 columns, fails with 101")
    assert "another algorithm" in finding.hint


def test_state_between_calls_is_named():
    kept = []

    def mean(X):
        kept.extend(row for row in X if len(row) == 3)
        return naive.mean([*kept, *kept[:1] * (len(kept) > len(X))])

    (finding,) = quick.check("mean", mean, "repeats").findings
    assert "the same call again gives another result" in finding.message


def test_dependence_on_the_other_queries_is_named():
    def mine(X, y, queries):
        return naive.right(X, y, sorted(queries))

    (finding,) = quick.check("gaussian-nb", mine, "unbalanced").findings
    assert finding.message.endswith("passes with one query at a time")
    assert len(finding.inputs["queries"]) == 2


def test_batches_add_up_to_the_rows_and_must_give_the_answer_of_one():
    def streamed(X, batches, by_size=True):
        assert sum(batches) == len(X)
        mu, seen = [0] * len(X[0]), 0
        for i, n in enumerate(batches):
            part = n / (seen + n) if by_size else 1 / (i + 1)
            mu = [a + part * (b - a) for a, b in zip(mu, naive.mean(X[seen : seen + n]))]
            seen += n
        return mu

    assert quick.check("mean", streamed, "shapes", "batches")
    report = quick.check(
        "mean", lambda X, batches: streamed(X, batches, False), "shapes", "batches"
    )
    assert [(f.family, len(f.inputs["X"])) for f in report.findings] == [("batches", 3)]
    with pytest.raises(br.BayesRefError, match="add up to 3"):
        oracle.compare("mean", streamed, [1, 2, 4], batches=[1, 1])


def test_missing_values_go_to_a_candidate_that_says_it_takes_them():
    def zero_filled(X, y, queries):
        X, queries = ([[v or 0 for v in row] for row in rows] for rows in (X, queries))
        return naive.right(X, y, queries)

    assert "missing" in quick.check("gaussian-nb", zero_filled, "missing").not_run
    (finding,) = quick.check("gaussian-nb", zero_filled, "missing", missing=True).findings
    assert finding.explanation == "missing values are read as zero"


def test_labels_alone_show_the_smoothing_of_a_discrete_model():
    def mine(X, y, queries):
        return br.fit_bernoulli_nb(X, y, smoothing=0.001).predict(queries)

    assert not quick.check("bernoulli-nb", mine, "close-call", output="label")


def test_scores_may_differ_by_a_constant_in_each_row():
    A, labels, queries = [0.0, 1.0, 2.0, 4.0, 5.0, 6.0], [0, 0, 0, 1, 1, 1], [2.5, 4.0]
    for scores, verdict in ([[10, 7], [-8, -2]], "agrees"), ([[10, 7], [-8, -3]], "wrong"):
        report = oracle.compare("lda", lambda *_, g=scores: g, A, labels, queries, output="scores")
        assert report.verdict == verdict
