import math
from random import Random

import pytest

from bayes_ref.plots.outlines import trace
from tests.plots.reading import area, covers


def test_a_disc_leaves_a_hole_of_its_own_area():
    rings = trace(lambda u, v: int(math.hypot(u - 0.4, v - 0.55) < 0.3)).rings
    assert area(rings[1]) == pytest.approx(math.pi * 0.09, rel=3e-3)
    assert area(rings[0]) == pytest.approx(1 - area(rings[1]))
    assert not covers(rings[0], 0.4, 0.55)
    assert len(rings[1][0]) < 100


def test_a_rectangle_keeps_its_corners():
    (ring,) = trace(lambda u, v: int(0.207 < u < 0.607 and 0.318 < v < 0.832)).rings[1]
    for corner in [(0.207, 0.318), (0.607, 0.318), (0.607, 0.832), (0.207, 0.832)]:
        assert min(math.dist(corner, point) for point in ring) < 5e-4


def test_a_band_thinner_than_a_cell_is_found_between_two_regions():
    rings = trace(lambda u, v: (u > 0.3 + v / 3) + (u > 0.303 + v / 3)).rings
    assert len(rings[1]) == 1
    assert area(rings[1]) == pytest.approx(0.003, rel=0.15)


@pytest.mark.parametrize("seed", range(4))
def test_voronoi_cells_tile_the_square_and_hold_their_own_points(seed):
    rng = Random(seed)
    sites = [(rng.random(), rng.random()) for _ in range(20)]

    def label(u, v):
        return min(range(20), key=lambda i: math.dist(sites[i], (u, v))) % 5

    rings = trace(label).rings
    assert sum(map(area, rings.values())) == pytest.approx(1)
    wrong = 0
    for _ in range(300):
        u, v = rng.random(), rng.random()
        (painted,) = [k for k in rings if covers(rings[k], u, v)]
        wrong += painted != label(u, v)
    assert wrong <= 2
