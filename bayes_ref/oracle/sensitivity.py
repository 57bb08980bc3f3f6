"""How far the true answer moves when each real input moves by one ulp."""

from __future__ import annotations

from random import Random

from ..errors import BayesRefError
from ..numerics.arithmetic import INFINITY
from .nested import Nested, leaves, mapped
from .problem import Problem
from .reference import scales, solve

TRIALS = 3


def sensitivity(problem: Problem, answer: Nested) -> float:
    """Return the largest scaled change in ``answer`` over the trials. Call it under ``precise``."""
    if "gaussian" not in problem.kinds:
        return 0.0
    values, sizes = list(leaves(answer)), list(leaves(scales(problem, answer)))
    largest = 0.0
    for trial in range(TRIALS):
        try:
            moved = list(leaves(solve(_moved(problem, Random(trial)))))
        except BayesRefError:
            return INFINITY
        if None in moved:
            return INFINITY
        for before, after, size in zip(values, moved, sizes):
            if size and after != before:
                change = abs(after - before)
                largest = max(largest, float(change / size) if change < INFINITY else INFINITY)
    return largest


def _moved(problem: Problem, rng: Random) -> Problem:
    def move(x: Nested) -> Nested:
        return x if x is None else problem.dtype.moved(x, rng.random() < 0.5)

    def symmetric(S: Nested) -> Nested:
        S = mapped(move, S)
        return [[S[max(i, j)][min(i, j)] for j in range(len(S))] for i in range(len(S))]

    # A constant column is a fact about the table, not a rounding of it.
    columns = zip(problem.kinds, zip(*problem.inputs.get("X", ())))
    real = [kind == "gaussian" and len(set(xs)) > 1 for kind, xs in columns]
    changes: dict[str, Nested] = {}
    for name, value in problem.inputs.items():
        if name in ("X", "queries"):
            changes[name] = [[move(x) if r else x for x, r in zip(row, real)] for row in value]
        elif name == "covariances":
            changes[name] = list(map(symmetric, value))
        elif name in ("covariance1", "covariance2"):
            changes[name] = symmetric(value)
        elif name == "beta":
            changes[name] = problem.dtype.moved(value, False)  # it may not pass 1
        elif name not in ("y", "proportions"):
            changes[name] = mapped(move, value)
    return problem.with_inputs(**changes)
