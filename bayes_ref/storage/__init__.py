"""Model files: readable, strict JSON that later releases will still open."""

from .files import dumps, load, loads, save

__all__ = ["dumps", "load", "loads", "save"]
