"""Expectation–maximisation, for a mixture of any families that have a weighted fit."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

from .. import inputs
from ..densities.base import Row
from ..densities.frozen import abridged
from ..densities.joints import is_possible
from ..densities.mixture import Mixture
from ..errors import (
    BayesRefError,
    CollapsedComponentError,
    ImpossiblePointError,
    SingularCovarianceError,
)
from ..inputs import checks
from ..numerics.arithmetic import FloatRows, Floats, dot, exponentials, log, total
from ..numerics.linalg import transpose


@dataclass(frozen=True)
class MixtureFit:
    """Where EM ended. ``log_likelihoods`` runs from the start's total to that of ``mixture``.

    ``size`` is the rows' total weight N. ``collapsed_starts`` counts the starts that
    ``estimate_mixture`` had to abandon.
    """

    mixture: Mixture
    log_likelihoods: tuple[float, ...]
    converged: bool
    size: float
    collapsed_starts: int = 0

    __repr__ = abridged

    @property
    def bic(self) -> float:
        """−2·LL + (free parameters)·ln N. Lower is better."""
        self.mixture.check_precision()
        counts = [part.parameter_count for part in self.mixture.parts]
        if not all(counts):
            raise BayesRefError("BIC needs built-in families; count your own parameters instead")
        return -2 * self.log_likelihoods[-1] + (len(counts) - 1 + sum(counts)) * log(self.size)


def e_step(X: inputs.Table, mixture: Mixture) -> list[list[float]]:
    """Return the responsibilities: for each row, the probability of each component.

    >>> from ..densities.bernoulli import Bernoulli
    >>> gamma = e_step([1], Mixture([0.5, 0.5], [Bernoulli(0.75), Bernoulli(0.25)]))
    >>> [round(value, 12) for value in gamma[0]]
    [0.75, 0.25]
    """
    return expect(_rows(X, mixture), mixture)[0]


def m_step(
    X: inputs.Table,
    responsibilities: inputs.Table,
    mixture: Mixture,
    *,
    weights: inputs.Weights = None,
) -> Mixture:
    """Return the mixture that best fits these responsibilities, in the families of ``mixture``.

    With responsibilities of 0 and 1 it is the fit for known memberships.
    """
    rows = _rows(X, mixture)
    gamma = inputs.read_rows(
        inputs.table(responsibilities, len(mixture.weights)),
        lambda row: checks.probabilities(row, "a row's responsibilities"),
    )
    if len(gamma) != len(rows):
        raise BayesRefError(f"got responsibilities for {len(gamma)} of {len(rows)} rows; give all")
    return refitted(rows, inputs.weights(weights, len(rows)), gamma, mixture)


def em_step(X: inputs.Table, mixture: Mixture, *, weights: inputs.Weights = None) -> Mixture:
    """Return the mixture after one E-step and one M-step.

    >>> from ..densities.binomial import Binomial
    >>> coins = em_step([3, 2, 3, 2], Mixture([0.3, 0.7], [Binomial(4, 0.6), Binomial(4, 0.8)]))
    >>> round(coins.weights[0], 6), round(coins.components[0].p, 6)
    (0.378241, 0.587766)
    """
    rows, ws = inputs.weighted(_rows(X, mixture), weights)
    return refitted(rows, ws, expect(rows, mixture)[0], mixture)


def em(
    X: inputs.Table,
    start: Mixture,
    *,
    weights: inputs.Weights = None,
    max_iterations: int = 1000,
    tolerance: float = 1e-12,
) -> MixtureFit:
    """Alternate the steps until one changes the mean log-likelihood by less than ``tolerance``.

    With ``tolerance=0`` it takes exactly ``max_iterations`` steps. A component that collapses
    raises ``CollapsedComponentError``; running out of steps leaves ``converged`` false.
    """
    rows, ws = inputs.weighted(_rows(X, start), weights)
    return iterate(rows, ws, start, max_iterations, tolerance)


def expect(rows: Sequence[Row], mixture: Mixture) -> tuple[list[list[float]], list[float]]:
    """Return γₘₙ = πₘ p(xₙ|θₘ) / ∑ⱼ πⱼ p(xₙ|θⱼ) for each row n, and each ln p(xₙ).

    It equals ``em_e_step``, but starts from logarithms, since the densities may underflow.
    """
    gamma, log_densities, log_joints = [], [], mixture.log_joints
    for x, plain in zip(rows, log_joints.in_full_for_each(rows)):
        g, top = plain, max(plain)
        if not log_joints.is_resolved(plain) and not is_possible(g := log_joints(x)):
            raise ImpossiblePointError(
                f"the mixture's density at {checks.show(list(x))} is zero or infinite; "
                "start from components that cover every row"
            )
        joints = exponentials(g, top if g is plain else max(g))
        evidence = total(joints)
        gamma.append([joint / evidence for joint in joints])
        log_densities.append(top + log(evidence))
    return gamma, log_densities


def refitted(
    rows: Sequence[Row], weights: Floats, gamma: FloatRows, mixture: Mixture, ridge: Floats = ()
) -> Mixture:
    """Return πₘ = Nₘ/N with Nₘ = ∑ₙ γₘₙ, and each θₘ fitted to the rows weighted by γₘₙ.

    For a Gaussian that fit is μₘ = ∑ₙ γₘₙxₙ/Nₘ and Σₘ = ∑ₙ γₘₙ(xₙ − μₘ)(xₙ − μₘ)ᵀ/Nₘ,
    as in ``em_m_step``. Here each family makes its own fit, so that any family will do.
    """
    N, ridge = total(weights), ridge or [0] * len(rows[0])
    pi, components = [], []
    for m, (family, gamma_m) in enumerate(zip(mixture.parts, transpose(gamma))):
        ws = [w * gamma_mn for w, gamma_mn in zip(weights, gamma_m)]
        if not any(ws):
            raise _collapse(m, "no row belongs to it")
        try:
            components.append(family.refit(list(compress(rows, ws)), list(filter(None, ws)), ridge))
        except (SingularCovarianceError, ZeroDivisionError) as error:
            raise _collapse(m, "it has lost its spread") from error
        pi.append(total(ws) / N)
    return Mixture(pi, components)


def iterate(
    rows: Sequence[Row],
    weights: Floats,
    mixture: Mixture,
    max_iterations: int,
    tolerance: float,
    ridge: Floats = (),
) -> MixtureFit:
    """Run EM on checked rows."""
    steps = checks.whole(max_iterations, "max_iterations")
    N = total(weights)
    enough = checks.number(tolerance, "tolerance", least=0) * N
    gamma, log_densities = expect(rows, mixture)
    trace, converged = [dot(weights, log_densities)], False
    while len(trace) <= steps and not converged:
        mixture = refitted(rows, weights, gamma, mixture, ridge)
        gamma, log_densities = expect(rows, mixture)
        trace.append(dot(weights, log_densities))
        converged = abs(trace[-1] - trace[-2]) < enough
    return MixtureFit(mixture, tuple(trace), converged, N)


def _rows(X: inputs.Table, mixture: Mixture) -> list[Row]:
    if not isinstance(mixture, Mixture):
        raise BayesRefError(f"EM needs a Mixture(weights, components), got {checks.show(mixture)}")
    mixture.check_precision()
    return inputs.read_rows(inputs.table(X), mixture.read)


def _collapse(m: int, how: str) -> CollapsedComponentError:
    return CollapsedComponentError(
        f"component {m} collapsed: {how}; use fewer components, another start, "
        "or regularization=1e-6 in estimate_mixture or fit_mixtures"
    )
