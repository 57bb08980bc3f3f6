"""Rules that choose a window's width. Each scales with its column, so units play no part."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, Union, get_args

from ..errors import BayesRefError, SingularCovarianceError, warn
from ..inputs import checks
from ..numerics.arithmetic import (
    FloatRows,
    Floats,
    distances,
    dot,
    exp,
    log,
    log_sum_exp,
    norm,
    sqrt,
    total,
)
from ..numerics.calculus import peak
from ..numerics.linalg import transpose
from ..numerics.precision import precise
from .moments import REGULARIZE, RESOLUTION, spread

Width = Union[float, Iterable[float]]
BandwidthRule = Literal["scott", "silverman", "leave-one-out"]


def per_column(given: object, D: int, name: str, *, positive: bool = True) -> tuple[float, ...]:
    """Return one number for each column, given one for all or one for each."""
    values = [given] * D if checks.is_number(checks.plain(given)) else checks.sequence(given, name)
    if len(values) != D:
        raise BayesRefError(f"{name} must be one number or {D}, one per column; got {len(values)}")
    return tuple((checks.positive if positive else checks.number)(v, name) for v in values)


def by_rule(rule: str, rows: FloatRows, weights: Floats, ridge: Floats = ()) -> list[float]:
    """Return hⱼ = cσ̂ⱼ, a Gaussian window's standard deviation in each column.

    Scott has c = N^(−1/(D + 4)), and Silverman c = (N(D + 2)/4)^(−1/(D + 4)). Both let h → 0
    while N·h^D → ∞, so the estimate tends to the true density.

    >>> [round(h, 12) for h in by_rule("scott", [[-1.0], [1.0]], [16.0, 16.0])]
    [0.5]
    """
    sigmas = column_spreads(rows, weights, ridge)
    N, D = total(weights), len(sigmas)
    if N < 2 <= len(rows):
        warn(
            f"weights are frequencies, so the bandwidth rule sees these {len(rows)} rows as "
            f"{float(N):.3g}, about one row or less; scale the weights to sum to the number of rows"
        )
    if checks.choice(rule, "a bandwidth rule", get_args(BandwidthRule)) == "leave-one-out":
        standardised = [[float(x / s) for x, s in zip(row, sigmas)] for row in rows]
        with precise(False):
            c = _most_likely_width(standardised, list(map(float, weights)))
    else:
        c = exp(-log(N if rule == "scott" else N * (D + 2) / 4) / (D + 4))
    return [c * sigma for sigma in sigmas]


def column_spreads(rows: FloatRows, weights: Floats, ridge: Floats = ()) -> list[float]:
    """Return each column's standard deviation, with ridgeⱼ² added to its variance."""
    sigmas = []
    for j, column in enumerate(transpose(rows)):
        sigmas.append(norm([spread(column, weights), *ridge[j : j + 1]]))
        if sigmas[j] <= RESOLUTION * abs(column[0]):
            raise SingularCovarianceError(
                f"the column is constant, so no rule can choose its width; give a number, "
                f"{REGULARIZE}",
                column=j,
            )
    return sigmas


def _most_likely_width(rows: FloatRows, weights: Floats) -> float:
    """Return the h that maximises ∑ₖ ln p̂(xₖ), each xₖ left out of its own estimate."""
    others = []  # for each row, (ln weight, squared distance) of the rows that remain
    for k, row in enumerate(rows):
        remaining = [*weights[:k], weights[k] - 1, *weights[k + 1 :]]
        others.append([(log(w), d * d) for w, d in zip(remaining, distances(row, rows)) if w > 0])
    N, D = total(weights), len(rows[0])
    # At a maximum, Dh² is an average of squared distances, which brackets it.
    nearest = [min((square for _, square in pairs), default=0) for pairs in others]
    if not any(nearest):
        raise BayesRefError(
            "every row has a duplicate, so the leave-one-out likelihood grows without limit as "
            "the bandwidth shrinks; use 'scott' or give a number"
        )
    least = sqrt(dot(weights, nearest) / (N * D))
    most = sqrt(max(square for pairs in others for _, square in pairs) / D)

    def likelihood(log_h: float) -> float:
        rate = exp(-2 * log_h) / 2
        sums = [log_sum_exp([w - rate * square for w, square in pairs]) for pairs in others]
        return dot(weights, sums) - N * D * log_h

    # Each value costs N², so the search is short. It still places h to six digits of a grid step.
    return exp(peak(likelihood, log(least), log(most), steps=12, rounds=30))
