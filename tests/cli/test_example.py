import re

import pytest

from tests.cli.running import refusal, succeed

# Figures that each example must print, in this order. Those that tests/lecture/test_worked.py
# lacks are worked by hand in the comments.
FIGURES = {
    # A missed illness at 10 times the cost: 10 × 49/235.
    "disease-test": "0.00784 0.02976 0.0376 0.208511 0.9624 0.000166251 0.008 2.08511",
    "two-thresholds": "0.239750 0.119875 0.179813 0.153426 0.414113 0.115607 0.264860 0.161332",
    # σ²/N, −σ²/N, 2(N − 1)σ⁴/N², their MSE, and 2σ⁴/(N − 1), for σ² = 4 and N = 5.
    "variance-bias": "0.8000 -0.8000 5.1200 5.7600 8.0000 -0.0800 -0.0080",
    # (7 + 35σ₀²)/(1 + 4σ₀²) and σ₀²/(1 + 4σ₀²), and the latter plus 1.
    "prior-from-interval": "7.000000 1.644854 1.215914 1.478446 8.496882 0.213840 1.213840",
    "three-coins": "-11.347174 0.265574 0.490909 0.378241 0.587766 0.647651 0.625000 -10.585012",
    "parameter-counts": "2,046 20 2,147,483,646 60 4,294,967,294 62 31",
    # θ = (6, 3, 1)/10 and (2, 4, 7)/13; b = ln(2/3); w = ln 3.9, ln 0.975 and ln(13/70).
    "linear-naive-bayes": "0.100000 0.153846 -0.405465 1.360977 -0.025318 -1.683546 2.316488",
    "duda-hart": "-14.056853 3.514213 -1.125000 0.187500 0.0020732 0.49715 0.0081899 0.0081910",
}


def run_copy(script, capsys):
    exec(compile(script, "mine.py", "exec"), {"__name__": "__main__"})
    return capsys.readouterr().out


def test_no_name_lists_all_eight():
    assert re.findall(r"^([a-z-]+)  +\S", succeed("example").out, re.M) == list(FIGURES)


@pytest.mark.parametrize("name", FIGURES)
def test_an_example_and_its_copy_print_the_figures(name, capsys):
    out = succeed("example", name).out
    printed = iter(re.findall(r"-?\d+(?:[,.]\d+)*", out))
    assert [figure for figure in FIGURES[name].split() if figure not in printed] == []
    script = succeed("example", name, "--source").out
    assert out.split("\n\n", 1)[1] == run_copy(script, capsys)
    assert script.isascii() and out.isascii()  # so a copy runs in any console's encoding
    assert "from bayes_ref import" in script and "three dots" not in script
    assert len(script.splitlines()) < 80


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("disease-test", "P_ILL = 0.008", "P_ILL = 0.5", "0.970297"),  # 0.98/1.01
        (
            "two-thresholds",
            "mean=1, variance=0.5",
            "mean=0, variance=2",
            "C2 from -inf to -0.961351",
        ),
        ("variance-bias", "N = 5", "N = 2", "-2.0000 in theory"),
        ("prior-from-interval", "5, 9, 0.9", "5, 9, 0.95", "1.959964"),
        ("three-coins", '"HTHT", "HHHT", "HTTH"', '"HHHH", "TTTT", "TTTT"', "p = 0.437500"),  # 7/16
        ("parameter-counts", "VALUES = 2", "VALUES = 3", "118,096"),  # 2(3¹⁰ − 1)
        ("linear-naive-bayes", "SMOOTHING = 1", "SMOOTHING = 2", "prize 0.538462"),  # 7/13
        ("duda-hart", "[[0.5, 0], [0, 2]]", "[[2, 0], [0, 2]]", "0.0023389"),  # Φ(−√8)
        ("duda-hart", "[[0.5, 0], [0, 2]]", "[[1, 1], [1, 3]]", "does not give x2"),
    ],
)
def test_a_changed_copy_gives_the_new_answer(name, old, new, expected, capsys):
    script = succeed("example", name, "--source").out
    assert script.count(old) == 1
    assert expected in run_copy(script.replace(old, new), capsys)


def test_a_formula_id_finds_its_example():
    assert succeed("example", "duda-2d-example").out == succeed("example", "duda-hart").out


@pytest.mark.parametrize("arguments", [["coins"], ["../iris"], ["__init__"], ["--source"]])
def test_a_wrong_name_gets_the_choices(arguments):
    assert "choose from disease-test, two-thresholds" in refusal("example", *arguments)
