"""Output files: never one of the inputs, and never left half-written."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from ..errors import BayesRefError
from ..storage.atomic import replacing


def check_output(path: str | None, inputs: Iterable[str | None]) -> None:
    """Refuse, before any long work, a path that cannot be written or that is also an input."""
    if path is None or path == "-":
        return
    target = Path(path)
    if target.is_dir():
        raise BayesRefError(f"the output {path!r} is a folder; name a file")
    if not target.parent.is_dir():
        raise BayesRefError(f"cannot write {path}: there is no folder {target.parent}")
    if not target.is_file():
        return
    if not os.access(target, os.W_OK):
        raise BayesRefError(f"{path} is read-only; name another output file")
    for source in filter(None, inputs):
        with suppress(OSError):
            found = os.fstat(sys.stdin.fileno()) if source == "-" else Path(source).stat()
            if os.path.samestat(found, target.stat()):
                raise BayesRefError(f"{path} is also an input; name another output file")


@contextmanager
def writing(path: str | None, *, inputs: Iterable[str | None] = ()) -> Iterator[TextIO]:
    """Open UTF-8 text that replaces ``path`` only if the block ends well.

    None and "-" mean standard output.
    """
    check_output(path, inputs)
    if path is None or path == "-":
        if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
        yield sys.stdout
    else:
        with replacing(path) as stream:
            yield stream
