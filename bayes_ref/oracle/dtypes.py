"""The floating-point types that a candidate may work in."""

from __future__ import annotations

import math
import struct
import sys
from typing import NamedTuple

from ..errors import BayesRefError


class DType(NamedTuple):
    """``tiny`` is the least normal number, and ``floor`` the default least tolerance."""

    name: str
    epsilon: float
    tiny: float
    floor: float

    def rounded(self, x: float) -> float:
        """Return the nearest number of this type. Integers stay integers."""
        if self.name == "float64" or not isinstance(x, float):
            return x
        try:
            return float(struct.unpack("<f", struct.pack("<f", x))[0])
        except OverflowError:
            raise BayesRefError(f"{x!r} is too large for float32; rescale the data") from None

    def moved(self, x: float, away: bool) -> float:
        """Return x moved by one ulp, away from zero or towards it. Zero is exact, and stays.

        >>> DTYPES["float32"].moved(1.0, True) - 1 == DTYPES["float32"].epsilon
        True
        """
        if not x:
            return x
        ulp = math.ldexp(self.epsilon, math.frexp(x)[1] - 1)
        return x + ulp if away == (x > 0) else x - ulp


DTYPES = {
    "float64": DType("float64", sys.float_info.epsilon, sys.float_info.min, 1e-12),
    "float32": DType("float32", math.ldexp(1, -23), math.ldexp(1, -126), 1e-4),
}
