"""The width h of a Gaussian window that makes the rows likeliest, each left out of its estimate.

With d the distance between two rows, and constants dropped, that log-likelihood is

    L(h) = ∑ₖ wₖ ln ∑ⱼ wⱼ exp(−dₖⱼ²/2h²) − N·D·ln h.

Its slope is zero where D·h² is the mean of d² over the pairs, each weighted by its term of the
inner sum. L may have several peaks, so a grid finds the highest, and the secant method then solves
that equation. Each value costs N² terms, so all of this runs in floats.
"""

from __future__ import annotations

import math
from array import array
from collections.abc import Callable
from itertools import repeat
from operator import mul
from typing import NamedTuple

from ..errors import BayesRefError
from ..numerics.arithmetic import FloatRows, Floats

_GRID_STEPS = 12  # in ln h. A peak of L is about as wide as a factor of e in h.
_SETTLED = 1e-6  # a step in ln h, after which the secant method's error is far smaller still
_MOST_STEPS = 60  # which would be enough for bisection alone


class _Others(NamedTuple):
    """What remains for one row: the least d², each other row's d² beyond that, and their weights.

    Weights that are all 1 are None, which halves the time.
    """

    nearest: float
    beyond: Floats
    weights: Floats | None

    def terms(self, h: float) -> list[float]:
        """Return each wⱼ exp(−d²/2h²), over the nearest row's exponential, which may underflow."""
        rate, exp = -1 / (2 * h * h), math.exp
        windows = [exp(rate * square) for square in self.beyond]
        return windows if self.weights is None else list(map(mul, self.weights, windows))


def most_likely_width(rows: FloatRows, weights: Floats) -> float:
    """Return the h of greatest L, for rows and weights that are floats.

    >>> round(most_likely_width([[0.0], [3.0]], [1.0, 1.0]), 9)
    3.0
    """
    rows, weights = zip(*sorted(zip(rows, weights)))  # so that no sum depends on their order
    N, D, heaviest = math.fsum(weights), len(rows[0]), max(weights)
    shares = [w / N for w in weights]
    relative = [w / heaviest for w in weights]
    remaining = [_others(k, rows, weights[k], relative) for k in range(len(rows))]
    nearest = math.fsum(share * others.nearest for share, others in zip(shares, remaining))
    if not nearest:
        raise BayesRefError(
            "every row has a duplicate, so the leave-one-out likelihood grows without limit as "
            "the bandwidth shrinks; use 'scott' or give a number"
        )
    farthest = max(others.nearest + max(others.beyond) for others in remaining)

    def likelihood(log_h: float) -> float:
        """Return L/N, but for a constant."""
        h = math.exp(log_h)
        logs = [math.log(sum(others.terms(h))) for others in remaining]
        return sum(map(mul, shares, logs)) - nearest / (2 * h * h) - D * log_h

    def shortfall(log_h: float) -> float:
        """Return ln(√(mean d²/D) / h), which has the sign of L's slope."""
        mean_square = nearest
        for share, others in zip(shares, remaining):
            terms = others.terms(math.exp(log_h))
            mean_square += share * sum(map(mul, terms, others.beyond)) / sum(terms)
        return math.log(mean_square / D) / 2 - log_h

    # A mean of d² lies between these, and so does every peak.
    least, most = math.log(nearest / D) / 2, math.log(farthest / D) / 2
    step = (most - least) / _GRID_STEPS
    best, highest = least, -math.inf
    for log_h in (least + i * step for i in range(_GRID_STEPS + 1)):
        ceiling = math.log(N / heaviest) - D * log_h  # if every window were 1, here or further on
        if ceiling < highest:
            break
        value = likelihood(log_h)
        if value > highest:
            best, highest = log_h, value
    return math.exp(_falling_root(shortfall, best - step, best, best + step))


def _others(k: int, rows: FloatRows, frequency: float, weights: Floats) -> _Others:
    """Leave out row k: one of its copies if its frequency is above 1, and else all of it."""
    squares = [d * d for d in map(math.dist, repeat(rows[k]), rows)]
    left = list(weights)
    if frequency > 1:
        left[k] *= (frequency - 1) / frequency
    elif len(rows) > 1:
        del left[k], squares[k]
    nearest = min(squares)
    beyond = array("d", [square - nearest for square in squares])
    return _Others(nearest, beyond, None if left.count(1) == len(left) else left)


def _falling_root(f: Callable[[float], float], low: float, x: float, high: float) -> float:
    """Return where f falls through zero, by secants from x, or by halves where those stray."""
    slope, f_x = -1.0, f(x)  # the first step is then the plain iteration of the equation
    for _ in range(_MOST_STEPS):
        low, high = (x, high) if f_x > 0 else (low, x)
        stays_inside = slope < 0 and low <= x - f_x / slope <= high
        following = x - f_x / slope if stays_inside else (low + high) / 2
        if abs(following - x) < _SETTLED:
            return following
        f_following = f(following)
        slope = (f_following - f_x) / (following - x)
        x, f_x = following, f_following
    return x
