"""Arguments for the functions, classes and methods of the API reference, by their names."""

import inspect
import math
from collections import Counter
from fractions import Fraction
from functools import partial
from itertools import cycle
from operator import mul
from pathlib import Path
from random import Random

import bayes_ref as br
from bayes_ref import export, formulas, lecture, oracle, plots
from bayes_ref.cli.main import main
from bayes_ref.fits.names import MODELS
from tests.bench.formula_calls import formula_arguments

FEW_SAMPLES = 5  # for each row, where a result is sampled. The default takes a second.


def table(p, kind="qda"):
    return getattr(p, MODELS[kind].columns)


def model(p, kind="qda"):
    # The classes of a small table are too small for mixtures that are not regularized.
    options = {"regularization": 1e-3, "tolerance": 1e-3} if kind == "mixtures" else {}
    return MODELS[kind].fit(table(p, kind), p.y, **options)


def values(p):
    return p.normals(p.N, "values")


def positives(p):
    return list(map(abs, values(p)))


def bits(p):
    return [int(z > 0) for z in values(p)]


def point(p):
    return p.numbers[0]


def gaussian(p, name="first"):
    return br.Gaussian(p.normals(p.D, name), p.covariance(p.D, name))


def mixture(p):
    return br.Mixture(p.shares(p.M, "weights"), model(p).densities.values())


def two_gaussians(p):
    return br.BayesClassifier([0.35, 0.65], {0: gaussian(p), 1: gaussian(p, "second")})


def on_a_line(p):
    normals = {k: br.Normal(mu, 1 + k % 3) for k, mu in enumerate(p.normals(p.M, "line"))}
    return br.BayesClassifier(p.shares(p.M, "priors"), normals)


def plane(p):
    return [row[:2] for row in p.numbers]


def saved(p):
    br.save(model(p), "model.json")
    return "model.json"


def vectors(p):
    assert main(["vectors", "evidence", "-o", "vectors.json"]) == 0
    return Path("vectors.json")


def statistics(p):
    held = br.SufficientStatistics("qda")
    held.update(p.numbers, p.y)
    return held


def lda(X, y, queries):
    return br.fit_lda(X, y).predict_proba(queries)


class Estimator:
    """LDA, in scikit-learn's manner."""

    def fit(self, X, y):
        self.model = br.fit_lda(X, y)
        self.classes_ = self.model.classes
        return self

    def predict_proba(self, X):
        return self.model.predict_proba(X)


class Port:
    """A module of one formula."""

    evidence = staticmethod(lambda likelihoods, priors: math.fsum(map(mul, likelihoods, priors)))


# A function of the problem stands for its result. Any other function is held in ``itself``.
def itself(function):
    return lambda p: function


USUAL = {
    **{"X": table, "rows": table, "y": lambda p: p.y, "x": point, "data": values, "values": values},
    **{"model": model, "mixture": mixture, "start": mixture, "density": gaussian, "path": saved},
    **{"p1": gaussian, "p2": partial(gaussian, name="second"), "prior": br.Normal(0.2, 3)},
    **{"mean": 0.4, "variance": 1.7, "low": -4.5, "high": 5.5, "a": 2.5, "b": 3.5, "dof": 4.5},
    **{"k": 5, "h": 0.4, "beta": 0.4, "mass": 0.9, "error": 0.1, "cost": 0.2, "theta": 0.3},
    **{"information": 2.5, "strength": 1.5, "positive": 1, "p": 0.3, "columns": [0]},
    **{"size": lambda p: p.N, "n": lambda p: p.N, "features": lambda p: p.D},
    "samples": lambda p: FEW_SAMPLES * p.N,
    "rng": lambda p: p.random("draws"),
    "factor": lambda p: gaussian(p).factor,
    "priors": lambda p: p.shares(p.M, "priors"),
    "loss": lambda p: br.reject_loss(range(p.M), 0.2),
    "responsibilities": lambda p: [p.shares(p.M, k) for k in range(p.N)],
    "family": itself(lambda theta: br.Normal(theta, 1.7)),
    "text": lambda p: br.dumps(model(p)),
}
IN_COLUMNS = {"mean": point, "data": table}
ON_A_LINE = {"x": 0.7}
TWO_CLASSES = {"model": two_gaussians}
CHECK_OF_LDA = {"subject": "lda", "candidate": itself(lda), "hard": False}
CHECK_OF_MEAN = {"subject": "mean", "candidate": itself(br.mean), "hard": False}
# Where a class, a function or a method needs others, or an argument that has a default.
SPECIAL = {
    "BayesClassifier": {"densities": lambda p: model(p).densities},
    "Bernoulli": {"x": 1, "data": bits},
    "Beta": {**ON_A_LINE, "data": bits},
    "Binomial": {"trials": lambda p: p.N, "x": 1, "data": bits},
    "Categorical": {
        "probabilities": lambda p: dict(enumerate(p.shares(p.M, "shares"))),
        "x": 1,
        "data": lambda p: p.y,
    },
    "Dirichlet": {
        "alphas": lambda p: {k: 2 + k for k in range(p.M)},
        "x": lambda p: p.shares(p.M, "shares"),
        "data": lambda p: p.y,
    },
    "EmpiricalCDF": ON_A_LINE,
    "Exponential": {**ON_A_LINE, "data": positives},
    "Gaussian": {**IN_COLUMNS, "covariance": lambda p: p.covariance(p.D, "covariance")},
    "Gaussian.conditional": {"given": {0: 0.7}},
    "Gaussian.transformed": {"A": lambda p: p.covariance(p.D, "A")},
    "Histogram": {"counts": lambda p: Counter(map(tuple, p.counts)), "width": 0.8, "data": table},
    "Independent": {"parts": lambda p: [br.Normal(mu, 2) for mu in point(p)]},
    "KernelDensity": {"bandwidth": 0.8, "data": table},
    "KernelDensity.fit": {"bandwidth": "leave-one-out"},
    "Mixture": {
        "weights": lambda p: mixture(p).weights,
        "components": lambda p: mixture(p).components,
    },
    "Multinomial": {
        "probabilities": lambda p: p.shares(p.D, "shares"),
        "x": lambda p: p.counts[0],
        "data": lambda p: p.counts,
    },
    "NeighborDensity": {"search": lambda p: br.NeighborSearch(p.numbers), "data": table},
    "NeighborDensity.fit": {"k": 5},
    "Normal": ON_A_LINE,
    "NormalInverseWishart": {**IN_COLUMNS, "dof": lambda p: p.D + 2},
    "ParameterPosterior": {**ON_A_LINE, "f": itself(abs)},
    "SphericalGaussian": IN_COLUMNS,
    "StudentT": IN_COLUMNS,
    "SufficientStatistics": {"model": "qda", "label": 1},
    "Uniform": ON_A_LINE,
    "Vector": {"entries": values},
    "as_decimal": {"x": Fraction(1, 3)},
    "as_density": {"source": itself(br.Normal(0, 1).pdf)},
    "assess_rule": {"rule": lambda p: model(p, "lda")},
    "bhattacharyya_bound": TWO_CLASSES,
    "chernoff_bound": TWO_CLASSES,
    "cross_validate": {"fit": itself(br.fit_lda)},
    "decision_regions": {"model": on_a_line},
    "decision_surface": TWO_CLASSES,
    "em": {"max_iterations": 10, "tolerance": 0},
    "estimate_mixture": {"components": 2, "regularization": 1e-3},
    "fit_classifier": {"estimator": itself(br.Gaussian)},
    "fit_mixtures": {"regularization": 1e-3},
    "hyperplane": {"model": lambda p: model(p, "lda"), "first": 0, "second": 1},
    "likelihood_ratio_test": TWO_CLASSES,
    "linear_discriminants": {"model": lambda p: model(p, "lda")},
    "log_likelihood": {"data": table},
    "main": {"argv": ["formula", "bayes-rule"]},
    "maximum_entropy": {"mean": 0.4, "variance": 1.7},
    "maximum_entropy_on": {"moments": [0.2]},
    "mean_predictive": {"posterior": br.Normal(0.2, 3)},
    "minimax": TWO_CLASSES,
    "minkowski": {"a": point, "b": lambda p: p.numbers[1], "p": 3},
    "neyman_pearson": TWO_CLASSES,
    "reject_loss": {"classes": lambda p: range(p.M)},
    "roc_curve": {**TWO_CLASSES, "points": 11},
    "simulate_estimator": {
        "estimator": itself(max),
        "sample": itself(Random.random),
        "truth": 1,
        "trials": 100,
    },
    "assert_agrees": CHECK_OF_MEAN,
    "check": CHECK_OF_LDA,
    "check_estimator": {**CHECK_OF_LDA, "make": itself(Estimator)},
    "check_formulas": {"module": itself(Port)},
    "check_model": {"candidate": lambda p: model(p).predict_proba},
    "read_vectors": {"path": vectors},
    "plot_chernoff": TWO_CLASSES,
    "plot_classifier": {
        "model": lambda p: br.fit_qda(plane(p), p.y),
        "X": plane,
        "y": lambda p: p.y,
    },
    "plot_densities": {"densities": lambda p: on_a_line(p).densities, "X": values},
    "plot_mixture": {"mixture": lambda p: mixture(p).marginal([0, 1]), "X": plane},
    "plot_roc": TWO_CLASSES,
    "side_by_side": {"figures": lambda p: [plots.plot_chernoff(two_gaussians(p))] * p.M},
    "Figure.save": {"path": "figure.svg"},
}
# What a method is called on, where that is not made by its class.
OWNERS = {
    "BayesClassifier": model,
    "SufficientStatistics": statistics,
    "Figure": lambda p: plots.plot_densities(on_a_line(p).densities, values(p)),
    "Report": lambda p: oracle.check("joint-discriminant", lambda likelihood, P: P, hard=False),
}
# Calls that keywords cannot describe, or that must finish what the function leaves lazy.
WHOLE = {
    "cases": lambda p: lambda: list(oracle.cases("mean", hard=False)),
    "compare": lambda p: partial(oracle.compare, "lda", lda, p.numbers, p.y, p.numbers[:5]),
    "working": lambda p: partial(_working, formula_arguments("gaussian_density", p)),
}


def _working(arguments):
    return str(lecture.working(formulas.gaussian_density, **arguments))


def in_turn(function, rows):
    """Return a task that asks about another row each time, since a search keeps its last answer."""
    queries = cycle(rows)
    return lambda: function(next(queries))


def bound(function, name, p):
    """Return the function with the arguments that it has under this name in the reference."""
    if name in WHOLE:
        return WHOLE[name](p)
    special = {**SPECIAL.get(name.partition(".")[0], {}), **SPECIAL.get(name, {})}
    if name.removeprefix("fit_").replace("_", "-") in MODELS:
        special["X"] = partial(table, kind=name.removeprefix("fit_").replace("_", "-"))
    own = SPECIAL.get(name, {})
    arguments = {}
    for key, parameter in inspect.signature(function).parameters.items():
        is_needed = parameter.default is parameter.empty and parameter.kind != parameter.VAR_KEYWORD
        if is_needed or key in own or key == "samples":
            assert key in special or key in USUAL, f"give {name} its {key!r} in {__name__}"
            value = special[key] if key in special else USUAL[key]
            arguments[key] = (
                value(p) if inspect.isfunction(value) or type(value) is partial else value
            )
    if arguments.keys() == {"x"} and "x" not in special:
        return in_turn(function, p.numbers)
    return partial(function, **arguments)


def method_call(owner, member, p):
    """Return a call of a method of a class, or of what a function returns."""
    name = owner.__name__
    if inspect.ismethod(getattr(owner, member, None)):
        made = owner
    else:
        made = OWNERS[name](p) if name in OWNERS else bound(owner, name, p)()
    return bound(getattr(made, member), f"{name}.{member}", p)


# What costs differently for each kind of classifier.
FOR_EACH_MODEL = {
    "posterior": lambda fitted, X: in_turn(fitted.posterior, X),
    "explain": lambda fitted, X: in_turn(lambda x: str(fitted.explain(x)), X),
    "predict": lambda fitted, X: partial(fitted.predict, X),
    "dumps": lambda fitted, X: partial(br.dumps, fitted),
    "loads": lambda fitted, X: partial(br.loads, br.dumps(fitted)),
    "module_source": lambda fitted, X: partial(export.module_source, fitted),
    "exported decide": lambda fitted, X: in_turn(_exported(fitted)["decide"], X),
}


def _exported(fitted):
    names = {}
    exec(export.module_source(fitted), names)
    return names


def model_call(kind, work, p):
    return FOR_EACH_MODEL[work](model(p, kind), table(p, kind))
