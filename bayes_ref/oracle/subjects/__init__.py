"""What can be checked. A subject is a formula, and its record follows from its signature."""

from __future__ import annotations

import copyreg
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache

from ... import formulas
from ...decision.classifier import BayesClassifier
from ...densities import moments, neighbor_search
from ...densities.gaussian import Gaussian
from ...densities.kernel import KernelDensity
from ...errors import BayesRefError, show
from ...fits.names import MODELS
from ...formulas import fitted
from ...formulas.domains import COVARIANCE, DISTRIBUTION
from ...formulas.sections import FORMULAS
from ...numerics.arithmetic import INFINITY, exp, log, real
from ...numerics.matrix import Vector
from ...numerics.precision import precise
from ...numerics.signatures import signature_of
from . import models, scales
from .derived import derived
from .record import LABEL, ONE_INVERSE, VARIANCE_FLOORS, Argument, Limits, Scales, Subject

# The arguments of the formulas in ``fitted``, by name.
_ARGUMENTS = {
    "X": Argument(("rows", "columns")),
    "y": Argument(("rows",), LABEL),
    "queries": Argument(("queries", "columns")),
    "a": Argument(("columns",)),
    "b": Argument(("columns",)),
    "proportions": Argument(("classes",), DISTRIBUTION),
    "means": Argument(("classes", "columns")),
    "covariances": Argument(("classes", "columns", "columns"), COVARIANCE),
}
_BY_COLUMN, _SUMS = Limits(), Limits(products=False)


def _fitted(
    truth: Callable[..., object],
    model: Callable[..., object],
    sizes: Scales,
    limits: Limits = _BY_COLUMN,
) -> Subject:
    """Return the record of a formula in ``fitted``, whose keywords are the subject's options."""
    parameters = signature_of(truth).parameters.values()
    arguments = {p.name: _ARGUMENTS[p.name] for p in parameters if p.kind != p.KEYWORD_ONLY}
    keywords = {p.name: p.default for p in parameters if p.kind == p.KEYWORD_ONLY}
    floors = [name for name in keywords if name in VARIANCE_FLOORS]
    return Subject(
        truth.__name__.replace("_", "-"),
        truth,
        arguments,
        sizes,
        model=model,
        keywords=tuple(keywords),
        defaults={name: value for name, value in keywords.items() if name not in floors},
        on_request=("batches", *floors) if "X" in arguments else (),
        limits=limits,
    )


def _classifier(
    truth: Callable[..., object],
    limits: Limits = _BY_COLUMN,
    *,
    column_kind: str | None = None,
    is_pooled: bool = False,
) -> Subject:
    ours = MODELS[truth.__name__.replace("_", "-")]
    subject = _fitted(truth, models.of_classifier(ours.fit), scales.of_logarithms, limits)
    return replace(
        subject,
        returns="posteriors",
        on_request=("loss", *subject.on_request, *(["missing"] if ours.skips_missing else [])),
        column_kind=column_kind,
        is_pooled=is_pooled,
    )


# The mixtures classifier is none, since its starts are random.
_RECORDS = (
    _classifier(fitted.qda, ONE_INVERSE._replace(rows_per_column=2)),
    _classifier(fitted.lda, ONE_INVERSE, is_pooled=True),
    _classifier(fitted.spherical, is_pooled=True),
    _classifier(fitted.min_distance, is_pooled=True),
    _classifier(fitted.gaussian_nb),
    _classifier(fitted.bernoulli_nb, column_kind="bernoulli"),
    _classifier(fitted.categorical_nb, column_kind="categorical"),
    _classifier(fitted.multinomial_nb, column_kind="count"),
    _classifier(fitted.naive_bayes),
    _classifier(
        fitted.predictive, Limits(columns=131, exact_columns=12, covariance=True, log_gammas=True)
    ),
    _classifier(fitted.parzen),
    _classifier(fitted.knn, _SUMS),
    _classifier(fitted.histogram),
    _fitted(fitted.gaussian, models.of_density(Gaussian.fit), scales.of_logarithms, ONE_INVERSE),
    _fitted(fitted.kde, models.of_density(KernelDensity.fit), scales.of_logarithms),
    _fitted(fitted.mean, moments.mean, scales.of_means, _SUMS),
    _fitted(
        fitted.covariance,
        moments.covariance,
        scales.of_covariances,
        Limits(covariance=True, products=False),
    ),
    _fitted(fitted.minkowski, neighbor_search.minkowski, scales.of_distances, _SUMS),
    replace(
        _fitted(fitted.neighbors, models.neighbors, scales.of_distances, _SUMS), returns="rows"
    ),
    _fitted(
        fitted.em_step,
        models.em_step,
        scales.of_mixtures,
        Limits(columns=67, classes=37, exact_columns=8, covariance=True, rows_per_column=2),
    ),
)
FITTED = {subject.name: subject for subject in _RECORDS}


def _posteriors(model: BayesClassifier, queries: Iterable[Iterable[object]]) -> list[Vector]:
    """Bayes' rule, on the model's own likelihoods up to a factor that the classes share."""
    P = [real(P_i) for P_i in model.priors.values()]
    with precise(False):
        found = [row or [-INFINITY] * len(P) for row in models.log_posteriors(model, queries)]
    return [
        formulas.bayes_rule([exp(v - log(P_i or 1)) for v, P_i in zip(row, P)], P) for row in found
    ]


# Inference alone. Its truth and its model take a fitted classifier, and then the queries.
MODEL = Subject(
    "model",
    _posteriors,
    {"queries": _ARGUMENTS["queries"]},
    scales.of_logarithms,
    returns="posteriors",
    model=models.log_posteriors,
    on_request=("missing",),
    version=2,
)

# What a signature cannot say: how a result is to be judged, or which model answers wide cases.
_ADDITIONS: dict[str, Callable[[Subject], Subject]] = {
    # Risks may be computed from posteriors, whose rounding settles an exact tie either way.
    "minimum_risk_rule": lambda own: replace(own, takes_any_tie=True),
    "gaussian_density": lambda own: replace(own, model=models.gaussian_density, limits=ONE_INVERSE),
    "gaussian_discriminant": lambda own: replace(
        own, model=models.gaussian_discriminant, limits=ONE_INVERSE
    ),
    "chernoff_exponent": lambda own: replace(own, scales=scales.of_logarithms),
    "chernoff_bound": lambda own: replace(
        own,
        scales=scales.of_minima,
        takes_any_tie=True,
        accuracy=1e-4,
        limits=Limits(columns=11, exact_columns=4, covariance=True),
    ),
    # A sound method finds each eigenvalue only to within the rounding of the largest.
    "eigenvalues": lambda own: replace(
        own, scales=scales.of_the_largest, limits=own.limits._replace(columns=19, exact_columns=8)
    ),
}


def subject_named(given: object) -> Subject:
    """Return the subject with this name, or that of a formula."""
    for subject in FITTED.values():
        if given is subject.truth or (isinstance(given, str) and given == subject.name):
            return subject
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


copyreg.pickle(Subject, lambda subject: (recorded, (subject.name,)))
