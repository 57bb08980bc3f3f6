"""Answers that count rows. A row at a tied distance, or on an edge, may count or not.

All of this is in floats, since the slack for rounding is far wider than their own.
"""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, product
from typing import NamedTuple, cast

from ...formulas.fitted import samples, windows
from ...numerics.arithmetic import INFINITY, Floats, log
from ...numerics.precision import precise
from ..problem import Problem
from ..values import Value, normalised_logs, parts
from .answers import folded

# A query with more right answers than this tests nothing, and is left out.
MOST_ANSWERS = 500
_ULPS = 4  # a distance comes from a few operations, and each may be off by an ulp
_EDGE_ULPS = 8  # so does an edge, and the models take a value a few ulps below one to lie on it
_WIDTH_MARGIN = 16  # times the sensitivity: a width that a rule chooses comes from a long sum


class Answers(NamedTuple):
    """Where rows are counted, ``others`` holds each query's right answers, and the sensitivity is
    known without trials. A query with no sure answer has None in ``answer``.
    """

    answer: Value
    others: Sequence[Sequence[Value]] = ()
    sensitivity: float | None = None


@precise(False)
def with_ties(problem: Problem, answer: Value) -> Answers:
    """Return the answer, with the others that a tie or an edge makes right as well."""
    if problem.subject.returns == "rows":
        return Answers(answer, (), 0.0)
    if problem.subject.is_search:
        others, sensitivity = _votes(problem), 0.0
    elif problem.has_windows:
        others, sensitivity = _window_counts(folded(problem))
    else:
        return Answers(answer)
    sure = [own if found else None for own, found in zip(parts(answer), others)]
    others = [[own, *found] if found[1:] else [own] for own, found in zip(sure, others)]
    return Answers(sure, others, sensitivity)


def allowed_neighbors(problem: Problem) -> list[list[list[int]]]:
    """Return, for each query and each of the k places, the rows that may stand there."""
    allowed = []
    for x in problem.queries:
        found = _distances(problem, x)
        order = sorted(range(len(found)), key=found.__getitem__)
        ds = [found[i] for i in order]
        rounding = _ULPS * problem.dtype.epsilon * math.fsum(map(abs, x))
        slacks = ((d, rounding + problem.floor * d) for d in ds[: int(problem.settings.k)])
        allowed.append(
            [sorted(order[bisect_left(ds, d - s) : bisect_right(ds, d + s)]) for d, s in slacks]
        )
    return allowed


def _distances(problem: Problem, x: Floats) -> list[float]:
    """Return the distance from x to each row, in units in which no power overflows."""
    p = float(problem.settings.p)

    @cache
    def distance(*row: float) -> float:
        gaps = [abs(a - b) for a, b in zip(x, row)]
        unit = max(gaps)
        if p == INFINITY or not unit:
            return unit
        return unit * math.pow(math.fsum(math.pow(gap / unit, p) for gap in gaps), 1 / p)

    return [math.dist(x, row) if p == 2 else distance(*row) for row in problem.X]


def _votes(problem: Problem) -> list[list[Value]]:
    """Return each query's possible log posteriors, with some or all of the rows tied for last."""
    y, k, sizes = problem.y, int(problem.settings.k), Counter(problem.y)
    by_class = samples.sample(list(sizes), list(sizes), sizes.values())
    log_votes = [log_P - log(sizes[c]) for c, log_P in enumerate(_log_priors(problem, by_class))]
    answers = []
    for places in allowed_neighbors(problem):
        tied = set(places[-1])
        sure = Counter(y[i] for i in {i for place in places for i in place} - tied)
        spare = Counter(y[i] for i in tied)
        ways = islice(_splits(k - sum(sure.values()), list(spare.values())), MOST_ANSWERS + 1)
        counts = [sure + Counter(dict(zip(spare, way))) for way in [*ways, tuple(spare.values())]]
        joints = [[v + log(own[c]) for c, v in enumerate(log_votes)] for own in counts]
        answers.append(_posteriors(joints))
    return answers


def _window_counts(problem: Problem) -> tuple[list[list[Value]], float]:
    """Return each query's possible answers under bins or boxes, and their sensitivity."""
    settings = problem.settings
    S = samples.sample(problem.X, problem.labels, settings.weights)
    S = samples.regularized(S, settings.regularization)
    is_by_rule = settings.given_widths is None  # only a rule looks at the variances
    added = samples.added_variances(S, settings.regularization if is_by_rule else 0)
    if problem.subject.has_bins:
        widths = [windows.bin_widths(S, settings.width, added)] * len(S.classes)
    else:
        rule = cast(windows.Bandwidth, settings.bandwidth)
        widths = [windows.bandwidths(S_i, rule, "box", added) for S_i in S.classes]
    found = [_Window(problem, S_i, h) for S_i, h in zip(S.classes, widths)]
    sensitivity = max(window.sensitivity for window in found)
    queries = S.points(problem.queries)
    if not problem.subject.is_classifier:
        return [[*found[0].log_densities(x, x)] for x in queries], sensitivity
    log_priors, answers = _log_priors(problem, S), []
    for x in queries:
        ways = (
            [log_p + log_P for log_p, log_P in zip(way, log_priors)]
            for centre in found[0].centres(x)
            for way in product(*(window.log_densities(x, centre) for window in found))
        )
        answers.append(_posteriors(list(islice(ways, MOST_ANSWERS + 1))))
    return answers, sensitivity


def _log_priors(problem: Problem, S: samples.Sample) -> list[float]:
    given = cast(samples.GivenPriors, problem.settings.priors)
    return [log(P) for P in samples.class_priors(S, given, problem.settings.prior_smoothing)]


class _Window:
    """One density's bin or box, with edges as uncertain as rounding leaves them."""

    def __init__(self, problem: Problem, sample: samples.Sample, widths: Floats) -> None:
        origin = samples.point(sample.per_column(problem.settings.origin))
        self.origin = list(origin) if problem.subject.has_bins else None
        self.widths, self.weights = list(widths), list(sample.w)
        self.rows = [list(row) for row in sample.X]
        self.log_NV = log(sample.N) + math.fsum(map(log, widths))
        self.epsilon = problem.dtype.epsilon
        self.sensitivity = 0.0
        if problem.settings.given_widths is None:  # a rule's width moves with the rows
            size = max(abs(v) / h for row in self.rows for v, h in zip(row, self.widths))
            self.sensitivity = self.epsilon * (1 + size)

    def uncertainties(self, x: Floats) -> list[float]:
        """Return how far, in each column, rounding may move an edge near x."""
        return [
            _EDGE_ULPS * self.epsilon * (abs(v) + abs(x0) + h)
            + _WIDTH_MARGIN * self.sensitivity * (abs(v - x0) + h)
            for v, x0, h in zip(x, self.origin or x, self.widths)
        ]

    def centres(self, x: Floats) -> Iterator[Floats]:
        """Yield the centre of each window that x may be counted in."""
        if self.origin is None:
            return iter([x])
        choices = []
        for v, x0, h, slack in zip(x, self.origin, self.widths, self.uncertainties(x)):
            if slack > h / 4:  # the two uncertain edges would cover most of the bin
                return iter(())
            bins = {math.floor((v + side - x0) / h) for side in (-slack, slack)}
            choices.append([x0 + (m + 0.5) * h for m in sorted(bins)])
        return product(*choices)

    def log_densities(self, x: Floats, centre: Floats) -> list[float]:
        """Return each ln(k/NV) that the window may have, or none if there are too many."""
        slacks = self.uncertainties(x)
        counts = {0.0}
        for row, w in zip(self.rows, self.weights):
            beyond = [abs(v - c) - h / 2 for v, c, h in zip(row, centre, self.widths)]
            if all(b <= slack for b, slack in zip(beyond, slacks)):
                inside = all(b < -slack for b, slack in zip(beyond, slacks))
                counts = {k + w for k in counts} | (set() if inside else counts)
            if len(counts) > MOST_ANSWERS:
                return []
        return [log(k) - self.log_NV for k in sorted(counts)]


def _splits(n: int, most: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Yield the ways to take n rows, with at most ``most[i]`` from class i."""
    if not most:
        yield ()
        return
    for first in range(max(0, n - sum(most[1:])), min(n, most[0]) + 1):
        yield from ((first, *rest) for rest in _splits(n - first, most[1:]))


def _posteriors(joints: list[list[float]]) -> list[Value]:
    """Return the distinct answers, or none if the query may have no posterior at all."""
    if len(joints) > MOST_ANSWERS or any(max(g) == -INFINITY for g in joints):
        return []
    return list({tuple(row): row for row in map(normalised_logs, joints)}.values())
