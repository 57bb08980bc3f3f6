"""Labels and numbers in JSON, and back.

Every JSON reader agrees on doubles and on valid Unicode. A value that is neither, or whose
type a reader could forget, goes into an object whose one key says what it is.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, NoReturn, TypeVar

from ..errors import BayesRefError, show
from ..inputs.checks import Label, Value

Name = TypeVar("Name")

_EXACT_INTEGERS = 2**53  # a double holds every integer below it


def tagged(label: object) -> object:
    """Return the JSON value that gives back a label, a category or a name, and its type.

    >>> [tagged(label) for label in (True, 1, 1.0, "1", 2**64)]
    [True, 1, {'float': 1.0}, '1', {'integer': '0x10000000000000000'}]
    """
    if type(label) is bool:
        return label
    if type(label) is int:
        return label if abs(label) < _EXACT_INTEGERS else {"integer": hex(label)}
    if type(label) is float:
        return {"float": label}
    if type(label) is str:
        surrogates = re.search(r"[\ud800-\udfff]", label)
        return {"code_points": list(map(ord, label))} if surrogates else label
    raise BayesRefError(
        f"cannot save {show(label)}: its type, {type(label).__name__}, would be lost; "
        "fit with plain strings or numbers"
    )


class Entry(NamedTuple):
    """A value of a parsed file, and the ``place`` by which messages name it."""

    value: object
    place: str

    def refuse(self, problem: str) -> NoReturn:
        raise BayesRefError(f"it is damaged at {self.place or 'its top level'}: {problem}")

    def expected(self, what: str) -> NoReturn:
        self.refuse(f"expected {what}, got {show(self.value)}")

    def has(self, key: str) -> bool:
        return isinstance(self.value, dict) and key in self.value

    def field(self, key: str) -> Entry:
        """Return one entry of an object."""
        entries = self._as(dict, "an object")
        if key not in entries:
            self.refuse(f"the key {key!r} is missing")
        return Entry(entries[key], f"{self.place}.{key}".lstrip("."))

    def fields(self, *keys: str, besides: Sequence[str] = ()) -> list[Entry]:
        """Return the entries of an object that has these keys, and no others but ``besides``."""
        entries = [self.field(key) for key in keys]
        for key in self._as(dict, "an object"):
            if key not in keys and key not in besides:
                self.refuse(f"the key {show(key)} is unknown")
        return entries

    def each(self, read: Callable[[Entry], Value]) -> list[Value]:
        """Read the entries of a list."""
        values = self._as(list, "a list")
        return [read(Entry(value, f"{self.place}[{i}]")) for i, value in enumerate(values)]

    def paired(self, keys: Sequence[Name], values: Sequence[Value]) -> dict[Name, Value]:
        """Return a mapping from which nothing was dropped."""
        if len(keys) != len(values):
            self.refuse(f"expected {len(keys)} entries, got {len(values)}")
        if len(set(keys)) < len(keys):
            self.refuse("one label, category or bin comes twice")
        return dict(zip(keys, values))

    def built(self, build: Callable[..., Value], *args: object, **options: object) -> Value:
        """Call a constructor, whose own checks then judge the file."""
        try:
            return build(*args, **options)
        except ValueError as error:
            self.refuse(str(error).partition("; ")[0])  # its remedy is for callers, not files

    def number(self) -> float:
        if not isinstance(self.value, float) or not math.isfinite(self.value):
            self.expected("a finite number")
        return self.value

    def numbers(self) -> list[float]:
        values = self.value
        if type(values) is list and {*map(type, values)} == {float} and math.isfinite(sum(values)):
            return values  # quickly, as training rows are many
        return self.each(Entry.number)

    def integer(self) -> int:
        if isinstance(self.value, dict):
            (digits,) = self.fields("integer")
            if not re.fullmatch("-?0x[0-9a-f]+", digits.text()):
                digits.expected("hexadecimal digits after 0x")
            return int(digits.text(), 16)
        if not self.number().is_integer() or abs(self.number()) >= _EXACT_INTEGERS:
            self.expected("a whole number below 2**53")
        return int(self.number())

    def flag(self) -> bool:
        return self._as(bool, "true or false")

    def text(self) -> str:
        if isinstance(self.value, dict):
            points = self.fields("code_points")[0].each(Entry.integer)
            if not all(0 <= point <= 0x10FFFF for point in points):
                self.expected("Unicode code points")
            return "".join(map(chr, points))
        return self._as(str, "text")

    def label(self) -> Label:
        if isinstance(self.value, (bool, str)):
            return self.value
        if self.has("float"):
            return self.fields("float")[0].number()
        if self.has("code_points"):
            return self.text()
        if not isinstance(self.value, (dict, float)):
            self.expected("a label")
        return self.integer()

    def _as(self, kind: type[Value], what: str) -> Value:
        return self.value if isinstance(self.value, kind) else self.expected(what)
