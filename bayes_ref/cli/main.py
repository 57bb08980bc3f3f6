"""Find the command, run it, and turn whatever stops it into one message and an exit status."""

from __future__ import annotations

import argparse
import importlib
import io
import os
import pkgutil
import sys
from collections.abc import Sequence
from typing import NoReturn

from .. import __version__
from ..errors import BayesRefError
from . import commands
from .terminal import say

BAD_INPUT, INTERRUPTED, CLOSED_PIPE = 2, 130, 141

_EPILOG = """\
Try:  bayes-ref evaluate iris
Each command has its own --help. Bad input exits with status 2."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BayesRefError(f"{message}; see `{self.prog} --help`")


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # closed by the shell
            stream = io.TextIOWrapper(io.FileIO(os.devnull, "w"), "utf-8")
            setattr(sys, name, stream)
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        status = _run(sys.argv[1:] if argv is None else list(argv))
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        _abandon_output()
        return CLOSED_PIPE
    except KeyboardInterrupt:
        say("interrupted")
        return INTERRUPTED
    except BayesRefError as error:
        say(f"error: {error}")
    except MemoryError:
        say("error: out of memory; try fewer rows or columns")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        say(f"error: {place}{error.strerror or error}")
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] != __name__.partition(".")[0]:
            raise
        say(f"error: this command needs {error.name}, which was deleted from this copy")
    try:
        sys.stdout.flush()
    except OSError:
        _abandon_output()
    return BAD_INPUT


def _run(argv: list[str]) -> int:
    parser = _Parser(
        prog="bayes-ref",
        description="Fit, score and inspect Bayes classifiers.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"bayes-ref {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    names = [m.name for m in pkgutil.iter_modules(commands.__path__) if m.name[0] != "_"]
    # A named command starts without importing the others.
    for name in [name for name in names if [name] == argv[:1]] or names:
        command = importlib.import_module(f"{commands.__name__}.{name}")
        command.add_parser(subparsers)
        subparsers.choices[name].set_defaults(run=command.run, argv=argv)
    try:
        args = parser.parse_args(argv or ["--help"])
    except SystemExit:  # after --help or --version
        return 0
    return int(args.run(args) or 0)


def _abandon_output() -> None:
    """Python flushes standard output as it exits, which would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
