"""The manual's scikit-learn recipes as they stand, and scoring on other libraries' tables."""

import contextlib
import re
from collections import Counter

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn import metrics
from sklearn.discriminant_analysis import (
    LinearDiscriminantAnalysis as LDA,
    QuadraticDiscriminantAnalysis as QDA,
)
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import PredefinedSplit, cross_val_predict, cross_val_score
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import bayes_ref as br
from tests.peers.tables import ORDINARY
from tests.test_layout import PACKAGE
from tests.test_vendoring import isolated


def recipes(name, heading):
    page = (PACKAGE.parent / "docs" / name).read_text(encoding="utf-8")
    section = page.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(r"```python\n(.*?)```", section, re.DOTALL)


WRAPPING = recipes("models.md", "In scikit-learn's pipelines")
CONVERTING, SERVING = recipes("vendoring.md", "A model fitted in scikit-learn")
X, Y, QUERIES = map(np.array, ORDINARY)
TEXTS = ["win cash now now", "see you at noon", "cash prize", "lunch at noon", "see the prize"]
TOPICS = ["spam", "ham", "spam", "ham", "ham"]


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    """The names that the recipes define, and the folder in which they ran."""
    names = {"folder": tmp_path_factory.mktemp("recipes")}
    with contextlib.chdir(names["folder"]):
        for recipe in "\n".join(WRAPPING), CONVERTING:
            exec(recipe, defined := {})  # each must stand alone
            names.update(defined)
    return names


def test_the_grid_scores_as_scikit_learns_own_models_do(page):
    peers = LDA(), QDA(), KNeighborsClassifier(1), KNeighborsClassifier(7)
    pipelines = (make_pipeline(StandardScaler(), peer) for peer in peers)
    expected = [cross_val_score(pipeline, page["X"], page["y"]).mean() for pipeline in pipelines]
    assert_allclose(page["search"].cv_results_["mean_test_score"], expected)
    assert isinstance(page["search"].best_estimator_["bayes"].model_, br.BayesClassifier)


def test_the_wrapper_takes_weights_and_a_vectorizers_sparse_rows(page):
    ours, theirs = (
        make_pipeline(CountVectorizer(), model).fit(TEXTS, TOPICS, **{key: [1, 2, 3, 1, 2]})
        for model, key in (
            (page["Bayes"](br.fit_multinomial_nb), "bayes__sample_weight"),
            (MultinomialNB(), "multinomialnb__sample_weight"),
        )
    )
    assert_allclose(ours.predict_proba(TEXTS), theirs.predict_proba(TEXTS), rtol=1e-12)


@pytest.mark.parametrize(
    "peer",
    [
        GaussianNB(),
        LDA(store_covariance=True),
        LDA(solver="lsqr", priors=[0.1, 0.2, 0.3, 0.4], shrinkage=0.2),
        QDA(store_covariance=True, reg_param=0.1),
    ],
)
def test_a_converted_model_has_the_same_posteriors(page, peer):
    model = br.loads(br.dumps(page["converted"](peer.fit(X, Y))))
    assert_allclose(model.predict_proba(QUERIES), peer.predict_proba(QUERIES), rtol=1e-9)


@pytest.mark.parametrize("class_count", [2, 4])
def test_lda_is_converted_whichever_divisor_its_solver_took(page, class_count):
    kept = np.isin(Y, np.unique(Y)[:class_count])
    peer, N = LDA(store_covariance=True).fit(X[kept], Y[kept]), kept.sum()
    peer.covariance_ *= (N - class_count) / N  # up to 1.8, it stored less than it decided by
    model = page["converted"](peer)
    assert_allclose(model.predict_proba(QUERIES), peer.predict_proba(QUERIES), rtol=1e-9)


@pytest.mark.parametrize(
    ("peer", "message"),
    [
        (LDA(store_covariance=True, priors=[0.1, 0.2, 0.3, 0.4]), "solver='lsqr'"),
        (BernoulliNB(binarize=1.5), r"no recipe for BernoulliNB\(binarize=1.5\)"),
    ],
)
def test_a_model_whose_posteriors_would_change_is_refused(page, peer, message):
    with pytest.raises((TypeError, ValueError), match=message):
        page["converted"](peer.fit(X, Y))


@pytest.mark.parametrize("peer", [MultinomialNB(), BernoulliNB()])
def test_a_converted_text_model_takes_counters(page, peer):
    words, text = CountVectorizer().fit(TEXTS), "cash cash at dawn"
    peer.fit(words.transform(TEXTS), TOPICS)
    model = br.loads(br.dumps(page["converted"](peer, words.get_feature_names_out())))
    expected = peer.predict_proba(words.transform([text]))
    assert_allclose(model.predict_proba([Counter(text.split())]), expected, rtol=1e-12)


def test_the_saved_model_is_served_with_nothing_installed(page):
    done = isolated(PACKAGE.parent, SERVING, page["folder"])
    assert (done.stdout, done.stderr) == ("0\n", "")


def test_cross_validation_agrees():
    folds = np.arange(len(Y)) % 3
    found = br.cross_validate(br.fit_lda, X, Y, folds=folds)
    P = cross_val_predict(LDA(), X, Y, cv=PredefinedSplit(folds), method="predict_proba")
    counts = metrics.confusion_matrix(Y, np.unique(Y)[P.argmax(axis=1)])
    assert [list(row.values()) for row in found.confusion.values()] == counts.tolist()
    assert found.log_loss == pytest.approx(metrics.log_loss(Y, P), rel=1e-10)


@pytest.mark.parametrize(
    "table",
    [
        lambda columns: pd.DataFrame(columns, index=range(len(Y), 0, -1)),
        pl.DataFrame,
        pa.table,
        lambda columns: np.array(list(columns.values())).T,
    ],
)
def test_fit_gets_the_kind_of_table_that_was_given(table):
    given = table({f"x{j}": column for j, column in enumerate(X.T)})

    def fit(rows, labels):
        assert type(rows) is type(given)
        return br.fit_lda(rows, labels)

    expected = br.cross_validate(br.fit_lda, X.tolist(), Y.tolist(), folds=3)
    assert br.cross_validate(fit, given, pd.Series(Y), folds=3) == expected


@pytest.mark.parametrize("layout", [sparse.csr_matrix, sparse.coo_array, sparse.dok_array])
def test_sparse_rows_are_scored_without_being_filled_in(layout, monkeypatch):
    counts = CountVectorizer().fit_transform(TEXTS).toarray()
    expected = br.cross_validate(br.fit_multinomial_nb, counts, TOPICS, folds=2)
    for kind in layout, sparse.csr_matrix, sparse.csr_array:
        monkeypatch.setattr(kind, "toarray", lambda *_: pytest.fail("made dense"))
    assert br.cross_validate(br.fit_multinomial_nb, layout(counts), TOPICS, folds=2) == expected
