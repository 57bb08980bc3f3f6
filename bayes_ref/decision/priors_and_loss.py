"""Priors and losses in the forms that callers give them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Optional, TypeVar, Union

from ..densities.frozen import FrozenDict
from ..errors import BayesRefError
from ..inputs import checks
from ..inputs.checks import AnyLabel, Label
from ..numerics.arithmetic import real

Priors = Union[str, Mapping[AnyLabel, float], Iterable[float]]
LossTable = Mapping[Label, Mapping[Label, float]]
Decision = TypeVar("Decision", bound=Label)
Loss = Optional[Union[Mapping[AnyLabel, Mapping[Decision, float]], Iterable[Iterable[float]]]]


def by_class(given: object, classes: Sequence[Label], name: str) -> list[object]:
    """Return one entry per class, from a mapping by label or a sequence in class order."""
    if not hasattr(given, "items"):
        entries = checks.sequence(given, name)
        if len(entries) != len(classes):
            raise BayesRefError(
                f"{name} must have one entry for each of the classes {checks.show(list(classes))}"
                f", in that order; got {len(entries)}"
            )
        return entries
    mapping = checks.mapping(given, name)
    if set(mapping) != set(classes):
        raise BayesRefError(
            f"{name} must name exactly the classes {checks.show(list(classes))}, "
            f"got {checks.show(list(mapping))}"
        )
    return [mapping[label] for label in classes]


def checked_priors(priors: object, classes: Sequence[Label]) -> Mapping[Label, float]:
    """Return Pᵢ by label. "equal" gives 1/M, for classes that were collected separately.

    Lecture: separate-sampling-priors

    >>> checked_priors("equal", ["a", "b"])
    {'a': 0.5, 'b': 0.5}
    """
    if isinstance(priors, str):
        checks.choice(priors, "priors given as text", ["equal"])
        priors = [1 / real(len(classes))] * len(classes)
    values = checks.probabilities(by_class(priors, classes, "the priors"), "the priors")
    return FrozenDict(zip(classes, values))


def checked_loss(loss: object, classes: Sequence[Label]) -> LossTable | None:
    """Return λ[truth][decision]. The decisions are the classes, and then any that were added."""
    if loss is None:
        return None
    if hasattr(loss, "itertuples"):  # a frame's items() are its columns, and rows are the truth
        loss = dict(loss.iterrows())  # type: ignore[attr-defined]
    rows = by_class(loss, classes, "the loss")
    named = [checks.mapping(row, "a row of the loss") for row in rows if hasattr(row, "items")]
    added = [checks.label(key, "a decision") for row in named for key in row if key not in classes]
    decisions = [*classes, *dict.fromkeys(added)]
    table = {}
    for truth, row in zip(classes, rows):
        costs = by_class(row, decisions, f"the loss's row for {truth!r}")
        table[truth] = FrozenDict(zip(decisions, (checks.number(c, "a loss") for c in costs)))
    return FrozenDict(table)


def reject_loss(classes: Iterable[Label], cost: float) -> LossTable:
    """Return the zero-one loss with one more decision, "reject", at a fixed ``cost``.

    A model then rejects wherever its largest posterior is below 1 − cost.

    >>> reject_loss(["a", "b"], 0.25)["a"]
    {'a': 0.0, 'b': 1.0, 'reject': 0.25}
    """
    labels = checks.classes(map(checks.label, checks.collection(classes, "classes")))
    if "reject" in labels:
        raise BayesRefError("a class is named 'reject'; write the loss as a nested mapping")
    refusal: dict[Label, float] = {"reject": checks.number(cost, "cost")}
    return {k: {**{i: float(i != k) for i in labels}, **refusal} for k in labels}
