"""The package's own definitions by dotted name, read from a folder or a zip without importing."""

from __future__ import annotations

import ast
import pkgutil
import textwrap
from functools import cache
from typing import NamedTuple

PACKAGE = __name__.rsplit(".", 2)[0]


class Definition(NamedTuple):
    """A function or method. Its ``path`` starts inside the package."""

    path: str
    line: int
    name: str
    docstring: str
    source: str


def definition(dotted: str) -> Definition:
    """Return the definition with a name such as ``folder.module.Class.method``.

    >>> definition("formulas.minimum_error.evidence").path
    'formulas/minimum_error.py'
    """
    folder, module, *names = dotted.split(".")
    path = f"{folder}/{module}.py"
    lines, tree = _parsed(path)
    body = tree.body
    for name in names:
        node = {n.name: n for n in body if isinstance(n, (ast.FunctionDef, ast.ClassDef))}[name]
        body = node.body
    first = min(part.lineno for part in (node, *node.decorator_list))
    source = textwrap.dedent("\n".join(lines[first - 1 : node.end_lineno]))
    return Definition(path, first, ".".join(names), ast.get_docstring(node) or "", source)


def literal_function(name: str) -> Definition:
    """Return the definition of a public name of ``formulas``."""
    imports = [node for node in _parsed("formulas/api.py")[1].body if type(node) is ast.ImportFrom]
    sections = {alias.name: node.module for node in imports for alias in node.names}
    return definition(f"formulas.{sections[name]}.{name}")


@cache
def _parsed(path: str) -> tuple[list[str], ast.Module]:
    text = (pkgutil.get_data(PACKAGE, path) or b"").decode()
    return text.splitlines(), ast.parse(text)
