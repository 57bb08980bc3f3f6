"""Every formula is a subject, and is its own truth."""

import math
import pickle
import statistics
from types import SimpleNamespace

import pytest

import bayes_ref as br
from bayes_ref import formulas, oracle
from bayes_ref.formulas.notation import Covariance, Point, Three, Vector, formula, inverse
from bayes_ref.formulas.sections import FORMULAS
from bayes_ref.oracle.cases import design
from bayes_ref.oracle.cases.covering import usual_row
from bayes_ref.oracle.judge import judge_against
from bayes_ref.oracle.plan import checked_plan
from bayes_ref.oracle.run.function import Candidate
from bayes_ref.oracle.subjects import curves, subject_named
from bayes_ref.oracle.values import as_lists, mapped
from tests.oracle import naive, quick
from tests.oracle.mutants import mutants


@pytest.mark.parametrize("name", FORMULAS)
def test_every_formula_is_a_subject_and_its_own_truth(name):
    function = FORMULAS[name]
    subject = subject_named(function)
    plan = checked_plan(subject, {})
    case = design.case_for(plan, usual_row(design.factors_of(plan)))
    assert oracle.check(case, function).verdict == "agrees"
    error = 100 * max(subject.accuracy, 1e-11) + (subject.returns == "decision")

    def off(*given):
        return mapped(lambda x: x + error * (1 + abs(x)), as_lists(function(*given)))

    assert judge_against(case.problem, case.truth, Candidate(off, plan)(case.problem)).failed


def test_an_argument_that_no_case_can_hold_is_refused():
    @formula
    def labelled(x: float, text: str) -> float:
        return x * len(text)

    with pytest.raises(br.BayesRefError, match="no case can hold text"):
        oracle.check(labelled, labelled)


def test_a_function_is_given_for_its_numbers_and_the_code_repeats_the_call():
    def trapezoid(p, R):
        return (R[1] - R[0]) * (p(R[0]) + p(R[1])) / 2

    (finding,) = quick.check(formulas.region_probability, trapezoid, "shapes").findings
    names = {"trapezoid": trapezoid}
    *lines, call = finding.code.split("\n")
    exec("\n".join(lines), names)
    assert eval(call, names) == finding.actual
    mass = statistics.NormalDist(1, 2).cdf(3) - 0.5
    assert oracle.compare("region-probability", lambda p, R: mass, [0, 1, 2], [1, 3])
    with pytest.raises(br.BayesRefError, match=r"for p, give .*\[shape, centre, width\]"):
        oracle.compare("region-probability", trapezoid, math.exp, [1, 3])


@pytest.mark.parametrize(
    ("shape", "at_two"),
    [(0, math.exp(-1 / 8) / math.sqrt(8 * math.pi)), (1, math.exp(-0.5 - math.exp(-0.5)) / 2)],
)
def test_each_curve_is_the_density_that_the_manual_defines(shape, at_two):
    assert curves.curve(shape, 1, 2)(2) == pytest.approx(at_two)
    assert curves.family(shape, 0, 2)(5, 4) == pytest.approx(at_two)
    assert curves.window(shape, 1, 2)([2, 2]) == pytest.approx(at_two**2)


@pytest.mark.parametrize(
    ("name", "mine", "words"),
    [
        ("inverse", lambda A: formulas.inverse(A).T, "transposed"),
        ("det", lambda A: abs(formulas.det(A)), "lost its sign"),
        ("solve", lambda A, b: formulas.solve(list(zip(*A)), b), "A is transposed"),
        ("cholesky", lambda S: formulas.cholesky(S).T, "transposed"),
        ("eigenvalues", lambda S: list(formulas.eigenvalues(S))[::-1], ""),
    ],
)
def test_slips_of_linear_algebra_are_wrong(name, mine, words):
    report = oracle.check(name, mine, large=False, hard=False)
    assert report.verdict == "wrong" and words in report.findings[0].explanation


def test_elimination_must_pivot_and_a_small_variance_must_count():
    def unpivoted(A):
        rows = [Vector(row) for row in A]
        for j, _ in enumerate(rows):
            rows[j + 1 :] = [row - rows[j] * (row[j] / rows[j][j]) for row in rows[j + 1 :]]
        return math.prod(row[j] for j, row in enumerate(rows))

    def truncated(x, mu, Sigma):  # as a pseudo-inverse does
        largest = max(row[j] for j, row in enumerate(Sigma))
        kept = [j for j, row in enumerate(Sigma) if row[j] > 1e-15 * largest]
        x, mu = ([v[j] for j in kept] for v in (x, mu))
        return formulas.mahalanobis_distance(x, mu, [[Sigma[i][j] for j in kept] for i in kept])

    assert oracle.check("det", unpivoted, large=False, hard=False).verdict == "wrong"
    (finding,) = oracle.check("mahalanobis-distance", truncated, large=False).findings
    assert finding.family == "mixed-units"


def test_a_subject_is_named_by_its_function_or_its_id():
    names = formulas.mahalanobis_distance, "mahalanobis_distance", "mahalanobis-distance"
    assert {quick.cases(name, "shapes")[0].subject for name in names} == {"mahalanobis-distance"}
    assert list(quick.cases("gaussian-nb", "shapes")[0].inputs) == ["X", "y", "queries"]
    assert list(quick.cases(formulas.gaussian_nb, "shapes")[0].inputs) == ["x_i", "t", "C_k"]
    case = quick.cases(formulas.gaussian_nb, "shapes")[0]
    assert pickle.loads(pickle.dumps(case)) == case


def test_a_new_formula_is_a_subject():
    @formula
    def stretch(x: Point, Sigma: Covariance, v: Vector) -> float:
        return x @ inverse(Sigma) @ v

    assert oracle.check(stretch, stretch, hard=False, large=False)
    report = oracle.check(stretch, lambda x, S, v: Vector(x) @ S @ v, hard=False)
    assert report.findings[0].explanation == "Sigma is not inverted"
    assert len(report.findings[0].inputs["x"]) == 1


def test_a_new_formula_may_fix_its_dimension():
    @formula
    def in_space(x: Three[Point], Sigma: Covariance) -> float:
        return x @ inverse(Sigma) @ x

    collinear = [
        case for case in quick.cases(in_space, "near-collinear") if case.family == "near-collinear"
    ]
    assert {len(case.inputs["x"]) for case in collinear} == {3}


@pytest.mark.parametrize(
    "name",
    ["naive_estimator", "cube_window", "two_class_rule", "consistency", "two_class_risk_rule"],
)
def test_each_changed_operator_is_wrong(name):
    cases = quick.cases(name, "shapes", "close-call", "on-edge", "other-values")
    assert {oracle.check(cases, mutant).verdict for _, mutant in mutants(name)} == {"wrong"}


def test_a_tie_that_only_the_order_settles_is_hard():
    def last_of_the_greatest(g):
        return max(range(len(g)), key=lambda i: (g[i], i))

    report = oracle.check("discriminant-rule", last_of_the_greatest)
    assert (report.verdict, report.findings[0].family) == ("fragile", "ties")
    risks = formulas.pointwise_risks  # this subject takes any of the tied decisions
    assert quick.check(
        "minimum-risk-rule", lambda *a: last_of_the_greatest(-risks(*a)), "ties", "shapes"
    )


def test_a_formula_has_large_and_hard_cases():
    def variance(xs):
        xs = xs[:1024]
        return math.fsum(x * x for x in xs) / len(xs) - (math.fsum(xs) / len(xs)) ** 2

    found = {f.family: f for f in oracle.check(formulas.sample_variance, variance).findings}
    assert {"many-rows", "large-offset"} <= set(found)
    assert found["many-rows"].least_size == 1025


def test_a_formula_is_compared_on_your_own_data():
    data = [0], [[1], [2], [3]], ["b", "a", "b"], 2
    assert oracle.compare(formulas.knn_posterior, lambda *_: [0.5, 0.5], *data)
    assert not oracle.compare(formulas.knn_posterior, lambda *_: [1 / 3, 2 / 3], *data)
    singular = [0, 0], [1, 1], [[1, 2], [2, 4]]
    assert oracle.compare("mahalanobis-distance", formulas.mahalanobis_distance, *singular)


def test_a_port_is_checked_at_once():
    port = SimpleNamespace(
        evidence=lambda p, P: math.fsum(a * b for a, b in zip(p, P)),
        sample_variance_bias=lambda sigma2, N: sigma2 / N,
        sample_variance=naive.one_pass_variance,
        other=abs,
    )
    verdicts = {name: report.verdict for name, report in oracle.check_formulas(port).items()}
    assert verdicts == {
        "evidence": "agrees",
        "sample_variance": "fragile",
        "sample_variance_bias": "wrong",
    }
    del port.sample_variance_bias
    for known in "large-offset", "sample_variance/large-offset":
        assert all(oracle.check_formulas(port, known=[known]).values())
    reports = oracle.check_formulas(port, known=["large-offset", "evidence/shapes"])
    assert [report.stale for report in reports.values()] == [("shapes",), ()]
    with pytest.raises(br.BayesRefError, match="no function in math"):
        oracle.check_formulas(math)


def test_one_matching_number_explains_nothing():
    report = oracle.check(formulas.cube_window, lambda u: float(all(abs(v) < 0.5 for v in u)))
    assert [(own.family, own.explanation) for own in report.findings] == [("on-edge", "")]


@pytest.mark.parametrize(
    ("name", "mine"),
    [
        ("discriminant_rule", lambda g: formulas.discriminant_rule(g[:300])),
        (
            "naive_bayes_rule",
            lambda p, P: max(range(len(P))[:300], key=lambda k: math.prod(p[k]) * P[k]),
        ),
    ],
)
def test_the_last_of_many_classes_decides(name, mine):
    report = oracle.check(FORMULAS[name], mine, allow=quick.only("many-classes"))
    assert report.findings[0].family == "many-classes"


def test_an_imported_formula_is_not_ported():
    port = SimpleNamespace(evidence=formulas.evidence, sample_variance=lambda xs: 0)
    assert list(oracle.check_formulas(port, allow=quick.only("shapes"))) == ["sample_variance"]


def test_the_unbiased_variance_is_named():
    report = oracle.check(formulas.sample_variance, statistics.variance, allow=quick.only("shapes"))
    assert report.findings[0].explanation == "the divisor is N − 1, not N"
