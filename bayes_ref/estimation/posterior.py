"""Bayesian estimation of one parameter of any family, by quadrature."""

from __future__ import annotations

import math
from collections.abc import Callable

from .. import checks, inputs
from ..densities.base import SupportsLogPdf, alike
from ..errors import BayesRefError
from ..numerics.calculus import Estimate, bisect, grid, integrate, ladder
from .likelihood import Family, best_parameter, log_joint


class ParameterPosterior:
    """The density p(θ|X) = p(X|θ)p(θ) / ∫ p(X|θ′)p(θ′) dθ′, where ``family(θ)`` is a density.

    The prior is cut to [low, high]. Its peak is found as by ``map_estimate`` and kept as
    ``mode``. The integrals are in floats; ``uncertainty`` is the denominator's, relatively.

    Lecture: parameter-posterior

    >>> from ..densities.bernoulli import Bernoulli
    >>> from ..densities.uniform import Uniform
    >>> coin = ParameterPosterior(Bernoulli, [1, 1, 0], Uniform(0, 1), low=0, high=1)
    >>> round(coin.pdf(0.5), 9), round(coin.predictive(1).value, 9)
    (1.5, 0.6)
    """

    def __init__(
        self, family: Family, data: inputs.Table, prior: SupportsLogPdf, *, low: float, high: float
    ) -> None:
        self.low, self.high = map(float, checks.interval(low, high))
        self._family, self._log_joint = family, log_joint(family, data, prior)
        self._known: dict[float, float] = {}
        self.mode = best_parameter(self._log_joint, low, high).value
        self._top = float(self._log_joint(self.mode))
        self._points = self._break_points()
        self._area = integrate(self._height, self._points)
        if not 0 < self._area.value < math.inf:
            raise BayesRefError("the posterior is too narrow to integrate; tighten [low, high]")
        rounding = 4 * math.ulp(self._top)
        self.uncertainty = self._area.uncertainty / self._area.value + rounding

    def log_pdf(self, theta: inputs.Point) -> float:
        """Return ln p(θ|X)."""
        (value,) = inputs.vector(theta, 1)
        if not self.low <= value <= self.high:
            return -math.inf
        return float(self._log_joint(value)) - self._top - math.log(self._area.value)

    def pdf(self, theta: float) -> float:
        """Return p(θ|X)."""
        return math.exp(self.log_pdf(theta))

    def expectation(self, f: Callable[[float], float]) -> Estimate:
        """Return ∫ f(θ)p(θ|X) dθ, such as the posterior mean for f(θ) = θ."""
        found = integrate(lambda t: (h := self._height(t)) and h * f(t), self._points)
        value = found.value / self._area.value
        return Estimate(value, found.uncertainty / self._area.value + abs(value) * self.uncertainty)

    def predictive(self, x: inputs.Point) -> Estimate:
        """Return p(x|X) = ∫ p(x|θ)p(θ|X) dθ.

        Lecture: predictive-density
        """
        return self.expectation(lambda theta: alike([self._family(theta)])[0].pdf(x))

    def _height(self, theta: float) -> float:
        """Return p(X|θ)p(θ), scaled to 1 at the mode so that it cannot underflow."""
        if theta not in self._known:
            excess = float(self._log_joint(theta)) - self._top
            if excess > 700:
                raise BayesRefError(f"a higher peak lies near {theta}; tighten [low, high] to it")
            self._known[theta] = math.exp(excess)
        return self._known[theta]

    def _break_points(self) -> list[float]:
        """Return points that crowd about the mode as closely as its peak is narrow."""
        edges = [
            bisect(lambda theta: self._height(theta) > 0.5, self.mode, end)[1]
            for end in (self.low, self.high)
        ]
        half_width = max(abs(edge - self.mode) for edge in edges)
        rungs = ladder(self.mode, half_width / 4, self.low, self.high)
        return [*grid(self.low, self.high, 16), *rungs]
