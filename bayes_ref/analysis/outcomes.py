"""Every value that discrete densities can take, for sums over them."""

from __future__ import annotations

import math
from collections.abc import Iterable
from itertools import product

from ..densities.base import Density, Row, common_outcomes

MOST_OUTCOMES = 2**17


def outcomes(densities: Iterable[Density]) -> list[Row] | None:
    """Return the rows that the densities cover, or None if they are not discrete or too many."""
    given = list(densities)
    if any(
        len(values[: MOST_OUTCOMES + 1]) > MOST_OUTCOMES
        for p in given
        for values in p.outcomes or ()
    ):
        return None
    columns = common_outcomes(given)
    if columns is None or math.prod(map(len, columns)) > MOST_OUTCOMES:
        return None
    return list(product(*columns))
