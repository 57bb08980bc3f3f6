"""The package's own definitions as text, and a formula as a script to copy."""

from __future__ import annotations

import ast
import doctest
import importlib
import inspect
import re
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial, reduce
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


@cache
def definition(dotted: str) -> Definition:
    """Return the definition with a name such as ``folder.module.Class.method``.

    >>> definition("formulas.minimum_error.evidence").path
    'formulas/minimum_error.py'
    """
    folder, module, *names = dotted.split(".")
    found = reduce(getattr, names, importlib.import_module(f"{PACKAGE}.{folder}.{module}"))
    function = getattr(found, "func", getattr(found, "fget", found))  # of a property
    return _definition_of(cast("Callable[..., object]", function), ".".join(names))


def _definition_of(function: Callable[..., object], name: str) -> Definition:
    path = function.__module__.removeprefix(f"{PACKAGE}.").replace(".", "/") + ".py"
    lines, first = inspect.getsourcelines(function)
    source = textwrap.dedent("".join(lines)).rstrip()
    return Definition(path, first, name, ast.get_docstring(_tree(source)) or "", source)


def _tree(source: str) -> ast.FunctionDef:
    """Parse a function with its docstring, which python -OO drops from ``ast.parse`` too."""
    module = cast(ast.Module, compile(source, "<formula>", "exec", ast.PyCF_ONLY_AST, optimize=0))
    return cast(ast.FunctionDef, module.body[0])


def literal_function(name: str) -> Definition:
    """Return the definition of a formula, or of a whole classifier such as ``fitted.qda``."""
    if name.startswith("fitted."):
        return definition(f"formulas.{name}")
    return definition(f"formulas.{FORMULAS[name].__module__.rpartition('.')[2]}.{name}")


def with_helpers(functions: Sequence[Definition]) -> list[Definition]:
    """Return the functions, and after them the plain ones of their own modules that they need."""
    found = list(functions)
    for function in found:  # which grows
        for name, value in _names_in(function.module).items():
            is_helper = inspect.isfunction(value) and value.__module__ == function.module
            is_new = name in _used(function.source) and name not in [own.name for own in found]
            if is_helper and not hasattr(value, "__wrapped__") and is_new:
                found.append(_definition_of(cast("Callable[..., object]", value), name))
    return found


def formulas_called(function: Definition) -> list[str]:
    """Return the names of the formulas that a function and its helpers call."""
    used = {name for own in with_helpers([function]) for name in _used(own.source)}
    names = _names_in(function.module)
    return [
        name for name, formula in FORMULAS.items() if name in used and names.get(name) is formula
    ]


def script(functions: Sequence[Definition]) -> str:
    """Return a file that defines these formulas, and prints the results of their examples."""
    defined = with_helpers(functions)
    sources = [function.source for function in defined]
    examples = ["\n".join(map(_printing, function.example)) for function in functions]
    return _with_imports("\n\n\n".join([*sources, "\n\n".join(examples)]), defined)


def skeleton(functions: Sequence[Definition]) -> str:
    """Return an exercise: a file that has these formulas' signatures and equations, and no more."""
    return _with_imports("\n\n\n".join(map(_unwritten, functions)), functions)


def _unwritten(function: Definition) -> str:
    tree = _tree(function.source)
    head = function.source.split("\n")[tree.lineno - 1 : tree.body[0].end_lineno]
    decorators = ["@formula"] * function.source.startswith("@formula")
    return "\n".join([*decorators, *head, "    raise NotImplementedError"])


def _with_imports(text: str, functions: Sequence[Definition]) -> str:
    """Put before the text what it needs beside the notation, from where these functions have it."""
    needed = _used(text) - {function.name for function in functions} - set(vars(notation))
    homes = {f"{PACKAGE}.formulas": FORMULAS, **{f.module: _names_in(f.module) for f in functions}}
    imports = [f"from {PACKAGE}.formulas.notation import *"]
    for module, names in homes.items():
        if found := needed.intersection(names):
            imports.append(f"from {module} import {', '.join(sorted(found))}")
            needed -= found
    # Python 3.9 cannot evaluate every annotation of a whole classifier.
    is_fitted = any("/fitted/" in function.path for function in functions)
    future = ["from __future__ import annotations", ""] * is_fitted
    return "\n".join([*future, *sorted(imports), "", "", text, ""])


@cache
def _used(source: str) -> frozenset[str]:
    return frozenset(node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name))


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
