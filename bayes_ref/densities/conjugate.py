"""Beta and Dirichlet priors, from which the smoothing formulas follow."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from random import Random

from .. import inputs
from ..errors import BayesRefError
from ..inputs import AnyLabel, Label, checks
from ..numerics.arithmetic import SUM_TOLERANCE, Floats, dot, log, log1p, real, total
from ..numerics.special import digits_for_log_gammas, log_gamma
from .base import Density, random_source
from .bernoulli import Bernoulli
from .categorical import Categorical, categories_of, category
from .counts import log_power, smoothed, tally
from .frozen import FrozenDict


@dataclass(frozen=True, init=False)
class Beta(Density[float]):
    """The density p(θ) ∝ θ^(a − 1)(1 − θ)^(b − 1) of a Bernoulli's chance of 1.

    >>> Beta(1, 1).update([1, 1, 0]).predictive()  # Laplace's (2 + 1)/(3 + 2)
    Bernoulli(p=0.6)
    """

    a: float
    b: float

    def __init__(self, a: float, b: float) -> None:
        self.set_fields(a=checks.positive(a, "a"), b=checks.positive(b, "b"))

    def log_density(self, x: Floats) -> float:
        (p,) = x
        if not 0 <= p <= 1:
            return log(0)
        with digits_for_log_gammas(self.a + self.b):
            a, b = real(self.a), real(self.b)
            log_q_power = (b - 1) * log1p(-p) if b != 1 else 0
            result = total([self._log_normaliser, log_power(p, a - 1), log_q_power])
        return real(result)

    @cached_property
    def _log_normaliser(self) -> float:
        """ln Γ(a + b) − ln Γ(a) − ln Γ(b), in the digits of ``log_density``'s block."""
        return total([log_gamma(real(self.a) + self.b), -log_gamma(self.a), -log_gamma(self.b)])

    def update(self, data: inputs.Table, *, weights: inputs.Weights = None) -> Beta:
        """Return the posterior: a gains the ones, and b the zeros."""
        self.check_precision()
        xs, ws = inputs.weighted(inputs.column(data, inputs.binary), weights)
        return Beta(self.a + dot(ws, xs), self.b + dot(ws, [1 - x for x in xs]))

    def predictive(self) -> Bernoulli:
        """Return the next observation's distribution, whose p is the mean a/(a + b)."""
        self.check_precision()
        p, q = smoothed([self.a, self.b], 0)
        return Bernoulli(p, q=q)

    def mode(self) -> Bernoulli:
        """Return the distribution at the MAP estimate, (a − 1)/(a + b − 2)."""
        self.check_precision()
        p, q = _mode([self.a, self.b])
        return Bernoulli(p, q=q)

    def sample(self, rng: Random) -> float:
        return random_source(rng).betavariate(float(self.a), float(self.b))


@dataclass(frozen=True, init=False)
class Dirichlet(Density[float]):
    """The density p(θ) ∝ ∏ⱼ θⱼ^(αⱼ − 1) of a Categorical's probabilities, in sorted order.

    Smoothing by α is the posterior mean under Dirichlet(α), and the MAP under Dirichlet(α + 1).

    >>> Dirichlet({"a": 1, "b": 1}).update(["a", "a", "b"]).predictive()
    Categorical(probabilities={'a': 0.6, 'b': 0.4})
    """

    alphas: Mapping[Label, float]

    def __init__(self, alphas: Mapping[AnyLabel, float]) -> None:
        given = checks.mapping(alphas, "alphas")
        if not (values := checks.in_order(map(category, given))):
            raise BayesRefError("a Dirichlet needs at least one category; give an α for each")
        self.set_fields(alphas=FrozenDict((v, checks.positive(given[v], "each α")) for v in values))

    @property
    def dimension(self) -> int:
        return len(self.alphas)

    def log_density(self, x: Floats) -> float:
        alphas = list(self.alphas.values())
        if min(x) < 0 or abs(total(x) - 1) > SUM_TOLERANCE:
            return log(0)
        with digits_for_log_gammas(total(alphas)):
            terms = [log_power(theta, real(a) - 1) - log_gamma(a) for theta, a in zip(x, alphas)]
            result = log_gamma(total(alphas)) + total(terms)
        return real(result)

    def update(self, data: inputs.Table, *, weights: inputs.Weights = None) -> Dirichlet:
        """Return the posterior: each αⱼ gains its value's count nⱼ."""
        self.check_precision()
        xs, ws = inputs.weighted(inputs.column(data, category), weights)
        values = categories_of(xs, list(self.alphas))
        return Dirichlet({v: self.alphas[v] + n for v, n in tally(xs, ws, values).items()})

    def predictive(self) -> Categorical:
        """Return the next observation's distribution, which is the mean αⱼ/∑α."""
        self.check_precision()
        return Categorical(dict(zip(self.alphas, smoothed(list(self.alphas.values()), 0))))

    def mode(self) -> Categorical:
        """Return the distribution at the MAP estimate, (αⱼ − 1)/(∑α − J)."""
        self.check_precision()
        return Categorical(dict(zip(self.alphas, _mode(list(self.alphas.values())))))


def _mode(alphas: Floats) -> list[float]:
    if min(alphas) < 1 or max(alphas) == 1:
        raise BayesRefError(
            "there is a single mode only if no parameter is below 1 and one is above; "
            "use predictive()"
        )
    return smoothed([alpha - 1 for alpha in alphas], 0)
