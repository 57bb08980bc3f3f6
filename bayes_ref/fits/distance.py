"""The minimum-distance classifier."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Literal

from .. import inputs
from ..decision.classifier import BayesClassifier
from ..decision.priors_and_loss import Decision, Loss, Priors
from ..densities.base import Density
from ..inputs import AnyLabel, Label, checks
from .gaussian import shared_covariance, shared_variance
from .nonparametric import fit_knn
from .summary import Summary
from .training import training


def fit_min_distance(
    X: inputs.Table,
    y: Iterable[AnyLabel],
    *,
    metric: Literal["euclidean", "mahalanobis"] = "euclidean",
    ddof: int = 0,
    regularization: float = 0,
    priors: Priors | None = None,
    prior_smoothing: float = 0,
    loss: Loss[Decision] = None,
    weights: inputs.Weights = None,
    feature_names: Iterable[str] | None = None,
) -> BayesClassifier[AnyLabel | Decision]:
    """Answer with the class whose mean is nearest, by "euclidean" or "mahalanobis" distance.

    These are cases 1 and 2 with equal priors, which are the default here: then
    gᵢ = −½dᵢ² up to a shared term, so the largest discriminant is the least distance dᵢ.
    Where no class has any spread, as with one row each, the nearest mean takes the whole posterior.

    >>> fit_min_distance([0, 1, 2, 6], ["a", "a", "a", "b"]).predict([3.4, 3.6])
    ['a', 'b']
    """
    data = training(X, y, weights, feature_names)
    return data.classifier(
        nearest_means(data, metric, ddof, regularization), priors, loss, prior_smoothing
    )


def nearest_means(
    data: Summary, metric: str = "euclidean", ddof: int = 0, regularization: float = 0
) -> Mapping[Label, Density]:
    """Return densities under which, with equal priors, the nearest mean's class is likeliest."""
    data.has_equal_priors = True
    if checks.choice(metric, "metric", ("euclidean", "mahalanobis")) == "mahalanobis":
        return shared_covariance(data, ddof, regularization)
    is_regularized = checks.number(regularization, "regularization", least=0)
    if is_regularized or any(data.spread(j, c) for c in data.classes for j in data.kept):
        return shared_variance(data, ddof, regularization)
    means = [[data.moments(label, j).mean for j in data.kept] for label in data.classes]
    return fit_knn(means, data.classes, k=1).densities
