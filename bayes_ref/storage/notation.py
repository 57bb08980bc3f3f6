"""How a training table wrote its cells, which a model file keeps for ``bayes-ref predict``."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from .values import Entry, tagged

NOTATION_VERSION = 3


class Notation(NamedTuple):
    """The names of the columns with each decimal mark, and every text for a missing cell.

    Each is empty where the table reader needs no help.
    """

    decimal_comma: Sequence[str] = ()
    decimal_point: Sequence[str] = ()
    missing: Sequence[str] = ()

    def encoded(self) -> dict[str, object]:
        """Return the file's "notation"."""
        return {key: list(map(tagged, texts)) for key, texts in zip(self._fields, self)}


def decoded_notation(entry: Entry) -> Notation:
    """Return what a file's "notation" says."""
    return Notation(*(texts.each(Entry.text) for texts in entry.fields(*Notation._fields)))
