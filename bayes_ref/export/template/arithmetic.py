"""Sums, logarithms and lengths that keep their digits."""

import math

from .interface import Rows

INFINITY = float("inf")
SAFE_RATIO = 1e30  # even single precision holds it and its inverse
OVERFLOW = "x is so far from the model that floats overflow; rescale it"


def solve(L: "Rows", b: "list[float]") -> "list[float]":
    """Return the z with Lz = b. A row of L ends on the diagonal, or is the diagonal alone."""
    z: "list[float]" = []
    for row, b_j in zip(L, b):
        earlier = sum([a * z_k for a, z_k in zip(row, z)]) if len(row) > 1 else 0.0
        z.append((b_j - earlier) / row[-1])
    return z


def norm(gaps: "list[float]", p: float) -> float:
    """Return the p-th root of the sum of |gap|**p."""
    if p == 2:
        squares = sum([gap * gap for gap in gaps])
        if 1 / SAFE_RATIO < squares < SAFE_RATIO:
            return math.sqrt(squares)
    if not all(map(math.isfinite, gaps)):
        raise ValueError(OVERFLOW)
    largest = max(map(abs, gaps))
    if p == INFINITY or not largest:
        return largest
    return largest * math.pow(sum([(abs(gap) / largest) ** p for gap in gaps]), 1 / p)


def log(p: float) -> float:
    return math.log(p) if p else -INFINITY


def log1p(t: float) -> float:
    """Return ln(1 + t). The second factor undoes the rounding of 1 + t."""
    rounded = 1 + t
    return t if rounded == 1 else math.log(rounded) * (t / (rounded - 1))


def log_power(p: float, n: float) -> float:
    return n * log(p) if n else 0.0


def log_quotient(a: float, b: float) -> float:
    return math.log(a / b) if 1 / SAFE_RATIO < a / b < SAFE_RATIO else math.log(a) - math.log(b)


def log_sum_exp(logs: "list[float]") -> float:
    top = max(logs)
    if top == -INFINITY:
        return top
    return top + math.log(sum([math.exp(value - top) for value in logs]))


def total(terms: "list[float]") -> float:
    """Add, and put back what each step rounded away."""
    result = lost = 0.0
    for term in terms:
        before = result
        result += term
        added = result - before
        lost += (before - (result - added)) + (term - added)
    return result + lost if math.isfinite(result) else result
