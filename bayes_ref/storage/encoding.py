"""From a model to the values of its file.

Types are compared exactly: a subclass may compute anything, and a file holds no code.
"""

from __future__ import annotations

from collections.abc import Mapping
from inspect import Parameter

from ..decision.classifier import BayesClassifier
from ..densities.frozen import Frozen
from ..densities.kernel import KernelDensity
from ..densities.neighbor_search import NeighborSearch
from ..errors import BayesRefError, PrecisionError, error_context
from ..numerics.arithmetic import INFINITY
from .families import ACTIONS_VERSION, BY_BIN, FAMILIES, STATISTICS_VERSION, keys_of
from .values import tagged

Object = dict[str, object]


def encoded(model: object) -> tuple[int, Object]:
    """Return the lowest version that can hold a model, and a file's "model" and "searches"."""
    if isinstance(model, Frozen) and model.built_precisely:  # and so were its parts
        raise PrecisionError(
            "cannot save a model built inside `with precise():`, as a file holds only floats; "
            "build it outside, and load it inside if you need more digits there"
        )
    if not isinstance(model, Frozen):
        from ..fits.statistics import SufficientStatistics  # which imports every fit function
        from .statistics import encoded_statistics

        if type(model) is SufficientStatistics:
            return STATISTICS_VERSION, {"model": encoded_statistics(model), "searches": []}
    writer = _Writer()
    entries = writer.classifier(model) if type(model) is BayesClassifier else writer.density(model)
    searches = [
        {"p": "infinity" if search.p == INFINITY else search.p, "rows": search.rows}
        for search in writer.searches
    ]
    return writer.version, {"model": entries, "searches": searches}


class _Writer:
    """Describes the parts of one model, and notes the version and the searches that they need."""

    def __init__(self) -> None:
        self.version = 1
        self.searches: list[NeighborSearch] = []

    def classifier(self, model: BayesClassifier) -> Object:
        classes = []
        for label, prior in model.priors.items():
            with error_context(label=label):
                density = self.density(model.densities[label])
            classes.append({"label": tagged(label), "prior": prior, "density": density})
        loss = None
        if model.loss:
            decisions, matrix = list(map(tagged, model.decisions)), model.loss_matrix
            if model.decides_classes:
                loss = {"added_decisions": decisions[len(model.classes) :], "matrix": matrix}
            else:
                loss = {"actions": decisions, "matrix": matrix}
                self.version = max(self.version, ACTIONS_VERSION)
        return {
            "type": "classifier",
            "feature_names": model.feature_names and list(map(tagged, model.feature_names)),
            "ignored_columns": model.ignored,
            "loss": loss,
            "classes": classes,
        }

    def density(self, p: object) -> Object:
        family = next((family for family in FAMILIES if type(p) is family.density), None)
        if family is None:
            if hasattr(p, "log_pdf") or isinstance(p, BayesClassifier):
                raise _is_code(f"a {type(p).__name__}, which is not a built-in family")
            raise BayesRefError(f"cannot save a {type(p).__name__}; give a density or a classifier")
        entries: Object = {"type": family.name}
        for field in family.fields:
            value = getattr(p, field.name)
            if field.name in family.added:
                added = family.added[field.name]
                if value == added.without:
                    continue
                self.version = max(self.version, added.version)
            entries.update(zip(keys_of(field), self._field(field, value)))
        if isinstance(p, KernelDensity) and set(p.weights) == {1}:
            entries["weights"] = None  # the constructor's default, and shorter by N numbers
        return entries

    def _field(self, field: Parameter, value: object) -> list[object]:
        """Return what stands under each of the field's keys."""
        if isinstance(value, Mapping):
            if field.annotation == BY_BIN:
                return [[{"index": self._value(m), "count": n} for m, n in value.items()]]
            return [list(map(tagged, value)), list(value.values())]
        if field.name == "factor" and isinstance(value, tuple):
            return [[row[: i + 1] for i, row in enumerate(value)]]
        if callable(value):
            raise _is_code(f"your own {field.name}")
        return [self._value(value)]

    def _value(self, value: object) -> object:
        if isinstance(value, float):
            return value
        if isinstance(value, (int, str)):
            return tagged(value)
        if isinstance(value, frozenset):
            value = tuple(sorted(value))
        if type(value) is tuple:
            # Quickly, as training rows are many.
            return value if {*map(type, value)} == {float} else list(map(self._value, value))
        return self._search(value) if isinstance(value, NeighborSearch) else self.density(value)

    def _search(self, search: NeighborSearch) -> int:
        """Return the search's place in the file, which holds its rows once for all classes."""
        if type(search) is not NeighborSearch or search.metric is not None:
            raise _is_code("your own metric or search")
        if search.built_precisely:
            raise PrecisionError(
                "cannot save a search built inside `with precise():`; build it outside"
            )
        if search not in self.searches:
            self.searches.append(search)
        return self.searches.index(search)


def _is_code(what: str) -> BayesRefError:
    return BayesRefError(
        f"cannot save {what}: a model file holds no code; use a built-in one, or pickle"
    )
