"""The named models: which columns each can take, and which options."""

from __future__ import annotations

import inspect
from collections.abc import Sequence
from contextlib import suppress

from ..classifiers.names import MODELS
from ..decision.classifier import BayesClassifier
from ..errors import BayesRefError
from ..inputs import Cell
from ..inputs.checks import Label
from .dataset import Dataset
from .tables.columns import CATEGORIES, NUMBERS, Column
from .tables.spelling import TRUTH, folded
from .terminal import listed

_NOT_SETTINGS = {"priors", "loss", "weights", "feature_names", "kinds", "categories", "belief"}


def settings_of(name: str) -> list[str]:
    """Return the options that --set can give a model."""
    parameters = inspect.signature(MODELS[name].fit).parameters.values()
    return [p.name for p in parameters if p.kind is p.KEYWORD_ONLY and p.name not in _NOT_SETTINGS]


def read_settings(texts: Sequence[str], names: Sequence[str]) -> dict[str, dict[str, object]]:
    """Hand each OPTION=VALUE to those of the models that have the option."""
    settings: dict[str, dict[str, object]] = {name: {} for name in names}
    for text in texts:
        option, _, value = (part.strip() for part in text.partition("="))
        if not value:
            raise BayesRefError(f"--set {text!r} has no value; write OPTION=VALUE, such as k=3")
        if option in ("priors", "loss"):
            raise BayesRefError(f"--set cannot give {option}; use --{option}")
        option = option.replace("-", "_")
        if not (takers := [name for name in names if option in settings_of(name)]):
            known = sorted({option for name in names for option in settings_of(name)})
            raise BayesRefError(
                f"--set: {option!r} is not an option of {listed(names, 20)}; "
                f"there are {listed(known, 20) or 'none'}"
            )
        for name in takers:
            settings[name][option] = _value(value)
    return settings


def _value(text: str) -> object:
    if "," in text:
        return [_value(part) for part in text.split(",")]
    for read in (int, float):
        with suppress(ValueError):
            return read(text)
    return text


def can_take(name: str, column: Column) -> bool:
    """Tell whether a model has any use for a column's values."""
    needs = MODELS[name].columns
    if column.kind == CATEGORIES and needs == "binary":
        truths = [TRUTH.get(folded(value)) for value in column.values]
        return None not in truths and len(set(truths)) == len(truths)
    if column.kind == CATEGORIES or needs == "mixed":
        return needs in ("categories", "mixed")
    numbers = [value for value in column.values if not isinstance(value, str)]
    if needs == "binary":
        return set(numbers) <= {0, 1}
    whole = all(x % 1 == 0 for x in numbers)
    return needs == "numbers" or (whole and (needs != "counts" or min(numbers, default=0) >= 0))


def suits(name: str, data: Dataset) -> bool:
    """Tell whether a model takes every column that varies, as the column was read."""
    return all(
        can_take(name, column) and (MODELS[name].columns, column.kind) != ("categories", NUMBERS)
        for column in data.columns
        if len(column.values) > 1
    )


def decided(model: BayesClassifier, x: Sequence[Cell]) -> tuple[Label, list[float]]:
    """Return the decision and the discriminants, evaluating the densities once for both."""
    g = list(model.discriminants(x).values())
    return model.decisions[model._best(g)[0]], g
