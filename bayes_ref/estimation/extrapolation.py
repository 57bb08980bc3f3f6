"""A quicker path to EM's fixed point: squared extrapolation (Varadhan and Roland's SQUAREM).

Where components overlap, each plain step is nearly the last one again, shrunk by a factor λ just
below 1. Two steps γ₀ → γ₁ → γ₂ show λ. With r = γ₁ − γ₀ and v = (γ₂ − γ₁) − r, the reach
a = ‖r‖/‖v‖ is 1/(1 − λ), and the steps that remain would add up to

    γ = γ₀ + 2a·r + a²·v.

Here γ stands for the responsibilities, and not for the parameters. They have no units, they are
alike for every family, and an M-step makes a valid mixture of any that are not negative. The leap
is kept only if it leads to a mixture at least as likely as the second plain step's, or with a
ridge, not much less likely than plain steps would make it.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from operator import truediv

from ..errors import CollapsedComponentError
from ..numerics.arithmetic import FloatRows, minus, norm
from .em import Sample, State

# A limit on the reach, which starts at 1, keeps the early steps near the plain path while it still
# turns. The limit grows when a leap that met it is kept, and shrinks when one fails.
_GROWTH, _SHRINKAGE = 4, 2
_MOST_REACH = 10**5  # whose square magnifies the responsibilities' rounding to about 1e-6
# A leap overshoots in the directions in which EM is quick, and one more step often mends that.
_STEPS_TO_LAND = 2


def extrapolated_path(sample: Sample, state: State) -> Iterator[tuple[State, bool]]:
    """Yield two plain steps, then a leap if it helps, and so on. Only the steps come with True."""
    limit = 1.0
    while True:
        start = state
        first = sample.step(start)
        yield first, True
        state = sample.step(first)
        yield state, True

        r = list(map(minus, first.gamma, start.gamma))
        v = list(map(minus, map(minus, state.gamma, first.gamma), r))
        speed, bend = norm(chain(*r)), norm(chain(*v))
        reach = limit if speed >= limit * bend else max(1, speed / bend)
        # A ridge may put the fixed point below the path, and then a leap has to descend too.
        fall = max(0, first.log_likelihood - state.log_likelihood) if any(sample.ridge) else 0
        least = state.log_likelihood - 2 * reach * fall
        leap = state._replace(gamma=_extrapolated(start.gamma, r, v, reach))
        landing = _landing(sample, leap, least)
        if landing is None:
            limit = max(1, reach / _SHRINKAGE)
        else:
            limit = min(limit * _GROWTH, _MOST_REACH) if reach == limit else limit
            state = landing
            yield state, False


def _extrapolated(gamma: FloatRows, r: FloatRows, v: FloatRows, a: float) -> FloatRows:
    """Return γ + 2a·r + a²·v, with what is negative cut off, and each row's sum 1 again."""
    twice, square = 2 * a, a * a
    leaps = (
        [g + twice * r_n + square * v_n for g, r_n, v_n in zip(*own)] for own in zip(gamma, r, v)
    )
    kept = [[g if g > 0 else 0 for g in own] for own in leaps]
    sums = list(map(sum, zip(*kept)))
    return [list(map(truediv, own, sums)) for own in kept]


def _landing(sample: Sample, state: State, least: float) -> State | None:
    """Return where plain steps from a leap first reach this log-likelihood, if they soon do."""
    with suppress(CollapsedComponentError):  # the leap's fault, and not the start's
        for _ in range(_STEPS_TO_LAND):
            state = sample.step(state)
            if state.log_likelihood >= least:
                return state
    return None
