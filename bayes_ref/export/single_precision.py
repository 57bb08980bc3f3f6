"""Whether a model survives the single-precision floats of most boards."""

from __future__ import annotations

from ..decision.classifier import BayesClassifier
from ..densities.base import Density
from ..densities.independent import Independent

# Single precision rounds to 6e-8 of a value. So many spreads from zero, that is nearly a
# thousandth of the spread, which shows in a posterior's third digit.
_MOST_SPREADS = 1e4


def single_precision_warning(model: BayesClassifier) -> str | None:
    """Return the problem and its remedy, in ASCII, if a column is too far from zero."""
    by_column = list(map(max, zip(*map(_spreads_from_zero, model.class_densities))))
    names = model.feature_names or range(len(model.feature_kinds))
    used = [names[j] for j in model.used_columns]
    if not (far := [name for name, spreads in zip(used, by_column) if spreads > _MOST_SPREADS]):
        return None
    return (
        f"the mean of column {', '.join(map(ascii, far))} is up to {max(by_column):.2g} times its "
        "spread, so single-precision floats, which most boards have, may change decisions; "
        "subtract a number near the mean before fitting, and from x before it becomes a float"
    )


def _spreads_from_zero(density: Density) -> list[float]:
    """Return |μ|/σ for each column, or 0 where it is not Gaussian."""
    if isinstance(density, Independent):
        return [spreads for part in density.features for spreads in _spreads_from_zero(part)]
    if view := density.gaussian:
        return [abs(mu) / sigma for mu, sigma in zip(view.mean, view.scales)]
    return [0.0] * density.dimension
