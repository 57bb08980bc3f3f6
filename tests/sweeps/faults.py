"""Faults that are planted by rule, in every subject where they apply.

A fault takes a case's problem and a right implementation, and returns what faulty code would give.
If that is the right answer, it returns None, which saves the call.
"""

import math
from functools import partial
from itertools import permutations

from bayes_ref import BayesRefError
from bayes_ref.formulas import domains
from bayes_ref.oracle.cases import design
from bayes_ref.oracle.cases.covering import usual_row
from bayes_ref.oracle.run.runner import Outcome
from bayes_ref.oracle.subjects import curves
from bayes_ref.oracle.subjects.record import LABEL
from bayes_ref.oracle.truth.answers import by_formula
from bayes_ref.oracle.values import leaves, like, normalised, parts

TINY = 1e-11
KEPT = {"last entry": lambda n: max(1, n - 1), "tail": lambda n: n - n % 8 or n}
NO_REALS = (LABEL, domains.BINARY, domains.INDICATOR, domains.FREQUENCY, domains.ORDER)
ENDS = {"weights": [0], "priors": [0], "smoothing": [0], "p": [1, math.inf]}
# Ignoring these changes no result: batches never do, and the cells show what is missing.
NO_EFFECT = ("batches", "missing")


def faults_of(plan):
    """Yield the name and the function of each fault."""
    subject = plan.subject
    given = {name: subject.argument(name) for name in [*subject.arguments, *plan.varied]}
    axes = {axis for own in subject.arguments.values() for axis in own.axes if not own.size}
    for part, kept in KEPT.items():
        for axis in sorted(axes - {"members"}):
            if not plan.fixed_size(axis):
                yield f"drops the {part} of the {axis}", partial(dropped, axis, kept)
        for name, own in given.items():
            if name in ("bandwidth", "width", "origin", "kinds") or own.size:
                continue
            for depth, axis in enumerate(own.axes):
                if not plan.fixed_size(axis):
                    yield (
                        f"skips the {part} of {name}'s axis {depth}",
                        partial(skipped, name, depth, kept),
                    )
    for ignored, other in permutations(plan.varied, 2):
        if ignored not in NO_EFFECT and {ignored, other} != {"priors", "prior_smoothing"}:
            yield f"ignores {ignored} beside {other}", partial(deaf, plan, ignored, other)
    reals = [
        name
        for name, own in subject.arguments.items()
        if not (own.is_integer or own.domain in (*NO_REALS, *curves.SHAPES) or subject.column_kind)
    ]
    reals += [name for name in plan.varied if name in ("weights", "priors", "smoothing")]
    if reals and not subject.accuracy:
        yield "flushes tiny inputs", partial(flushed_inputs, reals)
    for name, end in ends_of(plan):
        yield f"is NaN where {name} has {end}", partial(nan_at, name, end)


def ends_of(plan):
    """Yield each end of a domain at which the formula is defined."""
    yield from ((name, end) for name in plan.varied for end in ENDS.get(name, ()))
    problem = design.case_for(plan, usual_row(design.factors_of(plan))).problem
    for name, own in plan.subject.arguments.items():
        if own.domain in (LABEL, domains.COVARIANCE, *curves.SHAPES):
            continue
        below = {0: -1e-9, 1: 1 - 1e-9 if own.domain is domains.ORDER else 1 + 1e-9}
        ends = [end for end in (0, 1) if own.domain.holds(end) and not own.domain.holds(below[end])]
        ends += [1] * (own.is_integer and not own.domain.holds(0))
        for end in ends:
            if is_defined_at(problem, name, own, end):
                yield name, end


def is_defined_at(problem, name, argument, end):
    value = problem.inputs[name]
    entries = leaves(value)
    if argument.domain is domains.DISTRIBUTION:
        entries = [1.0] + [0.0] * len(entries[1:]) if end else normalised([*entries[:-1], 0.0])
    else:
        entries[-1] = end
    try:
        by_formula(problem.with_values({name: like(value, entries)}))
    except BayesRefError:
        return False
    return True


def value_of(problem, name):
    return problem.inputs[name] if name in problem.inputs else problem.options.get(name)


def dropped(axis, kept, problem, right):
    count = problem.count(axis)
    return right(problem.keeping(axis, range(kept(count)))) if kept(count) < count else None


def skipped(name, depth, kept, problem, right):
    """The entries are not read, and the first stands in for them, so that every shape is right."""

    def changed(value, depth):
        if depth:
            return [changed(part, depth - 1) for part in value]
        return [part if i < kept(len(value)) else value[0] for i, part in enumerate(value)]

    value = value_of(problem, name)
    if not parts(value) or (other := changed(value, depth)) == value:
        return None
    if problem.subject.argument(name).domain is domains.DISTRIBUTION:
        other = normalised(other)
    return right(problem.with_values({name: other}))


def deaf(plan, ignored, other, problem, right):
    usual = plan.problem({}, {})
    if any(
        problem.options.get(n, getattr(usual.settings, n)) == getattr(usual.settings, n)
        for n in (ignored, other)
    ):
        return None
    return right(problem.with_options(**{ignored: getattr(usual.settings, ignored)}))


def flushed_inputs(names, problem, right):
    def flushed(value):
        return like(value, (0.0 if x and abs(x) < TINY else x for x in leaves(value)))

    changes = {name: flushed(value_of(problem, name)) for name in names}
    changes = {name: new for name, new in changes.items() if new != value_of(problem, name)}
    return right(problem.with_values(changes)) if changes else None


def nan_at(name, end, problem, right):
    return Outcome(math.nan) if end in leaves(value_of(problem, name)) else None
