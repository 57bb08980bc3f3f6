"""From a model to the values of its file.

The keys are the format's, and are spelled out so that renaming an attribute cannot change them.
Types are compared exactly: a subclass may compute anything, and a file holds no code.
"""

from __future__ import annotations

from collections.abc import Mapping

from ..decision.classifier import BayesClassifier
from ..densities.bernoulli import Bernoulli
from ..densities.binomial import Binomial
from ..densities.categorical import Categorical
from ..densities.exponential import Exponential
from ..densities.frozen import Frozen
from ..densities.gaussian import Gaussian
from ..densities.histogram import Histogram
from ..densities.independent import Independent
from ..densities.kernel import KernelDensity
from ..densities.mixture import Mixture
from ..densities.multinomial import Multinomial
from ..densities.neighbor import NeighborDensity, NeighborLikelihood
from ..densities.neighbor_search import NeighborSearch
from ..densities.normal import Normal
from ..densities.spherical import SphericalGaussian
from ..densities.student import StudentT
from ..densities.uniform import Uniform
from ..errors import BayesRefError, PrecisionError, error_context
from ..estimation.conjugate import Beta, Dirichlet
from ..inputs.checks import Label
from ..numerics.arithmetic import INFINITY, FloatRows
from .values import tagged

Object = dict[str, object]


def encoded(model: object) -> Object:
    """Return a file's "model", and the "searches" to which its nearest-neighbour parts refer."""
    if isinstance(model, Frozen) and model.built_precisely:  # and so were its parts
        raise PrecisionError(
            "cannot save a model built inside `with precise():`, as a file holds only floats; "
            "build it outside, and load it inside if you need more digits there"
        )
    searches: list[NeighborSearch] = []
    if type(model) is BayesClassifier:
        described = _classifier(model, searches)
    else:
        described = _density(model, searches)
    return {"model": described, "searches": list(map(_search, searches))}


def _classifier(model: BayesClassifier, searches: list[NeighborSearch]) -> Object:
    classes = []
    for label, prior in model.priors.items():
        with error_context(label=label):
            density = _density(model.densities[label], searches)
        classes.append({"label": tagged(label), "prior": prior, "density": density})
    loss = None
    if model.loss:
        added = list(map(tagged, model.decisions[len(model.classes) :]))
        matrix = [list(row.values()) for row in model.loss.values()]
        loss = {"added_decisions": added, "matrix": matrix}
    return {
        "type": "classifier",
        "feature_names": model.feature_names and list(map(tagged, model.feature_names)),
        "ignored_columns": model.ignored,
        "loss": loss,
        "classes": classes,
    }


def _density(p: object, searches: list[NeighborSearch]) -> Object:
    if type(p) is Normal:
        return {"type": "normal", "mean": p.mean, "variance": p.variance}
    if type(p) is Gaussian:
        return {"type": "gaussian", "mean": p.mean, "factor": _triangle(p.factor)}
    if type(p) is SphericalGaussian:
        return {"type": "spherical-gaussian", "mean": p.mean, "variance": p.variance}
    if type(p) is StudentT:
        return {"type": "student-t", "mean": p.mean, "factor": _triangle(p.factor), "dof": p.dof}
    if type(p) is Uniform:
        return {"type": "uniform", "low": p.low, "high": p.high}
    if type(p) is Exponential:
        return {"type": "exponential", "mean": p.mean}
    if type(p) is Bernoulli:
        return {"type": "bernoulli", "p": p.p, "q": p.q}
    if type(p) is Binomial:
        return {"type": "binomial", "trials": tagged(p.trials), "p": p.p, "q": p.q}
    if type(p) is Categorical:
        return {"type": "categorical", **_by_category(p.probabilities, "probabilities")}
    if type(p) is Multinomial:
        return {"type": "multinomial", "probabilities": p.probabilities}
    if type(p) is Beta:
        return {"type": "beta", "a": p.a, "b": p.b}
    if type(p) is Dirichlet:
        return {"type": "dirichlet", **_by_category(p.alphas, "alphas")}
    if type(p) is Independent:
        return {"type": "independent", "parts": [_density(part, searches) for part in p.parts]}
    if type(p) is Mixture:
        components = [_density(component, searches) for component in p.components]
        return {"type": "mixture", "weights": p.weights, "components": components}
    if type(p) is Histogram:
        bins = [{"index": list(map(tagged, m)), "count": n} for m, n in p.counts.items()]
        return {"type": "histogram", "width": p.width, "origin": p.origin, "bins": bins}
    if type(p) is KernelDensity:
        if callable(p.kernel):
            raise BayesRefError(_is_code("your own kernel"))
        return {
            "type": "kernel-density",
            "kernel": p.kernel,
            "bandwidth": p.bandwidth,
            "rows": p.rows,
            "weights": None if set(p.weights) == {1} else p.weights,
        }
    if type(p) is NeighborDensity:
        return {"type": "neighbor-density", "search": _number_of(p.search, searches), "k": p.k}
    if type(p) is NeighborLikelihood:
        search = _number_of(p.search, searches)
        return {"type": "neighbor-share", "search": search, "k": p.k, "members": sorted(p.members)}
    if hasattr(p, "log_pdf") or isinstance(p, BayesClassifier):
        raise BayesRefError(_is_code(f"a {type(p).__name__}, which is not a built-in family"))
    raise BayesRefError(f"cannot save a {type(p).__name__}; give a density or a classifier")


def _number_of(search: NeighborSearch, searches: list[NeighborSearch]) -> int:
    """Return the search's place in the file, which holds its rows once for all classes."""
    if type(search) is not NeighborSearch or search.metric is not None:
        raise BayesRefError(_is_code("your own metric or search"))
    if search.built_precisely:
        raise PrecisionError(
            "cannot save a search built inside `with precise():`; build it outside"
        )
    if search not in searches:
        searches.append(search)
    return searches.index(search)


def _search(search: NeighborSearch) -> Object:
    return {"p": "infinity" if search.p == INFINITY else search.p, "rows": search.rows}


def _triangle(L: FloatRows) -> FloatRows:
    return [row[: i + 1] for i, row in enumerate(L)]


def _by_category(table: Mapping[Label, float], key: str) -> Object:
    return {"categories": list(map(tagged, table)), key: list(table.values())}


def _is_code(what: str) -> str:
    return f"cannot save {what}: a model file holds no code; use a built-in one, or pickle"
