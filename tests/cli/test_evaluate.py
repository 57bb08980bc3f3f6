import math
import random

import pytest

from bayes_ref.cli.cost import Work
from bayes_ref.fits.names import MODELS
from tests.cli.running import evaluate, refusal, succeed, write

# Variance 2/3 about 1 and 5, so the log odds of a are 18 - 6x under equal priors.
LINE = "x,c\n0,a\n1,a\n2,a\n4,b\n5,b\n6,b\n"


@pytest.fixture
def on_line(tmp_path):
    def on_line(test, *options):
        train, test = write(tmp_path, LINE), write(tmp_path, test, "test.csv")
        return evaluate(train, "--test", test, "--model", "lda", *options)[0]

    return on_line


def blobs(extra=lambda i, rng: "", header=""):
    rng = random.Random(1)
    rows = (
        f"{rng.gauss(i % 3, 0.6):.3f},{rng.gauss(0, 1):.3f},{extra(i, rng)}{'abc'[i % 3]}\n"
        for i in range(45)
    )
    return f"x,y,{header}c\n" + "".join(rows)


def no_flag(name):
    """A fold or a component may have only one value of a flag, which gives it no variance."""
    return ["--drop", "flag"] if MODELS[name].columns == "numbers" else []


def test_iris_on_its_training_rows():
    result, _ = evaluate("iris", "--test", "iris", "--model", "lda", "--model", "qda")
    assert result["rows"] == 150
    assert [(m["errors"], m["tested"]) for m in result["models"].values()] == [(3, 150)] * 2
    # Rows 71 and 84 are versicolor, and row 134 is virginica.
    assert result["confusion"]["counts"] == [[50, 0, 0], [0, 48, 2], [0, 1, 49]]


def test_the_default_is_every_model_that_suits(tmp_path):
    models = set(evaluate(write(tmp_path, blobs()), "--folds", 2)[0]["models"])
    particular = {"histogram", "mixtures", "bernoulli-nb", "categorical-nb", "multinomial-nb"}
    assert models == set(MODELS) - particular


@pytest.mark.parametrize("name", MODELS)
def test_every_model_can_be_named(tmp_path, name):
    table = blobs(lambda i, rng: f"{int(rng.random() < 0.3 + i % 3 / 5)},", "flag,")
    result, _ = evaluate(write(tmp_path, table), "--model", name, "--folds", 2, *no_flag(name))
    assert result["models"][name]["tested"] == 45


def test_log_loss_by_hand_with_the_test_columns_reordered(on_line):
    lda = on_line("note;C;X\nu;A;2,5\nv;b;2,5\n")["models"]["lda"]
    assert (lda["errors"], lda["tested"]) == (1, 2)
    expected = (math.log1p(math.exp(-3)) + math.log1p(math.exp(3))) / 2
    assert lda["log_loss"] == pytest.approx(expected, rel=1e-12)


def test_a_class_that_training_lacks_is_an_error_with_null_log_loss(on_line):
    lda = on_line("x,c\n1,a\n1,z\n")["models"]["lda"]
    assert (lda["errors"], lda["log_loss"]) == (1, None)


@pytest.mark.parametrize("priors", ["0.01,0.99", "b=99/100,A=0.01"])
def test_priors_move_the_boundary(on_line, priors):
    lda = on_line("x,c\n2.5,b\n", "--priors", priors)["models"]["lda"]
    assert lda["errors"] == 0
    assert lda["log_loss"] == pytest.approx(math.log1p(math.exp(3) / 99), rel=1e-12)


@pytest.mark.parametrize(
    "loss",
    ["0,2;50,0", "[[0,2],[50,0]]", '{"b":{"a":50,"b":0},"a":{"a":0,"b":2}}', "named", "bare"],
)
def test_the_rows_of_a_loss_are_the_truth(on_line, tmp_path, loss):
    files = {"named": "truth;b;a\nb;0;50\na;2,0;0\n", "bare": "0 2\n50 0\n"}
    loss = write(tmp_path, files[loss], "loss.csv") if loss in files else loss
    lda = on_line("x,c\n2.5,a\n0,a\n", "--loss", loss)["models"]["lda"]
    assert (lda["errors"], lda["mean_loss"]) == (1, 1.0)


def test_a_rejection_is_a_loss_and_not_an_error(on_line):
    result = on_line("x,c\n3.1,a\n0,a\n6,a\n6,b\n", "--reject", 0.25)
    lda = result["models"]["lda"]
    assert (lda["errors"], lda["rejected"], lda["mean_loss"]) == (1, 1, 1.25 / 4)
    assert result["confusion"]["decisions"] == ["a", "b", "reject"]


def test_a_loss_may_name_actions_alone(on_line, tmp_path):
    loss = write(tmp_path, "truth,go,stop\na,0,1\nb,4,0.5\n", "loss.csv")
    result = on_line("x,c\n0,a\n0,b\n6,b\n", "--loss", loss)
    assert result["models"]["lda"]["mean_loss"] == 1.5
    assert result["confusion"]["decisions"] == ["go", "stop"]
    assert result["confusion"]["counts"] == [[1, 0], [1, 1]]
    table = write(tmp_path, LINE)
    out = succeed("evaluate", table, "--model", "lda", "--loss", loss).out
    assert "mean loss" in out and "error" not in out
    assert "'b' is missing" in refusal("evaluate", table, "--loss", '{"a":{"a":0,"go":1},"b":{}}')


def test_an_impossible_point_is_an_error(tmp_path):
    train, test = write(tmp_path, LINE), write(tmp_path, "x,c\n1,a\n99,b\n", "test.csv")
    argv = train, "--test", test, "--model", "histogram", "--set", "width=3"
    found = evaluate(*argv)[0]["models"]["histogram"]
    assert (found["errors"], found["impossible"], found["log_loss"]) == (1, 1, None)
    assert "(impossible)" in succeed("evaluate", *argv).out


def test_no_row_is_scored_by_a_model_that_saw_it(tmp_path):
    # Every row's nearest other row is of the other class.
    table = "x,c\n" + "".join(f"{i * 1.5},{'ab'[i % 2]}\n" for i in range(12))
    result, _ = evaluate(write(tmp_path, table), "--model", "knn", "--set", "k=1", "--folds", 99)
    assert result["models"]["knn"]["errors"] == 12


def test_a_constant_column_changes_nothing(tmp_path):
    plain, _ = evaluate(write(tmp_path, blobs()), "--model", "qda")
    padded, notes = evaluate(write(tmp_path, blobs(lambda *_: "7,", "k,")), "--model", "qda")
    assert padded == plain
    assert "left out 'k' (constant)" in notes


def test_gaps_cost_columns_then_rows_and_the_ranking_uses_shared_rows(tmp_path):
    def gaps(i, rng):
        return f"{rng.random() if i < 12 else ''},{rng.random() if i % 9 else 'NA'},"

    argv = write(tmp_path, blobs(gaps, "rare,z,")), "--model", "lda", "--model", "gaussian-nb"
    result, notes = evaluate(*argv)
    lda, naive = result["models"]["lda"], result["models"]["gaussian-nb"]
    assert (lda["tested"], naive["tested"]) == (40, 45)
    assert lda["shared"]["tested"] == naive["shared"]["tested"] == 40
    assert sum(map(sum, result["confusion"]["counts"])) == 40
    assert "lda: left out 'rare' (mostly empty)" in notes
    assert "lda: left out 5 incomplete rows" in notes
    assert "Ranked on the 40 rows" in succeed("evaluate", *argv).out


def test_naive_bayes_leaves_out_a_column_that_one_class_never_fills(tmp_path):
    table = blobs(lambda i, rng: f"{rng.random() if i % 3 else ''},", "z,")
    result, notes = evaluate(write(tmp_path, table), "--model", "gaussian-nb")
    assert result["models"]["gaussian-nb"]["tested"] == 45
    assert "left out 'z' (empty in one class)" in notes


def test_a_class_of_one_row_survives_priors_and_loss(tmp_path):
    path = write(tmp_path, LINE + "9,z\n")
    result, notes = evaluate(path, "--model", "lda", "--priors", "equal", "--reject", 0.4)
    assert result["models"]["lda"]["errors"] == 1
    assert "line 8, column 2 (c): only one row" in notes


def test_a_default_label_that_nothing_predicts_gets_a_warning(tmp_path):
    # Each x comes once with each year, so no rule can get more than half right.
    rows = "".join(f"{x},{year}\n" for x in range(3, 30, 3) for year in (2007, 2008))
    path = write(tmp_path, "x,year\n" + rows)
    options = path, "--test", path, "--model", "lda"
    assert "last column, 'year', name theirs with --label" in evaluate(*options)[1]
    assert "no model beats" not in evaluate(*options, "--label", "year")[1]
    assert "no model beats" not in evaluate("iris", "--model", "lda")[1]


def test_long_class_names_are_numbered_in_the_confusion_matrix(tmp_path):
    a, b = "a" * 40, "b" * 40
    path = write(tmp_path, LINE.replace("a", a).replace("b", b))
    out = succeed("evaluate", path, "--test", path, "--model", "lda").out
    matrix = [line.split() for line in out.splitlines()[-3:]]
    assert matrix == [["[1]", "[2]"], ["[1]", a, "3", "0"], ["[2]", b, "0", "3"]]


def test_turning_words_into_0_and_1_is_announced(tmp_path):
    words = "v,c\ny,a\ny,a\nn,b\nn,b\n"
    for table, said in (words, True), (words.replace("y", "1").replace("\nn", "\n0"), False):
        notes = evaluate(write(tmp_path, table), "--model", "bernoulli-nb")[1]
        assert ("read yes and true as 1" in notes) == said


def test_long_work_is_announced(tmp_path, monkeypatch):
    options = write(tmp_path, blobs()), "--model", "qda", "--model", "lda", "--folds", 2
    assert "may take" not in evaluate(*options)[1]
    monkeypatch.setattr("bayes_ref.cli.commands.evaluate.LONG", 0)
    assert "2 models may take about" in evaluate(*options)[1]


def test_a_slow_model_runs_only_if_it_is_asked_for(tmp_path, monkeypatch):
    options = write(tmp_path, blobs()), "--folds", 2
    monkeypatch.setattr(Work, "seconds", lambda _, model: {"knn": 600, "qda": 180}.get(model, 0))
    result, notes = evaluate(*options, "--set", "regularization=0.1")
    assert result["too_slow"] == ["qda", "knn"] and not {"qda", "knn"} & set(result["models"])
    assert "qda (about 3 minutes), knn (about 10 minutes)" in notes and "--model qda" in notes
    for asked in ("--model", "knn"), ("--set", "k=3"), ("--ties", "all"):
        assert "knn" in evaluate(*options, *asked)[0]["models"]
    monkeypatch.setattr(Work, "seconds", lambda _, model: 100 if model == "lda" else 900)
    assert list(evaluate(*options)[0]["models"]) == ["lda"]


@pytest.mark.parametrize(
    ("rows", "columns", "classes", "slow"),
    [
        (150, 4, 3, set()),
        (50, 200, 2, set()),
        (20_000, 16, 26, {"parzen", "knn"}),
        (20_000, 2, 2, {"parzen"}),
        (100, 2000, 2, {"qda", "lda", "predictive"}),
    ],
)
def test_what_counts_as_slow(rows, columns, classes, slow):
    work = Work(10, rows * 9 // 10, columns, classes, rows)
    assert {name for name in MODELS if work.seconds(name) > 60} - {"mixtures"} == slow


def test_an_option_that_text_cannot_give_is_not_offered():
    assert "belief" not in refusal("evaluate", "iris", "--model", "predictive", "--set", "k=1")


def test_a_model_that_fails_is_skipped_unless_it_was_named(tmp_path):
    path = write(tmp_path, "x,c\n0.5,a\n1,a\n4,b\n6,b\n")
    result, notes = evaluate(path)
    assert "knn" in result["skipped"] and "lda" in result["models"]
    assert "skipped knn" in notes
    assert "knn: " in refusal("evaluate", path, "--model", "knn")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--model svm", "invalid choice"),
        ("--label colour", "no column 'colour'"),
        ("--label 0", "from 1 to 5"),
        ("--label 5 --drop species", "is the label"),
        ("--folds 1", "--folds must be at least 2"),
        ("--model lda --set k=3", "'k' is not an option of lda"),
        ("--set k", "has no value"),
        ("--model knn --set k=many", "k must be a number"),
        ("--model knn --set metric=cosine", "metric"),
        ("--model parzen --set bandwidth=0", "bandwidth must be positive"),
        ("--model bernoulli-nb", "not 0 or 1"),
        ("--priors 0.5,0.5", "one for each of setosa"),
        ("--priors 1,1,1", "must sum to 1"),
        ("--priors setosa=1", "'versicolor' is missing"),
        ("--priors rose=1", "no class 'rose'"),
        ("--loss 0,1;1,0", "3 rows of 3"),
        ("--loss [[0,1", "not valid JSON"),
        ("--loss nowhere.csv", "neither a file nor a matrix"),
        ("--reject nan", "not a number"),
        ("--test nowhere.csv", "nowhere.csv"),
    ],
)
def test_bad_options(options, message):
    assert message in refusal("evaluate", "iris", *options.split())


@pytest.mark.parametrize(
    ("test", "errors"),
    [
        ("vowel.train", {"lda": 167, "qda": 6, "gaussian-nb": 148, "knn": 0}),
        ("vowel.test", {"lda": 257, "qda": 244, "gaussian-nb": 249, "knn": 202}),
    ],
)
def test_published_vowel_results(public_data, test, errors):
    folder = public_data / "vowel"
    options = ["--label", "y", "--set", "k=1"]
    options += [f"--model={name}" for name in errors]
    result, _ = evaluate(folder / "vowel.train", "--test", folder / test, *options)
    assert {name: found["errors"] for name, found in result["models"].items()} == errors


@pytest.mark.parametrize(
    ("table", "options", "rows", "said"),
    [
        ("playtennis/PlayTennis.csv", ["--label", "PlayTennis"], 14, "left out 'column 1'"),
        ("penguins/penguins.csv", ["--label", "species"], 344, "11 missing"),
        ("penguins/penguins_raw.csv", ["--label", "Species"], 344, "'Individual ID' looks like"),
        ("arff/labor.arff", ["--set", "regularization=1e-6"], 57, "in ARFF"),
        ("ripley/synth.tr", [], 250, "separated by spaces, with a header"),
        ("house-votes/house-votes-84.data", ["--label", "1"], 435, "no header"),
        ("messy/winequality-red.csv", ["--model", "lda"], 1599, "by semicolons"),
        ("messy/iris.data", [], 150, "no header"),
        ("messy/breast-cancer-wisconsin.data", [], 699, "'column 1' looks like an ID"),
        ("messy/PlayTennis-bom.csv", ["--label", "Play Tennis"], 14, "categories: False, True"),
    ],
)
def test_public_tables(public_data, table, options, rows, said):
    result, notes = evaluate(public_data / table, *options, "--folds", 2)
    assert (result["rows"], result["skipped"]) == (rows, {})
    assert said in notes


def test_all_tied_rows_vote_unless_the_user_says_otherwise(tmp_path):
    rows = "".join(f"{x},rare\n" * 6 + f"{x},common\n" * 24 for x in (0, 1))
    knn = write(tmp_path, "x,kind\n" + rows), "--model", "knn", "--set", "k=5"
    # The first five rows at either x are rare, so by them every common row is wrong.
    for options, errors in ([], 12), (["--ties", "all"], 12), (["--ties", "first"], 48):
        assert evaluate(*knn, "--test", knn[0], *options)[0]["models"]["knn"]["errors"] == errors
    assert "--ties is for knn" in refusal("evaluate", knn[0], "--model", "lda", "--ties", "all")
