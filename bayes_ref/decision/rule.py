"""Bayes rule and the decisions that follow from it, on one discriminant gᵢ per class.

These equal ``evidence``, ``bayes_rule``, ``discriminant_rule`` and ``minimum_risk_rule``, but start
from logarithms, since the slides' products underflow far from the data.
"""

from __future__ import annotations

import math
from operator import add, sub, truediv

from ..densities.joints import FEW_ROWS
from ..numerics.arithmetic import (
    INFINITY,
    FloatRows,
    Floats,
    dot,
    epsilon,
    exponentials,
    log,
    log_sum_exp,
    total,
)
from ..numerics.linalg import transpose
from ..numerics.precision import is_precise

TIE_ULPS = 16
# Far from the data a few ulps of a discriminant are a lot; the posteriors must be close too.
WIDEST_TIE = 1e-9


def log_evidence(log_joints: Floats) -> float:
    """Return ln p(x) = ln ∑ₖ pₖ(x)Pₖ.

    >>> round(log_evidence([log(0.25), log(0.75)]), 12)
    0.0
    """
    return log_sum_exp(log_joints)


def posteriors(g: Floats) -> list[float]:
    """Return P(Cᵢ|x) = pᵢ(x)Pᵢ / ∑ₖ pₖ(x)Pₖ. A factor that all joints share cancels.

    >>> [round(P, 5) for P in posteriors([log(0.00784), log(0.02976)])]
    [0.20851, 0.79149]
    """
    joints = exponentials(g, max(g))
    evidence = total(joints)
    return [joint / evidence for joint in joints]


def posteriors_for_each(gs: FloatRows) -> list[list[float]]:
    """Return ``posteriors`` for each row of discriminants, by whole columns for speed."""
    if len(gs) < FEW_ROWS or is_precise():
        return list(map(posteriors, gs))
    tops = list(map(max, gs))
    joints = [list(map(math.exp, map(sub, column, tops))) for column in transpose(gs)]
    evidence = list(map(math.fsum, zip(*joints)))
    return list(map(list, zip(*[map(truediv, column, evidence) for column in joints])))


def log_posteriors(g: Floats) -> list[float]:
    """Return ln P(Cᵢ|x), which stays finite where the posterior itself underflows.

    >>> log_posteriors([0.0, -1000.0])
    [0.0, -1000.0]
    """
    top = max(g)
    log_joints = [g_i - top for g_i in g]
    evidence = log_evidence(log_joints)
    return [log_joint - evidence for log_joint in log_joints]


def minimum_error(g: Floats) -> list[int]:
    """Return argmaxᵢ gᵢ(x): one index, or all that are tied, in order.

    >>> minimum_error([-2.0, -1.0, -3.0]), minimum_error([-1.0, -1.0, -3.0])
    ([1], [0, 1])
    """
    ranked = sorted(g)
    top = ranked[-1]
    if len(g) > 1 and top - ranked[-2] > WIDEST_TIE:  # the usual case, quickly
        return [g.index(top)]
    slack = min(TIE_ULPS * epsilon() * max(1, abs(top)), WIDEST_TIE)
    return [i for i, g_i in enumerate(g) if g_i == top or top - g_i <= slack]


def log_regrets(loss: FloatRows) -> FloatRows:
    """Return ln(λₖᵢ − minⱼ λₖⱼ), with a row for each decision i.

    Taking its least entry from each row of λ changes no decision, and leaves sums of
    non-negative terms, which have logarithms even where they underflow.
    """

    def log_regret(cost: float, least: float) -> float:
        overflows = cost - least == INFINITY
        return log(cost / 2 - least / 2) + log(2) if overflows else log(cost - least)

    lows = list(map(min, loss))
    return [list(map(log_regret, column, lows)) for column in transpose(loss)]


def risk_scores(g: Floats, regrets: FloatRows) -> list[float]:
    """Return −ln ℓᵢ(x) for each decision i, up to changes that keep their order.

    Their argmax is ``minimum_risk_rule``, also where its products would underflow.

    >>> minimum_error(risk_scores([log(0.6), log(0.4)], log_regrets([[0.5, 1], [1, 0]])))
    [1]
    """
    top = max(g)
    log_joints = [g_k - top for g_k in g]
    return [-log_sum_exp(list(map(add, row, log_joints))) for row in regrets]


def expected_losses(posterior: Floats, loss: FloatRows) -> list[float]:
    """Return ℓᵢ(x)/p(x) = ∑ₖ λₖᵢ P(Cₖ|x) for each decision i.

    >>> expected_losses([0.75, 0.25], [[0, 1], [2, 0]])
    [0.5, 0.75]
    """
    return [dot(column, posterior) for column in transpose(loss)]


def error_probabilities(posterior: Floats) -> list[float]:
    """Return ``expected_losses`` under the zero-one loss: P(error|x) = 1 − P(Cᵢ|x) for each i.

    Near 1 that difference would cancel, so there the other posteriors are added up.

    >>> error_probabilities([1.0, 1e-20])
    [1e-20, 1.0]
    """
    return [least_error(posterior) if P > 0.5 else 1 - P for P in posterior]


def least_error(posterior: Floats) -> float:
    """Return the Bayes rule's P(error|x): all posteriors but the largest. P⋆ is its mean over x.

    For two classes it is min(P(C₁|x), P(C₂|x)).

    >>> least_error([0.25, 0.75])
    0.25
    """
    return total(sorted(posterior)[:-1])
