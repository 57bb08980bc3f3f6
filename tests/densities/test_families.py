import math
import pickle
import random
from fractions import Fraction
from itertools import product

import pytest
from pytest import approx

import bayes_ref as br
from tests.problems import carried_error, flat

DATA = [-1.0, 0.25, 0.5, 2.0]
PLANE = [(-1, 0), (0.5, 1), (1, -0.5), (2, 2)]
LINE = [
    br.Normal(1, 0.5),
    br.Uniform(-1, 2.5),
    br.Exponential(0.5),
    br.StudentT([1], [[0.5]], 9),
    br.Beta(3, 4.5),
    br.Mixture([0.3, 0.7], [br.Normal(-2, 1), br.Uniform(0, 1)]),
    br.Histogram.fit(DATA, width=0.75, origin=0.25, weights=[1, 2, 3, 0.5]),
    br.KernelDensity.fit(DATA, weights=[1, 2, 3, 0.5]),
    br.KernelDensity.fit(DATA, bandwidth=1.5, kernel="box"),
    br.KernelDensity.fit(DATA, bandwidth=0.5, kernel=lambda u: max(1 - abs(u), 0)),
]
SURFACE = [
    br.Gaussian([1, -1], [[2, 0.9], [0.9, 1]]),
    br.SphericalGaussian([1, 0], 1.5),
    br.StudentT([0, 1], [[0.8, 0], [0.3, 0.6]], 30),
    br.Independent([br.Normal(0, 2), br.Uniform(0, 3)]),
    br.Histogram.fit(PLANE, width=[1, 0.5]),
    br.KernelDensity.fit(PLANE, bandwidth=[1, 0.5]),
    br.KernelDensity.fit(PLANE, bandwidth=[1, 2], kernel="box"),
]


def midpoints(reach, step):
    return [(i + 0.5) * step - reach for i in range(round(2 * reach / step))]


def name(density):
    return type(density).__name__


@pytest.mark.parametrize("density", LINE, ids=name)
def test_on_a_line_it_integrates_to_one_and_samples_have_its_mean(density):
    xs = midpoints(12, 1 / 128)
    masses = [density.pdf(x) / 128 for x in xs]
    assert math.fsum(masses) == approx(1, abs=2e-5)
    if not callable(getattr(density, "kernel", None)):
        rng = random.Random(0)
        (mean,) = br.mean([density.sample(rng) for _ in range(3000)])
        assert mean == approx(sum(x * mass for x, mass in zip(xs, masses)), abs=0.08)


@pytest.mark.parametrize("density", SURFACE, ids=name)
def test_on_a_plane_it_integrates_to_one_and_is_a_value(density):
    xs = midpoints(9, 0.25)
    assert math.fsum(map(density.pdf, product(xs, xs))) / 16 == approx(1, abs=1e-5)
    copy = pickle.loads(pickle.dumps(density))
    assert (copy, hash(copy)) == (density, hash(density))


@pytest.mark.parametrize(
    ("density", "outcomes"),
    [
        (br.Bernoulli(0.3), [0, 1]),
        (br.Binomial(7, 0.3), range(-1, 9)),
        (br.Binomial(80, 0.9), range(81)),
        (br.Binomial(3, 0), range(4)),
        (br.Categorical({"a": 0.2, 3: 0.8}), ["a", 3, "b"]),
        (br.Multinomial([0.2, 0, 0.8]), [x for x in product(range(5), repeat=3) if sum(x) == 4]),
    ],
)
def test_it_sums_to_one(density, outcomes):
    assert math.fsum(map(density.pdf, outcomes)) == approx(1, abs=1e-14)


def test_a_correlated_gaussian_by_hand():
    # det Σ = 5 and Σ⁻¹ = [[3, −1], [−1, 2]]/5, so at x − μ = (1, −2) the form is 3.
    density = br.Gaussian([1, 1], [[2, 1], [1, 3]])
    assert density.pdf([2, -1]) == approx(math.exp(-1.5) / (2 * math.pi * 5**0.5), rel=1e-14)
    assert density.mahalanobis([2, -1]) == approx(3**0.5)
    rng = random.Random(1)
    fitted = br.Gaussian.fit([density.sample(rng) for _ in range(4000)])
    assert flat(fitted.covariance) == approx([2, 1, 1, 3], abs=0.15)


def test_either_triangle_and_either_sign_give_the_same_factor():
    lower = br.Gaussian.from_factor([0, 0], [[2, 0], [1, 3]])
    assert lower == br.Gaussian.from_factor([0, 0], [[-2, -1], [0, 3]])
    assert lower == br.Gaussian([0, 0], [[4, 2], [2, 10]])


def test_weighted_moments_in_exact_fractions():
    rows, weights = [(0, 1), (3, 0), (1, 5)], [1, 2, 4]
    # (N∑wab − ∑wa∑wb) / (N(N − 1)), with N = 7.
    exact = [
        Fraction(7 * ab - a * b, 42)
        for ab, a, b in [(22, 10, 10), (20, 10, 21), (20, 21, 10), (101, 21, 21)]
    ]
    with br.precise():
        direct = br.covariance(rows, weights=weights, ddof=1)
        factored = br.Gaussian.fit(rows, weights=weights, ddof=1).covariance
    assert max(map(carried_error, flat(direct) + flat(factored), exact * 2)) < 1e-55


def test_a_bernoulli_near_one_keeps_its_complement():
    coin = br.Bernoulli.fit([1], smoothing=1e-20)
    assert coin.log_pdf(0) == approx(math.log(1e-20), rel=1e-15)


def test_windows_are_half_open():
    histogram = br.Histogram.fit([0, 1, 1], width=1)
    assert [histogram.pdf(x) for x in (-0.01, 0, 1, 2)] == approx([0, 1 / 3, 2 / 3, 0])
    box = br.KernelDensity.fit([0], bandwidth=2, kernel="box")
    assert [box.pdf(x) for x in (-1, 1)] == approx([0, 0.5])


def test_a_histogram_stores_only_occupied_bins():
    assert len(br.Histogram.fit([[0] * 40, [1e6] * 40], width=0.001).counts) == 2


def test_bandwidth_rules():
    sigmas = [1.171875**0.5, 0.921875**0.5]
    assert br.KernelDensity.fit(PLANE).bandwidth == approx([s * 4 ** (-1 / 6) for s in sigmas])
    silverman = br.KernelDensity.fit([-1, 1], bandwidth="silverman")
    assert silverman.bandwidth == approx([1.5**-0.2])
    # With two rows, each is scored by a Gaussian on the other, and the best σ is their gap.
    assert br.KernelDensity.fit([1, 4], bandwidth="leave-one-out").bandwidth == approx([3])


def test_leave_one_out_beats_its_neighbours():
    rng = random.Random(2)
    xs = [rng.gauss(rng.choice([0, 6]), 1) for _ in range(40)]

    def score(h):
        rest = (br.KernelDensity.fit(xs[:k] + xs[k + 1 :], bandwidth=h) for k in range(40))
        return sum(density.log_pdf(x) for density, x in zip(rest, xs))

    (h,) = br.KernelDensity.fit(xs, bandwidth="leave-one-out").bandwidth
    assert score(h) > max(score(h * 0.99), score(h * 1.01))


@pytest.mark.parametrize(("p", "volume"), [(1, 98), (2, 25 * math.pi), (math.inf, 64)])
def test_the_neighbour_density_measures_its_ball(p, volume):
    density = br.NeighborDensity.fit([(0, 1), (3, 4), (9, 9)], k=2, p=p)
    assert density.pdf([0, 0]) == approx(2 / (3 * volume))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: br.Normal(0, 0), "variance must be positive"),
        (lambda: br.Normal.fit([0.1] * 3), "variance is zero"),
        (lambda: br.Normal.fit([1e200, 3e200]), "rescale"),
        (lambda: br.Normal(0, 1).log_pdf(math.nan), "missing"),
        (lambda: br.Gaussian([0, 0], [[1, 0.5], [0.4, 1]]), "symmetric"),
        (lambda: br.Gaussian([0, 0], [[0.1, 0.3], [0.3, 0.9]]), "singular|not positive"),
        (lambda: br.Gaussian([0, 0], [[1, 0]]), "2 by 2"),
        (lambda: br.Gaussian.from_factor([0, 0], [[1, 1], [1, 2]]), "triangular"),
        (lambda: br.Uniform(1, 1), "below high"),
        (lambda: br.Exponential.fit([-1, 2]), "from 0 up"),
        (lambda: br.Bernoulli(1.5), "from 0 to 1"),
        (lambda: br.Bernoulli(0.5).pdf(2), "0 or 1"),
        (lambda: br.Binomial.fit([5], trials=4), "at most trials"),
        (lambda: br.Categorical({"a": 0.5}), "sum to 1"),
        (lambda: br.Multinomial([1]).pdf([-1]), "negative"),
        (lambda: br.Mixture([1], [br.Normal]), "object with log_pdf"),
        (lambda: br.Mixture([0.5, 0.5], [LINE[0], SURFACE[0]]), "same columns"),
        (lambda: br.KernelDensity.fit(DATA, bandwidth=0), "bandwidth must be positive"),
        (lambda: br.KernelDensity.fit(PLANE, bandwidth=[1]), "one per column"),
        (lambda: br.KernelDensity.fit(DATA, bandwidth="auto"), "'scott'"),
        (lambda: br.KernelDensity.fit(DATA, kernel="cosine"), "'box'"),
        (lambda: br.KernelDensity.fit([1, 1]), "constant"),
        (lambda: br.KernelDensity.fit(DATA * 2, bandwidth="leave-one-out"), "duplicate"),
        (lambda: br.Histogram.fit(DATA, width=-1), "width must be positive"),
        (lambda: br.NeighborDensity.fit(DATA, k=5), "more than the 4 rows"),
    ],
)
def test_bad_parameters(call, words):
    with pytest.raises(br.BayesRefError, match=words):
        call()
