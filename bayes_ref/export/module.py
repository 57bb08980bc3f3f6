"""Putting an exported module together."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from .. import __version__, inputs
from ..decision.classifier import BayesClassifier
from ..decision.reading import RowReader
from ..decision.rule import TIE_ULPS, WIDEST_TIE
from ..errors import BayesRefError, PrecisionError
from ..numerics.arithmetic import epsilon
from ..numerics.precision import precise
from .likelihoods import likelihood_values
from .literals import Named, literal, names_in
from .parts import needed, parts
from .single_precision import single_precision_guard
from .template import interface

_HEAD = '''\
"""A Bayes classifier, exported by bayes_ref {version}. To change it, export it again.

posterior(x) gives each class's probability, and decide(x) the decision. x holds one value
for each column, in order; or it is a dict by FEATURE_NAMES. Bad input raises ValueError.
{rows}"""

import math

__all__ = ["CLASSES", "DECISIONS", "FEATURE_NAMES", "decide", "posterior"]'''
# MicroPython and older Pythons cannot evaluate these.
_ALIASES = """\
TYPE_CHECKING = False
if TYPE_CHECKING:
    Label = {label}
    Decision = {decision}
    Floats = tuple[float, ...]
    Rows = tuple[Floats, ...]"""
_HOLDS_ROWS = (
    "\nThe model consists of its training rows, so anyone who reads this file sees them.\n"
)
_PARTS_WITH_ROWS = {"ROWS", "GaussianWindows", "BoxWindows", "NeighborDensity"}
_KINDS: dict[object, str] = {
    inputs.any_value: "category",
    inputs.binary: "0 or 1",
    inputs.count: "count",
}


def module_source(model: BayesClassifier) -> str:
    """Return a model as a module with ``posterior(x)`` and ``decide(x)``.

    It imports only ``math``, and runs on MicroPython too. It is ASCII, with the model's texts only
    as escaped literals. Any classifier of built-in families will do, unless it was built inside
    ``precise()``, or has a Binomial, Beta or Dirichlet of over a million trials. The module of a
    kernel or nearest-neighbour model holds the training rows.

    The module keeps the model's priors and reads x as the model does. Ties go to the first
    decision, and an ignored column keeps its place in x. It raises ValueError for bad input, where
    every class has density zero, and perhaps beyond 1e154 spreads, where the library goes on in
    more digits.

    >>> from ..fits.gaussian import fit_lda
    >>> module = {}
    >>> exec(module_source(fit_lda([0, 1, 2, 4, 5, 6], list("aaabbb"))), module)
    >>> module["decide"](2.5), round(module["posterior"](2.5)["a"], 6)
    ('a', 0.952574)
    """
    if type(model) is not BayesClassifier:
        raise BayesRefError(
            f"cannot export a {type(model).__name__}; give a classifier, as any fit makes it"
        )
    if model.built_precisely:
        raise PrecisionError(
            "cannot export a model built inside `with precise():`, as the module computes in "
            "floats; build it outside"
        )
    with precise(False):
        densities = model.class_densities
        reader = RowReader(densities, model.feature_names, model.ignored, model.used_columns)
        values = {**_common_values(model, reader), **likelihood_values(densities, reader)}
        guard = single_precision_guard(model)
    names = needed(["posterior", "decide", *names_in(list(values.values()))], replaced=values)
    head = _HEAD.format(
        version=__version__, rows=_HOLDS_ROWS if _PARTS_WITH_ROWS.intersection(names) else ""
    )
    aliases = _ALIASES.format(label=_union(model.classes), decision=_union(model.decisions))
    top, code, data = _sections(names, values)
    opening = "\n\n".join(filter(None, [head, guard, aliases, "\n".join(top)]))
    return "\n\n\n".join([opening, *code, "\n".join(data)]) + "\n"


def _common_values(model: BayesClassifier, reader: RowReader) -> dict[str, object]:
    """Return the values that do not depend on the densities' families, by the template's names."""
    return {
        "CLASSES": model.classes,
        "DECISIONS": model.decisions,
        "FEATURE_NAMES": model.feature_names,
        "KINDS": [_KINDS.get(column.read, "number") for column in reader.columns],
        "IGNORED": model.ignored,
        "SKIPS_MISSING": model.skips_missing,
        "values_of": Named("by_feature_names" if model.feature_names else "in_order"),
        "decision_scores": Named("risk_scores" if model.loss else "discriminants"),
        "TIE": TIE_ULPS * epsilon(),
        "WIDEST_TIE": WIDEST_TIE,
        "PRIORS": list(model.priors.values()),
        "LOSS": model.loss_matrix if model.loss else (),
    }


def _union(labels: Iterable[object]) -> str:
    return " | ".join(sorted({type(label).__name__ for label in labels}))


def _sections(
    names: Iterable[str], values: Mapping[str, object]
) -> tuple[list[str], list[str], list[str]]:
    """Return these parts' texts: the interface and constants, the code, and the data."""
    top: list[str] = []
    code: list[str] = []
    data: list[str] = []
    for name in names:
        part = parts()[name]
        text = part.declaration + literal(values[name]) if name in values else part.text
        if not part.declaration:
            code.append(text)
        elif name in values and part.file is not interface:
            data.append(text)
        else:
            top.append(text)
    return top, code, data
