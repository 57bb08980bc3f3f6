"""The template's parts by name, and which of them a module needs."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Iterable, Iterator
from functools import cache
from types import ModuleType
from typing import NamedTuple

from .template import arithmetic, comparisons, deciding, densities, interface, neighbors, reading

# In the order in which a module holds them.
_FILES = (interface, deciding, comparisons, densities, neighbors, reading, arithmetic)


class Part(NamedTuple):
    """A function, a class or a constant of the template."""

    file: ModuleType
    text: str
    # A constant's text up to its value, to which a model's own value can be joined.
    declaration: str
    uses: frozenset[str]


@cache
def parts() -> dict[str, Part]:
    """Return every part by its name, in order."""
    return {name: part for file in _FILES for name, part in _parts_of(file)}


def needed(wanted: Iterable[str], replaced: Iterable[str]) -> list[str]:
    """Return in order these parts and all that they use, but not what a replaced value used."""
    known, skipped = parts(), set(replaced)
    found, waiting = set(), list(wanted)
    while waiting:
        name = waiting.pop()
        if name in known and name not in found:
            found.add(name)
            waiting += () if name in skipped else known[name].uses
    return [name for name in known if name in found]


def _parts_of(file: ModuleType) -> Iterator[tuple[str, Part]]:
    source = inspect.getsource(file)
    lines = source.splitlines()
    for node in ast.parse(source).body:
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            name = node.name
        elif isinstance(node, (ast.Assign, ast.AnnAssign)):
            name = ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target)
        else:
            continue
        start = node.lineno - 1
        while lines[start - 1].startswith("#"):
            start -= 1
        text, declaration = "\n".join(lines[start : node.end_lineno]), ""
        if isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value:
            before_value = lines[node.lineno - 1][: node.value.col_offset]
            declaration = "\n".join([*lines[start : node.lineno - 1], before_value])
        uses = frozenset(inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name))
        yield name, Part(file, text, declaration, uses)
