"""Imports point one way, and reach only the standard library."""

import ast
import graphlib
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).resolve().parents[1] / "bayes_ref"
CORE = [
    "errors",
    "numerics",
    "formulas",
    "inputs",
    "densities",
    "estimation",
    "decision",
    "analysis",
]
CORE += ["fits", "storage"]
TOOLS = ["plots", "lecture", "oracle", "export", "cli"]
RANKS = {name: i for i, name in enumerate([*CORE, "api", "__init__", *TOOLS, "__main__"])}

TREES = {
    path.relative_to(PACKAGE).with_suffix("").parts: ast.parse(path.read_bytes())
    for path in sorted(PACKAGE.rglob("*.py"))
}


def imports(module, tree):
    """Yield every import, also inside functions: the package's as tuples, and others' as names."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]
        elif isinstance(node, ast.ImportFrom):
            assert node.level <= len(module), f"{module} imports from above the package"
            base = (*module[: -node.level], *(node.module.split(".") if node.module else ()))
            for name in (alias.name for alias in node.names):
                options = [(*base, name), (*base, name, "__init__"), base, (*base, "__init__")]
                found = [option for option in options if option in TREES]
                assert found, f"{module} imports {base}, which is not there"
                yield found[0]


def inner(module):
    return {target for target in imports(module, TREES[module]) if isinstance(target, tuple)}


def test_the_reader_of_imports_sees_every_form():
    source = "import numpy.linalg\ndef f():\n from .. import errors, cli\n from .rule import x"
    assert set(imports(("decision", "new"), ast.parse(source))) == {
        "numpy",
        ("errors",),
        ("cli", "__init__"),
        ("decision", "rule"),
    }


def test_every_folder_has_a_rank():
    assert {module[0] for module in TREES if len(module) > 1} <= {*CORE, *TOOLS}


def test_imports_point_one_way():
    wrong = [
        (module, target)
        for module in TREES
        for target in inner(module)
        if RANKS[target[0]] > RANKS[module[0]]
    ]
    assert not wrong


def test_no_modules_import_each_other_as_they_load():
    graph = {}
    for module, tree in TREES.items():
        top = [node for node in tree.body if isinstance(node, ast.ImportFrom) and node.level]
        graph[module] = {target for node in top for target in imports(module, node)}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(TREES)


ORACLE = ["values", "dtypes", "wire", "subjects", "problem", "plan", "truth", "cases", "run"]
ORACLE += ["judge", "shrink", "explain", "report", "checking", "ports", "api", "__init__"]


def test_the_oracle_is_a_pipeline_with_no_import_in_a_circle():
    """This counts imports inside functions, and those for type checkers, too."""
    graph = {
        module: {target for target in inner(module) if target[0] == "oracle"}
        for module in TREES
        if module[0] == "oracle"
    }
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(graph)
    backwards = [
        (module, target)
        for module, targets in graph.items()
        for target in targets
        if ORACLE.index(target[1]) > ORACLE.index(module[1])
    ]
    assert not backwards


def test_absolute_imports_reach_only_the_standard_library():
    names = {name for m, tree in TREES.items() for name in imports(m, tree) if type(name) is str}
    assert "math" in names
    names.discard("annotationlib")  # from Python 3.14, and imported only there
    code = (
        "import sys, importlib.util as u;"
        "known = getattr(sys, 'stdlib_module_names', sys.builtin_module_names);"
        "print([name for name in sys.argv[1:] if name not in known and not u.find_spec(name)])"
    )
    command = [sys.executable, "-I", "-S", "-c", code, *names, "pytest"]
    assert subprocess.check_output(command, text=True).strip() == "['pytest']"


@pytest.mark.parametrize("name", ["__import__", "import_module", "eval", "exec"])
def test_the_core_hides_no_import_from_these_tests(name):
    users = [
        module
        for module, tree in TREES.items()
        for node in ast.walk(tree)
        if module[0] not in TOOLS and name in (getattr(node, "id", 0), getattr(node, "attr", 0))
    ]
    # The root loads its public names on first use. test_vendoring checks what they bring in.
    # A classifier loads the table that prints it, which a vendored copy does without.
    by_name = [("__init__",), ("__main__",), ("decision", "classifier")]
    assert users == by_name * (name == "import_module")
