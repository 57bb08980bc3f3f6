"""A formula that is called plainly gives the right answer, or refuses."""

import math
from array import array
from decimal import Decimal
from fractions import Fraction as F

import pytest

from bayes_ref import BayesRefError, formulas as f, precise
from bayes_ref.formulas.calling import in_full_digits, replaced
from bayes_ref.numerics.precision import Precise, is_precise
from tests.problems import carried_error

HALVES = [0.5, 0.5]


def near(value, digits=12):
    return pytest.approx(value, rel=10**-digits, abs=0)


def test_floats_do_not_run_out_inside_a_formula():
    assert f.ball_volume(1, 342) == near(math.pi**171 / math.factorial(170) / 171)
    P = F(0.05)
    exact = math.comb(1000, 300) * P**300 * (1 - P) ** 700
    assert f.region_count_law(300, 1000, 0.05) == float(exact) == near(6.79493e-143, 5)
    assert f.minkowski_distance([0, 0], [0.3, 0.4], 1000) == 0.4
    for s in (1e200, 1e-200):
        g = f.gaussian_discriminant([0, 0], [0, 0], [[s, 0], [0, s]], 1)
        assert g == near(-math.log(math.tau * s))


def test_floats_do_not_cancel_inside_a_formula():
    assert f.sample_variance_from_squares([1e9, 1e9 + 1, 1e9 + 2]) == 2 / 3


def test_a_result_holds_plain_floats():
    pi, mu, Sigma = f.em_m_step([[0.1], [4], [5]], [[0.75, 0.25], HALVES, [0, 1]])
    assert {type(x) for x in [*pi, *mu[0], *Sigma[1][0], f.evidence([1, 2], HALVES)]} == {float}


def test_a_nested_call_is_not_rounded():
    assert f.bayes_rule([5e-324, 5e-324], [0.25, 0.75]) == [0.25, 0.75]
    assert f.ml_gaussian_covariance([2.0**53, 2.0**53 + 2]) == [[1]]  # the mean is no float


def test_a_formula_that_takes_a_function_runs_in_the_callers_precision():
    def p(x, theta):
        return f.gaussian_density_1d(x, theta, 1)

    assert f.likelihood_function([0, 0], p, 0) == near(1 / math.tau)
    assert type(f.plug_in_density(0, lambda x, theta: is_precise() or p(x, theta), 0)) is float
    with precise():
        assert type(f.plug_in_density(0, p, 0)) is Precise


@in_full_digits
def far_posteriors(x, *, means=(0, 1)):
    likelihoods = [f.gaussian_density_1d(x, mu, 1) for mu in means]
    return [(f.bayes_rule(likelihoods, HALVES), None, "label", 3)]


def test_in_full_digits_rounds_once():
    ((P, *others),) = far_posteriors(2.0**29, means=(0, 2.0**-29))  # each density is exp(−1.4e17)
    assert P[0] == near(1 / (1 + math.e)) and type(P[0]) is float
    assert others == [None, "label", 3]
    with precise():
        assert carried_error(sum(far_posteriors(50)[0][0]), 1) < 1e-60


def test_a_replacement_reaches_nested_calls_and_may_call_the_original():
    def unbiased(X):
        return f.ml_gaussian_covariance(X) * len(X) / (len(X) - 1)

    X, t = [0, 2, 1, 4, 7], ["a", "a", "b", "b", "b"]
    with replaced({f.ml_gaussian_covariance: unbiased}):
        assert f.pooled_covariance(X, t) == [[(2 * 2 + 3 * 9) / 5]]
    assert f.pooled_covariance(X, t) == [[4]]
    with pytest.raises(BayesRefError, match="cannot be replaced"):
        replaced({abs: max})


def test_covariances_by_hand():
    X = [[F(1), 0], [3, 1], [2, 5], [0, 0], [2, -4]]
    assert f.ml_gaussian_covariance(X[:3]) == [[F(2, 3), F(1, 3)], [F(1, 3), F(14, 3)]]
    assert f.pooled_covariance(X, [7, 7, 7, 2, 2]) == [[F(4, 5), F(-3, 5)], [F(-3, 5), F(22, 5)]]


def test_equal_floats_have_no_variance():
    xs = [1e-5] * 7  # each has 69 digits
    assert f.sample_variance(xs) == f.sample_variance_from_squares(xs) == 0
    assert f.ml_gaussian_covariance(xs) == [[0]]
    assert f.mean_and_covariance(xs[:4], [0.25] * 4)[1] == [[0]]
    assert f.sample_variance([0, 2e-150]) == near(1e-300)


@pytest.mark.parametrize("on", [False, True])
@pytest.mark.parametrize("x0", [0, 1000])
def test_a_decimal_lies_on_the_edge_that_it_lies_on_on_paper(on, x0):
    xs = [(10 * x0 + i) / 10 for i in range(10)]
    with precise(on):
        for x in xs[1:-1]:
            assert f.histogram_density(x + 0.05, xs, 0.1, x0 - 1) == 1
            assert f.naive_estimator(x, xs, 0.2) == f.cdf_difference_density(x, xs, 0.1) == 1
            assert f.window_count(x, xs, 0.2) == 3


def test_a_long_binary_fraction_stays_on_its_edge_too():
    h = 1 / 3e7
    assert f.histogram_density(2.5 * h, [2 * h], h, 0) == 1 / h == f.naive_estimator(h, [h / 2], h)


@pytest.mark.parametrize("on", [False, True])
def test_a_decimal_is_not_rounded(on):
    with precise(on):
        for x in map(Decimal, ("0.3", "0.1")):
            assert f.empirical_cdf(x, [x]) == 1
            assert f.empirical_cdf(x, [x + Decimal("1e-25")]) == 0


def normals(*means, variance=1):
    return [lambda x, mu=mu: f.gaussian_density_1d(x, mu, variance) for mu in means]


def test_a_far_peak_is_found_or_its_mass_is_missed():
    assert f.bayes_error(*normals(1200, 1202), 0.5, 0.5) == near(math.erfc(0.5**0.5) / 2, 9)
    assert f.region_probability(*normals(1200), (0, math.inf)) == near(1, 9)

    def needle(x):
        return math.exp(-(((x - 1e7) / 1e-2) ** 2) / 2) / 1e-2 / math.tau**0.5

    for call in (
        lambda: f.bayes_error(needle, needle, 0.5, 0.5),
        lambda: f.entropy(needle),
        lambda: f.class_risk(needle, [0, 1], [(-math.inf, 0), (0, math.inf)]),
    ):
        with pytest.raises(BayesRefError, match="integrate to 1"):
            call()


def falling(x):
    return 2 - 2 * x


def rising(x):
    return 2 * x


def test_an_iterator_is_read_once():
    R_1, R_2 = zip([0], [0.5]), zip([0.5], [1])
    assert f.error_probability(falling, rising, 0.5, 0.5, R_1, R_2) == near(0.25)
    assert f.class_risk(rising, [0, 1], [iter([0, 0.5]), zip([0.5], [1])]) == near(0.75)


def test_a_row_that_is_refilled_counts_as_it_was():
    def rows():
        row = array("d", [0])
        for row[0] in (1, 2, 6):
            yield row

    assert f.ml_gaussian_mean(rows()) == [3]


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("error_probability", (falling, rising), ((0, 0.5), (0.5, 1))),
        ("bayes_optimality", (falling, rising), ((0, 0.5),)),
        ("bayes_error", (falling, rising), ((0, 1),)),
        ("chernoff_inequality", (falling, rising), (0.5, (0, 1))),
        ("chernoff_bound", (0, 1, 4, 2), ()),
        ("bhattacharyya_bound", (0, 1, 4, 2), ()),
    ],
)
def test_two_priors_must_add_up(name, before, after):
    with pytest.raises(BayesRefError, match="divide the priors by their sum"):
        getattr(f, name)(*before, 0.9, 0.9, *after)


@pytest.mark.parametrize("m_step", [f.em_m_step, f.mixture_complete_data_ml])
@pytest.mark.parametrize("shares", [[[9, 1], [8, 2], [1, 9]], [[1, 1], [1, 0], [0, 1]]])
def test_each_rows_shares_must_add_up(m_step, shares):
    with pytest.raises(BayesRefError, match="add up to"):
        m_step([[0], [4], [5]], shares)


def test_labels_may_come_as_a_column():
    assert f.categorical_nb_estimate(["r", "r", "b"], [[1], [1], [2]], "r", 1, 2, 1) == 0.75
    assert f.mixture_sampling_priors([(1, 2), (1, 2), (0, 5)]) == [1 / 3, 2 / 3]
    with pytest.raises(BayesRefError, match="not a label"):
        f.gaussian_nb([1, 2], [[1, 0], [0, 1]], 1)


def test_a_formula_that_takes_a_function_starts_again_where_floats_run_out():
    def p(x, theta):
        return f.gaussian_density_1d(x, theta, 1)

    assert f.log_likelihood(iter([50]), p, 0) == near(-1250 - math.log(math.tau) / 2)
    assert f.parzen_classifier([100], [[0], [1]], HALVES, 1, f.gaussian_kernel) == 1
    wide = [[1e200, 0], [0, 1e200]]  # whose determinant is no float
    density = f.plug_in_density([0, 0], lambda x, mu: f.gaussian_density(x, mu, wide), [0, 0])
    assert density == near(1e-200 / math.tau)
    D, h = 300, 0.125  # the window is exp(−876)
    expected = math.exp(-2 * D - D * math.log(h * math.tau**0.5))
    assert f.kernel_density([0] * D, [[2 * h] * D], h, f.gaussian_kernel) == near(expected, 11)
    posterior = f.parameter_posterior(0, [-40, 40], p, lambda theta: 1, (-8, 8))
    assert posterior == near(math.pi**-0.5) and type(posterior) is float


def test_a_near_peak_does_not_hide_a_far_one():
    far_and_near = *normals(1200, 0), 0.5, 0.5
    with pytest.raises(BayesRefError, match="split near each peak"):
        f.bayes_optimality(*far_and_near, (0, math.inf))
    assert f.bayes_optimality(*far_and_near, [(0, 1200), (1200, math.inf)]) == near(0.25, 9)
