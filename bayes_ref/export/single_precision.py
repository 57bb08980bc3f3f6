"""Whether a model survives the single-precision floats of most boards."""

from __future__ import annotations

from collections.abc import Iterable

from ..decision.classifier import BayesClassifier
from ..densities.base import Density
from ..densities.histogram import Histogram
from ..densities.independent import Independent
from ..densities.kernel import KernelDensity
from ..densities.mixture import Mixture
from ..densities.neighbor import NeighborDensity, NeighborLikelihood
from ..densities.student import StudentT
from ..densities.uniform import Uniform
from ..numerics.arithmetic import FloatRows
from .literals import literal

# Single precision rounds to 6e-8 of a value. So many spreads from zero, that is nearly a
# thousandth of the spread, which shows in a posterior's third digit.
_MOST_SPREADS = 1e4

_GUARD = """\
if 1.0 + 1e-10 == 1.0:
    raise ValueError(
        {column}
        " is too far from zero, for its spread, for this Python's single-precision floats;"
        " subtract a number near its mean before fitting, and from x before it becomes a float"
    )"""


def single_precision_guard(model: BayesClassifier) -> str:
    """Return lines that refuse to run in single precision, if a column would lose its detail."""
    by_column = _greatest(map(_spreads_from_zero, model.class_densities))
    if max(by_column) <= _MOST_SPREADS:
        return ""
    j = model.used_columns[by_column.index(max(by_column))]
    name = model.feature_names[j] if model.feature_names else j
    return _GUARD.format(column=literal(f"column {name!r}"))


def _spreads_from_zero(p: Density) -> list[float]:
    """Return for each column how far it lies from zero, in units of the detail that p sees."""
    if isinstance(p, Independent):
        return [spreads for part in p.features for spreads in _spreads_from_zero(part)]
    if isinstance(p, Mixture):
        return _greatest(map(_spreads_from_zero, p.parts))
    if p.gaussian:
        return _ratios(p.gaussian.mean, p.gaussian.scales)
    if isinstance(p, StudentT):
        return _ratios(p.mean, (row[j] for j, row in enumerate(p.factor)))
    if isinstance(p, KernelDensity):
        return _ratios(_medians(p.rows), p.bandwidth)
    if isinstance(p, Histogram):
        middle = zip(p.origin, _medians(list(p.counts)), p.width)
        return _ratios((x0 + m * h for x0, m, h in middle), p.width)
    if isinstance(p, (NeighborDensity, NeighborLikelihood)):
        # A distance adds up the columns, so the widest one sets the scale.
        widest = max(max(column) - min(column) for column in zip(*p.search.rows))
        return _ratios(_medians(p.search.rows), [widest or 1.0] * p.dimension)
    if isinstance(p, Uniform):
        return _ratios([p.low], [p.high - p.low])
    return [0.0] * p.dimension


def _ratios(centres: Iterable[float], spreads: Iterable[float]) -> list[float]:
    return [abs(centre) / spread for centre, spread in zip(centres, spreads)]


def _medians(rows: FloatRows) -> list[float]:
    return [sorted(column)[len(column) // 2] for column in zip(*rows)]


def _greatest(rows: Iterable[list[float]]) -> list[float]:
    return list(map(max, zip(*rows)))
