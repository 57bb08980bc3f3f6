"""Where two readings would give different models, the command stops. Each has a plain neighbour."""

import json

import pytest

import bayes_ref as br
from tests.cli.running import evaluate, refusal, succeed, write


@pytest.fixture
def fit(tmp_path):
    def fit(table, *options):
        argv = "fit", write(tmp_path, table), "--model", "naive-bayes", "-o", "-", *options
        return br.loads(succeed(*argv).out)

    return fit


@pytest.fixture
def stop(tmp_path):
    def stop(table, *options):
        return refusal("fit", write(tmp_path, table), "--model", "naive-bayes", "-o", "-", *options)

    return stop


def labelled(*labels):
    """Two rows of each label."""
    return "x,c\n" + "".join(f"{k}.5,{c}\n{3 * k}.25,{c}\n" for k, c in enumerate(labels))


def as_feature(*values):
    return "v,c\n" + "".join(f"{value},a\n{value},b\n" for value in values)


@pytest.mark.parametrize(
    "values", [("AA", "Aa"), ("AA", "aa"), ("AABB", "Aabb"), ("MW", "mW"), ("mPa", "MPa"), "Aa"]
)
def test_symbols_that_differ_in_case_stop(fit, stop, values):
    assert "give --categories 'c'" in stop(labelled(*values, "other"))
    assert "give --categories 'v'" in stop(as_feature(*values, "other"), "--header")
    assert fit(labelled(*values), "--categories", "c").classes == tuple(sorted(values))


@pytest.mark.parametrize(
    "values",
    [
        ("Setosa", "setosa", "Other"),
        ("Yes", "YES", "No", "no"),
        ("EU", "eu", "US"),
        ("McDonald", "MCDONALD", "Other"),
        "YyN",
        "MmFf",
    ],
)
def test_words_that_differ_in_case_are_one(fit, values):
    assert len(fit(labelled(*values)).classes) == 2


def test_na_among_codes_stops(fit, stop):
    regions = labelled("NA", "EU", "APAC")
    for message in stop(regions), stop(as_feature("NA", "EU", "AS"), "--header"):
        assert "line 2" in message and "--missing NA if" in message and "--missing ''" in message
    assert fit(regions, "--missing", "").classes == ("APAC", "EU", "NA")
    assert fit(regions, "--missing", "NA").classes == ("APAC", "EU")


@pytest.mark.parametrize("others", [("female", "male"), ("F", "M"), ("NO", "YES"), ("A", "AB")])
def test_na_among_other_values_is_missing(fit, others):
    assert fit(labelled("NA", *others)).classes == others


@pytest.mark.parametrize(
    ("last", "rows"), [("average,9,b", 5), ("Average,3.75,", 4), ("Total,15,4 rows", 4)]
)
def test_a_last_row_with_a_class_is_no_total(tmp_path, last, rows):
    table = write(tmp_path, f"grade,x,c\ngood,1,a\npoor,2,a\npoor,5,b\ngood,7,b\n{last}\n")
    assert f"to {rows} rows" in succeed("fit", table, "--model", "naive-bayes", "-o", "-").err


def test_stray_quotes_stop_even_without_numbers(fit, stop):
    table = 'size,colour,c\nok,red,a\n"big,red,a\nok,blue,b\n5",blue,b\nok,blue,b\n'
    assert "--no-quotes" in stop(table)
    assert fit(table, "--no-quotes").priors["a"] == 2 / 5
    assert fit('note,c\n"two\nlines",a\nok,a\nok,b\nok,b\n', "--header").priors["a"] == 1 / 2


def test_an_encoding_is_never_guessed(fit, stop):
    table = labelled("Łódź", "Opole")
    assert "--encoding" in stop(table.encode("cp1250"))
    for encoding in "cp1250", "utf-16":
        assert fit(table.encode(encoding), "--encoding", encoding).classes == ("Opole", "Łódź")
    assert fit(table).classes == ("Opole", "Łódź")
    for wrong in "polish", "base64":
        assert f"no encoding {wrong!r}" in stop(table, "--encoding", wrong)


def numbered(name, numbers=range(8)):
    rows = (f"{n},{i * 5 % 8}.5,{'ab'[i // 4]}\n" for i, n in enumerate(numbers))
    return ("" if name is None else f"{name},w,c\n") + "".join(rows)


@pytest.mark.parametrize(
    "table",
    [
        *map(numbered, ["", None, "id", "Unnamed: 0", "PassengerId", "#", "No.", "row.names"]),
        numbered("", [40, 2, 17, 5, 91, 8, 33, 60]),  # a frame's index, after a shuffle
        numbered("user_id", [f"u{n}" for n in range(8)]),
    ],
)
def test_a_column_that_only_tells_rows_apart_is_no_feature(fit, table):
    assert fit(table).dimension == 1
    assert fit(table, "--categories", 1).dimension == 2


@pytest.mark.parametrize(
    "table",
    [
        numbered("x"),
        numbered("body mass index", [19, 22, 31, 25, 28, 24, 35, 27]),
        numbered("site id", [1, 2, 3, 1, 2, 3, 1, 2]),
        numbered(None, range(2001, 2009)),
        numbered("", [n + 0.5 for n in range(8)]),
    ],
)
def test_a_column_that_may_be_a_feature_stays(fit, table):
    assert fit(table).dimension == 2


@pytest.mark.parametrize("heights", [(12.5, 14.25, 8.5, 9.75), (12, 14, 8, 9)])
def test_a_few_measurements_are_no_label(fit, stop, heights):
    table = "c,height\n" + "".join(f"{c},{h}\n" for c, h in zip("aabb", heights))
    assert "--label" in stop(table, "--header")
    assert fit(table, "--label", "c").classes == ("a", "b")
    assert fit(labelled(0.5, 1.5)).classes == ("0.5", "1.5")


# Of six rows in each class, a has four that are incomplete.
GAPS = "x,z,c\n" + "1,,a\n" * 4 + "1,2,a\n3,1,a\n" + "".join(f"{n},{n % 3},b\n" for n in range(6))


@pytest.mark.parametrize(
    ("table", "options", "prior"),
    [
        (GAPS, ["--model=lda"], 1 / 2),
        (GAPS, ["--model=knn"], 1 / 2),
        (GAPS + "7,,b\n", ["--model=lda", "--set", "prior_smoothing=1"], 7 / 15),
        (GAPS + "7,,b\n", ["--model=min-distance"], 1 / 2),
        (GAPS, ["--model=lda", "--priors", "a=0.1,b=0.9"], 0.1),
    ],
)
def test_priors_count_the_incomplete_rows(fit, table, options, prior):
    assert fit(table, *options).priors["a"] == pytest.approx(prior)


def test_a_class_with_no_complete_row_is_not_dropped(stop):
    assert "class 'z' has none" in stop(GAPS + "1,,z\n", "--model=lda")


# z2 repeats z. A share of x's whole variance, added to each class's, would merge a and b.
FAR = "x,z,z2,c\n" + "".join(
    f"{centre + i % 3},{i * i % 7},{i * i % 7},{c}\n"
    for c, centre in (("a", 0), ("b", 9), ("far", 9000))
    for i in range(6)
)


@pytest.mark.parametrize(
    "command",
    [["fit", "-o", "-"], ["bounds"], ["evaluate"], ["plot", "--column=z", "--column=z2", "-o-"]],
)
def test_a_singular_covariance_stops(tmp_path, command):
    argv = *command, write(tmp_path, FAR), "--model", "lda"
    assert "give --drop 'z2', or --set regularization=" in refusal(*argv)
    succeed(*argv, "--set", "regularization=1e-9")


@pytest.mark.parametrize("named", [[], ["--model=lda", "--model=gaussian-nb"]])
def test_evaluate_skips_a_model_with_no_estimate(tmp_path, named):
    result, notes = evaluate(write(tmp_path, FAR), "--folds", 3, *named)
    assert "column 'z2'" in result["skipped"]["lda"] and "skipped lda" in notes
    result, _ = evaluate(write(tmp_path, FAR), "--drop", "z2", "--folds", 3, *named)
    assert result["models"]["lda"]["errors"] == 0


def test_a_column_that_a_fold_leaves_empty_in_one_class_is_left_out(tmp_path):
    table = "x,z,c\n1,4,a\n2,,a\n4,,a\n5,1,b\n6,3,b\n8,2,b\n"
    options = "--model=gaussian-nb", "--set", "regularization=0.1", "--folds", 3
    assert "left out 'z' (empty in one class)" in evaluate(write(tmp_path, table), *options)[1]


def arff(classes):
    rows = labelled("ill", "well").partition("\n")[2]
    return f"@relation r\n@attribute x numeric\n@attribute c {{{classes}}}\n@data\n{rows}"


@pytest.mark.parametrize(
    "options", [("--loss", "0,1;50,0"), ("--loss", "[[0,1],[50,0]]"), ("--priors", "0.25,0.75")]
)
def test_bare_numbers_stop_if_the_file_orders_its_classes_otherwise(tmp_path, fit, stop, options):
    assert f"(well, ill); name them, as in {options[0]}" in stop(arff("well,ill"), *options)
    assert fit(arff("ill,well"), *options) == fit(labelled("ill", "well"), *options)
    br.save(fit(arff("well,ill")), model := tmp_path / "model.json")
    assert "name them" in refusal("predict", model, write(tmp_path, "x\n1\n"), *options)


def test_an_order_that_changes_nothing_is_no_obstacle(fit):
    assert (
        fit(arff("well,ill"), "--loss", "0,3;3,0", "--priors", "0.5,0.5").loss["ill"]["well"] == 3
    )
    named = json.dumps({"well": {"well": 0, "ill": 1}, "ill": {"well": 50, "ill": 0}})
    assert fit(arff("well,ill"), "--loss", named).loss["ill"]["well"] == 50


def test_a_loss_that_says_two_things_or_has_units_stops(tmp_path, stop):
    table = labelled("a", "b")
    twice = '{"a": {"a": 0, "b": 1, "b": 9}, "b": {"a": 1, "b": 0}}'
    for loss in twice, write(tmp_path, twice, "loss.json"):
        assert "'b' twice" in stop(table, "--loss", loss)
    percents = write(tmp_path, "0%,5%\n1%,0%\n", "loss.csv")
    assert "line 1, column 1: cannot read '0%' as a loss" in stop(table, "--loss", percents)


def test_arff_values_are_read_as_weka_reads_them(fit):
    top = "@relation r\n@attribute s string\n@attribute n {1,01,1.0}\n@attribute c {a,b}\n@data\n"
    model = fit(top + "'p\\tq',1,a\n'?',01,a\n?,1.0,b\nNA,1,b\n")
    texts, codes = (set(part.probabilities) for part in model.densities["a"].parts)
    assert (texts, codes) == ({"p\tq", "?", "NA"}, {"1", "01", "1.0"})
