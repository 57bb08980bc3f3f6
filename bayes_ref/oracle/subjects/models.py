"""The library's own models, called as the formulas of ``fitted`` are.

They check the data, are quick enough to search with, and answer the cases that are too large for
64 digits. They know nothing of a variance floor.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from ...decision.classifier import BayesClassifier
from ...densities.gaussian import Gaussian
from ...densities.kernel import KernelDensity
from ...densities.mixture import Mixture
from ...densities.neighbor_search import NeighborSearch
from ...errors import ImpossiblePointError
from ...estimation import em
from ...numerics.arithmetic import FloatRows, Floats, log


def log_posteriors(
    model: BayesClassifier, queries: Iterable[Iterable[object]]
) -> list[list[float] | None]:
    """Return a row for each query, or None where there is no posterior."""

    def at(x: Iterable[object]) -> list[float] | None:
        try:
            return list(model.log_posterior(x).values())
        except ImpossiblePointError:
            return None

    return [at(x) for x in queries]


def of_classifier(fit: Callable[..., BayesClassifier]) -> Callable[..., object]:
    return lambda X, y, queries, **options: log_posteriors(fit(X, y, **options), queries)


def of_density(fit: Callable[..., Gaussian | KernelDensity]) -> Callable[..., object]:
    return lambda X, queries, **options: list(map(fit(X, **options).log_pdf, queries))


def gaussian_density(x: Floats, mu: Floats, Sigma: FloatRows) -> float:
    return Gaussian(mu, Sigma).pdf(x)


def gaussian_discriminant(x: Floats, mu: Floats, Sigma: FloatRows, P: float) -> float:
    return Gaussian(mu, Sigma).log_pdf(x) + log(P)


def neighbors(X: FloatRows, queries: FloatRows, *, k: int, p: float) -> list[list[int]]:
    search = NeighborSearch(X, p=p)
    return [[found.row for found in search.nearest(x, k)] for x in queries]


def em_step(
    X: FloatRows, pi: Floats, mu: FloatRows, Sigma: Sequence[FloatRows], *, weights: Floats | None
) -> object:
    after = em.em_step(X, Mixture(pi, map(Gaussian, mu, Sigma)), weights=weights)
    fits = [part for part in after.components if isinstance(part, Gaussian)]
    return after.weights, [part.mean for part in fits], [part.covariance for part in fits]
