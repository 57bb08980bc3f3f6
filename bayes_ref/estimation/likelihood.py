"""The likelihood, and the parameter that maximises it alone or with a prior."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from .. import inputs
from ..densities.base import Density, Row, SupportsLogPdf
from ..densities.landmarks import landmarks
from ..densities.user import as_compatible_densities
from ..errors import BayesRefError
from ..inputs import checks
from ..numerics.arithmetic import INFINITY, total
from ..numerics.calculus import GRID_STEPS, ROUNDING, Estimate, argmax_with_uncertainty
from ..numerics.precision import is_precise

ParametricFamily = Callable[[float], SupportsLogPdf]
Value = TypeVar("Value")

_NUDGE = 1e-15  # a relative step that passes only a few floats


def log_likelihood(
    density: SupportsLogPdf, data: inputs.Table, *, weights: inputs.Weights = None
) -> float:
    """Return LL = ∑ₖ ln p(xₖ).

    For a Gaussian that is −(N/2) ln((2π)^D det Σ) − ½∑ₖ (xₖ − μ)ᵀΣ⁻¹(xₖ − μ).

    >>> from ..densities.exponential import Exponential
    >>> log_likelihood(Exponential(1), [1, 2, 3])
    -6.0
    """
    (p,) = as_compatible_densities([density])
    rows, ws = inputs.weighted(inputs.read_rows(inputs.table(data), p.read), weights)
    return total(w * p.log_density(x) for x, w in zip(rows, ws))


def ml_estimate(
    family: ParametricFamily, data: inputs.Table, *, low: float, high: float
) -> Estimate:
    """Return θ̂ = argmax LL(θ) on [low, high], where ``family(θ)`` is a density.

    The search tries 257 evenly spaced values and the observations, and refines their peaks, so it
    can miss a narrower peak elsewhere. The result may lie at an end of the range. The uncertainty
    reaches to every θ found that is as likely.

    >>> from ..densities.exponential import Exponential
    >>> round(ml_estimate(Exponential, [1, 2, 6], low=0.1, high=10).value, 5)
    3.0
    """
    return LogJoint(family, data, None, low, high).best()


def map_estimate(
    family: ParametricFamily, data: inputs.Table, prior: SupportsLogPdf, *, low: float, high: float
) -> Estimate:
    """Return θ̂ = argmax [ln p(θ) + ∑ₖ ln p(xₖ|θ)], searched for as in ``ml_estimate``.

    >>> from ..densities.normal import Normal
    >>> found = map_estimate(lambda mu: Normal(mu, 1), [2, 4], Normal(0, 1), low=-9, high=9)
    >>> round(found.value, 5)
    2.0
    """
    return LogJoint(family, data, prior, low, high).best()


class LogJoint:
    """The function θ → ln p(θ) + ∑ₖ ln p(xₖ|θ) on [low, high]. The prior enters once."""

    def __init__(
        self,
        family: ParametricFamily,
        data: inputs.Table,
        prior: SupportsLogPdf | None,
        low: float,
        high: float,
    ) -> None:
        checks.function(family, "family", "θ")
        self.family, self.rows = family, inputs.table(data)
        self.priors = () if prior is None else as_compatible_densities([prior], 1)
        self.low, self.high = map(float, checks.interval(low, high))
        self._last_read: tuple[object, list[Row]] = None, []

    def __call__(self, theta: float) -> float:
        terms = self._terms(theta)
        return -INFINITY if -INFINITY in terms else total(terms)

    def _terms(self, theta: float) -> list[float]:
        """Return ln p(θ) and each ln p(xₖ|θ)."""
        return self.where_defined(self._unguarded_terms, theta) or [-INFINITY]

    def _unguarded_terms(self, theta: float) -> list[float]:
        terms = [p.log_pdf(theta) for p in self.priors]
        if -INFINITY in terms:  # the family need not exist where the prior is zero
            return terms
        try:
            density = self.family(theta)
        except BayesRefError as error:
            raise BayesRefError(f"at θ = {theta}, {error}; narrow [low, high]") from None
        (p,) = as_compatible_densities([density])
        return terms + [p.log_density(x) for x in self._checked_rows(p)]

    def _checked_rows(self, p: Density) -> list[Row]:
        """Return the rows as p reads them, which is nearly always as the last θ's density did."""
        manner = p.column_readers, is_precise()
        if manner != self._last_read[0]:
            self._last_read = manner, inputs.read_rows(self.rows, p.read)
        return self._last_read[1]

    def where_defined(self, f: Callable[[float], Value], theta: float) -> Value | None:
        """Return f(θ), or None if it fails only at an end or at one float, such as a pole."""
        try:
            return f(theta)
        except (ArithmeticError, ValueError) as error:
            width = self.high - self.low
            if min(theta - self.low, self.high - theta) <= _NUDGE * width:
                return None
            for step in (-_NUDGE, _NUDGE):
                with suppress(ArithmeticError, ValueError):
                    f(theta + step * (abs(theta) or width))
                    return None
            if isinstance(error, BayesRefError):
                raise
            raise BayesRefError(f"at θ = {theta}, {error!r}; narrow [low, high]") from error

    def noise(self, theta: float) -> float:
        """Return how far rounding may have moved the value at θ. Its terms may cancel."""
        # Each logarithm is a few roundings off, of its own size or else of its argument's.
        return 4 * ROUNDING * sum(1 + abs(float(term)) for term in self._terms(theta))

    def candidates(self) -> list[float]:
        """Return where narrow peaks tend to be: at observations, and at the prior's landmarks."""
        cells = (
            cell
            for row in self.rows
            for cell in inputs.cells(row)
            if isinstance(cell, (int, float))
        )
        inside = sorted({float(x) for x in cells if self.low < x < self.high})
        inside = inside[:: len(inside) // GRID_STEPS + 1] + inside[-1:]
        return inside + [x for p in self.priors for x in landmarks(p) if self.low < x < self.high]

    def best(self) -> Estimate:
        """Return where it is greatest, provided that it is finite there."""
        found = argmax_with_uncertainty(
            self, self.low, self.high, points=self.candidates(), noise=self.noise
        )
        if not abs(height := self(found.value)) < INFINITY:
            raise BayesRefError(
                f"the log-likelihood is {height} at its best point, {found.value}; choose a range "
                "[low, high] in which the data are possible and the prior is finite"
            )
        return found
