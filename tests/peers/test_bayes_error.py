"""The Bayes error is right to a relative 1e-6, and its uncertainty covers the truth."""

from dataclasses import astuple
from itertools import chain, pairwise

import numpy as np
import pytest
from mpmath import fsum, inf, log, mp, mpf, ncdf, npdf, sqrt

import bayes_ref as br


def assert_right(priors, densities, true):
    found = br.bayes_error(br.BayesClassifier(priors, dict(enumerate(densities))))
    assert abs(found.value - true) <= min(found.uncertainty, 1e-6 * true), (
        found,
        mp.nstr(true, 17),
    )
    # On a line a threshold is known only to the float, which sets an absolute floor.
    assert found.uncertainty <= (1e-6 * true if densities[0].dimension > 1 else 1e-9)


def roots(a, b, c):
    """Return the real roots of ax² + bx + c, rising."""
    if not a:
        return [-c / b] if b else []
    if b * b <= 4 * a * c:
        return []
    q = -(b + (1 if b >= 0 else -1) * sqrt(b * b - 4 * a * c)) / 2
    return sorted([q / a, c / q])


def log_ratio(delta, ratio):
    """Return the coefficients of ln(𝒩(x; 0, 1) / 𝒩(x; δ, λ)), a quadratic in x."""
    return (1 - ratio) / ratio / 2, -delta / ratio, (delta**2 / ratio + log(ratio)) / 2


def normal_mass(low, high):
    return ncdf(-low) - ncdf(-high) if low > 0 else ncdf(high) - ncdf(low)


def overlap(A, B, delta, ratio):
    """Return ∫ min(A·𝒩(x; 0, 1), B·𝒩(x; δ, λ)) dx. Between crossings one of them stays the less."""
    (a, b, c), sigma = log_ratio(delta, ratio), sqrt(ratio)
    return fsum(
        min(
            A * normal_mass(low, high),
            B * normal_mass((low - delta) / sigma, (high - delta) / sigma),
        )
        for low, high in pairwise([-inf, *roots(a, b, c + log(A / B)), inf])
    )


@pytest.mark.parametrize(("shift", "unit"), [(0, 1), (2**20, 1), (0, 2.0**-400), (0, 2.0**400)])
@pytest.mark.parametrize(
    ("P", "delta", "ratio"),
    [
        (0.2, 3, 4),
        (0.5, 0, 4),
        (0.5, 18.5, 1),
        (0.3, 27, 3.5),
        (0.5, 0, 1 + 2**-30),
        (0.3, 1, 1 + 2**-45),
        (0.5, 2**-30, 1),
        (0.5, 0.5, 2**-40),
        (0.5, 3, 2**60),
        (1e-15, 9, 0.25),
        (1e-20, 1, 4),
        (1 / 3 + 1e-9, 0, 0.25),  # the narrow class wins on a sliver
    ],
)
def test_two_normals(P, delta, ratio, shift, unit):
    densities = [br.Normal(shift, unit**2), br.Normal(shift + delta * unit, ratio * unit**2)]
    assert_right([1 - P, P], densities, overlap(mpf(1 - P), mpf(P), mpf(delta), mpf(ratio)))


def true_pdf(density):
    """Return a density in mpmath, and (centre, scale) wherever it has a peak or an edge."""
    if isinstance(density, br.Mixture):
        pdfs, marks = zip(*map(true_pdf, density.components))
        return lambda x: mp.fdot(density.weights, [p(x) for p in pdfs]), [*chain(*marks)]
    if isinstance(density, br.Normal):
        mu, v = astuple(density)
        return lambda x: npdf(x, mu, sqrt(v)), [(mu, v**0.5)]
    if isinstance(density, br.Exponential):
        (mu,) = astuple(density)
        return lambda x: mp.exp(-x / mu) / mu if x >= 0 else 0, [(0, mu)]
    if isinstance(density, br.StudentT):
        (mu,), ((s,),), nu = astuple(density)
        c = 1 / (sqrt(nu) * mp.beta(0.5, nu / 2) * s)
        return lambda x: c * (1 + ((x - mu) / s) ** 2 / nu) ** (-(nu + 1) / 2), [(mu, s)]
    a, b = astuple(density)
    if isinstance(density, br.Uniform):
        return lambda x: (a <= x <= b) / (mpf(b) - a), [(a, b - a), (b, b - a)]
    c = 1 / mp.beta(a, b)
    return lambda x: (0 < x < 1) and c * x ** (a - 1) * (1 - x) ** (b - 1), [(0, 0.1), (1, 0.1)]


def integral(f, points):
    """Return ∫ f to 16 digits. mpmath's tolerance is absolute, so f is scaled to about 1 first."""
    size = mp.quad(f, points, maxdegree=1)
    value, error = mp.quad(lambda x: f(x) / size, points, error=True)
    assert error < 1e-16 * value
    return value * size


def by_quadrature(priors, densities, loss):
    """Return ∫ loss(joints) dx, with a break wherever the order of the joints changes."""
    pdfs, marks = zip(*map(true_pdf, densities))
    marks = [(mpf(centre), scale) for own in marks for centre, scale in own]

    def joints(x):
        return [P * p(x) for P, p in zip(priors, pdfs)]

    def winner(x):
        return (own := joints(x)).index(max(own))

    points = [centre + scale * z for centre, scale in marks for z in (-30, -6, 0, 6, 30)]
    probes = sorted(
        centre + scale * mp.sinh(k / 20) for centre, scale in marks for k in range(-120, 121)
    )
    for (a, first), (b, second) in pairwise(zip(probes, map(winner, probes))):
        if first != second:
            for _ in range(60):
                a, b = ((a + b) / 2, b) if winner((a + b) / 2) == first else (a, (a + b) / 2)
            points.append(a)
    return integral(lambda x: loss(joints(x)), [-inf, *sorted(set(points)), inf])


SPIKE = br.Mixture([0.999, 0.001], [br.Normal(0, 1), br.Normal(5.3, 1e-10)])
TWO_PEAKS = br.Mixture([0.25, 0.75], [br.Normal(-18, 1), br.Normal(19, 1.2)])
LINES = {
    "three normals": ([0.2, 0.5, 0.3], [br.Normal(0, 1), br.Normal(1, 0.01), br.Normal(2, 9)]),
    "three far apart": ([0.2, 0.5, 0.3], [br.Normal(0, 1), br.Normal(18, 1), br.Normal(37, 1)]),
    "a spike inside the other class": ([0.4, 0.6], [SPIKE, br.Normal(5, 1)]),
    "between two peaks": ([0.4, 0.6], [TWO_PEAKS, br.Normal(0, 0.9)]),
    "uniform in a normal's tail": ([0.7, 0.3], [br.Normal(0, 1), br.Uniform(9, 10)]),
    "uniforms that barely meet": ([0.7, 0.3], [br.Uniform(0, 1), br.Uniform(1 - 2**-20, 3)]),
    "exponential and normal": ([0.7, 0.3], [br.Exponential(1), br.Normal(50, 0.5)]),
    "two exponentials": ([0.7, 0.3], [br.Exponential(1e-6), br.Exponential(1e3)]),
    "Cauchy and normal": ([0.1, 0.9], [br.StudentT([0], [[1]], 1), br.Normal(3, 4)]),
    "two Students": ([0.4, 0.6], [br.StudentT([0], [[1]], 3), br.StudentT([4], [[0.5]], 9)]),
    "two Students far apart": (
        [0.4, 0.6],
        [br.StudentT([0], [[1]], 30), br.StudentT([40], [[1]], 40)],
    ),
    "two Betas": ([0.4, 0.6], [br.Beta(2, 5), br.Beta(7.5, 1.5)]),
    "two Betas far apart": ([0.4, 0.6], [br.Beta(2, 60), br.Beta(70, 3)]),
}


@pytest.mark.parametrize("title", LINES)
def test_any_densities_on_a_line(title):
    with mp.workdps(22):
        true = by_quadrature(*LINES[title], lambda joints: fsum(sorted(joints)[:-1]))
    assert_right(*LINES[title], true)


@pytest.mark.parametrize(
    "title", ["exponential and normal", "Cauchy and normal", "between two peaks"]
)
def test_other_integrals_on_a_line(title):
    priors, densities = LINES[title]
    model = br.BayesClassifier(priors, dict(enumerate(densities)))
    for found, loss in [
        (br.bhattacharyya_bound(model), lambda joints: sqrt(mp.fprod(joints))),
        (br.nearest_neighbor_error(model), lambda joints: 2 * mp.fprod(joints) / fsum(joints)),
    ]:
        with mp.workdps(22):
            true = by_quadrature(priors, densities, loss)
        assert abs(found.value - true) <= found.uncertainty <= 1e-6 * true, (
            found,
            mp.nstr(true, 17),
        )


@pytest.mark.parametrize("dof", [0.01, 0.1])
def test_other_integrals_admit_the_mass_beyond_the_floats(dof):
    same = br.BayesClassifier([0.2, 0.8], {k: br.StudentT([0], [[1]], dof) for k in "ab"})
    for found, true in [
        (br.bhattacharyya_bound(same), 0.4),
        (br.nearest_neighbor_error(same), 0.32),
    ]:
        assert abs(found.value - true) <= found.uncertainty < true / 2


def two_gaussians(deltas, ratios):
    """Return 𝒩(0, I) and 𝒩(δ, diag λ), under one affine map that floats hold exactly."""
    D = len(deltas)
    A = (3 * np.eye(D) + np.eye(D, k=1) - np.eye(D, k=-1) + np.eye(D, k=2)) * 4.0 ** np.c_[:D]
    shift = 16.0 * np.arange(D)
    return [br.Gaussian(shift, A @ A.T), br.Gaussian(shift + A @ deltas, A * ratios @ A.T)]


def pair_error(P1, P2, inner, outer, m):
    """Integrate ``overlap`` in one coordinate over the radius in m others, which are alike."""
    (delta, ratio), inner = map(mpf, outer), list(map(mpf, inner))
    assert m == 1 or not delta

    def radial(t, mu, sigma):
        return npdf(t, mu, sigma) * (abs(t) / sigma) ** (m - 1)

    a, b, c = log_ratio(delta, ratio)
    c += log(mpf(P1) / P2) + (m - 1) * log(ratio) / 2
    u, v, w = log_ratio(*inner)
    kinks = roots(a, b, c + w) + (roots(a, b, c + w - v * v / (4 * u)) if u else [])
    marks = [mu + s * z for mu, s in [(0, 1), (delta, sqrt(ratio))] for z in (-15, -5, 0, 5, 15)]
    points = sorted({*marks, *(t for t in kinks if min(marks) < t < max(marks))})
    area = 2 ** (mpf(m - 1) / 2) * mp.gamma(mpf(m) / 2) / sqrt(mp.pi)  # under ``radial``
    return integral(
        lambda t: overlap(P1 * radial(t, 0, 1), P2 * radial(t, delta, sqrt(ratio)), *inner) / area,
        points,
    )


# The second class's prior, (δ, λ) in one coordinate, (δ, λ) in the others, and their number.
PAIRS = {
    "ordinary": (0.3, (1.5, 4), (0.5, 0.25), 1),
    "error near 1e-20": (0.3, (22, 2), (4, 0.5), 1),
    "equal means": (0.3, (0, 4), (0, 0.5), 1),
    "equal means, one covariance inside the other": (0.5, (0, 9), (0, 4), 4),
    "equal means, unlike spreads": (0.5, (0, 2**20), (0, 2**14), 5),
    "equal in one direction": (0.3, (2, 1), (1, 4), 1),
    "equal in all directions but one": (0.3, (0, 4), (0, 1), 3),
    "apart only where the covariances are equal": (0.3, (18, 1), (0, 0.5), 2),
    "nearly equal covariances": (0.3, (2, 1 + 2**-30), (1, 1 - 2**-32), 1),
    "nearly equal covariances, far apart": (0.5, (18, 1 + 2**-20), (3, 1 - 2**-40), 1),
    "nearly the same": (0.5, (2**-12, 1 + 2**-12), (0, 1 - 2**-13), 1),
    "nearly the same, so the prior decides": (0.25, (0, 1 - 2**-20), (0, 1 - 2**-20), 2),
    "a rare class that wins far out": (1e-12, (6, 4), (1, 2), 1),
    "a rare class that never wins": (1e-20, (1, 0.25), (0.5, 0.5), 1),
    "a rare class that only just wins": (0.2 + 2**-20, (0, 0.25), (0, 0.25), 1),
    "a rare first class": (1 - 2**-40, (9, 0.5), (2, 3), 1),
    "crossed needles": (0.3, (1, 2**-16), (0.5, 2**16), 1),
    "twenty columns": (0.3, (3, 0.5), (0, 3), 19),
}


@pytest.mark.parametrize("title", PAIRS)
def test_two_gaussians(title):
    P, inner, outer, m = PAIRS[title]
    with mp.workdps(22):
        true = pair_error(1 - P, P, inner, outer, m)
    assert_right([1 - P, P], two_gaussians(*zip(inner, *[outer] * m)), true)


def test_two_gaussians_unlike_in_every_direction():
    """Each miss is a tail of a quadratic form, by Gil-Pelaez's inversion of its transform."""
    deltas, ratios = [1, 0, -0.5, 2, 0.25, 1.5, 0, -1], [4, 0.25, 1.5, 0.5, 9, 2, 0.125, 3]

    def chance_below(threshold, means, variances):
        def wave(t):
            value = mp.expj(-t * threshold)
            for d, ratio, mu, v in zip(deltas, ratios, means, variances):
                a, b, c = log_ratio(mpf(d), mpf(ratio))
                spread, slope = 1 - 2j * t * a * v, 2 * a * mu + b
                value *= mp.expj(t * ((a * mu + b) * mu + c)) / sqrt(spread)
                value *= mp.exp(-((t * slope) ** 2) * v / (2 * spread))
            return value.imag / t

        return 0.5 - mp.quad(wave, [0, 0.25, 0.5, *range(1, 25)], method="gauss-legendre") / mp.pi

    with mp.workdps(15):
        T = log(mpf(0.3) / 0.7)
        true = 0.7 * chance_below(T, [0] * 8, [1] * 8) + 0.3 * (1 - chance_below(T, deltas, ratios))
    model = br.BayesClassifier([0.7, 0.3], dict(enumerate(two_gaussians(deltas, ratios))))
    assert br.bayes_error(model).value == pytest.approx(float(true), rel=1e-6)
