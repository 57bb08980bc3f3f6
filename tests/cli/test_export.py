import csv
import io
import runpy

import pytest

import bayes_ref as br
from bayes_ref.lecture.iris import load_iris
from bayes_ref.storage import save
from tests.cli.running import refusal, succeed, write


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "iris.json"
    succeed("fit", "iris", "--model", "qda", "--priors", "0.5,0.3,0.2", "--reject", 0.1, "-o", path)
    return path


def test_the_module_decides_as_predict_does(file):
    succeed("export", file, "-o", file.with_name("model.py"))
    module = runpy.run_path(str(file.with_name("model.py")))
    rows = list(csv.DictReader(io.StringIO(succeed("predict", file, "iris").out)))
    assert [module["decide"](x) for x in load_iris()[0]] == [row["decision"] for row in rows]
    assert {row["decision"] for row in rows} == {"setosa", "versicolor", "virginica", "reject"}


def test_without_an_output_the_module_is_printed(file):
    succeed("export", file, "-o", file.with_name("model.py"))
    assert succeed("export", file).out == file.with_name("model.py").read_text()


def test_the_model_file_is_never_overwritten(file):
    before = file.read_bytes()
    assert "also an input" in refusal("export", file, "-o", file)
    assert file.read_bytes() == before


def test_a_density_is_refused_and_an_older_module_stays(tmp_path):
    save(br.Normal(0, 1), tmp_path / "other.json")
    older = write(tmp_path, "older", "model.py")
    assert "not a classifier" in refusal("export", tmp_path / "other.json", "-o", older)
    assert older.read_text() == "older"


def test_a_bad_file_is_named(tmp_path):
    assert "absent.json: No such file" in refusal("export", tmp_path / "absent.json")
    assert "cut.json: it is cut short" in refusal("export", write(tmp_path, '{"format', "cut.json"))
