"""From a labelled table to the arguments of a subject."""

from __future__ import annotations

import math
from operator import mul

from ...numerics.arithmetic import FloatRows, Floats
from ..values import Options, Value
from .draws import Draws, Table, digits


def arguments(d: Draws, table: Table, family: str) -> Options:
    """Return the subject's arguments by name. Gaussians take after the table's classes."""
    wanted = d.plan.subject.arguments
    found: dict[str, Value] = {"X": table.X, "y": table.y, "queries": table.queries}
    for name in table.missing:
        rows = table.X if name == "X" else table.queries
        found[name] = [[None if d.random() < 0.2 else x for x in row] for row in rows]
    if d.name == "minkowski":
        found = {"a": table.X[0], "b": table.queries[0]}
    elif "likelihoods" in wanted:
        likelihoods = [digits(math.fsum(map(abs, own[0])), 6) for own in table.classes]
        if table.large:  # the last class decides
            likelihoods[-1] *= 32 * len(likelihoods)
        M = len(likelihoods)
        priors = table.options.get("priors") or d.probabilities(M)
        found = {
            "likelihoods": likelihoods,
            "priors": priors,
            "loss": d.loss(M if "loss" in wanted else 2),
        }
    elif "gamma" in wanted:
        M = max(table.y) + 1
        found["gamma"] = [_responsibilities(d, c, M) for c in table.y]
    elif not set(wanted) <= set(found):
        classes = table.classes[: len(table.y) if "means" in wanted else 2]
        means, covariances = map(list, zip(*(_gaussian(d, rows) for rows in classes)))
        if family == "integer-input":
            means = [list(map(round, mu)) for mu in means]
            covariances = [_whole(S) for S in covariances]
        found = {
            "X": table.X + (table.queries[:1] if family == "far-query" else []),
            "proportions": d.probabilities(len(classes)),
            "means": means,
            "covariances": covariances,
            **dict.fromkeys(("mean1", "mu"), means[0]),
            **dict.fromkeys(("covariance1", "Sigma"), covariances[0]),
            "mean2": means[1],
            "covariance2": covariances[1],
            **dict.fromkeys(("beta", "P"), d.choice([0.125, 0.25, 0.375, 0.625, 0.75, 0.875])),
            "x": table.queries[0],
        }
    return {name: found[name] for name in wanted}


def _responsibilities(d: Draws, own: int, count: int) -> list[float]:
    """Return a row of γ that is exact in any type, and largest for the row's own class."""
    row = [0.0] * count
    for m, part in (own, 0.625), (d.choice(range(count)), 0.25), (d.choice(range(count)), 0.125):
        row[m] += part
    return row


def _gaussian(d: Draws, rows: FloatRows) -> tuple[Floats, FloatRows]:
    """Return a mean that is a little off, so that a step of EM has work to do, and a covariance."""
    count = 15 if d.hard else 4
    centres = [math.fsum(xs) / len(rows) for xs in zip(*rows)]
    centred = [[x - mu for x in xs] for xs, mu in zip(zip(*rows), centres)]
    mean = [digits(mu + xs[0] / 2, count) for mu, xs in zip(centres, centred)]
    S = [[math.fsum(map(mul, a, b)) / len(rows) for b in centred] for a in centred]
    if len(rows) <= len(S):  # too few rows for a covariance of their own
        typical = math.fsum(row[j] for j, row in enumerate(S)) / len(S)
        S = [[v / 8 + typical * (i == j) for j, v in enumerate(row)] for i, row in enumerate(S)]
    return mean, [[digits(v, count) for v in row] for row in S]


def _whole(S: FloatRows) -> FloatRows:
    """Round a covariance to integers, and keep it positive definite."""
    return [[round(v) + len(S) * (i == j) for j, v in enumerate(row)] for i, row in enumerate(S)]
