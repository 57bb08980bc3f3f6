"""Write bayes_ref/formulas/__init__.pyi. From the project's root: python -m tests.formulas.stub"""

import inspect
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import get_type_hints

from bayes_ref.formulas.arguments import symbols_of
from bayes_ref.formulas.domains import Axis
from bayes_ref.formulas.notation import Interval, Matrix, Vector
from bayes_ref.formulas.sections import FORMULAS

PATH = Path(__file__).resolve().parents[2] / "bayes_ref" / "formulas" / "__init__.pyi"

HEAD = """\
# What callers may pass, which is wider than what the bodies declare.
# Generated from the formulas' signatures by: python -m tests.formulas.stub
# fmt: off
from collections.abc import Callable, Hashable, Iterable
from typing import Protocol, SupportsFloat, SupportsIndex

from ..numerics.matrix import Matrix as Matrix, Vector as Vector, outer as outer
from .integrals import integral as integral

class _Array(Protocol):
    def __array__(self) -> object: ...

_Numbers = Iterable[SupportsFloat] | _Array
_Rows = Iterable[SupportsFloat | Iterable[SupportsFloat]] | _Array

"""


def accepted(symbol, hint):
    one = {
        float: "SupportsFloat",
        int: "SupportsIndex",
        Vector: "_Numbers",
        Matrix: "_Rows",
        Hashable: "Hashable",
        object: "object",
        Callable: spelled(hint.__args__[0] if symbol.listed else hint),
    }.get(symbol.kind, "_Numbers" if hint == Interval else "_Rows")  # what is left is a region
    if symbol.listed:
        return f"Iterable[{one}]"
    return f"{one} | SupportsFloat" if set(symbol.axes) == {Axis.FEATURES} else one


def spelled(hint):
    text = hint.__name__ if hint in (float, int, Vector, Matrix) else str(hint)
    return text.replace("bayes_ref.numerics.matrix.", "").replace("collections.abc.", "")


def line(name, function):
    parameters, hints = inspect.signature(function).parameters, get_type_hints(function)
    arguments = [
        f"{symbol.name}: {accepted(symbol, hints[symbol.name])}"
        + " = ..." * (parameters[symbol.name].default is not inspect.Parameter.empty)
        for symbol in symbols_of(function)
    ]
    return f"def {name}({', '.join(arguments)}) -> {spelled(hints['return'])}: ...\n"


def fresh():
    return HEAD + "".join(line(name, function) for name, function in FORMULAS.items())


if __name__ == "__main__":
    PATH.write_bytes(fresh().encode())
