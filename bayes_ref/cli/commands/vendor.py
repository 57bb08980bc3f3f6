"""``bayes-ref vendor``: copy some public names, with the modules that they import."""

from __future__ import annotations

import argparse
import ast
from collections.abc import Iterator
from importlib import resources
from pathlib import Path, PurePosixPath

from ... import __version__
from ...errors import BayesRefError
from ..copy_folder import write_copy
from ..terminal import listed, say

Files = dict[str, bytes]  # by their paths inside the package

_TOOLS = ("export", "lecture", "oracle", "plots")
# The names that stand for whole folders. An inner one comes first, as it is taken only by name.
_PARTS = {"fitted": "formulas/fitted", "formulas": "formulas", **{tool: tool for tool in _TOOLS}}

# It records no path, so a copy is the same wherever it is made.
_INIT = '''\
"""A copy of part of bayes_ref. To change or update it, run the command again."""

# {command} -o THIS_FOLDER
__version__ = "{version}"

{imports}
'''
# A caller needs more names than those given, such as the type that a fit returns.
_ON_FIRST_USE = """
# The copy's other public names are imported on first use.
TYPE_CHECKING = False
if TYPE_CHECKING:
    {imports}
else:
    _MODULES = {{
        {entries}
    }}

    def __getattr__(name):
        from importlib import import_module

        if name not in _MODULES:
            raise AttributeError(f"module {{__name__!r}} has no attribute {{name!r}}")
        return getattr(import_module(_MODULES[name], __name__), name)
"""


def add_parser(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = subparsers.add_parser(
        "vendor",
        help="copy the part of the library that you need",
        description="Copy these names into a package of your own, with the modules that they "
        "import, the errors and precise. An earlier copy is replaced whole, unless you have added "
        "a file to it or changed one. The command line itself needs the whole bayes_ref folder.",
        epilog="Example: bayes-ref vendor formulas fit_lda -o myapp/_vendor/bayes",
    )
    parser.add_argument(
        "names",
        metavar="NAME",
        nargs="*",
        help=f"a public name such as fit_lda, formulas, fitted (the whole classifiers among the "
        f"formulas), working, or a tool ({listed(_TOOLS)}); "
        "leave it out for the library without its tools",
    )
    parser.add_argument("-o", "--output", metavar="FOLDER", required=True, help="the new package")


def run(args: argparse.Namespace) -> None:
    files = _copy_of(args.names)
    markers = write_copy(Path(args.output), files)
    lines = sum(content.count(b"\n") for content in files.values())
    say(f"wrote {len(files)} files and {lines:,} lines to {args.output}")
    if markers:
        say(f"added {listed(markers)}, so that a build finds the copy")


def _copy_of(names: list[str]) -> Files:
    package = dict(_package_files())
    library = dict(_imports("api.py", package))
    homes = {**library, "working": "lecture/__init__.py"}
    homes.update({part: f"{folder}/__init__.py" for part, folder in _PARTS.items()})
    if unknown := [name for name in names if homes.get(name) not in package]:
        raise BayesRefError(
            f"cannot vendor {listed(unknown)}; give names that bayes_ref exports, such as fit_lda, "
            f"or formulas (for any formula), fitted, working, {listed(_TOOLS)}"
        )
    chosen = {*names, "precise", *(name for name in library if library[name] == "errors.py")}
    wanted: list[str] = []
    # The lecture's index shows the models' source, and its examples run them.
    if not names or "lecture" in names:
        chosen.update(library, ["fitted"])
        wanted += filter(_is_in_library, package)
    if "fitted" in chosen:
        chosen.add("formulas")
    wanted += (path for path in package if _part_of(path) in chosen)
    files = _with_imports([*wanted, *(homes[name] for name in chosen)], package)
    chosen.discard("fitted")  # which is imported from formulas
    others = [name for name, home in library.items() if home in files and name not in chosen]
    modules = ({name: _module(homes[name]) for name in group} for group in (chosen, others))
    files["__init__.py"] = _init_source(names, *modules).encode()
    # A folder's own __init__.py may import all its modules, so it comes only where it is used.
    folders = {folder for path in files for folder in PurePosixPath(path).parents}
    return {**{str(folder / "__init__.py"): b"" for folder in folders}, **files}


def _is_in_library(path: str) -> bool:
    """Tell whether a file is in one of the library's folders, even if no statement imports it."""
    folder, _, rest = path.partition("/")
    return bool(rest) and folder not in (*_TOOLS, "cli")


def _part_of(path: str) -> str | None:
    return next((part for part, folder in _PARTS.items() if path.startswith(f"{folder}/")), None)


def _with_imports(paths: list[str], package: Files) -> Files:
    """Return these files, and all that they import. The copy has a root of its own."""
    files, wanted = {"__init__.py": b""}, list(paths)
    while wanted:
        path = wanted.pop()
        if path in package and path not in files:
            files[path] = package[path]
            if path.endswith((".py", ".pyi")):
                wanted += [f"{path}i", *(home for _, home in _imports(path, package))]
    return files


def _package_files() -> Iterator[tuple[str, bytes]]:
    folders = [("", resources.files(__name__.rsplit(".", 3)[0]))]
    for prefix, folder in folders:
        for entry in folder.iterdir():
            if entry.is_dir():
                folders.append((f"{prefix}{entry.name}/", entry))
            elif entry.name.endswith((".py", ".pyi", ".csv", ".txt")):
                yield prefix + entry.name, entry.read_bytes()


def _imports(path: str, package: Files) -> Iterator[tuple[str, str]]:
    """Yield each name that a file imports from the package, even late, and the file that has it."""
    for node in _statements(ast.parse(package[path])):
        if isinstance(node, ast.ImportFrom) and node.level:
            base = PurePosixPath(path).parents[node.level - 1]
            base = base.joinpath(*(node.module or "").split("."))
            for alias in node.names:
                modules = (base / alias.name, base)
                homes = [home for m in modules for home in (f"{m}.py", str(m / "__init__.py"))]
                yield alias.name, next(filter(package.__contains__, homes), "")


def _statements(tree: ast.AST) -> list[ast.AST]:
    """Return the statements at every depth. ``ast.walk`` would spend its time in expressions."""
    nodes = [tree]
    for node in nodes:
        nodes += (child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr))
    return nodes


def _init_source(names: list[str], chosen: dict[str, str], others: dict[str, str]) -> str:
    """Return the copy's ``__init__.py``, given the module of each name that it offers."""

    def imports(modules: dict[str, str]) -> list[str]:
        return [
            f"from .{'' if module == name else module} import {name} as {name}"
            for name, module in sorted(modules.items())
        ]

    command = " ".join(["bayes-ref vendor", *names])
    source = _INIT.format(command=command, version=__version__, imports="\n".join(imports(chosen)))
    if others:
        entries = [f'"{name}": ".{module}",' for name, module in sorted(others.items())]
        source += _ON_FIRST_USE.format(
            imports="\n    ".join(imports(others)), entries="\n        ".join(entries)
        )
    return source


def _module(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
