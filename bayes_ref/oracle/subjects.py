"""What can be checked: the fitted subjects, one record each, and every formula."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from ..errors import BayesRefError, show
from ..fits.names import MODELS
from ..formulas.domains import COVARIANCE, DISTRIBUTION
from ..formulas.sections import FORMULAS
from ..numerics.precision import precise
from . import models, reference, scales, variants
from .derived import derived
from .subject import (
    BY_COLUMN,
    LABEL,
    ONE_INVERSE,
    VARIABLE,
    VARIANCE_FLOORS,
    Argument,
    Limits,
    Subject,
)

_ROWS = {"X": Argument(("rows", "columns"))}
_QUERIES = {"queries": Argument(("queries", "columns"))}
_MIXTURE = {
    "proportions": Argument(("classes",), DISTRIBUTION),
    "means": Argument(("classes", "columns")),
    "covariances": Argument(("classes", "columns", "columns"), COVARIANCE),
}
_TWO_GAUSSIANS = "mean1", "covariance1", "mean2", "covariance2", "beta"
_FIXABLE = {*VARIABLE, "prior_smoothing", "kernel", "origin"} - {"loss"}
_FITTED = ("batches", *VARIANCE_FLOORS)
_CLASSIFIER_VARIANTS = (variants.of_priors, variants.of_posteriors, variants.of_outputs)
_SUMS = Limits(products=False)


def _classifier(
    name: str,
    log_likelihoods: reference.LogLikelihoods,
    *own_variants: variants.Variants,
    column_kind: str | None = None,
    limits: Limits = BY_COLUMN,
) -> Subject:
    """Return a classifier's record. Its options and their defaults are its fit function's."""
    parameters = inspect.signature(MODELS[name].fit).parameters
    defaults = {key: p.default for key, p in parameters.items() if key in _FIXABLE}
    on_request = ("loss", *(_FITTED if "ddof" in defaults else ("batches",)))
    return Subject(
        name,
        {**_ROWS, "y": Argument(("rows",), LABEL), **_QUERIES},
        partial(reference.log_posteriors, log_likelihoods),
        scales.of_logarithms,
        (*_CLASSIFIER_VARIANTS, *own_variants),
        models.fitted_posteriors,
        returns="posteriors",
        defaults=defaults,
        on_request=on_request + ("missing",) * MODELS[name].skips_missing,
        column_kind=column_kind,
        limits=limits,
    )


def _pooled(name: str, limits: Limits = BY_COLUMN) -> Subject:
    own = variants.of_gaussians, variants.of_pooling
    subject = _classifier(name, reference.gaussian_classes, *own, limits=limits)
    return replace(subject, is_pooled=True)


def _nearest_mean(subject: Subject) -> Subject:
    defaults = {**subject.defaults, "metric": "euclidean"}
    return replace(subject, defaults=defaults, has_equal_priors=True)


def _naive(name: str, column_kind: str | None = None) -> Subject:
    own = variants.of_counts, variants.of_gaussians
    return _classifier(name, reference.naive_bayes, *own, column_kind=column_kind)


# The mixtures classifier is none, since its starts are random.
_RECORDS = (
    _classifier(
        "qda",
        reference.gaussian_classes,
        *(variants.of_gaussians, variants.SEPARATE),
        limits=ONE_INVERSE._replace(rows_per_column=2),
    ),
    _pooled("lda", ONE_INVERSE),
    _pooled("spherical"),
    _nearest_mean(_pooled("min-distance")),
    _naive("gaussian-nb"),
    _naive("bernoulli-nb", "bernoulli"),
    _naive("categorical-nb", "categorical"),
    _naive("multinomial-nb", "count"),
    _naive("naive-bayes"),
    _classifier(
        "predictive",
        reference.predictive_classes,
        limits=Limits(columns=131, exact_columns=12, covariance=True, log_gammas=True),
    ),
    _classifier("parzen", reference.window_classes),
    replace(_classifier("knn", reference.votes, variants.VOTES, limits=_SUMS), is_search=True),
    _classifier("histogram", reference.window_classes),
    Subject(
        "gaussian",
        {**_ROWS, **_QUERIES},
        reference.gaussian,
        scales.of_logarithms,
        (variants.LOGARITHMS, variants.of_gaussians),
        models.gaussian,
        defaults={"ddof": 0, "weights": None},
        on_request=_FITTED,
        limits=ONE_INVERSE,
    ),
    Subject(
        "kde",
        {**_ROWS, **_QUERIES},
        reference.kernel_density,
        scales.of_logarithms,
        (variants.KERNEL_SUMS, variants.LOGARITHMS),
        models.kernel_density,
        defaults={"bandwidth": "scott", "kernel": "gaussian", "weights": None},
        on_request=("batches",),
    ),
    Subject(
        "mean",
        _ROWS,
        reference.mean,
        scales.of_means,
        quick=models.mean,
        defaults={"weights": None},
        on_request=("batches",),
        limits=_SUMS,
    ),
    Subject(
        "covariance",
        _ROWS,
        reference.covariance,
        scales.of_covariances,
        quick=models.covariance,
        defaults={"ddof": 0, "weights": None},
        on_request=_FITTED,
        limits=Limits(covariance=True, products=False),
    ),
    Subject(
        "minkowski",
        dict.fromkeys("ab", Argument(("columns",))),
        reference.minkowski,
        scales.of_distances,
        (variants.DISTANCES,),
        models.minkowski,
        defaults={"p": 2},
        limits=_SUMS,
    ),
    Subject(
        "neighbors",
        {**_ROWS, **_QUERIES},
        reference.neighbors,
        scales.of_distances,
        quick=models.neighbors,
        returns="rows",
        defaults={"k": 1, "p": 2},
        on_request=("batches",),
        is_search=True,
        limits=_SUMS,
    ),
    Subject(
        "em-step",
        {**_ROWS, **_MIXTURE},
        reference.em_step,
        scales.of_mixtures,
        (variants.M_STEPS, variants.E_STEPS),
        models.em_step,
        defaults={"weights": None},
        on_request=_FITTED,
        limits=Limits(columns=67, classes=37, exact_columns=8, covariance=True, rows_per_column=2),
    ),
)
FITTED = {subject.name: subject for subject in _RECORDS}

# Inference alone, against a model that is already fitted.
MODEL = Subject(
    "model",
    _QUERIES,
    partial(reference.log_posteriors, models.log_likelihoods),
    scales.of_logarithms,
    _CLASSIFIER_VARIANTS,
    models.fitted_posteriors,
    returns="posteriors",
    on_request=("missing",),
    version=2,
)


def _released(subject: Subject, *own_variants: variants.Variants) -> Subject:
    return replace(subject, variants=(*own_variants, *subject.variants), version=2)


def _gaussian(subject: Subject) -> Subject:
    wider = subject.limits._replace(columns=ONE_INVERSE.columns)
    return replace(_released(subject, variants.of_gaussian_formulas), limits=wider)


# What these formulas add to their derived records: released arguments, options and allowances,
# and their misprints. No other formula needs an entry.
_ADDITIONS: dict[str, Callable[[Subject], Subject]] = {
    "bayes_rule": lambda subject: _released(subject, variants.BAYES_RULE),
    "minimum_risk_rule": lambda subject: replace(_released(subject), takes_any_tie=True),
    "gaussian_density": _gaussian,
    "gaussian_discriminant": lambda own: replace(_gaussian(own), scales=scales.of_logarithms),
    "em_m_step": lambda subject: replace(
        _released(subject, variants.M_STEPS),
        truth=reference.given_m_step,
        scales=scales.of_mixtures,
        on_request=_FITTED,
    ),
    "chernoff_exponent": lambda subject: replace(
        subject,
        arguments=dict(zip(_TWO_GAUSSIANS, subject.arguments.values())),
        scales=scales.of_logarithms,
        variants=(variants.CHERNOFF_EXPONENTS,),
        version=1,
    ),
    # A search is held to four digits, which floats give in a twentieth of the time.
    "chernoff_bound": lambda subject: replace(
        subject,
        truth=precise(False)(subject.truth),
        scales=scales.of_minima,
        takes_any_tie=True,
        limits=Limits(columns=13, exact_columns=4, covariance=True),
    ),
}


def subject_named(given: object) -> Subject:
    """Return the subject with this name, or the one that is derived from a formula."""
    if isinstance(given, str) and given in FITTED:
        return FITTED[given]
    function = FORMULAS.get(given.replace("-", "_")) if isinstance(given, str) else given
    if not (callable(function) and hasattr(function, "is_formula")):
        raise BayesRefError(
            f"the subject must be one of {', '.join(map(repr, FITTED))}, or a formula such as "
            f"'bayes-rule'; got {show(given)}"
        )
    return _of_formula(function)


def recorded(name: str) -> Subject:
    """Return the subject that a vectors file or a pickle names."""
    return MODEL if name == MODEL.name else subject_named(name)


@cache
def _of_formula(function: Callable[..., object]) -> Subject:
    name, hyphenated = function.__name__, function.__name__.replace("_", "-")
    subject = derived(function, name if hyphenated in FITTED else hyphenated)
    is_ours = FORMULAS.get(name) is function
    return _ADDITIONS[name](subject) if is_ours and name in _ADDITIONS else subject
