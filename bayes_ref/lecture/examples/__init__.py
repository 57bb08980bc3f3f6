"""The worked examples: each is a script that prints its steps, and needs no other file here."""

from __future__ import annotations

import ast
import importlib
import pkgutil

from ...errors import BayesRefError
from ..source import PACKAGE

NAMES = (
    "disease-test",
    "two-thresholds",
    "variance-bias",
    "prior-from-interval",
    "three-coins",
    "parameter-counts",
    "linear-naive-bayes",
    "duda-hart",
)

_HOW_TO_COPY = "# In a copy of your own, write the package's name for the three dots.\n"


def run(name: str) -> None:
    """Print an example's steps."""
    importlib.import_module(f"{__name__}.{_module(name)}").main()


def script(name: str) -> str:
    """Return an example as a file that runs from anywhere."""
    source = (pkgutil.get_data(__name__, f"{_module(name)}.py") or b"").decode()
    source = source.replace("\r\n", "\n").replace(_HOW_TO_COPY, "")
    return source.replace("from ... import", f"from {PACKAGE} import")


def summary(name: str) -> str:
    """Return the first line of an example's docstring."""
    return (ast.get_docstring(ast.parse(script(name))) or "").partition("\n")[0]


def _module(name: str) -> str:
    if name not in NAMES:
        raise BayesRefError(f"there is no example {name!r}; choose from {', '.join(NAMES)}")
    return name.replace("-", "_")
