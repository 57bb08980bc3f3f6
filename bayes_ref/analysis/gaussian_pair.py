"""The errors between two Gaussians in any dimension, without sampling."""

from __future__ import annotations

import cmath
import math
from collections.abc import Callable

from ..densities.ellipsoid import Ellipsoid
from ..errors import BayesRefError
from ..numerics import linalg
from ..numerics.arithmetic import HUGE, TINY, Floats, minus, real
from ..numerics.calculus import FEW_ROUNDINGS, MANY_ROUNDINGS, ROUNDING, Estimate, integrate, peak
from ..numerics.precision import precise
from ..numerics.special import normal_cdf

_HEADINGS = [cmath.rect(1, math.radians(angle)) for angle in (90, 60, 120)]
_OFF_POLE = 1e-6  # how far the path keeps from the integrand's poles at 0 and 1
_UNDERFLOW = -760  # an integrand with a lower logarithm gives less than the least float
_LEAST_FIRST_STEP = 1e-3  # or the path would crawl away from a β that is near 0
# Each step of the path is longer by this factor, so that 400 of them reach beyond 1e60.
_GROWTH, _MOST_STEPS = 1.5, 400
# Against the width of the integrand's peak: the error allowed in a step, and in the last tail.
_STEP_ERROR, _TAIL_ERROR = 1e-13, 1e-14
_FLOAT_CONDITION = 1e4  # eigenvalues within this ratio keep twelve digits in floats
_SAFETY = 10  # the factor on an error of which only the order of magnitude is known


def shared_covariance_misses(first: Ellipsoid, second: Ellipsoid, t: float) -> list[Estimate]:
    """Return the chances of a wrong answer for C₁ and for C₂, when C₁ needs ln(p₁/p₂) ≥ t.

    They are Φ(−Δ/2 + t/Δ) and Φ(−Δ/2 − t/Δ), for the Mahalanobis distance Δ > 0 of the means.

    >>> first, second = Ellipsoid([0], [1], None), Ellipsoid([20], [1], None)
    >>> f"{shared_covariance_misses(first, second, 0)[0].value:.3e}"
    '7.620e-24'
    """
    with precise():  # once per model, and then the covariance's condition does not matter
        delta = first.distance(list(map(real, second.mean)))
        shift = t / delta
        zs = [-delta / 2 + shift, -delta / 2 - shift]
        misses = list(map(normal_cdf, zs))
    # Σ's factor and t were rounded before they came here.
    z_uncertainty = ROUNDING * float(
        _magnification(first) * (delta + abs(shift)) + bool(shift) / delta
    )
    uncertainties = [math.exp(-float(z * z) / 2) * min(z_uncertainty, 1) for z in zs]
    return [Estimate(real(p), u + math.ulp(p)) for p, u in zip(misses, uncertainties)]


class GaussianPair:
    """Two Gaussians in the coordinates where Σ₁ = I and Σ₂ = diag(λ), with δ = μ₂ − μ₁.

    Their errors are integrals along Re s = β of the Chernoff bound at a complex argument:

        P⋆ = (1/2πi) ∫ C(s) / (s(1 − s)) ds,  with C(s) = P₁^s P₂^(1−s) e^(−k(s)).
    """

    def __init__(self, first: Ellipsoid, second: Ellipsoid) -> None:
        ratios, delta, condition = _diagonalise(first, second)
        self.condition = condition + _magnification(first) + _magnification(second)
        self.ratios, self.delta = list(map(float, ratios)), list(map(float, delta))
        if not TINY < min(self.ratios) <= max(self.ratios) < HUGE:
            raise BayesRefError("the two covariances differ by more than floats can hold")
        self._coordinates = list(zip(self.ratios, map(math.log, self.ratios), self.delta))

    def bayes_error(self, P1: float, P2: float) -> Estimate:
        """Return P⋆."""
        a, b = math.log(P1), math.log(P2)
        return self._invert(lambda s: s * a + (1 - s) * b - cmath.log(s) - cmath.log(1 - s))

    def misses(self, t: float) -> list[Estimate]:
        """Return the chances of a wrong answer for C₁ and C₂, when C₁ needs ln(p₁/p₂) ≥ t."""
        first = self._invert(lambda s: (1 - s) * t - cmath.log(1 - s))
        second = self._invert(lambda s: -s * t - cmath.log(s))
        # Rounding moves the boundary, which changes each miss far more than their sum.
        apart = math.hypot(*self.delta, *(ratio - 1 for ratio in self.ratios))
        moved = math.sqrt(ROUNDING / min(max(apart, ROUNDING), 1))
        return [Estimate(e.value, e.uncertainty + moved * e.value) for e in (first, second)]

    def k(self, s: complex) -> complex:
        """Return the Chernoff exponent k(s), one coordinate at a time."""
        result, both = 0j, s * (1 - s)
        for ratio, log_ratio, d in self._coordinates:
            S = (1 - s) + s * ratio if ratio < 0.5 else 1 + s * (ratio - 1)
            result += (both * d * d / S + cmath.log(S) - s * log_ratio) / 2
        return result

    def _invert(self, log_kernel: Callable[[complex], complex]) -> Estimate:
        """Return (1/2πi) ∫ exp(log_kernel(s) − k(s)) ds up the line Re s = β.

        The two halves mirror each other, so the upper one will do. It starts from the
        integrand's minimum on (0, 1), where nothing cancels. All singularities are real, so
        the path may then lean whichever way turns oscillation into decay.
        """

        def log_f(s: complex) -> complex:
            return log_kernel(s) - self.k(s)

        beta = peak(lambda b: -log_f(b).real, _OFF_POLE, 1 - _OFF_POLE)
        top = log_f(beta).real
        if not top > _UNDERFLOW:
            return Estimate(0.0, math.ulp(0))

        def f(s: complex) -> complex:
            return cmath.exp(log_f(s) - top)

        step = min(max(beta, _LEAST_FIRST_STEP), 1 - beta)
        while abs(f(complex(beta, step))) < 0.5:  # ends: |f| tends to 1 as the step shrinks
            step /= 2
        s, move, width = complex(beta), step * 1j, step
        area = uncertainty = size = 0.0

        def along(start: complex, move: complex) -> Estimate:
            noise = _STEP_ERROR * width + FEW_ROUNDINGS * abs(f(start) * move * start)
            return integrate(lambda u: (f(start + u * move) * move).imag, [0, 1], floor=noise)

        for _ in range(_MOST_STEPS):
            part = along(s, move)
            area += part.value
            uncertainty, size = uncertainty + part.uncertainty, size + abs(part.value)
            s += move
            if (tail := abs(f(s) * s)) < _TAIL_ERROR * width:
                break
            step *= _GROWTH
            ends = [s + step * heading for heading in _HEADINGS]
            move = min(ends, key=lambda end: log_f(end).real) - s
        rounding = MANY_ROUNDINGS * self.condition * (abs(top) + len(self.ratios)) * size
        scale = math.exp(top) / math.pi
        return Estimate(
            max(area, 0) * scale, (uncertainty + _SAFETY * tail + rounding) * scale + math.ulp(0)
        )


def _magnification(gaussian: Ellipsoid) -> float:
    """Return roughly how much solving with Σ's factor magnifies the rounding of its entries."""
    if not gaussian.full:
        return 2  # a subtraction and a division
    return _SAFETY * max(math.hypot(*row) / float(row[j]) for j, row in enumerate(gaussian.full))


def _diagonalise(first: Ellipsoid, second: Ellipsoid) -> tuple[Floats, Floats, float]:
    """Return λ and δ, and the factor by which finding them may have magnified rounding."""
    with precise():
        delta = linalg.solve_lower(first.factor, minus(map(real, second.mean), first.mean))
        if not (first.full or second.full):
            return [(real(b) / a) ** 2 for a, b in zip(first.scales, second.scales)], delta, 1
        columns = [linalg.solve_lower(first.factor, c) for c in linalg.transpose(second.factor)]
        whitened = linalg.product(linalg.transpose(columns), columns)  # L₁⁻¹Σ₂L₁⁻ᵀ
    with precise(False):
        ratios, axes = linalg.symmetric_eigen(whitened)
    if ratios[0] > ratios[-1] / _FLOAT_CONDITION:
        return ratios, linalg.apply(axes, delta), ratios[-1] / ratios[0]
    with precise():  # floats would lose the small eigenvalues; this has 40 digits to spare
        ratios, axes = linalg.symmetric_eigen(whitened)
        return ratios, linalg.apply(axes, delta), max(1, float(ratios[-1] / ratios[0]) * 1e-40)
