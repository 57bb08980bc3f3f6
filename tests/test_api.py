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
    assert "bayes_ref.classifiers.gaussian" in loaded
    assert not {"bayes_ref.estimation", "bayes_ref.storage"} & set(loaded)


def test_the_reference_page_has_every_public_name():
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    assert [n for n in br.__all__ if f"`{n}(" not in page and f"`{n}`" not in page] == []
