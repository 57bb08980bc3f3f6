"""A fitted model as a stand-alone module, for places where the library cannot go."""

from .module import module_source

__all__ = ["module_source"]
