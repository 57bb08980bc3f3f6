"""Error analysis at poles, jumps, heavy tails and the ends of the range of floats."""

import math
from dataclasses import dataclass

import pytest
from pytest import approx

import bayes_ref as br
from bayes_ref import plots
from bayes_ref.densities.base import Density
from tests.analysis.test_error import Phi, model


def assert_covers(found, truth, limit):
    assert abs(found.value - truth) <= found.uncertainty <= limit * truth


def student(mean, dof, scale=1):
    return br.StudentT([mean], [[scale]], dof)


class Power:
    """p(x) = s·d^(s − 1), at a distance d < 1 to one side of c. It fails elsewhere."""

    def __init__(self, c, s, side):
        self.c, self.s, self.side = c, s, side

    def log_pdf(self, x):
        d = self.side * (x - self.c)
        return math.log(self.s) + (self.s - 1) * math.log(d) if d < 1 else -math.inf


@pytest.mark.parametrize(("first", "second", "dof"), [(3, 5, 1), (5, 3, 1)])
def test_tails_that_tie_by_rounding_make_no_region(first, second, dof):
    left, right = br.decision_regions(model("equal", student(first, dof), student(second, dof)))
    assert (left.high, left.decision) == (approx(4, abs=1e-12), int(second < first))
    assert right.decision == int(first < second)


def test_a_true_tie_goes_to_the_first_class():
    found = br.decision_regions(model("equal", br.Uniform(1, 3), br.Uniform(0, 2)))
    assert found[1:3] == [(0, 1, 1), (1, approx(3), 0)]


@pytest.mark.parametrize("unit", [1e300, 8e307, 1e-300])
def test_uniform_classes_of_any_size(unit):
    pair = model("equal", br.Uniform(0, unit), br.Uniform(0, 2 * unit))
    assert_covers(br.bayes_error(pair), 0.25, 1e-12)
    assert_covers(br.nearest_neighbor_error(pair), 1 / 3, 1e-10)
    assert_covers(br.bhattacharyya_bound(pair), 8**-0.5, 1e-10)


def test_tails_with_mass_beyond_the_floats():
    # ½ I(ν/(ν + 1); ν/2, ½), by mpmath.
    assert_covers(
        br.bayes_error(model("equal", student(0, 0.01), student(2, 0.01))),
        0.48525113954962584,
        1e-10,
    )


def test_a_crossing_nearer_to_a_pole_than_any_float_is_admitted():
    found = br.bayes_error(model([0.001, 0.999], Power(1, 0.1, -1), Power(1, 0.2, -1)))
    t = 0.001 / 0.999 / 2  # they cross where d^0.1 = t
    assert_covers(found, 0.001 * (1 - t) + 0.999 * t * t, 0.3)


def test_a_formula_that_fails_where_only_the_other_class_has_mass():
    pair = model("equal", Power(0, 1, 1), br.Normal(0, 1))  # the first is uniform on (0, 1)
    assert_covers(br.bayes_error(pair), (Phi(1) - 0.5) / 2, 1e-9)
    assert "P(error) = 0.171" in plots.plot_classifier(pair).svg


def test_classes_narrower_than_the_floats_around_them():
    assert br.bayes_error(model([0.3, 0.7], br.Beta(0.5, 3), br.Uniform(0, 5e-324))).value < 1e-99
    found = br.bayes_error(model("equal", br.Normal(0, 1), br.KernelDensity([1e20], 1, "box")))
    assert found.value <= found.uncertainty


def test_classes_a_million_deviations_apart():
    # Completing the square: ∫ exp(−β(x − μ)²/2 − (1 − β)x) dx, at β = ½.
    exact = 5e5 - 0.25 + math.log(math.tau) / 4 - math.log(2 * math.tau) / 2
    densities = br.Normal(1e6, 1), br.Exponential(1)
    assert br.chernoff_exponent(*densities, 0.5) == approx(exact, rel=1e-13)
    assert br.chernoff_bound(model("equal", *densities), beta=0.9).value == 0


def test_a_subclass_with_mass_beyond_its_parents_outcomes_is_refused():
    class Poisson(br.Binomial):
        def log_pdf(self, k):
            return -1 - math.lgamma(k + 1)

    with pytest.raises(br.BayesRefError, match="sample"):
        br.bayes_error(model("equal", Poisson(2, 0.5), br.Binomial(2, 0.5)))
    with pytest.raises(br.BayesRefError, match="no formula"):
        br.entropy(Poisson(2, 0.5))


def test_a_new_family_needs_only_its_formula():
    @dataclass(frozen=True, init=False)
    class Logistic(Density):
        mean: float

        def __init__(self, mean):
            self.set_fields(mean=mean)

        def log_density(self, x):
            z = abs(x[0] - self.mean)
            return -z - 2 * math.log1p(math.exp(-z))

    pair = model("equal", Logistic(50), Logistic(52))
    assert_covers(br.bayes_error(pair), 1 / (1 + math.e), 1e-9)
    assert br.entropy(Logistic(50)) == approx(2, rel=1e-9)
    assert "Threshold at 51" in plots.plot_classifier(pair).svg
