"""Random tables that are the same on every Python and every machine.

Only ``Random.random`` promises the same sequence for good, and only +, −, ×, ÷, ``sqrt``,
``fsum`` and decimal rounding promise the same last bit. Nothing else is used here.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from random import Random

from ...errors import BayesRefError
from ...formulas.domains import REAL, Domain
from ...numerics.arithmetic import FloatRows
from ..plan import Plan
from ..values import Item, Options, Value, grouped, to_digits

QUERIES = 4
QUERY_POOL = 16  # an ordinary case picks from these


@dataclass(frozen=True)
class DrawnTable:
    """Labelled rows and queries, from which each subject takes what it needs.

    A ``remote`` table has a query so far out that only a sane answer is asked of a classifier.
    A ``large`` one is well conditioned. The case has ``asked`` of the queries, repeated to fill
    a ``batch``. ``missing`` names the arguments that are to lose some cells. In a table of
    ``integers`` means and spreads are whole too, and ``factors`` scale the arguments of a domain.
    Arguments that are ``given`` are not drawn, and ``exact`` ones need no rounding.
    """

    X: list[list[float]]
    y: list[int]
    queries: list[list[float]]
    kinds: list[str]
    options: dict[str, Value] = field(default_factory=dict)
    remote: bool = False
    large: bool = False
    asked: int = 0
    batch: int | None = None
    missing: tuple[str, ...] = ()
    integers: bool = False
    factors: dict[Domain, float] = field(default_factory=dict)
    given: Options | None = None
    exact: bool = False

    @property
    def classes(self) -> list[list[list[float]]]:
        """Each class's rows."""
        return [own for _, own in sorted(grouped(self.y, self.X).items())]

    def in_order(self, order: Sequence[int]) -> DrawnTable:
        return replace(self, X=[self.X[i] for i in order], y=[self.y[i] for i in order])

    def with_each_row(self, f: Callable[[list[float]], list[float]]) -> DrawnTable:
        """Return the table with f applied to each row and each query."""
        return replace(self, X=list(map(f, self.X)), queries=list(map(f, self.queries)))

    def mapped(self, f: Callable[[float, int], float]) -> DrawnTable:
        """Return the table with f(x, column) for each real x, in the rows and the queries."""
        return self.with_each_row(
            lambda row: [f(x, j) if self.kinds[j] == "gaussian" else x for j, x in enumerate(row)]
        )

    def scaled(self, factor: float) -> DrawnTable:
        return self.mapped(lambda x, j: to_digits(x * factor, 12))

    def using(self, **options: Value) -> DrawnTable:
        return replace(self, options={**self.options, **options})


NamedTables = Iterator[tuple[str, DrawnTable]]


class Draws:
    """One family's random numbers."""

    def __init__(self, plan: Plan, family: str, hard: bool) -> None:
        self.plan, self.hard = plan, hard
        self.subject, self.limits = plan.subject, plan.subject.limits_with(plan.options)
        self.digits = 15 if hard else 4  # of a mean or a covariance
        self.windows = plan.subject.has_windows(plan.options)
        self.counts_rows = self.windows or plan.subject.is_search
        kinds = self.subject.kinds(plan.options, 1)
        self.has_reals = "gaussian" in kinds and self.subject.takes(REAL)
        self.random = Random(f"{family} {plan.seed}").random

    def by_dtype(self, double: Item, single: Item) -> Item:
        """Choose what suits the type, for a case that tests the limits of its digits or range."""
        if self.plan.dtype.is_16_bit:
            raise BayesRefError(f"{self.plan.dtype.name} has too few digits for these cases")
        return double if self.plan.dtype.name == "float64" else single

    def uniform(self, low: float, high: float) -> float:
        return low + (high - low) * self.random()

    def normal(self) -> float:
        """Return a bell-shaped number with mean 0 and variance 1."""
        return 2 * (self.random() + self.random() + self.random()) - 3

    def choice(self, items: Sequence[Item]) -> Item:
        return items[int(self.random() * len(items))]

    def shuffled(self, items: Sequence[Item]) -> list[Item]:
        return sorted(items, key=lambda _: self.random())

    def probabilities(self, count: int) -> list[float]:
        """Return unequal probabilities that are exact in binary."""
        weights = [8 + 10 * i + self.choice(range(4)) for i in range(count)]
        total, denominator = sum(weights), 256 ** (1 + count // 9)
        numerators = [max(1, denominator * w // total) for w in weights[:-1]]
        return self.shuffled(
            [n / denominator for n in (*numerators, denominator - sum(numerators))]
        )

    def loss(self, count: int) -> list[list[float]]:
        """Return costs that are not symmetric, and not 0 for every right decision."""
        right, wrong = (0.0, 0.0, 0.25), (0.5, 1.0, 2.0, 3.0, 5.0)
        loss = [
            [self.choice(right if k == i else wrong) for i in range(count)] for k in range(count)
        ]
        loss[0][1], loss[1][0] = self.shuffled([1.0, 4.0])
        return loss

    def unit(self, column: int) -> float:
        """Return the column's typical spread: 1, or what suits a given bandwidth or width."""
        h = self.plan.settings.given_widths
        h = h[column] if isinstance(h, list) else h
        return h / (2 if self.windows else 1) if isinstance(h, (int, float)) else 1

    def table(
        self,
        columns: int = 2,
        sizes: Sequence[int] = (10, 13, 8),
        *,
        gap: float = 0.6,
        correlation: float = 0.4,
        marked: bool = False,
        **options: Value,
    ) -> DrawnTable:
        """Draw overlapping classes, each with its own spreads and its own correlations.

        In a ``marked`` table the last column tells much about the class.
        """
        # Each class gets more rows if the options fix more columns, or a k above knn's default.
        extra = 3 * max(0, self.plan.columns - columns) if self.plan.columns else 0
        extra += int(self.plan.settings.k) if self.plan.settings.k > 5 else 0
        columns = self.plan.columns or columns
        rows = []
        for c in range(self.plan.classes or len(sizes)):
            centre = [0.4 + gap * self.normal() for _ in range(columns)]
            if marked:
                centre[-1] = 1.5 * c - 0.35
            spread = [self.uniform(0.7, 1.3) for _ in range(columns)]
            load = [
                correlation * self.uniform(0.7, 1) * (1 - j % 3 // 2 * 2) for j in range(columns)
            ]
            for _ in range(sizes[c % len(sizes)] + extra):
                shared = self.normal()
                z = [a * shared + math.sqrt(1 - a * a) * self.normal() for a in load]
                rows.append(([mu + s * v for mu, s, v in zip(centre, spread, z)], c))
        rows = self.shuffled(rows)
        X, y = [row for row, _ in rows], [c for _, c in rows]
        queries = [self._query(X) for _ in range(QUERIES if self.hard else QUERY_POOL)]
        kinds = self.plan.subject.kinds({**self.plan.options, **options}, columns)
        table = DrawnTable(X, y, queries, kinds, options).with_each_row(
            lambda row: [self._cell(x, j, kinds[j]) for j, x in enumerate(row)]
        )
        return self.covered(table)

    def _query(self, X: FloatRows) -> list[float]:
        a, b = self.choice(X), self.choice(X)
        fraction, noise = (0.05, 0.05) if self.windows else (0.35, 0.2)  # a bin must not be empty
        return [u + fraction * (v - u) + noise * self.normal() for u, v in zip(a, b)]

    def _cell(self, x: float, column: int, kind: str) -> float:
        if kind == "bernoulli":
            return int(x > 0.5)
        if kind == "categorical":
            return min(max(0, math.floor(x + 1.5)), 2 + column % 3 - column % 2)
        if kind == "count":
            return max(0, round(1.5 * x + 1))
        unit = self.unit(column)
        return round(x, 3) + 0.0 if unit == 1 else to_digits(round(x, 3) * unit, 7)

    def query(self, table: DrawnTable) -> list[float]:
        """Return one more query, between two of the table's rows."""
        a, b, t = (
            self.choice(table.X),
            self.choice(table.X),
            self.uniform(0, 0.1 if self.windows else 0.5),
        )
        return [
            to_digits(u + t * (v - u), 5) if kind == "gaussian" else self.choice([u, v])
            for u, v, kind in zip(a, b, table.kinds)
        ]

    def recombined(self, X: FloatRows, count: int) -> list[list[float]]:
        """Return queries that take each cell from another row."""
        columns = list(zip(*X))
        return [list(map(self.choice, columns)) for _ in range(count)]

    def shifted(self, table: DrawnTable, offset: float) -> DrawnTable:
        return table.mapped(lambda x, j: to_digits(x + offset * self.unit(j), 15))

    def covered(self, table: DrawnTable) -> DrawnTable:
        """Keep new categories out of the queries, and zero counts out of an unsmoothed model."""
        smoothing = table.options.get("smoothing", self.plan.settings.smoothing)
        for j, kind in enumerate(table.kinds):
            seen = sorted({row[j] for row in table.X}) if kind == "categorical" else [0, 1]
            for x in table.queries if kind == "categorical" else ():
                x[j] = x[j] if x[j] in seen else self.choice(seen)
            for own in table.classes if kind != "gaussian" and smoothing == 0 else ():
                for row, value in zip(own, self.shuffled(seen)):
                    row[j] = value
        return table
