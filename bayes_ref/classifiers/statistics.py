"""Learning from a stream, and merging what several learners have seen."""

from __future__ import annotations

import inspect
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from itertools import repeat, zip_longest
from typing import cast

from .. import inputs
from ..decision.classifier import BayesClassifier
from ..errors import BayesRefError
from ..inputs import checks
from ..inputs.checks import Label
from .accumulator import BITS, COUNTS, Accumulator, Layout
from .columns import KINDS, ByColumn, by_column
from .names import MODELS
from .sums import Key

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
        # A frame's types may declare categories, as they do in a fit.
        if given and not part.layout.kind and (coded := inputs.categorical_columns(X)):
            places = inputs.positions(given, part.names) if part.names else range(len(given))
            columns: Iterable[tuple[Key, int]] = zip(part.names or keys or places, places)
            part.kinds = {key: "categorical" for key, j in columns if j in coded} | part.kinds
        rows = inputs.sparse_rows(X) or (X if given is None else inputs.raw_rows(X, part.names))
        labelled = zip_longest(_stream(rows, "the data"), _values(y, "y"), fillvalue=end)
        ws = repeat(1) if weights is None else _values(weights, "weights")
        for k, (x, label) in enumerate(labelled):
            try:
                if x is end or label is end or (w := next(ws, end)) is end:
                    raise BayesRefError(
                        "the rows, labels and weights end apart; give one of each per row"
                    )
                part.add(x, label, w, None if part.names else keys)
            except BayesRefError as error:
                error.row = k
                raise
        if weights is not None and next(ws, end) is not end:
            raise BayesRefError("there are more weights than rows; give one per row")
        self.accumulator.merge(part)

    def fit(self, **options: object) -> BayesClassifier:
        """Return the model of the rows so far. The keywords are those of its ``fit_*`` function."""
        if fixed := options.keys() & {"X", "y", "weights", "feature_names", "kinds"}:
            raise BayesRefError(f"{min(fixed)} is settled as the rows are added; give it there")
        fit = MODELS[self.model].fit
        if unknown := options.keys() - inspect.signature(fit).parameters.keys():
            raise BayesRefError(f"{fit.__name__} has no option {min(unknown)}; see help for it")
        return fit(self.accumulator.summary(), (), **options)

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
        return (
            self._settings == other._settings
            and same_columns
            and a.sums().tables == b.sums().tables
        )

    def __repr__(self) -> str:
        classes, columns = len(self.accumulator.labels), len(self.accumulator.columns)
        return f"<SufficientStatistics for {self.model}: {classes} classes, {columns} columns>"

    @property
    def _settings(self) -> object:
        return self.model, self.accumulator.layout, self.accumulator.names, self.accumulator.kinds


def _kinds_by_key(kinds: ByColumn[str], names: inputs.Names) -> dict[Key, str]:
    """Return the kinds that were given, by their columns' names or else as they were keyed."""
    given: Iterable[tuple[object, object]]
    if names:
        given = zip(names, by_column(kinds, "kinds", names, len(names)))
    elif hasattr(kinds, "items"):
        given = checks.mapping(kinds, "kinds").items()
    else:
        given = enumerate(() if kinds is None else checks.sequence(kinds, "kinds"))
    return {
        key if isinstance(key, str) else checks.whole(key, "a column"): checks.choice(
            kind, "a kind", KINDS
        )
        for key, kind in given
        if kind is not None
    }


def _stream(values: object, name: str) -> Iterator[object]:
    """Return the entries of something with an order, without holding them all."""
    values = checks.plain(values)
    if isinstance(values, (str, bytes, Mapping, set, frozenset)) or not isinstance(
        values, Iterable
    ):
        raise BayesRefError(f"{name} must be a sequence or an iterator, got {checks.show(values)}")
    return iter(cast("Iterable[object]", values))


def _values(column: object, name: str) -> Iterator[object]:
    """Do the same for labels or weights, which may come as a table of one column."""
    return (
        v[0] if isinstance(v, (list, tuple)) and len(v) == 1 else v for v in _stream(column, name)
    )
