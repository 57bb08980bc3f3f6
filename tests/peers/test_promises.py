"""The measure catches the faults that it is there for."""

import math

import pytest
from mpmath import log

from bayes_ref.numerics import arithmetic
from tests.peers import truth
from tests.peers.promises import measure
from tests.peers.tables import TABLES


def test_squaring_before_centring_breaks_only_the_promise_in_floats():
    def naive(xs):
        mean = arithmetic.total(xs) / len(xs)
        return [arithmetic.dot(xs, xs) / len(xs) - mean * mean]

    xs = [x[0] + 1e6 for x in TABLES["ordinary"].X]
    errors = measure(naive, lambda xs: [truth.moments(xs, [1] * len(xs))[1]], xs)
    assert errors.share > 100 and errors.ulps <= 1 and errors.carried <= 1e-40


def test_a_stray_float_function_loses_only_the_carried_digits():
    errors = measure(lambda x: [math.log(x)], lambda x: [log(x)], 7.3)
    assert errors.share <= 1 and errors.carried > 1e-20


@pytest.mark.parametrize("wrong", [math.nan, -math.inf, 1 + 1e-12])
def test_a_wrong_answer_breaks_every_promise(wrong):
    errors = measure(lambda: [[0.0, wrong]], lambda: [[0, 1]])
    assert errors.share > 1 and errors.ulps > 1 and errors.carried > 1e-40
