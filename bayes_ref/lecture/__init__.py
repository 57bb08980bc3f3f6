"""The lectures: formula index, errata, worked examples, figures and Iris."""

from .steps import Working, working

__all__ = ["Working", "working"]
