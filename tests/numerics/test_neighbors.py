import math
import random
from fractions import Fraction

import pytest

import bayes_ref as br


def exact_order(rows, x, p):
    def size(row):
        gaps = [abs(Fraction(a) - Fraction(b)) for a, b in zip(row, x)]
        return max(gaps) if p == math.inf else sum(gap**p for gap in gaps)

    return sorted(range(len(rows)), key=lambda i: (size(rows[i]), i))


@pytest.mark.parametrize("p", [1, 2, 3, math.inf])
@pytest.mark.parametrize("step", [1, 0.1, None])
def test_the_tree_and_the_scan_rank_rows_as_exact_fractions_do(p, step):
    rng = random.Random(3)

    def point():
        return [rng.randrange(-4, 5) * step if step else rng.gauss(0, 1) for _ in range(3)]

    rows = [point() for _ in range(150)]
    search = br.NeighborSearch(rows, p=p)
    for k in (1, 2, 7, 40):
        x = point()
        found = search.nearest(x, k)
        assert [neighbor.row for neighbor in found] == exact_order(rows, x, p)[:k]
        assert found == search.nearest(x, k, scan=True)


def test_sorted_and_duplicate_rows():
    assert [n.row for n in br.NeighborSearch(range(20_000)).nearest(12.5, 3)] == [12, 13, 11]
    assert [n.row for n in br.NeighborSearch([[1, 2]] * 5000).nearest([0, 0], 3)] == [0, 1, 2]


def test_a_metric_of_your_own():
    def clock(a, b):
        return min(abs(a[0] - b[0]), 12 - abs(a[0] - b[0]))

    assert br.NeighborSearch([3, 11, 1], metric=clock).nearest(0, 2) == [(1, 1), (1, 2)]
    with pytest.raises(br.BayesRefError, match="metric's value"):
        br.NeighborSearch([3], metric=lambda a, b: math.nan).nearest(0)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: br.minkowski([0], [1], 0.5), "at least 1"),
        (lambda: br.minkowski([0], [1], math.nan), "finite"),
        (lambda: br.minkowski([0, 1], [1]), "expected 2 values"),
        (lambda: br.NeighborSearch([0, 1]).nearest(0, 3), "more than the 2 rows"),
        (lambda: br.NeighborSearch([0, 1]).nearest(0, 0), "at least 1"),
        (lambda: br.NeighborSearch([0, 1], metric="cosine"), "function metric"),
    ],
)
def test_bad_parameters(call, words):
    with pytest.raises(br.BayesRefError, match=words):
        call()
