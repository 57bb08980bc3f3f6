"""Random tables that are the same on every Python and every machine.

Only ``Random.random`` promises the same sequence for good, and only +, −, ×, ÷, ``sqrt``,
``fsum`` and decimal rounding promise the same last bit. Nothing else is used here.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from types import MappingProxyType

from ...errors import BayesRefError
from ...formulas.domains import REAL, Domain
from ...numerics.arithmetic import FloatRows
from ..plan import Plan, family_name
from ..subjects import curves
from ..values import Item, Options, Value, grouped, to_digits

QUERIES = 4
QUERY_POOL = 12  # an ordinary case picks from these
_FEW_ROWS = 4  # a class with no more has its rows spread evenly, so that no column is near constant
_FEW_COLUMNS = 5  # with more, a bin or a box would hold no two of the rows that are drawn freely

# From an argument with ordinary values, and the earlier one of its kind if any, to another.
Change = Callable[["Draws", Value, Value], Value]


@dataclass(frozen=True)
class DrawnTable:
    """Labelled rows and queries, from which each subject takes what it needs."""

    X: list[list[float]]
    y: list[int]
    queries: list[list[float]]
    kinds: list[str]
    options: dict[str, Value] = field(default_factory=dict)
    large: bool = False  # and well conditioned
    sensitivity: float | None = None  # if it is known without trials
    # The case has ``asked`` of the queries, repeated to fill a ``batch``. Where rows are counted,
    # some of their answers hang on the rows or columns in ``marks``.
    asked: int = 0
    batch: int | None = None
    marks: dict[str, Sequence[int]] = field(default_factory=dict)
    # How the arguments come from the table, unless they are ``given``.
    given: Options | None = None
    kept_rows: int = 0  # or all of them
    missing: tuple[str, ...] = ()  # these lose some cells
    integers: bool = False  # means and spreads are whole numbers too
    exhaustive: bool = False  # two probabilities add up to 1, and regions cover the line
    label: Callable[[int], int] = int
    factors: dict[Domain, float] = field(default_factory=dict)
    changes: dict[str, Change] = field(default_factory=dict)

    @property
    def class_count(self) -> int:
        return max(self.y) + 1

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
    """The random numbers of one family or case, which has some ``options`` of its own."""

    def __init__(self, plan: Plan, key: str, hard: bool, options: Options | None = None) -> None:
        self.plan, self.hard, self.subject = plan, hard, plan.subject
        self.varied_options = options or {}
        self.options = {**plan.options, **self.varied_options}
        self.settings = self.subject.settings(self.options)
        self.limits = self.subject.limits_with(self.options)
        self.digits = 15 if hard else 4  # of a mean or a covariance
        self.windows = self.subject.has_windows(self.options)
        self.counts_rows = self.windows or self.subject.is_search
        kinds = self.subject.kinds(self.options, 1)
        # A curve keeps its place and its width, so the points that meet it are not moved or scaled.
        has_curve = self.subject.takes(curves.CURVE) or self.subject.takes(curves.FAMILY)
        self.has_reals = "gaussian" in kinds and self.subject.takes(REAL) and not has_curve
        self.random = Random(f"{key} {plan.seed}").random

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

    def places(self, count: int) -> list[int]:
        """Return the first of so many entries, one between, and the last."""
        return sorted({0, self.choice(range(count // 4, count - count // 4)), count - 1})

    def loss(self, count: int, *, diagonal: bool = False, further: int = 0) -> list[list[float]]:
        """Return costs that are not symmetric, for the classes and some ``further`` decisions."""
        right, wrong = (0.0, 0.125, 0.25, 0.375) if diagonal else (0.0,), (0.5, 1.0, 2.0, 3.0, 5.0)
        loss = [
            [self.choice(right if k == i else wrong) for i in range(count)] for k in range(count)
        ]
        if count > 1:
            loss[0][1], loss[1][0] = self.shuffled([1.0, 4.0])
        # A further decision costs about as much as a guess, so that it wins where that is unsure.
        return [
            [*row, *(self.choice((0.375, 0.625, 0.875)) for _ in range(further))] for row in loss
        ]

    def graded_units(self, count: int) -> list[float]:
        """Return a unit for each column. Their squares differ by more than the type's digits."""
        units = self.by_dtype((1e5, 1e-4, 1.0), (1e2, 1e-2, 1.0))
        return [units[j % len(units)] for j in range(count)]

    def unit(self, column: int) -> float:
        """Return the column's typical spread: 1, or what suits a given bandwidth or width."""
        h = self.settings.given_widths
        h = h[column] if isinstance(h, list) else h
        return h / (2 if self.windows else 1) if isinstance(h, (int, float)) else 1

    def table(
        self,
        columns: int = 2,
        sizes: Sequence[int] = (10, 13, 8),
        *,
        gap: float = 0.6,
        correlation: float = 0.4,
        marked: Sequence[int] = (),
        options: Options = MappingProxyType({}),
    ) -> DrawnTable:
        """Draw overlapping classes, each with its own spreads and its own correlations.

        The ``marked`` columns tell much about the class. The table has these further ``options``.
        """
        # Each class gets more rows if the options fix more columns, or a k above knn's default.
        fixed = self.plan.fixed_size("columns")
        extra = 3 * max(0, fixed - columns) + (self.settings.k if self.settings.k > 5 else 0)
        columns, rows = fixed or columns, []
        for c in range(self.plan.fixed_size("classes") or len(sizes)):
            centre = [0.4 + gap * self.normal() for _ in range(columns)]
            for j in marked:
                centre[j] = 1.2 * (c % 2) - 0.2
            spread = [self.uniform(0.7, 1.3) for _ in range(columns)]
            own = self._standard_rows(sizes[c % len(sizes)] + extra, columns, correlation)
            rows += [([mu + s * v for mu, s, v in zip(centre, spread, z)], c) for z in own]
        if self.windows and columns > _FEW_COLUMNS:
            # Outside the marked columns, each row is at one of two opposite corners.
            corner = [self.choice((-1, 1)) * self.uniform(0.5, 1.2) for _ in range(columns)]
            for n, (row, _) in enumerate(rows):
                side = -1 if n % 2 else 1
                row[:] = [x if j in marked else side * corner[j] for j, x in enumerate(row)]
        rows = self.shuffled(rows)
        X, y = [row for row, _ in rows], [c for _, c in rows]
        queries = [self._query(X) for _ in range(QUERIES if self.hard else QUERY_POOL)]
        kinds = self.subject.kinds({**self.options, **options}, columns)
        writers = [self._cell_writer(j, kind) for j, kind in enumerate(kinds)]
        table = DrawnTable(X, y, queries, kinds, dict(options)).with_each_row(
            lambda row: [write(x) for write, x in zip(writers, row)]
        )
        return self.covered(table)

    def _standard_rows(self, count: int, columns: int, correlation: float) -> FloatRows:
        """Return rows whose columns have a mean of about 0 and a variance of about 1."""
        if 1 < count <= _FEW_ROWS:
            steps = [2.2 * i / (count - 1) - 1.1 for i in range(count)]
            evenly = (self.shuffled(steps) for _ in range(columns))
            return [[z + 0.1 * self.normal() for z in row] for row in zip(*evenly)]
        # Every third column moves against the others.
        loads = [
            correlation * self.uniform(0.7, 1) * (-1 if j % 3 == 2 else 1) for j in range(columns)
        ]
        shared = (self.normal() for _ in range(count))
        return [[a * s + math.sqrt(1 - a * a) * self.normal() for a in loads] for s in shared]

    def _query(self, X: FloatRows) -> list[float]:
        a, b = self.choice(X), self.choice(X)
        if self.windows and len(a) > _FEW_COLUMNS:
            return list(a)
        fraction, noise = (0.05, 0.05) if self.windows else (0.35, 0.2)  # a bin must not be empty
        return [u + fraction * (v - u) + noise * self.normal() for u, v in zip(a, b)]

    def _cell_writer(self, column: int, kind: str) -> Callable[[float], float]:
        """Return the function from a drawn number to a cell of this column."""
        if kind == "bernoulli":
            return lambda x: int(x > 0.5)
        if kind == "categorical":
            last = 2 + column % 3 - column % 2
            return lambda x: min(max(0, math.floor(x + 1.5)), last)
        if kind == "count":
            return lambda x: max(0, round(1.5 * x + 1))
        unit = self.unit(column)
        if unit == 1:
            return lambda x: round(x, 3) + 0.0
        return lambda x: to_digits(round(x, 3) * unit, 7)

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
        smoothing = table.options.get("smoothing", self.settings.smoothing)
        for j, kind in enumerate(table.kinds):
            seen = sorted({row[j] for row in table.X}) if kind == "categorical" else [0, 1]
            for x in table.queries if kind == "categorical" else ():
                x[j] = x[j] if x[j] in seen else self.choice(seen)
            for own in table.classes if kind != "gaussian" and smoothing == 0 else ():
                for row, value in zip(own, self.shuffled(seen)):
                    row[j] = value
        return table


def by_name(*families: Callable[[Draws], NamedTables]) -> dict[str, Callable[[Draws], NamedTables]]:
    """Return the functions that draw each family's tables, by the families' names."""
    return {family_name(draw.__name__): draw for draw in families}
