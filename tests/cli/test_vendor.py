"""``bayes-ref vendor``: a copy works alone, holds no more than it needs, and destroys nothing."""

import errno
import hashlib
import re
import signal
import stat
from pathlib import Path

import pytest

import bayes_ref as br
from tests.cli.running import refusal, run, succeed
from tests.test_layout import PACKAGE, TOOLS, TREES
from tests.test_vendoring import as_main, isolated, vendored

FITS = [name for name in br.__all__ if name.startswith("fit_")]

EXAMPLES = """
import doctest
from app._vendor import bayes

def run_example(function):
    (test,) = doctest.DocTestFinder(recurse=False).find(function)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test, clear_globs=False)
    assert tried and not failed and "bayes_ref" not in sys.modules
"""


def vendor(root, *names):
    """Copy these names into ``root`` as the package app._vendor.bayes, and return its folder."""
    succeed("vendor", *names, "-o", folder := root / "app" / "_vendor" / "bayes")
    return folder


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def printed(root, code):
    done = isolated(root, EXAMPLES + code, root)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    return done.stdout


@pytest.mark.parametrize("name", FITS)
def test_each_fit_runs_its_example_alone(tmp_path, name):
    # This one's example fits two families, which the caller must name too.
    vendor(tmp_path, name, *(["Exponential", "Normal"] if name == "fit_classifier" else []))
    printed(tmp_path, f"run_example(bayes.{name})")


def test_the_formulas_run_their_examples_alone(tmp_path):
    vendor(tmp_path, "formulas")
    code = """
from app._vendor.bayes.formulas.notation import *
from app._vendor.bayes.formulas.sections import FORMULAS
for name in FORMULAS:
    run_example(getattr(bayes.formulas, name))
with bayes.precise():
    print(str(bayes.formulas.bayes_rule([1, 1], [0.25, 0.75])[0])[:4])
"""
    assert printed(tmp_path, code) == "0.25\n"


def test_the_whole_classifiers_come_only_when_they_are_named(tmp_path):
    assert not [name for name in contents(vendor(tmp_path, "formulas")) if "fitted" in name]
    assert not [name for name in contents(vendor(tmp_path, "fitted")) if "densities" in name]
    code = """
from app._vendor.bayes.formulas import fitted
print(round(fitted.lda([0, 1, 2, 4, 5, 6], list("aaabbb"), [2.5])[0][0], 6))
print(bayes.formulas.evidence([1, 3], [0.5, 0.5]))
"""
    assert printed(tmp_path, code) == "0.952574\n2.0\n"


def test_methods_that_import_late_work(tmp_path):
    vendor(tmp_path, "fit_lda")
    code = """
model = bayes.fit_lda([-2, 2, 4, 8], list("aabb"))
density = model.densities["a"]
print(model.explain(1).decision, density.whitening(), density.principal_axes()[0])
"""
    assert printed(tmp_path, code) == "a [0.5] [4.0]\n"


def test_no_names_mean_every_module_of_the_library_and_no_tool(tmp_path):
    library = {"/".join(m) + ".py" for m in TREES if m[0] not in (*TOOLS, "api", "__main__")}
    assert {name for name in contents(vendor(tmp_path)) if name.endswith(".py")} == library


def test_a_copy_holds_unchanged_files_and_says_what_it_is(tmp_path):
    folder = tmp_path / 'a """ b'
    said = succeed("vendor", "fit_lda", "-o", folder).err
    files = contents(folder)
    checksums, init = files.pop("bayes-ref.sha256").decode(), files["__init__.py"].decode()
    lines = sum(len(content.splitlines()) for content in files.values())
    assert said == f"wrote {len(files)} files and {lines:,} lines to {folder}\n"
    for name, content in files.items():
        assert f"{hashlib.sha256(content).hexdigest()}  {name}\n" in checksums
        assert content == (PACKAGE / name).read_bytes() or name.endswith("__init__.py")
    assert "\n# bayes-ref vendor fit_lda -o THIS_FOLDER\n" in init
    assert f'\n__version__ = "{br.__version__}"\n' in init
    errors = [name for name in br.__all__ if name.endswith(("Error", "Warning"))]
    assert re.findall(r"(?m)^from .* as (\w+)", init) == [*errors, "fit_lda", "precise"]
    assert not [name for name in files if name.startswith(("formulas", "storage", "analysis"))]


def test_a_copy_is_the_same_wherever_it_is_made(tmp_path):
    succeed("vendor", "precise", "-o", tmp_path / "elsewhere")
    assert contents(vendor(tmp_path, "precise")) == contents(tmp_path / "elsewhere")


def test_a_copy_offers_every_public_name_that_it_holds_and_loads_it_late(tmp_path):
    vendor(tmp_path, "fit_lda")
    code = """
print("app._vendor.bayes.decision.explanation" in sys.modules, hasattr(bayes, "fit_knn"))
model = bayes.fit_lda([-2, 2, 4, 8], list("aabb"))
print(type(model) is bayes.BayesClassifier, type(model.explain(1)) is bayes.Explanation)
"""
    assert printed(tmp_path, code) == "False False\nTrue True\n"


@pytest.mark.parametrize(
    ("present", "added"),
    [
        ([], ["src", "src/app", "src/app/_vendor"]),
        (["src/notes.txt"], ["src/app", "src/app/_vendor"]),
        (["src/app/__init__.py"], ["src/app/_vendor"]),
        (["src/app/__init__.py", "src/app/_vendor/other.py"], ["src/app/_vendor"]),
        (["src/app/__init__.py", "src/app/_vendor/__init__.py"], []),
        (["src/app/_vendor/other.py"], []),
    ],
)
def test_the_folders_on_the_way_become_packages(tmp_path, monkeypatch, present, added):
    monkeypatch.chdir(tmp_path)
    for path in map(Path, present):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"# mine")
    said = succeed("vendor", "precise", "-o", "src/app/_vendor/bayes").err
    outside = {name: text for name, text in contents(tmp_path).items() if "/bayes/" not in name}
    assert outside == dict.fromkeys(present, b"# mine") | {f"{a}/__init__.py": b"" for a in added}
    assert said.count("__init__.py") == len(added)


def test_it_works_from_a_zip_under_another_name(tmp_path):
    archive = vendored(tmp_path, "app.bayes", zipped=True, tools=True)
    done = isolated(archive, as_main("app.bayes", "vendor", "Normal", "-o", "copy"), tmp_path)
    assert done.returncode == 0, done.stderr
    assert contents(tmp_path / "copy")["errors.py"] == (PACKAGE / "errors.py").read_bytes()


def test_an_earlier_copy_is_replaced_whole(tmp_path):
    folder = vendor(tmp_path, "Normal")
    fresh = sorted(folder.rglob("*")), contents(folder)
    vendor(tmp_path, "formulas")
    # Running the copy, a checkout with other line ends and a lost file change nothing of value.
    (folder / "formulas" / "__pycache__").mkdir()
    (folder / "formulas" / "__pycache__" / "notation.cpython-39.pyc").write_bytes(b"stale")
    for path in folder / "errors.py", folder / "bayes-ref.sha256":
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    (folder / "formulas" / "sections.py").unlink()
    vendor(tmp_path, "Normal")
    assert (sorted(folder.rglob("*")), contents(folder)) == fresh


@pytest.mark.parametrize("is_update", [True, False])
@pytest.mark.parametrize("stop", [OSError(errno.ENOSPC, "No space"), KeyboardInterrupt()])
@pytest.mark.parametrize(
    ("step", "count"), [("write_bytes", 1), ("write_bytes", 4), ("rename", 1), ("rename", 2)]
)
def test_a_failure_leaves_all_as_it_was(tmp_path, monkeypatch, is_update, stop, step, count):
    if is_update:
        vendor(tmp_path, "precise")
    elif step == "rename":
        count = 1  # as there is no older copy to move aside
    before, calls, real = (sorted(tmp_path.rglob("*")), contents(tmp_path)), [], getattr(Path, step)

    def failing(*arguments):
        calls.append(arguments)
        if len(calls) == count:
            raise stop
        return real(*arguments)

    monkeypatch.setattr(Path, step, failing)
    done = run("vendor", "Matrix", "-o", tmp_path / "app" / "_vendor" / "bayes")
    assert done.status in (2, 130) and ".tmp" not in done.err
    assert (sorted(tmp_path.rglob("*")), contents(tmp_path)) == before
    assert "numerics/matrix.py" in contents(vendor(tmp_path, "Matrix"))


def test_a_request_to_stop_leaves_no_draft(tmp_path, monkeypatch):
    def stopped(*_):
        assert signal.getsignal(signal.SIGTERM) != signal.SIG_DFL
        signal.raise_signal(signal.SIGTERM)

    monkeypatch.setattr(Path, "write_bytes", stopped)
    with pytest.raises(SystemExit):
        vendor(tmp_path, "precise")
    assert list(tmp_path.iterdir()) == []


def test_an_update_keeps_a_link_to_the_folder_and_its_permissions(tmp_path):
    (folder := vendor(tmp_path, "precise")).chmod(0o750)
    mode = stat.S_IMODE(folder.stat().st_mode)
    (link := tmp_path / "link").symlink_to(folder)
    succeed("vendor", "Matrix", "-o", link)
    assert link.is_symlink() and "numerics/matrix.py" in contents(folder)
    assert stat.S_IMODE(folder.stat().st_mode) == mode


@pytest.mark.parametrize("target", ["moved", "absent"])
def test_a_link_in_place_of_the_checksums_stops_it(tmp_path, target):
    record = vendor(tmp_path, "precise") / "bayes-ref.sha256"
    record.rename(tmp_path / "moved")
    record.symlink_to(tmp_path / target)
    before = contents(tmp_path)
    assert "bayes-ref.sha256" in refusal("vendor", "Matrix", "-o", record.parent)
    assert contents(tmp_path) == before


def test_the_folder_in_which_the_shell_stands_is_not_replaced(tmp_path, monkeypatch):
    monkeypatch.chdir(vendor(tmp_path, "precise") / "numerics")
    assert "from outside" in refusal("vendor", "Matrix", "-o", "..")


@pytest.mark.parametrize(
    "name", ["errors.py", "__init__.py", "NOTES", "numerics/mine.py", "__pycache__/notes.txt"]
)
def test_a_file_that_was_added_or_changed_stops_it(tmp_path, name):
    folder = vendor(tmp_path, "Matrix")
    (folder / name).parent.mkdir(exist_ok=True)
    with (folder / name).open("a") as file:
        file.write("# mine\n")
    before = contents(folder)
    assert f": {name}; move them" in refusal("vendor", "precise", "-o", folder).replace("\\", "/")
    assert contents(folder) == before


def test_a_link_in_a_copy_stops_it(tmp_path):
    folder = vendor(tmp_path, "Matrix")
    (folder / "numerics").rename(tmp_path / "shared")
    (folder / "numerics").symlink_to(tmp_path / "shared")
    before = contents(tmp_path / "shared")
    assert "numerics" in refusal("vendor", "precise", "-o", folder)
    assert contents(tmp_path / "shared") == before


def test_only_an_empty_folder_of_anothers_is_used(tmp_path):
    (mine := tmp_path / "__init__.py").write_text("# mine\n")
    assert "did not write" in refusal("vendor", "precise", "-o", tmp_path)
    assert "is a file" in refusal("vendor", "precise", "-o", mine)
    assert contents(tmp_path) == {"__init__.py": mine.read_bytes()}
    mine.unlink()
    succeed("vendor", "precise", "-o", tmp_path)


@pytest.mark.parametrize("name", ["fit_ldaa", "bayes_rule", "cli", "../errors"])
def test_an_unknown_name_writes_nothing(tmp_path, name):
    assert f"cannot vendor {name};" in refusal("vendor", "fit_lda", name, "-o", tmp_path / "copy")
    assert not (tmp_path / "copy").exists()
