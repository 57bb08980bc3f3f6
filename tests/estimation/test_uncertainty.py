"""Each uncertainty covers a closed form, at jumps, poles and edges that nobody has pointed out."""

import math
import random

import pytest

import bayes_ref as br
from bayes_ref.numerics.calculus import integrate

SEEDS = range(4)


def assert_covers(estimate, truth, limit):
    assert abs(estimate.value - truth) <= estimate.uncertainty <= limit * abs(truth)


class Own:
    def __init__(self, log_pdf):
        self.log_pdf = log_pdf


@pytest.mark.parametrize("seed", range(30))
def test_integrals_with_a_jump_a_kink_or_a_pole_anywhere(seed):
    rng = random.Random(seed)
    c = rng.choice([rng.random(), 10 ** rng.uniform(-9, 0), 1 - 10 ** rng.uniform(-9, 0)])
    s = rng.choice([0.01, 0.1, 0.5, rng.uniform(0.01, 1)])
    sides = (c**s / s, (1 - c) ** s / s)
    for f, truth in [
        (lambda x: 1 + x + (x > c), 2.5 - c),
        (lambda x: abs(x - c), (c * c + (1 - c) ** 2) / 2),
        (lambda x: abs(x - c) ** (s - 1) if x != c else math.inf, sum(sides)),
        (lambda x: 1 + ((x - c) ** (s - 1) if x > c else 0), 1 + sides[1]),
    ]:
        assert_covers(integrate(f, [0, 1]), truth, 1e-3)
    # This pole lies between two floats, so the mass beside it is out of reach.
    found = integrate(lambda x: abs(x - 0.3 - 2e-17) ** (s - 1), [0, 1])
    assert abs(found.value - (0.3**s + 0.7**s) / s) <= found.uncertainty


@pytest.mark.parametrize("x", [9.999, 10 - 1e-7, 3.0001, 2])
def test_the_predictive_density_beside_an_edge(x):
    found = br.ParameterPosterior(
        lambda t: br.Uniform(0, t), [1, 3], br.Uniform(0, 10), low=0, high=10
    )
    edge = max(x, 3)  # ∫ θ⁻³ from there to 10, over ∫ θ⁻² from 3
    truth = (10 - edge) * (10 + edge) / (200 * edge**2) / (1 / 3 - 1 / 10)
    assert_covers(found.predictive(x), truth, 1e-6)


@pytest.mark.parametrize("seed", [0, 2])
def test_priors_with_poles_at_both_ends(seed):
    rng = random.Random(seed)
    a, b = (10 ** rng.uniform(-2, 0) if seed else 0.01 for _ in "ab")
    tosses = [rng.randrange(2) if seed else 1] * 3
    found = br.ParameterPosterior(br.Bernoulli, tosses, br.Beta(a, b), low=0, high=1)
    assert_covers(found.predictive(0), (b + tosses.count(0)) / (a + b + 3), 1e-5)


@pytest.mark.parametrize("seed", SEEDS)
def test_expectations_of_steps_windows_and_poles(seed):
    rng = random.Random(seed)
    found = br.ParameterPosterior(br.Bernoulli, [1], br.Uniform(0, 1), low=0, high=1)  # 2θ
    c = rng.uniform(0.3, 0.99)
    assert_covers(found.expectation(lambda t: t > c), 1 - c * c, 1e-10)
    assert_covers(found.expectation(lambda t: c < t < c + 0.002), 0.004 * (c + 0.001), 1e-9)
    pole = found.expectation(lambda t: abs(t - c) ** -0.5 / t)
    assert_covers(pole, 4 * (c**0.5 + (1 - c) ** 0.5), 1e-6)


@pytest.mark.parametrize("seed", range(2))
def test_a_prior_of_your_own_with_a_pole_inside(seed):
    c = random.Random(seed).uniform(0.1, 0.9)
    prior = Own(lambda t: -0.75 * math.log(abs(t - c)))
    found = br.ParameterPosterior(lambda t: br.Normal(0, 1), [0], prior, low=0, high=1)
    left, right = c**0.25, (1 - c) ** 0.25
    assert_covers(
        found.expectation(lambda t: t), c + (right**5 - left**5) / 5 / (left + right), 1e-6
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_estimates_at_edges_kinks_and_twin_peaks(seed):
    rng = random.Random(seed)
    xs = sorted(rng.uniform(1, 9) for _ in range(5))

    def estimate(family, data=xs, low=0):
        return br.ml_estimate(family, data, low=low, high=10)

    assert_covers(estimate(lambda t: br.Uniform(0, t)), xs[-1], 1e-11)
    assert_covers(estimate(lambda t: Own(lambda x: -abs(x - t))), xs[2], 1e-11)
    narrow = estimate(lambda t: br.Uniform(t - 1e-6, t + 1e-6), xs[:1])
    assert_covers(narrow, xs[0], 1e-5)
    twins = estimate(lambda t: br.Normal(t * t, 1), low=-10)
    root = math.sqrt(sum(xs) / 5)
    assert twins.uncertainty >= max(abs(twins.value - root), abs(twins.value + root))
    cut = br.map_estimate(lambda t: br.Normal(t, 1), xs, br.Uniform(0, xs[0]), low=-5, high=10)
    assert_covers(cut, xs[0], 1e-11)


def test_simulation_far_from_one():
    def simulate(unit):
        return br.simulate_estimator(max, br.Uniform(0, unit).sample, unit, size=4, trials=50)

    assert simulate(1e150).mse == pytest.approx([1e300 * v for v in simulate(1).mse])
    assert simulate(1e-100).mse == pytest.approx(
        [1e-200 * v for v in simulate(1).mse], rel=1e-9, abs=0
    )
    with pytest.raises(br.BayesRefError, match="overflow"):
        simulate(1e200)
