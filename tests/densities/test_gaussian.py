import pickle
from random import Random

import pytest
from pytest import approx

import bayes_ref as br

SIGMA = [[4, 2, 1], [2, 3, -1], [1, -1, 2]]
P = br.Gaussian([1, 2, 3], SIGMA)


def flat(rows):
    return [a for row in rows for a in row]


def test_the_covariance_comes_back_as_it_was_given():
    for given in (((2, 0), (0, 2)), ((1 / 3, 0.1), (0.1, 2 / 7))):
        p = br.Gaussian([0, 0], given)
        assert p.covariance == given == pickle.loads(pickle.dumps(p)).covariance
        assert eval(repr(p), {"Gaussian": br.Gaussian}).covariance == given
        loaded = br.loads(br.dumps(p))
        assert (loaded, hash(loaded)) == (p, hash(p))
    assert br.loads(br.dumps(P)).covariance == tuple(map(tuple, SIGMA))


@pytest.mark.parametrize("L", [[[1, 0], [1, 1e-12]], [[1e200, 0], [1, 1e-200]]])
def test_a_factor_shows_where_the_covariance_would_lose_it(L):
    p = br.Gaussian.from_factor([0, 0], L)
    assert "factor=" in repr(p)
    assert eval(repr(p), {"Gaussian": br.Gaussian}) == p


def test_marginals_conditionals_and_maps_by_hand():
    assert P.marginal([2, 0]).covariance == ((2, 1), (1, 4))
    assert P.conditional({0: 3}) == br.Gaussian([3, 3.5], [[2, -1.5], [-1.5, 1.75]])
    last = P.conditional({2: 4, 1: 0})  # Σ_ab Σ_bb⁻¹ = (1, 1)
    assert (last.mean, last.covariance) == ((approx(0, abs=1e-50),), ((1,),))
    mapped = P.transformed([[1, 1, 0], [0, 0, 2]], [10, 0])
    assert (mapped.mean, mapped.covariance) == ((13, 6), ((11, 0), (0, 8)))


def test_principal_axes_by_hand():
    variances, axes = br.Gaussian([0, 0], [[5, 2], [2, 2]]).principal_axes()
    assert list(variances) == approx([6, 1])
    assert flat(axes) == approx([a / 5**0.5 for a in (2, 1, -1, 2)])


@pytest.mark.parametrize("seed", range(10))
def test_identities(seed):
    rng = Random(seed)
    p = br.Gaussian.fit([[rng.gauss(j, 1 + j) for j in range(4)] for _ in range(7)])
    x = p.sample(rng)
    parts = (
        p.marginal([3, 1]).log_pdf([x[3], x[1]]),
        p.conditional({3: x[3], 1: x[1]}).log_pdf(x[::2]),
    )
    assert sum(parts) == approx(p.log_pdf(x))
    identity = [float(i == j) for i in range(4) for j in range(4)]
    assert flat(p.transformed(p.whitening()).covariance) == approx(identity)
    variances, axes = p.principal_axes()
    assert list(variances) == sorted(variances, reverse=True)
    assert flat(axes @ p.covariance) == approx(flat(v * a for v, a in zip(variances, axes)))
    assert flat(axes @ axes.T) == approx(identity)


def test_nearly_collinear_columns_and_extreme_units_keep_their_digits():
    thin = br.Gaussian.from_factor([0, 0], [[1, 0], [1, 1e-12]])
    assert thin.principal_axes()[0][1] == approx(0.5e-24, rel=1e-14, abs=0)
    assert thin.conditional({1: 0}).factor[0][0] == approx(1e-12, rel=1e-14, abs=0)
    assert thin.transformed([[1, -1]]).factor[0][0] == approx(1e-12, rel=1e-14, abs=0)
    wide = br.Gaussian.from_factor([0, 0], [[1e200, 0], [3e-200, 4e-200]])
    assert wide.marginal([1]).factor[0][0] == approx(5e-200, rel=1e-14, abs=0)
    assert wide.conditional({0: 1e200}).mean[0] == approx(3e-200, rel=1e-14, abs=0)


def test_under_precise_the_digits_last():
    with br.precise():
        variance = br.Gaussian([0, 0], [[3, 1], [1, 1]]).conditional({0: 0}).covariance[0][0]
        assert abs(3 * variance - 2) < 1e-60


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: P.conditional({0: 1, 1: 1, 2: 1}), "every column"),
        (lambda: P.conditional({3: 1}), "no column 3"),
        (lambda: P.transformed([[1, 1, 0], [3, 3, 0]]), "dependent"),
        (lambda: P.transformed([[0.1, 0.7, 0], [0.3, 2.1, 0]]), "dependent"),
        (lambda: P.transformed([[1, 1]]), "expected 3"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(br.BayesRefError, match=message):
        call()
