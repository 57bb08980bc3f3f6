"""A case from the user's own data."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import cast

from ... import inputs
from ...errors import BayesRefError
from ...inputs import checks
from ...numerics.precision import precise
from ..plan import Plan, plain_lists
from ..problem import Problem
from ..subjects import curves
from ..subjects.record import LABEL, Subject
from ..truth import truth_of
from ..truth.answers import by_formula, by_model, has_model, is_singular
from ..truth.sensitivity import least_tolerance
from ..truth.ties import with_ties
from ..values import Options, Value, leaves, parts
from . import OWN_DATA, check_families
from .case import Case, Suite

_SENSITIVE = 100  # data that need so many times the least tolerance cost any method two digits


@precise(False)
def own_case(plan: Plan, data: Sequence[object], options: Mapping[str, object]) -> Suite:
    """Return one case. It is hard if the data's sensitivity alone is far above the floor."""
    check_families(plan)
    subject = plan.subject
    if len(data) != len(subject.arguments):
        raise BayesRefError(
            f"{subject.name} is compared on ({', '.join(subject.arguments)}), "
            f"but {len(data)} arguments came after the candidate; give each, in that order"
        )
    given, names = _read(subject, data)
    problem = replace(plan.problem(given, _by_column(subject, options, names)), varied=())
    _check_options(problem, options)
    problem, not_run = _answerable(problem)
    truth = truth_of(problem)
    expectation = truth.in_full(problem.output)
    is_sensitive = expectation.relative > _SENSITIVE * least_tolerance(problem)
    hard = is_sensitive or expectation.rule in ("refuse", "sane")
    return Suite([Case((OWN_DATA,), "as-given", hard, problem, truth)], not_run)


def _read(subject: Subject, data: Sequence[object]) -> tuple[Options, inputs.Names]:
    """Return plain lists. Named columns are put into the order in which they first come."""
    names: inputs.Names = None

    def read(name: str, value: object, axes: tuple[str, ...]) -> Value:
        nonlocal names
        domain = subject.arguments[name].domain
        if domain in curves.SHAPES:
            if any(map(callable, leaves(given := plain_lists(value)))):
                raise BayesRefError(f"a case holds only numbers; for {name}, give {domain.wanted}")
            return given
        if axes and subject.arguments[name].domain is LABEL:
            return list(map(checks.label, inputs.labels(value)))
        if axes == ("columns",):
            names = names or inputs.column_names([value])
            return plain_lists(inputs.cells(inputs.by_name(value, names)))
        if len(axes) == 3:
            return [read(name, part, axes[1:]) for part in checks.sequence(value, name)]
        if axes[1:] != ("columns",):
            return plain_lists(value)
        table, own = (
            inputs.named_table(cast(inputs.Table, value), None)
            if name == "X"
            else ([], inputs.column_names(value))
        )
        names = names or own
        found = table or inputs.raw_rows(value, names)
        if not found:
            raise BayesRefError(f"there are no rows in {name}; give at least one")
        if axes[0] == "columns" and own and names:  # a covariance's rows are in its columns' order
            found = [found[own.index(column)] for column in names]
        return [list(map(_cell, inputs.cells(inputs.by_name(row, names)))) for row in found]

    given = zip(subject.arguments.items(), data)
    return {name: read(name, value, argument.axes) for (name, argument), value in given}, names


def _cell(x: object) -> Value:
    return None if checks.is_missing(checks.plain(x)) else plain_lists(x)


def _by_column(subject: Subject, options: Mapping[str, object], names: inputs.Names) -> Options:
    return {
        name: plain_lists(inputs.by_name(value, names))
        for name, value in options.items()
        if subject.argument(name).axes == ("columns",) and hasattr(value, "items")
    }


def _check_options(problem: Problem, given: Mapping[str, object]) -> None:
    """Check what the models are not shown: options by label, and the batches."""
    classes = set(problem.y if problem.subject.learns_classes else ())
    for name in "priors", "loss":
        value = inputs.keyed_rows(given.get(name))
        named = set(checks.mapping(value, name)) if hasattr(value, "items") else classes
        if named != classes or len(parts(problem.options.get(name)) or classes) != len(classes):
            raise BayesRefError(f"{name} must have one entry for each class in y; give each")
    if problem.settings.batches is not None:
        sizes = [
            checks.whole(n, "a batch's size", least=1) for n in leaves(problem.option("batches"))
        ]
        if sum(sizes) != len(problem.X) or sizes != problem.settings.batches:
            raise BayesRefError(f"batches must be a list of sizes that add up to {len(problem.X)}")


def _answerable(problem: Problem) -> tuple[Problem, dict[str, str]]:
    """Let the library check the data as given, then recode them and drop unanswerable queries."""
    if is_singular(problem):
        return problem.recoded(), {}
    weights, y = problem.settings.weights, leaves(problem.inputs.get("y", []))
    if weights and set(y) != {c for c, w in zip(y, weights) if w}:
        raise BayesRefError("a class has only rows of weight 0, and so no column; leave them out")
    if "queries" not in problem.inputs:
        return problem, {}
    if has_model(problem):
        by_model(problem)  # it checks the queries, before they are recoded
    problem = problem.recoded()
    answers = parts(with_ties(problem, by_formula(problem)).answer)
    kept = [i for i, answer in enumerate(answers) if answer is not None]
    if not kept:
        raise BayesRefError(
            "no query has a sure answer; use smoothing, a wider window or nearer queries"
        )
    lacking = {f"{len(answers) - len(kept)} of the queries": "no sure answer"}
    return problem.keeping("queries", kept), lacking if len(kept) < len(answers) else {}
