"""The three Gaussian cases."""

from __future__ import annotations

from collections.abc import Iterable

from .. import inputs
from ..decision.classifier import BayesClassifier
from ..decision.priors_and_loss import Decision, Loss, Priors
from ..densities.gaussian import Gaussian, fit_gaussian, mean_and_factor, with_ridge
from ..densities.moments import checked_factor, checked_variance, divisor
from ..densities.spherical import SphericalGaussian, mean_and_variance
from ..errors import error_context
from ..inputs.checks import AnyLabel, Label
from ..numerics.arithmetic import Floats, dot, norm, sqrt, total
from ..numerics.linalg import sum_of_factors
from .training import Training, training


def fit_qda(
    X: inputs.Table,
    y: Iterable[AnyLabel],
    *,
    ddof: int = 0,
    regularization: float = 0,
    priors: Priors | None = None,
    prior_smoothing: float = 0,
    loss: Loss[Decision] = None,
    weights: inputs.Weights = None,
    feature_names: Iterable[str] | None = None,
) -> BayesClassifier[AnyLabel | Decision]:
    """Case 3: fit a Gaussian to each class, each with its own covariance Σᵢ.

    >>> model = fit_qda([0, 1, 2, 4, 5, 6], [0, 0, 0, 1, 1, 1])
    >>> round(model.posterior(2.5)[0], 6)
    0.952574
    """
    data, ridge = training(X, y, weights, feature_names).regularized(regularization)
    densities = data.per_class(lambda rows, ws: fit_gaussian(rows, ws, ddof=ddof, ridge=ridge))
    return data.classifier(densities, priors, loss, prior_smoothing)


def fit_lda(
    X: inputs.Table,
    y: Iterable[AnyLabel],
    *,
    ddof: int = 0,
    regularization: float = 0,
    priors: Priors | None = None,
    prior_smoothing: float = 0,
    loss: Loss[Decision] = None,
    weights: inputs.Weights = None,
    feature_names: Iterable[str] | None = None,
) -> BayesClassifier[AnyLabel | Decision]:
    """Case 2: fit one covariance for all classes, Σ̂ = ∑ᵢ ∑ₖ (xₖ − μ̂ᵢ)(xₖ − μ̂ᵢ)ᵀ / N.

    >>> round(fit_lda([0, 1, 2, 4, 5, 6], [0, 0, 0, 1, 1, 1]).log_posterior(10)[0], 6)
    -42.0
    """
    data, ridge = training(X, y, weights, feature_names).regularized(regularization)
    return data.classifier(shared_covariance(data, ddof, ridge), priors, loss, prior_smoothing)


def fit_spherical(
    X: inputs.Table,
    y: Iterable[AnyLabel],
    *,
    ddof: int = 0,
    regularization: float = 0,
    priors: Priors | None = None,
    prior_smoothing: float = 0,
    loss: Loss[Decision] = None,
    weights: inputs.Weights = None,
    feature_names: Iterable[str] | None = None,
) -> BayesClassifier[AnyLabel | Decision]:
    """Case 1: fit Σ = σ²I for all classes, with σ̂² = ∑ᵢ ∑ₖ ‖xₖ − μ̂ᵢ‖² / (ND).

    >>> fit_spherical([[0, 0], [2, 2], [5, 5], [7, 7]], ["a", "a", "b", "b"]).densities["b"]
    SphericalGaussian(mean=(6.0, 6.0), variance=1.0)
    """
    data, ridge = training(X, y, weights, feature_names).regularized(regularization)
    return data.classifier(shared_variance(data, ddof, ridge), priors, loss, prior_smoothing)


def shared_covariance(data: Training[float], ddof: int, ridge: Floats) -> dict[Label, Gaussian]:
    """Give each class its own mean, and the covariance pooled over all of them."""
    N = divisor(data.weights, ddof, means=len(data.classes))
    means, factors = zip(*data.per_class(lambda rows, ws: mean_and_factor(rows, ws, N)).values())
    L = with_ridge(sum_of_factors(*factors), ridge)
    with error_context(names=data.places):
        checked_factor(L, _typical_centre(data, means))
    return {label: Gaussian.from_factor(mu, L) for label, mu in zip(data.classes, means)}


def shared_variance(
    data: Training[float], ddof: int, ridge: Floats
) -> dict[Label, SphericalGaussian]:
    """Give each class its own mean, and the variance pooled over all classes and columns."""
    N = divisor(data.weights, ddof, means=len(data.classes))
    means, parts = zip(*data.per_class(lambda rows, ws: mean_and_variance(rows, ws, N)).values())
    variance = total(parts) + dot(ridge, ridge) / len(ridge)
    checked_variance(variance, max(_typical_centre(data, means)))
    return {label: SphericalGaussian(mu, variance) for label, mu in zip(data.classes, means)}


def _typical_centre(data: Training[float], means: Iterable[Floats]) -> Floats:
    """Return each column's root mean square over the rows' class means."""
    roots = list(map(sqrt, data.frequencies(0)))
    return [norm(root * mu for root, mu in zip(roots, column)) for column in zip(*means)]
