"""A formula's record, derived from its signature. Its truth is the formula itself."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Annotated, get_args, get_origin

from ...errors import BayesRefError
from ...formulas import symbols
from ...formulas.arguments import Symbol, hint_of, symbols_of
from ...formulas.domains import COVARIANCE, LOSS, SQUARE, Axis, Domain
from ...numerics.matrix import Matrix, Vector
from ...numerics.signatures import signature_of
from . import curves, scales
from .record import LABEL, MANY, Argument, Limits, Subject

_AXES = {
    Axis.FEATURES: "columns",
    Axis.SAMPLES: "rows",
    Axis.CLASSES: "classes",
    Axis.DECISIONS: "decisions",
    Axis.MEMBERS: "members",
}
_UNDECLARED: dict[object, tuple[str, ...]] = {Vector: ("columns",), Matrix: ("rows", "columns")}
_BY_CLASS = ("rows", "classes"), ("classes", "members")
_NUMBERS = (float, int, Vector, Matrix, symbols.Observation)
_SHAPES: dict[object, Domain] = {
    symbols.Function: curves.CURVE,
    symbols.Model: curves.FAMILY,
    symbols.Window: curves.WINDOW,
    symbols.Interval: curves.INTERVAL,
    symbols.Region: curves.REGION,
}
# SciPy's quad asks for 1.5e-8, which a kink can make it miss, and its bounded search for 1e-5.
_QUADRATURE, _SEARCH = 1e-5, 1e-3


def derived(function: Callable[..., object], name: str) -> Subject:
    """Return the subject that a formula's signature describes."""
    arguments = {symbol.name: _argument(function, symbol) for symbol in symbols_of(function)}
    domains = {argument.domain for argument in arguments.values()}
    accuracy = _SEARCH if curves.INTERVAL in domains else _QUADRATURE * (curves.REGION in domains)
    result = hint_of(function, signature_of(function).return_annotation)
    return Subject(
        name,
        function,
        arguments,
        scales.of_estimates if accuracy else scales.of_any_result,
        returns="decision" if result is int else "numbers",
        takes_any_tie=False,
        accuracy=accuracy,
        limits=_limits(list(arguments.values()), "Matrix" in str(result), bool(accuracy)),
        version=3 if domains.isdisjoint(curves.SHAPES) else 4,
    )


def _argument(function: Callable[..., object], symbol: Symbol) -> Argument:
    parameter = signature_of(function).parameters[symbol.name]
    declared = tuple(_AXES[axis] for axis in symbol.axes)
    axes = declared or ("rows",) * symbol.listed + _UNDECLARED.get(symbol.kind, ())
    if symbol.kind is Hashable:
        return Argument(axes, LABEL)
    if parameter.annotation is not parameter.empty and symbol.kind in _NUMBERS:
        return Argument(axes, symbol.domain, symbol.kind is int, symbol.size)
    hint = hint_of(function, parameter.annotation)
    while get_origin(hint) in (Annotated, list):
        hint = get_args(hint)[0]
    if hint not in _SHAPES:
        raise BayesRefError(
            f"no case can hold {symbol.name}, an argument of {function.__name__}; annotate it "
            "with one of the symbols of bayes_ref.formulas.notation"
        )
    return Argument(axes, _SHAPES[hint], size=symbol.size)


def _limits(arguments: list[Argument], gives_matrix: bool, is_approximate: bool) -> Limits:
    """Each is a prime at which one call takes a few tenths of a second at most."""
    if is_approximate:
        return Limits(columns=13, classes=13, rows=11)
    domains = {argument.domain for argument in arguments}
    inverts = not domains.isdisjoint((COVARIANCE, SQUARE))
    has_samples_by_class = any(own.axes[:2] in _BY_CLASS for own in arguments)
    if curves.WINDOW in domains:  # a curve is called for each cell
        columns = 19
    elif inverts:
        columns = 67
    else:
        columns = 131 if gives_matrix else MANY
    return Limits(
        columns=columns,
        classes=37 if has_samples_by_class else 131 if LOSS in domains else MANY,
        covariance=inverts or gives_matrix,
    )
