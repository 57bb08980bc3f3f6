import numpy as np
import pandas as pd
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

from bayes_ref import oracle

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
