"""The lectures' formulas, corrected, as plain functions in the slides' own symbols.

There is one module for each section, and ``notation`` has all that they are written with.
Arguments may be plain lists, and decisions are class indices from 0. A formula of numbers runs
in 64 digits, and rounds its result once. They are the truth that the models are tested against.

>>> from fractions import Fraction as F
>>> from . import bayes_rule
>>> print(bayes_rule([F(98, 100), F(3, 100)], [F(8, 1000), F(992, 1000)]))
[49/235  186/235]
"""

from importlib.util import find_spec

_TOOLS = ("Matrix", "Vector", "outer", "integral")


def _load() -> dict[str, object]:
    """Import every section. It waits for first use, since a model needs only one or two."""
    from . import notation
    from .sections import FORMULAS

    public = {**{name: getattr(notation, name) for name in _TOOLS}, **FORMULAS}
    globals().update(public, __all__=list(public))
    return globals()


def __getattr__(name: str) -> object:
    # `from .formulas import mixtures` asks here first, and must not load the other sections.
    if (name.isidentifier() and find_spec(f".{name}", __name__)) or name not in _load():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return globals()[name]


def __dir__() -> list[str]:
    return sorted(_load())
