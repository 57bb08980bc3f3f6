"""Where the package's docstrings cite a formula, and the source that stands there."""

from __future__ import annotations

import ast
import re
import textwrap
from collections.abc import Iterator
from functools import cache
from importlib import resources
from typing import NamedTuple

from .catalogue import Formula

PACKAGE = __name__.rsplit(".", 2)[0]

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


class Citation(NamedTuple):
    """A function, class or module that cites ``ids`` and ``errata``. A module has no ``name``."""

    path: str
    line: int
    name: str
    ids: list[str]
    errata: list[str]
    source: str


def code_for(formula: Formula) -> tuple[list[Citation], list[Citation]]:
    """Return the definitions that compute a formula, and the others that cite it.

    >>> from .catalogue import formulas
    >>> main, others = code_for(formulas()["ml-gaussian-mean"])
    >>> main[0].name, main[0].path
    ('average', 'densities/moments.py')
    """
    citing = [c for c in citations() if formula.id in c.ids and not c.path.startswith("lecture/")]
    computing = [c for c in citing if c.name and not c.path.startswith(("cli/", "plots/"))]
    main = [c for name in formula.code for c in computing if c.name == name] or computing[:1]
    return main, [c for c in citing if c.name and c not in main]


def figures_for(formula: Formula) -> list[Citation]:
    """Return the functions that draw a figure for a formula."""
    return [c for c in citations() if formula.id in c.ids and c.path == "lecture/figures.py"]


@cache
def citations() -> list[Citation]:
    """Return every citation in the package, be it a folder or a zip."""
    found: list[Citation] = []
    waiting = [("", resources.files(PACKAGE))]
    while waiting:
        prefix, folder = waiting.pop()
        for entry in folder.iterdir():
            if entry.is_dir():
                waiting.append((f"{prefix}{entry.name}/", entry))
            elif entry.name.endswith(".py") and entry.name[:-3].isidentifier():
                found += citations_in(entry.read_bytes().decode(), prefix + entry.name)
    return sorted(found)


def citations_in(text: str, path: str) -> Iterator[Citation]:
    """Yield the citations in one module's source."""
    if "Lecture:" not in text and "Erratum:" not in text:
        return
    lines = text.splitlines()
    waiting: list[tuple[str, ast.Module | ast.FunctionDef | ast.ClassDef]] = [("", ast.parse(text))]
    while waiting:
        name, node = waiting.pop()
        waiting += [(f"{name}.{n.name}", n) for n in node.body if isinstance(n, _DEFINITIONS)]
        docstring = ast.get_docstring(node) or ""
        ids, errata = _cited("Lecture", docstring), _cited("Erratum", docstring)
        if isinstance(node, ast.Module):
            if ids or errata:
                yield Citation(path, 1, "", ids, errata, text)
        elif ids or errata:
            yield Citation(path, node.lineno, name[1:], ids, errata, _source(node, lines))


def _cited(kind: str, docstring: str) -> list[str]:
    return " ".join(re.findall(rf"^{kind}: (.+)$", docstring, re.M)).replace(",", " ").split()


def _source(node: ast.FunctionDef | ast.ClassDef, lines: list[str]) -> str:
    """Return a function whole, and a class as its docstring and the methods that evaluate it."""

    def text(part: ast.FunctionDef | ast.ClassDef, last: ast.stmt) -> str:
        first = min(n.lineno for n in (part, *part.decorator_list))
        return "\n".join(lines[first - 1 : last.end_lineno])

    methods = {n.name: n for n in node.body if isinstance(n, ast.FunctionDef)}
    wanted = [name for name in methods if name in ("_log_pdf", "log_pdf", "__call__")]
    if isinstance(node, ast.FunctionDef) or not wanted:
        return textwrap.dedent(text(node, node))
    if "_log_pdf" not in wanted and "__init__" in methods:
        wanted.append("__init__")  # a density's only checks its input; others' do part of the work
    for name in wanted:  # the list grows as methods call further ones
        used = {n.attr for n in ast.walk(methods[name]) if isinstance(n, ast.Attribute)}
        wanted += sorted(used.intersection(methods).difference(wanted, ["dimension"]))
    shown = [text(method, method) for name, method in methods.items() if name in wanted]
    return "\n\n".join([text(node, node.body[0]), *shown])
