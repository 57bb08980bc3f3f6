"""Whole classifiers and estimates, put together from the slides' formulas.

Each function fits the rows ``X`` and answers the ``queries``. A classifier also takes the rows'
labels ``y``, and returns a row of posteriors for each query, in sorted label order. All of it runs
in 64 digits, where a density underflows only some two billion standard deviations from the data,
so nothing needs a logarithm. These functions are the oracle's truth.

The options mean what they do in the ``fit_*`` functions. ``variance_floor`` adds its amount to
every variance, and ``relative_variance_floor`` that fraction of the largest column's variance.

>>> [round(P, 6) for P in lda([0, 1, 2, 4, 5, 6], "aaabbb", [2.5])[0]]  # 1 / (1 + e⁻³)
[0.952574, 0.047426]
"""

from .gaussians import covariance, em_step, gaussian, lda, mean, min_distance, qda, spherical
from .independent import bernoulli_nb, categorical_nb, gaussian_nb, multinomial_nb, naive_bayes
from .nearest import knn, minkowski, neighbors
from .student import predictive
from .windows import histogram, kde, parzen

__all__ = ["qda", "lda", "spherical", "min_distance"]  # noqa: RUF022
__all__ += ["bernoulli_nb", "categorical_nb", "gaussian_nb", "multinomial_nb", "naive_bayes"]
__all__ += ["histogram", "knn", "parzen", "predictive"]
__all__ += ["covariance", "em_step", "gaussian", "kde", "mean", "minkowski", "neighbors"]
