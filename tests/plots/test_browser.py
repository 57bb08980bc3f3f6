"""Where Chromium is installed, measure every line of text as it is really set."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote

import pytest

from tests.plots.awkward import awkward_figures

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser")
FIGURES = Path(__file__).parents[2] / "docs" / "figures"

MEASURE = """<script>
const faults = [...document.querySelectorAll("body > svg")].map(figure => {
  const found = [], texts = [...figure.querySelectorAll("text")];
  const frames = [...figure.querySelectorAll("g > rect")];
  const box = element => element.getBoundingClientRect();
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
                      && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  texts.forEach((text, i) => {
    const a = box(text), owner = text.ownerSVGElement, words = text.firstChild.data;
    const edge = box(owner === figure ? figure : owner.nextElementSibling);
    if (a.left < edge.left || a.right > edge.right || a.top < edge.top || a.bottom > edge.bottom)
      found.push(`clipped: ${words}`);
    const others = texts.slice(i + 1).concat(owner === figure ? frames : []);
    if (others.some(other => meet(a, box(other)))) found.push(`overlaps: ${words}`);
  });
  return found;
});
document.body.textContent = "FAULTS" + encodeURIComponent(JSON.stringify(faults));
</script>"""

FAULTY = (
    '<svg width="60" height="30"><text x="5" y="20">one</text>'
    '<text x="15" y="20">and another one</text></svg>'
)


@pytest.mark.skipif(BROWSER is None, reason="Chromium is not installed")
def test_no_text_is_clipped_or_overlaps(tmp_path):
    documents = [path.read_text(encoding="utf-8") for path in sorted(FIGURES.glob("*.svg"))]
    documents += [figure.svg for figure in awkward_figures()]
    page = tmp_path / "page.html"
    body = "".join([FAULTY, *documents, MEASURE])
    page.write_text(f'<!doctype html><meta charset="utf-8"><body>{body}', encoding="utf-8")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync dump-dom"
    flags += " no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [BROWSER, *(f"--{flag}" for flag in flags.split()), f"--user-data-dir={tmp_path}/u"]
    shown = subprocess.run([*command, page.as_uri()], capture_output=True, timeout=120, check=True)
    faults = json.loads(unquote(re.search(r"FAULTS([^<\s]*)", shown.stdout.decode())[1]))
    assert faults[0] == ["overlaps: one", "clipped: and another one"]
    assert faults[1:] == [[]] * len(documents)
