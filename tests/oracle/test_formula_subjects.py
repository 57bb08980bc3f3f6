"""Every formula whose arguments are numbers or labels is a subject, and is its own truth."""

import inspect
import math
import pickle
import statistics
from types import SimpleNamespace

import pytest

import bayes_ref as br
from bayes_ref import formulas, oracle
from bayes_ref.formulas.notation import Covariance, Point, Three, Vector, formula, inverse
from bayes_ref.formulas.sections import FORMULAS
from bayes_ref.oracle import families
from bayes_ref.oracle.values import as_lists, mapped
from tests.oracle import quick
from tests.oracle.library import FORMULA_SUBJECTS
from tests.oracle.mutants import mutants


def test_only_formulas_that_take_a_function_are_no_subjects():
    for name, function in FORMULAS.items():
        hints = str(inspect.signature(function).parameters)
        assert (name in FORMULA_SUBJECTS) == ("Callable" not in hints), name
    with pytest.raises(br.BayesRefError, match=r"with precise\(\): true = entropy"):
        oracle.check(formulas.entropy, abs)


@pytest.mark.parametrize("name", FORMULA_SUBJECTS)
def test_a_formula_is_its_subjects_truth(name, monkeypatch):
    function = FORMULAS[name]
    cases = quick.cases(function, "correlated")
    assert oracle.check(cases, function)
    if isinstance(function(*cases[0].inputs.values()), int):
        assert not oracle.check(cases, lambda *given: function(*given) + 1)
    elif name != "chernoff_bound":  # a search is held to four digits
        off = oracle.check(
            cases,
            lambda *given: mapped(lambda x: x * (1 + 1e-9) + 1e-9, as_lists(function(*given))),
        )
        assert off.verdict == "wrong"
    families.recent.cache_clear()
    monkeypatch.setattr(inspect.unwrap(function), "__code__", (lambda *_: 1 // 0).__code__)
    with pytest.raises(br.BayesRefError, match=f"{name} is undefined"):
        quick.cases(function, "shapes")
    families.recent.cache_clear()


def test_a_subject_is_named_by_its_function_or_its_id():
    names = formulas.mahalanobis_distance, "mahalanobis_distance", "mahalanobis-distance"
    assert {quick.cases(name, "shapes")[0].subject for name in names} == {"mahalanobis-distance"}
    assert list(quick.cases("gaussian-nb", "shapes")[0].inputs) == ["X", "y", "queries"]
    assert list(quick.cases(formulas.gaussian_nb, "shapes")[0].inputs) == ["x_i", "t", "C_k"]
    assert "covariance1" in quick.cases(formulas.chernoff_exponent, "shapes")[0].inputs
    case = quick.cases(formulas.gaussian_nb, "shapes")[0]
    assert pickle.loads(pickle.dumps(case)) == case


def test_a_new_formula_is_a_subject():
    @formula
    def stretch(x: Point, Sigma: Covariance, v: Vector) -> float:
        return x @ inverse(Sigma) @ v

    assert oracle.check(stretch, stretch, hard=False)
    report = oracle.check(stretch, lambda x, S, v: Vector(x) @ S @ v, hard=False)
    assert report.findings[0].explanation == "Sigma is not inverted"
    assert len(report.findings[0].inputs["x"]) == 1


def test_a_new_formula_may_fix_its_dimension():
    @formula
    def in_space(x: Three[Point], Sigma: Covariance) -> float:
        return x @ inverse(Sigma) @ x

    collinear = [case for case in oracle.cases(in_space) if case.family == "near-collinear"]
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
    risks = formulas.pointwise_risks  # this subject has always taken any of the tied decisions
    assert oracle.check("minimum-risk-rule", lambda *given: last_of_the_greatest(-risks(*given)))


def test_a_formula_has_large_and_hard_cases():
    def variance(xs):
        xs = xs[:1024]
        return math.fsum(x * x for x in xs) / len(xs) - (math.fsum(xs) / len(xs)) ** 2

    found = {f.family: f for f in oracle.check(formulas.sample_variance, variance).findings}
    assert set(found) == {"many-rows", "round-sizes", "large-offset"}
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
        sample_variance=formulas.sample_variance_from_squares,
        entropy=abs,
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
    assert report.failed == ("many-classes/521-classes",)


def test_an_imported_formula_is_not_ported():
    port = SimpleNamespace(evidence=formulas.evidence, sample_variance=lambda xs: 0)
    assert list(oracle.check_formulas(port, allow=quick.only("shapes"))) == ["sample_variance"]


def test_the_unbiased_variance_is_named():
    report = oracle.check(formulas.sample_variance, statistics.variance, allow=quick.only("shapes"))
    assert report.findings[0].explanation == "the divisor is N − 1, not N"
