"""The benchmark leaves nothing out. Nothing is timed here."""

import re

import pytest

from tests.bench.calls import every_call
from tests.bench.problem import Problem, Size
from tests.reference import read

CALLS = every_call()


def test_it_has_every_function_and_command_of_the_manual():
    functions = re.findall(r"^`(?:[\w.]+\.)?(\w+)\(", read("docs/api.md"), re.M)
    commands = re.findall(r"^## ([a-z]+)$", read("docs/command-line-reference.md"), re.M)
    assert {"fit_lda", "load_iris"} < set(functions) and "fit" in commands
    assert {*functions, *(f"bayes-ref {name}" for name in commands)} <= CALLS.keys()


def test_it_has_arguments_for_every_call(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    problem = Problem(Size(rows=24))
    assert all(callable(call(problem)) for call in CALLS.values())


@pytest.mark.slow
@pytest.mark.parametrize("name", CALLS)
def test_no_call_is_refused(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    CALLS[name](Problem(Size()))()  # which raises if the arguments are wrong
