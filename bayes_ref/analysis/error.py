"""The Bayes error, and the error of the nearest-neighbour rule beside it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from ..decision import rule
from ..decision.classifier import BayesClassifier
from ..densities.common import all_gaussian, with_one_covariance
from ..densities.joints import is_possible
from ..densities.landmarks import common_landmarks, log_pdf_on_line
from ..errors import BayesRefError
from ..formulas.nearest_neighbors import nn_error_bound
from ..inputs import checks
from ..numerics.arithmetic import Floats, dot, exp, log, real, total
from ..numerics.calculus import Estimate, integrate
from .domain import (
    SUM_ROUNDING,
    analysable,
    check_comparable,
    draws,
    mass_beyond,
    mass_missed,
    tabulate,
)
from .gaussian_pair import GaussianPair
from .performance import Method, average_loss, exact_confusion, over_classes, standard_error
from .regions import Partition


@dataclass(frozen=True)
class ErrorProbability:
    """A probability of error, and the ``method`` that found it.

    ``uncertainty`` bounds the distance to the truth. For Monte Carlo it is one standard error.
    """

    value: float
    uncertainty: float
    method: Method


def bayes_error(
    model: BayesClassifier, *, samples: int = 20_000, seed: int = 0
) -> ErrorProbability:
    """Return P⋆ = ∫ (1 − maxᵢ P(Cᵢ|x)) p(x) dx, the least error of any rule.

    For two classes that is ∫ min(p₁P₁, p₂P₂) dx. The loss plays no part. Where no exact method
    applies, each class is drawn ``samples`` times.

    >>> from ..densities.normal import Normal
    >>> found = bayes_error(BayesClassifier([0.8, 0.2], {1: Normal(0, 1), 2: Normal(3, 4)}))
    >>> round(found.value, 6), found.method
    (0.079536, 'thresholds')
    """
    model = _with_positive_priors(model)
    if len(model.classes) == 1:
        return ErrorProbability(real(0), 0.0, "closed form")
    gaussians = all_gaussian(densities := model.class_densities)
    if len(gaussians) == 2 and model.dimension > 1 and not with_one_covariance(densities):
        return ErrorProbability(
            *GaussianPair(*gaussians).bayes_error(*model.priors.values()), "contour integral"
        )
    if exact := exact_confusion(model, None):
        return ErrorProbability(*average_loss(model, exact[0], model.loss_matrix), exact[1])
    return _sampled(model, rule.least_error, samples, seed)


def nearest_neighbor_error(
    model: BayesClassifier, *, samples: int = 20_000, seed: int = 0
) -> ErrorProbability:
    """Return P_NN = ∫ (1 − ∑ᵢ P(Cᵢ|x)²) p(x) dx, the error of 1-NN as N → ∞.

    >>> from ..densities.normal import Normal
    >>> model = BayesClassifier("equal", {1: Normal(0, 0.5), 2: Normal(1, 0.5)})
    >>> round(nearest_neighbor_error(model).value, 5)
    0.32494
    """
    model = _with_positive_priors(model)

    def disagreement(posterior: Floats) -> float:
        return dot(posterior, rule.expected_losses(posterior, model.loss_matrix))  # ∑ᵢ Pᵢ(1 − Pᵢ)

    def weighted(logs: Floats) -> float:
        """Return the integrand, from each ln pᵢ(x)."""
        g = [log_p + log(P) for log_p, P in zip(logs, priors)]
        return disagreement(rule.posteriors(g)) * total(map(exp, g)) if is_possible(g) else 0.0

    densities, priors = model.class_densities, list(model.priors.values())
    if table := tabulate(densities):
        value = total(map(weighted, zip(*table.logs)))
        return ErrorProbability(value, SUM_ROUNDING * float(value) + 2 * sum(table.missed), "sum")
    if points := common_landmarks(densities):
        unseen = sum(mass_missed(p, points) + mass_beyond(p, points) for p in densities)
        thresholds = [region.low for region in Partition(model, None).regions]
        found = integrate(
            lambda x: weighted([log_pdf_on_line(p, x) for p in densities]),
            points + [t for t in thresholds if points[0] < t < points[-1]],
        )
        uncertainty = found.uncertainty + SUM_ROUNDING * found.value + 2 * unseen
        return ErrorProbability(found.value, uncertainty, "quadrature")
    return _sampled(model, disagreement, samples, seed)


def nearest_neighbor_bound(error: float, classes: int = 2) -> float:
    """Return P⋆(2 − M·P⋆/(M − 1)) for a Bayes ``error`` P⋆. P_NN lies between P⋆ and this.

    It is Cover and Hart's bound, and never above the lecture's 2P⋆.

    >>> nearest_neighbor_bound(0.25)
    0.375
    """
    M, P = checks.whole(classes, "classes", least=2), checks.number(error, "error", least=0)
    if P > (M - 1) / M + 1e-9:  # leave room for a computed error's own rounding
        raise BayesRefError(f"a Bayes error among {M} classes is at most {M - 1}/{M}, got {P!r}")
    return nn_error_bound(P, M)


def _with_positive_priors(model: BayesClassifier) -> BayesClassifier:
    """Return the model without its loss, and without the classes that never occur."""
    model = analysable(model)
    priors = {label: P for label, P in model.priors.items() if P}
    model = BayesClassifier(priors, {label: model.densities[label] for label in priors})
    check_comparable(model.class_densities)
    return model


def _sampled(
    model: BayesClassifier, f: Callable[[Floats], float], samples: int, seed: int
) -> ErrorProbability:
    """Average a function of the posteriors, which varies less than a count of mistakes would."""
    means = []
    for xs in draws(model.class_densities, samples, seed):
        values = [f(rule.posteriors(model.discriminants_of(model.read(x)))) for x in xs]
        n = len(values)
        mean = total(values) / n
        variance = total((value - mean) ** 2 for value in values) / (n - 1)
        means.append(Estimate(mean, standard_error(variance, n, 1)))
    return ErrorProbability(*over_classes(model, means, sampled=True), "Monte Carlo")
