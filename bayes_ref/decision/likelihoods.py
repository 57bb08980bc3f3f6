"""Each class's ln pᵢ(x), less any term that all classes share.

Only differences between classes matter. Where they have a large term in common, leaving it
out is what keeps the digits of those differences: far from the data, in extreme units, or
over many features. Each class here does so for one kind of model.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import sub
from typing import TypeVar

from ..densities.base import Checked, Density
from ..densities.categorical import Categorical
from ..densities.independent import Independent
from ..densities.kernel import KernelDensity
from ..densities.multinomial import Multinomial
from ..densities.neighbor import BallShare
from ..densities.units import InCommonUnits, relative_volumes
from ..numerics.arithmetic import INFINITY, Vector, dot, log, log_ratio, log_sum_exp, minus, total
from .ellipsoid import Ellipsoid, ellipsoid

Likelihoods = Callable[[Checked], Vector]
Family = TypeVar("Family")


def likelihoods(densities: Sequence[Density], live: Sequence[int]) -> Likelihoods:
    """Choose the form that suits the densities. ``live`` numbers those with a positive prior."""
    if independent := all_of(Independent, densities):
        return NaiveBayes(independent, live)
    if counts := all_of(Multinomial, densities):
        return Counts(counts, live)
    if gaussian := _gaussian(densities, live):
        return gaussian
    kernels = all_of(KernelDensity, densities)
    if kernels and all(
        (p.kernel, p.bandwidth) == ("gaussian", kernels[0].bandwidth) for p in kernels
    ):
        return SharedWindow(kernels, live)
    balls = all_of(BallShare, densities)
    if balls and all((p.k, p.search) == (balls[0].k, balls[0].search) for p in balls):
        return SharedBall(balls)
    return InCommonUnits(densities)


def all_of(family: type[Family], densities: Sequence[object]) -> list[Family]:
    """Return the densities if all are of this very family, and else none."""
    members = [p for p in densities if type(p) is family and isinstance(p, family)]
    return members if len(members) == len(densities) else []


def _gaussian(densities: Sequence[Density], live: Sequence[int]) -> Likelihoods | None:
    classes = [view for view in map(ellipsoid, densities) if view]
    if len(classes) < len(densities) or not all(p._numeric for p in densities):
        return None
    if all(map(classes[0].shares_covariance, classes)):
        return SharedCovariance(classes, live)
    return OwnCovariances(classes)


class OwnCovariances:
    """Case 3, any Σᵢ: −½(x − μᵢ)ᵀΣᵢ⁻¹(x − μᵢ) − ½ ln det Σᵢ.

    Each determinant is taken relative to a typical one, so that the units cancel exactly.

    Lecture: gaussian-discriminant
    Erratum: E2, E4
    """

    def __init__(self, classes: Sequence[Ellipsoid]) -> None:
        self.classes = classes
        _, self.half_log_dets = relative_volumes([c.scales for c in classes])

    def __call__(self, x: Checked) -> Vector:
        distances = [c.distance(x) for c in self.classes]
        return [-d * d / 2 - half_log_det for d, half_log_det in zip(distances, self.half_log_dets)]


class SharedCovariance:
    """Cases 1 and 2, one Σ: ln pᵢ(x) − ln pⱼ(x) = wᵀ(x − x₀), against the class j nearest x.

    Here w = Σ⁻¹(μᵢ − μⱼ) and x₀ = ½(μᵢ + μⱼ). A fixed j would lose the digits when that class
    is far from the rest, and plain Mahalanobis distances would when x is.

    Lecture: shared-covariance-hyperplane, spherical-hyperplane
    """

    def __init__(self, classes: Sequence[Ellipsoid], live: Sequence[int]) -> None:
        self.classes, self.live = classes, live
        self.planes: dict[tuple[int, int], tuple[Vector, Vector]] = {}

    def __call__(self, x: Checked) -> Vector:
        nearest = self.live[0]
        for i in self.live[1:]:
            if self.log_ratio(i, nearest, x) > 0:
                nearest = i
        return [self.log_ratio(i, nearest, x) for i in range(len(self.classes))]

    def log_ratio(self, i: int, j: int, x: Vector) -> float:
        if i == j:
            return 0.0
        if (i, j) not in self.planes:
            mu_i, mu_j = self.classes[i].mean, self.classes[j].mean
            midpoint = [a / 2 + b / 2 for a, b in zip(mu_i, mu_j)]
            self.planes[i, j] = self.classes[i].solve(minus(mu_i, mu_j)), midpoint
        w, x0 = self.planes[i, j]
        return dot(w, map(sub, x, x0))


class NaiveBayes:
    """Independent features: ∑ⱼ ln p(xⱼ|Cᵢ), less that of the likeliest class, in one exact sum.

    Lecture: naive-bayes-rule
    """

    def __init__(self, densities: Sequence[Independent], live: Sequence[int]) -> None:
        self.densities, self.live = densities, live
        self.gaussian = _gaussian(densities, live)
        self.features = [InCommonUnits(parts) for parts in zip(*(p._parts for p in densities))]
        self.seen = {
            j: {value for table in tables for value, p in table.probabilities.items() if p}
            for j, parts in enumerate(zip(*(p.parts for p in densities)))
            if (tables := all_of(Categorical, parts))
        }

    def __call__(self, x: Checked) -> Vector:
        if self.gaussian and None not in x:
            return self.gaussian(x)
        known = [
            feature((v,)) for feature, v in zip(self.features, self.evidence(x)) if v is not None
        ]
        shares = [[column[i] for column in known] for i in range(len(self.densities))]
        sums = list(map(total, shares))
        best = max(self.live, key=sums.__getitem__)
        if not abs(sums[best]) < INFINITY:
            return sums
        less_best = [-share for share in shares[best]]
        return [total(own + less_best) for own in shares]

    def evidence(self, x: Checked) -> Checked:
        """Return x with each category that no class has seen marked as missing."""
        return [None if j in self.seen and v not in self.seen[j] else v for j, v in enumerate(x)]


class Counts:
    """Multinomial naive Bayes: ∑ⱼ xⱼ ln(θᵢⱼ/θₖⱼ), against the likeliest class k.

    Lecture: multinomial-nb-linear
    """

    def __init__(self, densities: Sequence[Multinomial], live: Sequence[int]) -> None:
        self.densities, self.live = densities, live

    def __call__(self, x: Checked) -> Vector:
        counted = [(j, n) for j, n in enumerate(x) if n]
        sums = [total(n * log(p.probabilities[j]) for j, n in counted) for p in self.densities]
        k = max(self.live, key=sums.__getitem__)
        if sums[k] == -INFINITY:
            return sums
        return [self.against(p, self.densities[k], counted) for p in self.densities]

    @staticmethod
    def against(p: Multinomial, best: Multinomial, counted: Sequence[tuple[int, float]]) -> float:
        rounding = p._excess - best._excess
        return total(
            n * (log_ratio(p.probabilities[j], best.probabilities[j]) - rounding)
            for j, n in counted
        )


class SharedWindow:
    """Gaussian kernel estimates with one bandwidth: ln ∑ₖ exp(−‖x − xₖ‖²/2h²) / Nᵢ.

    Every kernel has the same covariance, so far from the data each row is compared with the
    row nearest x by a hyperplane, as in ``SharedCovariance``.

    Lecture: parzen-classifier
    """

    def __init__(self, densities: Sequence[KernelDensity], live: Sequence[int]) -> None:
        self.densities, self.live = densities, live

    def __call__(self, x: Checked) -> Vector:
        distances = [p._distances(x) for p in self.densities]
        exponents = [[-d * d / 2 for d in own] for own in distances]
        i = min(self.live, key=lambda i: min(distances[i]))
        if (least := min(distances[i])) < 8 or least == INFINITY:
            return [p._log_average(own) for p, own in zip(self.densities, exponents)]
        nearest = self.densities[i].rows[distances[i].index(least)]
        return [self.far(p, own, x, nearest) for p, own in zip(self.densities, exponents)]

    @staticmethod
    def far(p: KernelDensity, exponents: Vector, x: Vector, nearest: Vector) -> float:
        rough = [share + exponent for share, exponent in zip(p._log_shares, exponents)]
        negligible = max(rough) * (1 + 1e-12) - 200  # below this a term is lost even in 64 digits
        terms = []
        for row, share, size in zip(p.rows, p._log_shares, rough):
            if size >= negligible:
                w = [(a - b) / h for a, b, h in zip(row, nearest, p.bandwidth)]
                u = [
                    ((v - a) + (v - b)) / (2 * h)
                    for v, a, b, h in zip(x, row, nearest, p.bandwidth)
                ]
                terms.append(share + dot(w, u))
        return log_sum_exp(terms)


class SharedBall:
    """k nearest neighbours: one search for all classes, each of which then has ln(kᵢ/Nᵢ).

    Lecture: knn-posterior, knn-rule
    """

    def __init__(self, densities: Sequence[BallShare]) -> None:
        self.densities = densities

    def __call__(self, x: Checked) -> Vector:
        ball = self.densities[0].search.nearest(x, self.densities[0].k)
        return [p._log_share(ball) for p in self.densities]
