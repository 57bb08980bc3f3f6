"""A Gaussian mixture for each class."""

from __future__ import annotations

from collections.abc import Iterable

from .. import inputs
from ..decision.classifier import BayesClassifier
from ..decision.priors_and_loss import Decision, Keyed, Loss, Priors, by_class
from ..estimation.em import MixtureFit, warn_if_cut_short
from ..estimation.gaussian_mixture import CovarianceShape, best_of_starts
from ..inputs import AnyLabel, Label
from .training import training


def fit_mixtures(
    X: inputs.Table,
    y: Iterable[AnyLabel],
    *,
    components: int | Keyed[Label, int] = 2,
    covariance: CovarianceShape = "full",
    seed: int = 0,
    restarts: int = 3,
    max_iterations: int = 1000,
    tolerance: float = 1e-12,
    regularization: float = 0,
    priors: Priors | None = None,
    prior_smoothing: float = 0,
    loss: Loss[Decision] = None,
    weights: inputs.Weights = None,
    feature_names: Iterable[str] | None = None,
) -> BayesClassifier[AnyLabel | Decision]:
    """Fit each class as ``estimate_mixture`` does, with one number of components or one each.

    A class whose EM runs out of steps issues a ``ConvergenceWarning``. One whose every start
    collapses raises ``CollapsedComponentError``.

    >>> X, y = [0, 1, 20, 21, 9, 10, 11], list("aaaabbb")
    >>> model = fit_mixtures(X, y, components={"a": 2, "b": 1})
    >>> model.predict([1, 10, 19])
    ['a', 'b', 'a']
    """
    data = training(X, y, weights, feature_names)
    ridge = data.regularize(regularization)
    given = components if hasattr(components, "items") else [components] * len(data.classes)
    M = dict(zip(data.classes, by_class(given, data.classes, "components")))

    def fit_class(label: Label) -> MixtureFit:
        rows, ws = data.of_class(label)
        return best_of_starts(
            rows, ws, ridge, M[label], seed, covariance, restarts, max_iterations, tolerance
        )

    fits = data.per_class(fit_class)
    for label, fit in fits.items():
        warn_if_cut_short(fit, tolerance, f"class {label!r}: ")
    densities = {label: fit.mixture for label, fit in fits.items()}
    return data.classifier(densities, priors, loss, prior_smoothing)
