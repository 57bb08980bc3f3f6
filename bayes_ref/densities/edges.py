"""When a value lies on the edge of a bin or a window.

Floats hold few decimals exactly: 0.3/0.1 is 2.9999999999999996, and 0.7 + 0.1 is less than 0.8.
Compared as they are, values that were written on an edge would fall to either side of it.
"""

from __future__ import annotations

import sys

# Reading a value, an origin and a width, and then subtracting and dividing, move an edge by at
# most 2ε of their size. As much again allows for values that were computed, such as 3 × 0.7.
_ROUNDING = 4 * sys.float_info.epsilon
# Where floats are nearly as coarse as the bins, a few ulps would be much of a bin.
_MOST_OF_A_WIDTH = 1 / 1024


def edge_slack(size: float, width: float) -> float:
    """Return how near an edge a value lies on it, if numbers of this size place the edge.

    >>> 0.8 <= 0.7 + 0.1 + edge_slack(0.8, width=0.1)
    True
    """
    return min(_ROUNDING * size, _MOST_OF_A_WIDTH * width)
