"""The record that holds all that the oracle knows of a subject."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ...formulas.domains import DISTRIBUTION, LOSS, REAL, Domain
from ...numerics.arithmetic import FloatRows, Floats
from ..values import Options, Value

VARIANCE_FLOORS = ("variance_floor", "relative_variance_floor")
OUTPUTS = ("proba", "log_proba", "scores", "label")

LABEL = Domain("labels", lambda _: True)
MANY = 521  # the least prime that every tile of up to 512 leaves a tail of
THOUSAND = 1031  # likewise, up to 1,024

# From an answer, and the arguments and options by name, to the size of each of its numbers.
Scales = Callable[[Value, Options], Floats]


class Argument(NamedTuple):
    """What the indices of an argument run over, and what its entries may be.

    An axis is "rows", "columns", "classes", "decisions", "queries", or a class's "members".
    A ``size`` other than 0 is that of each axis.
    """

    axes: tuple[str, ...] = ()
    domain: Domain = REAL
    is_integer: bool = False
    size: int = 0


_OPTIONS = {
    "weights": Argument(("rows",)),
    "priors": Argument(("classes",), DISTRIBUTION),
    "loss": Argument(("classes", "decisions"), LOSS),
    **dict.fromkeys(("bandwidth", "width", "origin", "kinds"), Argument(("columns",))),
}


class Settings(NamedTuple):
    """Every option with its type. The default is for a subject that lacks the option."""

    weights: Floats | None = None
    priors: Floats | str | None = None
    prior_smoothing: float = 0
    smoothing: float = 0
    ddof: float = 0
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

    @property
    def given_widths(self) -> Floats | float | None:
        """The bandwidths or the bin widths, or None if a rule chooses them. No subject has both."""
        given = self.width if self.bandwidth is None else self.bandwidth
        return None if isinstance(given, str) else given


class Limits(NamedTuple):
    """The most ``columns``, ``classes`` and distinct ``rows`` that the truth can afford, and
    ``exact_columns`` where no model may stand in for it. With a ``covariance`` the work grows with
    the square of the columns, and a class needs so many ``rows_per_column`` for its inverse.
    ``products`` can leave the range of a narrow type. ``log_gammas`` of the number of rows are
    subtracted, which loses digits in proportion to it.
    """

    columns: int = MANY
    classes: int = MANY
    rows: int = THOUSAND
    exact_columns: int = 20
    covariance: bool = False
    rows_per_column: int = 0
    products: bool = True
    log_gammas: bool = False


ONE_INVERSE = Limits(columns=131, covariance=True, rows_per_column=1)
_WINDOW_COLUMNS = 67  # the volume of a wider bin or box leaves the range of floats


@dataclass(frozen=True, eq=False, repr=False)
class Subject:
    """A function that a candidate may implement, as ``candidate(*arguments, **options)``.

    ``truth`` is the formula, which takes the same arguments. It ``returns`` "numbers",
    "posteriors", a "decision" or "rows", and ``scales`` gives the size that the error of each
    number is measured against. ``model`` gives the same answer by the library's models, in floats
    and with posteriors as logarithms.

    A program is always sent the options in ``defaults``, and those ``on_request`` only if it asks.
    A result that comes from quadrature or a search is held only to a relative ``accuracy``.
    The subject's vectors need at least this ``version`` of their format.
    """

    name: str
    truth: Callable[..., object]
    arguments: Mapping[str, Argument]
    scales: Scales
    returns: str = "numbers"
    model: Callable[..., object] | None = None
    keywords: tuple[str, ...] = ()  # the options that the truth takes
    defaults: Options = field(default_factory=dict)
    on_request: tuple[str, ...] = ()
    column_kind: str | None = None
    is_pooled: bool = False  # the classes share their spread
    takes_any_tie: bool = True
    accuracy: float = 0
    limits: Limits = Limits()  # noqa: RUF009
    version: int = 1

    @property
    def options(self) -> tuple[str, ...]:
        return (*self.defaults, *self.on_request)

    @property
    def is_classifier(self) -> bool:
        return self.returns == "posteriors"

    @property
    def learns_classes(self) -> bool:
        """Tell whether it is a classifier that is fitted to rows ``X`` with labels ``y``."""
        return self.is_classifier and "y" in self.arguments

    @property
    def is_search(self) -> bool:
        """Tell whether the answer comes from the k nearest rows."""
        return "k" in self.defaults

    @property
    def has_bins(self) -> bool:
        return "width" in self.defaults

    def argument(self, name: str) -> Argument:
        """Return what is known of an argument or an option."""
        return self.arguments.get(name) or _OPTIONS.get(name, Argument())

    def has(self, axis: str) -> bool:
        """Tell whether the arguments have this axis. Labels bring classes with them."""
        indexed = any(axis in argument.axes for argument in self.arguments.values())
        return indexed or (axis == "classes" and self.takes(LABEL))

    def takes(self, domain: Domain) -> bool:
        """Tell whether some argument has this domain."""
        return any(argument.domain is domain for argument in self.arguments.values())

    def settings(self, options: Options) -> Settings:
        """Return the values that the truth uses. The models have checked their types."""
        return Settings(**{**self.defaults, **options})  # type: ignore[arg-type]

    def kinds(self, options: Options, width: int) -> list[str]:
        """Return each column's kind: "gaussian" for any real number, or a kind of integer."""
        kinds = self.column_kind or self.settings(options).kinds or "gaussian"
        return [kinds] * width if isinstance(kinds, str) else list(kinds)

    def has_windows(self, options: Options) -> bool:
        """Tell whether the answer counts the rows in a bin or a box."""
        return self.has_bins or options.get("kernel") == "box"

    def limits_with(self, options: Options) -> Limits:
        if options.get("metric") == "mahalanobis":
            return ONE_INVERSE
        if self.has_windows(options):
            return self.limits._replace(columns=_WINDOW_COLUMNS)
        return self.limits
