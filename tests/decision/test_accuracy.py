"""Random mixes of families, held to the accuracy promise with the literal formulas as the truth.

A density is described by (family, parameters), from which both the model and the truth are built.
"""

import math
import random
from fractions import Fraction
from functools import partial

import pytest

import bayes_ref as br
from bayes_ref import formulas
from bayes_ref.numerics.arithmetic import log, log_sum_exp, real
from bayes_ref.numerics.precision import more_digits

D = 3
ON_A_LINE = ["normal", "normal", "student", "exponential", "mixture on a line"]
FAMILIES = ["gaussian", "spherical", "naive", "mixed naive", "kernel", "mixture"]


def draw(rng, family, unit):
    """Return a description. Its floats are the problem's real-valued inputs."""
    mean = [rng.gauss(0, 2) * unit for _ in range(D)]
    sigma = rng.uniform(0.5, 2) * unit
    weight = rng.choice([0.3, 1e-12, 1e-200])
    if family == "gaussian":
        L = [[rng.gauss(0, unit) * (rng.random() < 0.5) for _ in range(i)] for i in range(D)]
        return family, mean, [[*row, rng.uniform(0.5, 2) * unit] for row in L]
    if family in ("naive", "mixed naive"):
        kinds = ["normal"] * D if family == "naive" else rng.choices(ON_A_LINE, k=D)
        return "naive", [draw(rng, kind, unit) for kind in kinds]
    if family == "kernel":
        rows = [[rng.gauss(0, 2) * unit for _ in range(D)] for _ in range(3)]
        return family, rows, sigma, [weight, 1.0, 2.0]
    if family.startswith("mixture"):
        kinds = ["normal"] * 2 if "line" in family else rng.choices(FAMILIES[:3], k=2)
        return "mixture", weight, [draw(rng, kind, unit) for kind in kinds]
    return family, mean if family == "spherical" else mean[0], sigma * sigma


def changed(value, change):
    if isinstance(value, (list, tuple)):
        return [changed(entry, change) for entry in value]
    return change(value) if isinstance(value, float) and value else value


def built(description):
    family, *p = description
    if family == "gaussian":
        return br.Gaussian.from_factor(p[0], [row + [0] * (D - len(row)) for row in p[1]])
    if family == "naive":
        return br.Independent(map(built, p[0]))
    if family == "mixture":
        return br.Mixture([p[0], 1 - p[0]], map(built, p[1]))
    return {
        "normal": lambda: br.Normal(*p),
        "spherical": lambda: br.SphericalGaussian(*p),
        "student": lambda: br.StudentT([p[0]], [[math.sqrt(p[1])]], 1),
        "exponential": lambda: br.Exponential(math.sqrt(p[1])),
        "kernel": lambda: br.KernelDensity(p[0], p[1], weights=p[-1]),
    }[family]()


def true_log_density(description, x):
    """Return ln p(x) by the lectures' log discriminant, as the density itself would underflow."""
    family, *p = description
    identity = br.Matrix([[i == j for j in range(len(x))] for i in range(len(x))])
    gaussian = partial(formulas.gaussian_discriminant, x)
    if family == "gaussian":
        L = br.Matrix([row + [0] * (D - len(row)) for row in p[1]])
        return gaussian(p[0], L @ L.T, 1)
    if family in ("normal", "spherical"):
        return gaussian(p[0] if family == "spherical" else [p[0]], p[1] * identity, 1)
    if family == "naive":
        return sum(true_log_density(part, [v]) for part, v in zip(p[0], x))
    if family == "mixture":
        pi = [p[0], 1 - p[0]]
        return log_sum_exp([log(w) + true_log_density(part, x) for w, part in zip(pi, p[1])])
    if family == "kernel":
        Sigma, N = real(p[1]) * p[1] * identity, sum(map(real, p[2]))
        return log_sum_exp([gaussian(row, Sigma, w / N) for row, w in zip(p[0], p[2])])
    scale = real(math.sqrt(p[1]))
    if family == "student":
        return -log(real(math.pi) * scale * (1 + ((real(x[0]) - p[0]) / scale) ** 2))
    return -x[0] / scale - log(scale) if x[0] >= 0 else log(0)


def true_log_posteriors(descriptions, priors, x):
    with more_digits(260):
        g = [true_log_density(p, x) + log(P) for p, P in zip(descriptions, priors)]
        if max(g) == -math.inf:
            return None
        g = [g_i - max(g) for g_i in g]
        return [float(g_i - log_sum_exp(g)) for g_i in g]


def problem(rng):
    """Return classes that share, nearly share or do not share parameters, priors and a query."""
    unit = rng.choice([1.0, 1.0, 1e-40, 1e9])
    classes = [draw(rng, rng.choice(FAMILIES), unit)]
    while len(classes) < 4:
        nudge = rng.choice([2**-52, 1e-12, 1e-6, 0.1])
        if rng.random() < 0.25:
            classes.append(draw(rng, rng.choice(FAMILIES), unit))
        else:
            change = lambda v, nudge=nudge: v * (1 - nudge * (rng.random() < 0.2))  # noqa: E731
            classes.append(changed(rng.choice(classes), change))
    small = rng.choice([0.125, 2**-40, 1e-250])
    x = [rng.gauss(0, 2) * unit for _ in range(D)]
    for j in rng.sample(range(D), rng.choice([0, 1, 1, 1, D])):
        x[j] *= 10.0 ** rng.choice([1, 2, 6, 10, 17, 40, 100])
    return classes, [small, 0.5, 0.3125, 0.1875 - small], x


def error(found, truth):
    return max(0 if a == b else abs(a - b) / max(1, abs(b)) for a, b in zip(found, truth))


@pytest.mark.parametrize("seed", range(60))
def test_floats_keep_the_accuracy_promise(seed):
    rng = random.Random(seed)
    classes, priors, x = problem(rng)
    model = br.BayesClassifier(priors, dict(enumerate(map(built, classes))))
    truth = true_log_posteriors(classes, priors, x)
    if truth is None:
        with pytest.raises(br.ImpossiblePointError):
            model.posterior(x)
        return
    # Only x is moved here. Moving a shared parameter too would excuse any answer at a far query.
    moved = ([math.nextafter(v, rng.choice([-1, 1]) * math.inf) for v in x] for _ in range(4))
    found = error(list(model.log_posterior(x).values()), truth)
    assert found <= 1e-13 or any(
        found <= 100 * error(true_log_posteriors(classes, priors, near), truth) for near in moved
    )


@pytest.mark.parametrize("seed", range(20))
def test_fits_with_extreme_weights_keep_the_promise(seed):
    rng = random.Random(seed)
    offset, y = rng.choice([0, 1e6]), list("aaaabbb")
    xs = [offset + rng.gauss(0, 1) for _ in y]
    ws = [10.0 ** rng.choice([-12, 0, 0, 15]) for _ in y]
    x = rng.choice(xs) + rng.choice([1e-7, 0.1, 1e30])

    def truth(xs, x):
        g = []
        with more_digits(260):
            for own in (slice(0, 4), slice(4, None)):
                shares = [Fraction(w) / sum(map(Fraction, ws[own])) for w in ws[own]]
                mu, Sigma = formulas.mean_and_covariance(xs[own], shares)
                P = sum(map(Fraction, ws[own])) / sum(map(Fraction, ws))
                g.append(formulas.gaussian_discriminant([x], mu, Sigma, P))
            g = [g_i - max(g) for g_i in g]
            return [float(g_i - log_sum_exp(g)) for g_i in g]

    def moved(v):
        return math.nextafter(v, rng.choice([-1, 1]) * math.inf)

    exact = truth(xs, x)
    sensitivity = max(error(truth(list(map(moved, xs)), moved(x)), exact) for _ in range(5))
    for fit in (br.fit_gaussian_nb, br.fit_qda, partial(br.fit_mixtures, components=1)):
        try:
            found = list(fit(xs, y, weights=ws).log_posterior(x).values())
        except br.SingularCovarianceError:  # one row outweighs the others' spread
            assert max(ws) / min(ws) >= 1e15
        else:
            assert error(found, exact) <= 100 * max(sensitivity, 1e-15)
