import argparse
import re

import pytest

from bayes_ref.cli.dataset import load_dataset
from bayes_ref.cli.options import add_table_options
from bayes_ref.errors import BayesRefError
from tests.cli.running import write

CLEAN = """\
leaf size,mass,town,kind
1.5,1200,Zürich,oak
-2.25,950,Bern,elm
,13000,Zürich,oak
4,70,Bern,elm
0.125,8,,oak
"""
ROWS = [
    (1.5, 1200, "Zürich"),
    (-2.25, 950, "Bern"),
    (None, 13000, "Zürich"),
    (4, 70, "Bern"),
    (0.125, 8, None),
]
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
BODY = CLEAN.partition("\n")[2]


@pytest.fixture
def load(tmp_path):
    def load(content, *options):
        parser = argparse.ArgumentParser()
        add_table_options(parser)
        return load_dataset(parser.parse_args([str(write(tmp_path, content)), *options]))

    return load


def column(cells, separator=","):
    rows = (f"{cell}{separator}{'ab'[i % 2]}\n" for i, cell in enumerate(cells))
    return f"x{separator}c\n" + "".join(rows)


def _with_units(sign, size, mass):
    return f'{sign}{size and size + " %"},"${int(mass):,}"'


VARIANTS = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "thousands points": SEMICOLONS.replace("1200", "1.200").replace("13000", "13.000"),
    "thousands spaces": SEMICOLONS.replace("13000", "13\xa0000"),
    "thousands commas": CLEAN.replace("13000", '"13,000"'),
    "tabs": CLEAN.replace(",", "\t"),
    "aligned": CLEAN.replace("\n,", "\nNA,").replace(",,", ",?,").replace(",", "    "),
    "no header": BODY,
    "no header, semicolons": SEMICOLONS.partition("\n")[2],
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "byte-order mark and quotes": ('"leaf size"' + CLEAN[9:]).encode("utf-8-sig"),
    "padding of zeros": CLEAN.replace("Bern", "Bern\0\0"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "titles": "Trees,,,\n# exported 2024-01-31\n\n" + CLEAN,
    "title, no header": "Trees\n\n" + BODY,
    "empty rows": CLEAN.replace("elm\n", "elm\n\n,,,\n  \n"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "quotes": re.sub("[^,\n]+", r'"\g<0>"', CLEAN),
    "spaces": CLEAN.replace(",", " , "),
    "missing words": CLEAN.replace("\n,", "\nNA,").replace(",,", ",?,"),
    "typographic minus": CLEAN.replace("-", "−"),
    "decomposed accent": CLEAN.replace("ü", "u\u0308", 1),
    "other case": CLEAN.replace("8,,oak", "8,,Oak."),
    "comments": "% a, b\n# in cm\n" * 40 + CLEAN.replace("elm\n", "elm\n# next, 2, x, y\n//z\n"),
    "commented header": "# Trees\n# " + CLEAN + "#end\n",
    "commented row": CLEAN + "# 3,5,Bern,elm\n",
    "row names": re.sub("\n(?=.)", lambda m: f"\nr{m.start()},", CLEAN),
    "units": re.sub(r"(?m)^(-?)([\d.]*),(\d+)", lambda m: _with_units(*m.groups()), CLEAN),
    "totals": CLEAN + "Total,15228,,\n",
    "colours": CLEAN.replace("Bern", "\x1b[31mBern\x1b[0m"),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_way_of_saving_gives_the_same_data(load, variant):
    data = load(VARIANTS[variant])
    assert (data.rows, data.labels) == (ROWS, ["oak", "elm", "oak", "elm", "oak"])


def test_columns_by_name_in_any_case_or_by_number(load):
    data = load(CLEAN, "--label", "TOWN", "--drop", "Leaf_Size", "--drop", "4")
    assert (data.names, data.label.name, [*data.lines]) == (["mass"], "town", [2, 3, 4, 5])


def test_it_says_how_it_read_each_column(load, capsys):
    load(CLEAN, "--drop", "mass")
    said = " ".join(capsys.readouterr().err.split())
    assert "1 leaf size numbers from -2.25 to 4; 1 missing 2 mass dropped" in said
    assert "3 town categories: Bern, Zürich; 1 missing 4 kind label: elm, oak" in said


def test_a_stray_word_is_refused_and_can_be_overruled(load):
    text = column(["1", "2", "unknown", "4"])
    with pytest.raises(BayesRefError, match=r"line 4, column 1 \(x\): 'unknown' is not a number"):
        load(text)
    assert load(text, "--missing", "unknown").rows == [(1,), (2,), (None,), (4,)]
    assert load(text, "--categories", "x").rows == [("1",), ("2",), ("unknown",), ("4",)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (column(["1", "inf", "3"]), "line 3.*'inf' is not a number"),
        (column(["1", "1_000", "3"]), "line 3.*'1_000' is not a number"),
        (column(["1", "10²", "3"]), "line 3.*is not a number"),
        (column(["1", "1e999", "3"]), "line 3.*too large"),
        (column(["1", "(2.5)", "3"]), "line 3.*write it plainly"),
        (column(["1.5", "2.5", "3,5"], ";"), "line 4.*not written with a decimal point"),
        (column(["7", "1,234"], "\t"), "line 3.*--decimal"),
        (column(["7", "1.234"], ";"), "line 3.*--decimal"),
        (column([f"{n}.5 kg" for n in range(12)]), "line 2.*unit"),
        (column([*range(9), *["none"] * 12]), "line 11.*'none' is not a number"),
        ("x,c\n1,0\n2,1\n3,l\n4,0\n", r"line 4, column 2 \(c\): 'l' is not a number"),
        (column([f"{n}{'%$'[n % 2]}" for n in range(12)]), "line 2.*unit"),
        (column(["7 €", "1,234 €"], "\t"), "line 3.*--decimal"),
        ("x,c\n1,a\n2,a\n", "every row has 'a'"),
        ("x,c\n", "no rows"),
        ("x\n1\n2\n", "1 column"),
        ("c,x\n" + "".join(f"{'ab'[n % 2]},{n}.5\n" for n in range(30)), "--label"),
    ],
)
def test_what_is_ambiguous_is_refused(load, text, message):
    with pytest.raises(BayesRefError, match=message):
        load(text)


@pytest.mark.parametrize(("mark", "value"), [("comma", 1.234), ("point", 1234)])
def test_decimal_settles_a_number(load, mark, value):
    assert load(column(["7", "1,234"], "\t"), "--decimal", mark).rows == [(7,), (value,)]


def test_spellings_are_merged_aloud_unless_overruled(load, capsys):
    text = "x,c\n1,yes\n2,Yes\n3,Yes\n4,No\n"
    assert load(text).classes == ["No", "Yes"]
    assert "line 2, column 2 (c): read 'yes' as 'Yes'" in capsys.readouterr().err
    assert load(text, "--categories", "c").classes == ["No", "Yes", "yes"]


def test_whole_labels_are_integers_and_codes_keep_their_zeros(load):
    assert load("x,c\n1,10\n2,2.0\n3,2\n4,1.0e+01\n").labels == [10, 2, 2, 10]
    assert load("x,c\n1,0.000\n2,1.000\n3,1.000\n").labels == [0, 1, 1]
    assert load("x,c\n1,007\n2,7\n").labels == ["007", "7"]


@pytest.mark.parametrize(
    ("cells", "warning"),
    [
        (range(12), "a row number"),
        ([n * 5 % 12 for n in range(12)], "a row number"),
        ([100_000 + n * n for n in range(12)], "an ID"),
        ([f"u{n}" for n in range(12)], "an ID"),
        ([n + 0.5 for n in range(12)], None),
        ([n * n for n in range(12)], None),
    ],
)
def test_it_warns_of_identifiers(load, capsys, cells, warning):
    load(column(cells))
    found = re.findall("looks like (.*?),", capsys.readouterr().err)
    assert found == ([warning] if warning else [])


def test_a_wide_table_is_summarised_but_its_categories_are_shown(load, capsys):
    load("".join(f"{n}," * 70 + f"{word},{word}\n" for n, word in enumerate("aab", 2)))
    said = capsys.readouterr().err
    assert "column 71  categories: a, b" in said and "10 more columns of numbers" in said


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["-$1.5", "$-2", "$ 3", "?"], [-1.5, -2, 3, None]),
        (["1.200,5 €", "3 €", "1.000 €"], [1200.5, 3, 1000]),
        (["£1,200", "£3"], [1200, 3]),
        (["5%", "5%", "low"], ["5%", "5%", "low"]),
    ],
)
def test_a_sign_that_every_cell_has_is_taken_off(load, capsys, cells, values):
    assert load(column(cells, "\t")).rows == [(value,) for value in values]
    assert ("as written, without its" in capsys.readouterr().err) == ("low" not in cells)


def test_a_first_row_with_the_same_sign_is_no_header_and_labels_keep_theirs(load):
    data = load("1.5%,5%\n2.5%,10%\n3.5%,10%\n")
    assert (data.rows, data.labels) == ([(1.5,), (2.5,), (3.5,)], ["5%", "10%", "10%"])


@pytest.mark.parametrize(
    ("header", "options", "warned"),
    [
        ("Class,x,place", [], True),
        ("Class,x,place", ["--label", "place"], False),
        ("Class,x,place", ["--drop", "class"], False),
        ("class,x,target", [], False),
        ("pclass,x,place", [], False),
    ],
)
def test_it_warns_of_a_likelier_label(load, capsys, header, options, warned):
    assert load(f"{header}\na,1,p\na,2,q\nb,4,q\n", *options).labels == ["p", "q", "q"]
    assert ("give --label" in capsys.readouterr().err) == warned


ARFF = r"""% Trees, with an "open quote
@RELATION 'two trees'

@attribute 'leaf size' REAL % in cm
@Attribute flag	integer [0,1]
@attribute code {1, 2}
@attribute town { 'St. John\'s, NL', "NA", '?'}
@attribute kind{oak,Oak}
@data
1.234, 0, 1, 'St. John\'s, NL', oak
% between the rows
?	1	2	NA	Oak
-2e1,1,?,'?',oak % and after one
4,0,2,?,Oak
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_arff_declares_names_and_kinds(load, line_end):
    data = load(ARFF.replace("\n", line_end).encode("utf-8-sig"))
    assert data.names == ["leaf size", "flag", "code", "town"]
    assert [c.kind for c in data.columns] == ["numbers"] * 2 + ["categories"] * 2
    assert data.rows == [
        (1.234, 0, 1, "St. John's, NL"),
        (None, 1, 2, "NA"),
        (-20, 1, None, "?"),
        (4, 0, 2, None),
    ]
    assert (data.labels, [*data.lines]) == (["oak", "Oak"] * 2, [10, 12, 13, 14])
    assert load(ARFF, "--numbers", "code").columns[2].kind == "numbers"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("4,0,2,?,Oak", "{0 4, 4 Oak}", "line 14: in ARFF, sparse rows"),
        ("4,0,2,?,Oak", "4,0,2,?,Oak,{2}", "line 14: in ARFF, weights"),
        ("4,0,2,?,Oak", "4,0,,?,Oak", "line 14.*4 values for 5 attributes"),
        ("4,0,2,?,Oak", "4,0,2,?,elm", "line 14.*'elm' is not among the values of 'kind'"),
        ("4,0,2,?,Oak", "x,0,2,?,Oak", "line 14, column 1.*'x' is not a number"),
        ("REAL", "relational", "line 4.*'relational' is not read"),
        ("'leaf size'", "leaf size", "line 4.*quotes around a name"),
        ("% Trees", "Trees", "line 1: in ARFF, expected"),
        ("@data\n", "", "line 9.*expected"),
        (ARFF[ARFF.index("@data") :], "", "no @data"),
    ],
)
def test_what_arff_has_and_is_not_read_is_named(load, old, new, message):
    with pytest.raises(BayesRefError, match=message):
        load(ARFF.replace(old, new))


@pytest.mark.parametrize(
    ("name", "rows", "columns"),
    [("iris", 150, 5), ("vote", 435, 17), ("labor", 57, 17), ("weather.nominal", 14, 5)],
)
def test_wekas_own_files(load, public_data, name, rows, columns):
    data = load((public_data / "arff" / f"{name}.arff").read_bytes())
    assert (len(data.rows), len(data.table.names), len(data.classes)) == (
        rows,
        columns,
        2 + (rows == 150),
    )


@pytest.mark.parametrize(
    "top",
    [
        "kind\tcode\tx\tname\nd\td\tc\td\nclass\t\t\tmeta\n",
        "kind\tcode\tx\tname\noak elm\tdiscrete\tcontinuous\tstring\n\nclass\n",
        "kind,code,x,name\ndiscrete,1 2,continuous,string\nclass,,unit=cm,meta\n",
        "kind\tcode\tx\tname\nd\td\tc\td\nc\t\t\ti\n",
    ],
)
def test_orange_declares_kinds_and_roles(load, top):
    text = top + "oak,1,0,Al\nelm,2,1,Bo\n".replace(",", top[4])
    data = load(text)
    assert (data.names, data.labels) == (["code", "x"], ["oak", "elm"])
    assert data.columns[0].kind == "categories"
    assert (data.rows, data.columns[1].kind) == ([(1, 0), (2, 1)], "numbers")
    assert load(text, "--header", "--categories", "name").names == ["code", "x", "name"]


@pytest.mark.parametrize("roles", ["\t\n", "\n"])
def test_orange_may_give_no_roles(load, roles):
    assert load(f"x\tkind\nc\td\n{roles}1\ta\n2\tb\n").labels == ["a", "b"]


def test_letters_that_are_data_are_not_oranges(load):
    assert len(load("cap\tstalk\nc\td\nc\tm\nc\td\nc\tm\n").rows) == 4


@pytest.mark.parametrize(
    "top",
    [
        "kind\tsite\tsoil\nelm red\\ oak\tp q\t1 2\nclass\t\t\n",
        "kind,site,soil\nelm red\\ oak,p q,1 2\nclass,note=by\\ hand,\n",
        "kind\tsite\tsoil\ncategorical\tcategorical\tcategorical\nclass\t\t\n",
        "cD#kind\tsite\tD#soil\n",
        "Dc#kind,site,D#soil\n",
    ],
)
def test_each_way_in_which_orange_declares_categories(load, top):
    data = load(top + "red oak,p,1\nelm,~,2\nelm,q,.\n".replace(",", "\t" if "\t" in top else ","))
    assert (data.names, data.label.name) == (["site", "soil"], "kind")
    assert data.rows == [("p", 1), (None, 2), ("q", None)]


def test_orange_may_list_every_columns_values_and_give_no_role(load):
    assert load("site\tkind\np q\ta b\n\t\np\ta\nq\tb\n").rows == [("p",), ("q",)]
    assert len(load("site\tkind\np q\ta b\n\t\nr s\tc d\np q\ta b\n", "--header").rows) == 3


@pytest.mark.parametrize("kind", ["numeric", "n"])
def test_oranges_other_names_for_numbers(load, kind):
    data = load(f"kind\tx\ncategorical\t{kind}\nclass\t\na\t0\nb\t~\nb\t1\n")
    assert (data.rows, data.columns[0].kind) == ([(0,), (None,), (1,)], "numbers")


def test_oranges_header_of_one_line_drops_what_is_no_feature(load):
    text = "cD#kind\tC#x\tm#leak\ti#y\tD#site\na\t0\t0\t5\t1\nb\t1\t1\t6\t2\n"
    for options in [], ["--label", "cD#kind"]:
        data = load(text, *options)
        assert (data.label.name, data.names) == ("kind", ["x", "site"])
        assert data.rows == [(0, 1), (1, 2)]
    assert load("C#years,c\n3,a\n5,b\n").names == ["C#years"]


def test_a_tilde_is_text_outside_orange(load):
    assert load(column("~p~p")).columns[0].values == ["p", "~"]


KEEL = """@relation trees
@attribute Kind {oak, elm}
@attribute height real [1.0, 9.0]
@attribute rings integer[1,70]
@attribute leak real [0, 1]
@inputs height, rings
@outputs Kind
@data
oak, 1.5, 70, 0
elm, <null>, 1, 1
elm, 9.0, ?, 1
"""


@pytest.mark.parametrize("text", [KEEL, KEEL.replace("puts", "put")])
def test_keel_names_its_inputs_and_its_label(load, text):
    data = load(text)
    assert (data.label.name, data.rows) == ("Kind", [(1.5, 70), (None, 1), (9, None)])
    with pytest.raises(BayesRefError, match=r"line 7.*'Sort' has no @attribute"):
        load(text.replace("Kind\n", "Sort\n"))
