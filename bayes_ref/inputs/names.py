"""The names of columns, and how a model's names are found among them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Optional, cast

from ..errors import BayesRefError
from . import checks
from .checks import Value, show

Names = Optional[tuple[str, ...]]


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
    """Return columns' keys as text, unless they only count from 0."""
    return None if keys is None or _count_from_zero(keys) else _as_text(keys)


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

    This is the rule of "Names of columns" in the conventions. Keys that are not ``ordered``,
    as a mapping's are not, have no positions to go by.
    """
    present = _as_text(keys)
    if ordered and len(keys) == len(names) and _count_from_zero(keys):
        if present != tuple(names) and set(present) == set(names):
            raise BayesRefError(
                f"the columns count from 0, and the model's are named {show(list(names))}, so "
                "names and positions disagree; reorder the columns, or pass plain rows"
            )
        return list(range(len(keys)))
    place = {name: j for j, name in enumerate(present)}
    if len(place) < len(present):
        place = {name: place[name] for name, times in Counter(present).items() if times == 1}
    try:
        return [place[name] for name in names]
    except KeyError as lacking:
        raise BayesRefError(
            f"the model needs exactly one column named {lacking}, and got {show(list(present))}; "
            "rename the columns, or pass plain rows in the order of feature_names"
        ) from None


def _count_from_zero(keys: Sequence[object]) -> bool:
    return all(type(key) is int and key == j for j, key in enumerate(keys))


def _as_text(keys: Sequence[object]) -> tuple[str, ...]:
    try:
        return tuple(map(str, keys))
    except ValueError:  # an integer with more digits than Python will print
        raise BayesRefError(f"cannot name columns by {show(keys)}; use text") from None
