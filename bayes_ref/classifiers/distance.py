"""The minimum-distance classifier."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

from .. import inputs
from ..decision.classifier import BayesClassifier
from ..decision.priors_and_loss import Decision, Loss, Priors
from ..inputs import checks
from ..inputs.checks import AnyLabel
from .gaussian import class_moments, shared_covariance, shared_variance
from .nonparametric import fit_knn
from .training import summary_of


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
    checks.choice(metric, "metric", ("euclidean", "mahalanobis"))
    data = summary_of(X, y, weights, feature_names)
    ridge = data.regularize(regularization)
    settings = (
        "equal" if priors is None and not prior_smoothing else priors,
        loss,
        prior_smoothing,
    )
    if metric == "mahalanobis":
        return data.classifier(shared_covariance(data, ddof, ridge), *settings)
    if any(ridge) or any(data.spread(j, label) for label in data.classes for j in data.kept):
        return data.classifier(shared_variance(data, ddof, ridge), *settings)
    means = [[column.mean for column in own] for own in class_moments(data)]
    return data.classifier(fit_knn(means, data.classes, k=1).densities, *settings)
