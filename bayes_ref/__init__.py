"""Bayes classifiers in pure Python, written to be read beside the lectures.

Each public name is imported on first use, so a program pays only for the models that it needs.
``api.py`` has the same names as plain imports, for type checkers and for tools that bundle code.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.4.0"

_NAMES_BY_MODULE = {
    "analysis.bounds": "bhattacharyya_bound chernoff_bound chernoff_exponent",
    "analysis.error": "bayes_error nearest_neighbor_bound nearest_neighbor_error",
    "analysis.operating": "minimax neyman_pearson roc_curve",
    "analysis.performance": "assess_rule",
    "analysis.regions": "decision_regions",
    "fits.distance": "fit_min_distance",
    "fits.gaussian": "fit_lda fit_qda fit_spherical",
    "fits.general": "fit_classifier",
    "fits.mixtures": "fit_mixtures",
    "fits.naive": (
        "fit_bernoulli_nb fit_categorical_nb fit_gaussian_nb fit_multinomial_nb fit_naive_bayes"
    ),
    "fits.nonparametric": "fit_histogram fit_knn fit_parzen",
    "fits.predictive": "fit_predictive",
    "fits.scoring": "Score cross_validate score",
    "fits.statistics": "SufficientStatistics",
    "decision.classifier": "BayesClassifier",
    "decision.explanation": "Explanation",
    "decision.forms": "linear_discriminants quadratic_discriminants",
    "decision.priors_and_loss": "reject_loss",
    "decision.surface": "decision_surface",
    "decision.two_classes": "hyperplane likelihood_ratio_test",
    "densities.bernoulli": "Bernoulli",
    "densities.binomial": "Binomial",
    "densities.categorical": "Categorical",
    "densities.empirical": "EmpiricalCDF",
    "densities.exponential": "Exponential",
    "densities.function": "as_density",
    "densities.gaussian": "Gaussian",
    "densities.histogram": "Histogram",
    "densities.independent": "Independent",
    "densities.kernel": "KernelDensity",
    "densities.mixture": "Mixture",
    "densities.moments": "covariance mean",
    "densities.multinomial": "Multinomial",
    "densities.neighbor": "NeighborDensity",
    "densities.neighbor_search": "NeighborSearch minkowski",
    "densities.normal": "Normal",
    "densities.spherical": "SphericalGaussian",
    "densities.student": "StudentT",
    "densities.uniform": "Uniform",
    "errors": (
        "BayesRefError CollapsedComponentError ConvergenceWarning ImpossiblePointError "
        "PrecisionError SingularCovarianceError"
    ),
    "densities.conjugate": "Beta Dirichlet",
    "estimation.em": "e_step em em_step m_step",
    "estimation.entropy": "entropy maximum_entropy maximum_entropy_on",
    "estimation.gaussian_mean": "map_mean mean_posterior mean_predictive prior_from_interval",
    "estimation.gaussian_mixture": "estimate_mixture",
    "estimation.likelihood": "log_likelihood map_estimate ml_estimate",
    "estimation.parameter_counts": "parameter_counts",
    "estimation.posterior": "ParameterPosterior",
    "estimation.quality": (
        "cramer_rao_bound sample_mean_quality sample_variance_quality simulate_estimator"
    ),
    "estimation.wishart": "NormalInverseWishart",
    "numerics.matrix": "Matrix Vector",
    "numerics.precision": "precise",
    "storage": "dumps load loads save",
    "storage.reading": "load_classifier",
}
_MODULE_OF = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names.split()}

if TYPE_CHECKING:
    from . import formulas as formulas
    from .api import *  # noqa: F403
else:
    __all__ = sorted(_MODULE_OF)

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF and name != "formulas":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = import_module(f".{_MODULE_OF.get(name, name)}", __name__)
        globals()[name] = getattr(module, name) if name in _MODULE_OF else module
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
