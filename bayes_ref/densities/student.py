"""The multivariate Student-t density: a Gaussian whose mean and covariance are uncertain."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

from .. import inputs
from ..inputs import checks
from ..numerics.arithmetic import HUGE, TINY, Floats, log, log1p, real, sqrt, tau
from ..numerics.calculus import Estimate, ladder
from ..numerics.linalg import gram_factor
from ..numerics.precision import is_precise, precise
from ..numerics.special import digits_for_log_gammas, log_gamma
from .base import Density, ellipsoid_span, random_source
from .ellipsoid import Ellipsoid
from .gaussian import lower_factor
from .line import Span, integrated_mass

# Beyond this many scales from the mean, the density is a power of the distance.
_TAIL = 2.0**60
_VANISHED = -800  # a ln p well below that of the least float, −745


@dataclass(frozen=True, init=False)
class StudentT(Density[float]):
    """The density p(x) = c·(1 + d²/ν)^(−(ν + D)/2) / √det S, with d² = (x − μ)ᵀS⁻¹(x − μ).

    c = Γ((ν + D)/2) / (Γ(ν/2) (νπ)^(D/2)). The scale matrix S = LLᵀ is given by its
    triangular ``factor``, and ν is ``dof``.

    >>> round(StudentT([0], [[1]], 1).pdf(1), 6)  # Cauchy: 1/2π
    0.159155
    """

    mean: tuple[float, ...]
    factor: tuple[tuple[float, ...], ...]
    dof: float

    def __init__(self, mean: inputs.Point, factor: inputs.Table, dof: float) -> None:
        mu = inputs.vector(mean)
        self.set_fields(
            mean=mu, factor=lower_factor(factor, len(mu)), dof=checks.positive(dof, "dof")
        )

    def log_density(self, x: Floats) -> float:
        u = self._ellipsoid.distance(x) / sqrt(self.dof)
        log_base = log1p(u * u) if u < 1e100 or is_precise() else 2 * log(u)  # u² would overflow
        log_power = (self.dof + self.dimension) / 2 * log_base
        return self._log_c - log_power - self._ellipsoid.log_sqrt_det

    @cached_property
    def _ellipsoid(self) -> Ellipsoid:
        return Ellipsoid.from_factor(self.mean, self.factor)

    @cached_property
    def _log_c(self) -> float:
        with precise(), digits_for_log_gammas(self.dof):
            nu, D = real(self.dof), self.dimension
            log_c = log_gamma((nu + D) / 2) - log_gamma(nu / 2) - D * log(nu * tau() / 2) / 2
        return real(log_c)

    @property
    def dimension(self) -> int:
        return len(self.mean)

    def marginal_of(self, columns: Sequence[int]) -> StudentT:
        L = gram_factor([self.factor[j] for j in columns])
        return StudentT([self.mean[j] for j in columns], L, self.dof)

    def sample(self, rng: Random) -> tuple[float, ...]:
        rng = random_source(rng)
        nu = min(max(float(self.dof), TINY), HUGE)  # gammavariate fails beyond these
        stretch = sqrt(nu / max(rng.gammavariate(nu / 2, 2), TINY * nu, 1e-320))  # no division by 0
        return self._ellipsoid.draw(rng, stretch)

    @cached_property
    def landmarks(self) -> list[float]:
        if self.dimension > 1:
            return []
        # Doubling out to the tail, and then squaring, as a power of z needs few points.
        zs = [0.0, *(2.0**k for k in (*range(-4, 61), 120, 240, 480))]
        count = sum(self._standard.log_pdf_on_line(z) > _VANISHED for z in zs) + 1
        mu, scale = float(self.mean[0]), float(self.factor[0][0])
        points = {mu + side * scale * z for z in zs[:count] for side in (-1, 1)}
        return sorted(x for x in points if abs(x) < 1e307 or x == mu)  # so that gaps are finite

    def mass(self, low: float, high: float) -> Estimate:
        log_p, nu = self._standard.log_pdf_on_line, float(self.dof)

        def tail(z: float) -> float:
            z = max(z, _TAIL)
            return math.exp(log_p(z) + math.log(z) - math.log(nu)) if z < math.inf else 0.0

        a, b = ((x - float(self.mean[0])) / float(self.factor[0][0]) for x in (low, high))
        body = integrated_mass(log_p, ladder(0, 1, -_TAIL, _TAIL), a, b)
        tails = (tail(a) - tail(b)) + (tail(-b) - tail(-a))
        # The tails are as uncertain as the rounding of ln p leaves them.
        return Estimate(body.value + tails, body.uncertainty + 1e-12 * tails)

    @cached_property
    def _standard(self) -> StudentT:
        return StudentT([0], [[1]], self.dof)

    def extent(self, column: int) -> list[Span]:
        return [ellipsoid_span(self._ellipsoid, column)]
