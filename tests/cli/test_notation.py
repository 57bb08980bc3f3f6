"""A later table is read as the training table was."""

import pickle
import re

import pytest

import bayes_ref as br
from tests.cli.running import evaluate, refusal, succeed, write
from tests.storage.record import FIXTURES

# The fuel is about 12 thousand for a van, and about 41 thousand for a bus.
COMMAS = """load,fuel,kind
"1,5",11.200,van
"2,5",12.900,van
"1,75",12.100,van
"2,25",40.300,bus
"1,25",42.700,bus
"2,75",41.000,bus
"""
POINTS = "fuel,kind\n" + "".join(
    f'"{fuel}",{kind}\n'
    for fuel, kind in zip(["11,200.5", "12,900", "40,300", "42,700"], ["van", "van", "bus", "bus"])
)
# Without z, x = 2 is at the centre of a. A z of -99 is far less unlikely in b, where z is wide.
SENTINEL = "x,z,c\n1,5,a\n2,-99,a\n3,6,a\n2,7,a\n7,0,b\n8,15,b\n9,30,b\n"


@pytest.fixture
def fit(tmp_path):
    def fit(table, *options):
        train, model = write(tmp_path, table, "train.csv"), tmp_path / "model.json"
        succeed("fit", train, "--model", "gaussian-nb", "-o", model, *options)
        return model

    return fit


@pytest.fixture
def decide(tmp_path):
    def decide(model, table, *options):
        out = succeed("predict", model, write(tmp_path, table), *options).out
        return [row.partition(",")[0] for row in out.splitlines()[1:]]

    return decide


@pytest.mark.parametrize(
    ("train", "options", "new"),
    [
        (COMMAS, [], "load,fuel\n2,41.500\n"),
        (COMMAS, [], "FUEL;Load\n41.500;2\n"),
        (COMMAS, [], "2,41.500\n"),
        (COMMAS, [], "load;fuel;version\n2;41.500;1.5\n"),  # an unused column has no say
        (COMMAS, ["--drop", "load"], "fuel\n41.500\n"),
        (re.sub('.*[d"],', "", COMMAS), ["--decimal", "comma"], "fuel\n41.500\n"),
        (POINTS, [], 'fuel,id\n"41,500",u\n'),
        ("fuel;kind\n1.5;van\n2.5;van\n40.5;bus\n42.5;bus\n", [], "fuel;id\n41.500;u\n"),
    ],
)
def test_a_number_that_could_have_either_mark_has_the_training_tables(
    fit, decide, train, options, new
):
    assert decide(fit(train, *options), new) == ["bus"]


def test_each_column_keeps_its_own_mark(fit, decide):
    model = fit(COMMAS.replace("00,", ","))  # the fuel is now 11.2 and so on
    assert decide(model, 'load,fuel\n"2,5",12.500\n') == ["van"]


def test_only_a_flag_overrules_the_mark(tmp_path, fit, decide):
    model, points = fit(COMMAS), "load,fuel\n2.5,41.500\n"
    message = refusal("predict", model, write(tmp_path, points))
    assert "'2.5' is not written with a decimal comma, as the training table's" in message
    assert "--decimal" in message and decide(model, points, "--decimal", "point") == ["van"]


def test_plain_numbers_bind_a_later_table_to_no_mark(tmp_path, fit, decide):
    model = fit("x,c\n1.5,a\n2.5,a\n3000.5,b\n3001.5,b\n")
    assert decide(model, "x;id\n1,5;u\n3.000,5;v\n") == ["a", "b"]
    for doubtful in "x;id\n3,000;u\n", "x;version\n3.000;1,5\n":
        assert "--decimal" in refusal("predict", model, write(tmp_path, doubtful))


FRACTIONS = "x,c\n0.1,low\n0.2,low\n0.7,high\n0.9,high\n"
PERCENTS = "x,c\n10%,low\n20%,low\n70%,high\n90%,high\n"


@pytest.mark.parametrize(
    ("train", "same", "other", "as_written"),
    [
        (FRACTIONS, "0.15", "15%", "high"),
        (PERCENTS, "15 %", "0.8", "low"),
        (PERCENTS, "15%", "$80", "high"),
    ],
)
def test_a_unit_must_be_that_of_training(tmp_path, fit, decide, train, same, other, as_written):
    model = fit(train)
    assert decide(model, f"x\n{same}\n") == ["low"]
    later = write(tmp_path, f"x,c\n{other},low\n", "later.csv")
    for command in ("predict", model), ("evaluate", tmp_path / "train.csv", "--test"):
        message = refusal(*command, later)
        assert "the training table's numbers have" in message and "--any-unit" in message
        succeed(*command, later, "--any-unit", "x")
    assert decide(model, f"x\n{other}\n", "--any-unit", "x") == [as_written]


def test_the_notation_survives_python(fit, decide):
    path = fit(COMMAS, "--missing=-99")
    written, model = path.read_bytes(), br.load(path)
    br.save(model, path)
    assert path.read_bytes() == written
    copies = model.with_priors("equal"), model.with_loss(None), model.marginal(["fuel"])
    for copy in *copies, pickle.loads(pickle.dumps(model)):
        br.save(copy, path)
        assert decide(path, "load,fuel\n-99,41.500\n") == ["bus"]


@pytest.mark.parametrize(
    ("cells", "yes", "options"),
    [
        (("True", "False"), True, []),
        (("TRUE", "FALSE"), True, []),
        (("3", "4"), 3, ["--categories", "x"]),
        (("3", "4"), 3, ["--model", "categorical-nb"]),
        (("2.5", "4"), "2.5", ["--categories", "x"]),
        (("007", "7"), "007", ["--categories", "x"]),
    ],
)
def test_categories_are_saved_as_what_they_are(fit, decide, cells, yes, options):
    table = "x,c\n{0},a\n{0},a\n{1},b\n{1},b\n{1},b\n".format(*cells)
    path = fit(table, "--model", "naive-bayes", *options)
    model = br.load(path)
    # (2/5)(3/4) against (3/5)(1/5).
    assert model.posterior([yes])["a"] == pytest.approx(5 / 7)
    assert set(map(type, model.densities["a"].parts[0].probabilities)) == {type(yes)}
    assert decide(path, f"x\n{cells[0]}\n{cells[1]}\n99\n") == ["a", "b", "b"]
    exported = {}
    exec(succeed("export", path).out, exported)
    assert exported["decide"]([yes]) == "a"


def test_whole_numbers_that_became_categories_keep_their_notation(fit, decide):
    model = fit("x;c\n1.000;a\n1.000;a\n1;b\n1;b\n", "--decimal=comma", "--model=categorical-nb")
    assert decide(model, "x\n1.000\n1\n") == ["a", "b"]


def test_a_unit_in_another_case_is_another_unit(tmp_path, fit, decide):
    model = fit("unit,c\nmW,small\nmW,small\nkW,big\nkW,big\nwatt,small\n", "--model=naive-bayes")
    out, err = succeed("predict", model, write(tmp_path, "unit\nKW\nWATT\n"))[1:]
    # The priors alone; and then (2/5)(1/5) against (3/5)(2/6).
    assert [float(row.split(",")[1]) for row in out.split()[1:]] == pytest.approx([2 / 5, 2 / 7])
    assert "has not seen 'KW'" in err


@pytest.mark.parametrize("rows", ["2,6\n8,1\n", "7,2,6\n8,8,1\n", "7,2,6,b\n8,8,1,a\n"])
def test_a_table_with_no_header_may_have_the_training_tables_columns(fit, decide, rows):
    assert decide(fit("id,x,z,c\n1,1,5,a\n2,3,7,a\n3,7,0,b\n4,9,2,b\n"), rows) == ["a", "b"]


def test_a_row_of_totals_gets_no_decision(fit, decide):
    assert decide(fit(SENTINEL), "name,x,z\np,2,6\nq,8,9\nTotal:,10,15\n,,\n") == ["a", "b"]
    assert decide(fit(SENTINEL), "name,x,z\np,2,6\nSum,2,6\nq,8,9\n") == ["a", "a", "b"]


@pytest.mark.parametrize("model", ["naive-bayes", "lda"])  # of which lda does not use the grade
def test_a_last_row_of_average_grade_is_no_total(tmp_path, fit, decide, model):
    path = fit("grade,x,c\naverage,1,a\naverage,2,a\ngood,7,b\ngood,9,b\n", "--model", model)
    assert decide(path, "grade,x\ngood,8\naverage,1\n") == ["b", "a"]
    test = write(tmp_path, "grade,x,c\ngood,8,b\naverage,1,a\n", "test.csv")
    result, _ = evaluate(tmp_path / "train.csv", "--test", test, "--model", model)
    assert result["models"][model]["tested"] == 2


def test_a_test_table_does_not_change_a_columns_kind(tmp_path):
    train = write(tmp_path, "x,c\n0,a\n1,a\n0,a\n1,b\n1,b\n0,b\n")
    argv = train, "--test", write(tmp_path, "x,c\n2,b\n", "test.csv"), "--model", "naive-bayes"
    assert "give --numbers 'x'" in refusal("evaluate", *argv)
    assert evaluate(*argv, "--numbers", "x")[0]["models"]["naive-bayes"]["errors"] == 0


def test_a_test_table_has_the_training_tables_mark(tmp_path):
    test = write(tmp_path, "load,fuel,kind\n2,41.500,bus\n", "test.csv")
    result, _ = evaluate(write(tmp_path, COMMAS), "--test", test, "--model", "lda")
    assert result["models"]["lda"]["errors"] == 0


def test_missing_is_kept_and_a_flag_takes_its_place(fit, decide):
    model = fit(SENTINEL, "--missing=-99")
    assert decide(model, "x,z\n2,-99\n2,NA\n") == ["a", "a"]
    assert decide(model, "x,z\n2,-99\n2,-98\n", "--missing=-98") == ["b", "a"]


@pytest.mark.parametrize(
    ("top", "options"),
    [
        ("region,c\n", ["--missing", "", "--header"]),
        ("@relation r\n@attribute region {NA,EU}\n@attribute c {a,b}\n@data\n", []),
    ],
)
def test_na_stays_a_category(tmp_path, fit, decide, top, options):
    table = top + "EU,a\nEU,a\nEU,a\nNA,b\nNA,b\n"
    model = fit(table, *options, "--model", "categorical-nb")
    assert decide(model, "region\nNA\n") == ["b"]  # (2/5)(3/4) against (3/5)(1/5)
    test = write(tmp_path, "region,c\nNA,b\n", "test.csv")
    result, _ = evaluate(tmp_path / "train.csv", *options, "--test", test)
    assert result["models"]["categorical-nb"]["errors"] == 0


def test_a_header_of_numbers_is_known_again(fit, decide):
    model = fit("400,500,1\n1,8,0\n2,9,0\n8,1,1\n9,2,1\n", "--header")
    assert decide(model, "500,400\n8,1\n") == ["0"]


def test_a_file_of_version_3_opens_for_good(decide):
    path = FIXTURES / "notation" / "comma-and-missing.json"
    assert decide(path, "load,fuel\n2,41.500\n-99,12.000\n") == ["bus", "van"]
    assert br.load(path).decide([2, 41_500]) == "bus"
    assert "def decide" in succeed("export", path).out
    assert br.dumps(br.load(path)) == path.read_text(encoding="utf-8")


def test_a_file_of_version_3_binds_neither_marks_nor_units(decide):
    path = FIXTURES / "notation" / "comma-and-missing.json"
    assert decide(path, "load,fuel\n2,$41.500\n") == ["bus"]
    assert decide(path, "load,fuel\n2.5,41.500\n") == ["van"]
    assert decide(path, "load,fuel\n" + "2,12000\n" * 1200 + "2,41500.5\n")[-2:] == ["van", "bus"]


def test_a_file_of_version_4_opens_for_good(tmp_path, decide):
    path = FIXTURES / "notation" / "units-and-kinds.json"
    assert decide(path, "1;41.500 €;TRUE\n2;12.000 €;-\n") == ["bus", "van"]
    assert "--any-unit" in refusal("predict", path, write(tmp_path, "price;diesel\n5;true\n"))
    assert br.load(path).decide([41_500, True]) == "bus"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"-99"', '"-98"', "checksum does not match"),
        ('"-99"', "-99", "at notation.missing[2]: expected text"),
        ('"label", "decimal": null', '"label", "decimal": ";"', "at notation.columns[2].decimal"),
        ('"kind": "label"', '"kind": "class"', "at notation.columns[2].kind"),
        ('"version": 4', '"version": 3', "the key 'decimal_comma' is missing"),
        ('"version": 4', '"version": 2', "the key 'notation' is unknown"),
    ],
)
def test_a_damaged_notation_is_refused(tmp_path, fit, old, new, message):
    text = fit(SENTINEL, "--missing=-99").read_text().replace(old, new)
    assert message in refusal("predict", write(tmp_path, text, "model.json"), "iris")
