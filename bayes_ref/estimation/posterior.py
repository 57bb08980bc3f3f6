"""Bayesian estimation of one parameter of any family, by quadrature."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable

from .. import inputs
from ..densities.base import SupportsLogPdf, as_compatible_densities
from ..errors import BayesRefError
from ..inputs import checks
from ..numerics.calculus import Estimate, bisect, grid, integrate, ladder, peaks
from .likelihood import Family, LogJoint


class ParameterPosterior:
    """The density p(θ|X) = p(X|θ)p(θ) / ∫ p(X|θ′)p(θ′) dθ′, where ``family(θ)`` is a density.

    The prior is cut to [low, high]. Its peaks are found as by ``map_estimate``, and the highest is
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
        self._joint = LogJoint(family, data, prior, low, high)
        self.low, self.high = self._joint.low, self._joint.high
        self._known: dict[float, float] = {}
        modes = peaks(self._log_joint, self.low, self.high)
        self.mode, self._top = modes[0], self._log_joint(modes[0])
        if self._top == -math.inf:
            raise BayesRefError("the data or the prior rule out all of [low, high]; move it")
        self._points = grid(self.low, self.high, 16) + [x for m in modes for x in self._rungs(m)]
        self._points += self._ends_of_support(sorted(self._points))
        self._area = integrate(self._height, self._points)
        if not 0 < self._area.value < math.inf:
            raise BayesRefError("the posterior is too narrow to integrate; tighten [low, high]")
        unseen = self._area.uncertainty + 4 * math.ulp(self.mode)  # between the floats at the peak
        self.uncertainty = unseen / self._area.value + 4 * math.ulp(self._top)

    def __repr__(self) -> str:
        return f"<ParameterPosterior on [{self.low}, {self.high}], with its mode at {self.mode}>"

    def log_pdf(self, theta: inputs.Point) -> float:
        """Return ln p(θ|X)."""
        (value,) = inputs.vector(theta, 1)
        if not self.low <= value <= self.high:
            return -math.inf
        return float(self._joint(value)) - self._top - math.log(self._area.value)

    def pdf(self, theta: float) -> float:
        """Return p(θ|X)."""
        return math.exp(self.log_pdf(theta))

    def expectation(self, f: Callable[[float], float], *, jumps: Iterable[float] = ()) -> Estimate:
        """Return ∫ f(θ)p(θ|X) dθ, such as the posterior mean for f(θ) = θ.

        Name the places where f ``jumps``: quadrature may not see them.
        """

        def term(theta: float) -> float:
            height = self._height(theta)
            return height and height * checks.number(f(theta), f"f({theta})")

        found = integrate(term, [*self._points, *(x for x in jumps if self.low < x < self.high)])
        value = found.value / self._area.value
        return Estimate(value, found.uncertainty / self._area.value + abs(value) * self.uncertainty)

    def predictive(self, x: inputs.Point) -> Estimate:
        """Return p(x|X) = ∫ p(x|θ)p(θ|X) dθ.

        Lecture: predictive-density
        """
        return self.expectation(
            lambda theta: as_compatible_densities([self._joint.family(theta)])[0].pdf(x)
        )

    def _log_joint(self, theta: float) -> float:
        if theta not in self._known:
            value = float(self._joint(theta))
            self._known[theta] = value if value < math.inf else -math.inf  # a point has no mass
        return self._known[theta]

    def _height(self, theta: float) -> float:
        """Return p(X|θ)p(θ), scaled to 1 at the mode so that it cannot underflow."""
        if (excess := self._log_joint(theta) - self._top) > 700:
            raise BayesRefError(f"a higher peak lies near {theta}; tighten [low, high] to it")
        return math.exp(excess)

    def _rungs(self, mode: float) -> list[float]:
        """Return points that crowd about a mode as closely as its peak is narrow."""
        level = self._log_joint(mode) - 1
        edges = [
            bisect(lambda theta: self._log_joint(theta) > level, mode, end)[1]
            for end in (self.low, self.high)
        ]
        return ladder(mode, max(abs(edge - mode) for edge in edges) / 4, self.low, self.high)

    def _ends_of_support(self, points: list[float]) -> list[float]:
        """Return where the density drops to zero, as at the end of a uniform prior."""

        def possible(theta: float) -> bool:
            return self._log_joint(theta) > -math.inf

        pairs = (sorted(pair, key=possible) for pair in zip(points, points[1:]))
        return [bisect(possible, b, a)[0] for a, b in pairs if possible(a) != possible(b)]
