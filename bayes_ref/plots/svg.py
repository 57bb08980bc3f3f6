"""SVG as text: elements, paths, and words that are measured, shortened and escaped."""

from __future__ import annotations

import html
import unicodedata
from collections.abc import Iterable, Sequence

Place = tuple[float, float]

FONT = "Helvetica,Arial,'Liberation Sans',sans-serif"
SIZE = 12

# Widths in ems, a little above Helvetica's, since the reader's font is not known.
_WIDTHS = {
    **dict.fromkeys("ijl.,:;'|! ", 0.3),
    **dict.fromkeys("frtI()[]/\\-", 0.38),
    **dict.fromkeys("abcdeghknopqsuvxyz0123456789_+−=<>", 0.59),
    **dict.fromkeys("ABCDEFGHJKLNOPQRSTUVXYZw&", 0.79),
}


def number(x: float) -> str:
    """Return a coordinate to a tenth of a pixel.

    >>> number(12.04), number(-0.01), number(0.26)
    ('12', '0', '0.3')
    """
    return f"{round(x * 10) / 10:.1f}".removesuffix(".0")


def rounded(x: float, count: int = 3) -> str:
    """Return a number to so many significant digits.

    >>> rounded(0.23975), rounded(-7.62e-8)
    ('0.24', '−7.62e−8')
    """
    return f"{float(x):.{count}g}".replace("e-0", "e-").replace("-", "−")


def element(tag: str, content: str = "", /, **attributes: str | float | None) -> str:
    """Return one element around markup. In attributes' names, _ stands for -.

    >>> element("path", d="M0 0", stroke_width=1.5, fill=None)
    '<path d="M0 0" stroke-width="1.5"/>'
    """
    values = {k: v if isinstance(v, str) else number(v) for k, v in attributes.items() if v}
    start = tag + "".join(f' {k.replace("_", "-")}="{v}"' for k, v in values.items())
    return f"<{start}>{content}</{tag}>" if content else f"<{start}/>"


def path(lines: Iterable[Sequence[Place]], *, closed: bool = False) -> str:
    """Return the data of one path through several lines.

    >>> path([[(0, 0), (1, 2.5), (3, 0)]], closed=True)
    'M0 0 1 2.5 3 0z'
    """
    texts = (" ".join(f"{number(x)} {number(y)}" for x, y in line) for line in lines)
    return "".join(f"M{text}{'z' * closed}" for text in texts if text)


def text(words: str, x: float, y: float, *, room: float = 1e9, **attributes: str | float) -> str:
    """Return one line of text. If it has to be shortened to fit, a tooltip keeps the whole."""
    full = printable(words)
    shown = shortened(full, room)
    tip = element("title", html.escape(full, quote=False)) if shown != full else ""
    return element("text", html.escape(shown, quote=False) + tip, x=x, y=y, **attributes)


def printable(words: str) -> str:
    r"""Spell out the characters that XML forbids, or that would break or reorder a line.

    >>> print(printable("a\x00\n<b>"))
    a\x00\n<b>
    """
    return "".join(ascii(c)[1:-1] if _is_control(c) else c for c in words)


def width(words: str) -> float:
    """Return a generous estimate of a line's length in pixels."""
    return SIZE * sum(round(100 * _width(c)) for c in printable(words)) / 100


def shortened(words: str, room: float) -> str:
    """Cut out the middle, since long names tend to differ at their ends.

    >>> shortened("a very long name, number 7", 100)
    'a very…mber 7'
    """
    if width(words) <= room:
        return words
    for keep in range(min(len(words) // 2, int(room) // 4), 0, -1):
        if width(cut := f"{words[:keep]}…{words[-keep:]}") <= room:
            return cut
    return "…"


def wrapped(words: str, room: float, most: int = 4) -> list[str]:
    """Break at spaces into ``most`` lines or fewer. The last takes all that is left."""
    lines: list[str] = []
    for word in words.split():
        if lines and (len(lines) == most or width(f"{lines[-1]} {word}") <= room):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def _is_control(c: str) -> bool:
    return (
        unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp")
        or unicodedata.bidirectional(c) in ("LRO", "RLO", "LRE", "RLE", "LRI", "RLI", "FSI")
        or c in "\ufffe\uffff"
    )


def _width(c: str) -> float:
    if unicodedata.combining(c):
        return 0
    if c in _WIDTHS:
        return _WIDTHS[c]
    if unicodedata.east_asian_width(c) in "WF":
        return 1.25
    return 0.7 if c.islower() and c not in "mæœжмфшщыю" else 1.02
