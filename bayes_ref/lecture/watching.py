"""Watching a function run. For one call, its code is swapped for a copy that notes each value.

The call itself is an ordinary one, so decorators, defaults and closures are the function's own.
"""

from __future__ import annotations
import __future__

import ast
import dis
import inspect
import linecache
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from copy import copy
from types import CodeType, FunctionType
from typing import TypeVar

from ..errors import BayesRefError
from ..formulas.sections import FORMULAS
from .steps import KEPT, Step

_T = TypeVar("_T")

_PLACEHOLDER = "\0watcher"  # a constant of the compiled copy, which the watcher then replaces
_SEARCHES = ("integral", "argmax_over", "argmin_over")
_BOOKKEEPING = ("len", "range")
_BRACKETS_PADDING = re.compile(r"(?<=[(\[]) | (?=[)\]])")  # which joining a line's rows leaves
_SWAPPING = threading.RLock()


class Watcher:
    """Keeps the ``steps`` of the last outermost call that its own thread made."""

    def __init__(self) -> None:
        self.parts: list[tuple[str, bool]] = []  # the code of each, and whether it is a whole line
        self.steps: dict[int, Step] = {}
        self._depths = {threading.get_ident(): 0}

    @contextmanager
    def inside(self) -> Iterator[None]:
        """Count a call of the function, or a search. A call within either is one step."""
        thread = threading.get_ident()
        if thread not in self._depths:
            yield
            return
        if not self._depths[thread]:
            self.steps.clear()  # Fractions that meet an irrational number run a body twice
        self._depths[thread] += 1
        try:
            yield
        finally:
            self._depths[thread] -= 1

    def quietly(self, search: Callable[..., _T]) -> Callable[..., _T]:
        """Return the search, with no note of the points that it probes."""
        return self.inside()(search)

    def note(self, part: int, value: _T) -> _T:
        """Keep a part's value, and hand it on."""
        is_shown = not isinstance(value, (Iterator, range)) and not callable(value)
        if is_shown and self._depths.get(threading.get_ident()) == 1:
            step = self.steps.setdefault(part, Step(*self.parts[part]))
            step.times += 1
            if step.times <= KEPT:
                step.values.append(_snapshot(value))
        return value


@contextmanager
def watching(function: FunctionType) -> Iterator[Watcher]:
    """Within the block, the function hands its values to the watcher."""
    watcher = Watcher()
    with _SWAPPING:
        own = function.__code__
        function.__code__ = _with_watcher(_noting_copy(function, watcher), watcher)
        try:
            yield watcher
        finally:
            function.__code__ = own


def _noting_copy(function: FunctionType, watcher: Watcher) -> CodeType:
    """Return the noting form of a text that compiles to the very code that the function runs."""
    own = function.__code__
    for source in _sources(function):
        with suppress(SyntaxError):
            for module, definition in _definitions(ast.parse(source), own.co_name):
                if _instructions(_compiled(module, definition, own)) == _instructions(own):
                    _Noting(source, watcher).rewrite(definition)
                    return _compiled(module, definition, own)
    raise BayesRefError(
        f"the source of {own.co_name} cannot be read, or has changed since it was loaded; "
        "write it with def in a file or a notebook, and load that again"
    )


def _sources(function: FunctionType) -> Iterator[str]:
    yield _text_of(function)
    # Python's prompt kept no source before 3.13, but a pasted formula has the same as ours.
    if namesake := FORMULAS.get(function.__name__):
        yield _text_of(inspect.unwrap(namesake))


def _text_of(function: Callable[..., object]) -> str:
    file = function.__code__.co_filename
    linecache.checkcache(file)
    return "".join(linecache.getlines(file, function.__globals__))


def _definitions(module: ast.Module, name: str) -> Iterator[tuple[ast.Module, ast.FunctionDef]]:
    """Yield each def of that name, alone, as a prompt or notebook compiles it, and in its file."""
    for statement in module.body:
        for node in ast.walk(statement):
            if isinstance(node, ast.FunctionDef) and node.name == name:
                yield ast.Module([statement], []), node
                yield module, node


def _compiled(module: ast.Module, definition: ast.FunctionDef, like: CodeType) -> CodeType:
    flags = like.co_flags & __future__.annotations.compiler_flag
    whole = compile(ast.fix_missing_locations(module), like.co_filename, "exec", flags, True)
    first_line = min([definition.lineno, *(line.lineno for line in definition.decorator_list)])
    place = definition.name, first_line
    return next((c for c in _nested(whole) if (c.co_name, c.co_firstlineno) == place), whole)


def _nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _nested(constant)


def _instructions(code: CodeType) -> list[object]:
    """Return what the code does, without where in its file it stands."""
    done: list[object] = [code.co_varnames, code.co_freevars, code.co_argcount]
    for instruction in dis.get_instructions(code):
        operand = instruction.argval
        is_code = isinstance(operand, CodeType)
        done += instruction.opname, type(operand), _instructions(operand) if is_code else operand
    return done


def _with_watcher(code: CodeType, watcher: Watcher) -> CodeType:
    def replaced(constant: object) -> object:
        if isinstance(constant, CodeType):
            return _with_watcher(constant, watcher)
        return watcher if isinstance(constant, str) and constant == _PLACEHOLDER else constant

    return code.replace(co_consts=tuple(map(replaced, code.co_consts)))


def _snapshot(value: object) -> object:
    """Return a copy of what a later line may change."""
    if type(value) is tuple:
        return tuple(map(_snapshot, value))
    if type(value) is list:
        return [copy(part) if type(part) is list else part for part in value]
    return copy(value) if isinstance(value, (dict, set)) else value


class _Noting(ast.NodeTransformer):
    """Rewrites a function so that each line, call, product and term hands its value to ``note``."""

    def __init__(self, source: str, watcher: Watcher) -> None:
        self.lines, self.watcher = source.encode().splitlines(), watcher
        self.notes: set[ast.AST] = set()

    def rewrite(self, function: ast.FunctionDef) -> None:
        lines = ast.Module(function.body, [])
        self.visit(lines)
        function.body = [ast.With([ast.withitem(_watchers("inside"))], lines.body)]

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, (ast.Lambda, ast.arguments, ast.JoinedStr)) or _is_bookkeeping(node):
            return node
        if isinstance(node, ast.Subscript):  # its index is bookkeeping too
            node.value = self._visited(node.value)
            return node
        self.generic_visit(node)
        if isinstance(node, (ast.Assign, ast.AnnAssign, ast.Return)) and node.value:
            if isinstance(node, ast.Return) or not _is_bookkeeping(node.value):
                node.value = self._noted(node.value, line=node)
        elif isinstance(node, ast.AugAssign) and not _has(node.target, ast.Call):
            new_value = ast.parse(ast.unparse(node.target), mode="eval").body  # of s in s += x
            return ast.If(ast.Constant(True), [node, ast.Expr(self._noted(new_value, node))], [])
        elif isinstance(node, (ast.GeneratorExp, ast.ListComp)):
            node.elt = self._noted(node.elt)
        elif isinstance(node, ast.Call):
            if isinstance(node.func, ast.Name) and node.func.id in _SEARCHES:
                node.func = _watchers("quietly", node.func)
            return self._noted(node)
        elif isinstance(node, ast.BinOp) and _has(node, ast.Name):
            if _is_sum(node) and _is_sum(self._bare(node.left)):  # its terms, and no partial sums
                node.left = self._bare(node.left)
            return self._noted(node)
        return node

    def _visited(self, value: ast.expr) -> ast.expr:
        visited = self.visit(value)
        return visited if isinstance(visited, ast.expr) else value

    def _code(self, node: ast.expr | ast.stmt) -> str:
        """Return the node's source on one line. ``get_source_segment`` is ten times slower."""
        rows = self.lines[node.lineno - 1 : node.end_lineno]
        rows[-1] = rows[-1][: node.end_col_offset]
        rows[0] = rows[0][node.col_offset :]
        return _BRACKETS_PADDING.sub("", " ".join(row.decode().strip() for row in rows))

    def _bare(self, value: ast.expr) -> ast.expr:
        return value.args[1] if isinstance(value, ast.Call) and value in self.notes else value

    def _noted(self, value: ast.expr, line: ast.stmt | None = None) -> ast.expr:
        value = self._bare(value)  # what is a whole line or term is shown once
        self.watcher.parts.append((self._code(line or value), line is not None))
        note = _watchers("note", ast.Constant(len(self.watcher.parts) - 1), value)
        self.notes.add(note)
        return note


def _watchers(method: str, *arguments: ast.expr) -> ast.Call:
    """Return a call of one of the watcher's methods."""
    function = ast.Attribute(ast.Constant(_PLACEHOLDER), method, ast.Load())
    return ast.Call(function, list(arguments), [])


def _has(node: ast.AST, kind: type) -> bool:
    return any(isinstance(part, kind) for part in ast.walk(node))


def _is_sum(node: ast.expr) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Add, ast.Sub))


def _is_bookkeeping(node: ast.AST) -> bool:
    """Tell whether it only counts entries, as ``len(x)`` does."""
    if isinstance(node, ast.Tuple):
        return bool(node.elts) and all(map(_is_bookkeeping, node.elts))
    return isinstance(node, ast.Call) and getattr(node.func, "id", None) in _BOOKKEEPING
