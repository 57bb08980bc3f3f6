"""Naive Bayes: each feature is fitted alone, from the rows where it is not missing."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from .. import inputs
from ..decision.classifier import BayesClassifier
from ..decision.priors_and_loss import Decision, Loss, Priors
from ..densities.base import Row, SupportsLogPdf, numbers
from ..densities.bernoulli import fit_bernoulli
from ..densities.categorical import categories_of, fit_categorical
from ..densities.independent import Independent
from ..densities.moments import observed
from ..densities.multinomial import COUNT, fit_multinomial
from ..densities.normal import fit_normal
from ..errors import BayesRefError, error_context
from ..inputs import checks
from ..inputs.checks import AnyLabel, Label
from ..numerics.arithmetic import Floats
from .columns import KINDS, ByColumn, by_column, column_kinds
from .training import checked_training


def fit_naive_bayes(
    X: inputs.Table,
    y: Iterable[AnyLabel],
    *,
    kinds: str | ByColumn[str] = None,
    smoothing: float = 1,
    categories: ByColumn[Iterable[Label]] = None,
    ddof: int = 0,
    regularization: float = 0,
    priors: Priors | None = None,
    prior_smoothing: float = 0,
    loss: Loss[Decision] = None,
    weights: inputs.Weights = None,
    feature_names: Iterable[str] | None = None,
) -> BayesClassifier[AnyLabel | Decision]:
    """Fit columns of mixed kinds: numbers as Gaussian, and text and booleans as categories.

    ``kinds`` overrules that with "gaussian", "categorical" or "bernoulli", and ``categories``
    declares a column's values. Each is a sequence, or a mapping by column name or number.

    >>> rows = [[1.0, "red"], [2.0, "red"], [8.0, None], [9.0, "blue"]]
    >>> fit_naive_bayes(rows, ["a", "a", "b", "b"]).predict([[None, "red"], [7.0, "green"]])
    ['a', 'b']
    """
    checks.number(smoothing, "smoothing", least=0)
    table, names = inputs.named_table(X, feature_names)
    declared = by_column(categories, "categories", names, len(table[0]))
    kind_of = column_kinds(X, table, kinds, declared, names)
    data = checked_training(table, y, weights, names, [KINDS[kind] for kind in kind_of])
    values = {}
    for j in (j for j, kind in enumerate(kind_of) if kind == "categorical"):
        with error_context(column=j, names=names):
            values[j] = categories_of(observed(data.columns[j], data.weights)[0], declared[j])
    gaussian = [j for j, kind in enumerate(kind_of) if kind == "gaussian"]
    data, ridge = data.regularized(regularization, gaussian)
    kept = [j for j in range(len(kind_of)) if j not in data.ignored]

    def fit_feature(j: int, xs: Sequence[Label], ws: Floats, added: float) -> SupportsLogPdf:
        if kind_of[j] == "bernoulli":
            return fit_bernoulli(numbers(xs), ws, smoothing)
        if values.get(j):
            return fit_categorical(xs, ws, smoothing, values[j])
        if not xs:
            raise BayesRefError("every value is missing; fill some in, or remove the column")
        return fit_normal(numbers(xs), ws, ddof=ddof, ridge=added)

    def fit_class(rows: Sequence[Row], ws: Floats) -> Independent:
        parts = []
        for place, (j, column, added) in enumerate(zip(kept, data.columns_of(rows), ridge)):
            with error_context(column=place):
                parts.append(fit_feature(j, *observed(column, ws), added))
        return Independent(parts)

    return data.classifier(data.per_class(fit_class), priors, loss, prior_smoothing)


def fit_gaussian_nb(
    X: inputs.Table,
    y: Iterable[AnyLabel],
    *,
    ddof: int = 0,
    regularization: float = 0,
    priors: Priors | None = None,
    prior_smoothing: float = 0,
    loss: Loss[Decision] = None,
    weights: inputs.Weights = None,
    feature_names: Iterable[str] | None = None,
) -> BayesClassifier[AnyLabel | Decision]:
    """Fit p(xⱼ|Cₖ) = 𝒩(xⱼ; μⱼₖ, σⱼₖ²) for each feature and class. No floor is put on σ².

    >>> fit_gaussian_nb([[0, 5], [2, 9], [7, 1], [9, 3]], [0, 0, 1, 1]).densities[0].parts
    (Normal(mean=1.0, variance=1.0), Normal(mean=7.0, variance=4.0))
    """
    return fit_naive_bayes(
        X,
        y,
        kinds="gaussian",
        ddof=ddof,
        regularization=regularization,
        priors=priors,
        prior_smoothing=prior_smoothing,
        loss=loss,
        weights=weights,
        feature_names=feature_names,
    )


def fit_bernoulli_nb(
    X: inputs.Table,
    y: Iterable[AnyLabel],
    *,
    smoothing: float = 1,
    priors: Priors | None = None,
    prior_smoothing: float = 0,
    loss: Loss[Decision] = None,
    weights: inputs.Weights = None,
    feature_names: Iterable[str] | None = None,
) -> BayesClassifier[AnyLabel | Decision]:
    """Fit P(xⱼ = 1|Cₖ) = (ones + α)/(Nₖ + 2α) for features that are 0 or 1.

    >>> fit_bernoulli_nb([1, 1, 0, 0], ["a", "a", "a", "b"]).densities["a"].parts
    (Bernoulli(p=0.6),)
    """
    return fit_naive_bayes(
        X,
        y,
        kinds="bernoulli",
        smoothing=smoothing,
        priors=priors,
        prior_smoothing=prior_smoothing,
        loss=loss,
        weights=weights,
        feature_names=feature_names,
    )


def fit_categorical_nb(
    X: inputs.Table,
    y: Iterable[AnyLabel],
    *,
    smoothing: float = 1,
    categories: ByColumn[Iterable[Label]] = None,
    priors: Priors | None = None,
    prior_smoothing: float = 0,
    loss: Loss[Decision] = None,
    weights: inputs.Weights = None,
    feature_names: Iterable[str] | None = None,
) -> BayesClassifier[AnyLabel | Decision]:
    """Fit θᵢⱼₖ = (nᵢⱼₖ + α)/(Nₖ + αJ), where J counts a column's values over all classes.

    >>> round(fit_categorical_nb(["a", "a", "b"], [0, 0, 1]).posterior("new")[0], 6)
    0.666667
    """
    return fit_naive_bayes(
        X,
        y,
        kinds="categorical",
        smoothing=smoothing,
        categories=categories,
        priors=priors,
        prior_smoothing=prior_smoothing,
        loss=loss,
        weights=weights,
        feature_names=feature_names,
    )


def fit_multinomial_nb(
    X: inputs.Table,
    y: Iterable[AnyLabel],
    *,
    smoothing: float = 1,
    priors: Priors | None = None,
    prior_smoothing: float = 0,
    loss: Loss[Decision] = None,
    weights: inputs.Weights = None,
    feature_names: Iterable[str] | None = None,
) -> BayesClassifier[AnyLabel | Decision]:
    """Fit θⱼₖ = (cⱼₖ + α)/(∑ᵢ cᵢₖ + αD) for rows of counts, where cⱼₖ totals column j in class k.

    >>> model = fit_multinomial_nb([[2, 0], [1, 1]], [0, 1], smoothing=0)
    >>> round(model.posterior([1, 0])[0], 6)
    0.666667
    """
    table, names = inputs.named_table(X, feature_names)
    data = checked_training(table, y, weights, names, [COUNT] * len(table[0]))
    densities = data.per_class(lambda rows, ws: fit_multinomial(rows, ws, smoothing))
    return data.classifier(densities, priors, loss, prior_smoothing)
