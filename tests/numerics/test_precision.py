import asyncio
import decimal
import math
import operator
import pickle
import statistics
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

import bayes_ref as br
from bayes_ref.numerics.arithmetic import exp, log, log1p, real, sqrt, tau
from bayes_ref.numerics.precision import is_precise, more_digits, within_range
from bayes_ref.numerics.special import log_gamma, normal_cdf, normal_quantile
from tests.problems import carried_error

PI = "3.14159265358979323846264338327950288419716939937510582097494459"
ARITHMETIC = [
    operator.add,
    operator.sub,
    operator.mul,
    operator.truediv,
    operator.floordiv,
    operator.mod,
]


@pytest.mark.parametrize("operation", ARITHMETIC)
@pytest.mark.parametrize("other", [-0.1, -7])
def test_operators_carry_the_digits_from_either_side(operation, other):
    with br.precise():
        third = real(1) / 3
    assert (
        carried_error(operation(third, other), operation(Fraction(1, 3), Fraction(other))) < 1e-60
    )
    if (operation, other) != (operator.mod, -7):  # that remainder is zero
        exact = operation(Fraction(other), Fraction(1, 3))
        assert carried_error(operation(other, third), exact) < 1e-60


def test_comparisons_see_the_digits():
    with br.precise():
        above = real(1) + 1e-40
        tiny = real(1e-300) * 1e-300
    assert float(above) == 1
    assert [above > 1, above >= 1, above != 1, -above < -1, abs(-above) > 1] == [True] * 5
    assert [above == 1, above <= 1, above < 1, above < math.nan, above == "1"] == [False] * 5
    assert tiny and float(tiny) == 0
    assert pickle.loads(pickle.dumps(above)) == above


def test_functions_match_known_constants():
    with br.precise():
        pairs = [
            (tau() / 2, PI),
            (exp(2 * log_gamma(0.5)), PI),
            (exp(log_gamma(31)), math.factorial(30)),
            (log(2), "0.693147180559945309417232121458176568075500134360255254120680009"),
            (sqrt(2), "1.41421356237309504880168872420969807856967187537694807317667974"),
            (log1p(2**-100), Fraction(1, 2**100) - Fraction(1, 2**201)),
            (normal_cdf(normal_quantile(2**-40)), Fraction(1, 2**40)),
        ]
    assert max(carried_error(got, exact) for got, exact in pairs) < 1e-55


@pytest.mark.parametrize("z", [-30, -6.01, -5.99, -1, 0, 2])
def test_the_normal_cdf_agrees_with_erfc(z):
    with br.precise():
        assert normal_cdf(z) == pytest.approx(math.erfc(-z / 2**0.5) / 2, rel=1e-12, abs=0)


@pytest.mark.skipif(sys.platform == "emscripten", reason="no threads")
def test_the_switch_is_local_and_ignores_the_callers_decimal_settings():
    with decimal.localcontext() as context, br.precise(), ThreadPoolExecutor() as pool:
        context.prec = 3
        context.traps[decimal.FloatOperation] = context.traps[decimal.Inexact] = True
        variance = br.Normal.fit([0, 1.0, 2]).variance
        inherits = bool(getattr(sys.flags, "thread_inherit_context", False))
        assert pool.submit(is_precise).result() == inherits
    assert carried_error(variance, Fraction(2, 3)) < 1e-60
    assert not is_precise()


@pytest.mark.parametrize("inside", [False, True])
def test_mixing_the_precisions_raises(inside):
    with br.precise(inside):
        model = br.fit_qda([0, 1, 5, 7], list("aabb"))
    density = model.densities["a"]
    uses = [
        lambda: model.posterior(1),
        lambda: model.with_priors("equal"),
        lambda: density.log_pdf(1),
        lambda: br.Mixture([1], [density]),
        lambda: br.BayesClassifier([1], {0: density}),
        lambda: br.chernoff_bound(model),
        lambda: br.quadratic_discriminants(model),
    ]
    for use in uses:
        with br.precise(not inside), pytest.raises(br.PrecisionError, match="same side"):
            use()


@pytest.mark.skipif(sys.platform == "emscripten", reason="no event loop of our own")
def test_as_a_decorator_it_keeps_the_digits_or_refuses():
    @br.precise()
    async def third():
        await asyncio.sleep(0)
        return real(1) / 3

    def thirds():
        yield real(1) / 3

    async def slow_thirds():
        yield real(1) / 3

    assert carried_error(asyncio.run(third()), Fraction(1, 3)) < 1e-60
    assert carried_error(br.precise()(lambda: real(1) / 3)(), Fraction(1, 3)) < 1e-60
    for generator in (thirds, slow_thirds):
        with pytest.raises(br.BayesRefError, match="generator"):
            br.precise()(generator)
    with pytest.raises(br.BayesRefError, match=r"@precise\(\)"):
        br.precise(thirds)


def test_one_object_may_be_entered_again_and_within_itself():
    block = br.precise()
    for _ in range(2):
        with block:
            with br.precise(False), block:
                assert is_precise()
            assert is_precise()
        assert not is_precise()


def test_statistics_keeps_the_digits():
    with br.precise():
        values = [real(1) / 3, real(1) / 7]
    assert carried_error(statistics.mean(values) + 1, Fraction(26, 21)) < 1e-60


def test_more_digits_end_with_their_block():
    with more_digits(300):
        assert (real(1e200) + 1) - 1e200 == 1
    with br.precise():
        assert (real(1e200) + 1) - 1e200 != 1


@pytest.mark.parametrize("x", [1e70, -1e70, 1e300, 7.5, -7.5, 1e-70])
@pytest.mark.parametrize("y", [7, -7, 0.1])
def test_a_remainder_is_exact_however_long_the_quotient(x, y):
    with br.precise():
        quotient, remainder = divmod(real(x), y)
    assert Fraction(quotient.digits) == Fraction(x) // Fraction(y)
    assert carried_error(remainder, Fraction(x) % Fraction(y)) < 1e-60


def test_whole_numbers_are_taken_from_the_digits():
    with br.precise():
        below, above, large = real(1) - 1e-30, real(1) + 1e-30, real(1e20) + 1
        half = real(0.5) + 1e-30
    assert (math.floor(below), int(below), math.trunc(-below), math.ceil(above)) == (0, 0, 0, 2)
    assert (round(half), round(half / 4, 2), int(large)) == (1, 0.13, 10**20 + 1)
    assert large.is_integer() and not above.is_integer()


@pytest.mark.parametrize("power", [0.5, 1.5, -0.5, -2.5, 0.25])
def test_a_fractional_power_keeps_the_digits(power):
    with br.precise():
        assert carried_error((real(7) ** power) ** 4, Fraction(7) ** int(4 * power)) < 1e-61


def test_rounding_alone_makes_no_difference():
    with br.precise():
        x = real(1e-5)  # which has 69 digits
        mean = (x + x + x) / 3
        assert (mean - x, mean == x, mean < x, mean > x, 2 * x // x) == (0, True, False, False, 2)
        assert (0 - x**20, x - math.inf) == (-(x**20), -math.inf) and x + 1e-60 > x


def test_a_narrow_range_is_left_with_an_error_whatever_is_cached():
    tiny = [[1e-20, 0], [0, 1e-20]]
    with br.precise():
        Sigma = br.Matrix(tiny)
        assert br.formulas.det(Sigma) > 0 and real(1e-20) ** 2.25 > 0
    with within_range(1e-38, 3e38):
        assert br.formulas.ball_volume(1, 2) == pytest.approx(math.pi)
        with pytest.raises(br.BayesRefError):
            br.formulas.det(Sigma)
        with pytest.raises(ArithmeticError):
            real(1e-20) ** 2.25
        with pytest.raises(ArithmeticError):
            br.Vector([1e20]) @ [1e20]
