"""Answers that count rows. A row at a tied distance, or on an edge, may count or not."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import islice, product

from ..decision.rule import log_posteriors
from ..densities.histogram import Histogram
from ..densities.kernel import KernelDensity
from ..numerics.arithmetic import INFINITY, Floats, log, real, total
from ..numerics.metrics import minkowski_distances
from .nested import Nested
from .problem import Problem
from .reference import classifier

# A query with more right answers than this tests nothing, and is left out.
MOST_ANSWERS = 500


def allowed_neighbors(problem: Problem, k: int) -> list[list[list[int]]]:
    """Return, for each query and each of the k places, the rows that may stand there."""
    rows = [list(map(real, row)) for row in problem.inputs["X"]]
    allowed = []
    for x in problem.inputs["queries"]:
        lengths = minkowski_distances(list(map(real, x)), rows, problem.option("p"))
        ds = list(map(float, lengths))
        rounding = 4 * problem.dtype.epsilon * math.fsum(map(abs, x))
        allowed.append(
            [
                [i for i, d in enumerate(ds) if abs(d - kth) <= rounding + problem.floor * kth]
                for kth in sorted(ds)[:k]
            ]
        )
    return allowed


def votes(problem: Problem) -> list[list[Nested]]:
    """Return each query's possible log posteriors under k-NN."""
    y, k = problem.inputs["y"], problem.option("k")
    priors = classifier(problem).priors
    shares = [log(P / y.count(c)) for c, P in priors.items()]
    answers = []
    for places in allowed_neighbors(problem, k):
        tied = set(places[-1])
        sure = {i for place in places for i in place} - tied
        have, spare = ([sum(y[i] == c for i in rows) for c in priors] for rows in (sure, tied))
        ways = islice(_splits(k - len(sure), spare), MOST_ANSWERS + 1)
        joints = [[s + log(a + b) for s, a, b in zip(shares, have, way)] for way in ways]
        answers.append(_posteriors(joints))
    return answers


def window_counts(problem: Problem) -> tuple[list[list[Nested]], float]:
    """Return each query's possible answers under bins or boxes, and their sensitivity."""
    X, queries = problem.inputs["X"], problem.inputs["queries"]
    weights = problem.option("weights") or [1] * len(X)
    if not problem.subject.is_classifier:
        window = _Window(problem, KernelDensity.fit(X, **problem.options), X, weights)
        return [window.log_densities(x, x) for x in queries], window.sensitivity
    model = classifier(problem)
    kept = [j for j in range(problem.width) if j not in model.ignored]
    windows = []
    for c, density in model.densities.items():
        assert isinstance(density, (Histogram, KernelDensity))
        own = [i for i, label in enumerate(problem.inputs["y"]) if label == c]
        rows = [[X[i][j] for j in kept] for i in own]
        windows.append(_Window(problem, density, rows, [weights[i] for i in own]))
    log_priors = list(map(log, model.priors.values()))
    answers = []
    for x in ([query[j] for j in kept] for query in queries):
        ways = (
            [log_p + log_P for log_p, log_P in zip(way, log_priors)]
            for centre in windows[0].centres(x)
            for way in product(*(w.log_densities(x, centre) for w in windows))
        )
        answers.append(_posteriors(list(islice(ways, MOST_ANSWERS + 1))))
    return answers, max(window.sensitivity for window in windows)


class _Window:
    """One density's bin or box, with edges as uncertain as rounding leaves them."""

    def __init__(
        self, problem: Problem, density: Histogram | KernelDensity, rows: Nested, weights: Floats
    ) -> None:
        binned = isinstance(density, Histogram)
        widths = density.width if isinstance(density, Histogram) else density.bandwidth
        self.origin = list(map(float, density.origin)) if isinstance(density, Histogram) else None
        self.widths, self.rows, self.weights = list(map(float, widths)), rows, weights
        self.log_mass = log(total(weights)) + total(map(log, widths))
        self.epsilon = problem.dtype.epsilon
        given = problem.option("width" if binned else "bandwidth")
        self.sensitivity = 0.0
        if given is None or isinstance(given, str):  # a rule's width moves with the rows
            size = max(abs(v) / h for row in rows for v, h in zip(row, self.widths))
            self.sensitivity = self.epsilon * (1 + size)

    def doubts(self, x: Floats) -> list[float]:
        """Return how far, in each column, rounding may move an edge near x."""
        return [
            4 * self.epsilon * (abs(v) + abs(x0) + h) + 16 * self.sensitivity * (abs(v - x0) + h)
            for v, x0, h in zip(x, self.origin or x, self.widths)
        ]

    def centres(self, x: Floats) -> Iterator[Sequence[float]]:
        """Yield the centre of each window that x may be counted in."""
        if self.origin is None:
            return iter([x])
        choices = []
        for v, x0, h, doubt in zip(x, self.origin, self.widths, self.doubts(x)):
            if doubt > h / 4:
                return iter(())
            bins = {math.floor((v + side - x0) / h) for side in (-doubt, doubt)}
            choices.append([x0 + (m + 0.5) * h for m in sorted(bins)])
        return product(*choices)

    def log_densities(self, x: Floats, centre: Floats) -> list[float]:
        """Return each ln(k/NV) that the window may have, or none if there are too many."""
        doubts = self.doubts(x)
        counts = {real(0)}
        for row, w in zip(self.rows, self.weights):
            beyond = [abs(v - c) - h / 2 for v, c, h in zip(row, centre, self.widths)]
            if all(b <= doubt for b, doubt in zip(beyond, doubts)):
                inside = all(b < -doubt for b, doubt in zip(beyond, doubts))
                counts = {k + w for k in counts} | (set() if inside else counts)
            if len(counts) > MOST_ANSWERS:
                return []
        return [log(k) - self.log_mass for k in sorted(counts)]


def _splits(n: int, most: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Yield the ways to take n rows, with at most ``most[i]`` from class i."""
    if not most:
        yield ()
        return
    for first in range(max(0, n - sum(most[1:])), min(n, most[0]) + 1):
        yield from ((first, *rest) for rest in _splits(n - first, most[1:]))


def _posteriors(joints: list[list[float]]) -> list[Nested]:
    """Return the distinct answers, or none if the query may have no posterior at all."""
    if len(joints) > MOST_ANSWERS or any(max(g) == -INFINITY for g in joints):
        return []
    return list({tuple(map(float, row)): row for row in map(log_posteriors, joints)}.values())
