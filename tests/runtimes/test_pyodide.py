"""The library's own tests and its command line, in Pyodide under Node.js."""

import re
import shutil
from pathlib import Path

import pytest

from tests.runtimes.programs import output, program
from tests.test_layout import CORE, PACKAGE

PYODIDE = "pyodide@314.0.8"


@pytest.fixture(scope="module")
def in_pyodide(tmp_path_factory):
    """Return a function that runs code whose last value is an exit status."""
    scratch = tmp_path_factory.mktemp("pyodide")
    options = ["--prefix", scratch, "--ignore-scripts", "--no-audit", "--no-fund"]
    output(program("npm"), "install", *options, PYODIDE, cwd=scratch)
    shutil.copy(Path(__file__).with_name("pyodide.mjs"), scratch)
    for name in ("bayes_ref", "tests"):
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(PACKAGE.with_name(name), scratch / "project" / name, ignore=ignore)
    shutil.copy(PACKAGE.with_name("pyproject.toml"), scratch / "project")
    packages = Path(pytest.__file__).parents[1]  # pytest is pure Python, so it runs there too
    command = [program("node"), "pyodide.mjs", scratch / "project", packages]
    return lambda code: output(*command, code, cwd=scratch)


def test_the_command_line_evaluates_iris(in_pyodide):
    code = "from bayes_ref.cli.main import main; print(sys.platform); main(['evaluate', 'iris'])"
    printed = in_pyodide(code)
    assert printed.startswith("emscripten\n") and "qda" in printed


def test_the_core_and_export_pass_their_tests(in_pyodide):
    folders = [f"{top}/{name}" for top in ("bayes_ref", "tests") for name in (*CORE, "export")]
    paths = [folder for folder in folders if PACKAGE.parent.joinpath(folder).is_dir()]
    options = ["-q", "--capture=sys", "-p", "no:faulthandler", "-p", "no:cacheprovider"]
    printed = in_pyodide(f"import pytest; int(pytest.main({[*options, *paths]!r}))")
    print(printed.splitlines()[-1])
    assert int(re.findall(r"(\d+) passed", printed)[-1]) > 400
