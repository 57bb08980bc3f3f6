"""Seeded tables: overlapping classes of unequal size, and the ways of making them hard."""

from random import Random
from typing import NamedTuple


class Table(NamedTuple):
    X: list
    y: list
    queries: list


def blobs(D=3, sizes=(14, 22, 18, 26), seed=1):
    """Return classes with their own means and correlations, and four queries among them."""
    rng = Random(seed)
    rows = []
    for label, size in enumerate(sizes):
        mean = [rng.gauss(0, 1.5 / D**0.5) for _ in range(D)]
        mix = [rng.uniform(-0.8, 0.8) for _ in range(D)]
        for _ in range(size):
            z = [rng.gauss(0, 1) for _ in range(D + 1)]
            rows.append(([mean[j] + z[j] + mix[j] * z[j + 1] for j in range(D)], label))
    rng.shuffle(rows)
    queries = [[rng.gauss(0, 1) for _ in range(D)] for _ in range(4)]
    return Table([x for x, _ in rows], [label for _, label in rows], queries)


def mapped(table, f):
    return Table(list(map(f, table.X)), table.y, list(map(f, table.queries)))


def units(table, *factors):
    return mapped(table, lambda x: [v * factors[j % len(factors)] for j, v in enumerate(x)])


def offset(table, *shifts):
    return mapped(table, lambda x: [v + shifts[j % len(shifts)] for j, v in enumerate(x)])


def collinear(table, gap):
    return mapped(table, lambda x: [x[0], x[1], x[0] - 2 * x[1] + gap * x[2]])


def far_queries(table, *sizes):
    return table._replace(queries=[[v * s for v in x] for x, s in zip(table.queries, sizes)])


def far_class(table, label, shift):
    X = [[v + shift * (c == label) for v in x] for x, c in zip(table.X, table.y)]
    return table._replace(X=X)


def with_holes(table, seed=2):
    rng = Random(seed)
    holed = mapped(table, lambda x: [None if rng.random() < 0.15 else v for v in x])
    return holed._replace(queries=[[None, *x[1:]] for x in holed.queries])


def weights_for(rows, unit=1.0, seed=3):
    """Return fractional weights, of which every ninth is zero."""
    rng = Random(seed)
    return [unit * rng.uniform(0.2, 3) * (k % 9 != 8) for k in range(len(rows))]


ORDINARY = blobs()
TALL = blobs(20, (34, 46, 40))
WIDE = blobs(200, (5, 8, 6))
TABLES = {
    "ordinary": ORDINARY,
    "one column": blobs(1),
    "offset 1e9": offset(ORDINARY, 1e9),
    "mixed offsets": offset(ORDINARY, -1e10, 0, 1e5),
    "tiny units": units(ORDINARY, 1e-140),
    "huge units": units(ORDINARY, 1e140),
    "mixed units": units(ORDINARY, 1e-8, 1, 1e8),
    "extreme mixed units": units(ORDINARY, 1e140, 1, 1e-140),
    "collinear 1e-4": collinear(ORDINARY, 1e-4),
    "collinear 1e-9": collinear(ORDINARY, 1e-9),
    "far queries": far_queries(ORDINARY, 30, 1e4, 1e9, 1e18),
    "far first class": far_class(ORDINARY, 0, 1e6),
    "far last class": far_class(ORDINARY, 3, -1e9),
    "20 columns": TALL,
    "20 columns in tiny units": units(TALL, 1e-100),
}
