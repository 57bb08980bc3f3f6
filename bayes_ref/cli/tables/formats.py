"""Formats that declare their columns, Weka's, KEEL's and Orange's, and those refused by name."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ...errors import BayesRefError
from ..terminal import counted, listed
from .records import Record, cleaned
from .spelling import MISSING, ORANGE_PREFIX

_ARFF_WORD = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|%.*|[{}]|[^\s,{}%]+""")
_ARFF_ESCAPES = {"t": "\t", "n": "\n", "r": "\r", **{c: c for c in "'\"%\\"}}
_LIBSVM_ROW = re.compile(r"[-+]?\d[\d.,]*(\s+(qid|0|[1-9]\d*):[-+.\deE]+)*\s*")
_TIME_OF_DAY = re.compile(r"[012]?\d:[0-5]\d")
_ORANGE_NUMBERS, _ORANGE_TEXT = {"c", "continuous", "n", "numeric"}, {"s", "string", "text"}
_ORANGE_TYPES = {*_ORANGE_NUMBERS, *_ORANGE_TEXT, "d", "discrete", "categorical", "t", "time"}
_ORANGE_ROLES = {"class", "c", "meta", "m", "ignore", "i", "weight", "w"}
ORANGE_MISSING = frozenset("~.")
_OPENING_LINES = 5  # indented JSON gives its first brackets and its first key a line each


class Declared(NamedTuple):
    """What a file says of its columns, by position. The user's options overrule it."""

    numbers: Collection[int] = ()
    categories: Collection[int] = ()
    dropped: Collection[int] = ()
    label: int | None = None
    format: str = ""  # its name, for a message
    values: Mapping[int, Sequence[str]] = {}  # of the columns that list theirs, in order


def refuse_other_formats(lines: Sequence[str], source: str) -> None:
    """Name the formats whose first lines would otherwise pass for a table's."""
    if re.match(r'\s*(\[\s*[{\["]|\{\s*"|<[!?a-z]+[ >])', "".join(lines[:_OPENING_LINES])):
        raise BayesRefError(f"{source} holds JSON or markup, not a table; save it as CSV")
    rows = [row for line in lines if (row := line.partition("#")[0].strip())]
    pairs = (word for row in rows for word in row.split() if ":" in word)
    if all(map(_LIBSVM_ROW.fullmatch, rows)) and not all(map(_TIME_OF_DAY.fullmatch, pairs)):
        raise BayesRefError(
            f"{source} is in libsvm's format, of index:value pairs, which is not read; save it as "
            "CSV, or in Python give the rows as mappings or as a sparse matrix"
        )


def orange_header(records: Sequence[Record], separator: str) -> tuple[Record, Declared] | None:
    """Return the names in Orange's header, with its last line, and what it says of them."""
    names = records[0].cells
    prefixes = [match[0] if (match := ORANGE_PREFIX.match(name)) else "" for name in names]
    roles = [_ORANGE_ROLES.intersection(prefix) for prefix in prefixes]
    if any(roles):  # the header of one line, as in cD#kind
        types = [prefix.strip("cimw#").lower() for prefix in prefixes]
        bare = list(map(str.removeprefix, names, prefixes))
        return Record(records[0].line, bare), _orange_columns(types, roles)
    if len(records) < 3:  # names, types and roles
        return None
    (line, types), (last, cells) = records[1:3]
    roles = [set(re.sub(r"\S+=(\\ |\S)*", "", cell).split()) for cell in cells]  # less key=value
    if not all(words <= _ORANGE_ROLES for words in roles):
        if last == line + 1:
            return None
        last, cells, roles = line, [""], []  # the row of roles was empty
    # The type of a column of categories may be a list of its values.
    lists = [kind.replace("\\ ", " ") for kind in types]
    are_listed = all(cell in kind and cell != kind for cell, kind in zip(records[-1].cells, lists))
    # Single letters are common in data too, so ask for a whole word, or tabs and an empty role.
    is_unlabelled = "" in cells and all(types) and separator == "\t"
    if all(kind in _ORANGE_TYPES or " " in kind or not kind for kind in types) and (
        {"class"} in roles or (is_unlabelled and (are_listed or _ORANGE_TYPES.intersection(types)))
    ):
        return Record(last, names), _orange_columns(types, roles)
    return None


def _orange_columns(types: Sequence[str], roles: Sequence[set[str]]) -> Declared:
    labels = [j for j, words in enumerate(roles) if words & {"class", "c"}]
    text = [j for j, kind in enumerate(types) if kind in _ORANGE_TEXT]
    return Declared(
        [j for j, kind in enumerate(types) if kind in _ORANGE_NUMBERS],
        [j for j, kind in enumerate(types) if kind not in {*_ORANGE_NUMBERS, "t", "time", ""}],
        [*text, *(j for j, words in enumerate(roles) if words)],
        labels[-1] if labels else None,
        "Orange's format",
        {j: _orange_values(kind) for j, kind in enumerate(types) if " " in kind},
    )


def _orange_values(listing: str) -> list[str]:
    return [value.replace("\\ ", " ") for value in re.findall(r"(?:\\ |\S)+", listing)]


def is_arff(lines: Sequence[str]) -> bool:
    """Tell whether the lines start as ARFF does, or hold the line that ends its header."""
    first = next((words[0] for words in map(_arff_words, lines) if words), "")
    return first.lower() == "@relation" or any(line.strip().lower() == "@data" for line in lines)


class Arff:
    """Weka's dense format, and KEEL's. Making one reads the header, and iterating the rows.

    A missing cell comes as empty text, since a question mark in quotes is a value like any other.
    """

    def __init__(self, lines: Iterable[str], source: str) -> None:
        self._source = source
        self._rows = (Record(*row) for row in enumerate(map(_arff_words, lines), 1) if row[1])
        self.names: list[str] = []
        values: dict[int, list[str]] = {}
        numbers = []
        inputs: list[int] = []
        outputs: list[int] = []
        for line, (first, *words) in self._rows:
            keyword = first.lower()
            if keyword == "@data" and self.names:
                break
            if keyword == "@attribute" and len(words) >= 2:
                kind = words[1].lower().partition("[")[0]  # a range may follow
                if kind in ("numeric", "real", "integer"):
                    numbers.append(len(self.names))
                elif kind == "{" and words[-1] == "}":
                    values[len(self.names)] = list(map(_unquoted, words[2:-1]))
                elif kind not in ("string", "date"):
                    raise self._error(
                        line,
                        f"the type {' '.join(words[1:])!r} is not read; give numeric, string, "
                        "date or {VALUE,...}, and put quotes around a name that has spaces",
                    )
                self.names.append(_unquoted(words[0]))
            elif keyword in ("@inputs", "@input", "@outputs", "@output"):
                if unknown := set(map(_unquoted, words)).difference(self.names):
                    raise self._error(line, f"{min(unknown)!r} has no @attribute above; add one")
                chosen = inputs if "in" in keyword else outputs
                chosen.extend(self.names.index(_unquoted(word)) for word in words)
            elif keyword != "@relation":
                raise self._error(line, "expected '@attribute NAME TYPE' or '@data'; correct it")
        else:
            raise BayesRefError(f"{source} is ARFF with no @data line; add it above the rows")
        columns, label = set(range(len(self.names))), outputs[-1] if outputs else None
        dropped = columns.difference(inputs) if inputs and outputs else outputs
        categories = columns.difference(numbers)
        self.declared = Declared(numbers, categories, dropped, label, "ARFF", values)
        gaps = {"?", "<null>"} if inputs or outputs else {"?"}
        self._gaps = [gaps if j in categories else gaps | MISSING for j in range(len(columns))]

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
            cells = [
                "" if word in gaps else _unquoted(word) for word, gaps in zip(words, self._gaps)
            ]
            for j, values in self.declared.values.items():
                if cells[j] and cells[j] not in values:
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
    return cleaned(re.sub(r"\\(.)", lambda pair: _ARFF_ESCAPES.get(pair[1], pair[0]), word[1:-1]))
