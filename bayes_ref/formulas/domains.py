"""What an annotation can say of a symbol: the values it may take, and what its indices run over."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from enum import Enum
from typing import NamedTuple, cast

from ..errors import BayesRefError, SingularCovarianceError, show
from ..numerics.arithmetic import INFINITY, SUM_TOLERANCE
from ..numerics.elimination import is_positive_definite, is_symmetric
from ..numerics.matrix import Matrix, Vector, extremes, is_finite, stored
from ..numerics.precision import in_context


class Axis(Enum):
    """What an index runs over. Within one call, an axis has one size."""

    FEATURES = "features"
    SAMPLES = "samples"
    CLASSES = "classes"  # or a mixture's components
    DECISIONS = "decisions"
    MEMBERS = "members"  # one class's samples, so that its size may differ from class to class

    __hash__ = object.__hash__  # an Enum's own is slow, and every call of a formula needs it


class Domain(NamedTuple):
    """The values that a symbol may take: the ``wanted`` ones, for which ``holds`` is true."""

    wanted: str
    holds: Callable[[float], bool]

    def __repr__(self) -> str:
        return f"<{self.wanted}>"

    def check(self, value: float | Vector | Matrix, rounding: float | None = None) -> None:
        """Refuse a value that is outside the domain. Its floats are known to this ``rounding``."""
        if type(value) is Matrix:
            value.remember((self.wanted, rounding), lambda: self._check_matrix(value, rounding))
        elif type(value) is Vector:
            if not (self is REAL and is_finite(value)):
                value.remember(self.wanted, lambda: self._check_entries(value))
        elif not self.holds(cast(float, value)):
            raise BayesRefError(f"{show(value)} is not allowed; give {self.wanted}")

    def _check_entries(self, x: Vector) -> None:
        if self is BINARY or not is_finite(x):
            doubtful: Iterable[float] = x
        else:  # every other domain is an interval
            doubtful = () if self.holds is REAL.holds else extremes(x)
        for entry in doubtful:
            self.check(entry)
        if self in SHARES:
            mass = float(in_context(sum, stored(x)))
            if abs(mass - 1) > SUM_TOLERANCE:
                raise BayesRefError(f"they add up to {mass:.9g}; divide them by their sum")

    def _check_matrix(self, A: Matrix, rounding: float | None) -> None:
        for row in A:
            self._check_entries(row)
        if self in (COVARIANCE, SQUARE) and len(A) != len(A[0]):
            raise BayesRefError(f"the matrix is {len(A)} by {len(A[0])}; give a square one")
        if self is not COVARIANCE or is_positive_definite(A, rounding):
            return
        if not is_symmetric(A):
            raise BayesRefError("a covariance must be symmetric; check its entries")
        raise SingularCovarianceError(
            "the covariance is not positive definite, or is singular to the digits of its entries; "
            "drop a dependent column, or add to the diagonal"
        )


REAL = Domain("finite numbers", lambda x: -INFINITY < x < INFINITY)
LOSS = Domain("finite costs", REAL.holds)
COVARIANCE = Domain("finite covariances", REAL.holds)
SQUARE = Domain("finite entries", REAL.holds)
LOGARITHM = Domain("finite numbers, or −∞ for a class that is ruled out", lambda x: x < INFINITY)
POSITIVE = Domain("a finite number above 0", lambda x: 0 < x < INFINITY)
VARIANCE = Domain("a finite variance above 0", POSITIVE.holds)
NOT_NEGATIVE = Domain("finite numbers that are 0 or more", lambda x: 0 <= x < INFINITY)
LIKELIHOOD = Domain("finite densities that are 0 or more", NOT_NEGATIVE.holds)
FREQUENCY = Domain("finite counts that are 0 or more", NOT_NEGATIVE.holds)
PROBABILITY = Domain("numbers from 0 to 1", lambda x: 0 <= x <= 1)
DISTRIBUTION = Domain("numbers from 0 to 1 that add up to 1", PROBABILITY.holds)
RESPONSIBILITY = Domain("shares that add up to 1 in each row", PROBABILITY.holds)
INDICATOR = Domain("indicators that add up to 1 in each row", PROBABILITY.holds)
BINARY = Domain("each feature as 0 or 1", lambda x: x in (0, 1))
ORDER = Domain("an order of 1 or more, since less is not a metric", lambda x: x >= 1)

SHARES = (DISTRIBUTION, RESPONSIBILITY, INDICATOR)  # each vector or row of these adds up to 1
