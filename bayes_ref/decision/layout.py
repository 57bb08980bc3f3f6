"""A table with a column for each label and remarks below it, as text and as HTML."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from ..inputs.checks import Label


class Line:
    """One row. Its ``name`` has no symbols, which some pipes cannot take; HTML shows them."""

    def __init__(self, name: str, cells: Mapping[Label, str], symbols: str = "") -> None:
        self.name, self.cells, self.symbols = name, cells, symbols or name


def as_text(labels: Sequence[Label], lines: Sequence[Line], remarks: Sequence[str]) -> str:
    """Return the table in aligned columns."""
    table = [["", *map(text, labels)]]
    table += [[line.name, *(line.cells.get(label, "") for label in labels)] for line in lines]
    first, *widths = [max(map(len, column)) for column in zip(*table)]
    rows = ([name.ljust(first), *map(str.rjust, cells, widths)] for name, *cells in table)
    return "\n".join([*("  ".join(row).rstrip() for row in rows), *remarks])


def as_html(labels: Sequence[Label], lines: Sequence[Line], remarks: Sequence[str]) -> str:
    """Return the table for a notebook. Its classes keep MathJax from typesetting a label's $."""
    from html import escape  # slow to load, and only notebooks ask

    def row(line: Line) -> str:
        style = "text-align:left" + ";padding-left:2em;font-weight:normal" * (line.name[0] == " ")
        cells = "".join(f"<td>{line.cells.get(label, '')}</td>" for label in labels)
        return f'<tr><th style="{style}">{escape(line.symbols.strip())}</th>{cells}</tr>'

    header = "".join(f"<th>{escape(text(label))}</th>" for label in ["", *labels])
    below = "".join(f"<p>{escape(remark)}</p>" for remark in remarks)
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><table><thead><tr>{header}</tr></thead>'
        f"<tbody>{''.join(map(row, lines))}</tbody></table>{below}</div>"
    )


def from_log(value: float) -> str:
    """Write exp(value) to six digits, even beyond the range of floats."""
    if abs(value) < 700 or math.isinf(value):
        return f"{math.exp(value):.6g}"
    if not abs(value) < 1e8:  # the logarithm no longer has the digits for a mantissa
        return f"exp({value:.6g})"
    power, rest = divmod(float(value) / math.log(10), 1)
    mantissa, carry = f"{10**rest:.5e}".split("e")  # it may round up to 10
    return f"{float(mantissa):g}e{int(power) + int(carry):+d}"


def text(value: object) -> str:
    """Write a label, a name or a value on one line."""
    written = f"{value:.10g}" if isinstance(value, float) else str(value)
    return written if written.isprintable() else repr(written)
