"""The library's own models. They check the data, and are quick enough to search with.

Each returns its subject's answer in the form of the truth, but without any variance floor.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable
from typing import TypeVar

from ..decision.classifier import BayesClassifier
from ..densities import moments, neighbor_search
from ..densities.gaussian import Gaussian
from ..densities.kernel import KernelDensity
from ..densities.mixture import Mixture
from ..errors import ImpossiblePointError
from ..estimation import em
from ..fits.names import MODELS
from ..numerics.arithmetic import Floats, log
from .problem import Problem
from .reference import Steps
from .values import Value, numbers, parts, rows

_T = TypeVar("_T")


def classifier(problem: Problem) -> BayesClassifier:
    """Return the fitted model."""
    if problem.model:
        return problem.model
    return _call(MODELS[problem.subject.name].fit, problem, problem.X, problem.y)


def log_posteriors(model: BayesClassifier, x: Value) -> list[float] | None:
    """Return None where there is no posterior."""
    try:
        return list(model.log_posterior(x).values())
    except ImpossiblePointError:
        return None


def fitted_posteriors(problem: Problem) -> object:
    model = classifier(problem)
    return [log_posteriors(model, x) for x in problem.queries]


def log_likelihoods(problem: Problem, steps: Steps) -> Iterable[Floats]:
    """Return a given model's ln p(x|C) for each query, up to a term that the classes share."""
    model = classifier(problem)
    log_P = [log(P or 1) for P in model.priors.values()]
    answers = (log_posteriors(model, x) or () for x in problem.queries)
    return ([v - log_P_i for v, log_P_i in zip(row, log_P)] for row in answers)


def _called(function: Callable[..., object]) -> Callable[[Problem], object]:
    return lambda problem: _call(function, problem, *problem.inputs.values())


def _density(fit: Callable[..., Gaussian | KernelDensity]) -> Callable[[Problem], object]:
    return _called(lambda X, queries, **options: map(fit(X, **options).log_pdf, queries))


gaussian = _density(Gaussian.fit)
kernel_density = _density(KernelDensity.fit)
mean = _called(moments.mean)
covariance = _called(moments.covariance)
minkowski = _called(neighbor_search.minkowski)


def neighbors(problem: Problem) -> object:
    search = neighbor_search.NeighborSearch(problem.X, p=problem.settings.p)
    return [[found.row for found in search.nearest(x, problem.settings.k)] for x in problem.queries]


def em_step(problem: Problem) -> object:
    _, pi, mu, Sigma = problem.inputs.values()
    before = Mixture(numbers(pi), map(Gaussian, rows(mu), map(rows, parts(Sigma))))
    after = em.em_step(problem.X, before, weights=problem.settings.weights)
    fits = [part for part in after.components if isinstance(part, Gaussian)]
    return after.weights, [part.mean for part in fits], [part.covariance for part in fits]


def _call(function: Callable[..., _T], problem: Problem, *arguments: object) -> _T:
    options = {name: problem.option(name) for name in problem.subject.defaults}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # a hard case is odd on purpose
        return function(*arguments, **options)
