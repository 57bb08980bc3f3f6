"""Formats that declare their columns, Weka's and Orange's, and those that are refused by name."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from ...errors import BayesRefError
from ..terminal import counted, listed
from .records import Record, cleaned

_ARFF_WORD = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|%.*|[{}]|[^\s,{}%]+""")
_LIBSVM_ROW = re.compile(r"[-+]?\d[\d.,]*(\s+(qid|0|[1-9]\d*):[-+.\deE]+)*\s*")
_TIME_OF_DAY = re.compile(r"[012]?\d:[0-5]\d")
_ORANGE_NUMBERS, _ORANGE_TEXT = {"c", "continuous"}, {"s", "string", "text"}
_ORANGE_TYPES = {*_ORANGE_NUMBERS, *_ORANGE_TEXT, "d", "discrete", "t", "time"}
_ORANGE_ROLES = {"class", "c", "meta", "m", "ignore", "i", "weight", "w"}


class Declared(NamedTuple):
    """What a file says of its columns, by position. The user's options overrule it."""

    numbers: Collection[int] = ()
    categories: Collection[int] = ()
    dropped: Collection[int] = ()
    label: int | None = None


def refuse_other_formats(lines: Sequence[str], source: str) -> None:
    """Name the formats whose first lines would otherwise pass for a table's."""
    if re.match(r'\s*(\[\s*[{\["]|\{\s*"|<[!?a-z]+[ >])', "".join(lines[:5])):
        raise BayesRefError(f"{source} holds JSON or markup, not a table; save it as CSV")
    rows = [row for line in lines if (row := line.partition("#")[0].strip())]
    pairs = (word for row in rows for word in row.split() if ":" in word)
    if all(map(_LIBSVM_ROW.fullmatch, rows)) and not all(map(_TIME_OF_DAY.fullmatch, pairs)):
        raise BayesRefError(
            f"{source} is in libsvm's format, of index:value pairs, which is not read; save it as "
            "CSV, or in Python give the rows as mappings or as a sparse matrix"
        )


def orange_columns(records: Sequence[Record], separator: str) -> tuple[Declared, int] | None:
    """Return what Orange's rows of types and roles say below a header, and their last line."""
    if len(records) < 3:
        return None
    (line, types), (last, cells) = records[1:3]
    roles = [{word for word in cell.split() if "=" not in word} for cell in cells]
    if not all(words <= _ORANGE_ROLES for words in roles):
        if last == line + 1:
            return None
        last, cells, roles = line, [""], []  # the row of roles was empty
    # Single letters are common in data too, so ask for a whole word, or tabs and an empty role.
    if not (
        ({"class"} in roles or ("" in cells and all(types) and separator == "\t"))
        and _ORANGE_TYPES.intersection(types)
        and all(kind in _ORANGE_TYPES or " " in kind or not kind for kind in types)  # or its values
    ):
        return None
    labels = [j for j, words in enumerate(roles) if words & {"class", "c"}]
    text = [j for j, kind in enumerate(types) if kind in _ORANGE_TEXT]
    declared = Declared(
        [j for j, kind in enumerate(types) if kind in _ORANGE_NUMBERS],
        [j for j, kind in enumerate(types) if kind not in {*_ORANGE_NUMBERS, "t", "time", ""}],
        [*text, *(j for j, words in enumerate(roles) if words)],
        labels[-1] if labels else None,
    )
    return declared, last


def is_arff(lines: Sequence[str]) -> bool:
    """Tell whether the lines start as ARFF does, or hold the line that ends its header."""
    first = next((words[0] for words in map(_arff_words, lines) if words), "")
    return first.lower() == "@relation" or any(line.strip().lower() == "@data" for line in lines)


class Arff:
    """Weka's dense format. Making one reads the header, and iterating reads the rows."""

    def __init__(self, lines: Iterable[str], source: str) -> None:
        self._source = source
        self._rows = (Record(*row) for row in enumerate(map(_arff_words, lines), 1) if row[1])
        self.names: list[str] = []
        self.values: dict[int, list[str]] = {}
        numbers = []
        for line, (keyword, *words) in self._rows:
            if keyword.lower() == "@data" and self.names:
                break
            if keyword.lower() == "@relation":
                continue
            if keyword.lower() != "@attribute" or len(words) < 2:
                raise self._error(line, "expected '@attribute NAME TYPE' or '@data'; correct it")
            kind = words[1].lower().partition("[")[0]  # a range may follow
            if kind in ("numeric", "real", "integer"):
                numbers.append(len(self.names))
            elif kind == "{" and words[-1] == "}":
                self.values[len(self.names)] = list(map(_unquoted, words[2:-1]))
            elif kind not in ("string", "date"):
                raise self._error(
                    line,
                    f"the type {' '.join(words[1:])!r} is not read; give numeric, string, date or "
                    "{VALUE,...}, and put quotes around a name that has spaces",
                )
            self.names.append(_unquoted(words[0]))
        else:
            raise BayesRefError(f"{source} is ARFF with no @data line; add it above the rows")
        self.declared = Declared(numbers, set(range(len(self.names))).difference(numbers))
        # In quotes, a question mark can be a value like any other.
        self.missing = "" if any("?" in values for values in self.values.values()) else "?"

    def __iter__(self) -> Iterator[Record]:
        for line, words in self._rows:
            if "{" in words:
                what = "sparse rows" if words[0] == "{" else "weights of rows"
                raise self._error(line, f"{what} are not read; save dense rows with no weights")
            if len(words) != len(self.names):
                raise self._error(
                    line,
                    f"the row has {counted(len(words), 'value')} for {len(self.names)} attributes; "
                    "write ? for a missing value, and put quotes around one that has spaces",
                )
            cells = [self.missing if word == "?" else _unquoted(word) for word in words]
            for j, values in self.values.items():
                if cells[j] != self.missing and cells[j] not in values:
                    raise self._error(
                        line,
                        f"{cells[j]!r} is not among the values of {self.names[j]!r} "
                        f"({listed(values)}); correct it, or add it to that @attribute",
                    )
            yield Record(line, cells)

    def _error(self, line: int, problem: str) -> BayesRefError:
        return BayesRefError(f"{self._source}, line {line}: in ARFF, {problem}")


def _arff_words(line: str) -> list[str]:
    return [word for word in _ARFF_WORD.findall(line) if word[0] != "%"]


def _unquoted(word: str) -> str:
    if len(word) < 2 or word[0] != word[-1] or word[0] not in "'\"":
        return cleaned(word)
    return cleaned(re.sub(r"""\\(['"%\\])""", r"\1", word[1:-1]))
