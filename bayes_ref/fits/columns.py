"""Which kind of feature each column of a mixed table is."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Optional, TypeVar, Union

from .. import inputs
from ..densities.categorical import category
from ..errors import BayesRefError, error_context
from ..inputs import checks

Setting = TypeVar("Setting")
ByColumn = Optional[
    Union[Mapping[str, Setting], Mapping[int, Setting], Iterable[Optional[Setting]]]
]

MIXED = (
    "the column mixes numbers and categories, as with {}; correct it, use None for a missing "
    "value, or set the column's kind to 'categorical'"
)
KINDS = {
    "gaussian": inputs.CellReader(inputs.number, may_be_missing=True),
    "categorical": inputs.CellReader(category, may_be_missing=True),
    "bernoulli": inputs.BIT,
}


def by_column(given: object, option: str, names: inputs.Names, width: int) -> list[object]:
    """Return an option's unchecked setting for each column, or None where it has none."""
    if not hasattr(given, "items"):
        listed = checks.sequence([None] * width if given is None else given, option)
        if len(listed) != width:
            raise BayesRefError(f"{option} has {len(listed)} entries; give {width}, or a mapping")
        return listed
    keys: list[object] = [*range(width), *(names or ())]
    place, settings = {key: j % width for j, key in enumerate(keys)}, {}
    for key, setting in checks.mapping(given, option).items():
        if (j := place.get(key, place.get(str(key)))) is None:
            raise BayesRefError(
                f"{option} names no column with {checks.show(key)}; use one of feature_names, "
                f"or a number from 0 to {width - 1}"
            )
        settings[j] = setting
    return list(map(settings.get, range(width)))


def column_kinds(
    coded: Collection[int],
    table: Sequence[Sequence[object]],
    kinds: str | ByColumn[str],
    categories: Sequence[object],
    names: inputs.Names,
) -> list[str]:
    """Return each column's kind: as given, as a frame has ``coded`` it, or as its values show."""
    width = len(table[0])
    given = [kinds] * width if isinstance(kinds, str) else by_column(kinds, "kinds", names, width)
    found = []
    for j, (kind, declared) in enumerate(zip(given, categories)):
        with error_context(column=j, names=names):
            if kind is None:
                told = declared is not None or j in coded
                kind = "categorical" if told else _kind_of_column([row[j] for row in table])
            found.append(checks.choice(kind, "a kind", KINDS))
    return found


def kind_of(cell: object) -> str:
    """Return the kind that a value shows, or "" for a missing one."""
    value = checks.plain(cell)
    if isinstance(value, (str, bool)):
        return "categorical"
    return "" if checks.is_missing(value) else "gaussian"


def _kind_of_column(column: Sequence[object]) -> str:
    kinds = list(map(kind_of, column))
    if "categorical" in kinds and "gaussian" in kinds:
        stray = kinds.index(min("categorical", "gaussian", key=kinds.count))
        raise BayesRefError(MIXED.format(checks.show(column[stray])), row=stray)
    return "categorical" if "categorical" in kinds else "gaussian"
