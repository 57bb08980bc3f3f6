"""Users' own densities, and subclasses that replace a family's formula."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import cast

from .. import inputs
from ..errors import BayesRefError
from ..inputs import CellReader, checks
from ..numerics.arithmetic import Floats, real
from ..numerics.precision import precise
from .base import (
    ANY_VALUE,
    Density,
    Outcomes,
    Row,
    SupportsLogPdf,
    bare,
    overrides_density,
    own_fit,
)


@dataclass(frozen=True, init=False)
class UserDensity(Density):
    """Someone else's density, known only by its methods. Its ``size`` is 0 if nothing tells it."""

    density: SupportsLogPdf
    size: int

    def __init__(self, density: SupportsLogPdf, size: int) -> None:
        self.set_fields(density=density, size=size)

    def log_density(self, x: Row) -> float:
        with precise(self.built_precisely):
            value = checks.plain(cast(Density, self.density).log_pdf(bare(x)))
        if isinstance(value, float) and not math.isnan(value):
            return real(value)
        return checks.number(value, f"{type(self.density).__name__}.log_pdf({bare(x)!r})")

    def sample(self, rng: Random) -> inputs.Point:
        return self._required("sample", "rng")(rng)

    def refit(self, rows: Sequence[Row], weights: Floats, ridge: Floats) -> SupportsLogPdf:
        p = self.density
        if isinstance(p, Density) and not _own_method(p, "fit"):
            fitted = p.refit(rows, weights, ridge)
            return p.with_parameters_of(fitted) if isinstance(fitted, Density) else fitted
        return own_fit(p, rows, weights)

    def marginal_of(self, columns: Sequence[int]) -> Density:
        own = self._required("marginal", "columns")(columns)
        return as_compatible_densities([own], len(columns))[0]

    def _required(self, name: str, argument: str) -> Callable[..., inputs.Point]:
        if not (found := _own_method(self.density, name)):
            owner = type(self.density).__name__
            raise BayesRefError(f"{owner} needs its own method {name}({argument})")
        return found

    def in_current_precision(self) -> UserDensity:
        return self  # its values are taken as given

    @property
    def dimension(self) -> int:
        return self.size

    @cached_property
    def column_readers(self) -> tuple[CellReader, ...]:
        if isinstance(self.density, Density):
            return self.density.column_readers
        return (ANY_VALUE,) * self.dimension

    @property
    def is_normalised(self) -> bool:
        return not isinstance(self.density, Density) or self.density.is_normalised

    @property
    def outcomes(self) -> Outcomes | None:
        return self.density.outcomes if isinstance(self.density, Density) else None


def as_compatible_densities(densities: Iterable[object], dimension: int = 0) -> tuple[Density, ...]:
    """Return densities of one dimension, with any that is not a family's own as a UserDensity."""
    given = list(densities)
    distinct = {id(p): p for p in given}  # a text model has thousands of parts, and few differ
    for p in distinct.values():
        if isinstance(p, Density):
            p.check_precision()
        elif isinstance(p, type) or not callable(getattr(p, "log_pdf", None)):
            raise BayesRefError(
                f"a density must be an object with log_pdf(x), such as Normal(0, 1); "
                f"got {checks.show(p)}; as_density makes one of a function or a SciPy distribution"
            )
    known = (p.dimension for p in distinct.values() if isinstance(p, Density))
    sizes = sorted({dimension, *known} - {0})
    if len(sizes) > 1:
        raise BayesRefError(f"the densities must describe the same columns, not {sizes} of them")
    evaluated = {
        key: p
        if isinstance(p, Density) and not overrides_density(type(p))
        else UserDensity(cast(SupportsLogPdf, p), max(sizes, default=0))
        for key, p in distinct.items()
    }
    return tuple(map(evaluated.__getitem__, map(id, given)))


def _own_method(density: object, name: str) -> Callable[..., inputs.Point] | None:
    """Return a method of a user's density, unless it is only inherited from a family of ours."""
    found = getattr(density, name, None)
    ours = f"{(__package__ or '').rpartition('.')[0]}."
    inherited = isinstance(density, Density) and getattr(found, "__module__", "").startswith(ours)
    return found if callable(found) and not inherited else None
