"""Each answer that the tour's exercises print, found again by a closed form or with SciPy."""

import doctest
import re
from pathlib import Path

import numpy as np
from pytest import approx
from scipy import integrate, optimize
from scipy.stats import multivariate_normal, norm

import bayes_ref as br

PAGE = (Path(__file__).parents[2] / "docs" / "tour.md").read_text(encoding="utf-8")
SIGMA, SIGNAL = np.array([[5.0, 2], [2, 2]]), np.array([3.0, 0])
W = np.linalg.solve(SIGMA, SIGNAL)
DELTA = np.sqrt(W @ SIGNAL)


def assert_printed(exercise, *values):
    """Compare each number with a decimal point in the answers, to the last digit that is shown."""
    (text,) = (part for part in PAGE.split("\n### ") if part.startswith(f"{exercise}. "))
    answers = "".join(example.want for example in doctest.DocTestParser().get_examples(text))
    shown = re.findall(r"-?\d+\.\d+", re.sub("− ?", "-", answers))
    places = [max(len(number.partition(".")[2]), 3) for number in shown]
    assert list(map(float, shown)) == [round(v, n) for v, n in zip(values, places, strict=True)]


def tails(delta, log_odds):
    """Return the chances of answering "signal" for noise and for signal, above these log odds."""
    return norm.sf((log_odds + np.log(0.7 / 0.3)) / delta + np.array([delta, -delta]) / 2)


def test_treat_or_wait():
    risk = 0.02 * 0.1 * 40 + 0.98 * 0.08 * 3
    assert_printed(1, 0.018 / (0.018 + 0.98 * 0.08), risk)


def test_heavy_tails():
    # 2(1 + (x − 3)²) = 1 + x² at x = 6 ± √17.
    assert_printed(2, 1.5, 0.5 - np.arctan(1.5) / np.pi, 6 - 17**0.5, 6 + 17**0.5)


def test_a_curved_boundary():
    p = np.array([multivariate_normal([0, m], [v, 1]).pdf([3, 1]) for m, v in ((0, 1), (4, 4))])
    working = [0.5, 0.5, 9 / 4 + 9, *p, *p / 2, *np.log(p / 2), p.mean()]
    posterior = p / p.sum()
    # g₁ − g₂ = −⅜x₁² − 4x₂ + 8 + ln 2.
    parabolas = [2 + np.log(2) / 4, -3 / 32, 2 + np.log(2 / 5) / 4, -3 / 32]
    assert_printed(3, *working, *posterior, *posterior[::-1], *parabolas)


def test_whitening():
    variances, axes = np.linalg.eigh(SIGMA)
    assert_printed(4, *variances[::-1], *abs(axes[:, 1]), DELTA, DELTA, *variances, DELTA)


def test_a_feature_that_seems_useless():
    errors = [0.7 * a + 0.3 * (1 - b) for a, b in (tails(d, 0) for d in (DELTA, 3 / 5**0.5))]
    assert_printed(5, *errors, 0.3, 2 / 2, 5 - 2 * 2 / 2)


def test_declining_to_answer():
    sure, possible = (tails(DELTA, sign * np.log(0.85 / 0.15)) for sign in (1, -1))
    rejected, wrong = (possible - sure) @ [0.7, 0.3], 0.7 * sure[0] + 0.3 * (1 - possible[1])
    assert_printed(6, rejected, wrong, wrong + 0.15 * rejected)


def test_a_limit_on_false_alarms():
    z = norm.isf(0.01)
    assert W[0] == approx(-W[1])
    assert_printed(7, norm.sf(z - DELTA), z * DELTA / W[1], norm.cdf(DELTA / 2**0.5))


def test_unknown_priors():
    x = optimize.brentq(lambda x: np.exp(-x) - 2 * (1 - np.exp(-x / 4)), 0, 9)
    odds = np.exp(-x) / (2 * np.exp(-x / 4) / 4)
    assert_printed(8, x, np.exp(-x), odds / (1 + odds))


def test_how_tight_the_bounds_are():
    def error(x1):
        x2 = 2 + np.log(2 * 19) / 4 - 3 / 32 * x1**2
        return 0.95 * norm.pdf(x1) * norm.sf(x2) + 0.05 * norm.pdf(x1, 0, 2) * norm.cdf(x2 - 4)

    def bound(beta):
        def overlap(p, q):
            return integrate.quad(lambda x: p.pdf(x) ** beta * q.pdf(x) ** (1 - beta), -30, 30)[0]

        priors = 0.95**beta * 0.05 ** (1 - beta)
        return priors * overlap(norm(), norm(0, 2)) * overlap(norm(), norm(4))

    best = optimize.minimize_scalar(bound, bounds=(0, 1))
    assert_printed(9, integrate.quad(error, -30, 30)[0], best.fun, bound(0.5), best.x)


def test_learning_a_mean():
    Sigma_N = np.linalg.inv(np.eye(2) / 2 + 3 * np.linalg.inv(SIGMA))
    assert_printed(10, *Sigma_N @ np.linalg.solve(SIGMA, [9, 3]), *(SIGMA + Sigma_N).flat)


def test_a_learning_curve():
    classes = {0: br.Gaussian([0, 0], SIGMA), 1: br.Gaussian(SIGNAL, SIGMA)}

    def error(lda, n, seed):
        X, y = map(np.array, br.BayesClassifier([0.7, 0.3], classes).sample(n, seed=seed))
        means = np.array([X[y == k].mean(axis=0) for k in (0, 1)])
        pooled = np.cov((X - means[y]).T, bias=True) if lda else np.eye(2)
        w = np.linalg.solve(pooled, means[1] - means[0])
        cut = w @ means.mean(axis=0) + lda * np.log(1 / y.mean() - 1)
        s = np.sqrt(w @ SIGMA @ w)
        return 0.7 * norm.sf(cut / s) + 0.3 * norm.cdf((cut - w @ SIGNAL) / s)

    cases = [(lda, n) for lda in (True, False) for n in (30, 100, 300)]
    assert_printed(11, *(np.mean([error(*case, seed) for seed in range(10)]) for case in cases))
