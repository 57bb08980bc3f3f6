"""Each subject's answer, composed from the lectures' formulas in whichever precision is on.

What the slides lack is added here: weights, ddof, regularization, variance floors and missing
values. Densities are kept as logarithms, since a far query underflows even in 64 digits. Where an
option or underflow forces another form than the formula's, test_reference.py holds it to the
formula. Nothing here is shared with the models but arithmetic.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from .. import formulas
from ..numerics.arithmetic import (
    INFINITY,
    FloatRows,
    Floats,
    dot,
    exp,
    log,
    log_sum_exp,
    log_tau,
    real,
    sqrt,
    total,
)
from ..numerics.elimination import det
from ..numerics.matrix import Matrix, Vector, outer
from ..numerics.precision import precise
from ..numerics.special import log_gamma
from .problem import Problem
from .values import Value, as_lists, grouped, numbers, parts, rows

LogDensity = Callable[[Floats], float]
LogLikelihoods = Callable[[Problem, "Steps"], Iterable[Floats]]
Mixture = tuple[Floats, Sequence[Vector], Sequence[Matrix]]

UNDERFLOW = 1e-290  # in a smaller sum, terms that still count may have lost digits to underflow
_MOST_PRODUCTS = 200_000  # entries of outer products that the M-step's formula makes in good time
REPEATED_FROM = 4096  # a large case with so many rows has few distinct ones


def log_gaussian(x: Floats, mu: Floats, Sigma: Matrix) -> float:
    return formulas.gaussian_discriminant(x, mu, Sigma, 1.0)


def _log_diagonal(x: Floats, mu: Floats, sigma2: Floats) -> float:
    return total(
        log(p)
        if (p := formulas.gaussian_density_1d(x_j, mu_j, sigma2_j)) > UNDERFLOW
        else log_gaussian([x_j], [mu_j], Matrix([[sigma2_j]]))
        for x_j, mu_j, sigma2_j in zip(x, mu, sigma2)
    )


def _log_bernoulli(x: Floats, q: Floats) -> float:
    if not all(0 < q_j < 1 for q_j in q):
        return log(formulas.bernoulli_likelihood(x, q))
    w, w0 = formulas.bernoulli_discriminant(q, 1.0)
    return w @ x + w0


def _smoothed(counts: Floats, alpha: float) -> Floats:
    return formulas.multinomial_nb_estimate([list(map(real, counts))], alpha)


def _pooling(sizes: Floats, priors: Floats, ddof: int) -> Floats:
    return [N_i / (total(sizes) - ddof * len(sizes)) for N_i in sizes]


def log_bayes_rule(log_likelihoods: Floats, priors: Floats) -> Floats:
    """Return ln P(Cᵢ|x). Each is the likeliest class's, times a ratio that cannot underflow."""
    logs = _scaled(log_likelihoods, priors)
    best = logs.index(0)
    shift = log(formulas.bayes_rule(list(map(exp, logs)), priors)[best] / priors[best])
    return [log_p + log(P) + shift for log_p, P in zip(logs, priors)]


def normalised_logs(g: Floats) -> Floats:
    """Return the log posteriors that differ from g by a constant."""
    logs = _scaled(g, [1] * len(g))
    log_evidence = log_sum_exp(logs)
    return [log_p - log_evidence for log_p in logs]


def _scaled(log_likelihoods: Floats, priors: Floats) -> list[float]:
    """A factor that all likelihoods share cancels, so the largest is made 1."""
    top = max(log_p for log_p, P in zip(log_likelihoods, priors) if P)
    return [log_p - top if P else -INFINITY for log_p, P in zip(log_likelihoods, priors)]


def m_step(X: FloatRows, gamma: FloatRows, means: FloatRows = ()) -> Mixture:
    """Take γ times each row's weight. Only a variant has any use for the old means."""
    if len(X) * len(X[0]) ** 2 <= _MOST_PRODUCTS:
        return formulas.em_m_step(X, gamma)
    components = [Sample(X, gamma_m) for gamma_m in zip(*gamma)]
    mu, Sigma = zip(*(component.moments_by_entry() for component in components))
    return [component.N / len(X) for component in components], mu, Sigma


class Steps(NamedTuple):
    """The formulas that a known variant may swap for others."""

    log_gaussian: Callable[[Floats, Floats, Matrix], float] = log_gaussian
    log_diagonal: Callable[[Floats, Floats, Floats], float] = _log_diagonal
    log_bernoulli: Callable[[Floats, Floats], float] = _log_bernoulli
    smoothed: Callable[[Floats, float], Floats] = _smoothed
    pooling: Callable[[Floats, Floats, int], Floats] = _pooling
    variance: Callable[[float], float] = real
    bayes_rule: Callable[[Floats, Floats], Floats] = log_bayes_rule
    m_step: Callable[[FloatRows, FloatRows, FloatRows], Mixture] = m_step


def solve(problem: Problem, steps: Steps | None = None) -> Value:
    """Return the answer, with log posteriors for a classifier's probabilities and labels.

    A query with no posterior has None. The subject's model must have accepted the data.
    """
    return as_lists(problem.subject.truth(effective(problem), steps or Steps()))


def log_posteriors(log_likelihoods: LogLikelihoods, problem: Problem, steps: Steps) -> object:
    P = priors(problem)
    return [
        steps.bayes_rule(logs, P) if any(v > -INFINITY and p for v, p in zip(logs, P)) else None
        for logs in log_likelihoods(problem, steps)
    ]


def effective(problem: Problem) -> Problem:
    """Leave out rows of weight 0, and the constant columns that regularization ignores.

    A relative variance floor becomes an absolute one first. Like scikit-learn's, it has no weights.
    """
    if relative := problem.settings.relative_variance_floor:
        unweighted = folded(problem.with_options(weights=None))
        largest = max(variances(problem, full_sample(unweighted)))
        floor = problem.settings.variance_floor + relative * largest
        problem = problem.with_options(variance_floor=floor, relative_variance_floor=0)
    problem = folded(problem)
    weights = problem.settings.weights or ()
    if 0 in weights:
        problem = problem.keeping("rows", [i for i, w in enumerate(weights) if w])
    return _without_constant_columns(problem) if problem.settings.regularization else problem


def folded(problem: Problem) -> Problem:
    """Return a long table's repeated rows once each, with their number as a weight."""
    is_long = problem.large and problem.count("rows") >= REPEATED_FROM
    if not is_long or "weights" not in problem.subject.defaults or problem.settings.weights:
        return problem
    keys = zip(map(tuple, problem.X), problem.labels)
    copies = grouped(keys, range(len(problem.X))).values()
    distinct = problem.with_options(batches=None).keeping("rows", [own[-1] for own in copies])
    return distinct.with_options(weights=[float(len(own)) for own in copies])


def _without_constant_columns(problem: Problem) -> Problem:
    columns = enumerate(problem.columns_with_kinds())
    kept = [j for j, (kind, xs) in columns if kind != "gaussian" or len({*xs} - {None}) > 1]
    return problem.keeping("columns", kept)


class Sample(NamedTuple):
    X: FloatRows
    weights: Floats

    @property
    def N(self) -> float:
        return total(self.weights)

    def mean(self) -> Vector:
        weighted = [Vector(x) * w for x, w in zip(self.X, self.weights)]
        return formulas.ml_gaussian_mean(weighted) * len(self.X) / self.N

    def moments(self) -> tuple[Vector, Matrix]:
        """Return μ̂ and Σ̂. Weights enter as γ does in the M-step."""
        _, (mu,), (Sigma,) = m_step(self.X, [[w] for w in self.weights])
        return mu, Sigma

    def moments_by_entry(self) -> tuple[Vector, Matrix]:
        """Return the same sum of outer products, entry by entry."""
        mu, N = self.mean(), self.N
        A = Matrix((x - mu) * sqrt(w / N) for x, w in zip(map(Vector, self.X), self.weights))
        columns = list(A.T)
        lower = [[a @ b for b in columns[: i + 1]] for i, a in enumerate(columns)]
        return mu, Matrix([*row, *(r[i] for r in lower[i + 1 :])] for i, row in enumerate(lower))

    def by_weight(self) -> list[tuple[float, list[Floats]]]:
        """Return the rows of each weight, after their share of the total."""
        N = self.N
        return [(real(w) * len(own) / N, own) for w, own in grouped(self.weights, self.X).items()]

    def observed(self, j: int) -> tuple[Floats, Floats]:
        """Return the values in column j that are not missing, and their weights."""
        column: Sequence[float | None] = [x[j] for x in self.X]
        ws = [w for x, w in zip(column, self.weights) if x is not None]
        return [x for x in column if x is not None], ws

    def column_moments(self, j: int) -> tuple[float, float]:
        """Return μ̂ and σ̂² of the values in column j."""
        xs, ws = self.observed(j)
        if len(set(ws)) == 1:
            return formulas.gaussian_nb(xs, [0] * len(xs), 0)
        mu, Sigma = Sample([[x] for x in xs], ws).moments()
        return mu[0], Sigma[0][0]


def full_sample(problem: Problem) -> Sample:
    return Sample(problem.X, problem.settings.weights or [1.0] * len(problem.X))


def class_samples(problem: Problem) -> list[Sample]:
    """Return each class's rows, in the order of the labels."""
    labels, sample = problem.labels, full_sample(problem)
    X, weights = grouped(labels, sample.X), grouped(labels, sample.weights)
    return [Sample(X[c], weights[c]) for c in sorted(X)]


def priors(problem: Problem) -> Floats:
    given, alpha = problem.settings.priors, problem.settings.prior_smoothing
    if given is None and problem.model:
        return list(problem.model.priors.values())
    if given == "equal" or (given is None and not alpha and problem.subject.has_equal_priors):
        return formulas.separate_sampling_priors(problem.count("classes"))
    if given is None or isinstance(given, str):
        if problem.settings.weights is None and not problem.large:
            return formulas.nb_prior_estimate(problem.y, real(alpha))
        return _smoothed([sample.N for sample in class_samples(problem)], alpha)
    return list(map(real, given))


def _added_variances(problem: Problem) -> list[float]:
    """Return what regularization and the variance floor add to each column's variance."""
    floor, r = problem.settings.variance_floor, problem.settings.regularization
    if not r:
        return [floor] * len(problem.kinds)
    return [floor + r * v for v in variances(problem, full_sample(problem))]


def variances(problem: Problem, sample: Sample) -> list[float]:
    """Return each column's variance, or 0 if it does not hold real numbers."""
    kinds = enumerate(problem.kinds)
    return [sample.column_moments(j)[1] if kind == "gaussian" else 0 for j, kind in kinds]


def _widened(Sigma: Matrix, added: Floats, steps: Steps) -> Matrix:
    return Matrix(
        [*row[:j], steps.variance(row[j] + added[j]), *row[j + 1 :]] for j, row in enumerate(Sigma)
    )


def _at_queries(problem: Problem, densities: Sequence[LogDensity]) -> Iterable[Floats]:
    return ([log_p(x) for log_p in densities] for x in problem.queries)


def gaussian_classes(problem: Problem, steps: Steps) -> Iterable[Floats]:
    """Return each class's ln p(x) for each query."""
    if not problem.has_covariance:
        return _spherical(problem, steps)
    fits = _gaussians(problem, steps)
    return ([steps.log_gaussian(x, *fit) for fit in fits] for x in problem.queries)


def _gaussians(problem: Problem, steps: Steps) -> list[tuple[Vector, Matrix]]:
    """Return each class's mean and covariance, which is the same for all if they are pooled."""
    samples, ddof, added = class_samples(problem), problem.settings.ddof, _added_variances(problem)
    means, covariances = zip(*(sample.moments() for sample in samples))
    sizes = [sample.N for sample in samples]
    if not problem.subject.is_pooled:
        scaled = (Sigma * (N / (N - ddof)) for Sigma, N in zip(covariances, sizes))
        return [(mu, _widened(Sigma, added, steps)) for mu, Sigma in zip(means, scaled)]
    terms = [S * c for S, c in zip(covariances, steps.pooling(sizes, priors(problem), ddof))]
    pooled = _widened(sum(terms[1:], terms[0]), added, steps)
    return [(mu, pooled) for mu in means]


def _spherical(problem: Problem, steps: Steps) -> Iterable[Floats]:
    samples, D = class_samples(problem), len(problem.kinds)
    fits = [[sample.column_moments(j) for j in range(D)] for sample in samples]
    means = [[mu for mu, _ in fit] for fit in fits]
    traces, added = [total(sigma2 for _, sigma2 in fit) for fit in fits], _added_variances(problem)
    if not any([*traces, *added]):  # the nearest mean takes the whole posterior
        nearest = (formulas.euclidean_classifier(x, means) for x in problem.queries)
        return ([log(c == best) for c in range(len(means))] for best in nearest)
    pooling = steps.pooling([s.N for s in samples], priors(problem), problem.settings.ddof)
    sigma2 = steps.variance((dot(pooling, traces) + total(added)) / D)
    return ([steps.log_diagonal(x, mu, [sigma2] * D) for mu in means] for x in problem.queries)


def naive_bayes(problem: Problem, steps: Steps) -> Iterable[Floats]:
    """Each column is fitted from the rows that have it, and a query's missing values drop out."""
    kinds, alpha, ddof = problem.kinds, problem.settings.smoothing, problem.settings.ddof
    added = _added_variances(problem)
    values = {
        j: [0, 1] if kind == "bernoulli" else sorted(set(full_sample(problem).observed(j)[0]))
        for j, kind in enumerate(kinds)
        if kind in ("bernoulli", "categorical")
    }

    def multinomial(sample: Sample) -> LogDensity:
        totals = [dot(*sample.observed(j)) for j in range(len(kinds))]
        log_theta = list(map(log, steps.smoothed(totals, alpha)))
        return lambda x: total(n * log_theta_j for n, log_theta_j in zip(x, log_theta) if n)

    def frequencies(xs: Floats, ws: Floats, possible: Floats) -> Floats:
        if set(ws) == {1} and steps.smoothed is _smoothed and not problem.large:
            t, J = [0] * len(xs), len(possible)
            return [formulas.categorical_nb_estimate(xs, t, v, 0, J, real(alpha)) for v in possible]
        counts = grouped(xs, ws)
        return steps.smoothed([total(counts.get(value, ())) for value in possible], alpha)

    def independent(sample: Sample) -> LogDensity:
        mu, sigma2, theta = {}, {}, {}
        for j in range(len(kinds)):
            xs, ws = sample.observed(j)
            if j in values:
                theta[j] = dict(zip(values[j], frequencies(xs, ws, values[j])))
            else:
                mu[j], variance = sample.column_moments(j)
                sigma2[j] = steps.variance(variance * total(ws) / (total(ws) - ddof) + added[j])

        def log_p(x: Floats) -> float:
            reals = [j for j in mu if x[j] is not None]
            known = [j for j in theta if x[j] in theta[j]]  # a new category counts as missing
            bits = [j for j in known if kinds[j] == "bernoulli"]
            logs = [log(theta[j][x[j]]) for j in known if kinds[j] != "bernoulli"]
            if reals:
                logs.append(steps.log_diagonal(*zip(*((x[j], mu[j], sigma2[j]) for j in reals))))
            if bits:
                logs.append(steps.log_bernoulli([x[j] for j in bits], [theta[j][1] for j in bits]))
            return total(logs)

        return log_p

    density = multinomial if "count" in kinds else independent
    return _at_queries(problem, list(map(density, class_samples(problem))))


def predictive_classes(problem: Problem, steps: Steps) -> Iterable[Floats]:
    """Integrate μ and Σ out, under ``fit_predictive``'s belief. That leaves a Student-t."""
    problem = _without_constant_columns(problem)
    everything, D = full_sample(problem), len(problem.kinds)
    m, sigma2 = zip(*map(everything.column_moments, range(D)))

    def student(sample: Sample) -> LogDensity:
        (x_bar, Sigma), N, kappa = sample.moments(), sample.N, 1 / real(100)
        shift, nu = x_bar - m, N + 3
        Psi = _widened(Sigma * N + outer(shift, shift) * (kappa * N / (kappa + N)), sigma2, Steps())
        mu, scale = x_bar - shift * (kappa / (kappa + N)), (kappa + N + 1) / ((kappa + N) * nu)
        S = Psi * scale
        log_c = log_gamma((nu + D) / 2) - log_gamma(nu / 2)
        log_c -= (D * (log(nu / 2) + log_tau()) + log(det(S))) / 2
        return lambda x: (
            log_c - (nu + D) / 2 * log(1 + formulas.mahalanobis_distance(x, mu, S) ** 2 / nu)
        )

    return _at_queries(problem, list(map(student, class_samples(problem))))


def per_column(value: Floats | float, D: int) -> list[float]:
    return list(map(real, value)) if isinstance(value, Sequence) else [real(value)] * D


def widths(problem: Problem, sample: Sample) -> list[float]:
    """Return each column's bin width, or its bandwidth in one class's sample.

    The rules are Scott's and Silverman's. A box of side √12 has the variance of a unit Gaussian.
    """
    settings, D = problem.settings, len(problem.kinds)
    if settings.given_widths is not None:
        return per_column(settings.given_widths, D)
    if problem.subject.has_bins:
        sample = full_sample(problem)
        factor = 3.5 * exp(-log(sample.N) / (D + 2))
    else:
        N = sample.N * (D + 2) / 4 if settings.bandwidth == "silverman" else sample.N
        factor = exp(-log(N) / (D + 4)) * sqrt(12 if settings.kernel == "box" else 1)
    return [
        factor * sqrt(v + a) for v, a in zip(variances(problem, sample), _added_variances(problem))
    ]


def window_classes(problem: Problem, steps: Steps) -> Iterable[Floats]:
    density = _bins if problem.subject.has_bins else _kernels
    return _at_queries(problem, [density(problem, sample) for sample in class_samples(problem)])


def _kernels(problem: Problem, sample: Sample) -> LogDensity:
    """The formula has one h and no weights, so it gets rows of one weight, in units of each hⱼ."""
    h = widths(problem, sample)
    window = formulas.cube_window if problem.has_windows else formulas.gaussian_kernel
    groups, log_V, zero = sample.by_weight(), total(map(log, h)), [0.0] * len(h)

    def log_p(x: Floats) -> float:
        point = list(map(real, x))
        around = [
            (share, [Vector([(b - a) / h_j for a, b, h_j in zip(point, x_k, h)]) for x_k in own])
            for share, own in groups
        ]
        p = total(share * formulas.kernel_density(zero, us, 1.0, window) for share, us in around)
        if p > UNDERFLOW or problem.has_windows:
            return log(p) - log_V
        logs = [log(share / len(us)) - u @ u / 2 for share, us in around for u in us]
        return log_sum_exp(logs) - len(h) * log_tau() / 2 - log_V

    return log_p


def _bins(problem: Problem, sample: Sample) -> LogDensity:
    """The formula has one column, so it gets the rows that share x's bin in all the others."""
    h, *others = widths(problem, sample)
    x0, *origins = per_column(problem.settings.origin, len(problem.kinds))

    def slab(x: Floats) -> tuple[float, ...]:
        return tuple((v - x0_j) // h_j for v, x0_j, h_j in zip(x[1:], origins, others))

    slabs = [
        (share, len(own), grouped(map(slab, own), [x_k[0] for x_k in own]))
        for share, own in sample.by_weight()
    ]

    def log_p(x: Floats) -> float:
        key = slab(x)
        groups = [(share * len(own[key]) / n, own[key]) for share, n, own in slabs if key in own]
        p = total(share * formulas.histogram_density(x[0], xs, h, x0) for share, xs in groups)
        return log(p) - total(map(log, others))

    return log_p


def rough_distances(problem: Problem, x: Floats) -> list[float]:
    """Return the distance from x to each row in floats, in units in which no power overflows."""
    p, zero = float(problem.settings.p), [0.0] * len(x)

    @cache
    def distance(*row: float) -> float:
        gaps = [a - b for a, b in zip(x, row)]
        unit = max(map(abs, gaps)) or 1
        return unit * formulas.minkowski_distance([gap / unit for gap in gaps], zero, p)

    with precise(False):
        return [math.dist(x, row) if p == 2 else distance(*row) for row in problem.X]


def neighbors(problem: Problem, steps: Steps) -> list[list[int]]:
    """Return, for each query, the numbers from 0 of its k nearest rows, nearest first."""
    k, p, X = int(problem.settings.k), float(problem.settings.p), problem.X

    def nearest(x: Floats) -> list[int]:
        order = sorted(range(len(X)), key=rough_distances(problem, x).__getitem__)
        # Rounding can only exchange rows that are as good as tied.
        with precise(not problem.large):
            distances = {i: formulas.minkowski_distance(x, X[i], p) for i in order[: k + 2]}
        return sorted(distances, key=distances.__getitem__)[:k]

    return list(map(nearest, problem.queries))


def votes(problem: Problem, steps: Steps) -> Iterable[Floats]:
    """Return each ln(kᵢ/Nᵢ), up to a shared term. The formula has only the Euclidean distance."""
    y, k = problem.y, int(problem.settings.k)
    sizes = [N_c for _, N_c in sorted(Counter(y).items())]
    shares: Iterable[Floats]
    if problem.settings.p == 2 and len(y) < REPEATED_FROM:
        X = Matrix(problem.X)
        shares = (formulas.knn_posterior(x, X, y, k) for x in problem.queries)
    else:
        counts = (Counter(y[i] for i in nearest) for nearest in neighbors(problem, steps))
        shares = ([real(own[c]) / k for c in range(len(sizes))] for own in counts)
    return ([log(P / N_c) for P, N_c in zip(own, sizes)] for own in shares)


def gaussian(problem: Problem, steps: Steps) -> Floats:
    """Return ln p(x) for each query, under the Gaussian that is fitted to X."""
    return [log_p for (log_p,) in gaussian_classes(problem, steps)]


def kernel_density(problem: Problem, steps: Steps) -> Floats:
    """Return ln p(x) for each query, under the kernel estimate from X."""
    return [log_p for (log_p,) in window_classes(problem, steps)]


def mean(problem: Problem, steps: Steps) -> Vector:
    """Return each column's mean."""
    return full_sample(problem).mean()


def covariance(problem: Problem, steps: Steps) -> Matrix:
    """Return the D × D covariance matrix."""
    return _gaussians(problem, steps)[0][1]


def minkowski(problem: Problem, steps: Steps) -> float:
    """Return the distance between two points."""
    a, b = map(numbers, problem.inputs.values())
    return formulas.minkowski_distance(a, b, float(problem.settings.p))


def em_step(problem: Problem, steps: Steps) -> Mixture:
    """Return the next proportions, means and covariances of a Gaussian mixture."""
    X, weights = full_sample(problem)
    pi, means = numbers(problem.inputs["proportions"]), rows(problem.inputs["means"])
    old = list(zip(means, (Matrix(rows(S)) for S in parts(problem.inputs["covariances"]))))
    logs = (_scaled([steps.log_gaussian(x, *part) for part in old], pi) for x in X)
    gamma = [formulas.em_e_step(map(exp, row), pi) * w for row, w in zip(logs, weights)]
    shares, mu, Sigma = _floored(problem, steps, steps.m_step(X, gamma, means))
    return _smoothed(shares, 0), mu, Sigma


def given_m_step(problem: Problem, steps: Steps) -> Mixture:
    return _floored(problem, steps, steps.m_step(problem.X, rows(problem.inputs["gamma"]), ()))


def _floored(problem: Problem, steps: Steps, mixture: Mixture) -> Mixture:
    (pi, mu, covariances), added = mixture, _added_variances(problem)
    return pi, mu, [_widened(Sigma, added, steps) for Sigma in covariances]
