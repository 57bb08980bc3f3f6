"""The oracle on faiss and on ONNX graphs. docs/findings.md quotes these results."""

from functools import partial
from importlib.metadata import version
from pathlib import Path

import faiss
import numpy as np
import onnxruntime
import pytest
from skl2onnx import to_onnx
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.naive_bayes import GaussianNB

import bayes_ref as br
from bayes_ref import oracle

PAGE = (Path(__file__).parents[2] / "docs" / "findings.md").read_text(encoding="utf-8")
X = [[0.0], [1.0], [2.0], [4.0], [5.0], [6.0]]
y = [0, 0, 0, 1, 1, 1]


def flat_index(X, queries, k=1, *, centred=False):
    centre = np.mean(X, axis=0) * centred
    index = faiss.IndexFlatL2(len(X[0]))
    index.add(np.float32(X - centre))
    return index.search(np.float32(queries - centre), k)[1]


def graph(estimator, X, y, column=1):
    proto = to_onnx(estimator.fit(X, y), np.float32(X), options={"zipmap": False})
    session = onnxruntime.InferenceSession(proto.SerializeToString())
    return lambda queries: session.run(None, {"X": np.float32(queries)})[column]


def test_the_page_names_these_versions():
    for package in "faiss-cpu", "skl2onnx", "onnxruntime":
        assert f"{package} {version(package)}" in PAGE


def test_faiss_loses_neighbours_far_from_zero_in_a_large_batch():
    report = oracle.check("neighbors", flat_index, dtype="float32")
    assert (report.verdict, report.failed) == ("fragile", ("large-offset/wide-queries",))
    (finding,) = report.findings
    assert "far from zero" in finding.hint
    assert f'"{finding.message.partition("; ")[2]}"' in PAGE
    assert oracle.check("neighbors", partial(flat_index, centred=True), dtype="float32")


def test_two_class_lda_in_onnx_has_its_odds_squared():
    mine = graph(LinearDiscriminantAnalysis(), X, y)
    report = oracle.check_model(br.fit_lda(X, y), mine, dtype="float32")
    assert report.verdict == "wrong"
    assert "the odds are squared" in report.findings[0].explanation
    assert mine([[3.25]])[0][1] == pytest.approx(1 / (1 + np.exp(-3)), rel=1e-5)  # 0.953
    theirs = LinearDiscriminantAnalysis().fit(X, y).predict_proba([[3.25]])
    assert theirs[0][1] == pytest.approx(1 / (1 + np.exp(-1.5)))  # 0.818


def test_its_labels_are_right():
    mine = graph(LinearDiscriminantAnalysis(), X, y, column=0)
    assert oracle.check_model(br.fit_lda(X, y), mine, output="label", dtype="float32")


@pytest.mark.parametrize(
    ("estimator", "fit"),
    [(LinearDiscriminantAnalysis(), br.fit_lda), (GaussianNB(var_smoothing=0), br.fit_gaussian_nb)],
)
def test_three_classes_agree(estimator, fit):
    rng = np.random.default_rng(0)
    labels = rng.choice(3, 90, p=[0.5, 0.3, 0.2])
    rows = rng.normal(size=(90, 4)) @ rng.normal(size=(4, 4)) + labels[:, None]
    report = oracle.check_model(fit(rows, labels), graph(estimator, rows, labels), dtype="float32")
    assert report, str(report)
