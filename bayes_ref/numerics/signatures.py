"""The parameters of a caller's function, whatever its annotations name."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable


def signature_of(function: Callable[..., object]) -> inspect.Signature:
    """Return the signature, even if an annotation names what only a type checker imports.

    From Python 3.14, ``inspect.signature`` evaluates annotations, and raises NameError for those.
    """
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        return inspect.signature(function, annotation_format=Format.FORWARDREF)
    return inspect.signature(function)
