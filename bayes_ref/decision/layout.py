"""A table with a column for each label and remarks below it, as text and as HTML."""

from __future__ import annotations

import math
import sys
from collections.abc import Mapping, Sequence
from unicodedata import combining, east_asian_width, normalize

from ..inputs import Label
from ..numerics.arithmetic import LARGEST_LOG

_LOG_WITH_MANTISSA = 1e8  # beyond it, a logarithm has too few decimals to give six digits
_SPELLED = {
    **{"−": "-", "±": "+/-", "×": "x", "²": "^2", "½": "1/2", "‖": "||", "∞": "inf", "ᵀ": "'"},
    **{"∑": "sum", "Σ": "Sigma", "σ": "sigma", "μ": "mu", "α": "alpha", "β": "beta"},
    **{"γ": "gamma", "π": "pi", "·": "*"},
}


class Line:
    """One row. Its ``name`` has no symbols, which some pipes cannot take; HTML shows them."""

    def __init__(self, name: str, cells: Mapping[Label, str], symbols: str = "") -> None:
        self.name, self.cells, self.symbols = name, cells, symbols or name


def as_text(labels: Sequence[Label], lines: Sequence[Line], remarks: Sequence[str]) -> str:
    """Return the table in aligned columns."""
    table = [["", *map(text, labels)]]
    table += [[line.name, *(line.cells.get(label, "") for label in labels)] for line in lines]
    return "\n".join([aligned(table), *remarks])


def aligned(table: Sequence[Sequence[str]]) -> str:
    """Return rows of cells as text, with the first column to the left and the others right."""
    widths = [max(map(_width, column)) for column in zip(*table)]
    lines = []
    for row in table:
        gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths)]
        lines.append("  ".join([row[0] + gaps[0], *map(str.__add__, gaps[1:], row[1:])]).rstrip())
    return "\n".join(lines)


def _width(cell: str) -> int:
    """Return how many columns of a terminal the cell fills."""
    return sum(1 + (east_asian_width(c) in "WF") for c in cell if not combining(c))


def as_html(labels: Sequence[Label], lines: Sequence[Line], remarks: Sequence[str]) -> str:
    """Return the table for a notebook. Its classes keep MathJax from typesetting a label's $."""
    from html import escape  # slow to load, and only notebooks ask

    def row(line: Line) -> str:
        style = "text-align:left" + ";padding-left:2em;font-weight:normal" * (line.name[0] == " ")
        cells = "".join(f"<td>{escape(line.cells.get(label, ''))}</td>" for label in labels)
        return f'<tr><th style="{style}">{escape(line.symbols.strip())}</th>{cells}</tr>'

    header = "".join(f"<th>{escape(text(label))}</th>" for label in ["", *labels])
    below = "".join(f"<p>{escape(remark)}</p>" for remark in remarks)
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><table><thead><tr>{header}</tr></thead>'
        f"<tbody>{''.join(map(row, lines))}</tbody></table>{below}</div>"
    )


def from_log(value: float) -> str:
    """Write exp(value) to six digits, even beyond the range of floats."""
    if abs(value) < LARGEST_LOG or math.isinf(value):
        return f"{math.exp(value):.6g}"
    if not abs(value) < _LOG_WITH_MANTISSA:
        return f"exp({value:.6g})"
    power, rest = divmod(float(value) / math.log(10), 1)
    mantissa, carry = f"{10**rest:.5e}".split("e")  # it may round up to 10
    return f"{float(mantissa):g}e{int(power) + int(carry):+d}"


def text(value: object) -> str:
    """Write a label, a name or a value on one line."""
    written = f"{value:.10g}" if isinstance(value, float) else str(value)
    return written if written.isprintable() else repr(written)


def printable(text: str) -> str:
    """Spell out the symbols if standard output lacks any of them, as a Windows pipe does."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    if text.encode(encoding, "replace").decode(encoding) == text:
        return text
    spelled = normalize("NFKC", text.translate(str.maketrans(_SPELLED)))
    return spelled.encode(encoding, "backslashreplace").decode(encoding)
