import json
import math
import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import bayes_ref as br
from bayes_ref.cli.main import main
from bayes_ref.formulas.sections import FORMULAS
from tests.oracle.quick import only

ROOT = Path(__file__).parents[2]
SERVER = """
import json, math, sys, time
for line in sys.stdin:
    request = json.loads(line)
    a, b = request["inputs"]["a"], request["inputs"]["b"]
    reply = {"result": math.dist(a, b)}
    %s
    print(json.dumps(reply), flush=True)
"""


@pytest.fixture
def check(capsys, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))

    def run(*arguments):
        status = main(["check", *map(str, arguments)])
        captured = capsys.readouterr()
        return status, captured.out + captured.err

    return run


def program(step="pass"):
    return "--", sys.executable, "-S", "-c", SERVER % step


def test_a_python_function(check, monkeypatch):
    monkeypatch.chdir(ROOT)
    allow = "--allow", ",".join(only("shapes", "far-class", "integer-input"))
    status, said = check("mean", *allow, "tests.oracle.naive:mean")
    assert (status, said[:12]) == (0, "mean: agrees")
    status, said = check("covariance", *allow, "tests.oracle.naive:mean")
    assert (status, said[:17]) == (1, "covariance: wrong")
    assert check("minkowski", "--set", "p=1", "math:dist")[0] == 1
    assert check("minkowski", "--set", "p=1", "--allow", ",".join(only()), "math:dist")[
        1
    ].startswith("minkowski: inconclusive")


def test_a_function_in_a_file_has_its_options_varied(check, tmp_path):
    (tmp_path / "ignores_p.py").write_text("import math\ndef f(a, b, p): return math.dist(a, b)\n")
    status, said = check("minkowski", f"{tmp_path / 'ignores_p.py'}:f", "--all")
    assert status == 1
    assert "Minkowski's with p = 2" in said
    assert "Also failed" not in said


def test_a_program_that_agrees(check):
    status, said = check("minkowski", "--seed", "2", *program())
    assert (status, said[:17]) == (0, "minkowski: agrees")
    assert "p is not named in --vary" in said


def test_a_programs_finding_is_a_shrunk_request(check):
    status, said = check(
        "minkowski", *program('reply["result"] = sum(abs(u-v) for u, v in zip(a, b))')
    )
    assert status == 1
    assert "with p = 1" in said
    request = json.loads(re.search(r'\{"version.*', said)[0])
    assert (len(request["inputs"]["a"]), request["options"]) == (2, {"p": 2})


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("sys.exit(7)", "ended with status 7 and no reply"),
        ("print('hello', flush=True)", "replied 'hello'"),
        ("reply = [1]", "replied '[1]'"),
        ("reply = {'error': 'no \\x1b[2J'}", "raised an error: no \\x1b[2J"),
        ("reply = {'result': None}", "where a number belongs"),
        ("reply = {'result': '-inf'}", "result is -inf"),
        ("reply = {'result': ['-Inf']}", "result is -inf"),
        ("reply = {'result': 'NA'}", "result is NaN"),
    ],
)
def test_a_program_may_misbehave_on_one_case(check, step, words):
    status, said = check("minkowski", *program(f"if len(a) == 5: {step}"))
    assert status == 1
    assert words in said
    assert "wrong" in said and " 0 passed" not in said


def test_a_program_that_hangs_is_given_up(check):
    status, said = check("minkowski", "--timeout", "0.2", *program("time.sleep(600)"))
    assert status == 1
    assert "timed out after 0.2 s" in said
    assert "it timed out 2 times" in said


@pytest.mark.skipif(sys.platform == "win32", reason="needs alarms")
def test_a_function_that_hangs_is_given_up(check, tmp_path):
    (tmp_path / "hangs.py").write_text("import time\ndef f(a, b): time.sleep(600)\n")
    status, said = check("minkowski", f"{tmp_path / 'hangs.py'}:f", "--timeout", "0.05")
    assert status == 1
    assert "it timed out 2 times" in said


def test_vectors_can_leave_the_large_cases_out(tmp_path):
    sizes = []
    for flags in [], ["--no-large"]:
        assert main(["vectors", "minkowski", *flags, "-o", str(tmp_path / "v.json")]) == 0
        cases = json.loads((tmp_path / "v.json").read_text())["cases"]
        sizes.append(max(len(case["inputs"]["a"]) for case in cases))
    assert sizes[0] > 500 > sizes[1]


def test_cases_from_a_vectors_file(check, tmp_path):
    vectors = tmp_path / "v.json"
    assert main(["vectors", "minkowski", "--set", "p=1", "-o", str(vectors)]) == 0
    assert check("minkowski", "--vectors", vectors, "bayes_ref:minkowski")[0] == 0
    assert check("minkowski", "--vectors", vectors, *program())[0] == 1
    assert "not mean" in check("mean", "--vectors", vectors, "bayes_ref:mean")[1]
    assert (
        "leave out --seed" in check("minkowski", "--vectors", vectors, "--seed", 0, "math:dist")[1]
    )


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["mean"], "required"),
        (["mean", "no_such_module:f"], "cannot load f from no_such_module"),
        (["mean", "math:nothing"], "cannot load nothing"),
        (["mean", "math:pi"], "must be a function"),
        (["mean", "--", "./no-such-program"], "cannot start"),
        (["mean", "--timeout", "0", "math:dist"], "--timeout"),
        (["minkowski", "--vary", "p", "math:dist"], "no parameter p"),
    ],
)
def test_bad_arguments(check, arguments, words):
    status, said = check(*arguments)
    assert status == 2
    assert words in said


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
def test_the_manuals_javascript(check, tmp_path, monkeypatch):
    page = (ROOT / "docs" / "oracle.md").read_text(encoding="utf-8")
    (tmp_path / "naive_bayes.js").write_text(re.search(r"(?s)```javascript\n(.*?)```", page)[1])
    command, shown = re.search(r"\$ bayes-ref check (.*)\n(.*)\n", page).groups()
    monkeypatch.chdir(tmp_path)
    status, said = check(*command.split())
    assert (status, said.split("\n")[0]) == (0, shown)


def test_the_programs_own_dashes_reach_it(check):
    step = "assert sys.argv[1:] == ['--', '--flag', '--']"
    assert check("minkowski", *program(step), "--", "--flag", "--")[0] == 0


def test_conventions_come_with_the_command_that_checks_against_them(check):
    manhattan = program('reply["result"] = math.fsum(abs(u - v) for u, v in zip(a, b))')
    command = shlex.split(
        check("minkowski", *manhattan)[1].partition("them:")[2].partition("Not run")[0]
    )
    assert command[:6] == ["bayes-ref", "check", "minkowski", "--set", "p=1", "--"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_a_hung_program_ends_with_the_check():
    step = "print('hung', file=sys.stderr, flush=True); time.sleep(60)"
    command = [sys.executable, "-m", "bayes_ref", "check", "minkowski", *program(step)]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE) as process:
        assert process.stderr.readline() == b"hung\n"
        process.terminate()
        process.communicate(timeout=20)  # the pipe closes only when the program has gone too
    assert process.returncode == -signal.SIGTERM


def test_a_saved_model_and_its_vectors(check, tmp_path):
    model, vectors = tmp_path / "model.json", tmp_path / "vectors.json"
    br.save(br.fit_lda([0, 1, 2, 4, 5, 6], ["inf"] * 3 + ["nan"] * 3, loss=[[0, 1], [5, 0]]), model)
    server = """
import json, sys
for line in sys.stdin:
    queries = json.loads(line)["inputs"]["queries"]
    print(json.dumps({"result": ["nan" if x > %r else "inf" for (x,) in queries]}), flush=True)
"""
    right, wrong = (
        ("--", sys.executable, "-S", "-c", server % at) for at in (3 - math.log(5) / 6, 3)
    )
    assert check(model, "--returns", "label", *right)[0] == 0
    assert "the loss is ignored" in check(model, "--returns", "label", *wrong)[1]
    assert main(["vectors", str(model), "--returns", "label", "-o", str(vectors)]) == 0
    assert json.loads(vectors.read_text())["version"] == 2
    assert [check(model, "--vectors", vectors, *own)[0] for own in (right, wrong)] == [0, 1]
    assert main(["vectors", str(model), "-o", str(model)]) == 2


PORT = """
def evidence(p, P):
    print("thinking")
    return sum(a * b for a, b in zip(p, P))
def bayes_rule(p, P):
    return [a * b for a, b in zip(p, P)]
from bayes_ref.formulas import sample_variance
def rounded(p, P):
    return round(evidence(p, P), 4)
"""


@pytest.fixture
def port(tmp_path, monkeypatch):
    (tmp_path / "own_port.py").write_text(PORT)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield str(tmp_path / "own_port.py")
    sys.modules.pop("own_port", None)


def test_a_port_gets_a_line_for_each_formula(port, capsys):
    assert main(["check", "formulas", port]) == 1
    lines = capsys.readouterr().out.replace("thinking\n", "").splitlines()
    assert re.match(r"bayes-rule: wrong: .*erratum E30", lines[0])
    assert lines[1].startswith("evidence: agrees")
    assert f"lacks {len(FORMULAS) - 2} of the {len(FORMULAS)}" in lines[3]
    assert main(["check", "formulas", "math"]) == 2
    assert "no function in math" in capsys.readouterr().err


def test_the_terms_are_flags_and_the_report_is_json(port, capsys):
    def report(status, *flags):
        assert main(["check", "evidence", f"{port}:rounded", "--json", *flags]) == status
        return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)

    assert report(1)["findings"][0]["case"].startswith("shapes/")
    assert report(0, "--atol", "1e-4", "--no-hard")["not_run"]["far-query"] == "waived"
    stale = report(1, "--atol", "1e-4", "--known", "shapes")
    assert (stale["verdict"], stale["stale"]) == ("stale", ["shapes"])


def test_the_longest_cases_go_only_to_a_program_that_asks(capsys):
    answer = 'import sys\nfor line in sys.stdin: print(\'{"error": "no"}\', flush=True)'
    command = ["check", "mean", "--json", "--known", "huge", "--allow", ",".join(only("huge"))]
    for flags, known in ([], []), (["--huge"], ["huge/143360-rows"]):
        main([*command, *flags, "--", sys.executable, "-c", answer])
        assert json.loads(capsys.readouterr().out)["known"] == known
    assert main(["vectors", "mean"]) == 0
    assert '"huge"' not in capsys.readouterr().out


def check_port(tmp_path, source, *flags):
    (tmp_path / "exercise.py").write_text(source)
    command = [sys.executable, "-m", "bayes_ref", "check", "formulas", tmp_path / "exercise.py"]
    run = subprocess.run([*command, *flags], cwd=ROOT, capture_output=True, encoding="utf-8")
    return run.returncode, run.stdout.splitlines()


def test_a_skeleton_is_not_written(tmp_path, capsys):
    assert main(["formula", "bayes-rule", "em-e-step", "--skeleton"]) == 0
    status, lines = check_port(tmp_path, capsys.readouterr().out, "--no-large")
    assert (status, lines[:2]) == (1, ["bayes-rule: not written", "em-e-step: not written"])


def test_a_line_says_where_the_code_raised(tmp_path):
    status, lines = check_port(tmp_path, "def evidence(p, P):\n    return p[len(p)]\n")
    assert status == 1
    assert lines[0].startswith("evidence: wrong: raised IndexError at exercise.py, line 2: list")


def test_a_misspelt_name_fails_and_is_corrected(tmp_path):
    source = "def evidence(p, P): return sum(a * b for a, b in zip(p, P))\ndef bayes_rul(p, P): ..."
    status, lines = check_port(tmp_path, source, "--no-large")
    assert (status, lines[0][:16]) == (1, "evidence: agrees")
    assert lines[1].startswith(
        "bayes_rul: wrong: no formula has this name; did you mean bayes_rule?"
    )


@pytest.mark.skipif(sys.platform == "win32", reason="needs alarms")
def test_an_endless_formula_times_out(tmp_path):
    status, lines = check_port(tmp_path, "def evidence(p, P):\n while 1: pass", "--timeout", "0.1")
    assert status == 1 and "timed out after 0.1 s" in lines[0]
