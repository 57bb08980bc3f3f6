"""The empirical distribution function."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass

from .. import inputs
from ..inputs import checks
from ..numerics.arithmetic import real
from .edges import edge_slack
from .frozen import Frozen, abridged


@dataclass(frozen=True, init=False)
class EmpiricalCDF(Frozen):
    """The function F̂(x) = #{xₖ ≤ x} / N.

    >>> EmpiricalCDF([3, 1, 2, 2])(2)
    0.75
    """

    values: tuple[float, ...]

    def __init__(self, values: inputs.Table) -> None:
        self.set_fields(values=tuple(sorted(inputs.column(values, inputs.number))))

    __repr__ = abridged

    def __call__(self, x: float) -> float:
        return self._count_up_to(inputs.vector(x, 1)[0]) / len(self.values)

    def density(self, x: float, h: float) -> float:
        """Return p̂(x) = (F̂(x + h) − F̂(x)) / h, which counts the interval (x, x + h].

        >>> EmpiricalCDF([3, 1, 2, 2]).density(1, 2)
        0.375
        """
        x, h = inputs.vector(x, 1)[0], checks.positive(h, "h")
        start, width = float(x), float(h)
        end = start + width + edge_slack(abs(start) + width, width)
        k = self._count_up_to(end) - self._count_up_to(x)
        return k / len(self.values) / h

    def _count_up_to(self, x: float) -> float:
        self.check_precision()
        return real(bisect_right(self.values, x))
