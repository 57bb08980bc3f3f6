"""Cases come from a design, can tell, and come small ones first."""

import math
import sys
from itertools import combinations
from types import SimpleNamespace

import pytest

import bayes_ref as br
from bayes_ref import formulas, oracle
from bayes_ref.formulas import fitted
from bayes_ref.formulas.notation import Point, Probability, formula
from bayes_ref.oracle.cases.covering import Choice, covering
from bayes_ref.oracle.cases.draws import Draws
from bayes_ref.oracle.plan import checked_plan
from bayes_ref.oracle.subjects import FITTED
from tests.oracle import naive, quick
from tests.oracle.library import float_path


@pytest.mark.parametrize("seed", range(5))
def test_every_pair_that_can_occur_meets_in_few_rows(seed):
    factors = {name: [Choice(name, str(i)) for i in range(4)] for name in "abcdefgh"}
    known, hidden = {factors["a"][1], factors["b"][2]}, {factors["c"][3], factors["h"][1]}

    def make(row):
        return None if hidden <= set(row.values()) else set(row.values())

    d = Draws(checked_plan(FITTED["mean"], {"seed": seed}), "test", hard=False)
    rows = list(covering(d, factors, make, clash=lambda *pair: {*pair} == known, large=False))
    choices = [choice for own in factors.values() for choice in own]
    pairs = [{a, b} for a, b in combinations(choices, 2) if a.factor != b.factor]
    assert [pair for pair in pairs if not any(pair <= row for row in rows)] == [known, hidden]
    assert len(rows) < 40  # of 65,536


def test_an_option_that_is_wrong_only_beside_another_is_found():
    def reliability_weights(X, weights, ddof):  # as numpy.cov takes aweights
        w = weights or [1] * len(X)
        lost = ddof * sum(v * v for v in w) / sum(w)
        return br.Matrix(br.covariance(X, weights=w)) * (sum(w) / (sum(w) - lost))

    assert quick.check("covariance", reliability_weights, "shapes", "weights")
    assert quick.check("covariance", reliability_weights, "shapes", "ddof")
    assert oracle.check("covariance", reliability_weights).verdict == "wrong"


@pytest.mark.parametrize(
    ("subject", "option"),
    [
        ("kde", "kernel"),
        ("lda", "prior_smoothing"),
        ("histogram", "origin"),
        ("min-distance", "metric"),
    ],
)
def test_every_option_can_be_varied(subject, option):
    family = option.replace("_", "-")
    cases = quick.cases(subject, family, vary=[option], large=False)
    right = float_path(subject)
    assert oracle.check(cases, right)
    names = {"right": right}
    exec(f"def deaf(*given, {option}): return right(*given)", names)
    assert oracle.check(cases, names["deaf"]).verdict == "wrong"


def test_whole_numbers_go_beyond_a_few():
    def mine(k, N, P):
        return formulas.region_count_law(k, N, P) if k < 4 else 0

    assert oracle.check(formulas.region_count_law, mine).verdict == "wrong"


def test_a_readers_own_formula_gets_the_factors_too():
    @formula
    def blend(x: Point, y: Point, beta: Probability) -> float:
        return beta * (x @ x) + (1 - beta) * (x @ y)

    def nan_at_one(x, y, beta):
        return math.nan if beta == 1 else blend(x, y, beta)

    (finding,) = oracle.check(blend, nan_at_one, large=False).findings
    assert (finding.family, finding.inputs["beta"]) == ("domain-ends", 1)


def test_a_formulas_labels_need_not_be_codes_nor_its_loss_square():
    def by_code(t):
        return [t.count(c) / len(t) for c in range(max(t) + 1) if c in t and c < 5]

    def square(p, P, loss):
        return formulas.pointwise_risks(p, P, [row[: len(loss)] for row in loss])

    for name, mine in ("mixture-sampling-priors", by_code), ("pointwise-risks", square):
        assert quick.check(name, mine, "shapes") and not oracle.check(name, mine)


@pytest.mark.parametrize("left_out", [slice(0, 1), slice(130, 391), slice(520, None)])
@pytest.mark.parametrize("name", ["multinomial_nb_sign", "cube_window"])
def test_a_decision_hangs_on_the_first_column_the_last_and_one_between(name, left_out):
    def mine(x, *others):
        if len(x) == 521:
            x = [0 if j in range(521)[left_out] else x_j for j, x_j in enumerate(x)]
        return getattr(formulas, name)(x, *others)

    assert quick.check(name, mine, "many-columns").verdict == "wrong"


def test_the_widest_case_of_a_density_that_leaves_the_range_is_hard():
    widest = max(
        quick.cases("knn-density", "many-columns", "overflow"), key=lambda c: len(c.inputs["x"])
    )
    assert (len(widest.inputs["x"]), widest.hard) == (521, True)


@pytest.mark.parametrize(
    "key",
    [
        lambda x, X, h: (id(x), id(X), h),
        lambda x, X, h: (tuple(x), str([X[0], X[-1], len(X)]), h),
        lambda x, X, h: str([x, X]),
    ],
)
def test_a_cache_with_a_poor_key_fails(key):
    kept = {}

    def mine(x, X, h):
        kept[None] = [*kept.get(None, []), x, X]  # so that no id is used again
        return kept.setdefault(key(x, X, h), formulas.window_count(x, X, h))

    (finding,) = quick.check("window-count", mine, "repeats").findings
    assert "the result is that of the call before" in finding.message


def is_symmetric(A):
    return [list(column) for column in zip(*A)] == A


def is_tridiagonal(A):
    far = [a for i, row in enumerate(A) for j, a in enumerate(row) if abs(i - j) > 1]
    return far and not any(far) and A[0][1] and A[1][0]


@pytest.mark.parametrize(
    ("subject", "has_it"),
    [
        ("det", lambda A: len(A) > 2 and is_symmetric(A) and A[0][-1]),
        ("solve", lambda A, b: is_tridiagonal(A)),
        ("cholesky", lambda Sigma: len(Sigma) > 2 and Sigma[0][2] and not Sigma[1][2]),
        ("minimum-risk-rule", lambda p, P, loss: len(loss) > 2 and is_symmetric(loss)),
        ("chernoff-exponent", lambda mu_1, S_1, mu_2, S_2, beta: S_1 == S_2 and mu_1 != mu_2),
        ("multinomial-nb-estimate", lambda counts, alpha: not any(row[-1] for row in counts)),
    ],
)
def test_a_structure_that_invites_a_short_cut_is_an_ordinary_case(subject, has_it):
    cases = oracle.cases(subject, hard=False, large=False)
    assert any(has_it(*case.inputs.values()) for case in cases)


def test_a_short_cut_for_one_column_meets_all_the_options_at_once():
    options = ["weights", "kernel", "bandwidth"]
    cases = oracle.cases("kde", vary=options, hard=False, large=False)
    narrow = [case.problem for case in cases if case.problem.count("columns") == 1]
    settings = [problem.settings for problem in narrow]
    assert any(own.weights and own.kernel == "box" and own.bandwidth != 1 for own in settings)


def test_a_bandwidth_also_takes_the_rule_that_is_its_default():
    def mine(X, queries, bandwidth="scott"):
        rule = "silverman" if bandwidth == "scott" else bandwidth
        return fitted.kde(X, queries, bandwidth=rule)

    assert oracle.check("kde", mine, hard=False, large=False).verdict == "wrong"


def test_data_that_only_a_tiny_floor_keeps_from_singular_are_not_ordinary():
    cases = oracle.cases("gaussian", variance_floor=1e-6, hard=False, large=False)
    assert all(case.problem.count("rows") > case.problem.count("columns") for case in cases)


def test_a_tied_vote_is_never_ordinary():
    def last_of_tied(x, X, t, k):
        votes = list(formulas.knn_posterior(x, X, t, k))
        return max(range(len(votes)), key=lambda i: (votes[i], i))

    assert oracle.check("knn-rule", last_of_tied, large=False).verdict == "fragile"


def test_large_cases_wait_for_the_small_ones_and_one_fault_is_one_finding():
    sizes = []

    def mine(X):
        sizes.append(len(X))
        return [mu + 1 for mu in naive.mean(X)]

    report = oracle.check("mean", mine)
    assert max(sizes) < 100 and "mend that first" in report.not_run["large cases"]
    assert len(report.findings) == 1 and len(report.failed) > 20


def test_the_large_cases_can_be_left_out():
    def mine(X):
        return naive.mean(X[:1000])

    report = oracle.check("mean", mine, large=False, known="many-rows")
    assert (report.verdict, report.not_run["large cases"]) == ("agrees", "waived")
    assert max(len(case.inputs["X"]) for case in oracle.cases("mean", large=False)) < 100


def test_a_port_is_true_only_if_every_report_agrees():
    port = SimpleNamespace(sample_variance=lambda xs: 42, mean=lambda values: 0)
    reports = oracle.check_formulas(port)
    assert not reports and list(reports) == ["sample_variance"]
    assert str(reports).startswith("sample-variance: wrong: result is 42.0, not ")
    assert oracle.check_formulas(SimpleNamespace(mean=naive.mean), large=False)


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are lazy from Python 3.14")
def test_an_annotation_that_only_a_type_checker_can_read():
    names = {"naive": naive}
    exec(
        "def mean(X: Rows) -> Row: return naive.mean(X)\n"
        "class Own:\n"
        " def __init__(self, ddof: Count = 0): self.ddof = ddof\n"
        " def fit(self, X: Rows, y: Labels): self.data = X, y\n"
        " def predict_proba(self, Q): return naive.naive_bayes(*self.data, Q, ddof=self.ddof)",
        names,
    )
    assert quick.check("mean", names["mean"], "shapes")
    assert oracle.check_estimator("gaussian-nb", names["Own"], allow=quick.only("shapes"))
