"""A weighted sum of densities."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random

from .. import inputs
from ..errors import BayesRefError
from ..inputs import checks
from ..numerics.arithmetic import log_sum_exp
from .base import Density, DensitySteps, Outcomes, Row, SupportsLogPdf, random_source
from .common import common_outcomes, common_readers
from .joints import LogJoints
from .user import as_compatible_densities


@dataclass(frozen=True, init=False)
class Mixture(Density):
    """The density p(x) = ∑ₘ πₘ p(x|θₘ). ``estimate_mixture`` and ``em`` fit one.

    ``parts`` holds the components as the library evaluates them.

    >>> from .uniform import Uniform
    >>> round(Mixture([0.25, 0.75], [Uniform(0, 1), Uniform(0, 3)]).pdf(0.5), 12)
    0.5
    """

    weights: tuple[float, ...]
    components: tuple[Density, ...]
    parts: tuple[Density, ...] = field(init=False, repr=False, compare=False)

    def __init__(self, weights: Iterable[float], components: Iterable[SupportsLogPdf]) -> None:
        pi = checks.probabilities(weights, "the weights")
        given = tuple(checks.sequence(components, "components"))
        if len(pi) != len(given):
            raise BayesRefError(f"got {len(pi)} weights for {len(given)} components; give one each")
        self.set_fields(weights=pi, components=given, parts=as_compatible_densities(given))

    def log_density(self, x: Row) -> float:
        """Return the logarithm of ``mixture_density``, whose terms may underflow."""
        return log_sum_exp(self.log_joints.in_full(x))

    def working(self, x: Row) -> DensitySteps:
        return DensitySteps(log_components=self.log_joints.in_full(x))

    @cached_property
    def log_joints(self) -> LogJoints:
        """The function from a checked row to each ln πₘ + ln p(x|θₘ)."""
        return LogJoints(self.parts, self.weights)

    @property
    def dimension(self) -> int:
        return self.parts[0].dimension

    def marginal_of(self, columns: Sequence[int]) -> Mixture:
        return Mixture(self.weights, [part.marginal(columns) for part in self.parts])

    def sample(self, rng: Random) -> inputs.Point:
        rng = random_source(rng)
        return rng.choices(self.parts, self.weights)[0].sample(rng)

    @cached_property
    def column_readers(self) -> tuple[inputs.CellReader, ...]:
        return common_readers(self.parts)

    @property
    def outcomes(self) -> Outcomes | None:
        return common_outcomes(self.parts)

    @property
    def is_normalised(self) -> bool:
        return all(part.is_normalised for part in self.parts)
