"""The package's own definitions as text, and a formula as a script to copy."""

from __future__ import annotations

import ast
import doctest
import importlib
import inspect
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from functools import partial, reduce
from typing import NamedTuple, cast

from ..formulas import notation
from ..formulas.sections import FORMULAS
from .work import working

PACKAGE = __name__.rsplit(".", 2)[0]

_DOCSTRING = re.compile(r' *""".*?"""\n', re.DOTALL)


class Definition(NamedTuple):
    """A function or method. Its ``path`` starts inside the package."""

    path: str
    line: int
    name: str
    docstring: str
    source: str

    @property
    def module(self) -> str:
        """The dotted name of its module."""
        return f"{PACKAGE}.{self.path.removesuffix('.py').replace('/', '.')}"

    @property
    def code(self) -> str:
        """The source without its docstring."""
        return _DOCSTRING.sub("", self.source, count=1)

    @property
    def example(self) -> list[str]:
        """The statements of the docstring's example."""
        found = doctest.DocTestParser().get_examples(self.docstring)
        return [statement.source.rstrip() for statement in found]


def definition(dotted: str) -> Definition:
    """Return the definition with a name such as ``folder.module.Class.method``.

    >>> definition("formulas.minimum_error.evidence").path
    'formulas/minimum_error.py'
    """
    folder, module, *names = dotted.split(".")
    found = reduce(getattr, names, importlib.import_module(f"{PACKAGE}.{folder}.{module}"))
    function = getattr(found, "func", getattr(found, "fget", found))  # of a property
    lines, first = inspect.getsourcelines(function)
    source = textwrap.dedent("".join(lines)).rstrip()
    (tree,) = ast.parse(source).body  # python -OO drops the function's own docstring
    docstring = ast.get_docstring(cast(ast.FunctionDef, tree)) or ""
    return Definition(f"{folder}/{module}.py", first, ".".join(names), docstring, source)


def literal_function(name: str) -> Definition:
    """Return the definition of a formula."""
    return definition(f"formulas.{FORMULAS[name].__module__.rpartition('.')[2]}.{name}")


def script(functions: Sequence[Definition]) -> str:
    """Return a file that defines these formulas, and prints the results of their examples."""
    sources = [function.source for function in functions]
    examples = ["\n".join(map(_printing, function.example)) for function in functions]
    return _with_imports("\n\n\n".join([*sources, "\n\n".join(examples)]), functions)


def skeleton(functions: Sequence[Definition]) -> str:
    """Return an exercise: a file that has these formulas' signatures and equations, and no more."""
    return _with_imports("\n\n\n".join(map(_unwritten, functions)), functions)


def _unwritten(function: Definition) -> str:
    (tree,) = cast("list[ast.FunctionDef]", ast.parse(function.source).body)
    head = function.source.split("\n")[tree.lineno - 1 : tree.body[0].end_lineno]
    decorators = ["@formula"] * function.source.startswith("@formula")
    return "\n".join([*decorators, *head, "    raise NotImplementedError"])


def _with_imports(text: str, functions: Sequence[Definition]) -> str:
    """Put before the text what it needs beside the notation, from where these functions have it."""
    used = {node.id for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Name)}
    needed = used - {function.name for function in functions} - set(vars(notation))
    homes = {f"{PACKAGE}.formulas": FORMULAS, **{f.module: _names_in(f.module) for f in functions}}
    imports = [f"from {PACKAGE}.formulas.notation import *"]
    for module, names in homes.items():
        if found := needed.intersection(names):
            imports.append(f"from {module} import {', '.join(sorted(found))}")
            needed -= found
    return "\n".join([*sorted(imports), "", "", text, ""])


def _names_in(module: str) -> Mapping[str, object]:
    return vars(importlib.import_module(module))


def worked_example(function: Definition) -> str:
    """Return the docstring's example up to its first call of the formula, and that call's steps."""
    names: dict[str, object] = {
        **FORMULAS,
        function.name: partial(working, FORMULAS[function.name]),
    }
    *before, last = _up_to_the_call(function)
    exec("\n".join(before), names)
    return "\n".join([*before, last, "", str(eval(last, names))])


def _up_to_the_call(function: Definition) -> Iterator[str]:
    for statement in function.example:
        for node in ast.walk(ast.parse(statement)):
            if isinstance(node, ast.Call) and ast.unparse(node.func) == function.name:
                yield ast.get_source_segment(statement, node) or ""
                return
        yield statement


def _printing(statement: str) -> str:
    """Return the statement so that it prints what a prompt would show."""
    (tree,) = ast.parse(statement).body
    if not isinstance(tree, ast.Expr) or statement.startswith("print("):
        return statement
    code = ast.get_source_segment(statement, tree) or ""
    return f"print({code}){statement[len(code) :]}"
