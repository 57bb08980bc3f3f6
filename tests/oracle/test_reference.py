"""The truth comes from the formulas, and options are composed as the models document them."""

import pytest

import bayes_ref as br
from bayes_ref import formulas, oracle
from bayes_ref.oracle import models
from tests.oracle import naive
from tests.oracle.library import float_path
from tests.oracle.test_compare import QUERIES, X, y

WEIGHTS = [1, 2, 0.5, 0, 1, 3, 1, 1, 2, 1, 1, 0.25]


def test_the_expected_values_follow_the_formulas_and_not_the_models(monkeypatch):
    right = naive.mean(X)
    monkeypatch.setattr(models, "solve", lambda problem: [1.0, 1.0])
    assert oracle.compare("mean", lambda X: right, X, floor=1e-12).findings == ()
    monkeypatch.undo()
    body = formulas.ml_gaussian_mean
    monkeypatch.setattr(formulas, "ml_gaussian_mean", lambda X: body(X) * (1 + 1e-9))
    assert not oracle.compare("mean", lambda X: right, X)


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
    with pytest.raises(br.BayesRefError, match="expected 2 values"):
        oracle.compare("em-m-step", print, step[0], [[0.5, 0.5], [1.0]])


def test_with_one_row_a_class_the_nearest_mean_takes_all_whatever_the_divisor():
    assert oracle.compare("min-distance", lambda *_: [[1, 0]], [0, 2], [0, 1], [0.3], ddof=1)
