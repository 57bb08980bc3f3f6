"""The part of an exported module that differs by model: its parameters, and how it uses them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..decision.classifier import BayesClassifier
from ..densities.base import Density
from ..densities.bernoulli import Bernoulli
from ..densities.categorical import Categorical
from ..densities.common import all_gaussian, all_of
from ..densities.ellipsoid import Ellipsoid
from ..densities.independent import Independent
from ..densities.multinomial import Multinomial
from ..densities.user import UserDensity
from ..errors import BayesRefError
from ..numerics.arithmetic import FloatRows, log_product, real
from ..numerics.precision import precise

_SUPPORTED = (
    "export takes Gaussian classes (qda, lda, spherical, min-distance) and naive Bayes with "
    "Gaussian, Bernoulli, categorical or multinomial columns; vendor the library for any other"
)


class Form(NamedTuple):
    """What each used column takes, the parameters by name, and the template's class for them."""

    kinds: list[str]
    constants: Mapping[str, object]
    comparison: str


def form_of(model: BayesClassifier) -> Form:
    """Return the form that suits the model's densities."""
    densities = model.class_densities
    if counts := all_of(Multinomial, densities):
        thetas = [p.probabilities for p in counts]
        if not model.ignored:
            return _sparse(thetas, [])
        return _naive_bayes([("count", "multinomial", {"theta": theta}) for theta in zip(*thetas)])
    if naive := all_of(Independent, densities):
        coins = [all_of(Bernoulli, p.features) for p in naive]
        if all(coins) and not model.ignored and not any(p.absent_is_missing for p in naive):
            ones = [[coin.p for coin in own] for own in coins]
            return _sparse(ones, [[coin.q for coin in own] for own in coins])
        return _naive_bayes(list(map(_column, zip(*(p.features for p in naive)))))
    if gaussians := all_gaussian(densities):
        return _gaussian(gaussians)
    raise _unsupported(densities)


def _gaussian(classes: Sequence[Ellipsoid]) -> Form:
    first, means = classes[0], [c.mean for c in classes]
    kinds = ["number"] * len(first.mean)
    if all(map(first.shares_covariance, classes)):
        return Form(kinds, {"MEANS": means, "FACTOR": _factor(first)}, "_SharedCovariance")
    with precise():  # against the first class, so that the units cancel
        ratios = [[real(a) / b for a, b in zip(c.scales, first.scales)] for c in classes]
    constants = {
        "MEANS": means,
        "FACTORS": list(map(_factor, classes)),
        "HALF_LOG_DETS": list(map(log_product, ratios)),
    }
    return Form(kinds, constants, "_OwnCovariances")


def _naive_bayes(columns: Sequence[tuple[str, str, object]]) -> Form:
    kinds, tables = [column[0] for column in columns], [column[1:] for column in columns]
    return Form(kinds, {"COLUMNS": tables}, "_NaiveBayes")


def _sparse(ones: FloatRows, zeros: FloatRows) -> Form:
    """Return the form for θ by class and column, or for bits with their P(1) and P(0).

    Words with equal counts share a probability. Each is stored once, as floats fill a board's heap.
    """
    by_class: FloatRows = zeros or [()] * len(ones)
    with precise():  # against the first class, so that a large sum does not round the differences
        logs = [log_product(q or 1 for q in own) for own in by_class]
    places: dict[float, int] = {}
    constants = {
        "ONES": [[places.setdefault(p, len(places)) for p in own] for own in ones],
        "ZEROS": [[places.setdefault(q or 1.0, len(places)) for q in own] for own in zeros],
        "PROBABILITIES": list(places),
        "NEVER_ZERO": [[j for j, q in enumerate(own) if not q] for own in by_class],
        "LOG_ALL_ZEROS": [float(value - logs[0]) for value in logs],
    }
    return Form(["0 or 1" if zeros else "count"] * len(ones[0]), constants, "_Sparse")


def _column(parts: Sequence[Density]) -> tuple[str, str, object]:
    """Return what a column takes, its family, and its parameters in every class."""
    if normals := all_gaussian(parts):
        mu, sigma = zip(*((p.mean[0], p.scales[0]) for p in normals))
        return "number", "normal", {"mu": mu, "sigma": sigma}
    if coins := all_of(Bernoulli, parts):
        return "0 or 1", "table", {0: [coin.q for coin in coins], 1: [coin.p for coin in coins]}
    if tables := [part.probabilities for part in all_of(Categorical, parts)]:
        seen = [value for table in tables for value, p in table.items() if p]
        return "category", "table", {v: [table.get(v, 0.0) for table in tables] for v in seen}
    raise _unsupported(parts)


def _factor(gaussian: Ellipsoid) -> FloatRows:
    if gaussian.full:
        return [row[: j + 1] if any(row[:j]) else (row[j],) for j, row in enumerate(gaussian.full)]
    return [(sigma,) for sigma in gaussian.scales]


def _unsupported(densities: Sequence[Density]) -> BayesRefError:
    given = (p.density if isinstance(p, UserDensity) else p for p in densities)
    names = sorted(
        {type(p).__name__.replace("NeighborLikelihood", "nearest-neighbour") for p in given}
    )
    return BayesRefError(f"cannot export a model of {' and '.join(names)} densities: {_SUPPORTED}")
