import math
from pathlib import Path

import pytest

from bayes_ref.lecture import figures
from tests.plots.reading import Drawing, covers, texts

DOCS = Path(__file__).parents[2] / "docs"
REMEDY = "run: python -m bayes_ref.lecture.figures docs/figures"


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    folder = tmp_path_factory.mktemp("figures") / "new"
    figures.write_all(folder)
    return {path.stem: path.read_text(encoding="utf-8") for path in folder.iterdir()}


def test_the_figures_in_the_docs_are_current(drawn):
    kept = {p.stem: p.read_text(encoding="utf-8") for p in (DOCS / "figures").glob("*.svg")}
    stale = [name for name in {*kept, *drawn} if kept.get(name) != drawn.get(name)]
    assert not stale, REMEDY
    assert max(len(svg.encode()) for svg in drawn.values()) < 50_000


def test_the_tour_shows_every_figure():
    tour = (DOCS / "tour.md").read_text(encoding="utf-8")
    assert [name for name in figures.FIGURES if f"(figures/{name}.svg)" not in tour] == []


def test_the_threshold_moves_with_the_loss(drawn):
    shown = texts(drawn["thresholds"])
    assert {"Threshold at 0.5", f"Threshold at {(1 - math.log(2)) / 2:.3f}"} <= set(shown)


def test_only_unequal_covariances_bend_the_boundaries(drawn):
    corners = [len(Drawing(drawn["gaussian-cases"], i).region(0)[0]) for i in range(3)]
    assert max(corners[:2]) < 10 < corners[2]


def test_a_strong_prior_takes_the_rarer_classs_mean(drawn):
    drawings = [Drawing(drawn["prior-shift"], i) for i in range(3)]
    assert [covers(d.scaled(d.region(0)), 1.2, 0.7) for d in drawings] == [False, False, True]


def test_a_region_falls_in_two(drawn):
    assert [len(Drawing(drawn["disconnected-regions"], i).region(1)) for i in (0, 1)] == [2, 2]


def test_the_posterior_narrows_around_the_true_mean(drawn):
    drawing = Drawing(drawn["posterior"])
    peaks = [max(drawing.scaled(drawing.curves(k))[0], key=lambda p: p[1]) for k in range(4)]
    heights = [math.sqrt((1 / 1.21591**2 + N / 4) / math.tau) for N in (0, 2, 10, 100)]
    assert [height for _, height in peaks] == pytest.approx(heights, abs=0.005)
    assert (peaks[0][0], peaks[-1][0]) == (pytest.approx(7, abs=0.02), pytest.approx(8.5, abs=0.4))


@pytest.mark.parametrize("name", ["knn-regions", "parzen-regions"])
def test_more_smoothing_gives_fewer_regions(drawn, name):
    counts = [sum(len(Drawing(drawn[name], i).region(k)) for k in range(3)) for i in range(3)]
    assert counts[0] > counts[1] >= counts[2]


def test_no_estimate_or_row_is_cut_off(drawn):
    for i in range(9):
        assert min(y for _, y in Drawing(drawn["smoothing"], i).curves(0)[0]) > 0
    assert not any("rows shown" in svg for svg in drawn.values())
