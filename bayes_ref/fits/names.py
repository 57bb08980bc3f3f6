"""The models by the names that the command line and the oracle use."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ..decision.classifier import BayesClassifier
from .distance import fit_min_distance
from .gaussian import fit_lda, fit_qda, fit_spherical
from .mixtures import fit_mixtures
from .naive import (
    fit_bernoulli_nb,
    fit_categorical_nb,
    fit_gaussian_nb,
    fit_multinomial_nb,
    fit_naive_bayes,
)
from .nonparametric import fit_histogram, fit_knn, fit_parzen
from .predictive import fit_predictive


class Model(NamedTuple):
    """A ``fit`` function, and the tables that suit it.

    ``columns`` is "numbers", "binary", "counts", "categories" or "mixed". A model that is
    ``on_request`` is too slow or too particular to try on every table.
    """

    fit: Callable[..., BayesClassifier]
    columns: str = "numbers"
    skips_missing: bool = False
    on_request: bool = False


MODELS = {
    model.fit.__name__.removeprefix("fit_").replace("_", "-"): model
    for model in (
        Model(fit_qda),
        Model(fit_lda),
        Model(fit_spherical),
        Model(fit_min_distance),
        Model(fit_gaussian_nb, skips_missing=True),
        Model(fit_bernoulli_nb, "binary", skips_missing=True),
        Model(fit_categorical_nb, "categories", skips_missing=True),
        Model(fit_multinomial_nb, "counts", skips_missing=True),
        Model(fit_naive_bayes, "mixed", skips_missing=True),
        Model(fit_predictive),
        Model(fit_parzen),
        Model(fit_knn),
        Model(fit_histogram, on_request=True),
        Model(fit_mixtures, on_request=True),
    )
}
