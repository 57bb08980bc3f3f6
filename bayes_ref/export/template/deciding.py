"""Bayes rule, and the decision that follows from it."""

import math

from .arithmetic import INFINITY, OVERFLOW, log, log_sum_exp
from .comparisons import Comparison
from .interface import CLASSES, DECISIONS, Decision, Floats, Label, Rows


def posterior(x: object) -> "dict[Label, float]":
    """Return P(class | x) by label."""
    g = discriminants(x)
    top = max(g)
    joints = [math.exp(g_i - top) for g_i in g]
    evidence = sum(joints)
    return {label: joint / evidence for label, joint in zip(CLASSES, joints)}


def decide(x: object) -> "Decision":
    """Return the best decision. A tie goes to the first."""
    scores = decision_scores(x)
    top = max(scores)
    slack = min(TIE * max(1, abs(top)), WIDEST_TIE)
    tied = [i for i, score in enumerate(scores) if score == top or top - score <= slack]
    return DECISIONS[tied[0]]


def risk_scores(x: object) -> "list[float]":
    """Return a score for each decision, which is greatest where the expected loss is least."""
    g = discriminants(x)
    top = max(g)
    # In logarithms, as a posterior that underflows can still settle the choice.
    terms = [
        [log(cost - least) + (g_k - top) for cost in row]
        for row, least, g_k in zip(LOSS, map(min, LOSS), g)
    ]
    return [-log_sum_exp(list(column)) for column in zip(*terms)]


def discriminants(x: object) -> "list[float]":
    """Return each log joint, against the class whose likelihood is greatest."""
    comparison = Comparison(x)
    rivals = [i for i in comparison.possible if PRIORS[i]]
    if not rivals:
        raise ValueError("every class has density or prior zero at x, so there is no posterior")
    best, ratios = rivals[0], {rivals[0]: 0.0}
    for i in rivals[1:]:
        ratios[i] = comparison.log_ratio(i, best)
        if ratios[i] > 0:
            best, ratios = i, {i: 0.0, best: -ratios[i]}
    g = [-INFINITY] * len(CLASSES)
    for i in rivals:
        g[i] = math.log(PRIORS[i]) + (ratios[i] if i in ratios else comparison.log_ratio(i, best))
        if not g[i] < INFINITY:
            raise ValueError(OVERFLOW)
    return g


decision_scores = discriminants
TIE: float = 0.0
WIDEST_TIE: float = 0.0
PRIORS: "Floats" = ()
# By the true class, and then by the decision.
LOSS: "Rows" = ()
