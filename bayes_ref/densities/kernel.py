"""The kernel density estimate, or Parzen window."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import add, truediv
from random import Random
from typing import Literal, Union

from .. import inputs
from ..errors import BayesRefError
from ..inputs import checks
from ..numerics.arithmetic import (
    FloatRows,
    Floats,
    distances,
    log,
    log_product,
    log_ratio,
    log_sum_exp,
    log_tau,
    sqrt,
    total,
)
from .bandwidth import BandwidthRule, Width, by_rule, per_column
from .base import Density, bare, random_source
from .edges import edge_slack
from .frozen import abridged

Kernel = Union[Literal["gaussian", "box"], Callable[..., float]]


@dataclass(frozen=True, init=False)
class KernelDensity(Density[float]):
    """The density p̂(x) = ∑ₖ w((x − xₖ)/h) / (N·h^D), summed over every row, in logarithms.

    ``kernel`` is "gaussian", "box", or your own window w(u), which must integrate to 1. It
    gets a bare u for one feature, and else a tuple. ``bandwidth`` holds one h per column.
    A bandwidth rule multiplies each column's σ̂ (divisor N) by one factor, and for a box also by
    √12. Leave-one-out needs the Gaussian kernel and a row with no duplicate, and costs N² in time
    and memory. With ``snap``, a row within rounding of a box's edge lies on it.

    >>> round(KernelDensity.fit([0, 1], bandwidth=1).pdf(0.5), 6)
    0.352065
    """

    rows: tuple[tuple[float, ...], ...]
    bandwidth: tuple[float, ...]
    kernel: Kernel
    weights: tuple[float, ...]
    snap: bool

    def __init__(
        self,
        rows: inputs.Table,
        bandwidth: Width,
        kernel: Kernel = "gaussian",
        weights: inputs.Weights = None,
        *,
        snap: bool = True,
    ) -> None:
        kept, ws = inputs.weighted(inputs.matrix(rows), weights)
        h = per_column(bandwidth, len(kept[0]), "bandwidth")
        w = kernel if callable(kernel) else checks.choice(kernel, "kernel", ("gaussian", "box"))
        snap = bool(snap) and w == "box"  # no other window has edges that we know of
        self.set_fields(rows=tuple(kept), bandwidth=h, kernel=w, weights=tuple(ws), snap=snap)

    __repr__ = abridged

    def log_density(self, x: Floats) -> float:
        """Return the logarithm of ``kernel_density``, whose windows underflow far from the rows."""
        terms = map(add, self._log_weights, self._log_windows(x))
        return log_sum_exp(list(terms)) - self._log_volume

    def _log_windows(self, x: Floats) -> list[float]:
        """Return ln w((x − xₖ)/h) for each row xₖ."""
        if self.kernel == "gaussian":
            return log_gaussian_window(self._distances(x), self.dimension)
        if self.kernel == "box":
            inside, outside = log(1), log(0)
            hits = in_box(x, self.rows, self.bandwidth, self.snap)
            return [inside if hit else outside for hit in hits]
        us = ([(a - b) / h for a, b, h in zip(x, row, self.bandwidth)] for row in self.rows)
        values = (self.kernel(bare(u)) for u in us)
        return [log(checks.number(w, "the kernel's value", least=0)) for w in values]

    def _distances(self, x: Floats) -> list[float]:
        """Return ‖(x − xₖ)/h‖ for each row xₖ."""
        h = self.bandwidth[0]
        if self.bandwidth.count(h) == len(x):  # subtracting first is exact for nearby points
            return [d / h for d in distances(x, self.rows)]
        return distances(tuple(map(truediv, x, self.bandwidth)), self._scaled_rows)

    @cached_property
    def _scaled_rows(self) -> FloatRows:
        return [tuple(map(truediv, row, self.bandwidth)) for row in self.rows]

    @cached_property
    def _log_weights(self) -> list[float]:
        N = total(self.weights)
        log_of = {w: log_ratio(w, N) for w in set(self.weights)}
        return [log_of[w] for w in self.weights]

    @cached_property
    def _log_volume(self) -> float:
        return log_product(self.bandwidth)

    @classmethod
    def fit(
        cls,
        data: inputs.Table,
        *,
        bandwidth: Width | BandwidthRule = "scott",
        kernel: Kernel = "gaussian",
        weights: inputs.Weights = None,
    ) -> KernelDensity:
        """Keep the rows. ``bandwidth`` may name a rule: "scott", "silverman" or "leave-one-out"."""
        h = inputs.by_name(bandwidth, inputs.column_names(data))
        rows, ws = inputs.weighted(inputs.matrix(data), weights)
        given = h if isinstance(h, str) else per_column(h, len(rows[0]), "bandwidth")
        return cls.with_parameters_of(fit_kernel_density(rows, ws, given, kernel))

    @property
    def dimension(self) -> int:
        return len(self.bandwidth)

    def marginal_of(self, columns: Sequence[int]) -> KernelDensity:
        if callable(self.kernel):
            raise BayesRefError("a window of your own has no known marginal; fit those columns")
        h, *rows = ([row[j] for j in columns] for row in (self.bandwidth, *self.rows))
        return KernelDensity(rows, h, self.kernel, self.weights, snap=self.snap)

    def sample(self, rng: Random) -> tuple[float, ...]:
        rng = random_source(rng)
        if callable(self.kernel):
            raise BayesRefError("a window of your own cannot be sampled; use 'gaussian' or 'box'")
        row = rng.choices(self.rows, self.weights)[0]
        u = [rng.random() - 0.5 if self.kernel == "box" else rng.normalvariate(0, 1) for _ in row]
        return tuple(v + h * step for v, h, step in zip(row, self.bandwidth, u))


def log_gaussian_window(lengths: Floats, D: int) -> list[float]:
    """Return ln w(u) for each ‖u‖, with w(u) = (2π)^(−D/2) exp(−‖u‖²/2).

    >>> round(log_gaussian_window([0.0], 1)[0], 6)
    -0.918939
    """
    constant = D * log_tau() / 2
    return [-u * u / 2 - constant for u in lengths]


def in_box(x: Floats, rows: FloatRows, h: Floats, snap: bool = True) -> list[bool]:
    """Tell for each row whether x − h/2 ≤ xₖ < x + h/2, decided in floats in both precisions.

    With this window the kernel estimate is the naive estimator, k/(N·h^D).

    >>> in_box([0.5], [[0.0], [1.0]], [1.0])
    [True, False]
    """
    hits = [True] * len(rows)
    for j, (centre, side) in enumerate(zip(map(float, x), map(float, h))):
        slack = edge_slack(abs(centre) + side, side) if snap else 0
        low, high = centre - side / 2 - slack, centre + side / 2 - slack
        hits = [hit and low <= float(row[j]) < high for hit, row in zip(hits, rows)]
    return hits


def fit_kernel_density(
    rows: FloatRows,
    weights: Floats,
    bandwidth: Width | BandwidthRule,
    kernel: Kernel,
    ridge: Floats = (),
) -> KernelDensity:
    """Fit checked rows. A rule gives a box the variance that it would give a Gaussian window."""
    if not isinstance(bandwidth, str):
        return KernelDensity(rows, bandwidth, kernel, weights)
    if bandwidth == "leave-one-out" and kernel != "gaussian":
        raise BayesRefError("'leave-one-out' is for the Gaussian kernel; use 'scott' or a number")
    side = sqrt(12) if kernel == "box" else 1
    h = [side * sigma for sigma in by_rule(bandwidth, rows, weights, ridge)]
    return KernelDensity(rows, h, kernel, weights)
