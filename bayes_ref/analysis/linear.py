"""Linear rules on Gaussian classes: each region is cut out by half-spaces, and has a known mass."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from ..decision.classifier import BayesClassifier
from ..decision.forms import LinearDiscriminant, QuadraticDiscriminant, widened
from ..decision.surface import DecisionSurface
from ..decision.two_classes import Hyperplane
from ..densities.common import with_one_covariance
from ..densities.ellipsoid import Ellipsoid
from ..densities.line import normal_mass
from ..inputs import Label
from ..numerics.arithmetic import Floats, dot, log, minus, norm
from ..numerics.calculus import FEW_ROUNDINGS, MANY_ROUNDINGS, Estimate, integrate, ladder
from ..numerics.linalg import apply, transpose
from .regions import Region, ratio_regions
from .rules import Rule, Sides

_FLAT = MANY_ROUNDINGS  # a smaller component of a unit normal is rounding
_REACH = 40.0  # standard deviations, beyond which a float holds no mass
_NEAR_CORNER = 1e-3  # standard deviations: ample for rounding, as a needless point does no harm


class HalfSpace(NamedTuple):
    """The points with wᵀ(x − x₀) + c ≥ 0."""

    w: Floats
    x0: Floats
    c: float


def linear_regions(rule: Rule) -> dict[Label | None, list[HalfSpace]]:
    """Return the half-spaces that meet in each decision's region, or none unless it is linear."""
    if isinstance(rule, Sides):
        g = rule.surface
        is_curved = isinstance(g, (DecisionSurface, QuadraticDiscriminant)) and any(map(any, g.W))
        if is_curved or (isinstance(g, (DecisionSurface, LinearDiscriminant)) and g.one_hot):
            return {}
        x0, c = (g.x0, 0.0) if isinstance(g, Hyperplane) else ([0.0] * len(g.w), g.w0)
        sides = [Region(0, math.inf, rule.first), Region(-math.inf, 0, rule.second)]
        kept = [j for j in range(len(x0)) if j not in rule.ignored]
        return _slabs(HalfSpace([g.w[j] for j in kept], [x0[j] for j in kept], c), sides)
    if not isinstance(rule, BayesClassifier) or type(rule).decide is not BayesClassifier.decide:
        return {}
    gaussians = with_one_covariance(rule.class_densities)

    def log_ratio(p: Ellipsoid, q: Ellipsoid, c: float) -> HalfSpace:
        w, x0 = p.boundary_with(q)
        return HalfSpace(widened(w, rule), widened(x0, rule), c)

    if len(gaussians) == 2:
        return _slabs(log_ratio(gaussians[0], gaussians[1], 0), ratio_regions(rule))
    if rule.loss or not gaussians:  # a loss weighs three or more joints, and so boundaries bend
        return {}
    known = [(k, p, log(P)) for (k, P), p in zip(rule.priors.items(), gaussians) if P]
    return {
        i: [log_ratio(p, q, log_P - log_Q) for j, q, log_Q in known if j != i]
        for i, p, log_P in known
    }


def _slabs(g: HalfSpace, regions: Sequence[Region]) -> dict[Label | None, list[HalfSpace]]:
    opposite = [-w for w in g.w]
    return {
        decision: [g._replace(c=g.c - low)] * (low > -math.inf)
        + [HalfSpace(opposite, g.x0, high - g.c)] * (high < math.inf)
        for low, high, decision in regions
    }


def gaussian_mass(p: Ellipsoid, region: Sequence[HalfSpace]) -> Estimate | None:
    """Return the mass where the half-spaces meet, unless their normals span more than a plane.

    For x = μ + Lz each is aᵀz + b ≥ 0, with a = Lᵀw/s, b = (wᵀ(μ − x₀) + c)/s and s = ‖Lᵀw‖.
    One alone has the mass Φ(b).

    >>> round(gaussian_mass(Ellipsoid([0, 0], [3, 4]), [HalfSpace([1, 1], [0, 0], 5)]).value, 6)
    0.841345
    """
    Lt, normals, offsets, moved = transpose(p.factor), [], [], 0.0
    for w, x0, c in region:
        a, apart = apply(Lt, w), minus(p.mean, x0)
        if not (0 < (s := norm(a)) < math.inf and math.isfinite(b := (dot(w, apart) + c) / s)):
            return None
        normals.append([float(entry / s) for entry in a])
        offsets.append(float(b))
        # Rounding moves b through its numerator, where x₀ counts once of the 16 that are allowed,
        # and through a and s, which act on every z out to about 4 beyond the boundary.
        size = dot(map(abs, w), [abs(d) + abs(x) / 16 for d, x in zip(apart, x0)]) + abs(c)
        spread = norm(dot(map(abs, row), map(abs, w)) for row in Lt) * (4 + min(abs(b), _REACH))
        if (rounding := float(FEW_ROUNDINGS * (size + spread) / s)) > abs(b) - _REACH:
            moved += rounding
    axes = []  # Gram and Schmidt's coordinates of the normals
    for _ in range(2):
        longest = max(normals, key=norm, default=[])
        unit = [float(e / norm(longest)) if norm(longest) > _FLAT else 0.0 for e in longest]
        axes.append(along := [float(dot(a, unit)) for a in normals])
        normals = [[e - t * u for e, u in zip(a, unit)] for a, t in zip(normals, along)]
    if any(norm(a) > _FLAT for a in normals):
        return None
    distance = min(-min([0.0, *offsets]), _REACH)  # the region lies at least so far from μ
    uncertainty = min(moved, 1) * math.exp(-(max(distance - moved, 0) ** 2) / 2)
    found = _polygon_mass(list(zip(axes[0], axes[1], offsets)), uncertainty)
    return Estimate(found.value, found.uncertainty + uncertainty + math.ulp(0))


def _polygon_mass(sides: Sequence[tuple[float, float, float]], floor: float) -> Estimate:
    """Return the standard normal mass of the points (u, v) with pu + qv + b ≥ 0 for each side."""

    def interval(bounds: Sequence[tuple[float, float]]) -> tuple[float, float]:
        low = max([-_REACH, *(-b / slope for slope, b in bounds if slope > 0)])
        return low, max(low, min([_REACH, *(-b / slope for slope, b in bounds if slope < 0)]))

    def height(u: float) -> float:
        across = normal_mass(0, 1, *interval([(q, p * u + b) for p, q, b in slanted]))
        return math.exp(-u * u / 2) / math.sqrt(math.tau) * across.value

    low, high = interval([(p, b) for p, q, b in sides if abs(q) <= _FLAT])
    if not (slanted := [(p, q, b) for p, q, b in sides if abs(q) > _FLAT]):
        return normal_mass(0, 1, low, high)
    levels = [(0.0, 1.0, v) for v in (-8.0, 0.0, 8.0)]  # a steep side crosses these in a short run
    points = ladder(0, 1, low, high)
    for (p, q, b), (r, s, c) in combinations(slanted + levels, 2):
        if det := p * s - q * r:
            u, v = (q * c - s * b) / det, (r * b - p * c) / det
            if low < u < high and all(e * u + f * v + d > -_NEAR_CORNER for e, f, d in slanted):
                points.append(u)  # a corner of the region, or too near one to tell
    return integrate(height, points, floor=floor)
