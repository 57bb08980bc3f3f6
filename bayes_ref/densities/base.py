"""What all densities share: input is checked here, so that their formulas need not check it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import fields
from functools import cached_property
from itertools import product
from random import Random
from typing import TYPE_CHECKING, Generic, NamedTuple, NoReturn, Protocol, TypeVar, cast

from .. import inputs
from ..errors import BayesRefError
from ..inputs import Cell, CellReader, Label, checks
from ..numerics.arithmetic import Floats, exp, real
from .ellipsoid import Ellipsoid
from .frozen import Frozen, FrozenDict

# One observation that has passed its density's column readers.
Row = Sequence[Cell]
Outcomes = Sequence[Sequence[Label]]

# What a family's rows hold. Any family passes for a plain ``Density``, which is safe because the
# library gives each only rows that its ``column_readers`` admit.
if TYPE_CHECKING:  # checkers honour the default on every Python, though only 3.13 can run it
    Value = TypeVar("Value", bound=Cell, covariant=True, default=Cell)  # type: ignore[call-arg, unused-ignore]
else:
    Value = TypeVar("Value", covariant=True)
SomeDensity = TypeVar("SomeDensity", bound="Density")

NUMBER = CellReader(inputs.number)
ANY_VALUE = CellReader(inputs.any_value)

MOST_OUTCOMES = 2**17  # that are summed one by one; a model with more is sampled

OVERFLOW = "x is so far from the model that floats overflow; rescale it, or use precise()"


class SupportsLogPdf(Protocol):
    """Any object with ``log_pdf``. It gets a bare value for one feature, and else a tuple."""

    def log_pdf(self, x: NoReturn, /) -> float: ...  # so that x may have any annotation


class DensitySteps(NamedTuple):
    """What a family adds to the explanation of a decision at x."""

    note: str = ""  # on what its likelihoods mean
    log_components: Floats = ()  # of the parts that add up to p(x), in a mixture
    voters: Sequence[tuple[float, int]] | None = None  # the distances and rows that k-NN counts


class Density(Frozen, Generic[Value]):
    """A density or a probability mass function over rows of ``dimension`` values.

    A family is a frozen dataclass that defines ``log_density``, and a ``Density[float]`` if its
    rows hold only numbers. Every other member has a default. The last section serves the rest of
    the library, and a family's author need not read it.
    """

    # What users call

    def log_pdf(self: Density, x: inputs.Point) -> float:
        """Return ln p(x), which is −∞ where p(x) = 0."""
        self.check_precision()
        value = self.log_density(self.read(x))
        if value != value:
            raise BayesRefError(OVERFLOW)
        return value

    def pdf(self, x: inputs.Point) -> float:
        """Return p(x)."""
        return exp(self.log_pdf(x))

    def sample(self, rng: Random) -> inputs.Point:
        """Draw one observation."""
        raise BayesRefError(f"a {type(self).__name__} cannot be sampled; use another density")

    def marginal(self: SomeDensity, columns: Iterable[int]) -> SomeDensity:
        """Return the density of these columns, in this order. They count from 0."""
        self.check_precision()
        chosen = checked_columns(columns, self.dimension)
        if chosen == list(range(self.dimension)):
            return self
        return (Density if overrides_density(type(self)) else type(self)).marginal_of(self, chosen)  # type: ignore[return-value]

    # What a family says of itself

    def log_density(self, x: Sequence[Value]) -> float:
        """Return ln p(x) for a checked row."""
        raise NotImplementedError

    def marginal_of(self, columns: Sequence[int]) -> Density:
        """Return ``marginal`` for checked columns."""
        raise BayesRefError(
            f"a {type(self).__name__} has no marginal; fit it again to those columns alone"
        )

    @property
    def dimension(self) -> int:
        """The number of features."""
        return 1

    @cached_property
    def column_readers(self) -> tuple[CellReader, ...]:
        """What each column of x may hold."""
        return (NUMBER,) * self.dimension

    @cached_property
    def gaussian(self) -> Ellipsoid | None:
        """Its mean and covariance, if it is Gaussian."""
        return None

    @property
    def outcomes(self) -> Outcomes | None:
        """The values that each column takes with more than the least float's mass, if discrete."""
        return None

    @property
    def is_normalised(self) -> bool:
        """Whether it sums or integrates to 1 over all x."""
        return True

    @property
    def parameter_count(self) -> int:
        """The number of free parameters, or 0 if there is no maximum-likelihood fit of them."""
        return 0

    def refit(
        self, rows: Sequence[Sequence[Value]], weights: Floats, ridge: Floats
    ) -> SupportsLogPdf:
        """Return this family's fit to checked rows. Gaussians add ridge² to their variances."""
        if not self.parameter_count:
            raise BayesRefError(f"EM cannot fit a {type(self).__name__}; use a parametric family")
        return own_fit(self, rows, weights)

    def working(self, x: Sequence[Value]) -> DensitySteps:
        """Return what ``explain`` should show beside the likelihood of a checked row."""
        return DensitySteps()

    # What the library asks of any density

    def read(self, x: object) -> Row:
        """Return x as a checked row."""
        row = self._takes_any_numbers and inputs.clean_floats(x, self.dimension)
        return row or read_row(x, self.column_readers)

    @cached_property
    def _takes_any_numbers(self) -> bool:
        return {column.read for column in self.column_readers} == {inputs.number}

    def in_current_precision(self: SomeDensity) -> SomeDensity:
        """Return a copy with the same parameters, which computes in the current precision."""
        copy = object.__new__(type(self))
        copy.set_fields(**{name: _converted(v) for name, v in self.__getstate__().items()})
        return copy

    @classmethod
    def with_parameters_of(cls: type[SomeDensity], fitted: Density) -> SomeDensity:
        """Return a fit as this class, so that a subclass's ``fit`` keeps its own ``log_pdf``."""
        if not overrides_density(cls):
            return cast(SomeDensity, fitted)
        given = {f.name: getattr(fitted, f.name) for f in fields(fitted) if f.init}
        try:
            return cls(**given)
        except TypeError:
            raise BayesRefError(
                f"{cls.__name__} takes other arguments than {type(fitted).__name__}; "
                "give it a fit of its own"
            ) from None


def bare(x: Row) -> Cell | tuple[Cell, ...]:
    """Return a row as users' functions get it: one feature is a bare value."""
    return x[0] if len(x) == 1 else tuple(x)


def read_row(x: object, columns: Sequence[CellReader]) -> Row:
    """Check x against the columns, or as any values if their number is not known."""
    cells = inputs.cells(x, len(columns) or None)
    return inputs.read_row(cells, columns or [ANY_VALUE] * len(cells))


def checked_columns(columns: object, dimension: int, names: inputs.Names = None) -> list[int]:
    """Return the numbers of some distinct columns, given by number from 0 or by name."""
    if not dimension:
        raise BayesRefError("the number of columns is not known; give the model feature_names")
    place, chosen = {name: j for j, name in enumerate(names or ())}, []
    for key in map(checks.plain, checks.sequence(columns, "columns")):
        if type(key) is int and 0 <= key < dimension:
            chosen.append(key)
        elif (name := key if isinstance(key, str) else checks.show(key)) in place:
            chosen.append(place[name])
        else:
            raise BayesRefError(
                f"there is no column {checks.show(key)}; give numbers from 0 to {dimension - 1}"
                + (f", or names among {checks.show(names)}" if names else "")
            )
    if not chosen or len(set(chosen)) < len(chosen):
        raise BayesRefError(f"give at least one column, and each once; got {checks.show(chosen)}")
    return chosen


def random_source(rng: Random) -> Random:
    """Return ``rng``, or a Random on its ``random()`` if it is another kind, such as NumPy's."""
    if isinstance(rng, Random):
        return rng
    if not callable(getattr(rng, "random", None)):
        raise BayesRefError(f"sample takes a random.Random(seed), got {checks.show(rng)}")
    adapted: Random = type("Adapted", (Random,), {"random": lambda _: float(rng.random())})(0)
    return adapted


def listed_outcomes(columns: Outcomes | None) -> list[Row]:
    """Return every row of these values, or none if they are too many."""
    sizes = [len(values[: MOST_OUTCOMES + 1]) for values in columns or ()]
    return list(product(*columns)) if columns and math.prod(sizes) <= MOST_OUTCOMES else []


def _converted(value: object) -> object:
    if isinstance(value, Density):
        return value.in_current_precision()
    if isinstance(value, FrozenDict):
        return FrozenDict(zip(value, map(_converted, value.values())))
    if type(value) is tuple:
        distinct = {id(entry): entry for entry in value}  # as a text model shares its parts
        converted = {key: _converted(entry) for key, entry in distinct.items()}
        return tuple(converted[id(entry)] for entry in value)
    return real(value) if isinstance(value, float) else value


def overrides_density(family: type[Density]) -> bool:
    """Tell whether a subclass replaces the formula, so that what its parent knows is void."""
    authors = {base for base in family.__mro__ if "log_density" in vars(base)}
    return family.log_pdf is not Density.log_pdf or len(authors - {Density}) > 1


def own_fit(density: object, rows: Sequence[Row], weights: Floats) -> SupportsLogPdf:
    """Return the result of a density's public ``fit`` on weighted rows."""
    name = f"for EM, {type(density).__name__}.fit"
    fit = checks.function(getattr(density, "fit", None), name, "data", weights="...")
    return cast(SupportsLogPdf, fit(list(map(bare, rows)), weights=weights))
