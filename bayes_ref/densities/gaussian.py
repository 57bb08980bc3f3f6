"""The multivariate Gaussian density, with any covariance."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from random import Random
from typing import TYPE_CHECKING, ClassVar

from .. import inputs
from ..errors import BayesRefError, SingularCovarianceError
from ..inputs import checks
from ..numerics import linalg
from ..numerics.arithmetic import INFINITY, FloatRows, Floats, dot, norm, real, sqrt
from ..numerics.precision import is_precise, precise
from .base import Density, checked_columns, random_source
from .ellipsoid import Ellipsoid
from .moments import divisor, fitted_factor, mean_and_scatter

if TYPE_CHECKING:
    from ..numerics.matrix import Matrix, Vector

# Rounding the entries of Σ by 1e-16 moves its factor by about the square root of that.
_GIVEN_RESOLUTION = 3e-8
_ASYMMETRY = 1e-6  # of a correlation, which is more than float32 rounds
_FLOAT_NOISE, _PRECISE_NOISE = 1e-15, 1e-60  # correlations that a few roundings can make of 0
_WELL_APART = 0.03  # columns this far from dependent lose only three digits when Σ is factored

Rows = tuple[tuple[float, ...], ...]


@dataclass(frozen=True, init=False, repr=False)
class Gaussian(Density[float]):
    """The density p(x) = exp(−½(x − μ)ᵀΣ⁻¹(x − μ)) / ((2π)^(D/2) √det Σ).

    Σ is held as its lower triangular ``factor`` L, with Σ = LLᵀ. Then the quadratic form is
    ‖z‖² for z = L⁻¹(x − μ), and nothing is inverted. Two are equal if their means and factors are.
    Only L is saved, so a Σ of over 13 digits may load with other last digits. The repr shows L in
    place of Σ where Σ would not rebuild L exactly, as after most fits.

    >>> Gaussian([0, 0], [[2, 0], [0, 2]])
    Gaussian(mean=(0.0, 0.0), covariance=((2.0, 0.0), (0.0, 2.0)))
    >>> round(Gaussian([0, 0], [[2, 0], [0, 2]]).pdf([0, 0]), 7)
    0.0795775
    """

    mean: tuple[float, ...]
    factor: tuple[tuple[float, ...], ...]
    _given: ClassVar[Rows] = ()  # Σ. It is no field, since only the factor is compared and saved.

    def __init__(
        self,
        mean: inputs.Point,
        covariance: inputs.Table | None = None,
        *,
        factor: inputs.Table | None = None,
    ) -> None:
        mu = inputs.vector(mean)
        if covariance is not None and factor is None:
            own, others = inputs.column_names([mean]), inputs.column_names(covariance)
            if own and others and (places := inputs.positions(own, others)) != sorted(places):
                raise BayesRefError(
                    "the mean and the covariance name their columns differently; align them"
                )
            Sigma = _symmetric(covariance, len(mu))
            self.set_fields(mean=mu, factor=factor_of_covariance(Sigma), _given=Sigma)
        elif factor is not None and covariance is None:
            self.set_fields(mean=mu, factor=lower_factor(factor, len(mu)))
        else:
            raise BayesRefError("give a Gaussian its covariance or its factor, and not both")

    def __repr__(self) -> str:
        """Show Σ, unless only the factor has the digits to build this Gaussian again."""
        spread = (
            f"covariance={self._exact_covariance}"
            if self._exact_covariance
            else f"factor={self.factor}"
        )
        return f"{type(self).__name__}(mean={self.mean}, {spread})"

    def log_density(self, x: Floats) -> float:
        return self.gaussian.log_density(x)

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
    def covariance(self) -> Rows:
        """Σ as it was given, or else LLᵀ."""
        return self._exact_covariance or _gram(self.factor)

    @cached_property
    def _exact_covariance(self) -> Rows:
        """A Σ with exactly this factor, if one was given or has few digits, as after loading."""
        if self._given or self.built_precisely:
            return self._given
        with precise(False), suppress(BayesRefError):
            S = _without_noise(_gram(self.factor), _FLOAT_NOISE)
            short = tuple(tuple(float(f"{a:.13g}") for a in row) for row in S)
            if factor_of_covariance(short) == self.factor:
                return short
        return ()

    def mahalanobis(self, x: inputs.Point) -> float:
        """Return d = √((x − μ)ᵀΣ⁻¹(x − μ)).

        >>> Gaussian([0], [[4]]).mahalanobis([6])
        3.0
        """
        self.check_precision()
        return self.gaussian.distance(inputs.vector(x, self.dimension))

    @property
    def dimension(self) -> int:
        return len(self.mean)

    @property
    def parameter_count(self) -> int:
        return self.dimension * (self.dimension + 3) // 2

    def marginal_of(self, columns: Sequence[int]) -> Gaussian:
        mu = [self.mean[j] for j in columns]
        if self._exact_covariance:
            return Gaussian(mu, _block(self._exact_covariance, columns))
        return Gaussian(mu, factor=linalg.gram_factor([self.factor[j] for j in columns]))

    def conditional(self, given: Mapping[int, float]) -> Gaussian:
        """Return the density of the other columns a, given the values of the columns b.

        It is 𝒩(μ_a + Σ_ab Σ_bb⁻¹ (x_b − μ_b), Σ_aa − Σ_ab Σ_bb⁻¹ Σ_ba), which can be read from
        the factor of Σ with b put first.

        >>> Gaussian([1, 2], [[4, 2], [2, 3]]).conditional({0: 3})
        Gaussian(mean=(3.0,), covariance=((2.0,),))
        """
        self.check_precision()
        if not (values := checks.mapping(given, "the given values")):
            return self
        b, x = checked_columns(list(values), self.dimension), inputs.vector(list(values.values()))
        if not (a := [j for j in range(self.dimension) if j not in b]):
            raise BayesRefError("every column is given, so no density is left; leave one out")
        with precise():
            L, n = linalg.cholesky(_block(self.unrounded().covariance, b + a)), len(b)
            z = linalg.solve_lower(L[:n], [real(v) - self.mean[j] for v, j in zip(x, b)])
            mu = [self.mean[j] + dot(row[:n], z) for j, row in zip(a, L[n:])]
            Sigma = _gram([row[n:] for row in L[n:]])
        return rounded_gaussian(mu, Sigma)

    def transformed(self, A: inputs.Table, b: inputs.Point | None = None) -> Gaussian:
        """Return 𝒩(Aμ + b, AΣAᵀ), the density of Ax + b. A's rows must be independent.

        >>> Gaussian([1, 2], [[4, 2], [2, 3]]).transformed([[1, 1]], [10])
        Gaussian(mean=(13.0,), covariance=((11.0,),))
        """
        self.check_precision()
        rows = inputs.matrix(A, self.dimension)
        shift = [0.0] * len(rows) if b is None else inputs.vector(b, len(rows))
        with precise():
            mu = [dot(row, self.mean) + b_i for row, b_i in zip(rows, shift)]
            Sigma = linalg.product(
                linalg.product(rows, self.unrounded().covariance), linalg.transpose(rows)
            )
        try:
            return rounded_gaussian(mu, Sigma)
        except SingularCovarianceError:
            raise SingularCovarianceError(
                "A's rows are dependent, so Ax has no density; drop a row that others determine"
            ) from None

    def principal_axes(self) -> tuple[Vector, Matrix]:
        """Return Σ's eigenvalues, largest first, and a matrix with a unit eigenvector in each row.

        >>> Gaussian([0, 0], [[1, 0], [0, 4]]).principal_axes()
        (Vector([4.0, 1.0]), Matrix([[0.0, 1.0], [1.0, 0.0]]))
        """
        from ..numerics.matrix import Matrix, Vector  # which a fit or a decision need not load

        self.check_precision()
        with precise(self.built_precisely or not _suits_floats(self.factor)):
            variances, axes = linalg.symmetric_eigen(self.unrounded().covariance)
        if not all(0 < real(variance) < INFINITY for variance in variances):
            raise BayesRefError("a variance is beyond the range of floats; rescale the features")
        order = sorted(range(self.dimension), key=variances.__getitem__, reverse=True)
        axes = [axis if max(axis, key=abs) > 0 else [0 - a for a in axis] for axis in axes]
        return Vector(real(variances[i]) for i in order), Matrix(map(real, axes[i]) for i in order)

    def whitening(self) -> Matrix:
        """Return A = L⁻¹, so that AΣAᵀ = I. Unlike Λ^(−1/2)Φᵀ, it keeps its digits in any units.

        >>> Gaussian([0, 0], [[4, 2], [2, 2]]).whitening()
        Matrix([[0.5, 0.0], [-0.5, 1.0]])
        """
        from ..numerics.matrix import Matrix

        self.check_precision()
        identity = linalg.diagonal([1] * self.dimension)
        return Matrix(linalg.solve_lower(self.factor, column) for column in identity).T

    def unrounded(self) -> Gaussian:
        """Return a copy in the current precision, from Σ itself and not its rounded factor."""
        return (
            Gaussian(self.mean, self._exact_covariance)
            if self._exact_covariance
            else self.in_current_precision()
        )

    def sample(self, rng: Random) -> tuple[float, ...]:
        return self.gaussian.draw(random_source(rng))

    def refit(self, rows: FloatRows, weights: Floats, ridge: Floats) -> Gaussian:
        return fit_gaussian(rows, weights, ridge=ridge)


def fit_gaussian(
    rows: FloatRows, weights: Floats, *, ddof: int = 0, ridge: Floats = ()
) -> Gaussian:
    """Fit checked rows, and add each ridgeⱼ² to the diagonal of Σ̂."""
    mu, A = mean_and_scatter(rows, weights, divisor(weights, ddof))
    return Gaussian.from_factor(mu, fitted_factor(A, ridge, mu))


def rounded_gaussian(mean: Floats, Sigma: FloatRows) -> Gaussian:
    """Build from a μ and Σ of 64 digits: by Σ if rounding it loses nothing, and else by L."""
    resolution = 1e-25 if is_precise() else 1e-14  # the second is a fit's limit too
    with precise():
        L = linalg.cholesky(Sigma)
        if linalg.first_dependent_column(L, list(map(norm, L)), resolution) is not None:
            raise SingularCovarianceError("the covariance is singular; add to its diagonal")
        by_covariance = _suits_floats(L)
        S = _without_noise(Sigma, _PRECISE_NOISE)
    mu, rows = list(map(real, mean)), [list(map(real, row)) for row in (S if by_covariance else L)]
    return Gaussian(mu, rows) if by_covariance else Gaussian(mu, factor=rows)


def _suits_floats(L: FloatRows) -> bool:
    """Tell whether LLᵀ is far enough from singular, and from overflow, to stand in for L."""
    sigmas = list(map(norm, L))
    in_range = all(1e-70 < sigma < 1e70 for sigma in sigmas)  # so that σ⁴ is still a float
    return in_range and linalg.first_dependent_column(L, sigmas, _WELL_APART) is None


def _without_noise(S: FloatRows, rounding: float) -> FloatRows:
    """Return Σ with zeros for the correlations that only rounding has made."""
    sigmas = [sqrt(row[j]) for j, row in enumerate(S)]
    return [
        [0.0 if abs(a) < rounding * s * t else a for a, t in zip(row, sigmas)]
        for row, s in zip(S, sigmas)
    ]


def _gram(F: FloatRows) -> Rows:
    return tuple(tuple(dot(a, b) for b in F) for a in F)


def _block(S: FloatRows, columns: Sequence[int]) -> FloatRows:
    return [[S[i][j] for j in columns] for i in columns]


def _symmetric(covariance: inputs.Table, D: int) -> Rows:
    """Return a given Σ, which must be symmetric but for rounding."""
    S = [list(row) for row in _square(covariance, D, "covariance")]
    sigmas = [sqrt(abs(S[j][j])) for j in range(D)]
    for j, i in combinations(range(D), 2):
        if abs(S[i][j] - S[j][i]) > _ASYMMETRY * sigmas[i] * sigmas[j]:
            raise BayesRefError(
                f"the covariance must be symmetric, but [{i}][{j}] is {S[i][j]!r} "
                f"and [{j}][{i}] is {S[j][i]!r}; make them equal"
            )
        S[i][j] = S[j][i] = S[i][j] + (S[j][i] - S[i][j]) / 2
    return tuple(map(tuple, S))


def factor_of_covariance(S: FloatRows) -> Rows:
    """Return the L of a symmetric Σ, which must be positive definite."""
    L, D = linalg.cholesky(S), len(S)
    sigmas = [sqrt(S[j][j]) for j in range(D)]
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


def lower_factor(factor: inputs.Table, D: int) -> Rows:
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
