"""The bugs that speed brings. Each is planted with any tile size, which the oracle is not told."""

import functools
from typing import NamedTuple

import numpy as np

from tests.oracle.library import SUBJECTS
from tests.peers.oracle import careful
from tests.peers.oracle.fast import Fast

OUTPUTS = {
    "proba": np.exp,
    "log_proba": lambda logs: logs,
    "scores": lambda logs: logs + np.arange(len(logs))[:, None] % 3 - 1,
    "label": lambda logs: logs.argmax(axis=1),
}
TILES = (512, 48, 8, 100, 256, 4, 65, 128, 20, 511, 16, 130, 384, 7, 64, 32, 206)


class Bug(NamedTuple):
    """``make(tile)`` returns the candidate, which must fail ``family``.

    If ``axis`` is given, the least size that fails along it must be found to be the tile's plus 1.
    """

    subject: str
    family: str
    make: object
    settings: dict
    axis: str = ""
    largest_tile: int = 512


BUGS = {}


def returning(output, function):
    @functools.wraps(function)
    def mine(*arguments, **options):
        result = function(*arguments, **options)
        return OUTPUTS[output](np.asarray(result)) if output else result

    return mine


def plant(name, subject, family, make, axis="", largest_tile=512, **settings):
    if SUBJECTS[subject].is_classifier:
        settings = {"output": "log_proba", **settings}
    details = (value for value in settings.values() if value != "log_proba")
    title = ", ".join([f"{subject}: {name}", *map(str, details)])
    T = np.dtype(settings.get("dtype", "float64")).type

    def candidate(tile):
        return returning(settings.get("output"), make(T, tile))

    BUGS[title] = Bug(subject, family, candidate, settings, axis, largest_tile)


def fast(bug, subject, family, *details, **settings):
    def make(T, tile):
        return getattr(Fast(T, tile, bug), subject.replace("-", "_"))

    plant(bug, subject, family, make, *details, **settings)


# What a loop over n entries really reads, once n is more than one tile.
LOOPS = {
    "the tail is dropped": lambda i, n, tile: i[: n - n % tile],
    "a tile's offset is forgotten": lambda i, n, tile: i % tile,
    "the tail is misplaced": lambda i, n, tile: np.where(i < n - n % tile, i, i - tile + n % tile),
    "a full last tile is dropped": lambda i, n, tile: i if n % tile else i[:-tile],
    "an index has 16 bits": lambda i, n, tile: i % 2**16,
}


def loop(how, axis, subject, largest_tile=512, exact=True, family=None, **settings):
    """Plant a bad loop over one axis in the careful implementation."""
    function = getattr(careful, subject.replace("-", "_"))

    def make(T, tile):
        def read(n):
            return LOOPS[how](np.arange(n), n, tile) if n > tile else np.arange(n)

        def mine(*arguments):
            given = dict(zip(SUBJECTS[subject].arguments, map(np.asarray, arguments)))
            if axis in ("queries", "classes"):
                return written(np.asarray(function(T, *given.values())), read, axis)
            for name, value in given.items():
                if axis == "rows" and name in ("X", "y", "gamma"):
                    given[name] = value[read(len(value))]
                elif axis == "columns" and name in ("X", "queries", "a", "b", "x", "mu"):
                    given[name] = value[..., read(value.shape[-1])]
                elif axis == "columns" and name == "Sigma":
                    given[name] = value[np.ix_(*[read(len(value))] * 2)]
            return function(T, *given.values())

        return mine

    name = f"{how} in the {axis}"
    plant(
        name,
        subject,
        family or f"many-{axis}",
        make,
        axis if exact else "",
        largest_tile,
        **settings,
    )


def written(result, read, axis):
    if axis == "queries":
        found = np.zeros_like(result)
        found[: len(read(len(result)))] = result[read(len(result))]
        return found
    G = np.full_like(result, -np.inf)
    G[:, : len(read(G.shape[1]))] = result[:, read(G.shape[1])]
    return G - careful.logsumexp(G, axis=1, keepdims=True)


def stateful(name, subject, family, wrap):
    """``wrap(function, memory, *arguments)`` stands in for the careful implementation."""

    def make(T, tile):
        function, memory = functools.partial(getattr(careful, subject.replace("-", "_")), T), {}
        return lambda *arguments: wrap(function, memory, *arguments)

    plant(name, subject, family, make)


def fit_cached_by_shape(function, memory, X, y, Q):
    return function(*memory.setdefault(np.shape(X), (X, y)), Q)


def labels_cached_by_rows(function, memory, X, y, Q):
    return function(X, memory.setdefault(str(X), y), Q)


def sums_not_reset(function, memory, X):
    rows = memory.get(np.shape(X), []) + X
    memory[np.shape(X)] = X
    return function(rows)


def labelled(name, subject, **options):
    function = getattr(careful, subject.replace("-", "_"))

    def make(T, tile):
        return lambda X, y, Q: function(T, X, y, Q, **{k: f(y) for k, f in options.items()})

    plant(name, subject, "close-call", make, output="label")


def with_loss(name, change):
    def mine(X, y, Q, loss):
        return (np.exp(careful.qda(np.float64, X, y, Q)) @ change(np.array(loss))).argmin(axis=1)

    BUGS[f"qda: {name}"] = Bug("qda", "loss", lambda tile: mine, {"output": "label"})


DROPPED, OFFSET, MISPLACED, FULL, WRAPPED = LOOPS

# Tails and offsets
loop(DROPPED, "rows", "mean")
loop(DROPPED, "rows", "gaussian-nb", exact=False)
loop(DROPPED, "rows", "gaussian-nb", exact=False, dtype="float32")
loop(DROPPED, "rows", "neighbors")
loop(DROPPED, "rows", "knn", exact=False)
loop(OFFSET, "rows", "kde")
loop(OFFSET, "rows", "em-m-step", exact=False)
loop(MISPLACED, "rows", "bernoulli-nb", exact=False)
loop(DROPPED, "columns", "minkowski")
loop(DROPPED, "columns", "gaussian-nb")
loop(DROPPED, "columns", "gaussian-nb", family="many-features", dtype="float32", exact=False)
loop(DROPPED, "columns", "gaussian-nb", exact=False, output="label")
loop(DROPPED, "columns", "bernoulli-nb", exact=False, output="label")
loop(DROPPED, "columns", "neighbors", exact=False, dtype="float32")
loop(DROPPED, "columns", "gaussian-discriminant", 128)
loop(OFFSET, "columns", "multinomial-nb")
loop(MISPLACED, "columns", "categorical-nb", exact=False)
loop(DROPPED, "queries", "gaussian-nb")
loop(DROPPED, "queries", "gaussian-nb", output="label")
loop(OFFSET, "queries", "knn", exact=False)
loop(MISPLACED, "queries", "kde", exact=False)
loop(DROPPED, "classes", "gaussian-nb")
loop(DROPPED, "classes", "multinomial-nb", exact=False, output="label")
loop(OFFSET, "classes", "gaussian-nb", exact=False, output="label")
loop(OFFSET, "classes", "bernoulli-nb")
fast("tiles are not mirrored", "covariance", "many-columns", "columns")
fast("tiles are not mirrored", "lda", "many-columns", "columns", 128)

# Round sizes, and sizes beyond 16 bits
for axis, subject in ("rows", "mean"), ("rows", "qda"), ("rows", "kde"), ("queries", "knn"):
    loop(FULL, axis, subject, 2048, family="round-sizes", exact=False)
    loop(WRAPPED, axis, subject, family="huge", exact=False)
loop(FULL, "rows", "neighbors", family="round-sizes", exact=False)
loop(FULL, "rows", "mean", family="round-sizes", exact=False, dtype="float32")
loop(FULL, "columns", "lda", 32, family="round-sizes", exact=False)
loop(FULL, "classes", "gaussian-nb", 16, family="round-sizes", exact=False)

# Merging
fast("the means' difference is left out of the merge", "gaussian-nb", "batches")
fast("batches' means are averaged alike", "mean", "batches")
fast("priors from the last batch", "gaussian-nb", "batches")
fast("raw moments are merged", "gaussian-nb", "large-offset")
fast("the running sum is not rescaled", "kde", "many-rows")
fast("the running sum is not rescaled", "gaussian-nb", "many-classes")

# Another algorithm above some size
fast("a matrix product for many queries", "neighbors", "large-offset", dtype="float32")
fast("a matrix product for many rows", "knn", "large-offset")
fast("a matrix product for many columns", "kde", "large-offset", "columns")
fast("expanded squares above a size", "gaussian-nb", "large-offset", "queries")
fast("one pass above a size", "covariance", "large-offset", "rows")

# Types that are too narrow
fast("counts in 8 bits", "bernoulli-nb", "many-rows")
fast("counts in 16 bits", "bernoulli-nb", "huge")
fast("counts in 16 bits", "multinomial-nb", "large-counts")
fast("counts in 32 bits", "multinomial-nb", "large-counts")
fast("counts are integers", "multinomial-nb", "fractional-counts")
fast("categories in 8 bits", "categorical-nb", "large-counts")
fast("class sizes in 8 bits", "gaussian-nb", "many-rows")
fast("labels in 8 bits", "gaussian-nb", "many-classes")
fast("sums in float16", "mean", "many-rows", dtype="float32")
fast("row numbers in 8 bits", "neighbors", "many-rows")
fast("row numbers in 16 bits", "neighbors", "huge")
fast("a heap of bfloat16", "neighbors", "many-rows", dtype="float32")
fast("a heap of fixed size", "neighbors", "many-rows")
fast("votes in 8 bits", "knn", "many-rows")

# Missing values, state, and the other queries
fast("missing values are zero in fitting", "gaussian-nb", "missing")
fast("missing values are zero in queries", "gaussian-nb", "missing")
fast("sorted labels are taken to rise", "gaussian-nb", "row-order")
fast("one maximum for the whole batch", "gaussian-nb", "far-query")
fast("queries are centred on their batch", "gaussian-nb", "many-queries", "queries")
stateful("the fit is cached by its shape", "gaussian-nb", "repeats", fit_cached_by_shape)
stateful("the labels are cached with the rows", "gaussian-nb", "repeats", labels_cached_by_rows)
stateful("sums are not reset", "mean", "repeats", sums_not_reset)

# Labels alone
for model in "bernoulli-nb", "categorical-nb", "multinomial-nb":
    labelled("almost no smoothing", model, smoothing=lambda y: 1e-3)
    labelled("half the smoothing", model, smoothing=lambda y: 0.5)
    labelled("equal priors", model, priors=lambda y: [1] * len(set(y)))
with_loss("the loss is transposed", np.transpose)
with_loss("the loss's diagonal is ignored", lambda loss: loss - np.diag(np.diag(loss)))
