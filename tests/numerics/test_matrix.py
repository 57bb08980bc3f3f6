import copy
import pickle
from decimal import Decimal
from fractions import Fraction as F

import pytest

from bayes_ref import BayesRefError
from bayes_ref.formulas import det, inverse
from bayes_ref.numerics.elimination import is_positive_definite
from bayes_ref.numerics.matrix import Matrix, Vector, outer


def test_the_operators():
    x, A = Vector([1, 2]), Matrix([[1, 2], [3, 4], [5, 6]])
    assert x + x == 2 * x == x * 2 == [2, 4] and x / 2 == [0.5, 1] and -x == [-1, -2]
    assert x - [5, 5] == [-4, -3] and [5, 5] - x == [4, 3] and x @ [3, 4] == [3, 4] @ x == 11
    assert A @ x == x @ A.T == [1, 2] @ A.T == [5, 11, 17]
    assert A.T @ A == [[35, 44], [44, 56]] and (A @ A.T)[2] == [17, 39, 61]
    assert 3 * A - A == A + A == A / 0.5 == [[2, 4], [6, 8], [10, 12]]
    assert sum(A) == [9, 12] and sum([A, A]) == 2 * A
    assert outer(x, [3, 4, 5]) == [[3, 4, 5], [6, 8, 10]]
    assert A[1:] == [[3, 4], [5, 6]] and x[::-1] == (2, 1) and x != [1, 2, 3] and x != 1


def test_a_matrix_multiplies_a_plain_matrix():
    A, swap = Matrix([[1, 2], [3, 4]]), [[0, 1], [1, 0]]
    assert A @ swap == [[2, 1], [4, 3]] and swap @ A == [[3, 4], [1, 2]]
    assert A[0] @ swap == swap @ A[0] == [2, 1]


def test_they_are_values():
    rows = [[1.0, 2.0], [3.0, 4.0]]
    A = Matrix(rows)
    rows[0][0] = 9
    assert inverse(A) is inverse(A) and is_positive_definite(A) is False
    assert pickle.loads(pickle.dumps(A)) == copy.deepcopy(A) == [[1, 2], [3, 4]]
    assert len({A, Matrix([[1, 2], [3, 4]])}) == 1
    with pytest.raises(TypeError):
        A[0][0] = 9


def test_they_print_like_matrices():
    A = Matrix([[F(1, 2), -3], [10, 4]])
    assert str(A) == "[1/2  -3]\n[ 10   4]" and str(A[0]) == "[1/2  -3]"
    assert eval(repr(A), {"Matrix": Matrix, "Fraction": F}) == A
    assert A[0]._repr_latex_() == r"$\begin{bmatrix} 1/2 \\ -3 \end{bmatrix}$"


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: Vector([1, 2]) + Vector([1]),
        lambda: Matrix([[1, 2]]) @ Vector([1]),
        lambda: Matrix([[1, 2]]) @ Matrix([[1, 2]]),
        lambda: Matrix([[1]]) - Matrix([[1], [2]]),
        lambda: Matrix([1, 2]),
        lambda: Vector([[1, 2]]),
        lambda: Vector("12"),
        lambda: Vector([1j]),
        lambda: Vector([0.5, 10**400]),
        lambda: Vector(10**5000),
        lambda: Vector([Decimal("sNaN")]),
        lambda: det([[1, 2]]),
        lambda: det([[float("nan")]]),
        lambda: inverse([[0.1, 0.3], [0.2, 0.6]]),
    ],
)
def test_mistakes_are_named(mistake):
    with pytest.raises(BayesRefError):
        mistake()


def test_a_star_is_not_a_product_of_vectors():
    with pytest.raises(TypeError, match="outer"):
        Vector([1]) * Vector([1])


def test_a_notebook_shows_exponents_as_powers_of_ten():
    assert r"1 \times 10^{-5} & 2.5 \times 10^{20}" in Matrix([[1e-5, 2.5e20]])._repr_latex_()
