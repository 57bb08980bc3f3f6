"""The truth is a formula of ``fitted``, and options are composed as the models document them."""

import math
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import bayes_ref as br
from bayes_ref import formulas, oracle
from bayes_ref.formulas import fitted
from bayes_ref.formulas.calling import replaced
from bayes_ref.oracle.subjects import FITTED
from bayes_ref.oracle.truth import answers, sensitivity
from bayes_ref.oracle.values import numbers
from tests.oracle import naive, quick
from tests.oracle.library import float_path
from tests.oracle.test_compare import QUERIES, X, data_for, y

PACKAGE = Path(br.__file__).parent
WEIGHTS = [1, 2, 0.5, 0, 1, 3, 1, 1, 2, 1, 1, 0.25]


def test_each_fitted_subject_is_the_function_of_its_name():
    assert {name.replace("-", "_"): own.truth for name, own in FITTED.items()} == {
        name: getattr(fitted, name) for name in fitted.__all__
    }
    assert quick.cases(fitted.qda, "shapes")[0].subject == "qda"


@pytest.mark.parametrize(
    ("subject", "name"),
    [
        ("qda", "gaussian_density"),
        ("qda", "ml_gaussian_covariance"),
        ("lda", "bayes_rule"),
        ("lda", "pooled_covariance"),
        ("gaussian-nb", "gaussian_density_1d"),
        ("bernoulli-nb", "bernoulli_likelihood"),
        ("categorical-nb", "multinomial_nb_estimate"),
        ("multinomial-nb", "multinomial_nb_estimate"),
        ("predictive", "mahalanobis_distance"),
        ("parzen", "kernel_density"),
        ("kde", "gaussian_kernel"),
        ("histogram", "histogram_density"),
        ("knn", "minkowski_distance"),
        ("neighbors", "minkowski_distance"),
        ("minkowski", "minkowski_distance"),
        ("mean", "ml_gaussian_mean"),
        ("em-step", "em_e_step"),
        ("em-step", "em_m_step"),
    ],
)
def test_a_fitted_subject_calls_the_slides_formulas(subject, name):
    spy = {getattr(formulas, name): lambda *_: pytest.fail("called")}
    with replaced(spy), pytest.raises(pytest.fail.Exception, match="called"):
        FITTED[subject].truth(*data_for(subject))


@pytest.mark.parametrize("subject", FITTED)
def test_the_truth_of_a_small_case_runs_no_code_of_the_models(subject):
    problem, ran = quick.cases(subject, "shapes")[0].problem, set()
    before = sys.getprofile()
    sys.setprofile(lambda frame, *_: ran.add(frame.f_code.co_filename))
    try:
        answers.answer_to(problem)
    finally:
        sys.setprofile(before)
    ours = {Path(name).relative_to(PACKAGE) for name in ran if PACKAGE in Path(name).parents}
    assert {path.parts[0] for path in ours} == {"oracle", "formulas", "numerics"}
    assert not {"linalg", "kdtree", "metrics", "models"} & {path.stem for path in ours}


@pytest.mark.parametrize("subject", [name for name in FITTED if "weights" in FITTED[name].options])
def test_weights_are_rows_repeated_in_the_formula(subject, monkeypatch):
    problem = quick.cases(subject, "shapes")[0].problem
    counts = [1 + i % 3 for i in range(problem.count("rows"))]
    repeated = problem.keeping("rows", [i for i, n in enumerate(counts) for _ in range(n)])
    by_formula = pytest.approx(numbers(answers.by_formula(repeated)), rel=1e-14, abs=1e-15)
    assert numbers(answers.by_formula(problem.with_options(weights=counts))) == by_formula
    monkeypatch.setattr(answers, "REPEATED_FROM", 0)
    folded = answers.folded(replace(repeated, large=True))
    assert folded.count("rows") <= len(counts)
    assert numbers(answers.by_formula(folded)) == by_formula


def test_a_sensitivity_is_worked_out_only_for_a_result_that_misses_the_floor(monkeypatch):
    monkeypatch.setattr(sensitivity, "_change", lambda *_: pytest.fail("worked out"))
    assert quick.check("mean", naive.mean, "shapes", seed=11)
    with pytest.raises(pytest.fail.Exception, match="worked out"):
        quick.check("mean", lambda X: X[0], "shapes", seed=11)


def test_whole_classifiers_by_hand():
    A, labels = [0, 1, 2, 4, 5, 6], [0, 0, 0, 1, 1, 1]
    for classifier in fitted.qda, fitted.lda, fitted.spherical, fitted.gaussian_nb:
        ((P_0, _),) = classifier([x + 1e9 for x in A], labels, [1e9 + 2.5])
        assert pytest.approx(1 / (1 + math.exp(-3)), rel=3e-16) == P_0
    assert fitted.gaussian_nb(A, labels, [13])[0][0] == pytest.approx(8.7565e-27, rel=1e-4)
    assert fitted.knn([0] * 100, ["a"] * 5 + ["b"] * 95, [0])[0][1] == 0.95
    tenths = fitted.histogram([0.2, 0.3, 0.39], "abb", [0.3, 0.29], width=0.1)
    assert list(map(list, tenths)) == [[0, 1], [1, 0]]
    assert fitted.kde([0.3], [0.35], bandwidth=0.1, kernel="box") == [pytest.approx(math.log(10))]
    clumps = [[0, 10], [20, 0], [0, 20]] * 30
    assert fitted.kde(clumps, [[10, 10]], bandwidth=1) == [pytest.approx(-52.936489, abs=1e-6)]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: fitted.qda([[0, 0], [1, 1], [2, 2]], "aaa", [[0, 1]]), "singular"),
        (lambda: fitted.lda([0, 1, 2], "ab", [0]), "each row a label"),
        (lambda: fitted.lda([[0, 1], [1, 3]], "ab", [[0]]), "differ in length"),
        (lambda: fitted.mean([{"a": 1}]), "goes by position"),
        (lambda: fitted.mean([]), "no rows"),
        (lambda: fitted.mean([1, 2], weights=[1, -1]), "weight of 0 or more"),
        (lambda: fitted.covariance([1], ddof=1), "no divisor"),
        (lambda: fitted.bernoulli_nb([0, 2], "ab", [0]), "give 0 or 1"),
        (lambda: fitted.knn([0, 1], "ab", [0], k=3), "from 1 to 2"),
        (lambda: fitted.parzen([0, 1], "ab", [0], bandwidth="wide"), "no rule"),
        (lambda: fitted.histogram([0, 1], "ab", [9], width=1), "undefined"),
    ],
)
def test_a_whole_classifier_refuses_what_it_cannot_fit(call, words):
    with pytest.raises(br.BayesRefError, match=words):
        call()


def test_a_bin_in_several_columns_is_a_product_of_bins():
    problem = quick.cases("histogram", "shapes", width=1.5, origin=0.25)[0].problem
    for x, answer in zip(problem.queries, answers.by_formula(problem)):
        joints = [0.0] * problem.count("classes")
        for row, c in zip(problem.X, problem.y):
            joints[c] += math.prod(
                formulas.histogram_density(a, [b], 1.5, 0.25) for a, b in zip(x, row)
            )
        assert list(map(math.exp, answer)) == pytest.approx([p / sum(joints) for p in joints])


@pytest.mark.parametrize(
    ("subject", "options"),
    [
        ("qda", {"ddof": 1, "prior_smoothing": 2}),
        ("lda", {"ddof": 1, "priors": "equal"}),
        ("spherical", {"ddof": 1}),
        ("min-distance", {"metric": "mahalanobis"}),
        ("min-distance", {"prior_smoothing": 1}),
        ("naive-bayes", {"kinds": ["gaussian", "gaussian", "categorical"], "smoothing": 0.5}),
        ("gaussian-nb", {"ddof": 1}),
        ("parzen", {"bandwidth": "silverman"}),
        ("parzen", {"bandwidth": [3, 4, 1], "kernel": "box"}),
        ("histogram", {"width": [3, 4, 1], "origin": 0.05}),
        ("histogram", {}),
        ("predictive", {"regularization": None}),
    ],
)
def test_options_compose_with_weights_and_a_constant_column(subject, options):
    options = {k: v for k, v in {"regularization": 0.1, **options}.items() if v is not None}
    data = [[*row, 7] for row in X], y, [[*x, 9] for x in QUERIES]
    report = oracle.compare(subject, float_path(subject), *data, weights=WEIGHTS, **options)
    assert report, str(report)


def test_variance_floors_by_hand():
    rows = [[0.0, 0.0], [2.0, 6.0]]  # the variances are 1 and 9
    answer = [[1 + 0.5 + 0.9, 3], [3, 9 + 0.5 + 0.9]]
    floors = {"variance_floor": 0.5, "relative_variance_floor": 0.1}
    assert oracle.compare("covariance", lambda X: answer, rows, **floors)
    constant = [[1.0], [1.0], [3.0], [3.0]], [0, 0, 1, 1], [[1.5]]
    assert oracle.compare(
        "gaussian-nb",
        lambda *data: naive.naive_bayes(*data, added=0.5),
        *constant,
        variance_floor=0.5,
    )


def test_formulas_as_subjects_by_hand():
    assert oracle.compare(
        "bayes-rule", lambda *_: [49 / 235, 186 / 235], [0.98, 0.03], [0.008, 0.992]
    )
    decide = [0.98, 0.03], [0.008, 0.992], [[0, 4], [1, 0]]  # 4 × 49 > 186
    assert oracle.compare("minimum-risk-rule", lambda *_: 0, *decide)
    assert not oracle.compare("minimum-risk-rule", lambda *_: 1, *decide)
    step = [[0.0], [4.0]], [[0.75, 0.25], [0.25, 0.75]]
    assert oracle.compare("em-m-step", lambda *_: ([0.5, 0.5], [[1], [3]], [[[3]], [[3]]]), *step)
    with pytest.raises(br.BayesRefError, match="rows of one length"):
        oracle.compare("em-m-step", print, step[0], [[0.5, 0.5], [1.0]])


def test_with_one_row_a_class_the_nearest_mean_takes_all_whatever_the_divisor():
    assert oracle.compare("min-distance", lambda *_: [[1, 0]], [0, 2], [0, 1], [0.3], ddof=1)
