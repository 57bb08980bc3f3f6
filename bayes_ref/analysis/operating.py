"""Operating points of two classes: the ROC curve, and the Neyman-Pearson and minimax rules."""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from ..decision.classifier import BayesClassifier
from ..errors import BayesRefError
from ..inputs import Label, checks
from ..numerics.arithmetic import dot
from ..numerics.calculus import ROUNDING, Estimate
from .performance import Method
from .ratio import LikelihoodRatio

_FARTHEST = 700.0  # the largest ln T that is tried, since T has to be a float
_MARGIN = 1e-10  # how far ln T keeps from a tie, so that no rounding decides it
_SAME_RATE = 1e-12  # rates are computed to about this, so a smaller difference is none
_RATE_ERROR = 4 * _SAME_RATE  # relative: twice the gap at which a search takes two rates as equal
_JUMP = 1e-4  # a fall this large within the margin is a tie that has mass, and no slope
_STALLED = 0.9  # a fall that keeps this share of its height as the interval shrinks is a jump
_LEAST_PRIOR = 1e-100  # a prior of 0 could never win, and a tiny one leaves T no range
_MOST_ROUNDS = 100  # 44 halvings take the whole range of ln T down to the margin


class OperatingPoint(NamedTuple):
    """The rates of the test that answers "positive" where p₊(x)/p₋(x) is above ``threshold``.

    They are P(positive|negative) and P(positive|positive), each right to within ``uncertainty``.
    """

    false_alarm: float
    hit: float
    threshold: float
    uncertainty: float
    method: Method


@dataclass(frozen=True)
class NeymanPearson:
    """A ``model`` that tests the likelihood ratio, and its rates, as in an ``OperatingPoint``.

    Where no threshold gives the rate asked for, tossing a coin at the threshold does, with
    ``randomized_hit``. Elsewhere that equals ``hit``.
    """

    model: BayesClassifier
    threshold: float
    false_alarm: float
    hit: float
    randomized_hit: float
    uncertainty: float
    method: Method


@dataclass(frozen=True)
class Minimax:
    """The least favourable ``priors``, the ``model`` with them, and its ``risk`` at the worst.

    ``randomized_risk`` is the Bayes risk at those priors, which no rule's worst risk is below.
    It equals ``risk`` unless a tie has mass, and then tossing a coin at the tie reaches it.
    """

    model: BayesClassifier
    priors: Mapping[Label, float]
    risk: float
    randomized_risk: float
    uncertainty: float
    method: Method


def roc_curve(
    model: BayesClassifier,
    positive: Label,
    *,
    points: int = 101,
    samples: int = 20_000,
    seed: int = 0,
) -> list[OperatingPoint]:
    """Return at most so many ``points`` of the ROC curve, from (0, 0) to (1, 1).

    The curve's slope is the threshold, so a chord's slope gives the point farthest from that
    chord. That finds every corner of a discrete model's curve. Priors and loss play no part.

    >>> from ..densities.bernoulli import Bernoulli
    >>> model = BayesClassifier([0.1, 0.9], {"ill": Bernoulli(0.75), "well": Bernoulli(0.25)})
    >>> [(round(point.false_alarm, 6), round(point.hit, 6)) for point in roc_curve(model, "ill")]
    [(0.0, 0.0), (0.25, 0.75), (1.0, 1.0)]
    """
    most, tests = checks.whole(points, "points", least=2), _Tests(model, positive, samples, seed)
    curve = [tests.point(math.inf), tests.point(-math.inf)]
    chords = [(0.0, curve[0], curve[1])]
    while chords and len(curve) < most:
        _, a, b = heapq.heappop(chords)
        across, up = b.false_alarm - a.false_alarm, b.hit - a.hit
        if not (across > 0 and up > 0):
            continue
        t = math.log(up) - math.log(across) + _MARGIN
        if (
            0 < b.threshold <= a.threshold < math.inf
            and not b.threshold < up / across < a.threshold
        ):
            t = (math.log(a.threshold) + math.log(b.threshold)) / 2  # sampled chords are noisy
        new = tests.point(max(-_FARTHEST, min(t, _FARTHEST)))
        if (
            _SAME_RATE
            < (new.false_alarm - a.false_alarm) + (new.hit - a.hit)
            < across + up - _SAME_RATE
        ):
            curve.append(new)
            for start, end in ((a, new), (new, b)):
                bend = math.atan(start.threshold) - math.atan(end.threshold)
                heapq.heappush(chords, (-bend * math.dist(start[:2], end[:2]), start, end))
    return sorted(curve, key=lambda point: -point.threshold)


def neyman_pearson(
    model: BayesClassifier,
    positive: Label,
    *,
    false_alarm: float = 0.05,
    samples: int = 20_000,
    seed: int = 0,
) -> NeymanPearson:
    """Return the likelihood-ratio test with the most hits, at no more than this false-alarm rate.

    Its ``model`` keeps the priors, and has the loss that puts the threshold there.

    >>> from ..densities.normal import Normal
    >>> model = BayesClassifier([0.9, 0.1], {"noise": Normal(0, 1), "signal": Normal(2, 1)})
    >>> test = neyman_pearson(model, "signal", false_alarm=0.05)
    >>> round(test.hit, 5), test.model.predict([1.64, 1.65])
    (0.63876, ['noise', 'signal'])
    """
    alpha = float(checks.number(false_alarm, "false_alarm", least=0, most=1))
    tests = _Tests(model, positive, samples, seed)

    def excess(t: float) -> float:
        rate = tests.rates(t)[0].value
        return (rate - alpha) / (rate + alpha) if rate else -1.0

    below, t = _crossing(excess) if alpha < 1 else (-math.inf, -math.inf)
    if excess(t) > _SAME_RATE:  # even at the largest threshold
        t = math.inf
    found, looser = tests.point(t), tests.point(below)
    step = looser.false_alarm - found.false_alarm
    coin = max(alpha - found.false_alarm, 0) / step if step > 0 else 0
    # An error in the false alarms moves the test along the curve, whose slope is the threshold.
    misplaced = found.threshold * tests.rates(t)[0].uncertainty if t < math.inf else 0
    return NeymanPearson(
        model=tests.model(t),
        threshold=found.threshold,
        false_alarm=min(found.false_alarm, alpha),
        hit=found.hit,
        randomized_hit=found.hit + min(coin, 1) * (looser.hit - found.hit),
        uncertainty=min(found.uncertainty + misplaced + _RATE_ERROR * found.hit, 1),
        method=found.method,
    )


def minimax(model: BayesClassifier, *, samples: int = 20_000, seed: int = 0) -> Minimax:
    """Return the rule for two classes whose risk is least under the priors that suit it worst.

    A rule's risk is P₁r₁ + P₂r₂, so this is the Bayes rule with equal class risks, r₁ = r₂.
    It uses the model's loss, and not its priors.

    >>> from ..densities.normal import Normal
    >>> safest = minimax(BayesClassifier([0.9, 0.1], {1: Normal(0, 1), 2: Normal(3, 4)}))
    >>> round(safest.risk, 6), round(safest.priors[1], 6)
    (0.158209, 0.335782)
    """
    ratio = LikelihoodRatio(model, samples, seed)

    @cache
    def bayes_rule(log_odds: float) -> tuple[list[float], Minimax]:
        own = model.with_priors([1 / (1 + math.exp(-log_odds)), 1 / (1 + math.exp(log_odds))])
        confusion, method = ratio.confusion(own)
        rows = list(zip(own.loss_matrix, confusion))
        r = [float(dot(costs, [P for P, _ in row])) for costs, row in rows]
        uncertainty = max(
            float(dot(map(abs, costs), [spread + _RATE_ERROR * P for P, spread in row]))
            for costs, row in rows
        )
        least = float(dot(own.priors.values(), r))
        return r, Minimax(own, own.priors, max(r), least, uncertainty, method)

    def excess(log_odds: float) -> float:
        r1, r2 = (r / 2 for r in bayes_rule(log_odds)[0])
        return (r1 - r2) / (abs(r1) + abs(r2)) if r1 != r2 else 0.0

    return min((bayes_rule(t)[1] for t in _crossing(excess)), key=lambda found: found.risk)


class _Tests:
    """The tests p₊(x)/p₋(x) > T of two classes, by t = ln T. At t = −∞ every x is positive."""

    def __init__(self, model: BayesClassifier, positive: Label, samples: int, seed: int) -> None:
        self._ratio = LikelihoodRatio(model, samples, seed)
        if checks.label(positive, "positive") not in model.classes:
            raise BayesRefError(
                f"positive must be one of {list(model.classes)}, got {checks.show(positive)}"
            )
        self._k = model.classes.index(positive)
        self._model = (
            model if min(model.priors.values()) > _LEAST_PRIOR else model.with_priors("equal")
        )
        self.rates = cache(self._rates)

    def model(self, t: float) -> BayesClassifier:
        """Return the model whose loss makes ``likelihood_ratio_threshold`` equal to T."""
        k, P = self._k, list(self._model.priors.values())
        loss = [[0.0, 0.0], [0.0, 0.0]]
        if math.isinf(t):  # one answer costs more, whatever the truth
            for row in loss:
                row[k if t > 0 else 1 - k] = 1
        else:
            loss[1 - k][k], loss[k][1 - k] = P[k] * math.exp(t / 2), P[1 - k] * math.exp(-t / 2)
        return self._model.with_loss(loss)

    def point(self, t: float) -> OperatingPoint:
        false_alarm, hit, method = self.rates(t)
        uncertainty = max(false_alarm.uncertainty, hit.uncertainty)
        return OperatingPoint(false_alarm.value, hit.value, math.exp(t), uncertainty, method)

    def _rates(self, t: float) -> tuple[Estimate, Estimate, Method]:
        if math.isinf(t):
            return Estimate(float(t < 0), 0.0), Estimate(float(t < 0), 0.0), self.rates(0.0)[2]
        confusion, method = self._ratio.confusion(self.model(t))
        false_alarm, hit = (
            Estimate(min(max(float(P), 0), 1), uncertainty + ROUNDING * float(abs(P)))
            for P, uncertainty in (confusion[k][self._k] for k in (1 - self._k, self._k))
        )
        return false_alarm, hit, method


def _crossing(f: Callable[[float], float]) -> tuple[float, float]:
    """Return a t on each side of where a falling f, from 1 to −1, steps over zero.

    Both are the same where it meets zero, or where it has not crossed at the farthest t.
    The search is Ridders's, which at least halves the interval in each round.
    """
    f = cache(f)
    sign, near, far = math.copysign(1, f(0.0)), 0.0, 0.0
    while sign * f(far) > _SAME_RATE and abs(far) < _FARTHEST:
        # An odd step keeps clear of the round thresholds at which outcomes tie.
        near, far = far, sign * min(3 * abs(far) + 0.83, _FARTHEST)
    if sign * f(far) >= -_SAME_RATE:
        return far, far
    low, high = sorted((near, far))
    for _ in range(_MOST_ROUNDS):
        gap, middle = f(low) - f(high), (low + high) / 2
        guess = middle + (middle - low) * f(middle) / math.sqrt(f(middle) ** 2 - f(low) * f(high))
        for t in (middle, guess):
            if abs(f(t)) <= _SAME_RATE:
                return t, t
            if low < t < high:
                low, high = (t, high) if f(t) > 0 else (low, t)
        if high - low < _MARGIN and f(low) - f(high) > _STALLED * gap:
            break
    return (low - _MARGIN, high + _MARGIN) if f(low) - f(high) > _JUMP else (low, high)
