"""The multivariate Gaussian density, with any covariance."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from random import Random

from .. import inputs
from ..errors import BayesRefError, SingularCovarianceError
from ..numerics import linalg
from ..numerics.arithmetic import FloatRows, Floats, dot, real, sqrt
from ..numerics.precision import precise
from .base import Density, Row, number_rows, numbers, random_source
from .ellipsoid import Ellipsoid
from .moments import (
    divisor,
    fitted_factor,
    mean_and_scatter,
)

# Rounding the entries of Σ by 1e-16 moves its factor by about the square root of that.
_GIVEN_RESOLUTION = 3e-8


@dataclass(frozen=True, init=False)
class Gaussian(Density):
    """The density p(x) = exp(−½(x − μ)ᵀΣ⁻¹(x − μ)) / ((2π)^(D/2) √det Σ).

    Σ is held as its lower triangular ``factor`` L, with Σ = LLᵀ. Then the quadratic form is
    ‖z‖² for z = L⁻¹(x − μ), and nothing is inverted.

    >>> round(Gaussian([0, 0], [[2, 0], [0, 2]]).pdf([0, 0]), 7)
    0.0795775
    """

    mean: tuple[float, ...]
    factor: tuple[tuple[float, ...], ...]

    def __init__(
        self,
        mean: inputs.Point,
        covariance: inputs.Table | None = None,
        *,
        factor: inputs.Table | None = None,
    ) -> None:
        mu = inputs.vector(mean)
        if covariance is not None and factor is None:
            names = [inputs.column_names(table) for table in ([mean], covariance)]
            if all(names) and names[0] != names[1]:
                raise BayesRefError(
                    "the mean and the covariance name their columns differently; align them"
                )
            self.set_fields(mean=mu, factor=factor_of_covariance(covariance, len(mu)))
        elif factor is not None and covariance is None:
            self.set_fields(mean=mu, factor=lower_factor(factor, len(mu)))
        else:
            raise BayesRefError("give a Gaussian its covariance or its factor, and not both")

    def log_density(self, x: Row) -> float:
        return self.gaussian.log_density(numbers(x))

    @cached_property
    def gaussian(self) -> Ellipsoid:
        return Ellipsoid.from_factor(self.mean, self.factor)

    @classmethod
    def from_factor(cls, mean: inputs.Point, factor: inputs.Table) -> Gaussian:
        """Build from a triangular factor: a lower L with Σ = LLᵀ, or an upper R with Σ = RᵀR.

        >>> Gaussian.from_factor([0, 0], [[2, 0], [1, 3]]).covariance
        ((4.0, 2.0), (2.0, 10.0))
        """
        return cls(mean, factor=factor)

    @classmethod
    def fit(cls, data: inputs.Table, *, weights: inputs.Weights = None, ddof: int = 0) -> Gaussian:
        """Estimate μ̂ = x̄ and Σ̂ = ∑ₖ (xₖ − μ̂)(xₖ − μ̂)ᵀ / N.

        >>> Gaussian.fit([[1, 2], [-1, -2], [1, 0], [-1, 0]]).covariance
        ((1.0, 1.0), (1.0, 2.0))
        """
        rows, ws = inputs.weighted(inputs.matrix(data), weights)
        return cls.with_parameters_of(fit_gaussian(rows, ws, ddof=ddof))

    @property
    def dimension(self) -> int:
        return len(self.mean)

    @property
    def covariance(self) -> tuple[tuple[float, ...], ...]:
        """Σ = LLᵀ."""
        return tuple(tuple(dot(a, b) for b in self.factor) for a in self.factor)

    def mahalanobis(self, x: inputs.Point) -> float:
        """Return d = √((x − μ)ᵀΣ⁻¹(x − μ)).

        >>> Gaussian([0], [[4]]).mahalanobis([6])
        3.0
        """
        self.check_precision()
        return self.gaussian.distance(numbers(self.read(x)))

    def sample(self, rng: Random) -> tuple[float, ...]:
        rng = random_source(rng)
        z = [rng.normalvariate(0, 1) for _ in self.mean]
        return tuple(mu + dot(row, z) for mu, row in zip(self.mean, self.factor))

    def refit(self, rows: Sequence[Row], weights: Floats, ridge: Floats) -> Gaussian:
        return fit_gaussian(number_rows(rows), weights, ridge=ridge)

    @property
    def parameter_count(self) -> int:
        return self.dimension * (self.dimension + 3) // 2


def fit_gaussian(
    rows: FloatRows, weights: Floats, *, ddof: int = 0, ridge: Floats = ()
) -> Gaussian:
    """Fit checked rows, and add each ridgeⱼ² to the diagonal of Σ̂."""
    mu, A = mean_and_scatter(rows, weights, divisor(weights, ddof))
    return Gaussian.from_factor(mu, fitted_factor(A, ridge, mu))


def with_ridge(L: FloatRows, ridge: Floats) -> FloatRows:
    """Return the factor of LLᵀ + diag(ridge²)."""
    return linalg.sum_of_factors(L, linalg.diagonal(ridge)) if any(ridge) else L


def factor_of_covariance(covariance: inputs.Table, D: int) -> tuple[tuple[float, ...], ...]:
    """Return the L of a given Σ, which must be symmetric and positive definite."""
    S = [list(row) for row in _square(covariance, D, "covariance")]
    sigmas = [sqrt(abs(S[j][j])) for j in range(D)]
    for j, i in combinations(range(D), 2):
        if abs(S[i][j] - S[j][i]) > 1e-6 * sigmas[i] * sigmas[j]:  # more than float32 rounds
            raise BayesRefError(
                f"the covariance must be symmetric, but [{i}][{j}] is {S[i][j]!r} "
                f"and [{j}][{i}] is {S[j][i]!r}; make them equal"
            )
        S[i][j] = S[j][i] = S[i][j] + (S[j][i] - S[i][j]) / 2
    L = linalg.cholesky(S)
    if any(L[j][j] < sigmas[j] / 10 for j in range(D)):  # a pivot has cancelled
        with precise():
            L = linalg.cholesky(S)
        L = [list(map(real, row)) for row in L]
    column = linalg.first_dependent_column(L, sigmas, _GIVEN_RESOLUTION)
    if column is not None:
        raise SingularCovarianceError(
            "the covariance is singular to within its rounding; add to its diagonal, "
            "or give its factor to Gaussian.from_factor",
            column=column,
        )
    return tuple(map(tuple, L))


def lower_factor(factor: inputs.Table, D: int) -> tuple[tuple[float, ...], ...]:
    """Return a triangular factor as the lower one with a positive diagonal, which is unique."""
    L = _square(factor, D, "factor")
    if any(any(row[i + 1 :]) for i, row in enumerate(L)):
        L = linalg.transpose(L)
    if any(any(row[i + 1 :]) for i, row in enumerate(L)):
        raise BayesRefError("the factor must be triangular; or give Gaussian the covariance")
    if not all(L[j][j] for j in range(D)):
        raise SingularCovarianceError("the factor has a zero on its diagonal; add to it")
    signs = [1 if L[j][j] > 0 else -1 for j in range(D)]
    return tuple(tuple(s * a if a else real(0) for s, a in zip(signs, row)) for row in L)


def _square(A: inputs.Table, D: int, name: str) -> list[tuple[float, ...]]:
    try:
        rows = inputs.matrix(A, D)
    except BayesRefError as error:
        error.problem = f"in the {name}, {error.problem}"
        raise
    if len(rows) != D:
        raise BayesRefError(f"the {name} must be {D} by {D} like the mean, not {len(rows)} by {D}")
    return rows
