"""The error probability and the risks of any decision rule, not only the best one."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from ..decision.classifier import BayesClassifier
from ..densities.base import bare
from ..densities.common import all_gaussian
from ..densities.ellipsoid import Ellipsoid
from ..densities.landmarks import common_landmarks, mass
from ..inputs import Label
from ..numerics.arithmetic import Floats, dot, exp, minus, real, total
from ..numerics.calculus import MANY_ROUNDINGS, ROUNDING, Estimate
from .domain import SUM_ROUNDING, OutcomeTable, analysable, draws, tabulate
from .gaussian_pair import GaussianPair, shared_covariance_misses
from .linear import gaussian_mass, linear_regions
from .regions import Partition, ratio_regions
from .rules import Rule, answer, as_seen_by, checked_rule

Method = Literal[
    "sum", "thresholds", "quadrature", "closed form", "contour integral", "Monte Carlo"
]
Confusion = Sequence[Sequence[Estimate]]
Mass = Callable[[float, float], Estimate]

_NEVER = Estimate(0.0, 0.0)


@dataclass(frozen=True)
class Performance:
    """How a rule fares. ``confusion[truth][decision]`` is ∫ p(x|truth) dx over that region.

    ``error`` is the chance of any answer but the true class. It is the sum of ``rejected``, for
    the decisions that are not classes, and ``wrong``. Where the rule finds x impossible, the
    decision is None: a wrong one, at the largest loss of its row.
    """

    error: Estimate
    risk: Estimate
    class_risks: Mapping[Label, float]
    confusion: Mapping[Label, Mapping[Label | None, float]]
    method: Method
    rejected: Estimate
    wrong: Estimate


def assess_rule(
    model: BayesClassifier,
    rule: Rule | None = None,
    *,
    samples: int = 20_000,
    seed: int = 0,
) -> Performance:
    """Measure ``rule(x)``, or the model's own decisions, where the model is the truth.

        rₖ = ∑ᵢ λₖᵢ ∫_Rᵢ pₖ(x) dx,   r = ∑ₖ rₖPₖ,   and Pₑ is r under the zero-one loss.

    The rule may also be a classifier, or a surface that stands for its two sides. A function gets
    a bare value for one feature, and else a tuple. Where the integrals have no exact method,
    each class is drawn ``samples`` times.

    >>> from ..densities.normal import Normal
    >>> model = BayesClassifier("equal", {1: Normal(0, 0.5), 2: Normal(1, 0.5)}, [[0, 0.5], [1, 0]])
    >>> midway = assess_rule(model, lambda x: 1 if x < 0.5 else 2)
    >>> round(midway.error.value, 5), round(midway.risk.value, 5)
    (0.23975, 0.17981)
    """
    model = as_seen_by(rule, model)
    rule, model = checked_rule(model, rule), analysable(model)
    confusion, method = exact_confusion(model, rule) or _sampled(model, rule, samples, seed)
    chances = [[cell.value for cell in row] for row in confusion]
    answers = _answers(model) if any(row[-1] for row in chances) else model.decisions
    mistakes = [[float(k != i) for i in answers] for k in model.classes]
    rejections = [float(i is not None and i not in model.classes) for i in answers]
    costs = [[*row, max(row)][: len(answers)] for row in model.loss_matrix]
    sample_size = samples if method == "Monte Carlo" else 0
    return Performance(
        error=average_loss(model, confusion, mistakes, sample_size),
        risk=average_loss(model, confusion, costs, sample_size),
        class_risks=dict(zip(model.classes, map(dot, costs, chances))),
        confusion={k: dict(zip(answers, row)) for k, row in zip(model.classes, chances)},
        method=method,
        rejected=average_loss(model, confusion, [rejections] * len(mistakes), sample_size),
        wrong=average_loss(
            model, confusion, [minus(row, rejections) for row in mistakes], sample_size
        ),
    )


def exact_confusion(model: BayesClassifier, rule: Rule | None) -> tuple[Confusion, Method] | None:
    """Return each ∫_Rᵢ pₖ(x) dx and the name of the method, if one applies without sampling."""
    if table := tabulate(model.class_densities):
        return _sum_over_outcomes(model, rule, table), "sum"
    if rule is None and (pair := two_gaussians(model)):
        return pair
    on_line = common_landmarks(model.class_densities)
    if not (on_line and rule is None) and (found := _linear(model, rule)):
        return found
    masses = [partial(mass, p) for p in model.class_densities]
    return (between_thresholds(Partition(model, rule), masses), "thresholds") if on_line else None


def _answers(model: BayesClassifier) -> tuple[Label | None, ...]:
    return (*model.decisions, None)


def _sum_over_outcomes(model: BayesClassifier, rule: Rule | None, table: OutcomeTable) -> Confusion:
    region: dict[Label | None, list[int]] = {decision: [] for decision in _answers(model)}
    for n, x in enumerate(table.rows):
        region[answer(model, rule, bare(x))].append(n)
    sums = [[total(exp(logs[n]) for n in ns) for ns in region.values()] for logs in table.logs]
    return [
        [Estimate(s, SUM_ROUNDING * float(s) + missed) for s in row]
        for row, missed in zip(sums, table.missed)
    ]


def between_thresholds(partition: Partition, masses: Sequence[Mass]) -> Confusion:
    """Return each class's mass in each decision's intervals."""

    def chance(mass_in: Mass, decision: Label | None) -> Estimate:
        intervals = [(low, high) for low, high, given in partition.regions if given == decision]
        parts = [mass_in(low, high) for low, high in intervals]
        # A threshold is known only to the float, so the mass beside it may lie either side.
        ends = {end for ends in intervals for end in ends} - {*partition.poles, -math.inf, math.inf}
        slivers = [(end - 2 * math.ulp(end), end + 2 * math.ulp(end)) for end in ends]
        unplaced = [mass_in(low, high).value for low, high in slivers + partition.unknown]
        uncertainty = math.fsum([*(m.uncertainty for m in parts), *unplaced])
        return Estimate(math.fsum(m.value for m in parts), uncertainty)

    return [[chance(own, decision) for decision in _answers(partition.model)] for own in masses]


def two_gaussians(
    model: BayesClassifier, pair_of: Callable[[Ellipsoid, Ellipsoid], GaussianPair] = GaussianPair
) -> tuple[Confusion, Method] | None:
    """Return the confusion of two Gaussians' own decisions, from the tails of their ratio.

    A caller that tries many thresholds gives a ``pair_of`` that remembers its result.
    """
    if len(gaussians := all_gaussian(model.class_densities)) != 2:
        return None
    first, second = gaussians
    if shared := first.shares_covariance(second):
        misses = partial(shared_covariance_misses, first, second)
        if first.mean == second.mean:
            always = model.decide(first.mean)
            return [[Estimate(real(i == always), 0) for i in _answers(model)]] * 2, "closed form"
    elif model.dimension > 1:
        misses = partial(pair_of(first, second).misses)
    else:
        return None
    regions, certain = ratio_regions(model), Estimate(real(1), ROUNDING)
    tails = [(_NEVER, certain), *(misses(r.high) for r in regions[:-1]), (certain, _NEVER)]
    rows: list[dict[Label | None, Estimate]] = [{}, {}]
    for region, (a0, b0), (a1, b1) in zip(regions, tails, tails[1:]):
        for row, more, less in ((rows[0], a1, a0), (rows[1], b0, b1)):
            chance = max(more.value - less.value, real(0))
            row[region.decision] = Estimate(chance, more.uncertainty + less.uncertainty)
    confusion = [[row.get(i, _NEVER) for i in _answers(model)] for row in rows]
    return confusion, "closed form" if shared else "contour integral"


def _linear(model: BayesClassifier, rule: Rule | None) -> tuple[Confusion, Method] | None:
    gaussians = all_gaussian(model.class_densities)
    regions = linear_regions(model if rule is None else rule)
    widths = {len(side.w) for region in regions.values() for side in region}
    fits = widths <= {model.dimension} and set(regions) <= set(model.decisions)
    if not (gaussians and regions and fits):
        return None  # asking the rule itself then finds any fault
    confusion = []
    for p in gaussians:
        masses = [gaussian_mass(p, regions[i]) if i in regions else _NEVER for i in _answers(model)]
        if None in masses:
            return None
        confusion.append(list(filter(None, masses)))
    slanted = isinstance(judge := rule or model, BayesClassifier) and len(judge.classes) > 2
    return confusion, "quadrature" if slanted and model.dimension > 1 else "closed form"


def _sampled(
    model: BayesClassifier, rule: Rule | None, samples: int, seed: int
) -> tuple[Confusion, Method]:
    confusion = []
    for p, xs in zip(model.class_densities, draws(model.class_densities, samples, seed)):
        given = [answer(model, rule, bare(p.read(x))) for x in xs]
        confusion.append([Estimate(given.count(i) / len(given), 0) for i in _answers(model)])
    return confusion, "Monte Carlo"


def average_loss(
    model: BayesClassifier, confusion: Confusion, loss: Sequence[Floats], sample_size: int = 0
) -> Estimate:
    """Return ∑ₖ Pₖ ∑ᵢ λₖᵢ ∫_Rᵢ pₖ(x) dx, from integrals or from a sample of each class."""
    risks = [_class_risk(row, costs, sample_size) for row, costs in zip(confusion, loss)]
    return over_classes(model, risks, sampled=sample_size > 0)


def _class_risk(row: Sequence[Estimate], costs: Floats, sample_size: int) -> Estimate:
    """Return rₖ = ∑ᵢ λₖᵢ ∫_Rᵢ pₖ(x) dx, from one row of the confusion and of the loss."""
    chances = [cell.value for cell in row]
    risk = dot(costs, chances)
    if not sample_size:
        return Estimate(risk, dot(map(abs, costs), [cell.uncertainty for cell in row]))
    variance = dot([(cost - risk) * (cost - risk) for cost in costs], chances)
    return Estimate(risk, standard_error(variance, sample_size, max(costs) - min(costs)))


def over_classes(model: BayesClassifier, means: Sequence[Estimate], sampled: bool) -> Estimate:
    """Weight each class's mean by its prior. Sampling errors add in quadrature."""
    P = model.priors.values()
    values = [mean.value for mean in means]
    terms = [float(P_k * mean.uncertainty) for P_k, mean in zip(P, means)]
    uncertainty = math.hypot(*terms) if sampled else math.fsum(terms)
    return Estimate(dot(P, values), uncertainty + MANY_ROUNDINGS * float(dot(P, map(abs, values))))


def standard_error(variance: float, n: int, span: float) -> float:
    """Return a mean's standard error, allowing for one extreme draw that the sample missed."""
    return math.hypot(math.sqrt(variance / n), span / n)
