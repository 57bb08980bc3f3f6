"""How far an answer moves when its inputs move by rounding, and the least tolerance besides."""

from __future__ import annotations

import math
from collections.abc import Callable
from random import Random

from ...errors import BayesRefError
from ...formulas import domains
from ...numerics.arithmetic import INFINITY, Floats, real
from ...numerics.precision import precise
from ..dtypes import DTYPES
from ..problem import Problem
from ..subjects import curves
from ..subjects.record import LABEL, Argument
from ..values import Value, leaves, mapped, numbers, parts, rows
from .answers import REPEATED_FROM, by_formula, by_model, folded, has_model

# Each trial is a seed and a sign. A mirrored trial crosses any edge that the first moves away from.
_TRIALS = (0, 1), (0, -1), (1, 1)
_SMOOTH = 1e-3  # a smaller change from one ulp of float32 is in proportion to the step
_JUMP = 10 * _SMOOTH  # a change that is well beyond any in proportion to the step
# Trials leave these alone: they are whole numbers, must keep their sum, or stand for functions.
_UNMOVED = (
    *(LABEL, domains.BINARY, domains.INDICATOR, domains.FREQUENCY, domains.RESPONSIBILITY),
    *(domains.ORDER, domains.DISTRIBUTION, *curves.SHAPES),
)
# The floor grows in proportion to more columns than this, and with the root of more rows.
_FEW_COLUMNS, _FEW_ROWS = 25, 250
_MOST_16_BIT_GROWTH = 3  # sums of 16-bit numbers are taken to be kept in a wider type


def least_tolerance(problem: Problem) -> float:
    """Return the floor for this size. It covers rounding in the work, and grows with long sums."""
    documents = problem.queries if "count" in problem.kinds else ()
    terms = max([problem.count("columns"), *(math.fsum(filter(None, x)) for x in documents)])
    N = problem.count("rows")
    growth = max(1, terms / _FEW_COLUMNS, math.sqrt(N / _FEW_ROWS))
    if problem.large and N >= REPEATED_FROM:  # equal terms are rounded the same way
        growth = max(growth, N / _FEW_ROWS / 2)
    if problem.subject.limits.log_gammas:
        growth = max(growth, N / _FEW_ROWS)
    if problem.dtype.is_16_bit:
        growth = min(growth, _MOST_16_BIT_GROWTH)
    return max(problem.floor * growth, problem.subject.accuracy)


def scales_of(problem: Problem, answer: Value) -> Floats:
    """Return the size that the error of each number in the answer is measured against."""
    distinct = folded(problem)
    return problem.subject.scales(answer, {**distinct.options, **distinct.inputs})


def offset_ratio(problem: Problem) -> float:
    """Return how many times its spread the farthest real column of X lies from zero.

    A quarter of the column's range stands for its standard deviation.
    """
    columns = (xs for kind, xs in problem.columns_with_kinds() if kind == "gaussian")
    reals = ([x for x in xs if x is not None] for xs in columns)
    return max([0.0, *(4 * abs(xs[0]) / (max(xs) - min(xs)) for xs in reals if len(set(xs)) > 1)])


def sensitivity_of(problem: Problem, answer: Value) -> float:
    """Return the largest scaled change in the answer when each real input moves by about one ulp.

    A model in floats can measure the effect of float32's ulp. If that is small, others are in
    proportion. A large fit is well conditioned, so it is sensitive only as far as it lies from 0.
    """
    dtype, single = problem.dtype, DTYPES["float32"]
    if problem.large and problem.subject.model:
        columns = max(1, math.sqrt(problem.count("columns")) / 4)
        return dtype.epsilon * offset_ratio(folded(problem)) * columns
    if problem.kinds and "gaussian" not in problem.kinds:
        return 0.0
    if has_model(problem):
        with precise(False):
            rough = _change(problem, answer, single.ulp, by_model)
        if rough < _SMOOTH:
            return rough * dtype.epsilon / single.epsilon
    # A decision has no tolerance for the margin to widen, so the margin widens the step instead.
    ulps = dtype.margin if problem.subject.returns == "decision" else 1
    with precise():
        return _change(problem, answer, lambda x: ulps * dtype.ulp(x), by_formula)


@precise()
def jumps(problem: Problem) -> bool:
    """Tell whether the answer changes by a step when the inputs move a little."""
    change = _change(problem, by_formula(problem), DTYPES["float32"].ulp, by_formula)
    return _JUMP < change < INFINITY


def largest_change(answer: Value, moved: Value, sizes: Floats) -> float:
    if None in leaves(moved):
        return INFINITY
    changes = (
        float(abs(after - before) / size) if abs(after - before) < INFINITY else INFINITY
        for before, after, size in zip(numbers(answer), numbers(moved), sizes)
        if size and after != before
    )
    return max(changes, default=0.0)


def _change(
    problem: Problem,
    answer: Value,
    step: Callable[[float], float],
    solve: Callable[[Problem], Value],
) -> float:
    try:
        moved = [solve(_moved(problem, step, Random(seed), sign)) for seed, sign in _TRIALS]
    except (BayesRefError, ArithmeticError):
        return INFINITY
    sizes = scales_of(problem, answer)
    return max(largest_change(answer, own, sizes) for own in moved)


def _moved(problem: Problem, step: Callable[[float], float], rng: Random, sign: int) -> Problem:
    def move(x: float) -> float:
        """Zero is exact, and stays. The steps differ, so that no two cancel."""
        steps = sign * math.copysign(1 + rng.random() / 2, rng.random() - 0.5)
        return x and real(x) + steps * step(x)

    def moved_argument(value: Value, argument: Argument) -> Value:
        axes, domain = argument.axes, argument.domain
        if domain is domains.PROBABILITY:  # it may not pass 1, which is exact too
            return mapped(lambda x: x - abs(move(x) - x) if x < 1 else x, value)
        if domain is domains.REAL and axes[1:] == ("columns",) and varies:
            return [[move(x) if r else x for x, r in zip(row, varies)] for row in rows(value)]
        if domain is not domains.COVARIANCE:
            return mapped(move, value)
        if len(axes) == 3:
            return [moved_argument(S, argument._replace(axes=axes[1:])) for S in parts(value)]
        S = rows(mapped(move, value))  # a covariance stays symmetric
        return [[S[max(i, j)][min(i, j)] for j in range(len(S))] for i in range(len(S))]

    # To a fit, a constant column is a fact about the table, and not a rounding of it.
    columns = problem.columns_with_kinds() if problem.subject.model else ()
    varies = [kind == "gaussian" and len(set(xs)) > 1 for kind, xs in columns]
    return problem.with_inputs(
        **{
            name: moved_argument(problem.inputs[name], own)
            for name, own in problem.subject.arguments.items()
            if not (own.is_integer or own.domain in _UNMOVED)
        }
    )
