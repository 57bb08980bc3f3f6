"""Saving and loading whatever a file can hold: a classifier, a density or statistics."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from ..decision.classifier import BayesClassifier
from ..densities.base import Density, SupportsLogPdf
from ..errors import BayesRefError, show
from .atomic import replacing
from .encoding import encoded
from .notation import encoded_notation
from .reading import FORMAT, checked_path, contents
from .text import TooDeepError, checksum, laid_out, parsed
from .values import Entry

if TYPE_CHECKING:
    from ..fits.statistics import SufficientStatistics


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
    return contents(text, "the text", _statistics)


def save(
    model: BayesClassifier | SupportsLogPdf | SufficientStatistics, path: str | PathLike[str]
) -> None:
    """Write ``dumps(model)`` as UTF-8. Whatever goes wrong, an older file stays as it was."""
    text = dumps(model)
    with replacing(checked_path(path, "dumps")) as stream:
        stream.write(text)


def load(path: str | PathLike[str]) -> BayesClassifier | Density | SufficientStatistics:
    """Return the model in a file, as ``loads`` does. A file that won't open raises OSError."""
    file = Path(checked_path(path, "loads"))
    return contents(file.read_bytes(), str(file), _statistics)


def _statistics(entry: Entry) -> SufficientStatistics:
    from .statistics import decoded_statistics  # which imports every fit function

    return decoded_statistics(entry)
