import os
import subprocess
import sys
from pathlib import Path

import pytest

import bayes_ref as br
from bayes_ref import api

ROOT = Path(__file__).resolve().parents[1]


def test_type_checkers_and_programs_see_the_same_names():
    assert sorted(name for name in vars(api) if not name.startswith("_")) == br.__all__
    assert all(getattr(br, name) is getattr(api, name) for name in br.__all__)
    assert set(br.__all__) <= set(dir(br))


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="fit_svm"):
        br.fit_svm  # noqa: B018


def test_a_program_loads_only_what_it_uses():
    code = "import sys, bayes_ref; bayes_ref.fit_qda; bayes_ref.formulas; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert "bayes_ref.fits.gaussian" in loaded
    assert not {"bayes_ref.estimation", "bayes_ref.storage"} & set(loaded)


def test_it_imports_where_a_loader_has_no_bytecode_to_show(tmp_path):
    """pytest's rewriting is such a loader, and so is Nuitka's."""
    (tmp_path / "conftest.py").write_text(
        "import pytest\npytest.register_assert_rewrite('bayes_ref')"
    )
    (tmp_path / "test_it.py").write_text(
        "import bayes_ref as br\n"
        "def test_it():\n"
        "    assert 'Rewriting' in type(br.__loader__).__name__\n"
        "    assert br.Normal(3, 1).mean == 3\n"
    )
    alone = {**os.environ, "PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-B", "-m", "pytest", "-q"]
    run = subprocess.run(command, cwd=tmp_path, env=alone, capture_output=True, text=True)
    assert "1 passed" in run.stdout, run.stdout
