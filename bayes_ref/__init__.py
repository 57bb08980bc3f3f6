"""Bayes classifiers in pure Python, written to be read beside the lectures.

``api.py`` lists the public names. Each is imported on first use, so a program pays only for the
models that it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"

if TYPE_CHECKING:
    from . import formulas as formulas
    from .api import *  # noqa: F403
else:

    def _modules_by_name() -> dict[str, str]:
        """Read the imports of api.py without running them. Its bytecode is there in a zip too."""
        from importlib.util import find_spec

        spec = find_spec(".api", __name__)
        code = spec.loader.get_code(spec.name)
        imported = [names for names in code.co_consts if isinstance(names, tuple)]
        others = {"__doc__"}.union(*imported)
        modules = [name for name in code.co_names if name not in others]
        return {name: module for module, names in zip(modules, imported) for name in names}

    _MODULE_OF = _modules_by_name()
    __all__ = sorted(_MODULE_OF)

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF and name != "formulas":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = import_module(f".{_MODULE_OF.get(name, name)}", __name__)
        globals()[name] = getattr(module, name) if name in _MODULE_OF else module
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
