"""A problem's right answer. A classifier's is a row of log posteriors for each query.

A query that has no posterior has None for its row.
"""

from __future__ import annotations

from ...errors import BayesRefError, SingularCovarianceError
from ...formulas.fitted.samples import sample
from ...numerics.arithmetic import INFINITY, log
from ...numerics.precision import more_digits, precise
from ..problem import Problem
from ..subjects import curves
from ..values import Value, as_lists, grouped, mapped, numbers, parts

REPEATED_FROM = 4096  # a large case with so many rows has few distinct ones
_AFFORDABLE = 800  # numbers in the inputs times classes: a formula then takes 0.05 s or so


def answer_to(problem: Problem) -> Value:
    """Return the formula's answer, unless the problem is too large for it and has a model."""
    return by_model(problem) if needs_model(problem) else by_formula(problem)


def needs_model(problem: Problem) -> bool:
    work = problem.size * max(1, problem.count("classes"))
    is_too_large = problem.large and work > _AFFORDABLE
    return problem.is_inference or (is_too_large and has_model(problem))


def has_model(problem: Problem) -> bool:
    return problem.subject.model is not None and not problem.settings.has_variance_floor


def rough_answer(problem: Problem) -> Value:
    """Return the answer by the quickest route, to search with. No verdict may rest on it."""
    return (by_model if has_model(problem) else by_formula)(folded(problem))


def by_formula(problem: Problem) -> Value:
    """Return the formula's answer in 64 digits. Quadrature and searches need only floats."""
    subject = problem.subject
    with precise(not subject.accuracy):
        if subject.is_classifier:
            return [row and mapped(log, row) for row in _posteriors(problem)]
        result = _call(problem)
    if any(problem.dtype.huge <= abs(x) < INFINITY for x in numbers(result)):
        raise BayesRefError(f"the result is too large for {problem.dtype.name}; rescale")
    return [result] if subject.returns == "decision" else result


def by_model(problem: Problem) -> Value:
    """Return the answer of the library's model, in floats and without any variance floor."""
    assert problem.subject.model
    options = {name: problem.option(name) for name in problem.subject.defaults}
    with more_digits(0), precise(False):  # the first lifts any limit on a formula's range
        return as_lists(problem.subject.model(*_arguments(problem), **options))


def is_singular(problem: Problem) -> bool:
    """Let the model check the data, if there is one. A variance floor leaves nothing singular."""
    if problem.subject.model:
        try:
            by_model(problem.keeping("queries", []))
        except SingularCovarianceError:
            return not problem.settings.has_variance_floor
    return False


def folded(problem: Problem) -> Problem:
    """Return a long table's repeated rows once each, with their number as a weight."""
    is_long = problem.large and problem.count("rows") >= REPEATED_FROM
    if not is_long or "weights" not in problem.subject.defaults or problem.settings.weights:
        return problem
    keys = zip(map(tuple, problem.X), problem.labels)
    copies = list(grouped(keys, range(len(problem.X))).values())
    distinct = problem.with_options(batches=None).keeping("rows", [own[-1] for own in copies])
    distinct = distinct.with_options(weights=[float(len(own)) for own in copies])
    return _with_absolute_floor(distinct) if problem.settings.relative_variance_floor else distinct


def _with_absolute_floor(distinct: Problem) -> Problem:
    """A relative floor ignores weights, but these weights stand for rows."""
    with precise():
        settings = distinct.settings
        largest = max(sample(distinct.X, weights=settings.weights).variances())
        floor = settings.variance_floor + settings.relative_variance_floor * largest
    return distinct.with_options(variance_floor=floor, relative_variance_floor=0)


def _posteriors(problem: Problem) -> list[Value]:
    try:
        return list(parts(_call(problem)))
    except SingularCovarianceError:
        raise
    except BayesRefError:
        count = problem.count("queries")
        if not count:
            raise  # the fit itself is undefined
        _posteriors(problem.keeping("queries", []))
        if count == 1:
            return [None]
        return [_posteriors(problem.keeping("queries", [i]))[0] for i in range(count)]


def _call(problem: Problem) -> Value:
    subject = problem.subject
    options = {name: problem.option(name) for name in subject.keywords}
    return as_lists(subject.truth(*_arguments(problem), **options))


def _arguments(problem: Problem) -> list[object]:
    arguments = problem.subject.arguments
    given = [curves.as_given(arguments[name], value) for name, value in problem.inputs.items()]
    return [problem.model, *given] if problem.model else given
