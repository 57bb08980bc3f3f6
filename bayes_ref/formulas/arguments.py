"""From what a caller gives to what a formula's annotations declare."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from inspect import signature
from numbers import Integral
from typing import Annotated, NamedTuple, cast, get_args, get_origin, get_type_hints

from ..errors import BayesRefError, show
from ..numerics.containers import plain
from ..numerics.matrix import Matrix, Vector, as_number, as_tuple, number_type
from .domains import FREQUENCY, REAL, Axis, Domain


class Symbol(NamedTuple):
    """One argument, as its annotation declares it.

    Its ``kind`` is float, int, Vector, Matrix, Hashable for a label, Callable, or any other type.
    If it is ``listed``, it is a list of those. A ``size`` other than 0 is that of each axis.
    """

    name: str
    kind: object
    listed: bool
    domain: Domain
    axes: tuple[Axis, ...]
    size: int

    @property
    def is_real(self) -> bool:
        """Tell whether it holds floats, Fractions or ``precise()`` numbers."""
        return self.kind in (float, Vector, Matrix)

    def read(self, given: object) -> object:
        """Return the argument, converted and checked."""
        if not self.listed:
            return self._read_one(given)
        return [self._read_one(part) for part in self._entries(given)]

    def sizes(self, value: object) -> Iterator[tuple[Axis, int]]:
        """Yield each axis of the converted argument, with its size."""
        for axis in self.axes:
            if isinstance(value, (Vector, Matrix, list)):
                yield axis, len(value)
                value = value[0] if value else None

    def _read_one(self, given: object) -> object:
        value: float | Vector | Matrix
        if self.kind is Vector:
            value = self._vector(given)
        elif self.kind is Matrix:
            value = self._matrix(given)
        elif self.kind is float:
            own: type = type(given)
            value = as_number(given, number_type(own))
        elif self.kind is int:
            if not isinstance(given, Integral):
                raise BayesRefError(f"expected a whole number, but got {show(given)}; give an int")
            value = int(given)
        elif self.kind is Callable and not callable(given):
            raise BayesRefError(f"expected a function, not {show(given)}; write `lambda x: ...`")
        elif self.kind is Hashable and given != given:
            raise BayesRefError("a label is NaN; leave out the samples that have no label")
        else:
            return given
        self.domain.check(value)
        return value

    def _vector(self, given: object) -> Vector:
        return given if type(given) is Vector else Vector(self._entries(given, self.axes[-1:]))

    def _matrix(self, given: object) -> Matrix:
        if type(given) is Matrix:
            return given
        return Matrix(map(self._vector, self._entries(given, self.axes[-2:-1])))

    def _entries(self, given: object, axis: tuple[Axis, ...] = ()) -> tuple[float, ...]:
        """Return the entries along an axis, yet unchecked. One feature needs no list."""
        entries = plain(given)
        # Counts in one flat list are more likely one document than many documents of one word.
        if axis == (Axis.FEATURES,) and not (
            isinstance(entries, Iterable) or self.domain is FREQUENCY
        ):
            entries = [entries]
        return as_tuple(cast("Iterable[float]", entries), "a sequence")


def symbols_of(function: Callable[..., object]) -> list[Symbol]:
    """Return what the annotations say of each argument. One that has none is left as it is."""
    parameters = signature(function).parameters
    if any(p.kind > p.POSITIONAL_OR_KEYWORD for p in parameters.values()):
        raise BayesRefError(
            f"{function.__name__} has a * in its signature; name each symbol plainly"
        )
    try:
        hints = get_type_hints(function, include_extras=True)
    except NameError as error:
        raise BayesRefError(
            f"an annotation of {function.__name__} cannot be read, as {error}; "
            "import that name at the top of its module"
        ) from None
    return [_symbol(name, hints.get(name, object)) for name in parameters]


def check_sizes(symbols: Sequence[Symbol], values: Sequence[object]) -> None:
    """Refuse arguments that give one axis two sizes."""
    first: dict[Axis, tuple[str, int]] = {}
    for symbol, value in zip(symbols, values):
        for axis, size in symbol.sizes(value):
            if symbol.size and size != symbol.size:
                raise BayesRefError(
                    f"{symbol.name} has {size} {axis.value}, but this formula is for "
                    f"{symbol.size} {axis.value}; give that many"
                )
            other, known = first.setdefault(axis, (symbol.name, size))
            if size != known and axis is not Axis.MEMBERS:
                raise BayesRefError(
                    f"{other} and {symbol.name} do not match, as they have {known} and {size} "
                    f"{axis.value}; give them the same number"
                )


def _symbol(name: str, hint: object) -> Symbol:
    kind, *notes = get_args(hint) if get_origin(hint) is Annotated else [hint]
    listed = get_origin(kind) is list and bool(get_args(kind))
    if listed:
        entry = _symbol(name, get_args(kind)[0])  # as in list[Variance]
        kind, notes = entry.kind, [*notes, entry.domain]
    return Symbol(
        name,
        get_origin(kind) or kind,
        listed,
        next((note for note in notes if isinstance(note, Domain)), REAL),
        tuple(note for note in notes if isinstance(note, Axis)),
        next((note for note in notes if isinstance(note, int)), 0),
    )
