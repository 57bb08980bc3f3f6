import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

import bayes_ref as br
from bayes_ref import oracle
from bayes_ref.oracle.dtypes import DTYPES
from tests.oracle import quick
from tests.peers.oracle.fast import Fast

RNG = np.random.default_rng(0)
FRAME = pd.DataFrame(RNG.normal(size=(30, 2)), columns=["u", "v"])
LABELS = pd.Series(["b"] * 18 + ["a"] * 12)


def frame_out(X, y, queries, priors=None):
    model = QuadraticDiscriminantAnalysis(priors=priors).fit(X, y)
    return pd.DataFrame(model.predict_proba(queries))


def test_frames_go_in_by_name_and_come_out_by_row():
    seen = []

    def mine(X, y, queries):
        seen.append(queries)
        return frame_out(X, y, queries)

    assert oracle.compare("qda", mine, FRAME, LABELS, FRAME[["v", "u"]][:3]).verdict == "agrees"
    assert seen == [FRAME[:3].to_numpy().tolist()]


def test_arrays_serve_as_data_options_and_dtype():
    X = FRAME.to_numpy(np.float32)
    settings = {"priors": np.array([0.25, 0.75]), "dtype": X.dtype, "floor": np.float64(1e-5)}
    assert (
        oracle.compare("qda", frame_out, X, LABELS.to_numpy(), X[:3], **settings).verdict
        == "agrees"
    )
    report = oracle.compare(
        "covariance", lambda X: np.cov(X, rowvar=False), X[:, 0], ddof=np.int64(1)
    )
    assert report.verdict == "agrees"


def test_priors_and_a_loss_in_pandas_are_read_by_label():
    seen = []

    def mine(X, y, queries, priors, loss):
        seen.append((priors, loss))
        return [0] * len(queries)

    priors = pd.Series({"b": 0.25, "a": 0.75})
    loss = pd.DataFrame({"b": {"b": 0, "a": 1}, "a": {"b": 5, "a": 0}})
    oracle.compare("qda", mine, FRAME, LABELS, FRAME[:1], output="label", priors=priors, loss=loss)
    assert seen[0] == ([0.75, 0.25], [[0, 1], [5, 0]])
    with pytest.raises(br.BayesRefError, match="each class in y"):
        oracle.compare("qda", frame_out, FRAME, LABELS, FRAME[:1], priors=priors.rename({"a": "A"}))


def test_means_and_covariances_in_pandas_are_read_by_name():
    seen = []

    def mine(*given):
        seen.append(given)
        return br.chernoff_exponent(br.Gaussian(*given[:2]), br.Gaussian(*given[2:4]), given[4])

    first, second = FRAME[:18], FRAME[18:]
    swapped = second[["v", "u"]]
    data = first.mean(), first.cov(), swapped.mean(), swapped.cov(), 0.25
    assert oracle.compare("chernoff-exponent", mine, *data)
    assert seen[0][2] == second.mean().tolist()
    assert np.allclose(seen[0][3], second.cov(), rtol=1e-14, atol=0)


def test_the_16_bit_types_round_as_numpy_does():
    xs = (RNG.normal(size=500) * 10.0 ** RNG.integers(-9, 4, 500)).tolist()
    assert DTYPES["float16"].rounded(xs) == np.float16(xs).tolist()
    assert DTYPES["float32"].rounded(xs) == np.float32(xs).tolist()
    singles = np.float32(xs)
    assert DTYPES["bfloat16"].rounded(singles.tolist()) == bfloat16(singles).tolist()


def bfloat16(values):
    bits = np.float32(values).view(np.uint32)
    return ((bits + 0x7FFF + (bits >> 16 & 1)) & 0xFFFF0000).view(np.float32)


@pytest.mark.parametrize(("dtype", "narrowed"), [("float16", np.float16), ("bfloat16", bfloat16)])
@pytest.mark.parametrize("subject", ["gaussian-nb", "multinomial-nb", "mean"])
def test_sixteen_bits_pass_with_wide_sums_and_still_show_a_bug(subject, dtype, narrowed):
    function = getattr(Fast(np.float32), subject.replace("-", "_"))

    def mine(*data):
        return narrowed(function(*data) if subject == "mean" else np.exp(function(*data)))

    report = oracle.check(subject, mine, dtype=dtype)
    assert report, str(report)
    assert len(report.passed) > 3 * len(report.too_sensitive)
    assert not quick.check(subject, lambda *data: np.flip(mine(*data), -1), "shapes", dtype=dtype)
    assert quick.check(subject, mine, "shapes").conventions == {"dtype": dtype}
