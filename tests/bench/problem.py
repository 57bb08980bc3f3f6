"""Seeded inputs of any size, which nothing in the library was tuned to. They need no peer."""

import math
from functools import cached_property
from random import Random
from typing import NamedTuple


class Size(NamedTuple):
    rows: int = 120
    columns: int = 3
    classes: int = 2


class Problem:
    """Overlapping, correlated classes of unequal sizes, in columns of different units.

    ``used`` names the sizes that have been asked for, so that the others need not be varied.
    """

    def __init__(self, size, seed=0):
        self._size, self.seed, self.used = size, seed, set()

    def _use(self, axis):
        self.used.add(axis)
        return getattr(self._size, axis)

    N = property(lambda self: self._use("rows"))
    D = property(lambda self: self._use("columns"))
    M = property(lambda self: self._use("classes"))

    def random(self, purpose):
        return Random(f"{purpose} {self.seed}")

    @cached_property
    def y(self):
        """Every class has its share of most of the rows, and the first has the rest too."""
        evenly = self.N * 5 // 6
        labels = [k % self.M for k in range(evenly)] + [0] * (self.N - evenly)
        return self.random("labels").sample(labels, self.N)

    @cached_property
    def numbers(self):
        rng = self.random("numbers")
        units = [10 ** rng.uniform(-1, 1) for _ in range(self.D)]
        means = [[rng.gauss(0, 0.7) for _ in units] for _ in range(self.M)]
        rows = []
        for k in self.y:
            shared, sigma = rng.gauss(0, 0.7), 1 + k % 3 / 4
            rows.append([u * (rng.gauss(mu, sigma) + shared) for mu, u in zip(means[k], units)])
        return rows

    @cached_property
    def binary(self):
        return [[int(x > 0) for x in row] for row in self.numbers]

    @cached_property
    def counts(self):
        return [[int(math.log1p(abs(x)) * 3) for x in row] for row in self.numbers]

    @cached_property
    def categories(self):
        return [[f"level {n}" for n in row] for row in self.counts]

    @cached_property
    def mixed(self):
        both = zip(self.numbers, self.categories)
        return [[*numbers[::2], *categories[1::2]] for numbers, categories in both]

    def normals(self, count, purpose):
        rng = self.random(purpose)
        return [rng.gauss(0, 1) for _ in range(count)]

    def shares(self, count, purpose):
        """Return positive numbers that sum to 1."""
        sizes = [1 + abs(z) for z in self.normals(count, purpose)]
        whole = math.fsum(sizes)
        return [size / whole for size in sizes]

    def covariance(self, D, purpose):
        v = self.normals(D, purpose)
        return [[a * b + (i == j) for j, b in enumerate(v)] for i, a in enumerate(v)]
