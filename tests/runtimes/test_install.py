"""A wheel, an sdist and a git URL each give a working command, far from the checkout."""

import json
import os
import re
import shutil
import sys
import tarfile
import zipfile

import pytest

from tests.runtimes.programs import output, program
from tests.test_layout import PACKAGE
from tests.test_vendoring import as_main, isolated, section

SETUP = """
from setuptools import find_packages, setup

setup(name="myapp", version="1", packages=find_packages())
"""


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a fresh repository, so that no leftover of a build can help."""
    git, root = program("git"), tmp_path_factory.mktemp("repository")
    listed = output(git, "ls-files", "-coz", "--exclude-standard", cwd=PACKAGE.parent)
    for name in listed.split("\0"):
        if (PACKAGE.parent / name).is_file():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(PACKAGE.parent / name, root / name)
    output(git, "init", cwd=root)
    output(git, "add", ".", cwd=root)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    output(git, *author, "commit", "--no-gpg-sign", "-m", "Snapshot", cwd=root)
    return root


@pytest.fixture(scope="module")
def sources(repository):
    output(sys.executable, "-m", "build", cwd=repository)  # the sdist, and from it the wheel
    (wheel,), (sdist,) = repository.glob("dist/*.whl"), repository.glob("dist/*.tar.gz")
    return {"wheel": wheel, "sdist": sdist, "git": f"git+{repository.as_uri()}"}


def test_the_wheel_holds_the_whole_package_and_needs_nothing(repository, sources):
    files = [path for path in (repository / "bayes_ref").rglob("*") if path.is_file()]
    with zipfile.ZipFile(sources["wheel"]) as wheel:
        held = {name for name in wheel.namelist() if ".dist-info/" not in name}
        (metadata,) = [wheel.read(name) for name in wheel.namelist() if name.endswith("METADATA")]
    assert held == {path.relative_to(repository).as_posix() for path in files}
    assert b"\nRequires-Dist:" not in metadata
    assert sources["wheel"].name.endswith("-py3-none-any.whl")


def test_the_sdist_holds_no_tests_that_it_could_not_run(sources):
    with tarfile.open(sources["sdist"]) as sdist:
        top = {name.split("/")[1] for name in sdist.getnames() if "/" in name}
    assert top == {"PKG-INFO", "README.md", "bayes_ref", "pyproject.toml"}


def test_an_application_that_vendors_as_the_manual_says_builds_a_wheel_that_runs(tmp_path):
    (tmp_path / "myapp").mkdir()
    (tmp_path / "myapp" / "__init__.py").touch()
    (tmp_path / "setup.py").write_text(SETUP)
    command = re.search(r"\$ bayes-ref (.*)", section("Vendoring"))[1]
    assert not isolated(PACKAGE.parent, as_main("bayes_ref", *command.split()), tmp_path).returncode
    output(sys.executable, "-m", "build", "--wheel", cwd=tmp_path)
    (wheel,) = tmp_path.glob("dist/*.whl")
    code = re.search(r"```python\n(.*?)```", section("Vendoring"), re.DOTALL)[1]
    done = isolated(wheel, code, tmp_path / "dist")
    assert (done.stdout, done.stderr) == ("a\n", "")


@pytest.mark.parametrize("source", ["wheel", "sdist", "git"])
def test_an_installed_command_evaluates_iris(source, sources, tmp_path):
    scripts = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")
    output(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    output(scripts / "python", "-m", "pip", "install", sources[source], cwd=tmp_path)
    where = "import bayes_ref; print(bayes_ref.__file__)"
    assert output(scripts / "python", "-c", where, cwd=tmp_path).startswith(str(scripts.parent))
    assert "qda" in output(scripts / "bayes-ref", "evaluate", "iris", cwd=tmp_path)
    output(scripts / "bayes-ref", "fit", "iris", "--model", "lda", "-o", "iris.json", cwd=tmp_path)
    assert "def decide" in output(scripts / "bayes-ref", "export", "iris.json", cwd=tmp_path)
    output(scripts / "bayes-ref", "vendor", "formulas", "-o", "bayes", cwd=tmp_path)
    use = "from bayes import formulas; print(formulas.evidence([1, 3], [0.5, 0.5]))"
    assert output(sys.executable, "-S", "-c", use, cwd=tmp_path).strip() == "2.0"
    assert (tmp_path / "bayes" / "formulas" / "__init__.pyi").is_file()
    command = ["evaluate", "iris", "--model", "lda", "--json"]
    installed = output(scripts / "bayes-ref", *command, cwd=tmp_path)
    checkout = output(sys.executable, "-m", "bayes_ref", *command, cwd=PACKAGE.parent)
    assert json.loads(installed) == json.loads(checkout)
