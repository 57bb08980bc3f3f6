"""Numbers as people write them: with a decimal point or comma, and grouped thousands."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from ...errors import BayesRefError, show

DECIMAL_MARKS = {"point": ".", "comma": ","}

_ENOUGH_PROOFS = 1000  # to know the commoner mark, without matching every cell twice
_PLAIN = str.maketrans("−０１２３４５６７８９．＋－’", "-0123456789.+-'")


def _pattern(mark: str, group: str) -> re.Pattern[str]:
    integer = rf"\d+|[1-9]\d{{0,2}}(?P<group>[{group} '])\d{{3}}(?:(?P=group)\d{{3}})*"
    return re.compile(rf"[-+]?(?:(?:{integer})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?", re.A)


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
# Short cuts for most cells: simple numbers, whole ones, and those whose mark is surely decimal.
_DECIMAL, _DIGITS = re.compile("-?[0-9]+(?:[.,][0-9]+)?"), re.compile("-?[0-9]{1,15}")
_USUAL = re.compile("-?[0-9]{1,15}([.,])(?:[0-9]{1,2}|[0-9]{4,20})")
_NOT_PLAIN = re.compile("[^-+.0-9eE]")  # without these, float() takes just what _PATTERNS["."] does
_UNIT_SIGNS = frozenset("%$€£¥₹")
_UNIT = re.compile(r"^(?P<sign>[-+−]?)(?P<before>[%$€£¥₹]) ?| ?(?P<after>[%$€£¥₹])$")
_DRESSED = re.compile(r"[-(]?[$€£¥<>~]? ?-?\d[\d.,' ]*(?:[-)%$€£¥]| ?[a-zA-Zµ°/]{1,4})?")


def marks_of(text: str) -> str:
    """Return the decimal marks under which the text is a number.

    >>> [marks_of(text) for text in ("1.5", "1.234,5", "1,234", "1_000")]
    ['.', ',', '.,', '']

    """
    if usual := _USUAL.fullmatch(text):
        return usual[1]
    text = text if text.isascii() else text.translate(_PLAIN)
    marks = "".join(mark for mark, pattern in _PATTERNS.items() if pattern.fullmatch(text))
    return "" if text.endswith(",") else marks


def is_number(text: str) -> bool:
    """Tell whether the text is a number under either decimal mark."""
    return bool(_DECIMAL.fullmatch(text) or marks_of(text))


def plain_floats(texts: Sequence[str]) -> list[float] | None:
    """Return many cells at once, if all are finite numbers as Python writes them.

    >>> plain_floats(["1.5", "-2e3"]), plain_floats(["1_000"]), plain_floats(["2024-01-31"])
    ([1.5, -2000.0], None, None)

    """
    if _NOT_PLAIN.search("".join(texts)):
        return None
    try:
        values = list(map(float, texts))
    except ValueError:
        return None
    return values if math.isfinite(sum(values)) else None


def is_dressed_number(text: str) -> bool:
    """Tell whether the text is a number, perhaps with a unit or a sign such as $ or %."""
    return bool(_DRESSED.fullmatch(text))


def split_unit(text: str) -> tuple[str, str]:
    """Return a number's % or currency sign, if it has one, and the text without it.

    >>> [split_unit(text) for text in ("-$1.5", "12 %", "$x")]
    [('$', '-1.5'), ('%', '12'), ('', '$x')]

    """
    if (match := _UNIT.search(text)) and is_number(bare := _UNIT.sub(r"\g<sign>", text, count=1)):
        return match["before"] or match["after"], bare
    return "", text


def common_unit(texts: Iterable[str]) -> str:
    """Return the % or currency sign that all the texts have, if they are numbers but for it."""
    units = (split_unit(text)[0] for text in texts)
    first = next(units, "")
    return first if first and all(unit == first for unit in units) else ""


def not_a_number(text: str) -> str:
    """Return the problem with a word in a column of numbers, and its remedy."""
    problem = f"{show(text)} is not a number, in a column of numbers"
    if is_dressed_number(text):
        return f"{problem}; write it plainly, as in -1234.5"
    return f"{problem}; correct it, or give --missing={show(text)} if it stands for no value"


def proven_marks(texts: Iterable[str]) -> list[str]:
    """Return the decimal marks that some of the texts cannot do without, commonest first."""
    marks = (marks_of(text) for text in texts if "." in text or "," in text)
    counts = Counter(islice((mark for mark in marks if len(mark) == 1), _ENOUGH_PROOFS))
    return [mark for mark, _ in counts.most_common()]


@dataclass
class NumberReader:
    """Reads one column. Where its mark is not yet known, the first telling cell settles it.

    A cell that could have either mark has the ``presumed`` one, if there is any. The last two
    fields say, for a message, what comes from the training table.
    """

    mark: str | None
    unit: str
    presumed: str = ""
    trust_points: bool = True
    has_trained_mark: bool = False
    has_trained_unit: bool = False

    def all_at_once(self, texts: Sequence[str]) -> list[float] | None:
        """Return what each call would, or None if the cells must be read one by one."""
        if self.unit or (self.mark != "." and "." in "".join(texts)):
            return None
        if self.mark == ",":
            texts = [text.replace(",", ".") for text in texts]
        return plain_floats(texts)

    def __call__(self, text: str) -> float:
        if self.unit or not _UNIT_SIGNS.isdisjoint(text):
            text = self._without_unit(text)
        if _DIGITS.fullmatch(text):
            return float(text)
        plain = text if text.isascii() else text.translate(_PLAIN)
        mark = self.mark or self._settle(plain)
        match = _PATTERNS[mark].fullmatch(plain)
        if not match and is_number(text):
            name = "point" if mark == "." else "comma"
            others = "the training table's" if self.has_trained_mark else "the other"
            raise BayesRefError(
                f"{text!r} is not written with a decimal {name}, as {others} numbers are; "
                "correct it, or set the mark with --decimal"
            )
        if not match:
            raise BayesRefError(not_a_number(text))
        value = float((plain.replace(match[1], "") if match[1] else plain).replace(",", "."))
        if math.isinf(value):
            raise BayesRefError(f"{text!r} is too large for a float; use a larger unit")
        return value

    def _without_unit(self, text: str) -> str:
        unit, bare = split_unit(text)
        if unit == self.unit or not is_number(bare):
            return bare
        problem = f"{show(text)} has {f'the unit {unit}' if unit else 'no unit'}"
        if self.has_trained_unit:
            raise BayesRefError(
                f"{problem}, and the training table's numbers have {self.unit or 'none'}; convert "
                f"the column, or name it with --any-unit if the model should get {bare}"
            )
        raise BayesRefError(f"{problem}, and other numbers have {self.unit or 'none'}; correct it")

    def _settle(self, text: str) -> str:
        marks = marks_of(text)
        if len(marks) == 1:
            self.mark = marks
        elif marks and self.presumed and ("," in text or "." in text):
            self.mark = self.presumed
        elif marks and ("," in text or ("." in text and not self.trust_points)):
            raise BayesRefError(
                f"{text!r} may have a decimal mark or a thousands separator; "
                "say which mark is decimal with --decimal point or --decimal comma"
            )
        return self.mark or "."
