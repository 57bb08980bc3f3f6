"""One model's score on a table."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from typing import NamedTuple

from ..decision.classifier import BayesClassifier
from ..errors import BayesRefError
from ..fits.names import MODELS
from ..fits.scoring import Score, classes_first, cross_validate, loss_of, score
from ..inputs import Label, Row
from ..inputs.notation import BINARY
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
    progress.show(fitter.name)
    with fitter.explaining():
        if isinstance(test, Dataset):
            used = fitter.usable(data)
            held = fitter.shaped(test, used.names)
            _check_binary(fitter, held)
            score_rows = partial(score, fitter.fit_all(used))
        else:
            held = used = fitter.usable(data, test)
            folds, fold_numbers = [test[line] for line in used.lines], count(1)

            def fit(rows: list[Row], labels: list[Label]) -> BayesClassifier:
                progress.show(f"{fitter.name}: fold {next(fold_numbers)} of {len(set(folds))}")
                return fitter.fit(used, rows, labels)

            score_rows = partial(cross_validate, fit, folds=folds)
        try:
            found = score_rows(held.rows, held.labels)
        except BayesRefError as error:
            if error.row is None:
                raise
            line, error.row = held.lines[error.row], None
            raise BayesRefError(f"{held.table.source}, line {line}: {error}") from None

    # A model may lack a class that has few rows, but the table's classes and loss still apply.
    loss, classes = fitter.priors_and_loss.loss, tuple(data.classes)
    outcomes = (o._replace(loss=loss_of(loss, o.truth, o.decision)) for o in found.outcomes)
    decisions = classes_first(classes, found.decisions)
    return Scored(Score(tuple(outcomes), classes, decisions), held.lines)


def _check_binary(fitter: Fitter, test: Dataset) -> None:
    if MODELS[fitter.name].columns == "mixed":
        for column in test.columns:
            if column.kind == BINARY and not set(column.values) <= {0, 1}:
                raise BayesRefError(
                    f"{column.name!r} has only 0 and 1 in training, and other numbers in "
                    f"{test.table.source}; give --numbers {column.name!r}"
                )
