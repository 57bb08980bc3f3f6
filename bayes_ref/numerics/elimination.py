"""Whether a matrix is symmetric and positive definite, to the digits that its entries have."""

from __future__ import annotations

from contextlib import nullcontext
from operator import mul, truediv

from .arithmetic import epsilon, sqrt
from .matrix import Matrix, Stored, common_type, is_finite, stored
from .precision import DIGITS, in_context, is_precise, more_digits

_ASYMMETRY = 1e-9  # of a correlation: more than the rounding of a product such as AΣAᵀ leaves


def is_positive_definite(A: Matrix, rounding: float | None = None) -> bool:
    """Tell whether A is symmetric, and stays positive definite if its entries change a little.

    ``rounding`` is the relative error of a float, by default that of the current precision.
    """
    S = A.converted(common_type(A.number_type))
    if not issubclass(S.number_type, float):
        rounding = 0
    elif rounding is None or A.number_type is int:
        rounding = epsilon()
    # The errors of a row's entries add up, and a computed entry has had a few roundings.
    return S.remember("definiteness", lambda: _definiteness(S)) > 4 * len(S) * rounding


def is_symmetric(A: Matrix) -> bool:
    """Tell whether a square A is symmetric up to rounding, whatever the units of its columns."""
    return list(stored(A)) == stored(A.T) or all(
        abs(row[j] - A[j][i]) <= _ASYMMETRY * sqrt(abs(row[i])) * sqrt(abs(A[j][j]))
        for i, row in enumerate(A)
        for j in range(i)
    )


def _definiteness(A: Matrix) -> float:
    with more_digits(DIGITS) if is_precise() else nullcontext():
        if not (is_finite(A) and is_symmetric(A)):
            return 0
        least = in_context(_least_variance, [stored(row) for row in A])
    return float(least) if issubclass(A.number_type, float) else least


def _least_variance(A: list[Stored]) -> float:
    """Return about the least eigenvalue of A's correlations, or 0 if that is not positive.

    Elimination writes A as L diag(pivots) Lᵀ. Pivot j is the variance wᵀAw of what the earlier
    columns leave unexplained of column j, where w is row j of L⁻¹. It is compared with ∑ wₖ²Aₖₖ,
    the variance that those terms would have if none of them cancelled.
    """
    L: list[list[float]] = []
    L_inverse: list[list[float]] = []  # by columns, each from the diagonal down
    pivots: list[float] = []
    ratios = []
    variances = [row[j] for j, row in enumerate(A)]
    for row, variance in zip(A, variances):
        u: list[float] = []
        for L_k, entry in zip(L, row):
            u.append(entry - sum(map(mul, L_k, u)))
        L.append(list(map(truediv, u, pivots)))
        pivots.append(variance - sum(map(mul, L[-1], u)))
        if not pivots[-1] > 0:
            return 0
        w = [-sum(map(mul, L[-1][k:], column)) for k, column in enumerate(L_inverse)] + [1]
        L_inverse.append([])
        for column, entry in zip(L_inverse, w):
            column.append(entry)
        ratios.append(pivots[-1] / sum(map(mul, w, map(mul, w, variances))))
    return min(ratios)
