"""Cut a failing input down to the least that still shows the same fault."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from ..errors import BayesRefError, SingularCovarianceError
from .judge import PLAINLY, Mismatch, Trial, judge, narrowed
from .problem import CONTIGUOUS, Problem
from .run.runner import Runner
from .truth import truth_of
from .truth.answers import rough_answer
from .truth.expectation import Expectation, merely_sane, within
from .truth.ties import with_ties
from .values import leaves, mapped, without

_AXES = ("columns", "classes", "rows")
# The inputs were drawn for these options, or the candidate must be given a number for them.
_TIED_TO_INPUTS = ("kinds", "missing", "bandwidth", "width")
_LEAST_TILE = 4  # no smaller tile is looked for, since many faults need a few entries to show
# The work allowed for one finding: so many tries, or so many input numbers over all tries.
_TRIES, _NUMBERS = 150, 40_000
_HUGE, _MOST_NUMBERS = 2**16, 1_500_000  # with more rows or queries, a size is sought only so long
_LONG = 32  # beyond this many rows, columns or queries, the size may be the cause
_EXACT = 1500  # up to this many numbers, a shrunk large case is confirmed in 64 digits
# A fault is the same while its excess keeps half its digits, or stays above _GROSS, and grows at
# most by the factor _GROWTH. Beyond that, shrinking has slid into rounding or into another bug.
_GROSS, _GROWTH = 1e6, 1e4
_STEADY = 100  # an error of so many tolerances does not come and go with rounding
_BEYOND_ORDER = 1e-3  # summing the rows in another order cannot cause so large an error
_SPOT_CHECKS = 8  # entries that are each left out, or asked alone, before a cause is named
_FIRST_LETTERS = 60  # of an error's message, which say what it is; the rest may quote the data


class Shrunk(NamedTuple):
    """``remark`` says what makes the fault come and go. If a size does, it is ``least_size``."""

    failure: Trial
    remark: str = ""
    least_size: int = 0


def shrink(failure: Trial, runner: Runner, same_cause: Callable[[Trial], bool]) -> Shrunk:
    """Search with the library's models, which are quick, and confirm with the formula."""
    search = _Search(failure, runner)
    search.run()
    smallest_first = search.path[::-1]
    # Confirming is slow, so after the four smallest inputs only every fourth is tried, three times.
    chosen = smallest_first[:4] + smallest_first[4:16:4]
    confirmed = filter(None, (_confirmed(found, failure) for found in chosen))
    return search.with_remark(next(filter(same_cause, confirmed), failure))


def _confirmed(found: Trial, original: Trial) -> Trial | None:
    problem, expectation, outcome, mismatch = found
    if not problem.is_inference and not (problem.large and problem.size > _EXACT):
        problem = replace(problem, large=False)
        try:
            expectation = truth_of(problem).in_full(problem.output)
        except (BayesRefError, ArithmeticError):
            return None
    if original.expectation.rule == "sane":
        expectation = merely_sane(expectation)
    small = judge(problem, expectation, outcome)
    is_same = expectation.rule == original.expectation.rule and small.mismatch.kind == mismatch.kind
    return small if is_same else None


def _is_same_fault(before: Mismatch, now: Mismatch) -> bool:
    """It must stay plain, and neither fade into rounding nor give way to something grosser."""
    if now.kind != before.kind or now.in_tail > before.in_tail:
        return False
    if now.kind.startswith("raised"):  # the first words must match, but the numbers will differ
        old, new = (re.sub(r"[^a-zA-Z]", "", own.text[len(own.kind) :]) for own in (before, now))
        return old[:_FIRST_LETTERS] == new[:_FIRST_LETTERS]
    return min(math.sqrt(before.excess), _GROSS) <= now.excess <= _GROWTH * before.excess


class _Search:
    def __init__(self, failure: Trial, runner: Runner) -> None:
        self.runner, self.original = runner, failure
        self.path: list[Trial] = []  # ever smaller inputs that fail
        self.tries, self.numbers = _TRIES, _NUMBERS + 4 * failure.problem.size
        self.fault, self.spent = failure.mismatch, 0
        self.settled = ""  # the axis whose size causes the fault

    @property
    def best(self) -> Trial:
        return self.path[-1] if self.path else self.original

    def run(self) -> None:
        self.reset_options()
        axes = [a for a in _AXES if _can_cut(self.original.problem, a)]
        if self.original.problem.count("queries") > _LONG and not self.keep_failing_query():
            self.find_least("queries")
        for axis in axes:
            long = _LEAST_TILE if axis == "classes" else _LONG
            if not self.settled and self.best.problem.count(axis) > long:
                self.find_least(axis)
        if self.settled != "queries" and not self.keep_failing_query():
            self.cut("queries")
        for axis in axes * 2:
            if axis != self.settled and (self.settled, axis) != ("classes", "rows"):
                self.cut(axis)

    def reset_options(self) -> None:
        """Take each option that the case varies back to its default, if the fault stays."""
        for name in self.original.problem.varied:
            problem = self.best.problem
            if name in _TIED_TO_INPUTS or name in problem.earlier:
                continue
            options = {key: value for key, value in problem.options.items() if key != name}
            varied = tuple(key for key in problem.varied if key != name)
            trial = self.trial_of(replace(problem, options=options, varied=varied))
            if trial and _is_same_fault(self.fault, trial.mismatch):
                self.path.append(trial)

    def keep_failing_query(self) -> bool:
        has_queries = self.best.problem.count("queries") > 0
        return has_queries and self.accepts("queries", [self.best.mismatch.query or 0])

    def find_least(self, axis: str) -> None:
        """Find the least size that fails, by doubling and then halving the gap.

        The sizes 2ⁿ and 2ⁿ + 1 come first: one fills any tile of that size, and the other does not.
        The last entry is always kept, since a large case has made it matter.
        """
        start, count = self.best, self.best.problem.count(axis)
        low, high, size, tried = 1, count, 2, False
        while low + 1 < high and not self.runner.given_up:
            trial = self.attempt(start, axis, [*range(size - 1), count - 1])
            if trial and _is_alike(start.mismatch, trial.mismatch):
                was_doubling, high, self.fault = high == count, size, trial.mismatch
                self.path.append(trial)
                size = high - 1 if was_doubling else (low + high) // 2  # most tiles are 2ⁿ
            else:
                low, tried = size, trial is not None
                doubled = low + 1 if _is_power_of_two(low) else 2 * low - 2
                is_doubling = high == count and doubled < count
                size = doubled if is_doubling else (low + high) // 2
        # If it is the size that matters, no smaller part of the input fails. Halves are left out,
        # and quarters too if the input is small beside the work allowed.
        levels = 2 if self.best.problem.size < _NUMBERS / 10 else 1
        if tried and high > _LEAST_TILE and not self.cut(axis, levels):
            self.settled = axis

    def cut(self, axis: str, levels: int | None = None) -> bool:
        """Try leaving out halves, then quarters, and so on. Tell whether anything could go."""
        before = self.best
        for step in islice(_halvings(self.best.problem.count(axis)), levels):
            start = 0
            while start < (count := self.best.problem.count(axis)):
                if not levels and (self.tries <= 0 or self.numbers <= 0):
                    break
                kept = [i for i in range(count) if not start <= i < start + step]
                if not (kept and self.accepts(axis, kept)):
                    start += step
        return self.best is not before

    def accepts(self, axis: str, kept: Sequence[int]) -> bool:
        self.tries, self.numbers = self.tries - 1, self.numbers - self.best.problem.size
        trial = self.attempt(self.best, axis, kept)
        if not (trial and _is_same_fault(self.fault, trial.mismatch)):
            return False
        self.path.append(trial)
        return True

    def attempt(self, start: Trial, axis: str, kept: Sequence[int]) -> Trial | None:
        """Call the candidate on a part of the input, unless that asks another question."""
        is_huge = max(map(self.original.problem.count, ("rows", "queries"))) > _HUGE
        if is_huge and self.spent > _MOST_NUMBERS:
            return None
        problem = start.problem.keeping(axis, kept)
        self.spent += problem.size
        if axis == "queries":
            return self.trial_of(problem, start.expectation.of_queries(kept))
        if problem.has_new_category and not start.problem.has_new_category:
            return None
        return self.trial_of(problem if problem.earlier else problem.recoded())

    def trial_of(self, problem: Problem, expectation: Expectation | None = None) -> Trial | None:
        expectation = expectation or _rough_expectation(problem, self.original.expectation)
        if expectation is None or self.runner.given_up:
            return None
        outcome = self.runner(problem)
        if outcome.fault == "broke":
            self.tries = 0
        return judge(problem, expectation, outcome)

    def with_remark(self, small: Trial) -> Shrunk:
        """Say what the shrunk input is one step away from passing with."""

        def passes(axis: str, kept: Sequence[int]) -> bool:
            """The error must be gone, and not just have shrunk to within the tolerance."""
            trial = self.attempt(small, axis, kept)
            if not trial or trial.failed:
                return False
            part, (problem, expectation, outcome, _) = narrowed(small.mismatch), trial
            tolerance = mapped(lambda x: part * x, expectation.tolerance or 0)
            problem = replace(problem, atol=part * problem.atol)
            return not judge(problem, replace(expectation, tolerance=tolerance), outcome).failed

        def size_decides(axis: str, kept: Sequence[int]) -> bool:
            """It passes with one entry less, and fails again with any other in its place."""
            is_known = self.settled or axis == "classes"
            return passes(axis, kept) and (bool(is_known) or not passes(axis, [kept[0], *kept]))

        def passes_with(plainer: Problem) -> bool:
            return not judge(plainer, small.expectation, self.runner(plainer)).failed

        problem, count, layout = small.problem, small.problem.count, small.problem.layout
        if layout != CONTIGUOUS and passes_with(replace(problem, layout=CONTIGUOUS)):
            return Shrunk(small, f"passes with contiguous arrays, fails with {layout} ones")
        if problem.earlier and self.runner(problem.with_values(problem.earlier)) == small.outcome:
            (name,) = problem.earlier
            return Shrunk(
                small, f"the result is that of the call before, though {name} has changed"
            )
        if problem.use and passes_with(replace(problem, use="")):
            return Shrunk(
                small, "passes on a new object that is fitted once to labels from 0, and asked once"
            )
        # Rounding, and answers that move in steps, can come and go with any one row.
        is_steady = small.expectation.rule == "close" and small.mismatch.excess > _STEADY
        is_steady &= not problem.subject.is_search and not problem.has_windows
        axes = [axis for axis in _AXES if is_steady and _can_cut(problem, axis)]
        for axis in [self.settled] if self.settled else ["queries", *axes]:
            n = count(axis)
            left_out = [n - 2] if self.settled else range(n)[-_SPOT_CHECKS:]
            parts = (without(n, i) for i in left_out)
            if n > _LEAST_TILE and all(size_decides(axis, kept) for kept in parts):
                return Shrunk(small, f"passes with {n - 1} {axis}, fails with {n}", n)
        if count("queries") > 1 and all(
            passes("queries", [i]) for i in range(count("queries"))[:_SPOT_CHECKS]
        ):
            return Shrunk(small, "passes with one query at a time")
        is_plain = is_steady and small.error > _BEYOND_ORDER and not problem.settings.batches
        if is_plain and 1 < count("rows") <= _LONG and passes("rows", range(count("rows"))[::-1]):
            return Shrunk(small, "passes with the rows in reverse order")
        return Shrunk(small)


def _is_alike(before: Mismatch, now: Mismatch) -> bool:
    """At another size a misplaced tile may give NaN where it gave a wrong number."""
    if {before.kind, now.kind} <= {"differs", "nan"}:
        return (
            now.excess >= min(math.sqrt(before.excess), PLAINLY) and now.in_tail <= before.in_tail
        )
    return _is_same_fault(before, now)


def _is_power_of_two(n: int) -> bool:
    return n & (n - 1) == 0


def _can_cut(problem: Problem, axis: str) -> bool:
    """An option that the candidate was not given, and knows by heart, fixes its axis."""
    fixed = (
        problem.subject.argument(name)
        for name, value in problem.options.items()
        if isinstance(value, list) and name not in (*problem.varied, "weights")
    )
    is_free = not (problem.is_inference or any(axis in option.axes for option in fixed))
    return is_free and problem.count(axis) > 1


def _rough_expectation(problem: Problem, before: Expectation) -> Expectation | None:
    sizes = Counter(problem.labels)
    if problem.subject.is_classifier and len(sizes) < 2:
        return None
    try:
        answer, others, _ = with_ties(problem, rough_answer(problem))
    except SingularCovarianceError:
        enough = min(sizes.values(), default=math.inf) > problem.count("columns")
        return before if before.rule == "refuse" and enough else None
    except (BayesRefError, ArithmeticError):
        return None
    if before.rule == "refuse" or None in leaves(answer):
        return None
    expectation = within(problem, before.relative, answer, others)
    return merely_sane(expectation) if before.rule == "sane" else expectation


def _halvings(count: int) -> Iterator[int]:
    while count > 1:
        count = (count + 1) // 2
        yield count
