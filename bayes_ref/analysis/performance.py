"""The error probability and the risks of any decision rule, not only the best one."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from ..decision.classifier import BayesClassifier
from ..decision.two_classes import ratio_threshold
from ..densities.base import Density, all_gaussian, bare, common_landmarks
from ..errors import BayesRefError
from ..inputs import checks
from ..inputs.checks import Label
from ..numerics.arithmetic import Floats, dot, exp, total
from ..numerics.calculus import ROUNDING, Estimate
from .domain import Table, analysable, tabulate
from .gaussian_pair import GaussianPair, shared_covariance_misses
from .regions import Partition, Rule, answer

SUM = "sum"
THRESHOLDS = "thresholds"
QUADRATURE = "quadrature"
CLOSED_FORM = "closed form"
CONTOUR = "contour integral"
MONTE_CARLO = "Monte Carlo"

Confusion = Sequence[Sequence[Estimate]]


@dataclass(frozen=True)
class Performance:
    """How a rule fares. ``confusion[truth][decision]`` is ∫ p(x|truth) dx over that region.

    ``error`` is the chance of any answer but the true class, a rejection included. Where
    the rule finds x impossible, the decision is None: an error, at the largest loss of its row.
    """

    error: Estimate
    risk: Estimate
    class_risks: Mapping[Label, float]
    confusion: Mapping[Label, Mapping[Label | None, float]]
    method: str


def assess_rule(
    model: BayesClassifier,
    rule: Rule | None = None,
    *,
    samples: int = 20_000,
    seed: int = 0,
) -> Performance:
    """Measure ``rule(x)``, or the model's own decisions, where the model is the truth.

        rₖ = ∑ᵢ λₖᵢ ∫_Rᵢ pₖ(x) dx,   r = ∑ₖ rₖPₖ,   and Pₑ is r under the zero-one loss.

    The rule gets a bare value for one feature, and else a tuple. Where the integrals have no
    exact method, each class is drawn ``samples`` times.

    >>> from ..densities.normal import Normal
    >>> model = BayesClassifier("equal", {1: Normal(0, 0.5), 2: Normal(1, 0.5)}, [[0, 0.5], [1, 0]])
    >>> midway = assess_rule(model, lambda x: 1 if x < 0.5 else 2)
    >>> round(midway.error.value, 5), round(midway.risk.value, 5)
    (0.23975, 0.17981)
    """
    model = analysable(model)
    if rule is not None:
        checks.function(rule, "rule", "x")
    confusion, method = exact_confusion(model, rule) or _sampled(model, rule, samples, seed)
    chances = [[cell.value for cell in row] for row in confusion]
    answers = _answers(model) if any(row[-1] for row in chances) else model.decisions
    mistakes = [[float(k != i) for i in answers] for k in model.classes]
    costs = [[*row, max(row)][: len(answers)] for row in model.loss_matrix]
    draws = samples if method == MONTE_CARLO else 0
    return Performance(
        error=average_loss(model, confusion, mistakes, draws),
        risk=average_loss(model, confusion, costs, draws),
        class_risks=dict(zip(model.classes, map(dot, costs, chances))),
        confusion={k: dict(zip(answers, row)) for k, row in zip(model.classes, chances)},
        method=method,
    )


def exact_confusion(model: BayesClassifier, rule: Rule | None) -> tuple[Confusion, str] | None:
    """Return each ∫_Rᵢ pₖ(x) dx and the name of the method, if one applies without sampling."""
    if table := tabulate(model.class_densities):
        return _summed(model, rule, table), SUM
    if rule is None and (pair := _two_gaussians(model)):
        return pair
    if common_landmarks(model.class_densities):
        return _between_thresholds(model, rule), THRESHOLDS
    return None


def _answers(model: BayesClassifier) -> tuple[Label | None, ...]:
    return (*model.decisions, None)


def _summed(model: BayesClassifier, rule: Rule | None, table: Table) -> Confusion:
    region: dict[Label | None, list[int]] = {decision: [] for decision in _answers(model)}
    for n, x in enumerate(table.rows):
        region[answer(model, rule, bare(x))].append(n)
    sums = [[total(exp(logs[n]) for n in ns) for ns in region.values()] for logs in table.logs]
    return [
        [Estimate(s, 1e-12 * float(s) + missed) for s in row]
        for row, missed in zip(sums, table.missed)
    ]


def _between_thresholds(model: BayesClassifier, rule: Rule | None) -> Confusion:
    partition = Partition(model, rule)

    def chance(p: Density, decision: Label | None) -> Estimate:
        intervals = [(low, high) for low, high, given in partition.regions if given == decision]
        masses = [p.mass(low, high) for low, high in intervals]
        # A threshold is known only to the float, so the mass beside it may lie either side.
        ends = {end for ends in intervals for end in ends if math.isfinite(end)} - partition.poles
        slivers = [(end - 2 * math.ulp(end), end + 2 * math.ulp(end)) for end in ends]
        unplaced = [p.mass(low, high).value for low, high in slivers + partition.unknown]
        uncertainty = math.fsum([*(m.uncertainty for m in masses), *unplaced])
        return Estimate(math.fsum(m.value for m in masses), uncertainty)

    return [[chance(p, decision) for decision in _answers(model)] for p in model.class_densities]


def _two_gaussians(model: BayesClassifier) -> tuple[Confusion, str] | None:
    gaussians = all_gaussian(model.class_densities)
    if not len(gaussians) == len(model.decisions) == 2:
        return None
    try:
        threshold = ratio_threshold(model, *model.classes)
    except BayesRefError:  # the loss rewards mistakes, so the rule is no ratio test
        return None
    if not 0 < threshold < math.inf:
        return None
    if gaussians[0].shares_covariance(gaussians[1]):
        (a, b), method = (
            shared_covariance_misses(gaussians[0], gaussians[1], threshold),
            CLOSED_FORM,
        )
    elif model.dimension > 1:
        (a, b), method = GaussianPair(*gaussians).misses(threshold), CONTOUR
    else:
        return None
    right = [Estimate(1 - miss.value, miss.uncertainty + ROUNDING) for miss in (a, b)]
    return [[right[0], a, Estimate(0, 0)], [b, right[1], Estimate(0, 0)]], method


def _sampled(
    model: BayesClassifier, rule: Rule | None, samples: int, seed: int
) -> tuple[Confusion, str]:
    n, rng = checks.whole(samples, "samples", least=2), Random(checks.seed(seed))
    confusion = []
    for p in model.class_densities:
        counts = Counter(answer(model, rule, bare(p.read(p.sample(rng)))) for _ in range(n))
        confusion.append([Estimate(counts[decision] / n, 0) for decision in _answers(model)])
    return confusion, MONTE_CARLO


def average_loss(
    model: BayesClassifier, confusion: Confusion, loss: Sequence[Floats], draws: int = 0
) -> Estimate:
    """Return ∑ₖ Pₖ ∑ᵢ λₖᵢ ∫_Rᵢ pₖ(x) dx, from integrals or from ``draws`` of each class."""
    risks, uncertainties = [], []
    for row, costs in zip(confusion, loss):
        chances = [cell.value for cell in row]
        risks.append(risk := dot(costs, chances))
        if draws:
            variance = dot([(cost - risk) * (cost - risk) for cost in costs], chances)
            uncertainties.append(standard_error(variance, draws, max(costs) - min(costs)))
        else:
            uncertainties.append(dot(map(abs, costs), [cell.uncertainty for cell in row]))
    return over_classes(model, risks, uncertainties, sampled=draws > 0)


def over_classes(
    model: BayesClassifier, values: Floats, uncertainties: Floats, sampled: bool
) -> Estimate:
    """Weight each class's value by its prior. Sampling errors add in quadrature."""
    P = list(model.priors.values())
    terms = [float(P_k * uncertainty) for P_k, uncertainty in zip(P, uncertainties)]
    uncertainty = math.hypot(*terms) if sampled else math.fsum(terms)
    return Estimate(dot(P, values), uncertainty + 64 * ROUNDING * float(dot(P, map(abs, values))))


def standard_error(variance: float, n: int, span: float) -> float:
    """Return a mean's standard error, allowing for one extreme draw that the sample missed."""
    return math.hypot(math.sqrt(variance / n), span / n)
