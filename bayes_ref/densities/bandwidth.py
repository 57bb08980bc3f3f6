"""Rules that choose a window's width. Each scales with its column, so units play no part."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, Union, get_args

from ..errors import BayesRefError, SingularCovarianceError
from ..inputs import checks
from ..numerics.arithmetic import FloatRows, Floats, dot, exp, log, norm, total
from ..numerics.linalg import transpose
from .leave_one_out import most_likely_width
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
    N, D = effective_size(weights), len(sigmas)
    if checks.choice(rule, "a bandwidth rule", get_args(BandwidthRule)) == "leave-one-out":
        standardised = [[float(x / s) for x, s in zip(row, sigmas)] for row in rows]
        c = most_likely_width(standardised, list(map(float, weights)))
    else:
        c = exp(-log(N if rule == "scott" else N * (D + 2) / 4) / (D + 4))
    return [c * sigma for sigma in sigmas]


def effective_size(weights: Floats) -> float:
    """Return the N of a rule for a width: the greater of ∑w and Kish's (∑w)²/∑w².

    The first counts frequencies. The second counts weights that only give proportions, as those
    that sum to 1 do.

    >>> effective_size([2.0, 3.0]), effective_size([0.25] * 4)
    (5.0, 4.0)
    """
    heaviest = max(weights)
    relative = [w / heaviest for w in weights]  # whose squares stay in the range of floats
    return max(total(weights), total(relative) * total(relative) / dot(relative, relative))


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
