"""∑w, ∑wx, ∑wxxᵀ and counts, held exactly.

A float is an integer times a power of two, so these sums need no rounding. They can be added in
any order, and the slides' Σ̂ = ∑xxᵀ/N − μ̂μ̂ᵀ then cancels nothing.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, repeat, starmap
from operator import mul
from typing import Union, cast

from ..densities.base import Row, numbers
from ..densities.moments import observed
from ..errors import BayesRefError
from ..inputs import Cell, checks
from ..inputs.checks import Label
from ..numerics.arithmetic import FloatRows, Floats, real, sqrt
from ..numerics.linalg import cholesky
from ..numerics.precision import more_digits, precise
from .summary import Moments, Summary

Exact = Union[int, Fraction]
# A column's name, or its position if it has none.
Key = Union[str, int]
Table = dict[Label, Exact]
Tables = dict[tuple[Label, str, Key], Table]
# A dict, and the entries that it is to get.
Change = tuple[object, object]

# What each table sums, over the rows of one class. The last two exist for each column c.
SIZE = "size"  # ∑w, under the key ""
WEIGHTS = "weights"  # by column: ∑w where it has a value
MISSING = "missing"  # by column of bits: ∑w where it is None
SUMS = "sums"  # by column: ∑wx
PRODUCTS = "products"  # by column d ≥ c: ∑w·x_c·x_d
COUNTS = "counts"  # by category: ∑w where x_c is that


class Sums:
    """The ``tables`` of sums, each by its class, its statistic, and its column or ""."""

    def __init__(self) -> None:
        self.tables: Tables = {}

    def add(self, label: Label, statistic: str, terms: Mapping[Label, Exact], c: Key = "") -> None:
        """Add terms to one table."""
        if terms:
            table = self.tables.setdefault((label, statistic, c), {})
            for key, term in terms.items():
                table[key] = table.get(key, 0) + term

    def table(self, label: Label, statistic: str, c: Key = "") -> Table:
        """Return one table, which is empty if nothing was added to it."""
        return self.tables.get((label, statistic, c), {})

    def changes(self, more: Tables) -> list[Change]:
        """Return what ``at_once`` must change to add more sums to these."""
        return [
            (table, {key: table.get(key, 0) + term for key, term in terms.items()})
            if (table := self.tables.get(name))
            else (self.tables, {name: dict(terms)})
            for name, terms in more.items()
            if terms
        ]

    def add_block(
        self,
        label: Label,
        kinds: Mapping[Key, str],
        rows: Sequence[Row],
        weights: Sequence[Exact],
        correlated: bool,
    ) -> None:
        """Add rows of one class and one set of columns. Only ``correlated`` ones need ∑wxxᵀ."""
        self.add(label, SIZE, {"": sum(weights)})
        integers, unit = ([], 1) if set(weights) == {1} else _as_integers(weights)
        scaled = {}
        for (c, kind), column in zip(kinds.items(), zip(*rows)):
            values, ws = observed(column, integers or [1] * len(rows))
            if kind == "bernoulli" and len(values) < len(rows):
                self.add(label, MISSING, {c: sum(weights) - Fraction(int(sum(ws)), unit)})
            if kind == "categorical":
                counts: Counter[Label] = Counter()
                for value, w in zip(values, ws):
                    counts[value] += int(w)
                self.add(label, COUNTS, {v: Fraction(n, unit) for v, n in counts.items()}, c)
            elif values:
                xs, denominator = _as_integers(numbers(values))
                wx = list(map(mul, ws, xs)) if integers else xs
                self.add(label, WEIGHTS, {c: Fraction(int(sum(ws)), unit)})
                self.add(label, SUMS, {c: Fraction(sum(wx), unit * denominator)})
                if kind == "gaussian":
                    scaled[c] = xs, wx, denominator
        pairs = (
            combinations_with_replacement(sorted(scaled), 2) if correlated else zip(scaled, scaled)
        )
        for c, d in pairs:
            (_, wx, per_c), (xs, _, per_d) = scaled[c], scaled[d]
            self.add(label, PRODUCTS, {d: Fraction(sum(map(mul, wx, xs)), unit * per_c * per_d)}, c)


def sparse_sums(label: Label, entries: Mapping[Key, Cell], w: Exact, bits: bool) -> Tables:
    """Return the sums of one row of counts or bits, given by its entries that are not zero."""
    if w == 1 and set(map(type, entries.values())) <= {int}:  # as words are counted
        return {(label, SIZE, ""): {"": w}, (label, SUMS, ""): cast(Table, entries)}
    return {
        (label, SIZE, ""): {"": w},
        (label, SUMS, ""): {c: w * exact(cast(float, n)) for c, n in entries.items() if n},
        (label, MISSING, ""): {c: w for c, n in entries.items() if n is None and bits},
    }


def at_once(changes: list[Change]) -> None:
    """Make all the changes or, if interrupted, none.

    Python handles Ctrl-C only between bytecodes, and this loop runs none: keep it out of a ``for``.
    """
    list(starmap(dict.update, changes))


class ExactSummary(Summary):
    """Sums as a fit sees them: each result is exact until it is rounded, once."""

    def __init__(self, sums: Sums, kinds: Mapping[Key, str]) -> None:
        self._sums, self._keys, self.kinds = sums, list(kinds), list(kinds.values())
        labels = checks.classes(label for label, statistic, _ in sums.tables if statistic == SIZE)
        sizes = {label: rounded(sums.table(label, SIZE)[""]) for label in labels}
        names = tuple(key for key in kinds if isinstance(key, str))
        super().__init__(sizes, names or None, len(kinds))

    def moments(self, label: Label, j: int) -> Moments | None:
        N, mu, variance = self._moments(j, [label])
        return Moments(rounded(N), rounded(mu), rounded(variance)) if N else None

    def spread(self, j: int, label: Label | None = None) -> float:
        variance = self._moments(j, self.classes if label is None else [label])[2]
        with precise():  # for its range
            sigma = sqrt(rounded(max(variance, 0)))
        return real(sigma)

    def scatter(self, label: Label, N: float) -> tuple[Floats, FloatRows]:
        keys, sums = [self._keys[j] for j in self.kept], self._sums.table(label, SUMS)
        size, divisor = self._sums.table(label, SIZE)[""], exact(N)

        def covariance(pair: Iterable[Key]) -> float:
            c, d = sorted(pair)
            product = self._sums.table(label, PRODUCTS, c).get(d, 0)
            return rounded((product - Fraction(sums.get(c, 0) * sums.get(d, 0), size)) / divisor)

        with more_digits(160):
            Sigma = [[covariance((c, d)) for d in keys[: i + 1]] for i, c in enumerate(keys)]
            varies = [bool(row[-1]) for row in Sigma]
            for row in Sigma:  # a singular Σ̂ needs a factor too, and no result can see 1e-100
                row[-1] = row[-1] + row[-1] * 1e-100 or 1
            L = cholesky(Sigma)
        A = [[real(a * kept) for a in row] for row, kept in zip(L, varies)]
        return [rounded(Fraction(sums.get(c, 0), size)) for c in keys], A

    def counts(self, label: Label, j: int) -> Mapping[Label, float]:
        table, c = self._sums.table, self._keys[j]
        if self.kinds[j] != "bernoulli":
            return {value: rounded(n) for value, n in table(label, COUNTS, c).items()}
        ones = table(label, SUMS).get(c, 0)
        return {0: rounded(table(label, WEIGHTS).get(c, 0) - ones), 1: rounded(ones)}

    def totals(self, label: Label, statistic: str = SUMS) -> list[Exact]:
        """Return ∑wx, or another statistic, for each column."""
        return list(map(self._sums.table(label, statistic).get, self._keys, repeat(0)))

    def ones_and_zeros(self, label: Label) -> Iterable[tuple[Exact, Exact]]:
        """Return their weights in each column of bits, where one that a row leaves out is 0."""
        N, missing = self._sums.table(label, SIZE)[""], self.totals(label, MISSING)
        return ((ones, N - lost - ones) for ones, lost in zip(self.totals(label), missing))

    def _moments(self, j: int, labels: Sequence[Label]) -> tuple[Exact, Exact, Exact]:
        c, table = self._keys[j], self._sums.table
        N = sum(table(label, WEIGHTS).get(c, 0) for label in labels)
        x = sum(table(label, SUMS).get(c, 0) for label in labels)
        xx = sum(table(label, PRODUCTS, c).get(c, 0) for label in labels)
        return (N, Fraction(x, N), Fraction(xx, N) - Fraction(x, N) ** 2) if N else (0, 0, 0)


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


def _as_integers(xs: Sequence[float | Exact]) -> tuple[list[int], int]:
    """Return integers, and the one denominator that makes them the given numbers."""
    if set(map(type, xs)) == {float}:  # quickly: scaling by a power of two rounds nothing
        smallest = min(map(abs, filter(None, cast(Floats, xs))), default=1)
        shift = max(53 - math.frexp(smallest)[1], 0)
        try:
            return list(map(math.trunc, map(mul, xs, repeat(2.0**shift)))), 1 << shift
        except OverflowError:
            pass
    ratios = [x.as_integer_ratio() for x in xs]
    common = math.lcm(*{denominator for _, denominator in ratios})
    return [numerator * (common // denominator) for numerator, denominator in ratios], common
