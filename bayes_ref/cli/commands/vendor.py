"""``bayes-ref vendor``: copy some public names, with the modules that they import."""

from __future__ import annotations

import argparse
import ast
import hashlib
import shlex
from collections.abc import Iterator
from importlib import resources
from pathlib import Path, PurePosixPath

from ... import __version__
from ...errors import BayesRefError
from ..terminal import escaped, listed, say

Files = dict[str, bytes]  # by their paths inside the package

_TOOLS = ("export", "lecture", "oracle", "plots")
_CHECKSUMS = "bayes-ref.sha256"


def add_parser(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = subparsers.add_parser(
        "vendor",
        help="copy the part of the library that you need",
        description="Copy these names into a package of your own, with the modules that they "
        "import, the errors and precise. An earlier copy is replaced, unless you have added a "
        "file to it or changed one. The command line itself needs the whole bayes_ref folder.",
        epilog="Example: bayes-ref vendor formulas fit_lda -o myapp/_vendor/bayes",
    )
    parser.add_argument(
        "names",
        metavar="NAME",
        nargs="*",
        help=f"a public name such as fit_lda, formulas, working, or a tool ({listed(_TOOLS)}); "
        "leave it out for the library without its tools",
    )
    parser.add_argument("-o", "--output", metavar="FOLDER", required=True, help="the new package")


def run(args: argparse.Namespace) -> None:
    command = shlex.join(["bayes-ref", "vendor", *args.names, "-o", args.output])
    files = _copy_of(args.names, command)
    _replace(Path(args.output), files)
    lines = sum(content.count(b"\n") for content in files.values())
    say(f"wrote {len(files)} files and {lines:,} lines to {args.output}")


def _copy_of(names: list[str], command: str) -> Files:
    package = dict(_package_files())
    homes = dict(_imports("api.py", package), formulas="formulas/__init__.py")
    always = [name for name in homes if homes[name] == "errors.py"] + ["precise"]
    # The lecture's index shows the models' source, and its examples run them.
    if not names or "lecture" in names:
        names = [*names, *homes]
    homes.update({tool: f"{tool}/__init__.py" for tool in _TOOLS}, working="lecture/__init__.py")
    if unknown := [name for name in names if homes.get(name) not in package]:
        raise BayesRefError(
            f"cannot vendor {listed(unknown)}; give names that bayes_ref exports, such as fit_lda, "
            f"or formulas (for any formula), working, {listed(_TOOLS)}"
        )
    chosen = {name: homes[name] for name in [*always, *names]}
    files = {"__init__.py": _init_source(chosen, command).encode()}
    wanted = [*chosen.values(), *(path for path in package if path.split("/")[0] in chosen)]
    while wanted:
        path = wanted.pop()
        if path in package and path not in files:
            files[path] = package[path]
            if path.endswith((".py", ".pyi")):
                wanted += [f"{path}i", *(home for _, home in _imports(path, package))]
    # A folder's own __init__.py may import all its modules, so it comes only where it is used.
    folders = {folder for path in files for folder in PurePosixPath(path).parents}
    return {**{str(folder / "__init__.py"): b"" for folder in folders}, **files}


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
    for node in ast.walk(ast.parse(package[path])):
        if isinstance(node, ast.ImportFrom) and node.level:
            base = PurePosixPath(path).parents[node.level - 1]
            base = base.joinpath(*(node.module or "").split("."))
            for alias in node.names:
                modules = (base / alias.name, base)
                homes = [home for m in modules for home in (f"{m}.py", str(m / "__init__.py"))]
                yield alias.name, next(filter(package.__contains__, homes), "")


def _init_source(homes: dict[str, str], command: str) -> str:
    lines = [
        '"""A copy of part of bayes_ref. To change or update it, run the command again."""\n',
        f"# {escaped(command)}",
        f'__version__ = "{__version__}"\n',
    ]
    for name, path in sorted(homes.items()):
        module = path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        lines.append(f"from .{'' if module == name else module} import {name} as {name}")
    return "\n".join(lines) + "\n"


def _replace(folder: Path, files: Files) -> None:
    """Write the files, where the folder holds nothing but what this command once wrote."""
    if folder.exists() and not folder.is_dir():
        raise BayesRefError(f"the output {str(folder)!r} is a file; name a folder")
    record = folder / _CHECKSUMS
    written = record.read_bytes().splitlines() if record.is_file() else []
    old = sorted(set(folder.rglob("*")) - {record}, reverse=True)  # a folder follows its files

    def is_ours(path: Path) -> bool:
        if path.is_symlink() or not written:
            return False
        if not path.is_file():
            return path.is_dir()
        if path.match("__pycache__/*.pyc"):
            return True
        return _checksum(path.relative_to(folder).as_posix(), path.read_bytes()) in written

    if foreign := [path.relative_to(folder) for path in reversed(old) if not is_ours(path)]:
        raise BayesRefError(
            f"{folder} holds files that this command did not write, or that were changed since: "
            f"{listed(foreign)}; move them away, or name a new folder"
        )
    for path in old:
        if path.is_dir():
            path.rmdir()
        else:
            path.unlink()
    folder.mkdir(parents=True, exist_ok=True)
    # The record comes first, so that an interrupted copy is still known as ours.
    record.write_bytes(b"".join(_checksum(*file) + b"\n" for file in sorted(files.items())))
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _checksum(name: str, content: bytes) -> bytes:
    """Return a line as sha256sum prints it. Line ends don't count, since git may convert them."""
    digest = hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
    return f"{digest}  {name}".encode(errors="replace")
