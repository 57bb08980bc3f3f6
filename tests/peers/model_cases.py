"""Every classifier on every table that suits it. Run this module to print the worst errors."""

import math
import statistics
from functools import partial
from random import Random

import bayes_ref as br
from bayes_ref.fits.names import MODELS
from tests.peers import promises, true_models
from tests.peers.tables import (
    ORDINARY,
    TABLES,
    WIDE,
    Table,
    blobs,
    mapped,
    units,
    weights_for,
    with_holes,
)

# Squares of these overflow or underflow, so only the models that store no variance take them.
BEYOND_SQUARES = {"units 1e200 and 1e-200": units(ORDINARY, 1e200, 1e-200, 1e-200)}
MORE_COLUMNS_THAN_ROWS = {"200 columns": WIDE, "200 columns in small units": units(WIDE, 1e-6)}
WILD_ROW = ORDINARY._replace(X=[[1e9, -1e9, 3.0], *ORDINARY.X[1:]])
# The documented limit of a full covariance in floats: 1e-15 × the row's distance in spreads.
LIMITS = {("qda", "one wild row"): 1e-15 * 1e9, ("lda", "one wild row"): 1e-15 * 1e9}


def cases():
    """Yield (model, description, table, options)."""
    for name, title, table, options in [*_continuous(), *_windows(), *_discrete()]:
        shown = [
            v if isinstance(v, str) else k if isinstance(v, list) else f"{k}={v:.3g}"
            for k, v in options.items()
            if k != "prior_smoothing"
        ]
        yield name, ", ".join([title, *shown]), table, options


def _stakes(table):
    M = len(set(table.y))
    return {
        "weighted": {"weights": weights_for(table.X), "prior_smoothing": 0.3},
        "priors": {"priors": [1e-30, 0.25, 0.75, 0.0][:M]},
    }


def _continuous():
    for title, table in {**TABLES, **BEYOND_SQUARES, **MORE_COLUMNS_THAN_ROWS}.items():
        weighted, priors = _stakes(table).values()
        wide, beyond = title in MORE_COLUMNS_THAN_ROWS, title in BEYOND_SQUARES
        names = ["qda", "lda"] * (not wide) + ["spherical", "gaussian-nb"] * (not beyond)
        for name in names:
            yield name, title, table, {}
            yield name, title, table, {**weighted, "ddof": 1}
            if len(table.X[0]) < 20:
                yield name, title, table, {**priors, "regularization": 1e-3}
        if not wide:
            yield "min-distance", title, table, {"metric": "mahalanobis"}
            yield "predictive", title, table, {}
            yield "predictive", title, table, weighted
        if not beyond:
            yield "min-distance", title, table, {}
        if title in TABLES and title != "one column":
            yield "gaussian-nb", f"{title}, holes", with_holes(table), {}
            mixed = mapped(table, lambda x, middle=table.X[0][1]: [*x, "ab"[x[1] > middle]])
            options = {**weighted, "smoothing": 0.3, "regularization": 1e-3}
            yield "naive-bayes", f"{title}, holes", with_holes(mixed), options
        if title in TABLES and len(table.X[0]) < 20:
            for covariance in ("full", "diagonal", "spherical"):
                yield "mixtures", title, table, {"covariance": covariance}
    firsts = [ORDINARY.y.index(label) for label in range(4)]
    lopsided = [w * (1 if k in firsts else 1e-16) for k, w in enumerate(weights_for(ORDINARY.X))]
    for name in ("qda", "lda", "spherical", "gaussian-nb"):
        for unit in (1e-200, 1e200):
            yield name, f"weights near {unit}", ORDINARY, {"weights": weights_for(ORDINARY.X, unit)}
        yield name, "one heavy row in each class", ORDINARY, {"weights": lopsided}
        rare = {"priors": [1.0, 1e-300, 3e-300, 2e-300]}
        yield name, "only rare classes nearby", TABLES["far first class"], rare
    yield "predictive", "weights near 1e12", ORDINARY, {"weights": weights_for(ORDINARY.X, 1e12)}
    yield (
        "gaussian-nb",
        "8 columns in tiny units, holes",
        with_holes(units(blobs(8, (30, 36), 11), 1e-140)),
        {},
    )
    for name in ("qda", "lda", "spherical", "gaussian-nb", "predictive", "parzen"):
        yield name, "one wild row", WILD_ROW, {}
    yield "predictive", "30 columns, 9 rows", blobs(30, (2, 4, 3)), {}
    yield "mixtures", "10 columns", blobs(10, (50, 60)), {"covariance": "full"}
    options = {"weights": weights_for(ORDINARY.X), "regularization": 0.01}
    for covariance in ("full", "diagonal", "spherical"):
        yield "mixtures", "ordinary", ORDINARY, {"covariance": covariance, **options}


def _windows():
    for title, table in {**TABLES, **BEYOND_SQUARES, **MORE_COLUMNS_THAN_ROWS}.items():
        weighted, priors = _stakes(table).values()
        own = [x for x, label in zip(table.X, table.y) if label == 1]
        spreads = [statistics.pstdev(column) for column in zip(*own)]
        yield "parzen", title, table, {}
        yield "parzen", title, table, {"bandwidth": "silverman", "regularization": 0.1, **weighted}
        yield "parzen", title, table, {"bandwidth": spreads, **priors}
        yield "parzen", title, table, {"bandwidth": max(spreads) / 30}
        on_rows = table._replace(queries=table.X[:4])  # so that no window is empty
        wide = [4.1 * spread for spread in spreads]
        yield "parzen", title, on_rows, {"bandwidth": wide, "kernel": "box", **weighted}
        yield "histogram", title, on_rows, {"width": wide, **weighted}
        yield "histogram", title, on_rows, {}
        if title == "far queries":  # farther out, one ulp of the query changes no order either
            table = table._replace(queries=table.queries[:3])
        yield "knn", title, table, {"k": 7}
        yield "knn", title, table, {"k": 15, "p": 1, **priors}
        yield "knn", title, table, {"p": math.inf if "units" in title else 3}


def _discrete():
    for D, title in [(4, "ordinary"), (300, "300 columns")]:
        table = blobs(D, (9, 14, 11))
        weighted, priors = _stakes(table).values()
        words = mapped(table, lambda x: ["abcd"[min(3, int(abs(v) * 1.5))] for v in x])
        tables = {
            "bernoulli-nb": mapped(table, lambda x: [int(v > 0.3) for v in x]),
            "categorical-nb": words._replace(queries=[["new", *x[1:]] for x in words.queries]),
            "multinomial-nb": mapped(table, lambda x: [int(v * v) for v in x]),
        }
        for name, own in tables.items():
            yield name, title, own, {}
            yield name, f"{title}, holes", with_holes(own), {"smoothing": 0.3, **weighted}
            yield name, title, own, {"smoothing": 1e-20, **priors}
            if D == 4:
                yield name, title, own, {"smoothing": 0}
                yield name, "weights near 1e18", own, {"weights": weights_for(own.X, 1e18)}
    rng = Random(4)
    for size in (1e3, 1e9):
        rows = [[size * j + rng.gauss(0, size**0.5) for j in (1, 2, 5, 3)] for _ in range(10)]
        table = Table(rows[:6], [0, 1, 2, 0, 1, 1], rows[6:])
        yield "multinomial-nb", f"counts near {size:g}", table, {}


def measure(name, table, options):
    """Return the errors of the model's log posteriors."""
    fit, true = MODELS[name].fit, partial(true_models.log_posteriors, name)
    if name == "mixtures":
        fit = partial(_fixed_steps, 2)
        true = partial(true, starts=_starts(table, options), max_iterations=2)
    return promises.measure(
        lambda X, y, queries, **given: fit(X, y, **given).predict_log_proba(queries),
        true,
        *table,
        **options,
    )


def _fixed_steps(steps, X, y, **options):
    return br.fit_mixtures(X, y, restarts=1, max_iterations=steps, tolerance=0, **options)


def _starts(table, options):
    """Return which of each class's rows the seed puts components on."""
    model = _fixed_steps(0, table.X, table.y, **options)
    data = true_models.Data(table.X, table.y, options.get("weights"), 0)
    return [
        [
            rows.index(list(getattr(p, "mean", None) or [q.mean for q in p.parts]))
            for p in mixture.components
        ]
        for (rows, _), mixture in zip(data.classes, model.densities.values())
    ]


def _print_table():
    groups = {name: {} for name in MODELS}
    for name, title, table, options in cases():
        group = groups.setdefault(f"{name}, {title}" if (name, title) in LIMITS else name, {})
        group[title] = measure(name, table, options)
    floats = "Floats, ordinary data | Floats, of the allowance"
    print(f"| Model | Cases | {floats} | `precise()`, ulps | Carried |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, found in groups.items():
        ordinary = [e.floats for title, e in found.items() if title.startswith("ordinary")]
        _, share, ulps, carried = promises.worst(found.values())
        floats = f"{max(ordinary):.0e}" if ordinary else ""
        print(f"| {name} | {len(found)} | {floats} | {share:.2g} | {ulps:.2f} | {carried:.0e} |")


if __name__ == "__main__":
    _print_table()
