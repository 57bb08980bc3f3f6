import doctest
import re
import runpy
import subprocess
import sys
from inspect import signature
from pathlib import Path

import pytest

from bayes_ref.formulas import fitted
from bayes_ref.formulas.sections import FORMULAS
from bayes_ref.lecture.catalogue import classifiers, errata, formulas
from tests.cli.running import refusal, succeed

HEADING = r"^([\w.-]+): .*\n=+$"


def shown(*words):
    """Return the ids that are printed in full."""
    return re.findall(HEADING, succeed("formula", *words).out, re.M)


def test_an_entry_has_the_formula_its_function_its_place_and_its_erratum():
    out = succeed("formula", "mahalanobis-classifier").out
    parts = [
        "dₘ = √((x − μ)ᵀ Σ⁻¹ (x − μ))",
        'Beigy, Probabilistic Generative Classifiers: "Minimum distance classifier"',
        "Erratum E6 (Beigy)",
        "printed gives: 9",
        "right gives:   3",
        "mahalanobis_distance in bayes_ref/formulas/gaussian_classes.py\n",
        "def mahalanobis_distance(",
        "return sqrt((x - mu) @ inverse(Sigma) @ (x - mu))",
        "mahalanobis_distance([6], [0], [[4]])",
        "def mahalanobis_classifier(",
        "In the models",
    ]
    places = [out.index(part) for part in parts]
    assert places == sorted(places)


def test_every_id_prints_itself_alone_and_something_to_read_or_run():
    for name in formulas():
        out = succeed("formula", name).out
        assert re.findall(HEADING, out, re.M) == [name] + ["fitted.gaussian_nb"] * (
            name == "gaussian-nb"
        )
        assert re.search(r"^    (def|class) |^Worked in|^Demonstrated|^In the models", out, re.M), (
            name
        )
        assert not re.search(r"[$]|\\[a-z]{2}", out), name


def test_every_erratum_can_be_asked_for():
    for name in errata():
        assert f"Erratum {name} (" in succeed("formula", name.lower()).out


def test_a_function_is_shown_whole_with_its_conditions():
    out = succeed("formula", "bernoulli_discriminant").out
    assert "    @formula\n    @provided(lambda q:" in out and "        return w, w0\n" in out


@pytest.mark.parametrize("name", [name for name, own in formulas().items() if own.functions])
def test_the_source_runs_and_prints_its_examples_results(name, tmp_path, capsys):
    (path := tmp_path / "mine.py").write_bytes(succeed("formula", name, "--source").out.encode())
    defined = runpy.run_path(str(path))
    printed = capsys.readouterr().out
    for function in formulas()[name].definitions():
        assert defined[function.name].__module__ == "<run_path>"
        for example in doctest.DocTestParser().get_examples(function.docstring):
            wanted = re.findall(r"-?[\d.]+", example.want)
            assert " ".join(wanted) in " ".join(re.findall(r"-?[\d.]+", printed))


def test_an_id_without_a_function_has_its_example_as_source_or_none():
    assert "def main(" in succeed("formula", "disease-test", "--source").out
    assert "no function" in refusal("formula", "metric-axioms", "--source")


def test_a_worked_case_prints_its_script():
    assert "f.bayes_rule(likelihoods, PRIORS)" in succeed("formula", "disease-test").out


def test_an_erratum_is_told_once():
    assert succeed("formula", "chernoff").out.count("Erratum E19 (") == 1


def test_a_theorem_names_its_demonstration():
    assert "test_theorems.py::test_metric_axioms" in succeed("formula", "metric-axioms").out


@pytest.mark.parametrize(
    ("words", "first"),
    [
        (["Bayes", "Rule"], "bayes-rule"),
        (["determinant"], "det"),
        (["mahal"], "mahalanobis-classifier"),
        (["cramér"], "cramer-rao-bound"),
        (["Cramer-Rao"], "cramer-rao-bound"),
        (["factorization"], "diagonal-factorisation"),
        (["neighbor", "rule"], "knn-rule"),
        (["laplace"], "categorical-nb-estimate"),
        (["manhattan"], "minkowski-distance"),
        (["fit_lda"], "shared-covariance-discriminant"),
        (["histograms"], "histogram-density"),
        (["EM"], "three-coin-em"),
        (["gradient"], "ml-estimate"),
        (["latent"], "mixture-complete-data-ml"),
        (["loss", "matrix"], "minimum-risk-rule"),
        (["expectation", "maximization"], "em-e-step"),
        (["cube_window"], "window-count"),
    ],
)
def test_words_find_formulas(words, first):
    assert shown(*words)[0] == first


def test_of_many_matches_three_are_shown_and_the_rest_listed():
    assert shown("chernoff") == ["chernoff-inequality", "chernoff-exponent", "chernoff-bound"]
    listed = succeed("formula", "gaussian").out.split("These match too")[1]
    assert shown("gaussian") == ["fitted.gaussian"]
    assert "gaussian-nb" in listed and "gaussian-kernel" in listed


def test_no_word_lists_every_id_in_order():
    assert re.findall(r"^  (\S+)", succeed("formula").out, re.M) == [
        *formulas(),
        *(own.id for own in classifiers().values()),
    ]


@pytest.mark.parametrize(
    ("word", "advice"),
    [
        ("batacharya", "try bhattacharyya"),
        ("E34", "E1 to E33"),
        ("zzzz", "try one word"),
        ("", "try one word"),
        ("(*", "try one word"),
    ],
)
def test_no_match_gets_advice(word, advice):
    assert advice in refusal("formula", word)


def test_a_skeleton_has_each_signature_and_equation_and_no_body(tmp_path):
    ids = [name for name, own in formulas().items() if own.functions]
    text = succeed("formula", *ids, "--skeleton").out
    (path := tmp_path / "exercise.py").write_bytes(text.encode())
    defined = runpy.run_path(str(path))
    assert "P(Cₖ|x) = p(x|Cₖ) P(Cₖ) / p(x)" in text and "    return " not in text
    for name, function in FORMULAS.items():
        assert defined[name].__module__ == "<run_path>"
        assert list(signature(defined[name]).parameters) == list(signature(function).parameters)
    with pytest.raises(NotImplementedError):
        defined["evidence"]([1, 2], [0.5, 0.5])


def test_several_ids_are_each_shown_and_a_wrong_one_is_refused():
    ids = ["det", "evidence", "bayes-rule", "solve"]
    assert shown(*ids) == ids
    script = succeed("formula", "bayes_rule", "evidence", "--source").out
    assert re.findall(r"^def (\w+)", script, re.M) == ["bayes_rule", "evidence"]
    assert "try em-e-step" in refusal("formula", "bayes-rule", "em-e-stpe", "--skeleton")
    assert "no function" in refusal("formula", "bayes-rule", "disease-test", "--skeleton")
    assert "name a formula" in refusal("formula", "--skeleton")


def test_a_derivation_is_shown():
    assert "Derivation:\n  1. " in succeed("formula", "gaussian-predictive").out


@pytest.mark.skipif(sys.platform == "emscripten", reason="no processes")
def test_it_needs_no_docstrings():
    command = [sys.executable, "-OO", "-B", "-X", "utf8", "-m", "bayes_ref", "formula", "evidence"]
    root = Path(__file__).resolve().parents[2]
    printed = subprocess.check_output(command, cwd=root, encoding="utf-8")
    assert printed == succeed("formula", "evidence").out


@pytest.mark.parametrize("name", fitted.__all__)
def test_a_whole_classifier_is_shown_and_can_be_copied_or_set(name, tmp_path, capsys):
    out = succeed("formula", name.replace("_", "-")).out
    assert f"fitted.{name}: " in out and f"    def {name}(" in out

    def defined(flag):
        text = succeed("formula", f"fitted.{name}", flag).out
        (path := tmp_path / "mine.py").write_bytes(text.encode())
        return runpy.run_path(str(path))[name]

    own = getattr(fitted, name)
    assert defined("--source").__module__ == "<run_path>"
    wanted = doctest.DocTestParser().get_examples(own.__doc__)[-1].want
    assert re.search(r"\d[\d.]*\d|\d", wanted)[0] in capsys.readouterr().out
    assert list(signature(defined("--skeleton")).parameters) == list(signature(own).parameters)


def test_a_whole_classifier_names_its_formulas_and_shows_its_helpers():
    assert "the formulas bayes_rule, gaussian_density." in succeed("formula", "qda").out
    assert "    def bandwidths(" in succeed("formula", "parzen").out
