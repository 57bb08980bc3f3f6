"""Classifiers that assume no family: Parzen windows, histograms and nearest neighbours."""

from __future__ import annotations

from collections.abc import Iterable

from .. import inputs
from ..decision.classifier import BayesClassifier
from ..decision.priors_and_loss import Decision, Loss, Priors
from ..densities.bandwidth import BandwidthRule, Width, per_column
from ..densities.histogram import Histogram, scott_width
from ..densities.kernel import Kernel, fit_kernel_density
from ..densities.neighbor import NeighborLikelihood
from ..densities.neighbor_search import Metric, NeighborSearch, Ties
from ..errors import error_context
from ..inputs import AnyLabel, Label
from .training import Training, training


def fit_parzen(
    X: inputs.Table,
    y: Iterable[AnyLabel],
    *,
    bandwidth: Width | BandwidthRule = "scott",
    kernel: Kernel = "gaussian",
    regularization: float = 0,
    priors: Priors | None = None,
    prior_smoothing: float = 0,
    loss: Loss[Decision] = None,
    weights: inputs.Weights = None,
    feature_names: Iterable[str] | None = None,
) -> BayesClassifier[AnyLabel | Decision]:
    """Answer argmaxᵢ p̂ᵢ(x)Pᵢ, with a kernel estimate p̂ᵢ for each class.

    ``bandwidth`` is a number, one for each column, or a rule that each class applies to its
    own rows: "scott", "silverman" or "leave-one-out". ``regularization`` adds to the
    variances that a rule starts from.

    >>> fit_parzen([0, 1], [1, 2], bandwidth=1, priors=[0.9, 0.1]).decide(0.6)
    1
    """
    data = training(X, y, weights, feature_names)
    ridge = data.regularize(regularization)
    h = bandwidth if isinstance(bandwidth, str) else _for_kept(data, bandwidth, "bandwidth")
    densities = data.per_class(
        lambda label: fit_kernel_density(*data.of_class(label), h, kernel, ridge)
    )
    return data.classifier(densities, priors, loss, prior_smoothing)


def fit_histogram(
    X: inputs.Table,
    y: Iterable[AnyLabel],
    *,
    width: Width | None = None,
    origin: Width = 0,
    regularization: float = 0,
    priors: Priors | None = None,
    prior_smoothing: float = 0,
    loss: Loss[Decision] = None,
    weights: inputs.Weights = None,
    feature_names: Iterable[str] | None = None,
) -> BayesClassifier[AnyLabel | Decision]:
    """Fit a histogram to each class, all on the same bins. An empty bin has no posterior.

    The default ``width`` is Scott's, from all the rows. ``regularization`` adds to the
    variances that it starts from.

    >>> fit_histogram([0.1, 0.4, 0.6, 1.5], ["a", "a", "b", "b"], width=1).predict([0.5, 1.2])
    ['a', 'b']
    """
    data = training(X, y, weights, feature_names)
    ridge = data.regularize(regularization)
    with error_context(names=data.places):
        h = (
            scott_width(data.rows, data.weights, ridge)
            if width is None
            else _for_kept(data, width, "width")
        )
    x0 = _for_kept(data, origin, "origin", positive=False)

    def fit_class(label: Label) -> Histogram:
        rows, ws = data.of_class(label)
        return Histogram.fit(rows, width=h, origin=x0, weights=ws)

    return data.classifier(data.per_class(fit_class), priors, loss, prior_smoothing)


def fit_knn(
    X: inputs.Table,
    y: Iterable[AnyLabel],
    *,
    k: int = 5,
    p: float = 2,
    metric: Metric | None = None,
    ties: Ties = "all",
    priors: Priors | None = None,
    prior_smoothing: float = 0,
    loss: Loss[Decision] = None,
    feature_names: Iterable[str] | None = None,
) -> BayesClassifier[AnyLabel | Decision]:
    """Answer by the k rows nearest x under Lₚ, or under your own ``metric(a, b)``.

    With the default priors P̂(Cᵢ|x) = kᵢ/k, a plain vote. Other priors make it ∝ Pᵢkᵢ/Nᵢ.
    Every row as near as the k-th votes, so there may be more than k votes. With ``ties="first"``
    there are exactly k, and the order of the rows settles a tie.

    >>> model = fit_knn([0, 1, 2, 6], ["a", "a", "b", "b"], k=3)
    >>> round(model.posterior(0.5)["a"], 6)
    0.666667
    """
    data = training(X, y, None, feature_names)
    search = NeighborSearch(data.rows, p=p, metric=metric)
    densities = {
        label: NeighborLikelihood(search, k, own, ties) for label, own in data.members.items()
    }
    return data.classifier(densities, priors, loss, prior_smoothing)


def _for_kept(data: Training, given: Width, name: str, *, positive: bool = True) -> list[float]:
    values = per_column(inputs.by_name(given, data.names), data.width, name, positive=positive)
    return [values[j] for j in data.kept]
