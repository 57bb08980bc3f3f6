"""Square matrices of the kinds that LAPACK's tests use. Each kind is a change to a full one."""

from __future__ import annotations

import math
from collections.abc import Callable

from ...numerics.arithmetic import FloatRows
from ..values import Value, is_flat, parts, rows, to_digits
from .draws import Draws


def full(d: Draws, size: int) -> FloatRows:
    """Return a well-conditioned matrix that is not symmetric, and whose determinant has any sign.

    The entries beside the diagonal are smaller the more there are, so that its triangles and its
    diagonal are well conditioned too, and its determinant stays near 1.
    """

    def entry(i: int, j: int) -> float:
        sign = d.choice([-1, 1])
        scale = 1 if i == j else 0.5 / math.sqrt(size)
        return to_digits(sign * d.uniform(0.6, 1.5) * scale, 4)

    return [[entry(i, j) for j in range(size)] for i in range(size)]


def diagonal(d: Draws, A: Value, earlier: Value) -> Value:
    return _sparse(A, lambda i, j: False)


def tridiagonal(d: Draws, A: Value, earlier: Value) -> Value:
    return _sparse(A, lambda i, j: abs(i - j) == 1)


def arrowhead(d: Draws, A: Value, earlier: Value) -> Value:
    """Keep the first row and column, from which elimination fills in all the zeros."""
    return _sparse(A, lambda i, j: 0 in (i, j))


def indefinite(d: Draws, A: Value, earlier: Value) -> Value:
    """Return a symmetric matrix whose largest entries lie on the other diagonal."""
    flipped = rows(A)[::-1]
    return _entries(A, lambda a, i, j: flipped[min(i, j)][max(i, j)])


def upper(d: Draws, A: Value, earlier: Value) -> Value:
    return _entries(A, lambda a, i, j: a if i <= j else 0.0)


def lower(d: Draws, A: Value, earlier: Value) -> Value:
    return _entries(A, lambda a, i, j: a if i >= j else 0.0)


def zero_pivot(d: Draws, A: Value, earlier: Value) -> Value:
    """Move each row up by one, so that elimination must exchange rows from the start."""
    return _entries([*parts(A)[1:], parts(A)[0]], lambda a, i, j: 0.0 if i == j == 0 else a)


def tiny_pivot(d: Draws, A: Value, earlier: Value) -> Value:
    """Elimination must exchange rows although its first pivot is not 0."""
    return _entries(zero_pivot(d, A, None), lambda a, i, j: a or d.by_dtype(1e-20, 1e-9))


def graded(d: Draws, A: Value, earlier: Value) -> Value:
    units = d.graded_units(len(parts(A)))
    return _entries(A, lambda a, i, j: to_digits(a * units[i] * units[j], 4))


def ill_conditioned(d: Draws, A: Value, earlier: Value) -> Value:
    """Let the last row nearly repeat the first."""
    first, last, step = rows(A)[0], len(parts(A)) - 1, d.by_dtype(1e-8, 1e-3)
    return _entries(A, lambda a, i, j: to_digits(first[j] + step * a, 14) if i == last else a)


def singular(d: Draws, A: Value, earlier: Value) -> Value:
    """Return a symmetric matrix whose second pivot is exactly 0, in any type and order."""
    if not is_flat(parts(parts(A)[0])):
        return [singular(d, own, None) for own in parts(A)]
    return _entries(A, lambda a, i, j: (i + 1.0) * (j + 1) if max(i, j) < 2 else float(i == j))


def _sparse(A: Value, is_kept: Callable[[int, int], bool]) -> Value:
    """Keep the diagonal and some other entries. Those shrink, so that a covariance stays one."""
    if not is_flat(parts(parts(A)[0])):  # a mixture's covariances
        return [_sparse(own, is_kept) for own in parts(A)]
    shrinkage = max(2, math.sqrt(len(parts(A))))

    def entry(a: float, i: int, j: int) -> float:
        if i == j:
            return a
        return to_digits(a / shrinkage, 4) if is_kept(i, j) else 0.0

    return _entries(A, entry)


def _entries(A: Value, f: Callable[[float, int, int], float]) -> Value:
    return [[f(a, i, j) for j, a in enumerate(row)] for i, row in enumerate(rows(A))]
