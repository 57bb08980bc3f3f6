"""From a file's bytes to its lines."""

from __future__ import annotations

import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ...errors import BayesRefError

LONGEST_LINE = 1_000_000  # characters, so that a file with no line ends is not read whole

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")  # as copied from a terminal
_CONTROL = re.compile("[\0-\x08\x0e-\x1f\ufeff]")
# Zeros may pad the end of a cell, as in fixed-width exports. Before a letter they are UTF-16.
_NOT_TEXT = re.compile(r"[\x01-\x08\x0e-\x19\x1c-\x1f]|\x00\w")


@contextmanager
def open_lines(
    path: str, source: str, encoding: str, most_bytes: int | None
) -> Iterator[Iterator[str]]:
    """Open a file, standard input ("-") or Fisher's data ("iris"). Lines keep their ends.

    ``source`` is what messages call it.
    """
    with ExitStack() as stack:
        if path == "-":
            if sys.stdin is None:
                raise BayesRefError("standard input is closed; name a file")
            stream = sys.stdin.buffer
        elif path == "iris" and not Path(path).is_file():
            from ...lecture.iris import iris_csv

            stream, encoding = io.BytesIO(iris_csv()), "UTF-8"
        else:
            stream = stack.enter_context(Path(path).open("rb"))
            _check_size(os.fstat(stream.fileno()).st_size, most_bytes, source)
        try:
            text = io.TextIOWrapper(stream, encoding, newline="")
        except LookupError:
            raise BayesRefError(
                f"there is no encoding {encoding!r}; give one such as cp1252 or utf-16"
            ) from None
        stack.callback(text.detach)  # or it would close standard input
        yield _lines(text, source, most_bytes)


def _check_size(size: int, most_bytes: int | None, source: str) -> None:
    if most_bytes is not None and size > most_bytes:
        raise BayesRefError(
            f"{source} is over the limit of {most_bytes / 1e6:g} MB; use a sample of its rows"
        )


def _lines(text: io.TextIOWrapper, source: str, most_bytes: int | None) -> Iterator[str]:
    not_text = BayesRefError(
        f"{source} is not {text.encoding} text; give its encoding, as in --encoding cp1252 or "
        "--encoding utf-16, or save a workbook as CSV"
    )
    size = 0
    try:
        for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE + 1), ""), 1):
            size += len(line)
            _check_size(size, most_bytes, source)
            if len(line) > LONGEST_LINE:
                raise BayesRefError(
                    f"{source}, line {number} is over the limit of {LONGEST_LINE:,} characters; "
                    "give a table with a line for each row"
                )
            if _CONTROL.search(line):
                if _NOT_TEXT.search(line):
                    raise not_text
                line = _COLOUR.sub("", line).replace("\0", " ").removeprefix("\ufeff")
            yield line
    except UnicodeError:
        raise not_text from None
