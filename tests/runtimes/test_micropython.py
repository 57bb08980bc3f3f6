"""Exported modules on MicroPython, against the models that they came from."""

import sys

import pytest

import bayes_ref as br
from bayes_ref.export import module_source
from bayes_ref.lecture.iris import load_iris
from bayes_ref.storage import load
from tests.export.cases import CASES, assert_agrees, driver, text_model
from tests.runtimes.programs import output, program
from tests.storage.models import LABELS, NUMBERS
from tests.test_layout import PACKAGE


def check(folder, model, queries, heap="2m"):
    (folder / "main.py").write_text("import model\n" + driver(queries))
    printed = output(program("micropython"), "-X", f"heapsize={heap}", "main.py", cwd=folder)
    assert_agrees(printed, model, queries)


def test_it_is_micropython(tmp_path):
    code = "import sys; print(sys.implementation.name)"
    assert output(program("micropython"), "-c", code, cwd=tmp_path) == "micropython\n"


@pytest.mark.parametrize("name", CASES)
def test_the_module_answers_as_its_model_does(name, tmp_path):
    model, queries = CASES[name]
    (tmp_path / "model.py").write_text(module_source(model))
    check(tmp_path, model, queries)


@pytest.mark.parametrize("fit", [br.fit_multinomial_nb, br.fit_bernoulli_nb])
def test_a_text_model_of_1000_words_runs_in_256_kb(fit, tmp_path):
    (tmp_path / "model.py").write_text(module_source(model := text_model(fit)))
    check(tmp_path, model, [{"word7": 2, "word900": 1, "new": 1}], heap="256k")


def test_x_may_be_anything_iterable(tmp_path):
    (tmp_path / "model.py").write_text(module_source(br.fit_lda([0, 1, 5, 6], list("aabb"))))
    forms = "array.array('f', [5]), iter([1]), range(5, 6), 1"
    code = f"import array, model; print(*map(model.decide, [{forms}]))"
    assert output(program("micropython"), "-c", code, cwd=tmp_path) == "b a b a\n"


def test_a_named_tuple_is_refused_as_it_hides_its_names(tmp_path):
    model = br.fit_lda(NUMBERS, LABELS, feature_names=["u", "v"])
    (tmp_path / "model.py").write_text(module_source(model))
    code = """
import collections, model
try:
    model.decide(collections.namedtuple("Row", "v u")(1, 5))
except ValueError as error:
    print(error)
"""
    assert "give a dict" in output(program("micropython"), "-c", code, cwd=tmp_path)


@pytest.mark.parametrize("name", ["qda", "lda", "gaussian-nb", "knn", "parzen", "predictive"])
def test_iris_from_the_command_line(name, tmp_path):
    command, file = [sys.executable, "-m", br.__name__], tmp_path / "iris.json"
    output(*command, "fit", "iris", "--model", name, "-o", file, cwd=PACKAGE.parent)
    output(*command, "export", file, "-o", tmp_path / "model.py", cwd=PACKAGE.parent)
    check(tmp_path, load(file), load_iris()[0])
