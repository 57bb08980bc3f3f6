"""The public names, spelled out for type checkers, editors and tools that bundle programs."""

from .classifiers.distance import fit_min_distance
from .classifiers.gaussian import fit_lda, fit_qda, fit_spherical
from .classifiers.general import fit_classifier
from .classifiers.mixtures import fit_mixtures
from .classifiers.naive import (
    fit_bernoulli_nb,
    fit_categorical_nb,
    fit_gaussian_nb,
    fit_multinomial_nb,
    fit_naive_bayes,
    parameter_counts,
)
from .classifiers.nonparametric import fit_histogram, fit_knn, fit_parzen
from .classifiers.predictive import fit_predictive
from .decision.bounds import bhattacharyya_bound, chernoff_bound, chernoff_exponent
from .decision.classifier import BayesClassifier
from .decision.error import bayes_error, nearest_neighbor_bound, nearest_neighbor_error
from .decision.explanation import Explanation
from .decision.forms import linear_discriminants, quadratic_discriminants
from .decision.performance import assess_rule
from .decision.regions import decision_regions
from .decision.stakes import reject_loss
from .decision.two_classes import hyperplane, likelihood_ratio_test
from .densities.bernoulli import Bernoulli
from .densities.binomial import Binomial
from .densities.categorical import Categorical
from .densities.empirical import EmpiricalCDF
from .densities.exponential import Exponential
from .densities.gaussian import Gaussian
from .densities.histogram import Histogram
from .densities.independent import Independent
from .densities.kernel import KernelDensity
from .densities.mixture import Mixture
from .densities.moments import covariance, mean
from .densities.multinomial import Multinomial
from .densities.neighbor import NeighborDensity
from .densities.normal import Normal
from .densities.spherical import SphericalGaussian
from .densities.student import StudentT
from .densities.uniform import Uniform
from .errors import (
    BayesRefError,
    CollapsedComponentError,
    ConvergenceWarning,
    ImpossiblePointError,
    PrecisionError,
    SingularCovarianceError,
)
from .estimation.conjugate import Beta, Dirichlet
from .estimation.em import e_step, em, em_step, m_step
from .estimation.entropy import entropy, maximum_entropy, maximum_entropy_on
from .estimation.gaussian_mean import map_mean, mean_posterior, mean_predictive, prior_from_interval
from .estimation.gaussian_mixture import estimate_mixture
from .estimation.likelihood import log_likelihood, map_estimate, ml_estimate
from .estimation.posterior import ParameterPosterior
from .estimation.quality import (
    cramer_rao_bound,
    sample_mean_quality,
    sample_variance_quality,
    simulate_estimator,
)
from .estimation.wishart import NormalInverseWishart
from .numerics.metrics import minkowski
from .numerics.neighbors import NeighborSearch
from .numerics.precision import precise
from .storage import dumps, load, loads, save

__all__ = [
    "BayesClassifier",
    "BayesRefError",
    "Bernoulli",
    "Beta",
    "Binomial",
    "Categorical",
    "CollapsedComponentError",
    "ConvergenceWarning",
    "Dirichlet",
    "EmpiricalCDF",
    "Explanation",
    "Exponential",
    "Gaussian",
    "Histogram",
    "ImpossiblePointError",
    "Independent",
    "KernelDensity",
    "Mixture",
    "Multinomial",
    "NeighborDensity",
    "NeighborSearch",
    "Normal",
    "NormalInverseWishart",
    "ParameterPosterior",
    "PrecisionError",
    "SingularCovarianceError",
    "SphericalGaussian",
    "StudentT",
    "Uniform",
    "assess_rule",
    "bayes_error",
    "bhattacharyya_bound",
    "chernoff_bound",
    "chernoff_exponent",
    "covariance",
    "cramer_rao_bound",
    "decision_regions",
    "dumps",
    "e_step",
    "em",
    "em_step",
    "entropy",
    "estimate_mixture",
    "fit_bernoulli_nb",
    "fit_categorical_nb",
    "fit_classifier",
    "fit_gaussian_nb",
    "fit_histogram",
    "fit_knn",
    "fit_lda",
    "fit_min_distance",
    "fit_mixtures",
    "fit_multinomial_nb",
    "fit_naive_bayes",
    "fit_parzen",
    "fit_predictive",
    "fit_qda",
    "fit_spherical",
    "hyperplane",
    "likelihood_ratio_test",
    "linear_discriminants",
    "load",
    "loads",
    "log_likelihood",
    "m_step",
    "map_estimate",
    "map_mean",
    "maximum_entropy",
    "maximum_entropy_on",
    "mean",
    "mean_posterior",
    "mean_predictive",
    "minkowski",
    "ml_estimate",
    "nearest_neighbor_bound",
    "nearest_neighbor_error",
    "parameter_counts",
    "precise",
    "prior_from_interval",
    "quadratic_discriminants",
    "reject_loss",
    "sample_mean_quality",
    "sample_variance_quality",
    "save",
    "simulate_estimator",
]
