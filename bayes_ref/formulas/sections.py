"""Every formula by name, gathered from the sections in the lectures' order."""

from __future__ import annotations

from collections.abc import Callable

from . import (
    bayesian_estimation,
    binary_features,
    discriminants,
    error_bounds,
    estimator_quality,
    gaussian_classes,
    linear_algebra,
    maximum_likelihood,
    minimum_error,
    minimum_risk,
    mixtures,
    naive_bayes,
    nearest_neighbors,
    nonparametric,
)

SECTIONS = (
    *(minimum_error, minimum_risk, discriminants, gaussian_classes, binary_features),
    *(maximum_likelihood, estimator_quality, bayesian_estimation, mixtures),
    *(nonparametric, nearest_neighbors, naive_bayes, error_bounds, linear_algebra),
)
FORMULAS: dict[str, Callable[..., object]] = {
    name: value
    for section in SECTIONS
    for name, value in vars(section).items()
    if getattr(value, "__module__", None) == section.__name__
}
