"""Fit a named model to a table: its options, and the rows and columns that it can take."""

from __future__ import annotations

import argparse
import inspect
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial

from ..decision.classifier import BayesClassifier
from ..densities.counts import smoothed
from ..errors import (
    BayesRefError,
    CollapsedComponentError,
    ConvergenceWarning,
    SingularCovarianceError,
)
from ..fits.names import MODELS
from ..fits.statistics import LAYOUTS, SufficientStatistics
from ..inputs import Cell, Label, Row, checks
from ..inputs.notation import BINARY, CATEGORIES, NUMBERS
from .cost import LONG, Work, duration
from .dataset import Dataset
from .priors_and_loss import PriorsAndLoss, read_priors_and_loss
from .settings import read_setting
from .tables.columns import Column
from .tables.spelling import TRUTH, folded
from .terminal import MOST_CHOICES, MOST_EXAMPLES, Progress, counted, listed, say

# Up to this size a fit holds the rows, and gives the very model that Python's fit_* does.
MOST_CELLS = 500_000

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
    if needs == "numbers":
        return True
    numbers = (value for value in set(column.present()) if not isinstance(value, str))
    if needs == "binary":
        return all(x in (0, 1) for x in numbers)
    return all(x % 1 == 0 and (x >= 0 or needs != "counts") for x in numbers)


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
    fitter = Fitter(name, settings, read_priors_and_loss(args, data.classes, data.notation))
    seconds = Work(1, len(data.lines), len(data.columns), len(data.classes), 0).seconds(name)
    if seconds > LONG:
        say(f"note: fitting {name} may take about {duration(seconds)}")
    with Progress(f"fitting {name}"), fitter.explaining():
        used = fitter.usable(data)
        model = fitter.fit_all(used)
    say_notes([fitter])
    return model, used


def say_notes(fitters: Sequence[Fitter]) -> None:
    """Say each note once, with the names of the models that it concerns."""
    for note in dict.fromkeys(note for fitter in fitters for note in fitter.notes):
        names = ", ".join(fitter.name for fitter in fitters if note in fitter.notes)
        say(f"note: {names}: {note}")


class NoEstimateError(BayesRefError):
    """The likelihood has no maximum on this table, so the model as it was asked for has no fit."""


@dataclass
class Fitter:
    """A model's name and options, and in ``notes`` what it has left out of a table so far."""

    name: str
    settings: dict[str, object]
    priors_and_loss: PriorsAndLoss
    notes: list[str] = field(default_factory=list)

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Give an error the model's name, and flags in place of Python's remedies."""
        try:
            yield
        except (SingularCovarianceError, CollapsedComponentError) as error:
            remedies = [f"--drop {error.column!r}"] if isinstance(error.column, str) else []
            if isinstance(error, CollapsedComponentError):
                remedies.append("a smaller --set components")
            is_regularized = self.settings.get("regularization")
            if "regularization" in settings_of(self.name) and not is_regularized:
                remedies.append("--set regularization=1e-6")
            error.problem = error.problem.partition("; ")[0]
            choices = ", or ".join([*remedies, "another --model"])
            raise NoEstimateError(f"{self.name}: {error}; give {choices}") from None
        except BayesRefError as error:
            raise BayesRefError(f"{self.name}: {error}") from None

    def fit_all(self, data: Dataset) -> BayesClassifier:
        """Fit to all the ``usable`` rows: from their sums, if they are many."""
        rows, columns = len(data.lines), len(data.columns)
        if self.name not in LAYOUTS or rows * columns <= MOST_CELLS or rows < columns:
            return self.fit(data, data.rows, data.labels)
        sums = SufficientStatistics(self.name, **self._column_options(data))
        sums.update(data.each_row(), data.labels)
        return self._model_from(partial(sums.fit, **self.settings), data, data.labels)

    def fit(self, data: Dataset, rows: Sequence[Row], labels: Sequence[Label]) -> BayesClassifier:
        """Fit to some of the ``usable`` rows, such as all but one fold."""
        fit = partial(
            MODELS[self.name].fit, rows, labels, **self.settings, **self._column_options(data)
        )
        return self._model_from(fit, data, labels)

    def _column_options(self, data: Dataset) -> dict[str, list[str]]:
        mixed = MODELS[self.name].columns == "mixed"
        kinds = {"kinds": [_KINDS[column.kind] for column in data.columns]} if mixed else {}
        return {"feature_names": data.names, **kinds}

    def _model_from(
        self, fit: Callable[[], BayesClassifier], data: Dataset, labels: Sequence[Label]
    ) -> BayesClassifier:
        """Run a fit, keep its warnings as notes, and give its model the priors and the loss."""
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", ConvergenceWarning)
            model = fit()
        self.notes.extend(str(warning.message) for warning in caught)
        alpha = checks.number(self.settings.get("prior_smoothing", 0), "prior_smoothing")
        has_equal_priors = self.name == "min-distance" and not alpha
        if data.left_out and not has_equal_priors:
            # An incomplete row still shows how common its class is. A fold gets its share of them.
            counts, share = Counter(labels), len(labels) / len(data.lines)
            sizes = [counts[c] + share * data.left_out.get(c, 0) for c in model.classes]
            model = model.with_priors(smoothed(sizes, alpha))
        return self.priors_and_loss.applied(model)

    def shaped(self, data: Dataset, names: Sequence[str]) -> Dataset:
        """Return the named columns as the model takes them, and the rows that it can take."""
        wanted = set(names)
        columns = [column for column in data.columns if column.name in wanted]
        if MODELS[self.name].columns == "binary" and any(c.kind == CATEGORIES for c in columns):
            self.notes.append("read yes and true as 1, and no and false as 0")
            columns = [_as_binary(c) if c.kind == CATEGORIES else c for c in columns]
        if MODELS[self.name].columns == "categories":
            columns = [c if c.kind == CATEGORIES else _as_integers(c) for c in columns]
        data = replace(data, columns=columns)
        if MODELS[self.name].skips_missing or not any(column.missing for column in columns):
            return data
        complete = [i for i, row in enumerate(data.each_row()) if None not in row]
        if not complete:
            raise BayesRefError(
                f"it needs complete rows, and {data.table.source} has none; "
                "fill in the cells, --drop the columns that have gaps, or use naive-bayes"
            )
        lost = [line for line, row in zip(data.lines, data.each_row()) if None in row]
        self.notes.append(
            f"left out {counted(len(lost), 'incomplete row')} of {data.table.source} "
            f"(line{'s' * (len(lost) > 1)} {listed(lost, MOST_EXAMPLES)})"
        )
        used = data.select(complete)
        return replace(used, left_out=Counter(data.labels) - Counter(used.labels))

    def usable(self, data: Dataset, folds: Mapping[int, int] | None = None) -> Dataset:
        """Return the table without the columns and rows that the model cannot use.

        ``folds`` has the fold of each line, if each fold is to be left out in turn.
        """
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
        elif model.columns in ("numbers", "mixed", "categories"):
            groups = [(y, folds[line] if folds else 0) for y, line in zip(data.labels, data.lines)]
            data = self._without(data, "empty in one class", partial(self._is_unobserved, groups))
        used = self.shaped(data, data.names)
        if lost := [label for label in data.classes if label not in used.classes]:
            raise BayesRefError(
                f"it needs complete rows, and class {lost[0]!r} has none; "
                "--drop the columns that have gaps, or use naive-bayes"
            )
        return self._without(used, "constant", is_constant)

    def _is_unobserved(self, groups: Sequence[tuple[Label, int]], column: Column) -> bool:
        """Tell whether some fit would find no value of a column where it needs one.

        ``groups`` has each row's class and fold. A Gaussian needs values in each class.
        """
        if not column.missing:
            return False
        filled = {group for group, cell in zip(groups, column.cells) if cell is not None}
        needs = MODELS[self.name].columns
        is_gaussian = needs == "numbers" or (needs, column.kind) == ("mixed", NUMBERS)
        if not is_gaussian:
            return len({fold for _, fold in filled}) == 1 < len({fold for _, fold in groups})
        folds_with_values = Counter(label for label, _ in filled)
        folds_with_rows = Counter(label for label, _ in set(groups))
        # Values that all lie in one fold are gone when that fold is left out.
        return any(folds_with_values[label] < min(n, 2) for label, n in folds_with_rows.items())

    def _without(self, data: Dataset, reason: str, unfit: Callable[[Column], bool]) -> Dataset:
        names = dict.fromkeys(column.name for column in data.columns if unfit(column))
        if len(names) == len(data.columns):
            raise BayesRefError(
                f"every column that is left ({listed(names, 4)}) is {reason}; "
                "choose another model, or other columns"
            )
        if not names:
            return data
        self.notes.append(f"left out {listed(map(repr, names))} ({reason})")
        kept = [column for column in data.columns if column.name not in names]
        return replace(data, columns=kept)


def _as_binary(column: Column) -> Column:
    truths: dict[Cell, Cell] = {value: TRUTH.get(folded(value)) for value in column.values}
    return replace(column, kind=BINARY, cells=list(map(truths.get, column.cells)))


def _as_integers(column: Column) -> Column:
    whole: dict[Cell, Cell] = {x: int(x) for x in column.values if float(x).is_integer()}
    return replace(column, cells=[whole.get(cell, cell) for cell in column.cells])
