"""From a file's bytes to its lines, in whichever common encoding it was saved."""

from __future__ import annotations

import codecs
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import cast

from ...errors import BayesRefError
from ..terminal import say

LONGEST_LINE = 1_000_000  # characters, so that a file with no line ends is not read whole
_FIRST_BYTES = 64  # enough for any format's signature, and to show the zeros of UTF-16
_LEAST_ZEROS = 0.2  # of the bytes; UTF-16 has 0.5 if all its letters are ASCII, and UTF-8 none

_NOT_TEXT = {
    b"PK\x03\x04": "an Excel workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"\x1f\x8b": "compressed with gzip",
    b"PAR1\x15": "a Parquet file",
    b"%PDF-": "a PDF file",
}
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")  # as copied from a terminal
_CONTROL = re.compile("[\x01-\x08\x0e-\x19\x1c-\x1f]")


@contextmanager
def open_lines(path: str, source: str, most_bytes: int | None) -> Iterator[Iterator[str]]:
    """Open a file, standard input ("-") or Fisher's data ("iris"). Lines keep their ends.

    ``source`` is what messages call it.
    """
    with ExitStack() as stack:
        if path == "-":
            if sys.stdin is None:
                raise BayesRefError("standard input is closed; name a file")
            stream = cast("io.BufferedReader", sys.stdin.buffer)
        elif path == "iris" and not Path(path).is_file():
            from ...lecture.iris import iris_csv

            stream = io.BufferedReader(io.BytesIO(iris_csv()))
        else:
            stream = stack.enter_context(Path(path).open("rb"))
            _check_size(os.fstat(stream.fileno()).st_size, most_bytes, source)
        encoding = _wide_encoding(stream.peek(_FIRST_BYTES)[:_FIRST_BYTES], source)
        # Latin-1 passes bytes through, so that each line can be tried as UTF-8.
        text = io.TextIOWrapper(stream, encoding or "latin-1", "replace", newline="")
        stack.callback(text.detach)  # or it would close standard input
        lines = _bounded(text, source, most_bytes)
        yield lines if encoding else _decoded(lines, source)


def _check_size(size: int, most_bytes: int | None, source: str) -> None:
    if most_bytes is not None and size > most_bytes:
        raise BayesRefError(
            f"{source} is over the limit of {most_bytes / 1e6:g} MB; use a sample of its rows"
        )


def _wide_encoding(start: bytes, source: str) -> str | None:
    for magic, kind in _NOT_TEXT.items():
        if start.startswith(magic):
            raise BayesRefError(f"{source} is {kind}, not text; save the table as CSV")
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if start.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows as a zero in every other byte.
    even, odd = start[::2].count(0), start[1::2].count(0)
    if abs(even - odd) > len(start) * _LEAST_ZEROS:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _bounded(text: io.TextIOWrapper, source: str, most_bytes: int | None) -> Iterator[str]:
    size = 0
    for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE + 1), ""), 1):
        size += len(line)
        _check_size(size, most_bytes, source)
        if len(line) > LONGEST_LINE:
            problem = f"is over the limit of {LONGEST_LINE:,} characters"
        elif "\ufffd" in line:
            problem = f"is not valid {text.encoding.upper()}"
        elif _CONTROL.search(line):
            problem = "holds binary data, not text"
        else:
            yield _COLOUR.sub("", line).replace("\0", " ")  # zeros pad fixed-width exports
            continue
        raise BayesRefError(f"{source}, line {number} {problem}; save the table as UTF-8 CSV")


def _decoded(lines: Iterator[str], source: str) -> Iterator[str]:
    """Decode as UTF-8 or Windows-1252, whichever the first line that is not ASCII shows."""
    settled, evidence = None, 0
    for number, line in enumerate(lines, 1):
        if line.isascii():
            yield line
            continue
        raw = line.encode("latin-1")
        try:
            encoding, line = "UTF-8", raw.decode("utf-8-sig")
        except UnicodeDecodeError:
            encoding, line = "Windows-1252", raw.decode("cp1252", "replace")
            if "\ufffd" in line:
                raise BayesRefError(
                    f"{source}, line {number} is neither UTF-8 nor Windows-1252; "
                    "save the table as UTF-8"
                ) from None
        if settled is None:
            settled, evidence = encoding, number
            if encoding != "UTF-8":
                say(f"note: {source}, line {number} is not UTF-8; read it as Windows-1252")
        if encoding != settled:
            raise BayesRefError(
                f"{source}, line {number} is {encoding} but line {evidence} is {settled}; "
                "save the whole table as UTF-8"
            )
        yield line
