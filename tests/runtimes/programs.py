"""Finding and running the programs that these tests need."""

import os
import shutil
import subprocess

import pytest


def program(name):
    """Return $NAME, or the program on PATH. Its absence fails: the test was asked for by name."""
    found = shutil.which(os.environ.get(name.upper(), name))
    if not found:
        pytest.fail(f"put {name} on PATH, or its path in ${name.upper()}", pytrace=False)
    return os.path.abspath(found)  # noqa: PTH100 (resolving a link can change what it runs)


def output(*command, cwd):
    """Run a command that must succeed, and return what it printed."""
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=environment,
        capture_output=True,
        encoding="utf-8",
        timeout=1200,
    )
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr[-5000:]
    return done.stdout
