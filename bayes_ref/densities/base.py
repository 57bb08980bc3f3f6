"""What all densities share: input is checked here, so that their formulas need not."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any, NoReturn, Protocol, TypeVar, cast

from .. import inputs
from ..errors import BayesRefError
from ..inputs import Column, checks
from ..numerics.arithmetic import INFINITY, Floats, exp, real
from .frozen import Frozen

# A row that has passed its density's own columns, which decide what its cells can be.
Checked = Sequence[Any]

Family = TypeVar("Family")

NUMBER = Column(inputs.number)
ANY_VALUE = Column(inputs.any_value)

OVERFLOW = "x is so far from the model that floats overflow; rescale it, or use precise()"


class SupportsLogPdf(Protocol):
    """Any object with ``log_pdf``. It gets a bare value for one feature, and else a tuple."""

    def log_pdf(self, x: NoReturn, /) -> float: ...  # so that x may have any annotation


class Density(Frozen):
    """A density or a probability mass function over rows of ``dimension`` values."""

    @property
    def dimension(self) -> int:
        """The number of features."""
        return 1

    def log_pdf(self, x: inputs.Point) -> float:
        """Return ln p(x), which is −∞ where p(x) = 0."""
        self.check_precision()
        value = self._log_pdf(self._read(x))
        if value != value:
            raise BayesRefError(OVERFLOW)
        return value

    def pdf(self, x: inputs.Point) -> float:
        """Return p(x)."""
        return exp(self.log_pdf(x))

    def sample(self, rng: Random) -> inputs.Point:
        """Draw one observation."""
        raise BayesRefError(f"a {type(self).__name__} cannot be sampled; use another density")

    def _log_pdf(self, x: Checked) -> float:
        raise NotImplementedError

    def refit(self, rows: Sequence[Checked], weights: Floats, ridge: Floats) -> SupportsLogPdf:
        """Return this family's weighted fit, for EM. Gaussians add ``ridge`` to their variances."""
        if not self.parameter_count:
            raise BayesRefError(f"EM cannot fit a {type(self).__name__}; use a parametric family")
        return _family_fit(self, rows, weights)

    @property
    def parameter_count(self) -> int:
        """The number of free parameters, or 0 if there is no maximum-likelihood fit of them."""
        return 0

    @cached_property
    def _columns(self) -> tuple[Column, ...]:
        return (NUMBER,) * self.dimension

    @cached_property
    def _numeric(self) -> bool:
        """Whether any finite numbers will do as a row."""
        return {column.read for column in self._columns} == {inputs.number}

    def _read(self, x: object) -> Checked:
        row = self._numeric and inputs.clean_floats(x, self.dimension)
        return row or inputs.read_row(inputs.cells(x, self.dimension), self._columns)


@dataclass(frozen=True, init=False)
class Custom(Density):
    """Someone else's density, made to look like ours. Its dimension is 0 if nothing tells it."""

    density: SupportsLogPdf
    size: int
    skips_missing: bool

    def __init__(self, density: SupportsLogPdf, size: int, skips_missing: bool) -> None:
        self.set_fields(density=density, size=size, skips_missing=skips_missing)

    @property
    def dimension(self) -> int:
        return self.size

    def sample(self, rng: Random) -> inputs.Point:
        if not hasattr(self.density, "sample"):
            raise BayesRefError(f"{type(self.density).__name__} needs a method sample(rng)")
        drawn: inputs.Point = self.density.sample(rng)
        return drawn

    def _log_pdf(self, x: Checked) -> float:
        value = checks.plain(cast(Density, self.density).log_pdf(bare(x)))
        if isinstance(value, float) and abs(value) == INFINITY:
            return real(value)
        return checks.number(value, f"{type(self.density).__name__}.log_pdf({bare(x)!r})")

    def refit(self, rows: Sequence[Checked], weights: Floats, ridge: Floats) -> SupportsLogPdf:
        if isinstance(self.density, Density):
            return self.density.refit(rows, weights, ridge)
        return _family_fit(self.density, rows, weights)

    @cached_property
    def _columns(self) -> tuple[Column, ...]:
        return (Column(inputs.any_value, self.skips_missing),) * self.size

    def _read(self, x: object) -> Checked:
        row = inputs.cells(x, self.size or None)
        return inputs.read_row(row, self._columns or [ANY_VALUE] * len(row))


def bare(x: Checked) -> Any:
    """Return a row as users' functions get it: one feature is a bare value."""
    return x[0] if len(x) == 1 else tuple(x)


def all_of(family: type[Family], densities: Sequence[object]) -> list[Family]:
    """Return the densities if all are of this very family, and else none."""
    members = [p for p in densities if type(p) is family and isinstance(p, family)]
    return members if len(members) == len(densities) else []


def as_compatible_densities(densities: Iterable[object], dimension: int = 0) -> tuple[Density, ...]:
    """Return densities that all accept a row once the first of them has read it."""
    given = list(densities)
    for density in given:
        if isinstance(density, Density):
            density.check_precision()
        elif isinstance(density, type) or not callable(getattr(density, "log_pdf", None)):
            raise BayesRefError(
                f"a density must be an object with log_pdf(x), such as Normal(0, 1); "
                f"got {checks.show(density)}"
            )
    ours = [density for density in given if isinstance(density, Density)]
    sizes = sorted({dimension, *(density.dimension for density in ours)} - {0})
    if len(sizes) > 1:
        raise BayesRefError(f"the densities must describe the same columns, not {sizes} of them")
    if len(ours) == len(given) and len({density._columns for density in ours}) == 1:
        return tuple(ours)
    naive = len(ours) == len(given) and all(c.may_be_missing for p in ours for c in p._columns)
    return tuple(Custom(p, max(sizes, default=0), naive) for p in given)  # type: ignore[arg-type]


def _family_fit(density: object, rows: Sequence[Checked], weights: Floats) -> SupportsLogPdf:
    name = f"for EM, {type(density).__name__}.fit"
    fit = checks.function(getattr(density, "fit", None), name, "data", weights="...")
    return cast(SupportsLogPdf, fit(list(map(bare, rows)), weights=weights))
