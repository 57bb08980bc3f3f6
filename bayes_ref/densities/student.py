"""The multivariate Student-t density: a Gaussian whose mean and covariance are uncertain."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

from .. import inputs
from ..inputs import checks
from ..numerics.arithmetic import HUGE, TINY, Floats, log, log1p, real, sqrt, tau
from ..numerics.linalg import gram_factor
from ..numerics.precision import is_precise, precise
from ..numerics.special import digits_for_log_gammas, log_gamma
from .base import Density, random_source
from .ellipsoid import Ellipsoid
from .gaussian import lower_factor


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
    def standard(self) -> StudentT:
        """The density of one feature with this ν, a mean of 0 and a scale of 1."""
        return StudentT([0], [[1]], self.dof)
