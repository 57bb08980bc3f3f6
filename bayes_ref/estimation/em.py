"""Expectation–maximisation, for a mixture of any families that have a weighted fit."""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress
from operator import add, mul, truediv
from typing import NamedTuple

from .. import inputs
from ..densities.base import Row
from ..densities.frozen import abridged
from ..densities.joints import is_possible
from ..densities.mixture import Mixture
from ..errors import (
    BayesRefError,
    CollapsedComponentError,
    ConvergenceWarning,
    ImpossiblePointError,
    SingularCovarianceError,
)
from ..inputs import checks
from ..numerics.arithmetic import FloatRows, Floats, dot, exponentials, log, minus, total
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
    gamma, _ = expect(_rows(X, mixture), mixture)
    return list(map(list, transpose(gamma)))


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
    return refitted(rows, inputs.weights(weights, len(rows)), transpose(gamma), mixture)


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

    With ``tolerance=0`` it takes exactly ``max_iterations`` steps. Otherwise, running out of steps
    issues a ``ConvergenceWarning``. A component that collapses raises ``CollapsedComponentError``.
    """
    rows, ws = inputs.weighted(_rows(X, start), weights)
    fit = iterate(Sample(rows, ws), start, plain_path, max_iterations, tolerance)
    warn_if_cut_short(fit, tolerance)
    return fit


def expect(rows: Sequence[Row], mixture: Mixture) -> tuple[FloatRows, Floats]:
    """Return γₘₙ = πₘ p(xₙ|θₘ) / ∑ⱼ πⱼ p(xₙ|θⱼ) as ``gamma[m][n]``, and each ln p(xₙ).

    It equals ``em_e_step``, but starts from logarithms, since the densities may underflow.
    Each line works on all the rows at once.
    """
    in_full = list(mixture.log_joints.in_full_for_each(rows))
    tops = list(map(max, in_full))
    logs = [minus(own, tops) for own in transpose(in_full)]
    for n in _unresolved(in_full, tops, mixture):
        g = mixture.log_joints(rows[n])
        if not is_possible(g):
            raise ImpossiblePointError(
                f"the mixture's density at {checks.show(list(rows[n]))} is zero or infinite; "
                "start from components that cover every row"
            )
        for own, g_m in zip(logs, g):
            own[n] = g_m - max(g)
    joints = [exponentials(own, 0.0) for own in logs]
    evidence = list(map(sum, zip(*joints)))
    gamma = [list(map(truediv, own, evidence)) for own in joints]
    return gamma, list(map(add, tops, map(log, evidence)))


def _unresolved(in_full: FloatRows, tops: Floats, mixture: Mixture) -> list[int]:
    """Return the rows whose log joints are undefined, or too large to keep their differences."""
    log_joints = mixture.log_joints
    has_nan = math.isnan(sum(chain.from_iterable(in_full)))
    if not has_nan and max(map(abs, tops)) <= log_joints.cancellation:  # as nearly always
        return []
    return [n for n, g in enumerate(in_full) if not log_joints.is_resolved(g)]


def refitted(
    rows: Sequence[Row], weights: Floats, gamma: FloatRows, mixture: Mixture, ridge: Floats = ()
) -> Mixture:
    """Return πₘ = Nₘ/N with Nₘ = ∑ₙ γₘₙ, and each θₘ fitted to the rows weighted by γₘₙ.

    For a Gaussian that fit is μₘ = ∑ₙ γₘₙxₙ/Nₘ and Σₘ = ∑ₙ γₘₙ(xₙ − μₘ)(xₙ − μₘ)ᵀ/Nₘ,
    as in ``em_m_step``. Here each family makes its own fit, so that any family will do.
    """
    N, ridge = total(weights), ridge or [0] * len(rows[0])
    pi, components = [], []
    for m, (family, gamma_m) in enumerate(zip(mixture.parts, gamma)):
        ws = list(map(mul, weights, gamma_m))
        if not any(ws):
            raise _collapse(m, "no row belongs to it")
        try:
            components.append(family.refit(list(compress(rows, ws)), list(filter(None, ws)), ridge))
        except (SingularCovarianceError, ZeroDivisionError) as error:
            raise _collapse(m, "it has lost its spread") from error
        pi.append(total(ws) / N)
    return Mixture(pi, components)


class State(NamedTuple):
    """A ``mixture``, with its E-step's ``gamma`` and the rows' ``log_likelihood``."""

    mixture: Mixture
    gamma: FloatRows
    log_likelihood: float


class Sample(NamedTuple):
    """Checked rows, their weights, and the ridge that each M-step adds."""

    rows: Sequence[Row]
    weights: Floats
    ridge: Floats = ()

    def state_at(self, mixture: Mixture) -> State:
        """Take the E-step."""
        gamma, log_densities = expect(self.rows, mixture)
        return State(mixture, gamma, dot(self.weights, log_densities))

    def step(self, state: State) -> State:
        """Take the M-step from this state's responsibilities, and then the E-step."""
        rows, weights, ridge = self
        return self.state_at(refitted(rows, weights, state.gamma, state.mixture, ridge))


# The states that follow a start without end, each with whether a plain step led to it.
Path = Callable[[Sample, State], Iterator[tuple[State, bool]]]


def plain_path(sample: Sample, state: State) -> Iterator[tuple[State, bool]]:
    """Yield the slides' iteration."""
    while True:
        state = sample.step(state)
        yield state, True


def iterate(
    sample: Sample, start: Mixture, path: Path, max_iterations: int, tolerance: float
) -> MixtureFit:
    """Follow a path until a plain step changes the likelihood too little, or the steps run out."""
    steps = checks.whole(max_iterations, "max_iterations")
    N = total(sample.weights)
    enough = checks.number(tolerance, "tolerance", least=0) * N
    state = sample.state_at(start)
    trace, converged, states = [state.log_likelihood], False, path(sample, state)
    while len(trace) <= steps and not converged:
        state, is_plain = next(states)
        converged = is_plain and abs(state.log_likelihood - trace[-1]) < enough
        trace.append(state.log_likelihood)
    return MixtureFit(state.mixture, tuple(trace), converged, N)


def warn_if_cut_short(fit: MixtureFit, tolerance: float, place: str = "") -> None:
    """Tell the caller of a public function if EM was to converge, and ran out of steps first."""
    if tolerance and not fit.converged:
        steps = len(fit.log_likelihoods) - 1
        problem = f"EM did not converge in {steps} steps; raise max_iterations"
        warnings.warn(place + problem, ConvergenceWarning, stacklevel=3)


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
