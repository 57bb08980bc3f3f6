"""Means, variances and covariances of weighted rows.

Most fits have equal weights. Each sum then takes a quicker route.
"""

from __future__ import annotations

import math
from array import array
from collections.abc import Iterable, Sequence
from itertools import compress
from operator import mul
from typing import TypeVar

from .. import inputs
from ..errors import BayesRefError, SingularCovarianceError
from ..inputs import checks
from ..numerics.arithmetic import (
    INFINITY,
    TINY,
    FloatRows,
    Floats,
    dot,
    long_dot,
    norm,
    real,
    sqrt,
    sum_of_squares,
    total,
)
from ..numerics.linalg import columns_of, diagonal, first_dependent_column, gram_factor, transpose
from ..numerics.precision import is_precise

Value = TypeVar("Value")
Weight = TypeVar("Weight")

# A spread below this fraction of the values' size could be their rounding alone.
RESOLUTION = 1e-14
# A covariance of more columns has over 25 million entries, which take gigabytes and many minutes.
MOST_CORRELATED = 5000

REGULARIZE = "remove the column, or give the classifier regularization=1e-6"


def mean(X: inputs.Table, *, weights: inputs.Weights = None) -> list[float]:
    """Return each column's mean.

    >>> mean([[1, 10], [3, 40]], weights=[2, 1])
    [1.6666666666666667, 20.0]
    """
    rows, ws = inputs.weighted(inputs.matrix(X), weights)
    return _column_averages(transpose(rows), ws)


def covariance(
    X: inputs.Table, *, weights: inputs.Weights = None, ddof: int = 0
) -> list[list[float]]:
    """Return Σ̂ = ∑ₖ wₖ(xₖ − x̄)(xₖ − x̄)ᵀ / (N − ddof), with N = ∑ₖ wₖ. It may be singular.

    >>> covariance([[1, 2], [-1, -2], [1, 0], [-1, 0]])
    [[1.0, 1.0], [1.0, 2.0]]
    """
    rows, ws = inputs.weighted(inputs.matrix(X), weights)
    columns, N = transpose(rows), divisor(ws, ddof)
    check_covariance_size(len(columns))
    # Centring before squaring is what survives a large offset.
    centred = [[x - mu for x in xs] for xs, mu in zip(columns, _column_averages(columns, ws))]
    return [[_weighted_sum(map(mul, a, b), ws, N) for b in centred] for a in centred]


def average(xs: Floats, weights: Floats) -> float:
    """Return μ̂ = ∑ₖ wₖxₖ / ∑ₖ wₖ.

    >>> average([1.0, 2.0, 6.0], [1.0, 1.0, 1.0])
    3.0
    """
    return _column_averages([xs], weights)[0]


def _column_averages(columns: FloatRows, weights: Floats) -> list[float]:
    """Return μ̂ for each column. It is ``ml_gaussian_mean``, for weighted rows."""
    if _all_equal(weights):  # the division could round a constant, and so give it a spread
        return [xs[0] if _all_equal(xs) else _finite(total(xs) / len(xs)) for xs in columns]
    # Around a row that outweighs the others, one ulp in the mean would count as spread.
    N = total(weights)
    fractions = [w / N for w in weights]
    rough = [xs[0] if _all_equal(xs) else _finite(long_dot(fractions, xs)) for xs in columns]
    deviations = ([x - mu for x in xs] for xs, mu in zip(columns, rough))
    return [mu + _finite(long_dot(fractions, own)) for mu, own in zip(rough, deviations)]


def mean_square(xs: Floats, mu: float, weights: Floats, N: float) -> float:
    """Return σ̂² = ∑ₖ wₖ(xₖ − μ)² / N.

    >>> mean_square([4.0, 5.0, 6.0], 5.0, [1.0, 1.0, 1.0], 3)
    0.6666666666666666
    """
    if _all_equal(weights):
        return _finite(sum_of_squares(xs, mu) / (N / weights[0]))
    return _weighted_sum([(x - mu) * (x - mu) for x in xs], weights, N)


def spread(xs: Floats, weights: Floats) -> float:
    """Return the standard deviation σ̂, even where σ̂² is beyond the range of floats."""
    return norm(_centred([xs], weights, total(weights))[1][0])


def observed(
    column: Sequence[Value | None], weights: Sequence[Weight]
) -> tuple[Sequence[Value], Sequence[Weight]]:
    """Return the values that are not missing, and their weights."""
    if isinstance(column, array) or None not in column:
        return column, weights  # type: ignore[return-value]
    present = [x is not None for x in column]
    return [x for x in column if x is not None], list(compress(weights, present))


def mean_and_scatter(rows: FloatRows, weights: Floats, N: float) -> tuple[Floats, FloatRows]:
    """Return x̄, and the columns of an A with AᵀA = ∑ₖ wₖ(xₖ − x̄)(xₖ − x̄)ᵀ / N."""
    return _centred(columns_of(rows), weights, N)


def _centred(columns: FloatRows, weights: Floats, N: float) -> tuple[Floats, FloatRows]:
    """Return x̄, and the columns of the A whose row k is √(wₖ/N)·(xₖ − x̄)."""
    mu = _column_averages(columns, weights)
    if _all_equal(weights):
        roots = [sqrt(weights[0] / N)] * len(weights)
    else:
        roots = list(map(sqrt if is_precise() else math.sqrt, [w / N for w in weights]))
    return mu, [[(x - m) * root for x, root in zip(xs, roots)] for xs, m in zip(columns, mu)]


def _weighted_sum(xs: Iterable[float], weights: Floats, N: float) -> float:
    """Return ∑ₖ wₖxₖ / N, whatever the scale of the weights."""
    if _all_equal(weights):
        return _finite(total(xs) / (N / weights[0]))
    unit = max(weights)
    return _finite(dot([w / unit for w in weights], xs) / (N / unit))


def divisor(weights: Floats, ddof: int, means: int = 1) -> float:
    """Return N, less ``ddof`` for each mean that was estimated."""
    N = total(weights) - real(checks.whole(ddof, "ddof")) * means
    if N <= 0:
        raise BayesRefError(
            f"ddof={checks.show(ddof)} needs more than {float(ddof) * means:g} rows' worth of "
            f"weight, got {total(weights):g}; use ddof=0 or add rows"
        )
    return N


def checked_variance(variance: float, size: float) -> float:
    """Return an estimated variance of values as large as ``size``, if it is surely not zero."""
    if variance < TINY or sqrt(variance) <= RESOLUTION * size:  # lost to underflow, or to rounding
        raise SingularCovarianceError(
            f"the variance is zero, or too small for floats to tell ({variance:.3g}); "
            f"rescale values below 1e-150, or else {REGULARIZE}"
        )
    return variance


def check_covariance_size(columns: int) -> None:
    """Refuse a full covariance of too many columns, before it fills the memory."""
    if columns > MOST_CORRELATED:
        raise BayesRefError(
            f"a full covariance may have {MOST_CORRELATED:,} columns, not {columns:,}; "
            "use naive Bayes or fewer columns"
        )


def fitted_factor(A: FloatRows, ridge: Floats, centre: Floats) -> FloatRows:
    """Return the L with LLᵀ = AᵀA + diag(ridge²), if data about ``centre`` show it not singular.

    Factoring A, and never forming AᵀA, keeps twice the digits when columns are nearly collinear.
    """
    check_covariance_size(len(A))
    if len(A[0]) < len(A) and not any(ridge):
        raise SingularCovarianceError(
            f"the covariance is singular: there are too few rows, {len(A[0]):,} for {len(A):,} "
            "columns; use naive Bayes, or give the classifier regularization=1e-6"
        )
    L = gram_factor(A, diagonal(ridge) if any(ridge) else None)
    sizes = [norm([*row, c]) for row, c in zip(L, centre)]  # those of the uncentred columns
    if not total(sizes) < INFINITY:
        raise BayesRefError("the values are too large for floats; rescale them")
    if all(r > RESOLUTION * len(L) * size for r, size in zip(ridge or [0], sizes)):
        return L  # the ridge alone is enough, which spares the search
    column = first_dependent_column(L, sizes, RESOLUTION)
    if column is not None:
        raise SingularCovarianceError(
            "the covariance is singular: the column is constant or follows from earlier ones, "
            f"or there are too few rows; {REGULARIZE}",
            column=column,
        )
    return L


def _all_equal(values: Floats) -> bool:
    return values[0] == values[-1] and values.count(values[0]) == len(values)


def _finite(result: float) -> float:
    if not abs(result) < INFINITY:
        raise BayesRefError("the values are too large to add or square in floats; rescale them")
    return result
