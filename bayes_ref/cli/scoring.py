"""How well a model decides rows that it was not fitted to."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from ..decision import rule
from ..decision.classifier import BayesClassifier
from ..densities.neighbor import NeighborLikelihood
from ..errors import BayesRefError, ImpossiblePointError
from ..inputs.checks import Label
from .dataset import Dataset
from .fitting import Fitter
from .priors_and_loss import Loss
from .queries import decided
from .terminal import Progress


class Outcome(NamedTuple):
    """One row's class, its decision (None at an impossible point) and −ln P(truth | x).

    ``by_row_order`` says that k-NN would have decided otherwise if all tied rows had voted.
    """

    truth: Label
    decision: Label | None
    log_loss: float
    by_row_order: bool = False


@dataclass(frozen=True)
class Score:
    """A model's outcomes, by the line of each row."""

    outcomes: Mapping[int, Outcome]
    classes: Collection[Label]
    loss: Loss | None

    def on(self, lines: Collection[int]) -> Score:
        """Return the score on those rows alone."""
        kept = {line: outcome for line, outcome in self.outcomes.items() if line in lines}
        return Score(kept, self.classes, self.loss)

    @property
    def tested(self) -> int:
        return len(self.outcomes)

    @property
    def impossible(self) -> int:
        return sum(outcome.decision is None for outcome in self.outcomes.values())

    @property
    def decided_by_row_order(self) -> int:
        return sum(outcome.by_row_order for outcome in self.outcomes.values())

    @property
    def rejected(self) -> int:
        """The decisions that name no class. They are not errors."""
        others = (o.decision not in self.classes for o in self.outcomes.values())
        return sum(others) - self.impossible

    @property
    def errors(self) -> int:
        return sum(o.decision != o.truth for o in self.outcomes.values()) - self.rejected

    @property
    def log_loss(self) -> float:
        return math.fsum(o.log_loss / self.tested for o in self.outcomes.values())

    @property
    def mean_loss(self) -> float:
        """The average loss. Where the matrix has no entry, the worst that could apply stands in."""
        if self.loss is None:
            return self.errors / self.tested
        worst = max(self.loss.values(), key=lambda row: max(row.values()))
        losses = []
        for (truth, decision), count in self.confusion.items():
            row = self.loss.get(truth, worst)
            loss = (
                row[decision]
                if decision is not None and row is self.loss.get(truth)
                else max(row.values())
            )
            losses.append(count / self.tested * loss)
        return math.fsum(losses)

    @property
    def confusion(self) -> Counter[tuple[Label, Label | None]]:
        return Counter((o.truth, o.decision) for o in self.outcomes.values())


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


def score(
    fitter: Fitter, data: Dataset, test: Dataset | Mapping[int, int], progress: Progress
) -> Score:
    """Score on a test table, or else by cross-validation with a fold for each line."""

    def splits(used: Dataset) -> Iterator[tuple[Dataset, Dataset]]:
        if isinstance(test, Dataset):
            yield used, fitter.shaped(test, used.names)
            return
        folds = [test[line] for line in used.lines]
        for fold in sorted(set(folds)):
            rest = [i for i, other in enumerate(folds) if other != fold]
            held = [i for i, other in enumerate(folds) if other == fold]
            yield used.select(rows=rest), used.select(rows=held)

    def work(used: Dataset) -> Score:
        outcomes: dict[int, Outcome] = {}
        size = len(test.lines if isinstance(test, Dataset) else used.lines)
        for train, held in splits(used):
            progress.show(f"{fitter.name}: {len(outcomes):,} of {size:,} rows; fitting")
            model = fitter.fit(train)
            all_voting = None if "ties" in fitter.settings else _with_all_ties(model)
            for line, x, truth in zip(held.lines, held.rows, held.labels):
                progress.show(f"{fitter.name}: {len(outcomes):,} of {size:,} rows")
                try:
                    decision, g = decided(model, x)
                    log_posterior = dict(zip(model.classes, rule.log_posteriors(g)))
                    outcomes[line] = Outcome(
                        truth,
                        decision,
                        -log_posterior.get(truth, -math.inf),
                        all_voting is not None and all_voting.decide(x) != decision,
                    )
                except ImpossiblePointError:
                    outcomes[line] = Outcome(truth, None, math.inf)
                except BayesRefError as error:
                    raise BayesRefError(f"{held.source}, line {line}: {error}") from None
        return Score(outcomes, data.classes, fitter.priors_and_loss.loss)

    return fitter.with_remedies(data, work)


def _with_all_ties(model: BayesClassifier) -> BayesClassifier | None:
    """Return a k-NN model in which all tied rows vote. The two share each search for neighbours."""
    densities = {
        label: replace(p, ties="all")
        for label, p in model.densities.items()
        if isinstance(p, NeighborLikelihood)
    }
    return replace(model, densities=densities) if densities else None
