"""A formula's working: it is called, and each part of its source notes its value."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from copy import copy
from types import FunctionType
from typing import TypeVar

from ..errors import BayesRefError, show
from ..numerics.matrix import Matrix
from .steps import Working
from .watching import watching

_T = TypeVar("_T")


def working(formula: Callable[..., _T], /, *arguments: object, **named: object) -> Working[_T]:
    """Call a formula, and return each line, call, product and term of it beside its value.

    The formula may be your own, from a file or a notebook.

    >>> from ..formulas import sample_variance
    >>> working(sample_variance, [1, 2, 6])
        sum(xs)                                 9
    mu_hat = sum(xs) / N                        3
        x_k - mu_hat                            -2, -1, 3
        (x_k - mu_hat) ** 2                     4, 1, 9
        sum((x_k - mu_hat) ** 2 for x_k in xs)  14
    return sum((x_k - mu_hat) ** 2 for x_k in xs) / N
                                                4.66667
    """
    unwrapped = inspect.unwrap(formula)
    body = getattr(unwrapped, "__func__", unwrapped)  # of a bound method
    if not isinstance(body, FunctionType) or body.__name__ == "<lambda>":
        raise BayesRefError(
            f"{show(formula)} has no source to show; give a formula such as formulas.bayes_rule, "
            "or a function that is written with def in a file or a notebook"
        )
    with watching(body) as watcher:
        result = formula(*map(_fresh, arguments), **{k: _fresh(v) for k, v in named.items()})
    return Working(tuple(watcher.steps.values()), result)


def _fresh(argument: object) -> object:
    """Return a matrix without what it remembers, so that its inverse is worked out again."""
    return copy(argument) if isinstance(argument, Matrix) else argument
