"""Priors and losses in the forms that callers give them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence, Sized
from contextvars import ContextVar
from typing import TYPE_CHECKING, Literal, NoReturn, Optional, Protocol, TypeVar, Union, cast

from .. import inputs
from ..densities.frozen import FrozenDict
from ..errors import BayesRefError
from ..inputs import AnyLabel, Label, checks
from ..numerics.arithmetic import real, total

if TYPE_CHECKING:
    # Checkers honour these defaults on every Python, though only 3.13 can run them.
    Class = TypeVar("Class", bound=Label, covariant=True, default=Label)  # type: ignore[call-arg, unused-ignore]
    Decision = TypeVar("Decision", bound=Label, default=NoReturn)  # type: ignore[call-arg, unused-ignore]
else:
    Class, Decision = TypeVar("Class", covariant=True), TypeVar("Decision")

Index = TypeVar("Index", covariant=True)
Value = TypeVar("Value", covariant=True)


class Keyed(Protocol[Index, Value]):
    """A mapping or a series. Unlike ``Mapping``, it lets a dict by str pass for one by label."""

    def items(self) -> Iterable[tuple[Index, Value]]: ...


Priors = Union[Literal["equal"], Keyed[Label, float], Iterable[float]]
LossTable = Mapping[Label, Mapping[Label, float]]
Loss = Optional[Union[Keyed[Label, Keyed[Decision, float]], Iterable[Iterable[float]]]]

# The classes of the whole table while ``cross_validate`` fits a fold, which may lack some of them.
ALL_CLASSES: ContextVar[Sequence[Label]] = ContextVar("ALL_CLASSES", default=())


def by_class(
    given: object, classes: Sequence[Label], name: str, kind: str = "classes"
) -> list[object]:
    """Return one entry per class, from a mapping by label or a sequence in class order."""
    if not hasattr(given, "items"):
        entries = checks.sequence(given, name)
        if len(entries) != len(classes):
            raise BayesRefError(
                f"{name} must have one entry for each of the {kind} {checks.show(list(classes))}"
                f", in that order; got {len(entries)}"
            )
        return entries
    mapping = checks.mapping(given, name)
    if set(mapping) != set(classes):
        raise BayesRefError(
            f"{name} must name exactly the {kind} {checks.show(list(classes))}, "
            f"got {checks.show(list(mapping))}"
        )
    return [mapping[label] for label in classes]


def _classes_meant(given: object, classes: Sequence[Label]) -> Sequence[Label]:
    """Return the classes that priors or a loss are for: the model's, or else the whole table's."""
    every = ALL_CLASSES.get()
    is_for_all = isinstance(given, Sized) and len(given) == len(every) and set(classes) < set(every)
    return every if is_for_all else classes


def checked_priors(priors: object, classes: Sequence[Label]) -> Mapping[Label, float]:
    """Return Pᵢ by label. "equal" gives 1/M, for classes that were collected separately.

    >>> checked_priors("equal", ["a", "b"])
    {'a': 0.5, 'b': 0.5}
    """
    if isinstance(priors, str):
        checks.choice(priors, "priors given as text", ["equal"])
        priors = [1 / real(len(classes))] * len(classes)
    meant = _classes_meant(priors, classes)
    P = dict(zip(meant, checks.probabilities(by_class(priors, meant, "the priors"), "the priors")))
    if meant != classes:
        if not (mass := total(P[label] for label in classes)):
            raise BayesRefError("a fold has only classes whose prior is 0; give it more rows")
        P = {label: P[label] / mass for label in classes}
    return FrozenDict(P)


def checked_loss(loss: object, classes: Sequence[Label]) -> LossTable | None:
    """Return λ[truth][decision]. The decisions are the classes and any added, or else actions."""
    if loss is None:
        return None
    loss = inputs.keyed_rows(loss)
    if (meant := _classes_meant(loss, classes)) != classes and (
        for_all := checked_loss(loss, meant)
    ):
        loss = {truth: for_all[truth] for truth in classes}  # an absent class stays a decision
    rows = by_class(loss, classes, "the loss")
    named = [checks.mapping(row, "a row of the loss") for row in rows if hasattr(row, "items")]
    keys = [checks.label(key, "a decision") for row in named for key in row]
    # One class among the keys means that all are meant, so that a mistyped one is no action.
    are_actions = keys and not set(map(_spelling, keys)) & set(map(_spelling, classes))
    decisions = list(dict.fromkeys(keys if are_actions else [*classes, *keys]))
    if keys and len(named) == len(rows) and (absent := [c for c in decisions if c not in keys]):
        raise BayesRefError(
            f"the loss's decisions {checks.show(list(dict.fromkeys(keys)))} lack the class "
            f"{checks.show(absent[0])}; name exactly the classes and any added decisions, "
            "or only actions that are named unlike any class"
        )
    kind = "classes" if len(decisions) == len(classes) and not are_actions else "decisions"
    table = {}
    for truth, row in zip(classes, rows):
        costs = by_class(row, decisions, f"the loss's row for {truth!r}", kind)
        table[truth] = FrozenDict(zip(decisions, (checks.number(c, "a loss") for c in costs)))
    return FrozenDict(table)


def _spelling(label: Label) -> Label:
    """Return what is left of a label if its case, its padding and its type were mistyped."""
    if not isinstance(label, str):
        return label
    text = label.strip().casefold()
    try:
        return float({"false": "0", "true": "1"}.get(text, text)) if text != "nan" else text
    except ValueError:
        return text


def reject_loss(
    classes: Iterable[AnyLabel], cost: float
) -> Mapping[Label, Mapping[AnyLabel | str, float]]:
    """Return the zero-one loss with one more decision, "reject", at a fixed ``cost``.

    A model then rejects wherever its largest posterior is below 1 − cost.

    >>> reject_loss(["a", "b"], 0.25)["a"]
    {'a': 0.0, 'b': 1.0, 'reject': 0.25}
    """
    labels = checks.classes(map(checks.label, checks.collection(classes, "classes")))
    if "reject" in labels:
        raise BayesRefError("a class is named 'reject'; write the loss as a nested mapping")
    refusal: dict[Label, float] = {"reject": checks.number(cost, "cost")}
    table = {k: {**{i: float(i != k) for i in labels}, **refusal} for k in labels}
    return cast("Mapping[Label, Mapping[AnyLabel | str, float]]", table)
