"""The public names as plain imports. ``__init__.py`` has the same in a table, to load lazily."""

from .analysis.bounds import (
    bhattacharyya_bound as bhattacharyya_bound,
    chernoff_bound as chernoff_bound,
    chernoff_exponent as chernoff_exponent,
)
from .analysis.error import (
    bayes_error as bayes_error,
    nearest_neighbor_bound as nearest_neighbor_bound,
    nearest_neighbor_error as nearest_neighbor_error,
)
from .analysis.operating import (
    minimax as minimax,
    neyman_pearson as neyman_pearson,
    roc_curve as roc_curve,
)
from .analysis.performance import assess_rule as assess_rule
from .analysis.regions import decision_regions as decision_regions
from .decision.classifier import BayesClassifier as BayesClassifier
from .decision.explanation import Explanation as Explanation
from .decision.forms import (
    linear_discriminants as linear_discriminants,
    quadratic_discriminants as quadratic_discriminants,
)
from .decision.priors_and_loss import reject_loss as reject_loss
from .decision.surface import decision_surface as decision_surface
from .decision.two_classes import (
    hyperplane as hyperplane,
    likelihood_ratio_test as likelihood_ratio_test,
)
from .densities.bernoulli import Bernoulli as Bernoulli
from .densities.binomial import Binomial as Binomial
from .densities.categorical import Categorical as Categorical
from .densities.conjugate import Beta as Beta, Dirichlet as Dirichlet
from .densities.empirical import EmpiricalCDF as EmpiricalCDF
from .densities.exponential import Exponential as Exponential
from .densities.function import as_density as as_density
from .densities.gaussian import Gaussian as Gaussian
from .densities.histogram import Histogram as Histogram
from .densities.independent import Independent as Independent
from .densities.kernel import KernelDensity as KernelDensity
from .densities.mixture import Mixture as Mixture
from .densities.moments import covariance as covariance, mean as mean
from .densities.multinomial import Multinomial as Multinomial
from .densities.neighbor import NeighborDensity as NeighborDensity
from .densities.neighbor_search import NeighborSearch as NeighborSearch, minkowski as minkowski
from .densities.normal import Normal as Normal
from .densities.spherical import SphericalGaussian as SphericalGaussian
from .densities.student import StudentT as StudentT
from .densities.uniform import Uniform as Uniform
from .errors import (
    BayesRefError as BayesRefError,
    CollapsedComponentError as CollapsedComponentError,
    ConvergenceWarning as ConvergenceWarning,
    ImpossiblePointError as ImpossiblePointError,
    PrecisionError as PrecisionError,
    SingularCovarianceError as SingularCovarianceError,
)
from .estimation.em import e_step as e_step, em as em, em_step as em_step, m_step as m_step
from .estimation.entropy import (
    entropy as entropy,
    maximum_entropy as maximum_entropy,
    maximum_entropy_on as maximum_entropy_on,
)
from .estimation.gaussian_mean import (
    map_mean as map_mean,
    mean_posterior as mean_posterior,
    mean_predictive as mean_predictive,
    prior_from_interval as prior_from_interval,
)
from .estimation.gaussian_mixture import estimate_mixture as estimate_mixture
from .estimation.likelihood import (
    log_likelihood as log_likelihood,
    map_estimate as map_estimate,
    ml_estimate as ml_estimate,
)
from .estimation.parameter_counts import parameter_counts as parameter_counts
from .estimation.posterior import ParameterPosterior as ParameterPosterior
from .estimation.quality import (
    cramer_rao_bound as cramer_rao_bound,
    sample_mean_quality as sample_mean_quality,
    sample_variance_quality as sample_variance_quality,
    simulate_estimator as simulate_estimator,
)
from .estimation.wishart import NormalInverseWishart as NormalInverseWishart
from .fits.distance import fit_min_distance as fit_min_distance
from .fits.gaussian import (
    fit_lda as fit_lda,
    fit_qda as fit_qda,
    fit_spherical as fit_spherical,
)
from .fits.general import fit_classifier as fit_classifier
from .fits.mixtures import fit_mixtures as fit_mixtures
from .fits.naive import (
    fit_bernoulli_nb as fit_bernoulli_nb,
    fit_categorical_nb as fit_categorical_nb,
    fit_gaussian_nb as fit_gaussian_nb,
    fit_multinomial_nb as fit_multinomial_nb,
    fit_naive_bayes as fit_naive_bayes,
)
from .fits.nonparametric import (
    fit_histogram as fit_histogram,
    fit_knn as fit_knn,
    fit_parzen as fit_parzen,
)
from .fits.predictive import fit_predictive as fit_predictive
from .fits.scoring import Score as Score, cross_validate as cross_validate, score as score
from .fits.statistics import SufficientStatistics as SufficientStatistics
from .numerics.matrix import Matrix as Matrix, Vector as Vector
from .numerics.precision import precise as precise
from .storage import (
    dumps as dumps,
    load as load,
    loads as loads,
    save as save,
)
from .storage.reading import load_classifier as load_classifier
