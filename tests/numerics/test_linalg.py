import math
import random

import pytest
from pytest import approx

from bayes_ref import SingularCovarianceError
from bayes_ref.densities.ellipsoid import Ellipsoid
from bayes_ref.numerics import linalg
from bayes_ref.numerics.calculus import argmax_with_uncertainty, integrate, ladder
from tests.problems import flat

S = [[4, 12, -16], [12, 37, -43], [-16, -43, 98]]
L = [[2, 0, 0], [6, 1, 0], [-8, 5, 3]]


def test_cholesky_and_what_follows_from_it():
    assert linalg.cholesky(S) == L
    assert Ellipsoid.from_factor([0, 0, 0], L).log_sqrt_det == approx(math.log(6))
    assert linalg.solve_factored(L, [-20, -43, 192]) == approx([1, 2, 3])
    with pytest.raises(SingularCovarianceError):
        linalg.cholesky([[1, 2], [2, 1]])


def test_qr_of_a_textbook_matrix():
    L = linalg.gram_factor([[12, 6, -4], [-51, 167, 24], [4, -68, -41]])
    assert flat(zip(*L)) == approx([14, 21, -14, 0, 175, -70, 0, 0, 35])


def test_a_factor_takes_in_more_rows():
    L = linalg.gram_factor([[1, 2], [3, -1]], [[2, 0], [1, 3]])
    assert flat(linalg.product(L, linalg.transpose(L))) == approx([9, 3, 3, 20])


def test_eigenvalues_of_the_second_difference_matrix():
    A = [[2 * (i == j) - (abs(i - j) == 1) for j in range(6)] for i in range(6)]
    exact = [2 - 2 * math.cos(k * math.pi / 7) for k in range(1, 7)]
    assert linalg.symmetric_eigen(A)[0] == approx(exact, rel=1e-14)


@pytest.mark.parametrize("seed", range(5))
def test_eigenvectors_are_orthonormal_and_only_stretched(seed):
    rng = random.Random(seed)
    B = [[rng.gauss(0, 1) for _ in range(5)] for _ in range(5)]
    A = [[B[i][j] + B[j][i] for j in range(5)] for i in range(5)]
    values, V = linalg.symmetric_eigen(A)
    assert flat(linalg.product(V, linalg.transpose(V))) == approx(flat(linalg.diagonal([1] * 5)))
    for value, v in zip(values, V):
        assert linalg.apply(A, v) == approx([value * entry for entry in v])


def test_quadrature_covers_its_error_at_a_kink_and_a_needle():
    kink = integrate(lambda x: abs(x - 1 / 3), [0, 1])
    assert abs(kink.value - 5 / 18) <= kink.uncertainty < 1e-11
    needle = integrate(lambda x: math.exp(-((x * 1e6) ** 2)), ladder(0, 1e-6, -5, 9))
    assert abs(needle.value - math.pi**0.5 / 1e6) <= needle.uncertainty < 1e-17


def test_the_search_covers_its_error_inside_and_at_an_end():
    inside = argmax_with_uncertainty(lambda x: math.log(x) - x / 3, 0.1, 50)
    assert abs(inside.value - 3) <= inside.uncertainty < 1e-5
    assert argmax_with_uncertainty(lambda x: -x, 2, 5).value == 2


@pytest.mark.parametrize("step", [2.0, 2.0**-22])
def test_a_long_table_keeps_its_digits_whichever_route_it_takes(step):
    # u and v are orthogonal, of length 40.
    u, v = [1.0, -1.0] * 800, [1.0, 1.0, -1.0, -1.0] * 400
    columns = [u, [3 * a + step * b for a, b in zip(u, v)]]
    assert flat(linalg.gram_factor(columns)) == approx([40, 0, 120, 40 * step], rel=1e-13)
    widened = linalg.gram_factor(columns, [[30, 0], [0, 0]])
    assert flat(widened) == approx([50, 0, 96, math.hypot(72, 40 * step)], rel=1e-13)


@pytest.mark.parametrize("unit", [2.0**-600, 2.0**600])
def test_a_long_table_is_factored_where_its_squares_leave_the_floats(unit):
    u, v = [unit, -unit] * 800, [unit, unit, -unit, -unit] * 400
    L = linalg.gram_factor([u, [3 * a + 2 * b for a, b in zip(u, v)]])
    assert [entry / unit for entry in flat(L)] == approx([40, 0, 120, 80], rel=1e-13)


def test_a_long_table_shows_a_repeated_column_by_a_zero():
    u = [1.0, -1.0] * 512  # of length 32
    assert flat(linalg.gram_factor([u, u])) == [32, 0, 32, 0]


@pytest.mark.parametrize("size", range(1, 9))
def test_solving_by_columns_gives_the_very_same_floats(size):
    rng = random.Random(size)
    L = [[rng.gauss(0, 1) for _ in range(size)] for _ in range(size)]
    bs = [[rng.gauss(0, 1) for _ in L] for _ in range(3)]
    by_columns = linalg.solve_lower_for_each(L, linalg.transpose(bs))
    assert list(map(list, zip(*by_columns))) == [linalg.solve_lower(L, b) for b in bs]
