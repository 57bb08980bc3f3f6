"""Bins, windows and neighbours: their edges, their widths, and the order of the rows."""

import math
from collections import Counter
from fractions import Fraction
from random import Random

import pytest
from pytest import approx

import bayes_ref as br
from bayes_ref.fits.names import MODELS
from bayes_ref.storage import dumps, loads
from tests.storage.models import LABELS, TABLES

TENTHS = [i / 10 for i in range(10)]


def test_tenths_fall_one_to_a_bin_and_one_to_a_box():
    assert br.Histogram.fit(TENTHS, width=0.1).counts == {(m,): 1 for m in range(10)}
    box = br.KernelDensity.fit(TENTHS, bandwidth=0.1, kernel="box")
    assert [box.pdf((i + 0.5) / 10) for i in range(10)] == approx([1] * 10)
    with br.precise():
        assert br.Histogram.fit([Fraction(3, 10)], width=Fraction(1, 10)).counts == {(3,): 1}


@pytest.mark.parametrize("seed", range(20))
def test_decimals_are_counted_as_exact_fractions_are(seed):
    rng = Random(seed)
    unit, offset = Fraction(10) ** rng.randint(-9, 2), rng.choice([0, -7, 10**3, -(10**9)])
    h, x0 = 2 * rng.randint(1, 4) * unit, rng.choice([0, 3, offset + 1]) * unit
    xs = [(offset + rng.randint(-20, 20)) * unit for _ in range(40)]
    floats = list(map(float, xs))
    histogram = br.Histogram.fit(floats, width=float(h), origin=float(x0))
    assert histogram.counts == Counter(((x - x0) // h,) for x in xs)
    box = br.KernelDensity.fit(floats, bandwidth=float(h), kernel="box")
    cdf = br.EmpiricalCDF(floats)
    for x in xs:
        assert box.pdf(float(x)) * 40 * h == approx(sum(x - h / 2 <= v < x + h / 2 for v in xs))
        assert cdf.density(float(x), float(h)) * 40 * h == approx(sum(x < v <= x + h for v in xs))


def test_a_value_that_is_merely_near_an_edge_stays_below_it():
    assert br.Histogram.fit([0.3 - 1e-14, -1e-300], width=0.1).counts.keys() == {(2,), (-1,)}
    stamps = [2**52 + i for i in range(8)]  # whose ulp is a quarter of a bin
    assert list(br.Histogram.fit(stamps, width=4).counts.values()) == [4, 4]


def test_an_old_density_keeps_its_edges_in_marginals_and_files():
    # In floats 0.3/0.1 is below 3, and 0.4 − 0.1 is above 0.3.
    bins = br.Histogram({(2, 0): 1}, 0.1, snap=False)
    box = br.KernelDensity([[0.3, 0]], 0.2, "box", snap=False)
    assert loads(dumps(bins.marginal([0]))).pdf(0.3) == approx(10)
    assert loads(dumps(box.marginal([0]))).pdf(0.4) == 0
    assert loads(dumps(br.KernelDensity([0.3], 0.2, "box"))).pdf(0.4) == approx(5)


@pytest.mark.parametrize("weight", [1e-3, 1e-200, 0.5])
@pytest.mark.parametrize("rule", ["scott", "silverman", "leave-one-out"])
def test_equal_weights_below_one_leave_a_width_as_it_is(weight, rule):
    rng = Random(1)
    xs, y, ws = [rng.gauss(0, 1) for _ in range(40)], [0, 1] * 20, [weight] * 40

    def widths(**given):
        return [
            *br.Histogram.fit(xs, **given).width,
            *br.KernelDensity.fit(xs, bandwidth=rule, **given).bandwidth,
            *br.fit_histogram(xs, y, **given).densities[1].width,
            *br.fit_parzen(xs, y, bandwidth=rule, **given).densities[1].bandwidth,
        ]

    assert widths(weights=ws) == approx(widths())


@pytest.mark.parametrize(("weights", "N"), [([8, 24], 32), ([0.25, 0.75], 1.6)])
def test_unequal_weights_count_as_frequencies_or_as_proportions(weights, N):
    sigma = math.sqrt(3)  # of 0 and 4, in the proportion 1 to 3
    assert br.KernelDensity.fit([0, 4], weights=weights).bandwidth == approx([sigma * N**-0.2])


@pytest.mark.parametrize("seed", range(12))
def test_no_width_is_likelier_than_that_of_leave_one_out(seed):
    """Rows in close pairs give the likelihood a second peak, at the width of a pair."""
    rng = Random(seed)
    xs = [rng.gauss(0, 3) for _ in range(8)]
    xs += [x + rng.gauss(0, 0.02) for x in xs[: rng.choice([0, 7, 7, 8])]]
    ws = [rng.choice([1, 1, 1 + seed % 2]) for _ in xs]
    copies = [x for x, w in zip(xs, ws) for _ in range(w)]

    def likelihood(h):
        left_out = [copies[:k] + copies[k + 1 :] for k in range(len(copies))]
        return sum(br.KernelDensity(rest, h).log_pdf(x) for x, rest in zip(copies, left_out))

    (h,) = br.KernelDensity.fit(xs, bandwidth="leave-one-out", weights=ws).bandwidth
    rivals = [h * (1 - 1e-5), h * (1 + 1e-5), *(2.0**i for i in range(-8, 4))]
    assert likelihood(h) > max(map(likelihood, rivals))


def test_every_row_as_near_as_the_kth_votes():
    assert br.fit_knn([0] * 100, ["a"] * 5 + ["b"] * 95).posterior(0)["b"] == approx(0.95)


@pytest.mark.parametrize("name", MODELS)
def test_no_model_depends_on_the_order_of_the_rows(name):
    kind = MODELS[name]
    X = TABLES["counts" if kind.columns == "numbers" else kind.columns]  # with many ties
    options = {"regularization": 0.01} if name == "mixtures" else {}
    expected = kind.fit(X, LABELS, **options).predict_proba(X)
    for seed in range(2):
        rows, y = zip(*Random(seed).sample(list(zip(X, LABELS)), len(X)))
        got = kind.fit(rows, y, **options).predict_proba(X)
        assert got == [approx(row, rel=1e-12) for row in expected]
