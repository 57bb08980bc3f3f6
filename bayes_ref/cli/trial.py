"""One model's score on a table, with the remedies that it needs."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from typing import NamedTuple

from ..decision.classifier import BayesClassifier
from ..errors import BayesRefError
from ..fits.scoring import Score, classes_first, cross_validate, loss_of, score
from ..inputs import Label, Row
from .dataset import Dataset
from .fitting import Fitter
from .terminal import Progress


class Scored(NamedTuple):
    """A score, and the line of each row in it."""

    score: Score
    lines: Sequence[int]

    def on(self, lines: Collection[int]) -> Score:
        """Return the score on those rows alone."""
        kept = (o for line, o in zip(self.lines, self.score.outcomes) if line in lines)
        return replace(self.score, outcomes=tuple(kept))


def score_model(
    fitter: Fitter, data: Dataset, test: Dataset | Mapping[int, int], progress: Progress
) -> Scored:
    """Score on a test table, or else by cross-validation with a fold for each line."""

    def work(used: Dataset) -> Scored:
        progress.show(fitter.name)
        if isinstance(test, Dataset):
            held = fitter.shaped(test, used.names)
            score_rows = partial(score, fitter.fit_all(used))
        else:
            held, folds = used, [test[line] for line in used.lines]
            fold_numbers = count(1)

            def fit(rows: list[Row], labels: list[Label]) -> BayesClassifier:
                progress.show(f"{fitter.name}: fold {next(fold_numbers)} of {len(set(folds))}")
                return fitter.fit(used, rows, labels)

            score_rows = partial(cross_validate, fit, folds=folds)
        try:
            return Scored(score_rows(held.rows, held.labels), held.lines)
        except BayesRefError as error:
            if error.row is None:
                raise
            line, error.row = held.lines[error.row], None
            raise BayesRefError(f"{held.table.source}, line {line}: {error}") from None

    found, lines = fitter.with_remedies(data, work)
    # A model may lack a class that has few rows, but the table's classes and loss still apply.
    loss, classes = fitter.priors_and_loss.loss, tuple(data.classes)
    outcomes = (o._replace(loss=loss_of(loss, o.truth, o.decision)) for o in found.outcomes)
    decisions = classes_first(classes, found.decisions)
    return Scored(Score(tuple(outcomes), classes, decisions), lines)
