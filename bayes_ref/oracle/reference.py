"""Each subject's answer, composed from the lectures' formulas in whichever precision is on.

What the slides lack is added here: weights, ddof, regularization, variance floors and missing
values. Densities are kept as logarithms, since a far query underflows even in 64 digits.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from .. import formulas
from ..formulas.sections import FORMULAS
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
from ..numerics.matrix import Matrix, Vector, det, outer
from ..numerics.metrics import minkowski_distances
from ..numerics.precision import is_precise, precise
from ..numerics.special import log_gamma
from . import models
from .problem import Problem
from .subjects import NAIVE, POOLED
from .values import Value, as_lists, numbers, parts, rows

Cells = Sequence["float | None"]
LogDensity = Callable[[Floats], float]
Mixture = tuple[Floats, Sequence[Vector], Sequence[Matrix]]

UNDERFLOW = 1e-290
_WIDE = 12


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
    """Return ln P(Cᵢ|x). A factor that all likelihoods share cancels, so the largest is made 1."""
    top = max(log_p for log_p, P in zip(log_likelihoods, priors) if P)
    logs = [log_p - top if P else -INFINITY for log_p, P in zip(log_likelihoods, priors)]
    log_evidence = log(formulas.evidence(list(map(exp, logs)), priors))
    return [log_p + log(P) - log_evidence for log_p, P in zip(logs, priors)]


def m_step(X: FloatRows, gamma: FloatRows, means: FloatRows | None = None) -> Mixture:
    """Take γ times each row's weight. Only a variant has any use for the old means."""
    components = [Sample(X, gamma_m) for gamma_m in zip(*gamma)]
    mu, Sigma = zip(*(component.moments() for component in components))
    return _smoothed([component.N for component in components], 0), mu, Sigma


class Steps(NamedTuple):
    """The formulas that a known variant may swap for others."""

    log_gaussian: Callable[[Floats, Floats, Matrix], float] = log_gaussian
    log_diagonal: Callable[[Floats, Floats, Floats], float] = _log_diagonal
    log_bernoulli: Callable[[Floats, Floats], float] = _log_bernoulli
    smoothed: Callable[[Floats, float], Floats] = _smoothed
    pooling: Callable[[Floats, Floats, int], Floats] = _pooling
    variance: Callable[[float], float] = real
    bayes_rule: Callable[[Floats, Floats], Floats] = log_bayes_rule
    m_step: Callable[[FloatRows, FloatRows, FloatRows | None], Mixture] = m_step


def solve(problem: Problem, steps: Steps | None = None) -> Value:
    """Return the answer, with logarithms for probabilities and log posteriors for decisions.

    A query with no posterior has None. The models must have accepted the data.
    """
    problem, steps = effective(problem), steps or Steps()
    if not problem.subject.is_classifier:
        return as_lists(_SOLVERS[problem.subject.name](problem, steps))
    P = priors(problem)
    return [
        list(steps.bayes_rule(logs, P))
        if any(v > -INFINITY and p for v, p in zip(logs, P))
        else None
        for logs in _log_likelihoods(problem, steps)
    ]


def effective(problem: Problem) -> Problem:
    """Leave out rows of weight 0, and the constant columns that regularization ignores.

    A relative variance floor becomes an absolute one first. Like scikit-learn's, it has no weights.
    """
    if relative := problem.settings.relative_variance_floor:
        largest = max(_real_variances(problem, Sample(problem.X, [1.0] * len(problem.X))))
        floor = problem.settings.variance_floor + relative * largest
        problem = problem.with_options(variance_floor=floor, relative_variance_floor=0)
    if problem.settings.weights is not None and 0 in problem.settings.weights:
        problem = problem.keeping("rows", [i for i, w in enumerate(weights(problem)) if w])
    if problem.settings.regularization or problem.subject.name == "predictive":
        columns = enumerate(zip(problem.kinds, zip(*problem.cells("X"))))
        kept = [j for j, (kind, xs) in columns if kind != "gaussian" or len({*xs} - {None}) > 1]
        problem = problem.keeping("columns", kept)
    return problem


def weights(problem: Problem) -> Floats:
    return problem.settings.weights or [1.0] * len(problem.X)


def members(problem: Problem) -> list[list[int]]:
    """Return each class's row numbers. Rows without labels are one class."""
    if "y" not in problem.inputs:
        return [list(range(len(problem.X)))]
    found: dict[int, list[int]] = {c: [] for c in sorted(set(problem.y))}
    for i, c in enumerate(problem.y):
        found[c].append(i)
    return list(found.values())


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
        if len(self.X[0]) > _WIDE:  # the same sum of outer products, entry by entry
            mu = self.mean()
            A = Matrix(
                (x - mu) * sqrt(w / self.N) for x, w in zip(map(Vector, self.X), self.weights)
            )
            columns = list(A.T)
            lower = [[a @ b for b in columns[: i + 1]] for i, a in enumerate(columns)]
            return mu, Matrix(
                [*row, *(later[i] for later in lower[i + 1 :])] for i, row in enumerate(lower)
            )
        _, (mu,), (Sigma,) = formulas.em_m_step(self.X, [[w] for w in self.weights])
        return mu, Sigma

    def observed(self, j: int) -> tuple[Floats, Floats]:
        """Return the values in column j that are not missing, and their weights."""
        column: Cells = [x[j] for x in self.X]
        ws = [w for x, w in zip(column, self.weights) if x is not None]
        return [x for x in column if x is not None], ws

    def column_moments(self, j: int) -> tuple[float, float]:
        """Return μ̂ and σ̂² of the values in column j."""
        xs, ws = self.observed(j)
        if len(set(ws)) == 1:
            return formulas.gaussian_nb(xs, [0] * len(xs), 0)
        mu, Sigma = Sample([[x] for x in xs], ws).moments()
        return mu[0], Sigma[0][0]

    def variances(self) -> list[float]:
        return [self.column_moments(j)[1] for j in range(len(self.X[0]))]


def whole_sample(problem: Problem) -> Sample:
    return Sample(problem.X, weights(problem))


def class_samples(problem: Problem) -> list[Sample]:
    X, ws = whole_sample(problem)
    return [Sample([X[i] for i in own], [ws[i] for i in own]) for own in members(problem)]


def priors(problem: Problem) -> Floats:
    given, alpha = problem.settings.priors, problem.settings.prior_smoothing
    if given is None and problem.model:
        return list(problem.model.priors.values())
    if given == "equal" or (given is None and not alpha and problem.subject.name == "min-distance"):
        return formulas.separate_sampling_priors(problem.count("classes"))
    if given is None or isinstance(given, str):
        return _smoothed([sample.N for sample in class_samples(problem)], alpha)
    return list(map(real, given))


def _added_variances(problem: Problem) -> list[float]:
    """Return what regularization and the variance floor add to each column's variance."""
    floor, r = problem.settings.variance_floor, problem.settings.regularization
    if not r:
        return [floor] * len(problem.kinds)
    return [floor + r * v for v in _real_variances(problem, whole_sample(problem))]


def _real_variances(problem: Problem, sample: Sample) -> list[float]:
    kinds = enumerate(problem.kinds)
    return [sample.column_moments(j)[1] if kind == "gaussian" else 0 for j, kind in kinds]


def _widened(Sigma: Matrix, added: Floats, steps: Steps) -> Matrix:
    return Matrix(
        [*row[:j], steps.variance(row[j] + added[j]), *row[j + 1 :]] for j, row in enumerate(Sigma)
    )


def _log_likelihoods(problem: Problem, steps: Steps) -> Iterable[Floats]:
    """Return each class's ln p(x) for each query, up to a term that the classes share."""
    name = problem.subject.name
    if model := problem.model:
        log_P = [log(P or 1) for P in model.priors.values()]
        answers = (models.log_posteriors(model, x) or () for x in problem.queries)
        return ([v - log_P_i for v, log_P_i in zip(row, log_P)] for row in answers)
    if name == "knn":
        y, sizes = problem.y, list(map(len, members(problem)))
        votes = ([y[i] for i in nearest] for nearest in _neighbors(problem, steps))
        return ([log(real(v.count(c)) / N_c) for c, N_c in enumerate(sizes)] for v in votes)
    if name in NAIVE:
        densities = _naive(problem, steps)
    elif name in ("parzen", "histogram"):
        densities = [_windows(problem, sample) for sample in class_samples(problem)]
    elif name == "predictive":
        densities = _predictive(problem)
    elif problem.subject.has_covariance(problem.options):
        densities = [_bound(steps.log_gaussian, *fit) for fit in _gaussians(problem, steps)]
    else:
        return _spherical(problem, steps)
    return ([log_p(x) for log_p in densities] for x in problem.queries)


def _bound(f: Callable[[Floats, Floats, Matrix], float], mu: Floats, Sigma: Matrix) -> LogDensity:
    return lambda x: f(x, mu, Sigma)


def _gaussians(problem: Problem, steps: Steps) -> list[tuple[Vector, Matrix]]:
    """Return each class's mean and covariance, which is the same for all if they are pooled."""
    samples, ddof, added = class_samples(problem), problem.settings.ddof, _added_variances(problem)
    means, covariances = zip(*(sample.moments() for sample in samples))
    sizes = [sample.N for sample in samples]
    if problem.subject.name not in POOLED:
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


def _naive(problem: Problem, steps: Steps) -> list[LogDensity]:
    """Each column is fitted from the rows that have it, and a query's missing values drop out."""
    kinds, alpha, ddof = problem.kinds, problem.settings.smoothing, problem.settings.ddof
    added = _added_variances(problem)
    values = {
        j: [0, 1] if kind == "bernoulli" else sorted(set(whole_sample(problem).observed(j)[0]))
        for j, kind in enumerate(kinds)
        if kind in ("bernoulli", "categorical")
    }

    def multinomial(sample: Sample) -> LogDensity:
        totals = [dot(*sample.observed(j)) for j in range(len(kinds))]
        log_theta = list(map(log, steps.smoothed(totals, alpha)))
        return lambda x: total(n * log_theta_j for n, log_theta_j in zip(x, log_theta) if n)

    def independent(sample: Sample) -> LogDensity:
        mu, sigma2, theta = {}, {}, {}
        for j in range(len(kinds)):
            xs, ws = sample.observed(j)
            if j in values:
                counts: dict[float, list[float]] = {value: [] for value in values[j]}
                for x_j, w in zip(xs, ws):
                    counts[x_j].append(w)
                theta[j] = dict(zip(counts, steps.smoothed([*map(total, counts.values())], alpha)))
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

    return list(map(multinomial if "count" in kinds else independent, class_samples(problem)))


def _predictive(problem: Problem) -> list[LogDensity]:
    """Integrate μ and Σ out, under ``fit_predictive``'s belief. That leaves a Student-t."""
    everything, D = whole_sample(problem), len(problem.kinds)
    m, variances = zip(*map(everything.column_moments, range(D)))

    def student(sample: Sample) -> LogDensity:
        (x_bar, Sigma), N, kappa = sample.moments(), sample.N, 1 / real(100)
        shift, nu = x_bar - m, N + 3
        Psi = _widened(
            Sigma * N + outer(shift, shift) * (kappa * N / (kappa + N)), variances, Steps()
        )
        mu, scale = x_bar - shift * (kappa / (kappa + N)), (kappa + N + 1) / ((kappa + N) * nu)
        S = Psi * scale
        log_c = log_gamma((nu + D) / 2) - log_gamma(nu / 2)
        log_c -= (D * (log(nu / 2) + log_tau()) + log(det(S))) / 2
        return lambda x: (
            log_c - (nu + D) / 2 * log(1 + formulas.mahalanobis_distance(x, mu, S) ** 2 / nu)
        )

    return list(map(student, class_samples(problem)))


def per_column(value: Floats | float, D: int) -> list[float]:
    return list(map(real, value)) if isinstance(value, Sequence) else [real(value)] * D


def widths(problem: Problem, sample: Sample) -> list[float]:
    """Return each column's bin width, or its bandwidth in one class's sample."""
    settings, D = problem.settings, len(problem.kinds)
    binned = problem.subject.name == "histogram"
    given = settings.width if binned else settings.bandwidth
    if given is not None and not isinstance(given, str):
        return per_column(given, D)
    if binned:
        sample = whole_sample(problem)
        factor = 3.5 * exp(-log(sample.N) / (D + 2))
    else:
        N = sample.N * (D + 2) / 4 if given == "silverman" else sample.N
        factor = exp(-log(N) / (D + 4)) * sqrt(12 if settings.kernel == "box" else 1)
    return [factor * sqrt(v + a) for v, a in zip(sample.variances(), _added_variances(problem))]


def _windows(problem: Problem, sample: Sample) -> LogDensity:
    """Return ln p̂(x) = ln(∑ₖ wₖ·window((x − xₖ)/h) / (NV)), for a kernel or a bin."""
    h = widths(problem, sample)
    origin = per_column(problem.settings.origin, len(h))
    log_NV = log(sample.N) + total(map(log, h))

    def bins(x: Floats) -> list[int]:
        return [math.floor((float(v) - float(x0)) / float(h_j)) for v, x0, h_j in zip(x, origin, h)]

    def log_p(x: Floats) -> float:
        if problem.subject.name == "histogram":
            own = bins(x)
            return log(dot(sample.weights, [own == m for m in row_bins])) - log_NV
        point = list(map(real, x))
        us = [Vector([(a - b) / h_j for a, b, h_j in zip(point, x_k, h)]) for x_k in sample.X]
        if problem.has_windows:
            return log(dot(sample.weights, map(formulas.cube_window, us))) - log_NV
        if (k := dot(sample.weights, map(formulas.gaussian_kernel, us))) > UNDERFLOW:
            return log(k) - log_NV
        logs = [log(w) - u @ u / 2 for w, u in zip(sample.weights, us)]
        return log_sum_exp(logs) - len(h) * log_tau() / 2 - log_NV

    row_bins = list(map(bins, sample.X)) if problem.subject.name == "histogram" else []
    return log_p


def rough_distances(problem: Problem, x: Floats) -> list[float]:
    """Return the distance from x to each row in floats, by a form that cannot overflow."""
    with precise(False):
        return minkowski_distances(x, problem.X, problem.settings.p)


def _neighbors(problem: Problem, steps: Steps) -> list[list[int]]:
    k, p, X = int(problem.settings.k), float(problem.settings.p), problem.X

    def nearest(x: Floats) -> list[int]:
        order = sorted(range(len(X)), key=rough_distances(problem, x).__getitem__)
        if not is_precise():
            return order[:k]
        # Rounding can only exchange rows that are as good as tied.
        return sorted(order[: k + 2], key=lambda i: formulas.minkowski_distance(x, X[i], p))[:k]

    return list(map(nearest, problem.queries))


def _gaussian(problem: Problem, steps: Steps) -> Floats:
    return list(map(_bound(steps.log_gaussian, *_gaussians(problem, steps)[0]), problem.queries))


def _kde(problem: Problem, steps: Steps) -> Floats:
    return list(map(_windows(problem, whole_sample(problem)), problem.queries))


def _em_step(problem: Problem, steps: Steps) -> Mixture:
    if "gamma" in problem.inputs:
        gamma, means = rows(problem.inputs["gamma"]), None
    else:
        pi, means = numbers(problem.inputs["proportions"]), rows(problem.inputs["means"])
        old = list(zip(means, (Matrix(rows(S)) for S in parts(problem.inputs["covariances"]))))
        logs = ([steps.log_gaussian(x, *part) for part in old] for x in problem.X)
        gamma = [
            [w * exp(v) for v in steps.bayes_rule(row, pi)]
            for row, w in zip(logs, weights(problem))
        ]
    after, mu, covariances = steps.m_step(problem.X, gamma, means)
    if "gamma" in problem.inputs:  # the slide divides by N, whatever γ adds up to
        after = Vector(after) * total(map(total, gamma)) / len(gamma)
    added = _added_variances(problem)
    return after, mu, [_widened(Sigma, added, steps) for Sigma in covariances]


def _posteriors(problem: Problem, steps: Steps) -> Floats:
    likelihoods, P = numbers(problem.inputs["likelihoods"]), numbers(problem.inputs["priors"])
    posteriors = formulas.bayes_rule(likelihoods, list(map(real, P)))  # it checks the arguments
    if steps.bayes_rule is log_bayes_rule:
        return list(map(log, posteriors))
    return steps.bayes_rule(list(map(log, likelihoods)), P)


def _log_density(problem: Problem, steps: Steps) -> float:
    x, mu, Sigma, *P = problem.inputs.values()
    log_P = total(map(log, numbers(P)))
    return steps.log_gaussian(numbers(x), numbers(mu), Matrix(rows(Sigma))) + log_P


_SOLVERS: dict[str, Callable[[Problem, Steps], object]] = {
    "gaussian": _gaussian,
    "kde": _kde,
    "mean": lambda problem, steps: whole_sample(problem).mean(),
    "covariance": lambda problem, steps: _gaussians(problem, steps)[0][1],
    "minkowski": lambda q, _: FORMULAS["minkowski_distance"](
        *q.inputs.values(), float(q.settings.p)
    ),
    "neighbors": _neighbors,
    "em-step": _em_step,
    "chernoff-exponent": lambda q, _: FORMULAS["chernoff_exponent"](*q.inputs.values()),
    "bayes-rule": _posteriors,
    "minimum-risk-rule": lambda problem, steps: [_posteriors(problem, steps)],
    "gaussian-density": _log_density,
    "gaussian-discriminant": _log_density,
    "em-m-step": _em_step,
}
