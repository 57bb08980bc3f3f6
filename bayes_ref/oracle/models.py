"""The library's own models. They check the data, and are quick enough to search with."""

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
from ..inputs import checks
from ..numerics.arithmetic import FloatRows, Floats, log
from .problem import Problem
from .values import Value, as_lists


def can_solve(problem: Problem) -> bool:
    """Tell whether a model gives the reference's answer."""
    known = problem.subject.is_classifier or problem.subject.name in _SOLVERS
    return known and not problem.settings.has_variance_floor


def solve(problem: Problem) -> Value:
    """Return the answer in the reference's form, but without any variance floor."""
    if problem.subject.is_classifier:
        model = classifier(problem)
        return [log_posteriors(model, x) for x in problem.queries]
    solver = _SOLVERS.get(problem.subject.name)
    return as_lists(solver(*problem.inputs.values(), **_options(problem))) if solver else None


def classifier(problem: Problem) -> BayesClassifier:
    """Return the fitted model."""
    if problem.model:
        return problem.model
    return MODELS[problem.subject.name].fit(problem.X, problem.y, **_options(problem))


def log_posteriors(model: BayesClassifier, x: Value) -> list[float] | None:
    """Return None where there is no posterior."""
    try:
        return list(model.log_posterior(x).values())
    except ImpossiblePointError:
        return None


def _options(problem: Problem) -> dict[str, Value]:
    return {name: problem.option(name) for name in problem.subject.defaults}


def _density(fit: Callable[..., Gaussian | KernelDensity]) -> Callable[..., object]:
    return lambda X, queries, **options: map(fit(X, **options).log_pdf, queries)


def _neighbors(X: FloatRows, queries: FloatRows, k: int, p: float) -> object:
    search = NeighborSearch(X, p=p)
    return [[neighbor.row for neighbor in search.nearest(x, k)] for x in queries]


def _em_step(
    X: FloatRows, pi: Floats, mu: FloatRows, Sigma: list[FloatRows], weights: Floats | None
) -> object:
    after = em_step(X, Mixture(pi, map(Gaussian, mu, Sigma)), weights=weights)
    parts = [part for part in after.components if isinstance(part, Gaussian)]
    return after.weights, [part.mean for part in parts], [part.covariance for part in parts]


def _chernoff(mu_1: Floats, S_1: FloatRows, mu_2: Floats, S_2: FloatRows, beta: float) -> float:
    return chernoff_exponent(Gaussian(mu_1, S_1), Gaussian(mu_2, S_2), beta)


def _log_density(x: Floats, mu: Floats, Sigma: FloatRows, P: float = 1) -> float:
    return Gaussian(mu, Sigma).log_pdf(x) + log(checks.number(P, "P", least=0, most=1))


_SOLVERS: dict[str, Callable[..., object]] = {
    "gaussian": _density(Gaussian.fit),
    "kde": _density(KernelDensity.fit),
    "mean": mean,
    "covariance": covariance,
    "minkowski": minkowski,
    "neighbors": _neighbors,
    "em-step": _em_step,
    "chernoff-exponent": _chernoff,
    "gaussian-density": _log_density,
    "gaussian-discriminant": _log_density,
}
