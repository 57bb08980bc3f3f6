"""What a candidate must return: the truth, and a tolerance that the problem itself sets."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import NamedTuple

from .. import formulas
from ..errors import BayesRefError, SingularCovarianceError
from ..formulas import domains
from ..numerics.arithmetic import INFINITY, Floats, exp, log, log_sum_exp, real
from ..numerics.matrix import Matrix, Vector
from ..numerics.precision import precise
from . import reference, ties
from .dtypes import DTYPES, DType
from .problem import Problem
from .subject import LABEL, Argument
from .values import (
    Leaf,
    Options,
    Value,
    as_lists,
    copied,
    leaves,
    like,
    mapped,
    numbers,
    parts,
    rows,
    to_digits,
)

# Each trial is a seed and a sign. A mirrored trial crosses any edge that the first moves away from.
_TRIALS = (0, 1), (0, -1), (1, 1)
_SMOOTH = 1e-3  # a smaller change from one ulp of float32 is in proportion to the step
_JUMP = 10 * _SMOOTH  # a change that is well beyond any in proportion to the step
# Trials leave these alone: they are whole numbers, or must keep their sum.
_UNMOVED = (
    *(LABEL, domains.BINARY, domains.INDICATOR, domains.FREQUENCY),
    *(domains.ORDER, domains.DISTRIBUTION),
)
# The floor grows in proportion to more columns than this, and with the root of more rows.
FEW_COLUMNS, FEW_ROWS = 25, 250
_MOST_16_BIT_GROWTH = 3  # sums of 16-bit numbers are taken to be kept in a wider type
_ONE_DIGIT = 0.1  # the relative error that leaves one digit right
_FLOAT_TIE = 1e-15  # scores within a few roundings of each other are tied, as a float sees them


class Alternative(NamedTuple):
    """Another right answer to one query."""

    query: int
    expected: Value
    tolerance: Value


@dataclass(frozen=True)
class Expectation:
    """One of four rules.

    "close":  each number is within ``tolerance`` of ``expected``, or of an alternative.
    "one-of": each label or row number is among those ``allowed`` in its place.
    "refuse": the data are singular, and the candidate must raise.
    "sane":   too sensitive to judge, but finite, and probabilities sum to 1.

    ``relative`` is the tolerance before it is multiplied by each number's scale.
    """

    rule: str
    expected: Value = None
    tolerance: Value = None
    alternatives: tuple[Alternative, ...] = ()
    allowed: Value = None
    relative: float = 0.0
    sensitivity: float = field(default=0.0, compare=False)

    def of_queries(self, kept: Sequence[int]) -> Expectation:
        """Return the expectation for these queries, in this order."""
        expected, tolerance, allowed = (
            None if value is None else [parts(value)[i] for i in kept]
            for value in (self.expected, self.tolerance, self.allowed)
        )
        others = [
            other._replace(query=position)
            for other in self.alternatives
            for position, i in enumerate(kept)
            if i == other.query
        ]
        return replace(
            self,
            expected=expected,
            tolerance=tolerance,
            allowed=allowed,
            alternatives=tuple(others),
        )


@dataclass(frozen=True, repr=False)
class Case:
    """One input and its right answer. Give it to ``assert_agrees`` in place of a subject.

    Failing a ``hard`` case makes a candidate fragile, and failing any other makes it wrong.
    """

    family: str
    name: str
    hard: bool
    _problem: Problem
    _expectation: Expectation

    @property
    def problem(self) -> Problem:
        """The inputs in the oracle's own terms, which may change between releases."""
        return self._problem

    @property
    def truth(self) -> Expectation:
        """What the output must be, in the oracle's own terms."""
        return self._expectation

    def copy(self) -> Case:
        """Return a case that shares no list with this one, so that it may be changed."""
        inputs, options = (
            {k: copied(v) for k, v in o.items()} for o in (self.inputs, self.options)
        )
        problem = replace(self.problem, inputs=inputs, options=options)
        truth = replace(
            self.truth, expected=copied(self.expected), tolerance=copied(self.tolerance)
        )
        return replace(self, _problem=problem, _expectation=truth)

    @property
    def subject(self) -> str:
        return self.problem.subject.name

    @property
    def inputs(self) -> Options:
        """The candidate's arguments by name, in order."""
        return self.problem.inputs

    @property
    def options(self) -> Options:
        """The reference's options, where they were fixed or varied."""
        return self.problem.options

    @property
    def expected(self) -> Value:
        """The right output, or None if the right thing is to raise."""
        return self.truth.expected

    @property
    def tolerance(self) -> Value:
        """The absolute tolerance of each expected number, or None if there is no such thing."""
        return self.truth.tolerance

    @property
    def __name__(self) -> str:  # pytest takes it for the test's id
        return f"{self.family}/{self.name}"

    def __repr__(self) -> str:
        return f"<{self.subject} case {self.__name__}>"


class Answers(NamedTuple):
    """Where rows are counted, ``others`` holds each query's right answers, and the sensitivity is
    known without trials. A query with no sure answer has None in ``answer``.
    """

    answer: Value
    others: Sequence[Sequence[Value]] = ()
    sensitivity: float | None = None


def with_ties(problem: Problem, answer: Value) -> Answers:
    """Return the answer, with the others that a tie or an edge makes right as well."""
    if problem.subject.returns == "rows":
        return Answers(answer, (), 0.0)
    if problem.subject.is_search:
        others, sensitivity = ties.votes(problem), 0.0
    elif problem.has_windows:
        others, sensitivity = ties.window_counts(problem)
    else:
        return Answers(answer)
    return Answers(
        [own if found else None for own, found in zip(parts(answer), others)], others, sensitivity
    )


@precise(False)
def rough_answers(problem: Problem) -> Answers:
    """Return the answers by the quickest route that checks the data: the model, if there is one."""
    quick = problem.subject.quick
    if quick and not problem.settings.has_variance_floor:
        return with_ties(problem, as_lists(quick(reference.folded(problem))))
    with precise(not problem.large):
        return with_ties(problem, reference.solve(problem))


@precise(False)
def is_singular(problem: Problem) -> bool:
    """Let the model check the data, if there is one. A variance floor leaves nothing singular."""
    if quick := problem.subject.quick:
        try:
            quick(problem.keeping("queries", []))
        except SingularCovarianceError:
            return not problem.settings.has_variance_floor
    return False


def expect(problem: Problem, exact: bool = False) -> Expectation:
    """Work out the truth and its sensitivity. Every query must have an answer.

    An ``exact`` problem needs no rounding, so it has no sensitivity even on an edge.
    """
    if not problem.large and is_singular(problem):
        return Expectation("refuse")
    with precise(not problem.large):
        try:
            answer, others, sensitivity = with_ties(problem, reference.solve(problem))
        except SingularCovarianceError:
            return Expectation("refuse")
        if sensitivity is None:
            sensitivity = 0.0 if exact else _sensitivity(problem, answer)
        needed = max(least_tolerance(problem), problem.dtype.margin * sensitivity)
        limit = problem.dtype.meaningless
        expectation = within(problem, shortened(min(needed, limit)), answer, others)
    if needed >= limit:
        return merely_sane(expectation)
    return replace(expectation, sensitivity=sensitivity)


def merely_sane(expectation: Expectation) -> Expectation:
    """Return what is still asked where rounding may leave less than one digit right."""
    return Expectation("sane", expectation.expected, relative=max(_ONE_DIGIT, expectation.relative))


def least_tolerance(problem: Problem) -> float:
    """Return the floor for this size. It covers rounding in the work, and grows with long sums."""
    documents = problem.queries if "count" in problem.kinds else ()
    terms = max([problem.count("columns"), *(math.fsum(filter(None, x)) for x in documents)])
    N = problem.count("rows")
    growth = max(1, terms / FEW_COLUMNS, math.sqrt(N / FEW_ROWS))
    if problem.large and N >= reference.REPEATED_FROM:  # equal terms are rounded the same way
        growth = max(growth, N / FEW_ROWS / 2)
    if problem.subject.limits.log_gammas:
        growth = max(growth, N / FEW_ROWS)
    return problem.floor * (min(growth, _MOST_16_BIT_GROWTH) if problem.dtype.is_16_bit else growth)


def offset_ratio(problem: Problem) -> float:
    """Return how many times its spread the farthest real column of X lies from zero.

    A quarter of the column's range stands for its standard deviation.
    """
    columns = (xs for kind, xs in problem.columns_with_kinds() if kind == "gaussian")
    reals = ([x for x in xs if x is not None] for xs in columns)
    return max([0.0, *(4 * abs(xs[0]) / (max(xs) - min(xs)) for xs in reals if len(set(xs)) > 1)])


@precise(False)
def jumps(problem: Problem) -> bool:
    """Tell whether the answer changes by a step when the inputs move a little."""
    change = _change(problem, reference.solve(problem), DTYPES["float32"], reference.solve)
    return _JUMP < change < INFINITY


def _sensitivity(problem: Problem, answer: Value) -> float:
    """Return the largest scaled change in the answer when each real input moves by about one ulp.

    Floats can measure the effect of float32's ulp. If it is small, others are in proportion.
    A large fit is well conditioned, and so is sensitive only as far as it lies from zero.
    """
    if problem.large and problem.subject.quick:
        columns = max(1, math.sqrt(problem.count("columns")) / 4)
        return problem.dtype.epsilon * offset_ratio(problem) * columns
    if problem.kinds and "gaussian" not in problem.kinds:
        return 0.0
    with precise(False):
        rough = _change(problem, answer, DTYPES["float32"], lambda own: rough_answers(own).answer)
    if rough < _SMOOTH:
        return rough * problem.dtype.epsilon / DTYPES["float32"].epsilon
    return _change(problem, answer, problem.dtype, reference.solve)


def _change(
    problem: Problem, answer: Value, step: DType, solve: Callable[[Problem], Value]
) -> float:
    try:
        moved = [solve(_moved(problem, step, Random(seed), sign)) for seed, sign in _TRIALS]
    except (BayesRefError, ArithmeticError):
        return INFINITY
    sizes = problem.subject.scales(problem, answer)
    return max(largest_change(answer, own, sizes) for own in moved)


def largest_change(answer: Value, moved: Value, sizes: Floats) -> float:
    if None in leaves(moved):
        return INFINITY
    changes = (
        float(abs(after - before) / size) if abs(after - before) < INFINITY else INFINITY
        for before, after, size in zip(numbers(answer), numbers(moved), sizes)
        if size and after != before
    )
    return max(changes, default=0.0)


def _moved(problem: Problem, step: DType, rng: Random, sign: int) -> Problem:
    def move(x: float) -> float:
        """Zero is exact, and stays. The steps differ, so that no two cancel."""
        ulps = sign * math.copysign(1 + rng.random() / 2, rng.random() - 0.5)
        return x and real(x) + ulps * step.ulp(x)

    def moved_argument(value: Value, argument: Argument) -> Value:
        axes, domain = argument.axes, argument.domain
        if domain is domains.PROBABILITY:  # it may not pass 1
            return mapped(lambda x: x - abs(move(x) - x), value)
        if domain is domains.REAL and axes[1:] == ("columns",) and varies:
            return [[move(x) if r else x for x, r in zip(row, varies)] for row in rows(value)]
        if domain is not domains.COVARIANCE:
            return mapped(move, value)
        if len(axes) == 3:
            return [moved_argument(S, argument._replace(axes=axes[1:])) for S in parts(value)]
        S = rows(mapped(move, value))  # a covariance stays symmetric
        return [[S[max(i, j)][min(i, j)] for j in range(len(S))] for i in range(len(S))]

    # A constant column is a fact about the table, not a rounding of it.
    varies = [kind == "gaussian" and len(set(xs)) > 1 for kind, xs in problem.columns_with_kinds()]
    return problem.with_inputs(
        **{
            name: moved_argument(problem.inputs[name], own)
            for name, own in problem.subject.arguments.items()
            if not (own.is_integer or own.domain in _UNMOVED)
        }
    )


def within(
    problem: Problem, relative: float, answer: Value, others: Sequence[Sequence[Value]] = ()
) -> Expectation:
    """Turn an answer into what the candidate returns, with a tolerance on each number."""
    if problem.subject.returns == "rows":
        return Expectation(
            "one-of", answer, allowed=ties.allowed_neighbors(problem), relative=relative
        )
    if problem.subject.returns == "decision":
        return Expectation("one-of", answer, allowed=[answer], relative=relative)
    if problem.output == "label":
        return _labels(problem, relative, answer, others or [[row] for row in parts(answer)])
    expected, tolerance = _numbers(problem, relative, answer)
    alternatives = [
        Alternative(i, *_numbers(problem, relative, other))
        for i, found in enumerate(others)
        if len(found) > 1
        for other in found
    ]
    new = [other for other in alternatives if other.expected != parts(expected)[other.query]]
    return Expectation("close", expected, tolerance, tuple(new), relative=relative)


def _numbers(problem: Problem, relative: float, answer: Value) -> tuple[Value, Value]:
    epsilon, tiny = problem.dtype.epsilon, problem.dtype.tiny

    def of_number(value: float, scale: float) -> float:
        if abs(value) == INFINITY:
            return 0.0
        return shortened(relative * scale + 2 * epsilon * abs(value) + tiny * bool(value))

    def of_probability(log_p: float, scale: float) -> float:
        most = min(log_p + relative * scale, max(log_p, 0) + 1)  # a variant's can exceed 1
        return shortened((exp(most) - exp(log_p) if log_p > -INFINITY else 0) + tiny)

    values, sizes = numbers(answer), problem.subject.scales(problem, answer)
    if problem.output == "proba":
        expected = [float(exp(v)) for v in values]
        return like(answer, expected), like(answer, map(of_probability, values, sizes))
    return like(answer, map(float, values)), like(answer, map(of_number, values, sizes))


def _labels(
    problem: Problem, relative: float, answer: Value, others: Sequence[Sequence[Value]]
) -> Expectation:
    score = decision_scores(problem)

    def best(log_posteriors: Value, slack: float) -> list[int]:
        scores = score(numbers(log_posteriors))
        top = max(scores)
        return [
            i for i, v in enumerate(scores) if v == top or v >= top - 2 * slack * max(1, abs(top))
        ]

    def named(decisions: Sequence[int]) -> list[Leaf]:
        return [problem.model.decisions[i] if problem.model else i for i in decisions]

    tied = [sorted({i for row in found for i in best(row, relative)}) for found in others]
    first = named([best(row, _FLOAT_TIE)[0] for row in parts(answer)])
    return Expectation("one-of", first, allowed=list(map(named, tied)), relative=relative)


@precise(False)
def decision_scores(problem: Problem) -> Callable[[Floats], Floats]:
    """Return the function from log posteriors to scores, of which the largest is the decision.

    Under a loss a score is −ln ℓᵢ. Taking its least entry from each row of λ changes no decision,
    and leaves sums of terms that have logarithms even where the posteriors underflow.
    """
    if not (loss := problem.settings.loss):
        return lambda log_posteriors: log_posteriors
    regret = Matrix(Vector(row) - [min(row)] * len(row) for row in loss)

    @precise(False)
    def scores(log_posteriors: Floats) -> Floats:
        logs, equal = list(map(float, log_posteriors)), [1 / len(loss)] * len(loss)
        risks = formulas.pointwise_risks(list(map(exp, logs)), equal, regret) * len(loss)
        return [
            -log(risk)
            if risk > reference.UNDERFLOW
            else -log_sum_exp([log(cost) + log_P for cost, log_P in zip(costs, logs)])
            for risk, costs in zip(risks, regret.T)
        ]

    return scores


def shortened(tolerance: float) -> float:
    """Keep three digits, which is all that a tolerance needs in a report or a vectors file."""
    return to_digits(tolerance, 3)
