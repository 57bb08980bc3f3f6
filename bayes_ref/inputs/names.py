"""The names of columns, and how a model's names are found among them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Optional, TypeVar, cast

from ..errors import BayesRefError
from . import checks
from .checks import show

Names = Optional[tuple[str, ...]]
Value = TypeVar("Value")


def checked_names(names: Iterable[object] | None, dimension: int | None) -> Names:
    """Return one distinct name per column, as text."""
    if names is None:
        return None
    given = _as_text(checks.sequence(names, "feature_names"))
    if dimension is not None and len(given) != dimension:
        raise BayesRefError(f"got {len(given)} feature_names for {dimension} columns; name each")
    if len(set(given)) < len(given):
        raise BayesRefError(
            f"two columns are named {Counter(given).most_common(1)[0][0]!r}; rename one"
        )
    return given


def names_of(keys: Sequence[object] | None) -> Names:
    """Return columns' keys as text, unless they only count the columns from 0."""
    return None if keys is None or _count_from_zero(keys) else _as_text(keys)


def by_text(row: Mapping[object, Value]) -> Mapping[str, Value]:
    """Return a mapping with its keys as text, which is what names are."""
    if set(map(type, row)) <= {str}:
        return cast("Mapping[str, Value]", row)
    return dict(zip(checked_names(list(row), None) or (), row.values()))


def are_positions(keys: Sequence[object], names: Sequence[str]) -> bool:
    """Tell whether a frame's or a series' keys only number its columns.

    pandas numbers unnamed columns from 0, and dropping some leaves other rising integers.
    Those are names all the same if the model's own names are integers. A model that was
    fitted on such a frame has no real names, so any others go by position too.
    """
    if _left_from_numbering(names) and set(names).isdisjoint(_as_text(keys)):
        return True
    if _count_from_zero(keys):
        return not set(names) <= set(_as_text(keys))
    if not all(type(key) is int for key in keys) or any(n.lstrip("-").isdigit() for n in names):
        return False
    return list(keys) == sorted(cast("Sequence[int]", keys))


def positions(keys: Sequence[object], names: Sequence[str]) -> list[int]:
    """Return where each of the names stands among the keys."""
    present = _as_text(keys)
    places = {name: j for j, name in enumerate(present)}
    if len(places) < len(present):
        places = {name: places[name] for name, times in Counter(present).items() if times == 1}
    try:
        return [places[name] for name in names]
    except KeyError as missing:
        raise BayesRefError(
            f"the model needs exactly one column named {missing}, and got {show(list(present))}; "
            "rename the columns, or pass plain rows in the order of feature_names"
        ) from None


def _left_from_numbering(names: Sequence[str]) -> bool:
    """Tell whether these count the columns from 0, but for a few that were dropped."""
    numbers = map(str, range(2 * len(names) + 1))
    return all(name in numbers for name in names)  # which uses them up, so they must rise


def _count_from_zero(keys: Sequence[object]) -> bool:
    return all(type(key) is int and key == j for j, key in enumerate(keys))


def _as_text(keys: Sequence[object]) -> tuple[str, ...]:
    try:
        return tuple(map(str, keys))
    except ValueError:  # an integer with more digits than Python will print
        raise BayesRefError(f"cannot name columns by {show(keys)}; use text") from None
