"""Exported modules pass mypy --strict, and tell it the type of their labels."""

import sys

from bayes_ref.export import module_source
from tests.export.cases import CASES
from tests.runtimes.programs import output

CALLER = """
from tie import decide, posterior

word: str = decide([2.5])
probability: float = posterior(2.5)["a"]
number: int = decide([2.5])  # type: ignore[assignment]
"""


def test_every_module_and_its_caller_pass(tmp_path):
    for number, (model, _) in enumerate(CASES.values()):
        (tmp_path / f"model_{number}.py").write_text(module_source(model))
    (tmp_path / "tie.py").write_text(module_source(CASES["tie"][0]))
    (tmp_path / "caller.py").write_text(CALLER)
    said = output(sys.executable, "-m", "mypy", "--strict", ".", cwd=tmp_path)
    assert f"no issues found in {len(CASES) + 2} source files" in said
