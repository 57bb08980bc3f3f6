"""A later table is read as the training table was."""

import json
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
        (COMMAS, [], "load,fuel\n2,$41.500\n"),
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


def test_a_flag_or_a_tables_own_numbers_overrule_the_mark(tmp_path, fit, decide):
    model = fit(COMMAS)
    assert decide(model, "load,fuel\n2,41.500\n", "--decimal", "point") == ["van"]
    late = "load,fuel\n" + "2,12000\n" * 1200 + "2,41500.5\n"
    assert decide(model, late)[-2:] == ["van", "bus"]
    result = succeed("predict", model, write(tmp_path, "load,fuel\n2.5,41.500\n"))
    assert "\nvan," in result.out and "not the training table's" in result.err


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


@pytest.mark.parametrize(
    ("table", "options", "version"),
    [
        (SENTINEL, [], 1),
        (SENTINEL.replace(",", ";"), [], 1),
        (SENTINEL.replace("-99", "0.5"), ["--decimal", "point", "--missing", "NA"], 1),
        ("x\tc\nc\td\n\tclass\n1.5\ta\n~\ta\n2\ta\n3\tb\n4\tb\n", [], 1),
        (SENTINEL, ["--missing=-99"], 3),
        (COMMAS, [], 3),
    ],
)
def test_only_a_file_that_needs_it_takes_version_3(fit, table, options, version):
    assert json.loads(fit(table, *options).read_text())["version"] == version


def test_a_file_of_version_3_opens_for_good(decide):
    path = FIXTURES / "notation" / "comma-and-missing.json"
    assert decide(path, "load,fuel\n2,41.500\n-99,12.000\n") == ["bus", "van"]
    assert br.load(path).decide([2, 41_500]) == "bus"
    assert "def decide" in succeed("export", path).out


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"-99"', '"-98"', "checksum does not match"),
        ('"-99"', "-99", "at notation.missing[2]: expected text"),
        ('"version": 3', '"version": 2', "the key 'notation' is unknown"),
    ],
)
def test_a_damaged_notation_is_refused(tmp_path, fit, old, new, message):
    text = fit(SENTINEL, "--missing=-99").read_text().replace(old, new)
    assert message in refusal("predict", write(tmp_path, text, "model.json"), "iris")
