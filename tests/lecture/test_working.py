import doctest
from fractions import Fraction as F
from html import unescape

import pytest

from bayes_ref import BayesRefError, formulas as f, precise
from bayes_ref.formulas.notation import Labels, Values, formula, ln
from bayes_ref.formulas.results import rounded
from bayes_ref.formulas.sections import FORMULAS
from bayes_ref.lecture import working


def rows(steps):
    return {step.code: step.values for step in steps.steps}


@pytest.mark.parametrize("name", FORMULAS)
def test_the_working_gives_the_formulas_own_result(name):
    calls = []

    def both(*arguments):
        steps = working(FORMULAS[name], *arguments)
        calls.append(steps)
        assert steps.result == FORMULAS[name](*arguments)
        assert steps.result == rounded(steps.steps[-1].values[-1], name)
        assert max(map(len, str(steps).splitlines())) <= 100
        return steps.result

    names = {**FORMULAS, name: both, "print": lambda *_: None}
    for example in doctest.DocTestParser().get_examples(FORMULAS[name].__doc__):
        exec(example.source, names)
    assert calls


def test_each_line_and_call_stands_beside_its_value():
    assert str(working(f.gaussian_density, [1, 2], [0, 0], Sigma=[[2, 1], [1, 2]])) == (
        "D = len(x)                                        2\n"
        "    inverse(Sigma)                                "
        "[[0.666667  -0.333333]  [-0.333333  0.666667]]\n"
        "d2 = (x - mu) @ inverse(Sigma) @ (x - mu)         2\n"
        "    exp(-d2 / 2)                                  0.367879\n"
        "    det(Sigma)                                    3\n"
        "    sqrt(det(Sigma))                              1.73205\n"
        "return exp(-d2 / 2) / ((2 * pi) ** (D / 2) * sq…  0.0338038"
    )


def test_a_sum_lists_its_terms_and_fractions_stay_exact():
    steps = working(f.evidence, [F(1, 3), 1, 2], [F(1, 2), F(1, 3), F(1, 6)])
    assert "1/6, 1/3, 1/3\n" in str(steps) and steps.result == F(5, 6)


def test_a_comparison_shows_both_sides():
    shown = rows(working(f.two_class_rule, [0.5, 0.25], [0.25, 0.75]))
    assert (shown["p_1 * P_1"], shown["p_2 * P_2"]) == ([1 / 8], [3 / 16])


def test_many_terms_are_cut_short_and_counted():
    assert ", … (500 in all)\n" in str(working(f.ml_variance_known_mean, range(500), 0))


def test_only_the_run_that_gave_the_result_is_shown():
    with precise():  # the Fractions meet a logarithm, and the body runs again
        assert rows(working(f.log_discriminant, F(1), F(1, 2)))["ln(likelihood)"] == [0]


def test_a_readers_own_formula_may_use_the_names_around_it():
    base = 2

    @formula
    def bits(xs: Values) -> float:
        n = 0
        for x in xs:
            n += ln(x) / ln(base)
        return n

    assert rows(working(bits, [2, 8]))["n += ln(x) / ln(base)"] == pytest.approx([1, 4])


def test_a_table_keeps_text_as_text():
    @formula
    def first(t: Labels) -> object:
        return t[0]

    html = working(first, ["<b>$"])._repr_html_()
    assert "<b>" not in html and "<b>$" in unescape(html) and "<table>" in html


def test_the_formulas_conditions_still_hold():
    with pytest.raises(BayesRefError, match="evidence above 0"):
        working(f.two_class_rule, [0, 0], [0.5, 0.5])


@pytest.mark.parametrize("given", [len, "bayes-rule", lambda x: x, eval("lambda x: x")])
def test_what_has_no_source_is_refused(given):
    with pytest.raises(BayesRefError, match="written with def"):
        working(given, 1)


def test_a_variable_that_changes_is_shown_as_it_was():
    def squares(xs):
        s = 0
        sums = []
        for x in xs:
            s += x * x
            sums.append(s)
        return sums

    steps = working(squares, [1, 2, 3])
    assert steps.result == rows(steps)["s += x * x"] == [1, 5, 14]
    assert rows(steps)["sums = []"] == [[]]
