"""The lectures' figures, each drawn with the public plotting functions.

``python -m bayes_ref.lecture.figures FOLDER`` writes them all.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path
from random import Random

from .. import (
    BayesClassifier,
    Gaussian,
    Histogram,
    KernelDensity,
    Mixture,
    NeighborDensity,
    Normal,
    SphericalGaussian,
    em,
    fit_knn,
    fit_parzen,
    mean_posterior,
    prior_from_interval,
)
from ..plots import (
    Figure,
    plot_chernoff,
    plot_classifier,
    plot_densities,
    plot_mixture,
    side_by_side,
)

_SQUARE = (-5, 5)


def thresholds() -> Figure:
    """The error lies in the two tails, and a loss moves the threshold from ½ to (1 − ln 2)/2."""
    model = BayesClassifier("equal", {"C₁": Normal(0, 0.5), "C₂": Normal(1, 0.5)})
    cases = {
        "Least error": model,
        "Least risk, with λ₁₂ = 0.5 and λ₂₁ = 1": model.with_loss([[0, 0.5], [1, 0]]),
    }
    return side_by_side(plot_classifier(m, x_range=(-2, 3), title=t) for t, m in cases.items())


def gaussian_cases() -> Figure:
    """Shared covariances give straight boundaries, and any others give quadrics."""
    means = {"C₁": (-2, 2), "C₂": (2.2, 1), "C₃": (-0.5, -2.3)}
    tilted = [[1.3, 0.7], [0.7, 0.8]]
    cases = {
        "Case 1: every Σᵢ = σ²I": [[[0.7, 0], [0, 0.7]]] * 3,
        "Case 2: every Σᵢ = Σ": [tilted] * 3,
        "Case 3: any Σᵢ": [[[0.3, 0], [0, 0.4]], [[1, -0.5], [-0.5, 2]], tilted],
    }
    return side_by_side(
        _in_square(BayesClassifier("equal", dict(zip(means, map(Gaussian, means.values(), S)))), t)
        for t, S in cases.items()
    )


def prior_shift() -> Figure:
    """The boundary moves toward the rarer class, and in the end passes its mean."""
    pair = {"C₁": SphericalGaussian((-1.2, -0.7), 1.5), "C₂": SphericalGaussian((1.2, 0.7), 1.5)}
    return side_by_side(
        _in_square(BayesClassifier([P, 1 - P], pair), f"P₁ = {P}") for P in (0.5, 0.8, 0.99)
    )


def disconnected_regions() -> Figure:
    """The wider class wins on both sides of the narrower one."""
    line = BayesClassifier("equal", {"C₁": Normal(0, 1), "C₂": Normal(0, 4)})
    crossed = {
        "C₁": Gaussian((0, 0), [[3, 0], [0, 0.5]]),
        "C₂": Gaussian((0.4, 0), [[0.6, 0], [0, 3]]),
    }
    return side_by_side(
        [
            plot_classifier(line, x_range=(-6, 6), title="Variances 1 and 4"),
            _in_square(BayesClassifier("equal", crossed), "Crossed covariances"),
        ]
    )


def posterior() -> Figure:
    """From the prior with 90% between 5 and 9, the posterior closes in on the true mean."""
    rng, prior = Random(5), prior_from_interval(5, 9, 0.9)
    data = [Normal(8.5, 4).sample(rng) for _ in range(100)]
    curves = {
        f"N = {N}" if N else "prior": mean_posterior(data[:N], 4, prior) for N in (0, 2, 10, 100)
    }
    title = "The posterior of μ, from data with μ = 8.5 and σ² = 4"
    return plot_densities(curves, feature_names=["μ"], x_range=(3, 11), title=title)


def em_steps() -> Figure:
    """EM from a poor start, with the log-likelihood rising at every step."""
    source = Mixture(
        [0.4, 0.6],
        [
            Gaussian((-2, -1.5), [[0.9, 0.5], [0.5, 0.7]]),
            Gaussian((1.5, 1.5), [[1.4, -0.6], [-0.6, 1]]),
        ],
    )
    rng = Random(1)
    X = [source.sample(rng) for _ in range(100)]
    start = Mixture([0.5, 0.5], [Gaussian(mu, [[1, 0], [0, 1]]) for mu in ((-2.5, 2), (2, -2.5))])
    figures = []
    for steps in (0, 3, 30):
        fit = em(X, start, max_iterations=steps, tolerance=0)
        title = f"Step {steps}: LL = {fit.log_likelihoods[-1]:.1f}".replace("-", "−")
        figures.append(
            plot_mixture(
                fit.mixture, X, x_range=_SQUARE, y_range=_SQUARE, equal_scales=True, title=title
            )
        )
    return side_by_side(figures)


def smoothing() -> Figure:
    """Too little smoothing is spiky, and too much hides the two peaks, whatever the estimator."""
    source, rng = Mixture([0.4, 0.6], [Normal(-2, 0.4), Normal(1.5, 1)]), Random(4)
    X = [source.sample(rng) for _ in range(100)]
    estimates = {
        **{f"Histogram, h = {h}": Histogram.fit(X, width=h) for h in (0.2, 1, 4)},
        **{f"Gaussian kernel, h = {h}": KernelDensity.fit(X, bandwidth=h) for h in (0.08, 0.4, 2)},
        **{f"k-NN, k = {k}": NeighborDensity.fit(X, k=k) for k in (10, 25, 70)},
    }
    return side_by_side(
        plot_densities(
            {"estimate": p, "truth": source}, X, x_range=_SQUARE, y_range=(0, 0.7), title=title
        )
        for title, p in estimates.items()
    )


def knn_regions() -> Figure:
    """A small k gives many small regions, and a large k a few big ones."""
    X, y = _three_classes()
    return side_by_side(_in_square(fit_knn(X, y, k=k), f"k = {k}", X, y) for k in (1, 5, 25))


def parzen_regions() -> Figure:
    """The window's width does to the Parzen classifier what k does to k-NN."""
    X, y = _three_classes()
    return side_by_side(
        _in_square(fit_parzen(X, y, bandwidth=h), f"h = {h}", X, y) for h in (0.15, 0.6, 2)
    )


def chernoff() -> Figure:
    """Every β gives a bound. With unequal covariances and priors the best β is not ½."""
    duda = {"C₁": Gaussian((3, 6), [[0.5, 0], [0, 2]]), "C₂": Gaussian((3, -2), [[2, 0], [0, 2]])}
    unequal = BayesClassifier([0.7, 0.3], {"C₁": Normal(0, 1), "C₂": Normal(12, 16)})
    return side_by_side(
        [
            plot_chernoff(BayesClassifier("equal", duda), title="Duda and Hart's example"),
            plot_chernoff(unequal, title="Priors 0.7 and 0.3, variances 1 and 16"),
        ]
    )


FIGURES: dict[str, Callable[[], Figure]] = {
    draw.__name__.replace("_", "-"): draw
    for draw in (
        thresholds,
        gaussian_cases,
        prior_shift,
        disconnected_regions,
        posterior,
        em_steps,
        smoothing,
        parzen_regions,
        knn_regions,
        chernoff,
    )
}


def write_all(folder: Path) -> None:
    """Write each figure as NAME.svg."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, draw in FIGURES.items():
        draw().save(folder / f"{name}.svg")


def _in_square(
    model: BayesClassifier,
    title: str,
    X: list[tuple[float, ...]] | None = None,
    y: list[str] | None = None,
) -> Figure:
    """Both axes have one scale, so that right angles and circles look like themselves."""
    return plot_classifier(
        model, X, y, x_range=_SQUARE, y_range=_SQUARE, equal_scales=True, title=title
    )


def _three_classes() -> tuple[list[tuple[float, ...]], list[str]]:
    means, rng = {"C₁": (-2.2, 1.6), "C₂": (1.8, 1.5), "C₃": (0, -1.7)}, Random(2)
    y = list(means) * 25
    return [SphericalGaussian(means[label], 2).sample(rng) for label in y], y


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit("usage: python -m bayes_ref.lecture.figures FOLDER")
    write_all(Path(sys.argv[1]))
