"""One small model of every kind, each with queries that it can answer."""

import math
from random import Random

import bayes_ref as br
from bayes_ref.fits.names import MODELS

NAMES = ["width", "höhe"]
LABELS = ["a"] * 14 + ["b"] * 10 + ["c"] * 8
_rng = Random(6)


def _point(shift):
    u, v = _rng.random() * 3, _rng.random() * 2
    return [round(u + shift, 3), round(0.6 * u + v - shift / 2, 3)]


NUMBERS = [_point("abc".index(label)) for label in LABELS]
TABLES = {
    "numbers": NUMBERS,
    "binary": [[int(u > 2.2), int(v > 1.4)] for u, v in NUMBERS],
    "counts": [[int(u * 2), int(abs(v) * 2)] for u, v in NUMBERS],
    "categories": [[["low", "mid", "high"][int(u / 2)], v > 1.4] for u, v in NUMBERS],
    "mixed": [[u, "tall" if v > 1.4 else "short"] for u, v in NUMBERS],
}
CONSTANT_FIRST = [[7.0, *row] for row in NUMBERS]
TENTHS = [i / 10 for i in range(len(LABELS))]  # on the edges of bins, but for rounding
ODD_LABELS = [
    [False, True],
    [0, 1],
    [-0.0, 1.0],
    [1, 2.0],
    ["1", "true"],
    [2**53 - 1, 2**53 + 1],
    [-(10**30), 1e300],
    ["\ud800", "\ud83d\ude00"],
    ["\u202e\x00\x7f\x85\u2028", "\U0001f600"],
    ["", "'''\"\"\"\\\n[{ {0} %s"],
]


def classifiers():
    """Return (model, queries) by name."""
    found = {}
    for name, kind in MODELS.items():
        X = TABLES[kind.columns]
        options = {"regularization": 0.01} if name == "mixtures" else {}
        queries = X[::5] + [[None, X[0][1]]] * kind.skips_missing
        found[name] = kind.fit(X, LABELS, feature_names=NAMES, **options), queries
    loss = {
        "a": {"a": 0, "b": 2, "c": 1, "reject": 0.4, 7: 0.1},
        "b": {"a": 1, "b": -0.1, "c": 3, "reject": 0.4, 7: 2},
        "c": {"a": 5, "b": 1, "c": 0, "reject": 0.4, 7: 2},
    }
    actions = {"a": {"wait": 0, 7: 2}, "b": {"wait": 3, 7: 0.5}, "c": {"wait": 1, 7: 1.5}}
    own_families = {1.0: br.Exponential(2), 2.0: br.Uniform(1, 4), 3.0: br.Binomial(4, 0.3)}
    odd = [True, 2, 3.0, "3", 2**70, "\ud800", "é"]
    return found | {
        "knn-infinity": (br.fit_knn(NUMBERS, LABELS, k=3, p=math.inf), NUMBERS[::5]),
        "knn-all-ties": (
            br.fit_knn(TABLES["counts"], LABELS, k=2, ties="all"),
            TABLES["counts"][::3],
        ),
        "knn-tied-rows": (br.fit_knn(TABLES["counts"], LABELS, k=2), TABLES["counts"][::3]),
        "bernoulli-marginal": (
            br.fit_naive_bayes(
                [[u > 2.2, v] for u, v in NUMBERS],
                LABELS,
                kinds={"width": "bernoulli"},
                feature_names=NAMES,
            ).marginal(["width"]),
            [{"width": 1}, {"width": 0}, {"width": None}],
        ),
        "parzen-box": (
            br.fit_parzen(NUMBERS, LABELS, kernel="box", bandwidth=[2, 3], weights=range(32)),
            NUMBERS[5::5],
        ),
        "loss": (br.fit_lda(NUMBERS, LABELS, priors=[0.2, 0.5, 0.3], loss=loss), NUMBERS[::3]),
        "actions": (br.fit_lda(NUMBERS, LABELS, loss=actions), NUMBERS[::3]),
        "ignored-column": (
            br.fit_qda(CONSTANT_FIRST, LABELS, regularization=0.1),
            CONSTANT_FIRST[::5],
        ),
        "own-families": (br.BayesClassifier([0.5, 0.2, 0.3], own_families), [0.5, 2, 3.5]),
        "odd-categories": (
            br.fit_categorical_nb([[v] for v in odd], [False] * 4 + [True] * 3),
            [[v] for v in [*odd, "new"]],
        ),
    }


def densities():
    """Return (density, queries) by name."""
    line, plane = [0.25, 1.0, 3.0], NUMBERS[::8]
    gaussian = br.Gaussian([1, 2], [[2, 0.6], [0.6, 1]])
    naive = br.Independent([br.Normal(1, 2), br.Exponential(3)])
    return {
        "normal": (br.Normal(0.1, 1 / 3), line),
        "gaussian": (gaussian, plane),
        "spherical-gaussian": (br.SphericalGaussian([1, 2], 0.7), plane),
        "student-t": (br.StudentT([1, 2], [[2, 0], [0.5, 1]], 3.5), plane),
        "uniform": (br.Uniform(0, 7), line),
        "exponential": (br.Exponential(0.3), line),
        "bernoulli": (br.Bernoulli.fit([1, 0], weights=[1e30, 1]), [0, 1]),
        "binomial": (br.Binomial.fit([3, 0], trials=3, weights=[1e30, 1]), [0, 2, 3]),
        "categorical": (br.Categorical({"x": 0.7, 1: 0.2, False: 0.1}), ["x", 1, False]),
        "multinomial": (br.Multinomial([0.2, 0.5, 0.3]), [[1, 0, 2], [0, 0, 0]]),
        "beta": (br.Beta(2, 3.5), [0.25, 0.9]),
        "dirichlet": (br.Dirichlet({"x": 2, "y": 1.5, 3: 4}), [[0.2, 0.5, 0.3]]),
        "independent": (naive, [[1.0, 2.0], [None, 2.0]]),
        "mixture": (br.Mixture([0.3, 0.7], [gaussian, br.Mixture([1], [naive])]), [[1.0, 2.0]]),
        "histogram-density": (br.Histogram.fit(NUMBERS, width=[2, 3], origin=0.5), plane),
        "histogram-edges": (br.Histogram.fit(TENTHS, width=0.1, weights=range(1, 33)), TENTHS),
        "box-edges": (br.KernelDensity(TENTHS, 0.2, "box", weights=range(1, 33)), TENTHS),
        "kernel-density": (br.KernelDensity.fit(NUMBERS[:6]), plane),
        "neighbor-density": (br.NeighborDensity.fit(NUMBERS[:6], k=2, p=3), plane),
    }


def answers(model, queries):
    """Return the logarithms that a model gives, and its decisions as text that shows their type."""
    if isinstance(model, br.BayesClassifier):
        logs = [value for row in model.predict_log_proba(queries) for value in row]
        return logs, [ascii(label) for label in (*model.classes, *model.predict(queries))]
    return [model.log_pdf(x) for x in queries], []


EVERY_KIND = classifiers() | densities()
