"""The catalogue's TeX as plain text, so that each formula is written only once."""

from __future__ import annotations

import re
import unicodedata
from collections import deque

_LETTERS = "alpha beta gamma delta epsilon eta theta lambda mu pi rho sigma Gamma Sigma Phi"
_SYMBOLS = {
    **dict(zip(_LETTERS.split(), "αβγδεηθλμπρσΓΣΦ")),
    **dict(zip(["lt", "gt", "le", "ge", "ne", "approx", "sim", "propto", "in"], "<>≤≥≠≈~∝∈")),
    **dict(zip(["to", "leftarrow", "Rightarrow", "Leftrightarrow", "cdot", "pm"], "→←⇒⇔·±")),
    **dict(zip(["sum", "prod", "int", "partial", "infty", "ell", "top", "star"], "∑∏∫∂∞ℓT⋆")),
    **dict(zip(["mid", "lvert", "rvert", "lVert", "rVert", "lfloor", "rfloor"], "|||‖‖⌊⌋")),
    **{name: name for name in ("ln", "exp", "det", "arg", "min", "max")},
    **{",": "", ";": "", "quad": "\t", "left": "", "right": ""},
}
_ACCENTS = {"hat": "\u0302", "bar": "\u0304", "text": "", "mathrm": "", "mathbf": ""}
_SMALL = {
    "_": dict(zip("0123456789eijkmnp", "₀₁₂₃₄₅₆₇₈₉ₑᵢⱼₖₘₙₚ")),
    "^": dict(zip("0123456789−T⋆", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵀ⋆")),
}


def plain(prose: str) -> str:
    r"""Return prose with the TeX between its dollar signs spelled out.

    >>> plain(r"The variance is $\sigma_i^2$.")
    'The variance is σᵢ².'
    """
    return re.sub(r"\$(.+?)\$", lambda found: plain_math(found[1]), prose)


def plain_math(tex: str) -> str:
    r"""Return a formula as one line of text. A command that it does not know is a KeyError.

    >>> plain_math(r"\frac{1}{N} \sum_k \frac{x_k - \mu}{2\sigma^2}")
    '(1/N) ∑ₖ (xₖ − μ)/(2σ²)'
    """
    tex = re.sub(r"(\\(?:mid|l[vV]ert|lfloor|partial)) ", r"\1{}", tex)
    tex = re.sub(r" (\\(?:mid|r[vV]ert|rfloor)|\\right\b)", r"\1", tex)
    tex = re.sub(r"(?<=[ ({\[^_$])-|^-", "−", tex)
    text = _group(deque(re.findall(r"\\[A-Za-z]+|\\?.", tex)))
    return re.sub(" *\t *", "   ", re.sub(" +", " ", text))


def _group(tokens: deque[str]) -> str:
    text = ""
    while tokens and tokens[0] != "}":
        text += _item(tokens)
    if tokens:
        tokens.popleft()
    return text


def _item(tokens: deque[str]) -> str:
    token = tokens.popleft()
    if token == "{":
        return _group(tokens)
    if token in _SMALL:
        script = _item(tokens)
        if set(script) <= set(_SMALL[token]):
            return "".join(_SMALL[token][c] for c in script)
        return token + _factor(script)
    if token[0] != "\\":
        return token
    command = token[1:]
    if command in ("frac", "tfrac"):
        return _fraction(_item(tokens), _item(tokens), "".join(tokens).removeprefix(" "))
    if command == "binom":
        return f"binom({_item(tokens)}, {_item(tokens)})"
    if command == "sqrt":
        return "√" + _factor(_item(tokens))
    if command == "mathcal":
        return unicodedata.lookup(f"MATHEMATICAL SCRIPT CAPITAL {_item(tokens)}")
    if command in _ACCENTS:
        return _item(tokens) + _ACCENTS[command]
    return _SYMBOLS[command]


def _fraction(top: str, bottom: str, rest: str) -> str:
    if (top, bottom) == ("1", "2"):
        return "½"
    one_term = not re.search(r" [+−] |[∑∫]", _outside_brackets(top))
    quotient = f"{top if one_term else f'({top})'}/{_factor(bottom)}"
    factor_follows = re.match(r"[A-Za-z(]|\\(sum|ln|exp|frac|sigma|delta)", rest)
    return f"({quotient})" if factor_follows else quotient


def _factor(text: str) -> str:
    """Bracket anything but a number, or one symbol with its marks and its argument."""
    outside = [c for c in _outside_brackets(text) if unicodedata.category(c) not in _MARKS]
    single = re.fullmatch(r"[\d.]+|[√∂]?\w?(\(\))?|∞|NN|‖[^‖]+‖", "".join(outside))
    return text if single else f"({text})"


_MARKS = ("Mn", "Lm", "No")  # accents, and small letters and digits


def _outside_brackets(text: str) -> str:
    """Return the text with what its outermost round brackets hold left out."""
    kept, depth = "", 0
    for c in text:
        depth -= c == ")"
        kept += "" if depth else c
        depth += c == "("
    return kept
