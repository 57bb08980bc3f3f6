"""14. Linear algebra.

The slides take it for granted. ``A`` is any square matrix, and ``Sigma`` is a covariance. A matrix
is a list of rows, and ``pivot_row(R, j)`` is the row from j on whose entry j is largest in size.
"""

from __future__ import annotations

from .calling import formula
from .matrices import SingularityGuards, eliminating, oblique_pairs, pivot_row
from .operations import *
from .symbols import *

_guards = SingularityGuards(lambda: inverse)  # type: ignore[has-type]
A_is_invertible, zero_if_singular = _guards.refuse, _guards.answer_zero


@formula
@A_is_invertible
@eliminating
def solve(A: Square, b: Point) -> Vector:
    """Ax = b, by Gaussian elimination from [A | b] to an upper triangular [U | c]
    xᵢ = (cᵢ − ∑ₖ Uᵢₖ xₖ) / Uᵢᵢ, over k > i, from the last row up

    >>> solve([[1, 2], [4, 4]], [5, 8])  # −1 + 6 and −4 + 12
    Vector([-1.0, 3.0])
    """
    D = len(A)
    R = [Vector([*A_i, b_i]) for A_i, b_i in zip(A, b)]
    for j in range(D):
        p = pivot_row(R, j)
        R[j], R[p] = R[p], R[j]
        for i in range(j + 1, D):
            R[i] = R[i] - R[i][j] / R[j][j] * R[j]
    x = list(b)
    for i in reversed(range(D)):
        x[i] = (R[i][D] - dot(R[i][i + 1 : D], x[i + 1 :])) / R[i][i]
    return Vector(x)


@formula
@A_is_invertible
@eliminating
def inverse(A: Square) -> Matrix:
    """A A⁻¹ = I, by Gauss–Jordan elimination from [A | I] to [I | A⁻¹]

    >>> print(inverse([[1, 2], [4, 4]]))
    [-1.0    0.5]
    [ 1.0  -0.25]
    """
    D = len(A)
    R = [Vector([*A_i, *I_i]) for A_i, I_i in zip(A, identity(D))]
    for j in range(D):
        p = pivot_row(R, j)
        R[j], R[p] = R[p], R[j]
        R[j] = R[j] / R[j][j]
        for i in [*range(j), *range(j + 1, D)]:
            R[i] = R[i] - R[i][j] * R[j]
    return Matrix(R_i[D:] for R_i in R)


@formula
@zero_if_singular
@eliminating
def det(A: Square) -> float:
    """|A| = ± ∏ⱼ Uⱼⱼ, where elimination makes A an upper triangular U

    Each exchange of two rows changes the sign.

    >>> det([[1, 2], [4, 4]])  # 1 × 4 − 2 × 4
    -4.0
    """
    D = len(A)
    U, sign = list(A), 1
    for j in range(D):
        p = pivot_row(U, j)
        if p != j:
            U[j], U[p], sign = U[p], U[j], -sign
        for i in range(j + 1, D):
            U[i] = U[i] - U[i][j] / U[j][j] * U[j]
    return sign * prod(U[j][j] for j in range(D))


@formula
@eliminating
def cholesky(Sigma: Covariance) -> Matrix:
    """Σ = LLᵀ, where L is lower triangular
    Lᵢⱼ = (Σᵢⱼ − ∑ₖ Lᵢₖ Lⱼₖ) / Lⱼⱼ for j < i, over k < j
    Lᵢᵢ = √(Σᵢᵢ − ∑ₖ Lᵢₖ²), over k < i

    >>> print(cholesky([[4, 2], [2, 10]]))
    [2.0  0.0]
    [1.0  3.0]
    """
    D = len(Sigma)
    L: list[list[float]] = [[0] * D for _ in range(D)]
    for i in range(D):
        for j in range(i):
            L[i][j] = (Sigma[i][j] - dot(L[i][:j], L[j][:j])) / L[j][j]
        L[i][i] = sqrt(Sigma[i][i] - dot(L[i][:i], L[i][:i]))
    return Matrix(L)


@formula
def log_det(Sigma: Covariance) -> float:
    """ln |Σ| = 2 ∑ⱼ ln Lⱼⱼ, where Σ = LLᵀ

    >>> round(log_det([[4, 2], [2, 10]]), 6)  # ln 36
    3.583519
    """
    L = cholesky(Sigma)
    return 2 * sum(ln(L[j][j]) for j in range(len(L)))


@formula
def eigenvalues(Sigma: Covariance) -> Vector:
    """Σuⱼ = λⱼuⱼ and λⱼ = uⱼᵀuⱼ, in ascending order, if Σ = ∑ⱼ uⱼuⱼᵀ and the uⱼ are perpendicular
    A turn of uᵢ and uⱼ keeps that sum. It makes them perpendicular if its tangent t has
    t² + 2ζt − 1 = 0, where ζ = (uⱼᵀuⱼ − uᵢᵀuᵢ) / (2 uᵢᵀuⱼ)

    This is Jacobi's method in its one-sided form. It starts from the columns of L, where Σ = LLᵀ,
    and turns pair after pair, by the smaller root t, until no pair is oblique.

    >>> eigenvalues([[5, 2], [2, 2]])  # their sum is 7, and their product 6
    Vector([1.0, 6.0])
    """
    u = list(cholesky(Sigma).T)
    for i, j in oblique_pairs(u):
        zeta = (u[j] @ u[j] - u[i] @ u[i]) / (2 * (u[i] @ u[j]))
        t = (1 if zeta >= 0 else -1) / (abs(zeta) + sqrt(1 + zeta**2))
        cosine = 1 / sqrt(1 + t**2)
        u[i], u[j] = cosine * (u[i] - t * u[j]), cosine * (u[j] + t * u[i])
    return Vector(sorted(u_j @ u_j for u_j in u))
