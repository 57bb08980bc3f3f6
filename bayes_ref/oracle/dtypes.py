"""The floating-point types that a candidate may work in."""

from __future__ import annotations

import math
import sys
from typing import NamedTuple

from ..errors import BayesRefError
from .values import Leaf, Value, leaves, like


class DType(NamedTuple):
    """A type with ``bits`` of precision, whose normal numbers run from ``tiny`` to ``huge``.

    ``floor`` is the default least tolerance. A sound method errs by less than ``margin`` times
    the sensitivity. A tolerance from ``meaningless`` on passes almost anything.
    """

    name: str
    bits: int
    tiny: float
    floor: float
    margin: float = 100
    meaningless: float = 0.1

    @property
    def is_16_bit(self) -> bool:
        """Tell whether a number takes 16 bits in all, as in float16 and bfloat16."""
        return self.bits < 16

    @property
    def epsilon(self) -> float:
        return math.ldexp(1, 1 - self.bits)

    @property
    def huge(self) -> float:
        return min(4 / self.tiny, sys.float_info.max)

    def rounded(self, value: Value) -> Value:
        """Return the nearest numbers of this type. Integers stay integers.

        >>> DTYPES["bfloat16"].rounded([0.1, 3])
        [0.10009765625, 3]
        """
        return value if self.name == "float64" else like(value, map(self._nearest, leaves(value)))

    def _nearest(self, x: Leaf) -> Leaf:
        if not isinstance(x, float) or not math.isfinite(x):
            return x
        ulp = self.ulp(x)
        if abs(nearest := round(x / ulp) * ulp) >= self.huge:
            raise BayesRefError(f"{x!r} is too large for {self.name}; rescale the data")
        return nearest

    def ulp(self, x: float) -> float:
        """Return the gap between this type's numbers at x.

        >>> DTYPES["float32"].ulp(1.5) == DTYPES["float32"].epsilon
        True
        """
        return math.ldexp(self.epsilon, math.frexp(max(abs(x), self.tiny))[1] - 1)


DTYPES = {
    dtype.name: dtype
    for dtype in (
        DType("float64", 53, math.ldexp(1, -1022), 1e-12),
        DType("float32", 24, math.ldexp(1, -126), 1e-4),
        DType("float16", 11, math.ldexp(1, -14), 0.01, margin=4, meaningless=0.3),
        DType("bfloat16", 8, math.ldexp(1, -126), 0.05, margin=3, meaningless=0.3),
    )
}
