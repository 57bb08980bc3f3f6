"""A formula's record, derived from its signature. Its truth is the formula itself."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import get_type_hints

from ..errors import BayesRefError
from ..formulas.arguments import Symbol, symbols_of
from ..formulas.domains import COVARIANCE, LOSS, Axis
from ..numerics.arithmetic import INFINITY
from ..numerics.matrix import Matrix, Vector
from . import scales, variants
from .problem import Problem
from .reference import Steps
from .subject import LABEL, MANY, Argument, Limits, Subject
from .values import as_lists, numbers

_AXES = {
    Axis.FEATURES: "columns",
    Axis.SAMPLES: "rows",
    Axis.CLASSES: "classes",
    Axis.DECISIONS: "classes",
}
_UNDECLARED: dict[object, tuple[str, ...]] = {Vector: ("columns",), Matrix: ("rows", "columns")}


def is_subject(function: Callable[..., object]) -> bool:
    """Tell whether all of a formula's arguments are numbers or labels, which cases can hold."""
    return all(
        symbol.kind in (float, int, Vector, Matrix, Hashable) and set(symbol.axes) <= set(_AXES)
        for symbol in symbols_of(function)
    )


def derived(function: Callable[..., object], name: str) -> Subject:
    """Return the subject that a formula's signature describes."""
    if not is_subject(function):
        raise BayesRefError(
            f"{function.__name__} has an argument that is not declared as numbers or labels, "
            "such as a function or a region, so no case can hold it; compare "
            f"with it directly: `with precise(): true = {function.__name__}(...)`, and then "
            "`math.isclose(mine(...), true)`"
        )
    arguments = {symbol.name: _argument(symbol) for symbol in symbols_of(function)}
    result = get_type_hints(function).get("return")

    def truth(problem: Problem, steps: Steps) -> object:
        answer = as_lists(function(*problem.inputs.values()))
        if any(problem.dtype.huge <= abs(x) < INFINITY for x in numbers(answer)):
            raise BayesRefError(f"the result is too large for {problem.dtype.name}; rescale")
        return [answer] if result is int else answer

    return Subject(
        name,
        arguments,
        truth,
        scales.of_any_result,
        (variants.of_domains, () if result is int else variants.ANY_NUMBERS),
        returns="decision" if result is int else "numbers",
        takes_any_tie=False,
        limits=_limits(list(arguments.values()), gives_matrix="Matrix" in str(result)),
        version=3,
    )


def _argument(symbol: Symbol) -> Argument:
    declared = tuple(_AXES[axis] for axis in symbol.axes)
    axes = declared or ("rows",) * symbol.listed + _UNDECLARED.get(symbol.kind, ())
    domain = LABEL if symbol.kind is Hashable else symbol.domain
    return Argument(axes, domain, symbol.kind is int, symbol.size)


def _limits(arguments: list[Argument], gives_matrix: bool) -> Limits:
    """Each is a prime at which one call takes a tenth of a second at most."""
    domains = {argument.domain for argument in arguments}
    inverts = COVARIANCE in domains
    is_mixture = any(argument.axes == ("rows", "classes") for argument in arguments)
    return Limits(
        columns=67 if inverts else 131 if gives_matrix else MANY,
        classes=37 if is_mixture else 131 if LOSS in domains else MANY,
        covariance=inverts or gives_matrix,
    )
