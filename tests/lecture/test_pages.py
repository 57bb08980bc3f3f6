"""The formula index and the errata page are current, complete, and safe from Markdown."""

import re
from collections import Counter
from itertools import groupby

import pytest

import bayes_ref.formulas
from bayes_ref.lecture import examples
from bayes_ref.lecture.catalogue import errata, formulas
from bayes_ref.lecture.lookup import THEOREMS
from tests.lecture.pages import COMMAND, PAGES, fresh, prose, read


@pytest.mark.parametrize("page", PAGES)
def test_the_page_is_current(page):
    if read(page) != fresh(page):
        pytest.fail(f"{page} is stale; from the project's root, run: {COMMAND}")


def test_every_id_has_its_function_or_something_else_to_run():
    assert len(formulas()) == 105
    for formula in formulas().values():
        assert formula.functions or formula.test or formula.examples or formula.runs, formula.id
        assert not formula.functions or formula.id.replace("-", "_") in formula.functions
        assert set(formula.examples) <= set(examples.NAMES)


def test_every_function_is_in_the_index_in_the_order_of_its_module():
    listed = [name for formula in formulas().values() for name in formula.functions]
    tools = ["Matrix", "Vector", "outer", "integral"]
    assert sorted(listed + tools) == sorted(bayes_ref.formulas.__all__)
    for _, own in groupby(formulas().values(), lambda formula: formula.chapter):
        functions = [function for formula in own for function in formula.definitions()]
        (path,) = {function.path for function in functions}
        defined = re.findall(r"^def (\w+)", read(f"bayes_ref/{path}"), re.M)
        assert defined == [function.name for function in functions]


def test_a_docstring_has_an_example_and_cites_only_its_own_errata():
    for formula in formulas().values():
        for function in formula.definitions():
            assert re.search(rf"^>>> .*{function.name}\(", function.docstring, re.M)
            assert set(re.findall(r"\bE\d+", function.docstring)) <= set(formula.errata)


def test_the_readme_shows_a_formula_as_it_is():
    (function,) = formulas()["gaussian-density-1d"].definitions()
    shown = re.sub(r'\n\n.*"""', '"""', function.source, flags=re.S)
    assert shown in read("README.md")


def test_an_entry_states_its_equation_once_and_ends_with_the_models():
    entry = read("docs/formulas.md").split("### gaussian-density\n")[1].split("###")[0]
    parts = ["p(x) = exp(", "[E1]", "def gaussian_density(", "det(Sigma)   ", "In the models"]
    places = [entry.index(part) for part in parts]
    assert places == sorted(places) and entry.count("p(x) = exp(") == 1


def test_an_entry_of_a_long_section_has_words_that_find_its_slide():
    sections = Counter(s for own in formulas().values() for s in own.sections.get("beigy", []))
    for formula in formulas().values():
        assert formula.slide or all(sections[s] < 7 for s in formula.sections.get("beigy", []))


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
    assert len(found) > 50
    texts = {path: read(f"docs/{path}" if path else page) for path in {link[1] for link in found}}
    for name, target, anchor in found:
        text = texts[target]
        if target.endswith(".py") and "examples" not in target and " " not in name:
            assert re.search(rf"def {name.split('.')[-1]}\(", text) and not anchor, (name, target)
        elif anchor:
            assert re.search(rf"^#+ {anchor.replace('-', '.')}$", text, re.M | re.I), (name, target)


def test_prose_stays_text_in_markdown():
    assert prose("P(C|x) < 1[a], ∫_R p_k") == r"P(C\|x) \< 1\[a\], ∫\_R p_k"
