"""The formula index and the errata page are current, complete, and safe from Markdown."""

import re

import pytest

from bayes_ref.lecture import examples
from bayes_ref.lecture.catalogue import errata, formulas
from bayes_ref.lecture.citations import citations, code_for
from bayes_ref.lecture.lookup import THEOREMS
from tests.lecture.pages import COMMAND, PAGES, fresh, read


@pytest.mark.parametrize("page", PAGES)
def test_the_page_is_current(page):
    if read(page) != fresh(page):
        pytest.fail(f"{page} is stale; from the project's root, run: {COMMAND}")


def test_every_id_is_linked():
    assert len(formulas()) == 97
    unlinked = [
        f.id
        for f in formulas().values()
        if not (code_for(f)[0] or f.test or examples.showing(f.id))
    ]
    assert not unlinked, "cite each in a docstring, on a line that starts with `Lecture:`"


def test_the_definitions_named_in_the_catalogue_cite_it():
    for formula in formulas().values():
        if formula.code:
            found = [c.name for c in code_for(formula)[0]]
            assert found == formula.code, f"correct `code:` for {formula.id} in formulas.txt"


def test_docstrings_cite_only_what_exists():
    for citation in citations():
        unknown = (set(citation.ids) - set(formulas())) | (set(citation.errata) - set(errata()))
        assert not unknown, f"{citation.path}:{citation.line}"


def test_every_erratum_belongs_to_a_formula():
    assert {key for formula in formulas().values() for key in formula.errata} == set(errata())


def test_every_demonstration_is_linked():
    defined = set(re.findall(r"^def (test_\w+)", read(THEOREMS), re.M))
    assert defined == {formula.test for formula in formulas().values()} - {""}


def test_errata_that_change_decisions_come_first():
    assert re.findall(r"^### (E\d+)", read("docs/errata.md"), re.M)[:7] == [
        f"E{n}" for n in (1, 2, 3, 7, 8, 14, 19)
    ]


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_where_they_say(page):
    found = re.findall(r"\[`?([^]`]+)`?\]\(([\w./-]*)(?:#([\w-]+))?\)", fresh(page))
    assert len(found) > 100
    texts = {path: read(f"docs/{path}" if path else page) for path in {link[1] for link in found}}
    for name, target, anchor in found:
        text = texts[target]
        if re.fullmatch(r"L\d+", anchor):
            line = text.splitlines()[int(anchor[1:]) - 1]
            assert re.match(rf"\s*(def|class) {name.split('.')[-1]}\b", line), (name, target)
        elif anchor:
            assert re.search(rf"^#+ {anchor}$", text, re.M | re.I), (name, target)


@pytest.mark.parametrize("page", PAGES)
def test_mathematics_survives_github(page):
    """A bar would end a table's cell, an angle opens a tag, and GitHub bans some commands."""
    mathematics = r"```math\n(.*?)\n```|(?<=[ (\n])\$`(.*?)`\$(?!\w)"
    found = [block or inline for block, inline in re.findall(mathematics, fresh(page))]
    assert len(found) > 100
    for tex in found:
        assert tex.isascii() and not re.search(r"[|<>&%#]|\\\\|\\operatorname", tex), tex
        assert tex.count("{") == tex.count("}"), tex
    assert not re.search(r"[$\\]", re.sub(mathematics, "", fresh(page)))
