"""Saving and loading: the envelope around a model, and the file around the envelope."""

from __future__ import annotations

from os import PathLike, fspath
from pathlib import Path

from ..decision.classifier import BayesClassifier, with_notation
from ..densities.base import Density, SupportsLogPdf
from ..errors import BayesRefError, show
from ..fits.statistics import SufficientStatistics
from .atomic import replacing
from .decoding import decoded
from .encoding import encoded
from .families import VERSION
from .notation import MARKS_VERSION, decoded_notation, encoded_notation
from .text import TooDeepError, checksum, laid_out, parsed, screened
from .values import Entry

FORMAT = "bayes-ref"
_ENVELOPE = ("format", "version", "checksum")  # the checksum covers every other key


def dumps(model: BayesClassifier | SupportsLogPdf | SufficientStatistics) -> str:
    """Return a model or statistics as JSON, or refuse what cannot be stored whole.

    A file holds no code, so that means your own density, kernel or metric, a subclass of a built-in
    one, and labels or categories of a subclass such as an enum, whose type would be lost. Nor can
    it hold a model built inside ``precise()``, or mixtures nested beyond 100 levels of JSON.

    >>> from ..densities.normal import Normal
    >>> print(dumps(Normal(0, 0.5)))
    {
      "format": "bayes-ref",
      "version": 1,
      "checksum": "...",
      "model": {"type": "normal", "mean": 0.0, "variance": 0.5},
      "searches": []
    }
    """
    try:
        version, body = encoded(model)
        if isinstance(model, BayesClassifier) and model.notation:
            needed, body["notation"] = encoded_notation(model.notation)
            version = max(version, needed)
        crc = checksum(parsed(laid_out(body)))
    except (RecursionError, TooDeepError):
        raise BayesRefError("cannot save a model nested so deeply; flatten its mixtures") from None
    return laid_out({"format": FORMAT, "version": version, "checksum": crc, **body}) + "\n"


def loads(text: str | bytes) -> BayesClassifier | Density | SufficientStatistics:
    """Return the model in a model file's text. Nothing in the text is ever run.

    BayesRefError is raised for text that is damaged, nested too deeply or of a newer version, and
    for NaN, Infinity, and a key that is missing, unknown or repeated. Bytes must be UTF-8. Over a
    million characters, text that does not look like a model file is refused without being parsed.
    Inside ``precise()``, the result is a precise model with the file's parameters.

    >>> from ..densities.normal import Normal
    >>> loads(dumps(Normal(0, 0.5)))
    Normal(mean=0.0, variance=0.5)
    """
    if not isinstance(text, (str, bytes, bytearray)):
        raise BayesRefError(
            f"loads takes a model file's text, got {show(text)}; for a path use load"
        )
    return _read(text, "the text")


def save(
    model: BayesClassifier | SupportsLogPdf | SufficientStatistics, path: str | PathLike[str]
) -> None:
    """Write ``dumps(model)`` as UTF-8. Whatever goes wrong, an older file stays as it was."""
    text = dumps(model)
    with replacing(_checked_path(path, "dumps")) as stream:
        stream.write(text)


def load(path: str | PathLike[str]) -> BayesClassifier | Density | SufficientStatistics:
    """Return the model in a file, as ``loads`` does. A file that won't open raises OSError."""
    file = Path(_checked_path(path, "loads"))
    return _read(file.read_bytes(), str(file))


def load_classifier(path: str | PathLike[str]) -> BayesClassifier:
    """Return the classifier in a file, and refuse a file that holds anything else."""
    model = load(path)
    if not isinstance(model, BayesClassifier):
        held = "a density" if isinstance(model, Density) else "statistics"
        raise BayesRefError(
            f"{fspath(path)} holds {held}, not a classifier; read it with load, "
            "or make a classifier with `bayes-ref fit`"
        )
    return model


def _checked_path(path: object, other: str) -> str:
    name = fspath(path) if isinstance(path, PathLike) else path
    if not isinstance(name, str) or not name or "\0" in name or f'"{FORMAT}"' in name:
        raise BayesRefError(f"expected a path, got {show(path)}; for text or a stream use {other}")
    return name


def _read(content: str | bytes, source: str) -> BayesClassifier | Density | SufficientStatistics:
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
        model = decoded(int(version), *root.fields("model", "searches", besides=others))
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
