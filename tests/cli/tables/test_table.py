import csv
import io
import json
import random

import pytest

from bayes_ref.cli.tables.header import Expected
from bayes_ref.cli.tables.table import Reading, open_table
from bayes_ref.errors import BayesRefError
from tests.cli.running import write


def read(path, *args, **options):
    with open_table(str(path), *args, **options) as table:
        return table.names, [record.cells for record in table]


@pytest.mark.parametrize(
    ("text", "names", "first"),
    [
        ("x,c\n1,a\n", ["x", "c"], ["1", "a"]),
        ("1,a\n2,b\n", None, ["1", "a"]),
        ("1,5;2,5;a\n3,5;4,5;b\n", None, ["1,5", "2,5", "a"]),
        ("1,5  2,5  a\n3,5  4,5  b\n", None, ["1,5", "2,5", "a"]),
        ("1,5\t2,5\ta\n3,5\t4,5\tb\n", None, ["1,5", "2,5", "a"]),
        ("1, 2, a\n3, 4, b\n", None, ["1", "2", "a"]),
        ("1,\t2,\ta\n3,\t4,\tb\n", None, ["1", "2", "a"]),
        ("1,2,\n3,4,b\n5,6,b\n", None, ["1", "2", ""]),
        ("1,,\n3,4,b\n5,6,b\n", None, ["1", "", ""]),
        ("?,y,a\nn,y,a\nn,n,b\n", None, ["?", "y", "a"]),
        ("x,tags\n1,a;b\n2,c;d\n", ["x", "tags"], ["1", "a;b"]),
        ("x\ty\tc\n1\t\ta b\n2\t3\tc d\n", ["x", "y", "c"], ["1", "", "a b"]),
        ("x\t\ty\tc\n1\t2\t\ta\n30000\t4\tb\n5\t\t6\t\tb\n", ["x", "y", "c"], ["1", "2", "a"]),
        ("leaf size   kind\n1.5   red oak\n2.5   elm\n", ["leaf size", "kind"], ["1.5", "red oak"]),
        ('"a b" "c"\n1 "red oak"\n2 "elm"\n', ["a b", "c"], ["1", "red oak"]),
        ('"x" "c"\n"1" 5 "a"\n"2" 6 "b"\n', ["column 1", "x", "c"], ["1", "5", "a"]),
        ("# x y c\n1 2 0\n3 4 1\n", ["x", "y", "c"], ["1", "2", "0"]),
        ("Some made data\nx y c\n1 2 0\n3 4 1\n", ["x", "y", "c"], ["1", "2", "0"]),
        ("Trial of 2024, site 3\nx;y;c\n1;2;a\n3;4;b\n", ["x", "y", "c"], ["1", "2", "a"]),
        ("Trial, May\n\nx,c\n1,a\n3,b\n", ["x", "c"], ["1", "a"]),
        ("Title,,\n,,\n1,2,a\n3,4,b\n", None, ["1", "2", "a"]),
        ("Title\nu,v\np,q\np,q\nr,q\nr,s\n", ["u", "v"], ["p", "q"]),
        ("Sizes,Rest,\nx,y,c\n1,2,a\n3,4,b\n", ["x", "y", "c"], ["1", "2", "a"]),
        ("x,y,\n1,2,a\n3,4,b\n", ["x", "y", "column 3"], ["1", "2", "a"]),
        (",x,c\n0,2,a\n1,4,b\n", ["column 1", "x", "c"], ["0", "2", "a"]),
        ("x,c\n1,a,\n2,b,\n", ["x", "c"], ["1", "a"]),
        ("x,c,,\n1,a\n2,b\n", ["x", "c"], ["1", "a"]),
        ("x,x,c\n1,2,a\n", ["x", "x.2", "c"], ["1", "2", "a"]),
        ("0,1,2\n.5,.1,0\n.7,.2,1\n", ["0", "1", "2"], [".5", ".1", "0"]),
        ("w,2020,c\n1,5,a\n2,6,a\n3,7,b\n4,8,b\n", ["w", "2020", "c"], ["1", "5", "a"]),
        ("| x | c |\n|---|---|\n| 1 | a |\n| 2 | b |\n", ["x", "c"], ["1", "a"]),
        ("sep=:\nx:c\n1:a,b\n", ["x", "c"], ["1", "a,b"]),
        ('x,c\n1,"a" \n2,5" nail\n', ["x", "c"], ["1", "a"]),
        ("sep=;\nx\n1,5\n", ["x"], ["1,5"]),
        ("x\n1.5\n2.5\n", ["x"], ["1.5"]),
        ("Title\n10,0\n25,1\n", None, ["10", "0"]),
        ("# by A, B, C\n# in cm\nx,y,c\n1,2,a\n3,4,b\n", ["x", "y", "c"], ["1", "2", "a"]),
        ("# group one\n1 2 0\n# group two\n3 4 1\n", None, ["1", "2", "0"]),
        ("# x c\n1 2 0\n2 4 1\n", ["#", "x", "c"], ["1", "2", "0"]),
        ("% x y c\n1 2 0\n% more\n3 4 1\n", ["x", "y", "c"], ["1", "2", "0"]),
        ("#,x,c\n1,2,a\n2,4,b\n", ["#", "x", "c"], ["1", "2", "a"]),
        ("% fat,x,c\n1,2,a\n2,4,b\n", ["% fat", "x", "c"], ["1", "2", "a"]),
        ("ink,x,c\n#f00,2,a\n#0f0,4,b\n", ["ink", "x", "c"], ["#f00", "2", "a"]),
        ("x,y,c\n#N/A,2,a\n3,4,b\n", ["x", "y", "c"], ["#N/A", "2", "a"]),
        ("tag,c\n# one,a\nx,a\nx,a\nx,b\nx,b\n", ["tag", "c"], ["# one", "a"]),
        ('"x" "c"\n"p" 5 "a"\n"q" 6 "b"\n', ["column 1", "x", "c"], ["p", "5", "a"]),
        ("tag,c\n% up,b\nx,a\n% down,b\nx,a\n", ["tag", "c"], ["% up", "b"]),
        ("n at\n1 12:30\n2 14:45\n", ["n", "at"], ["1", "12:30"]),
        ("'x','c'\n'1.5','tis'n'\n'2.5','b'\n", ["x", "c"], ["1.5", "'tis'n'"]),
    ],
)
def test_layouts(tmp_path, text, names, first):
    found, rows = read(write(tmp_path, text))
    assert found == (names or [f"column {j + 1}" for j in range(len(first))])
    assert rows[0] == first


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\n , ,\n", "is empty"),
        ("x,y,c\n1,2,a\n3,b\n4,5,a\n6,7,b\n", "line 3, column 3: the row has 2 cells"),
        ("x,y,c\n1,2,a\n3,4,5,b\n4,5,a\n6,7,b\n", "line 3, column 4: the row has 4 cells"),
        ("x,y,c\n1,5,2,5,a\n3,5,4,5,b\n", "line 2, column 4: the row has 5 cells"),
        ("x,y\n1.5,2,a\n3.5,4,b\n", "line 2, column 3: the row has 3 cells"),
        ("1,a\n3,4,b\n5,6,a\n7,8,b\n", "line 1, column 3: the row has 2 cells"),
        ('x,c\n1,"a\n2,b\n3,a\n', "line 2: a quote opens"),
        ('x,c\n1,"a\n2,"b"\n3,a\n', "line 2: a quote opens"),
        ("oops,2,a\n3,4,a\n5,6,b\n", "line 1 could be a header .* 'oops' .* column 1"),
        ("a,b,label\n" + "a,b,p\nb,a,q\n" * 3, "line 1 could be a header"),
        (b"PK\x03\x04....", "not UTF-8 text; .* --encoding .* workbook as CSV"),
        (bytes(range(1, 200)), "not UTF-8 text"),
        pytest.param(b"x,c\n" + b"1,a\n" * 3000 + b"2,\xe9\n", "not UTF-8 text", id="late byte"),
        ("x,c\n1,a\n".encode("utf-16"), "not UTF-8 text"),
        ("x,c\n1,a\n".encode("utf-16-le"), "not UTF-8 text"),
        ('[{"x": 1, "c": "a"},\n{"x": 2, "c": "b"}]', "JSON"),
        ('["a", {"x": 1}]\n["b", {"x": 2, "y": 1}]', "JSON"),
        ("+1 1:0.5 2:1\n-1 2:2e-3 # note\n", "libsvm"),
        ("ink,x,c\nred,1,a\n#f00,2\nblue,4,b\nred,5,b\n", "line 3, column 3"),
        pytest.param("x" * 1_000_001, "line 1 is over the limit", id="long line"),
        pytest.param("1," * 10_001, "10,000 columns", id="many columns"),
    ],
)
def test_refusals(tmp_path, content, message):
    with pytest.raises(BayesRefError, match=message):
        read(write(tmp_path, content))


@pytest.mark.parametrize("separator", "\t,;")
@pytest.mark.parametrize("closed_in", [None, 1, 2])
def test_stray_quotes_swallow_no_row(tmp_path, separator, closed_in):
    rows = [[f"{n}.5", "plain", "ab"[n % 2]] for n in range(6)]
    rows[1][1] = '"opens'
    if closed_in:
        rows[3][closed_in] += '"'
    path = write(tmp_path, "".join(separator.join(row) + "\n" for row in [list("xyc"), *rows]))
    with pytest.raises(BayesRefError, match=r"line 3: a quote opens .* --no-quotes"):
        read(path)
    assert read(path, Reading(quotes=False))[1] == rows


def test_a_cell_whose_lines_could_be_rows_needs_a_flag(tmp_path):
    path = write(tmp_path, 'c,text\na,"Dear Al\nwell, yes"\nb,no\nb,no\n')
    with pytest.raises(BayesRefError, match=r"look like rows; give --no-quotes .* or --quotes"):
        read(path, Reading(True))
    assert read(path, Reading(True, quotes=True))[1][0] == ["a", "Dear Al\nwell, yes"]


def test_the_user_overrules_the_header(tmp_path):
    path = write(tmp_path, "400,500,1\n3,4,1\n5,6,2\n")
    assert len(read(path)[1]) == 3
    assert read(path, Reading(header=True))[0] == ["400", "500", "1"]
    assert len(read(write(tmp_path, "x,c\n1,a\n"), Reading(header=False))[1]) == 2


def test_known_categories_show_that_a_single_row_is_data(tmp_path):
    path = write(tmp_path, "sunny,hot\n")
    assert read(path, None, Expected(["sky", "air"], ["Sunny", "Hot"]))[1] == [["sunny", "hot"]]


def test_a_repeated_header_is_skipped_and_said(tmp_path, capsys):
    assert read(write(tmp_path, "x,c\n1,a\n2,b\nX,C\n3,a\n"))[1][2] == ["3", "a"]
    assert "line 4 repeats the header" in capsys.readouterr().err


def test_lines_are_counted_through_cells_of_several_lines(tmp_path):
    with open_table(str(write(tmp_path, 'x,k\r1,"a\rb"\r\r2,c\r'))) as table:
        assert [record.line for record in table] == [2, 5]


def test_a_file_over_the_limit_is_refused_before_it_is_read(tmp_path):
    with pytest.raises(BayesRefError, match="over the limit"):
        read(write(tmp_path, b"PK\x03\x04" * 30), most_bytes=100)


@pytest.mark.parametrize("seed", range(60))
def test_whatever_the_csv_module_writes_is_read_back(tmp_path, seed):
    rng = random.Random(seed)
    words = ["a, b", "c;d", 'say "no"', "two\nlines", "é ü", "plain", "x\ty", "p|q"]
    rows = [
        [str(rng.randint(-9, 9)), f"{rng.random():.3f}", rng.choice(words)]
        for _ in range(rng.randint(3, 12))
    ]
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=rng.choice(",;\t"),
        quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ).writerows([["n", "p", "word"], *rows])
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
    path = write(tmp_path, text.getvalue().encode(encoding))
    assert read(path, Reading(encoding=encoding.removesuffix("-sig"))) == (["n", "p", "word"], rows)


def test_csv_spectrum(public_data):
    paths = sorted((public_data / "csv-spectrum" / "csvs").glob("*.csv"))
    assert len(paths) == 11
    for path in paths:
        names, rows = read(path)
        expected = json.loads((path.parents[1] / "json" / f"{path.stem}.json").read_bytes())
        assert [dict(zip(names, row)) for row in rows] == expected, path.name


@pytest.mark.parametrize(
    ("header", "rows"),
    [("u v w\n", ["# 1 a", "% 2 b", "// 3 a"]), ("", ["1 12:30", "0 9:05", "0 12:30", "1 9:05"])],
)
def test_rows_that_only_resemble_comments_or_libsvm_are_kept(tmp_path, header, rows):
    with open_table(str(write(tmp_path, header + "\n".join(rows)))) as table:
        assert [record.cells for record in table] == [row.split() for row in rows]
