"""The naive Bayes assumption, as a density."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random

from .. import inputs
from ..errors import BayesRefError, error_context
from ..inputs import checks
from ..numerics.arithmetic import Floats, real, total
from .base import Checked, Custom, Density, SupportsLogPdf, as_compatible_densities
from .moments import observed
from .units import Scaled, all_scaled


@dataclass(frozen=True, init=False)
class Independent(Scaled):
    """The density p(x) = ∏ⱼ pⱼ(xⱼ), with one part per feature. A missing feature drops out.

    Lecture: naive-bayes-rule, conditional-independence, diagonal-factorisation
    Lecture: bernoulli-likelihood
    Erratum: E16

    >>> from .bernoulli import Bernoulli
    >>> coins = Independent([Bernoulli(0.5), Bernoulli(0.25)])
    >>> round(coins.pdf([1, 0]), 12), round(coins.pdf([None, 0]), 12)
    (0.375, 0.75)
    """

    parts: tuple[Density, ...]
    _parts: tuple[Density, ...] = field(init=False, repr=False, compare=False)

    def __init__(self, parts: Iterable[SupportsLogPdf]) -> None:
        given = tuple(checks.sequence(parts, "parts"))
        if not given:
            raise BayesRefError("Independent needs at least one part; give a density per feature")
        self.set_fields(
            parts=given, _parts=tuple(as_compatible_densities([part], 1)[0] for part in given)
        )

    def _log_pdf(self, x: Checked) -> float:
        return total(self._shares(x))

    def _shares(self, x: Checked) -> list[float]:
        """Return each ln pⱼ(xⱼ)."""
        return [real(0) if v is None else p._log_pdf((v,)) for p, v in zip(self._parts, x)]

    @property
    def dimension(self) -> int:
        return len(self.parts)

    def sample(self, rng: Random) -> tuple[object, ...]:
        return tuple(inputs.cells(part.sample(rng))[0] for part in self._parts)

    def refit(self, rows: Sequence[Checked], weights: Floats, ridge: Floats) -> Independent:
        parts = []
        for j, (part, column) in enumerate(zip(self._parts, zip(*rows))):
            with error_context(column=j):
                xs, ws = observed(column, weights)
                if not xs:
                    raise BayesRefError("every value is missing; remove the column")
                parts.append(part.refit(list(zip(xs)), ws, ridge[j : j + 1]))
        return Independent(parts)

    def _formula(self, x: Checked, log_volume: float) -> float:
        if None in x:
            return self._log_pdf(x) + self._log_volume - log_volume
        return total(p._formula((v,), 0) for p, v in zip(all_scaled(self._parts), x)) - log_volume

    @cached_property
    def _widths(self) -> Floats:
        return [part._widths[0] for part in all_scaled(self._parts)]

    @cached_property
    def _columns(self) -> tuple[inputs.Column, ...]:
        return tuple(inputs.Column(p._columns[0].read, may_be_missing=True) for p in self._parts)

    @property
    def parameter_count(self) -> int:
        counts = [part.parameter_count for part in self._parts]
        return 0 if any(isinstance(part, Custom) for part in self._parts) else sum(counts)
