"""What can be checked: each subject's arguments, and its reference's options."""

from __future__ import annotations

import inspect
from typing import NamedTuple

from ..classifiers.names import MODELS
from ..inputs import checks
from ..numerics.arithmetic import FloatRows, Floats
from .values import Options, Value

# The options that cases can vary. The others can only be fixed.
VARIABLE = (
    *("weights", "priors", "smoothing", "ddof", "regularization"),
    *("k", "p", "bandwidth", "width", "kinds", "loss", "batches", "missing"),
)
PER_COLUMN = ("bandwidth", "width", "origin", "kinds")
VARIANCE_FLOORS = ("variance_floor", "relative_variance_floor")
OUTPUTS = ("proba", "log_proba", "scores", "label")

# What each index of an argument or an option runs over.
AXES = {
    "X": ("rows", "columns"),
    "queries": ("queries", "columns"),
    "gamma": ("rows", "classes"),
    "loss": ("classes", "classes"),
    "means": ("classes", "columns"),
    "covariances": ("classes", "columns", "columns"),
    **dict.fromkeys(("y", "weights"), ("rows",)),
    **dict.fromkeys(("likelihoods", "priors", "proportions"), ("classes",)),
    **dict.fromkeys(("a", "b", "x", "mu", "mean1", "mean2", *PER_COLUMN), ("columns",)),
    **dict.fromkeys(("Sigma", "covariance1", "covariance2"), ("columns", "columns")),
}


class Settings(NamedTuple):
    """Every option with its type. The default is for a subject that lacks the option."""

    weights: Floats | None = None
    priors: Floats | str | None = None
    prior_smoothing: float = 0
    smoothing: float = 0
    ddof: int = 0
    regularization: float = 0
    variance_floor: float = 0
    relative_variance_floor: float = 0
    k: int = 0
    p: float = 2
    metric: str = "euclidean"
    kernel: str = "gaussian"
    bandwidth: Floats | float | str | None = None
    width: Floats | float | None = None
    origin: Floats | float = 0
    kinds: list[str] | str | None = None
    loss: FloatRows | None = None
    batches: list[int] | None = None
    missing: bool = False

    @property
    def has_variance_floor(self) -> bool:
        return bool(self.variance_floor or self.relative_variance_floor)


class Subject(NamedTuple):
    """A function that a candidate may implement, as ``candidate(*arguments, **options)``.

    A program is always sent the options in ``defaults``, and those ``on_request`` only if it asks.
    ``returns`` is a formula's own kind of output, where it is a probability or a decision.
    """

    name: str
    arguments: tuple[str, ...]
    defaults: Options
    on_request: tuple[str, ...] = ()
    returns: str | None = None

    @property
    def options(self) -> tuple[str, ...]:
        return (*self.defaults, *self.on_request)

    @property
    def is_classifier(self) -> bool:
        return "y" in self.arguments or self.name == "model"

    def has(self, axis: str) -> bool:
        """Tell whether the arguments have "rows", "columns", "classes" or "queries"."""
        indexed = any(axis in AXES.get(name, ()) for name in self.arguments)
        return indexed or (axis == "classes" and "y" in self.arguments)

    def settings(self, options: Options) -> Settings:
        """Return the values that the reference uses. The models have checked their types."""
        return Settings(**{**self.defaults, **options})  # type: ignore[arg-type]

    def kinds(self, options: Options, width: int) -> list[str]:
        """Return each column's kind: "gaussian" for any real number, or a kind of integer."""
        kinds = _KINDS.get(self.name) or self.settings(options).kinds or "gaussian"
        return [kinds] * width if isinstance(kinds, str) else list(kinds)

    def has_windows(self, options: Options) -> bool:
        """Tell whether the answer counts the rows in a bin or a box."""
        return self.name == "histogram" or options.get("kernel") == "box"

    def has_covariance(self, options: Options) -> bool:
        """Tell whether the work grows with the square of the columns."""
        return self.name in _FULL or options.get("metric") == "mahalanobis"


NAIVE = ("gaussian-nb", "bernoulli-nb", "categorical-nb", "multinomial-nb", "naive-bayes")
SEARCHES = ("knn", "neighbors")
POOLED = ("lda", "spherical", "min-distance")

_KINDS = {"bernoulli-nb": "bernoulli", "categorical-nb": "categorical", "multinomial-nb": "count"}
_FULL = (
    *("qda", "lda", "predictive", "gaussian", "covariance", "em-step", "chernoff-exponent"),
    *("gaussian-density", "gaussian-discriminant", "em-m-step"),
)
_FITTED = ("batches", *VARIANCE_FLOORS)


def _classifier(name: str) -> Subject:
    fixable = {*VARIABLE, "prior_smoothing", "kernel", "origin"} - {"loss"}
    if name == "min-distance":
        fixable.add("metric")
    parameters = inspect.signature(MODELS[name].fit).parameters
    defaults: dict[str, Value] = {k: p.default for k, p in parameters.items() if k in fixable}
    on_request = ("loss", *(_FITTED if "ddof" in defaults else ("batches",)))
    return Subject(
        name, ("X", "y", "queries"), defaults, on_request + ("missing",) * (name in NAIVE)
    )


SUBJECTS = {
    subject.name: subject
    for subject in (
        *(_classifier(name) for name in MODELS if name != "mixtures"),  # its starts are random
        Subject("gaussian", ("X", "queries"), {"ddof": 0, "weights": None}, _FITTED),
        Subject(
            "kde",
            ("X", "queries"),
            {"bandwidth": "scott", "kernel": "gaussian", "weights": None},
            ("batches",),
        ),
        Subject("mean", ("X",), {"weights": None}, ("batches",)),
        Subject("covariance", ("X",), {"ddof": 0, "weights": None}, _FITTED),
        Subject("minkowski", ("a", "b"), {"p": 2}),
        Subject("neighbors", ("X", "queries"), {"k": 1, "p": 2}, ("batches",)),
        Subject(
            "em-step", ("X", "proportions", "means", "covariances"), {"weights": None}, _FITTED
        ),
        Subject("chernoff-exponent", ("mean1", "covariance1", "mean2", "covariance2", "beta"), {}),
        Subject("bayes-rule", ("likelihoods", "priors"), {}, returns="proba"),
        Subject("minimum-risk-rule", ("likelihoods", "priors", "loss"), {}, returns="label"),
        Subject("gaussian-density", ("x", "mu", "Sigma"), {}, returns="proba"),
        Subject("gaussian-discriminant", ("x", "mu", "Sigma", "P"), {}),
        Subject("em-m-step", ("X", "gamma"), {}, _FITTED),
    )
}
# Inference alone, against a model that is already fitted.
MODEL = Subject("model", ("queries",), {}, ("missing",))


def subject_named(name: object) -> Subject:
    """Return a subject, or say which there are."""
    return SUBJECTS[checks.choice(name, "the subject", SUBJECTS)]
