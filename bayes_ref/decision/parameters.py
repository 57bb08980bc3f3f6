"""A model as a short table of its parameters, with a column for each class."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from itertools import islice

from ..densities.base import Density
from ..densities.function import FunctionDensity
from ..densities.gaussian import Gaussian
from ..densities.histogram import Histogram
from ..densities.independent import Independent
from ..densities.kernel import KernelDensity
from ..densities.mixture import Mixture
from ..densities.neighbor import NeighborLikelihood
from ..densities.student import StudentT
from ..densities.user import UserDensity
from ..inputs import Label, checks
from ..numerics.arithmetic import FloatRows, dot
from ..numerics.precision import precise
from .classifier import BayesClassifier
from .layout import Line, as_html, as_text, text

Parameters = Iterator[tuple[str, object]]  # each with the name of its line

# So much fits on one screen.
_MOST_CLASSES, _MOST_LINES, _LONGEST_NAME = 6, 20, 30


def model_text(model: BayesClassifier) -> str:
    """Return the table for a terminal."""
    return as_text(*_table(model))


def model_html(model: BayesClassifier) -> str:
    """Return the table for a notebook."""
    return as_html(*_table(model))


def _table(model: BayesClassifier) -> tuple[Sequence[Label], list[Line], list[str]]:
    classes, names = model.classes[:_MOST_CLASSES], _feature_names(model)
    used = [names[j] for j in model.used_columns]
    by_name: dict[str, dict[Label, str]] = {}
    with precise(model.built_precisely):
        for label, p in zip(classes, model.class_densities):
            for name, value in islice(_parameters(p, used), _MOST_LINES + 1):
                by_name.setdefault(name, {})[label] = _cell(value)
    priors = Line("prior", {label: _cell(model.priors[label]) for label in classes})
    families = Line("density", {c: type(model.densities[c]).__name__ for c in classes})
    lines = [Line(f"  {name}", cells) for name, cells in islice(by_name.items(), _MOST_LINES)]
    losses = [
        Line(f"loss of {_short(decision)}", {c: _cell(model.loss[c][decision]) for c in classes})
        for decision in model.decisions[:_MOST_CLASSES]
        if model.loss
    ]
    ignored = ", ".join(names[j] for j in model.ignored[:_MOST_CLASSES])
    remarks = [
        f"ignored: {ignored}{', ...' * (len(model.ignored) > _MOST_CLASSES)}" if ignored else "",
        _first_of(len(model.classes), "classes"),
        _first_of(len(model.decisions), "decisions") if model.loss else "",
        "more parameters are in .densities" if len(by_name) > _MOST_LINES else "",
    ]
    return classes, [priors, families, *lines, *losses], list(filter(None, remarks))


def _parameters(p: Density, names: Sequence[str]) -> Parameters:
    """Yield a density's parameters one at a time, since a wide model has millions."""
    if isinstance(p, Independent):
        for name, part in zip(names, p.features):
            yield from ((f"{name}: {key}", value) for key, value in _parameters(part, [name]))
    elif isinstance(p, Mixture):
        for m, (weight, part) in enumerate(zip(p.weights, p.parts), 1):
            own = islice(_parameters(part, names), _MOST_LINES + 1)
            yield from ((f"#{m} {key}", value) for key, value in [("weight", weight), *own])
    elif isinstance(p, Gaussian):
        yield from _by_feature("mean", p.mean, names)
        yield from _lower_triangle("covariance", p.factor, names)
    elif isinstance(p, StudentT):
        yield "dof", p.dof
        yield from _by_feature("mean", p.mean, names)
        yield from _lower_triangle("scale", p.factor, names)
    elif isinstance(p, KernelDensity):
        yield "rows", len(p.rows)
        yield "kernel", getattr(p.kernel, "__name__", p.kernel)
        yield from _by_feature("bandwidth", p.bandwidth, names)
    elif isinstance(p, Histogram):
        yield "occupied bins", len(p.counts)
        yield from _by_feature("width", p.width, names)
        yield from _by_feature("origin", p.origin, names)
    elif isinstance(p, NeighborLikelihood):
        yield from {"rows": len(p.members), "k": p.k, "ties": p.ties}.items()
    elif not isinstance(p, (UserDensity, FunctionDensity)):
        yield from _numeric_fields(p, names)


def _numeric_fields(p: Density, names: Sequence[str]) -> Parameters:
    """Yield the fields that hold a number, or one for each feature or category."""
    for field in fields(p) if is_dataclass(p) else ():
        name = "P" if field.name == "probabilities" else field.name
        value = getattr(p, field.name) if field.repr else None
        if isinstance(value, Mapping):
            yield from ((f"{name}({text(key)})", own) for key, own in value.items())
        elif isinstance(value, tuple) and len(value) == len(names):
            yield from _by_feature(name, value, names)
        elif checks.is_number(value):
            yield name, value


def _by_feature(parameter: str, values: Sequence[object], names: Sequence[str]) -> Parameters:
    return ((f"{parameter}({name})", value) for name, value in zip(names, values))


def _lower_triangle(parameter: str, L: FloatRows, names: Sequence[str]) -> Parameters:
    """Yield the entries of LLᵀ on and below its diagonal."""
    for i, name in enumerate(names):
        for j in range(i + 1):
            yield f"{parameter}({name}, {names[j]})", dot(L[i], L[j])


def _feature_names(model: BayesClassifier) -> list[str]:
    """Return a distinct name for each column, which is cut short unless two would then be one."""
    names = model.feature_names or [f"x{j + 1}" for j in range(model.dimension)]
    short = list(map(_short, names))
    return short if len(set(short)) == len(short) else list(map(text, names))


def _first_of(count: int, things: str) -> str:
    return f"the first {_MOST_CLASSES} of {count:,} {things}" if count > _MOST_CLASSES else ""


def _cell(value: object) -> str:
    return f"{float(value):.4g}" if isinstance(value, float) else _short(value)


def _short(value: object) -> str:
    written = text(value)
    return written if len(written) <= _LONGEST_NAME else f"{written[: _LONGEST_NAME - 3]}..."
