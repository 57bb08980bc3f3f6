import json
import math

import pytest

from bayes_ref import oracle
from bayes_ref.cli.main import main
from tests.oracle.library import float_path
from tests.oracle.quick import only


def test_a_file_can_be_judged_by_its_documented_rule_alone(capsys):
    assert main(["vectors", "minkowski", "--set", "p=1", "--seed", "3"]) == 0
    document = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)
    assert (document["format"], document["version"], document["seed"]) == (
        "bayes-ref-vectors",
        1,
        3,
    )
    assert len(document["cases"]) > 10
    for case in document["cases"]:
        assert (case["rule"], case["options"]) == ("close", {"p": 1})
        distance = math.fsum(abs(u - v) for u, v in zip(case["inputs"]["a"], case["inputs"]["b"]))
        assert abs(distance - case["expected"]) <= case["tolerance"] <= 1e-3 * distance


def test_a_file_holds_the_cases_of_python(tmp_path):
    assert main(["vectors", "minkowski", "--vary", "p", "-o", str(tmp_path / "v.json")]) == 0
    read, made = oracle.read_vectors(tmp_path / "v.json"), oracle.cases("minkowski", vary="p")
    assert [(c.inputs, c.expected, c.tolerance) for c in read] == [
        (c.inputs, c.expected, c.tolerance) for c in made
    ]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["nothing"], "must be one of"),
        (["qda", "--set", "ddof"], "NAME=VALUE"),
        (["qda", "--set", "ddof=x"], "ddof must be"),
        (["qda", "--set", "priors=0.5,0.6"], "sum to 1"),
        (["qda", "--vary", "k"], "cannot vary 'k'"),
    ],
)
def test_bad_arguments_leave_the_file_alone(tmp_path, capsys, arguments, words):
    (tmp_path / "v.json").write_text("mine")
    assert main(["vectors", *arguments, "-o", str(tmp_path / "v.json")]) == 2
    assert words in capsys.readouterr().err
    assert (tmp_path / "v.json").read_text() == "mine"


def test_new_options_are_sent_only_on_request_and_need_version_2(tmp_path):
    path, allow = tmp_path / "v.json", ",".join(only("unbalanced", "missing", "batches"))
    for flags, version, extra in (
        ([], 1, set()),
        (["--vary", "missing,batches"], 2, {"missing", "batches"}),
    ):
        assert main(["vectors", "bernoulli-nb", "--allow", allow, *flags, "-o", str(path)]) == 0
        document = json.loads(path.read_text())
        always = {"prior_smoothing", "priors", "smoothing", "weights"}
        assert (document["version"], set(document["cases"][0]["options"])) == (
            version,
            always | extra,
        )
    holed = [case for case in oracle.read_vectors(path) if case.family == "missing"]
    assert oracle.check(holed, float_path("bernoulli-nb"))
