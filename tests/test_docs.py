import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = sorted((ROOT / "docs").glob("*.md"))


def links(page):
    return re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8"))


def anchors(page):
    text = page.read_text(encoding="utf-8")
    titles = re.findall(r"^#+ (.*)", text, re.MULTILINE)
    named = re.findall(r'<a (?:id|name)="([^"]+)"', text)
    return {*named, *(re.sub(r"[^\w\- ]", "", title).lower().replace(" ", "-") for title in titles)}


@pytest.mark.parametrize("page", [ROOT / "README.md", *PAGES], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in set(links(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or target.suffix != ".md" or anchor in anchors(target), (path, anchor)


def test_the_readme_leads_to_every_page():
    assert {f"docs/{page.name}" for page in PAGES} <= {
        path for path, _ in links(ROOT / "README.md")
    }


def test_ci_runs_the_readmes_test_command():
    lines = (ROOT / ".ci" / "run").read_text(encoding="utf-8").splitlines()
    command = lines[lines.index("# The README's test command.") + 1]
    assert "pytest" in command
    assert f"\n{command}\n" in (ROOT / "README.md").read_text(encoding="utf-8")


@pytest.mark.skipif(sys.platform == "emscripten", reason="no processes")
def test_the_multiprocessing_example_runs(tmp_path):
    page = (ROOT / "docs" / "text-and-streams.md").read_text(encoding="utf-8")
    (script := tmp_path / "example.py").write_text(re.search(r"```python\n(.*?)```", page, re.S)[1])
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    assert subprocess.check_output([sys.executable, script], env=environment).split() == [b"odd"]
