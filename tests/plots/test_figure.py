import math
import pickle
import xml.etree.ElementTree as ET
from itertools import combinations

import pytest

import bayes_ref as br
from bayes_ref.plots import plot_densities, side_by_side
from bayes_ref.plots.marks import COLOURS, styles
from tests.plots.awkward import LABELS, awkward_figures
from tests.plots.reading import NS, texts


def bell(name="bell", title=""):
    return plot_densities({name: br.Normal(0, 1)}, title=title)


def test_a_figure_shows_in_jupyter_saves_and_pickles(tmp_path):
    figure = bell(title="μ ≤ 1")
    figure.save(tmp_path / "bell.svg")
    assert (tmp_path / "bell.svg").read_bytes().decode() == figure._repr_svg_() == figure.svg
    assert ET.parse(tmp_path / "bell.svg").find(f"{NS}title").text == "μ ≤ 1"
    assert pickle.loads(pickle.dumps(bell(title="μ ≤ 1"))).svg == figure.svg


def test_a_name_that_promises_another_format_is_refused(tmp_path):
    with pytest.raises(br.BayesRefError, match=r"end it in \.svg"):
        bell().save(tmp_path / "bell.PNG")
    assert not list(tmp_path.iterdir())


def test_users_text_stays_text():
    for figure in awkward_figures():
        tags = {e.tag.removeprefix(NS) for e in ET.fromstring(figure.svg.encode()).iter()}
        assert tags == {"svg", "title", "rect", "g", "path", "text"}
    shown = texts(awkward_figures()[0].svg)
    assert LABELS[0] in shown
    assert r"WWW\x00\n\ud800\u202e" in shown


def test_a_shortened_name_keeps_both_ends_and_a_tooltip():
    (text,) = (t for t in ET.fromstring(bell(LABELS[1]).svg).iter(f"{NS}text") if "…" in t.text)
    assert text.text.startswith("a very long") and text.text.endswith("number one")
    assert text.find(f"{NS}title").text == LABELS[1]


def test_legends_are_shared_only_when_they_agree():
    assert texts(side_by_side([bell(), bell()]).svg).count("bell") == 1
    assert texts(side_by_side([bell(), bell(), bell("other")]).svg).count("bell") == 2


@pytest.mark.parametrize(
    ("figures", "columns", "message"),
    [([], 3, "at least one"), (["x"], 3, "expected a Figure"), ([bell()], 0, "columns")],
)
def test_bad_arrangements(figures, columns, message):
    with pytest.raises(br.BayesRefError, match=message):
        side_by_side(figures, columns=columns)


def test_every_class_differs_in_more_than_colour():
    assert len({(s.colour, s.marker) for s in styles(42)}) == 42
    assert len({s.marker for s in styles(6)}) == len({s.dash for s in styles(6)}) == 6
    with pytest.raises(br.BayesRefError, match="not 43"):
        styles(43)


# Dichromats' sight in linear RGB, after Viénot, Brettel and Mollon (1999).
SIGHT = {
    "protanopia": [[0.11238, 0.88762, 0], [0.11238, 0.88762, 0], [0.00401, -0.00401, 1]],
    "deuteranopia": [[0.29275, 0.70725, 0], [0.29275, 0.70725, 0], [-0.02234, 0.02234, 1]],
}
TO_XYZ = [[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]]


def seen(colour, sight):
    """Return CIE L*a*b*, in which a distance of about 2 is just noticeable."""
    rgb = [int(colour[i : i + 2], 16) / 255 for i in (1, 3, 5)]
    v = [c / 12.92 if c < 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in rgb]
    for matrix in (SIGHT[sight], TO_XYZ):
        v = [max(0, sum(m * c for m, c in zip(row, v))) for row in matrix]
    x, y, z = (c ** (1 / 3) for c in v)
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)


@pytest.mark.parametrize("sight", SIGHT)
def test_colour_blind_readers_can_tell_the_colours_apart(sight):
    colours = [seen(colour, sight) for colour in (*COLOURS, "#ffffff")]
    assert min(math.dist(a, b) for a, b in combinations(colours, 2)) > 15


def test_the_same_measure_confuses_a_plain_red_and_green():
    assert math.dist(seen("#d62728", "deuteranopia"), seen("#2ca02c", "deuteranopia")) < 15
