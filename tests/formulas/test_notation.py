"""A reader's own formulas, written with the notation."""

import math
import pydoc
import runpy
import sys
from fractions import Fraction as F

import pytest

from bayes_ref import BayesRefError, formulas, precise
from bayes_ref.formulas.notation import Variance, argmax_over, exp, formula, ln, pi, sqrt
from tests.problems import carried_error

PI = F("3.141592653589793238462643383279502884197169399375105820974944592307816")
OWN = """
import bayes_ref.formulas.notation as n
from bayes_ref.formulas.notation import *

Spread = Covariance

@formula
def own(p: Point, S: Spread, v: n.Vector, scale: float = 2, note=None) -> float:
    return (p @ S @ p + v @ v) * scale
"""


@pytest.mark.parametrize("first", ["", "from __future__ import annotations"])
def test_annotations_count_however_they_are_spelled(tmp_path, first):
    (path := tmp_path / "own.py").write_text(first + OWN + "result = own([1], [[1]], [1])")
    own = runpy.run_path(str(path))["own"]
    assert own([F(1, 2), 0], [[2, 1], [1, 2]], [3]) == 19  # p may be below 1: names mean nothing
    assert own([0.5], 4, [0], scale=-1, note="anything") == -1
    with pytest.raises(BayesRefError, match=r"S: .*positive definite"):
        own([0], [[-1]], [0])
    with pytest.raises(BayesRefError, match="p and S do not match"):
        own([0, 0], [[1]], [0])


TYPED = """
from typing import TYPE_CHECKING
from bayes_ref.formulas.notation import formula

if TYPE_CHECKING:
    from bayes_ref.formulas.notation import Variance
    from nowhere import Note

@formula
def third(sigma2: Variance, note: list[Note]) -> Note:
    return sigma2 / 3, note
"""


@pytest.mark.parametrize("first", ["", "from __future__ import annotations"])
def test_an_annotation_may_name_what_only_a_type_checker_imports(first):
    if not first and sys.version_info < (3, 14):
        pytest.skip("Python itself evaluates these annotations")
    exec(first + TYPED, names := {})
    assert names["third"](F(1), "as given") == (F(1, 3), "as given")
    with pytest.raises(BayesRefError, match="variance above 0"):
        names["third"](-1, None)


def test_help_names_each_symbols_kind():
    text = pydoc.render_doc(formulas.gaussian_density, renderer=pydoc.plaintext)
    assert "gaussian_density(x: Point, mu: Point, Sigma: Covariance) -> float" in text


@pytest.mark.parametrize(
    "use",
    [
        lambda p: p / 2,
        lambda p: 3 / p,
        lambda p: p * 3 - 1,
        lambda p: 1 - p,
        lambda p: -p + p * p,
        lambda p: abs(p) ** 3,
    ],
)
def test_pi_is_a_number_in_either_precision(use):
    assert type(use(pi)) is float and use(pi) == use(math.pi)
    with precise():
        assert carried_error(use(pi), use(PI)) < 1e-60


def test_pi_goes_through_the_operations():
    assert (sqrt(pi), pi, 2**pi) == (math.sqrt(math.pi), math.pi, 2**math.pi)
    with precise():
        assert carried_error(exp(ln(pi)), PI) < 1e-60


def test_a_search_ends_where_its_least_width_underflows():
    assert argmax_over(lambda x: -x, (0, 1e-300)) == 0


def test_the_formulas_shadow_none_of_a_callers_names():
    names = {}
    exec("from bayes_ref.formulas import *", names)
    assert "bayes_rule" in names and not {"sum", "zip", "exp", "pi", "formula"} & set(names)


def test_a_star_in_a_signature_is_refused():
    for body in lambda *xs: sum(xs), lambda x, *, s=2: x * s:
        with pytest.raises(BayesRefError, match="name each symbol"):
            formula(body)(1)


def test_a_list_of_symbols_keeps_their_domain():
    @formula
    def pooled(variances: list[Variance]):
        return sum(variances) / len(variances)

    assert pooled([1, 2]) == 1.5
    with pytest.raises(BayesRefError, match="variance above 0"):
        pooled([1, -2])


def test_a_nan_label_and_flat_counts_are_refused():
    with pytest.raises(BayesRefError, match="a label is NaN"):
        formulas.mixture_sampling_priors([1, math.nan])
    with pytest.raises(BayesRefError, match="a sequence"):
        formulas.multinomial_nb_estimate([3, 1, 0], 1)
