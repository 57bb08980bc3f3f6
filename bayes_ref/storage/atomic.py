"""Writing a file whole or not at all."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from os import PathLike


@contextmanager
def replacing(path: str | PathLike[str]) -> Iterator[TextIO]:
    """Open UTF-8 text that takes the place of ``path`` only if the block ends well.

    A link stays a link, a file keeps its permissions, and a device or a pipe is written to.
    """
    import errno  # these would slow every start
    import os
    from pathlib import Path

    target = Path(path)
    if target.exists() and not target.is_file():
        with target.open("w", encoding="utf-8", newline="") as stream:
            yield stream
        return
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(target))
    target = Path(os.path.realpath(target))
    draft = target.with_name(f".bayes-ref-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("x", encoding="utf-8", newline="") as stream:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        if str(error.filename) == str(draft):
            error.filename = os.fspath(path)
        raise
    finally:
        if draft.exists():
            draft.unlink()
