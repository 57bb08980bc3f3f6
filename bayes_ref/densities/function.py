"""A density made of a plain function, or of one of SciPy's distributions."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from random import Random
from typing import cast

from .. import inputs
from ..errors import BayesRefError
from ..inputs import Label, checks
from ..numerics.arithmetic import INFINITY, LOG_OF_LEAST_FLOAT, log, real
from ..numerics.containers import method
from ..numerics.precision import precise
from .base import (
    ANY_VALUE,
    MOST_OUTCOMES,
    NUMBER,
    Density,
    Outcomes,
    Row,
    bare,
    random_source,
)

UserFunction = Callable[..., object]

_MASS_TOLERANCE = 1e-3  # allows for a tail that was cut off, or a table rounded to four places


@dataclass(frozen=True)
class FunctionDensity(Density):
    """What ``as_density`` returns. The function's values are taken as given, in any precision."""

    function: UserFunction
    is_log: bool
    size: int
    values: Sequence[Label] = ()  # its outcomes, if it is discrete
    draw: UserFunction | None = None
    quantile: UserFunction | None = None

    def __post_init__(self) -> None:
        self.set_fields()

    def __repr__(self) -> str:
        return f"as_density({getattr(self.function, '__qualname__', self.function)})"

    def log_density(self, x: Row) -> float:
        point = bare([float(v) if isinstance(v, float) else v for v in x])
        if self.values and not self.quantile:  # a formula need not hold beside its outcomes
            if point not in self._as_listed:
                return log(0)
            point = self._as_listed[point]
        with precise(self.built_precisely):
            value = checks.plain(self._evaluate(point))
        if isinstance(value, float) and (value == INFINITY or (self.is_log and value == -INFINITY)):
            return real(value)
        name = f"the density's value at {checks.show(point)}"
        return (
            checks.number(value, name) if self.is_log else log(checks.number(value, name, least=0))
        )

    def sample(self, rng: Random) -> inputs.Point:
        rng = random_source(rng)
        if self.draw:
            return cast(inputs.Point, checks.plain(self.draw(rng)))
        if self.quantile:
            x = self.quantile_at(rng.random() or 0.5)
            return int(x) if isinstance(self.values, range) else x
        if self.values:
            return rng.choices(self.values, self.masses)[0]
        raise BayesRefError("a function cannot be sampled; give as_density sample=lambda rng: ...")

    def in_current_precision(self) -> FunctionDensity:
        return self

    @property
    def dimension(self) -> int:
        return self.size

    @cached_property
    def column_readers(self) -> tuple[inputs.CellReader, ...]:
        has_text = not self.quantile and any(isinstance(value, str) for value in self.values)
        return (ANY_VALUE if has_text else NUMBER,) * self.dimension

    @property
    def outcomes(self) -> Outcomes | None:
        return [self.values] if self.values else None

    @property
    def is_normalised(self) -> bool:
        is_listed = self.values and not self.quantile
        return not is_listed or abs(math.fsum(self.masses) - 1) < _MASS_TOLERANCE

    def quantile_at(self, level: float) -> float:
        """Return the x below which lies this share of the mass, if it has a ``quantile``."""
        return _number(self.quantile(level)) if self.quantile else math.nan

    @cached_property
    def _evaluate(self) -> UserFunction:
        """The function. SciPy is slow on one number, so it is spared repeats and zeros."""
        if not self.quantile:
            return self.function
        low, high = self.quantile_at(0), self.quantile_at(1)
        remembering = lru_cache(maxsize=2**15)(self.function)
        return lambda x: -INFINITY if x < low or x > high else remembering(x)

    @cached_property
    def _as_listed(self) -> dict[object, Label]:
        """Each outcome as it was given, so that a function of integers never gets 2.0."""
        return {value: value for value in self.values}

    @cached_property
    def masses(self) -> list[float]:
        """The probability of each of its ``values``."""
        return [math.exp(self.log_density([value])) for value in self.values]


def as_density(
    source: object,
    *,
    log: bool = False,
    dimension: int = 1,
    outcomes: Iterable[Label] | None = None,
    sample: Callable[[Random], object] | None = None,
) -> Density:
    """Make a density of a function p(x), or of a frozen SciPy distribution.

    The keywords are for a function: ``log`` says that it returns ln p(x), ``outcomes`` lists the
    values of a discrete x, and ``sample(rng)`` draws an x.

    >>> as_density(lambda x: 2 * x if 0 <= x <= 1 else 0).pdf(0.25)
    0.5
    """
    if log_p := method(source, "logpdf") or method(source, "logpmf"):
        if log or dimension != 1 or outcomes is not None or sample:
            raise BayesRefError("a SciPy distribution describes itself; leave the keywords out")
        try:
            return _from_scipy(source, log_p)
        except (TypeError, ValueError, OverflowError):
            raise BayesRefError(
                f"{checks.show(source)} gives no density; freeze it with valid parameters, "
                "one number each, as in scipy.stats.gamma(2)"
            ) from None
    function = checks.function(source, "a density", "x")
    size = checks.whole(dimension, "dimension", least=1)
    if not isinstance(log, bool):
        raise BayesRefError(f"log must be True or False, got {checks.show(log)}")
    values: Sequence[Label] = ()
    if outcomes is not None:
        values = (
            outcomes if isinstance(outcomes, range) and outcomes.step == 1 else _distinct(outcomes)
        )
        if not values or values[MOST_OUTCOMES:] or size > 1:
            raise BayesRefError(f"outcomes must list 1 to {MOST_OUTCOMES:,} values of one feature")
    draw = None if sample is None else checks.function(sample, "sample", "rng")
    return FunctionDensity(function, log, size, values, draw)


def _from_scipy(p: object, log_p: UserFunction) -> FunctionDensity:
    """Adapt a distribution, whose ``log_p`` is its logpdf if it has one, and else its logpmf."""
    if not (quantile := method(p, "ppf") or method(p, "icdf")):  # it has several features
        draw = partial(_seeded_draw, p)
        size = len(inputs.vector(checks.plain(draw(Random(0)))))
        return FunctionDensity(log_p, True, size, draw=draw)
    median = _number(quantile(0.5))
    if not math.isfinite(median):
        raise ValueError
    log_pmf = method(p, "logpmf")
    if not log_pmf or (method(p, "logpdf") and _number(log_pmf(median)) == -INFINITY):
        return FunctionDensity(log_p, True, 1, quantile=quantile)
    values: Sequence[Label]
    if (table := getattr(getattr(p, "dist", p), "xk", None)) is not None:  # rv_discrete(values=)
        xs = inputs.vector(table)
        shift = _number(quantile(1)) - xs[-1]
        values = tuple(float(x + shift) for x in xs)
    else:
        below, above = (_reach(log_pmf, median, side) for side in (-1, 1))
        integers = range(int(median) - below, int(median) + above + 1)
        shifted = (median + k for k in range(-below, above + 1))
        values = integers if median.is_integer() else tuple(shifted)
    return FunctionDensity(log_pmf, True, 1, values, quantile=quantile)


def _reach(log_pmf: UserFunction, start: float, side: int) -> int:
    """Return how many steps from the start the mass vanishes, or more than can be listed."""
    steps = 1
    while steps <= MOST_OUTCOMES and _number(log_pmf(start + side * steps)) > LOG_OF_LEAST_FLOAT:
        steps *= 2
    return steps - 1


def _seeded_draw(p: object, rng: Random) -> object:
    if not (rvs := method(p, "rvs")):
        raise TypeError
    x = checks.plain(rvs(random_state=int(rng.random() * 2**32)))
    return x[0] if isinstance(x, list) and isinstance(x[0], list) and len(x) == 1 else x


def _distinct(outcomes: object) -> tuple[Label, ...]:
    given = map(checks.plain, checks.collection(outcomes, "outcomes"))
    values = (v if isinstance(v, (str, int)) else checks.number(v, "an outcome") for v in given)
    return tuple(checks.in_order(values))


def _number(value: object) -> float:
    return float(cast(float, checks.plain(value)))
