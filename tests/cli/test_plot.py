import sys

import pytest

from bayes_ref.cli.main import main
from tests.cli.running import succeed
from tests.plots.reading import Drawing, texts


@pytest.fixture
def plot(capsys):
    def run(*arguments):
        status = main(["plot", *map(str, arguments)])
        return status, *capsys.readouterr()

    return run


def table(tmp_path, *lines):
    path = tmp_path / "table.csv"
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def test_iris_is_drawn_by_its_petals(plot, tmp_path):
    status, out, err = plot("iris", "-o", tmp_path / "iris.svg")
    shown = texts((tmp_path / "iris.svg").read_bytes())
    assert (status, out) == (0, "")
    assert {"species, by qda", "petal_length", "petal_width", "setosa"} <= set(shown)
    assert "chose 'petal_length' and 'petal_width'; name others with --column" in err


def test_columns_model_priors_and_loss_are_obeyed(plot, tmp_path):
    path = table(tmp_path, "u,v,c", "5,-1,a", "3,1,a", "4,1,b", "9,3,b")
    options = ["--column", "v", "--model", "lda", "--title", "Mine"]
    assert {"Mine", "v", "Threshold at 1"} <= set(texts(plot(path, *options)[1]))
    assert "Threshold at 1.693" in texts(plot(path, *options, "--priors", "0.8,0.2")[1])
    assert "reject" in texts(plot(path, *options, "--reject", "0.2")[1])


def test_the_first_column_runs_across(plot, tmp_path):
    path = table(tmp_path, "u,v,c", "50,2,a", "30,1.5,a", "40,4,b", "90,3,b")
    _, out, _ = plot(path, "--column", "2", "--column", "u", "--model", "knn", "--set", "k=1")
    (first,), _ = Drawing(out).scaled(Drawing(out).points(0))
    assert first == pytest.approx((2, 50), rel=0.01)


def test_the_choice_skips_noise_copies_and_identifiers(plot, tmp_path):
    rows = [
        f"{i + 1},n{i * 7 % 5},{a},{a},{b},{a}{b if a == 'p' else ''}"
        for i, (a, b) in enumerate(["pr", "ps", "qr", "qs"] * 10)
    ]
    status, out, err = plot(table(tmp_path, "id,noise,<a>,copy,b,class", *rows))
    assert status == 0
    assert "chose '<a>' and 'b'" in err
    assert {"class, by naive-bayes", "<a>", "p", "s"} <= set(texts(out))


def test_a_model_of_numbers_gets_columns_of_numbers(plot, tmp_path):
    path = table(tmp_path, "w,x,c", "p,1.5,a", "p,2,a", "p,,a", "q,4,b", "q,7,b")
    status, _, err = plot(path, "--model", "qda")
    assert status == 0
    assert "drew qda, fitted to 'x'\n" in err


def test_eleven_vowels(plot, public_data):
    status, out, err = plot(public_data / "vowel" / "vowel.train", "--label", "y")
    assert status == 0
    assert "chose 'x.1' and 'x.2'" in err
    assert set(map(str, range(1, 12))) <= set(texts(out))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--column 1 --column 2 --column 3", "one or two columns, not 3"),
        ("--column 1 --column sepal_length", "twice"),
        ("--column species", "not a feature"),
        ("--column stem", "stem"),
        ("--model bernoulli-nb", "choose another model"),
    ],
)
def test_a_refusal_leaves_the_old_file(plot, tmp_path, arguments, message):
    old = tmp_path / "old.svg"
    old.write_text("old")
    status, _, err = plot("iris", "-o", old, *arguments.split())
    assert (status, old.read_text()) == (2, "old")
    assert message in err


def test_the_output_is_neither_the_table_nor_another_format_nor_a_terminal(
    plot, tmp_path, monkeypatch
):
    path = table(tmp_path, "x,c", "1,a", "2,a", "4,b", "6,b")
    assert "also an input" in plot(path, "-o", path)[2]
    assert "end it in .svg" in plot(path, "-o", tmp_path / "plot.png")[2]
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "-o plot.svg" in plot(path)[2]
    assert plot(path, "-o", "-")[1].startswith("<svg")


def test_equal_scales_reach_the_plot():
    columns = "--column", 1, "--column", 4, "--model", "lda", "-o", "-"
    plain, equal = (
        succeed("plot", "iris", *columns, *flag).out for flag in ([], ["--equal-scales"])
    )
    assert plain != equal
