"""Bayesian estimation of one parameter of any family, by quadrature."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from .. import inputs
from ..densities.base import SupportsLogPdf
from ..densities.user import as_compatible_densities
from ..errors import BayesRefError
from ..inputs import checks
from ..numerics.arithmetic import LARGEST_LOG, exp
from ..numerics.calculus import (
    GRID_STEPS,
    TOLERANCE,
    Estimate,
    Function,
    grid,
    integral_over,
    onto_pole,
    peaks,
    subdivide,
)
from .likelihood import LogJoint, ParametricFamily

# Each value of the posterior costs a pass over the data, so the integral starts from few points.
_MOST_PEAKS, _FIRST_PANELS = 32, 16
_WORST_UNCERTAINTY = 1 / 4  # an integral that is less certain may well diverge
# The scan of f has this many points, and takes a smaller relative change for rounding.
_SCAN_POINTS, _FLAT = 4096, 1e-9


class ParameterPosterior:
    """The density p(θ|X) = p(X|θ)p(θ) / ∫ p(X|θ′)p(θ′) dθ′, where ``family(θ)`` is a density.

    The prior is cut to [low, high]. Its peaks are found as by ``map_estimate``, and the highest is
    ``mode``. The integrals are in floats; ``uncertainty`` is the denominator's, relatively.
    A posterior without a finite integral is refused.

    >>> from ..densities.bernoulli import Bernoulli
    >>> from ..densities.uniform import Uniform
    >>> coin = ParameterPosterior(Bernoulli, [1, 1, 0], Uniform(0, 1), low=0, high=1)
    >>> round(coin.pdf(0.5), 9), round(coin.predictive(1).value, 9)
    (1.5, 0.6)
    """

    def __init__(
        self,
        family: ParametricFamily,
        data: inputs.Table,
        prior: SupportsLogPdf,
        *,
        low: float,
        high: float,
    ) -> None:
        self._joint = LogJoint(family, data, prior, low, high)
        self.low, self.high = self._joint.low, self._joint.high
        self._known: dict[float, float] = {}
        tried = sorted({*grid(self.low, self.high, GRID_STEPS), *self._joint.candidates()})
        modes = peaks(self._log_joint, tried, _MOST_PEAKS)
        self.mode = modes[0]
        self._top = max(filter(math.isfinite, self._known.values()), default=-math.inf)
        if self._top == -math.inf:
            raise BayesRefError("the data or the prior rule out all of [low, high]; move it")
        finite = (theta for theta, value in self._known.items() if value == self._top)
        self._noise = self._joint.noise(next(finite))
        summits = [onto_pole(self._log_joint, mode) for mode in modes]
        self._panels = subdivide(
            self._height,
            grid(self.low, self.high, _FIRST_PANELS) + summits,
            tolerance=TOLERANCE + self._noise,
        )
        self.landmarks = [self.low, *(panel.high for panel in self._panels)]
        self._area = integral_over(self._panels)
        if not self._area.uncertainty < self._area.value * _WORST_UNCERTAINTY:
            raise BayesRefError(
                "the posterior is too narrow for floats, or has no finite integral; "
                "tighten [low, high], or use a proper prior"
            )
        self.uncertainty = (
            self._area.uncertainty / (self._area.value - self._area.uncertainty) + self._noise
        )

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
        return float(exp(self.log_pdf(theta)))

    def expectation(self, f: Callable[[float], float], *, jumps: Iterable[float] = ()) -> Estimate:
        """Return ∫ f(θ)p(θ|X) dθ, such as the posterior mean for f(θ) = θ.

        Jumps and poles of f are found, unless f leaves its course and returns to it within less
        than a thousandth of the posterior's mass. Name the ends of such a stretch in ``jumps``.
        """
        checks.function(f, "f", "θ")

        @cache
        def value_at(theta: float) -> float:
            found = self._joint.where_defined(lambda t: checks.number(f(t), f"f({t})"), theta)
            return float(found or 0)

        def term(theta: float) -> float:
            height = self._height(theta) / self._area.value
            return height and height * value_at(theta)

        named = [float(checks.number(x, "a jump")) for x in checks.collection(jumps, "jumps")]
        points = [*self.landmarks, *self._turns(value_at)]
        points += [x for x in named if self.low < x < self.high]
        panels = subdivide(term, points, tolerance=TOLERANCE + self._noise)
        value, uncertainty = integral_over(panels)
        size = sum(panel.size for panel in panels)
        if not uncertainty <= size * _WORST_UNCERTAINTY < math.inf:
            raise BayesRefError("f has no mean that floats can find; check it for a pole")
        return Estimate(value, uncertainty + (size + uncertainty) * self.uncertainty)

    def predictive(self, x: inputs.Point) -> Estimate:
        """Return p(x|X) = ∫ p(x|θ)p(θ|X) dθ."""
        return self.expectation(
            lambda theta: as_compatible_densities([self._joint.family(theta)])[0].pdf(x)
        )

    def _log_joint(self, theta: float) -> float:
        if theta not in self._known:
            inside = self.low <= theta <= self.high
            self._known[theta] = float(self._joint(theta)) if inside else -math.inf
        return self._known[theta]

    def _height(self, theta: float) -> float:
        """Return p(X|θ)p(θ), scaled to about 1 at the mode so that it cannot underflow."""
        if LARGEST_LOG < (excess := self._log_joint(theta) - self._top) < math.inf:
            raise BayesRefError(f"a higher peak lies near {theta}; tighten [low, high] to it")
        return math.exp(excess)

    def _turns(self, f: Function) -> Iterator[float]:
        """Yield where f turns, on a scan far finer than the likelihood could afford."""
        for panel in self._panels:
            steps = int(_SCAN_POINTS * panel.size / self._area.value) + 1
            xs = grid(panel.low, panel.high, steps)[1:-1]
            ys = list(map(f, xs))
            for x, a, b, c in zip(xs[1:], ys, ys[1:], ys[2:]):
                if (b - a) * (c - b) <= 0 and abs(b - a) > _FLAT * abs(b):
                    yield x
