"""Gaussian mixtures from data alone: seeded starts for EM, and the best of their results."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from random import Random
from typing import Literal, get_args

from .. import inputs
from ..densities.base import SupportsLogPdf
from ..densities.counts import tally
from ..densities.gaussian import Gaussian, fit_gaussian
from ..densities.independent import Independent
from ..densities.mixture import Mixture
from ..densities.moments import spread
from ..densities.normal import Normal, fit_normal
from ..densities.spherical import SphericalGaussian, fit_spherical_gaussian
from ..errors import BayesRefError, CollapsedComponentError, error_context
from ..inputs import checks
from ..numerics.arithmetic import FloatRows, Floats, distances, real, sqrt
from ..numerics.linalg import transpose
from .em import MixtureFit, Sample, iterate, warn_if_cut_short
from .extrapolation import extrapolated_path

CovarianceShape = Literal["full", "diagonal", "spherical"]


def estimate_mixture(
    X: inputs.Table,
    components: int,
    *,
    seed: int = 0,
    covariance: CovarianceShape = "full",
    restarts: int = 5,
    weights: inputs.Weights = None,
    regularization: float = 0,
    max_iterations: int = 1000,
    tolerance: float = 1e-12,
) -> MixtureFit:
    """Run EM from several seeded starts, and return the result of greatest likelihood.

    Unlike ``em``, it extrapolates after every two steps, where that raises the likelihood. It stops
    as ``em`` does, and warns as ``em`` does if the best start ran out of steps.
    ``covariance`` is "full", "diagonal" or "spherical". ``regularization=r`` adds r × each
    column's variance in every M-step, after which a step may lower the likelihood a little.
    A start that collapses is counted in ``collapsed_starts``, and is an error only if all do.

    >>> fit = estimate_mixture([0, 1, 2, 20, 21, 22], 2)
    >>> fit.converged, sorted(round(part.mean[0], 6) for part in fit.mixture.components)
    (True, [1.0, 21.0])
    """
    rows, ws = inputs.weighted(inputs.matrix(X), weights)
    root = sqrt(checks.number(regularization, "regularization", least=0))
    ridge = [root * spread(column, ws) if root else 0 for column in transpose(rows)]
    with error_context(names=inputs.column_names(X)):
        if regularization and not all(ridge) and covariance != "spherical":
            raise BayesRefError("the column is constant; remove it", column=ridge.index(0))
        fit = best_of_starts(
            rows, ws, ridge, components, seed, covariance, restarts, max_iterations, tolerance
        )
    warn_if_cut_short(fit, tolerance)
    return fit


def best_of_starts(
    rows: FloatRows,
    weights: Floats,
    ridge: Floats,
    components: object,
    seed: int,
    covariance: str,
    restarts: int,
    max_iterations: int,
    tolerance: float,
) -> MixtureFit:
    """Return the best result of EM from several seeded starts, for checked rows."""
    M = checks.whole(components, "components", least=1)
    starts = checks.whole(restarts, "restarts", least=1)
    checks.choice(covariance, "covariance", get_args(CovarianceShape))
    # Repeats are merged and the rows sorted, so that the starts depend on neither.
    rows, weights = zip(*sorted(tally(map(tuple, rows), weights).items()))
    if len(rows) < M:
        raise BayesRefError(f"components={M} is more than the {len(rows)} distinct rows; lower it")
    sample, rng = Sample(rows, weights, ridge), Random(checks.seed(seed))
    fits, collapses = [], []
    for _ in range(starts if M > 1 else 1):
        parts = _components_at(_centres(rows, weights, M, rng), rows, weights, covariance, ridge)
        start = Mixture([1 / real(M)] * M, parts)
        try:
            fits.append(iterate(sample, start, extrapolated_path, max_iterations, tolerance))
        except CollapsedComponentError as error:
            collapses.append(error)
    if not fits:
        raise CollapsedComponentError(f"from each of {starts} starts, {collapses[0].problem}")
    best = max(fits, key=lambda fit: fit.log_likelihoods[-1])
    return replace(best, collapsed_starts=len(collapses))


def _centres(rows: FloatRows, weights: Floats, M: int, rng: Random) -> FloatRows:
    """Draw M distinct rows, each likelier the farther it is from those already drawn."""
    sigmas = [spread(column, weights) or 1 for column in transpose(rows)]
    points = [[x / sigma for x, sigma in zip(row, sigmas)] for row in rows]
    chosen = rng.choices(range(len(rows)), list(map(float, weights)))
    gaps = distances(points[chosen[0]], points)
    while len(chosen) < M:
        left = [k for k in range(len(rows)) if k not in chosen]
        odds = [float(weights[k] * gaps[k] * gaps[k]) for k in left]
        chosen += rng.choices(left, odds if any(odds) else None)
        gaps = list(map(min, gaps, distances(points[chosen[-1]], points)))
    return [rows[k] for k in chosen]


def _components_at(
    centres: FloatRows, rows: FloatRows, weights: Floats, covariance: str, ridge: Floats
) -> list[SupportsLogPdf]:
    """Put a component at each centre, with the spread of all the rows."""
    if covariance == "spherical":
        variance = fit_spherical_gaussian(rows, weights, ridge=ridge).variance
        return [SphericalGaussian(centre, variance) for centre in centres]
    if covariance == "diagonal":
        fits = [partial(fit_normal, weights=weights, ridge=size) for size in ridge]
        variances = [p.variance for p in inputs.read_row(transpose(rows), fits)]
        return [Independent(map(Normal, centre, variances)) for centre in centres]
    factor = fit_gaussian(rows, weights, ridge=ridge).factor
    return [Gaussian.from_factor(centre, factor) for centre in centres]
