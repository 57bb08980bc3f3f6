"""Numbers as people write them: with a decimal point or comma, and grouped thousands."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from ...errors import BayesRefError, show

DECIMAL_MARKS = {"point": ".", "comma": ","}

_ENOUGH_PROOFS = 10_000  # to know the commoner mark, without matching every cell twice
_PLAIN = str.maketrans("−０１２３４５６７８９．＋－’", "-0123456789.+-'")


def _pattern(mark: str, group: str) -> re.Pattern[str]:
    integer = rf"\d+|[1-9]\d{{0,2}}(?P<group>[{group} '])\d{{3}}(?:(?P=group)\d{{3}})*"
    return re.compile(rf"[-+]?(?:(?:{integer})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?", re.A)


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
# Short cuts for most cells: plain numbers, whole ones, and those whose point is surely decimal.
_DECIMAL, _DIGITS = re.compile(r"-?[0-9]+(?:\.[0-9]+)?"), re.compile("-?[0-9]{1,15}")
_USUAL = re.compile(r"-?[0-9]{1,15}\.(?:[0-9]{1,2}|[0-9]{4,20})")
_UNIT = re.compile(r"^(?P<sign>[-+−]?)(?P<before>[%$€£¥₹]) ?| ?(?P<after>[%$€£¥₹])$")
_DRESSED = re.compile(r"[-(]?[$€£¥<>~]? ?-?\d[\d.,' ]*(?:[-)%$€£¥]| ?[a-zA-Zµ°/]{1,4})?")


def marks_of(text: str) -> str:
    """Return the decimal marks under which the text is a number.

    >>> [marks_of(text) for text in ("1.5", "1.234,5", "1,234", "1_000")]
    ['.', ',', '.,', '']

    """
    if _USUAL.fullmatch(text):
        return "."
    text = text if text.isascii() else text.translate(_PLAIN)
    marks = "".join(mark for mark, pattern in _PATTERNS.items() if pattern.fullmatch(text))
    return "" if text.endswith(",") else marks


def is_number(text: str) -> bool:
    """Tell whether the text is a number under either decimal mark."""
    return bool(_DECIMAL.fullmatch(text) or marks_of(text))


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


class NumberReader:
    """Reads one column. Where its mark is not yet known, the first telling cell settles it.

    A cell that could have either mark has the ``presumed`` one, if there is any.
    """

    def __init__(
        self, mark: str | None, unit: str, *, presumed: str = "", trust_points: bool = True
    ) -> None:
        self.mark, self._unit = mark, unit
        self._presumed, self._trust_points = presumed, trust_points

    def __call__(self, text: str) -> float:
        if self._unit:
            unit, bare = split_unit(text)
            if unit != self._unit:
                raise BayesRefError(f"{show(text)} lacks the others' {self._unit}; correct it")
            text = bare
        if (self.mark == "." and _USUAL.fullmatch(text)) or _DIGITS.fullmatch(text):
            return float(text)
        plain = text if text.isascii() else text.translate(_PLAIN)
        mark = self.mark or self._settle(plain)
        match = _PATTERNS[mark].fullmatch(plain)
        if not match and is_number(text):
            name = "point" if mark == "." else "comma"
            raise BayesRefError(
                f"{text!r} is not written with a decimal {name}, as the other numbers are; "
                "correct it, or set the mark with --decimal"
            )
        if not match:
            raise BayesRefError(not_a_number(text))
        value = float((plain.replace(match[1], "") if match[1] else plain).replace(",", "."))
        if math.isinf(value):
            raise BayesRefError(f"{text!r} is too large for a float; use a larger unit")
        return value

    def _settle(self, text: str) -> str:
        marks = marks_of(text)
        if len(marks) == 1:
            self.mark = marks
        elif marks and self._presumed and ("," in text or "." in text):
            self.mark = self._presumed
        elif marks and ("," in text or ("." in text and not self._trust_points)):
            raise BayesRefError(
                f"{text!r} may have a decimal mark or a thousands separator; "
                "say which mark is decimal with --decimal point or --decimal comma"
            )
        return self.mark or "."
