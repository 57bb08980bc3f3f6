import json
import math

from pytest import approx

from tests.cli.running import refusal, succeed

# Every class has variance 1. The priors are 1/4, 1/4 and 1/2.
TABLE = "x,class\n-1,a\n1,a\n1,b\n3,b\n5,c\n7,c\n5,c\n7,c\n"


def test_each_pair_stands_alone_with_its_priors_scaled(tmp_path):
    table = tmp_path / "three.csv"
    table.write_text(TABLE)
    near, far, _ = json.loads(succeed("bounds", table, "--json").out)["pairs"]
    assert (near["classes"], far["classes"]) == (["a", "b"], ["a", "c"])
    assert near["bayes_error"] == approx(math.erfc(0.5**0.5) / 2)
    assert [near["chernoff"], near["beta"]] == approx([math.exp(-0.5) / 2, 0.5])
    assert far["bhattacharyya"] == approx(2**0.5 / 3 * math.exp(-4.5))
    assert far["bayes_error"] < far["chernoff"] < far["bhattacharyya"]
    assert "0.1587" in succeed("bounds", table).out


def test_one_class_is_not_a_pair():
    assert "two classes" in refusal("bounds", "iris", "--priors", "1,0,0")
