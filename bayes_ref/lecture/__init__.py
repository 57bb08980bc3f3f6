"""The lectures: formula index, errata, worked examples, figures and Iris."""

from .steps import Working
from .work import working

__all__ = ["Working", "working"]
