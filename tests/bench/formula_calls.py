"""Arguments for any formula, whose annotations give their shapes and their domains."""

import inspect
import math
from functools import partial
from statistics import NormalDist

from bayes_ref import formulas
from bayes_ref.fits.names import MODELS
from bayes_ref.formulas import fitted

P_1, P_2, LINE = NormalDist(0, 1).pdf, NormalDist(1.5, 2).pdf, (-math.inf, math.inf)


def density(x, theta):
    """A wide one, whose product over many rows stays within floats."""
    return math.exp(-((x - theta) ** 2) / 200)


def table(p, rows, columns, name, each=lambda z: z):
    return [list(map(each, p.normals(columns, f"{name} {k}"))) for k in range(rows)]


def rate(z):
    return 0.5 + math.atan(z) / 4


def count(z):
    return int(abs(z) * 2) % 4


def partition(p):
    cuts = [-math.inf, *sorted(p.normals(p.M - 1, "cuts")), math.inf]
    return list(zip(cuts, cuts[1:]))


# Each takes the problem and the argument's name, which seeds it.
BY_ANNOTATION = {
    "float": lambda p, name: 0.3,
    "object": lambda p, name: 0.3,
    "Observation": lambda p, name: 0.3,
    "Probability": lambda p, name: 0.65 if name in ("P_2", "P_j", "P_minus") else 0.35,
    "Likelihood": lambda p, name: 0.2,
    "Discriminant": lambda p, name: p.normals(1, name)[0],
    "Variance": lambda p, name: 2.5 if name == "sigma2_2" else 1.3,
    "Positive": lambda p, name: 0.8,
    "NotNegative": lambda p, name: 1.5,
    "Order": lambda p, name: 3,
    "Count": lambda p, name: 1,
    "Size": lambda p, name: getattr(p, name) if name in ("N", "D", "M") else 5,
    "Label": lambda p, name: 0,
    "Point": lambda p, name: p.normals(p.D, name),
    "Variances": lambda p, name: p.shares(p.D, name),
    "Marginals": lambda p, name: p.shares(p.D, name),
    "Bits": lambda p, name: [int(z > 0) for z in p.normals(p.D, name)],
    "Rates": lambda p, name: list(map(rate, p.normals(p.D, name))),
    "Square": lambda p, name: table(p, p.D, p.D, name),
    "Covariance": lambda p, name: p.covariance(p.D, name),
    "Likelihoods": lambda p, name: p.shares(p.M, name),
    "Priors": lambda p, name: p.shares(p.M, name),
    "Discriminants": lambda p, name: p.normals(p.M, name),
    "ClassCounts": lambda p, name: [k % 3 + (1 if name == "k" else 9) for k in range(p.M)],
    "Means": lambda p, name: table(p, p.M, p.D, name),
    "FeatureLikelihoods": lambda p, name: table(p, p.M, p.D, name, rate),
    "Loss": lambda p, name: table(p, p.M, p.M, name, abs),
    "Costs": lambda p, name: p.shares(p.M, name),
    "SamplesByClass": lambda p, name: [table(p, p.N // p.M, p.D, k) for k in range(p.M)],
    "Values": lambda p, name: p.normals(p.N, name),
    "Counts": lambda p, name: list(map(count, p.normals(p.N, name))),
    "Probabilities": lambda p, name: p.shares(p.N, name),
    "Labels": lambda p, name: p.y if name == "t" else list(map(count, p.normals(p.N, name))),
    "Samples": lambda p, name: p.numbers,
    "Documents": lambda p, name: p.counts,
    "Indicators": lambda p, name: [[int(k == label) for k in range(p.M)] for label in p.y],
    "Responsibilities": lambda p, name: [p.shares(p.M, k) for k in range(p.N)],
    "Function": lambda p, name: P_2 if name == "p_2" else P_1,
    "Densities": lambda p, name: [NormalDist(mu, 1).pdf for mu in p.normals(p.M, name)],
    "Model": lambda p, name: density,
    "Window": lambda p, name: formulas.gaussian_kernel,
    "Interval": lambda p, name: (-2, 3),
    "Region": lambda p, name: {"R_1": (-math.inf, 1), "R_2": (1, math.inf)}.get(name, LINE),
    "Partition": lambda p, name: partition(p),
    "list[Observation]": lambda p, name: p.normals(p.N, name),
    "Iterable[SupportsFloat]": lambda p, name: p.normals(p.D, name),
    "Iterable[Iterable[SupportsFloat]]": lambda p, name: p.numbers,
    "Two[Priors]": lambda p, name: [0.35, 0.65],
    "Two[Posteriors]": lambda p, name: [0.35, 0.65],
    "Two[Loss]": lambda p, name: [[0, 2], [0.5, 0]],
    "Two[Point]": lambda p, name: p.normals(2, name),
    "Three[Rates]": lambda p, name: [0.3, 0.4, 0.7],
}
# Where a formula asks more of its arguments than their annotations say.
SPECIAL = {
    "likelihood_ratio_test": lambda p: {"likelihoods": [0.2, 0.3]},
    "maximum_entropy": lambda p: {"f": [lambda x: x, lambda x: x * x], "eta": [0.3, -0.5]},
    "prior_from_interval": lambda p: {"b": 2.0},
    "two_class_risk_rule": lambda p: {"likelihoods": [0.2, 0.3]},
    "two_class_rule": lambda p: {"likelihoods": [0.2, 0.3]},
}


def formula_arguments(name, p):
    """Return the keywords of a call of ``formulas.name``."""
    given = SPECIAL[name](p) if name in SPECIAL else {}
    for key, symbol in inspect.signature(
        inspect.unwrap(getattr(formulas, name))
    ).parameters.items():
        if key not in given and (symbol.default is symbol.empty or symbol.annotation == "Size"):
            given[key] = BY_ANNOTATION[symbol.annotation](p, key)
    return given


def formula_call(name, p):
    return partial(getattr(formulas, name), **formula_arguments(name, p))


def fitted_call(name, p):
    model = MODELS.get(name.replace("_", "-"))
    columns = model.columns if model else "numbers"
    X = getattr(p, "counts" if columns in ("categories", "mixed") else columns)
    known = {
        "X": lambda: X,
        "y": lambda: p.y,
        "queries": lambda: X[:3],
        "a": lambda: X[0],
        "b": lambda: X[1],
        "proportions": lambda: p.shares(p.M, "proportions"),
        "means": lambda: X[: p.M],
        "covariances": lambda: [p.covariance(p.D, k) for k in range(p.M)],
    }
    function = getattr(fitted, name)
    needed = [
        q.name for q in inspect.signature(function).parameters.values() if q.default is q.empty
    ]
    return partial(function, **{key: known[key]() for key in needed})
