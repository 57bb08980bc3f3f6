"""Model files: readable, strict JSON that later releases will still open."""

from .files import dumps, load, load_classifier, loads, save

__all__ = ["dumps", "load", "load_classifier", "loads", "save"]
