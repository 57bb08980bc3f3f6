"""Naive Bayes: p(x|Cᵢ) = ∏ⱼ p(xⱼ|Cᵢ). A feature that is missing drops out of the product."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from ...errors import BayesRefError
from ..binary_features import bernoulli_likelihood
from ..calling import in_full_digits
from ..gaussian_classes import diagonal_factorisation
from ..minimum_error import bayes_rule
from ..naive_bayes import conditional_independence
from ..notation import *
from .samples import (
    Cell,
    GivenPriors,
    Row,
    Sample,
    Table,
    Weights,
    added_variances,
    class_priors,
    frequencies,
    point,
    regularized,
    sample,
    total_floor,
)

ClassDensity = Callable[[Row], float]  # p(x|Cᵢ)

KINDS = ("gaussian", "bernoulli", "categorical")


@in_full_digits
def gaussian_nb(
    X: Table,
    y: Iterable[Label],
    queries: Table,
    *,
    ddof: float = 0,
    regularization: float = 0,
    priors: GivenPriors = None,
    prior_smoothing: float = 0,
    weights: Weights = None,
    variance_floor: float = 0,
    relative_variance_floor: float = 0,
) -> list[Vector]:
    """P(Cᵢ|x) ∝ P(Cᵢ) ∏ⱼ 𝒩(xⱼ; μ̂ᵢⱼ, σ̂ᵢⱼ²)

    >>> gaussian_nb([[-1, 7], [1, 8], [-2, 0], [2, 1]], "aabb", [[0, None]])
    [Vector([0.666..., 0.333...])]
    """
    S = regularized(sample(X, y, weights), regularization)
    floor = total_floor(S, variance_floor, relative_variance_floor)
    added = added_variances(S, regularization, floor)
    P = class_priors(S, priors, prior_smoothing)

    p = [_gaussian_features(S_i, ddof, added) for S_i in S.classes]
    return [bayes_rule([p_i(x) for p_i in p], P) for x in S.cells(queries)]


@in_full_digits
def bernoulli_nb(
    X: Table,
    y: Iterable[Label],
    queries: Table,
    *,
    smoothing: float = 1,
    priors: GivenPriors = None,
    prior_smoothing: float = 0,
    weights: Weights = None,
) -> list[Vector]:
    """P(Cᵢ|x) ∝ P(Cᵢ) ∏ⱼ qᵢⱼ^xⱼ (1 − qᵢⱼ)^(1 − xⱼ), where qᵢⱼ = (ones + α) / (Nᵢ + 2α)

    >>> bernoulli_nb([1, 1, 0, 0], "aabb", [1])
    [Vector([0.75, 0.25])]
    """
    S = sample(X, y, weights)
    P = class_priors(S, priors, prior_smoothing)

    p = [_binary_features(S_i, smoothing) for S_i in S.classes]
    return [bayes_rule([p_i(x) for p_i in p], P) for x in S.cells(queries)]


@in_full_digits
def categorical_nb(
    X: Table,
    y: Iterable[Label],
    queries: Table,
    *,
    smoothing: float = 1,
    priors: GivenPriors = None,
    prior_smoothing: float = 0,
    weights: Weights = None,
) -> list[Vector]:
    """P(Cᵢ|x) ∝ P(Cᵢ) ∏ⱼ θᵢⱼ(xⱼ), where θᵢⱼ(v) = (#{xⱼ = v in Cᵢ} + α) / (Nᵢ + αJ)

    J counts the values of feature j over all classes. Any other value counts as missing.

    >>> categorical_nb(["sun", "sun", "rain", "fog"], "aabb", ["sun", "snow"])
    [Vector([0.75, 0.25]), Vector([0.5, 0.5])]
    """
    S = sample(X, y, weights)
    P = class_priors(S, priors, prior_smoothing)

    values = _values(S)
    p = [_categorical_features(S_i, values, smoothing) for S_i in S.classes]
    return [bayes_rule([p_i(x) for p_i in p], P) for x in S.cells(queries)]


@in_full_digits
def multinomial_nb(
    X: Table,
    y: Iterable[Label],
    queries: Table,
    *,
    smoothing: float = 1,
    priors: GivenPriors = None,
    prior_smoothing: float = 0,
    weights: Weights = None,
) -> list[Vector]:
    """P(Cᵢ|x) ∝ P(Cᵢ) ∏ⱼ θᵢⱼ^xⱼ, where θᵢⱼ = (cᵢⱼ + α) / (∑ₖ cᵢₖ + αD)

    cᵢⱼ totals the counts of feature j in class i.

    >>> multinomial_nb([[2, 0], [1, 1]], "ab", [[1, 0]], smoothing=0)
    [Vector([0.666..., 0.333...])]
    """
    S = sample(X, y, weights)
    P = class_priors(S, priors, prior_smoothing)

    theta = [frequencies(S_i.w @ Matrix(map(_counts, S_i.rows)), smoothing) for S_i in S.classes]
    return [
        bayes_rule([prod(t_j**x_j for t_j, x_j in zip(theta_i, x) if x_j) for theta_i in theta], P)
        for x in map(_counts, S.cells(queries))
    ]


@in_full_digits
def naive_bayes(
    X: Table,
    y: Iterable[Label],
    queries: Table,
    *,
    kinds: str | Iterable[str] | None = None,
    smoothing: float = 1,
    ddof: float = 0,
    regularization: float = 0,
    priors: GivenPriors = None,
    prior_smoothing: float = 0,
    weights: Weights = None,
    variance_floor: float = 0,
    relative_variance_floor: float = 0,
) -> list[Vector]:
    """P(Cᵢ|x) ∝ P(Cᵢ) ∏ⱼ p(xⱼ|Cᵢ), where each feature is Gaussian, Bernoulli or categorical

    Unless ``kinds`` says which, text and booleans are categorical and numbers are Gaussian.

    >>> rows = [[-1, "sun"], [1, "sun"], [-2, "rain"], [2, "rain"]]  # odds of 2 and of 3
    >>> naive_bayes(rows, "aabb", [[0, "sun"]])
    [Vector([0.857142..., 0.142857...])]
    """
    S = sample(X, y, weights)
    reals, bits, categories = _by_kind(S, kinds)
    reals = regularized(reals, regularization)
    floor = total_floor(reals, variance_floor, relative_variance_floor) if reals.D else 0
    added = added_variances(reals, regularization, floor) if reals.D else []
    P = class_priors(S, priors, prior_smoothing)

    values = _values(categories)
    factors = [
        (reals, [_gaussian_features(S_i, ddof, added) for S_i in reals.classes]),
        (bits, [_binary_features(S_i, smoothing) for S_i in bits.classes]),
        (categories, [_categorical_features(S_i, values, smoothing) for S_i in categories.classes]),
    ]

    def likelihood(x: Row, i: int) -> float:
        return conditional_independence([p[i]([x[j] for j in own.columns]) for own, p in factors])

    return [bayes_rule([likelihood(x, i) for i in range(len(P))], P) for x in S.cells(queries)]


def _gaussian_features(S_i: Sample, ddof: float, added: Sequence[float]) -> ClassDensity:
    features = [S_i.feature(j) for j in range(S_i.D)]
    mu = [feature.mean()[0] for feature in features]
    sigma2 = [feature.covariance(ddof)[0][0] + a_j for feature, a_j in zip(features, added)]
    return lambda x: _where_known(diagonal_factorisation, x, mu, sigma2)


def _binary_features(S_i: Sample, alpha: float) -> ClassDensity:
    q = [_value_frequencies(S_i.feature(j), [0, 1], alpha)[1] for j in range(S_i.D)]
    return lambda x: _where_known(bernoulli_likelihood, x, q)


def _categorical_features(S_i: Sample, values: list[list[Cell]], alpha: float) -> ClassDensity:
    theta = [_value_frequencies(S_i.feature(j), values[j], alpha) for j in range(S_i.D)]
    return lambda x: prod(theta_j[x_j] for theta_j, x_j in zip(theta, x) if x_j in theta_j)


def _value_frequencies(feature: Sample, values: list[Cell], alpha: float) -> dict[Cell, float]:
    """Return the smoothed frequency of each value that one feature can take."""
    weights: dict[Cell, list[float]] = {value: [] for value in values}
    for (x_n,), w_n in zip(feature.rows, feature.w):
        if x_n not in weights:
            raise BayesRefError(f"{x_n!r} is no value of a binary feature; give 0 or 1")
        weights[x_n].append(w_n)
    return dict(zip(values, frequencies([sum(own) for own in weights.values()], alpha)))


def _where_known(p: Callable[..., float], x: Row, *parameters: Sequence[float]) -> float:
    """Return p(x; parameters) over the features that x has. With none, the product is 1."""
    known = [j for j, x_j in enumerate(x) if x_j is not None]
    if not known:
        return 1
    return p(*(point(entries[j] for j in known) for entries in (x, *parameters)))


def _values(S: Sample) -> list[list[Cell]]:
    return [list(dict.fromkeys(x_n for (x_n,) in S.feature(j).rows)) for j in range(S.D)]


def _counts(row: Row) -> Vector:
    counts = point(0 if x_j is None else x_j for x_j in row)
    if min(counts) < 0:
        raise BayesRefError("a count is below 0; give counts, or use gaussian_nb")
    return counts


def _by_kind(S: Sample, kinds: str | Iterable[str] | None) -> list[Sample]:
    """Return the columns of each of the KINDS, as a sample of their own."""
    if kinds is None:
        has_text = [any(isinstance(x[j], (str, bool)) for x in S.rows) for j in range(S.D)]
        kinds = ["categorical" if is_text else "gaussian" for is_text in has_text]
    of_column: list[str] = S.per_column(kinds)
    if not set(of_column) <= set(KINDS):
        raise BayesRefError(f"a column's kind must be one of {', '.join(KINDS)}; check kinds")
    return [S.of_columns([j for j in range(S.D) if of_column[j] == kind]) for kind in KINDS]
