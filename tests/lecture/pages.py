"""Write the generated parts of docs/formulas.md and docs/errata.md.

Run from the project's root: python -m tests.lecture.pages
"""

import re
from itertools import groupby
from pathlib import Path

from bayes_ref.lecture import examples
from bayes_ref.lecture.catalogue import errata, formulas
from bayes_ref.lecture.citations import citations, code_for, figures_for
from bayes_ref.lecture.lookup import THEOREMS

ROOT = Path(__file__).resolve().parents[2]
COMMAND = "python -m tests.lecture.pages"


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


def fresh(path):
    """Return a page as it should be: its own text, around the generated part."""
    head, rest = re.split(rf"(?<={re.escape(COMMAND)} -->)\n", read(path))
    tail = rest[rest.index("<!-- End of the generated part -->") :]
    return "\n\n".join([head, *PAGES[path](), tail])


def formula_index():
    chapters = by_chapter(formulas())
    yield "## Contents"
    yield table(
        ["Topic", "Ids"], [[chapter, links(f.id for f in own)] for chapter, own in chapters]
    )
    for chapter, own in chapters:
        yield f"## {chapter}"
        for formula in own:
            yield from formula_entry(formula)


def formula_entry(formula):
    yield f"### {formula.id}"
    yield f"**{formula.title}**"
    # Markdown leaves a fenced block alone; between dollar signs it would eat backslashes.
    yield from (f"```math\n{line}\n```" for line in formula.math)
    if formula.note:
        yield prose(formula.note)
    if formula.beyond:
        yield f"*Not on the slides:* {prose(formula.beyond)}"
    main, others = code_for(formula)
    facts = {
        "Slides": "; ".join(
            f"{author.title()}, " + " and ".join(f"*{section}*" for section in sections)
            for author, sections in formula.sections.items()
        ),
        "Code": "; also ".join(filter(None, [code_links(main), code_links(others)])),
        "Demonstration": formula.test and link_to_test(formula.test),
        "Example": ", ".join(map(link_to_example, examples.showing(formula.id))),
        "Figure": ", ".join(link_to_figure(c.name) for c in figures_for(formula)),
        "Errata": links(formula.errata, "errata.md"),
    }
    yield "\n".join(f"- {name}: {fact}" for name, fact in facts.items() if fact)


def errata_page():
    chapters = by_chapter(errata())
    yield table(["Kind", "Entries"], [[kind, links(e.id for e in own)] for kind, own in chapters])
    for chapter, own in chapters:
        yield f"## {chapter}"
        for erratum in own:
            yield from erratum_entry(erratum)


def erratum_entry(erratum):
    yield f"### {erratum.id}"
    yield f"**{erratum.title}** ({erratum.author})"
    yield f"Case: {prose(erratum.case)}"
    yield table(
        ["", "Statement", "In this case"],
        [
            ["As printed", prose(erratum.printed), erratum.printed_gives],
            ["Corrected", prose(erratum.right), erratum.right_gives],
        ],
    )
    if erratum.note:
        yield prose(erratum.note)
    ids = [formula.id for formula in formulas().values() if erratum.id in formula.errata]
    facts = {
        "Formula": links(ids, "formulas.md"),
        "Code": code_links(c for c in citations() if erratum.id in c.errata and c.name),
        "Test": link_to_test(erratum.id.lower(), "tests/lecture/test_errata.py"),
    }
    yield "\n".join(f"- {name}: {fact}" for name, fact in facts.items() if fact)


def by_chapter(entries):
    return [(name, list(own)) for name, own in groupby(entries.values(), lambda e: e.chapter)]


def prose(text):
    """Link the ids in a text, and put its mathematics where Markdown cannot change it."""
    text = re.sub(r"`([a-z0-9-]+)`", lambda found: links([found[1]]), text)
    text = re.sub(r"\bE\d+\b", lambda found: links([found[0]], "errata.md"), text)
    return re.sub(r"\$(.+?)\$", r"$`\1`$", text)


def table(header, rows):
    lines = ["| " + " | ".join(row) + " |" for row in [header, *rows]]
    return "\n".join([lines[0], "|" + "---|" * len(header), *lines[1:]])


def links(ids, page=""):
    return ", ".join(f"[{name}]({page}#{name.lower()})" for name in ids)


def code_links(some):
    return ", ".join(f"[`{c.name}`](../bayes_ref/{c.path}#L{c.line})" for c in some)


def link_to_test(name, path=THEOREMS):
    before = read(path).split(f"\ndef {name}(")
    assert len(before) == 2, f"{path} must define {name} once"
    line = before[0].count("\n") + 2
    return f"[`{name}`](../{path}#L{line})"


def link_to_example(name):
    return f"[`{name}`](../bayes_ref/lecture/examples/{name.replace('-', '_')}.py)"


def link_to_figure(function):
    name = function.replace("_", "-")
    return f"[{name}](figures/{name}.svg)"


PAGES = {"docs/formulas.md": formula_index, "docs/errata.md": errata_page}

if __name__ == "__main__":
    for page in PAGES:
        (ROOT / page).write_bytes(fresh(page).encode())
