"""The likelihood, and the parameter that maximises it alone or with a prior."""

from __future__ import annotations

from collections.abc import Callable

from .. import inputs
from ..densities.base import SupportsLogPdf, as_compatible_densities
from ..errors import BayesRefError
from ..inputs import checks
from ..numerics.arithmetic import INFINITY, total
from ..numerics.calculus import Estimate, maximise

Family = Callable[[float], SupportsLogPdf]


def log_likelihood(
    density: SupportsLogPdf, data: inputs.Table, *, weights: inputs.Weights = None
) -> float:
    """Return LL = ∑ₖ ln p(xₖ).

    For a Gaussian that is −(N/2) ln((2π)^D det Σ) − ½∑ₖ (xₖ − μ)ᵀΣ⁻¹(xₖ − μ).

    Lecture: log-likelihood, gaussian-log-likelihood
    Erratum: E1, E9

    >>> from ..densities.exponential import Exponential
    >>> log_likelihood(Exponential(1), [1, 2, 3])
    -6.0
    """
    (p,) = as_compatible_densities([density])
    rows, ws = inputs.weighted(inputs.read_rows(inputs.table(data), p.read), weights)
    return total(w * p.log_density(x) for x, w in zip(rows, ws))


def ml_estimate(family: Family, data: inputs.Table, *, low: float, high: float) -> Estimate:
    """Return θ̂ = argmax LL(θ) on [low, high], where ``family(θ)`` is a density.

    The search tries 257 evenly spaced values and refines their peaks, so it can miss a second,
    narrower peak. The result may lie at an end of the range.

    Lecture: ml-estimate

    >>> from ..densities.exponential import Exponential
    >>> round(ml_estimate(Exponential, [1, 2, 6], low=0.1, high=10).value, 5)
    3.0
    """
    return LogJoint(family, data, None, low, high).best()


def map_estimate(
    family: Family, data: inputs.Table, prior: SupportsLogPdf, *, low: float, high: float
) -> Estimate:
    """Return θ̂ = argmax [ln p(θ) + ∑ₖ ln p(xₖ|θ)], searched for as in ``ml_estimate``.

    Lecture: map-estimate
    Erratum: E29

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
        family: Family,
        data: inputs.Table,
        prior: SupportsLogPdf | None,
        low: float,
        high: float,
    ) -> None:
        checks.function(family, "family", "θ")
        self.family, self.rows = family, inputs.table(data)
        self.priors = () if prior is None else as_compatible_densities([prior], 1)
        self.low, self.high = map(float, checks.interval(low, high))

    def __call__(self, theta: float) -> float:
        log_prior = total(p.log_pdf(theta) for p in self.priors)
        if log_prior == -INFINITY:  # the family need not exist where the prior is zero
            return log_prior
        try:
            density = self.family(theta)
        except BayesRefError as error:
            if theta in (self.low, self.high):  # nor at an end, such as a variance of 0
                return -INFINITY
            raise BayesRefError(f"at θ = {theta}, {error}; narrow [low, high]") from None
        LL = log_likelihood(density, self.rows)
        return LL if LL == -INFINITY else log_prior + LL

    def best(self) -> Estimate:
        """Return where it is greatest, provided that it is finite there."""
        found = maximise(self, self.low, self.high)
        if not abs(height := self(found.value)) < INFINITY:
            raise BayesRefError(
                f"the log-likelihood is {height} at its best point, {found.value}; choose a range "
                "[low, high] in which the data are possible and the prior is finite"
            )
        return found
