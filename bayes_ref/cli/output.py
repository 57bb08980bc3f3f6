"""Output files: never one of the inputs, and never left half-written."""

from __future__ import annotations

import io
import os
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NoReturn, TextIO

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
def writing(path: str | None) -> Iterator[TextIO]:
    """Open UTF-8 text that replaces ``path`` only if the block ends well.

    None and "-" mean standard output. Call ``check_output`` first.
    """
    if path is None or path == "-":
        if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
            sys.stdout.reconfigure(newline="")
        yield sys.stdout
    else:
        with unwinding_when_stopped(), replacing(path) as stream:
            yield stream


@contextmanager
def unwinding_when_stopped() -> Iterator[None]:
    """Let SIGTERM and SIGHUP end the block as Ctrl-C does, so that its draft is removed."""
    with ExitStack() as stack:
        for number in filter(_would_kill, signal.Signals):
            stack.callback(signal.signal, number, signal.SIG_DFL)
            signal.signal(number, _unwind)
        yield


def _would_kill(number: signal.Signals) -> bool:
    """Tell whether this is a request to stop that nobody handles, and that this thread can."""
    return (
        number.name in ("SIGTERM", "SIGHUP")
        and signal.getsignal(number) == signal.SIG_DFL  # nohup's or a caller's choice stands
        and threading.current_thread() is threading.main_thread()
    )


def _unwind(number: int, frame: object) -> NoReturn:
    raise SystemExit(128 + number)
