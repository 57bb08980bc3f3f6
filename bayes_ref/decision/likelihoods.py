"""Each class's ln pᵢ(x), less any term that all classes share.

Only differences between classes matter. Where they have a large term in common, leaving it
out is what keeps the digits of those differences: far from the data, in extreme units, or
over many features. Each class here does so for one kind of model.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import sub

from ..densities.base import Checked, Density, all_of
from ..densities.categorical import Categorical
from ..densities.independent import Independent
from ..densities.multinomial import Multinomial
from ..densities.units import InCommonUnits, relative_volumes
from ..numerics.arithmetic import INFINITY, Floats, dot, log, log_ratio, minus, total
from .ellipsoid import Ellipsoid, all_ellipsoids

Likelihoods = Callable[[Checked], Floats]


def likelihoods(densities: Sequence[Density], live: Sequence[int]) -> Likelihoods:
    """Choose the form that suits the densities. ``live`` numbers those with a positive prior."""
    if independent := all_of(Independent, densities):
        return NaiveBayes(independent, live)
    if counts := all_of(Multinomial, densities):
        return Counts(counts, live)
    if gaussian := _gaussian(densities, live):
        return gaussian
    from .windows import shared_window  # late, so that other models start without the KD-tree

    return shared_window(densities, live) or InCommonUnits(densities)


def _gaussian(densities: Sequence[Density], live: Sequence[int]) -> Likelihoods | None:
    classes = all_ellipsoids(densities)
    if not classes or not all(p._numeric for p in densities):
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

    def __call__(self, x: Checked) -> Floats:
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
        self.planes: dict[tuple[int, int], tuple[Floats, Floats]] = {}

    def __call__(self, x: Checked) -> Floats:
        nearest = self.live[0]
        for i in self.live[1:]:
            if self.log_ratio(i, nearest, x) > 0:
                nearest = i
        return [self.log_ratio(i, nearest, x) for i in range(len(self.classes))]

    def log_ratio(self, i: int, j: int, x: Floats) -> float:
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

    def __call__(self, x: Checked) -> Floats:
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

    def __call__(self, x: Checked) -> Floats:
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
