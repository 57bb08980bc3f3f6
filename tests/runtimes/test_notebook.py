"""What a real Jupyter kernel displays. The executed notebook is left in pytest's folder."""

from html.parser import HTMLParser
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).resolve().parents[2]
ODD = "<b>$5 & $9"

SETUP = f"""
import bayes_ref as br
from bayes_ref import oracle
from bayes_ref.lecture.iris import load_iris
odd = {ODD!r}
p, q = br.Gaussian([3, 6], [[0.5, 0], [0, 2]]), br.Gaussian([3, -2], [[2, 0], [0, 2]])
duda = br.BayesClassifier("equal", {{odd: p, "plain": q}})
named = br.BayesClassifier("equal", duda.densities, feature_names=[odd, "a_b {{50%}} \\\\x^~#"])
X, y = load_iris()
def wrong(x, mu, Sigma):
    raise RuntimeError(odd)
from bayes_ref.formulas.notation import *
from bayes_ref.lecture import working
@formula
def share(t: Labels, C: Label) -> float:
    chosen = [t_n for t_n in t if t_n == C]
    return len(chosen) * pi / pi / len(t)
"""
TABLES = {
    "working(share, [odd, 1, 2, 3], odd)": ["len(chosen)", "0.25", ODD],
    "duda.explain([2, 2])": ["x1 − μ", "d²", "det Σ", "gᵢ(x)", ODD],
    "br.fit_knn(X, y, k=3).explain([6, 3, 5, 1.6])": ["neighbours kᵢ", "nearest: row"],
    "br.score(duda, *duda.sample(50))": ["of 50 wrong", ODD],
    "oracle.check('gaussian-density', wrong)": ["gaussian-density", ODD],
}
MATHEMATICS = {
    "br.decision_surface(duda)": "$x_{2} = 3.514 - 1.125x_{1} + 0.1875x_{1}^2$",
    "br.decision_surface(named)": r"({<}\text{b}{>}\$\text{5 }\&\text{ }\$\text{9})^2$",
    "br.decision_surface(duda).W": r"\begin{bmatrix} -0.75 & 0.0 \\ 0.0 & 0.0 \end{bmatrix}",
    "p.principal_axes()[0]": r"\begin{bmatrix} 2.0 \\ 0.5 \end{bmatrix}",
}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    cells = map(nbformat.v4.new_code_cell, [SETUP, *TABLES, *MATHEMATICS])
    notebook = nbformat.v4.new_notebook(cells=list(cells))
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": ROOT}}).execute()
    nbformat.write(notebook, tmp_path_factory.getbasetemp() / "displays.ipynb")
    return {cell.source: cell.outputs[-1].data for cell in notebook.cells[1:]}


@pytest.mark.parametrize("code", TABLES)
def test_tables(shown, code):
    page = Page(shown[code]["text/html"])
    assert "table" in dict(page.tags)
    assert [text for text in TABLES[code] if text not in page.text] == []
    assert "mathjax_ignore" in page.tags[0][1].get("class", "")


@pytest.mark.parametrize("code", MATHEMATICS)
def test_mathematics(shown, code):
    assert MATHEMATICS[code] in shown[code]["text/latex"]
