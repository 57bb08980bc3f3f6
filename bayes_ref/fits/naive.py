"""Naive Bayes: each feature is fitted alone, from the rows where it is not missing."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from itertools import repeat
from math import isclose

from .. import inputs
from ..decision.classifier import BayesClassifier
from ..decision.priors_and_loss import Decision, Loss, Priors
from ..densities.base import Density
from ..densities.bernoulli import Bernoulli
from ..densities.categorical import Categorical, categories_of
from ..densities.counts import smoothed
from ..densities.independent import Independent
from ..densities.moments import checked_variance, divisor
from ..densities.multinomial import Multinomial
from ..densities.normal import Normal
from ..errors import BayesRefError, error_context
from ..inputs import AnyLabel, Label, checks
from ..numerics.arithmetic import total
from .accumulator import BITS, COUNTS, exact_summary
from .columns import KINDS, ByColumn, by_column, column_kinds
from .summary import Summary
from .sums import Exact, ExactSummary, exact, rounded
from .training import Training

_ALL_MISSING = "every value is missing; fill some in, or remove the column"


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
    data, declared = _data(X, y, weights, feature_names, kinds, categories)
    densities = independent_features(data, smoothing, declared, ddof, regularization)
    return data.classifier(densities, priors, loss, prior_smoothing)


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

    In a row that is a mapping, an absent key is 0 and any count above 0 is 1.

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

    In a row that is a mapping, such as a ``Counter`` of words, an absent key is 0.

    >>> model = fit_multinomial_nb([[2, 0], [1, 1]], [0, 1], smoothing=0)
    >>> round(model.posterior([1, 0])[0], 6)
    0.666667
    """
    data = exact_summary(COUNTS, X, y, weights, feature_names)
    return data.classifier(multinomials(data, smoothing), priors, loss, prior_smoothing)


def multinomials(data: ExactSummary, smoothing: float = 1) -> dict[Label, Multinomial]:
    """Give each class the smoothed frequencies of its counts."""
    return data.per_class(
        lambda label: Multinomial(smoothed(list(map(rounded, data.totals(label))), smoothing))
    )


def independent_features(
    data: Summary,
    smoothing: float = 1,
    categories: object = None,
    ddof: int = 0,
    regularization: float = 0,
) -> dict[Label, Independent]:
    """Give each class a density for each kept column, of that column's kind."""
    alpha = checks.number(smoothing, "smoothing", least=0)
    values = _categories(data, by_column(categories, "categories", data.names, data.width))
    _refuse_flags(data, values)
    gaussian = [j for j, kind in enumerate(data.kinds) if kind == "gaussian"]
    ridges = data.regularize(regularization, gaussian)

    @cache  # most words of a text occur just as often as many others
    def bernoulli(ones_and_zeros: tuple[Exact, Exact]) -> Bernoulli:
        p, q = smoothed(list(map(rounded, ones_and_zeros)), alpha)
        return Bernoulli(p, q=q)

    def fit_feature(label: Label, ridge: float, j: int) -> Density:
        if data.kinds[j] == "gaussian":
            return _normal(*data.moments(label, j), ddof, ridge)
        n = data.counts(label, j)
        if data.kinds[j] == "bernoulli":
            return bernoulli((exact(n.get(1, 0.0)), exact(n.get(0, 0.0))))
        if not values[j]:
            raise BayesRefError(_ALL_MISSING)
        return Categorical(dict(zip(values[j], smoothed([n.get(v, 0) for v in values[j]], alpha))))

    def fit_class(label: Label) -> Independent:
        if isinstance(data, ExactSummary) and set(data.kinds) == {"bernoulli"}:
            return Independent(inputs.read_row(data.ones_and_zeros(label), repeat(bernoulli)))
        fits = [partial(fit_feature, label, ridge) for ridge in ridges]
        return Independent(inputs.read_row(data.kept, fits))

    return data.per_class(fit_class)


def _data(
    X: inputs.Table,
    y: Iterable[Label],
    weights: inputs.Weights,
    feature_names: Iterable[str] | None,
    kinds: str | ByColumn[str],
    categories: ByColumn[Iterable[Label]],
) -> tuple[Summary, object]:
    """Return the checked data, and the declared categories in a form that can still be read."""
    if isinstance(kinds, str) and kinds == "bernoulli":
        return exact_summary(BITS, X, y, weights, feature_names), categories
    coded = inputs.categorical_columns(X)  # before a series becomes a list
    X = inputs.rereadable(X)
    table, names = inputs.named_table(X, feature_names)
    declared = by_column(categories, "categories", names, len(table[0]))
    found = column_kinds(coded, table, kinds, declared, names)
    if set(found) == {"bernoulli"}:  # that is Bernoulli naive Bayes, where an absent key is 0
        return exact_summary(BITS, inputs.mapping_rows(X) or table, y, weights, names), declared
    data = Training(table, y, weights, names, [KINDS[kind] for kind in found])
    data.kinds = found
    return data, declared


def _categories(data: Summary, declared: Sequence[object]) -> Mapping[int, Sequence[Label]]:
    """Return the values of each categorical column: as declared, or as any class has them."""
    seen: dict[int, list[Label]] = {j: [] for j in data.kept if data.kinds[j] == "categorical"}
    for label in data.classes:
        for j, values in seen.items():
            values.extend(data.counts(label, j))
    for j, (kind, own) in enumerate(zip(data.kinds, declared)):
        if j in seen or own is not None:
            with error_context(column=j, names=data.names):
                if j not in seen:
                    raise BayesRefError(
                        f"a {kind} column has no categories; leave them out, or set its kind"
                    )
                seen[j] = categories_of(seen[j], own)
    return seen


def _refuse_flags(data: Summary, values: Mapping[int, Sequence[Label]]) -> None:
    """Refuse keys that tell something only by their absence, which this model skips."""
    lone = [j for j, own in values.items() if len(own) == 1]
    flags = lone if len(lone) == data.width else [j for j in lone if values[j][0] is True]
    for j in flags:
        present = total(n for label in data.classes for n in data.counts(label, j).values())
        if data.names and not isclose(present, total(data.sizes.values())):
            raise BayesRefError(
                f"it is {checks.show(values[j][0])} wherever it is not missing, so it tells "
                "nothing; fill in the other value, or use fit_bernoulli_nb, for which an absent "
                "key is 0",
                column=data.names[j],
            )


def _normal(N: float, mu: float, variance: float, ddof: int, ridge: float) -> Normal:
    if not N:
        raise BayesRefError(_ALL_MISSING)
    variance *= N / divisor([N], ddof)
    return Normal(mu, checked_variance(variance + ridge * ridge, abs(mu)))
