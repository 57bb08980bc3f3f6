"""From a labelled table to a subject's arguments, each drawn by its domain and its axes."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from operator import mul
from statistics import fmean

from ...formulas import domains
from ...numerics.arithmetic import FloatRows, Floats
from ..subjects import curves
from ..subjects.record import LABEL, Argument
from ..values import Options, Value, mapped, numbers, to_digits
from . import matrices
from .draws import DrawnTable, Draws

_SIXTEENTHS = [n / 16 for n in (2, 3, 5, 6, 7, 9, 10, 11, 13, 14)]
_CHOICES: dict[domains.Domain, Floats] = {domains.BINARY: [0, 1], domains.ORDER: [2.0]}
_RANGES = {
    domains.LIKELIHOOD: (0.3, 1.5),
    domains.LOGARITHM: (-9, -0.5),
    domains.NOT_NEGATIVE: (0.2, 2.5),
    domains.PROBABILITY: (0.1, 0.9),
}
_CHANCE = Argument(domain=domains.PROBABILITY)
_REACH = 3  # regions lie this far to each side of the curves' centres


def arguments(d: Draws, table: DrawnTable) -> Options:
    """Return the subject's arguments by name. Gaussians take after the table's classes."""
    if table.given:
        return table.given
    source, found = _Source(d, table), {}
    of_kind: dict[Argument, list[Value]] = defaultdict(list)
    for name, argument in d.subject.arguments.items():
        earlier = of_kind[argument]
        value = source.draw(argument, len(earlier))
        if factor := table.factors.get(argument.domain):
            value = mapped(partial(mul, factor), value)
        if change := table.changes.get(name):
            value = change(d, value, earlier[-1] if earlier else None)
        if table.exhaustive and argument == _CHANCE and len(earlier) == 1:
            value = 1 - numbers(earlier[0])[0]  # the priors of two classes
        found[name] = value
        earlier.append(value)
    for name in table.missing:
        rows = table.X if name == "X" else table.queries
        # Each class keeps one row whole, so that it has a value in every column.
        whole = {table.y.index(c) for c in set(table.y)} if name == "X" else ()
        found[name] = [
            [None if d.random() < 0.2 and n not in whole else x for x in row]
            for n, row in enumerate(rows)
        ]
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
            "classes": table.class_count,
            "decisions": table.class_count,
        }
        self.middle = round(d.uniform(-0.3, 1), 3)  # where two regions meet

    def draw(self, argument: Argument, turn: int) -> Value:
        """Return an argument. It differs from the ``turn`` earlier ones of its kind."""
        d, table, (axes, domain, is_integer, _) = self.d, self.table, argument
        shape = [self.sizes.get(axis, 0) for axis in axes]
        if is_integer or domain in (*_CHOICES, *_RANGES, domains.FREQUENCY):
            return filled(shape, lambda: self._entry(argument, turn))
        if domain is LABEL:
            labels = list(map(table.label, table.y))
            return (d.shuffled(labels) if turn else labels) if axes else d.choice(labels)
        if domain is domains.COVARIANCE:
            if len(axes) == 3:
                return [_covariance(d, rows, table.integers) for rows in table.classes]
            return _covariance(d, self._class(turn), table.integers)
        if domain is domains.SQUARE:
            A = matrices.full(d, shape[0])
            return mapped(lambda a: round(4 * a), A) if table.integers else A
        if domain in (domains.VARIANCE, domains.POSITIVE):
            return self._spreads(axes, power=2 if domain is domains.VARIANCE else 1)
        if domain is domains.DISTRIBUTION:
            return table.options.get("priors") or d.probabilities(shape[0])
        if domain is domains.LOSS:
            return d.loss(shape[0]) if axes[1:] else d.loss(shape[0], diagonal=True)[0]
        if domain in (domains.RESPONSIBILITY, domains.INDICATOR):
            return [self._shares(c, is_indicator=domain is domains.INDICATOR) for c in table.y]
        if domain in curves.FUNCTIONS:
            return filled(shape, self._bell)
        if domain in (curves.INTERVAL, curves.REGION):
            return self._partition(shape[0]) if axes else self._interval(argument, turn)
        if axes[:1] == ("decisions",):
            return filled(shape, lambda: round(d.uniform(0.2, 4), 2))
        return self._positions(axes, turn)

    def _entry(self, argument: Argument, turn: int) -> float:
        d, domain = self.d, argument.domain
        if domain is domains.FREQUENCY:  # a later count is the whole of which an earlier is part
            return 4 * turn + d.choice(range(4))
        if domain in _CHOICES:
            return d.choice(_CHOICES[domain])
        if argument.is_integer:
            return d.choice(range(1, 1 + (self.table.kept_rows or 9))[:9])
        if argument == _CHANCE:  # exact in any type, and so is its complement
            return d.choice(_SIXTEENTHS)
        return to_digits(d.uniform(*_RANGES[domain]), 4)

    def _bell(self) -> Value:
        return [
            curves.BELL,
            round(self.d.uniform(-0.8, 1.2), 3),
            round(self.d.uniform(0.9, 1.8), 3),
        ]

    def _interval(self, argument: Argument, turn: int) -> Value:
        """Two regions lie side by side. A lone one holds most of the curves' mass."""
        low, high = (
            round(self.middle + side * _REACH * self.d.uniform(0.7, 1), 3) for side in (-1, 1)
        )
        if self.table.exhaustive and argument.domain is curves.REGION:
            low, high = -math.inf, math.inf
        if list(self.subject.arguments.values()).count(argument) == 1:
            return [low, high]
        return [self.middle, high] if turn else [low, self.middle]

    def _partition(self, count: int) -> Value:
        ends = [
            round(self.middle + _REACH * ((2 * i + self.d.uniform(-0.5, 0.5)) / count - 1), 3)
            for i in range(count + 1)
        ]
        if self.table.exhaustive:
            ends[0], ends[-1] = -math.inf, math.inf
        return [[a, b] for a, b in zip(ends, ends[1:])]

    def _positions(self, axes: tuple[str, ...], turn: int) -> Value:
        """The first point is the query. A later one is a mean, or a row to measure it against."""
        table = self.table
        if axes[:1] == ("queries",):
            return table.queries
        if axes[:1] == ("rows",):
            return table.X if axes[1:] else [row[0] for row in table.X]
        if "members" in axes:
            return table.classes
        if axes[:1] == ("classes",):
            return [self._mean(rows) for rows in table.classes]
        has_spread = self.subject.takes(domains.COVARIANCE) or self.subject.takes(domains.VARIANCE)
        point: Floats = table.queries[0]
        if turn and (has_spread or not axes):
            point = self._mean(self._class(turn - 1))
        elif turn:
            point = table.X[(turn - 1) % len(table.X)]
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


def _covariance(d: Draws, rows: FloatRows, in_integers: bool) -> FloatRows:
    centred = [[x - mu for x in xs] for xs, mu in zip(zip(*rows), map(fmean, zip(*rows)))]
    S = [[math.fsum(map(mul, a, b)) / len(rows) for b in centred] for a in centred]
    if len(rows) <= 2 * len(S):  # too few rows for a well-conditioned covariance of their own
        S = [[v if i == j else v / 2 for j, v in enumerate(row)] for i, row in enumerate(S)]
    S = [[to_digits(v, d.digits) for v in row] for row in S]
    if in_integers:  # a larger diagonal keeps it positive definite
        S = [[round(v) + len(S) * (i == j) for j, v in enumerate(row)] for i, row in enumerate(S)]
    return S
