"""How an exported module compares its classes, and with which parameters."""

from __future__ import annotations

from collections.abc import Sequence

from .. import inputs
from ..decision.reading import RowReader
from ..densities.base import Density
from ..densities.bernoulli import Bernoulli
from ..densities.categorical import Categorical
from ..densities.common import all_gaussian, all_of, with_one_covariance
from ..densities.independent import Independent
from ..densities.multinomial import Multinomial
from ..densities.neighbor import NeighborLikelihood
from ..errors import BayesRefError
from ..numerics.arithmetic import SUM_TOLERANCE, FloatRows, log_product
from ..numerics.precision import precise
from .families import exported_density, factor_rows, own_function
from .literals import Named

Values = dict[str, object]  # by the names that they have in the template


def likelihood_values(densities: Sequence[Density], reader: RowReader) -> Values:
    """Return the ``Comparison`` that suits the classes' densities, and its parameters."""
    if shares := all_of(NeighborLikelihood, densities):
        return _votes(shares)
    is_sparse = reader.sparse is not None
    if is_sparse and (counts := all_of(Multinomial, densities)):
        return _sparse([p.probabilities for p in counts], [])
    if naive := all_of(Independent, densities):
        coins = [all_of(Bernoulli, p.features) for p in naive]
        if is_sparse and all(coins):
            ones = [[coin.p for coin in own] for own in coins]
            return _sparse(ones, [[coin.q for coin in own] for own in coins])
        columns = list(map(_column, zip(*(p.features for p in naive))))
        if all(columns):
            return {"Comparison": Named("NaiveBayes"), "COLUMNS": columns}
    if not reader.skips_missing and (gaussians := with_one_covariance(densities)):
        return {
            "Comparison": Named("SharedCovariance"),
            "MEANS": [gaussian.mean for gaussian in gaussians],
            "FACTOR": factor_rows(gaussians[0]),
        }
    categories = _categories(naive)
    dense_reader = "read_known" if categories else "read_row"
    return {
        "Comparison": Named("OwnDensities"),
        "read_for_densities": Named("read_filled" if is_sparse else dense_reader),
        "CATEGORIES": categories,
        "SUM_TOLERANCE": SUM_TOLERANCE,
        "DENSITIES": list(map(exported_density, densities)),
    }


def _votes(shares: Sequence[NeighborLikelihood]) -> Values:
    first, rows = shares[0], shares[0].search.rows
    if first.search.metric:
        raise own_function("metric")
    owners = sorted((row, i) for i, share in enumerate(shares) for row in share.members)
    has_one_search = all(
        (p.search, p.k, p.ties) == (first.search, first.k, first.ties) for p in shares
    )
    if not has_one_search or [row for row, _ in owners] != list(range(len(rows))):
        raise BayesRefError("cannot export classes that are not those of one k-NN; use fit_knn")
    return {
        "Comparison": Named("Votes"),
        "K": first.k,
        "P": first.search.p,
        "ALL_TIES": first.ties == "all",
        "SIZES": [len(share.members) for share in shares],
        "OWNERS": [i for _, i in owners],
        "ROWS": rows,
    }


def _sparse(ones: FloatRows, zeros: FloatRows) -> Values:
    """Return the values for θ by class and column, or for bits with their P(1) and P(0).

    Words with equal counts share a probability. Each is stored once, as floats fill a board's heap.
    """
    by_class: FloatRows = zeros or [()] * len(ones)
    with precise():  # against the first class, so that a large sum does not round the differences
        logs = [log_product(q or 1 for q in own) for own in by_class]
    places: dict[float, int] = {}
    return {
        "Comparison": Named("Sparse"),
        "ONES": [[places.setdefault(p, len(places)) for p in own] for own in ones],
        "ZEROS": [[places.setdefault(q or 1.0, len(places)) for q in own] for own in zeros],
        "PROBABILITIES": list(places),
        "NEVER_ZERO": [[j for j, q in enumerate(own) if not q] for own in by_class],
        "LOG_ALL_ZEROS": [float(value - logs[0]) for value in logs],
    }


def _column(parts: Sequence[Density]) -> tuple[str, object] | None:
    """Return a column's family and its parameters in every class, if ``NaiveBayes`` knows it."""
    if normals := all_gaussian(parts):
        mu, sigma = zip(*((p.mean[0], p.scales[0]) for p in normals))
        return "normal", {"mu": mu, "sigma": sigma}
    if coins := all_of(Bernoulli, parts):
        return "table", {0: [coin.q for coin in coins], 1: [coin.p for coin in coins]}
    if tables := [part.probabilities for part in all_of(Categorical, parts)]:
        seen = dict.fromkeys(value for table in tables for value, p in table.items() if p)
        return "table", {v: [table.get(v, 0.0) for table in tables] for v in seen}
    return None


def _categories(naive: Sequence[Independent]) -> dict[int, set[inputs.Label]]:
    """Return for each column that holds categories in every class those that some class has."""
    each = [p.categories for p in naive]
    columns = [j for j in each[0] if all(j in own for own in each)] if each else []
    return {j: {value for own in each for value in own[j]} for j in columns}
