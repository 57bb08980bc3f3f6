"""Putting an exported module together."""

from __future__ import annotations

import ast
import inspect
import re
from collections.abc import Iterable, Mapping

from .. import __version__
from ..decision.classifier import BayesClassifier
from ..decision.rule import TIE_ULPS, WIDEST_TIE
from ..errors import BayesRefError, PrecisionError
from ..inputs import widened
from ..numerics.arithmetic import epsilon
from ..numerics.precision import precise
from . import template
from .likelihoods import form_of
from .literals import literal
from .single_precision import single_precision_warning

_HEAD = f'''\
"""A Bayes classifier, exported by bayes_ref {__version__}. To change it, export it again.

posterior(x) gives each class's probability, and decide(x) the decision. x holds one value
for each column, in order; or it is a dict by FEATURE_NAMES. Bad input raises ValueError.
"""

import math
'''


def module_source(model: BayesClassifier) -> str:
    """Return a Gaussian or naive Bayes model as a module with ``posterior(x)`` and ``decide(x)``.

    It imports only ``math``, and runs on MicroPython too. It is ASCII, with the model's texts only
    as escaped literals. A classifier that you built from such densities will do, but not one built
    inside ``precise()``, nor ``min-distance`` on classes without any spread, which is k-NN. If
    single precision won't do for a column, given the earlier ones, a comment at the top says so.

    The module keeps the model's priors and reads x as the model does, even as a named tuple or a
    bare value. Ties go to the first class, naive Bayes skips None, NaN and unseen categories, and
    an ignored column keeps its place in x. It raises ValueError for bad input, where every class
    has density zero, and perhaps beyond 1e154 spreads, where the library goes on in more digits.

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
        form, tie = form_of(model), TIE_ULPS * epsilon()
    values = {
        "CLASSES": model.classes,
        "DECISIONS": model.decisions,
        "FEATURE_NAMES": model.feature_names,
        "KINDS": widened(form.kinds, model.ignored, "number"),
        "IGNORED": model.ignored,
        "SKIPS_MISSING": model.skips_missing,
        "PRIORS": list(model.priors.values()),
        **({"LOSS": model.loss_matrix} if model.loss else {}),
        **form.constants,
        "_TIE": tie,
        "_WIDEST_TIE": WIDEST_TIE,
    }
    names = {
        form.comparison: "_Comparison",
        "_least_risk" if model.loss else "_least_error": "decide",
        "Label": _type_of(model.classes),
        "Decision": _type_of(model.decisions),
    }
    warning = single_precision_warning(model)
    return "\n".join([_HEAD, *([f"# Warning: {warning}"] if warning else []), _body(values, names)])


def _type_of(labels: Iterable[object]) -> str:
    return " | ".join(sorted({type(label).__name__ for label in labels}))


def _body(values: Mapping[str, object], names: Mapping[str, str]) -> str:
    """Return what ``posterior`` and ``decide`` need of the template, with these names in it."""
    source = inspect.getsource(template)
    lines = re.sub(r"\w+", lambda word: names.get(word[0], word[0]), source).split("\n")
    constants, code, needed = {}, [], {"posterior", "decide", *values}
    for node in ast.parse(source).body:
        text = "\n".join(lines[node.lineno - 1 : node.end_lineno])
        if not isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            constants[re.split("[: ]", text)[0]] = text
        elif names.get(node.name, node.name) in needed:
            code.append(text)
            needed.update(re.findall(r"\b[_A-Z]\w+", text))
    for name, value in values.items():
        constants[name] = f"{constants[name].partition(' = ')[0]} = {literal(value)}"
    data = (text for name, text in constants.items() if name in needed - {"_Comparison"})
    return "\n\n\n".join(["\n".join(data), *code]) + "\n"
