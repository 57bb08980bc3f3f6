import doctest
import os
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests import reference
from tests.cli.running import succeed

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


@pytest.mark.parametrize("page", [ROOT / "README.md", *PAGES], ids=lambda page: page.name)
def test_each_row_of_a_table_has_as_many_cells_as_its_header(page):
    text = re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.S | re.M)
    for table in re.findall(r"(?:^\|.*\n)+", text, re.M):
        bars = {row: len(re.findall(r"(?<!\\)\|", row)) for row in table.splitlines()}
        assert [row for row in bars if bars[row] != next(iter(bars.values()))] == []


@pytest.mark.parametrize("page", reference.PAGES)
def test_the_reference_is_current(page):
    if reference.read(page) != reference.fresh(page):
        pytest.fail(f"{page} is stale; from the project's root, run: {reference.COMMAND}")


def test_the_reference_has_every_public_member():
    shown = re.findall(r"`(\w+)[(`]", reference.read("docs/api.md"))
    assert reference.MEMBERS - set(shown) == set()


def test_help_ends_with_the_rules_for_tables():
    rules = reference.read("bayes_ref/cli/tables/rules.txt")
    assert succeed("fit", "--help").out.split()[-len(rules.split()) :] == rules.split()


def blocks(language, page):
    return re.findall(rf"```{language}\n(.*?)```", reference.read(page), re.S)


def assert_shows(shown, printed):
    assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed


def test_the_readmes_code_runs_when_pasted_and_prints_its_comments(tmp_path, capsys):
    scripts = blocks("python", "README.md")
    for i, script in enumerate([*scripts, "".join(scripts)]):  # each alone, and all in one file
        (path := tmp_path / f"pasted{i}.py").write_text(script, encoding="utf-8")
        runpy.run_path(str(path))
        assert_shows("".join(re.findall(r"^# ?(.*\n)", script, re.M)), capsys.readouterr().out)


def test_the_command_lines_examples_print_what_the_page_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    transcript = "".join(blocks("console", "docs/command-line.md"))
    examples = re.findall(r"^\$ bayes-ref (.*)\n([^$]*)", transcript, re.M)
    assert len(examples) == transcript.count("$")
    for command, shown in examples:
        assert_shows(shown or "...", succeed(*shlex.split(command)).out)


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
    (script := tmp_path / "example.py").write_text(blocks("python", "docs/models.md")[0])
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    assert subprocess.check_output([sys.executable, script], env=environment).split() == [b"odd"]
