"""A formula's working: its own source is run, and each part of it notes its value."""

from __future__ import annotations

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass, field
from html import escape
from typing import Generic, TypeVar

from ..errors import BayesRefError, show
from ..numerics.matrix import Matrix, Vector

_T = TypeVar("_T")

_KEPT = 8  # values of a part that runs many times, such as the term of a sum
_CODE_WIDTH, _VALUE_WIDTH = 48, 50  # so that a row fits in 100 columns
_NOTE = "__note__"


@dataclass
class Step:
    """A line of the source, or a part of one. It ran ``times``, and first gave these ``values``."""

    code: str
    is_line: bool
    values: list[object] = field(default_factory=list)
    times: int = 0

    def cells(self) -> tuple[str, str]:
        """Return the code, indented if it is a part, and its values."""
        code, values = "    " * (not self.is_line) + self.code, ", ".join(map(_text, self.values))
        if self.times > 1 and (self.times > _KEPT or len(values) > _VALUE_WIDTH):
            count = f" ({self.times} in all)"
            return code, _cut(f"{values}, …", _VALUE_WIDTH - len(count)) + count
        return code, _cut(values, _VALUE_WIDTH)


@dataclass(frozen=True, repr=False)
class Working(Generic[_T]):
    """The ``steps`` of one call, in the order in which they ran, and its ``result``. Print it."""

    steps: tuple[Step, ...]
    result: _T

    def __repr__(self) -> str:
        rows = [(_cut(code, _CODE_WIDTH), values) for code, values in map(Step.cells, self.steps)]
        width = max((len(code) for code, _ in rows), default=0)
        return "\n".join(f"{code:<{width}}  {values}" for code, values in rows)

    def _repr_html_(self) -> str:
        cell = '<td style="text-align:left; white-space:pre; font-family:monospace">{}</td>'
        rows = ("".join(cell.format(escape(text)) for text in step.cells()) for step in self.steps)
        table = "".join(f"<tr>{row}</tr>" for row in rows)
        return f'<div class="tex2jax_ignore mathjax_ignore"><table>{table}</table></div>'


def working(formula: Callable[..., _T], /, *arguments: object, **named: object) -> Working[_T]:
    """Call a formula, and return each line, call and term of it beside its value.

    The formula may be your own, from a file or a notebook.

    >>> from ..formulas import sample_variance
    >>> working(sample_variance, [1, 2, 6])
    N = len(xs)                                       3
        sum(xs)                                       9
    mu_hat = sum(xs) / N                              3
        (x_k - mu_hat) ** 2                           4, 1, 9
        sum((x_k - mu_hat) ** 2 for x_k in xs)        14
    return sum((x_k - mu_hat) ** 2 for x_k in xs) /…  4.66667
    """
    body = inspect.unwrap(formula)
    source, tree = _parsed(body)
    watcher = _Watcher(source)
    names = {**body.__globals__, **inspect.getclosurevars(body).nonlocals, _NOTE: watcher}
    exec(compile(watcher.watched(tree), f"<working of {body.__name__}>", "exec"), names)
    watched, names[body.__name__] = names[body.__name__], formula  # a call to itself is one step
    result = watched(*arguments, **named)
    return Working(tuple(watcher.ran.values()), result)


def _parsed(body: Callable[..., object]) -> tuple[str, ast.FunctionDef]:
    try:
        source = textwrap.dedent(inspect.getsource(body))
        (tree,) = ast.parse(source).body
        if isinstance(tree, ast.FunctionDef) and tree.name == body.__name__:
            return source, tree
    except (OSError, TypeError, SyntaxError):
        pass
    raise BayesRefError(
        f"the source of {show(body)} cannot be read; give a formula such as formulas.bayes_rule, "
        "or a function that is written with def in a file or a notebook"
    )


class _Watcher(ast.NodeTransformer):
    """Rewrites a function so that its parts hand their values to ``note``."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.parts: list[tuple[str, bool]] = []
        self.ran: dict[int, Step] = {}

    def watched(self, function: ast.FunctionDef) -> ast.Module:
        # Under precise(), Fractions that meet an irrational number run the body a second time.
        start = ast.parse(f"{_NOTE}.ran.clear()").body
        lines = ast.Module(function.body, [])
        self.visit(lines)
        function.body = start + lines.body
        return ast.fix_missing_locations(ast.Module([function], []))

    def note(self, part: int, value: _T) -> _T:
        if not isinstance(value, (Iterator, range)) and not callable(value):
            step = self.ran.setdefault(part, Step(*self.parts[part]))
            step.times += 1
            if step.times <= _KEPT:  # a list is copied, since a later line may change it
                step.values.append(copy(value) if isinstance(value, (list, dict, set)) else value)
        return value

    def visit(self, node: ast.AST) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node, (ast.Assign, ast.AnnAssign, ast.Return)) and node.value:
            node.value = self._noted(node.value, line=node)
        elif isinstance(node, ast.AugAssign):  # s += x shows the new s
            target = ast.parse(ast.unparse(node.target), mode="eval").body
            return ast.If(ast.Constant(True), [node, ast.Expr(self._noted(target, node))], [])
        elif isinstance(node, (ast.GeneratorExp, ast.ListComp)):
            node.elt = self._noted(node.elt)
        elif isinstance(node, ast.Compare):
            node.left, *node.comparators = (
                self._noted(side) if isinstance(side, ast.BinOp) else side
                for side in (node.left, *node.comparators)
            )
        return self._noted(node) if isinstance(node, ast.Call) else node

    def _noted(self, value: ast.expr, line: ast.stmt | None = None) -> ast.expr:
        if isinstance(value, ast.Call) and ast.unparse(value.func) == f"{_NOTE}.note":
            value = value.args[1]  # a call that is a whole line or term is shown once
        code = ast.get_source_segment(self.source, line or value) or ""
        self.parts.append((" ".join(code.split()), line is not None))
        note = ast.Attribute(ast.Name(_NOTE, ast.Load()), "note", ast.Load())
        return ast.Call(note, [ast.Constant(len(self.parts) - 1), value], [])


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, tuple):
        return f"({', '.join(map(_text, value[:_VALUE_WIDTH]))})"
    if isinstance(value, (list, Vector, Matrix)):
        return f"[{'  '.join(map(_text, value[:_VALUE_WIDTH]))}]"
    return show(value) if isinstance(value, (str, int)) else str(value)


def _cut(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width - 1]}…"
