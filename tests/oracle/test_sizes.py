"""The bugs that speed brings, on the cheapest subjects. The sweeps plant many more."""

import math

import pytest

import bayes_ref as br
from bayes_ref import oracle
from tests.oracle import naive, quick
from tests.oracle.library import float_path


@pytest.mark.parametrize("tile", [7, 48, 64, 130, 511, 512])
def test_a_dropped_tail_is_found_at_its_least_size(tile):
    def distance(a, b):
        end = len(a) - len(a) % tile or len(a)
        return math.dist(a[:end], b[:end])

    report = oracle.check("minkowski", distance)
    finding = next(finding for finding in report.findings if finding.family == "many-columns")
    assert (report.verdict, finding.least_size) == ("wrong", tile + 1)
    assert f"passes with {tile} columns, fails with {tile + 1}" in str(report)
    assert not any("leave the range" in finding.hint for finding in report.findings)


def test_another_algorithm_above_a_size_is_found_at_that_size():
    def distance(a, b):
        expanded = sum(u * u for u in a) - 2 * sum(map(float.__mul__, a, b)) + sum(v * v for v in b)
        return abs(expanded) ** 0.5 if len(a) > 100 else math.dist(a, b)

    (finding,) = quick.check("minkowski", distance, "shapes", "large-offset").findings
    assert finding.message.endswith("passes with 100 columns, fails with 101")
    assert "far from zero" in finding.hint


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


def without_full_last_tile(items, tile):
    return items[:-tile] if len(items) % tile == 0 and len(items) > tile else items


@pytest.mark.parametrize("tile", [24, 128, 2048])
@pytest.mark.slow
def test_a_full_last_tile_of_rows_is_missed_only_by_prime_sizes(tile):
    def mean(X):
        return naive.mean(without_full_last_tile(X, tile))

    report = quick.check("mean", mean, "many-rows", "round-sizes")
    assert report.failed == tuple(f"round-sizes/{N}-rows" for N in (12288, 256) if N % tile == 0)


@pytest.mark.slow
def test_a_full_last_batch_of_queries():
    def mine(X, y, queries):
        answers = naive.right(X, y, without_full_last_tile(queries, 512))
        return answers + answers[: len(queries) - len(answers)]

    case = quick.cases("gaussian-nb", "round-sizes")[-1]
    assert oracle.check(case, mine).findings[0].least_size == 1024


@pytest.mark.parametrize("width", [8, 16, 32, 64])
def test_a_path_for_one_width(width):
    def distance(a, b):
        return math.dist(a[:-1], b[:-1]) if len(a) == width else math.dist(a, b)

    (finding,) = oracle.check("minkowski", distance).findings
    assert (finding.family, finding.least_size) == ("round-sizes", width)


@pytest.mark.slow
def test_a_product_of_counts_beyond_32_bits():
    def mean(X, batches):
        n, mu = batches[0], naive.mean(X[: batches[0]])
        if m := len(X) - n:
            share = (n * m % 2**32) / n / (n + m)
            mu = [a + share * (b - a) for a, b in zip(mu, naive.mean(X[n:]))]
        return mu

    report = quick.check("mean", mean, "batches", "huge", known="huge")
    assert (report.failed, report.known) == ((), ("huge/in-batches",))


def test_a_size_is_no_cause_where_the_error_only_grows_with_it():
    def distance(a, b):
        return math.dist(a, b) * (1 + 2e-16 * len(a) ** 2)

    (finding,) = quick.check("minkowski", distance, "many-columns").findings
    assert (finding.least_size, finding.hint) == (0, "") and "passes" not in finding.message


@pytest.mark.parametrize(
    ("subject", "family", "slip"),
    [
        ("gaussian-nb", "empty-batch", lambda X, y, Q: (X, y, [Q[0], *Q[1:]])),
        ("multinomial-nb", "fractional-counts", lambda X, y, Q: ([map(int, x) for x in X], y, Q)),
        ("lda", "one-row-class", lambda X, y, Q: (X, y, Q[: len(Q) // (y.count(1) > 1)])),
    ],
)
def test_edges_are_hard_families(subject, family, slip):
    right = float_path(subject)
    assert quick.check(subject, right, family)
    report = quick.check(subject, lambda *data: right(*slip(*data)), "unbalanced", family)
    assert (report.verdict, report.findings[0].family) == ("fragile", family)
