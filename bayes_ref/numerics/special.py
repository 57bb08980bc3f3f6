"""The normal distribution function and ln Γ, in either precision."""

from __future__ import annotations

import math
from contextlib import AbstractContextManager, nullcontext
from functools import cache, lru_cache

from .arithmetic import exp, log, log_tau, real, sqrt, tau, total
from .precision import DIGITS, context, is_precise, more_digits

# From this x on, the first term that so many of Stirling's leave out is below 1e-67.
_STIRLING_FROM, _STIRLING_TERMS = 60, 25


def normal_cdf(z: float) -> float:
    """Return Φ(z). Written with erf it would cancel to zero in the left tail.

    >>> f"{normal_cdf(-10.0):.3e}"
    '7.620e-24'
    """
    if not is_precise():
        return math.erfc(-z / math.sqrt(2)) / 2
    z = real(z)
    return _upper_tail(-z) if z <= 0 else 1 - _upper_tail(z)


def normal_quantile(p: float) -> float:
    """Return Φ⁻¹(p).

    >>> round(normal_quantile(0.95), 6)
    1.644854
    """
    from statistics import NormalDist  # slow to import, and seldom needed

    if p > 0.5:
        return -normal_quantile(1 - p)  # as a float, the lower tail has more digits
    z = real(NormalDist().inv_cdf(float(p)))
    for _ in range(3 if is_precise() else 0):  # each Newton step doubles the digits
        z -= (normal_cdf(z) - p) / _bell(z)
    return z


def log_gamma(x: float) -> float:
    """Return ln Γ(x) for x > 0.

    >>> round(exp(log_gamma(5)))
    24
    """
    return _stirling(real(x), context().prec) if is_precise() else math.lgamma(x)


def digits_for_log_gammas(size: float) -> AbstractContextManager[None]:
    """Return a block in which ln Γ of numbers up to ``size`` can cancel and leave every digit."""
    if size <= 50:  # ln Γ is then below 150, so two digits cancel at most
        return nullcontext()
    return more_digits(DIGITS + 3 + math.ceil(math.log10(min(size, 1e308))))


@lru_cache(maxsize=4096)
def _stirling(x: float, digits: int) -> float:
    """Return ln Γ(x). The number of ``digits`` only keeps the remembered values apart."""
    skipped = real(1)
    while x < _STIRLING_FROM:  # Stirling's series needs a large x, and Γ(x + 1) = xΓ(x)
        x, skipped = x + 1, skipped * x
    series = total(c / x ** (2 * k + 1) for k, c in enumerate(_stirling_coefficients()))
    return (x - 0.5) * log(x) - x + log_tau() / 2 + series - log(skipped)


@cache
def _stirling_coefficients() -> list[float]:
    """Return B₂ₖ / (2k(2k − 1)) for the Bernoulli numbers B."""
    from fractions import Fraction  # slow to import, and seldom needed

    B = [Fraction(1)]
    for n in range(1, 2 * _STIRLING_TERMS + 1):
        B.append(-sum((math.comb(n + 1, j) * B[j] for j in range(n)), Fraction()) / (n + 1))
    return [real(B[n].numerator) / (B[n].denominator * n * (n - 1)) for n in range(2, len(B), 2)]


def _bell(z: float) -> float:
    return exp(-z * z / 2) / sqrt(tau())


def _upper_tail(z: float) -> float:
    """Return 1 − Φ(z) for z ≥ 0: by its series near 0, by its continued fraction beyond."""
    # At z = 6 the series has lost nine digits, and the fraction has become quick. Each has enough
    # terms for that worst case.
    if z < 6:
        terms = [z]
        for n in range(3, 400, 2):
            terms.append(terms[-1] * z * z / n)
        return 0.5 - _bell(z) * total(terms)
    fraction = z
    for n in range(300, 0, -1):
        fraction = z + n / fraction
    return _bell(z) / fraction
