"""The steps of a formula's working, and how they print."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from html import escape
from numbers import Real
from typing import Generic, TypeVar, cast

from ..errors import show
from ..numerics.matrix import Matrix, Vector

_T = TypeVar("_T")

KEPT = 8  # values of a part that runs many times; and rows, columns and entries of one value
_MOST_MATRICES = 3  # of those values, if each takes several lines
_WIDTH, _WIDEST_CODE = 100, 44  # longer code has its values on the next line


@dataclass
class Step:
    """A line of the source, or a part of one. It ran ``times``, and first gave these ``values``."""

    code: str
    is_line: bool
    values: list[object] = field(default_factory=list)
    times: int = 0

    def cells(self) -> tuple[str, str]:
        """Return the code, indented if it is a part, and its values, in one line or more."""
        blocks = list(map(_lines, self.values))
        if any(len(block) > 1 for block in blocks):
            blocks = blocks[:_MOST_MATRICES]
        if self.times > len(blocks):
            blocks.append([f"… ({self.times} in all)"])
        return "    " * (not self.is_line) + self.code, "\n".join(_listed(blocks))


@dataclass(frozen=True, repr=False)
class Working(Generic[_T]):
    """The ``steps`` of one call, in the order in which they ran, and its ``result``. Print it."""

    steps: tuple[Step, ...]
    result: _T

    def __repr__(self) -> str:
        return "\n".join(self._printed())

    def _rows(self) -> list[tuple[str, str]]:
        """A part that comes again with the same values, as x − μ does, is shown once."""
        return list(dict.fromkeys(map(Step.cells, self.steps)))

    def _printed(self) -> Iterator[str]:
        rows = self._rows()
        width = max((len(code) for code, _ in rows if len(code) <= _WIDEST_CODE), default=6)
        for code, values in rows:
            if len(code) > width:
                yield textwrap.fill(code, _WIDTH, subsequent_indent=" " * 8, break_on_hyphens=False)
                code = ""
            for line in values.split("\n"):
                yield f"{code:<{width}}  {line}"
                code = ""

    def _repr_html_(self) -> str:
        cell = '<td style="text-align:left; white-space:pre; font-family:monospace">{}</td>'
        rows = ("".join(cell.format(escape(text)) for text in row) for row in self._rows())
        table = "".join(f"<tr>{row}</tr>" for row in rows)
        return f'<div class="tex2jax_ignore mathjax_ignore"><table>{table}</table></div>'


def _lines(value: object) -> list[str]:
    """Return a value as text: a matrix row by row, and what holds matrices part by part."""
    if not isinstance(value, (list, tuple, Vector, Matrix)):
        return [_text(value)]
    if not isinstance(value, tuple) and all(map(_is_number, value[:KEPT])):
        return _table([value])
    if not isinstance(value, tuple) and all(map(_is_row, value[:KEPT])):
        return _table(cast("Sequence[Vector]", value))
    opening, closing = "()" if isinstance(value, tuple) else "[]"
    parts = [*map(_lines, value[:KEPT]), *[["…"]] * (len(value) > KEPT)]
    first, *others = _listed(parts)
    lines = [opening + first, *(" " + line for line in others)]
    return [*lines[:-1], lines[-1] + closing]


def _table(rows: Sequence[Sequence[object]]) -> list[str]:
    cells = [[*map(_text, row[:KEPT]), *"…" * (len(row) > KEPT)] for row in rows[:KEPT]]
    columns = range(max(map(len, cells)))
    widths = [max(len(row[j]) for row in cells if j < len(row)) for j in columns]
    lines = [f"[{'  '.join(map(str.rjust, row, widths))}]" for row in cells]
    return lines + [f"… ({len(rows)} rows)"] * (len(rows) > KEPT)


def _listed(blocks: Sequence[list[str]]) -> list[str]:
    """Return the blocks with commas between them. Those of one line share it while they fit."""
    lines: list[str] = []
    is_open = False
    for block in blocks:
        if lines:
            lines[-1] += ","
        if is_open and len(block) == 1 and len(lines[-1] + block[0]) < _WIDTH - _WIDEST_CODE - 4:
            lines[-1] += f" {block[0]}"
        else:
            lines += block
        is_open = len(block) == 1
    return lines or [""]


def _is_number(value: object) -> bool:
    return isinstance(value, Real)


def _is_row(value: object) -> bool:
    return isinstance(value, (list, Vector)) and all(map(_is_number, value[:KEPT]))


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6g}" if value else "0"  # and not −0
    if isinstance(value, (str, int)):
        return show(value)
    return str(value) if _is_number(value) else textwrap.shorten(str(value), 50, placeholder=" …")
