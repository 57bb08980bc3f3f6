"""The likelihoods of classes that keep their rows, less what those classes share."""

from __future__ import annotations

from collections.abc import Sequence

from ..densities.base import Checked, Density, all_of
from ..densities.kernel import KernelDensity
from ..densities.neighbor import NeighborLikelihood
from ..numerics.arithmetic import INFINITY, Floats, dot, log_sum_exp


def shared_window(
    densities: Sequence[Density], live: Sequence[int]
) -> SharedWindow | SharedBall | None:
    """Return the form for classes with one Gaussian window or one ball, if they have that."""
    kernels = all_of(KernelDensity, densities)
    if kernels and all(
        (p.kernel, p.bandwidth) == ("gaussian", kernels[0].bandwidth) for p in kernels
    ):
        return SharedWindow(kernels, live)
    balls = all_of(NeighborLikelihood, densities)
    if balls and all((p.k, p.search) == (balls[0].k, balls[0].search) for p in balls):
        return SharedBall(balls)
    return None


class SharedWindow:
    """Gaussian kernel estimates with one bandwidth: ln ∑ₖ exp(−‖x − xₖ‖²/2h²) / Nᵢ.

    Every kernel has the same covariance, so far from the data each row is compared with the
    row nearest x by a hyperplane, as in ``SharedCovariance``.

    Lecture: parzen-classifier
    """

    def __init__(self, densities: Sequence[KernelDensity], live: Sequence[int]) -> None:
        self.densities, self.live = densities, live

    def __call__(self, x: Checked) -> Floats:
        distances = [p._distances(x) for p in self.densities]
        exponents = [[-d * d / 2 for d in own] for own in distances]
        i = min(self.live, key=lambda i: min(distances[i]))
        if (least := min(distances[i])) < 8 or least == INFINITY:
            return [p._log_average(own) for p, own in zip(self.densities, exponents)]
        nearest = self.densities[i].rows[distances[i].index(least)]
        return [self.far(p, own, x, nearest) for p, own in zip(self.densities, exponents)]

    @staticmethod
    def far(p: KernelDensity, exponents: Floats, x: Floats, nearest: Floats) -> float:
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

    def __init__(self, densities: Sequence[NeighborLikelihood]) -> None:
        self.densities = densities

    def __call__(self, x: Checked) -> Floats:
        ball = self.densities[0].search.nearest(x, self.densities[0].k)
        return [p._log_share(ball) for p in self.densities]
