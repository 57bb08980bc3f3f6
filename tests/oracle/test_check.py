import array
import functools
import math
import typing
import warnings

import pytest

import bayes_ref as br
from bayes_ref import oracle
from bayes_ref.oracle.values import leaves
from tests.oracle import naive, page, quick


def families(report):
    return [finding.family for finding in report.findings]


def test_a_careful_implementation_agrees():
    report = quick.check("gaussian-nb", naive.right, "far-class", "far-query", "truly-singular")
    assert (report.verdict, report.findings) == ("agrees", ())
    assert {"far-class/last", "truly-singular/1e+00"} <= set(report.passed)
    assert report.too_sensitive == ("far-query/remote",)
    assert "far-query/remote" not in report.passed


def test_families_of_undeclared_options_are_listed_as_not_run():
    report = quick.check(
        "gaussian-nb", naive.right, "weights", "tiny-weights", "priors", "ddof", "shapes"
    )
    assert "waived" not in {report.not_run["weights"], report.not_run["ddof"]}
    assert {"weights", "tiny-weights", "priors", "ddof"} <= set(report.not_run)
    assert "ddof, priors, weights: the option is not a parameter" in str(report)


def test_declared_options_vary_and_fixed_ones_are_passed():
    given = []

    def mine(X, y, queries, priors, *, ddof=0):
        given.append((priors, ddof))
        return naive.naive_bayes(X, y, queries, priors, ddof)

    report = quick.check("gaussian-nb", mine, "priors", "ddof", "unbalanced", ddof=1)
    assert report.verdict == "agrees"
    assert {ddof for _, ddof in given} == {1}
    assert {type(priors) for priors, _ in given} == {type(None), list}
    assert "priors" not in report.not_run


def test_an_argument_named_like_an_option_is_not_one():
    report = oracle.check("minkowski", lambda p, q: math.dist(p, q))
    assert report.verdict == "agrees"
    assert "p" in report.not_run


def test_a_finding_teaches():
    report = quick.check("gaussian-nb", naive.unbiased, "shapes")
    finding = report.findings[0]
    assert (report.verdict, finding.family, finding.hard) == ("wrong", "shapes", False)
    assert "N − 1" in finding.explanation
    assert len(finding.inputs["X"]) <= 5
    assert len(finding.inputs["queries"]) == 1
    *definitions, call = finding.code.split("\n")
    names = {"unbiased": naive.unbiased}
    exec("\n".join(definitions), names)
    assert eval(call, names) == finding.actual
    assert finding.expected[0] == pytest.approx(naive.right(**finding.inputs)[0], rel=1e-12)
    assert 0 < finding.tolerance < 1e-11
    assert all(part in str(report) for part in (finding.message, finding.explanation, call))


def test_only_hard_failures_are_fragile_and_can_be_waived():
    def plain(a, b):
        return math.sqrt(sum((u - v) * (u - v) for u, v in zip(a, b)))

    report = oracle.check("minkowski", plain)
    assert (report.verdict, families(report)) == ("fragile", ["overflow"])
    with pytest.raises(AssertionError, match="minkowski: fragile"):
        oracle.assert_agrees("minkowski", plain)
    oracle.assert_agrees("minkowski", plain, allow="Overflow")
    assert oracle.check("minkowski", plain, allow=["overflow"]).not_run["overflow"] == "waived"


def test_the_floor_can_be_changed():
    def slightly_off(X):
        return [mu * (1 + 1e-10) for mu in naive.mean(X)]

    assert quick.check("mean", slightly_off, "shapes").verdict == "wrong"
    assert quick.check("mean", slightly_off, "shapes", floor=1e-8).verdict == "agrees"


def raises(X):
    raise RuntimeError("no")


def exits(X):
    raise SystemExit(3)


def changes(X):
    result = naive.mean(X)
    X[0][0] += 1
    return result


@pytest.mark.parametrize(
    ("mine", "words"),
    [
        (raises, "raised RuntimeError at test_check.py, line"),
        (exits, "raised SystemExit"),
        (changes, "changed its input X"),
        (lambda X: [math.nan] * len(X[0]), "result[0] is NaN"),
        (lambda X: [math.inf] * len(X[0]), "result[0] is inf"),
        (lambda X: [*naive.mean(X), 0], "returned the shape 2, not 1"),
        (lambda X: [], "returned the shape 0"),
        (lambda X: None, "returned None where a number belongs"),
        (lambda X: list(map(str, naive.mean(X))), "where a number belongs"),
        (lambda X, y: 0, "raised TypeError"),
    ],
)
def test_misbehaviour_is_a_finding(mine, words):
    report = oracle.check(quick.cases("mean", "shapes")[:2], mine)
    assert report.verdict == "wrong"
    assert words in report.findings[0].message


def test_a_candidate_cannot_spoil_later_checks():
    quick.check("mean", changes, "shapes")
    quick.cases("mean", "shapes")[0].inputs["X"].clear()
    assert quick.check("mean", naive.mean, "shapes").verdict == "agrees"


def test_the_callers_warning_filters_and_precision_play_no_part():
    def mine(X):
        warnings.warn("noise", RuntimeWarning, stacklevel=1)
        assert type(br.mean(X)[0]) is float
        return naive.mean(X)

    with br.precise():
        assert quick.check("mean", mine, "shapes", "many-queries", seed=7).verdict == "agrees"


def test_answering_singular_data_is_a_finding():
    mine = functools.partial(naive.naive_bayes, added=1e-300)
    singular = quick.cases("gaussian-nb", "truly-singular")
    assert "should raise" in oracle.check(singular, mine).findings[0].message


def test_a_case_too_sensitive_to_judge_must_still_sum_to_one():
    (remote,) = (case for case in quick.cases("gaussian-nb", "far-query") if case.name == "remote")
    assert oracle.check(remote, lambda X, y, queries: [[0.9, 0.1]]).verdict == "inconclusive"
    assert oracle.check(remote, lambda X, y, queries: [[1, 1]]).verdict == "fragile"
    assert oracle.check(remote, lambda X, y, queries: 1 / 0).verdict == "fragile"


@pytest.mark.parametrize("case", quick.cases("minkowski", "shapes", "p", vary="p")[:6])
def test_cases_suit_parametrize(case, request):
    assert request.node.name.endswith(f"[{case.family}/{case.name}]")
    oracle.assert_agrees(case, br.minkowski)
    with pytest.raises(AssertionError):
        oracle.assert_agrees(case, lambda a, b, p: br.minkowski(a, b, p) + 1e-6)


def test_a_case_that_cannot_run_is_no_pass():
    case = next(case for case in oracle.cases("minkowski", vary="p") if case.family == "p")
    with pytest.raises(AssertionError, match="p is not a parameter"):
        oracle.assert_agrees(case, math.dist)


def test_seeds_and_types_change_the_cases():
    first, other, single = (
        quick.cases("minkowski", "shapes", "small-units", **settings)
        for settings in ({}, {"seed": 1}, {"dtype": "float32"})
    )
    assert first[0].inputs != other[0].inputs
    assert first[0].tolerance < 1e-7 * single[0].tolerance
    numbers = list(leaves([list(case.inputs.values()) for case in single]))
    assert list(array.array("f", numbers)) == numbers


def test_labels_and_categories_skip_no_code():
    for case in quick.cases(
        "categorical-nb", "shapes", "rare-values", "new-category", output="label"
    ):
        X, y, queries = case.inputs.values()
        assert sorted(set(y)) == list(range(max(y) + 1))
        for column, asked in zip(zip(*X), zip(*queries)):
            assert sorted(set(column)) == list(range(max(column) + 1))
            assert max(asked) <= max(column) + (case.family == "new-category")


@pytest.mark.parametrize(
    ("subject", "settings", "words"),
    [
        ("qdaa", {}, "must be one of 'qda'"),
        ("qda", {"bandwidth": 1}, "its options are: ddof"),
        ("qda", {"output": "odds"}, "output must be one of"),
        ("mean", {"output": "proba"}, "output is for classifiers"),
        ("qda", {"dtype": "float8"}, "dtype must be one of"),
        ("qda", {"floor": -1}, "floor"),
        ("qda", {"allow": ["offsets"]}, "no family 'offsets'"),
        ("qda", {"weights": [1, 2]}, "cannot be fixed"),
        ("qda", {"priors": [0.5, 0.6]}, "must sum to 1"),
        ("qda", {"priors": [1]}, "at least two classes"),
        ("knn", {"k": 0}, "k must be at least 1"),
        ("kde", {"bandwidth": "leave-one-out"}, "no exact answer"),
        ([], {}, "give a subject's name"),
    ],
)
def test_bad_settings_are_errors_and_not_findings(subject, settings, words):
    with pytest.raises(br.BayesRefError, match=words):
        oracle.check(subject, naive.right, **settings)


def test_the_candidate_must_be_callable():
    with pytest.raises(br.BayesRefError, match=r"function of \(X, y, queries\)"):
        oracle.check("qda", "mine")


def test_the_reference_page_is_current():
    assert page.PATH.read_text(encoding="utf-8") == page.fresh(), page.COMMAND


def test_fixed_options_reach_a_candidate_that_takes_any_keyword():
    def mine(X, **options):
        return br.Gaussian.fit(X, **options).covariance

    report = oracle.compare("covariance", mine, [[1.0], [2.0], [6.0]], ddof=1, weights=[1, 2, 1])
    assert report.verdict == "agrees"


def test_fixed_options_are_kept_from_a_bare_decorator():
    def decorated(*args, **kwargs):
        return naive.unbiased(*args, **kwargs)

    assert (
        oracle.check(quick.cases("gaussian-nb", "shapes", ddof=1)[0], decorated).verdict == "agrees"
    )


def test_code_with_a_long_name_and_a_long_row_can_be_pasted():
    S = [[1.000000000000001 if i == j else -0.123456789012345 for j in range(4)] for i in range(4)]
    S[0][0] = 1.0000000000000002
    S[0][1] = S[1][0] = -0.01234567890123456  # the first row now overfills its line

    def mine(mean1, covariance1, mean2, covariance2, beta):
        return 0.0 if len(mean1) < 4 else 1.0

    finding = oracle.compare("chernoff-exponent", mine, [0] * 4, S, [0] * 4, S, 0.5).findings[0]
    names = {"mine": mine}
    exec(finding.code, names)
    assert names["Sigma_1"] == S


def test_public_attributes_are_not_typed_as_any():
    getters = [p.fget for p in vars(oracle.Case).values() if isinstance(p, property)]
    for typed in oracle.Finding, *getters:
        assert "Any" not in str(typing.get_type_hints(typed))
