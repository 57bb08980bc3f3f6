"""From lines to records: which separator the table uses, and its quoting."""

from __future__ import annotations

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from ...errors import BayesRefError
from .numbers import is_number

GAPS, SPACES = "  ", " "
SEPARATORS = {
    "\t": "tabs",
    ";": "semicolons",
    "|": "bars",
    ",": "commas",
    SPACES: "spaces",
    GAPS: "runs of spaces",
}

# The line reader refuses this character, so no cell holds it.
UNIT_SEPARATOR = "\x1f"
_PADDING = " \t\r\n\x0b\x0c\x1a\u200b\u200e\u200f\u2060\u3000\ufeff"
_ORDINARY = re.compile("[ -&(-~]*")  # printable ASCII, but for the single quote
_DECORATION = re.compile(r"\s*(```\w*|\|[-:| ]*---[-:| ]*|(?:[-=]{3,}\s*)+|sep=.)\s*")


class Record(NamedTuple):
    """The cells of one row, without their padding, and the line on which the row starts."""

    line: int
    cells: list[str]

    @property
    def reach(self) -> int:
        """The number of cells up to the last one that is not empty."""
        reach = len(self.cells)
        while reach and not self.cells[reach - 1]:
            reach -= 1
        return reach


class Shape(NamedTuple):
    """How many cells a row usually has, without and with its trailing separators."""

    width: int
    padded_width: int


def split(
    lines: Iterable[str], separator: str, source: str, quotes: bool | None
) -> Iterator[Record]:
    """Yield a record for every row that is not a blank line, a rule or a code fence.

    ``quotes`` says whether quotes enclose cells. By default they do, unless that loses rows.
    """
    delimiter = UNIT_SEPARATOR if separator == GAPS else separator
    pending: list[str] = []

    def feed() -> Iterator[str]:
        for line in lines:
            pending.append(line)
            yield _prepared(line, separator)
        pending.append("")  # in the middle of a record only if a quote is still open

    number, width = 1, 0
    quoting: Literal[0, 3] = csv.QUOTE_NONE if quotes is False else csv.QUOTE_MINIMAL
    try:
        for cells in csv.reader(
            feed(), delimiter=delimiter, skipinitialspace=True, quoting=quoting
        ):
            if len(pending) > 1:
                # Being lenient about quotes is safe only where it cannot swallow a row.
                ends = re.compile(f'" +(?=[{delimiter}\r\n]|$)')
                strict = (ends.sub('"', _prepared(line, separator)) for line in pending)
                list(csv.reader(strict, delimiter=delimiter, skipinitialspace=True, strict=True))
                if quotes is None:
                    place = f"{source}, line {number}"
                    _check_for_rows(pending, separator, {width, len(cells)}, place)
            width = len(cells) or width
            if pending[0].strip(_PADDING) and not _DECORATION.fullmatch(pending[0]):
                clean = str.strip if _ORDINARY.fullmatch("".join(cells)) else cleaned  # quicker
                yield Record(number, list(map(clean, cells)))
            number += len(pending)
            pending.clear()
    except csv.Error:
        problem = (
            'a quote opens a cell and none closes it; close it, and write "" for a quote in a '
            "cell, or give --no-quotes if quotes are plain text"
            if len(pending) > 1
            else f"a cell is over the limit of {csv.field_size_limit():,} characters"
        )
        raise BayesRefError(f"{source}, line {number}: {problem}") from None


def _check_for_rows(lines: Sequence[str], separator: str, widths: set[int], place: str) -> None:
    """Object to a quoted cell if most of its lines would be whole rows without the quotes."""
    records = list(split(lines, separator, place, quotes=False))
    rows = [cells for _, cells in records if len(cells) in widths - {1}]
    if len(rows) > max(1, len(records) / 2):
        raise BayesRefError(
            f"{place}: a quote opens a cell of {len(lines)} lines, which look like rows; "
            "give --no-quotes if quotes are plain text, or --quotes if they enclose cells"
        )


def _prepared(line: str, separator: str) -> str:
    if separator == GAPS:
        return re.sub(r"\s{2,}|\t", UNIT_SEPARATOR, line.strip()) + "\n"
    if separator == SPACES:
        return line.strip().replace("\t", " ") + "\n"
    if separator == "|" and line.startswith("| "):  # Markdown
        return line[1:]
    return line


def cleaned(cell: str) -> str:
    """Return a cell without its padding and single quotes, and with its accents composed."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell).replace("\xa0", " ").replace("\u202f", " ")
    cell = cell.replace(UNIT_SEPARATOR, " ").strip(_PADDING)
    if cell.startswith("'") and (quoted := re.fullmatch("'([^']*)'", cell)):
        return quoted[1].strip(_PADDING)
    return cell


def usual_shape(records: Sequence[Record]) -> Shape:
    """Return the commonest shape. The first quarter have no say in it, as they may be titles."""
    counts = Counter(len(record.cells) for record in records[len(records) // 4 :])
    most = max(counts, key=lambda length: (counts[length], length))
    return Shape(max(record.reach for record in records if len(record.cells) == most), most)


def find_separator(lines: Sequence[str], *, only_name: str | None, quotes: bool) -> str:
    r"""Return the separator that gives the most rows the same number of cells.

    ``only_name`` names a model's only column. Under it, 1,5 is one number, and spaces are text.

    >>> find_separator(["1,5;2,5;a\n", "0,5;3,5;b\n"], only_name=None, quotes=True)
    ';'

    """
    if declared := re.fullmatch(r'"?sep=([^\w\r\n"])"?[,;\s]*', lines[0] if lines else ""):
        return declared[1]
    text = "".join(lines)
    if not text.strip(_PADDING + ","):
        return ","
    if only_name and "," not in lines[0]:
        with_commas = [line.strip() for line in lines if "," in line]
        if with_commas and all(map(is_number, with_commas)):
            return ";"
    candidates = [s for s in SEPARATORS if s in text or s in (SPACES, GAPS)]
    if "," in text and _only_decimal_commas(lines):
        candidates.remove(",")
    if "\t" in text and not re.search(r"[^,;\s] *\t+[^,;\s]", text) and re.search("[,;]", text):
        candidates.remove("\t")  # mere padding
    counts = {s: n for s in candidates if (n := _count_regular(lines, s, quotes))}
    # Text is full of spaces, so they separate cells only where no punctuation does.
    is_one_column = only_name is not None and lines[0].strip().lower() == only_name.lower()
    if set(counts) & set(",;|") or is_one_column:
        counts = {s: n for s, n in counts.items() if s not in (SPACES, GAPS)}
    return max(counts, key=counts.__getitem__, default=";" if "," not in candidates else ",")


def _only_decimal_commas(lines: Sequence[str]) -> bool:
    rows = [re.split(r"[\s;|]+", line.strip()) for line in lines[len(lines) // 2 :] if "," in line]
    return bool(rows) and all(
        len(words) > 1 and all(is_number(word.strip('"')) for word in words if "," in word)
        for words in rows
    )


def _count_regular(lines: Sequence[str], separator: str, quotes: bool) -> int:
    """Count the lines that split as most do; 0 if the separator does not split the table."""
    records: list[Record] = []
    with suppress(BayesRefError):  # the real reading reports it; here the sample may just end
        records.extend(record for record in split(lines, separator, "", quotes) if record.reach)
    late = records[len(records) // 2 :]  # below any titles
    if 2 * sum(len(record.cells) > 1 for record in late) <= len(late):
        return 0
    least, most = usual_shape(records)
    return sum(r.reach <= most and len(r.cells) >= max(least, 2) for r in records)
