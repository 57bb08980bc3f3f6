"""What several densities have in common, as the classes of a model or the parts of a mixture."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from .. import inputs
from ..inputs import Cell, CellReader, Label
from .base import MOST_OUTCOMES, Density, Outcomes, SomeDensity
from .ellipsoid import Ellipsoid


def common_readers(densities: Sequence[Density]) -> tuple[CellReader, ...]:
    """Return column readers whose rows every one of the densities can evaluate."""

    def common(columns: Sequence[CellReader]) -> CellReader:
        reads = {column.read for column in columns}
        if len(reads) > 1:  # every numeric family is defined on all numbers
            reads = {_number_as_given if inputs.any_value in reads else inputs.number}
        return CellReader(reads.pop(), all(column.may_be_missing for column in columns))

    first, *others = [p.column_readers for p in densities if p.dimension] or [()]
    return first if all(own == first for own in others) else (*map(common, zip(first, *others)),)


def common_outcomes(densities: Iterable[Density]) -> Outcomes | None:
    """Return the values that each column can take under any of the densities, if all say."""
    columns: list[Sequence[Label]] = []
    for column in zip(*(p.outcomes or () for p in densities)):
        listed = [value for own in column if not isinstance(own, range) for value in own]
        ends = [end for own in column if isinstance(own, range) for end in (own.start, own.stop)]
        # Between two ranges lies too little mass to count, but it may be all of their overlap.
        counts = range(min(ends, default=0), max(ends, default=0))
        if listed and counts[MOST_OUTCOMES:]:
            return None
        columns.append(list(dict.fromkeys([*listed, *counts])) if listed else counts)
    return columns or None


def all_gaussian(densities: Sequence[Density]) -> list[Ellipsoid]:
    """Return each density's mean and covariance if all are Gaussian, and else none."""
    found = [p.gaussian for p in densities if p.gaussian]
    return found if len(found) == len(densities) else []


def with_one_covariance(densities: Sequence[Density]) -> list[Ellipsoid]:
    """Return each mean and covariance if all are Gaussian with one Σ, and else none."""
    gaussians = all_gaussian(densities)
    return gaussians if all(gaussians[0].shares_covariance(p) for p in gaussians) else []


def all_of(family: type[SomeDensity], densities: Sequence[Density]) -> list[SomeDensity]:
    """Return the densities if all are of this family, and else none."""
    members = [p for p in densities if isinstance(p, family)]
    return members if len(members) == len(densities) else []


def _number_as_given(cell: object) -> Cell:
    """Read a number, and leave an integer an integer for a user's formula that needs one."""
    inputs.number(cell)
    return inputs.any_value(cell)
