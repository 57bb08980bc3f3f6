"""What makes models and densities values: fixed once built, and tied to one precision."""

from __future__ import annotations

from dataclasses import Field
from functools import cached_property
from typing import ClassVar, NoReturn, TypeVar

from ..errors import PrecisionError
from ..numerics.precision import is_precise

KeyType = TypeVar("KeyType")
ValueType = TypeVar("ValueType")

_MOST_SHOWN = 10  # entries of a field, which keeps a repr to a line or two


class Frozen:
    """The base of frozen dataclasses that check and copy their arguments in ``__init__``."""

    __dataclass_fields__: ClassVar[dict[str, Field[object]]]
    built_precisely: bool

    def set_fields(self, **fields: object) -> None:
        """Fill in a new object, and tie it to the current precision."""
        vars(self).update(fields, built_precisely=is_precise())

    def __getstate__(self) -> dict[str, object]:
        """Return what a pickle or a copy keeps: the fields, and none of the caches."""
        return {
            name: value
            for name, value in vars(self).items()
            if not isinstance(getattr(type(self), name, None), cached_property)
        }

    def check_precision(self) -> None:
        """Refuse to compute in another precision than the one that built it."""
        if self.built_precisely is not is_precise():
            built, used = ("inside", "outside") if self.built_precisely else ("outside", "inside")
            raise PrecisionError(
                f"this {type(self).__name__} was built {built} `with precise():` and is used "
                f"{used} it, which would lose digits; build and evaluate it on the same side"
            )


class FrozenDict(dict[KeyType, ValueType]):
    """A dict that can be hashed and pickled, and cannot be changed."""

    def _refuse(self, *args: object, **keywords: object) -> NoReturn:
        raise TypeError("a model cannot be changed; use with_priors, with_loss or build another")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[type[object], tuple[dict[KeyType, ValueType]]]:
        return FrozenDict, (dict(self),)


def abridged(value: Frozen) -> str:
    """Return a dataclass's repr with long tuples, such as training rows, counted and not shown."""

    def show(field: object) -> str:
        if isinstance(field, (tuple, dict)) and len(field) > _MOST_SHOWN:
            return f"<{len(field)} entries>"
        return repr(field)

    names = value.__dataclass_fields__
    return f"{type(value).__name__}({', '.join(f'{n}={show(getattr(value, n))}' for n in names)})"
