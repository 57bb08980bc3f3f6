"""From what a caller gives to what a formula's annotations declare."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from numbers import Integral
from types import SimpleNamespace
from typing import Annotated, NamedTuple, cast, get_args, get_origin, get_type_hints

from ..errors import BayesRefError, show
from ..numerics.containers import plain
from ..numerics.matrix import Matrix, Vector, as_number, in_order, number_type
from ..numerics.precision import Precise
from ..numerics.signatures import signature_of
from . import symbols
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

    def read(self, given: object, rounding: float) -> object:
        """Return the argument, converted and checked. Its floats are known to this ``rounding``."""
        if not self.listed:
            return self._read_one(given, rounding)
        return [self._read_one(part, rounding) for part in self._entries(given)]

    def _read_one(self, given: object, rounding: float) -> object:
        value: float | Vector | Matrix
        kind = self.kind
        if kind is Vector:
            value = self._vector(given)
        elif kind is Matrix:
            value = self._matrix(given)
        elif kind is float:
            own: type = type(given)
            value = cast(float, given) if own is Precise else as_number(given, number_type(own))
        elif kind is int:
            if not isinstance(given, Integral):
                raise BayesRefError(f"expected a whole number, but got {show(given)}; give an int")
            value = int(given)
        elif kind is Hashable:
            return _label(given)
        elif kind is Callable and not callable(given):
            raise BayesRefError(f"expected a function, not {show(given)}; write `lambda x: ...`")
        else:
            # A body or a condition may read it more than once.
            return list(given) if isinstance(given, Iterator) else given
        self.domain.check(value, rounding)
        return value

    def _vector(self, given: object) -> Vector:
        return given if type(given) is Vector else Vector(self._entries(given, self.axes[-1:]))

    def _matrix(self, given: object) -> Matrix:
        if type(given) is Matrix:
            return given
        return Matrix(map(self._vector, self._entries(given, self.axes[-2:-1])))

    def _entries(self, given: object, axis: tuple[Axis, ...] = ()) -> Iterable[float]:
        """Return the entries along an axis, yet unchecked. One feature needs no list."""
        entries = plain(given)
        # Counts in one flat list are more likely one document than many documents of one word.
        if axis == (Axis.FEATURES,) and not (
            isinstance(entries, Iterable) or self.domain is FREQUENCY
        ):
            entries = [entries]
        return in_order(cast("Iterable[float]", entries), "a sequence")


class Declaration:
    """A formula's ``symbols``. Those at the places in ``reals`` hold real numbers."""

    def __init__(self, function: Callable[..., object]) -> None:
        self.name, self.symbols = function.__name__, symbols_of(function)
        self.reals = [i for i, symbol in enumerate(self.symbols) if symbol.is_real]
        self.has_lists = any(self.symbols[i].listed for i in self.reals)
        self.takes_function = any(symbol.kind is Callable for symbol in self.symbols)
        self._last_shapes: list[tuple[int, ...]] = []  # which passed, as the next are likely to

    def read(self, arguments: Sequence[object], rounding: float) -> list[object]:
        """Return the arguments, converted and checked."""
        values: list[object] = []
        try:
            for symbol, given in zip(self.symbols, arguments):
                values.append(symbol.read(given, rounding))
            shapes = list(map(_shape, values))
            if shapes != self._last_shapes:
                self._check_sizes(shapes)
                self._last_shapes = shapes
        except BayesRefError as error:
            failed = [symbol.name for symbol in self.symbols[len(values) :]][:1]
            raise type(error)(f"{', '.join([self.name, *failed])}: {error}") from None
        return values

    def _check_sizes(self, shapes: Sequence[tuple[int, ...]]) -> None:
        """Refuse arguments that give one axis two sizes."""
        first: dict[Axis, tuple[str, int]] = {}
        for symbol, shape in zip(self.symbols, shapes):
            for axis, size in zip(symbol.axes, shape):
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


def symbols_of(function: Callable[..., object]) -> list[Symbol]:
    """Return what the annotations say of each argument. One that has none is left as it is."""
    parameters = signature_of(function).parameters.values()
    if any(p.kind > p.POSITIONAL_OR_KEYWORD for p in parameters):
        raise BayesRefError(
            f"{function.__name__} has a * in its signature; name each symbol plainly"
        )
    return [_symbol(p.name, hint_of(function, p.annotation)) for p in parameters]


def hint_of(function: Callable[..., object], annotation: object) -> object:
    """Return what one of the function's annotations stands for, or else ``object``.

    A name that only a type checker imports is one of the slides' symbols, or means nothing here.
    """
    if annotation is inspect.Parameter.empty:
        return object
    names = {**vars(symbols), **getattr(inspect.unwrap(function), "__globals__", {})}
    holder = SimpleNamespace(__annotations__={"hint": annotation})
    try:
        return get_type_hints(holder, names, {}, include_extras=True)["hint"]
    except NameError:
        return object


def _shape(value: object) -> tuple[int, ...]:
    if type(value) is Vector or type(value) is Matrix:
        return value.shape
    if type(value) is list:
        return (len(value), *_shape(value[0])) if value else (0,)
    return ()


def _label(given: object) -> object:
    """Return a label, which may stand alone in a row of a table."""
    label = plain(given)
    if isinstance(label, (list, tuple)) and len(label) == 1:
        return _label(label[0])
    if not isinstance(label, Hashable):
        raise BayesRefError(
            f"{show(label)} is not a label; give one number or text for each sample"
        )
    if label != label:
        raise BayesRefError("a label is NaN; leave out the samples that have no label")
    return label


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
