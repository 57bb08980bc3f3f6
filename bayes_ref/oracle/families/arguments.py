"""From a labelled table to a subject's arguments, each drawn by its domain and its axes."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from operator import mul
from statistics import fmean

from ...formulas import domains
from ...numerics.arithmetic import FloatRows, Floats
from ..subject import LABEL, Argument
from ..values import Options, Value, mapped, parts, to_digits
from .draws import DrawnTable, Draws

_SIXTEENTHS = [n / 16 for n in (2, 3, 5, 6, 7, 9, 10, 11, 13, 14)]
_CHOICES: dict[domains.Domain, Floats] = {
    domains.BINARY: [0, 1],
    domains.ORDER: [1.0, 1.5, 2.0, 3.0, math.inf],
}
_RANGES = {
    domains.LIKELIHOOD: (0.3, 1.5),
    domains.LOGARITHM: (-9, -0.5),
    domains.NOT_NEGATIVE: (0.2, 2.5),
    domains.PROBABILITY: (0.1, 0.9),
}


def arguments(d: Draws, table: DrawnTable) -> Options:
    """Return the subject's arguments by name. Gaussians take after the table's classes."""
    if table.given:
        return table.given
    source, earlier, found = _Source(d, table), Counter[Argument](), {}
    for name, argument in d.subject.arguments.items():
        found[name] = source.draw(argument, earlier[argument])
        earlier[argument] += 1
        if factor := table.factors.get(argument.domain):
            found[name] = mapped(partial(mul, factor), found[name])
    for name in table.missing:
        rows = table.X if name == "X" else table.queries
        found[name] = [[None if d.random() < 0.2 else x for x in row] for row in rows]
    return found


def filled(sizes: Sequence[int], entry: Callable[[], Value]) -> Value:
    """Return nested lists of these sizes, with a new entry in each place."""
    return [filled(sizes[1:], entry) for _ in range(sizes[0])] if sizes else entry()


class _Source:
    def __init__(self, d: Draws, table: DrawnTable) -> None:
        self.d, self.table, self.subject = d, table, d.subject
        self.sizes = {
            "rows": len(table.X),
            "columns": len(table.kinds),
            "classes": max(table.y) + 1,
        }

    def draw(self, argument: Argument, turn: int) -> Value:
        """Return an argument. It differs from the ``turn`` earlier ones of its kind."""
        d, table, (axes, domain, is_integer, _) = self.d, self.table, argument
        if domain is domains.REAL and not is_integer:
            return self._positions(axes, turn)
        if domain is LABEL:
            return (d.shuffled(table.y) if turn else table.y) if axes else d.choice(table.y)
        if domain is domains.COVARIANCE:
            if len(axes) == 3:
                return [_covariance(d, rows, table.integers) for rows in table.classes]
            return _covariance(d, self._class(turn), table.integers)
        if domain in (domains.VARIANCE, domains.POSITIVE) and not is_integer:
            return self._spreads(axes, power=2 if domain is domains.VARIANCE else 1)
        if domain is domains.DISTRIBUTION:
            return table.options.get("priors") or d.probabilities(self.sizes[axes[0]])
        if domain is domains.LOSS:
            return d.loss(self.sizes["classes"])
        if domain in (domains.RESPONSIBILITY, domains.INDICATOR):
            return [self._shares(c, is_indicator=domain is domains.INDICATOR) for c in table.y]
        if domain is domains.PROBABILITY and not axes:  # two of them are two classes' priors
            return 1 - self._probability if turn % 2 else self._probability
        found = filled([self.sizes[axis] for axis in axes], lambda: self._entry(argument, turn))
        if table.large and axes[:1] == ("classes",):  # the last class decides
            *others, last = parts(found)
            if domain is domains.LOGARITHM:
                return [*others, -0.25]
            if domain is domains.LIKELIHOOD and (len(axes) == 1 or self.sizes["columns"] == 1):
                return [*others, mapped(partial(mul, 32 * self.sizes["classes"]), last)]
        return found

    def _entry(self, argument: Argument, turn: int) -> float:
        d, domain = self.d, argument.domain
        if domain is domains.FREQUENCY:  # a later count is the whole of which an earlier is part
            return 4 * turn + d.choice(range(4))
        if domain in _CHOICES:
            return d.choice(_CHOICES[domain])
        if argument.is_integer:
            return d.choice(range(1, 10))
        return to_digits(d.uniform(*_RANGES[domain]), 4)

    def _positions(self, axes: tuple[str, ...], turn: int) -> Value:
        """The first point is the query. A later one is a mean, or a row to measure it against."""
        table = self.table
        if axes[:1] == ("queries",):
            return table.queries
        if axes[:1] == ("rows",):
            return table.X if axes[1:] else [row[0] for row in table.X]
        if axes[:1] == ("classes",):
            return [self._mean(rows) for rows in table.classes]
        has_spread = self.subject.takes(domains.COVARIANCE) or self.subject.takes(domains.VARIANCE)
        point: Floats = table.queries[0]
        if turn and (has_spread or not axes):
            point = self._mean(self._class(turn - 1))
        elif turn:
            point = table.X[turn - 1]
        return point if axes else point[0]

    def _class(self, turn: int) -> FloatRows:
        return self.table.classes[turn % self.sizes["classes"]]

    def _mean(self, rows: FloatRows) -> Floats:
        """Return a mean that is a little off, so that a step of EM has work to do."""
        centres = map(fmean, zip(*rows))
        mean = [to_digits(mu + (x - mu) / 2, self.d.digits) for mu, x in zip(centres, rows[0])]
        return list(map(round, mean)) if self.table.integers else mean

    def _spreads(self, axes: tuple[str, ...], power: int) -> Value:
        """Return variances or widths that suit the columns. No round number is on their edges."""

        def spread(xs: Floats) -> float:
            centre = fmean(xs)
            sigma = math.sqrt(fmean((x - centre) * (x - centre) for x in xs))
            width = sigma * (self.d.uniform(0.8, 1.3) if power == 2 else self.d.uniform(0.7, 3))
            return to_digits(width * width if power == 2 else width, 6)

        columns = list(zip(*self.table.X))
        found: Value = list(map(spread, columns)) if axes == ("columns",) else spread(columns[0])
        return mapped(lambda x: 1 + round(x), found) if self.table.integers else found

    def _shares(self, own: int, is_indicator: bool) -> list[float]:
        """Return a row of γ that is exact in any type, and largest for the row's own class."""
        row = [0.0] * self.sizes["classes"]
        for part in 0.25, 0.125:
            row[own if is_indicator else self.d.choice(range(len(row)))] += part
        row[own] += 0.625
        return row

    @cached_property
    def _probability(self) -> float:
        return self.d.choice(_SIXTEENTHS)


def _covariance(d: Draws, rows: FloatRows, in_integers: bool) -> FloatRows:
    centred = [[x - mu for x in xs] for xs, mu in zip(zip(*rows), map(fmean, zip(*rows)))]
    S = [[math.fsum(map(mul, a, b)) / len(rows) for b in centred] for a in centred]
    if len(rows) <= len(S):  # too few rows for a covariance of their own
        typical = fmean(row[j] for j, row in enumerate(S))
        S = [[v / 8 + typical * (i == j) for j, v in enumerate(row)] for i, row in enumerate(S)]
    S = [[to_digits(v, d.digits) for v in row] for row in S]
    if in_integers:  # a larger diagonal keeps it positive definite
        S = [[round(v) + len(S) * (i == j) for j, v in enumerate(row)] for i, row in enumerate(S)]
    return S
