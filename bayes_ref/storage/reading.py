"""The envelope around a stored model, and all that serving a classifier needs.

Statistics can be fitted, so their reader needs every fit function. Nothing here imports it, and so
a program that only loads classifiers neither starts nor vendors them.
"""

from __future__ import annotations

from collections.abc import Callable
from os import PathLike, fspath
from pathlib import Path
from typing import TypeVar

from ..decision.classifier import BayesClassifier, with_notation
from ..densities.base import Density
from ..errors import BayesRefError, show
from .decoding import decoded
from .families import STATISTICS_TYPE, STATISTICS_VERSION, VERSION
from .notation import MARKS_VERSION, decoded_notation
from .text import checksum, parsed, screened
from .values import Entry

Statistics = TypeVar("Statistics")

FORMAT = "bayes-ref"
_ENVELOPE = ("format", "version", "checksum")  # the checksum covers every other key


def load_classifier(path: str | PathLike[str]) -> BayesClassifier:
    """Return the classifier in a file, and refuse a file that holds anything else."""
    file = Path(checked_path(path, "loads"))
    model = contents(file.read_bytes(), str(file), lambda statistics: None)
    if not isinstance(model, BayesClassifier):
        held = "a density" if isinstance(model, Density) else "statistics"
        raise BayesRefError(
            f"{fspath(path)} holds {held}, not a classifier; read it with load, "
            "or make a classifier with `bayes-ref fit`"
        )
    return model


def checked_path(path: object, other: str) -> str:
    """Return a path as text. The ``other`` function is the remedy for what is not one."""
    name = fspath(path) if isinstance(path, PathLike) else path
    if not isinstance(name, str) or not name or "\0" in name or f'"{FORMAT}"' in name:
        raise BayesRefError(f"expected a path, got {show(path)}; for text or a stream use {other}")
    return name


def contents(
    content: str | bytes, source: str, read_statistics: Callable[[Entry], Statistics]
) -> BayesClassifier | Density | Statistics:
    """Return what a file holds, once its envelope is checked. Messages name its ``source``."""
    remedy = "give a file in UTF-8, as save and `bayes-ref fit` write it"
    try:
        text = screened(content, FORMAT)
        remedy = "restore it from a copy, or save the model again"
        document = parsed(text)
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            remedy = "make one with save, or with `bayes-ref fit`"
            raise BayesRefError(f'it is not a model file, which has "format": "{FORMAT}"')
        root = Entry(document, "")
        version = root.field("version").number()
        if version > VERSION:
            remedy = f"upgrade bayes_ref, which here reads versions up to {VERSION}"
            raise BayesRefError(f"it is in a newer format, version {version:g}")
        if version not in range(1, VERSION + 1):
            root.field("version").expected(f"1 to {VERSION}")
        others = [*_ENVELOPE, "notation"] if version >= MARKS_VERSION else _ENVELOPE
        entry, searches = root.fields("model", "searches", besides=others)
        model: BayesClassifier | Density | Statistics
        if version >= STATISTICS_VERSION and entry.field("type").text() == STATISTICS_TYPE:
            model = read_statistics(entry)
        else:
            model = decoded(int(version), entry, searches)
        if root.has("notation") and isinstance(model, BayesClassifier):
            model = with_notation(model, decoded_notation(int(version), root.field("notation")))
        body = {key: value for key, value in document.items() if key not in _ENVELOPE}
        found = checksum(body)
        stored = document.get("checksum", found)
        if stored != found and stored != checksum(body, signed_zeros=True):
            remedy += '; after an edit of your own, delete "checksum"'
            raise BayesRefError("it is damaged or was edited, as its checksum does not match")
        return model
    except BayesRefError as error:
        raise BayesRefError(f"cannot load {source}: {error}; {remedy}") from None
