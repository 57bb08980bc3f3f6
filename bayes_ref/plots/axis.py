"""One axis: where a value lies along it, and ticks that read well in any units."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Context, Decimal, localcontext
from itertools import count

from ..inputs import Cell, Label
from . import svg

Ticks = list[tuple[float, str]]

_SHARED_DIGITS = 30_000  # spans from zero, beyond which labels share their first five digits
_PLAIN_POWERS = range(-3, 6)  # 0.001 and 500000 are no harder to read without an exponent
_LABEL_DIGITS = 60  # to compute with: far more than a label shows
# The least pixels from one tick to the next: a line of text for categories, and more for numbers.
_CATEGORY_GAP, _UPRIGHT_GAP, _LEVEL_GAP = 15, 30, 40
_LABEL_GAP = 12  # pixels that stay blank between two labels side by side


@dataclass(frozen=True)
class Axis:
    """A range of numbers, or else a slot for each of the ``categories``.

    ``integers`` says that only integers occur, and ``logarithmic`` that the numbers are log₁₀.
    There are no ticks below ``least``.
    """

    name: str
    low: float = 0
    high: float = 1
    categories: tuple[Label, ...] = ()
    integers: bool = False
    logarithmic: bool = False
    least: float = -math.inf

    def place(self, value: Label) -> float:
        """Return how far along a value lies: 0 at the low end, and 1 at the high."""
        if self.categories:
            return (self.categories.index(value) + 0.5) / len(self.categories)
        return (float(value) - self.low) / (self.high - self.low)

    def holds(self, value: Cell) -> bool:
        if value is None or self.categories:
            return value in self.categories
        return 0 <= self.place(value) <= 1

    def value(self, place: float) -> Label:
        if self.categories:
            return self.categories[min(int(place * len(self.categories)), len(self.categories) - 1)]
        x = self.low + (self.high - self.low) * place
        return round(x) if self.integers else x

    def ticks(self, length: float, *, upright: bool = False) -> tuple[Ticks, str]:
        """Return ticks that fit in so many pixels, and the title, which shows any offset.

        >>> ticks, title = Axis("x", 1e9 - 1, 1e9 + 3).ticks(120)
        >>> ticks, title
        ([(0.25, '0'), (0.75, '2')], 'x − 1e9')
        """
        if self.categories:
            stride = math.ceil(len(self.categories) * _CATEGORY_GAP / length)
            return [(self.place(c), str(c)) for c in self.categories[::stride]], self.name
        # The caller's context must not round our labels.
        with localcontext(Context(prec=_LABEL_DIGITS)):
            low, high = Decimal(repr(float(self.low))), Decimal(repr(float(self.high)))
            if self.logarithmic:
                return self._powers(low, high, length), self.name
            offset = _offset(low, high)
            values = _round_values(low - offset, high - offset, length, upright)
            places = [float((value + offset - low) / (high - low)) for value in values]
            shift = f" {'−' if offset > 0 else '+'} {_spelled([abs(offset)])[0]}" if offset else ""
            ticks = zip(places, _spelled(values))
            # The allowance keeps a tick at ``least`` itself, whichever way its place was rounded.
            return [t for t in ticks if t[0] > self.place(self.least) - 1e-9], self.name + shift

    def spell(self, xs: Sequence[float]) -> list[str]:
        """Return rising numbers, with the digits that place them and tell them apart."""
        gaps = [b - a for a, b in zip(xs, xs[1:]) if b > a]
        with localcontext(Context(prec=_LABEL_DIGITS)):
            # A thousandth of the axis is less than a pixel.
            digit = Decimal(min([(self.high - self.low) / 1000, *gaps])).adjusted()
            return [_spelled([Decimal(x).quantize(Decimal(1).scaleb(digit))])[0] for x in xs]

    def _powers(self, low: Decimal, high: Decimal, length: float) -> Ticks:
        if high - low > 3:  # over three decades, the powers of ten are ticks enough
            powers = [int(e) for e in _round_values(low, high, length, upright=True) if not e % 1]
            return [(self.place(e), f"1e{e}".replace("-", "−") if e else "1") for e in powers]
        multiples = (1, 2, 5) if high - low > 1 else (1, 2, 3, 5, 7)
        decades = range(math.floor(low), math.ceil(high) + 1)
        values = [Decimal(m).scaleb(e) for e in decades for m in multiples]
        inside = [value for value in values if low <= value.log10() <= high]
        return [(self.place(float(v.log10())), _spelled([v])[0]) for v in inside]


def _offset(low: Decimal, high: Decimal) -> Decimal:
    """Return a round number to take from labels that would share their first five digits.

    It is the roundest within 20 spans of the middle, so that the labels are short.
    """
    span = high - low
    if abs(low) < _SHARED_DIGITS * span:
        return Decimal(0)
    middle = (low + high) / 2
    units = (Decimal(1).scaleb(digit) for digit in count(middle.adjusted(), -1))
    return next(near for unit in units if abs((near := middle.quantize(unit)) - middle) < 20 * span)


def _round_values(low: Decimal, high: Decimal, length: float, upright: bool) -> list[Decimal]:
    """Return the multiples of the least step, of 1, 2 or 5 × 10ⁿ, that leaves room for labels."""
    values: list[Decimal] = []
    for n in count(3 * ((high - low).adjusted() - 2)):
        step = Decimal((1, 2, 5)[n % 3]).scaleb(n // 3)
        gap = length * float(step / (high - low))
        if gap >= (_UPRIGHT_GAP if upright else _LEVEL_GAP):
            finer = values
            values = [k * step for k in range(math.ceil(low / step), math.floor(high / step) + 1)]
            if upright or all(svg.width(words) + _LABEL_GAP <= gap for words in _spelled(values)):
                break
    return values if len(values) > 1 or not finer else [finer[0], finer[-1]]  # one gives no scale


def _spelled(values: list[Decimal]) -> list[str]:
    """Write all the values plainly, or all with one exponent if they are very large or small."""
    power = max((value.adjusted() for value in values if value), default=0)
    texts = []
    for value in values:
        plain, scaled = f"{value.normalize():f}", f"{value.scaleb(-power).normalize():f}e{power}"
        long = power not in _PLAIN_POWERS and (power < 0 or len(scaled) < len(plain) or values[1:])
        texts.append((scaled if long else plain).replace("-", "−") if value else "0")
    return texts
