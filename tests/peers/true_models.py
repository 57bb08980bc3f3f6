"""Each classifier in mpmath, from the formulas and the documented conventions."""

from functools import partial

from mpmath import fdot, fsum, mpf

from tests.peers import truth
from tests.peers.truth import combination, diagonal, ln, mean


class Data:
    """Rows of positive weight, and what ``regularization`` adds to each column's variance."""

    def __init__(self, X, y, weights, regularization):
        kept = [(x, c, mpf(w)) for x, c, w in zip(X, y, weights or [1] * len(X)) if w]
        self.rows, self.y, self.ws = map(list, zip(*kept))
        self.classes = [
            ([x for x, c, _ in kept if c == label], [w for _, c, w in kept if c == label])
            for label in sorted(set(self.y))
        ]
        self.N, self.M, self.D = fsum(self.ws), len(self.classes), len(X[0])
        self.added = [
            regularization * truth.moments(*truth.present(self.rows, self.ws, j))[1]
            if regularization and any(isinstance(x[j], mpf) for x in X)
            else 0
            for j in range(self.D)
        ]


def priors_and_densities(
    name, X, y, *, weights=None, regularization=0, priors=None, prior_smoothing=0, **options
):
    data = Data(X, y, weights, regularization)
    if priors is None and name == "min-distance" and not prior_smoothing:
        priors = [mpf(1) / data.M] * data.M
    counts = [fsum(ws) for _, ws in data.classes]
    return priors or truth.smoothed(counts, prior_smoothing), MODELS[name](data, **options)


def log_posteriors(name, X, y, queries, **options):
    priors, densities = priors_and_densities(name, X, y, **options)
    return [truth.log_posteriors(priors, densities, x) for x in queries]


def qda(data, ddof=0):
    return [truth.fit_gaussian(rows, ws, data.added, ddof) for rows, ws in data.classes]


def pooled_covariance(data, ddof=0):
    parts = [(1 / (data.N - ddof * data.M), truth.scatter(*own)) for own in data.classes]
    return combination(*parts, (1, diagonal(data.added)))


def lda(data, ddof=0):
    S = pooled_covariance(data, ddof)
    return [truth.gaussian(mean(*own), S) for own in data.classes]


def spherical(data, ddof=0):
    squares = fsum(fsum(ws) * fsum(truth.variances(rows, ws)) for rows, ws in data.classes)
    variance = (squares / (data.N - ddof * data.M) + fsum(data.added)) / data.D
    return [truth.spherical(mean(*own), variance) for own in data.classes]


def min_distance(data, metric="euclidean", ddof=0):
    return {"euclidean": spherical, "mahalanobis": lda}[metric](data, ddof)


def naive_bayes(data, kind=None, smoothing=1, ddof=0):
    def part(j, rows, ws):
        xs, ws = truth.present(rows, ws, j)
        if kind == "gaussian" or (kind is None and isinstance(xs[0], mpf)):
            mu, variance = truth.moments(xs, ws, ddof)
            return truth.normal(mu, variance + data.added[j])
        values = [0, 1] if kind == "bernoulli" else list({x[j] for x in data.rows} - {None})
        counts = [fdot([x == value for x in xs], ws) for value in values]
        thetas = dict(zip(values, truth.smoothed(counts, smoothing)))
        return lambda value: ln(thetas.get(value, 1))  # a value that no class has seen drops out

    return [truth.independent([part(j, *own) for j in range(data.D)]) for own in data.classes]


def multinomial_nb(data, smoothing=1):
    counts = [[fdot(*truth.present(*own, j)) for j in range(data.D)] for own in data.classes]
    return [truth.multinomial(truth.smoothed(own, smoothing)) for own in counts]


def predictive(data):
    m, Psi = mean(data.rows, data.ws), diagonal(truth.variances(data.rows, data.ws))
    return [truth.predictive(*own, m, Psi, mpf(1) / 100, data.D + 2) for own in data.classes]


def parzen(data, bandwidth="scott", kernel="gaussian"):
    def density(rows, ws):
        hs = bandwidth if isinstance(bandwidth, list) else [bandwidth] * data.D
        if isinstance(bandwidth, str):
            spreads = [v + more for v, more in zip(truth.variances(rows, ws), data.added)]
            hs = truth.rule_widths(bandwidth, ws, spreads)
        if kernel == "box":
            return truth.window(rows, ws, hs, truth.in_box)
        return truth.parzen(rows, ws, hs)

    return [density(*own) for own in data.classes]


def histogram(data, width=None):
    spreads = [v + more for v, more in zip(truth.variances(data.rows, data.ws), data.added)]
    hs = width or truth.rule_widths("histogram", data.ws, spreads)
    return [truth.window(*own, hs, truth.same_bin) for own in data.classes]


def knn(data, k=5, p=2):
    votes = {}

    def share(label, x):
        if tuple(x) not in votes:
            distances = [truth.minkowski(x, row, p) for row in data.rows]
            radius = sorted(distances)[k - 1]
            votes[tuple(x)] = [c for c, d in zip(data.y, distances) if d <= radius]
        return ln(mpf(votes[tuple(x)].count(label)) / data.y.count(label))

    return [partial(share, label) for label in sorted(set(data.y))]


def mixtures(data, starts, covariance, max_iterations):
    """Run EM from components on the numbered rows, each with the spread of its whole class."""
    fit = partial(truth.FITS[covariance], added=data.added)

    def density(rows, ws, start):
        whole, mu = fit(rows, ws), mean(rows, ws)
        shifts = [truth.minus(rows[k], mu) for k in start]
        parts = [lambda x, shift=shift: whole(truth.minus(x, shift)) for shift in shifts]
        weights = [mpf(1) / len(parts)] * len(parts)
        for _ in range(max_iterations):
            weights, parts = truth.em_step(rows, ws, weights, parts, fit)
        return truth.mixture(weights, parts)

    return [density(*own, start) for own, start in zip(data.classes, starts)]


MODELS = {
    "qda": qda,
    "lda": lda,
    "spherical": spherical,
    "min-distance": min_distance,
    "gaussian-nb": partial(naive_bayes, kind="gaussian"),
    "bernoulli-nb": partial(naive_bayes, kind="bernoulli"),
    "categorical-nb": partial(naive_bayes, kind="categorical"),
    "multinomial-nb": multinomial_nb,
    "naive-bayes": naive_bayes,
    "predictive": predictive,
    "parzen": parzen,
    "knn": knn,
    "histogram": histogram,
    "mixtures": mixtures,
}
