"""The public names of ``bayes_ref.formulas``, section by section in the lectures' order."""

# ruff: noqa: I001
from ..numerics.matrix import (
    Matrix as Matrix,
    Vector as Vector,
    det as det,
    inverse as inverse,
    outer as outer,
)
from .integrals import integral as integral
from .minimum_error import (
    bayes_rule as bayes_rule,
    evidence as evidence,
    two_class_rule as two_class_rule,
    error_probability as error_probability,
    bayes_optimality as bayes_optimality,
    multiclass_rule as multiclass_rule,
)
from .minimum_risk import (
    class_risk as class_risk,
    average_risk as average_risk,
    pointwise_risks as pointwise_risks,
    minimum_risk_rule as minimum_risk_rule,
    zero_one_loss as zero_one_loss,
    likelihood_ratio_threshold as likelihood_ratio_threshold,
    likelihood_ratio_test as likelihood_ratio_test,
    two_gaussian_thresholds as two_gaussian_thresholds,
)
from .discriminants import (
    discriminant_rule as discriminant_rule,
    log_discriminant as log_discriminant,
    decision_surface as decision_surface,
)
from .gaussian_classes import (
    gaussian_density_1d as gaussian_density_1d,
    gaussian_density as gaussian_density,
    gaussian_moments as gaussian_moments,
    diagonal_factorisation as diagonal_factorisation,
    gaussian_discriminant as gaussian_discriminant,
    quadratic_expansion as quadratic_expansion,
    spherical_2d_expansion as spherical_2d_expansion,
    spherical_discriminant as spherical_discriminant,
    spherical_hyperplane as spherical_hyperplane,
    prior_shifts_boundary as prior_shifts_boundary,
    shared_covariance_discriminant as shared_covariance_discriminant,
    shared_covariance_hyperplane as shared_covariance_hyperplane,
    disconnected_regions as disconnected_regions,
    euclidean_classifier as euclidean_classifier,
    mahalanobis_distance as mahalanobis_distance,
    mahalanobis_classifier as mahalanobis_classifier,
)
from .binary_features import (
    bernoulli_likelihood as bernoulli_likelihood,
    bernoulli_discriminant as bernoulli_discriminant,
)
from .maximum_likelihood import (
    mixture_sampling_priors as mixture_sampling_priors,
    separate_sampling_priors as separate_sampling_priors,
    plug_in_density as plug_in_density,
    entropy as entropy,
    maximum_entropy as maximum_entropy,
    log_likelihood as log_likelihood,
    ml_estimate as ml_estimate,
    gaussian_log_likelihood as gaussian_log_likelihood,
    ml_gaussian_mean as ml_gaussian_mean,
    ml_variance_known_mean as ml_variance_known_mean,
)
from .estimator_quality import (
    estimator_mse as estimator_mse,
    estimator_bias as estimator_bias,
    consistency as consistency,
    sample_mean_moments as sample_mean_moments,
    sample_variance as sample_variance,
    sample_variance_bias as sample_variance_bias,
    fisher_information as fisher_information,
    cramer_rao_bound as cramer_rao_bound,
)
from .bayesian_estimation import (
    map_estimate as map_estimate,
    map_gaussian_mean as map_gaussian_mean,
    prior_from_interval as prior_from_interval,
    parameter_posterior as parameter_posterior,
    predictive_density as predictive_density,
    gaussian_mean_posterior as gaussian_mean_posterior,
    gaussian_predictive as gaussian_predictive,
)
from .mixtures import (
    three_coin_e_step as three_coin_e_step,
    three_coin_em as three_coin_em,
    mixture_density as mixture_density,
    mixture_complete_data_ml as mixture_complete_data_ml,
    em_e_step as em_e_step,
    em_m_step as em_m_step,
)
from .nonparametric import (
    region_count_law as region_count_law,
    local_density_estimate as local_density_estimate,
    empirical_cdf as empirical_cdf,
    cdf_difference_density as cdf_difference_density,
    histogram_density as histogram_density,
    naive_estimator as naive_estimator,
    kernel_density as kernel_density,
    gaussian_kernel as gaussian_kernel,
    cube_window as cube_window,
    window_count as window_count,
    parzen_classifier as parzen_classifier,
    ball_volume as ball_volume,
    knn_density as knn_density,
)
from .nearest_neighbors import (
    knn_posterior as knn_posterior,
    knn_rule as knn_rule,
    nn_error as nn_error,
    nn_error_bound as nn_error_bound,
    minkowski_distance as minkowski_distance,
)
from .naive_bayes import (
    parameter_counts as parameter_counts,
    conditional_independence as conditional_independence,
    naive_bayes_rule as naive_bayes_rule,
    categorical_nb_estimate as categorical_nb_estimate,
    nb_prior_estimate as nb_prior_estimate,
    gaussian_nb as gaussian_nb,
    multinomial_nb_estimate as multinomial_nb_estimate,
    multinomial_nb_linear as multinomial_nb_linear,
)
from .error_bounds import (
    conditional_error as conditional_error,
    bayes_error as bayes_error,
    min_inequality as min_inequality,
    chernoff_inequality as chernoff_inequality,
    chernoff_exponent as chernoff_exponent,
    chernoff_bound as chernoff_bound,
    bhattacharyya_bound as bhattacharyya_bound,
)
