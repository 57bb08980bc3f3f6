"""The names of columns, and how a model's names are found among them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Optional, cast

from ..errors import BayesRefError, warn
from . import checks
from .checks import Value, show

Names = Optional[tuple[str, ...]]


class WeakNames(tuple[str, ...]):
    """Names, such as a named tuple's fields, whose columns may also be taken by position."""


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
    return WeakNames(given) if isinstance(names, WeakNames) else given


def names_of(keys: Sequence[object] | None) -> Names:
    """Return columns' keys as text, unless they count from 0 or are weak and repeat."""
    if keys is None or _count_from_zero(keys):
        return None
    names = _as_text(keys)
    if not _are_weak(keys):
        return names
    return WeakNames(names) if len(set(names)) == len(names) else None


def sorted_names(names: Iterable[str]) -> list[str]:
    """Return names in order: as numbers if all are, so that 2 comes before 10."""
    as_text = sorted(names)
    with suppress(ValueError):
        return sorted(as_text, key=float)
    return as_text


def by_text(row: Mapping[object, Value]) -> Mapping[str, Value]:
    """Return a mapping with its keys as text, which is what names are."""
    if set(map(type, row)) <= {str}:
        return cast("Mapping[str, Value]", row)
    return dict(zip(checked_names(list(row), None) or (), row.values()))


def positions(keys: Sequence[object], names: Sequence[str], *, ordered: bool = True) -> list[int]:
    """Return where each of a model's columns stands among the keys of a table or a row.

    This is the one rule of "Names of columns" in the conventions. Keys that are not ``ordered``,
    as a mapping's are not, have no positions to go by.
    """
    present = _as_text(keys)
    place = {name: j for j, name in enumerate(present)}
    if len(place) < len(present):
        place = {name: place[name] for name, times in Counter(present).items() if times == 1}
    found = [j for j in map(place.get, names) if j is not None]
    as_they_stand, same_width = list(range(len(keys))), len(keys) == len(names)
    if len(found) == len(names):
        if ordered and same_width and found != as_they_stand and _count_from_zero(keys):
            _warn_of_two_readings("name", present, names)
        return found
    weak = _are_weak(keys) or _are_weak(names) or all(map(str.isdigit, names))
    if not (ordered and weak) or (found and not same_width):
        lacking = next(name for name in names if name not in place)
        raise BayesRefError(
            f"the model needs exactly one column named {lacking!r}, and got {show(list(present))}; "
            "rename the columns, or pass plain rows in the order of feature_names"
        )
    if found and not _count_from_zero(keys):
        _warn_of_two_readings("position", present, names)
    return as_they_stand


def _warn_of_two_readings(chosen: str, present: Sequence[str], names: Sequence[str]) -> None:
    warn(
        f"the columns {show(list(present))} were matched by {chosen} to the model's "
        f"{show(list(names))}; pass plain rows to go by position, or give the columns the model's "
        "names, as text, to go by name"
    )


def _are_weak(keys: Sequence[object]) -> bool:
    return isinstance(keys, WeakNames) or not any(isinstance(key, str) for key in keys)


def _count_from_zero(keys: Sequence[object]) -> bool:
    return all(type(key) is int and key == j for j, key in enumerate(keys))


def _as_text(keys: Sequence[object]) -> tuple[str, ...]:
    try:
        return tuple(map(str, keys))
    except ValueError:  # an integer with more digits than Python will print
        raise BayesRefError(f"cannot name columns by {show(keys)}; use text") from None
