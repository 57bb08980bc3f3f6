"""The commands need only the package: not the repository, not a folder, and not its name."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import bayes_ref


@pytest.mark.parametrize(("name", "zipped"), [("bayes_ref", True), ("vendor.stats", False)])
def test_a_copy_of_the_package_alone(tmp_path, name, zipped):
    place = tmp_path / "site"
    copy = place.joinpath(*name.split("."))
    shutil.copytree(Path(bayes_ref.__file__).parent, copy, ignore=shutil.ignore_patterns("*.pyc"))
    if zipped:
        place = shutil.make_archive(str(tmp_path / "packed"), "zip", place)
        shutil.rmtree(tmp_path / "site")

    def python(*arguments):
        env = {**os.environ, "PYTHONPATH": str(place), "PYTHONIOENCODING": "utf-8"}
        done = subprocess.run(
            [sys.executable, "-S", *arguments],
            cwd=tmp_path,
            env=env,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    entry = python("-m", name, "formula", "chernoff-exponent")
    assert f"chernoff_exponent in {name.replace('.', '/')}/formulas/error_bounds.py" in entry
    assert "def chernoff_exponent(" in entry and "Erratum E19" in entry
    assert "bayes-ref example duda-hart" in entry
    script = python("-m", name, "example", "disease-test", "--source")
    assert f"from {name} import " in script
    assert "0.208511" in python("-c", script)
