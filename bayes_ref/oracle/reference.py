"""Each subject's answer, by the library itself, in whichever precision is on."""

from __future__ import annotations

from collections.abc import Callable

from ..analysis.bounds import chernoff_exponent
from ..classifiers.names import MODELS
from ..decision.classifier import BayesClassifier
from ..densities.gaussian import Gaussian
from ..densities.kernel import KernelDensity
from ..densities.mixture import Mixture
from ..densities.moments import covariance, mean
from ..densities.neighbor_search import NeighborSearch, minkowski
from ..errors import ImpossiblePointError
from ..estimation.em import em_step
from ..numerics.arithmetic import sqrt
from .nested import Nested, mapped
from .problem import Problem


def solve(problem: Problem) -> Nested:
    """Return the answer. A classifier's is its log posteriors, and None where it has none."""
    if problem.subject.is_classifier:
        model = classifier(problem)
        return [log_posteriors(model, x) for x in problem.inputs["queries"]]
    options = {**problem.subject.defaults, **problem.options}
    return _SOLVERS[problem.subject.name](*problem.inputs.values(), **options)


def classifier(problem: Problem) -> BayesClassifier:
    """Return the fitted model."""
    fit = MODELS[problem.subject.name].fit
    return fit(problem.inputs["X"], problem.inputs["y"], **problem.options)


def log_posteriors(model: BayesClassifier, x: Nested) -> list[float] | None:
    try:
        return list(model.log_posterior(x).values())
    except ImpossiblePointError:
        return None


def scales(problem: Problem, answer: Nested) -> Nested:
    """Return, for each number of an answer, the size that its error is measured against."""
    name = problem.subject.name
    if name == "minkowski":
        return answer
    if name == "em-step":
        sigmas = [[sqrt(S[j][j]) for j in range(len(S))] for S in answer[2]]
        return [answer[0], sigmas, list(map(_products, sigmas))]
    if name in ("mean", "covariance"):
        columns = zip(*problem.inputs["X"])
        spreads = [
            sqrt(covariance(xs, weights=problem.option("weights"))[0][0]) or abs(xs[0])
            for xs in columns
        ]
        return spreads if name == "mean" else _products(spreads)
    return mapped(lambda logarithm: max(1, abs(logarithm)), answer)


def _products(sigmas: list[float]) -> list[list[float]]:
    return [[a * b for b in sigmas] for a in sigmas]


def _gaussian(X: Nested, queries: Nested, **options: Nested) -> Nested:
    return list(map(Gaussian.fit(X, **options).log_pdf, queries))


def _kde(X: Nested, queries: Nested, **options: Nested) -> Nested:
    return list(map(KernelDensity.fit(X, **options).log_pdf, queries))


def _neighbors(X: Nested, queries: Nested, k: int, p: float) -> Nested:
    search = NeighborSearch(X, p=p)
    return [[neighbor.row for neighbor in search.nearest(x, k)] for x in queries]


def _em_step(X: Nested, pi: Nested, means: Nested, covariances: Nested, weights: Nested) -> Nested:
    after = em_step(X, Mixture(pi, map(Gaussian, means, covariances)), weights=weights)
    parts = [part for part in after.components if isinstance(part, Gaussian)]
    answer = [after.weights, [part.mean for part in parts], [part.covariance for part in parts]]
    return mapped(lambda number: number, answer)  # as lists


def _chernoff(mean1: Nested, S1: Nested, mean2: Nested, S2: Nested, beta: float) -> float:
    return chernoff_exponent(Gaussian(mean1, S1), Gaussian(mean2, S2), beta)


_SOLVERS: dict[str, Callable[..., Nested]] = {
    "gaussian": _gaussian,
    "kde": _kde,
    "mean": mean,
    "covariance": covariance,
    "minkowski": minkowski,
    "neighbors": _neighbors,
    "em-step": _em_step,
    "chernoff-exponent": _chernoff,
}
