"""The code that the index names as "what runs" does run, when that public name is used."""

import sys
from functools import partial
from operator import sub
from pathlib import Path
from random import Random

import pytest

import bayes_ref as br
from bayes_ref.fits.names import MODELS
from bayes_ref.lecture.catalogue import formulas
from bayes_ref.lecture.source import definition
from tests.problems import labelled, problem

X, y = labelled()
XS = [row[0] for row in X]
PACKAGE = Path(br.__file__).parent


def line(loss=None):
    return br.BayesClassifier([0.7, 0.3], {0: br.Normal(0, 1), 1: br.Normal(2, 3)}, loss)


def explain_and_weigh():
    model = line([[0, 1], [3, 0]])
    return model.explain(0.5), model.log_evidence(0.5), line().risk(0.5)


def plane():
    densities = {0: br.Gaussian([0, 1], [[2, 1], [1, 3]]), 1: br.SphericalGaussian([1, 0], 2)}
    return br.BayesClassifier([0.7, 0.3], densities)


def fit_and_predict(name):
    fit, rows, labels = problem(name)
    quick = {"tolerance": 0.1} if name == "mixtures" else {}
    return fit(rows, labels, **quick).predict(rows[:3])


def bell(mu):
    return br.Normal(mu, 1)


def uniform_rows(count):
    rng = Random(0)
    return [[rng.random(), rng.random()] for _ in range(count)]


def search():
    index = br.NeighborSearch(uniform_rows(3000))
    return [index.nearest(x) for x in uniform_rows(100)]


def linear_models():
    return [fit(*data) for fit, *data in map(problem, ["lda", "bernoulli-nb", "multinomial-nb"])]


ENDS = {"low": -5, "high": 5}
COINS = [0.3, 0.7], [br.Binomial(4, 0.6), br.Binomial(4, 0.8)]
# A use of each public name. Models are fitted here, outside the trace, unless fitting is the use.
USES = {
    **{model.fit.__name__: partial(fit_and_predict, name) for name, model in MODELS.items()},
    "fit_classifier": lambda: br.fit_classifier(X, y, br.Gaussian).predict(X[:3]),
    "BayesClassifier": explain_and_weigh,
    "Normal": lambda: br.Normal.fit(XS, mean=0).pdf(1),
    "Gaussian": lambda: [
        (p := br.Gaussian([0, 1], [[2, 1], [1, 3]])).pdf(X[0]),
        p.mahalanobis(X[0]),
    ],
    "KernelDensity": lambda: br.KernelDensity.fit(XS, bandwidth=1, kernel="box").pdf(1),
    "NeighborDensity": lambda: br.NeighborDensity.fit(X, k=3).pdf([0, 0]),
    "NeighborSearch": search,
    "EmpiricalCDF": lambda: br.EmpiricalCDF(XS).density(0, 1),
    "minkowski": lambda: br.minkowski(X[0], X[1], 3),
    "likelihood_ratio_test": partial(br.likelihood_ratio_test, line(), 0.5),
    "hyperplane": partial(br.hyperplane, br.fit_lda(X, y), 0, 1),
    "decision_surface": partial(br.decision_surface, br.fit_lda(X, y), 0, 1),
    "linear_discriminants": partial(list, map(br.linear_discriminants, linear_models())),
    "quadratic_discriminants": lambda: sub(*br.quadratic_discriminants(plane()).values()),
    "maximum_entropy": lambda: br.maximum_entropy(low=0, mean=2),
    "maximum_entropy_on": lambda: br.maximum_entropy_on([1, 2, 3], [2.5]),
    "log_likelihood": partial(br.log_likelihood, br.Gaussian.fit(X), X),
    "ml_estimate": lambda: br.ml_estimate(bell, [1], **ENDS),
    "map_estimate": lambda: br.map_estimate(bell, [1], bell(0), **ENDS),
    "ParameterPosterior": lambda: br.ParameterPosterior(bell, [1], bell(0), **ENDS).predictive(0),
    "simulate_estimator": lambda: br.simulate_estimator(max, bell(0).sample, 0, size=2, trials=9),
    "sample_variance_quality": lambda: br.sample_variance_quality(2, 5),
    "sample_mean_quality": lambda: br.sample_mean_quality(2, 5),
    "cramer_rao_bound": lambda: br.cramer_rao_bound(2, 5),
    "parameter_counts": lambda: br.parameter_counts(5),
    "prior_from_interval": lambda: br.prior_from_interval(5, 9, 0.9),
    "map_mean": lambda: br.map_mean(XS, 2, bell(0)),
    "mean_posterior": lambda: br.mean_posterior(XS, 2, bell(0)),
    "mean_predictive": lambda: br.mean_predictive(bell(0), 2),
    "em_step": partial(br.em_step, [3, 2], br.Mixture(*COINS)),
    "assess_rule": partial(br.assess_rule, line()),
    "decision_regions": partial(br.decision_regions, line()),
    "bayes_error": partial(list, map(br.bayes_error, [line(), plane()])),
    "nearest_neighbor_error": partial(br.nearest_neighbor_error, line()),
    "nearest_neighbor_bound": lambda: br.nearest_neighbor_bound(0.1, 3),
    "chernoff_exponent": partial(br.chernoff_exponent, *plane().densities.values(), 0.3),
    "chernoff_bound": partial(br.chernoff_bound, plane()),
    "bhattacharyya_bound": partial(br.bhattacharyya_bound, plane()),
}


def traced(public):
    """Return the file and the first line of each function that runs."""
    called, before = set(), sys.getprofile()
    sys.setprofile(lambda frame, event, _: event == "call" and called.add(frame.f_code))
    try:
        USES[public]()
    finally:
        sys.setprofile(before)
    return {(Path(code.co_filename), code.co_firstlineno) for code in called}


def place(name):
    code = definition(name)
    return PACKAGE / code.path, code.line


@pytest.mark.parametrize("public", sorted({p for f in formulas().values() for p in f.runs}))
def test_the_named_code_runs(public):
    assert public in br.__all__
    named = {name for formula in formulas().values() for name in formula.runs.get(public, [])}
    ran = traced(public)
    assert {name for name in named if place(name) not in ran} == set()


def test_the_trace_tells_apart_methods_of_one_name():
    ran = traced("Normal")
    assert place("densities.normal.Normal.log_density") in ran
    assert place("densities.gaussian.Gaussian.log_density") not in ran


def test_another_route_has_its_reason():
    for formula in formulas().values():
        names = [name for names in formula.runs.values() for name in names]
        assert bool(formula.route) == any(not name.startswith("formulas.") for name in names)
