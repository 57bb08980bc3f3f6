import csv
import io
import math
import sys

import pytest

from bayes_ref.cli.main import main
from bayes_ref.fits.naive import fit_categorical_nb
from bayes_ref.fits.names import MODELS
from bayes_ref.storage import save
from tests.cli.running import evaluate, refusal, succeed, write
from tests.cli.test_evaluate import LINE, blobs, no_flag


@pytest.fixture
def fitted(tmp_path):
    def fitted(table, name, *options):
        path = tmp_path / "model.json"
        succeed("fit", write(tmp_path, table, "train.csv"), "--model", name, "-o", path, *options)
        return path

    return fitted


@pytest.fixture
def predict(tmp_path):
    def predict(model, table, *options):
        result = succeed("predict", model, write(tmp_path, table), *options)
        return list(csv.reader(io.StringIO(result.out, newline=""))), result.err

    return predict


def test_posteriors_by_hand(fitted, predict):
    (header, row), _ = predict(fitted(LINE, "lda"), "id;X\nu;2,5\n", "--keep", "id")
    assert (header, row[:2]) == (["id", "decision", "P(a)", "P(b)"], ["u", "a"])
    assert float(row[2]) == pytest.approx(1 / (1 + math.exp(-3)), rel=1e-14)


def test_one_column_with_decimal_commas_is_not_two(fitted, predict):
    rows, _ = predict(fitted(LINE, "lda"), "x\n1,5\n2,5\n")
    expected = [1 / (1 + math.exp(-odds)) for odds in (9, 3)]
    assert [float(row[1]) for row in rows[1:]] == pytest.approx(expected, rel=1e-14)


def test_one_column_with_spaces_is_not_two(fitted, predict):
    model = fitted("sky,c\npale blue,p\npale blue,p\nblue,q\nblue,q\n", "categorical-nb")
    assert predict(model, "sky\npale blue\n")[0][1][0] == "p"
    assert not predict(model, "sky\npale blue\n")[1]


def test_a_header_that_is_one_name_short_is_announced(fitted, predict):
    rows, notes = predict(fitted(LINE, "lda"), "x\n1,0.5\n2,5.5\n")
    assert [row[0] for row in rows[1:]] == ["a", "b"]
    assert "line 1: the header is one name short" in notes


@pytest.mark.parametrize("name", ["lda", "naive-bayes"])
def test_a_row_of_bare_separators_keeps_its_place(fitted, predict, name):
    rows, notes = predict(fitted(LINE, name), "x,id\n0,u\n,\n\n6,v\n,\n")
    assert [row[0] for row in rows[1:]] == ["a", "", "b", ""]
    assert "2 rows, first on line 3: every cell is empty" in notes


@pytest.mark.parametrize("name", MODELS)
def test_a_saved_model_decides_as_evaluate_does(tmp_path, fitted, predict, name):
    table = blobs(lambda i, rng: f"{int(rng.random() < 0.3 + i % 3 / 5)},", "flag,")
    rows, _ = predict(fitted(table, name, *no_flag(name)), table, "--keep", "c")
    train = tmp_path / "train.csv"
    scored = evaluate(train, "--test", train, "--model", name, *no_flag(name))[0]["models"][name]
    assert (sum(row[0] != row[1] for row in rows[1:]), len(rows)) == (scored["errors"], 46)


def test_priors_and_loss_are_saved_and_can_be_replaced(fitted, predict):
    def decision(*options):
        return predict(model, "x\n2.5\n", *options)[0][1][0]

    model = fitted(LINE, "lda", "--priors", "0.01,0.99")
    assert (decision(), decision("--priors", "equal")) == ("b", "a")
    model = fitted(LINE, "lda", "--loss", "0,1;50,0")
    assert (decision(), decision("--loss", "0,1;1,0")) == ("b", "a")
    # The risks are 2.37 and 0.95 under the saved loss, which --reject extends.
    assert (decision("--reject", 0.9), decision("--reject", 1)) == ("reject", "b")


def test_a_row_with_no_decision_keeps_its_place(fitted, predict):
    model = fitted(LINE, "histogram", "--set", "width=3")
    rows, notes = predict(model, "x\n1\nNA\n99\n5\n")
    assert [row[0] for row in rows[1:]] == ["a", "", "", "b"]
    assert "first on line 3: a value is missing" in notes
    assert "first on line 4: every class has density zero" in notes


def test_categories_in_another_spelling_or_new(fitted, predict):
    model = fitted("sky,c\nRed,0\nRed,0\nBlue,1\n", "categorical-nb")
    rows, notes = predict(model, "sky\nRED\ngreen\n")
    # (2/3 · 3/4) against (1/3 · 1/3); and then the priors alone.
    assert [float(row[1]) for row in rows[1:]] == pytest.approx([9 / 11, 2 / 3])
    assert "line 3, column 1 (sky): the model has not seen 'green'" in notes


def test_a_model_saved_from_python_keeps_its_types_of_category(tmp_path, predict):
    model = fit_categorical_nb([[1, True], [1, True], [2, False]], ["p", "p", "q"])
    save(model, tmp_path / "model.json")
    rows, notes = predict(tmp_path / "model.json", "2.0,FALSE\n")
    # (1/3)(2/3)² against (2/3)(1/4)².
    assert (float(rows[1][2]), notes) == (pytest.approx(32 / 41), "")


def test_bernoulli_reads_yes_and_no(fitted, predict):
    model = fitted("vote,c\nyes,p\nyes,p\nno,q\nno,q\n", "bernoulli-nb")
    rows, _ = predict(model, "vote\nY\nno\n1\n")
    assert [float(row[1]) for row in rows[1:]] == pytest.approx([0.75, 0.25, 0.75])


@pytest.mark.parametrize("query", ["a,0.9,7\n", "0.9,7\n", "u,v\n0.9,7\n"])
def test_a_model_from_a_table_with_no_header(fitted, predict, query):
    model = fitted("a,0,7\na,1,9\na,2,6\nb,4,1\nb,5,0\nb,6,3\n", "lda", "--label", 1)
    assert predict(model, query)[0][1][0] == "a"


def test_text_stays_text_in_a_spreadsheet(fitted, predict):
    model = fitted(LINE.replace(",a", ",=1+1").replace(",b", ",-1"), "lda", "--categories", "c")
    table = 'x,@note\n0,"+cmd|a,b"\n6,"p\rq"\n'
    rows, _ = predict(model, table, "--keep", 2)
    assert [row[:2] for row in rows] == [
        ["'@note", "decision"],
        ["'+cmd|a,b", "'=1+1"],
        ["p\rq", "-1"],
    ]


def test_a_terminal_gets_no_control_characters(tmp_path, fitted, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    argv = "predict", fitted(LINE, "lda"), write(tmp_path, "x,note\n0,a\x1b[2Jb\n"), "--keep", 2
    assert "a\x1b[2Jb,a," in succeed(*argv).out  # a file keeps the cell as it was
    monkeypatch.setattr(sys, "stdout", Terminal())
    assert main(list(map(str, argv))) == 0
    assert r"a\x1b[2Jb,a," in sys.stdout.getvalue()


def test_explain_prints_the_working(tmp_path, fitted):
    table = write(tmp_path, "x\n2.5\nNA\n")
    out = succeed("predict", fitted(LINE, "lda"), table, "--explain").out
    assert out.startswith("line 2\n") and "0.95257" in out and "line 3\nno decision" in out


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("y\n1\n", "no column 'x'"),
        ("1,2,3\n", "by name; give exactly these 1, in order: x; or give both tables a header"),
        ("x\n" + "1\n" * 1500 + "one\n", "line 1502, column 1 (x): 'one' is not a number"),
    ],
    ids=["absent", "nameless", "late"],
)
def test_a_failure_leaves_the_old_output_whole(tmp_path, fitted, table, message):
    model, output = fitted(LINE, "lda"), write(tmp_path, "old", "out.csv")
    path = write(tmp_path, table)
    before = set(tmp_path.iterdir())
    assert message in refusal("predict", model, path, "-o", output)
    assert (output.read_text(), set(tmp_path.iterdir())) == ("old", before)


def test_no_output_replaces_an_input(tmp_path, fitted):
    model, table = fitted(LINE, "lda"), write(tmp_path, LINE)
    alias = tmp_path / "alias.csv"
    alias.symlink_to(table)
    assert "also an input" in refusal("fit", table, "--model", "lda", "-o", alias)
    assert "also an input" in refusal("predict", model, table, "-o", table)
    assert "also an input" in refusal("predict", model, table, "-o", model)
    assert "no folder" in refusal("predict", model, table, "-o", tmp_path / "no" / "out.csv")
    assert table.read_text() == LINE


def test_a_table_is_not_a_model(tmp_path):
    assert "JSON" in refusal("predict", write(tmp_path, LINE), "iris")


def test_standard_input_streams_in_bounded_memory(tmp_path, fitted, monkeypatch):
    tracemalloc = pytest.importorskip("tracemalloc")  # PyPy has none
    model, peaks = fitted(LINE, "lda"), []
    for rows in (1600, 5200):
        path = write(tmp_path, "x,note\n" + f"2.5,{'w' * 200}\n" * rows)
        with path.open() as stdin:
            monkeypatch.setattr(sys, "stdin", stdin)
            tracemalloc.start()
            succeed("predict", model, "-", "-o", tmp_path / "out.csv")
            peaks.append(tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()
        assert (tmp_path / "out.csv").read_text().count("\n") == rows + 1
    assert peaks[1] - peaks[0] < 100_000  # the further rows hold 700,000 bytes


def test_play_tennis(public_data, tmp_path, predict):
    table, model = public_data / "playtennis" / "PlayTennis.csv", tmp_path / "model.json"
    options = "--label", "PlayTennis", "--set", "smoothing=0"
    succeed("fit", table, "--model", "categorical-nb", "-o", model, *options)
    rows, _ = predict(model, "Sunny,Cool,High,Strong\n")
    assert float(rows[1][1]) == pytest.approx(486 / 611, rel=1e-14)
