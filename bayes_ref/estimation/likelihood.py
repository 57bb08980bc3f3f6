"""The likelihood, and the parameter that maximises it alone or with a prior."""

from __future__ import annotations

from collections.abc import Callable

from .. import checks, inputs
from ..densities.base import SupportsLogPdf, alike
from ..errors import BayesRefError
from ..numerics.arithmetic import INFINITY, total
from ..numerics.calculus import Estimate, Function, maximise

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
    (p,) = alike([density])
    rows, ws = inputs.weighted(inputs.read_rows(inputs.table(data), p._read), weights)
    return total(w * p._log_pdf(x) for x, w in zip(rows, ws))


def ml_estimate(family: Family, data: inputs.Table, *, low: float, high: float) -> Estimate:
    """Return θ̂ = argmax LL(θ) on [low, high], where ``family(θ)`` is a density.

    The search tries 257 evenly spaced values and refines the best, so it can miss a second,
    narrower peak. The result may lie at an end of the range.

    Lecture: ml-estimate

    >>> from ..densities.exponential import Exponential
    >>> round(ml_estimate(Exponential, [1, 2, 6], low=0.1, high=10).value, 5)
    3.0
    """
    return best_parameter(log_joint(family, data, None), low, high)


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
    return best_parameter(log_joint(family, data, prior), low, high)


def log_joint(family: Family, data: inputs.Table, prior: SupportsLogPdf | None) -> Function:
    """Return the function θ → ln p(θ) + ∑ₖ ln p(xₖ|θ). The prior enters once."""
    if not callable(family):
        raise BayesRefError("family must be a function from θ to a density, such as Exponential")
    rows = inputs.table(data)
    priors = () if prior is None else alike([prior], 1)

    def at(theta: float) -> float:
        log_prior = total(p.log_pdf(theta) for p in priors)
        if log_prior == -INFINITY:  # the family need not exist where the prior is zero
            return log_prior
        return log_prior + log_likelihood(family(theta), rows)

    return at


def best_parameter(objective: Function, low: float, high: float) -> Estimate:
    """Return where a log-likelihood is greatest, provided that it is finite there."""
    found = maximise(objective, *checks.interval(low, high))
    if not abs(height := objective(found.value)) < INFINITY:
        raise BayesRefError(
            f"the log-likelihood is {height} at its best point, {found.value}; choose a range "
            "[low, high] in which the data are possible and the prior is finite"
        )
    return found
