"""Run the command line in this process, as a user would in a shell."""

import contextlib
import io
import json
from typing import NamedTuple

from bayes_ref.cli.main import main


class Run(NamedTuple):
    status: int
    out: str
    err: str


def run(*argv):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main([str(arg) for arg in argv])
    return Run(status, out.getvalue(), err.getvalue())


def succeed(*argv):
    result = run(*argv)
    assert result.status == 0, result.err
    return result


def evaluate(*argv):
    """Return the JSON results and the notes."""
    result = succeed("evaluate", *argv, "--json")
    return json.loads(result.out, parse_constant=_not_json), result.err


def refusal(*argv):
    """Return the one error message of a command that must fail."""
    result = run(*argv)
    errors = [line for line in result.err.splitlines() if line.startswith("error: ")]
    assert (result.status, len(errors)) == (2, 1), result
    return errors[0]


def write(folder, content, name="table.csv"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def _not_json(constant):
    raise AssertionError(f"{constant} is not JSON")
