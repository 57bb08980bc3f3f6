"""The distribution of a row of counts, such as the words of a document."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import cast

from .. import inputs
from ..errors import BayesRefError
from ..inputs import checks
from ..numerics.arithmetic import Floats, dot, epsilon, log, real, total
from ..numerics.special import digits_for_log_gammas, log_gamma
from .base import DensitySteps, Row, random_source
from .counts import log_power, smoothed
from .factorised import Factorised


@dataclass(frozen=True, init=False)
class Multinomial(Factorised):
    """The probabilities P(x) = n! ∏ⱼ θⱼ^xⱼ / xⱼ! of counts x, given their total n.

    Counts need not be whole, and a missing one counts nothing.

    >>> round(Multinomial([0.5, 0.25, 0.25]).pdf([2, 1, 0]), 12)
    0.1875
    """

    probabilities: tuple[float, ...]
    # How far rounding alone has moved ∑θ from 1, which n would multiply.
    _excess = 0.0  # not annotated, so that it is no field of the dataclass

    is_normalised = False

    def __init__(self, probabilities: Iterable[float]) -> None:
        theta = checks.probabilities(probabilities, "the probabilities")
        excess = total([*theta, -1])  # a few roundings at most, unless the caller's θ were rough
        self.set_fields(probabilities=theta, _excess=excess if abs(excess) < 4 * epsilon() else 0)

    def log_density(self, x: Row) -> float:
        counts = {j: n for j, n in _entries(x) if n}
        ns, theta = list(counts.values()), [self.probabilities[j] for j in counts]
        if min(ns, default=0) < 0:  # beside another family, x is read as any numbers
            return log(0)
        return log_multinomial(ns, theta) - total(ns) * self._excess

    def feature_terms(self, x: Row) -> Floats:
        """Return each xⱼ ln θⱼ that x holds. The factorials are the same for every class."""
        log_theta = self._log_theta
        return [n * log_theta[j] if n else real(0) for j, n in _entries(x)]

    def sparse_term(self, j: int, value: inputs.Cell) -> float:
        return cast(float, value) * self._log_theta[j] if value else 0.0

    def working(self, x: Row) -> DensitySteps:
        return DensitySteps(
            "each likelihood includes the multinomial coefficient, which all classes share"
        )

    @cached_property
    def _log_theta(self) -> Floats:
        log_of = {theta: log(theta) - self._excess for theta in set(self.probabilities)}
        return list(map(log_of.__getitem__, self.probabilities))

    @classmethod
    def fit(
        cls, data: inputs.Table, *, weights: inputs.Weights = None, smoothing: float = 0
    ) -> Multinomial:
        """Estimate θ̂ⱼ = (cⱼ + α)/(∑ᵢ cᵢ + αD), where cⱼ totals column j."""
        counts = inputs.read_rows(
            inputs.table(data), lambda row: inputs.read_row(row, [inputs.COUNT] * len(row))
        )
        rows, ws = inputs.weighted(counts, weights)
        return cls.with_parameters_of(_fitted(rows, ws, smoothing))

    @property
    def dimension(self) -> int:
        return len(self.probabilities)

    @property
    def parameter_count(self) -> int:
        return self.dimension - 1

    def marginal_of(self, columns: Sequence[int]) -> Multinomial:
        if len(columns) == self.dimension:
            return Multinomial([self.probabilities[j] for j in columns])
        raise BayesRefError(
            "a Multinomial has no marginal, as it needs the total of all counts; "
            "fit it again to those columns alone"
        )

    def sample(self, rng: Random, *, trials: int = 1) -> tuple[int, ...]:
        """Draw counts that total ``trials``."""
        rng = random_source(rng)
        columns = range(self.dimension)
        drawn = rng.choices(columns, self.probabilities, k=checks.whole(trials, "trials"))
        return tuple(map(drawn.count, columns))

    def refit(self, rows: Sequence[Row], weights: Floats, ridge: Floats) -> Multinomial:
        return _fitted(rows, weights, 0)

    @cached_property
    def column_readers(self) -> tuple[inputs.CellReader, ...]:
        return (inputs.COUNT,) * self.dimension


def _fitted(rows: Sequence[Row], weights: Floats, smoothing: float) -> Multinomial:
    """Fit checked rows."""
    c = [dot(weights, [n or 0 for n in column]) for column in zip(*rows)]
    return Multinomial(smoothed(c, smoothing))


def _entries(x: Row) -> Iterable[tuple[int, float]]:
    """Return each count with its column. A sparse row has only those that are not zero."""
    entries = x.entries.items() if isinstance(x, inputs.SparseRow) else enumerate(x)
    return cast("Iterable[tuple[int, float]]", entries)


def log_multinomial(counts: Floats, probabilities: Floats) -> float:
    """Return ln(n! ∏ⱼ θⱼ^xⱼ / xⱼ!), with n = ∑ⱼ xⱼ.

    >>> round(log_multinomial([1, 1], [0.5, 0.5]), 6)  # ln ½
    -0.693147
    """
    with digits_for_log_gammas(total(counts)):
        terms = [log_power(p, x) - log_gamma(real(x) + 1) for p, x in zip(probabilities, counts)]
        result = total([log_gamma(total(counts) + 1), *terms])
    return real(result)
