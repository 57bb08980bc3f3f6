"""The two accuracy promises, measured against mpmath.

A function under test returns a list of answers, such as one row of log posteriors for each
query. Each answer is held to its own sensitivity, so a hard query cannot excuse an easy one.
Floats among the arguments are the real-valued inputs; integers, text and None are exact.
"""

import math
import sys
from random import Random
from typing import NamedTuple

from mpmath import mp, mpf

import bayes_ref as br
from bayes_ref.numerics.precision import as_decimal

mp.dps = 150
TRIALS = 5


def logarithm(true):
    return [max(1, abs(t)) for t in true]


def relative(true):
    return [max(sys.float_info.min, abs(t)) for t in true]


def normwise(true):
    return [max(relative(true))] * len(true)


class Errors(NamedTuple):
    floats: float
    share: float  # of the 100 × max(sensitivity, 1e-15) that floats are allowed
    ulps: float
    carried: float

    def assert_promised(self):
        assert self.share <= 1 and self.ulps <= 1 and self.carried <= 1e-40, self


def check(ours, true, *args, scale=logarithm, **options):
    """Assert both promises for ``ours(*args, **options)``."""
    measure(ours, true, *args, scale=scale, **options).assert_promised()


def measure(ours, true, *args, scale=logarithm, **options):
    """Return the worst errors. ``scale`` gives, for a true answer, what its errors are over."""
    rng = Random(0)

    def nudge(x):
        return mpf(math.nextafter(x, rng.choice([-math.inf, math.inf])) if x else x)

    def solve(read):
        return answers(true(*convert(args, read), **convert(options, read)))

    in_floats = answers(ours(*args, **options))
    with br.precise():
        in_digits = answers(ours(*args, **options))
    found, moved = [], []
    for i, (truth, got, fine) in enumerate(zip(solve(mpf), in_floats, in_digits, strict=True)):
        sizes = scale(truth)
        error, sensitivity = gap(got, truth, sizes), 0
        if error > 1e-14:  # smaller errors pass whatever the trials show, and those are slow
            moved = moved or [solve(nudge) for _ in range(TRIALS)]
            sensitivity = max(gap(trial[i], truth, sizes) for trial in moved)
            assert sensitivity < 1e-3, "this case would pass with any answer"
        ulps = [max(math.ulp(float(t)), 1e-30 * size) for t, size in zip(truth, sizes)]
        found.append(
            Errors(
                error,
                error / (100 * max(sensitivity, 1e-15)),
                gap(map(float, fine), truth, ulps),
                gap(
                    map(_carried, fine),
                    truth,
                    sizes,
                ),
            )
        )
    return worst(found)


def worst(errors):
    return Errors(*map(max, zip(*errors)))


def gap(got, truth, sizes):
    gaps = [0 if g == t else abs(mpf(g) - t) / s for g, t, s in zip(got, truth, sizes, strict=True)]
    return max(math.inf if mp.isnan(g) else float(g) for g in gaps)


def answers(result):
    return [flat(answer) for answer in result]


def flat(value):
    return [x for part in value for x in flat(part)] if isinstance(value, list | tuple) else [value]


def convert(value, read):
    if isinstance(value, dict):
        return {key: convert(part, read) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [convert(part, read) for part in value]
    return read(value) if isinstance(value, float) and math.isfinite(value) else value


def _carried(x):
    return mpf(str(as_decimal(x)).lower().replace("inity", ""))
