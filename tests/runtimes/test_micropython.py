"""Exported modules on MicroPython, against the models that they came from."""

import sys

import pytest

import bayes_ref as br
from bayes_ref.export import module_source
from bayes_ref.lecture.iris import load_iris
from bayes_ref.storage import load
from tests.export.cases import CASES, assert_agrees, driver
from tests.runtimes.programs import output, program
from tests.test_layout import PACKAGE


def check(folder, model, queries):
    (folder / "main.py").write_text("import model\n" + driver(queries))
    assert_agrees(output(program("micropython"), "main.py", cwd=folder), model, queries)


def test_it_is_micropython(tmp_path):
    code = "import sys; print(sys.implementation.name)"
    assert output(program("micropython"), "-c", code, cwd=tmp_path) == "micropython\n"


@pytest.mark.parametrize("name", CASES)
def test_the_module_answers_as_its_model_does(name, tmp_path):
    model, queries = CASES[name]
    (tmp_path / "model.py").write_text(module_source(model))
    check(tmp_path, model, queries)


@pytest.mark.parametrize("name", ["qda", "lda", "gaussian-nb"])
def test_iris_from_the_command_line(name, tmp_path):
    command, file = [sys.executable, "-m", br.__name__], tmp_path / "iris.json"
    output(*command, "fit", "iris", "--model", name, "-o", file, cwd=PACKAGE.parent)
    output(*command, "export", file, "-o", tmp_path / "model.py", cwd=PACKAGE.parent)
    check(tmp_path, load(file), load_iris()[0])
