"""Published results on other people's data."""

import csv
import math
import re

import pytest
from pytest import approx

import bayes_ref as br
from bayes_ref.lecture.iris import load_iris


def read(path):
    with path.open(newline="") as file:
        return list(csv.reader(file))[1:]


def mistakes(model, X, y):
    return [k + 1 for k, (got, label) in enumerate(zip(model.predict(X), y)) if got != label]


@pytest.fixture(scope="module")
def vowel(public_data):
    tables = (read(public_data / "vowel" / name) for name in ("vowel.train", "vowel.test"))
    return [([list(map(float, r[2:])) for r in t], [int(r[1]) for r in t]) for t in tables]


@pytest.mark.parametrize(
    ("fit", "errors"),
    [(br.fit_lda, [167, 257]), (br.fit_qda, [6, 244]), (br.fit_gaussian_nb, [148, 249])],
)
def test_vowel(vowel, fit, errors):
    model = fit(*vowel[0])
    assert [len(mistakes(model, *table)) for table in vowel] == errors


def test_vowel_posterior_has_divisor_n(vowel):
    assert br.fit_lda(*vowel[0]).posterior(vowel[1][0][0])[1] == approx(0.0483163584, abs=1e-10)


def test_vowel_nearest_neighbour(vowel):
    assert len(mistakes(br.fit_knn(*vowel[0], k=1), *vowel[1])) == 202


@pytest.mark.parametrize(("smoothing", "no"), [(0, 486 / 611), (1, 3025 / 4201)])
def test_play_tennis(public_data, smoothing, no):
    rows = read(public_data / "playtennis" / "PlayTennis.csv")
    model = br.fit_categorical_nb([r[2:] for r in rows], [r[1] for r in rows], smoothing=smoothing)
    assert model.posterior(["Sunny", "Cool", "High", "Strong"])["No"] == approx(no, rel=1e-14)


@pytest.mark.parametrize("fit", [br.fit_lda, br.fit_qda])
def test_iris(fit):
    assert mistakes(fit(*load_iris()), *load_iris()) == [71, 84, 134]


def test_old_faithful(public_data):
    X = [list(map(float, row)) for row in read(public_data / "faithful" / "faithful.csv")]
    fit = br.estimate_mixture(X, 2)
    assert fit.converged
    assert fit.log_likelihoods[-1] == approx(-1130.2639601847, abs=1e-9)
    assert sorted(fit.mixture.weights) == approx([0.355873, 0.644127], abs=5e-7)
    assert fit.bic == approx(2322.192, abs=5e-4)


@pytest.mark.parametrize(
    "name",
    ["Lew", "Lottery", "Mavro", "Michelso", "NumAcc1", "NumAcc2", "NumAcc3", "NumAcc4", "PiDigits"],
)
def test_nist(public_data, name):
    text = (public_data / "nist" / f"{name}.dat").read_text()
    mean, deviation = (float(re.search(rf"\b{key}:\s+(\S+)", text)[1]) for key in ("ybar", "s"))
    values = list(map(float, re.split(r"Data: Y\s+-+\s", text)[1].split()))
    # In these, rounding the input to floats costs more than the computation does.
    limit = {"NumAcc3": 3.5e-10, "NumAcc4": 5.6e-9}.get(name, 1e-13)
    normal, gaussian = br.Normal.fit(values, ddof=1), br.Gaussian.fit(values, ddof=1)
    assert [normal.mean, *gaussian.mean] == approx([mean] * 2, rel=1e-14)
    deviations = [math.sqrt(normal.variance), gaussian.factor[0][0]]
    assert deviations == approx([deviation] * 2, rel=limit, abs=0)


@pytest.mark.parametrize(("name", "errors"), [("lda", 1247), ("qda", 501)])
def test_letter(public_data, name, errors):
    rows = read(public_data / "letter" / "letterdata.csv")
    X, y = [list(map(float, row[1:])) for row in rows], [row[0] for row in rows]
    statistics = br.SufficientStatistics(name)
    statistics.update(X[:16000], y[:16000])
    for model in (getattr(br, f"fit_{name}")(X[:16000], y[:16000]), statistics.fit()):
        assert len(mistakes(model, X[16000:], y[16000:])) == errors
