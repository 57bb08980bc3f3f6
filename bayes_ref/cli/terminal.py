"""What a person reads: notes on standard error, progress, and aligned tables."""

from __future__ import annotations

import re
import shutil
import sys
import threading
import time
from collections.abc import Iterable

# How many values a message lists: of those that the user must choose from, and of mere examples.
MOST_CHOICES, MOST_EXAMPLES = 20, 3
# Seconds until progress first shows, so that quick work draws nothing, and then between drawings.
_FIRST_WAIT, _LATER_WAIT = 0.5, 0.2
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")  # controls, and lone surrogates


def escaped(text: object) -> str:
    r"""Spell out control characters, so that a table's text cannot steer the terminal.

    >>> print(escaped("a\x1b[2Jb"))
    a\x1b[2Jb

    """
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], str(text))


def say(message: str) -> None:
    """Write a note, a warning or an error to standard error, as one line."""
    erase = "\r\x1b[K" if sys.stderr.isatty() else ""
    print(erase + escaped(message), file=sys.stderr)


def counted(count: int, noun: str) -> str:
    """Return "1 row" or "2 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(values: Iterable[object], most: int = 8) -> str:
    """Return the first few values, and how many more there are."""
    texts = list(map(str, values))
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


class Progress:
    """One line that is rewritten in place: only on a terminal, and only once work proves long.

    A thread draws it, so that its clock keeps going through one long step.
    """

    def __init__(self, text: str = "") -> None:
        self._text = text
        self._done = threading.Event()
        self._painter = threading.Thread(target=self._paint, daemon=True)

    def show(self, text: str) -> None:
        self._text = text

    def __enter__(self) -> Progress:
        if sys.stderr.isatty():
            self._painter.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._done.set()
        if self._painter.is_alive():
            self._painter.join()

    def _paint(self) -> None:
        start, line = time.monotonic(), ""
        while not self._done.wait(_LATER_WAIT if line else _FIRST_WAIT):
            if self._text:
                line = f"{escaped(self._text)} ({time.monotonic() - start:.0f} s)"
                self._write(line[: shutil.get_terminal_size().columns - 1])
        if line:
            self._write("")

    def _write(self, text: str) -> None:
        print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)
