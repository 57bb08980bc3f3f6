"""Few rows of choices, one for each factor, in which every pair of choices meets."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple, TypeVar

from .draws import Draws

_T = TypeVar("_T")

_ROWS_TRIED = 3  # greedy rows, of which the one that covers most is taken
_BARRED = 100  # what a pair that cannot occur costs a row, which no new pairs make up for
_MOST_OF_A_KIND = 2  # hard choices, or large ones, in one row: enough for every pair of them


class Choice(NamedTuple):
    """One way to set a factor. A case with it belongs to its ``family``, if it has one."""

    factor: str
    name: str
    family: str = ""
    hard: bool = False
    large: bool = False


Row = Mapping[str, Choice]
Factors = Mapping[str, Sequence[Choice]]  # the first choice of each is its usual one
_Pair = frozenset[Choice]  # or one choice, which must occur even if there is no other factor
_Worth = dict[_Pair, int]  # what a row gains by having each pair


def usual_row(factors: Factors) -> dict[str, Choice]:
    return {factor: choices[0] for factor, choices in factors.items()}


def covering(
    d: Draws,
    factors: Factors,
    make: Callable[[Row], _T | None],
    *,
    clash: Callable[[Choice, Choice], bool],
    large: bool,
) -> Iterator[_T]:
    """Yield what ``make`` gives for each row, until the pairs of one kind have all met.

    The pairs are those that are hard if ``d`` is, and ``large`` or not. A pair is so if either of
    its choices is, so ordinary choices meet in ordinary cases. Some choices are known to ``clash``.
    For any others that cannot occur together, ``make`` returns None.
    """
    factors = {
        factor: [c for c in choices if c.hard <= d.hard and c.large <= large]
        for factor, choices in factors.items()
    }
    # Each choice comes alone first, so that one which can never occur is soon found out.
    every_pair = sorted(_pairs(c for choices in factors.values() for c in choices), key=len)
    barred = {pair for pair in every_pair if len(pair) == 2 and clash(*sorted(pair))}
    # Quadrature and searches are slow, above all on hard cases, so those choices come only once.
    is_costly = d.hard and bool(d.subject.accuracy)
    unmet = dict.fromkeys(
        pair
        for pair in every_pair
        if (any(c.hard for c in pair), any(c.large for c in pair)) == (d.hard, large)
        and pair not in barred
        and (len(pair) == 1 or not is_costly)
    )
    worth = {**dict.fromkeys(unmet, 1), **dict.fromkeys(barred, -_BARRED)}
    is_first = not (d.hard or large)
    while unmet:
        seed = next(iter(unmet))
        rows = (_greedy_row(d, factors, seed, worth) for _ in range(_ROWS_TRIED))
        row = max(rows, key=lambda own: sum(worth.get(pair, 0) for pair in _pairs(own.values())))
        if is_first:
            row, is_first = usual_row(factors), False
        made = make(row)
        if made is None:
            row, made = _salvaged(factors, seed, row, make, worth)
        if made is None:
            for pair in filter(seed.issubset, every_pair):
                worth[pair] = -_BARRED
                unmet.pop(pair, None)
            continue
        for pair in _pairs(row.values()):
            worth[pair] = 0
            unmet.pop(pair, None)
        yield made


def _pairs(choices: Iterable[Choice]) -> Iterator[_Pair]:
    for a, b in combinations_with_replacement(choices, 2):
        if a is b or a.factor != b.factor:
            yield frozenset((a, b))


def _greedy_row(d: Draws, factors: Factors, seed: _Pair, worth: _Worth) -> dict[str, Choice]:
    """Start from the seed, and give each other factor the choice that meets most new partners."""
    row = {choice.factor: choice for choice in sorted(seed)}

    def gain(choice: Choice) -> tuple[int, bool]:
        new = sum(worth.get(frozenset((choice, other)), 0) for other in row.values())
        return new, not (choice.hard or choice.large)

    def has_room(choice: Choice) -> bool:
        hard = sum(c.hard for c in (choice, *row.values()))
        large = sum(c.large for c in (choice, *row.values()))
        return max(hard, large) <= _MOST_OF_A_KIND

    for factor in d.shuffled([factor for factor in factors if factor not in row]):
        row[factor] = max(filter(has_room, d.shuffled(factors[factor])), key=gain)
    return {factor: row[factor] for factor in factors}


def _salvaged(
    factors: Factors, seed: _Pair, failed: Row, make: Callable[[Row], _T | None], worth: _Worth
) -> tuple[dict[str, Choice], _T | None]:
    """Return a failed row with its choices taken back, one by one, until it can be made.

    The last to go is shunned from then on by the partners that it has yet to meet. Each of those
    pairs still gets its own turn as a seed.
    """
    row, usual = dict(failed), usual_row(factors)
    fixed = {choice.factor for choice in seed}

    def unproven(choice: Choice) -> list[_Pair]:
        pairs = (frozenset((choice, other)) for other in row.values() if other is not choice)
        return [pair for pair in pairs if worth.get(pair)]

    others = [c for c in failed.values() if c.factor not in fixed and c != usual[c.factor]]
    for choice in sorted(others, key=lambda own: -len(unproven(own))):
        suspects = unproven(choice)
        row[choice.factor] = usual[choice.factor]
        if (made := make(row)) is not None:
            worth.update(dict.fromkeys(suspects, -1))
            return row, made
    return row, None
