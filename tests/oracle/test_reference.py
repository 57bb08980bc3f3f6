"""The truth comes from the formulas, and options are composed as the models document them."""

import math
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import bayes_ref as br
from bayes_ref import formulas, oracle
from bayes_ref.oracle import expectation, reference
from bayes_ref.oracle.subjects import FITTED
from bayes_ref.oracle.values import numbers
from tests.oracle import naive, quick
from tests.oracle.library import float_path
from tests.oracle.test_compare import QUERIES, X, y

PACKAGE = Path(br.__file__).parent
WEIGHTS = [1, 2, 0.5, 0, 1, 3, 1, 1, 2, 1, 1, 0.25]


@pytest.mark.parametrize(
    ("subject", "name"),
    [
        ("qda", "gaussian_discriminant"),
        ("lda", "bayes_rule"),
        ("lda", "nb_prior_estimate"),
        ("gaussian-nb", "gaussian_nb"),
        ("bernoulli-nb", "bernoulli_discriminant"),
        ("categorical-nb", "categorical_nb_estimate"),
        ("multinomial-nb", "multinomial_nb_estimate"),
        ("parzen", "kernel_density"),
        ("kde", "kernel_density"),
        ("histogram", "histogram_density"),
        ("knn", "knn_posterior"),
        ("neighbors", "minkowski_distance"),
        ("minkowski", "minkowski_distance"),
        ("mean", "ml_gaussian_mean"),
        ("covariance", "em_m_step"),
        ("em-step", "em_e_step"),
    ],
)
def test_a_fitted_subject_calls_the_formula_of_its_name(subject, name, monkeypatch):
    problem = quick.cases(subject, "shapes")[0].problem
    monkeypatch.setattr(formulas, name, lambda *_: pytest.fail("called"))
    with pytest.raises(pytest.fail.Exception, match="called"):
        reference.solve(problem)


@pytest.mark.parametrize("subject", FITTED)
@pytest.mark.slow
def test_the_truth_runs_no_code_of_the_models(subject):
    problem, ran = quick.cases(subject, "correlated")[0].problem, set()
    before = sys.getprofile()
    sys.setprofile(lambda frame, *_: ran.add(Path(frame.f_code.co_filename)))
    try:
        expectation.with_ties(problem, reference.solve(problem))
    finally:
        sys.setprofile(before)
    ours = {path for path in ran if PACKAGE in path.parents}
    shared = {path.stem for path in ours if path.parent.name not in ("oracle", "formulas")}
    assert shared <= {"arithmetic", "precision", "elimination", "matrix", "special", "containers"}


def solved(subject, family):
    problem = quick.cases(subject, family)[-1].problem
    return numbers(reference.solve(problem))


@pytest.mark.parametrize(
    ("subject", "limit", "other"),
    [
        ("covariance", "_MOST_PRODUCTS", 0),  # entry by entry
        ("em-step", "_MOST_PRODUCTS", 0),
        ("kde", "UNDERFLOW", math.inf),  # in logarithms
        ("gaussian-nb", "UNDERFLOW", math.inf),
        ("knn", "REPEATED_FROM", 0),  # by ranking the rows
    ],
)
def test_each_other_form_equals_the_formula(subject, limit, other, monkeypatch):
    by_formula = solved(subject, "shapes")
    monkeypatch.setattr(reference, limit, other)
    assert solved(subject, "shapes") == pytest.approx(by_formula, rel=1e-12, abs=1e-14)


@pytest.mark.parametrize("subject", [name for name in FITTED if "weights" in FITTED[name].options])
def test_weights_are_rows_repeated_in_the_formula(subject, monkeypatch):
    problem = quick.cases(subject, "correlated")[0].problem
    counts = [1 + i % 3 for i in range(problem.count("rows"))]
    repeated = problem.keeping("rows", [i for i, n in enumerate(counts) for _ in range(n)])
    by_formula = pytest.approx(numbers(reference.solve(repeated)), rel=1e-11, abs=1e-13)
    assert numbers(reference.solve(problem.with_options(weights=counts))) == by_formula
    monkeypatch.setattr(reference, "REPEATED_FROM", 0)
    assert reference.folded(replace(repeated, large=True)).count("rows") <= len(counts)
    assert numbers(reference.solve(replace(repeated, large=True))) == by_formula


def test_a_bin_in_several_columns_is_a_product_of_bins():
    problem = quick.cases("histogram", "shapes", width=1.5, origin=0.25)[1].problem
    for x, answer in zip(problem.queries, reference.solve(problem)):
        joints = [0.0] * 3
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
