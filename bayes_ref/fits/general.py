"""A classifier on any estimator, or on a different one for each class."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Protocol, Union, cast

from .. import inputs
from ..decision.classifier import BayesClassifier
from ..decision.priors_and_loss import Decision, Keyed, Loss, Priors, by_class
from ..densities.base import Row, SupportsLogPdf, bare
from ..errors import BayesRefError
from ..inputs import AnyLabel, Label, checks
from ..numerics.arithmetic import Floats
from .training import training


class SupportsFit(Protocol):
    """A family, or any other object whose ``fit`` makes a density of rows."""

    @property
    def fit(self) -> Callable[..., SupportsLogPdf]:
        """The function from rows, and perhaps their ``weights``, to a density."""


Estimator = Union[Callable[..., SupportsLogPdf], SupportsFit]


def fit_classifier(
    X: inputs.Table,
    y: Iterable[AnyLabel],
    estimator: Estimator | Keyed[Label, Estimator] | Sequence[Estimator],
    *,
    priors: Priors | None = None,
    prior_smoothing: float = 0,
    loss: Loss[Decision] = None,
    weights: inputs.Weights = None,
    feature_names: Iterable[str] | None = None,
) -> BayesClassifier[AnyLabel | Decision]:
    """Fit each class's density by ``estimator``, or by its own from a mapping by label.

    An estimator is a family such as ``Normal``, or a function of the class's rows that returns
    a density. Rows of one feature come as bare values, and missing cells as None. If you give
    ``weights``, it must take them too.

    >>> from ..densities.exponential import Exponential
    >>> from ..densities.normal import Normal
    >>> model = fit_classifier([1, 3, 9, 11], list("aabb"), {"a": Exponential, "b": Normal.fit})
    >>> model.densities
    {'a': Exponential(mean=2.0), 'b': Normal(mean=10.0, variance=1.0)}
    """
    any_column = inputs.CellReader(inputs.any_value, may_be_missing=True)
    data = training(X, y, weights, feature_names, any_column)
    each = isinstance(estimator, (Mapping, list, tuple))
    given = estimator if each else [estimator] * len(data.classes)
    own = dict(zip(data.classes, by_class(given, data.classes, "the estimators")))
    densities = data.per_class(lambda c: _fit(own[c], weights is not None, *data.of_class(c)))
    return data.classifier(densities, priors, loss, prior_smoothing)


def _fit(estimator: object, weighted: bool, rows: Sequence[Row], ws: Floats) -> SupportsLogPdf:
    options = {"weights": ws} if weighted else {}
    given = getattr(estimator, "fit", estimator)
    fit = checks.function(given, "an estimator", "rows", **dict.fromkeys(options, "..."))
    try:
        return cast(SupportsLogPdf, fit(list(map(bare, rows)), **options))
    except BayesRefError as error:
        if error.row is not None:
            error.problem += " (rows are counted within the class)"
        raise
