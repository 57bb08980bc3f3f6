"""The part of an exported module that differs by model: its parameters, and ln pᵢ(x)/pⱼ(x).

The module has only floats, so it cannot run again in more digits as the library does. Instead each
form compares two classes term by term, so that whatever they share cancels exactly. Its
``_comparison(x)`` returns the classes whose density is not zero, and ``log_ratio(i, j)``.
"""

from __future__ import annotations

from collections.abc import Sequence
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

_SOLVE = '''\
def _solve(L, b):
    """Return the z with Lz = b. A row of L ends on the diagonal, or is the diagonal alone."""
    z = []
    for row, b_j in zip(L, b):
        z.append((b_j - _total([a * z_k for a, z_k in zip(row[:-1], z)])) / row[-1])
    return z'''

_OWN_COVARIANCES = '''\
def _comparison(x):
    """Gaussians, each with its own covariance L L'."""
    x = _read(x)
    z = [_solve(L, [v - mu for v, mu in zip(x, mean)]) for mean, L in zip(MEANS, FACTORS)]

    def log_ratio(i, j):
        gaps = []  # z[j] - z[i], which needs no x where the factors agree
        for k, row in enumerate(FACTORS[i]):
            if row == FACTORS[j][k]:
                earlier = _total([a * gap for a, gap in zip(row[:-1], gaps)])
                gaps.append((MEANS[i][k] - MEANS[j][k] - earlier) / row[-1])
            else:
                gaps.append(z[j][k] - z[i][k])
        terms = [gap * (a / 2 + b / 2) for gap, a, b in zip(gaps, z[i], z[j])]
        return _total(terms + [HALF_LOG_DETS[j], -HALF_LOG_DETS[i]])

    return range(len(CLASSES)), log_ratio'''

_SHARED_COVARIANCE = '''\
_PLANES = {}


def _comparison(x):
    """Gaussians with one covariance L L': w'(x - x0), where x0 is the midpoint of the means."""
    x = _read(x)

    def log_ratio(i, j):
        if (i, j) not in _PLANES:  # solve L L' w = the means' difference
            w = _solve(FACTOR, [a - b for a, b in zip(MEANS[i], MEANS[j])])
            for k in range(len(w) - 1, -1, -1):
                w[k] /= FACTOR[k][-1]
                for m, a in enumerate(FACTOR[k][:-1]):
                    w[m] -= a * w[k]
            _PLANES[i, j] = w
        terms = zip(_PLANES[i, j], x, MEANS[i], MEANS[j])
        return _total([w_k * (v - (a / 2 + b / 2)) for w_k, v, a, b in terms])

    return range(len(CLASSES)), log_ratio'''

_NAIVE_BAYES = '''\
def _comparison(x):
    """Naive Bayes: a sum over the columns. A missing value or an unseen category tells nothing."""
    normals, powers = [], []
    for (family, table), v in zip(COLUMNS, _read(x)):
        if family == "normal" and v is not None:  # a mean and a standard deviation for each class
            normals.append((v, table))
        elif family == "multinomial" and v:
            powers.append((v, table))
        elif family == "table" and v in table:
            powers.append((1, table[v]))

    def log_ratio(i, j):
        terms = [n * _log_quotient(p[i], p[j]) for n, p in powers]
        for v, table in normals:
            (mu_i, sigma_i), (mu_j, sigma_j) = table[i], table[j]
            z_i, z_j = (v - mu_i) / sigma_i, (v - mu_j) / sigma_j
            gap = (mu_i - mu_j) / sigma_i if sigma_i == sigma_j else z_j - z_i
            terms += [gap * (z_i / 2 + z_j / 2), _log_quotient(sigma_j, sigma_i)]
        return _total(terms)

    return [i for i in range(len(CLASSES)) if all(p[i] for _, p in powers)], log_ratio'''

_SPARSE = '''\
def _comparison(x):
    """Counts or bits, in time that follows the entries present. An absent key is zero."""
    if hasattr(x, "tolist") or hasattr(x, "tocsr") or not hasattr(x, "keys"):
        entries = {j: v for j, v in enumerate(_read(x)) if v != 0}
    else:
        known = [(POSITIONS[str(key)], x[key]) for key in x if str(key) in POSITIONS]
        if len(known) < len(x) and not FEATURE_NAMES:
            raise ValueError("the columns have no names, so x's keys must number them from 0")
        counts = [(j, _cell(j, v, "count")) for j, v in known]
        entries = {j: v and (1 if ZEROS else v) for j, v in counts if v != 0}
    # Each bit that is 1 or missing takes its factor out of the probability of all zeros.
    powers = [(v, ONES[j]) for j, v in entries.items() if v]
    powers += [(-1, ZEROS[j]) for j in entries if ZEROS]

    def log_ratio(i, j):
        terms = [n * _log_quotient(p[i], p[j]) for n, p in powers]
        return _total(terms + [LOG_ALL_ZEROS[i], -LOG_ALL_ZEROS[j]])

    def is_possible(i):
        return all(p[i] for _, p in powers) and all(j in entries for j in NEVER_ZERO[i])

    return filter(is_possible, range(len(CLASSES))), log_ratio'''

_LOG_QUOTIENT = """\
def _log_quotient(a, b):
    return math.log(a / b) if 1e-30 < a / b < 1e30 else math.log(a) - math.log(b)"""

_SUPPORTED = (
    "export takes Gaussian classes (qda, lda, spherical, min-distance) and naive Bayes with "
    "Gaussian, Bernoulli, categorical or multinomial columns; vendor the library for any other"
)


class Form(NamedTuple):
    """What each used column takes, the parameters by name, and code for ``_comparison``."""

    kinds: list[str]
    constants: dict[str, object]
    code: list[str]


def form_of(model: BayesClassifier) -> Form:
    """Return the form that suits the model's densities."""
    densities = model.class_densities
    gaussians = all_gaussian(densities)
    shared = bool(gaussians) and all(map(gaussians[0].shares_covariance, gaussians))
    if counts := all_of(Multinomial, densities):
        thetas = list(zip(*(p.probabilities for p in counts)))
        if not model.ignored:
            return _sparse(model, thetas, [])
        return _naive_bayes([("count", "multinomial", theta) for theta in thetas])
    if naive := all_of(Independent, densities):
        columns = list(zip(*(p.features for p in naive)))
        coins = [all_of(Bernoulli, parts) for parts in columns]
        if all(coins) and not model.ignored and not any(p.absent_is_missing for p in naive):
            return _sparse(
                model, [[c.p for c in own] for own in coins], [[c.q for c in own] for own in coins]
            )
        return _naive_bayes(list(map(_column, columns)))
    if not gaussians:
        raise _unsupported(densities)
    return _shared(gaussians) if shared else _own(gaussians)


def _own(classes: Sequence[Ellipsoid]) -> Form:
    with precise():  # against the first class, so that the units cancel
        ratios = [[real(a) / b for a, b in zip(c.scales, classes[0].scales)] for c in classes]
    constants: dict[str, object] = {
        "MEANS": [c.mean for c in classes],
        "FACTORS": list(map(_factor, classes)),
        "HALF_LOG_DETS": list(map(log_product, ratios)),
    }
    return Form(["number"] * len(classes[0].mean), constants, [_OWN_COVARIANCES, _SOLVE])


def _shared(classes: Sequence[Ellipsoid]) -> Form:
    means, code = [c.mean for c in classes], [_SHARED_COVARIANCE, _SOLVE]
    return Form(["number"] * len(means[0]), {"MEANS": means, "FACTOR": _factor(classes[0])}, code)


def _naive_bayes(columns: Sequence[tuple[str, str, object]]) -> Form:
    kinds, tables = [column[0] for column in columns], [column[1:] for column in columns]
    return Form(kinds, {"COLUMNS": tables}, [_NAIVE_BAYES, _LOG_QUOTIENT])


def _sparse(model: BayesClassifier, ones: FloatRows, zeros: FloatRows) -> Form:
    """Return the form for θ by column and class, or for bits with their P(1) and P(0)."""
    by_class: FloatRows = list(zip(*zeros)) or [()] * len(ones[0])
    with precise():  # against the first class, so that a large sum does not round the differences
        logs = [log_product(q or 1 for q in own) for own in by_class]
    constants: dict[str, object] = {
        "POSITIONS": {str(c): j for j, c in enumerate(model.feature_names or range(len(ones)))},
        "ONES": ones,
        "ZEROS": [[q or 1.0 for q in column] for column in zeros],
        "NEVER_ZERO": [[j for j, q in enumerate(own) if not q] for own in by_class],
        "LOG_ALL_ZEROS": [float(value - logs[0]) for value in logs],
    }
    return Form(["0 or 1" if zeros else "count"] * len(ones), constants, [_SPARSE, _LOG_QUOTIENT])


def _column(parts: Sequence[Density]) -> tuple[str, str, object]:
    """Return what a column takes, its family, and its parameters in every class."""
    if normals := all_gaussian(parts):
        return "number", "normal", [(p.mean[0], p.scales[0]) for p in normals]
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
