"""The Bayes error, and the error of the nearest-neighbour rule beside it."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from ..decision import rule
from ..decision.classifier import BayesClassifier
from ..densities.base import all_gaussian
from ..errors import BayesRefError, ImpossiblePointError
from ..inputs import checks
from ..numerics.arithmetic import Floats, dot, exp, real, total
from ..numerics.calculus import integrate
from . import performance
from .curve import Curve
from .gaussian_pair import GaussianPair
from .line import all_pieces, coarseness, landmarks
from .outcomes import outcomes
from .performance import CONTOUR, MONTE_CARLO, QUADRATURE, SUM, analysable
from .regions import regions


@dataclass(frozen=True)
class ErrorProbability:
    """A probability of error, and the ``method`` that found it.

    ``uncertainty`` bounds the distance to the truth. For Monte Carlo it is one standard error.
    """

    value: float
    uncertainty: float
    method: str


def bayes_error(
    model: BayesClassifier, *, samples: int = 20_000, seed: int = 0
) -> ErrorProbability:
    """Return P⋆ = ∫ (1 − maxᵢ P(Cᵢ|x)) p(x) dx, the least error of any rule.

    For two classes that is ∫ min(p₁P₁, p₂P₂) dx. The loss plays no part. Where no exact method
    applies, each class is drawn ``samples`` times.

    Lecture: bayes-error
    Erratum: E26

    >>> from ..densities.normal import Normal
    >>> found = bayes_error(BayesClassifier([0.8, 0.2], {1: Normal(0, 1), 2: Normal(3, 4)}))
    >>> round(found.value, 6), found.method
    (0.079536, 'thresholds')
    """
    model = _live_classes(model)
    if len(model.classes) == 1:
        return ErrorProbability(real(0), 0.0, performance.CLOSED_FORM)
    views = all_gaussian(model.class_densities)
    pair = len(views) == 2 and model.dimension > 1
    if pair and not views[0].shares_covariance(views[1]):
        return ErrorProbability(*GaussianPair(*views).bayes_error(*model.priors.values()), CONTOUR)
    if exact := performance.exact_confusion(model, None):
        return ErrorProbability(
            *performance.average_loss(model, exact[0], model.loss_matrix), exact[1]
        )
    return _sampled(model, rule.least_error, samples, seed)


def nearest_neighbor_error(
    model: BayesClassifier, *, samples: int = 20_000, seed: int = 0
) -> ErrorProbability:
    """Return P_NN = ∫ (1 − ∑ᵢ P(Cᵢ|x)²) p(x) dx, the error of 1-NN as N → ∞.

    Lecture: nn-error-bound

    >>> from ..densities.normal import Normal
    >>> model = BayesClassifier("equal", {1: Normal(0, 0.5), 2: Normal(1, 0.5)})
    >>> round(nearest_neighbor_error(model).value, 5)
    0.32494
    """
    model = _live_classes(model)

    def disagreement(posterior: Floats) -> float:
        return dot(posterior, rule.expected_losses(posterior, model.loss_matrix))  # ∑ᵢ Pᵢ(1 − Pᵢ)

    def weighted(x: object) -> float:
        row = model.read(x)
        try:
            posterior = rule.posteriors(model.discriminants_of(row))
        except ImpossiblePointError:
            return 0.0
        p_x = dot(model.priors.values(), [exp(p.log_density(row)) for p in model.class_densities])
        return disagreement(posterior) * p_x

    if rows := outcomes(model.class_densities):
        value = total(map(weighted, rows))
        return ErrorProbability(value, 1e-12 * float(value), SUM)
    if densities := all_pieces(model.class_densities):
        points, rounding = landmarks(densities), 1e-12 + coarseness(densities)
        thresholds = [region.low for region in regions(model, densities, None)[1:]]
        value, doubt = integrate(
            weighted, points + [t for t in thresholds if points[0] < t < points[-1]]
        )
        doubt += math.fsum(p.defect for own in densities for _, p in own if isinstance(p, Curve))
        return ErrorProbability(value, 10 * doubt + rounding * value, QUADRATURE)
    return _sampled(model, disagreement, samples, seed)


def nearest_neighbor_bound(error: float, classes: int = 2) -> float:
    """Return P⋆(2 − M·P⋆/(M − 1)) for a Bayes ``error`` P⋆. P_NN lies between P⋆ and this.

    It is Cover and Hart's bound, and never above the lecture's 2P⋆.

    Lecture: nn-error-bound

    >>> nearest_neighbor_bound(0.25)
    0.375
    """
    M, P = checks.whole(classes, "classes", least=2), checks.number(error, "error", least=0)
    if P > (M - 1) / M + 1e-9:
        raise BayesRefError(f"a Bayes error among {M} classes is at most {M - 1}/{M}, got {P!r}")
    return P * (2 - M * P / (M - 1))


def _live_classes(model: BayesClassifier) -> BayesClassifier:
    """Return the model without its loss, and without the classes that never occur."""
    model = analysable(model)
    priors = {label: P for label, P in model.priors.items() if P}
    return BayesClassifier(priors, {label: model.densities[label] for label in priors})


def _sampled(
    model: BayesClassifier, f: Callable[[Floats], float], samples: int, seed: int
) -> ErrorProbability:
    """Average a function of the posteriors, which varies less than a count of mistakes would."""
    n, rng = checks.whole(samples, "samples", least=2), Random(checks.seed(seed))
    means, doubts = [], []
    for p in model.class_densities:
        values = [
            f(rule.posteriors(model.discriminants_of(model.read(p.sample(rng))))) for _ in range(n)
        ]
        means.append(mean := total(values) / n)
        variance = total((value - mean) ** 2 for value in values) / (n - 1)
        doubts.append(performance.standard_error(variance, n, 1))
    return ErrorProbability(
        *performance.over_classes(model, means, doubts, sampled=True), MONTE_CARLO
    )
