"""What an annotation can say of a symbol: the values it may take, and what its indices run over."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from typing import NamedTuple

from ..errors import BayesRefError, SingularCovarianceError, show
from ..numerics.arithmetic import INFINITY, SUM_TOLERANCE
from ..numerics.elimination import is_positive_definite, is_symmetric
from ..numerics.matrix import Matrix, Vector


class Axis(Enum):
    """What an index runs over. Within one call, an axis has one size."""

    FEATURES = "features"
    SAMPLES = "samples"
    CLASSES = "classes"  # or a mixture's components
    DECISIONS = "decisions"
    MEMBERS = "members"  # one class's samples, so that its size may differ from class to class


class Domain(NamedTuple):
    """The values that a symbol may take: the ``wanted`` ones, for which ``holds`` is true."""

    wanted: str
    holds: Callable[[float], bool]

    def check(self, value: float | Vector | Matrix) -> None:
        """Refuse a value that is outside the domain."""
        if isinstance(value, Matrix):
            value.remember(self.wanted, lambda: self._check_rows(value))
        elif isinstance(value, Vector):
            if not all(map(self.holds, value)):
                self.check(next(x for x in value if not self.holds(x)))
            if self is DISTRIBUTION and abs((mass := sum(map(float, value))) - 1) > SUM_TOLERANCE:
                raise BayesRefError(f"they add up to {mass:.9g}; divide them by their sum")
        elif not self.holds(value):
            raise BayesRefError(f"{show(value)} is not allowed; give {self.wanted}")

    def _check_rows(self, A: Matrix) -> None:
        for row in A:
            self.check(row)
        if self is not COVARIANCE or is_positive_definite(A):
            return
        if not is_symmetric(A):
            raise BayesRefError("a covariance must be symmetric; check its entries")
        raise SingularCovarianceError(
            "the covariance is singular to the digits in use, or not positive definite; drop a "
            "dependent column, add to the diagonal, or work inside `with precise():`"
        )


REAL = Domain("finite numbers", lambda x: -INFINITY < x < INFINITY)
LOSS = Domain("finite costs", REAL.holds)
COVARIANCE = Domain("finite covariances", REAL.holds)
LOGARITHM = Domain("finite numbers, or −∞ for a class that is ruled out", lambda x: x < INFINITY)
POSITIVE = Domain("a finite number above 0", lambda x: 0 < x < INFINITY)
VARIANCE = Domain("a finite variance above 0", POSITIVE.holds)
NOT_NEGATIVE = Domain("finite numbers that are 0 or more", lambda x: 0 <= x < INFINITY)
LIKELIHOOD = Domain("finite densities that are 0 or more", NOT_NEGATIVE.holds)
FREQUENCY = Domain("finite counts that are 0 or more", NOT_NEGATIVE.holds)
RESPONSIBILITY = Domain("finite shares that are 0 or more", NOT_NEGATIVE.holds)
PROBABILITY = Domain("numbers from 0 to 1", lambda x: 0 <= x <= 1)
DISTRIBUTION = Domain("numbers from 0 to 1 that add up to 1", PROBABILITY.holds)
INDICATOR = Domain("indicators from 0 to 1", PROBABILITY.holds)
BINARY = Domain("each feature as 0 or 1", lambda x: x in (0, 1))
ORDER = Domain("an order of 1 or more, since less is not a metric", lambda x: x >= 1)
