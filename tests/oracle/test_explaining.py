"""An explanation must be true of the candidate, or absent."""

import array
import math

import pytest

import bayes_ref as br
from bayes_ref import oracle
from tests.oracle import naive, quick


def explanations(candidate, *families):
    return [f.explanation for f in quick.check("gaussian-nb", candidate, *families).findings]


@pytest.mark.parametrize("unit", [1e-3, 1e-120])
def test_densities_above_one_do_not_make_any_output_pass_for_joints(unit):
    X = [[v * unit, -v * unit, v * v * unit] for v in (1.0, 2.0, 4.0, 1.5, 3.0)]
    report = oracle.compare(
        "gaussian-nb", lambda X, y, Q: [[0.123, 0.877]] * len(Q), X, [0, 0, 0, 1, 1], X[1:2]
    )
    assert [finding.explanation for finding in report.findings] == [""]


def test_joints_above_one_are_still_recognised():
    def joints(X, y, queries):
        model = br.fit_gaussian_nb(X, y)
        return [[p.pdf(x) * model.priors[c] for c, p in model.densities.items()] for x in queries]

    assert "E30" in explanations(joints, "small-units")[0]


def test_float32_results_are_named_in_small_units_too():
    def single(X, y, queries):
        return [array.array("f", row) for row in naive.right(X, y, queries)]

    assert "float32" in explanations(single, "small-units")[0]


def test_a_floor_whose_size_does_not_show_is_given_none():
    def floored(X, y, queries):
        return naive.naive_bayes(X, y, queries, added=3e-8)

    case = next(case for case in quick.cases("gaussian-nb", "small-units") if case.name == "1e-12")
    explanation = oracle.check(case, floored).findings[0].explanation
    assert explanation.startswith("only the priors count, as when a variance floor")


def test_clipped_probabilities_are_named():
    def clipped(X, y, queries):
        return [[max(p, 1e-15) for p in row] for row in naive.right(X, y, queries)]

    assert explanations(clipped, "far-class") == ["the probabilities are clipped at 1e-15"]


def test_shrinking_does_not_shed_a_second_fault_and_leave_a_known_one():
    def twice_wrong(X, y, queries):
        rows = naive.unbiased(X, y, queries)
        return [[p * (1.01 if len(X[0]) == 4 else 1) for p in row] for row in rows]

    found = quick.cases("gaussian-nb", "shapes", "integer-input", "unbalanced")
    wide = next(case for case in found if len(case.inputs["X"][0]) == 4)
    narrow = next(case for case in found if case.family == "integer-input")
    known, other = oracle.check([narrow, wide], twice_wrong).findings
    assert "N − 1" in known.explanation
    assert (other.explanation, len(other.inputs["X"][0])) == ("", 4)


def test_a_variant_whose_answer_is_nan_is_passed_over():
    def third(X, y, queries, priors):
        return [2] * len(queries)

    X, y = [[0.0], [1.0], [5.0], [7.0], [20.0], [23.0]], [0, 0, 1, 1, 2, 2]
    report = oracle.compare("lda", third, X, y, [[0.5]], output="label", priors=[0.5, 0.5, 0])
    assert report.verdict == "wrong"


def test_a_wrong_label_is_not_put_down_to_equal_priors():
    X, y = [[0.0], [1.0], [5.0], [7.0]], [0, 0, 1, 1]
    report = oracle.compare("min-distance", lambda X, y, Q: [0] * len(Q), X, y, X, output="label")
    assert "only the priors" not in report.findings[0].explanation


def test_two_conventions_at_once_are_explained_and_the_call_is_printed():
    def like_mlpack(X, y, queries):
        return naive.naive_bayes(X, y, queries, ddof=1, added=1e-10)

    def like_opencv(X, y, queries):
        return naive.naive_bayes(X, y, queries, [1 / len(set(y))] * len(set(y)), ddof=1)

    for mine, conventions in [
        (like_mlpack, {"ddof": 1, "variance_floor": 1e-10}),
        (like_opencv, {"ddof": 1, "priors": "equal"}),
    ]:
        report = quick.check("gaussian-nb", mine, "unbalanced")
        assert report.conventions == conventions
        assert report.call in str(report)
        assert eval(report.call, {"oracle": oracle, mine.__name__: mine})


def test_rounding_far_from_zero_is_neither_wrong_nor_a_floor():
    report = oracle.compare(
        "covariance", naive.one_pass_covariance, [[20190.0], [20191.0], [20193.0]]
    )
    (finding,) = report.findings
    assert (report.verdict, finding.explanation) == ("fragile", "")
    assert "far from zero" in finding.hint


def test_one_wrong_number_is_no_evidence_of_a_floor():
    report = oracle.compare("covariance", lambda X: [[2.2537]], [[-1.0], [2.0]])
    assert (report.verdict, report.findings[0].explanation) == ("wrong", "")


@pytest.mark.parametrize("steps", [16, 32, 64])
def test_an_approximate_exp_is_not_put_down_to_a_floor(steps):
    def mine(X, y, queries):
        logs = [[math.log(p / max(row)) for p in row] for row in naive.right(X, y, queries)]
        joints = [[(1 + v / steps) ** steps for v in row] for row in logs]
        return [[joint / sum(row) for joint in row] for row in joints]

    report = quick.check("gaussian-nb", mine, "shapes", "unbalanced", "correlated", floor=0.02)
    assert report.findings and {finding.explanation for finding in report.findings} == {""}


def test_the_few_bits_that_a_cancellation_leaves_are_no_narrower_type():
    def variance(xs):
        return sum(x * x for x in xs) / len(xs) - (sum(xs) / len(xs)) ** 2

    report = quick.check("sample-variance", variance, "shapes", "large-offset")
    assert ([finding.explanation for finding in report.findings], report.call) == ([""], "")
