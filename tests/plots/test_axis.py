import decimal
from fractions import Fraction
from random import Random

import pytest

from bayes_ref.plots import svg
from bayes_ref.plots.axis import Axis


def labels(axis, length=300):
    ticks, title = axis.ticks(length)
    return [words for _, words in ticks], title


@pytest.mark.parametrize(
    ("low", "high", "expected", "title"),
    [
        (0, 0.7, "0 0.1 0.2 0.3 0.4 0.5 0.6 0.7", "x"),
        (-2.5, 2.5, "−2 −1 0 1 2", "x"),
        (1990, 2030, "1990 2000 2010 2020 2030", "x"),
        (0, 4e-12, "0 1e−12 2e−12 3e−12 4e−12", "x"),
        (0, 4e9, "0 1e9 2e9 3e9 4e9", "x"),
        (1e9 + 1, 1e9 + 5, "1 2 3 4 5", "x − 1e9"),
        (-1e9 - 2, -1e9 + 2, "−2 −1 0 1 2", "x + 1e9"),
    ],
)
def test_ticks_are_round_and_short(low, high, expected, title):
    assert labels(Axis("x", low, high)) == (expected.split(), title)


def test_in_any_units_ticks_stand_where_they_say_and_keep_apart():
    rng = Random(0)
    for _ in range(400):
        span = 10 ** rng.uniform(-200, 200) if rng.random() < 0.4 else 10 ** rng.uniform(-5, 7)
        low = span * rng.choice([-1, 1]) * 10 ** rng.uniform(-1, 12)
        axis = Axis("x", low, low + span)
        ticks, title = axis.ticks(230)
        assert len(ticks) >= 2
        offset = Fraction(title[1:].replace("−", "-").replace(" ", "") or 0)
        start, length = Fraction(axis.low), Fraction(axis.high) - Fraction(axis.low)
        for place, words in ticks:
            value = Fraction(words.replace("−", "-")) - offset
            assert 0 <= place <= 1
            assert float((value - start) / length) == pytest.approx(place, abs=1e-3)
        for (a, first), (b, second) in zip(ticks, ticks[1:]):
            assert (b - a) * 230 > (svg.width(first) + svg.width(second)) / 2


def test_logarithmic_ticks():
    assert labels(Axis("p", -2.1, -0.9, logarithmic=True))[0] == ["0.01", "0.02", "0.05", "0.1"]
    assert labels(Axis("p", -21, 1, logarithmic=True), 150)[0][::2] == ["1e−20", "1e−10", "1"]


def test_the_callers_decimal_context_changes_nothing():
    with decimal.localcontext(decimal.Context(prec=2)):
        assert labels(Axis("x", 1990, 2030))[0][1:3] == ["2000", "2010"]


def test_close_thresholds_get_the_digits_to_differ():
    assert Axis("x", -30, 30).spell([2.99952, 3.00048]) == ["2.9995", "3.0005"]
