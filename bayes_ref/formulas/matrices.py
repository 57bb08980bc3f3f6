"""What happens around the linear algebra: enough digits, a memory, and a test of singularity."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import wraps
from itertools import combinations
from operator import mul
from typing import TypeVar, cast

from ..errors import SingularCovarianceError
from ..numerics.arithmetic import epsilon
from ..numerics.elimination import is_positive_definite
from ..numerics.matrix import Matrix, Vector, as_number, stored
from ..numerics.precision import Precise, context, in_context, is_precise, listed, more_digits
from .calling import arguments_rounding, computing_in
from .results import rounded

__all__ = ["eliminating", "oblique_pairs", "pivot_row"]

_T = TypeVar("_T")

# Elimination loses at most as many digits as there are powers of ten between a matrix's entries.
_SPARE_DIGITS = 20  # of the 64, which it may lose
_MOST_EXTRA_DIGITS = 640  # the powers of ten between the least float and the greatest
_LEAST_ROUNDING = 1e-60  # of an entry that has been through a few steps in 64 digits


def pivot_row(rows: Sequence[Vector], j: int) -> int:
    """Return which row, from j on, has the largest entry in column j."""
    sizes = listed(abs(stored(row)[j]) for row in rows[j:])
    return j + sizes.index(max(sizes))


def oblique_pairs(vectors: Sequence[Vector]) -> Iterator[tuple[int, int]]:
    """Yield (i, j) for two vectors that are not perpendicular, in sweeps, until there are none."""
    is_settled = False
    while not is_settled:
        is_settled = True
        for i, j in combinations(range(len(vectors)), 2):
            u, v = vectors[i], vectors[j]
            if (u @ v) ** 2 > epsilon() ** 2 * (u @ u) * (v @ v):
                is_settled = False
                yield i, j


def eliminating(body: Callable[..., _T]) -> Callable[..., _T]:
    """Run a formula of a matrix in 64 digits, or more if its entries differ greatly in size.

    The body then needs no scaling. If the matrix is its only argument, that remembers the result.
    """

    def compute(A: Matrix, *others: Vector) -> _T:
        if not issubclass(A.number_type, float):
            return body(A, *others)
        with more_digits(_digits_for(A)), computing_in(Precise):
            result = body(A.converted(Precise), *(b.converted(Precise) for b in others))
        # The product rounds it to the caller's digits.
        return cast(_T, cast(float, result) * 1) if is_precise() else rounded(result, body.__name__)

    @wraps(body)
    def call(A: Matrix, *others: Vector) -> _T:
        return compute(A, *others) if others else A.remember(body, lambda: compute(A))

    return call


class SingularityGuards:
    """Two decorators that keep a singular matrix from a body. They judge it by its inverse.

    That formula needs one of them for its own definition, so ``inverse()`` fetches it later.
    """

    def __init__(self, inverse: Callable[[], Callable[..., Matrix]]) -> None:
        self._inverse = inverse

    def refuse(self, body: Callable[..., _T]) -> Callable[..., _T]:
        """Refuse a matrix that a rounding of its entries could make singular."""

        @wraps(body)
        def call(A: Matrix, *others: Vector) -> _T:
            if self._is_singular(A, arguments_rounding()):
                raise SingularCovarianceError(
                    f"{body.__name__}: the matrix is singular to the digits of its entries; "
                    "drop a dependent column, or add to the diagonal"
                )
            return body(A, *others)

        return call

    def answer_zero(self, body: Callable[..., float]) -> Callable[..., float]:
        """Answer 0 for a singular matrix, and not what the elimination's own rounding leaves."""

        @wraps(body)
        def call(A: Matrix) -> float:
            if is_positive_definite(A) or not self._is_singular(A, _LEAST_ROUNDING):
                return body(A)
            return as_number(0, A.number_type)

        return call

    def _is_singular(self, A: Matrix, rounding: float) -> bool:
        error, sensitivity = A.remember("singularity", lambda: _singularity(A, self._inverse()))
        return error + rounding * sensitivity > 1 / 2


def _singularity(A: Matrix, inverse: Callable[..., Matrix]) -> tuple[float, float]:
    """Return how far the trace of A A⁻¹ is from D, and the sum of the sizes of its terms.

    If A is singular, then whatever elimination makes of its inverse, the trace misses by about 1.
    Otherwise the terms are Aᵢⱼ ∂ ln |A| / ∂Aᵢⱼ. So if each entry may be off by a fraction ε, then
    ln |A| may be off by ε times the sum of their sizes, whatever the units of rows and columns.
    """
    invert = eliminating(inspect.unwrap(inverse))  # without its guard, or any replacement
    try:
        with more_digits(context().prec):
            S = A.converted(Precise) if A.number_type is float else A
            terms = listed(map(mul, stored(S), stored(invert(S).T)))
            trace, size = in_context(sum, terms), in_context(sum, map(abs, terms))
    except ArithmeticError:  # a pivot is 0
        return 1, 0
    is_exact = not issubclass(A.number_type, float)
    return (0, 0) if is_exact else (abs(float(trace) - len(A)), float(size))


def _digits_for(A: Matrix) -> int:
    with more_digits(0):
        entries = cast("Sequence[Decimal]", stored(A.converted(Precise)))
    powers = [entry.adjusted() for entry in entries if entry] or [0]
    extra = max(powers) - min(powers) - _SPARE_DIGITS
    return context().prec + min(max(extra, 0), _MOST_EXTRA_DIGITS)
