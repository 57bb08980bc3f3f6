import code
import doctest
import math
import re
import runpy
import sys
import threading
from fractions import Fraction as F
from html import unescape
from pathlib import Path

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
        assert not any(
            "…" in step.code or re.fullmatch(r"(\w+ = )?len.\w+.", step.code)
            for step in steps.steps
        )
        assert max(map(len, str(steps).splitlines())) <= 100
        return steps.result

    names = {**FORMULAS, name: both, "print": lambda *_: None}
    for example in doctest.DocTestParser().get_examples(FORMULAS[name].__doc__):
        exec(example.source, names)
    assert calls


def test_each_line_call_and_product_stands_beside_its_value():
    Sigma = [[1, 1, 0], [1, 2, 1], [0, 1, 5]]
    assert str(working(f.gaussian_density, [1, 2, 4], [0, 0, 1], Sigma=Sigma)).split("\n") == [
        "    x - mu                                  [1  2  3]",
        "    inverse(Sigma)                          [ 2.25  -1.25   0.25]",
        "                                            [-1.25   1.25  -0.25]",
        "                                            [ 0.25  -0.25   0.25]",
        "    (x - mu) @ inverse(Sigma)               [0.5  0.5  0.5]",
        "d2 = (x - mu) @ inverse(Sigma) @ (x - mu)   3",
        "    -d2 / 2                                 -1.5",
        "    exp(-d2 / 2)                            0.22313",
        "    2 * pi                                  6.28319",
        "    D / 2                                   1.5",
        "    (2 * pi) ** (D / 2)                     15.7496",
        "    det(Sigma)                              4",
        "    sqrt(det(Sigma))                        2",
        "    (2 * pi) ** (D / 2) * sqrt(det(Sigma))  31.4992",
        "return exp(-d2 / 2) / ((2 * pi) ** (D / 2) * sqrt(det(Sigma)))",
        "                                            0.00708367",
    ]


def test_the_probes_of_a_search_are_left_out():
    steps = working(f.chernoff_bound, [0], [[1]], [4], [[1]], 0.5, 0.5)
    assert {step.times for step in steps.steps} == {1}
    assert rows(steps)["exp(-k)"] == [pytest.approx(math.exp(-2))]


def test_an_inverse_that_is_remembered_is_worked_out_again():
    A = f.Matrix([[2.0]])
    f.inverse(A)
    assert rows(working(f.inverse, A))["R[j] = R[j] / R[j][j]"] == [[1, 0.5]]


def test_a_sum_lists_its_terms_and_fractions_stay_exact():
    steps = working(f.evidence, [F(1, 3), 1, 2], [F(1, 2), F(1, 3), F(1, 6)])
    assert "1/6, 1/3, 1/3\n" in str(steps) and steps.result == F(5, 6)


def test_a_comparison_shows_both_sides():
    shown = rows(working(f.two_class_rule, [0.5, 0.25], [0.25, 0.75]))
    assert (shown["p_1 * P_1"], shown["p_2 * P_2"]) == ([1 / 8], [3 / 16])


def test_many_terms_are_cut_short_and_counted():
    assert "… (500 in all)\n" in str(working(f.ml_variance_known_mean, range(500), 0))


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


@pytest.mark.parametrize("change", [("+", "-"), ("1", "2"), ("1", "1.0"), ("next_", "other_")])
def test_a_function_whose_file_has_changed_is_refused(tmp_path, change):
    source = "def next_up(x):\n    return x + 1\n"
    (path := tmp_path / "mine.py").write_text(source)
    next_up = runpy.run_path(str(path))["next_up"]
    path.write_text("# only a comment\n" + source)
    assert working(next_up, 1).result == 2
    path.write_text(source.replace(*change))
    with pytest.raises(BayesRefError, match="has changed"):
        working(next_up, 1)


def test_a_method_its_defaults_and_its_decorators_are_its_own():
    class Scale:
        __factor = 3

        def times(self, x, offset=0):
            return self.__factor * x + offset

    Scale.times.__defaults__ = (100,)
    steps = working(Scale().times, 2)
    assert steps.result == 106 and rows(steps)["self.__factor * x"] == [6]
    assert (
        type(working(f.gaussian_density_1d.__wrapped__, 0.0, 0.0, 1.0).steps[0].values[0]) is float
    )


def test_a_call_to_itself_is_one_step_and_another_threads_is_none():
    def factorial(n, disturb=False):
        if disturb:
            (other := threading.Thread(target=factorial, args=[9])).start()
            other.join()
        return n * factorial(n - 1) if n else 1

    own = factorial.__code__
    steps = working(factorial, 4, disturb=sys.platform != "emscripten")
    assert rows(steps)["factorial(n - 1)"] == [6] and factorial.__code__ is own


def test_the_readmes_first_example_runs_at_a_prompt_that_keeps_no_source(capsys):
    readme = (Path(__file__).resolve().parents[2] / "README.md").read_text(encoding="utf-8")
    console = code.InteractiveConsole()
    for line in re.search(r"```python\n(.*?)```", readme, re.S)[1].split("\n"):
        console.push(line)
    printed = capsys.readouterr()
    assert not printed.err and "exp(" in printed.out
