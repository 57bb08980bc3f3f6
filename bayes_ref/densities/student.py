"""The multivariate Student-t density: a Gaussian whose mean and covariance are uncertain."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from random import Random

from .. import inputs
from ..inputs import checks
from ..numerics.arithmetic import Floats, dot, log, log1p, minus, norm, real, sqrt, tau
from ..numerics.linalg import solve_lower
from ..numerics.precision import precise
from ..numerics.special import log_gamma
from .base import Checked
from .gaussian import lower_factor
from .units import Scaled


@dataclass(frozen=True, init=False)
class StudentT(Scaled):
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

    def _formula(self, x: Checked, log_sqrt_det: float) -> float:
        u = norm(solve_lower(self.factor, minus(x, self.mean))) / sqrt(self.dof)
        log_base = log1p(u * u) if u < 1e100 else 2 * log(u)  # u² would overflow
        return self._log_c - (self.dof + self.dimension) / 2 * log_base - log_sqrt_det

    @cached_property
    def _log_c(self) -> float:
        with precise():  # the two ln Γ nearly cancel when ν is large
            nu, D = real(self.dof), self.dimension
            log_c = log_gamma((nu + D) / 2) - log_gamma(nu / 2) - D * log(nu * tau() / 2) / 2
        return real(log_c)

    @property
    def _widths(self) -> Floats:
        return [row[j] for j, row in enumerate(self.factor)]  # their product is √det S

    @property
    def dimension(self) -> int:
        return len(self.mean)

    def sample(self, rng: Random) -> tuple[float, ...]:
        stretch = sqrt(self.dof / rng.gammavariate(float(self.dof) / 2, 2))
        z = [stretch * rng.normalvariate(0, 1) for _ in self.mean]
        return tuple(mu + dot(row, z) for mu, row in zip(self.mean, self.factor))
