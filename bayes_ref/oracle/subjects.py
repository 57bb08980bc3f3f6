"""What can be checked: each subject's arguments, and its reference's options."""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from typing import NamedTuple

from ..classifiers.names import MODELS
from ..inputs import checks
from .nested import Nested

Options = Mapping[str, Nested]

# The options that cases can vary. The others can only be fixed.
VARIABLE = (
    *("weights", "priors", "smoothing", "ddof", "regularization"),
    *("k", "p", "bandwidth", "width", "kinds"),
)
PER_COLUMN = ("bandwidth", "width", "origin", "kinds")
OUTPUTS = ("proba", "log_proba", "label")


class Subject(NamedTuple):
    """A function that a candidate may implement, as ``candidate(*arguments, **options)``."""

    name: str
    arguments: tuple[str, ...]
    defaults: Options

    @property
    def is_classifier(self) -> bool:
        return "y" in self.arguments

    def option(self, options: Options, name: str) -> Nested:
        """Return the value that the reference uses, or None if it has no such option."""
        return options.get(name, self.defaults.get(name))

    def kinds(self, options: Options, width: int) -> list[str]:
        """Return each column's kind: "gaussian" for any real number, or a kind of integer."""
        kinds = _KINDS.get(self.name) or options.get("kinds") or "gaussian"
        return [kinds] * width if isinstance(kinds, str) else list(kinds)

    def has_windows(self, options: Options) -> bool:
        """Tell whether the answer counts the rows in a bin or a box."""
        return self.name == "histogram" or options.get("kernel") == "box"

    def has_covariance(self, options: Options) -> bool:
        """Tell whether the work grows with the square of the columns."""
        return self.name in _FULL or options.get("metric") == "mahalanobis"


_KINDS = {"bernoulli-nb": "bernoulli", "categorical-nb": "categorical", "multinomial-nb": "count"}
_FULL = ("qda", "lda", "predictive", "gaussian", "covariance", "em-step", "chernoff-exponent")


def _classifier(name: str) -> Subject:
    fixable = {*VARIABLE, "prior_smoothing", "kernel", "origin"}
    if name == "min-distance":
        fixable.add("metric")
    parameters = inspect.signature(MODELS[name].fit).parameters
    defaults = {key: p.default for key, p in parameters.items() if key in fixable}
    return Subject(name, ("X", "y", "queries"), defaults)


SUBJECTS = {
    subject.name: subject
    for subject in (
        *(_classifier(name) for name in MODELS if name != "mixtures"),  # its starts are random
        Subject("gaussian", ("X", "queries"), {"ddof": 0, "weights": None}),
        Subject(
            "kde", ("X", "queries"), {"bandwidth": "scott", "kernel": "gaussian", "weights": None}
        ),
        Subject("mean", ("X",), {"weights": None}),
        Subject("covariance", ("X",), {"ddof": 0, "weights": None}),
        Subject("minkowski", ("a", "b"), {"p": 2}),
        Subject("neighbors", ("X", "queries"), {"k": 1, "p": 2}),
        Subject("em-step", ("X", "proportions", "means", "covariances"), {"weights": None}),
        Subject("chernoff-exponent", ("mean1", "covariance1", "mean2", "covariance2", "beta"), {}),
    )
}


def subject_named(name: object) -> Subject:
    """Return a subject, or say which there are."""
    return SUBJECTS[checks.choice(name, "the subject", SUBJECTS)]
