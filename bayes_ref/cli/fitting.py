"""Fit a named model to a table: its options, the columns it takes, and the obvious remedies."""

from __future__ import annotations

import argparse
import inspect
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

from ..decision.classifier import BayesClassifier
from ..errors import (
    BayesRefError,
    CollapsedComponentError,
    ConvergenceWarning,
    SingularCovarianceError,
)
from ..fits.names import MODELS
from ..fits.statistics import LAYOUTS, SufficientStatistics
from ..inputs import Cell, Label, Row
from .cost import LONG, Work, duration
from .dataset import Dataset
from .priors_and_loss import PriorsAndLoss, read_priors_and_loss
from .settings import read_setting
from .tables.columns import BINARY, CATEGORIES, NUMBERS, Column
from .tables.spelling import TRUTH, folded
from .terminal import MOST_CHOICES, MOST_EXAMPLES, Progress, counted, listed, say

REGULARIZATION = 0.001
# Up to this size a fit holds the rows, and gives the very model that Python's fit_* does.
MOST_CELLS = 500_000

Result = TypeVar("Result")

_NOT_SETTINGS = {"priors", "loss", "weights", "feature_names", "kinds", "categories", "belief"}
_KINDS = {NUMBERS: "gaussian", BINARY: "bernoulli", CATEGORIES: "categorical"}
_NEEDS = {
    "numbers": "numbers",
    "binary": "0 or 1, or yes or no",
    "counts": "counts",
    "categories": "categories or whole numbers",
}


def settings_of(name: str) -> list[str]:
    """Return the options that --set can give a model."""
    parameters = inspect.signature(MODELS[name].fit).parameters.values()
    return [p.name for p in parameters if p.kind is p.KEYWORD_ONLY and p.name not in _NOT_SETTINGS]


def read_settings(args: argparse.Namespace, names: Sequence[str]) -> dict[str, dict[str, object]]:
    """Hand --ties and each --set NAME=VALUE to those of the models that have the option."""
    settings: dict[str, dict[str, object]] = {name: {} for name in names}
    for option, value in map(read_setting, args.settings):
        if option in ("priors", "loss"):
            raise BayesRefError(f"--set cannot give {option}; use --{option}")
        if not (takers := [name for name in names if option in settings_of(name)]):
            known = sorted({option for name in names for option in settings_of(name)})
            raise BayesRefError(
                f"--set: {option!r} is not an option of {listed(names, MOST_CHOICES)}; "
                f"there are {listed(known, MOST_CHOICES) or 'none'}"
            )
        for name in takers:
            settings[name][option] = value
    if args.ties is not None:
        if "knn" not in names:
            raise BayesRefError(
                f"--ties is for knn, not {listed(names, MOST_CHOICES)}; leave it out"
            )
        settings["knn"]["ties"] = args.ties
    return settings


def can_take(name: str, column: Column) -> bool:
    """Tell whether a model has any use for a column's values."""
    needs = MODELS[name].columns
    if column.kind == CATEGORIES and needs == "binary":
        truths = [TRUTH.get(folded(value)) for value in column.values]
        return None not in truths and len(set(truths)) == len(truths)
    if column.kind == CATEGORIES or needs == "mixed":
        return needs in ("categories", "mixed")
    numbers = (value for value in column.present() if not isinstance(value, str))
    if needs == "binary":
        return all(x in (0, 1) for x in numbers)
    return needs == "numbers" or all(x % 1 == 0 and (x >= 0 or needs != "counts") for x in numbers)


def suits(name: str, data: Dataset) -> bool:
    """Tell whether a model takes every column that varies, as the column was read."""
    return all(
        can_take(name, column) and (MODELS[name].columns, column.kind) != ("categories", NUMBERS)
        for column in data.columns
        if column.varies
    )


def fit_named(
    name: str, data: Dataset, args: argparse.Namespace
) -> tuple[BayesClassifier, Dataset]:
    """Fit as ``add_model_options`` says. Return the model, and the rows and columns it took."""
    settings = read_settings(args, [name])[name]
    fitter = Fitter(name, settings, read_priors_and_loss(args, data.classes))
    seconds = Work(1, len(data.lines), len(data.columns), len(data.classes), 0).seconds(name)
    if seconds > LONG:
        say(f"note: fitting {name} may take about {duration(seconds)}")
    with Progress(f"fitting {name}"):
        fitted = fitter.with_remedies(data, lambda used: (fitter.fit_all(used), used))
    say_notes([fitter])
    return fitted


def say_notes(fitters: Sequence[Fitter]) -> None:
    """Say each remedy once, with the names of the models that needed it."""
    for note in dict.fromkeys(note for fitter in fitters for note in fitter.notes):
        names = ", ".join(fitter.name for fitter in fitters if note in fitter.notes)
        say(f"note: {names}: {note}")


class _UnobservedError(BayesRefError):
    """A class has no value at all in some column."""

    def concerns(self, column: Column) -> bool:
        return column.name == self.column


@dataclass
class Fitter:
    """A model's name and options, and in ``notes`` the remedies that it has needed so far."""

    name: str
    settings: dict[str, object]
    priors_and_loss: PriorsAndLoss
    notes: list[str] = field(default_factory=list)
    _sums: tuple[Dataset, SufficientStatistics] | None = None

    def with_remedies(self, data: Dataset, work: Callable[[Dataset], Result]) -> Result:
        """Do work that calls ``fit``, from the start again after each new remedy.

        The loop ends, as each round either sets the regularization or loses a column.
        """
        used = self._trimmed(data)
        while True:
            try:
                return work(used)
            except (SingularCovarianceError, CollapsedComponentError) as error:
                if "regularization" not in set(settings_of(self.name)) - set(self.settings):
                    raise BayesRefError(f"{self.name}: {error}") from None
                self.settings["regularization"] = REGULARIZATION
                collapsed = isinstance(error, CollapsedComponentError)
                cause = "a component collapsed" if collapsed else "a covariance is singular"
                where = "" if error.label is None else f" (class {error.label!r})"
                self.notes.append(f"{cause}{where}, so used --set regularization={REGULARIZATION}")
            except _UnobservedError as error:
                used = self._without(used, "empty in one class", error.concerns)
            except BayesRefError as error:
                raise BayesRefError(f"{self.name}: {error}") from None

    def fit_all(self, data: Dataset) -> BayesClassifier:
        """Fit to all the rows that ``with_remedies`` hands out: from their sums, if many."""
        rows, columns = len(data.lines), len(data.columns)
        if self.name not in LAYOUTS or rows * columns <= MOST_CELLS or rows < columns:
            return self.fit(data, data.rows, data.labels)
        if self._sums is None or self._sums[0] is not data:  # a remedy may need them again
            sums = SufficientStatistics(self.name, **self._column_options(data))
            sums.update(data.each_row(), data.labels)
            self._sums = data, sums
        fit = partial(self._sums[1].fit, **self.settings)
        return self._model_from(fit, data.names, zip(data.each_row(), data.labels))

    def fit(self, data: Dataset, rows: Sequence[Row], labels: Sequence[Label]) -> BayesClassifier:
        """Fit to some of the rows that ``with_remedies`` hands out, such as all but one fold."""
        fit = partial(
            MODELS[self.name].fit, rows, labels, **self.settings, **self._column_options(data)
        )
        return self._model_from(fit, data.names, zip(rows, labels))

    def _column_options(self, data: Dataset) -> dict[str, list[str]]:
        mixed = MODELS[self.name].columns == "mixed"
        kinds = {"kinds": [_KINDS[column.kind] for column in data.columns]} if mixed else {}
        return {"feature_names": data.names, **kinds}

    def _model_from(
        self,
        fit: Callable[[], BayesClassifier],
        names: Sequence[str],
        labelled: Iterable[tuple[Row, Label]],
    ) -> BayesClassifier:
        """Run a fit, keep its warnings as notes, and give its model the priors and the loss."""
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", ConvergenceWarning)
            try:
                model = fit()
            except BayesRefError as error:
                if isinstance(error.column, str) and error.column in names:
                    j = names.index(error.column)
                    if all(x[j] is None for x, y in labelled if error.label in (None, y)):
                        raise _UnobservedError(error.problem, column=error.column) from None
                raise
        self.notes.extend(str(warning.message) for warning in caught)
        return self.priors_and_loss.applied(model)

    def shaped(self, data: Dataset, names: Sequence[str]) -> Dataset:
        """Return the named columns as the model takes them, and the rows that it can take."""
        wanted = set(names)
        columns = [column for column in data.columns if column.name in wanted]
        if MODELS[self.name].columns == "binary" and any(c.kind == CATEGORIES for c in columns):
            self.notes.append("read yes and true as 1, and no and false as 0")
            columns = [_as_binary(c) if c.kind == CATEGORIES else c for c in columns]
        data = replace(data, columns=columns)
        if MODELS[self.name].skips_missing or not any(column.missing for column in columns):
            return data
        complete = [i for i, row in enumerate(data.each_row()) if None not in row]
        if not complete:
            raise BayesRefError(
                f"{self.name} needs complete rows, and {data.table.source} has none; "
                "fill in the cells, --drop the columns that have gaps, or use naive-bayes"
            )
        lost = [line for line, row in zip(data.lines, data.each_row()) if None in row]
        self.notes.append(
            f"left out {counted(len(lost), 'incomplete row')} of {data.table.source} "
            f"(line{'s' * (len(lost) > 1)} {listed(lost, MOST_EXAMPLES)})"
        )
        return data.select(complete)

    def _trimmed(self, data: Dataset) -> Dataset:
        """Return the table without the columns and rows that the model cannot use."""
        model = MODELS[self.name]

        def is_constant(column: Column) -> bool:
            # A count that never varies still weighs against the others in its row.
            return not column.varies and model.columns != "counts"

        data = self._without(data, "empty", lambda c: c.is_empty)
        data = self._without(data, "constant", is_constant)
        needs = _NEEDS.get(model.columns)
        data = self._without(data, f"not {needs}", lambda c: not can_take(self.name, c))
        if not model.skips_missing:
            half = len(data.lines) / 2
            data = self._without(data, "mostly empty", lambda c: c.missing > half)
        used = self.shaped(data, data.names)
        if lost := [label for label in data.classes if label not in used.classes]:
            if len(used.classes) < 2:
                raise BayesRefError(
                    f"{self.name} needs complete rows, and only class {used.classes[0]!r} has any; "
                    "--drop the columns that have gaps, or use naive-bayes"
                )
            self.notes.append(
                f"left out class {listed(map(repr, lost))}, which has no complete row"
            )
        return self._without(used, "constant", is_constant)

    def _without(self, data: Dataset, reason: str, unfit: Callable[[Column], bool]) -> Dataset:
        names = [column.name for column in data.columns if unfit(column)]
        if len(names) == len(data.columns):
            raise BayesRefError(
                f"{self.name}: every column that is left ({listed(names, 4)}) is {reason}; "
                "choose another model, or other columns"
            )
        if not names:
            return data
        self.notes.append(f"left out {listed(map(repr, names))} ({reason})")
        return replace(data, columns=[column for column in data.columns if not unfit(column)])


def _as_binary(column: Column) -> Column:
    truths: dict[Cell, Cell] = {value: TRUTH.get(folded(value)) for value in column.values}
    return replace(column, kind=BINARY, cells=list(map(truths.get, column.cells)))
