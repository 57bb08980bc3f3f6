"""Answers that count rows. A row at a tied distance, or on an edge, may count or not."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, product

from ..numerics.arithmetic import INFINITY, Floats, log, real, total
from . import reference
from .problem import Problem
from .values import Value

# A query with more right answers than this tests nothing, and is left out.
MOST_ANSWERS = 500
_ULPS = 4  # a distance or an edge comes from a few operations, and each may be off by an ulp
_WIDTH_MARGIN = 16  # times the sensitivity: a width that a rule chooses comes from a long sum


def allowed_neighbors(problem: Problem) -> list[list[list[int]]]:
    """Return, for each query and each of the k places, the rows that may stand there."""
    allowed = []
    for x in problem.queries:
        found = reference.rough_distances(problem, x)  # the slack is far wider than its rounding
        order = sorted(range(len(found)), key=found.__getitem__)
        ds = [found[i] for i in order]
        rounding = _ULPS * problem.dtype.epsilon * math.fsum(map(abs, x))
        slacks = ((d, rounding + problem.floor * d) for d in ds[: int(problem.settings.k)])
        allowed.append(
            [sorted(order[bisect_left(ds, d - s) : bisect_right(ds, d + s)]) for d, s in slacks]
        )
    return allowed


def votes(problem: Problem) -> list[list[Value]]:
    """Return each query's possible log posteriors under k-NN."""
    y, k, sizes = problem.y, int(problem.settings.k), Counter(problem.y)
    log_votes = [log(P / sizes[c]) for c, P in enumerate(reference.priors(problem))]
    log_counts = [log(n) for n in range(k + 1)]
    answers = []
    for places in allowed_neighbors(problem):
        tied = set(places[-1])
        sure = Counter(y[i] for i in {i for place in places for i in place} - tied)
        spare = Counter(y[i] for i in tied)
        ways = islice(_splits(k - sum(sure.values()), list(spare.values())), MOST_ANSWERS + 1)
        counts = (sure + Counter(dict(zip(spare, way))) for way in ways)
        joints = [[v + log_counts[own[c]] for c, v in enumerate(log_votes)] for own in counts]
        answers.append(_posteriors(joints))
    return answers


def window_counts(problem: Problem) -> tuple[list[list[Value]], float]:
    """Return each query's possible answers under bins or boxes, and their sensitivity."""
    problem = reference.effective(problem)
    windows = [_Window(problem, sample) for sample in reference.class_samples(problem)]
    sensitivity = max(window.sensitivity for window in windows)
    if not problem.subject.is_classifier:
        return [[*windows[0].log_densities(x, x)] for x in problem.queries], sensitivity
    log_priors = list(map(log, reference.priors(problem)))
    answers = []
    for x in problem.queries:
        ways = (
            [log_p + log_P for log_p, log_P in zip(way, log_priors)]
            for centre in windows[0].centres(x)
            for way in product(*(w.log_densities(x, centre) for w in windows))
        )
        answers.append(_posteriors(list(islice(ways, MOST_ANSWERS + 1))))
    return answers, sensitivity


class _Window:
    """One density's bin or box, with edges as uncertain as rounding leaves them."""

    def __init__(self, problem: Problem, sample: reference.Sample) -> None:
        widths = reference.widths(problem, sample)
        origin = reference.per_column(problem.settings.origin, len(widths))
        self.origin = list(map(float, origin)) if problem.subject.has_bins else None
        self.widths, self.sample = list(map(float, widths)), sample
        self.log_NV = log(sample.N) + total(map(log, widths))
        self.epsilon = problem.dtype.epsilon
        self.sensitivity = 0.0
        if problem.settings.given_widths is None:  # a rule's width moves with the rows
            size = max(abs(v) / h for row in sample.X for v, h in zip(row, self.widths))
            self.sensitivity = self.epsilon * (1 + size)

    def uncertainties(self, x: Floats) -> list[float]:
        """Return how far, in each column, rounding may move an edge near x."""
        return [
            _ULPS * self.epsilon * (abs(v) + abs(x0) + h)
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
        counts = {real(0)}
        for row, w in zip(*self.sample):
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
    return list(
        {tuple(map(float, row)): row for row in map(reference.normalised_logs, joints)}.values()
    )
