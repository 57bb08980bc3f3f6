"""The three Gaussian cases."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain

from .. import inputs
from ..decision.classifier import BayesClassifier
from ..decision.priors_and_loss import Decision, Loss, Priors
from ..densities.gaussian import Gaussian
from ..densities.moments import checked_variance, divisor, fitted_factor
from ..densities.spherical import SphericalGaussian
from ..errors import error_context
from ..inputs import AnyLabel, Label
from ..numerics.arithmetic import Floats, dot, norm, sqrt, total
from .summary import Summary
from .training import training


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
    data = training(X, y, weights, feature_names)
    return data.classifier(
        own_covariances(data, ddof, regularization), priors, loss, prior_smoothing
    )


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
    data = training(X, y, weights, feature_names)
    return data.classifier(
        shared_covariance(data, ddof, regularization), priors, loss, prior_smoothing
    )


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
    data = training(X, y, weights, feature_names)
    return data.classifier(
        shared_variance(data, ddof, regularization), priors, loss, prior_smoothing
    )


def own_covariances(
    data: Summary, ddof: int = 0, regularization: float = 0
) -> dict[Label, Gaussian]:
    """Give each class its own mean and covariance."""
    ridge = data.regularize(regularization)

    def fit_class(label: Label) -> Gaussian:
        mu, A = data.scatter(label, divisor([data.sizes[label]], ddof))
        return Gaussian.from_factor(mu, fitted_factor(A, ridge, mu))

    return data.per_class(fit_class)


def shared_covariance(
    data: Summary, ddof: int = 0, regularization: float = 0
) -> dict[Label, Gaussian]:
    """Give each class its own mean, and the covariance pooled over all of them."""
    ridge = data.regularize(regularization)
    N = divisor(list(data.sizes.values()), ddof, means=len(data.classes))
    means, scatters = zip(*data.per_class(lambda label: data.scatter(label, N)).values())
    A = [list(chain(*parts)) for parts in zip(*scatters)]  # the classes' rows, stacked
    with error_context(names=data.places):
        L = fitted_factor(A, ridge, _typical_centre(data, means))
    return {label: Gaussian.from_factor(mu, L) for label, mu in zip(data.classes, means)}


def shared_variance(
    data: Summary, ddof: int = 0, regularization: float = 0
) -> dict[Label, SphericalGaussian]:
    """Give each class its own mean, and the variance pooled over all classes and columns."""
    ridge = data.regularize(regularization)
    N = divisor(list(data.sizes.values()), ddof, means=len(data.classes))
    moments = data.per_class(lambda label: [data.moments(label, j) for j in data.kept]).values()
    means = [[column.mean for column in own] for own in moments]
    pooled = total(column.size / N * column.variance for own in moments for column in own)
    variance = (pooled + dot(ridge, ridge)) / len(ridge)
    checked_variance(variance, max(_typical_centre(data, means)))
    return {label: SphericalGaussian(mu, variance) for label, mu in zip(data.classes, means)}


def _typical_centre(data: Summary, means: Iterable[Floats]) -> Floats:
    """Return each column's root mean square over the rows' class means."""
    roots = list(map(sqrt, data.frequencies(0)))
    return [norm(root * mu for root, mu in zip(roots, column)) for column in zip(*means)]
