"""Both accuracy promises, for the Chernoff exponent and the closed-form bounds."""

import pytest
from mpmath import fdot, fsum, log, mp

import bayes_ref as br
from tests.peers import truth
from tests.peers.promises import check, measure, relative
from tests.peers.tables import ORDINARY, TABLES, mapped, offset, units

BETAS = [1e-9, 0.25, 0.5, 0.9, 1 - 1e-9]
PRIORS = [0.125, 0.875]


def two_classes(table):
    return [[x for x, c in zip(table.X, table.y) if c == label] for label in (0, 1)]


PAIRS = {title: two_classes(table) for title, table in TABLES.items() if "queries" not in title}
PAIRS["nearly the same"] = [ORDINARY.X, offset(units(ORDINARY, 1 + 1e-6), 1e-7).X]
PAIRS["far apart"] = [ORDINARY.X[:40], offset(ORDINARY, 40).X[40:]]
PAIRS["unlike spreads"] = [ORDINARY.X[:40], units(ORDINARY, 1e-100, 1e100, 1).X[40:]]


def exponent(first, second, diagonal=False):
    (mu1, S1), (mu2, S2) = (
        (truth.mean(rows, [1] * len(rows)), truth.covariance(rows, [1] * len(rows)))
        for rows in (first, second)
    )
    if diagonal:
        S1, S2 = (truth.diagonal([row[j] for j, row in enumerate(S)]) for S in (S1, S2))
    delta = truth.minus(mu2, mu1)
    det1, det2 = (truth.inverse_and_determinant(S)[1] for S in (S1, S2))

    def k(beta):
        inverse, det = truth.inverse_and_determinant(truth.combination((1 - beta, S1), (beta, S2)))
        distance = beta * (1 - beta) * fdot(delta, truth.times(inverse, delta))
        return (distance + log(det / (det1 ** (1 - beta) * det2**beta))) / 2

    return k


def bound(k, beta, priors=PRIORS):
    return priors[0] ** mp.mpf(beta) * priors[1] ** (1 - mp.mpf(beta)) * mp.exp(-k(mp.mpf(beta)))


def least_bound(k, priors=PRIORS):
    """The logarithm is convex, so its least is at an end or where its slope is zero."""

    def slope(beta, h=1e-50):
        return log(bound(k, beta + h, priors) / bound(k, beta, priors)) / h

    if slope(mp.mpf(0)) >= 0 or slope(1 - mp.mpf(1e-50)) <= 0:
        return mp.mpf(min(priors))
    return bound(k, mp.findroot(slope, (0, 1), solver="anderson", tol=1e-60), priors)


def fitted(fit, first, second, priors=PRIORS):
    return fit(first + second, [0] * len(first) + [1] * len(second), priors=priors)


@pytest.mark.parametrize("title", PAIRS)
def test_chernoff_exponent(title):
    check(
        lambda a, b, betas: [br.chernoff_exponent(*map(br.Gaussian.fit, (a, b)), t) for t in betas],
        lambda a, b, betas: list(map(exponent(a, b), betas)),
        *PAIRS[title],
        BETAS if "20" not in title else [0.25],
    )


@pytest.mark.parametrize("title", [title for title in PAIRS if "20" not in title])
@pytest.mark.parametrize("fit", [br.fit_qda, br.fit_gaussian_nb])
def test_bounds_at_a_given_beta(fit, title):
    def ours(first, second, beta):
        model = fitted(fit, first, second)
        return [br.bhattacharyya_bound(model).value, br.chernoff_bound(model, beta=beta).value]

    def true(first, second, beta):
        k = exponent(first, second, diagonal=fit is br.fit_gaussian_nb)
        return [bound(k, 0.5), bound(k, beta)]

    check(ours, true, *PAIRS[title], 0.3, scale=relative)


@pytest.mark.parametrize(
    ("title", "priors"),
    [
        *((title, PRIORS) for title in ("ordinary", "offset 1e9", "tiny units", "far apart")),
        ("ordinary", [0.5, 0.5]),
        ("ordinary", [1e-12, 1 - 1e-12]),
        ("far apart", [1.0, 1e-100]),
    ],
)
def test_the_best_chernoff_bound(title, priors):
    """β comes from a search in floats, which leaves the flat minimum about 30 digits."""
    errors = measure(
        lambda a, b, priors: [br.chernoff_bound(fitted(br.fit_qda, a, b, priors)).value],
        lambda a, b, priors: [least_bound(exponent(a, b), priors)],
        *PAIRS[title],
        priors,
        scale=relative,
    )
    assert errors.share <= 1 and errors.ulps <= 1, errors


def test_discrete_classes():
    def ours(first, second):
        model = fitted(br.fit_bernoulli_nb, first, second)
        found = [
            br.bhattacharyya_bound(model),
            br.bayes_error(model),
            br.nearest_neighbor_error(model),
        ]
        return [result.value for result in found]

    def true(first, second):
        joints = []
        for P, rows in zip(PRIORS, (first, second)):
            qs = [(fsum(column) + 1) / (len(rows) + 2) for column in zip(*rows)]
            joints.append(
                [
                    P * mp.fprod(q if x >> j & 1 else 1 - q for j, q in enumerate(qs))
                    for x in range(8)
                ]
            )
        rules = [lambda a, b: mp.sqrt(a * b), min, lambda a, b: 2 * a * b / (a + b)]
        return [fsum(map(rule, *joints)) for rule in rules]

    check(
        ours,
        true,
        *two_classes(mapped(ORDINARY, lambda x: [int(v > 0) for v in x])),
        scale=relative,
    )


def test_nearest_neighbor_bound():
    check(
        lambda errors: [br.nearest_neighbor_bound(P, 7) for P in errors],
        lambda errors: [P * (2 - 7 * P / 6) for P in errors],
        [1e-300, 0.1, 0.85],
        scale=relative,
    )
