"""What the families for counts share."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeVar

from ..errors import BayesRefError
from ..inputs import checks
from ..numerics.arithmetic import Floats, log, real, total

Counted = TypeVar("Counted")


def tally(
    xs: Iterable[Counted], weights: Iterable[float], values: Iterable[Counted] = ()
) -> dict[Counted, float]:
    """Return the count nⱼ of each of the ``values``, in their order, and of any other x."""
    found: dict[Counted, list[float]] = {value: [] for value in values}
    for x, w in zip(xs, weights):
        found.setdefault(x, []).append(w)
    return {value: total(own) for value, own in found.items()}


def smoothed(counts: Floats, smoothing: float) -> list[float]:
    """Return θⱼ = (nⱼ + α)/(N + αJ) for J counts that sum to N. With α = 0 it is the ML estimate.

    >>> smoothed([3, 1], 0), smoothed([3, 1], 2)
    ([0.75, 0.25], [0.625, 0.375])
    """
    alpha = checks.number(smoothing, "smoothing", least=0)
    denominator = total(counts) + alpha * len(counts)
    if not denominator:
        raise BayesRefError("there is nothing to count; add rows, or use smoothing above 0")
    return [(n + alpha) / denominator for n in counts]


def log_power(theta: float, n: float) -> float:
    """Return ln θⁿ. It is 0 when n = 0, even for θ = 0."""
    return n * log(theta) if n else real(0)


def with_complement(p: float, q: float | None) -> tuple[float, float]:
    """Return p and q = 1 − p. A fit gives q too, since 1 − p loses its digits when p ≈ 1."""
    p = checks.number(p, "p", least=0, most=1)
    return (p, 1 - p) if q is None else (p, checks.probabilities([p, q], "p and q")[1])
