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


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (br.fit_knn([0, 1], ["a", "b"], k=1), "nearest-neighbour densities: export takes Gaussian"),
        (br.Normal(0, 1), "a density, not a classifier"),
    ],
)
def test_another_model_is_refused_and_an_older_module_stays(tmp_path, model, message):
    save(model, tmp_path / "other.json")
    older = write(tmp_path, "older", "model.py")
    assert message in refusal("export", tmp_path / "other.json", "-o", older)
    assert older.read_text() == "older"


def test_a_bad_file_is_named(tmp_path):
    assert "absent.json: No such file" in refusal("export", tmp_path / "absent.json")
    assert "cut.json: it is cut short" in refusal("export", write(tmp_path, '{"format', "cut.json"))


@pytest.mark.parametrize("fit", [br.fit_qda, br.fit_lda, br.fit_spherical, br.fit_naive_bayes])
@pytest.mark.parametrize(("start", "warned"), [(1.7e9, True), (-1.7e9, True), (1e5, False)])
def test_a_column_that_single_precision_would_blur_gets_a_warning(tmp_path, fit, start, warned):
    # Near 1.7e9, single precision has only every 128th integer, and these are 60 apart.
    X = [[7, i % 3, start + 60 * i] for i in range(20)]
    options = {"feature_names": ["idle", "n", "time\n"], "regularization": 1e-3}
    save(fit(X, list("a" * 10 + "b" * 10), **options), tmp_path / "model.json")
    _, source, notes = succeed("export", tmp_path / "model.json")
    for text in source, notes:
        assert ("mean of column 'time\\n' is" in text and "subtract a number" in text) == warned


def test_iris_and_counts_get_no_warning(tmp_path, file):
    save(br.fit_multinomial_nb([[10**9, 1], [1, 10**9]], [0, 1]), tmp_path / "counts.json")
    assert succeed("export", file).err == succeed("export", tmp_path / "counts.json").err == ""
