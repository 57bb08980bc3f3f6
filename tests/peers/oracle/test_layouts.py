"""Candidates that are given NumPy's arrays, and scikit-learn's classes with no glue."""

import numpy
import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided
from sklearn.naive_bayes import GaussianNB

from bayes_ref import formulas, oracle
from tests.oracle import quick


def check(subject, mine, *families):
    return quick.check(subject, mine, "shapes", *families, arrays=np.array)


def test_a_sound_candidate_meets_every_layout():
    seen = set()

    def mean(X, weights):
        seen.add((X.flags.c_contiguous, X.flags.f_contiguous, type(weights)))
        return np.average(X, axis=0, weights=weights)

    assert check("mean", mean, "weights", "many-rows")
    assert seen >= {
        (True, False, np.ndarray),
        (False, True, np.ndarray),
        (False, False, np.ndarray),
    }


@pytest.mark.parametrize(
    ("layout", "read"),
    [
        ("transposed", lambda X: X.ravel("K").reshape(X.shape)),
        ("strided", lambda X: X if X.flags.forc else as_strided(X, strides=(X.strides[0], 8))),
    ],
)
def test_a_bug_of_layout_is_caught_and_named(layout, read):
    def mean(X):
        return read(X).mean(axis=0)

    assert quick.check("mean", lambda X: mean(np.array(X)), "shapes")  # the glue hides it
    (finding,) = check("mean", mean).findings
    assert finding.message.endswith(f"passes with contiguous arrays, fails with {layout} ones")
    *lines, call = finding.code.split("\n")
    exec("\n".join(lines), names := {"numpy": numpy, "mean": mean})
    assert eval(call, names).tolist() == finding.actual


def test_changing_an_array_is_a_failure():
    def mahalanobis(x, mu, Sigma):
        x -= mu
        return np.sqrt(x @ np.linalg.solve(Sigma, x))

    assert "changed its input x" in check(formulas.mahalanobis_distance, mahalanobis).text()


def test_an_empty_batch_keeps_its_width_and_a_missing_value_is_nan():
    seen = []

    def mine(X, y, queries, missing):
        seen.append((queries.shape, bool(np.isnan(queries).any())))

    quick.check("gaussian-nb", mine, "empty-batch", "missing", arrays=np.array)
    assert ((0, 2), False) in seen and any(has_nan for _, has_nan in seen)


def test_a_cache_by_identity_fails_with_arrays():
    class Cached(GaussianNB):
        def predict_proba(self, X):
            if getattr(self, "asked", None) is not X:
                self.asked, self.answer = X, super().predict_proba(X)
            return self.answer

    settings = {"allow": quick.only("repeats"), "arrays": np.array}
    assert oracle.check_estimator("gaussian-nb", lambda: GaussianNB(var_smoothing=0), **settings)
    report = oracle.check_estimator("gaussian-nb", lambda: Cached(var_smoothing=0), **settings)
    changed = "X", "y", "queries", "weights"  # each follows a call with the same array of queries
    assert report.failed == tuple(f"repeats/{name}-changed" for name in changed)
