"""The rows nearest x, by an exhaustive search that breaks near ties as the library does."""

import math

from .arithmetic import INFINITY, norm
from .interface import Floats, Rows


def voters(x: "list[float]") -> "list[int]":
    """Return the numbers of the K nearest ROWS, and with ALL_TIES of any as near as the K-th."""
    least = [INFINITY] * K
    lengths = {}  # only of rows that may vote, as a board has little room
    for i, row in enumerate(ROWS):
        length = norm([a - b for a, b in zip(x, row)], P)
        if length <= least[-1] * ROUNDING:
            lengths[i] = length
            least = sorted(least + [length])[:K]
    low, high = least[-1] / ROUNDING, least[-1] * ROUNDING
    sure = [i for i in lengths if lengths[i] < low]
    doubtful = [i for i in lengths if low <= lengths[i] <= high]
    if len(sure) + len(doubtful) == K:
        return sure + doubtful
    true = true_lengths(x, {ROWS[i] for i in doubtful})
    ranked = sorted([(true[ROWS[i]], i) for i in doubtful])
    last = ranked[K - len(sure) - 1]
    return sure + [pair[1] for pair in ranked if pair <= last or (ALL_TIES and pair[0] == last[0])]


ROUNDING = 1 + 1e-13  # computed distances within this factor may be in the wrong order


def true_lengths(x: "list[float]", rows: "set[Floats]") -> "dict[Floats, int]":
    """Return integers in the order of the rows' distances from x, equal only for true ties."""
    parts = {v: math.frexp(v) for row in [tuple(x)] + list(rows) for v in row}
    exponents = [e for m, e in parts.values() if m] or [0]
    least = min(exponents)
    # A float is a whole number of 53 bits, times a power of two.
    whole = {v: int(math.ldexp(m, 53)) << (e - least) if m else 0 for v, (m, e) in parts.items()}
    gaps = {row: [abs(whole[a] - whole[b]) for a, b in zip(x, row)] for row in rows}
    if P == INFINITY:
        return {row: max(gaps[row]) for row in rows}
    # As in the library: 64 digits, more if the values span many powers of ten, and 12 to spare.
    decades = (max(exponents) - least) * 0.31
    one = 10 ** (64 + (0 if decades < 8 else math.ceil(min(P, 4) * decades)))
    largest = max(map(max, gaps.values())) or 1
    sums = {row: sum([power(gap * one // largest, one) for gap in gaps[row]]) for row in rows}
    return {row: (sums[row] + 10**12 // 2) // 10**12 for row in rows}


def power(u: int, one: int) -> int:
    """Return (u/one)**P in units of 1/one: a square or a root of u for each binary digit of P."""
    result, square, root = one, u, u
    whole, fraction = int(P), P % 1
    while whole:
        if whole % 2:
            result = result * square // one
        whole, square = whole // 2, square * square // one
    while fraction and root:
        target, root = root * one, one
        while root * root > target:  # Newton's steps, from above
            root = (root + target // root) // 2
        digit, fraction = divmod(2 * fraction, 1)
        if digit:
            result = result * root // one
    return result


K: int = 1
# The order of the Minkowski distance.
P: float = 2.0
ALL_TIES: bool = True
# How many rows each class has, and the class of each row, by its place in CLASSES.
SIZES: "tuple[int, ...]" = ()
OWNERS: "tuple[int, ...]" = ()
ROWS: "Rows" = ()
