"""A quadratic equation in named features, written out as text and as LaTeX."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ..numerics.arithmetic import sqrt
from ..numerics.precision import as_decimal, precise

# Coefficients, none of them zero, by the columns that they multiply: () has the constant.
Polynomial = Mapping[tuple[int, ...], float]

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# Renderers disagree on escapes inside \text, so these characters stand outside it.
_SPECIAL = {c: "\\" + c for c in "#$%&_{}"} | {
    **{"\\": r"\backslash{}", "^": r"\hat{\ }", "~": r"{\sim}", "<": "{<}", ">": "{>}"}
}


class Notation(NamedTuple):
    """How one medium writes each part of an equation."""

    minus: str
    times: str
    squared: str
    power_of_ten: str
    fraction: str
    subscript: Callable[[int], str]
    words: Callable[[str], str]


def _latex_words(text: str) -> str:
    pieces = re.findall(r"[#$%&_{}\\^~<>]|[^#$%&_{}\\^~<>]+", text)
    return "".join(_SPECIAL.get(piece, rf"\text{{{piece}}}") for piece in pieces)


TEXT = Notation("−", "·", "²", "e%+03d", "(%s)/(%s)", lambda j: str(j).translate(_SUBSCRIPTS), str)
LATEX = Notation(
    "-", r" \cdot ", "^2", r" \times 10^{%d}", r"\frac{%s}{%s}", "_{{{}}}".format, _latex_words
)


class Equation(NamedTuple):
    """g(x) = 0 to some significant digits. Without ``names`` the columns are x₁, x₂ and so on."""

    g: Polynomial
    names: Sequence[str]
    dimension: int
    notation: Notation
    significant: int

    @precise()  # for its range: a coefficient may be beyond floats
    def solved(self) -> str:
        """Return it solved for the last column that is not squared, or for its only column."""
        g, used = self.g, sorted({j for term in self.g for j in term})
        in_products = {j for term in g if len(term) == 2 for j in term}
        if unsquared := [j for j in used if (j, j) not in g]:
            j = max(unsquared, key=lambda j: (j not in in_products, j))
            rest = {term: -c for term, c in g.items() if j not in term}
            slope = {tuple(i for i in term if i != j): c for term, c in g.items() if j in term}
            if j not in in_products:
                right = self._sum({term: c / slope[()] for term, c in rest.items()})
            elif rest:
                right = self.notation.fraction % (self._sum(rest), self._sum(slope))
            else:  # two planes, of which dividing would lose one
                return self.unsolved()
            return f"{self._name(j, alone=True)} = {right}"
        if len(used) == 1 and (roots := _roots(*(g.get((*used,) * n, 0) for n in (2, 1, 0)))):
            name = self._name(used[0], alone=True)
            return self.notation.words(" or ").join(f"{name} = {self._sum({(): x})}" for x in roots)
        return self.unsolved()

    def unsolved(self) -> str:
        """Return it as g(x) = 0."""
        return f"{self._sum(self.g)} = 0"

    def _sum(self, polynomial: Polynomial) -> str:
        text, minus = "", self.notation.minus
        for term in sorted(polynomial, key=lambda term: (len(term), term)):
            if c := polynomial[term]:
                sign = f" {minus if c < 0 else '+'} " if text else minus * (c < 0)
                text += sign + self._product(self._number(abs(c)), term)
        return text or "0"

    def _product(self, number: str, term: tuple[int, ...]) -> str:
        factors = list(map(self._name, term))
        if len(term) > len(set(term)):
            factors = [factors[0] + self.notation.squared]
        is_plain = not self.names and number.replace(".", "").isdigit()
        joint = "" if is_plain else self.notation.times
        return joint.join(factors if factors and number == "1" else [number, *factors])

    def _number(self, size: float) -> str:
        mantissa, _, power = f"{as_decimal(size):.{self.significant - 1}e}".partition("e")
        if -5 < int(power) < max(6, self.significant):  # where "%g" writes no power either
            return format(float(f"{mantissa}e{power}"), ".15g")
        return format(float(mantissa), ".15g") + self.notation.power_of_ten % int(power)

    def _name(self, j: int, *, alone: bool = False) -> str:
        if not self.names:
            return "x" + (self.notation.subscript(j + 1) if self.dimension > 1 else "")
        name = self.names[j]
        written = self.notation.words(name if name.isprintable() else repr(name))
        return written if name.isidentifier() or (alone and name[:1].isalpha()) else f"({written})"


def _roots(a: float, b: float, c: float) -> list[float]:
    """Return the real roots of ax² + bx + c, rising, by the form that does not cancel."""
    if (discriminant := b * b - 4 * a * c) < 0:
        return []
    q = -(b + (1 if b > 0 else -1) * sqrt(discriminant)) / 2
    return sorted([q / a, c / q]) if discriminant else [q / a]
