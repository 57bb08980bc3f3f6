"""Comparing densities without their units, which would round away the digits that differ."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from ..numerics.arithmetic import Floats, log, log_ratio, total
from .base import Checked, Density


class Scaled(Density):
    """A density that is divided by a volume, such as σ, √det Σ or h^D: the product of ``_widths``.

    Its formula takes the volume's logarithm as an argument, so that it can be in any units.
    """

    def _log_pdf(self, x: Checked) -> float:
        return self._formula(x, self._log_volume)

    def _formula(self, x: Checked, log_volume: float, /) -> float:
        raise NotImplementedError

    @property
    def _widths(self) -> Floats:
        raise NotImplementedError

    @cached_property
    def _log_volume(self) -> float:
        return total(map(log, self._widths))


class InCommonUnits:
    """Each ln pᵢ(x) + ∑ⱼ ln uⱼ: the densities measured in one unit uⱼ per column, if all can be."""

    def __init__(self, densities: Sequence[Density]) -> None:
        self.densities, self.scaled = densities, all_scaled(densities)
        self.units, self.log_volumes = relative_volumes([p._widths for p in self.scaled])

    def __call__(self, x: Checked) -> Floats:
        if self.scaled:
            return [p._formula(x, volume) for p, volume in zip(self.scaled, self.log_volumes)]
        return [p._log_pdf(x) for p in self.densities]


def all_scaled(densities: Sequence[Density]) -> list[Scaled]:
    """Return the densities if every one has widths, and else none."""
    scaled = [p for p in densities if isinstance(p, Scaled) and p._widths]
    return scaled if len(scaled) == len(densities) else []


def relative_volumes(widths: Sequence[Floats]) -> tuple[Floats, Floats]:
    """Return each column's median width uⱼ, and ∑ⱼ ln(widthⱼ/uⱼ) for each row of widths.

    >>> relative_volumes([[1e-200, 4.0], [1e-200, 4.0]])
    ([1e-200, 4.0], [0.0, 0.0])
    """
    units = [sorted(column)[len(column) // 2] for column in zip(*widths)]
    return units, [total(map(log_ratio, own, units)) for own in widths]
