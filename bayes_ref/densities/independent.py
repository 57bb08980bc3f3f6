"""The naive Bayes assumption, as a density."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import cast

from .. import inputs
from ..errors import BayesRefError, error_context
from ..inputs import Label, checks
from ..numerics.arithmetic import INFINITY, Floats, real, total
from .base import Density, Outcomes, Row, SupportsLogPdf, random_source
from .bernoulli import Bernoulli, IndependentBits
from .common import all_gaussian, all_of
from .ellipsoid import Ellipsoid
from .factorised import Factorised
from .moments import observed
from .user import UserDensity, as_compatible_densities


@dataclass(frozen=True, init=False)
class Independent(Factorised):
    """The density p(x) = ∏ⱼ pⱼ(xⱼ), with one part per feature. A missing feature drops out.

    ``features`` holds the parts as the library evaluates them. In a mapping, a classifier
    takes an absent key as 0 if every part is a Bernoulli, unless ``absent_is_missing``.

    >>> coins = Independent([Bernoulli(0.5), Bernoulli(0.25)])
    >>> round(coins.pdf([1, 0]), 12), round(coins.pdf([None, 0]), 12)
    (0.375, 0.75)
    """

    parts: tuple[Density, ...]
    features: tuple[Density, ...] = field(init=False, repr=False, compare=False)
    absent_is_missing: bool = field(default=False, repr=False)

    def __init__(self, parts: Iterable[SupportsLogPdf], *, absent_is_missing: bool = False) -> None:
        given = tuple(checks.sequence(parts, "parts"))
        if not given:
            raise BayesRefError("Independent needs at least one part; give a density per feature")
        features = as_compatible_densities(given, 1)
        self.set_fields(parts=given, features=features, absent_is_missing=bool(absent_is_missing))

    def log_density(self, x: Row) -> float:
        if self.gaussian and None not in x:  # by ``diagonal_factorisation``, in fewer steps
            return self.gaussian.log_density(cast("Floats", x))
        return total(self.feature_terms(x))

    def feature_terms(self, x: Row) -> Floats:
        """Return each ln pⱼ(xⱼ), or for a sparse row of bits fewer terms with the same sum."""
        if isinstance(x, inputs.SparseRow) and self._bits:
            return self._bits.terms(x.entries)
        return [real(0) if v is None else p.log_density((v,)) for p, v in zip(self.features, x)]

    def term(self, j: int, value: inputs.Cell) -> float:
        return real(0) if value is None else self.features[j].log_density((value,))

    @property
    def has_sparse_terms(self) -> bool:
        return self._bits is not None

    @cached_property
    def _bits(self) -> IndependentBits | None:
        coins = all_of(Bernoulli, self.features)
        return IndependentBits(coins) if coins else None

    @property
    def dimension(self) -> int:
        return len(self.parts)

    @property
    def parameter_count(self) -> int:
        is_counted = UserDensity not in map(type, self.features)
        return sum(part.parameter_count for part in self.features) if is_counted else 0

    def marginal_of(self, columns: Sequence[int]) -> Independent:
        return Independent(self.parts[j] for j in columns)

    def with_absent_as_missing(self) -> Independent:
        only_bits = type(self) is Independent and set(self.column_readers) == {inputs.BIT}
        return Independent(self.parts, absent_is_missing=True) if only_bits else self

    def sample(self, rng: Random) -> tuple[object, ...]:
        rng = random_source(rng)
        return tuple(inputs.cells(part.sample(rng))[0] for part in self.features)

    def refit(self, rows: Sequence[Row], weights: Floats, ridge: Floats) -> Independent:
        parts = []
        for j, (part, column) in enumerate(zip(self.features, zip(*rows))):
            with error_context(column=j):
                xs, ws = observed(column, weights)
                if not xs:
                    raise BayesRefError("every value is missing; remove the column")
                parts.append(part.refit(list(zip(xs)), ws, ridge[j : j + 1]))
        return Independent(parts)

    @cached_property
    def gaussian(self) -> Ellipsoid | None:
        if not (parts := all_gaussian(self.features)):
            return None
        variances = [variance for part in parts for variance in part.variances]
        return Ellipsoid(
            [part.mean[0] for part in parts],
            [part.scales[0] for part in parts],
            variances=variances if len(variances) == len(parts) else (),
        )

    @property
    def outcomes(self) -> Outcomes | None:
        columns = [own[0] for part in self.features if (own := part.outcomes)]
        return columns if len(columns) == self.dimension else None

    @property
    def categories(self) -> dict[int, Sequence[Label]]:
        return {
            j: [value for value in own[0] if part.log_density((value,)) > -INFINITY]
            for j, part in enumerate(self.features)
            if part.column_readers[0].read is inputs.any_value and (own := part.outcomes)
        }

    @property
    def is_normalised(self) -> bool:
        return all(part.is_normalised for part in self.features)

    @cached_property
    def column_readers(self) -> tuple[inputs.CellReader, ...]:
        reads = [p.column_readers[0].read for p in self.features]
        reader = {read: inputs.CellReader(read, may_be_missing=True) for read in set(reads)}
        return tuple(map(reader.__getitem__, reads))
