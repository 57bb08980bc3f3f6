"""Learning from a stream, and merging what several learners have seen."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from itertools import zip_longest

from .. import inputs
from ..decision.classifier import BayesClassifier
from ..densities.base import Density
from ..errors import BayesRefError
from ..inputs import Label, checks
from .accumulator import BITS, COUNTS, Accumulator, Layout
from .columns import KINDS, ByColumn, by_column
from .distance import nearest_means
from .gaussian import own_covariances, shared_covariance, shared_variance
from .naive import independent_features, multinomials
from .names import MODELS
from .sums import ColumnKey

_CORRELATED = Layout("gaussian", skips_missing=False, correlated=True)
LAYOUTS = {
    "qda": _CORRELATED,
    "lda": _CORRELATED,
    "spherical": Layout("gaussian", skips_missing=False),
    "min-distance": _CORRELATED,
    "gaussian-nb": Layout("gaussian"),
    "bernoulli-nb": BITS,
    "categorical-nb": Layout("categorical"),
    "multinomial-nb": COUNTS,
    "naive-bayes": Layout(""),
}
# What makes each model's densities of its sums, if that is not ``independent_features``.
_DENSITIES: Mapping[str, Callable[..., Mapping[Label, Density]]] = {
    "qda": own_covariances,
    "lda": shared_covariance,
    "spherical": shared_variance,
    "min-distance": nearest_means,
    "multinomial-nb": multinomials,
}


class SufficientStatistics:
    """All that a model's fit needs of its rows, in memory that does not grow with them.

    The sums are exact, so any order of the rows and any split into parts give equal statistics
    and the very same model. ``feature_names`` and ``kinds`` are as in the ``fit_*`` functions.

    >>> first, second = SufficientStatistics("lda"), SufficientStatistics("lda")
    >>> first.update([0, 1, 4], ["a", "a", "b"])
    >>> second.update([2, 5], ["a", "b"])
    >>> second.add(6, "b")
    >>> round((first + second).fit().posterior(2.5)["a"], 6)
    0.952574
    """

    def __init__(
        self,
        model: str,
        *,
        feature_names: Iterable[str] | None = None,
        kinds: str | ByColumn[str] = None,
    ) -> None:
        self.model = checks.choice(model, "the model", LAYOUTS)
        layout, names = LAYOUTS[self.model], inputs.checked_names(feature_names, None)
        if kinds is not None and layout.kind:
            raise BayesRefError(f"{model} has one kind of column; use 'naive-bayes' to set kinds")
        if isinstance(kinds, str):
            layout, kinds = Layout(checks.choice(kinds, "a kind", KINDS)), None
        declared = _kinds_by_key(kinds, names)
        if names and list(declared.values()) == ["bernoulli"] * len(names):
            layout, declared = BITS, {}  # that is Bernoulli naive Bayes, where an absent key is 0
        self.accumulator = Accumulator(layout, names or None, declared)

    def add(self, x: inputs.Point, label: Label, *, weight: float = 1) -> None:
        """Add one row. A bad one raises, and leaves the statistics as they were."""
        self.accumulator.add(x, label, weight)

    def update(
        self, X: inputs.Table, y: Iterable[Label], *, weights: inputs.Weights = None
    ) -> None:
        """Add the rows of any iterables. If one is bad, none is added."""
        part, end = self.accumulator.without_rows(), object()
        given = inputs.table_keys(X)
        keys = inputs.checked_names(inputs.names_of(given), None)
        # A frame's types may declare categories, as they do in a fit, unless numbers came first.
        if not part.layout.kind and (coded := inputs.categorical_columns(X)):
            own = given or [0]  # a series is one column
            places = inputs.positions(own, part.names) if part.names else range(len(own))
            columns: Iterable[tuple[ColumnKey, int]] = zip(part.names or keys or places, places)
            told = [key for key, j in columns if j in coded and part.columns.get(key) != "gaussian"]
            part.kinds = dict.fromkeys(told, "categorical") | part.kinds
        rows = inputs.sparse_rows(X) or (X if given is None else inputs.raw_rows(X, part.names))
        streams = [checks.entries(checks.plain(rows), "the data"), _values(y, "y")]
        streams += [] if weights is None else [_values(weights, "weights")]
        for k, row in enumerate(zip_longest(*streams, fillvalue=end)):
            try:
                if row[0] is end or row[1] is end or row[-1] is end:
                    raise BayesRefError(
                        "the rows, labels and weights end apart; give one of each per row"
                    )
                part.add(row[0], row[1], 1 if weights is None else row[2], keys)
            except BayesRefError as error:
                error.row = k
                raise
        self.accumulator.merge(part)

    def fit(self, **options: object) -> BayesClassifier:
        """Return the model of the rows so far. The keywords are those of its ``fit_*`` function."""
        if fixed := options.keys() & {"X", "y", "weights", "feature_names", "kinds"}:
            raise BayesRefError(f"{min(fixed)} is settled as the rows are added; give it there")
        fit = MODELS[self.model].fit
        if unknown := options.keys() - inspect.signature(fit).parameters.keys():
            raise BayesRefError(f"{fit.__name__} has no option {min(unknown)}; see help for it")
        data = self.accumulator.summary()
        shared = {
            key: options.pop(key) for key in ("priors", "loss", "prior_smoothing") if key in options
        }
        densities = _DENSITIES.get(self.model, independent_features)(data, **options)
        return data.classifier(densities, **shared)  # type: ignore[arg-type]

    def __add__(self, other: SufficientStatistics) -> SufficientStatistics:
        if not isinstance(other, SufficientStatistics):
            return NotImplemented
        if self._settings != other._settings:
            raise BayesRefError(
                f"cannot add {self!r} and {other!r}; make both for the same model, "
                "with the same feature_names and kinds"
            )
        both = copy(self)
        both.accumulator.merge(other.accumulator)
        return both

    def __radd__(self, zero: int) -> SufficientStatistics:
        """Let ``sum`` add up a list of parts."""
        return copy(self) if type(zero) is int and not zero else NotImplemented

    def __copy__(self) -> SufficientStatistics:
        new = SufficientStatistics(self.model)
        new.accumulator = self.accumulator.without_rows()
        new.accumulator.merge(self.accumulator)
        return new

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SufficientStatistics):
            return NotImplemented
        a, b = self.accumulator, other.accumulator
        same_columns = list(a.model_columns().items()) == list(b.model_columns().items())
        return self._settings == other._settings and same_columns and a.sums() == b.sums()

    def __repr__(self) -> str:
        classes, columns = len(self.accumulator.labels), len(self.accumulator.model_columns())
        return f"<SufficientStatistics for {self.model}: {classes} classes, {columns} columns>"

    @property
    def _settings(self) -> object:
        return self.model, self.accumulator.layout, self.accumulator.names, self.accumulator.kinds


def _kinds_by_key(kinds: ByColumn[str], names: inputs.Names) -> dict[ColumnKey, str]:
    """Return the kinds that were given, by their columns' names or else as they were keyed."""
    given: Iterable[tuple[object, object]]
    if names:
        given = zip(names, by_column(kinds, "kinds", names, len(names)))
    elif hasattr(kinds, "items"):
        given = checks.mapping(kinds, "kinds").items()
    else:
        given = enumerate(() if kinds is None else checks.sequence(kinds, "kinds"))
    known = [(key, checks.choice(kind, "a kind", KINDS)) for key, kind in given if kind is not None]
    return {c if isinstance(c, str) else checks.whole(c, "a column"): kind for c, kind in known}


def _values(column: object, name: str) -> Iterator[object]:
    """Return labels or weights one at a time. They may come as a table of one column."""
    entries = checks.entries(checks.plain(column), name)
    return (v[0] if isinstance(v, (list, tuple)) and len(v) == 1 else v for v in entries)
