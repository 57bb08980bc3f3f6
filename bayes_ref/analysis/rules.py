"""What may serve as a decision rule: a function of x, a classifier, or a surface's two sides."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Union

from ..decision.classifier import BayesClassifier, checked_model
from ..decision.forms import LinearDiscriminant, QuadraticDiscriminant
from ..decision.surface import DecisionSurface
from ..decision.two_classes import Hyperplane
from ..errors import BayesRefError, ImpossiblePointError
from ..inputs import Label, Point, cells, checks, positions, widened
from .domain import without_ignored

Rule = Union[Callable[..., Label], BayesClassifier]
Surface = Union[DecisionSurface, Hyperplane, LinearDiscriminant, QuadraticDiscriminant]
_LABELLED = (DecisionSurface, Hyperplane)  # which may know the decision on each side
_SURFACES = (*_LABELLED, LinearDiscriminant, QuadraticDiscriminant)


@dataclass(frozen=True)
class Sides:
    """The rule that answers ``first`` where a surface is not negative, and else ``second``."""

    surface: Surface
    first: Label
    second: Label
    ignored: tuple[int, ...]  # the columns that the surface takes, and x lacks

    def __call__(self, x: Point) -> Label:
        row = widened(cells(x), self.ignored, 0.0)
        return self.first if self.surface(row) >= 0 else self.second


def as_seen_by(rule: Rule | None, model: BayesClassifier) -> BayesClassifier:
    """Return the model on the columns that the rule names, in the rule's order."""
    owner, own = getattr(rule, "__self__", rule), checked_model(model).feature_names
    if not (own and isinstance(owner, (BayesClassifier, *_SURFACES)) and owner.feature_names):
        return model
    try:
        places = positions(own, owner.feature_names)
    except BayesRefError:
        raise BayesRefError(
            f"the rule's features {checks.show(owner.feature_names)} are not among the model's "
            f"{checks.show(own)}; fit it to the same columns"
        ) from None
    return model if places == list(range(len(own))) else model.marginal(places)


def checked_rule(model: BayesClassifier, rule: Rule | None) -> Rule | None:
    """Return a rule on the columns that the model describes, or None for its own decisions."""
    if getattr(rule, "__func__", None) is BayesClassifier.decide:
        rule = getattr(rule, "__self__", None)
    if rule is None or rule is model:
        return None
    if isinstance(rule, BayesClassifier):
        return without_ignored(rule) if rule.ignored == model.ignored else checked_model(rule)
    if not isinstance(rule, _SURFACES):
        checks.function(rule, "rule", "x")
        return rule
    unused = len(rule.w) == model.dimension and not any(rule.w[j] for j in model.ignored)
    ignored = model.ignored if unused else ()
    if isinstance(rule, _LABELLED) and rule.first is not None and rule.second is not None:
        return Sides(rule, rule.first, rule.second, ignored)
    if len(model.decisions) != 2:
        raise BayesRefError(
            f"a surface has two sides, and the model has {len(model.decisions)} decisions; "
            "give a function that answers by its sign"
        )
    return Sides(rule, model.decisions[0], model.decisions[1], ignored)


def answer(model: BayesClassifier, rule: Rule | None, x: Point) -> Label | None:
    """Return the rule's decision, or the model's own, or None at an impossible point."""
    try:
        if rule is None:
            return model.decide(x)
        decision = rule.decide(x) if isinstance(rule, BayesClassifier) else checks.plain(rule(x))
    except ImpossiblePointError:
        return None
    if decision not in model.decisions:
        raise BayesRefError(
            f"the rule answered {checks.show(decision)} at {checks.show(x)}; it must answer one of "
            f"{list(model.decisions)}, or the loss must add that decision"
        )
    return model.decisions[model.decisions.index(decision)]
