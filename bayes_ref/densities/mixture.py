"""A weighted sum of densities."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from random import Random

from .. import inputs
from ..errors import BayesRefError
from ..inputs import checks
from ..numerics.arithmetic import Floats, log, log_sum_exp
from .base import Checked, Density, SupportsLogPdf, as_compatible_densities
from .units import InCommonUnits, Scaled


@dataclass(frozen=True, init=False)
class Mixture(Scaled):
    """The density p(x) = ∑ₘ πₘ p(x|θₘ). ``estimate_mixture`` and ``em`` fit one.

    Lecture: mixture-density

    >>> from .uniform import Uniform
    >>> round(Mixture([0.25, 0.75], [Uniform(0, 1), Uniform(0, 3)]).pdf(0.5), 12)
    0.5
    """

    weights: tuple[float, ...]
    components: tuple[Density, ...]
    _parts: tuple[Density, ...] = field(init=False, repr=False, compare=False)

    def __init__(self, weights: Iterable[float], components: Iterable[SupportsLogPdf]) -> None:
        pi = checks.probabilities(weights, "the weights")
        given = tuple(checks.sequence(components, "components"))
        if len(pi) != len(given):
            raise BayesRefError(f"got {len(pi)} weights for {len(given)} components; give one each")
        self.set_fields(weights=pi, components=given, _parts=as_compatible_densities(given))

    def _formula(self, x: Checked, log_units: float) -> float:
        return log_sum_exp(self._log_joints(x)) - log_units

    def _log_joints(self, x: Checked) -> list[float]:
        """Return each ln πₘ + ln p(x|θₘ), in units that the components share."""
        return [log_pi + log_p for log_pi, log_p in zip(self._log_weights, self._log_pdfs(x))]

    @cached_property
    def _log_pdfs(self) -> InCommonUnits:
        return InCommonUnits(self._parts)

    @property
    def _widths(self) -> Floats:
        return self._log_pdfs.units

    @cached_property
    def _log_weights(self) -> list[float]:
        return list(map(log, self.weights))

    @property
    def dimension(self) -> int:
        return self._parts[0].dimension

    def sample(self, rng: Random) -> inputs.Point:
        return rng.choices(self._parts, self.weights)[0].sample(rng)

    @cached_property
    def _columns(self) -> tuple[inputs.Column, ...]:
        return self._parts[0]._columns

    def _read(self, x: object) -> Checked:
        return self._parts[0]._read(x)
