"""Putting an exported module together."""

from __future__ import annotations

from .. import __version__
from ..decision.classifier import BayesClassifier
from ..decision.rule import TIE_ULPS, WIDEST_TIE
from ..errors import BayesRefError, PrecisionError
from ..numerics.arithmetic import epsilon
from ..numerics.precision import precise
from . import frame
from .likelihoods import form_of
from .literals import assignments


def module_source(model: BayesClassifier) -> str:
    """Return a Gaussian or naive Bayes model as a module with ``posterior(x)`` and ``decide(x)``.

    It imports only ``math``, and runs on MicroPython too.

    >>> from ..classifiers.gaussian import fit_lda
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
        form = form_of(model)
        limits = assignments(_TIE=TIE_ULPS * epsilon(), _WIDEST_TIE=WIDEST_TIE)
    kinds = list(form.kinds)
    for j in model.ignored:
        kinds.insert(j, "number")
    interface = assignments(
        CLASSES=model.classes,
        DECISIONS=model.decisions,
        FEATURE_NAMES=model.feature_names,
        KINDS=kinds,
        IGNORED=model.ignored,
        SKIPS_MISSING=model.skips_missing,
    )
    priors_and_loss: dict[str, object] = {"PRIORS": list(model.priors.values())}
    if model.loss:
        priors_and_loss["LOSS"] = [list(row.values()) for row in model.loss.values()]
    data = [
        frame.HEAD.format(version=__version__),
        interface,
        assignments(**priors_and_loss, **form.constants),
        f'_INFINITY = float("inf")\n{limits}',
    ]
    decide = frame.LEAST_RISK if model.loss else frame.LEAST_ERROR
    code = [frame.POSTERIOR, decide, *form.code, frame.RULE, frame.READING]
    return "\n\n\n".join(["\n\n".join(data), *code]) + "\n"
