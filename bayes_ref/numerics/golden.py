"""Golden-section search for a maximum, in either precision."""

from __future__ import annotations

from collections.abc import Callable, Iterator

_GOLDEN = 0.381966  # the shorter part of a golden section


def golden_sections(
    f: Callable[[float], float], a: float, best: float, b: float
) -> Iterator[tuple[float, float, float]]:
    """Yield (a, best, b), and then ever narrower ones around the greatest f that has been seen.

    The caller decides how narrow is enough. They end only when a step is too short to move.
    """
    top = f(best)
    while True:
        yield a, best, b
        x = best + _GOLDEN * (b - best if b - best > best - a else a - best)
        if x == best:
            return
        height = f(x)
        if height > top:
            a, b = (best, b) if x > best else (a, best)
            best, top = x, height
        else:
            a, b = (a, x) if x > best else (x, b)
