"""From a drawn table to a case, if the table makes a fair one."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial

from ...errors import BayesRefError
from ...formulas.calling import UnmetConditionError, replaced
from ...formulas.operations import argmax, argmin
from ...numerics.precision import within_range
from ..dtypes import DTYPES
from ..problem import Problem
from ..truth import REFUSAL, Truth, WorkedTruth, truth_of
from ..truth.answers import by_formula, rough_answer
from ..truth.expectation import decision_scores
from ..truth.sensitivity import largest_change, least_tolerance, scales_of
from ..truth.ties import with_ties
from ..values import Value, mapped, numbers, parts, without
from .arguments import arguments
from .case import Case
from .draws import DrawnTable, Draws

SINGULAR, OVERFLOW = "truly-singular", "overflow"

# An ordinary posterior is above a thousandth, so that even 1 − p keeps enough of its digits.
# Among the many classes of a large case, it need only be far from underflow.
_MILD, _MILD_IN_ANY_TYPE, _MILD_IN_FLOAT64 = -6.9, -20, -150
_RARE_PRIOR = 0.01  # with a smaller prior, hardly any query would be mild
_ENOUGH = 3  # queries in a small case: each costs an answer in 64 digits
_DRAWS = 12  # of a formula's arguments, to find some that meet its conditions
_WIDE = 100  # from here on a fit is slow, and the queries are made to be mild


class UnfairError(BayesRefError):
    """The inputs have an answer, but sound code that gives another is not wrong."""


def drawn_case(d: Draws, family: str, name: str, table: DrawnTable) -> Case:
    """Return the table's case. What the table leaves open is drawn again until the case is fair."""
    for _ in range(_DRAWS - 1):
        with suppress(UnmetConditionError, UnfairError):
            return case_of(d, (family,), name, table)
        queries = table.queries[1:] + table.queries[:1]
        table = replace(table, queries=queries, exhaustive=not table.exhaustive)
    return case_of(d, (family,), name, table)


def case_of(
    d: Draws, families: tuple[str, ...], name: str, table: DrawnTable, must_be_fair: bool = False
) -> Case:
    """Return the table's case, or raise the reason why it has none."""
    problem = problem_of(d, table)
    if must_be_fair:
        case = Case(families, name, d.hard, problem, fair_truth(problem))
    elif d.hard or table.sensitivity is not None:
        case = Case(families, name, d.hard, problem, truth_of(problem, table.sensitivity))
    else:
        case = ordinary_case(families, name, problem)
    if case.truth is REFUSAL and SINGULAR not in families:
        raise BayesRefError("the data are singular under these options")
    return case if table.batch is None else _in_a_batch(d, case, table.batch)


def problem_of(d: Draws, table: DrawnTable) -> Problem:
    """Return the table as the subject takes it, with queries that suit the case."""
    plan = d.plan
    options = {name: v for name, v in table.options.items() if name not in plan.subject.arguments}
    for name, value in options.items():
        if name not in plan.varied and value != getattr(plan.settings, name):
            why = "is fixed" if name in plan.fixed else "is not a parameter of the candidate"
            raise BayesRefError(f"{name} {why}")
    if "weights" in options:
        options["weights"] = plan.dtype.rounded(options["weights"])
    problem = replace(plan.problem(arguments(d, table), options), large=table.large)
    if table.kept_rows:
        problem = problem.keeping("rows", range(table.kept_rows))
    problem = problem.recoded()
    return _with_fit_queries(d, problem, table) if "queries" in problem.inputs else problem


def ordinary_case(families: tuple[str, ...], name: str, problem: Problem) -> Case:
    """Return a case that the formula passes as it is written, in the candidate's type.

    A large one on which the formula leaves the type's range is kept, as a hard case.
    """
    try:
        return Case(families, name, False, problem, fair_truth(problem))
    except BayesRefError as error:
        if not (problem.large and isinstance(error.__cause__, ArithmeticError)):
            raise
    return Case((OVERFLOW, *families), f"{families[0]}-{name}", True, problem, truth_of(problem))


def fair_truth(problem: Problem) -> Truth:
    """Return the truth, if the formula stays in the type's range and settles no tie by order.

    Where there are queries, choosing mild ones does that job instead. In quadrature or a search,
    a curve's tails underflow harmlessly.
    """
    if "queries" in problem.inputs or problem.subject.accuracy:
        return truth_of(problem)
    dtype = DTYPES["float32"] if problem.dtype.is_16_bit else problem.dtype
    with ExitStack() as conditions:
        conditions.enter_context(within_range(dtype.tiny, dtype.huge))
        if problem.subject.returns == "decision":
            conditions.enter_context(replaced({f: partial(_untied, f) for f in (argmax, argmin)}))
        return truth_of(problem)


def cancels(case: Case) -> bool:
    """Tell whether the formula, as it is written, misses the floor with its type's own digits.

    Only a short formula is tried. The tables for fits and for matrices are drawn to be mild.
    """
    problem, subject, dtype = case.problem, case.problem.subject, case.problem.dtype
    is_short = not (subject.model or subject.accuracy or subject.limits.covariance)
    if not is_short or subject.returns != "numbers" or dtype.is_16_bit:
        return False
    digits = math.ceil(dtype.bits * math.log10(2))
    try:
        with within_range(dtype.tiny, dtype.huge, digits):
            rough = mapped(float, by_formula(problem))
    except (BayesRefError, ArithmeticError):
        return True
    error = largest_change(case.expected, rough, scales_of(problem, case.expected))
    return error > least_tolerance(problem)


def _untied(choose: Callable[[Iterable[float]], int], values: Sequence[float]) -> int:
    best = choose(values)
    if any(math.isclose(values[i], values[best]) for i in without(len(values), best)):
        raise UnfairError("the best two choices are tied")
    return best


def _in_a_batch(d: Draws, case: Case, size: int) -> Case:
    """Repeat the queries at random, which costs no more answers. The last is not answered by 0."""
    assert isinstance(case.truth, WorkedTruth)
    answers = parts(case.expected)
    last = max(range(len(answers)), key=lambda i: numbers(answers[i])[-1])
    order = [*(d.choice(range(len(answers))) for _ in range(size - 1)), last][:size]
    truth = WorkedTruth(case.problem, case.truth.answers, order)
    return replace(case, problem=case.problem.keeping("queries", order), truth=truth)


def _with_fit_queries(d: Draws, problem: Problem, table: DrawnTable) -> Problem:
    """Keep some queries that have an answer and, in an ordinary case, a mild one."""
    # A count or a label shows an error less often than a probability does.
    is_coarse = problem.output == "label" or d.counts_rows
    enough = table.asked or _ENOUGH * (2 if is_coarse or d.hard else 1)
    if d.counts_rows and table.marks:
        telling = _telling_queries(problem, table)
        order = dict.fromkeys([*telling, *range(problem.count("queries"))])
        problem = problem.keeping("queries", list(order)[: len(telling) + enough])
        enough += len(telling)
    pool = problem.queries
    is_unsmoothed = "smoothing" in problem.subject.defaults and not problem.settings.smoothing
    may_tie = d.windows or (d.subject.is_search and d.hard and not problem.large)
    may_lack_answer = may_tie or is_unsmoothed or 0 in _given_priors(problem)
    must_be_mild = problem.subject.is_classifier and not (d.hard or is_coarse)
    if may_lack_answer or (must_be_mild and problem.count("columns") < _WIDE):
        found = zip(pool, parts(with_ties(problem, rough_answer(problem)).answer))
        pool = [x for x, own in found if own is not None and (d.hard or _is_mild(problem, own))]
    if not pool:
        raise UnfairError("no query has a sure answer under these options")
    return problem.with_inputs(queries=pool[:enough])


def _telling_queries(problem: Problem, table: DrawnTable) -> list[int]:
    """Return, for each marked row or column, a query whose answer changes without it."""
    usual, found = _coarse_answers(problem), []
    for axis, places in table.marks.items():
        for place in places:
            kept = without(problem.count(axis), place)
            with suppress(BayesRefError):
                other = _coarse_answers(problem.keeping(axis, kept))
                if axis == "rows" and problem.subject.returns == "rows":
                    other = [[kept[int(n)] for n in numbers(own)] for own in other]
                found += [i for i, own in enumerate(other) if own != usual[i]][:1]
    return found


def _coarse_answers(problem: Problem) -> list[Value]:
    """Return each query's label, or its numbers to a few digits."""
    score = decision_scores(problem)

    def coarse(answer: Value) -> Value:
        if problem.output == "label":
            scores = score(numbers(answer))
            return scores.index(max(scores))
        return [round(x, 2) for x in numbers(answer)]

    return [None if own is None else coarse(own) for own in parts(rough_answer(problem))]


def _given_priors(problem: Problem) -> Sequence[float]:
    priors = problem.settings.priors
    return priors if isinstance(priors, list) else ()


def _is_mild(problem: Problem, answer: Value) -> bool:
    if not problem.subject.is_classifier:
        return -math.inf not in numbers(answer)
    if problem.output == "label" or any(0 < P < _RARE_PRIOR for P in _given_priors(problem)):
        return True
    least = _MILD
    if problem.large and len(parts(answer)) > 2:
        least = _MILD_IN_FLOAT64 if problem.dtype.name == "float64" else _MILD_IN_ANY_TYPE
    return all(log_p >= least or log_p == -math.inf for log_p in numbers(answer))
