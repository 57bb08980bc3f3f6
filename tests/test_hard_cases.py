"""Small inputs on which widely used libraries fail, and each kind of fault in every model."""

import math
from itertools import permutations

import pytest
from pytest import approx

import bayes_ref as br
from bayes_ref.fits.names import MODELS
from tests.problems import flat

A, A_LABELS = [0, 1, 2, 4, 5, 6], [0, 0, 0, 1, 1, 1]
B = [(u, v + lift) for lift in (0, 4) for u in (-1, 1) for v in (-1, 1)]
B_LABELS = [0] * 4 + [1] * 4
GAUSSIAN = [br.fit_qda, br.fit_lda, br.fit_spherical, br.fit_gaussian_nb, br.fit_min_distance]
NUMERIC = [name for name, model in MODELS.items() if model.columns == "numbers"]
SMALL = {"knn": {"k": 3}, "mixtures": {"components": 1}}


def sigmoid(log_odds):
    return 1 / (1 + math.exp(-log_odds))


@pytest.mark.parametrize("fit", GAUSSIAN)
class TestEveryGaussianModel:
    def test_large_offset(self, fit):
        model = fit([1e9 + x for x in A], A_LABELS)
        assert model.posterior(1e9 + 2.5)[0] == approx(sigmoid(3), rel=1e-14)

    @pytest.mark.parametrize("unit", [0.01, 1e-140, 1e140])
    def test_small_and_large_units(self, fit, unit):
        model = fit([unit * x for x in A], A_LABELS)
        assert model.posterior(2.5 * unit)[0] == approx(sigmoid(3), rel=1e-13)

    def test_far_query(self, fit):
        model = fit(A, A_LABELS)
        assert model.log_posterior(10)[0] == approx(-42, rel=1e-14)
        assert model.posterior(13)[0] == approx(sigmoid(-60), rel=1e-12, abs=0)
        assert model.log_posterior(1e30)[0] == approx(-6e30)

    def test_far_query_along_the_boundary(self, fit):
        assert sum(fit(B, B_LABELS).posterior([1e9, 2.5]).values()) == approx(1, abs=1e-15)
        with br.precise():
            posterior = fit(B, B_LABELS).posterior([1e9, 2.5])
        assert list(posterior.values()) == approx([sigmoid(-2), sigmoid(2)], rel=1e-15)

    @pytest.mark.parametrize("labels", list(permutations(range(3))))
    def test_far_class(self, fit, labels):
        model = fit([*A, 1e6, 1e6 + 1, 1e6 + 2], [label for label in labels for _ in range(3)])
        assert model.posterior(2.5)[labels[0]] == approx(sigmoid(3), rel=1e-13)

    @pytest.mark.parametrize("weight", [1e-9, 1e-300, 1e300])
    def test_tiny_and_huge_weights(self, fit, weight):
        model = fit(A, A_LABELS, weights=[weight] * 6)
        assert model.posterior(2.5)[0] == approx(sigmoid(3), rel=1e-14)


@pytest.mark.parametrize("name", NUMERIC)
class TestEveryNumericModel:
    def fit(self, name, X, y=A_LABELS, **options):
        return MODELS[name].fit(X, y, **SMALL.get(name, {}), **options)

    def test_large_offset(self, name):
        grid = {"width": 4} if name == "histogram" else {}
        moved = self.fit(name, [1e9 + x for x in A], **grid).predict_proba([1e9 + 2.5])
        assert flat(moved) == approx(flat(self.fit(name, A, **grid).predict_proba([2.5])), rel=1e-6)

    def test_integer_input(self, name):
        model = self.fit(name, A)
        assert model == self.fit(name, [float(x) for x in A])
        assert model.posterior(4) == model.posterior(4.0)

    def test_far_query(self, name):
        model = self.fit(name, B, B_LABELS)
        if name == "histogram":
            with pytest.raises(br.ImpossiblePointError):
                model.posterior([1e9, 2.5])
        else:
            assert sum(model.posterior([1e9, 2.5]).values()) == approx(1, abs=1e-15)
            with br.precise():
                exact = self.fit(name, B, B_LABELS)
                assert exact.decide([1e9, 2.5]) == 1


def test_large_offset_in_the_neighbour_search():
    X = [1e9 + x for x in A]
    assert br.fit_knn(X, A_LABELS, k=1).predict(X) == A_LABELS


def test_far_query_where_all_distances_round_alike():
    assert br.fit_knn(B, B_LABELS, k=1).decide([1e9, 2.5]) == 1
    odds = (math.exp(-0.125) + math.exp(-3.125)) / (math.exp(-1.125) + math.exp(-6.125))
    posterior = br.fit_parzen(B, B_LABELS, bandwidth=1).posterior([1e9, 2.5])
    assert posterior[1] == approx(odds / (1 + odds), rel=1e-14)


@pytest.mark.parametrize("fit", [br.fit_gaussian_nb, br.fit_lda, br.fit_qda])
def test_mixed_units(fit):
    model = fit([(1e6 * u, v) for u, v in B], B_LABELS)
    assert model.posterior([0, 4])[1] == approx(sigmoid(8), rel=1e-14)


def test_far_query_in_a_kernel_density():
    density = br.KernelDensity.fit([(0, 10), (20, 0), (0, 20)] * 30, bandwidth=1)
    assert density.log_pdf([10, 10]) == approx(-50 - math.log(6 * math.pi), rel=1e-15)


@pytest.mark.parametrize("fit", [br.fit_lda, br.fit_qda])
def test_near_collinear(fit):
    model = fit([(u, u + 1e-5 * v) for u, v in B], B_LABELS)
    assert model.posterior([0, 4e-5])[1] == approx(sigmoid(8), rel=1e-11)


@pytest.mark.parametrize("unit", [1e-150, 1e-15, 0.1, 1, 1e15, 1e150])
@pytest.mark.parametrize("digits", [False, True])
def test_truly_singular(unit, digits):
    X = [(unit * u, unit * v) for u, v in [(0, 0), (1, 1), (2, 2), (5, 0), (6, 2), (7, 1)]]
    message = "class 0, column 1: .*regularization"
    with br.precise(digits), pytest.raises(br.SingularCovarianceError, match=message):
        br.fit_qda(X, A_LABELS)


def test_zero_counts():
    model = br.fit_multinomial_nb([(2, 0), (1, 1)], [0, 1], smoothing=0)
    assert flat(model.predict_proba([(1, 0), (1, 1)])) == approx([2 / 3, 1 / 3, 0, 1])
    for fit in (br.fit_bernoulli_nb, br.fit_categorical_nb):
        model = fit([0, 0, 1], [0, 1, 1], smoothing=0)
        assert flat(model.predict_proba([0, 1])) == approx([1 / 2, 1 / 2, 0, 1])


@pytest.mark.parametrize("smoothing", [0, 1])
@pytest.mark.parametrize("fit", [br.fit_categorical_nb, br.fit_naive_bayes])
def test_new_category(fit, smoothing):
    model = fit(["a", "a", "b"], [0, 0, 1], smoothing=smoothing)
    assert model.posterior("c") == approx({0: 2 / 3, 1: 1 / 3})


def test_integer_input_to_a_mixture():
    mixture = br.estimate_mixture(A, 1).mixture
    assert mixture.log_pdf(4) == mixture.log_pdf(4.0) == approx(-1.796304, abs=1e-6)


def test_overflow():
    assert br.minkowski((0, 0), (3000, 4000), p=100) == approx(4000.000000000013, abs=1e-12)
    for unit in (1e-300, 1e300):
        assert br.minkowski((0, 0), (3 * unit, 4 * unit)) == approx(5 * unit, rel=1e-15, abs=0)


@pytest.mark.parametrize("covariance", ["full", "diagonal", "spherical"])
@pytest.mark.parametrize("seed", range(3))
def test_collapse(covariance, seed):
    with pytest.raises(br.CollapsedComponentError, match="collapsed"):
        br.estimate_mixture([0, 1, 2, 3, 50], 2, covariance=covariance, seed=seed)


@pytest.mark.parametrize("rule", ["scott", "silverman", "leave-one-out"])
def test_units_in_a_rule(rule):
    (small,), (large,) = (
        br.KernelDensity.fit([unit * x for x in A], bandwidth=rule).bandwidth for unit in (1, 1000)
    )
    assert large == approx(1000 * small, rel=1e-6)
