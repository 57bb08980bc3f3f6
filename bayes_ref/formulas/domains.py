"""The values that each of the slides' symbols may take. A subscript makes no difference."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import cast

from ..errors import BayesRefError, SingularCovarianceError
from ..inputs.checks import show
from ..numerics.arithmetic import INFINITY
from ..numerics.matrix import Matrix, Vector, is_positive_definite, is_symmetric

Check = Callable[[object], None]


def domain_of(name: str) -> Check:
    """Return the check for an argument of this name."""
    return _DOMAINS.get(name) or _DOMAINS.get(name.rpartition("_")[0], _finite)


def _each(holds: Callable[[float], bool], what: str) -> Check:
    def check(value: object) -> None:
        if type(value) is Matrix:
            value.remember(check, lambda: check(list(value)))
        elif type(value) is list:
            for part in value:
                check(part)
        else:
            for x in value if type(value) is Vector else [cast(float, value)]:
                if not holds(x):
                    raise BayesRefError(f"{show(x)} is not allowed; give {what}")

    return check


_finite = _each(lambda x: -INFINITY < x < INFINITY, "finite numbers")
_positive = _each(lambda x: 0 < x < INFINITY, "a finite number above 0")
_not_negative = _each(lambda x: 0 <= x < INFINITY, "finite numbers that are 0 or more")
_probability = _each(lambda x: 0 <= x <= 1, "numbers from 0 to 1")


def _distribution(value: object) -> None:
    _probability(value)
    mass = sum(map(float, cast("Iterable[float]", value)))
    if abs(mass - 1) > 1e-6:
        raise BayesRefError(f"the probabilities add up to {mass:.9g}; divide them by their sum")


def _covariance(value: object) -> None:
    _finite(value)
    Sigma = cast(Matrix, value)
    if is_positive_definite(Sigma):
        return
    if not is_symmetric(Sigma):
        raise BayesRefError("a covariance must be symmetric; check its entries")
    raise SingularCovarianceError(
        "the covariance is singular to the digits in use, or not positive definite; drop a "
        "dependent column, add to the diagonal, or work inside `with precise():`"
    )


_DOMAINS: dict[str, Check] = {
    "Sigma": _covariance,
    "g": _each(lambda x: x < INFINITY, "finite numbers, or −∞ for a class that is ruled out"),
    "p": _each(lambda x: x >= 1, "an order of 1 or more, since less is not a metric"),
    "mass": _each(lambda x: 0 < x < 1, "a number between 0 and 1"),
    **dict.fromkeys(["priors", "posteriors", "pi", "probabilities"], _distribution),
    **dict.fromkeys(["P", "q", "beta", "theta_n", "theta_plus", "theta_minus", "z"], _probability),
    **dict.fromkeys(["sigma2", "h", "V", "N", "M", "D", "J", "m", "information"], _positive),
    **dict.fromkeys(
        ["likelihood", "likelihoods", "gamma", "alpha", "counts", "heads", "k", "r", "epsilon"],
        _not_negative,
    ),
}
