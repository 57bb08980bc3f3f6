"""When two spellings mean the same name or the same category."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from ...errors import BayesRefError
from ...inputs import Label
from ..terminal import listed

MISSING = frozenset(
    ["", "?", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"]
)
TRUTH = {"yes": 1, "y": 1, "true": 1, "t": 1, "1": 1, "no": 0, "n": 0, "false": 0, "f": 0, "0": 0}
# Orange may put a column's role and type before its name, as in cD#kind.
ORANGE_PREFIX = re.compile("^([cimw][CNDST]?|[CNDST][cimw]?)#(?=.)")

# No leading zeros: 007 is a code, and keeps them.
_INTEGER = re.compile(r"\+?(-?(?:0|[1-9][0-9]{0,17}))(?:\.0+|,00?)?")
_EXPONENT = re.compile(r"[-+]?[0-9](?:\.[0-9]+)?[eE][-+][0-9]{1,2}")

SHORT_WORDS = {"no", "ok", "on", "up"}  # any other two letters are taken for a code
_DOUBLED_LETTERS = re.compile(r"(?:(.)\1+)+", re.IGNORECASE)
_LONGEST_UNIT = len("MBps")


def as_integer(text: str) -> int | None:
    """Return the integer that text such as 12, 12.0 or 1.2e+01 stands for."""
    if match := _INTEGER.fullmatch(text):
        return int(match[1])
    if _EXPONENT.fullmatch(text) and float(text).is_integer():
        return int(float(text))
    return None


def typed(texts: Collection[str]) -> dict[str, Label]:
    """Return a column's categories as truth values or integers, if none is lost so.

    >>> typed(["TRUE", "false"]), typed(["1", "2"]), typed(["1", "01"])
    ({'TRUE': True, 'false': False}, {'1': 1, '2': 2}, {'1': '1', '01': '01'})

    """
    for read in _as_truth, as_integer:
        values: dict[str, Label] = {text: v for text in texts if (v := read(text)) is not None}
        if len(set(values.values())) == len(texts):
            return values
    return {text: text for text in texts}


def _as_truth(text: str) -> bool | None:
    return {"true": True, "false": False}.get(text.lower())


def is_symbol(text: str) -> bool:
    """Tell whether the text is a letter, a genotype or a unit, whose case may carry meaning.

    >>> list(filter(is_symbol, ["M", "aa", "AaBb", "Mg", "mWh", "EU", "No", "Yes", "McDonald"]))
    ['M', 'aa', 'AaBb', 'Mg', 'mWh']

    """
    letters = "".join(filter(str.isalpha, text))
    if len(letters) == 1 or _DOUBLED_LETTERS.fullmatch(letters):
        return True
    is_word = len(letters) > 2 or letters.lower() in SHORT_WORDS
    has_ordinary_case = letters.isupper() or letters.islower() or (is_word and letters.istitle())
    return not has_ordinary_case and len(letters) <= _LONGEST_UNIT


def _has_telling_case(text: str) -> bool:
    """A whole table may be turned to upper or lower case, but never to that of mW or Aa."""
    return text.lower() != text != text.upper() and is_symbol(text)


def folded(value: object) -> str:
    """Return what is left of a category without its case, spacing and final full stop.

    >>> folded("Ｙes."), folded("12.0")
    ('yes', '12')

    """
    return tidied(str(value)).casefold()


def tidied(text: str) -> str:
    """Return a category as ``folded`` does, but in its own case."""
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    text = text.removesuffix(".") or text
    integer = as_integer(text)
    return text if integer is None else str(integer)


@lru_cache(maxsize=2**15)  # matching two wide tables asks for every name many times
def folded_name(name: str) -> str:
    """Return what is left of a column's name without its case and the marks between words."""
    bare = ORANGE_PREFIX.sub("", name)
    return re.sub(r"[\s_.-]+", "", unicodedata.normalize("NFKC", bare).casefold())


def find_name(name: str, names: Sequence[str]) -> int | None:
    """Return the position of a name, spelled exactly so or else differing only in form."""
    if name in names:
        return names.index(name)
    found = [j for j, other in enumerate(names) if folded_name(other) == folded_name(name)]
    if len(found) > 1:
        raise BayesRefError(
            f"{name!r} could be any of {listed(repr(names[j]) for j in found)}; spell it exactly"
        )
    return found[0] if found else None


class Vocabulary:
    """Known categories, found again under another spelling if only one of them fits it."""

    def __init__(self, values: Iterable[Label]) -> None:
        self._exact = {str(value): value for value in values}
        self._are_text = all(isinstance(value, str) for value in self._exact.values())
        self._loose: dict[str, Label | None] = {}
        for value in self._exact.values():
            self._loose[folded(value)] = None if folded(value) in self._loose else value

    def get(self, text: str) -> Label | None:
        if text in self._exact:
            return self._exact[text]
        value = self._loose.get(folded(text))
        if value is None:
            return None
        given, known = tidied(text), tidied(str(value))
        is_another = given != known and (_has_telling_case(given) or _has_telling_case(known))
        return None if is_another else value

    def respelled(self, text: str) -> Label:
        """Return the category that the text stands for, or else the text itself."""
        return text if (value := self.get(text)) is None else value

    def cell(self, text: str) -> Label | None:
        """Return the category for a model, to which new text among numbers can only be missing."""
        return self.respelled(text) if self._are_text else self.get(text)
