"""From the values of a file to a model, through the public constructors and their checks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from inspect import Parameter
from typing import Literal, NamedTuple, Union, get_args, get_origin

from ..decision.classifier import BayesClassifier
from ..decision.priors_and_loss import LossTable
from ..densities.base import Density
from ..densities.kernel import KernelDensity
from ..densities.neighbor_search import NeighborSearch
from ..inputs import Label
from ..numerics.arithmetic import INFINITY, FloatRows
from .families import ACTIONS_VERSION, BY_BIN, BY_CATEGORY, FAMILIES, keys_of
from .values import Entry

_SIMPLE: dict[object, Callable[[Entry], object]] = {
    bool: Entry.flag,
    float: Entry.number,
    int: Entry.integer,
    str: Entry.text,
    tuple[float, ...]: Entry.numbers,
}


def decoded(version: int, model: Entry, searches: Entry) -> BayesClassifier | Density:
    """Return the model that a file's "model" and "searches" describe."""
    kind = model.field("type").text()
    reader = _Reader(version, searches.each(_search))
    return reader.classifier(model) if kind == "classifier" else reader.density(model)


class _Reader(NamedTuple):
    """Builds the parts of one file's model."""

    version: int
    searches: Sequence[NeighborSearch]

    def classifier(self, entry: Entry) -> BayesClassifier:
        names, ignored, loss, classes = entry.fields(
            "feature_names", "ignored_columns", "loss", "classes", besides=["type"]
        )
        rows = classes.each(lambda one: one.fields("label", "prior", "density"))
        labels = [label.label() for label, _, _ in rows]
        return entry.built(
            BayesClassifier,
            classes.paired(labels, [prior.number() for _, prior, _ in rows]),
            classes.paired(labels, [self.density(density) for _, _, density in rows]),
            None if loss.value is None else _loss(loss, labels, self.version),
            feature_names=None if names.value is None else names.each(Entry.text),
            ignored=ignored.each(Entry.integer),
        )

    def density(self, entry: Entry) -> Density:
        name = entry.field("type").text()
        family = next((family for family in FAMILIES if family.name == name), None)
        if family is None:
            entry.field("type").expected("the name of a built-in density")
        absent = {
            key: added.without
            for key, added in family.added.items()
            if added.version > self.version or not entry.has(key)
        }
        fields = [field for field in family.fields if field.name not in absent]
        entry.fields(*(key for field in fields for key in keys_of(field)), besides=["type"])
        if family.density is KernelDensity and entry.field("weights").value is None:
            fields = [field for field in fields if field.name != "weights"]
        stored = {field.name: self._field(field, entry) for field in fields}
        return entry.built(family.density, **stored, **absent)

    def _field(self, field: Parameter, density: Entry) -> object:
        entry = density.field(keys_of(field)[-1])
        if field.annotation == BY_CATEGORY:
            return density.paired(density.field("categories").each(Entry.label), entry.numbers())
        if field.annotation == BY_BIN:
            bins = entry.each(lambda one: one.fields("index", "count"))
            indices = [tuple(index.each(Entry.integer)) for index, _ in bins]
            return entry.paired(indices, [count.number() for _, count in bins])
        return _padded(entry) if field.name == "factor" else self._value(field.annotation, entry)

    def _value(self, annotation: object, entry: Entry) -> object:
        if annotation in _SIMPLE:
            return _SIMPLE[annotation](entry)
        if annotation is Density:
            return self.density(entry)
        if annotation is NeighborSearch:
            if not 0 <= entry.integer() < len(self.searches):
                entry.expected(f"a place among the file's {len(self.searches)} searches")
            return self.searches[entry.integer()]
        origin, inner = get_origin(annotation), get_args(annotation)[0]
        if origin in (Literal, Union):  # a name; a kernel may be a function too, but not in a file
            return entry.text()
        return entry.each(lambda one: self._value(inner, one))


def _loss(entry: Entry, labels: Sequence[Label], version: int) -> LossTable:
    has_actions = version >= ACTIONS_VERSION and entry.has("actions")
    named, matrix = entry.fields("actions" if has_actions else "added_decisions", "matrix")
    decisions = [*([] if has_actions else labels), *named.each(Entry.label)]
    return matrix.paired(labels, matrix.each(lambda row: row.paired(decisions, row.numbers())))


def _search(entry: Entry) -> NeighborSearch:
    p, rows = entry.fields("p", "rows")
    order = INFINITY if p.value == "infinity" else p.number()
    return entry.built(NeighborSearch, rows.each(Entry.numbers), p=order)


def _padded(triangle: Entry) -> FloatRows:
    """Return a lower triangle as a square matrix."""
    rows = triangle.each(Entry.numbers)
    if any(len(row) != i + 1 for i, row in enumerate(rows)):
        triangle.expected("a lower triangle, with rows of 1, 2, 3, ... numbers")
    return [row + [0.0] * (len(rows) - len(row)) for row in rows]
