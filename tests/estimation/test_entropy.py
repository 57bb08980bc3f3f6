import math
import random
from fractions import Fraction

import pytest
from pytest import approx

import bayes_ref as br
from tests.problems import carried_error


def test_closed_forms():
    found = [
        br.maximum_entropy(low=1, high=4),
        br.maximum_entropy(mean=3),
        br.maximum_entropy(mean=1, variance=3),
    ]
    assert found == [br.Uniform(1, 4), br.Exponential(3), br.Normal(1, 3)]
    exact = [math.log(3), math.log(3 * math.e), math.log(6 * math.pi * math.e) / 2]
    assert list(map(br.entropy, found)) == approx(exact)
    with pytest.raises(br.BayesRefError, match="maximum_entropy_on"):
        br.maximum_entropy(low=0, high=1, mean=0.2)


def test_a_given_mean_makes_it_geometric():
    with br.precise():
        found = br.maximum_entropy_on([0, 1, 2], [Fraction(10, 7)])
    exact = [Fraction(n, 7) for n in (1, 2, 4)]
    assert max(map(carried_error, found.probabilities.values(), exact)) < 1e-45
    assert found.multipliers == approx([math.log(2)])


def test_no_moments_give_the_uniform_distribution():
    assert br.maximum_entropy_on({1, 2, 5}, []).entropy == approx(math.log(3))


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_it_recovers_an_exponential_family_from_its_moments(seed, unit):
    rng = random.Random(seed)
    a, b = rng.uniform(-2, 2), rng.uniform(-0.4, 0.1)
    odds = {k * unit: math.exp(a * k + b * k * k) for k in range(-3, 8)}
    p = {x: value / sum(odds.values()) for x, value in odds.items()}
    moments = [sum(p[x] * x**power for x in p) for power in (1, 2)]
    assert br.maximum_entropy_on(list(p), moments).probabilities == approx(p, rel=1e-7)


def test_functions_of_your_own():
    found = br.maximum_entropy_on([1, 2, 3, 4], [0.8], functions=[lambda x: x == 4])
    assert list(found.probabilities.values()) == approx([0.2 / 3] * 3 + [0.8])


@pytest.mark.parametrize("moments", [[7], [6], [3, 8], [3.5, 12.25], [3.5, 40]])
def test_moments_that_no_distribution_has(moments):
    with pytest.raises(br.BayesRefError, match="no distribution"):
        br.maximum_entropy_on(range(1, 7), moments)


def test_one_value_far_from_the_rest():
    p = br.maximum_entropy_on([0, 1, 1e8], [0.75]).probabilities
    assert [p[0], p[1], 1e8 * p[1e8]] == approx([0.5, 0.5, 0.25], rel=1e-6)
