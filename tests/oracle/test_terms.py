"""What a suite in CI needs: known failures, allowances, and no silent pass."""

import math
import warnings

import pytest

import bayes_ref as br
from bayes_ref import formulas, oracle
from tests.oracle import naive, quick
from tests.oracle.test_vectors import text_of


def plain(a, b):
    return math.sqrt(sum((u - v) * (u - v) for u, v in zip(a, b)))


def test_known_failures_still_run_and_cannot_go_stale():
    report = oracle.check("minkowski", plain, known=["overflow"])
    assert (report.verdict, report.failed) == ("agrees", ())
    assert report.known == ("overflow/huge-values", "overflow/tiny-values")
    assert oracle.check("minkowski", plain, known=report.known[:1]).failed == report.known[1:]
    for entry in "overflow", "overflow/huge-values", "overflow/misspelt", "many-rows":
        mended = oracle.check("minkowski", math.dist, known=[entry])
        assert (mended.verdict, mended.stale, bool(mended)) == ("stale", (entry,), False)
    with pytest.raises(AssertionError, match="no longer failing"):
        oracle.assert_agrees("minkowski", math.dist, known="overflow")
    assert oracle.check("minkowski", math.dist, known="overflow", hard=False)
    with pytest.raises(br.BayesRefError, match="no family 'overflows'"):
        oracle.check("minkowski", plain, known=["overflows/huge-values"])


def test_known_cases_suit_parametrize():
    known = ["overflow/huge-values", "overflow/tiny-values"]
    for case in oracle.cases("minkowski"):
        oracle.assert_agrees(case, plain, known=known)
        assert oracle.check(case, math.dist, known=known).stale == tuple({case.__name__} & {*known})


def test_rounded_answers_pass_with_atol_and_a_forgotten_inverse_does_not():
    def rounded(x, mu, Sigma):
        return round(formulas.mahalanobis_distance(x, mu, Sigma), 4)

    def forgetful(x, mu, Sigma):
        return rounded(x, mu, formulas.inverse(Sigma))

    cases = quick.cases("mahalanobis-distance", "shapes", "far-query", hard=False)
    assert not any(case.hard for case in cases)
    assert not oracle.check(cases, rounded).passed
    assert oracle.check(cases, rounded, atol=1e-4)
    (finding,) = oracle.check(cases, forgetful, atol=1e-4).findings
    assert (finding.explanation, finding.tolerance) == (
        "Sigma is not inverted",
        pytest.approx(1e-4),
    )


def test_rounded_probabilities_need_not_sum_to_one():
    def rounded(X, y, queries):
        return [[math.floor(p * 100) / 100 for p in row] for row in naive.right(X, y, queries)]

    assert quick.check("gaussian-nb", rounded, "shapes", "far-query", atol=0.01)


def test_hard_cases_can_be_left_out_wherever_they_come_from():
    assert oracle.check("minkowski", plain, hard=False).not_run["overflow"] == "waived"
    assert oracle.check(oracle.cases("minkowski"), plain, hard=False)


def test_an_option_that_the_cases_lack_is_no_silent_pass(tmp_path):
    def broken(X, weights=None):
        return naive.mean(X)

    (path := tmp_path / "mean.json").write_text(text_of("mean", quick.only("shapes")))
    for cases in quick.cases("mean", "shapes"), oracle.read_vectors(path):
        assert "made without it" in oracle.check(cases, broken).not_run["weights"]
        with pytest.warns(UserWarning, match="weights: .*vary"):
            oracle.assert_agrees(cases[0], broken)
    path.write_text(text_of("mean", quick.only("shapes", "weights"), vary=["weights"]))
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for cases in quick.cases("mean", "shapes", vary="weights"), oracle.read_vectors(path):
            oracle.assert_agrees(cases[0], broken)
        fixed = quick.cases("gaussian-nb", "shapes", ddof=1)[0]
        oracle.assert_agrees(fixed, lambda X, y, Q, ddof: naive.naive_bayes(X, y, Q, ddof=ddof))


@pytest.mark.parametrize(("name", "own"), [("loss", "log"), ("batches", 4), ("missing", "drop")])
def test_a_parameter_with_a_meaning_of_its_own_is_left_alone(name, own):
    names = {"right": naive.right}
    exec(
        f"def g(X, y, Q, {name}={own!r}):\n assert {name} == {own!r}\n return right(X, y, Q)", names
    )
    assert quick.check("gaussian-nb", names["g"], "shapes", name).verdict == "agrees"
