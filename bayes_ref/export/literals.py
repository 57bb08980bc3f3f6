"""Values as Python literals. This is the only way by which a model's text enters the module."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

from ..errors import BayesRefError, show

# Characters in a line, and in a value that stays on one, which leaves room for a name before it.
_LINE, _SHORT_VALUE = 100, 90
# More entries that are all equal, as the kinds of a text's columns are, are written as a product.
_MOST_REPEATS = 100


@dataclass(frozen=True)
class Named:
    """A part of the template, or with ``arguments`` a call of it."""

    name: str
    arguments: tuple[object, ...] = ()


def names_in(value: object) -> Iterator[str]:
    """Yield the parts that a value names."""
    if isinstance(value, Named):
        yield value.name
        value = value.arguments
    if isinstance(value, (tuple, list)):
        for entry in value:
            if isinstance(entry, (Named, tuple, list)):
                yield from names_in(entry)


def literal(value: object, indent: str = "") -> str:
    r"""Return a value in ASCII, with tuples for lists.

    >>> print(literal(["é", "'\n"]), literal([1.0]), literal(["count"] * 1000))
    ('\xe9', "'\n") (1.0,) ('count',) * 1000
    """
    if type(value) is float:
        return repr(value) if math.isfinite(value) else f'float("{value}")'
    inner = indent + "    "
    if isinstance(value, Named):
        entries = [literal(entry, inner) for entry in value.arguments]
        return _bracketed(f"{value.name}(", entries, ")", indent) if entries else value.name
    if type(value) is set:
        return _bracketed("{", sorted(map(literal, value)), "}", indent)
    if type(value) is dict:
        entries = [f"{literal(k, inner)}: {literal(v, inner)}" for k, v in value.items()]
        return _bracketed("{", entries, "}", indent)
    if isinstance(value, (tuple, list)):
        entries = [literal(entry, inner) for entry in value]
        if len(entries) > _MOST_REPEATS and len(set(entries)) == 1:
            return f"({entries[0]},) * {len(entries)}"
        return _bracketed("(", entries, ")", indent)
    if type(value) is int and abs(value) >= 2**64:
        return hex(value)  # Python limits the length of decimal integers
    if value is None or type(value) in (str, int, bool):
        return ascii(value)
    raise BayesRefError(
        f"cannot export {show(value)}: its type, {type(value).__name__}, would be lost; "
        "fit with plain strings or numbers"
    )


def _bracketed(start: str, entries: list[str], end: str, indent: str) -> str:
    line = ", ".join(entries) + "," * (len(entries) == 1 and start == "(")
    if "\n" not in line and len(indent + line) < _SHORT_VALUE:
        return start + line + end
    lines: list[str] = []
    for entry in entries:
        scalar = entry[-1] not in ")}"
        if lines and scalar and len(lines[-1] + entry) + 2 <= _LINE:
            lines[-1] += f" {entry},"
        else:
            lines.append(f"{indent}    {entry},")
    return "\n".join([start, *lines, indent + end])
