"""The folder of a vendored copy: replaced whole or not at all, and never over a user's work."""

from __future__ import annotations

import hashlib
import os
import shutil
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from ..errors import BayesRefError
from ..storage.atomic import copy_access, draft_beside
from .output import unwinding_when_stopped
from .terminal import listed

_CHECKSUMS = "bayes-ref.sha256"


def write_copy(output: Path, files: Mapping[str, bytes]) -> list[Path]:
    """Make ``output`` hold these files and their checksums, and make packages of its parents.

    Return each ``__init__.py`` that a parent was given.
    """
    _check_replaceable(output)
    checksums = b"".join(_checksum(*file) + b"\n" for file in sorted(files.items()))
    markers = []
    with unwinding_when_stopped(), ExitStack() as undo:
        for parent in reversed(_parents_to_mark(output)):
            if not parent.is_dir():
                parent.mkdir()
                undo.callback(parent.rmdir)
            marker = parent / "__init__.py"
            marker.touch(exist_ok=False)
            undo.callback(marker.unlink)
            markers.append(marker)
        # A link to the folder stays a link.
        _replace(Path(os.path.realpath(output)), {**files, _CHECKSUMS: checksums})
        undo.pop_all()
    return markers


def _check_replaceable(folder: Path) -> None:
    """Refuse a folder that holds anything but what the command once wrote."""
    if folder.exists() and not folder.is_dir():
        raise BayesRefError(f"the output {str(folder)!r} is a file; name a folder")
    record = folder / _CHECKSUMS
    written = set(record.read_bytes().splitlines() if record.is_file() else ())

    def is_ours(path: Path) -> bool:
        if path.is_symlink() or not written:
            return False
        if not path.is_file():
            return path.is_dir()
        if path == record or path.match("__pycache__/*.pyc"):
            return True
        return _checksum(path.relative_to(folder).as_posix(), path.read_bytes()) in written

    foreign = [path.relative_to(folder) for path in sorted(folder.rglob("*")) if not is_ours(path)]
    if foreign:
        raise BayesRefError(
            f"{folder} holds files that this command did not write, or that were changed since: "
            f"{listed(foreign)}; move them away, or name a new folder"
        )
    if Path.cwd().is_relative_to(os.path.realpath(folder)):
        raise BayesRefError(
            "the copy takes the place of its folder, so run the command from outside that folder"
        )


def _parents_to_mark(folder: Path) -> list[Path]:
    """Return the parents that need an ``__init__.py``, nearest first, lest a wheel lack the copy.

    They are the folders that lie between the copy and a package, or else those yet to be made.
    """
    parents = list(Path(os.path.normpath(folder)).parents)
    for depth, parent in enumerate(parents):
        if (parent / "__init__.py").exists():
            return parents[:depth]
        if not parent.name.isidentifier():  # so no import could lead through it
            break
    return [parent for parent in parents if not parent.exists()]


def _replace(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write the files beside the folder, and then swap the two."""
    draft, older = draft_beside(folder), draft_beside(folder)
    try:
        draft.mkdir()
        if folder.exists():
            copy_access(folder.stat(), draft)
        for name, content in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(content)
        if folder.exists():
            folder.rename(older)
        draft.rename(folder)
    except OSError as error:
        error.filename = str(folder)  # and not a draft, which the user never named
        raise
    finally:
        if older.exists() and not folder.exists():
            older.rename(folder)
        for leftover in draft, older:
            shutil.rmtree(leftover, ignore_errors=True)


def _checksum(name: str, content: bytes) -> bytes:
    """Return a line as sha256sum prints it. Line ends don't count, since git may convert them."""
    digest = hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
    return f"{digest}  {name}".encode(errors="replace")
