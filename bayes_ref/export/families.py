"""Each built-in density as a call of the template's class for it."""

from __future__ import annotations

from collections.abc import Iterable

from ..densities.base import Density
from ..densities.bernoulli import Bernoulli
from ..densities.binomial import Binomial
from ..densities.categorical import Categorical
from ..densities.conjugate import Beta, Dirichlet
from ..densities.ellipsoid import Ellipsoid
from ..densities.exponential import Exponential
from ..densities.histogram import Histogram
from ..densities.independent import Independent
from ..densities.kernel import KernelDensity
from ..densities.mixture import Mixture
from ..densities.multinomial import Multinomial
from ..densities.neighbor import NeighborDensity
from ..densities.student import StudentT
from ..densities.uniform import Uniform
from ..densities.user import UserDensity
from ..errors import BayesRefError
from ..numerics.arithmetic import FloatRows, log, total
from ..numerics.metrics import log_ball_volume
from .literals import Named

# ln Γ(n) is about n ln n, so up to this n its rounding stays below 1e-8 of a posterior.
_MOST_TRIALS = 10**6


def exported_density(p: Density) -> Named:
    """Return the call that builds this density in a module."""
    if isinstance(p, Independent):
        return _call("Independent", list(map(exported_density, p.features)))
    if isinstance(p, Mixture):
        return _call("Mixture", p.weights, list(map(exported_density, p.parts)))
    if isinstance(p, UserDensity):
        raise own_function(f"density, {type(p.density).__name__}")
    if p.gaussian:
        return _call("Gaussian", p.gaussian.mean, factor_rows(p.gaussian))
    if isinstance(p, StudentT):
        L = factor_rows(Ellipsoid.from_factor(p.mean, p.factor))
        return _call("StudentT", p.log_density(p.mean), p.dof, p.mean, L)
    if isinstance(p, KernelDensity):
        if callable(p.kernel):
            raise own_function("kernel")
        if p.kernel == "box":
            return _call("BoxWindows", p.snap, p.bandwidth, _shares(p.weights), p.rows)
        return _call("GaussianWindows", p.bandwidth, _shares(p.weights), p.rows)
    if isinstance(p, Histogram):
        shares = dict(zip(p.counts, _shares(p.counts.values())))
        return _call("Histogram", p.snap, p.width, p.origin, shares)
    if isinstance(p, NeighborDensity):
        rows, order = p.search.rows, p.search.p
        log_at_radius_1 = log(p.k / len(rows)) - log_ball_volume(1.0, p.dimension, order)
        return _call("NeighborDensity", log_at_radius_1, p.k, order, rows)
    if isinstance(p, Categorical):
        return _call("Categorical", dict(p.probabilities))
    if isinstance(p, Bernoulli):
        return _call("Categorical", {0: p.q, 1: p.p})
    if isinstance(p, Multinomial):
        return _call("Multinomial", p.probabilities)
    if isinstance(p, Exponential):
        return _call("Exponential", p.mean)
    if isinstance(p, Uniform):
        return _call("Uniform", p.low, p.high)
    if isinstance(p, Binomial):
        _check_trials(p, p.trials)
        return _call("Binomial", p.trials, p.p, p.q)
    if isinstance(p, (Beta, Dirichlet)):
        alphas = [p.a, p.b] if isinstance(p, Beta) else list(p.alphas.values())
        _check_trials(p, total(alphas))
        return _call("Beta" if isinstance(p, Beta) else "Dirichlet", alphas)
    raise own_function(f"density, {type(p).__name__}")


def factor_rows(ellipsoid: Ellipsoid) -> FloatRows:
    """Return each row of L up to the diagonal, or the diagonal alone if the rest is zero."""
    if not ellipsoid.full:
        return [(sigma,) for sigma in ellipsoid.scales]
    return [row[: j + 1] if any(row[:j]) else (row[j],) for j, row in enumerate(ellipsoid.full)]


def own_function(what: str) -> BayesRefError:
    """Return the refusal of a model that holds a caller's code."""
    return BayesRefError(
        f"cannot export your own {what}: a module holds only built-in families; "
        "vendor the library instead"
    )


def _call(family: str, *arguments: object) -> Named:
    return Named(family, arguments)


def _shares(weights: Iterable[float]) -> list[float]:
    listed = list(weights)
    N = total(listed)
    return [w / N for w in listed]


def _check_trials(density: Density, count: float) -> None:
    if count > _MOST_TRIALS:
        raise BayesRefError(
            f"cannot export a {type(density).__name__} of over {_MOST_TRIALS:,} trials, as floats "
            "would lose its digits; use a Gaussian, or vendor the library"
        )
