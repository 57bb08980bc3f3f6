"""The log joints ln pᵢ(x) + ln Pᵢ of several densities, with the digits of their differences.

Only those differences matter, and a large term that the joints share rounds them away. So when
the joints are too large for their differences to be trusted, the same lines run again in more
digits. Two forms from the lectures spare the commonest models that cost: wᵀ(x − x₀) for
Gaussians with one covariance, and the sum over features for naive Bayes.

Each ``_by_…`` method is one route, and returns the joints and whether they can be trusted.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, repeat
from operator import add, neg, sub
from typing import cast

from ..numerics.arithmetic import HUGE, INFINITY, Floats, dot, log, norm, real, total
from ..numerics.precision import DIGITS, context, is_precise, more_digits
from .base import Density, Row
from .common import all_gaussian, with_one_covariance
from .factorised import Factorised

# How many times larger than their difference (or than 1) two joints may be. Floats then leave
# an error near 1e-14 in the difference, and 64 digits one near 1e-57.
FLOAT_CANCELLATION, PRECISE_CANCELLATION = 128, 10**6
BLOCK = 500  # rows whose columns stay in the processor's cache
FEW_ROWS = 8  # fewer rows do not repay turning them into columns


class LogJoints:
    """The function from a checked row to gᵢ(x) = ln pᵢ(x) + ln Pᵢ, less a term that all share."""

    def __init__(self, densities: Sequence[Density], priors: Floats) -> None:
        self.densities, self.priors = densities, priors
        self.log_priors = list(map(log, priors))
        self.cancellation = PRECISE_CANCELLATION if is_precise() else FLOAT_CANCELLATION
        self.gaussians = gaussians = all_gaussian(densities)
        self.is_linear = bool(with_one_covariance(densities))
        naive = [p for p in densities if isinstance(p, Factorised)]
        is_one_family = len({type(p).feature_terms for p in naive}) == 1
        self.factorised = naive if is_one_family and len(naive) == len(densities) else []
        self.likely = [i for i, P in enumerate(priors) if P]  # the classes whose prior is not 0
        self.boundary = cache(lambda i, j: gaussians[i].boundary_with(gaussians[j]))
        self._finer: dict[int, LogJoints] = {}

    def __call__(self, x: Row) -> Floats:
        if self.gaussians and not (self.factorised and None in x):
            route = self._by_hyperplanes if self.is_linear else self._by_ellipsoids
            g, trusted = route(cast("Floats", x))
        elif self.factorised:
            g, trusted = self._by_features(x)
        else:
            g = self.in_full(x)
            trusted = self.is_resolved(g)
        # Under precise() nothing overflows or underflows, so impossible joints are the answer.
        return g if trusted or (is_precise() and not is_possible(g)) else self._in_more_digits(x)

    def in_full(self, x: Row) -> Floats:
        """Return each ln pᵢ(x) + ln Pᵢ with nothing left out: ``log_discriminant``."""
        return [p.log_density(x) + log_P for p, log_P in zip(self.densities, self.log_priors)]

    def in_full_for_each(self, rows: Sequence[Row]) -> Iterable[Floats]:
        """Return ``in_full`` of each row. Gaussians work by columns, to the very same floats."""
        if len(rows) < FEW_ROWS or not self.gaussians or is_precise():
            return map(self.in_full, rows)
        blocks = (rows[start : start + BLOCK] for start in range(0, len(rows), BLOCK))
        return chain.from_iterable(map(self._in_full_by_columns, blocks))

    def _in_full_by_columns(self, rows: Sequence[Row]) -> Iterable[Floats]:
        columns = list(zip(*rows))
        try:
            logs = [gaussian.log_densities(columns) for gaussian in self.gaussians]
        except TypeError:  # a value is missing
            return map(self.in_full, rows)
        return zip(*[map(add, own, repeat(log_P)) for own, log_P in zip(logs, self.log_priors)])

    def is_resolved(self, g: Floats) -> bool:
        """Tell whether joints in full are small enough, or far enough apart, to be compared."""
        top = max(g)
        is_safe = abs(top) <= self.cancellation or len(g) == 1
        return is_possible(g) and (is_safe or self._keeps_digits(abs(top), top - sorted(g)[-2]))

    def _keeps_digits(self, size: float, difference: float) -> bool:
        near_overflow = size > HUGE and not is_precise()  # where a rival's −∞ may be an overflow
        return size / self.cancellation <= max(1, difference) and not near_overflow

    def _by_ellipsoids(self, x: Floats) -> tuple[Floats, bool]:
        """Return ``in_full`` for Gaussians, without each class's search for missing values."""
        g = [p.log_density(x) + log_P for p, log_P in zip(self.gaussians, self.log_priors)]
        if self.is_resolved(g):
            return g, True
        return self._by_features(x) if self.factorised else (g, False)

    def _by_hyperplanes(self, x: Floats) -> tuple[Floats, bool]:
        """Compare Gaussians with one Σ by ``shared_covariance_hyperplane``, against the nearest.

        A fixed class would lose the digits when it lies far from the rest.
        """
        nearest, *others = self.likely
        for i in others:
            if self._log_ratio(i, nearest, x) > 0:
                nearest = i
        g = [self._log_ratio(i, nearest, x) + log_P for i, log_P in enumerate(self.log_priors)]
        return g, is_possible(g)

    def _log_ratio(self, i: int, j: int, x: Floats) -> float:
        """Return ln pᵢ(x) − ln pⱼ(x) = wᵀ(x − x₀), with w = Σ⁻¹(μᵢ − μⱼ) and x₀ = ½(μᵢ + μⱼ)."""
        if i == j:
            return 0.0
        w, x0 = self.boundary(i, j)
        return dot(w, map(sub, x, x0))

    def _by_features(self, x: Row) -> tuple[Floats, bool]:
        each = zip(self.factorised, self.log_priors)
        return self.by_terms([(*p.feature_terms(x), log_P) for p, log_P in each])

    def by_terms(self, terms: Sequence[tuple[float, ...]]) -> tuple[Floats, bool]:
        """Return ``naive_bayes_rule``'s sums less the greatest, given each class's terms.

        Each difference is one exact sum, so that only the terms' own roundings count.
        """
        g = list(map(total, terms))
        if not is_possible(g):
            return g, False
        best = terms[g.index(max(g))]
        less_best, size = tuple(map(neg, best)), norm(best)
        g = [0.0 if own is best else total(own + less_best) for own in terms]
        for own, g_i in zip(terms, g):
            # The roundings are independent and one to a term, so they grow as the terms' norm.
            rounded = (size + (norm(own) if g_i > -INFINITY else 0)) / 4
            if own is not best and not self._keeps_digits(rounded, -g_i):
                return g, False
        return g, True

    def _in_more_digits(self, x: Row) -> Floats:
        """Evaluate x again in twice the digits, and so on until the differences are resolved."""
        now = context().prec if is_precise() else 16  # a float's digits
        count = max(DIGITS, 2 * now)
        with more_digits(count):
            if count not in self._finer:
                finer = LogJoints([p.in_current_precision() for p in self.densities], self.priors)
                # The added digits may cancel too, but for two that are kept as a margin.
                finer.cancellation = self.cancellation * 10 ** (count - now - 2)
                self._finer[count] = finer
            g = self._finer[count](x)
            if is_possible(g):
                top = max(g)
                g = [g_i - top for g_i in g]
        return list(map(real, g))


def is_possible(g: Floats) -> bool:
    """Tell whether some joint is positive, and none is infinite or undefined."""
    return -INFINITY < max(g) < INFINITY and (check := sum(g)) == check
