"""Small dense linear algebra. A matrix is a sequence of rows; nothing is ever inverted to solve."""

from __future__ import annotations

from array import array
from itertools import chain, combinations

from ..errors import BayesRefError, SingularCovarianceError
from .arithmetic import LONG, FloatRows, Floats, dot, epsilon, long_dot, norm, real, sqrt
from .precision import is_precise

_BLOCK = 100  # rows that are packed at a time, so that no long list is made on the way
_MOST_SWEEPS = 100  # Jacobi's method converges quadratically, and seldom needs more than ten


def transpose(A: FloatRows) -> list[tuple[float, ...]]:
    """Return Aᵀ."""
    return list(zip(*A))


def columns_of(rows: FloatRows) -> FloatRows:
    """Return the columns of a table of numbers. A long one's are packed, to stay in the cache."""
    if len(rows) < LONG or is_precise():
        return transpose(rows)
    packed, D = array("d"), len(rows[0])
    for start in range(0, len(rows), _BLOCK):
        packed.fromlist(list(chain.from_iterable(rows[start : start + _BLOCK])))
    return [packed[j::D] for j in range(D)]


def diagonal(entries: Floats) -> list[list[float]]:
    """Return the square matrix with these entries on its diagonal."""
    zero, size = real(0), len(entries)
    return [[zero] * i + [real(a)] + [zero] * (size - i - 1) for i, a in enumerate(entries)]


def apply(A: FloatRows, x: Floats) -> list[float]:
    """Return Ax."""
    return [dot(row, x) for row in A]


def product(A: FloatRows, B: FloatRows) -> list[list[float]]:
    """Return AB.

    >>> product([[1, 2]], [[3, 4], [5, 6]])
    [[13.0, 16.0]]
    """
    columns = transpose(B)
    return [apply(columns, row) for row in A]


def cholesky(A: FloatRows) -> list[list[float]]:
    """Return the lower triangular L with A = LLᵀ.

    >>> cholesky([[4, 2], [2, 10]])
    [[2.0, 0.0], [1.0, 3.0]]
    """
    L: list[list[float]] = []
    for i, row in enumerate(A):
        left = solve_lower(L, row[:i])
        pivot = row[i] - dot(left, left)
        if not pivot > 0:
            raise SingularCovarianceError(
                "the covariance is not positive definite; check its entries, "
                "or add to its diagonal",
                column=i,
            )
        L.append([*left, sqrt(pivot)] + [real(0)] * (len(A) - i - 1))
    return L


def gram_factor(columns: FloatRows, start: FloatRows | None = None) -> list[tuple[float, ...]]:
    """Return the lower triangular L with LLᵀ = AᵀA + SSᵀ, given A's columns and a lower S.

    Forming AᵀA first would square the condition number, and lose twice the digits. These are
    Householder's reflections on Sᵀ above A, which without an S are modified Gram–Schmidt.
    A dependent column leaves a zero on the diagonal.

    >>> gram_factor([[3, 4], [0, 5]])
    [(5.0, 0.0), (4.0, 3.0)]
    """
    A = list(columns)
    if A and len(A[0]) >= LONG and (L := _factor_if_well_conditioned(A, start)):
        return list(map(tuple, L))
    R = list(map(list, transpose(start))) if start else diagonal([0] * len(A))
    for i, row in enumerate(R):
        if length := norm([row[i], *A[i]]):
            cosine, q, row[i] = row[i] / length, [a / length for a in A[i]], length
            for j in range(i + 1, len(A)):
                before, row[j] = row[j], cosine * row[j] + long_dot(q, A[j])
                r = (before + row[j]) / (1 + cosine)
                A[j] = [a - r * b for a, b in zip(A[j], q)]
    return transpose(R)


def _factor_if_well_conditioned(A: FloatRows, S: FloatRows | None) -> FloatRows | None:
    """Return that L through AᵀA, in a third of the time, if so few digits are at stake."""
    gram = [
        [long_dot(A[i], A[j]) + (dot(S[i], S[j]) if S else 0) for j in range(i + 1)]
        for i in range(len(A))
    ]
    if not all(1e-250 < row[-1] < 1e250 for row in gram):  # or squares may leave floats
        return None
    try:
        L = cholesky(gram)
    except SingularCovarianceError:
        return None
    # The inverse correlation matrix has a trace of D at best. 30 more costs a digit and a half.
    sizes, resolution = [sqrt(row[-1]) for row in gram], 1 / sqrt(len(A) + 30)
    return L if first_dependent_column(L, sizes, resolution) is None else None


def scaled(A: FloatRows, c: float) -> list[list[float]]:
    """Return cA."""
    return [[c * a for a in row] for row in A]


def solve_lower(L: FloatRows, b: Floats) -> list[float]:
    """Return the z with Lz = b, for lower triangular L.

    >>> solve_lower([[2, 0], [1, 3]], [2, 7])
    [1.0, 2.0]
    """
    z: list[float] = []
    if is_precise():
        for row, b_i in zip(L, b):
            z.append((b_i - dot(row, z)) / row[len(z)])  # dot stops where z does
        return z
    for row, b_i in zip(L, b):  # in floats, a plain loop is quicker
        for z_k, a in zip(z, row):
            b_i -= a * z_k
        z.append(b_i / row[len(z)])
    return z


def solve_lower_for_each(L: FloatRows, b: FloatRows) -> FloatRows:
    """Solve Lz = b for many b, given and returned by coordinate, to ``solve_lower``'s floats."""
    z: list[Floats] = []
    for i, (row, rest) in enumerate(zip(L, b)):
        for k in range(0, i - 2, 3):  # three terms a pass, which halves the time
            (p, q, r), columns = row[k : k + 3], zip(rest, *z[k : k + 3])
            rest = [b_i - p * u - q * v - r * w for b_i, u, v, w in columns]
        for p, z_k in zip(row[i - i % 3 : i], z[i - i % 3 :]):
            rest = [b_i - p * u for b_i, u in zip(rest, z_k)]
        pivot = row[i]
        z.append([b_i / pivot for b_i in rest])
    return z


def solve_factored(L: FloatRows, b: Floats) -> list[float]:
    """Return Σ⁻¹b, given the L with Σ = LLᵀ. With its rows and columns reversed, Lᵀ is lower."""
    return solve_lower([row[::-1] for row in transpose(L)[::-1]], solve_lower(L, b)[::-1])[::-1]


def first_dependent_column(L: FloatRows, sizes: Floats, resolution: float) -> int | None:
    """Return the first column at which Σ = LLᵀ is singular to this resolution, if any.

    Each column is measured in its own ``size``, so that units play no part. With L scaled
    so, the test is 1/‖L⁻¹‖_F < resolution, on ever larger leading blocks.
    """
    inverse: list[list[float]] = []  # by columns, each from the diagonal down
    inverse_norm = 0.0
    for j, (row, size) in enumerate(zip(L, sizes)):
        if not row[j] > resolution * size:
            return j
        unit = [a / row[j] for a in row[:j]]
        last_row = [-dot(unit[k:], column) for k, column in enumerate(inverse)] + [size / row[j]]
        inverse.append([])
        for column, entry in zip(inverse, last_row):
            column.append(entry)
        inverse_norm = norm([inverse_norm, *last_row])
        if not inverse_norm * resolution <= 1:
            return j
    return None


def symmetric_eigen(A: FloatRows) -> tuple[list[float], list[list[float]]]:
    """Return the eigenvalues of a symmetric A, rising, and a unit eigenvector for each.

    Jacobi's method: rotate one off-diagonal entry after another to zero.

    >>> [round(value, 12) for value in symmetric_eigen([[2, 1], [1, 2]])[0]]
    [1.0, 3.0]
    """
    S = [[real(a) for a in row] for row in A]
    V = diagonal([1] * len(S))
    for _ in range(_MOST_SWEEPS):
        settled = True
        for p, q in combinations(range(len(S)), 2):
            if abs(S[p][q]) > epsilon() * sqrt(abs(S[p][p])) * sqrt(abs(S[q][q])):
                settled = False
                _rotate(S, V, p, q)
        if settled:
            order = sorted(range(len(S)), key=lambda i: S[i][i])
            return [S[i][i] for i in order], [V[i] for i in order]
    raise BayesRefError("the eigenvalues did not settle; check that the matrix is symmetric")


def _rotate(S: list[list[float]], V: list[list[float]], p: int, q: int) -> None:
    a, b, d = S[p][p], S[p][q], S[q][q]
    theta = (d - a) / (2 * b)
    tangent = (1 if theta >= 0 else -1) / (abs(theta) + norm([theta, 1]))
    cosine = 1 / norm([tangent, 1])
    sine = tangent * cosine
    for M in (S, V):
        M[p], M[q] = (
            [cosine * u - sine * v for u, v in zip(M[p], M[q])],
            [sine * u + cosine * v for u, v in zip(M[p], M[q])],
        )
    S[p][p], S[q][q] = a - tangent * b, d + tangent * b
    S[p][q] = S[q][p] = real(0)
    for i, row in enumerate(S):
        row[p], row[q] = S[p][i], S[q][i]
