"""From a labelled table to the arguments of a subject."""

from __future__ import annotations

import math

from ..nested import Nested
from .draws import Draws, Table, digits


def arguments(d: Draws, table: Table, family: str) -> dict[str, Nested]:
    """Return the subject's arguments by name. Gaussians take after the table's classes."""
    found = {"X": table.X, "y": table.y, "queries": table.queries}
    if d.name == "minkowski":
        found = {"a": table.X[0], "b": table.queries[0]}
    elif d.name in ("em-step", "chernoff-exponent"):
        classes = [[x for x, c in zip(table.X, table.y) if c == k] for k in sorted(set(table.y))]
        means, covariances = map(list, zip(*(_gaussian(d, rows) for rows in classes)))
        if family == "integer-input":
            means = [list(map(round, mu)) for mu in means]
            covariances = [_whole(S) for S in covariances]
        found = {
            "X": table.X + (table.queries[:1] if family == "far-query" else []),
            "proportions": d.shares(len(classes)),
            "means": means,
            "covariances": covariances,
            "mean1": means[0],
            "covariance1": covariances[0],
            "mean2": means[1],
            "covariance2": covariances[1],
            "beta": d.choice([0.125, 0.25, 0.375, 0.625, 0.75, 0.875]),
        }
    return {name: found[name] for name in d.plan.subject.arguments}


def _gaussian(d: Draws, rows: Nested) -> tuple[Nested, Nested]:
    """Return a mean that is a little off, so that a step of EM has work to do, and a covariance."""
    count = 15 if d.hard else 4
    centres = [math.fsum(xs) / len(rows) for xs in zip(*rows)]
    centred = [[x - mu for x in xs] for xs, mu in zip(zip(*rows), centres)]
    mean = [digits(mu + xs[0] / 2, count) for mu, xs in zip(centres, centred)]
    return mean, [
        [digits(math.fsum(u * v for u, v in zip(a, b)) / len(rows), count) for b in centred]
        for a in centred
    ]


def _whole(S: Nested) -> Nested:
    """Round a covariance to integers, and keep it positive definite."""
    return [[round(v) + len(S) * (i == j) for j, v in enumerate(row)] for i, row in enumerate(S)]
