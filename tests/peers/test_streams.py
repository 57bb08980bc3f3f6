"""Statistics on other engines and from other containers, and sparse matrices that stay sparse."""

import dask.bag
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.naive_bayes import BernoulliNB, MultinomialNB

import bayes_ref as br
from tests.problems import labelled


def summarise(pairs):
    statistics = br.SufficientStatistics("qda")
    for x, label in pairs:
        statistics.add(x, label)
    return statistics


@pytest.mark.parametrize("parts", [1, 11])
def test_a_dask_bag_gives_the_same_model_however_it_is_cut(parts):
    pairs = list(zip(*labelled(5)))
    bag = dask.bag.from_sequence(pairs, npartitions=parts)
    merged = bag.reduction(summarise, sum, split_every=2).compute(
        scheduler="processes", num_workers=2
    )
    assert br.dumps(merged.fit()) == br.dumps(summarise(pairs).fit())


def test_frames_are_matched_by_name_and_declare_their_categories():
    frame = pd.DataFrame({"u": [1.0, 2, 4, 7, 9, 8], "v": pd.Categorical([1, 1, 2, 2, 2, 1])})
    y = pd.DataFrame({"label": list("aaabbb")})
    statistics = br.SufficientStatistics("naive-bayes")
    statistics.update(frame[:2], y[:2])
    statistics.update(frame[["v", "u"]][2:], y[2:])
    expected = br.fit_naive_bayes(frame, y).predict_proba(frame)
    np.testing.assert_allclose(statistics.fit().predict_proba(frame), expected, rtol=1e-13)


@pytest.mark.parametrize("held", [sparse.csr_matrix, sparse.coo_array, sparse.dok_array])
@pytest.mark.parametrize(
    ("name", "peer"), [("multinomial-nb", MultinomialNB), ("bernoulli-nb", BernoulliNB)]
)
def test_sparse_matrices_are_never_made_dense(name, peer, held, monkeypatch):
    rng = np.random.default_rng(0)
    counts = rng.poisson(0.05, (60, 300))
    X, y = (
        counts.clip(0, 1) if peer is BernoulliNB else counts,
        rng.choice(3, 60, p=[0.5, 0.3, 0.2]),
    )
    expected, table = peer().fit(X, y).predict_log_proba(X), held(X)
    for kind in (held, sparse.csr_matrix, sparse.csr_array):
        monkeypatch.setattr(kind, "toarray", lambda self: pytest.fail("made dense"))
    model = getattr(br, f"fit_{name.replace('-', '_')}")(table, y)
    np.testing.assert_allclose(model.predict_log_proba(table), expected, atol=1e-11)
    assert model.decide(sparse.csr_matrix(X[:1])) == expected[0].argmax()
    statistics = br.SufficientStatistics(name)
    statistics.update(table, y)
    assert statistics.fit() == model


def test_a_frame_that_counts_its_columns_from_0_is_read_as_a_fit_reads_it():
    frame = pd.DataFrame({0: pd.Categorical([1, 2, 1, 3, 3, 2]), 1: [1, 2, 3, 4, 5, 7]})
    statistics = br.SufficientStatistics("naive-bayes", feature_names=["u", "v"])
    statistics.update(frame, list("aaabbb"))
    assert statistics.fit().feature_kinds == ("category", "number")
    headerless = br.fit_naive_bayes(frame, list("aaabbb"))
    expected = headerless.predict_proba(frame.values.tolist())
    assert headerless.predict_proba(frame.set_axis(["u", "v"], axis=1)) == expected
    with pytest.raises(br.BayesRefError, match="named 'u'"):
        statistics.update(frame.set_axis([1, 2], axis=1), list("aaabbb"))


def test_a_frame_s_categories_after_numbers_are_refused():
    statistics = br.SufficientStatistics("naive-bayes")
    statistics.add({"u": 1.5}, "a")
    with pytest.raises(br.BayesRefError, match="mixes numbers and categories"):
        statistics.update(pd.DataFrame({"u": pd.Categorical(["x"])}), ["a"])
