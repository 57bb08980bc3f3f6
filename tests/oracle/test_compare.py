"""Truth, tolerances, ties and explanations, on data small enough to work by hand."""

import math
from collections import namedtuple

import pytest

import bayes_ref as br
from bayes_ref import oracle
from tests.oracle import naive
from tests.oracle.library import SUBJECTS, float_path

A, LABELS = [[0.0], [1.0], [2.0], [4.0], [5.0], [6.0]], [0, 0, 0, 1, 1, 1]
P0 = 1 / (1 + math.exp(-3))  # at 2.5
X = [[0.1, 1.0], [1.2, 2.5], [2.0, 2.1], [0.7, 0.2], [1.9, 1.1], [3.0, 2.9], [2.2, 3.6]]
X += [[3.9, 3.1], [1.0, 3.0], [0.2, 2.2], [1.5, 4.4], [0.4, 3.9]]
y = [1, 1, 1, 1, 1, 0, 0, 0, 2, 2, 2, 2]
QUERIES = [[1.7, 2.4], [2.1, 3.2]]
BITS = [[int(a > 1), int(b > 2.3)] for a, b in X]


def verdict(subject, answer, *data, **settings):
    return oracle.compare(subject, lambda *_: answer, *data, **settings).verdict


def data_for(subject):
    S = [[2.0, 0.5], [0.5, 1.0]]
    given = {"X": X, "y": y, "queries": QUERIES, "a": X[0], "b": X[1], "beta": 0.25}
    given |= {"proportions": [0.3, 0.7], "means": X[:2], "covariances": [S, S]}
    given |= {"mu_1": X[0], "mu_2": X[1], "Sigma_1": S, "Sigma_2": [[1, 0], [0, 3]]}
    given |= {"likelihoods": [0.5, 0.25], "priors": [0.4, 0.6], "loss": [[0, 1], [3, 0]]}
    given |= {"x": X[2], "mu": X[1], "Sigma": S, "P": 0.3, "gamma": [[0.2, 0.8], [0.9, 0.1]] * 6}
    if subject in ("bernoulli-nb", "categorical-nb", "multinomial-nb"):
        given |= {"X": BITS, "queries": [[0, 1], [1, 1]]}
    return [given[name] for name in SUBJECTS[subject].arguments]


@pytest.mark.parametrize("subject", SUBJECTS)
def test_every_subject_passes_the_library_and_fails_nonsense(subject):
    assert oracle.compare(subject, float_path(subject), *data_for(subject)).verdict == "agrees"
    assert verdict(subject, 7.0, *data_for(subject)) == "wrong"


def test_the_tolerance_is_the_floor_on_plain_data():
    assert verdict("lda", [[P0 + 3e-14, 1 - P0]], A, LABELS, [[2.5]]) == "agrees"
    assert verdict("lda", [[P0 + 3e-12, 1 - P0]], A, LABELS, [[2.5]]) == "wrong"
    assert verdict("lda", [[P0 + 3e-6, 1 - P0]], A, LABELS, [[2.5]], dtype="float32") == "agrees"


def test_the_tolerance_follows_the_sensitivity():
    data = [[x + 1e9] for (x,) in A], LABELS, [[1e9 + 2.5]]  # one ulp is 1.2e-7
    assert verdict("lda", [[P0 + 1e-6, 1 - P0]], *data) == "agrees"
    assert verdict("lda", [[P0 + 1e-3, 1 - P0]], *data) == "fragile"


def test_small_probabilities_are_judged_relatively_down_to_underflow():
    assert verdict("lda", [[math.exp(-42), 1]], A, LABELS, [[10]]) == "agrees"
    assert verdict("lda", [[0, 1]], A, LABELS, [[10]]) == "fragile"
    assert verdict("lda", [[0, 1]], A, LABELS, [[200]]) == "agrees"
    assert verdict("lda", [[-math.inf, 0]], A, LABELS, [[200]], output="log_proba") == "wrong"
    assert verdict("lda", [[-1182, 0]], A, LABELS, [[200]], output="log_proba") == "agrees"


def test_moments_are_judged_against_the_spread():
    assert verdict("mean", [1e-13], [[-1.0], [1.0]]) == "agrees"
    assert verdict("mean", [1e-13], [[-1e-6], [1e-6]]) == "wrong"


def test_data_too_sensitive_to_judge_are_no_pass():
    data = [[x + 1e14] for (x,) in A], LABELS, [[1e14 + 2.5]]
    report = oracle.compare("parzen", lambda *_: [[0.5, 0.5]], *data, bandwidth=1)
    assert (report.verdict, report.passed) == ("inconclusive", ())
    assert verdict("parzen", [[0.5, 0.6]], *data, bandwidth=1) == "fragile"


def test_refusing_singular_data_is_right():
    line = [[0, 0], [1, 1], [2, 2]], [[1, 2]]
    assert oracle.compare("gaussian", lambda *_: 1 / 0, *line).verdict == "agrees"
    assert verdict("gaussian", [-1.0], *line) == "fragile"


@pytest.mark.parametrize(("label", "result"), [(0, "agrees"), (1, "agrees"), (2, "wrong")])
def test_tied_labels(label, result):
    data = [*A, [20.0], [21.0], [22.0]], [*LABELS, 2, 2, 2], [[3.0]]
    assert verdict("lda", [label], *data, output="label") == result


def test_tied_neighbours():
    rows = [[0.0], [1.0], [-1.0], [1.0], [5.0]]
    for answer in [0, 1, 2], [0, 3, 1], [0, 2, 3]:
        assert verdict("neighbors", [answer], rows, [[0.0]], k=3) == "agrees"
    for answer in [1, 0, 2], [0, 1, 1], [0, 1, 4]:
        assert verdict("neighbors", [answer], rows, [[0.0]], k=3) == "wrong"
    votes = rows, [0, 0, 1, 1, 1], [[0.0]]
    assert verdict("knn", [[2 / 4, 2 / 4]], *votes, k=3) == "agrees"  # all three tied rows vote
    results = [verdict("knn", [[n / 3, 1 - n / 3]], *votes, k=3) for n in range(4)]
    assert results == ["wrong", "agrees", "agrees", "wrong"]


def test_rows_on_an_edge():
    results = [
        verdict("kde", [math.log(n / 4)], [0, 0.5, 1, 3], [0.5], bandwidth=1, kernel="box")
        for n in (1, 2, 3, 4)
    ]
    assert results == ["agrees", "agrees", "agrees", "wrong"]
    bins = [0.25, 0.21, 0.3, 0.35], [0, 1, 1, 0], [0.22]  # 0.3 / 0.1 is just below 3 in floats
    results = [verdict("histogram", [[1 / n, 1 - 1 / n]], *bins, width=0.1) for n in (2, 3, 4)]
    assert results == ["agrees", "agrees", "wrong"]


def test_queries_with_no_posterior_are_left_out():
    report = oracle.compare(
        "histogram", float_path("histogram"), [0.5, 1.5], [0, 1], [0.4, 9.5], width=1
    )
    assert (report.verdict, report.not_run) == ("agrees", {"1 of the queries": "no sure answer"})


def test_labels_and_categories_are_recoded():
    given = []

    def mine(X, y, queries):
        given.append((X, y, queries))
        return [[2 / 3, 1 / 3]]

    report = oracle.compare("categorical-nb", mine, iter("bba"), ("no", "no", "yes"), ["c"])
    assert report.verdict == "agrees"
    assert given == [([[1], [1], [0]], [0, 0, 1], [[2]])]


def test_missing_values_and_weights():
    rows = [[a, None if a == 2.0 else b] for a, b in X]
    mine, weights = float_path("gaussian-nb"), [1, 2, 0.5] * 4
    report = oracle.compare("gaussian-nb", mine, rows, y, [[math.nan, 2.0]], weights=weights)
    assert report.verdict == "agrees"


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ((X, y), "compared on"),
        ((X, y[1:], QUERIES), "labels for 12 rows"),
        ((X, y, [[1.0]]), "2"),
        ((X, y, []), "no rows in queries"),
        (([[math.inf, 1.0], *X[1:]], y, QUERIES), "row 0"),
        ((X, y, [["a", 1.0]]), "number"),
    ],
)
def test_bad_data_are_errors(data, words):
    with pytest.raises(br.BayesRefError, match=words):
        oracle.compare("qda", naive.right, *data)


def rows_of(change):
    return lambda X, y, queries: list(map(change, naive.right(X, y, queries)))


def equal_priors(X, y, queries):
    return naive.naive_bayes(X, y, queries, [1 / len(set(y))] * len(set(y)))


def determinant_misprint(X, queries):
    p = br.Gaussian.fit(X)
    log_det = 2 * sum(math.log(row[j]) for j, row in enumerate(p.factor))
    return [p.log_pdf(x) - (len(x) - 1) * log_det / 2 for x in queries]


@pytest.mark.parametrize(
    ("subject", "mine", "words"),
    [
        ("gaussian-nb", naive.unbiased, "divisor is N − 1"),
        ("gaussian-nb", equal_priors, "priors are ignored"),
        ("gaussian-nb", rows_of(lambda row: row[::-1]), "columns are in another order"),
        ("gaussian-nb", rows_of(lambda row: list(map(math.log, row))), "logarithms, not prob"),
        ("gaussian-nb", lambda *data: naive.naive_bayes(*data, added=1e-9), "floor: 1e-09 is add"),
        ("gaussian-nb", lambda *data: naive.naive_bayes(*data, added=2.5e-7), "floor: 2.5e-07"),
        ("gaussian-nb", rows_of(lambda row: row.index(max(row))), 'output="label"'),
        ("gaussian-nb", lambda *data: zip(*naive.right(*data)), "transposed"),
        ("qda", naive.right, "diagonal"),
        ("gaussian", determinant_misprint, "erratum E1"),
        ("chernoff-exponent", lambda *a: float_path("chernoff-exponent")(*a[:4], 0.75), "E19"),
    ],
)
def test_known_variants_are_explained(subject, mine, words):
    assert words in oracle.compare(subject, mine, *data_for(subject)).findings[0].explanation


def test_an_unknown_bug_gets_no_explanation():
    mine = rows_of(lambda row: [1.01 * row[0], *row[1:]])
    assert oracle.compare("gaussian-nb", mine, X, y, QUERIES).findings[0].explanation == ""


def test_queries_with_other_names_are_refused():
    Row, Query = namedtuple("Row", "u v"), namedtuple("Query", "v w")
    with pytest.raises(ValueError, match="one column named 'u'"):
        oracle.compare("gaussian-nb", lambda *_: [], [Row(*x) for x in X], y, [Query(1.0, 2.0)])
