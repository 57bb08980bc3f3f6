"""What a model's classes are summed or integrated over: their outcomes, or points on a line."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import repeat
from random import Random
from typing import NamedTuple

from ..decision.classifier import BayesClassifier, checked_model
from ..densities.base import Density, Row, listed_outcomes
from ..densities.common import common_outcomes
from ..densities.function import FunctionDensity
from ..densities.independent import Independent
from ..densities.landmarks import landmarks, log_pdf_on_line, mass
from ..densities.line import integrated_mass
from ..densities.mixture import Mixture
from ..densities.user import UserDensity
from ..errors import BayesRefError
from ..inputs import Point, checks
from ..numerics.arithmetic import FloatRows, Floats, exp, total

SUM_ROUNDING = 1e-12  # relative: exp magnifies the rounding of a ln p, which is down to −745
_ROUNDING_OF_ONE = 1e-11  # a total mass so near 1 misses nothing
# A sum or an integral that misses more of the mass is not worth reporting.
_MOST_UNLISTED, _MOST_UNSEEN = 1e-6, 1e-3


class OutcomeTable(NamedTuple):
    """Every outcome, each density's ln p of them, and by how much its total misses 1."""

    rows: list[Row]
    logs: FloatRows
    missed: Floats


def without_ignored(model: BayesClassifier) -> BayesClassifier:
    """Return the model as a function of the columns that its densities describe."""
    checked_model(model)
    return BayesClassifier(model.priors, model.densities, model.loss) if model.ignored else model


def analysable(model: BayesClassifier) -> BayesClassifier:
    """Return the model on the columns that it uses, if its classes are true distributions."""
    model = without_ignored(model)
    check_normalised(model.class_densities)
    return model


def check_normalised(densities: Sequence[Density]) -> None:
    """Refuse a density that does not sum or integrate to 1."""
    for p in densities:
        if not p.is_normalised:
            raise BayesRefError(
                f"a {type(p).__name__} is not a distribution over all x, so nothing can be "
                "integrated over it; "
                + ("list outcomes whose masses sum to 1, or " if p.outcomes else "")
                + "count the errors on test rows instead"
            )


def check_comparable(densities: Sequence[Density]) -> None:
    """Refuse classes whose ratio sets a probability mass against a density."""
    for j, column in enumerate(zip(*map(_are_discrete, densities))):
        if True in column and False in column:
            raise BayesRefError(
                "one class is discrete here and another continuous, and a probability mass cannot "
                "be compared with a density; make both discrete, or both continuous",
                column=j,
            )


def _are_discrete(p: Density) -> list[bool | None]:
    """Tell of each column whether it is discrete, or None where a user's density may be either."""
    if isinstance(p, Independent):
        return [_are_discrete(part)[0] for part in p.features]
    if isinstance(p, Mixture):
        columns = map(set, zip(*map(_are_discrete, p.parts)))
        return [kinds.pop() if len(kinds) == 1 else None for kinds in columns]
    is_known = p.outcomes or landmarks(p) or not isinstance(p, (UserDensity, FunctionDensity))
    return [bool(p.outcomes) if is_known else None] * max(p.dimension, 1)


def tabulate(densities: Sequence[Density]) -> OutcomeTable | None:
    """Return the table of discrete densities, if it is short enough and holds all their mass."""
    if not (rows := listed_outcomes(common_outcomes(densities))):
        return None
    logs = [list(map(p.log_density, rows)) for p in densities]
    missed = [_beyond_rounding(abs(float(total(map(exp, own))) - 1)) for own in logs]
    return OutcomeTable(rows, logs, missed) if max(missed) < _MOST_UNLISTED else None


def draws(densities: Sequence[Density], samples: int, seed: int) -> Iterator[Iterator[Point]]:
    """Return so many draws from each density, to be read in order. Bad options fail at once."""
    n, rng = checks.whole(samples, "samples", least=2), Random(checks.seed(seed))
    return (map(p.sample, repeat(rng, n)) for p in densities)


def mass_beyond(p: Density, points: Sequence[float]) -> float:
    """Return the mass outside rising points. Only the heaviest tails have any beyond landmarks."""
    return mass(p, -math.inf, points[0]).value + mass(p, points[-1], math.inf).value


def mass_missed(p: Density, points: Sequence[float]) -> float:
    """Return how much of the mass between the points a quadrature over them cannot see."""
    seen = integrated_mass(partial(log_pdf_on_line, p), points, -math.inf, math.inf)
    missed = _beyond_rounding(abs(seen.value + mass_beyond(p, points) - 1) - seen.uncertainty)
    if not missed + seen.uncertainty < _MOST_UNSEEN:
        raise BayesRefError("a density is too narrow for the floats around it; centre the data")
    return missed


def _beyond_rounding(difference: float) -> float:
    return difference if difference > _ROUNDING_OF_ONE else 0.0
