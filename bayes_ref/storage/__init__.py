"""Model files: readable, strict JSON that later releases will still open."""

from .files import dumps, load, loads, save
from .reading import load_classifier

__all__ = ["dumps", "load", "load_classifier", "loads", "save"]
