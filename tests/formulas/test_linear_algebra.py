"""The linear algebra, against Leibniz's and Cramer's formulas in exact fractions."""

from fractions import Fraction as F
from itertools import combinations, permutations
from math import comb, log, prod
from random import Random

import pytest

from bayes_ref import BayesRefError, Matrix, SingularCovarianceError, formulas as f, precise
from bayes_ref.formulas import cholesky, det, eigenvalues, inverse, log_det, solve
from bayes_ref.formulas.calling import replaced
from bayes_ref.numerics.precision import more_digits
from tests.problems import carried_error


def leibniz(A):
    return sum(
        (-1) ** sum(a > b for a, b in combinations(order, 2))
        * prod(F(row[j]) for row, j in zip(A, order))
        for order in permutations(range(len(A)))
    )


def cramer(A):
    def minor(i, j):
        return leibniz([row[:j] + row[j + 1 :] for row in A[:i] + A[i + 1 :]])

    D, whole = range(len(A)), leibniz(A)
    return [[(-1) ** (i + j) * minor(j, i) / whole for j in D] for i in D]


@pytest.mark.parametrize("seed", range(30))
def test_fractions_are_exact_whatever_the_pivots(seed):
    rng = Random(seed)
    D = rng.randint(1, 4)
    A = [[F(rng.choice([0, 0, 1, -2, 3]), rng.randint(1, 3)) for _ in range(D)] for _ in range(D)]
    if seed % 2:
        A = [[A[max(i, j)][min(i, j)] for j in range(D)] for i in range(D)]
    assert det(A) == leibniz(A) and type(det(A)) is F
    if leibniz(A):
        assert inverse(A) == cramer(A)
    else:
        with pytest.raises(SingularCovarianceError):
            inverse(A)


@pytest.mark.parametrize("symmetric", [True, False])
@pytest.mark.parametrize(
    "units", [(1, 1, 1), (F(1, 10**200), 1, 10**200), (10**200, 3, F(1, 10**200))]
)
def test_wild_units_and_nearly_collinear_columns(units, symmetric):
    rng = Random(0)
    draws = [[F(rng.gauss(0, 1)) for _ in range(3)] for _ in range(6)]
    rows = [[a * b for a, b in zip([u, v, u + w / 10**9], units)] for u, v, w in draws]
    A = [[sum(x[i] * x[j] for x in rows) for j in range(3)] for i in range(3)]
    A = A if symmetric else A[::-1]
    with precise():
        rounded = Matrix(A) * 1.0
        errors = [carried_error(det(rounded), leibniz(A))]
        for got, exact in zip(inverse(rounded), cramer(A)):
            errors += map(carried_error, got, exact)
    assert max(errors) < 1e-40


def test_a_small_first_entry_is_not_the_pivot():
    assert list(inverse([[1e-20, 1], [1, 1]])[0]) == pytest.approx([-1, 1])


def test_each_precision_has_its_own_inverse():
    A = Matrix([[3.0]])
    assert type(inverse(A)[0][0]) is float
    with precise():
        assert 1e-70 < carried_error(inverse(A)[0][0], F(1, 3)) < 1e-62
        assert carried_error((F(1, 3) * A[0] / 7)[0], F(1, 7)) < 1e-62
        with more_digits(100):
            assert carried_error(inverse(A)[0][0], F(1, 3)) < 1e-98
    assert type(inverse(A)[0][0]) is float


def gram(rows):
    return [[sum(a * b for a, b in zip(u, v)) for v in zip(*rows)] for u in zip(*rows)]


@pytest.mark.parametrize("seed", range(25))
def test_floats_are_rounded_once_whatever_the_units(seed):
    rng = Random(seed)
    D, span = rng.randint(1, 4), rng.choice([0, 8, 35])
    rows, columns = ([10.0 ** rng.randint(-span, span) for _ in range(D)] for _ in "rc")
    A = [[r * c * rng.gauss(0, 1) * rng.choice([1, 1, 1e-6]) for c in columns] for r in rows]
    b, exact = [rng.gauss(0, 1) for _ in A], cramer(A)
    assert det(A) == float(leibniz(A))
    assert inverse(A) == [list(map(float, row)) for row in exact]
    assert solve(A, b) == [float(sum(a * F(b_j) for a, b_j in zip(row, b))) for row in exact]


@pytest.mark.parametrize("seed", range(25))
def test_a_singular_matrix_has_no_inverse_and_determinant_zero(seed):
    rng = Random(seed)
    D = rng.randint(2, 7)
    B = [[rng.choice([0, rng.randint(-99, 99)]) for _ in range(D)] for _ in range(D - 1)]
    weights = [rng.randint(-99, 99) for _ in B]
    A = [*B, [sum(w * entry for w, entry in zip(weights, column)) for column in zip(*B)]]
    rng.shuffle(A)
    assert det(A) == 0
    for singular in (A, [[entry / 7 for entry in row] for row in A]):
        with pytest.raises(SingularCovarianceError):
            solve(singular, [1] * D)


@pytest.mark.parametrize("seed", range(40))
def test_the_rounded_covariance_of_too_few_rows_is_refused(seed):
    rng = Random(seed)
    X = [[rng.gauss(0, 10**j) for j in range(5)] for _ in range(5)]
    with pytest.raises(SingularCovarianceError):
        f.gaussian_density(X[0], X[1], f.ml_gaussian_covariance(X))


def test_whole_numbers_and_floats_under_precise_are_exact():
    n = 10**9
    assert inverse([[n, n + 1], [n - 1, n]]) == [[n, -n - 1], [1 - n, n]]
    with precise():
        assert inverse([[1, 1], [1, 1 + 2.0**-52]])[1][1] == 2**52


@pytest.mark.parametrize("seed", range(10))
def test_the_factor_and_the_eigenvalues_of_a_covariance(seed):
    rng = Random(seed)
    D = rng.randint(1, 5)
    units = [10 ** rng.randint(0, 12) for _ in range(D)]
    Sigma = gram([[rng.randint(-99, 99) * unit for unit in units] for _ in range(D + 2)])
    with precise():
        L, lambdas = cholesky(Sigma), eigenvalues(Sigma)
        product = L @ L.T
    assert all(L[i][i] > 0 and not any(L[i][i + 1 :]) for i in range(D))
    assert max(map(carried_error, product[-1], Sigma[-1])) < 1e-50
    assert log_det(Sigma) == pytest.approx(log(int(leibniz(Sigma))), rel=1e-14)
    assert list(lambdas) == sorted(set(lambdas))
    for root in map(F, lambdas):  # |Σ − λI| changes its sign there
        sides = [root * (1 + F(side, 10**45)) for side in (-1, 1)]
        shifted = [
            [[v - x * (i == j) for j, v in enumerate(row)] for i, row in enumerate(Sigma)]
            for x in sides
        ]
        assert prod(map(leibniz, shifted)) < 0


def test_repeated_eigenvalues_and_determinants_beyond_floats():
    assert eigenvalues([[3, 1, 1], [1, 3, 1], [1, 1, 3]]) == [2, 2, 5]
    huge = [[1e200, 0], [0, 1e200]]
    assert log_det(huge) == pytest.approx(400 * log(10))
    with pytest.raises(BayesRefError, match="too large for a float"):
        det(huge)


def test_a_replacement_is_not_hidden_by_what_a_matrix_remembers():
    Sigma = Matrix([[4.0]])
    assert f.mahalanobis_distance([2], [0], Sigma) == 1
    with replaced({inverse: lambda A: 9 * inverse(A)}):
        assert f.mahalanobis_distance([2], [0], Sigma) == 3
    assert f.mahalanobis_distance([2], [0], Sigma) == 1


def test_fractions_keep_their_digits_through_a_root():
    hilbert = [[F(1, i + j + 1) for j in range(16)] for i in range(16)]
    assert cholesky(hilbert)[15][15] == pytest.approx(
        1 / (31**0.5 * comb(30, 15)), rel=1e-14, abs=0
    )
