"""Every value that discrete densities can take, for sums over them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from itertools import product

from ..densities.base import Checked, Custom
from ..densities.bernoulli import Bernoulli
from ..densities.binomial import Binomial
from ..densities.categorical import Categorical
from ..densities.independent import Independent
from ..densities.mixture import Mixture
from ..inputs.checks import Label

MOST_OUTCOMES = 2**17


def outcomes(densities: Iterable[object]) -> list[Checked] | None:
    """Return the rows that the densities cover, or None if they are not discrete or too many."""
    columns = _union(densities)
    if columns is None or math.prod(map(len, columns)) > MOST_OUTCOMES:
        return None
    return list(product(*columns))


def _union(densities: Iterable[object]) -> list[Sequence[Label]] | None:
    each = []
    for density in densities:
        if (columns := _values(density)) is None:
            return None
        each.append(columns)
    return [list(dict.fromkeys(v for own in column for v in own)) for column in zip(*each)]


def _values(density: object) -> list[Sequence[Label]] | None:
    """Return the possible values of each column."""
    if isinstance(density, Custom):
        return _values(density.density)
    if isinstance(density, Bernoulli):
        return [(0, 1)]
    if isinstance(density, Binomial) and density.trials < MOST_OUTCOMES:
        return [range(density.trials + 1)]
    if isinstance(density, Categorical):
        return [list(density.probabilities)]
    if isinstance(density, Mixture):
        return _union(density.components)
    if isinstance(density, Independent):
        parts = [columns[0] for columns in map(_values, density.parts) if columns]
        return parts if len(parts) == density.dimension else None
    return None
