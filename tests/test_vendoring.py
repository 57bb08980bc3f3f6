"""The folder alone is the library: under any name, in any place, with nothing installed."""

import ast
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from bayes_ref.storage.families import FAMILIES, keys_of
from tests.cli.running import succeed
from tests.test_layout import PACKAGE, TOOLS

needs_a_shell = pytest.mark.skipif(os.name != "posix", reason="the manual shows a POSIX shell")

# Imports every module, as some are needed only now and then, and uses each layer.
USE = """
import importlib, math, pickle, pkgutil
br = importlib.import_module(NAME)
for module in pkgutil.walk_packages(br.__path__, NAME + "."):
    importlib.import_module(module.name)
X, y = [0, 1, 2, 4, 5, 6], list("aaabbb")
for fit in (br.fit_qda, br.fit_gaussian_nb, br.fit_knn, br.fit_parzen, br.fit_predictive):
    model = fit(X, y)
    br.save(model, "model.json")
    assert br.load("model.json") == pickle.loads(pickle.dumps(model)) == model
    assert model.predict([0.5, 5.5]) == ["a", "b"] and str(model.explain(1))
with br.precise():
    posterior = br.fit_lda(X, y).posterior(2.5)["a"]
assert "bayes_ref" not in sys.modules and "site" not in sys.modules
print(f"{posterior:.6f}")
"""

WATCH = """
events = []
sys.addaudithook(lambda event, args: events.append((event, str(args[0]) if args else "")))
from bayes_ref import *  # every name, as each loads on first use
during = list(events)
open("control.txt", "w").close()
print(repr((during, events[len(during):], sorted(sys.modules))))
"""


def copy(target, *, tools):
    unwanted = {PACKAGE / tool for tool in TOOLS if not tools}

    def ignore(folder, names):
        return [n for n in names if n == "__pycache__" or PACKAGE / folder / n in unwanted]

    shutil.copytree(PACKAGE, target, ignore=ignore)


def isolated(path, code, cwd):
    """Run code with nothing on the path but the standard library and ``path``."""
    start = f"import sys; sys.path.insert(0, {str(path)!r})\n"
    command = [sys.executable, "-I", "-S", "-B", "-c", start + code]
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", timeout=300)


def vendored(tmp_path, name, *, zipped, tools):
    """Return the entry for sys.path under which a copy has this dotted name."""
    root = tmp_path / "root"
    copy(target := root.joinpath(*name.split(".")), tools=tools)
    for parent in target.relative_to(root).parents:
        (root / parent / "__init__.py").touch()
    if not zipped:
        return root
    archive = shutil.make_archive(str(root), "zip", root)
    shutil.rmtree(root)
    return archive


def as_main(name, *argv):
    return f"import runpy; sys.argv[1:] = {argv!r}; runpy.run_module({name!r}, run_name='__main__')"


@pytest.mark.parametrize(
    ("name", "zipped"),
    [("renamed", False), ("app._vendor.bayes_ref", False), ("renamed", True), ("app.bayes", True)],
)
def test_a_copy_works_without_its_tools(tmp_path, name, zipped):
    path = vendored(tmp_path, name, zipped=zipped, tools=False)
    done = isolated(path, f"NAME = {name!r}" + USE, tmp_path)
    assert (done.stdout, done.stderr) == ("0.952574\n", "")


def test_a_copy_without_tools_says_that_it_has_no_command_line(tmp_path):
    path = vendored(tmp_path, "app.bayes", zipped=False, tools=False)
    done = isolated(path, as_main("app.bayes", "--help"), tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert "no cli folder" in done.stderr


@pytest.mark.parametrize(
    ("argv", "expected"),
    [
        (["evaluate", "iris", "--model", "lda"], "lda"),
        (["example", "disease-test"], "0.2085"),
        (["export", str(PACKAGE.parent / "tests/storage/fixtures/v1/lda.json")], "def decide"),
        (["formula", "bayes-rule"], "def bayes_rule"),
    ],
)
def test_the_tools_and_their_data_work_from_a_zip_under_another_name(tmp_path, argv, expected):
    path = vendored(tmp_path, "app.bayes", zipped=True, tools=True)
    done = isolated(path, as_main("app.bayes", *argv), tmp_path)
    assert done.returncode == 0, done.stderr
    assert expected in done.stdout


def follow(heading, folder):
    """Type a section's console blocks into a shell, and check what they print."""
    start = f"""set -e
python3() {{ {shlex.quote(sys.executable)} "$@"; }}
alias bayes-ref='PYTHONPATH="$ROOT" python3 -m bayes_ref'
"""
    for block in re.findall(r"```console\n(.*?)```", section(heading), re.DOTALL):
        script = start + "\n".join(re.findall(r"^\$ (.*)", block, re.MULTILINE))
        environment = {**os.environ, "ROOT": str(PACKAGE.parent)}
        said = subprocess.check_output(["sh", "-c", script], cwd=folder, env=environment, text=True)
        assert said == re.sub(r"(?m)^\$ .*\n", "", block)


def section(heading):
    page = (PACKAGE.parent / "docs" / "vendoring.md").read_text(encoding="utf-8")
    return page.split(f"# {heading}\n")[1].split("\n#")[0]


@needs_a_shell
def test_the_manuals_copies_and_export_work(tmp_path):
    copy(tmp_path / "bayes_ref", tools=True)
    for heading in "Vendoring", "What is copied", "Exporting one model":
        follow(heading, tmp_path)
    shutil.rmtree(tmp_path / "bayes_ref")
    code = re.search(r"```python\n(.*?)```", section("Vendoring"), re.DOTALL)[1]
    for name in "bayes", "whole as bayes":
        done = isolated(tmp_path, code.replace("import bayes", f"import {name}"), tmp_path)
        assert (done.stdout, done.stderr) == ("a\n", "")


def test_the_manuals_sizes_are_within_a_tenth(tmp_path):
    rows = re.findall(r"(?m)^\| `(\w+)` \|.*\| (\d+) \| ([\d,]+) \|$", section("What is copied"))
    assert len(rows) == 3
    for name, *stated in rows:
        said = succeed("vendor", name, "-o", tmp_path / name).err
        found = re.match(r"wrote (\d+) files and ([\d,]+) lines", said).groups()
        sizes = [[int(text.replace(",", "")) for text in texts] for texts in (stated, found)]
        assert sizes[0] == pytest.approx(sizes[1], rel=0.1), name


def test_the_manual_names_every_key_of_every_stored_family():
    rows = section("Densities").splitlines()
    for family in FAMILIES:
        (row,) = [row for row in rows if f"`{family.name}`" in row.partition(" | ")[0]]
        keys = [key for field in family.fields for key in keys_of(field)]
        assert not [key for key in keys if f"`{key}`" not in row]


@needs_a_shell
def test_the_documented_zip_runs_without_compiling_anything(tmp_path):
    follow("As one zip file", tmp_path)
    code = """
import zipimport
zipimport._compile_source = None  # so that falling back to the source fails
import bayes as br
model = br.loads(br.dumps(br.fit_lda([0, 1, 2, 4, 5, 6], list("aaabbb"))))
print(f"{model.posterior(2.5)['a']:.6f}", br.__file__[-4:])
"""
    done = isolated(tmp_path / "bayes.zip", code, tmp_path)
    assert (done.stdout, done.stderr) == ("0.952574 .pyc\n", "")


@pytest.fixture(scope="module")
def watched_import(tmp_path_factory):
    """The audit events of importing everything, those of opening a file, and the modules loaded."""
    done = isolated(PACKAGE.parent, WATCH, tmp_path_factory.mktemp("import"))
    assert not done.stderr
    return ast.literal_eval(done.stdout)


def test_importing_loads_no_tool(watched_import):
    modules = watched_import[2]
    assert "bayes_ref.storage" in modules
    assert not {f"bayes_ref.{tool}" for tool in TOOLS}.intersection(modules)


@pytest.mark.skipif(sys.implementation.name != "cpython", reason="needs CPython's audit events")
def test_importing_touches_no_file_but_modules(watched_import):
    during, control, _ = watched_import
    assert ("open", "control.txt") in control
    assert [
        path for event, path in during if event == "open" and path[-3:] not in (".py", "pyc")
    ] == []
    outside = {event for event, _ in during if event.startswith(("os.", "socket.", "subprocess."))}
    assert outside <= {"os.listdir"}  # by which Python finds modules


@pytest.mark.skipif(sys.implementation.name != "cpython", reason="others start with other modules")
def test_fitting_and_deciding_leave_slow_modules_for_later(tmp_path):
    code = "import bayes_ref as br; br.fit_lda([0, 1, 4, 5], 'a a b b'.split()).decide(1)"
    loaded = isolated(PACKAGE.parent, code + "; print(*sys.modules)", tmp_path).stdout.split()
    assert "bayes_ref.fits" in loaded
    assert not {"json", "pathlib", "tempfile", "shutil", "argparse"}.intersection(loaded)
