"""Pairs of cases that differ in one entry, and in their answers.

Code that does not read the entry gives both the same result, and so fails one of them. So does code
that answers the second call from a cache whose key leaves the entry out.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ...errors import BayesRefError
from ...formulas import domains
from ..plan import Plan
from ..problem import Problem
from ..subjects import curves
from ..subjects.record import MANY, Argument
from ..truth import REFUSAL
from ..truth.answers import rough_answer
from ..values import Value, is_flat, leaves, like, mapped, normalised, numbers, parts, rows
from . import design, large
from .case import Case
from .covering import Choice, usual_row
from .draws import Draws
from .making import UnfairError, ordinary_case, problem_of

REPEATS = "repeats"
FAMILIES = {
    REPEATS: "A call that follows another, with one entry of one argument or option changed in "
    "place. Nothing may be kept from one call to the next."
}

_TRIES = 30  # draws, to find a pair whose answers differ
_PROBES = 6  # changes that must each change the answer, to show that it is no count or decision
_ROUND_SIZES = {"rows": 128, "columns": 64, "classes": 32, "decisions": 32}
# A pair takes some twenty answers to find, so where one costs much the pairs are smaller.
_MOST_IF_COSTLY = 19
_SAME_SIZES = {"columns": "3", "classes": "4", "rows": "9", "queries": "5"}
_NO_BEARING = ("batches", "missing", "kinds")  # one entry of these cannot change alone


def repeats(plan: Plan) -> Iterator[Case]:
    """Yield two calls for each argument and each option that varies."""
    factors = design.factors_of(replace(plan, allow=()))
    options = [name for name in plan.varied if name in factors and name not in _NO_BEARING]
    for name in *plan.subject.arguments, *options:
        row = {**usual_row(factors), **_same_sizes(plan)}
        if name in options:
            row[name] = factors[name][1]
        d = design.draws_for(plan, row, name)
        for attempt in range(_TRIES):
            with suppress(BayesRefError):
                table = replace(design.table_for(d, row), exhaustive=attempt % 2 == 1)
                first, other = problem_of(d, table), problem_of(d, design.table_for(d, row))
                second = _with_one_entry_changed(d, first, other, name)
                if _answers_differ(first, second):
                    second = replace(second, earlier={name: _value(first, name)})
                    # The first comes again last, so that new lists also follow those of one shape.
                    yield from reversed(_cases(REPEATS, name, first, second))
                    break


def telling(plan: Plan) -> Iterator[Case]:
    """Yield large pairs for a count or a decision, which most entries do not change.

    Where there are queries, they are chosen to tell instead.
    """
    if plan.subject.has("queries") or plan.subject.accuracy:
        return
    told: set[str] = set()
    for name, argument in plan.subject.arguments.items():
        if argument.domain in (domains.COVARIANCE, domains.SQUARE):
            continue
        for axis in argument.axes:
            if axis in _ROUND_SIZES and not plan.fixed_size(axis) and _is_coarse(plan, name, axis):
                yield from _telling_on(plan, name, axis, only_last=axis in told)
                told.add(axis)


def _telling_on(plan: Plan, name: str, axis: str, *, only_last: bool) -> Iterator[Case]:
    """Yield pairs at the first place, one between and the last, and at the last of a round size."""
    d = Draws(plan, f"telling {name} {axis}", hard=False)
    most = {"rows": MANY, "columns": large.columns_in_range(d)}.get(axis, d.limits.classes)
    is_costly = d.limits.covariance or any(map(d.subject.takes, (domains.LOSS, curves.WINDOW)))
    most = min(most, _MOST_IF_COSTLY) if is_costly else most
    many = "many-classes" if axis == "decisions" else f"many-{axis}"
    power_of_two = min(_ROUND_SIZES[axis], 2 ** (most.bit_length() - 1))
    wanted = {many: d.places(most), "round-sizes": [power_of_two - 1]}
    for family, places in {many: [most - 1]}.items() if only_last else wanted.items():
        size = places[-1] + 1
        if family in plan.allow:
            continue
        for pair in _pairs_along(d, name, axis, size):
            with suppress(BayesRefError):
                yield from [
                    case
                    for place in places
                    for case in _cases(family, f"{name}-{axis}-{place}", *_moved(pair, axis, place))
                ]
                break


def _is_coarse(plan: Plan, name: str, axis: str) -> bool:
    """Tell whether changing one entry of a small input may leave the answer as it is."""
    d, changed = Draws(plan, f"probe {name} {axis}", hard=False), 0
    for _ in range(_TRIES):
        with suppress(BayesRefError):
            first, other = _drawn(d, axis, 5), _drawn(d, axis, 5)
            second = _blended(first, other, name, axis, 1)
            if second.inputs != first.inputs and not _answers_differ(first, second):
                return True
            changed += 1
        if changed == _PROBES:
            break
    return False


def _pairs_along(
    d: Draws, name: str, axis: str, size: int
) -> Iterator[tuple[Problem, Problem, int]]:
    """Yield problems that differ in their answers, and in one argument at the place that follows.

    Between two draws with different answers, the argument's entries are taken over one by one. The
    answer must change at some step, which halving finds.
    """
    for attempt in range(_TRIES // 3):
        with suppress(BayesRefError):
            start, end = _drawn(d, axis, size), _drawn(d, axis, size)
            if attempt % 2 == 0 and axis == "columns":
                start = _drawn_together(start)
            step = partial(_blended, start, end, name, axis)
            answer, low, high = rough_answer(start), 0, size
            if rough_answer(step(high)) == answer:
                continue
            while high - low > 1:
                middle = (low + high) // 2
                low, high = (
                    (middle, high) if rough_answer(step(middle)) == answer else (low, middle)
                )
            yield step(low), step(high), low


def _drawn(d: Draws, axis: str, size: int) -> Problem:
    """Return a problem with this many entries on one axis, and few on the others."""
    sizes = {"rows": (size - size // 2, size // 2), "columns": (3, 4)}.get(axis, (2,) * size)
    table = d.table(size if axis == "columns" else 2, sizes, gap=0.1, correlation=0.1)
    table = replace(table.scaled(0.6), large=True, exhaustive=d.random() < 0.5)
    return problem_of(d, table)


def _drawn_together(problem: Problem) -> Problem:
    """Move all points near to 0. In many columns, no two would otherwise share a window."""
    points = [name for name, own in problem.subject.arguments.items() if own.domain is domains.REAL]
    return problem.with_values({n: mapped(lambda x: x / 16, problem.inputs[n]) for n in points})


def _blended(start: Problem, end: Problem, name: str, axis: str, count: int) -> Problem:
    """Return the start, with the first entries of one argument along an axis from the end."""
    argument = start.subject.arguments[name]

    def blend(a: Value, b: Value, axes: Sequence[str]) -> Value:
        if axes[0] == axis:
            return [*parts(b)[:count], *parts(a)[count:]]
        return [blend(u, v, axes[1:]) for u, v in zip(parts(a), parts(b))]

    value = blend(start.inputs[name], end.inputs[name], argument.axes)
    return start.with_values({name: _in_domain(argument, value)})


def _moved(pair: tuple[Problem, Problem, int], axis: str, place: int) -> tuple[Problem, Problem]:
    """Return the pair with the entry in which they differ at another place."""
    first, second, found = pair
    order = list(range(first.count(axis)))
    order[found], order[place] = place, found
    return first.keeping(axis, order), second.keeping(axis, order)


def _with_one_entry_changed(d: Draws, problem: Problem, other: Problem, name: str) -> Problem:
    """Take an entry from another draw, in the middle third, which a key is likeliest to skip."""
    argument, value = problem.subject.argument(name), _value(problem, name)
    if name not in problem.inputs and not isinstance(value, list):
        return problem.with_values({name: getattr(d.plan.settings, name)})
    entries, others = leaves(value), leaves(_value(other, name))
    third = len(entries) // 3
    place = d.choice(range(third, len(entries) - third))
    if argument.domain is domains.COVARIANCE:  # a larger variance keeps it positive definite
        width = problem.count("columns")
        place = d.choice(range(width)) * (width + 1)
        entries[place] = 2 * numbers(value)[place]
    elif argument.domain in curves.FUNCTIONS:
        entries[-1] = others[-1]  # a curve's width
    else:
        entries[place] = others[place % len(others)]
    return problem.with_values({name: _in_domain(argument, like(value, entries))})


def _in_domain(argument: Argument, value: Value) -> Value:
    if argument.domain not in domains.SHARES:
        return value
    return (
        normalised(numbers(value)) if is_flat(parts(value)) else list(map(normalised, rows(value)))
    )


def _answers_differ(first: Problem, second: Problem) -> bool:
    if first.output != "label":
        return rough_answer(first) != rough_answer(second)
    before, after = (ordinary_case(("",), "", problem).expected for problem in (first, second))
    return before != after


def _cases(family: str, name: str, first: Problem, second: Problem) -> list[Case]:
    pair = [
        ordinary_case((family,), f"{name}-{when}", problem)
        for when, problem in (("before", first), ("changed", second))
    ]
    if any(case.truth is REFUSAL for case in pair) or pair[0].expected == pair[1].expected:
        raise UnfairError("the pair cannot tell")
    return pair


def _value(problem: Problem, name: str) -> Value:
    return problem.inputs[name] if name in problem.inputs else problem.option(name)


def _same_sizes(plan: Plan) -> dict[str, Choice]:
    """Return choices under which every draw has the same shape."""
    free = (axis for axis in _SAME_SIZES if not plan.fixed_size(axis))
    sizes = {axis: Choice(axis, _SAME_SIZES[axis]) for axis in free}
    if plan.subject.model or plan.subject.limits.rows < MANY:  # a fit needs all the rows it can get
        sizes.pop("rows", None)
    return sizes
