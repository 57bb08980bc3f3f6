"""∑w, ∑wx, ∑wxxᵀ and counts, held exactly.

A float is an integer times a power of two, so these sums need no rounding. They can be added in
any order, and the slides' Σ̂ = ∑xxᵀ/N − μ̂μ̂ᵀ then cancels nothing.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, repeat
from operator import mul
from typing import Union, cast

from ..densities.base import Row
from ..densities.moments import observed
from ..errors import BayesRefError
from ..inputs import Label, checks
from ..numerics.arithmetic import FloatRows, Floats, real, sqrt
from ..numerics.linalg import cholesky
from ..numerics.precision import more_digits, precise
from .summary import Moments, Summary

Exact = Union[int, Fraction]
# A column's name, or its position if it has none.
ColumnKey = Union[str, int]
Terms = dict[Label, Exact]
# Each class's terms, by the class, the statistic, and the column that they are for or "".
Sums = dict[tuple[Label, str, ColumnKey], Terms]
# A row's label, the keys of its cells, those cells, and its weight.
WeightedRow = tuple[Label, tuple[ColumnKey, ...], Row, Exact]

# What each statistic sums, over the rows of one class. The last two exist for each column c.
SIZE = "size"  # ∑w, under the key ""
WEIGHTS = "weights"  # by column: ∑w where it has a value
MISSING = "missing"  # by column of bits: ∑w where it is None
SUMS = "sums"  # by column: ∑wx
PRODUCTS = "products"  # by column d ≥ c: ∑w·x_c·x_d
COUNTS = "counts"  # by category: ∑w where x_c is that

# A singular Σ̂ needs a Cholesky factor too, so its diagonal is raised by a fraction far below the
# rounding of any result. The digits are enough to hold that fraction, and a result beyond it.
_JITTER, _FACTOR_DIGITS = 1e-100, 160


def sparse_sums(rows: Iterable[WeightedRow], are_bits: bool) -> Sums:
    """Return the sums of rows of counts or bits, given by their cells that are not zero."""
    sums: Sums = defaultdict(lambda: defaultdict(int))
    for label, keys, row, w in rows:
        sums[label, SIZE, ""][""] += w
        totals = sums[label, SUMS, ""]
        for c, n in zip(keys, row):
            if type(n) is int:  # as words are counted
                totals[c] += w * n
            elif isinstance(n, (int, float)):
                totals[c] += w * exact(n)
            elif are_bits:
                sums[label, MISSING, ""][c] += w
    return sums


def dense_sums(
    rows: Iterable[WeightedRow], kinds: Mapping[ColumnKey, str], correlated: bool
) -> Sums:
    """Return the sums of rows with a cell for each key. Only ``correlated`` ones need ∑wxxᵀ."""
    blocks = defaultdict(list)
    for label, keys, row, w in rows:
        blocks[label, keys].append((row, w))
    sums: Sums = defaultdict(lambda: defaultdict(int))
    for (label, keys), block in blocks.items():
        cells, weights = zip(*block)
        sums[label, SIZE, ""][""] += (size := sum(weights))
        integers, unit = ([], 1) if set(weights) == {1} else _as_integers(weights)
        scaled = {}
        for c, column in zip(keys, zip(*cells)):
            values, ws = observed(column, integers or weights)
            if kinds[c] == "bernoulli" and len(values) < len(block):
                sums[label, MISSING, ""][c] += size - Fraction(sum(ws), unit)
            if kinds[c] == "categorical":
                counts: Counter[Label] = Counter()
                for value, n in zip(values, ws):
                    counts[value] += n
                for value, n in counts.items():
                    sums[label, COUNTS, c][value] += Fraction(n, unit)
            elif values:
                xs, denominator = _as_integers(values)
                wx = list(map(mul, ws, xs)) if integers else xs
                sums[label, WEIGHTS, ""][c] += Fraction(sum(ws), unit)
                sums[label, SUMS, ""][c] += Fraction(sum(wx), unit * denominator)
                if kinds[c] == "gaussian":
                    scaled[c] = xs, wx, denominator
        pairs = combinations_with_replacement(sorted(scaled), 2)
        for c, d in pairs if correlated else zip(scaled, scaled):
            (_, wx, per_c), (xs, _, per_d) = scaled[c], scaled[d]
            sums[label, PRODUCTS, c][d] += Fraction(sum(map(mul, wx, xs)), unit * per_c * per_d)
    return sums


class ExactSummary(Summary):
    """Sums as a fit sees them: each result is exact until it is rounded, once."""

    def __init__(self, sums: Sums, kinds: Mapping[ColumnKey, str]) -> None:
        self._sums, self._keys, self.kinds = sums, list(kinds), list(kinds.values())
        labels = checks.classes(label for label, statistic, _ in sums if statistic == SIZE)
        sizes = {label: rounded(self._terms(label, SIZE)[""]) for label in labels}
        names = tuple(key for key in kinds if isinstance(key, str))
        super().__init__(sizes, names or None, len(kinds))

    def moments(self, label: Label, j: int) -> Moments:
        return Moments(*map(rounded, self._moments(j, [label])))

    def spread(self, j: int, label: Label | None = None) -> float:
        variance = self._moments(j, self.classes if label is None else [label])[2]
        with precise():  # for its range
            sigma = sqrt(rounded(max(variance, 0)))
        return real(sigma)

    def scatter(self, label: Label, N: float) -> tuple[Floats, FloatRows]:
        keys, sums = [self._keys[j] for j in self.kept], self._terms(label, SUMS)
        size, divisor = self._terms(label, SIZE)[""], exact(N)

        def covariance(*pair: ColumnKey) -> float:
            c, d = sorted(pair)
            product = self._terms(label, PRODUCTS, c).get(d, 0)
            return rounded((product - Fraction(sums.get(c, 0) * sums.get(d, 0), size)) / divisor)

        with more_digits(_FACTOR_DIGITS):
            Sigma = [[covariance(c, d) for d in keys[: i + 1]] for i, c in enumerate(keys)]
            L = cholesky([[*row[:-1], row[-1] + row[-1] * _JITTER or 1] for row in Sigma])
        A = [[real(a * bool(own[-1])) for a in row] for row, own in zip(L, Sigma)]  # 0 if constant
        return [rounded(Fraction(sums.get(c, 0), size)) for c in keys], A

    def counts(self, label: Label, j: int) -> Mapping[Label, float]:
        c = self._keys[j]
        if self.kinds[j] != "bernoulli":
            return {value: rounded(n) for value, n in self._terms(label, COUNTS, c).items()}
        ones = self._terms(label, SUMS).get(c, 0)
        return {0: rounded(self._terms(label, WEIGHTS).get(c, 0) - ones), 1: rounded(ones)}

    def totals(self, label: Label, statistic: str = SUMS) -> list[Exact]:
        """Return ∑wx, or another statistic, for each column."""
        return list(map(self._terms(label, statistic).get, self._keys, repeat(0)))

    def ones_and_zeros(self, label: Label) -> Iterable[tuple[Exact, Exact]]:
        """Return the weights of 1 and of 0 in each column of bits. An absent bit is 0."""
        N, missing = self._terms(label, SIZE)[""], self.totals(label, MISSING)
        return ((ones, N - lost - ones) for ones, lost in zip(self.totals(label), missing))

    def _moments(self, j: int, labels: Sequence[Label]) -> tuple[Exact, Exact, Exact]:
        c = self._keys[j]
        N = sum(self._terms(label, WEIGHTS).get(c, 0) for label in labels)
        x = sum(self._terms(label, SUMS).get(c, 0) for label in labels)
        xx = sum(self._terms(label, PRODUCTS, c).get(c, 0) for label in labels)
        return (N, Fraction(x, N), Fraction(xx, N) - Fraction(x, N) ** 2) if N else (0, 0, 0)

    def _terms(self, label: Label, statistic: str, c: ColumnKey = "") -> Terms:
        return self._sums.get((label, statistic, c), {})


def exact(x: float) -> Exact:
    """Return a number of either precision without rounding."""
    try:
        numerator, denominator = x.as_integer_ratio()
    except OverflowError:
        raise BayesRefError("the value has too many digits to be summed; rescale it") from None
    return numerator if denominator == 1 else Fraction(numerator, denominator)


def rounded(x: Exact) -> float:
    """Return the nearest number of the current precision."""
    try:
        return real(cast(float, x))
    except OverflowError:
        raise BayesRefError("the values are too large for floats; rescale them") from None


def _as_integers(xs: Floats) -> tuple[list[int], int]:
    """Return integers, and the one denominator that makes them the given numbers."""
    if set(map(type, xs)) == {float}:  # quickly: scaling by a power of two rounds nothing
        smallest = min(map(abs, filter(None, xs)), default=1)
        shift = max(53 - math.frexp(smallest)[1], 0)  # a float has 53 bits
        try:
            return list(map(math.trunc, map(mul, xs, repeat(2.0**shift)))), 1 << shift
        except OverflowError:
            pass
    ratios = [x.as_integer_ratio() for x in xs]
    common = math.lcm(*{denominator for _, denominator in ratios})
    return [numerator * (common // denominator) for numerator, denominator in ratios], common
