"""Writing a file whole or not at all."""

from __future__ import annotations

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

_MOST_LINKS = 40  # as many as Linux follows


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[TextIO]:
    """Open UTF-8 text that takes the place of ``path`` only if the block ends well.

    A link stays a link, and a file keeps its permissions and, where allowed, its owner. A device,
    a pipe or an open stream such as /dev/stdout is written to, and not replaced. Access control
    lists and extended attributes are not copied, and other hard links keep the old content.

    An exception or Ctrl-C removes the draft. The program's signals are left alone.
    """
    target = Path(path)
    descriptor = _descriptor(target) if target.exists() else None
    if descriptor is not None or (target.exists() and not target.is_file()):
        if descriptor == 1:
            sys.stdout.flush()
        sink = os.open(target, os.O_WRONLY) if descriptor is None else os.dup(descriptor)
        with os.fdopen(sink, "w", encoding="utf-8", newline="") as stream:
            yield stream
        return
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(target))
    target = Path(os.path.realpath(target))
    draft = draft_beside(target)
    try:
        with draft.open("x", encoding="utf-8", newline="") as stream:
            if target.exists():
                copy_access(target.stat(), draft)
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


def draft_beside(target: Path) -> Path:
    """Return a new hidden name in the same folder, from which one rename leads to the target."""
    return target.with_name(f".bayes-ref-{os.urandom(6).hex()}.tmp")


def _descriptor(path: Path) -> int | None:
    """Return N if the path leads to /dev/fd/N. Opening it anew would empty the file behind it."""
    for _ in range(_MOST_LINKS):
        if os.path.realpath(path.parent) == os.path.realpath("/dev/fd") and path.name.isdigit():
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def copy_access(old: os.stat_result, draft: Path) -> None:
    """Give the draft the old permissions and, where allowed, the old owner."""
    if sys.platform != "win32":
        # Any member may keep the group, but only the superuser may give a file away.
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):
                os.chown(draft, owner, group)
    draft.chmod(old.st_mode)
