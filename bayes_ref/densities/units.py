"""Comparing densities without their units, which would round away the digits that differ."""

from __future__ import annotations

from collections.abc import Sequence

from ..numerics.arithmetic import Vector, log_ratio, total
from .base import Checked, Density


class InCommonUnits:
    """Each ln pᵢ(x) + ∑ⱼ ln uⱼ: the densities measured in one unit uⱼ per column."""

    def __init__(self, densities: Sequence[Density]) -> None:
        self.densities = densities
        widths = [p._widths for p in densities]
        if all(widths):
            self.units, self.log_volumes = relative_volumes(widths)
        else:
            self.units, self.log_volumes = (), [p._log_volume for p in densities]

    def __call__(self, x: Checked) -> Vector:
        return [p._log_shape(x) - volume for p, volume in zip(self.densities, self.log_volumes)]


def relative_volumes(widths: Sequence[Vector]) -> tuple[Vector, Vector]:
    """Return each column's median width uⱼ, and ∑ⱼ ln(widthⱼ/uⱼ) for each row of widths.

    >>> relative_volumes([[1e-200, 4.0], [1e-200, 4.0]])
    ([1e-200, 4.0], [0.0, 0.0])
    """
    units = [sorted(column)[len(column) // 2] for column in zip(*widths)]
    return units, [total(map(log_ratio, own, units)) for own in widths]
