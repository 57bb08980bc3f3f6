"""How well a model decides labelled rows, above all those that it was not fitted to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import NamedTuple, TypeVar, cast

from .. import inputs
from ..decision import rule
from ..decision.classifier import BayesClassifier, checked_model
from ..decision.layout import aligned, text
from ..decision.priors_and_loss import ALL_CLASSES, Class, LossTable
from ..errors import BayesRefError, ImpossiblePointError, error_context
from ..inputs import AnyLabel, Label, checks
from ..numerics.arithmetic import INFINITY, Floats, total
from ..numerics.containers import method

SomeTable = TypeVar("SomeTable", bound=inputs.Table)


class Outcome(NamedTuple):
    """One row's class, its decision (None at an impossible point), −ln P(truth|x) and its loss."""

    truth: Label
    decision: Label | None
    log_loss: float
    loss: float


@dataclass(frozen=True, repr=False)
class Score:
    """The outcome of each row, in order, and their totals. It prints as a table."""

    outcomes: tuple[Outcome, ...]
    classes: tuple[Label, ...]
    decisions: tuple[Label, ...]

    @property
    def decides_classes(self) -> bool:
        """False if the loss names only actions, so that no decision is right or wrong."""
        return self.classes[0] in self.decisions

    @property
    def tested(self) -> int:
        """The number of rows."""
        return len(self.outcomes)

    @cached_property
    def errors(self) -> int:
        """The rows that were given another class, or were impossible."""
        return sum(o.decision != o.truth for o in self.outcomes) - self.rejected

    @property
    def error_rate(self) -> float:
        """The errors as a fraction of all rows."""
        return self.errors / self.tested

    @property
    def impossible(self) -> int:
        """The rows at which every class has density zero."""
        return sum(o.decision is None for o in self.outcomes)

    @property
    def rejected(self) -> int:
        """The decisions that name no class, such as "reject". They are not errors."""
        others = set(self.decisions).difference(self.classes)
        return sum(o.decision in others and o.decision != o.truth for o in self.outcomes)

    @cached_property
    def log_loss(self) -> float:
        """The mean of −ln P(truth|x)."""
        return total([o.log_loss / self.tested for o in self.outcomes])

    @cached_property
    def mean_loss(self) -> float:
        """The mean of the model's loss, which without one is the error rate."""
        counts = Counter(o.loss for o in self.outcomes)
        return total([count / self.tested * loss for loss, count in counts.items()])

    @cached_property
    def confusion(self) -> dict[Label, dict[Label | None, int]]:
        """The rows by truth and then by decision. Impossible points, if any, are under None."""
        counts = Counter((o.truth, o.decision) for o in self.outcomes)
        truths = checks.in_order([*self.classes, *(truth for truth, _ in counts)])
        decisions = [*self.decisions, *([None] if self.impossible else [])]
        return {truth: {d: counts[truth, d] for d in decisions} for truth in truths}

    def __repr__(self) -> str:
        return f"<Score: {self._summary()}>"

    def __str__(self) -> str:
        return f"{self._summary()}\n{aligned(self._table())}"

    def _repr_html_(self) -> str:
        from html import escape  # slow to load, and only notebooks ask

        def cells(tag: str, texts: Iterable[str]) -> str:
            return "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in texts)

        header, *rows = self._table()
        body = "".join(f"<tr>{cells('th', row[:1])}{cells('td', row[1:])}</tr>" for row in rows)
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'  # or Jupyter typesets $…$
            f"<table>{cells('caption', [self._summary()])}"
            f"<thead><tr>{cells('th', header)}</tr></thead><tbody>{body}</tbody></table></div>"
        )

    def _summary(self) -> str:
        if self.decides_classes:
            parts = [f"{self.errors:,} of {self.tested:,} wrong ({self.error_rate:.1%})"]
            parts += [f"{self.rejected:,} rejected"] if self.rejected else []
        else:
            parts = [f"{self.tested:,} tested"]
        parts += [f"{self.impossible:,} impossible"] if self.impossible else []
        zero_one = all(o.loss == (o.decision != o.truth) for o in self.outcomes)
        if not (zero_one and self.decides_classes):
            parts.append(f"mean loss {float(self.mean_loss):.4g}")
        return ", ".join([*parts, f"log loss {float(self.log_loss):.4g}"])

    def _table(self) -> list[list[str]]:
        decisions = self.confusion[self.classes[0]]
        header = ["(impossible)" if d is None else text(str(d)) for d in decisions]
        body = [[text(str(t)), *map(str, row.values())] for t, row in self.confusion.items()]
        return [["truth \\ decision", *header], *body]


def score(model: BayesClassifier[Class], X: inputs.Table, y: Iterable[Label]) -> Score:
    """Decide each row, and compare the decision with its label.

    An impossible point counts as an error, and so does a label that the model lacks.

    >>> from .gaussian import fit_lda
    >>> print(score(fit_lda([0, 2, 4, 6], ["a", "a", "b", "b"]), [1, 2, 5], ["a", "b", "b"]))
    1 of 3 wrong (33.3%), log loss 1.34
    truth \\ decision  a  b
    a                 1  0
    b                 1  1
    """
    judged = checked_model(model)
    rows = _rows(X, judged.feature_names)
    labels = _labels(y, len(rows))
    if {isinstance(label, str) for label in labels} == {not isinstance(judged.classes[0], str)}:
        raise BayesRefError(
            f"y has labels such as {checks.show(labels[0])}, and the model's classes are "
            f"{checks.show(judged.classes)}; convert them to one type"
        )
    return Score(tuple(_outcomes(judged, rows, labels)), judged.classes, judged.decisions)


def cross_validate(
    fit: Callable[[SomeTable, list[AnyLabel]], BayesClassifier[Class]],
    X: SomeTable,
    y: Iterable[AnyLabel],
    *,
    folds: int | Iterable[Label] = 10,
    seed: int = 0,
) -> Score:
    """Score each fold with the model that ``fit(X, y)`` makes of the others, and add them up.

    ``folds`` is how many stratified folds to deal, or else it names each row's fold. ``fit``
    gets its rows in the kind of table that X is. Its priors and loss may cover a class that
    those rows lack, and the other priors are then rescaled.

    >>> from .nonparametric import fit_knn
    >>> cross_validate(lambda X, y: fit_knn(X, y, k=1), [0, 1, 3, 4, 9], [0, 0, 0, 1, 1]).errors
    2
    """
    call = checks.function(fit, "fit", "X", "y")
    keeps_its_kind = hasattr(X, "shape") or hasattr(X, "to_pylist") or isinstance(X, Mapping)
    table = X if keeps_its_kind else inputs.raw_rows(X)
    labels = _labels(y, len(_rows(table)))
    fold_of = _folds(folds, labels, checks.seed(seed))
    if len(set(fold_of)) < 2:
        raise BayesRefError("every row is in one fold, which leaves none to fit; give two or more")
    outcomes: dict[int, Outcome] = {}
    classes: list[Label] = []
    decisions: dict[Label, None] = {}
    loss: dict[Label, Mapping[Label, float]] = {}
    unseen: list[int] = []  # rows of a class that their fold's model lacks
    fitting = copy_context()
    fitting.run(ALL_CLASSES.set, checks.in_order(labels))
    for fold in checks.in_order(fold_of):
        rest = [i for i, own in enumerate(fold_of) if own != fold]
        held = [i for i, own in enumerate(fold_of) if own == fold]
        with error_context(rows=rest):
            model = fitting.run(call, _take(table, rest), [labels[i] for i in rest])
        if not isinstance(model, BayesClassifier):
            raise BayesRefError(f"fit must return a BayesClassifier, got {checks.show(model)}")
        with error_context(rows=held):
            part = score(model, _take(table, held), [labels[i] for i in held])
        outcomes.update(zip(held, part.outcomes))
        loss.update(model.loss or {})
        unseen += [i for i in held if model.loss and labels[i] not in model.loss]
        classes = checks.in_order([*classes, *part.classes])
        decisions.update(dict.fromkeys(part.decisions))
    for i in unseen:  # the other folds' models know what their decisions cost
        if (o := outcomes[i]).decision in loss.get(o.truth, ()):
            outcomes[i] = o._replace(loss=loss_of(loss, o.truth, o.decision))
    in_order = tuple(outcomes[i] for i in range(len(labels)))
    return Score(in_order, tuple(classes), classes_first(classes, decisions))


def stratified_folds(labels: Sequence[Label], folds: int, seed: int) -> list[int]:
    """Deal each class's shuffled rows round the folds, and return each row's fold.

    >>> sorted(zip("aabb", stratified_folds("aabb", 2, seed=0)))
    [('a', 0), ('a', 1), ('b', 0), ('b', 1)]
    """
    rng = Random(seed)  # of its methods, only random() is the same on every Python
    # Classes come in order of appearance, so that their names play no part.
    rank = {label: k for k, label in enumerate(dict.fromkeys(labels))}
    order = sorted(range(len(labels)), key=lambda i: (rank[labels[i]], rng.random()))
    fold_of = {i: place % folds for place, i in enumerate(order)}
    return [fold_of[i] for i in range(len(labels))]


def classes_first(classes: Sequence[Label], decisions: Collection[Label]) -> tuple[Label, ...]:
    """Return all the classes and then the other decisions, or those alone if none is a class."""
    first = classes if any(label in decisions for label in classes) else ()
    return tuple(dict.fromkeys([*first, *decisions]))


def loss_of(loss: LossTable | None, truth: Label, decision: Label | None) -> float:
    """Return λ for one row. Where the matrix has no entry, the worst that could apply stands in."""
    if not loss:
        return float(decision != truth)
    if truth not in loss:
        return max(max(row.values()) for row in loss.values())
    return max(loss[truth].values()) if decision is None else loss[truth][decision]


def _outcomes(model: BayesClassifier, rows: Sequence[object], labels: list[Label]) -> list[Outcome]:
    place = {label: i for i, label in enumerate(model.classes)}

    def outcome(g: Floats, truth: Label) -> Outcome:
        decision = model.best_decisions(g)[0]
        log_loss = 0 - rule.log_posteriors(g)[place[truth]] if truth in place else INFINITY
        return Outcome(truth, decision, log_loss, loss_of(model.loss, truth, decision))

    def one_row(labelled: tuple[object, Label]) -> Outcome:
        row, truth = model.read(labelled[0]), labelled[1]
        try:
            return outcome(model.discriminants_of(row), truth)
        except ImpossiblePointError:
            return Outcome(truth, None, INFINITY, loss_of(model.loss, truth, None))

    with suppress(ImpossiblePointError):  # a whole table is quicker, but stops at one
        truths = iter(labels)
        return model.each_row(rows, lambda g: outcome(g, next(truths)))
    return inputs.read_rows(zip(rows, labels), one_row)


def _rows(X: object, names: inputs.Names = None) -> Sequence[object]:
    return inputs.sparse_rows(X) or inputs.raw_rows(X, names)


def _labels(y: object, size: int) -> list[Label]:
    if not size:
        raise BayesRefError("the data have no rows; give at least one")
    return inputs.read_rows(inputs.labels(y, "y", size), checks.label)


def _folds(folds: object, labels: Sequence[Label], seed: int) -> Sequence[Label]:
    """Return each row's fold: as given, or as dealt."""
    if isinstance(checks.plain(folds), Iterable) and not isinstance(folds, str):
        given = inputs.labels(folds, "folds", len(labels))
        return inputs.read_rows(given, lambda fold: checks.label(fold, "a fold"))
    return stratified_folds(labels, checks.whole(folds, "folds", least=2), seed)


def _take(X: object, rows: list[int]) -> inputs.Table:
    """Return some rows in the same kind of table, so that names, types and sparsity last."""
    if to_rows := method(X, "tocsr"):
        X = to_rows()
    elif isinstance(X, Mapping):
        return {key: _take(column, rows) for key, column in X.items()}
    elif hasattr(X, "iloc"):
        X = X.iloc
    elif hasattr(X, "to_pylist") and (take := method(X, "take")):  # Arrow
        return take(rows)
    elif not hasattr(X, "shape") or method(X, "to_dense"):  # torch cannot index all its layouts
        return list(map(checks.sequence(X, "the data").__getitem__, rows))
    return cast("Mapping[object, inputs.Table]", X)[rows]
