"""What surrounds the bodies: conversions, exactness, and errors that name a remedy."""

import ast
import inspect
import pickle
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction as F
from math import inf, nan, pi, sqrt
from pathlib import Path

import pytest

from bayes_ref import BayesRefError, SingularCovarianceError, formulas as f, precise
from bayes_ref.lecture.catalogue import formulas
from bayes_ref.numerics.precision import more_digits
from tests.formulas import stub
from tests.problems import carried_error

I2, HALVES = [[1, 0], [0, 1]], [0.5, 0.5]
ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.parametrize("on", [False, True])
def test_fractions_stay_exact(on):
    with precise(on):
        _, mu, Sigma = f.em_m_step([[0, 1], [3, 2]], [[F(1, 3), F(2, 3)], [F(2, 3), F(1, 3)]])
        results = [
            (mu[0], [2, F(5, 3)]),
            (Sigma[0][0], [2, F(2, 3)]),
            (f.gaussian_mean_posterior([1, 2, 2], F(1, 3), 0, 1), [F(3, 2), F(1, 10)]),
            (f.knn_posterior([F(1, 7)], [[0], [1], [2]], ["a", "b", "b"], 3), [F(1, 3), F(2, 3)]),
            ([f.histogram_density(1, [0, 1, 5], F(7, 3), 0)], [F(2, 7)]),
            ([f.kernel_density([0], [[0], [1], [5]], F(7, 3), f.cube_window)], [F(2, 7)]),
            (f.three_coin_e_step([2], 2, [F(1, 3), F(1, 2), F(1, 3)]), [F(9, 17)]),
            (f.nb_prior_estimate([1, 1, 2], F(1, 2)), [F(5, 8), F(3, 8)]),
        ]
    for got, expected in results:
        assert list(got) == expected and {type(x) for x in got} == {F}


def test_fractions_that_meet_an_irrational_number_keep_every_digit():
    with precise():
        _, w0 = f.shared_covariance_discriminant([F(1, 3)], [[1]], F(1, 2))
        mixed = f.evidence([F(1, 3), 0.5], [F(1, 7), F(6, 7)])
    log_2 = F("0.693147180559945309417232121458176568075500134360255254120680")
    assert carried_error(w0, -F(1, 18) - log_2) < 1e-58
    assert carried_error(mixed, F(10, 21)) < 1e-60


def test_integers_are_divided_in_every_digit():
    with precise():
        thirds = [
            f.empirical_cdf(0, [0, 1, 2]),
            f.mixture_sampling_priors([1, 2, 2])[0],
            f.separate_sampling_priors(3)[0],
            f.local_density_estimate(1, 3, 1),
            f.knn_posterior([0], [[0], [1], [2]], [1, 2, 2], 3)[0],
            f.ml_gaussian_mean([[0], [0], [1]])[0],
        ]
        with more_digits(120):
            assert carried_error(f.empirical_cdf(0, [0, 1, 2]), F(1, 3)) < 1e-118
    assert max(carried_error(third, F(1, 3)) for third in thirds) < 1e-62


def test_arguments_come_by_name_and_in_any_sequence():
    x = (value for value in [Decimal(0), True])
    assert f.gaussian_density(Sigma=I2, mu=range(2), x=x) == pytest.approx(1 / (2 * pi))
    with pytest.raises(TypeError, match="Sigma"):
        f.gaussian_density([0], [0])


def test_a_matrix_passes_through_with_what_it_remembers():
    Sigma = f.Matrix([[2.0, 1.0], [1.0, 3.0]])
    with precise():
        assert f.inverse(Sigma) is f.inverse(Sigma)


def test_a_matrix_is_pickled_without_what_it_remembers():
    Sigma = f.Matrix([[F(2), 1], [1, 3]])
    f.gaussian_density([0, 0], [1, 1], Sigma)
    assert pickle.loads(pickle.dumps(Sigma)) == [[2, 1], [1, 3]]


def test_one_feature_needs_no_list():
    assert f.ml_gaussian_mean([1, 2, 3]) == [2]
    assert f.mahalanobis_distance(6, 0, 4) == 3
    assert f.euclidean_classifier(4, [0, 5, 9]) == 1
    assert f.parzen_classifier(0.9, [[0, 0.25], [1]], HALVES, 1, f.cube_window) == 1


@pytest.mark.parametrize("on", [False, True])
def test_a_sample_lies_in_its_own_bin(on):
    with precise(on):
        assert {float(f.histogram_density(n / 10, [n / 10], 0.1, 0)) for n in range(99)} == {10}


@pytest.mark.parametrize("on", [False, True])
@pytest.mark.parametrize(("step", "nearest"), [(0, 0), (F(1, 10**80), 1)])
def test_distances_between_fractions_are_ranked_exactly(on, step, nearest):
    X = [[F(1, 2) + step, F(1, 2)], [F(1, 10), F(7, 10)]]  # 1/4 + 1/4 = 1/100 + 49/100
    with precise(on):
        assert f.knn_rule([0, 0], X, ["a", "b"], 1) == nearest
        assert f.euclidean_classifier([0, 0], X) == nearest
        assert f.mahalanobis_classifier([0, 0], X, [[3, 0], [0, 3]]) == nearest


def test_a_likelihood_of_zero_is_a_clear_answer():
    assert f.likelihood_ratio_test([0.5, 0], HALVES, [[0, 1], [1, 0]]) == 0
    assert f.likelihood_ratio_test([0, 0.5], HALVES, [[0, 1], [1, 0]]) == 1


def test_a_search_may_start_where_the_density_is_undefined():
    def p(x, v):
        return f.gaussian_density_1d(x, 2, v)

    assert f.ml_estimate([1, 2, 3], p, (0, 10)) == pytest.approx(2 / 3, rel=1e-6)
    with pytest.raises(BayesRefError, match="above 0"):
        f.ml_estimate([1, 2, 3], p, (-1, 10))


def test_a_precise_result_prints_no_false_digit():
    with precise():
        peak, tail = f.gaussian_density_1d(0, 0, 1), f.gaussian_density_1d(50, 0, 1)
    assert f"{peak:.30f}" == "0.398942280401432677939946059934"
    assert (f"{peak}", f"{peak / 1e5:.3e}") == ("0.3989422804014327", "3.989e-06")
    # log₁₀ of the tail is −1250 log₁₀ e − log₁₀ √(2π) = −543.267192
    assert repr(tail).startswith("5.4051") and repr(tail).endswith("e-544")
    assert (f"{tail:.2e}", f"{1 / tail:.2g}", f"{tail:f}") == ("5.41e-544", "1.9e+543", "0.000000")


def test_the_stub_is_current():
    assert stub.PATH.read_text(encoding="utf-8") == stub.fresh(), "python -m tests.formulas.stub"


def test_a_class_of_prior_zero_is_ruled_out():
    g = [f.gaussian_discriminant([0], [0], [[1]], P) for P in (0, 1)]
    assert g[0] == -inf and f.discriminant_rule(g) == 1


@pytest.mark.parametrize("on", [False, True])
@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("bayes_rule", ([0, 0], HALVES), "log discriminants"),
        ("minimum_risk_rule", ([0, 0], HALVES, I2), "evidence above 0"),
        ("naive_bayes_rule", ([[0, 1], [1, 0]], HALVES), "smooth any zeros"),
        ("bayes_rule", ([1, 1, 1], HALVES), "likelihoods and priors do not match.* 3 and 2"),
        ("bayes_rule", ([1, -1], HALVES), "likelihoods: -1 is not allowed"),
        ("bayes_rule", ([1, 1], [0.5, 0.4]), "add up to 0.9"),
        ("bayes_rule", ({"a": 1, "b": 1}, HALVES), "as a list"),
        ("bayes_rule", (["1", "1"], HALVES), "expected a number"),
        ("two_class_rule", ([1, 1, 1], [0.5, 0.25, 0.25]), "for 2 classes"),
        (
            "minimum_risk_rule",
            ([1, 1], HALVES, [[0, 1]]),
            "likelihoods and loss .* 2 and 1 classes",
        ),
        ("likelihood_ratio_test", ([3, 2], HALVES, I2), "λ₁₂ > λ₁₁"),
        ("gaussian_density", ([0, nan], [0, 0], I2), "x: nan"),
        ("bayes_rule", (1, [1]), "as a list"),
        ("gaussian_density", (0, [0, 0], I2), "x and mu .* 1 and 2 features"),
        ("chernoff_bound", ([0, 0], I2, [0, 0, 0], I2, 0.5, 0.5), "mu_1 and mu_2 .* 2 and 3"),
        ("spherical_2d_expansion", ([0], [0], 1, 1), "for 2 features"),
        ("likelihood_ratio_threshold", (HALVES, [[0, 1, 1], [1, 0, 1]]), "for 2 decisions"),
        ("likelihood_ratio_threshold", ([0, 1], [[0, 1], [1, 0]]), "minimum_risk_rule"),
        ("three_coin_e_step", ([1], 2, HALVES), "theta_n has 2"),
        ("parzen_classifier", ([0], [[[0]]], HALVES, 1, f.cube_window), "S and priors"),
        ("nn_error_bound", (0.9, 2), "the error of a guess"),
        ("local_density_estimate", (5, 4, 1), "k ≤ N"),
        ("knn_bayes_rule", ([3, 1], [2, 6], 1), "kᵢ ≤ Nᵢ"),
        ("categorical_nb_estimate", ([1, 2, 3], [0, 0, 0], 1, 0, 2, 1), "every value"),
        ("error_probability", (abs, abs, 0.5, 0.5, (0, 2), (1, 3)), "overlap"),
        ("class_risk", (abs, [0, 1], [(0, 2), [(4, 5), (1, 3)]]), "overlap"),
        ("prior_from_interval", (5, 9, 1), "between 0 and 1"),
        ("gaussian_density", ([0, 0, 0], [0, 0, 0], I2), "do not match"),
        ("gaussian_density", ([0, 0], [0, 0], [[1, 2], [2, 4]]), "singular"),
        ("gaussian_density", ([0, 0], [0, 0], [[-1, 0], [0, -1]]), "positive definite"),
        ("gaussian_density", ([0, 0], [0, 0], [[2, 1], [0, 2]]), "symmetric"),
        ("gaussian_density", ([0, 0], [0, 0], [[1, 0]]), "square"),
        ("gaussian_density_1d", (0, 0, 0), "above 0"),
        ("shared_covariance_hyperplane", ([1], [1], [[1]], 0.5, 0.5), "divides by zero"),
        ("shared_covariance_hyperplane", ([1], [2], [[1]], 1, 0), "divides by zero"),
        ("shared_covariance_hyperplane", ([1], [2], [[1]], 0, 1), "ln 0"),
        ("bernoulli_discriminant", ([0.5, 1], 0.5), "smooth"),
        ("bernoulli_likelihood", ([2], [0.5]), "0 or 1"),
        ("ml_gaussian_mean", ([],), "at least one row"),
        ("ml_gaussian_mean", ([[1], [1, 2]],), "one length"),
        ("mixture_sampling_priors", ([1, "a"],), "sorted"),
        ("em_m_step", ([[0], [1]], [[1, 0], [1, 0]]), "divides by zero"),
        ("em_m_step", ([[0], [1]], [[1]]), "do not match"),
        ("gaussian_nb", ([1, 2], [1, 1], 2), "divides by zero"),
        ("kernel_density", ([0], [[1]], -1, f.gaussian_kernel), "h: -1"),
        ("kernel_density", ([0], [[1]], 1, "gaussian"), "expected a function"),
        ("knn_posterior", ([0], [[1]], [1], 2), "k ≤ N"),
        ("knn_posterior", ([0], [[1]], [1], 1.0), "whole number"),
        ("knn_density", ([0], [[0]], 1), "divides by zero"),
        ("minkowski_distance", ([0], [1], 0.5), "not a metric"),
        ("chernoff_exponent", ([0], [[1]], [1], [[2]], 1.5), "from 0 to 1"),
        ("ml_estimate", ([1], max, (0, inf)), "finite interval"),
        ("integral", (abs, (1, 0)), "not a region"),
    ],
)
def test_an_undefined_result_is_an_error(name, arguments, message, on):
    with precise(on), pytest.raises(BayesRefError, match=message):
        getattr(f, name)(*arguments)


def test_a_singular_covariance_has_its_own_error():
    with pytest.raises(SingularCovarianceError):
        f.gaussian_density([0, 0], [0, 0], [[0.1, 0.3], [0.3, 0.9]])


@pytest.mark.parametrize(
    "compute",
    [
        lambda: f.gaussian_discriminant([1e200], [0], [[1]], 1),
        lambda: f.sample_variance([0, 1e200]),
        lambda: f.em_m_step([[0], [1e200]], [[1], [1]])[2][0][0][0],
        lambda: f.bayes_rule([f.gaussian_density_1d(50, mu, 1) for mu in (0, 1)], HALVES)[0],
    ],
)
def test_precise_is_the_remedy_that_an_overflow_names(compute):
    with pytest.raises(BayesRefError, match=r"precise\(\)"):
        compute()
    with precise():
        assert 0 < abs(compute()) < inf


@pytest.mark.parametrize(
    ("function", "region", "expected"),
    [
        (lambda x: f.gaussian_density_1d(x, 300, 4), (-inf, inf), 1),
        (lambda x: f.gaussian_density_1d(x, 0, 1e-12), (-inf, inf), 1),
        (lambda x: f.gaussian_density_1d(x, 1e6, 1), (1e6, inf), 0.5),
        (lambda x: 1 / (1 + x * x), (-inf, -1), pi / 4),
        (lambda x: 1 / x / x, (1e30, inf), 1e-30),
        (lambda x: x < 0.123, [(0, 1), (-3, -2)], 1.123),
        (lambda x: abs(x - 1e-4), (0, 1), (1e-8 + 0.9999**2) / 2),
        (sqrt, (0, 4), 16 / 3),
        (abs, [], 0),
        (lambda x: 1, [(0, 1), (0.5, 1)], 1),
        (lambda x: 2 * x, [(1, 3), (0, 2), (1, 2), (5, 6)], 20),
        (lambda v: f.gaussian_density_1d(0, 0, v), (0, 2 * pi), 2),  # undefined at v = 0
    ],
)
def test_integral(function, region, expected):
    assert f.integral(function, region) == pytest.approx(expected, rel=1e-10, abs=0)


def test_a_divergent_integral_is_refused():
    with pytest.raises(BayesRefError, match="does not settle"):
        f.integral(lambda x: 1 / x, (1, inf))


def test_a_body_holds_only_mathematics():
    for formula in formulas().values():
        for function in formula.definitions():
            (tree,) = ast.parse(function.source).body
            kinds = {type(node) for node in ast.walk(tree)}
            assert not kinds & {ast.Raise, ast.Try, ast.Assert, ast.With, ast.While}
            assert tree.end_lineno - tree.body[0].end_lineno <= 11, function.name
            # A constant such as 1/3 or 3.14 would be rounded to a float.
            for node in ast.walk(tree):
                assert not (isinstance(node, ast.Constant) and isinstance(node.value, float))


def test_help_shows_the_slides_symbols():
    assert list(inspect.signature(f.gaussian_density).parameters) == ["x", "mu", "Sigma"]
    assert "gaussian_density" in dir(f) and not hasattr(f, "gaussian_destiny")


@pytest.mark.skipif(sys.platform == "emscripten", reason="no processes")
def test_one_section_loads_alone():
    code = "import sys; from bayes_ref.formulas import mixtures; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert "bayes_ref.formulas.mixtures" in loaded
    assert not {"bayes_ref.formulas.gaussian_classes", "statistics"} & set(loaded)
