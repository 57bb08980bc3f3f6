"""A matrix's determinant, inverse and definiteness, by Gaussian elimination."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple, SupportsFloat

from ..errors import BayesRefError, SingularCovarianceError
from .arithmetic import INFINITY, Floats, epsilon, sqrt
from .matrix import Matrix, Vector, as_number, as_square, dot_in, in_range

_LEAST_NORMAL = 1e-308  # a smaller float has lost digits to underflow
_ASYMMETRY = 1e-9  # of a correlation: more than the rounding of a product such as AΣAᵀ leaves


def det(A: Iterable[Iterable[SupportsFloat]]) -> float:
    """Return |A|, which is 0 if A cannot be told from a singular matrix.

    >>> det([[2, 1], [1, 3]])
    5.0
    """
    S = as_square(A)

    def compute() -> float:
        factors = _factors(S)
        if factors is None:
            return as_number(0, S.number_type)
        product = factors.sign * math.prod(column[-1] for column in factors.upper)
        underflows = type(product) is float and abs(product) < _LEAST_NORMAL
        return in_range(math.nan if underflows else product)

    return S.remember("det", compute)


def inverse(A: Iterable[Iterable[SupportsFloat]]) -> Matrix:
    """Return A⁻¹.

    >>> print(inverse([[2, 1], [1, 1]]))
    [ 1.0  -1.0]
    [-1.0   2.0]
    """
    S = as_square(A)

    def compute() -> Matrix:
        factors, number = _factors(S), S.number_type
        if factors is None:
            raise SingularCovarianceError(
                "the matrix is singular to the digits in use, so it has no inverse; drop a "
                "dependent column, add to the diagonal, or work inside `with precise():`"
            )
        # With its rows and columns reversed, U is lower triangular too.
        D = len(S)
        U = [[factors.upper[j][i] for j in range(D - 1, i - 1, -1)] for i in reversed(range(D))]
        columns = []
        for j in range(D):
            y = _solve(factors.lower, [as_number(i == j, number) for i in factors.order], number)
            columns.append(Vector(map(in_range, _solve(U, y[::-1], number)[::-1])))
        return Matrix(columns).T

    return S.remember("inverse", compute)


def is_positive_definite(A: Matrix) -> bool:
    """Return whether A is symmetric up to rounding, and positive definite."""
    return _definite_factors(as_square(A)) is not None


def is_symmetric(A: Matrix) -> bool:
    """Return whether A is symmetric up to rounding, whatever the units of its columns."""
    return all(
        row[j] == A[j][i]
        or abs(row[j] - A[j][i]) <= _ASYMMETRY * sqrt(abs(row[i])) * sqrt(abs(A[j][j]))
        for i, row in enumerate(as_square(A))
        for j in range(i)
    )


class _Factors(NamedTuple):
    """A's rows, taken in ``order``, are LU. Each row of L and column of U ends on the diagonal."""

    lower: list[list[float]]
    upper: list[list[float]]
    order: list[int]
    sign: int


def _factors(A: Matrix) -> _Factors | None:
    return _definite_factors(A) or A.remember("LU", lambda: _eliminate(A, definite=False))


def _definite_factors(A: Matrix) -> _Factors | None:
    """A positive definite matrix needs no exchange of rows, so its units play no part."""
    return A.remember("LDL", lambda: _eliminate(A, definite=True) if is_symmetric(A) else None)


def _eliminate(A: Matrix, *, definite: bool) -> _Factors | None:
    """Return A's factors by Gaussian elimination, or None if no pivot outlasts rounding."""
    if not all(abs(a) < INFINITY for row in A for a in row):
        raise BayesRefError("the matrix has an entry that is infinite or NaN; give finite numbers")
    D, number = len(A), A.number_type
    rounding = 4 * D * epsilon() if issubclass(number, float) else 0
    # Rows compete for the pivot as if every row and column had 1 as its largest entry.
    units = [max(map(abs, column)) or 1 for column in A.T]
    sizes = [max(abs(a) / unit for a, unit in zip(row, units)) or 1 for row in A]
    order, sign = list(range(D)), 1
    lower: list[list[float]] = [[] for _ in A]
    upper = []
    for j, column in enumerate(A.T):
        u = _solve([lower[i] for i in order[:j]], [column[i] for i in order], number)
        left = {i: column[i] - dot_in(lower[i], u, number) for i in order[j:]}
        clear = [
            i
            for i in (order[j : j + 1] if definite else order[j:])
            if abs(left[i]) > rounding * dot_in(map(abs, lower[i]), map(abs, u), number)
        ]
        if not clear or (definite and left[j] < 0):
            return None
        best = max(clear, key=lambda i: abs(left[i]) / sizes[i])
        if best != order[j]:
            order[order.index(best)], order[j], sign = order[j], best, -sign
        upper.append([*u, left[best]])
        for i, entry in left.items():
            lower[i].append(entry / left[best])
    return _Factors([lower[i] for i in order], upper, order, sign)


def _solve(L: Sequence[Floats], b: Floats, number: type) -> list[float]:
    z: list[float] = []
    for row, entry in zip(L, b):
        z.append((entry - dot_in(row, z, number)) / row[-1])
    return z
