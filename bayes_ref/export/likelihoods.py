"""The part of an exported module that differs by model: its parameters, and ln pᵢ(x) from them.

Each form leaves out the terms that ``decision.likelihoods`` leaves out, for the same reasons.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..decision.classifier import BayesClassifier
from ..decision.ellipsoid import Ellipsoid, all_ellipsoids
from ..decision.likelihoods import OwnCovariances
from ..densities.base import all_of
from ..densities.bernoulli import Bernoulli
from ..densities.categorical import Categorical
from ..densities.independent import Independent
from ..densities.multinomial import Multinomial
from ..errors import BayesRefError
from ..numerics.arithmetic import FloatRows

_SOLVE = '''\
def _solve(L, b):
    """Return the z with Lz = b. A row of L ends on the diagonal, or is the diagonal alone."""
    z = []
    for row, b_j in zip(L, b):
        z.append((b_j - _total([a * z_k for a, z_k in zip(row[:-1], z)])) / row[-1])
    return z'''

_OWN_COVARIANCES = '''\
def _log_likelihoods(x):
    """Gaussians, each with its own covariance L L'."""
    logs = []
    for mean, L, half_log_det in zip(MEANS, FACTORS, HALF_LOG_DETS):
        z = _solve(L, [v - mu for v, mu in zip(x, mean)])
        square = _total([z_j * z_j for z_j in z])
        logs.append(-square / 2 - half_log_det if math.isfinite(square) else -_INFINITY)
    return logs'''

_SHARED_COVARIANCE = '''\
def {name}(x):
    """Gaussians with one covariance L L', each against the class nearest x."""
    live = [i for i, prior in enumerate(PRIORS) if prior]
    nearest = live[0]
    for i in live[1:]:
        if _log_ratio(i, nearest, x) > 0:
            nearest = i
    return [0.0 if i == nearest else _log_ratio(i, nearest, x) for i in range(len(MEANS))]


_PLANES = {{}}


def _log_ratio(i, j, x):
    """Return w'(x - x0), where L L' w is the means' difference and x0 is their midpoint."""
    if (i, j) not in _PLANES:
        w = _solve(FACTOR, [a - b for a, b in zip(MEANS[i], MEANS[j])])
        for k in range(len(w) - 1, -1, -1):
            w[k] /= FACTOR[k][-1]
            for m, a in enumerate(FACTOR[k][:-1]):
                w[m] -= a * w[k]
        _PLANES[i, j] = w
    terms = zip(_PLANES[i, j], x, MEANS[i], MEANS[j])
    return _total([w_k * (v - (a / 2 + b / 2)) for w_k, v, a, b in terms])'''

_NAIVE_BAYES = '''\
def {name}(x):
    """Naive Bayes: the sum over the columns, each against that of the likeliest class."""
    columns = [_shares(family, table, v) for (family, table), v in zip(COLUMNS, x)]
    sums = [_total(own) for own in zip(*columns)]
    best = max((i for i, prior in enumerate(PRIORS) if prior), key=lambda i: sums[i])
    if sums[best] == -_INFINITY:
        return sums
    return [_total([shares[i] - shares[best] for shares in columns]) for i in range(len(sums))]


def _shares(family, table, v):
    """Return each class's ln p(v). A missing value or an unseen category tells nothing."""
    if family == "normal" and v is not None:  # a mean and a standard deviation for each class
        scores = [((v - mu) / sigma, sigma) for mu, sigma in table]
        return [-z * z / 2 - math.log(sigma) for z, sigma in scores]
    if family == "multinomial" and v:
        return [v * _log(p) for p in table]
    if family == "table" and v in table:
        return [_log(p) for p in table[v]]
    return [0.0] * len(CLASSES)'''

_EITHER = """\
def _log_likelihoods(x):
    return _by_column(x) if None in x else _by_hyperplane(x)"""

_SUPPORTED = (
    "export takes Gaussian classes (qda, lda, spherical, min-distance) and naive Bayes with "
    "Gaussian, Bernoulli, categorical or multinomial columns; vendor the library for any other"
)


class Form(NamedTuple):
    """What each used column takes, the parameters by name, and code for ``_log_likelihoods``."""

    kinds: list[str]
    constants: dict[str, object]
    code: list[str]


def form_of(model: BayesClassifier) -> Form:
    """Return the form that suits the model's densities."""
    densities = list(model.densities.values())
    gaussians = all_ellipsoids(densities)
    shared = bool(gaussians) and all(map(gaussians[0].shares_covariance, gaussians))
    if counts := all_of(Multinomial, densities):
        thetas = zip(*(p.probabilities for p in counts))
        return _naive_bayes([("count", "multinomial", theta) for theta in thetas])
    if naive := all_of(Independent, densities):
        columns = [_column(parts) for parts in zip(*(p.parts for p in naive))]
        if not shared:
            return _naive_bayes(columns)
        partial, whole = _naive_bayes(columns, "_by_column"), _shared(gaussians, "_by_hyperplane")
        constants = {**partial.constants, **whole.constants}
        return Form(whole.kinds, constants, [_EITHER, *partial.code, *whole.code])
    if not gaussians:
        raise _unsupported(densities)
    return _shared(gaussians) if shared else _own(gaussians)


def _own(classes: Sequence[Ellipsoid]) -> Form:
    constants: dict[str, object] = {
        "MEANS": [c.mean for c in classes],
        "FACTORS": list(map(_factor, classes)),
        "HALF_LOG_DETS": OwnCovariances(classes).half_log_dets,
    }
    return Form(["number"] * len(classes[0].mean), constants, [_OWN_COVARIANCES, _SOLVE])


def _shared(classes: Sequence[Ellipsoid], name: str = "_log_likelihoods") -> Form:
    means, code = [c.mean for c in classes], [_SHARED_COVARIANCE.format(name=name), _SOLVE]
    return Form(["number"] * len(means[0]), {"MEANS": means, "FACTOR": _factor(classes[0])}, code)


def _naive_bayes(
    columns: Sequence[tuple[str, str, object]], name: str = "_log_likelihoods"
) -> Form:
    kinds, tables = [column[0] for column in columns], [column[1:] for column in columns]
    return Form(kinds, {"COLUMNS": tables}, [_NAIVE_BAYES.format(name=name)])


def _column(parts: Sequence[object]) -> tuple[str, str, object]:
    """Return what a column takes, its family, and its parameters in every class."""
    if normals := all_ellipsoids(parts):
        return "number", "normal", [(p.mean[0], p.scales[0]) for p in normals]
    if coins := all_of(Bernoulli, parts):
        return "0 or 1", "table", {0: [coin.q for coin in coins], 1: [coin.p for coin in coins]}
    if tables := [part.probabilities for part in all_of(Categorical, parts)]:
        seen = [value for table in tables for value, p in table.items() if p]
        return "category", "table", {v: [table.get(v, 0.0) for table in tables] for v in seen}
    raise _unsupported(parts)


def _factor(gaussian: Ellipsoid) -> FloatRows:
    if gaussian.full:
        return [row[: j + 1] for j, row in enumerate(gaussian.full)]
    return [(sigma,) for sigma in gaussian.scales]


def _unsupported(densities: Sequence[object]) -> BayesRefError:
    names = sorted(
        {type(p).__name__.replace("NeighborLikelihood", "nearest-neighbour") for p in densities}
    )
    return BayesRefError(f"cannot export a model of {' and '.join(names)} densities: {_SUPPORTED}")
